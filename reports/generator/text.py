"""The study as a report. Every figure and verdict in it is worked out from the tallies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from casino import Paytable, Rules
from casino.phrases import counted, listed
from casino.report import cautions, cells, charts, provenance, stronger, tables, wording
from casino.report.glossary import Glossary
from casino.report.model import Block, Cell, Commands, Paragraph, Report, Section, Table, named
from casino.runs import Run
from casino.stats.analysis import Analysis, analyse, by_rules
from casino.stats.figures import CEILING, Figures
from casino.stats.stopping import LOOKING
from generator import pictures, sayings
from generator.plan import CANDIDATES, CANFIELD, CASINO, EXPERT, HARDER_EXPERT, SEED

TITLE = "Could Canfield's house be beaten?"
AT_50, AT_52 = Paytable(), Paytable(price_cents=52_00)
WITH_BONUS = [replace(paytable, clear_pays_cents=500_00) for paytable in (AT_50, AT_52)]


class Study:
    """It writes up whichever pieces there are, and leaves out what needs the others."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self.runs = runs
        self.games = [analyse(game, AT_50) for game in by_rules(runs)]
        self.columns = [p for p in tables.players(self.games) if p.name != HARDER_EXPERT]
        self.chart = pictures.fair_prices(self.games)
        self._glossary = Glossary()

    def report(self) -> Report:
        sections = {
            "The question": self._question(),
            "Which rules make a house game": self._house_games(),
            "Could anyone beat the casino game?": self._casino(),
            "What skill is worth": self._skill(),
            "Which school of advice is right": sayings.schools(self.games, self._glossary),
            "How the folklore fits": sayings.folklore(self.games),
            "How this was made": self._method(),
        }
        written = [Section(title, list(blocks)) for title, blocks in sections.items()]
        return Report(
            title=TITLE, finding=self._finding(), sections=[s for s in written if s.blocks]
        )

    def headline(self) -> Table:
        title = f"Expected value of a hand at {wording.price(AT_50)}"
        games = [game for game in self.games if game.rules in CANDIDATES] or self.games
        rows = [
            [
                Cell(p.name),
                *(tables.measure(game.named(p.name), "Expected value") for game in games),
            ]
            for p in self.columns
        ]
        return Table(title, ["Policy", *(game.rules.name for game in games)], rows)

    def _game(self, rules: Rules) -> Analysis | None:
        return next((game for game in self.games if game.rules == rules), None)

    def _finding(self) -> str:
        beaten = sum(_beaten(game) for game in self.games)
        answer = "Yes" if beaten == len(self.games) else "That depends on the rules"
        text = (
            f"{answer if beaten else 'Not by these players'}: at {wording.price(AT_50)}, a player "
            f"who sees no hidden card is shown to be ahead in {beaten} of "
            f"{counted(len(self.games), 'game')}."
        )
        for game in filter(None, map(self._game, (CANFIELD, CASINO))):
            best = next(policy for policy in game.ranked if policy.name != HARDER_EXPERT)
            text += f" On {named(game.rules.name)}, {wording.outcome(best)}."
        return " ".join([text, *stronger.remarks(self.games)])

    def _question(self) -> Iterator[Block]:
        yield Paragraph(
            "A gambler at Richard Canfield's club in Saratoga Springs is said to have bought a "
            "pack for $50, or by other accounts $52, and been paid $5 for each card brought "
            "home to the foundations. Some accounts pay $500 for clearing them all. No source "
            "that we know gives the house's rules for the stock, and Canfield is said to have "
            f"called the game Klondike. So this study tries many games. {named('canfield')} is "
            f"the game as it is played today, three cards at a time without limit; "
            f"{named('casino')} is a reconstruction of the house game, one card at a time and once "
            "through."
        )
        yield Paragraph(
            f"A policy is a way of playing. They run from {named('random')} through "
            f"{named('greedy')}, which makes the first move on a fixed list, to {named(EXPERT)}, "
            "which searches the deals that fit what it has seen. None sees a hidden card. The "
            "ceiling is a solver that sees them all. Its figure is the best that it found, and the "
            "top of its range allows for all that it could not rule out. "
            + wording.about_ranges(self.games[0].level)
        )
        yield from self._glossary.explaining(self.headline(), "Expected value")
        yield self.chart
        if low := [named(game.rules.name) for game in self.games if game.above_ceiling("ev")]:
            yield Paragraph(
                f"On {listed(low)}, the ceiling came out below a policy. "
                "The last section says why.",
                aside=True,
            )

    def _house_games(self) -> Iterator[Block]:
        for paytable in (AT_50, AT_52):
            games, price = [game.at(paytable) for game in self.games], wording.price(paytable)
            yield Paragraph(_verdicts(games))
            yield replace(
                chart := charts.grid(games, self.columns, f"grid-{price[1:]}"),
                caption=f"At {price}. {chart.caption}",
            )
            grid = tables.grid(f"House edge at {price}", games, self.columns, "House edge")
            yield from self._glossary.explaining(replace(grid, folded=True), "House edge")
        yield Paragraph(self._what_two_dollars_do())
        rows = [
            [Cell(game.rules.name), *(self._losers(game.at(p)) for p in (AT_50, AT_52))]
            for game in self.games
        ]
        yield Table("Whom the house beats", ["Rules", "At $50", "At $52"], rows)

    def _losers(self, game: Analysis) -> Cell:
        players = [player for column in self.columns if (player := game.named(column.name))]
        losers = [_short(player) for player in players if player.ev.sign < 0]
        unsure = [_short(player) for player in players if not player.ev.sign]
        if _standing(game) == "safe":
            return Cell("every possible player")
        text = ", ".join(losers) or ("none shown" if unsure else "none of them")
        return Cell(text + (f"; too close to call: {', '.join(unsure)}" if unsure else ""))

    def _what_two_dollars_do(self) -> str:
        turned = [
            f"{named(policy.name)} on {named(game.rules.name)}"
            for game in self.games
            for policy in game.policies
            if policy.ev.sign > 0 >= policy.at(AT_52).ev.sign
        ]
        if not turned:
            return "Every policy that is shown to win at $50 also wins at $52."
        return f"Shown to win at $50 but not at $52: {listed(turned)}."

    def _casino(self) -> Iterator[Block]:
        game = self._game(CASINO)
        if not game or not game.ceiling:
            return
        ceiling, best = game.ceiling, game.ranked[0]
        yield Paragraph(
            f"With every card known, a deal of {named('casino')} brings home "
            f"{cells.inline(cells.number(ceiling.mean_cards))} cards, over "
            f"{counted(ceiling.hands, 'deal')}; the solver left {game.undecided:,} "
            f"undecided, which the interval allows for. Of the policies, {named(best.name)} "
            f"has the best result, with {cells.inline(cells.number(best.mean_cards))}. To break "
            "even takes 10 cards at $50, and 10.4 at $52."
        )
        priced = [game.at(paytable) for paytable in (AT_50, AT_52, *WITH_BONUS)]
        yield Paragraph(" ".join(map(_could_anyone, priced[:2])))
        rows = [
            [
                Cell(wording.price(at.paytable)),
                *(
                    tables.measure(at.named(name), "Expected value")
                    for name in (best.name, CEILING)
                ),
                Cell(_ANYONE[_standing(at)]),
            ]
            for at in priced
        ]
        columns = ["Price of a pack", best.name, CEILING, "Can it be beaten?"]
        yield Table("Expected value of a hand of casino", columns, rows)
        yield Paragraph("The policies were not re-tuned to the $500 clear.", aside=True)

    def _skill(self) -> Iterator[Block]:
        game = self._game(CANFIELD)
        if not game:
            return
        first, last = game.ranked[0], game.ranked[-1]
        yield Paragraph(
            f"On {named('canfield')}, the same pack is worth {cells.money(last.fair_price).text} "
            f"to {named(last.name)} and {cells.money(first.fair_price).text} to "
            f"{named(first.name)}. {wording.who_is_ahead(game.ranked)}"
        )
        names = ["Hands", "Mean cards", "Clear rate", "Fair price"]
        yield from self._glossary.explaining(tables.measures("On canfield", game.everyone, names))
        yield charts.distributions(
            [p for p in game.priced if p.name in ("greedy", EXPERT)], "hands"
        )

    def _method(self) -> Iterator[Block]:
        versions = listed(sorted({run.version for run in self.runs}))
        yield Paragraph(
            f"Version {versions} of canfield-casino played every hand, on the deals of seed "
            f"{SEED}, on which no policy was tuned. A policy that played in several runs of one "
            "game counts each deal once. Each interval holds by itself, so among so many a few "
            "will miss. A two-pack game costs twice the price. The tallies are in the folder "
            "beside this page. This command plays whatever they lack, and writes the page again:"
        )
        yield Commands(["python reports/study.py"])
        for run in self.runs:
            if not run.complete:
                yield Paragraph(
                    f"A run of {named(run.rules.name)} is partial: it has played {run.hands:,} "
                    f"of {run.deals.count:,} hands. {LOOKING}"
                )
        rows = [
            [
                Cell(game.rules.name),
                *(
                    tables.measure(game.named(name), "Hands")
                    for name in ("greedy", EXPERT, CEILING)
                ),
                cells.count(game.undecided) if game.ceiling else cells.BLANK,
                cells.count(sum(policy.tally.circled for policy in game.policies)),
            ]
            for game in self.games
        ]
        columns = ["Rules", "Fast policies", EXPERT, "Ceiling", "Undecided", "Ended in circles"]
        yield Table("Hands played", columns, rows)
        yield from self._narrowed()
        for game in self.games:
            if note := cautions.ceiling_too_low(game):
                yield Paragraph(f"{named(game.rules.name)}: {note}", aside=True)
        for name in ("Mean cards", "Clear rate"):
            grid = tables.grid(f"{name} by rules and policy", self.games, self.columns, name)
            yield replace(grid, folded=True)
        commands = [[Cell(run.rules.name), Cell(provenance.command(run))] for run in self.runs]
        yield Table("The command for each run", ["Rules", "Command"], commands, folded=True)

    def _narrowed(self) -> Iterator[Block]:
        rows = [
            [
                Cell(game.rules.name),
                Cell(policy.name),
                Cell(guide.name),
                *(tables.measure(each, "Expected value") for each in (policy, policy.plain)),
            ]
            for game in self.games
            for policy in game.policies
            if (guide := policy.narrowed_by)
        ]
        if rows:
            yield Paragraph(
                "Where it narrows the interval, a slow policy's mean is a fast one's over all its "
                "hands, plus their difference on the deals that both played. Clear rates are from "
                "a policy's own hands alone."
            )
            columns = ["Rules", "Policy", "Narrowed by", "Expected value", "From its own hands"]
            yield Table(f"Narrowed intervals, at {wording.price(AT_50)}", columns, rows)


_ANYONE = {
    "beaten": "yes, without seeing a hidden card",
    "safe": "no, not even seeing every card",
    "by sight": "only by seeing every card; none of our players is shown to beat it",
    "open": "not settled",
}


def _beaten(game: Analysis) -> bool:
    return any(policy.ev.sign > 0 for policy in game.policies)


def _standing(game: Analysis) -> str:
    """One of the keys of `_ANYONE`."""
    if _beaten(game):
        return "beaten"
    return {1: "by sight", -1: "safe", 0: "open"}[game.ceiling.ev.sign if game.ceiling else 0]


def _could_anyone(game: Analysis) -> str:
    best = game.ranked[0]
    verdict = {
        "beaten": "the house can be beaten fairly",
        "safe": "no player at all can beat it, since even the ceiling loses",
        "by sight": "seeing every card would win, so the ceiling cannot prove the house safe",
        "open": "the ceiling is too near the price to prove the house either safe or beatable",
    }[_standing(game)]
    return f"At {wording.price(game.paytable)}, {verdict}. In fair play, {wording.outcome(best)}."


def _verdicts(games: Sequence[Analysis]) -> str:
    groups: dict[str, list[str]] = {}
    for game in games:
        if _beaten(game):
            verdict = _who_beats(game)
        elif _standing(game) == "safe":
            verdict = "not even a player who sees every card can beat"
        elif all(policy.ev.sign < 0 for policy in game.policies):
            verdict = "the house beats every policy, with no proof that nobody could win, on"
        else:
            verdict = "the best policy is too close to even to call on"
        groups.setdefault(verdict, []).append(named(game.rules.name))
    sentences = [f"{verdict} {listed(names)}." for verdict, names in groups.items()]
    first, *rest = sentences
    return " ".join(
        [f"At {wording.price(games[0].paytable)}, {first}", *map(wording.capital, rest)]
    )


def _who_beats(game: Analysis) -> str:
    greedy, name = game.named("greedy"), named("greedy")
    if greedy and greedy.ev.sign > 0:
        return f"{name} is enough to beat"
    winner = named(next(policy.name for policy in game.ranked if policy.ev.sign > 0))
    if greedy and greedy.ev.sign < 0:
        return f"{name} loses and {winner} wins on"
    return f"{winner} wins on"


def _short(player: Figures) -> str:
    return "the all-seeing ceiling" if player.sees_every_card else player.name

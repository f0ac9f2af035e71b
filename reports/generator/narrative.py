"""The study, for a reader who knows cards. Every figure and verdict comes from the tallies."""

from collections.abc import Iterator, Sequence

from casino.report import cells
from casino.report.model import (
    Block,
    Cell,
    Commands,
    DataTable,
    Paragraph,
    Report,
    Section,
    named,
)
from casino.stats.analysis import analyse
from casino.stats.runs import Run
from casino.support.phrases import counted, listed
from generator import fair_price_chart, folklore
from generator.appendix import appendix
from generator.bsd import bsd_players, bsd_wager
from generator.folklore import clear_odds
from generator.game_findings import PRICES, GameFinding, about, findings, rough
from generator.people import against_people, slips
from generator.plan import CANDIDATES, CANFIELD, CASINO, EXPERT, HOYLE, KLONDIKE, PRIZE

TITLE = "Could Canfield's house be beaten?"
_ANSWERS = {"beaten": "yes", "safe": "no, proven", "open": "not by our players"}
_QUESTIONS = ("Beaten at $50?", "At $52?")
_CANDIDATES = {
    CASINO: "Canfield, one card at a time, once through",
    HOYLE: "Klondike, one card at a time, once through, moving only whole piles",
    KLONDIKE: "The same, but part of a pile may move",
    CANFIELD: "Canfield, three cards at a time, without limit",
}


class Study:
    """The study's text.

    It needs all the pieces of the four candidates, and writes up any other game that it has.
    """

    def __init__(
        self, runs: Sequence[Run], people: Sequence[Run] = (), bsd: Sequence[Run] = ()
    ) -> None:
        self.bsd = GameFinding(analyse(bsd)) if bsd else None
        self.people = findings(people) if people else []
        self.runs, self.games = runs, findings(runs)
        by_rules = {game.rules: game for game in self.games}
        self.candidates = [by_rules[rules] for rules in CANDIDATES]
        self.casino, self.hoyle, self.klondike, self.canfield = self.candidates

    def report(self) -> Report:
        sections = {
            "In one picture": [fair_price_chart.fair_prices(self.games)],
            "The wager": self._wager(),
            "The players": self._players(),
            "One card at a time, once through": self._casino(),
            "If the game was Klondike": self._klondike(),
            "Canfield today, and other games": self._other_games(),
            "What did the house make from people?": (
                against_people(self.people) if self.people else ()
            ),
            "Can BSD canfield be beaten?": bsd_wager(self.bsd) if self.bsd else (),
            "Price it yourself": self._repricing(),
            "Appendix: the stories, and the advice": folklore.check_legends(
                self.candidates, self.games
            ),
            "Appendix: people who overlook moves": slips(self.people) if self.people else (),
            "Appendix: BSD canfield by player": bsd_players(self.bsd) if self.bsd else (),
            **appendix(self.games, self.runs),
        }
        written = [Section(title, list(blocks)) for title, blocks in sections.items() if blocks]
        return Report(title=TITLE, finding=self.answer(), sections=written)

    def answer(self) -> str:
        """In three sentences."""
        casino = self.casino
        played = f"our best player wins back {about(casino[EXPERT].fair_price)}"
        opening, proof = {
            "safe": ("Not", "we are 95% sure that no honest player can expect to win back $50"),
            "open": ("Not by us,", played),
            "beaten": ("Yes, even", played),
        }[casino.verdict]
        return (
            f"{opening} if the stock was turned one card at a time and only once: {proof} a pack. "
            "At the Klondike wager printed in 1911, with a pack at $52, our best player "
            f"{_fares(self.hoyle.priced(52), EXPERT)}. At Canfield as it is played today, it gets "
            f"back {about(self.canfield[EXPERT].fair_price)} a pack."
        )

    def headline(self) -> DataTable:
        """The README's table, which must be read with nothing around it."""
        rows = [
            [Cell(_CANDIDATES[game.rules]), _plain(game, EXPERT), *_answers(game)]
            for game in self.candidates
        ]
        return DataTable("", ["The game", "Our best player gets back", *_QUESTIONS], rows)

    def _wager(self) -> Iterator[Block]:
        yield Paragraph(
            "Around 1900, a gambler at Richard Canfield's club in Saratoga Springs is said to have "
            "bought a pack for $50, or by other accounts $52. He dealt a game of solitaire, and "
            "was paid $5 for each card that he brought home to the foundations. Ten cards returned "
            "a $50 stake. Some accounts add a prize of $500 for bringing home all 52."
        )
        yield Paragraph(
            "No first-hand source that we found gives the rules, and the rules decide everything. "
            "Even the game is in doubt, since Canfield is said to have called it Klondike. So we "
            f"played {counted(len(self.games), 'version')}. Four have some claim to be his:"
        )
        rows = [[Cell(rules.name), Cell(text)] for rules, text in _CANDIDATES.items()]
        yield DataTable("The four candidates", ["Name", "The game"], rows, listing=True)

    def _players(self) -> Iterator[Block]:
        yield Paragraph(
            f"Two computer players tell most of the story. {named('greedy')} plays simply: it "
            "sends home whatever it can, and otherwise makes the first move on a fixed list. "
            f"{named(EXPERT)} is our best. It remembers every card, imagines many ways in which "
            "the rest might lie, and tries each plan against them. Both play fair, which here "
            "means that they never see a face-down card."
        )
        yield Paragraph(
            "A player who wins proves that a game can be beaten. One who loses proves nothing, "
            "since somebody might play better. For that we need a limit, a figure that no fair "
            "player can pass. A margin such as ± $0.10 is that of a 95% confidence interval."
        )
        rows = [
            [Cell(game.rules.name), _plain(game, "greedy"), _plain(game, EXPERT), *_answers(game)]
            for game in self.candidates
        ]
        columns = ["Rules", "Simple play", "Our best player", *_QUESTIONS]
        yield DataTable("What a pack pays back", columns, rows)

    def _casino(self) -> Iterator[Block]:
        game = self.casino
        simple, best = (f"{game.cards(name):.2f}" for name in ("greedy", EXPERT))
        yield Paragraph(
            f"At {named('casino')}, simple play brings home {simple} cards and {named(EXPERT)} "
            f"{best}. Skill adds little, because most moves must be chosen before the cards that "
            "matter have been seen."
        )
        yield Paragraph(
            "A cheat who could see through the cards, and who played perfectly, would get back "
            f"{rough(game.all_seeing.fair_price)}. That is the obvious limit, and "
            + ("it settles the matter." if game.all_seeing.ev.sign < 0 else "it is too high.")
        )
        yield Paragraph(
            "So we weakened the cheat. Instead of the true order of the pack, he is shown "
            f"as many as {game.fair.tally.worlds:,} orders that start alike and part as the cards "
            "are turned. One of them is real. A computer finds his best play against them all, "
            "exactly where it can, and otherwise gives him the benefit of the doubt. He still "
            "knows more than any honest player, so no honest player can do better. Over "
            f"{counted(game.fair.hands, 'such deal')} he gets back "
            f"{cells.inline(cells.price(game.fair.fair_price))}. This is the limit for fair play."
        )
        yield Paragraph(
            f"The top of that range {_safety(game)} The deals are a sample, so this is a proof by "
            "statistics, whose method and size were fixed before they were dealt."
        )
        bonus = game.at(PRIZE.paytable)
        yield Paragraph(
            f"Now add the prize of $500 for a clear. {named(EXPERT)} clears "
            f"{clear_odds(game[EXPERT])}, and would get back {about(bonus[EXPERT].fair_price)}. "
            f"{'The limit, repriced,' if bonus.fair.is_borrowed else 'A second run of the limit'} "
            f"{_safety(bonus)}"
        )

    def _klondike(self) -> Iterator[Block]:
        hoyle, modern = self.hoyle, self.klondike
        yield Paragraph(
            "The one wager that we found in print from the period is in a Hoyle of 1911: Klondike, "
            "52 counters for the pack and 5 for each card, with a pile's face-up cards moving "
            "together or not at all. "
            f"Over {counted(hoyle[EXPERT].hands, 'hand')}, {named(EXPERT)} gets back "
            f"{hoyle.back()}. {_at_both_prices(hoyle)}"
        )
        if hoyle.priced(52).verdict == "open":
            yield Paragraph(
                "We cannot prove that nobody could do better. Seeing the face-down cards is worth "
                f"so much at Klondike that the limit for fair play is "
                f"{about(hoyle.fair.fair_price)}, far above the price."
            )
        bonus = hoyle.at(PRIZE.paytable)
        yield Paragraph(
            f"A prize of $500 for a clear counts for more here, as {named(EXPERT)} clears "
            f"{clear_odds(hoyle[EXPERT])}. With the prize it would get back {bonus.back()}. "
            f"{_at_both_prices(bonus)}"
        )
        yield Paragraph(
            "A small rule matters too. Let part of a pile move, as most people do today, and with "
            f"no prize {named(EXPERT)} gets back {modern.back()}. {_at_both_prices(modern)}"
        )

    def _other_games(self) -> Iterator[Block]:
        game = self.canfield
        yield Paragraph(
            "Canfield is played today by turning the stock three at a time, as often as you like. "
            f"Simple play gets back {about(game['greedy'].fair_price)}. A player who looks through "
            "the stock first, and then plans which cards each pass will bring up, does far better: "
            f"{named(EXPERT)} gets back {game.back()}, and clears {clear_odds(game[EXPERT])}."
        )
        others = [each for each in self.games if each.rules not in CANDIDATES]
        if not others:
            return
        beaten = [each for each in others if each.verdict == "beaten"]
        simply = sum(each.sign("greedy") > 0 for each in beaten)
        text = (
            f"The other {counted(len(others), 'game')}, such as Demon, Storehouse and Rainbow, "
            "allow more passes or freer building. At $50, "
            f"{named(EXPERT)} beats {_so_many(len(beaten), len(others))}, and simple play "
            f"{_so_many(simply, len(others))}."
        )
        if left := [named(each.rules.name) for each in others if each not in beaten]:
            text += f" That leaves {listed(left)}."
        yield Paragraph(text)

    def _repricing(self) -> Iterator[Block]:
        yield Paragraph(
            "The study's hands come with the program, as counts of cards. So any other price or "
            "prize can be tried on them at once, without playing again:"
        )
        yield Commands(["casino report --study klondike-1911 --price 48 --clear-pays 500"])


def _plain(game: GameFinding, policy: str) -> Cell:
    price = game[policy].fair_price
    return Cell(rough(price), value=price.value)


def _answers(game: GameFinding) -> list[Cell]:
    return [Cell(_answer(game.priced(price))) for price in PRICES]


def _answer(game: GameFinding) -> str:
    is_close = game.verdict == "open" and not game.sign(EXPERT)
    return "too close to call" if is_close else _ANSWERS[game.verdict]


def _fares(game: GameFinding, policy: str) -> str:
    return {1: "wins", -1: "loses", 0: "is too close to even to call"}[game.sign(policy)]


def _at_both_prices(game: GameFinding) -> str:
    cheap, dear = (_fares(game.priced(price), EXPERT) for price in PRICES)
    if cheap == dear:
        return f"So it {cheap} at both $50 and $52."
    return f"So at $50 it {cheap}, and at $52 it {dear}."


def _safety(game: GameFinding) -> str:
    safe = [price for price in PRICES if game.priced(price).verdict == "safe"]
    proven = f"proves the house safe from {game.safe_from} a pack"
    if len(safe) == 2:
        return f"{proven}, and so at both $50 and $52."
    return f"{proven}, and so at $52. At $50 the question is open." if safe else f"{proven}."


def _so_many(some: int, of: int) -> str:
    return "all of them" if some == of else str(some)

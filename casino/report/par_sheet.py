"""The PAR sheet: a game's awards, odds, return and volatility, on one printed page."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from hashlib import sha256

from casino.game.paytable import Paytable, dollars, inline_settings
from casino.game.rules_text import explain
from casino.inputs.paytables.toml_form import toml_lines
from casino.report import cautions, cells, provenance, stronger_policies, tables, wording
from casino.report.model import (
    Appendix,
    Block,
    Cell,
    Commands,
    DataTable,
    Facts,
    Json,
    Paragraph,
    Report,
    Section,
    named,
)
from casino.stats.analysis import Analysis
from casino.stats.awards import RANGE_HOLDS, Award, ParFigures
from casino.stats.estimates import VOLATILITY_Z, PlayerEstimates
from casino.stats.intervals import Estimate
from casino.stats.runs import Run
from casino.support.errors import InputError
from casino.support.phrases import counted, listed

HANDS_PLAYED = (1_000, 10_000, 100_000, 1_000_000)
_SIMPLE = "greedy"


def par_sheet(game: Analysis, data: Callable[[], Json], commands: Sequence[str]) -> Report:
    """Lay out a game's sheet. Its JSON, if asked for, is the report's `data` with the awards."""
    if not game.policies:
        raise InputError(
            "a PAR sheet needs a player's hands, and only the solver played; "
            f"report on a run of: casino simulate --rules {shlex.quote(game.rules.name.split()[0])}"
        )
    figures = {player.name: ParFigures(player) for player in game.fair_players}
    shown = [figures[player.name] for player in _strongest_and_simplest(game)]

    @cache
    def with_awards() -> Json:
        document = data()
        for entry in document["policies"]:
            entry["awards"] = [award.to_dict() for award in figures[entry["name"]].awards]
        return document

    rules = Paragraph(" ".join(explain(game.rules)))
    return Report(
        title=f"PAR sheet: {game.rules_name}",
        finding=_finding(game, shown),
        sections=[
            Section("The game", [rules, _wager(game), *cautions.paragraphs(game)]),
            Section("Return", list(_returns(game, shown)), half_width=True),
            Section("Range of the actual return", list(_ranges(shown[0])), half_width=True),
            Section(f"Awards, as {named(shown[0].player.name)} plays", [_awards(shown[0])]),
            Section("How it was measured", list(_method(game, shown, commands))),
        ],
        appendix=Appendix(about="nothing", sections=list, data=with_awards),
        full=True,
        one_page=True,
    )


def checksum(paytable: Paytable) -> str:
    """Identify a paytable, with its price."""
    return sha256("\n".join(toml_lines(paytable)).encode()).hexdigest()[:8]


def paytable_option(paytable: Paytable) -> list[str]:
    """The option that gives all of a paytable, whatever the run's was."""
    return ["--paytable", inline_settings(paytable)]


def repeat_commands(game: Analysis) -> list[str]:
    """The commands that make this sheet again. Empty if a run can only be made from Python."""
    last, changes = game.runs[-1], []
    if game.paytable != last.paytable:
        changes += paytable_option(game.paytable)
    if game.level != last.confidence:
        changes += ["--confidence", f"{game.level:g}"]
    if last.published:
        return [shlex.join(["casino", "report", "--study", game.rules.name, "--par", *changes])]
    plays = list(filter(None, map(provenance.command, game.runs)))
    if len(plays) < len(game.runs):
        return []
    if len(plays) == 1:
        return [*plays, shlex.join(["casino", "report", "--par", *changes])]
    # Only in a new ledger is it known what numbers the runs will get.
    ledger = f"--ledger par-{sha256(' '.join(plays).encode()).hexdigest()[:6]}.sqlite"
    report = shlex.join(["casino", "report", f"1-{len(plays)}", "--par", *changes])
    return [f"{command} {ledger}" for command in (*plays, report)]


def _strongest_and_simplest(game: Analysis) -> list[PlayerEstimates]:
    strongest, *others = game.strongest_first
    simple = [player for player in others if player.tally.spec == _SIMPLE]
    return [strongest, *(simple or others[-1:])]


def _finding(game: Analysis, shown: Sequence[ParFigures]) -> str:
    returns = [
        f"{cells.inline(_return(each.return_to_player))} to {named(each.player.name)}"
        for each in shown
    ]
    returns[0] += ", the strongest player measured," * (len(shown) > 1)
    text = f"The game returns {listed(returns).rstrip(',')}."
    if game.fair:
        most = cells.ends(_return(_limit(game)))[1]
        if shown[0].player.outlay_varies:
            most = f"{cells.round_up(100 * (1 - game.fair.least_edge), 1):,.1f}"
        text += f" No fair player can expect more than {most}%."
    return " ".join([text, *stronger_policies.remarks([game])])


def _wager(game: Analysis) -> Paragraph:
    paytable, decks = game.paytable, game.rules.decks
    top = round(100 * game.policies[0].top_prize)
    cost = f"A hand costs {dollars(paytable.stake(decks), short=True)}"
    if paytable.instalments_cents:
        deal, move, stock = (dollars(n * decks, short=True) for n in paytable.instalments_cents)
        cost += (
            f": {deal} at the deal, {move} at the first move of a card, and {stock} when the stock "
            "is first turned onto a waste that holds a card. It wins nothing unless all are paid, "
            "and the player may always buy the rest"
        )
    if paytable.redeal_fee_cents:
        cost += f". Each redeal costs {dollars(paytable.redeal_fee_cents, short=True)}"
    bonus = dollars(paytable.suit_bonus_cents, short=True)
    bonus = f", with {bonus} more for each finished suit" * bool(paytable.suit_bonus_cents)
    return Paragraph(
        f"{cost}. {'A hand' if paytable.redeal_fee_cents else 'It'} is paid once, by the cards "
        f"that are home when it ends{bonus}, and the top award is {dollars(top, short=True)}. "
        "Every order of the cards is taken to be equally likely."
    )


def _limit(game: Analysis) -> Estimate:
    fair = game.fair
    assert fair
    return fair.house_edge.map(lambda edge: 1 - edge)


def _return(estimate: Estimate) -> Cell:
    return cells.percent(estimate, most=2)


def _returns(game: Analysis, shown: Sequence[ParFigures]) -> Iterator[Block]:
    measures: dict[str, Callable[[ParFigures], Cell]] = {
        "Return to player": lambda each: _return(each.return_to_player),
        "House edge": lambda each: cells.edge(each.return_to_player.map(lambda r: 1 - r), most=2),
        **_outlay_measures(game.paytable),
        "Hit frequency": lambda each: cells.percent(each.hit_frequency),
        "Profit rate": lambda each: cells.percent(each.profit_rate),
        "Top award": lambda each: _odds(each.top_award),
        "Standard deviation": lambda each: cells.money(each.standard_deviation),
        "Volatility index": lambda each: cells.number(each.volatility_index),
    }
    columns = ["Measure", *(each.player.name for each in shown)]
    rows = [[Cell(name), *map(show, shown)] for name, show in measures.items()]
    for column, each in enumerate(shown, 1):
        for row in rows[:2] if each.player.played_for else ():
            row[column] = tables.repriced(row[column])
    varies = shown[0].player.outlay_varies
    if game.fair and not varies:  # it bounds a player's result, and not the outlay
        limits = [_return(_limit(game)), cells.edge(game.fair.house_edge, most=2)]
        limits += [cells.BLANK] * (len(rows) - len(limits))
        columns.append("Limit for fair play")
        rows = [[*row, limit] for row, limit in zip(rows, limits, strict=True)]
    yield DataTable("", columns, rows)
    stake, stakes = ("outlay", "mean outlays") if varies else ("stake", "stakes")
    yield Paragraph(
        "The return is the mean payout over the mean outlay. "
        * varies
        + f"A hit pays anything, and a profit more than the {stake}. The volatility index is "
        f"{VOLATILITY_Z} standard deviations, in {stakes}."
        + " The limit for fair play was not run, so a stronger player may exist."
        * (not game.fair),
        aside=True,
    )


def _outlay_measures(paytable: Paytable) -> dict[str, Callable[[ParFigures], Cell]]:
    """The outlay and its parts, where the play decides them."""
    measures: dict[str, Callable[[ParFigures], Cell]] = {}
    if paytable.instalments_cents or paytable.redeal_fee_cents:
        measures["Mean outlay"] = lambda each: cells.money(each.player.outlay)
    if paytable.instalments_cents and paytable.redeal_fee_cents:
        measures["In instalments"] = lambda each: cells.money(each.instalments)
    if paytable.redeal_fee_cents:
        measures["In redeal fees"] = lambda each: cells.money(each.redeal_fees)
    if paytable.instalments_cents:
        measures["Deals bought"] = lambda each: cells.percent(each.player.bought_rate)
    return measures


def _ranges(figures: ParFigures) -> Iterator[Block]:
    def span(found: Estimate) -> Cell:
        text = f"{found.low:,.1%} to {found.high:,.1%}"
        return Cell(text, value=found.value, low=found.low, high=found.high)

    rows = [[cells.count(n), *map(span, figures.actual_return(n))] for n in HANDS_PLAYED]
    yield DataTable("", ["Hands", "By luck alone", "With the error"], rows)
    yield Paragraph(
        f"After so many hands, {named(figures.player.name)}'s return lies in the range "
        f"{RANGE_HOLDS:.0%} of the time, worked out from the awards with no normal approximation. "
        "The wider range adds the error of the measured return: check real takings against that.",
        aside=True,
    )


def _awards(figures: ParFigures) -> DataTable:
    def row(award: Award) -> list[Cell]:
        returned = figures.of_outlay(award.chance.value * award.pays)
        return [
            Cell(_award_name(award)),
            cells.amount(award.pays),
            cells.percent(award.chance),
            _odds(award.chance),
            _part(returned),
            _part(award.share_of_return),
        ]

    returned = figures.return_to_player.value
    total = [Cell("All"), cells.BLANK, Cell("100%", value=1), cells.BLANK, _part(returned)]
    awards = [*figures.card_awards, *figures.bonus_awards]
    rows = [*map(row, awards), [*total, _part(float(returned > 0))]]
    return DataTable("", ["Cards", "Pays", "Chance", "Odds", "Return", "Share"], rows)


def _award_name(award: Award) -> str:
    if award.bought is False:
        return "Unbought"
    if award.suits:
        return f"and {counted(award.suits, 'suit')}"
    first, last = award.cards[0], award.cards[-1]
    return f"{first}" if first == last else f"{first}-{last}"


def _odds(chance: Estimate) -> Cell:
    if not chance.value:
        return Cell("not seen" if chance.high else "never")
    if not chance.width:
        return Cell("always")
    odds = cells.one_in(chance, digits=3)
    return replace(odds, text=f"1 in {odds.text}")


def _part(share: float) -> Cell:
    return Cell("<0.01%" if 0 < share < 0.00005 else f"{share:.2%}", value=share)


def _method(game: Analysis, shown: Sequence[ParFigures], repeat: Sequence[str]) -> Iterator[Block]:
    versions = listed(list(dict.fromkeys(run.version for run in game.runs)))
    made = f"canfield-casino {versions}, on {max(run.created for run in game.runs):%Y-%m-%d}"
    facts = [(named(each.player.name), _sample(game.runs, each.player)) for each in shown]
    facts += [
        ("Intervals", f"{wording.level(game.level)} confidence, each by itself"),
        ("Identity", f"paytable {checksum(game.paytable)}; {made}"),
    ]
    yield Facts(facts)
    yield Commands(repeat) if repeat else Paragraph("It was run from Python, and has no command.")


def _sample(runs: Sequence[Run], player: PlayerEstimates) -> str:
    tally = player.tally
    own = [run for run in runs if any(each.name == tally.name for each in run.policies)]
    seeds = list(dict.fromkeys(str(run.deals.seed) for run in own))
    text = counted(player.hands, "hand")
    if all(run.deals.seed is not None for run in own):
        text += f" of {'seeds' if len(seeds) > 1 else 'seed'} {listed(seeds)}"
    if guide := player.narrowed_by:
        text += f", adjusted by {counted(guide.hands, 'hand')} of {named(guide.name)}"
    return f"{text}; play {tally.source_hash[: provenance.HASH_SHOWN]}"

"""The tables that the summary, the full report and the study have in common."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from casino.report import cells, wording
from casino.report.model import Cell, Table
from casino.stats.analysis import Analysis
from casino.stats.comparing import Comparison
from casino.stats.figures import Figures

MEASURES: Mapping[str, Callable[[Figures], Cell]] = {
    "Hands": lambda f: cells.count(f.hands),
    "Expected value": lambda f: cells.result(f.ev),
    "House edge": lambda f: cells.edge(f.house_edge),
    "Return to player": lambda f: cells.percent(f.return_to_player, most=3),
    "Mean cards": lambda f: cells.number(f.mean_cards),
    "Clear rate": lambda f: cells.percent(f.clear_rate),
    "Profit rate": lambda f: cells.percent(f.profit_rate),
    "Push rate": lambda f: cells.percent(f.push_rate),
    "Fair price": lambda f: cells.money(f.fair_price),
    "Fair pay per card": lambda f: cells.money(f.fair_per_card) if f.fair_per_card else cells.BLANK,
    "Standard deviation": lambda f: cells.money(f.standard_deviation),
    "Volatility index": lambda f: cells.number(f.volatility_index),
}
#: These do not rise with the cards home, so the solver's two tallies do not enclose them.
_NOT_BOUNDED = ("Push rate", "Standard deviation", "Volatility index")


def measure(figures: Figures | None, name: str) -> Cell:
    if figures is None or (figures.clears_only and name not in ("Hands", "Clear rate")):
        return cells.BLANK
    if figures.sees_every_card and name in _NOT_BOUNDED:
        return cells.BLANK
    return MEASURES[name](figures)


def measures(title: str, players: Sequence[Figures], names: Sequence[str]) -> Table:
    """A row for each player, a column for each measure."""
    rows = [[Cell(p.name), *(measure(p, name) for name in names)] for p in players]
    return Table(title, ["Policy", *names], rows)


def differences(title: str, pairs: Sequence[Comparison]) -> Table:
    rows = [
        [
            Cell(f"{pair.a.name} - {pair.b.name}"),
            cells.money(pair.corrected, signed=True),
            Cell(wording.verdict(pair)),
        ]
        for pair in pairs
    ]
    return Table(title, ["Pair", "Difference a hand", "Verdict"], rows)


def neighbours(analysis: Analysis) -> list[Comparison]:
    """Each policy against the next best."""
    return [analysis.compare(a, b) for a, b in pairwise(analysis.ranked)]


def players(games: Sequence[Analysis]) -> list[Figures]:
    """One of each name that played any of the games, with the ceiling last."""
    found = {p.name: p for game in games for p in game.policies}
    return [*found.values(), *[game.ceiling for game in games if game.ceiling][:1]]


def game_labels(games: Sequence[Analysis]) -> list[str]:
    """The name of each game, with its price unless all have the same."""
    if len({game.paytable for game in games}) == 1:
        return [game.rules.name for game in games]
    return [f"{game.rules.name} at {wording.price(game.paytable)}" for game in games]


def grid(title: str, games: Sequence[Analysis], columns: Sequence[Figures], name: str) -> Table:
    """One measure, by rules and policy."""
    rows = [
        [Cell(label), *(measure(game.named(player.name), name) for player in columns)]
        for label, game in zip(game_labels(games), games, strict=True)
    ]
    return Table(title, ["Rules", *(player.name for player in columns)], rows)

"""The study's own chart."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from casino.report import charts
from casino.report.model import Chart
from generator.game_findings import GameFinding
from generator.plan import EXPERT

_PRICE, _TICKS = 50, (35, 50, 70, 100, 150, 200, 260)
_SIMPLE = {"marker": "s", "color": charts.NEUTRAL, "label": "Simple play"}
_BEST = {"marker": "o", "color": charts.PLAYER, "label": "Our best player"}
_CEILING = {
    "marker": "|",
    "color": charts.INK,
    "ms": 11,
    "mew": 2,
    "label": "The most for fair play",
}


def fair_prices(games: Sequence[GameFinding]) -> Chart:
    """Chart what a pack pays back in each game: to `greedy`, to `expert`, and at the most."""
    games = sorted(games, key=lambda game: game[EXPERT].fair_price.value)
    rows = range(len(games))
    simple, best = ([g[name].fair_price.value for g in games] for name in ("greedy", EXPERT))
    ceilings = [game.most_paid for game in games]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.hlines(rows, simple, best, color=charts.PLAYER, linewidth=1)
        axes.hlines(rows, best, ceilings, color=charts.NEUTRAL, linewidth=1, linestyle=":")
        for prices, look in ((simple, _SIMPLE), (best, _BEST), (ceilings, _CEILING)):
            axes.plot(prices, rows, linestyle="", **{"ms": 5} | look)
        charts.label_rows(axes, [game.rules.name for game in games])
        least = min(_TICKS[0], *simple) * 0.95
        axes.axvspan(least, _PRICE, color=charts.HOUSE, alpha=0.15, linewidth=0)
        axes.set(xscale="log", xlim=(least, 275), xlabel="Paid back for a $50 pack, on average")
        axes.set_xticks(_TICKS, list(map(charts.as_dollars, _TICKS)))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.grid(axis="x")
        figure.legend(loc="outside upper center", ncols=3, handletextpad=0.2, columnspacing=1)

    caption = (
        "Each row is a set of rules: casino is Canfield one card at a time, once through, and "
        "canfield is today's game. In the shaded part the house is ahead. The best fair play lies "
        "between the dot and the bar. The scale is logarithmic."
    )
    return Chart("fair-price", caption, draw, height=1.1 + 0.24 * len(games))

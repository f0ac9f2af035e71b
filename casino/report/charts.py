"""The charts. Each only says how to draw, so Matplotlib is not imported until one is drawn.

Colours are Okabe and Ito's, which the colour-blind can tell apart, and never carry meaning alone:
a sign, a marker, a position or a label repeats it for print.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from casino.game.paytable import dollars
from casino.report import tables, wording
from casino.report.model import Chart, named, strip_marks
from casino.stats import risk
from casino.stats.analysis import Analysis
from casino.stats.estimates import PlayerEstimates

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PLAYER, HOUSE, NEUTRAL, INK = "#0072b2", "#e69f00", "#8a8a8a", "#222222"
_LONGEST_LABEL, _LONGEST_LINE = 32, 20


def short(text: str) -> str:
    """Cut a label short, to leave room for the chart."""
    text = strip_marks(text)
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 3]}..."


def _two_lines(text: str) -> str:
    text = short(text)
    return text.replace(" ", "\n", 1) if len(text) > _LONGEST_LINE else text


def as_dollars(value: float, _: object = None) -> str:
    """Format an axis tick as dollars."""
    return dollars(round(100 * value), short=True)


def as_percent(value: float, _: object = None) -> str:
    """Format an axis tick in per cent."""
    return f"{round(100 * value, 6) + 0:,g}%"


def label_rows(axes: "Axes", labels: Sequence[str]) -> None:
    """Name the rows of a chart down its left side."""
    axes.set_yticks(range(len(labels)), [_two_lines(label) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.7)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def edge_by_policy(game: Analysis, slug: str) -> Chart:
    """Chart the house edge against each player and at each limit, on either side of break-even."""
    limits = game.with_fair(game.priced)[len(game.fair_players) :][::-1]
    players = limits + game.strongest_first

    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        for row, player in enumerate(players):
            edge = player.house_edge
            colour = {1: HOUSE, -1: PLAYER, 0: NEUTRAL}[edge.sign]
            fill = "white" if row < len(limits) else colour
            axes.barh(row, edge.value, 0.6, color=fill, edgecolor=colour, linewidth=1.2)
            axes.hlines(row, edge.low, edge.high, color=INK, linewidth=1)
            text, at = tables.measure(player, "House edge").text, (max(edge.high, 0), row)
            axes.annotate(text, at, (5, 0), textcoords="offset points", va="center_baseline")
        label_rows(axes, [player.name for player in players])
        if limits and game.policies:
            axes.axhline(len(limits) - 0.5, color=NEUTRAL, linewidth=0.6, linestyle=":")
        low, high = min(0, axes.dataLim.x0), max(0, axes.dataLim.x1)
        span = high - low or 1
        axes.set_xlim(low - 0.08 * span, high + 0.27 * span)
        axes.axvline(0, color=INK, linewidth=1)
        top = axes.get_xaxis_transform()
        axes.text(0, 1.01, "break-even", transform=top, ha="center", va="bottom", weight="bold")
        axes.set_xlabel("House edge")
        axes.xaxis.set_major_formatter(as_percent)
        axes.locator_params(axis="x", nbins=5)

    caption = (
        "Left of break-even the player is ahead, and right of it the house. Thin lines are "
        f"{wording.level(game.level)} intervals."
        + " Hollow bars are limits, not players."
        * bool(limits)
    )
    return Chart(slug, caption, draw, height=0.9 + 0.26 * len(players))


def distributions(players: Sequence[PlayerEstimates], slug: str) -> Chart:
    """How hands end, a panel for each player."""
    kinds = (
        ("Loss", -1, {"color": HOUSE}),
        ("Push", 0, {"facecolor": "white", "edgecolor": INK, "linewidth": 0.6}),
        ("Profit", 1, {"color": PLAYER}),
    )

    def draw(figure: "Figure") -> None:
        panels = figure.subplots(len(players), sharex=True, squeeze=False)[:, 0]
        legend, first, most = {}, players[0], 52 * players[0].decks
        for axes, player in zip(panels, players, strict=True):
            below = np.zeros(most + 1)
            for name, sign, look in kinds:
                hands = player.counts * (np.sign(player.net_cents) == sign)
                shares = np.bincount(player.cards, hands, most + 1) / player.hands
                if (cards := np.flatnonzero(shares)).size:
                    legend[name] = axes.bar(cards, shares[cards], bottom=below[cards], **look)
                below += shares
            axes.set_title(short(player.name), pad=3)
            axes.yaxis.set_major_formatter(as_percent)
            axes.locator_params(axis="y", nbins=3)
            axes.grid(axis="y")
        ticks = [*range(0, most - 5, 10 * first.decks), most]
        paid = [first.pays[cards] / 100 for cards in ticks]
        paid_for = "their pay" if first.paytable.depends_on_play else "the payout"
        labels = [f"{n}\n{as_dollars(pay)}" for n, pay in zip(ticks, paid, strict=True)]
        panels[-1].set_xticks(ticks, labels)
        panels[-1].set(xlim=(-1, most + 1), xlabel=f"Cards home, and {paid_for}")
        names = [name for name, _, _ in kinds if name in legend]
        figure.legend([legend[name] for name in names], names, loc="outside upper right", ncols=3)

    caption = "The share of hands that ends with each number of cards home."
    if any(p.sees_every_card and p.pays != p.paytable.payouts(p.decks) for p in players):
        caption += " The solver is shown at its most cards, but stops where it is paid best."
    return Chart(slug, caption, draw, height=1.1 + 0.95 * len(players))


def edge_against_price(
    ladder: Sequence[Analysis], now: Analysis, players: Sequence[PlayerEstimates], slug: str
) -> Chart:
    """Chart the house edge over a range of prices, against two players and the fair limit."""
    prices, shown = [game.paytable.price_cents / 100 for game in ladder], now.with_fair(players)

    def draw(figure: "Figure") -> None:
        axes, lines = figure.subplots(), []
        looks = ((PLAYER, "-"), ("#d55e00", "--"), (INK, ":"))
        for player, (colour, dashes) in zip(shown, looks, strict=False):
            edges = [player.at(game.paytable).house_edge for game in ladder]
            low, high = [edge.low for edge in edges], [edge.high for edge in edges]
            axes.fill_between(prices, low, high, color=colour, alpha=0.15, linewidth=0)
            lines += axes.plot(prices, [edge.value for edge in edges], dashes, color=colour)
        axes.axhline(0, color=INK, linewidth=0.8)
        axes.axvline(now.paytable.price_cents / 100, color=NEUTRAL, linewidth=0.8)
        axes.set(xlabel="Price of a pack", ylabel="House edge")
        axes.xaxis.set_major_formatter(as_dollars)
        axes.yaxis.set_major_formatter(as_percent)
        axes.locator_params(nbins=6)
        axes.grid()
        axes.legend(lines, [short(player.name) for player in shown], loc="lower right")

    caption = (
        "House edge against the price, with intervals as bands. A line crosses zero at the fair "
        "price, and the upright line is the price in this report."
    )
    return Chart(slug, caption, draw)


def _staggered_dashes(place: int, count: int) -> dict[str, Any]:
    """Dashes that fall in the gaps of the others', among lines of one width."""
    return {"linestyle": (-3 * place, (3, 3 * (count - 1)))}


def bankroll_fan(player: PlayerEstimates, session: risk.RiskSession, slug: str) -> Chart:
    """Chart the quantiles of a player's bankroll over a session."""

    def draw(figure: "Figure") -> None:
        axes, fan = figure.subplots(), risk.result_quantiles(player, session.hands)
        hands, start = list(fan), session.bankroll_cents / 100
        at = {p: [start + fan[n][p] for n in hands] for p in risk.PERCENTILES}
        band: Mapping[str, Any] = {"color": PLAYER, "linewidth": 0}
        axes.fill_between(hands, at[5], at[95], alpha=0.16, label="9 in 10", **band)
        axes.fill_between(hands, at[25], at[75], alpha=0.36, label="Middle half", **band)
        # Any two of these may coincide, so the thin ones take turns on top of the thick one.
        axes.plot(hands, at[50], color=PLAYER, linewidth=2.6, label="Median")
        axes.axhline(start, color=INK, linewidth=1, label="Start", **_staggered_dashes(0, 2))
        axes.axhline(0, color="#d55e00", linewidth=1, label="Broke", **_staggered_dashes(1, 2))
        _money_by_hands(axes, "Hands played", "Bankroll")
        figure.legend(loc="outside lower center", ncols=5, handlelength=1.4, columnspacing=0.9)

    caption = (
        f"Where the bankroll of {named(player.name)} may stand. Below zero it plays on credit."
    )
    if risk.rare_prize(player):
        caption += " The bands allow for the chance of the top prize being higher or lower."
    return Chart(slug, caption, draw, height=3.0)


def balance(points: Sequence[tuple[int, float]], period: str) -> Chart:
    """A person's balance, against the hands settled so far."""

    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        hands, balances = zip(*points, strict=True)
        axes.plot(hands, balances, color=PLAYER, marker="o" if len(points) < 60 else "", ms=3)
        _money_by_hands(axes, f"Hands settled, {period}", "Balance")

    return Chart("bankroll", "The balance after each settled hand, deposit and withdrawal.", draw)


def _money_by_hands(axes: "Axes", across: str, up: str) -> None:
    axes.set(xlabel=across, ylabel=up)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter(as_dollars)
    axes.locator_params(axis="x", nbins=5, integer=True)
    axes.locator_params(axis="y", nbins=6)
    axes.grid()

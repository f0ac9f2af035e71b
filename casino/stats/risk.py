"""Risk in a session: the spread of results, the risk of ruin, and each side's bankroll.

A rare top prize decides the risk to both sides, and is the part of the table that a sample knows
least. So each figure takes that chance from the end of its interval that is the more cautious.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from casino.stats.distribution import Distribution, funds_needed
from casino.stats.estimates import PlayerEstimates
from casino.stats.intervals import Estimate, Floats
from casino.stats.paired_comparison import round_up_hands

#: The shares of sessions that end at or below each result of a `spread`.
PERCENTILES = (5, 25, 50, 75, 95)
#: The edge outweighs luck once the side that has it is ahead this often.
EDGE_SHOWS = 0.95
#: The house's reserve is enough in this share of sessions.
RESERVE_HOLDS = 0.99
#: The search for the long run ends here.
LONGEST_RUN = 10_000_000
#: A top prize is rare if it was won fewer times than this, or in less than this share of hands.
RARE_HITS, RARE_SHARE = 100, 0.01

#: Players at one paytable, each with the chance that it is the one who plays a hand.
Shares = Sequence[tuple[PlayerEstimates, float]]


@dataclass(frozen=True, kw_only=True)
class RiskSession:
    """Someone sits down with a bankroll to play so many hands."""

    bankroll_cents: int
    hands: int


@dataclass(frozen=True, kw_only=True)
class Prize:
    """The most that a hand can pay, in dollars, and how often one did."""

    pays: float
    hits: int
    probability: Estimate


@dataclass(frozen=True, kw_only=True)
class Risk:
    """Money is in dollars. All but `ruin` suppose that every hand of the session is played."""

    #: The result of the session at each of `PERCENTILES`.
    spread: dict[int, float]
    ahead: float
    #: The chance that the bankroll cannot meet one of the payments.
    ruin: float
    #: None if it takes more than `LONGEST_RUN`, or if `prize_decides_edge`.
    hands_until_edge_shows: int | None
    #: Never less than the top prize.
    house_reserve: float
    #: False if amounts had to be rounded to a coarser grid.
    exact: bool
    #: The top prize, if it is so rare that the figures allow for other chances of it.
    rare_prize: Prize | None
    #: Which side has the edge depends on where in its interval that chance lies.
    prize_decides_edge: bool


@dataclass(frozen=True, kw_only=True)
class Bankroll:
    """The dollars that keep one side's risk of ruin to a given chance."""

    #: The least that does so for a session.
    session: float
    #: Enough however long play goes on. None unless this side is shown to have the edge.
    endless: float | None
    #: False if amounts had to be rounded to a coarser grid.
    exact: bool


@dataclass(frozen=True)
class _Scenarios:
    """A result as measured, and with a rare top prize at its least and most likely."""

    measured: Distribution
    lean: Distribution
    rich: Distribution

    @classmethod
    def of(cls, players: Shares) -> "_Scenarios":
        net, chances = np.hstack([figures.net_cents for figures, _ in players]), _chances(players)
        if any(rare_prize(figures) for figures, _ in players):
            return cls(*(Distribution.of(net, each) for each in chances))
        return cls(*[Distribution.of(net, chances[0])] * 3)

    def total(self, hands: int) -> "_Scenarios":
        if self.lean is self.rich:
            return _Scenarios(*[self.measured.total(hands)] * 3)
        return _Scenarios(*(each.total(hands) for each in (self.measured, self.lean, self.rich)))

    def spread(self) -> dict[int, float]:
        """Bad results come from the lean table and good ones from the rich."""
        tables = {-1: self.lean, 0: self.measured, 1: self.rich}
        return {p: tables[int(np.sign(p - 50))].quantile(p / 100) / 100 for p in PERCENTILES}


def _chances(players: Shares) -> Floats:
    """Of each outcome of each player in turn: a row as measured, a lean one and a rich one."""

    def of(figures: PlayerEstimates) -> Floats:
        net, prize, top = figures.net_cents, rare_prize(figures), _is_top_prize(figures)
        measured = figures.counts / figures.hands
        if prize is None:
            return np.array([measured] * 3)
        won, others = measured * top, measured * ~top
        if not won.any():  # what was never seen is supposed at its best, or at its worst
            won[np.where(top, net, -np.inf).argmax()] = 1
        if not others.any():
            others[net.argmin()] = 1
        ends = prize.probability.low, prize.probability.high
        others, won = others / others.sum(), won / won.sum()
        return np.array([measured, *(others * (1 - chance) + won * chance for chance in ends)])

    return np.hstack([share * of(figures) for figures, share in players])


def _funds_needed(players: Shares, hands: int) -> Distribution:
    net = np.hstack([figures.net_cents for figures, _ in players])
    outlays = np.hstack([figures.prices.outlays for figures, _ in players])
    return funds_needed(-net, outlays, _chances(players)[1], hands)


def _is_top_prize(figures: PlayerEstimates) -> NDArray[np.bool_]:
    top: NDArray[np.bool_] = figures.payouts == figures.payouts.max()
    return top


def rare_prize(figures: PlayerEstimates) -> Prize | None:
    """Return the top prize if it was won too seldom for its chance to be well known."""
    top = _is_top_prize(figures)
    hits = int(figures.counts @ top)
    if top.all() or hits >= max(RARE_HITS, RARE_SHARE * figures.hands):
        return None
    return Prize(pays=float(figures.payouts.max()) / 100, hits=hits, probability=figures.rate(top))


def _shared_prize(players: Shares) -> Prize | None:
    """The top prize, with its chance in a hand of the mix, if it is rare for any of the players."""
    if not any(rare_prize(figures) for figures, _ in players):
        return None
    pays = max(float(figures.payouts.max()) for figures, _ in players)
    hits, chance = 0, np.zeros(3)
    for figures, share in players:
        top = np.equal(figures.payouts, pays)
        rate = figures.rate(top)
        hits += int(figures.counts @ top)
        chance += share * np.array([rate.value, rate.low, rate.high])
    return Prize(pays=pays / 100, hits=hits, probability=Estimate(*chance.tolist()))


def risk(figures: PlayerEstimates, session: RiskSession) -> Risk:
    """Work out all the risk figures of one player's session."""
    return mix_risk([(figures, 1)], session)


def mix_risk(players: Shares, session: RiskSession) -> Risk:
    """Work out the risk figures of several players taken together, as if with one bankroll.

    The house's result is theirs with the sign changed, so `ahead` is its chance of a loss.
    """
    hand, figures = _Scenarios.of(players), players[0][0]
    total, best = hand.total(session.hands), hand.rich.peak(session.hands)
    worst = _funds_needed(players, session.hands)
    undecided = hand.lean.mean <= 0 < hand.rich.mean
    gain = hand.lean if hand.lean.mean > 0 else -hand.rich
    return Risk(
        spread=total.spread(),
        ahead=total.lean.above(0),
        ruin=worst.above(session.bankroll_cents),
        hands_until_edge_shows=None if undecided else _long_run(gain),
        house_reserve=max(best.quantile(RESERVE_HOLDS) / 100, figures.top_prize),
        exact=all(each.exact for each in (total.measured, total.lean, total.rich, best, worst)),
        rare_prize=_shared_prize(players),
        prize_decides_edge=undecided,
    )


def player_bankroll(figures: PlayerEstimates, hands: int, ruin: float) -> Bankroll:
    """Find the player's bankroll for a risk of ruin: of a payment that it cannot meet."""
    alone = [(figures, 1)]
    dearest = int(figures.prices.outlays[_chances(alone)[1] > 0].max())
    needed, loss = _funds_needed(alone, hands), -_Scenarios.of(alone).lean
    return _bankroll(needed, loss, -figures.ev.low, ruin, dearest)


def house_bankroll(players: Shares, ev: Estimate, hands: int, ruin: float) -> Bankroll:
    """Find the house's bankroll for a risk of ruin. `ev` is of all the players together.

    The house must be able to pay any hand that it sells, so it never holds less than the top prize.
    """
    loss = _Scenarios.of(players).rich
    by_risk = _bankroll(loss.peak(hands), loss, ev.high, ruin, 0)
    prize = players[0][0].top_prize
    endless = None if by_risk.endless is None else max(by_risk.endless, prize)
    return replace(by_risk, session=max(by_risk.session, prize), endless=endless)


def _bankroll(
    needed: Distribution, loss: Distribution, most: float, ruin: float, kept: int
) -> Bankroll:
    """For a side that must keep so many cents, and loses at `most` so many dollars a hand.

    Without an end the answer goes as one over the edge, so it takes the edge at its least.
    """
    shift = max(0, math.ceil(100 * most - loss.mean))
    endless = Distribution(loss.cents + shift, loss.chances).endless_cover(ruin)
    return Bankroll(
        session=max(0, needed.cover(ruin)) / 100,
        endless=None if endless is None else float(math.ceil((endless + kept) / 100)),
        exact=needed.exact,
    )


def result_quantiles(figures: PlayerEstimates, hands: int) -> dict[int, dict[int, float]]:
    """Return the spread after 0 hands, and so on up to `hands`; most closely early on."""
    hand = _Scenarios.of([(figures, 1)])
    counts = sorted({round(hands * x**2) for x in np.linspace(0, 1, 25).tolist()})
    return {count: hand.total(count).spread() for count in counts}


def _long_run(gain: Distribution) -> int | None:
    """The hands from which on the side with this gain is ahead often enough.

    The search goes down from a number that is sure to do. Going up would stop too soon where a
    rare, large payout leaves the house ahead after one hand more often than after a hundred.
    """
    rarity = -math.log(1 - EDGE_SHOWS)
    sure = gain.hands_until_drift_rules(rarity) if gain.mean > 0 else math.inf

    def shows(hands: int) -> bool:
        return hands >= sure or gain.total(hands).above(0) >= EDGE_SHOWS

    # Bernstein's inequality gives the start.
    gaps, drift = np.abs(gain.cents - gain.mean), max(abs(gain.mean), 1e-9)
    swing = 2 * float(gaps**2 @ gain.chances) + 2 * float(gaps.max()) * drift / 3
    hands = min(LONGEST_RUN, math.ceil(rarity * swing / drift**2) + 1)
    if not shows(hands):
        return None
    for stride in (0.8, 0.97):
        while hands > 1 and shows(fewer := int(hands * stride)):
            hands = fewer
    return round_up_hands(hands)

"""Hands that were each played under their own rules and paytable, as a person's are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from casino.game.outcome import Outcome
from casino.game.paytable import Paytable, best_payouts
from casino.game.rules import Rules, cards_home_at_once
from casino.stats.estimates import PlayerEstimates
from casino.stats.intervals import Confidence, Estimate
from casino.stats.runs import Tally


@dataclass(frozen=True)
class Wager:
    """The rules and the paytable of one hand."""

    rules: Rules
    paytable: Paytable

    def net_cents(self, outcome: Outcome) -> int:
        return self.paytable.net(outcome, self.rules.decks)

    def best_net_cents(self, best: Outcome) -> int:
        """For the solver. At a flat wager it gives the most cards, and may stop short of them."""
        if self.paytable.depends_on_play:
            return self.net_cents(best)
        decks, least = self.rules.decks, cards_home_at_once(self.rules)
        return best_payouts(self.paytable, decks, least)[best.cards] - self.paytable.stake(decks)

    def estimates(
        self, outcomes: Sequence[Outcome], confidence: Confidence, name: str = ""
    ) -> PlayerEstimates:
        """Of settled hands, each priced as it ended."""
        cards = Counter(outcome.cards for outcome in outcomes)
        histogram = tuple(cards[n] for n in range(self.rules.cards + 1))
        tally = Tally(name=name, histogram=histogram, outcomes=Counter(outcomes))
        return PlayerEstimates.of(tally, self.rules, self.paytable, confidence, settles=False)


@dataclass(frozen=True)
class HandResults:
    """How somebody's settled hands came out, one by one."""

    wagers: Sequence[Wager]
    outcomes: Sequence[Outcome]
    #: These are the solver's: see `Wager.best_net_cents`.
    best_play: bool = False

    @property
    def cards(self) -> list[int]:
        return [outcome.cards for outcome in self.outcomes]

    @property
    def net_cents(self) -> list[int]:
        net = Wager.best_net_cents if self.best_play else Wager.net_cents
        return list(map(net, self.wagers, self.outcomes))

    @property
    def total(self) -> float:
        return sum(self.net_cents) / 100

    @property
    def clears(self) -> int:
        return sum(n == wager.rules.cards for wager, n in zip(self.wagers, self.cards, strict=True))

    def mean(self, confidence: Confidence) -> Estimate:
        """The result of a hand in the long run, in dollars."""
        return _mean(self.net_cents, self._extremes(confidence), confidence)

    def lead_over(self, other: "HandResults", confidence: Confidence) -> Estimate:
        """How much more a hand pays than the other's on the same deal, in the long run."""
        gaps = [ours - theirs for ours, theirs in zip(self.net_cents, other.net_cents, strict=True)]
        (least, most), (their_least, their_most) = (r._extremes(confidence) for r in (self, other))
        return _mean(gaps, (least - their_most, most - their_least), confidence)

    def by_wager(self) -> dict[Wager, list[Outcome]]:
        """Group the outcomes, the most played wager first."""
        groups: dict[Wager, list[Outcome]] = {}
        for wager, outcome in zip(self.wagers, self.outcomes, strict=True):
            groups.setdefault(wager, []).append(outcome)
        return dict(sorted(groups.items(), key=lambda group: -len(group[1])))

    def _extremes(self, confidence: Confidence) -> tuple[int, int]:
        """The worst and the best result that an interval allows for."""
        games = (wager.estimates(hands, confidence) for wager, hands in self.by_wager().items())
        nets = np.concatenate([game.net_cents for game in games])
        return int(nets.min()), int(nets.max())


def _mean(cents: Sequence[int], extremes: tuple[int, int], confidence: Confidence) -> Estimate:
    values, counts = np.unique(cents, return_counts=True)
    mean = confidence.mean(np.append(values, extremes), np.append(counts, (0, 0)))
    return mean.map(lambda amount: amount / 100)

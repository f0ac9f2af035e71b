"""The house edge against a mix of players."""

from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from casino.game.paytable import Paytable
from casino.stats import pooling
from casino.stats.analysis import Analysis
from casino.stats.estimates import PlayerEstimates, PricedEstimates
from casino.stats.intervals import Estimate
from casino.stats.paired_comparison import PairedComparison


@dataclass(frozen=True)
class Mix(PricedEstimates):
    """Several policies, each of which plays its share of the hands."""

    game: Analysis
    #: By the names in `game`. They add up to 1.
    shares: Mapping[str, float]

    @property
    def paytable(self) -> Paytable:  # type: ignore[override]  # nothing sets it
        return self.game.paytable

    @property
    def decks(self) -> int:
        return self.game.rules.decks

    @cached_property
    def players(self) -> list[tuple[PlayerEstimates, float]]:
        by_name = {policy.name: policy for policy in self.game.fair_players}
        return [(by_name[name], share) for name, share in self.shares.items() if share]

    @cached_property
    def pair(self) -> PairedComparison | None:
        """If it is of two policies, whose figures rest only on deals played side by side.

        A run keeps both results of a deal only as cards, so this is for a flat wager.
        """
        if self.paytable.depends_on_play:
            return None
        if len(self.players) != 2 or any(p.stops_at is not None for p, _ in self.players):
            return None
        pair = self.game.compare(*(policy for policy, _ in self.players))
        narrowed = pair.a.narrowed_by or pair.b.narrowed_by
        return pair if pair.all_paired and not narrowed else None

    @cached_property
    def ev(self) -> Estimate:
        """Policies that share deals share luck, so their errors do not cancel as if independent.

        A run knows how two fared on each deal, but not how three did. Without that the margins are
        added, which is what the errors do at worst.
        """
        added = self._weighted(lambda policy: policy.ev)
        if self.pair is None:
            return added
        (a, first), (b, second) = self.players
        net, pool = a.net_cents / 100, self.game.pool(a, b)
        joint = pooling.total_joint(pool.basis, pooling.key(a.tally), pooling.key(b.tally))
        x, y = np.array(list(joint)).T
        results = np.append(first * net[x] + second * net[y], [net.min(), net.max()])
        return pool.confidence.mean(results, [*joint.values(), 0, 0]).around(added.value)

    @property
    def outlay_varies(self) -> bool:
        return any(policy.outlay_varies for policy, _ in self.players)

    @property
    def outlay(self) -> Estimate:
        return self._weighted(lambda p: p.outlay) if self.outlay_varies else super().outlay

    def surplus(self, share: float) -> Estimate:
        return self._weighted(lambda policy: policy.surplus(share))

    def _weighted(self, figure: Callable[[PlayerEstimates], Estimate]) -> Estimate:
        parts = [(astuple(figure(policy)), share) for policy, share in self.players]
        return Estimate(*(sum(share * ends[n] for ends, share in parts) for n in range(3)))

    def to_dict(self) -> dict[str, Any]:
        estimates = self.estimates("ev", "house_edge", "outlay")
        return {"shares": dict(self.shares), **estimates, "paired": self.pair is not None}


def mix_of(game: Analysis, shares: Mapping[str, float]) -> Mix | None:
    """None if one of them did not play this game, or if two of the names mean one policy."""
    names = names_in(game)
    found = {names[name]: share for name, share in shares.items() if name in names}
    return Mix(game, found) if len(found) == len(shares) else None


def names_in(game: Analysis) -> dict[str, str]:
    """Each policy by its name, and without its parameters too if no other shares the rest."""
    bare = [policy.name.partition(":")[0] for policy in game.policies]
    pairs = zip(bare, game.policies, strict=True)
    short = {name: policy.name for name, policy in pairs if bare.count(name) == 1}
    return short | {policy.name: policy.name for policy in game.fair_players}

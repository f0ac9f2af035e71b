"""Could the house be beaten? The true edge lies between the best player's and a ceiling's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from casino.stats.estimates import PlayerEstimates
from casino.stats.fair_ceiling import FairCeiling


@dataclass(frozen=True)
class Verdict:
    """The best player and the lowest ceiling, and whether they show the game beaten or safe."""

    #: The policy that is shown to make the most, and the ceiling that is shown to allow the least.
    player: PlayerEstimates | None
    ceiling: PlayerEstimates | FairCeiling | None

    @classmethod
    def of(
        cls, players: Sequence[PlayerEstimates], ceilings: Sequence[PlayerEstimates | FairCeiling]
    ) -> "Verdict":
        return cls(
            max(players, key=lambda policy: policy.ev.low, default=None),
            min(ceilings, key=lambda ceiling: ceiling.ev.high, default=None),
        )

    @property
    def word(self) -> Literal["beaten", "safe", "open"]:
        """Also open if both are shown, which takes picked deals or an interval that missed."""
        beaten = self.player is not None and self.player.ev.sign > 0
        safe = self.ceiling is not None and self.ceiling.ev.sign < 0
        return "open" if beaten == safe else "beaten" if beaten else "safe"

    @property
    def true_edge(self) -> dict[str, float | None]:
        """The `low` and `high` ends of what the house keeps against the best fair play."""
        return {
            "low": self.ceiling.least_edge if self.ceiling else None,
            "high": self.player.house_edge.high if self.player else None,
        }

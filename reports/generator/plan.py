"""What the study plays."""

import re
from dataclasses import dataclass

from casino import Rules
from casino.simulation import Ceiling

#: No policy was tuned on these deals.
SEED = 1894
FAST = ("random", "foundation-only", "greedy", "reserve-first", "waste-first", "counter")
EXPERT, HARDER_EXPERT = "expert", "expert:effort=4"

CANFIELD, CASINO, KLONDIKE = (Rules.preset(name) for name in ("canfield", "casino", "klondike"))
KLONDIKE_BY_THREES = KLONDIKE.replace(draw=3, passes=3)
_PRESETS = (
    *("canfield", "casino", "demon", "american", "demon-limited", "superior-demon", "thirteen-up"),
    *("storehouse", "superior", "selective", "rainbow", "chameleon", "variegated", "klondike"),
)
GAMES = (*map(Rules.preset, _PRESETS), KLONDIKE_BY_THREES)
#: The games with a claim to be the one played at Saratoga, and their hands for the slow players.
CANDIDATES = {CANFIELD: 2_000, CASINO: 10_000, KLONDIKE: 2_000, KLONDIKE_BY_THREES: 500}
#: Some games leave many deals unproven at any budget, and would spend all of the default on each.
CEILINGS = {CANFIELD: Ceiling(), CASINO: Ceiling()}
QUICK_CEILING = Ceiling(budget=1_000_000)


@dataclass(frozen=True)
class Piece:
    """One run. The slow ones play the fast policies too, so that every pair shares its deals."""

    part: str
    rules: Rules
    policies: tuple[str, ...]
    hands: int
    ceiling: Ceiling | None = None
    #: In each sample of the fair ceiling, if the piece is one.
    worlds: int = 0
    seed: int = SEED

    @property
    def game(self) -> str:
        """The rules, as a word: `klondike-draw-3-passes-3`."""
        return re.sub("[ =]", "-", self.rules.name)

    @property
    def name(self) -> str:
        return f"{self.game}-{self.part}"


PLAN = (
    *(Piece("fast", rules, FAST, 1_000_000) for rules in GAMES),
    *(
        Piece(
            "slow",
            rules,
            (*FAST, EXPERT),
            CANDIDATES.get(rules, 200),
            CEILINGS.get(rules, QUICK_CEILING),
        )
        for rules in GAMES
    ),
    Piece("effort", CANFIELD, ("greedy", HARDER_EXPERT), 600),
    Piece("fair", CASINO, (), 1_000, Ceiling(budget=4096 * 2_000_000, memory=4096), 4096, 1917),
)

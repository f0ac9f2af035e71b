"""What the study plays. Every size was fixed before the first hand."""

from dataclasses import dataclass, field, replace

from casino import Paytable, Rules
from casino.api.defaults import SLIPS
from casino.api.study import WAGER
from casino.game.paytable import WAGERS
from casino.game.rules import PRESETS
from casino.policy.loading import PolicyLike, load_policy
from casino.stats.runs import SolverLimits
from generator.baselines import AlwaysBuying, never_buying

#: Nothing was tuned on the deals of these seeds.
SEED, PROOF_SEED, PRIZE_SEED = 1918, 1961, 1962
FAST = ("random", "foundation-only", "greedy", "reserve-first", "waste-first", "counter")
EXPERT, BASIC, TRACKING = "expert", "basic", "basic:tracking=true"
HUMANS = tuple("human" if slip == 0.05 else f"human:slip={slip}" for slip in SLIPS)
#: The part that plays the strategy cards.
PEOPLE = "people"
ALWAYS, NEVER = "always buying", "never buying"
_BASELINES = load_policy(AlwaysBuying, ALWAYS), load_policy(never_buying, NEVER)

CANFIELD, CASINO, KLONDIKE, HOYLE, BSD = map(
    Rules.preset, ("canfield", "casino", "klondike", "klondike-1911", "bsd")
)
#: The games with a claim to be the one played at Saratoga.
CANDIDATES = (CASINO, HOYLE, KLONDIKE, CANFIELD)
#: Those that are played at a flat wager.
GAMES = tuple(
    game for game in dict.fromkeys((*CANDIDATES, *map(Rules.preset, PRESETS))) if game != BSD
)


@dataclass(frozen=True)
class StudyRun:
    """One run. The slow ones play the fast policies too, so that every pair shares its deals."""

    part: str
    rules: Rules
    hands: int
    policies: tuple[PolicyLike, ...] = ()
    #: In a piece with no policies, which finds both ceilings.
    ceiling: SolverLimits | None = None
    worlds: int = 0
    seed: int = SEED
    paytable: Paytable = field(default_factory=Paytable)
    #: Within the tallies. Runs in different folders are not pooled.
    folder: str = ""

    @property
    def game(self) -> str:
        return self.rules.name

    @property
    def name(self) -> str:
        return f"{self.game}-{self.part}"


def _ceilings(
    rules: Rules, samples: int, worlds: int, each: int, memory: int = 1024, seed: int = SEED
) -> StudyRun:
    """With so many positions for `each` world."""
    limits = SolverLimits(budget=worlds * each, memory=memory)
    return StudyRun("fair", rules, samples, ceiling=limits, worlds=worlds, seed=seed)


#: Hands for `expert`: most where it comes near to breaking even.
_SLOW = {CASINO: 40_000, HOYLE: 30_000, KLONDIKE: 30_000, CANFIELD: 4_000}
#: The proof that the house game is safe, and the same limit with $500 for a clear.
PROOF = _ceilings(CASINO, 400, 16_384, 2_000_000, memory=4096, seed=PROOF_SEED)
PRIZE = replace(PROOF, part="prize", seed=PRIZE_SEED, paytable=Paytable(clear_pays_cents=500_00))
#: Many worlds pay only where they may settle the verdict, or the game is small enough for them.
_CEILINGS = {
    CASINO: PROOF,
    HOYLE: _ceilings(HOYLE, 400, 64, 500_000),
    KLONDIKE: _ceilings(KLONDIKE, 400, 16, 500_000),
    CANFIELD: _ceilings(CANFIELD, 1_000, 4, 1_000_000),
}

_AT_BSD = ("greedy", BASIC, "counter")

PLAN = (
    *(StudyRun("fast", game, 1_000_000 if game in CANDIDATES else 200_000, FAST) for game in GAMES),
    *(StudyRun("slow", game, _SLOW.get(game, 1_000), (*FAST, EXPERT)) for game in GAMES),
    *(_CEILINGS.get(game) or _ceilings(game, 300, 4, 250_000) for game in GAMES),
    PRIZE,
    *(
        StudyRun(
            PEOPLE,
            game,
            1_000_000,
            ("greedy", BASIC, *HUMANS, *[TRACKING] * (game == CANFIELD)),
            folder=PEOPLE,
        )
        for game in CANDIDATES
    ),
    *(
        StudyRun(part, BSD, hands, (*_AT_BSD, *more), paytable=WAGERS["bsd"], folder=WAGER)
        for part, hands, more in (("fast", 200_000, ()), ("slow", 4_000, (EXPERT, *_BASELINES)))
    ),
)

"""A run as plain data: what was played and what came of it.

Simulation makes runs, the ledger keeps them and reports read them. A run holds outcomes, not
dollars, so it can be priced at any paytable, and its size does not grow with its hands.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple

from casino.game.deal_numbers import DEALS_PER_SEED
from casino.game.paytable import Paytable
from casino.game.paytable_use import PaytableUse
from casino.game.rules import Rules, name_showing
from casino.stats.outcomes import OutcomeCounts
from casino.support.limits import DEFAULT_BUDGET, DEFAULT_MEMORY_MB

Parameter = bool | int | float | str
#: How `Deals.packs_hash` starts when it is the hash of a list of deal numbers.
LISTED = "deals:"


@dataclass(frozen=True, kw_only=True)
class Deals:
    """Numbered deals from `first` upwards, a list of deal numbers, or given packs."""

    #: The hands asked for. Those played so far are always the first `Run.hands` of them.
    count: int
    first: int | None = None
    packs_path: str | None = None
    #: How the file was to be read, if the user said.
    packs_form: str | None = None
    #: SHA-256 of the packs as read, so the same packs typed differently hash alike.
    packs_hash: str | None = None

    @property
    def seed(self) -> int | None:
        """None unless they are a seed's deals, from its first."""
        if self.first is None or self.first % DEALS_PER_SEED:
            return None
        return self.first // DEALS_PER_SEED

    @property
    def are_packs(self) -> bool:
        return self.first is None and not (self.packs_hash or "").startswith(LISTED)


@dataclass(frozen=True, kw_only=True)
class Tally:
    """What one policy, or one side of the solver's ceiling, brought home."""

    #: The recorded name, with any parameters that were given: `expert:effort=4`.
    name: str
    #: The solver is stored as two tallies, with its settings as `params`. Read `Run.bounds`.
    kind: Literal["policy", "found", "upper"] = "policy"
    #: Every parameter, defaults included.
    params: Mapping[str, Parameter] = field(default_factory=dict)
    #: What to give `--policy` to load it again.
    spec: str = ""
    source_hash: str = ""
    #: Hands with 0 cards home, with 1, and so on up to a clear.
    histogram: tuple[int, ...]
    #: The same hands by outcome. An older run has none, and nor has the solver at a flat wager.
    outcomes: OutcomeCounts | None = field(default=None, repr=False)
    #: Hands that were ended because the policy went in circles.
    circled: int = 0
    #: How much of the run's paytable the policy looked at, and so may have played for.
    stakes: PaytableUse = "none"


@dataclass(frozen=True, kw_only=True)
class SolverLimits:
    """Solve every deal with all its cards known."""

    #: The positions that it may search in one deal.
    budget: int = DEFAULT_BUDGET
    #: The megabytes that each worker may use.
    memory: int = DEFAULT_MEMORY_MB
    #: Decide only whether every card can go home, so that lower counts mean nothing.
    winnable: bool = False


@dataclass(frozen=True, kw_only=True)
class SolverBounds:
    """The solver's result on many deals: the best count lies between these two, deal by deal."""

    settings: SolverLimits
    #: The best lines known, and the most that could not be ruled out.
    found: Tally
    upper: Tally

    @classmethod
    def of(cls, found: Tally, upper: Tally) -> "SolverBounds":
        """From the two tallies in which a run stores them."""
        stored: Any = found.params
        return cls(settings=SolverLimits(**stored), found=found, upper=upper)


#: A drop in cards is counted in these parts.
PARTS_OF_A_CARD = 1024
#: The samples of a fair ceiling that are kept one by one. Later ones are only counted.
MOST_ROWS = 10_000


class FairSample(NamedTuple):
    """The row of one sample in a `FairTally`. Its deal and the run's settings make it again."""

    deal: int
    worlds: int
    #: Of the worlds, by the most cards that the solver could not rule out, up to the highest.
    weights: list[int]
    card_drop: int
    cent_drop: int | None
    #: The same count, added up over the plain deals.
    plain_cards: int
    is_loose: bool

    @classmethod
    def from_json(cls, stored: Sequence[Any]) -> "FairSample":
        deal, worlds, weights, card_drop, cents, plain_cards, is_loose = stored
        drops = int(card_drop), None if cents is None else int(cents)
        counts = list(map(int, weights))
        return cls(int(deal), int(worlds), counts, *drops, int(plain_cards), bool(is_loose))


@dataclass(frozen=True, kw_only=True)
class FairTally:
    """The samples of a fair ceiling. Each is a set of worlds, and some plain deals.

    A set's *drop* is how much less it pays to the best fair play than to one who sees every card.
    """

    #: The most in a set.
    worlds: int
    #: Plain deals, by the most cards that the solver could not rule out.
    all_seeing: Mapping[int, int] = field(default_factory=dict)
    #: The same deals by the best line found, and how many of them are undecided.
    found: Mapping[int, int] = field(default_factory=dict)
    undecided: int = 0
    #: Sets by their drop in `PARTS_OF_A_CARD`.
    card_drops: Mapping[int, int] = field(default_factory=dict)
    #: And in cents at the run's paytable, unless that pays the same for every card.
    cent_drops: Mapping[int, int] = field(default_factory=dict)
    #: If that depends on the play: plain deals by the solver's bound on the net result plus the
    #: whole price, in cents. Each sample's own deal is left out, unless it has no other.
    values: Mapping[int, int] = field(default_factory=dict)
    #: Sets in which a search was cut short.
    loose: int = 0
    #: In the order of their deals. An older run has none.
    rows: tuple[FairSample, ...] = field(default=(), repr=False)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "FairTally":
        """From `vars` of one, as JSON gives them back. An older run lacks some of the counts."""
        counts: dict[str, Any] = {
            name: {int(key): int(count) for key, count in dict(stored.get(name, ())).items()}
            for name in ("all_seeing", "found", "card_drops", "cent_drops", "values")
        }
        return cls(
            worlds=int(stored.get("worlds", "")),
            loose=int(stored.get("loose", "")),
            undecided=int(stored.get("undecided", 0)),
            rows=tuple(map(FairSample.from_json, stored.get("rows", ()))),
            **counts,
        )

    @property
    def samples(self) -> int:
        return sum(self.card_drops.values())

    @property
    def deals_each(self) -> int:
        """The plain deals of a sample. More would hardly narrow the interval."""
        return min(self.worlds, 1024)

    def __add__(self, other: "FairTally") -> "FairTally":
        return FairTally(
            worlds=self.worlds,
            all_seeing=Counter(self.all_seeing) + Counter(other.all_seeing),
            found=Counter(self.found) + Counter(other.found),
            undecided=self.undecided + other.undecided,
            card_drops=Counter(self.card_drops) + Counter(other.card_drops),
            cent_drops=Counter(self.cent_drops) + Counter(other.cent_drops),
            values=Counter(self.values) + Counter(other.values),
            loose=self.loose + other.loose,
            rows=(self.rows + other.rows)[:MOST_ROWS],
        )


#: Hands by (cards of one tally, cards of the other). Empty cells are left out.
Joint = Mapping[tuple[int, int], int]
#: Hands by how many cents more they netted one player than another.
Gaps = Mapping[int, int]


@dataclass(frozen=True, kw_only=True)
class Sweep:
    """A run's place among the games of one command. A ledger numbers them in a row."""

    #: From 0.
    place: int
    games: int
    #: The name of the rules that were swept, and the options that this game changes in them.
    base: str
    options: Mapping[str, Parameter]
    #: The swept parameters of policies, as `effort` or, where that is ambiguous, `expert:effort`.
    params: Mapping[str, Parameter]
    #: The policies' names without those parameters, which are the same in every game.
    players: tuple[str, ...]
    #: By a swept policy's place in the run: its cards home on each of the first `deals_kept`
    #: deals, a byte a deal. Each value is a run of its own, so only this can pair two of them.
    cards: Mapping[int, bytes] = field(default_factory=dict, repr=False)
    #: Under a wager that depends on the play, the same deals as the bytes of their `Codes`.
    outcomes: Mapping[int, bytes] = field(default_factory=dict, repr=False)

    @property
    def deals_kept(self) -> int:
        """A million for each game, or ten million among them all."""
        return 10**7 // max(self.games, 10) if self.params else 0


@dataclass(frozen=True, kw_only=True)
class Run:
    """Several policies, or the solver, on the same deals."""

    #: The ledger's number for it, once recorded.
    id: int | None = None
    command: Literal["simulate", "solve"] = "simulate"
    created: datetime
    version: str
    rules: Rules
    paytable: Paytable
    deals: Deals
    confidence: float = 0.95
    #: Stop once every expected value is known to within this many cents.
    precision_cents: float | None = None
    #: False while it is under way, and after an interruption.
    complete: bool = True
    tallies: tuple[Tally, ...]
    #: A joint histogram for each pair (i, j) of indexes into `tallies`, i < j.
    joints: Mapping[tuple[int, int], Joint] = field(default_factory=dict)
    #: For the same pairs, at the run's own wager, if that depends on the play. Pairs of outcomes
    #: would serve any wager, but new ones still turn up after millions of hands.
    gaps: Mapping[tuple[int, int], Gaps] = field(default_factory=dict)
    sweep: Sweep | None = None
    #: With a sample for each hand, if the fair ceiling was asked for.
    fair: FairTally | None = None
    #: It was read from the study's files.
    published: bool = field(default=False, compare=False)

    @property
    def sibling_ids(self) -> range:
        """The numbers of the runs that one command recorded with it, and its own."""
        if self.id is None:
            return range(0)
        first = self.id - (self.sweep.place if self.sweep else 0)
        return range(first, first + (self.sweep.games if self.sweep else 1))

    @property
    def rules_name(self) -> str:
        """A name of its rules that gives each swept option, which `Rules.name` may not."""
        if not self.swept or not self.sweep:
            return self.rules.name
        return name_showing(self.rules, self.sweep.base.split()[0], list(self.sweep.options))

    @property
    def swept(self) -> dict[str, Parameter]:
        """What a sweep set for this game."""
        return {**self.sweep.options, **self.sweep.params} if self.sweep else {}

    @property
    def swept_policies(self) -> dict[int, dict[str, Parameter]]:
        """What a sweep set for each policy that has a swept parameter, by its place in the run."""
        found: dict[int, dict[str, Parameter]] = {}
        for heading, value in self.sweep.params.items() if self.sweep else ():
            owner, _, key = heading.rpartition(":")
            for place, tally in enumerate(self.policies):
                name = tally.name.partition(":")[0].partition(" (")[0]
                if key in tally.params and owner in ("", name):
                    found.setdefault(place, {})[key] = value
        return found

    @property
    def hands(self) -> int:
        return sum(self.tallies[0].histogram)

    @property
    def policies(self) -> tuple[Tally, ...]:
        return tuple(tally for tally in self.tallies if tally.kind == "policy")

    @property
    def has_command(self) -> bool:
        """Whether a command can name all that was played: no function, and no list."""
        named_deals = self.deals.first is not None or self.deals.packs_path is not None
        return named_deals and all(tally.spec for tally in self.policies)

    @property
    def bounds(self) -> SolverBounds | None:
        """The solver's result, if it was asked."""
        solver = {tally.kind: tally for tally in self.tallies}
        return SolverBounds.of(solver["found"], solver["upper"]) if "found" in solver else None

"""Check the arguments of library calls, and convert them to the values of the layers below.

A number may be any of Python's or NumPy's, or text as the command line has it (`10k`). A refusal
names it by its option, which is also its keyword.
"""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, SupportsIndex

from casino.api import defaults
from casino.game.cards import Card
from casino.game.deal_numbers import DEALS_PER_SEED, MAX_DEAL, MAX_SEED
from casino.game.rules import Rules
from casino.inputs.numbers import Number, parse_count
from casino.inputs.rules import RulesLike, as_rules
from casino.policy.loading import Policy, PolicyLike, load_policy
from casino.simulation import deal_sources
from casino.stats.runs import SolverLimits
from casino.support import limits
from casino.support.errors import InputError

#: One policy, several, or several by the names that they should go by.
Policies = PolicyLike | Iterable[PolicyLike] | Mapping[str, PolicyLike]
DealNumbers = Number | Iterable[SupportsIndex]
#: A file of packs, or the packs themselves.
PacksLike = str | os.PathLike[str] | Iterable[str | Iterable[Card | str]]


def as_list(values: Any) -> list[Any]:
    """Return a collection as a list, and anything else as a list of one."""
    is_many = isinstance(values, Iterable) and not isinstance(values, str | type)
    return list(values) if is_many and not callable(values) else [values]


def read_policies(policies: Policies) -> list[Policy]:
    if isinstance(policies, Mapping):
        return [load_policy(policy, str(name)) for name, policy in policies.items()]
    return [load_policy(policy) for policy in as_list(policies)]


def read_games(rules: RulesLike | Iterable[RulesLike]) -> list[Rules]:
    games = [as_rules(each) for each in as_list(rules)]
    if not games:
        raise InputError("there are no rules to play; name a preset, such as canfield")
    for game, times in Counter(games).items():
        if times > 1:
            raise InputError(f"--rules gives {game.name} twice; leave one out")
    return games


def read_jobs(jobs: Number | None) -> int | None:
    return None if jobs is None else parse_count(jobs, "--jobs", 1, defaults.MOST_JOBS)


def read_seed(seed: Number) -> int:
    return parse_count(seed, "--seed", 0, MAX_SEED)


def read_ceiling(
    budget: Number | None, memory: Number | None, winnable: bool = False
) -> SolverLimits:
    positions = limits.DEFAULT_BUDGET if budget is None else budget
    megabytes = str(limits.DEFAULT_MEMORY_MB if memory is None else memory)
    return SolverLimits(
        budget=parse_count(positions, "--budget", 1, limits.MAX_BUDGET),
        memory=parse_count(
            megabytes.strip().lower().removesuffix("mb"),
            "--memory (in MB)",
            limits.MIN_MEMORY_MB,
            limits.MAX_MEMORY_MB,
        ),
        winnable=bool(winnable),
    )


def read_worlds(
    fair: bool, worlds: Number | None, ceiling: SolverLimits | None, **others: object
) -> int:
    """Return the worlds in a sample of the fair ceiling, or 0 without it.

    `others` are the options that it cannot go with.
    """
    if not fair or ceiling is None:
        if worlds is not None:
            raise InputError("--worlds sizes the limit for fair play; add --fair, or leave it out")
        return 0
    for name, value in others.items():
        if value is not None and value is not False:
            raise InputError(
                f"--fair bounds the pay of the whole game from fresh deals, so --{name} cannot go "
                "with it; leave that out, and give --hands"
            )
    given = limits.DEFAULT_WORLDS if worlds is None else worlds
    count = parse_count(given, "--worlds", 1, limits.MAX_WORLDS)
    if count.bit_count() > 1:
        below = 1 << (count.bit_length() - 1)
        raise InputError(f"--worlds must be a power of two; give {below} or {2 * below}")
    if (needed := count // limits.WORLDS_A_MB) > ceiling.memory:
        raise InputError(
            f"{count:,} worlds need --memory {needed} or more; raise it, or give fewer"
        )
    return count


class DealChoice:
    """The deals that a caller chose: so many of a seed, a list of numbers, or packs."""

    def __init__(
        self,
        *,
        hands: Number | None = None,
        seed: Number | None = None,
        deals: DealNumbers | None = None,
        packs: PacksLike | None = None,
        packs_format: str | None = None,
    ) -> None:
        if deals is not None and not (hands is seed is packs is None):
            raise InputError("--deal names the deals; leave out --hands, --seed and --packs")
        if packs is not None and seed is not None:
            raise InputError("--packs and --seed both choose the deals; leave one out")
        if packs is None and packs_format is not None:
            raise InputError("--packs-format says how to read --packs; add that, or leave it out")
        self._hands = None if hands is None else parse_count(hands, "--hands", 1, DEALS_PER_SEED)
        self._seed = deal_sources.draw_seed() if seed is None else read_seed(seed)
        self._deals = deals if isinstance(deals, range | None) else as_list(deals)
        is_file = isinstance(packs, str | os.PathLike)
        self._packs = Path(str(packs)) if is_file else None if packs is None else as_list(packs)
        self._form = packs_format
        self._files = deal_sources.PackFileCache()
        self._listed: deal_sources.DealSource | None = None

    def source(self, rules: Rules, usual_hands: int) -> deal_sources.DealSource:
        """Return the deals for one game. A list is checked once, however many games play it."""
        if self._deals is not None:
            self._listed = self._listed or _numbers(self._deals)
            return self._listed
        if self._packs is None:
            return deal_sources.numbered(self._seed, self._hands or usual_hands)
        if isinstance(self._packs, Path):
            return deal_sources.first_packs(
                self._files.read(self._packs, rules, self._form), self._hands
            )
        self._listed = self._listed or deal_sources.from_packs(self._packs, rules.decks)
        return deal_sources.first_packs(self._listed, self._hands)


def _numbers(deals: range | list[Any]) -> deal_sources.DealSource:
    if isinstance(deals, range) and deals and deals.step == 1:
        return deal_sources.DealRange(deals.start, len(deals))
    numbers = [parse_count(number, "--deal", 0, MAX_DEAL) for number in deals]
    if not numbers:
        raise InputError("the list of deals is empty; give at least one number")
    for number, times in Counter(numbers).items():
        if times > 1:
            raise InputError(f"deal {number} is given twice, and would count twice; give it once")
    if numbers == list(range(numbers[0], numbers[0] + len(numbers))):
        return deal_sources.DealRange(numbers[0], len(numbers))
    return deal_sources.DealList(numbers)

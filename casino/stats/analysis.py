"""Everything that the runs of one game say, at one paytable."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import combinations
from operator import attrgetter
from typing import Any

from casino.game.paytable import Paytable, play_terms
from casino.game.rules import Rules, cards_home_at_once
from casino.stats import pooling
from casino.stats.control_variate import LONGER, ControlVariate, best_control
from casino.stats.estimates import PlayerEstimates
from casino.stats.fair_ceiling import FairCeiling
from casino.stats.outcomes import differ_only_in_price
from casino.stats.paired_comparison import PairedComparison, PairedSample, gaps_by_cards, ranks
from casino.stats.runs import Gaps, Run
from casino.stats.verdict import Verdict
from casino.support.errors import InputError
from casino.support.phrases import listed


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """The pooled runs of one game at a paytable: its players, ceilings, comparisons and verdict."""

    runs: tuple[Run, ...]
    rules: Rules
    paytable: Paytable
    #: Of every interval. Their kind is each player's own, and each pair's.
    level: float
    #: In the order in which they were given.
    policies: tuple[PlayerEstimates, ...]
    ceiling: PlayerEstimates | None
    fair: FairCeiling | None = None

    @cached_property
    def stopper(self) -> PlayerEstimates | None:
        """The best player who follows a policy and stops at a set count, if that beats them all.

        Anybody may stop, so where more cards can pay less the house must expect it. A run does not
        say what a hand had cost by then, so this is for a flat wager.
        """
        falls, better = self.falls_in_pay, []
        for policy in self.policies if falls and not self.paytable.depends_on_play else ():
            stopped = (policy.stopping_at(cards, len(falls)) for cards in falls)
            best = max(policy, *stopped, key=lambda each: each.counts @ each.net_cents)
            if best is not policy and best.ev.value > max(p.ev.value for p in self.policies):
                better.append(best)
        return max(better, key=lambda each: each.ev.low, default=None)

    @property
    def falls_in_pay(self) -> list[int]:
        """The counts of cards after which one more pays less."""
        pays, least = self.paytable.payouts(self.rules.decks), cards_home_at_once(self.rules)
        return [cards for cards in range(least, self.rules.cards) if pays[cards + 1] < pays[cards]]

    @property
    def fair_players(self) -> list[PlayerEstimates]:
        """The policies as they were given, then the stopper."""
        return [*self.policies, *filter(None, [self.stopper])]

    @property
    def strongest_first(self) -> list[PlayerEstimates]:
        """The fair players from best to worst."""
        return [*filter(None, [self.stopper]), *self.ranked]

    @property
    def hands(self) -> int:
        """The different deals played. In pooled runs a policy may have played fewer."""
        return pooling.distinct_hands(self.runs)

    @property
    def seed(self) -> int | None:
        """None unless all the runs played the deals of one seed."""
        seeds = {run.deals.seed for run in self.runs}
        return seeds.pop() if len(seeds) == 1 else None

    @property
    def outlay_varies(self) -> bool:
        """Whether one hand may cost more than another, for a player with figures in dollars."""
        return any(player.outlay_varies for player in self.players if not player.clears_only)

    @property
    def complete(self) -> bool:
        return all(run.complete for run in self.counting)

    @cached_property
    def verdict(self) -> Verdict:
        all_seeing = [each for each in self.priced if each.sees_every_card]
        return Verdict.of(self.fair_players, [*filter(None, [self.fair]), *all_seeing])

    def to_dict(self) -> dict[str, Any]:
        """The figures of the JSON document that `simulate`, `solve` and `report` share."""
        return {
            "run": self.runs[-1].id,
            "rules_name": self.rules.name,
            "rules": self.rules.to_dict(),
            "paytable": self.paytable.in_dollars(),
            "hands": self.hands,
            "seed": self.seed,
            "complete": self.complete,
            "confidence": self.level,
            "policies": [player.to_dict() for player in self.fair_players],
            "comparisons": [asdict(pair.summary()) for pair in self.comparisons],
            "ceiling": self.ceiling and self.ceiling_entry(),
            "fair_ceiling": self.fair and self.fair.to_dict(),
            "verdict": self.verdict.word,
            "true_edge": self.verdict.true_edge,
        } | ({"swept": swept} if (swept := self.runs[-1].swept) else {})

    def ceiling_entry(self) -> dict[str, Any]:
        """The ceiling's part of that document."""
        assert self.ceiling
        solver = {"undecided": self.undecided, "passed_by": self.passed_solver}
        return self.ceiling.to_dict() | solver

    @property
    def rules_name(self) -> str:
        """As the last run gives it, with any options that were swept."""
        return self.runs[-1].rules_name

    @property
    def players(self) -> list[PlayerEstimates]:
        """The fair players, then the ceiling. Unlike `everyone`, it ranks none."""
        return [*self.fair_players, *filter(None, [self.ceiling])]

    @property
    def everyone(self) -> list[PlayerEstimates]:
        """The fair players from best to worst, then the ceiling."""
        return [*self.strongest_first, *filter(None, [self.ceiling])]

    @property
    def priced(self) -> list[PlayerEstimates]:
        """Everyone who has figures in dollars."""
        return [figures for figures in self.everyone if not figures.clears_only]

    def with_fair(self, players: Sequence[PlayerEstimates]) -> list[PlayerEstimates | FairCeiling]:
        """Those players with the fair ceiling, if any, in its place after the policies."""
        policies = [each for each in players if not each.sees_every_card]
        return [*policies, *filter(None, [self.fair]), *players[len(policies) :]]

    def at(self, paytable: Paytable) -> "Analysis":
        """The same hands, priced differently."""
        if not _same_best_lines(self.paytable, paytable, self.rules):
            return analyse(self.runs, paytable, self.level)
        return replace(
            self,
            paytable=paytable,
            policies=tuple(policy.at(paytable) for policy in self.policies),
            ceiling=self.ceiling and self.ceiling.at(paytable),
            fair=self.fair and self.fair.at(paytable),
        )

    def named(self, name: str) -> PlayerEstimates | None:
        return next((p for p in self.players if p.name == name), None)

    @cached_property
    def comparisons(self) -> list[PairedComparison]:
        pairs = list(combinations(self.policies, 2))
        return [PairedComparison(a, b, self._pairing(a, b), len(pairs)) for a, b in pairs]

    def compare(self, a: PlayerEstimates, b: PlayerEstimates) -> PairedComparison:
        pair = next(c for c in self.comparisons if {c.a.name, c.b.name} == {a.name, b.name})
        return pair if pair.a.name == a.name else pair.reversed()

    @cached_property
    def ranks(self) -> dict[str, int]:
        return ranks(self.policies, self.comparisons)

    @cached_property
    def ranked(self) -> list[PlayerEstimates]:
        return sorted(self.policies, key=lambda p: (self.ranks[p.name], -p.ev.value))

    @cached_property
    def counting(self) -> list[Run]:
        """The runs on which some figure rests. The others only repeat their deals."""
        pools = [self.pool(player) for player in self.everyone]
        pools += [self.pool(c.a, c.b) for c in self.comparisons if c.evidence != "unpaired"]
        pools += [
            pooling.pool(_fixed(self.runs), self.level, *keys)
            for p in self.policies
            if (guide := p.narrowed_by)
            for keys in ([("policy", guide.name)], [("policy", guide.name), ("policy", p.name)])
        ]
        used = {id(run) for pool in pools for run in (*pool.runs, *pool.basis)}
        used |= {id(run) for run in self.fair.runs} if self.fair else set()
        return [run for run in self.runs if id(run) in used]

    @property
    def undecided(self) -> int | None:
        """The ceiling's deals on which the solver did not settle what it was asked, if known."""
        if self.fair and self._ceiling_is_of_plain_deals:
            return self.fair.plain_undecided
        return self._deals_above_found(pooling.UPPER) if self.ceiling else 0

    @property
    def _ceiling_is_of_plain_deals(self) -> bool:
        return bool(self.fair and self.ceiling and self.ceiling.bounds == self.fair.plain_deals)

    @cached_property
    def passed_solver(self) -> dict[str, int]:
        """The deals on which each policy beat the best line found in the same run, if it did."""
        if self.ceiling is None or self._ceiling_is_of_plain_deals:
            return {}
        deals = {p.name: self._deals_above_found(pooling.key(p.tally)) for p in self.ranked}
        return {name: count for name, count in deals.items() if count}

    @property
    def above_ceiling(self) -> list[PlayerEstimates]:
        """The fair players that are shown to make more than the ceiling does."""
        ceiling = self.ceiling
        if ceiling is None:
            return []
        measure = attrgetter("clear_rate.value" if ceiling.clears_only else "ev.value")
        return [player for player in self.strongest_first if measure(player) > measure(ceiling)]

    def shares_all_deals(self, a: PlayerEstimates, b: PlayerEstimates) -> bool:
        """Whether the two are measured on the very same deals, in one run or in several."""
        if a.narrowed_by or b.narrowed_by:
            return False
        runs = [*self.pool(a).runs, *self.pool(b).runs]
        return pooling.distinct_hands(runs) == a.hands == b.hands

    def pool(self, *players: PlayerEstimates) -> pooling.Pool:
        """The runs that count for a player, or for two on the same deals."""
        serving = self._paired_runs if len(players) > 1 else self.runs
        runs = _solved_for(self.runs, self.paytable) if players[0].sees_every_card else serving
        return pooling.pool(runs, self.level, *(pooling.key(p.tally) for p in players))

    @cached_property
    def lacks_pairs(self) -> bool:
        """Whether two policies are not paired only because their run was for another wager."""
        return any(
            pooling.pool(self.runs, self.level, *(pooling.key(p.tally) for p in (c.a, c.b))).runs
            for c in self.comparisons
            if not c.paired_hands
        )

    @property
    def lacks_ceiling(self) -> bool:
        """Whether the solver was run, but only for wagers at which other lines may be best."""
        return self.ceiling is None and any(run.bounds for run in self.runs)

    @property
    def _paired_runs(self) -> list[Run]:
        return [run for run in self.runs if _keeps_pairs(run, self.paytable)]

    def _deals_above_found(self, player: pooling.Key) -> int:
        """Where only clears were asked for, only a clear counts as more."""
        assert self.ceiling
        solved = _solved_for(self.runs, self.paytable)
        runs = pooling.pool(solved, self.level, player, pooling.FOUND).runs
        if self.paytable.depends_on_play and not self.ceiling.clears_only:
            gaps = pooling.total_gaps(runs, player, pooling.FOUND)
            return sum(deals for cents, deals in gaps.items() if cents > 0)
        least = self.rules.cards if self.ceiling.clears_only else 0
        joint = pooling.total_joint(runs, player, pooling.FOUND)
        return sum(n for (cards, found), n in joint.items() if cards > found and cards >= least)

    def _pairing(self, a: PlayerEstimates, b: PlayerEstimates) -> PairedSample:
        pool, keys = self.pool(a, b), (pooling.key(a.tally), pooling.key(b.tally))

        def gaps(runs: Sequence[Run]) -> Gaps:
            if self.paytable.depends_on_play:
                return pooling.total_gaps(runs, *keys)
            return gaps_by_cards(pooling.total_joint(runs, *keys), a.net_cents)

        return PairedSample(gaps(pool.runs), gaps(pool.basis), pool.confidence)


def analyse(
    runs: Sequence[Run], paytable: Paytable | None = None, level: float | None = None
) -> Analysis:
    """Pool runs of the same rules. The paytable and confidence default to the last run's."""
    if any(run.rules != runs[0].rules for run in runs):
        raise ValueError("only runs of the same rules can be analysed together")
    paytable, level = paytable or runs[-1].paytable, level or runs[-1].confidence
    policies = dict.fromkeys(pooling.key(tally) for run in runs for tally in run.policies)
    _refuse_without_outcomes(runs, paytable)
    fair = FairCeiling.of(runs, paytable, level)
    solved = _solved_for(runs, paytable)
    if not (policies or solved):
        raise InputError(
            f"the solver's lines in {_named(runs[-1])} were found for another wager, and bound "
            "nothing at this one; solve again with this --paytable"
        )
    return Analysis(
        runs=tuple(runs),
        rules=runs[0].rules,
        paytable=paytable,
        level=level,
        policies=tuple(_player_estimates(runs, policy, paytable, level) for policy in policies),
        ceiling=_narrower_ceiling(_player_estimates(solved, pooling.FOUND, paytable, level), fair)
        if solved
        else None,
        fair=fair,
    )


def _refuse_without_outcomes(runs: Sequence[Run], paytable: Paytable) -> None:
    for run in runs if paytable.depends_on_play else ():
        if any(tally.outcomes is None for tally in run.policies):
            raise InputError(
                f"{_named(run)} kept only the cards of its hands, so it cannot be priced with "
                f"{listed(list(play_terms(paytable)))}; simulate again with this --paytable"
            )


def _named(run: Run) -> str:
    return "the study" if run.published else "the run" if run.id is None else f"run {run.id}"


def _keeps_pairs(run: Run, paytable: Paytable) -> bool:
    """Whether it knows by how much one player beat another on each deal, at this paytable."""
    is_own = differ_only_in_price(run.paytable, paytable, run.rules.decks)
    return is_own or not paytable.depends_on_play


def _same_best_lines(a: Paytable, b: Paytable, rules: Rules) -> bool:
    """The most cards serve any flat wager, and the best net result only its own, at any price."""
    return not (a.depends_on_play or b.depends_on_play) or differ_only_in_price(a, b, rules.decks)


def _solved_for(runs: Sequence[Run], paytable: Paytable) -> list[Run]:
    """The solver's runs whose bounds hold at this paytable."""
    return [
        run
        for run in runs
        if run.bounds
        and (run.bounds.settings.winnable or _same_best_lines(run.paytable, paytable, run.rules))
    ]


def _narrower_ceiling(own: PlayerEstimates, fair: FairCeiling | None) -> PlayerEstimates:
    """The ceiling from the runs' own deals, or from the fair ceiling's plain ones.

    Those are many more, but each had less of the budget. The choice is made in cards, so that no
    paytable changes it, and each is allowed half the chance of a miss.
    """
    plain = fair and not own.paytable.depends_on_play and fair.plain_deals
    if not (fair and plain) or sum(plain.found.histogram) <= own.hands:
        return own
    many = replace(own, tally=plain.found, bounds=plain, confidence=fair.confidence, basis=None)
    choices = (replace(each, confidence=each.confidence.shared_by(2)) for each in (own, many))
    return min(choices, key=lambda each: each.mean_cards.width)


def _player_estimates(
    runs: Sequence[Run], player: pooling.Key, paytable: Paytable, level: float
) -> PlayerEstimates:
    pool = pooling.pool(runs, level, player)

    def of(runs: Sequence[Run]) -> PlayerEstimates:
        bounds = pooling.total_bounds(runs) if player == pooling.FOUND else None
        tally, then = pooling.total_tally(runs, player), runs[0]
        return PlayerEstimates.of(
            tally, then.rules, paytable, pool.confidence, bounds=bounds, played_at=then.paytable
        )

    whole, basis = of(pool.runs), of(pool.basis)
    if basis.hands != whole.hands:
        whole = replace(whole, basis=basis)
    if whole.sees_every_card or pool.confidence.anytime:
        return whole
    guides = _control_variates(_fixed(runs), whole, level)
    return replace(whole, guide=best_control(guides, basis.tally.histogram, pool.confidence))


def _fixed(runs: Sequence[Run]) -> list[Run]:
    """The runs whose length did not depend on their results. Only those narrow an interval."""
    return [run for run in runs if run.precision_cents is None]


def _control_variates(
    runs: Sequence[Run], slow: PlayerEstimates, level: float
) -> Iterator[ControlVariate]:
    """The policies that played beside it, and played many more hands than it did."""
    ours = pooling.key(slow.tally)
    for other in dict.fromkeys(pooling.key(tally) for run in runs for tally in run.policies):
        all_runs = pooling.pool(runs, level, other).runs
        if sum(run.hands for run in all_runs) < LONGER * slow.hands:
            continue
        if joint := pooling.total_joint(pooling.pool(runs, level, ours, other).runs, ours, other):
            tally = pooling.total_tally(all_runs, other)
            yield from filter(None, [ControlVariate.of(tally.name, joint, tally.histogram)])


def by_rules(runs: Sequence[Run]) -> list[list[Run]]:
    """Group runs by game, in order of first appearance. A swept parameter parts games too."""
    games: dict[tuple[Rules, object], list[Run]] = {}
    for run in runs:
        params = frozenset(run.sweep.params.items() if run.sweep else ())
        games.setdefault((run.rules, params), []).append(run)
    return list(games.values())

"""Which of two policies is better, and the deals on which they differ most."""

from collections.abc import Sequence
from dataclasses import asdict

from casino.api import arguments, defaults
from casino.api.arguments import DealChoice, DealNumbers, PacksLike
from casino.api.result_base import Json
from casino.api.results import Result
from casino.api.run_context import RunContext
from casino.inputs.numbers import Number, parse_count
from casino.inputs.paytables.load import PaytableLike, as_paytable
from casino.inputs.rules import RulesLike, as_rules
from casino.policy.loading import PolicyLike
from casino.report import policy_tables
from casino.report.model import Block
from casino.simulation.job import Batch
from casino.simulation.largest_differences import LargestLeads
from casino.simulation.run import Simulation
from casino.stats.analysis import analyse
from casino.stats.intervals import Estimate
from casino.stats.runs import Run


def compare(
    a: PolicyLike,
    b: PolicyLike,
    rules: RulesLike = "canfield",
    *,
    hands: Number | None = None,
    seed: Number | None = None,
    deals: DealNumbers | None = None,
    packs: PacksLike | None = None,
    paytable: PaytableLike | None = None,
    top: Number = defaults.LISTED_DEALS,
    jobs: Number | None = None,
    progress: bool = False,
) -> "HeadToHead":
    """Play the same deals with both, by default those of seed 0, and list the `top` each way."""
    game, most = as_rules(rules), parse_count(top, "--top", 1, defaults.MOST_LISTED_DEALS)
    seed = 0 if seed is deals is packs is None else seed
    choice = DealChoice(hands=hands, seed=seed, deals=deals, packs=packs)
    source = choice.source(game, defaults.COMPARED_HANDS)
    simulation = Simulation.start([a, b], game, source, paytable=as_paytable(paytable))
    leads = [LargestLeads(side, most, simulation.run.paytable, game.decks) for side in (1, -1)]

    def gather(batch: Batch) -> None:
        for lead in leads:
            lead.add(batch)

    RunContext(jobs=arguments.read_jobs(jobs), progress=progress).play([simulation], gather)
    return HeadToHead(simulation.run, *leads)


class HeadToHead(Result):
    """Two policies on the same deals, with the `deals` on which they differ most."""

    def __init__(self, run: Run, first: LargestLeads, second: LargestLeads) -> None:
        super().__init__(analyse([run]))
        self.a, self.b = (tally.name for tally in run.policies)
        self.a_ahead, self.b_ahead = first.hands, second.hands
        self._leads = first, second
        self.deals = first.widest + second.widest

    @property
    def ev_difference(self) -> Estimate:
        return self.comparisons[0].ev_difference

    def to_dict(self) -> Json:
        return {
            "rules": self.rules.to_dict(),
            "hands": self.hands,
            "a_ahead": self.a_ahead,
            "b_ahead": self.b_ahead,
            "deals": self.to_records(),
            **asdict(self.comparisons[0]),
        }

    def to_records(self) -> list[Json]:
        return [asdict(scores) for scores in self.deals]

    def _blocks(self) -> Sequence[Block]:
        return list(policy_tables.head_to_head(self._game, *self._leads))

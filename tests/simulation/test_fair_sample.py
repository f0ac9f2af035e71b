"""One sample of the limit for fair play."""

from casino import Paytable, Rules
from casino.simulation import fair_sample
from casino.stats.runs import SolverLimits


def test_the_depth_of_a_set_owes_nothing_to_the_plain_deals_that_count(monkeypatch):
    allowed, bound_deal = [], fair_sample.bound_deal

    def record(table, dealt, worlds, random, wagers, limits, positions_each):
        allowed.append(positions_each)
        return bound_deal(table, dealt, 1, random, wagers, limits)

    monkeypatch.setattr(fair_sample, "bound_deal", record)
    for worlds in (128, 256):  # and as many plain deals
        limits = SolverLimits(budget=worlds * 500, memory=64)
        fair_sample.sample(Rules.preset("casino"), Paytable(), 1, worlds, limits, None)
    assert 1 < allowed[0] == allowed[1] <= 250

"""`--fair`, as a job like any other."""

import pytest

import casino as library
from casino import Rules
from casino.api.run_context import RunContext
from casino.ledger import open_ledger
from casino.simulation.deal_sources import numbered
from casino.simulation.run import Simulation
from casino.stats.runs import SolverLimits

GAME = ("--rules", "casino", "--seed", 1, "--budget", "400k", "--memory", 32)
FAIR = ("solve", "--fair", "--worlds", 4, *GAME)


def test_it_is_recorded_and_does_not_depend_on_the_cores(casino, recorded):
    document = casino(*FAIR, "--hands", 12, "--jobs", 3, "--json").json
    fair, [run] = document["fair_ceiling"], recorded()
    assert (fair["samples"], fair["worlds"], sum(run.fair.all_seeing.values())) == (12, 4, 48)
    assert max(run.fair.card_drops) > 0
    assert sum(run.fair.found.values()) == document["ceiling"]["hands"] == 48
    assert fair["ev"]["value"] == pytest.approx(5 * fair["mean_cards"]["value"] - 50)
    assert casino(*FAIR, "--hands", 12, "--jobs", 1, "--json").json["fair_ceiling"] == fair
    assert casino("report", 1, "--format", "json").json["fair_ceiling"] == fair
    assert casino("ledger", "audit")[0] == 0


def test_with_one_world_it_is_the_solver():
    result = library.solve(rules="casino", hands=30, seed=1, fair=True, worlds=1)
    assert result.fair_ceiling.mean_cards == result.ceiling.mean_cards
    assert result.fair_ceiling.ev.high == pytest.approx(result.ceiling.ev.high)


def test_simulate_shows_it_between_the_policies_and_the_solver(casino):
    _, out, _ = casino("simulate", "--policy", "greedy", *FAIR[1:], "--hands", 5)
    assert out.index("\ngreedy") < out.index("\nlimit for fair") < out.index("\nseeing every")
    assert "Verdict: open," in " ".join(out.split())


def test_a_game_that_is_too_large_gets_a_loose_bound_and_says_so(casino):
    command = ("solve", "--fair", "--rules", "rainbow", "--hands", 3, "--worlds", 2, "--seed", 1)
    assert "The limit is loose in" in " ".join(casino(*command, "--budget", 200)[1].split())


def test_a_paytable_with_steps_is_searched_in_dollars(casino, recorded):
    casino(*FAIR, "--hands", 12, "--clear-pays", 500)
    [run] = recorded()
    assert sum(run.fair.cent_drops.values()) == 12
    assert max(run.fair.cent_drops) > 0


def test_a_wager_that_depends_on_the_play_is_searched_with_its_payments(casino, recorded):
    wager = ("--paytable", "bsd", "--set", "draw=3", "--set", "passes=2", "--set", "packet=top")
    fair = casino(*FAIR, "--hands", 8, *wager, "--json").json["fair_ceiling"]
    [run] = recorded()
    assert sum(run.fair.values.values()) == 8 * 3 and min(run.fair.values) == 39_00
    assert max(run.fair.cent_drops) > 0
    assert casino("report", 1, "--format", "json").json["fair_ceiling"] == fair
    assert casino("ledger", "audit")[0] == 0


def test_with_one_world_it_is_the_best_net_result():
    wager = library.Paytable(instalments_cents=(10_00, 10_00, 30_00), suit_bonus_cents=20_00)
    game = {"rules": "casino", "hands": 12, "seed": 1, "budget": 20_000, "memory": 32}
    result = library.solve(**game, fair=True, worlds=1, paytable=wager)
    assert result.fair_ceiling.ev.value == pytest.approx(result._game.ceiling.at_best.ev.value)


def test_a_stopped_run_resumes_to_an_unbroken_one(casino, recorded):
    whole = casino(*FAIR, "--hands", 6, "--json").json["fair_ceiling"]
    settings = SolverLimits(budget=400_000, memory=32)
    simulation = Simulation.start(
        [], Rules.preset("casino"), numbered(1, 6), ceiling=settings, worlds=4
    )

    def stop(batch):
        if simulation.hands:
            raise KeyboardInterrupt

    with open_ledger(write=True) as ledger, pytest.raises(KeyboardInterrupt):
        RunContext(jobs=1, saver=ledger.runs).play([simulation], stop)
    assert 0 < recorded()[1].fair.samples < 6
    assert casino("solve", "--resume", 2, "--json").json["fair_ceiling"] == whole


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--worlds", 8], "add --fair"),
        (["--fair", "--worlds", 100], "give 64 or 128"),
        (["--fair", "--worlds", 0], "--worlds"),
        (["--fair", "--worlds", "1M"], "16,384"),
        (["--fair", "--worlds", 1024, "--memory", 16], "--memory 64"),
        (["--fair", "--deal", 0], "--deal cannot go"),
        (["--fair", "--winnable"], "--winnable cannot go"),
    ],
)
def test_what_cannot_go_with_it_gets_one_line(casino, options, words):
    status, _, err = casino("solve", *options)
    assert (status, err.count("\n")) == (2, 1)
    assert words in err

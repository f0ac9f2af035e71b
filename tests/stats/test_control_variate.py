"""A slow policy's interval, narrowed by the long run of a fast one."""

from dataclasses import asdict

import numpy as np
import pytest

from casino import Paytable
from casino.api.results import Result
from casino.stats.analysis import analyse
from casino.stats.control_variate import ControlVariate
from casino.stats.intervals import Confidence
from tests.synthetic_runs import hands, run_of, skewed

FAST = hands(60_000, 1, clear=0)
SLOW = np.minimum(52, FAST + np.random.default_rng(2).integers(0, 3, len(FAST)))
LONG, SHORT = run_of({"fast": FAST}), run_of({"fast": FAST[:2000], "slow": SLOW[:2000]}, id=2)


def slow_in(*runs, paytable=None):
    return analyse(runs, paytable).named("slow")


@pytest.mark.parametrize("first", [0, 10**6], ids=["the same deals", "other deals"])
def test_the_value_is_the_long_runs_plus_the_paired_difference(first):
    found = slow_in(run_of({"fast": FAST}, first=first), SHORT)
    every = np.append(FAST, FAST[:2000]) if first else FAST
    assert found.narrowed_by.hands == len(every)
    expected = every.mean() + (SLOW - FAST)[:2000].mean()
    assert found.mean_cards.value == pytest.approx(expected, abs=0.01)  # the cap moves it a little
    assert found.ev.width < 0.6 * found.plain.ev.width
    assert found.plain.ev == slow_in(SHORT).ev
    in_dollars = found.mean_cards.map(lambda cards: 5 * cards - 50)
    assert asdict(found.ev) == pytest.approx(asdict(in_dollars))
    assert found.fair_per_card.value == pytest.approx(50 / found.mean_cards.value)


@pytest.mark.parametrize(("paired", "others"), [(5000, 10**6), (20_000, 20_000)])
def test_it_covers_at_its_level_and_no_more_than_it_need(paired, others):
    """The slow policy gains most on good deals, so the difference and the long run err together."""
    chances, rng = skewed(clear=0.01), np.random.default_rng(4)
    fast, slow = np.arange(53), np.minimum(52, np.arange(53) * 3 // 2)
    held = 0
    for _ in range(600):
        shared = rng.multinomial(paired, chances)
        joint = {(s, f): n for s, f, n in zip(slow, fast, shared, strict=True) if n}
        guide = ControlVariate.of("fast", joint, shared + rng.multinomial(others, chances))
        found = guide.mean(np.arange(53), Confidence(0.8))
        held += found.low <= slow @ chances <= found.high
    assert 0.76 < held / 600 < 0.9


def test_a_prize_that_neither_has_won_is_allowed_for_above_and_not_below():
    found = slow_in(LONG, SHORT, paytable=Paytable(clear_pays_cents=10_000_00))
    assert found.narrowed_by
    assert found.ev.high - found.ev.value > 3.6 * 10_000 / 2000
    assert found.ev.value - found.ev.low < found.plain.ev.value - found.plain.ev.low


def test_the_closest_of_several_guides_is_taken():
    rough = np.where(np.arange(len(FAST)) % 4, FAST, hands(len(FAST), 5, clear=0))
    short = run_of({"rough": rough[:2000], "fast": FAST[:2000], "slow": SLOW[:2000]}, id=2)
    assert slow_in(run_of({"rough": rough}), short).narrowed_by.name == "rough"
    assert slow_in(run_of({"rough": rough, "fast": FAST}), short).narrowed_by.name == "fast"


@pytest.mark.parametrize(
    "runs",
    [
        [SHORT],
        [LONG, run_of({"slow": SLOW[:2000]}, id=2)],
        [LONG, run_of({"fast": FAST[:2000], "slow": hands(2000, 9)}, id=2)],
        [run_of({"fast": FAST}, precision_cents=50), SHORT],
        [LONG, run_of({"fast": FAST[:2000], "slow": SLOW[:2000]}, precision_cents=300, id=2)],
    ],
    ids=["no long run", "not paired", "unrelated", "guide to a precision", "slow to a precision"],
)
def test_where_it_is_not_used(runs):
    found = slow_in(*runs)
    assert found.narrowed_by is None
    assert found.ev == slow_in(runs[-1]).ev


def test_it_is_not_used_at_a_paytable_where_it_would_be_wider():
    at_ten_alone = Paytable(pays_cents={10: 100_00, 11: 0})
    game = analyse([LONG, SHORT])
    assert game.named("slow").narrowed_by
    assert game.at(at_ten_alone).named("slow").narrowed_by is None


def test_the_report_says_where_it_was_used():
    result = Result(analyse([LONG, SHORT]))
    fast, slow = result.to_dict()["policies"]
    alone = Result(analyse([SHORT]))
    assert fast["narrowed"] is None
    assert slow["narrowed"]["plain"]["ev"] == asdict(alone["slow"].ev)
    assert (slow["narrowed"]["by"], slow["narrowed"]["paired_hands"]) == ("fast", 2000)
    assert result["slow"].clear_rate == alone["slow"].clear_rate
    assert any("60,000 hands of fast" in text for text in result.to_dict()["notes"])
    assert result.cautions == []
    assert result["slow"].price_for_edge(0.05).width < alone["slow"].price_for_edge(0.05).width
    ours, theirs = (each.difference("slow", "fast").ev_difference for each in (result, alone))
    assert (ours.low, ours.high) == (theirs.low, theirs.high)


def test_the_report_says_how_to_put_a_long_run_to_use():
    apart, together = (
        Result(analyse([LONG, short])).report(full=True).render("markdown")
        for short in (run_of({"slow": SLOW[:2000]}, id=2), SHORT)
    )
    assert "simulate the two together" in apart
    assert "simulate the two together" not in together

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from casino import Paytable, load_paytable
from casino.inputs.paytables.toml_form import toml_lines
from casino.stats.paytable_fit import PaytableFit
from tests.synthetic_runs import skewed

CHANCES = skewed(clear=0.01)
steps = st.dictionaries(st.integers(2, 60), st.integers(0, 300_00), max_size=4)
shapes = st.builds(
    lambda kind, first, more, prize: Paytable(clear_pays_cents=prize, **{kind: {1: first, **more}}),
    st.sampled_from(["tiers_cents", "pays_cents"]),
    st.integers(1, 300_00),
    steps,
    st.none() | st.integers(0, 2000_00),
)


def amounts(paytable):
    return [cents for _, cents in paytable.tiers_cents or paytable.pays_cents]


@given(shapes, st.booleans())
def test_rounded_pays_meet_the_return_and_keep_the_shape(shape, keeps_prize):
    found = PaytableFit(shape, CHANCES, keeps_prize).rounded(48_50, 25)
    assert sum(p * found.payout(n, 1) for n, p in enumerate(CHANCES)) == pytest.approx(
        48_50, abs=25.01
    )
    assert found.price_cents == shape.price_cents
    assert (found.clear_pays_cents is None) == (shape.clear_pays_cents is None)
    if keeps_prize:
        assert found.clear_pays_cents == shape.clear_pays_cents
    rises = [np.diff(each.payouts(1)[:52]) for each in (shape, found)]
    assert (rises[0] * rises[1] >= 0).all()
    assert not rises[1][rises[0] == 0].any()


@given(shapes, st.integers(1, 10**9))
def test_a_paytable_reads_back_as_it_was_written(shape, price):
    paytable = Paytable(**vars(shape) | {"price_cents": price})
    assert load_paytable("; ".join(toml_lines(paytable))) == paytable


def test_pays_are_round_where_they_can_be():
    shape = load_paytable("pays = {8=47.13, 12=83.77, 20=211.11}; clear_pays = 1013")
    found = PaytableFit(shape, CHANCES).rounded(48_50, 15)
    assert all(cents % 50 == 0 for cents in [*amounts(found), found.clear_pays_cents])


def test_steps_that_lie_close_stay_apart_and_in_order():
    shape = Paytable(pays_cents={cards: 50_00 + 40 * cards for cards in range(3, 23, 2)})
    found = PaytableFit(shape, CHANCES).rounded(48_50, 15)
    assert len(amounts(found)) == 10
    assert all(less < more for less, more in pairwise(amounts(found)))


def test_a_clear_still_pays_the_most():
    shape = Paytable(per_card_cents=5_00, clear_pays_cents=256_00)
    for pay in range(40_00, 50_00, 1_00):
        found = PaytableFit(shape, CHANCES).rounded(pay, 15)
        assert found.payout(52, 1) > found.payout(51, 1)


def test_cents_may_be_too_coarse():
    fit = PaytableFit(Paytable(price_cents=1_00), CHANCES)
    cards = CHANCES @ np.arange(53)
    assert fit.rounded(9.5 * cards, 0.5) is None
    assert [each.per_card_cents for each in fit.scaled(9.5 * cards)] == [9, 10]

import numpy as np
import pytest

from casino import Hand, Paytable
from casino.coach.calibration import expected_pay, read_calibration
from casino.coach.valuation import Valuer
from casino.inputs.rules import as_rules
from casino.strategy.evaluator.families import FAMILIES, family_of
from casino.strategy.stakes import Stakes


# The leads are `expert`'s on `counter`, in cards, measured with `benchmarks.advantages`.
@pytest.mark.parametrize(
    ("game", "deals", "lead", "margin"),
    [
        ("casino", 2000, 0.05, 0.025),
        ("canfield", 1500, 5.9, 0.5),
        ("klondike-1911", 3000, 0.17, 0.09),
        ("klondike", 3000, 0.21, 0.15),
        ("klondike draw=3 passes=unlimited", 2000, 2.6, 0.6),
        ("variegated", 500, 20.4, 2.5),
    ],
)
def test_a_deal_is_worth_on_average_what_expert_makes_of_it(game, deals, lead, margin):
    rules, valuer = as_rules(game), Valuer()
    stakes = Stakes.in_dollars(Paytable(), rules.decks)
    hands = [Hand(rules, n) for n in range(deals)]
    results = np.concatenate([valuer.result_in_world(h.table, stakes, h.dealt) for h in hands])
    fitted = read_calibration()[FAMILIES[family_of(hands[0].table)]]

    worths = expected_pay(results, np.arange(rules.cards + 1.0), fitted)

    assert np.mean(worths - results["cards"]) == pytest.approx(lead, abs=margin)

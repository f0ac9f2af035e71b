"""The measure behind the manual's figures for `expert`."""

import numpy as np
import pytest

from benchmarks.advantages import Playouts
from casino import Bot, Hand, Rules
from casino.policy.loading import load_policy
from casino.policy.runner import play_deals


@pytest.mark.slow
@pytest.mark.parametrize("game", ["casino", "canfield"])
def test_advantages_add_up_to_a_policys_lead_on_the_playouts(game):
    rules, deals = Rules.preset(game), range(20_000)
    playouts, sums = Playouts(rules), []
    for deal in deals[:50]:
        hand = Hand(rules, deal)
        Bot("foundation-only").play(hand)
        sums.append(playouts.advantage(deal, hand.moves)[0])
    lead = play_deals(load_policy("foundation-only"), rules, deals).cards.mean()
    lead -= playouts.mean(deals)[0]
    margin = 3 * np.std(sums) / len(sums) ** 0.5
    assert np.mean(sums) == pytest.approx(lead, abs=margin)
    assert margin < -lead / 2

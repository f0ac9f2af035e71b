"""The commands that make the evaluator's weights and the strategy cards."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from casino import Rules
from casino.engine.deal import face_down_table
from casino.game.deal_numbers import first_deal
from casino.strategy.card.vocabulary import Rule
from casino.strategy.evaluator.families import FAMILIES, family_of
from casino.strategy.evaluator.network import HEIGHT, new_weights, read_weights, write_weights
from training.card_search import TASKS, Search, results
from training.optimizer import AdamState, accumulate_gradient
from training.self_play import SAMPLE, collect_samples, mean_cards
from training.train_loop import fit
from training.training_mix import MIXES, games_of

pytestmark = pytest.mark.slow


def test_the_gradient_is_the_slope_of_the_error():
    *_, trainer = fit("one-pass", 1)
    samples = np.zeros(3, SAMPLE)
    collect_samples(trainer, samples)
    adam = AdamState(*(new_weights(rows) for rows in [HEIGHT] * 5 + [2, 2]))
    weights, nudge = adam.weights, 1e-3
    for sample in samples:
        sample["gain"], weights[:], adam.gradient[:] = 1, trainer.weights, 0
        accumulate_gradient(adam, sample)
        downhill = adam.gradient.copy()
        length = np.linalg.norm(downhill)
        weights += nudge * downhill / length
        lower = accumulate_gradient(adam, sample) ** 2 / 2
        weights -= 2 * nudge * downhill / length
        higher = accumulate_gradient(adam, sample) ** 2 / 2
        assert (higher - lower) / (2 * nudge) == pytest.approx(length, rel=0.05)


def test_a_few_rounds_learn_and_always_give_the_same_file(tmp_path):
    table = face_down_table(Rules.preset("casino"))[0]
    cards = [mean_cards(trainer, table, first_deal(3), 3000) for trainer in fit("one-pass", 6)]
    assert cards[-1] > cards[0]
    for name in ("a.npz", "b.npz"):
        *_, trainer = fit("one-pass", 1)
        write_weights(tmp_path / name, trainer.weights)
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()
    assert read_weights(tmp_path / "a.npz") == pytest.approx(trainer.weights, abs=1e-3)


@pytest.mark.parametrize("family", MIXES)
def test_a_family_learns_from_its_own_games(family):
    assert {FAMILIES[family_of(table)] for table in games_of(family, Random(1))} == {family}


def test_the_card_search_mends_a_poor_card_and_always_finds_the_same():
    task = replace(TASKS["klondike"], sketch="home; whole-pile")
    searches = [Search(task, share=0.02) for _ in range(2)]
    gains = [list(search.run()) for search in searches]
    assert (gains[0], searches[0].card) == (gains[1], searches[1].card)
    sketch = (Rule("home"), Rule("whole-pile"))
    before, after = (
        results(card, task, first_deal(3), 2000) for card in (sketch, searches[0].card)
    )
    assert after.mean() > before.mean() + 10

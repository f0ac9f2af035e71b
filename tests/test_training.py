"""The commands that make the evaluator's weights and the strategy cards."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from casino import Rules
from casino.engine.deal import face_down_table
from casino.game.deal_numbers import first_deal
from casino.strategy.card.vocabulary import Rule
from casino.strategy.evaluator.families import FAMILIES, ONE_PASS, family_of
from casino.strategy.evaluator.network import (
    ACTIVATIONS,
    FOLDER,
    aligned_record,
    read_weights,
    samples_in,
)
from casino.strategy.evaluator.weights import WEIGHTS
from training.__main__ import train
from training.card_search import TASKS, Search, results
from training.optimizer import FLOAT_NETWORK, AdamState, accumulate_gradient
from training.self_play import SAMPLE, collect_samples, mean_cards
from training.train_loop import as_floats, new_trainer
from training.training_mix import MIXES, games_of

pytestmark = pytest.mark.slow


def test_the_gradient_is_the_slope_of_the_loss():
    weights, samples = WEIGHTS[ONE_PASS], np.zeros(5, SAMPLE)
    collect_samples(new_trainer("one-pass", weights), samples)
    adam = AdamState(*(aligned_record(FLOAT_NETWORK) for _ in range(5)))
    flat, gradient = adam.weights.view(np.float32), adam.gradient.view(np.float32)
    active, nudge = np.zeros(2, ACTIVATIONS), 1e-3
    for sample in samples:
        adam.weights[:], gradient[:] = as_floats(weights), 0
        accumulate_gradient(adam, active, sample)
        downhill = gradient.copy()
        length = np.linalg.norm(downhill)
        flat += nudge * downhill / length
        lower = accumulate_gradient(adam, active, sample)
        flat -= 2 * nudge * downhill / length
        higher = accumulate_gradient(adam, active, sample)
        assert (higher - lower) / (2 * nudge) == pytest.approx(length, rel=0.05)


def test_a_run_learns_and_ends_with_the_same_file_if_it_was_stopped(tmp_path, monkeypatch):
    def run(folder, *millions):
        monkeypatch.setitem(MIXES, "one-pass", replace(MIXES["one-pass"], millions=millions))
        train(tmp_path / folder, "one-pass")
        return tmp_path / folder / "one-pass.npz"

    def cards(path):
        table = face_down_table(Rules.preset("casino"))[0]
        return mean_cards(new_trainer("one-pass", read_weights(path)), table, first_deal(3), 3000)

    monkeypatch.setattr("training.__main__._VALIDATION_DEALS", range(10))
    early = cards(run("stopped", 0.005))
    resumed, whole = run("stopped", 0.005, 0.04), run("whole", 0.005, 0.04)
    assert resumed.read_bytes() == whole.read_bytes()
    assert cards(whole) > early + 0.1


@pytest.mark.parametrize("family", FAMILIES)
def test_the_shipped_weights_have_had_every_stage(family):
    assert samples_in(FOLDER / f"{family}.npz") == MIXES[family].stages[-1]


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

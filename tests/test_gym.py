import copy
import warnings
from itertools import takewhile
from random import Random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

from casino import Hand, Paytable, Rules, watch
from casino.game.cards import CARDS
from casino.gym import Agent, CanfieldEnv
from casino.search.solver import solve
from casino.simulation import cards_home
from casino.support.errors import PolicyError
from tests.naive_model import NaiveGame
from tests.random_games import any_rules, some_wager


@pytest.mark.parametrize("rules", ["casino", "klondike draw=3", "selective", "variegated", "bsd"])
def test_it_passes_the_checker_without_a_warning(rules):
    wager = "bsd" if rules == "bsd" else None
    env = gymnasium.make("casino.gym:Canfield-v0", rules=rules, paytable=wager, render_mode="ansi")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)


def spelled(name, view):
    if name.endswith("+"):
        count = len(view.piles[int(name[0]) - 1])
        return name[:2] + f"x{count}" * (count > 1)
    return name


def seen(view):
    """What the manual says that an observation holds, worked out from a view."""
    rows = [(1, cards[::-1]) for cards in view.foundations]
    rows += [(2, view.reserve[::-1]), (3, view.waste[::-1]), (4, view.stock)]
    rows += [(5, view.base_choices), *((6 + n, p[::-1]) for n, p in enumerate(view.piles))]
    cards = [(c, place, depth) for place, row in rows for depth, c in enumerate(row) if c]
    sizes = map(len, (view.reserve, view.waste, view.stock))
    counts = [view.base or 0, view.cards_home, *sizes, min(view.pass_number, 127)]
    last = [*view.face_down, *[view.outcome.instalments] * bool(view.paytable.instalments_cents)]
    return sorted(cards + [(card, 0, 0) for card in view.unseen]), counts, last


@given(any_rules(), st.integers(0, 2**32))
def test_an_episode_is_a_hand(rules, deal):
    flat = Paytable(price_cents=47_50, clear_pays_cents=1000_00)
    paytable = some_wager(Random(deal)) if deal % 3 else flat
    env, hand, random = CanfieldEnv(rules, paytable, "ansi"), Hand(rules, deal, paytable), Random(0)
    (observation, info), won, over = env.reset(options={"deal": deal}), 0, False
    while not over:
        view, actions = hand.view(), np.flatnonzero(info["action_mask"]).tolist()
        names = [spelled(env.action_names[action], view) for action in actions]
        assert sorted(names) == sorted(["stop", *map(str, view.legal_moves())])
        places, depths, rest = np.split(observation, [rules.cards, 2 * rules.cards])
        cards = sorted(zip(CARDS * rules.decks, places.tolist(), depths.tolist(), strict=True))
        assert (cards, rest[:6].tolist(), rest[7:].tolist()) == seen(view)
        choice = random.randrange(1, len(names)) if names[1:] and len(hand.moves) < 60 else 0
        observation, reward, over, _, info = env.step(actions[choice])
        won += reward
        if choice:
            hand.play(names[choice])
    assert env.render() == str(hand)
    naive = NaiveGame(rules, " ".join(map(str, hand.pack)))
    for move in hand.moves:
        naive.play(str(move))
    assert won == pytest.approx(naive.net(paytable) / 100)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_taking_back_adds_its_actions_after_all_the_others():
    before, after = (CanfieldEnv(Rules(take_back=on)).action_names for on in (False, True))
    assert after == (*before, *(f"f{suit}{pile}" for suit in "cdhs" for pile in "1234"))


def test_a_circle_through_a_foundation_is_cut_and_wins_nothing():
    env = CanfieldEnv("vegas")
    env.reset(options={"deal": 8})
    line = list(map(str, solve(Hand("vegas", 8)).moves))
    back = next(move for move in line if move[0] == "f")
    for move in line[: line.index(back)]:
        env.step(env.action_names.index(move))
    circle = [env.action_names.index(move) for move in (back, f"{back[2]}f")]
    steps = list(takewhile(lambda step: not step[3], map(env.step, circle * 500)))
    assert 900 < len(steps) < 1000
    assert [step[1] for step in steps[:4]] == [-5, 5, -5, 5]


def test_a_forbidden_action_changes_nothing_and_the_episode_is_cut_in_the_end():
    env = CanfieldEnv()
    before, info = env.reset(seed=1)
    forbidden = int(np.argmin(info["action_mask"]))
    steps = [env.step(action) for action in (-1, 10**9, *[forbidden] * 998)]
    assert all((step[0] == before).all() and step[4]["illegal"] for step in steps)
    assert [step[3] for step in steps] == [False] * 999 + [True]


def test_a_copy_plays_on_by_itself():
    env = CanfieldEnv()
    env.reset(seed=1)
    other = copy.deepcopy(env)
    assert [other.step(1)[0].tolist() for _ in "12"] == [env.step(1)[0].tolist() for _ in "12"]


def test_an_agent_scores_in_a_run_as_in_the_environment():
    weights = np.random.default_rng(0).random((115, 40))

    def act(observation, mask):
        return np.argmax(mask * (observation @ weights) * (np.arange(40) > 0))

    env, homes = CanfieldEnv("casino"), []
    for deal in range(12):
        (observation, info), over, cut = env.reset(options={"deal": deal}), False, False
        while not (over or cut):
            observation, _, over, cut, info = env.step(act(observation, info["action_mask"]))
        homes.append(info["cards_home"])
    assert cards_home([Agent(act)], env.rules, range(12), jobs=1) == {"Agent": homes}
    assert max(homes) > 1


def test_an_agent_sees_its_instalments_and_pays_in_a_run_as_in_the_environment():
    def act(observation, mask):
        return int(observation[-1] < 3)  # turn the stock until it is bought

    env = CanfieldEnv("bsd", "bsd")
    first, _ = env.reset(options={"deal": 7})
    steps = [env.step(action) for action in (1, 1, 0)]
    assert [first[-1], *(step[0][-1] for step in steps)] == [1, 1, 3, 3]
    assert [step[1] for step in steps] == [-13, -34, 0]
    watched = watch(Agent(act), 7, "bsd", paytable="bsd")
    assert (watched.moves, watched.net) == (["d", "d"], -47)


def test_an_agent_that_ignores_its_mask_is_told_so():
    with pytest.raises(PolicyError, match="action 999, which its mask forbids"):
        cards_home([Agent(lambda observation, mask: 999)], Rules(), range(1))

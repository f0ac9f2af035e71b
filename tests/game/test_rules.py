import pytest
from hypothesis import given

from casino import Hand, InputError, Rules
from casino.game.rules import PRESETS
from casino.inputs.rules import load_rules
from tests.random_games import any_rules

DEMON = "draw=1 moves=card spaces=any forced_wrap=true"
KLONDIKE = (
    "piles=7 layout=staircase reserve=0 base=A build_on_base=false moves=run spaces=king draw=1 "
    "passes=1"
)
SPELLED_OUT = {
    "canfield": "decks=1 piles=4 layout=flat reserve=13 reserve_open=false base=dealt "
    "base_laid=false build=alternate build_on_base=true moves=card-or-pile auto_fill=true "
    "spaces=waste draw=3 passes=unlimited take_back=false forced_wrap=false",
    "casino": "draw=1 passes=1",
    "demon": DEMON,
    "american": f"{DEMON} moves=run",
    "demon-limited": f"{DEMON} passes=3",
    "superior-demon": f"{DEMON} passes=2",
    "thirteen-up": f"{DEMON} base=A base_laid=true",
    "storehouse": "base=2 base_laid=true build=suit draw=1 passes=2",
    "superior": "reserve_open=true auto_fill=false spaces=any",
    "selective": "base=chosen",
    "rainbow": "build=any draw=1 passes=1",
    "chameleon": "build=any draw=1 passes=1 reserve=12 piles=3",
    "variegated": "decks=2 piles=5 base=A base_laid=true build_on_base=false passes=3",
    "klondike": KLONDIKE,
    "klondike-1911": f"{KLONDIKE} moves=pile",
    "bsd": "moves=pile packet=top",
    "vegas": f"{KLONDIKE} draw=3 passes=3 take_back=true",
}


@pytest.mark.parametrize("name", PRESETS | SPELLED_OUT)
def test_a_preset_is_its_options(name):
    rules = load_rules("canfield", SPELLED_OUT[name].split())
    assert (rules, hash(rules), rules.name) == (Rules.preset(name), hash(Rules.preset(name)), name)


@given(any_rules())
def test_rules_read_back_from_their_name_and_their_options(rules):
    preset, *overrides = rules.name.split()
    assert load_rules(preset, overrides) == Rules(**rules.to_dict()) == rules


def test_a_game_without_take_backs_is_not_named_after_one_with_them():
    assert Rules.preset("vegas").replace(take_back=False).name == "klondike draw=3 passes=3"


@given(any_rules())
def test_the_stock_is_what_the_deal_leaves(rules):
    assert len(Hand(rules, 0).view().stock) == rules.stock


def test_the_same_game_written_two_ways_is_equal():
    assert Rules(base=10, passes=None) == Rules(base="T", passes="unlimited")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"piles": 10}, "piles cannot be 10; write a whole number from 1 to 9"),
        ({"draw": 0}, "draw cannot be 0"),
        ({"draw": True}, "draw cannot be True"),
        ({"draw": 1.0}, "draw cannot be 1.0"),
        ({"passes": 0}, "or unlimited"),
        ({"build": "suits"}, "did you mean suit"),
        ({"auto_fill": "no"}, "write true or false"),
        ({"pases": 3}, "did you mean passes"),
        ({"base_laid": True}, "base_laid=true contradicts base=dealt"),
        ({"base": "chosen", "layout": "staircase"}, "base=chosen contradicts layout=staircase"),
        ({"reserve": 48}, "reserve=48 .* needs 53 cards"),
        ({"piles": 9, "layout": "staircase"}, "needs 59 cards"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(InputError, match=message):
        Rules().replace(**options)

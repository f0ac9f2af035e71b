import copy
import json
import pickle
import re
from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from casino import Card, Hand, IllegalMoveError, InputError, Move, Paytable, Rules, View, advise
from casino.api.positions import as_position
from casino.game.cards import CARDS
from casino.game.paytable import WAGERS
from casino.game.paytable_use import PaytableSpy
from tests.random_games import any_rules, some_pack, some_wager

MEMBERS = (
    *("rules", "paytable", "cards_home", "base", "base_choices", "foundations", "piles"),
    *("face_down", "reserve", "reserve_top", "waste", "waste_top", "packet", "stock"),
    *("pass_number", "unseen"),
)
PAYTABLES = [None, Paytable(price_cents=1047_50, per_card_cents=0, clear_pays_cents=500_00)]
BSD = WAGERS["bsd"]
seeds = st.integers(0, 2**32).map(Random)

TYPED = """\
rules: canfield
base: 7
home: 7C 8H
pile 1: 5S 4H
pile 2: KD
pile 3: AS KH
pile 4: 9S
reserve: ?x11 2D
waste: 3C (4D JH)
stock: ?x28
pass: 1
"""


def answers(view):
    outlay = view.paytable.outlay(view.outcome, view.rules.decks)
    return [
        view.legal_moves(),
        view.table.cards_seen,
        outlay,
        *(getattr(view, member) for member in MEMBERS),
    ]


def wander(hand, random, moves):
    """Play at random, and mostly home, so that late positions come up too."""
    for _ in range(moves):
        legal = hand.legal_moves()
        if not legal:
            return
        home = [move for move in legal if move.target == "f" and random.random() < 0.8]
        hand.play(random.choice(home or legal))
        yield hand


def some_hand(rules, random):
    hand = Hand(
        rules, some_pack(rules, random), random.choice([*PAYTABLES, some_wager(random), BSD])
    )
    list(wander(hand, random, random.choice([0, 3, 30, 300])))
    return hand


@given(any_rules(), seeds)
def test_a_view_comes_back_from_its_text_and_its_pickle(rules, random):
    view = some_hand(rules, random).view()
    for _ in range(12):  # looking ahead brings in unknown cards that lie face up
        for other in (View.parse(view.to_text()), pickle.loads(pickle.dumps(view))):
            assert (other, hash(other), answers(other)) == (view, hash(view), answers(view))
        if view.legal_moves():
            ahead = view.after(random.choice(view.legal_moves()))
            assert ahead != view
            view = ahead
    assert eval(repr(view)) == view


@given(any_rules(), seeds)
def test_a_hand_read_from_its_text_plays_on_as_the_first_does(rules, random):
    hand = some_hand(rules, random)
    other, before = Hand.parse(hand.to_text()), len(hand.moves)
    assert View.parse(hand.to_text()) == hand.view()
    for _ in wander(hand, random, 80):
        other.play(hand.moves[-1])
        assert (other.legal_moves(), other.cards_seen) == (hand.legal_moves(), hand.cards_seen)
    assert (other.to_text(), other.moves) == (hand.to_text(), hand.moves[before:])
    assert pickle.loads(pickle.dumps(other)).to_text() == copy.copy(hand).to_text()


@given(any_rules(), seeds)
def test_looking_ahead_is_playing_on_with_the_new_cards_unknown(rules, random):
    hand = some_hand(rules, random)
    view = hand.view()
    for move in view.legal_moves():
        real, ahead = hand.copy(), view.after(move)
        real.play(move)
        assert (ahead.cards_home, ahead.unseen) == (real.cards_home, view.unseen)
        assert (ahead == real.view()) == (real.cards_seen == hand.cards_seen)
        assert ahead == view.sample().view().after(move)
    assert view == hand.view()


@given(any_rules(), seeds)
def test_a_sample_fits_its_view_and_is_a_whole_hand(rules, random):
    view = some_hand(rules, random).view()
    world = view.sample()
    assert answers(world.view()) == answers(view)
    assert sorted(world.pack) == sorted(CARDS * rules.decks)
    opening = world.to_text()
    for _ in wander(world, random, 5):
        assert not Counter(world.view().unseen) - Counter(view.unseen)
    while world.moves:
        world.undo()
    assert world.to_text() == opening


@given(any_rules(), seeds)
def test_a_sample_of_the_opening_has_the_pack_that_deals_it(rules, random):
    world = Hand(rules, random.randrange(1000)).view().sample()
    assert Hand(rules, world.pack).to_text() == world.to_text()


def test_samples_are_uniform_repeatable_and_blind_to_the_real_cards():
    pack = list(Hand(Rules(), 7).pack)
    twin = Hand(Rules(), [*pack[:18], *reversed(pack[18:])]).view()
    view = Hand(Rules(), 7).view()
    assert [view.sample().pack for _ in range(3)] == [twin.sample().pack for _ in range(3)]
    assert view.sample(5).pack == view.sample(np.int64(5)).pack != view.sample(6).pack
    turned = view.after("d")
    tops = Counter(turned.sample().view().waste_top for _ in range(46 * 30))
    assert set(tops) == set(view.unseen)
    assert sum((n - 30) ** 2 / 30 for n in tops.values()) < 80  # chi-squared, 1 in 1,000


def test_a_card_that_would_turn_up_stays_unknown_and_cannot_be_played():
    turned = Hand("casino", 3).view().after("d")
    assert (turned.waste, turned.waste_top, turned.card("wf")) == ((None,), None, None)
    assert "waste: (?)" in str(turned)
    for move in ("wf", "w1"):
        with pytest.raises(IllegalMoveError, match="still unknown"):
            turned.after(move)
    with pytest.raises(IllegalMoveError, match="cannot move onto itself"):
        turned.after("11")


def test_the_paytable_is_part_of_a_view():
    dear = Paytable(price_cents=52_00)
    view = Hand(Rules(), 7, dear).view()
    assert view.paytable == view.after("d").paytable == view.sample().paytable == dear
    assert view != Hand(Rules(), 7).view()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "; "),
        ("\n", "  # a note\n\n"),
        ("rules: canfield\n", "\ufeff"),
        ("pass: 1\n", ""),
        ("pile ", "Pile"),
        ("pile ", ""),
        ("pile ", "Column #"),
        ("pile 2", "2nd pile"),
        ("stock", "Talon"),
        (":", " ="),
        (" ", "\u00a0"),
        ("home", "FOUNDATIONS"),
        ("8H", "7h, 8h"),
        ("base: 7", "base: 7C"),
        ("?x11", "?" * 11),
        ("?x11", "11?"),
        ("?x28", "? × 27 ?"),
        ("5S 4H", "5♠\ufe0f, 4 ♥"),
    ],
)
def test_a_position_reads_as_people_type_it(old, new):
    assert old in TYPED
    assert View.parse(TYPED.replace(old, new)).to_text() + "\n" == TYPED


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("KD", "9S", "9S is there 2 times"),
        ("KD", "7H", "7H is there 2 times, counting its foundation"),
        ("KD", "KX", "line 5: 'KX' is not a card"),
        ("5S 4H", "4H 5S", "in pile 1, 5S cannot lie on 4H"),
        ("5S 4H", "? 4H", "pile 1 has 1 face-down card"),
        ("5S 4H", "5S ?", "built on another is unknown"),
        ("KD", "empty", "the reserve fills a space at once"),
        ("?x11", "?x10", "there are 51 cards"),
        ("?x11", "?x13", "the reserve has 14 cards"),
        ("?x11", "?x1e99", "'e99' is not a card"),
        ("?x11", "?x999999", "from 0 to 104"),
        ("?x11 2D", "?x10 3D 2D", "3D lies where no player has seen it"),
        ("?x11 2D", "?x11 <2D>", "2D lies where it has been seen"),
        ("JH)\nstock: ?x28", "JH 2S)\nstock: ?x27", "cannot leave 27 in the first pass"),
        ("3C (4D JH)", "(3C 4D) JH", "marks the last packet"),
        ("3C (4D JH)", "3C (4D JH", "never closed"),
        ("(4D JH)", "(4D) (JH)", "line 9: "),
        ("home: 7C 8H", "home: <7C> 8H", "line 3: .*no brackets"),
        ("base: 7", "base: 7S", "line 2: 7S set the base"),
        ("base: 7\n", "", "the base is not given"),
        ("base: 7", "base: 14", "the base cannot be"),
        ("home: 7C 8H", "home:", "no card is home"),
        ("home: 7C 8H", "home: 7C 8H TH", "cannot all be on top"),
        ("canfield", "storehouse", "it is always 2"),
        ("canfield", "canfeld", "line 1: .*did you mean canfield"),
        ("canfield", "canfield piles=3", "line 7: .* has no pile 4"),
        ("waste", "wast", "did you mean waste"),
        ("pass: 1", "pass: 1\npass: 2", "line 12: pass is given twice"),
        ("pass: 1", "hello", "has no label"),
        ("pass: 1", "x" * 100_001, "at most 100,000"),
        (TYPED, "# nothing", "there is no position"),
    ],
    ids=lambda text: text[:20],
)
def test_an_impossible_position_is_refused_with_the_reason(old, new, reason):
    assert old in TYPED
    with pytest.raises(InputError, match=reason) as refusal:
        View.parse(TYPED.replace(old, new))
    assert "\n" not in str(refusal.value)


@given(any_rules(), seeds)
def test_the_prices_of_the_moves_add_up_and_a_text_never_infers_too_much(rules, random):
    hand = Hand(rules, some_pack(rules, random), wager := some_wager(random))
    view, due = hand.view(), wager.outlay(hand.outcome, rules.decks)
    for _ in wander(hand, random, 12):
        due, view = due + view.price_of(hand.moves[-1]), hand.view()
        assert due == wager.outlay(view.outcome, rules.decks)
        inferred = View.parse(re.sub("instalments paid.*", "", view.to_text()))
        assert inferred.outcome.instalments <= view.outcome.instalments


@pytest.mark.parametrize(
    ("moves", "least", "impossible"),
    [("", 1, [2]), ("d", 1, [2]), ("r4", 2, [1]), ("r4 d", 2, [1]), ("d d", 3, [1, 2])],
)
def test_the_instalments_paid_are_inferred_or_checked(moves, least, impossible):
    hand = next(h for n in range(99) if "r4" in (h := Hand("bsd", n, "bsd")).legal_moves())
    for move in moves.split():
        hand.play(move)
    text, paid = str(hand).rsplit("\n", 1)
    assert paid == f"instalments paid: {least}"
    assert View.parse(text) == hand.view()
    assert (View.parse(f"{text}; Installments paid: 3") == hand.view()) == (least == 3)
    for count in impossible:
        with pytest.raises(InputError, match=f"write instalments paid: {least}"):
            View.parse(f"{text}; instalments paid: {count}")


def test_a_text_gives_its_wager_as_a_file_does():
    assert View.parse(f"{TYPED}installments: 13 13 26; redeal_fee: $5").paytable == BSD
    with pytest.raises(InputError, match=r"line 13: the instalments add up to \$52"):
        View.parse(f"{TYPED}price: 50\ninstalments: $13, $13, $26")


def test_reading_a_position_reads_none_of_the_paytable_and_a_price_only_its_terms():
    spy = PaytableSpy(BSD)
    view = Hand("bsd", 1, spy.paytable).view()
    world, ahead = view.sample(), view.after("d").after("d")
    assert len({view, world.view(), ahead, world.branch().view()}) == 2
    assert (len(view.unseen), ahead.outcome.instalments, spy.stakes) == (46, 3, "none")
    assert (view.after("d").price_of("d"), spy.stakes) == (39_00, "terms")


COVERED = TYPED.replace("canfield", "bsd").replace("3C (4D JH)", "3C (? JH)")


def test_covered_cards_stay_unseen_and_one_that_would_show_is_marked():
    view = View.parse(COVERED)
    assert view.waste == (Card.parse("3C"), None, Card.parse("JH"))
    assert {world.view() for world in map(view.sample, range(5))} == {view}
    assert len({world.to_text() for world in map(view.sample, range(5))}) == 5
    named = COVERED.replace("(? JH)", "(4D JH)")
    assert Hand.parse(named).view() == View.parse(named.replace("4D", "<4D>")) == view
    ahead = view.after("d").after("d")
    assert "waste: 3C ? JH ? ? ! (? ? !)" in str(ahead)
    assert ahead.sample().view().waste.count(None) == 5
    with pytest.raises(InputError, match="2 unknown cards that must have been seen"):
        advise(str(ahead))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("(? JH)", "(4D JH)", "4D lies where no player has seen it"),
        ("(? JH)", "4D JH", "3 cards of the waste have been seen, and 2 packets turned"),
        ("(? JH)", "(? <JH>)", "JH lies where it has been seen"),
        ("?x28", "! ?x27", "! lies where no player has seen a card"),
    ],
)
def test_a_covered_card_cannot_have_been_seen(old, new, reason):
    with pytest.raises(InputError, match=reason):
        View.parse(COVERED.replace(old, new))


def test_under_take_back_the_text_says_which_base_card_stays_home():
    typed = TYPED.replace("canfield", "canfield take_back=true").replace("9S", "8D")
    assert "fc4" in View.parse(typed.replace("base: 7", "base: 7H")).legal_moves()
    assert "fc4" not in View.parse(typed.replace("base: 7", "base: 7C")).legal_moves()
    with pytest.raises(InputError, match="name it, as in base: 7C"):
        View.parse(typed)
    with pytest.raises(InputError, match="7S set the base, so it stays home"):
        View.parse(typed.replace("base: 7", "base: 7S"))


def test_rules_that_the_text_contradicts_and_passes_beyond_them_are_refused():
    with pytest.raises(InputError, match="is one of canfield"):
        View.parse(TYPED, "casino")
    with pytest.raises(InputError, match="allows 1 pass;"):
        View.parse(str(Hand("casino", 1)).replace("pass: 1", "pass: 2"))


def test_a_hand_may_be_typed_with_some_hidden_cards_named():
    hand = Hand.parse(TYPED.replace("?x28", "2S 3S 8C ?x25"), random=1)
    hand.play("d")
    assert " ".join(map(str, hand.view().packet)) == "2S 3S 8C"


def as_solvitaire(hand):
    position = as_position(hand)

    def names(cards, down=0):
        spelt = [str(card).replace("T", "10") for card in cards]
        return [name.lower() for name in spelt[:down]] + spelt[down:]

    return {
        "tableau piles": list(map(names, position.piles, position.face_down)),
        "foundations": list(map(names, position.foundations)),
        "reserve": names(position.reserve),
        "stock": names(position.stock[::-1]),
        "waste": names(position.waste),
    }


def without_packet(text):
    return re.sub(r"[()]", "", text)


@given(st.sampled_from(["canfield", "casino", "vegas", "storehouse", "variegated"]), seeds)
def test_a_hand_in_progress_reads_from_solvitaires_json(name, random):
    hand = Hand(name, random.randrange(1000))
    list(wander(hand, random, random.choice([0, 10, 150])))
    layout = as_solvitaire(hand) | {"pass": hand.view().pass_number}
    if random.random() < 0.5:
        layout["foundations"] = [card for cards in layout["foundations"] for card in cards]
    text = json.dumps(layout, indent=random.choice([None, 2]))
    assert Hand.parse(text, name).to_text() == without_packet(hand.to_text())
    assert View.parse(text, name).to_text() == without_packet(hand.view().to_text())
    assert as_position(text, name) == as_position(without_packet(hand.to_text()))


@given(seeds)
def test_json_shows_no_card_that_a_packet_may_have_covered(random):
    hand = Hand("bsd", random.randrange(1000))
    list(wander(hand, random, 40))
    real = hand.view()
    text = json.dumps(as_solvitaire(hand) | {"pass": real.pass_number})
    view = View.parse(text, "bsd")
    assert {*view.waste, *view.stock} - {None} == {real.waste_top} - {None}
    assert Hand.parse(text, "bsd").pack == Hand.parse(hand.to_text()).pack


def test_json_may_hide_cards_and_leave_out_the_pass():
    hand = Hand("vegas", 5)
    text = re.sub(r'"\w\w?[cdhs]"', '"##"', json.dumps(as_solvitaire(hand)))
    assert View.parse(f"// saved\n```json\n{text}\n```", "vegas") == hand.view()
    layout = as_solvitaire(Hand("canfield", 5))
    assert View.parse(json.dumps(layout)).pass_number == 1
    layout["waste"] = [layout["stock"].pop()]  # which no first pass of three at a time leaves
    assert View.parse(json.dumps(layout)).pass_number == 2
    with pytest.raises(InputError, match="give the pass"):
        View.parse(json.dumps(layout), "canfield passes=3")
    with pytest.raises(InputError, match="'cells' holds cards"):
        View.parse(json.dumps(layout | {"cells": ["7H"]}))


@given(st.sampled_from(["canfield", "vegas", "selective"]), st.booleans(), seeds)
def test_any_one_change_to_a_position_changes_it_or_is_refused(name, as_json, random):
    hand = Hand(name, random.randrange(1000))
    list(wander(hand, random, 40))
    layout = as_solvitaire(hand) | {"pass": hand.view().pass_number}
    text = json.dumps(layout) if as_json else hand.to_text()
    position = as_position(text, name)
    for pattern in (r"\b(?:10|\w)[CDHS]\b", r"\b\d+\b", r"[<>()]", r'\w[cdhs](?=",)'):
        found = list(re.finditer(pattern, text))
        for old in random.sample(found, min(len(found), 4)):
            for new in {random.choice(found)[0], old[0].upper(), old[0].strip("<>()"), "8"} - {
                old[0]
            }:
                try:
                    other = as_position(text[: old.start()] + new + text[old.end() :], name)
                except InputError:
                    continue
                assert other != position, (old, new)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("pass: 1", "pass: 2", "line 10: the stock has 28 unknown .*earlier pass.*pass: 1$"),
        ("3C (4D", "? (4D", "line 9: the waste has 1 unknown card .*name each"),
        ("KD", "?", "line 5: pile 2 has 1 unknown card"),
        ("?x11 2D", "?x12", "line 8: the reserve has 1 unknown card"),
    ],
)
def test_advice_names_the_line_of_a_card_that_was_seen_and_is_unknown(old, new, reason):
    text = TYPED.replace(old, new)
    assert Hand.parse(text).cards_home == 3  # to practise or to solve, it is dealt at random
    with pytest.raises(InputError, match=reason):
        advise(text)


def test_a_move_is_found_by_its_notation_and_never_quietly_missed():
    hand = Hand("casino", 3)
    for legal in (hand.legal_moves(), hand.view().legal_moves()):
        assert ("d" in legal, " D" in legal, "wf" in legal, "stop" in legal) == (1, 1, 0, 0)
        assert (legal.index("d"), legal.count("d"), legal) == (0, 1, [Move("d")])
        legal.remove("d")
        assert legal == []
    for value in (Move("d"), Card(7, "H")):
        with pytest.warns(UserWarning, match="never equals the text"):
            assert value != str(value)


def test_numpy_integers_are_integers():
    assert Rules(draw=np.int64(1), passes=np.int8(1)).to_dict() == Rules.preset("casino").to_dict()
    assert type(Paytable(price_cents=np.int32(52_00)).price_cents) is int

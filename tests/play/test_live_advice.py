"""Advice for real cards, against a refereed hand that stands in for the table."""

from itertools import islice

import pytest

from casino import Card, Hand, InputError, Paytable, Rules
from casino.game.paytable import WAGERS
from casino.game.rules import PRESETS
from casino.play.live_advice import LiveAdvisor
from casino.play.real_hand import RealHand
from casino.play.screen.live_screen import LiveScreen
from casino.policy.loading import load_policy
from casino.policy.runner import play_hand
from tests.play.screen_driver import in_event_loop, window_on

#: Deal 7: the base, the four piles and the reserve.
OPENING = "4H AH QD 2C KC QH"
BSD = WAGERS["bsd"]


def on_view(view):
    base = [cards[0] for cards in view.foundations if cards][:1] * (view.rules.base == "dealt")
    piles = [card for pile in view.piles for card in pile]
    return [*base, *view.base_choices, *piles, *filter(None, view.reserve)]


def turned_up(before, move, view):
    blind = before.after(move)
    rows = (
        *zip(blind.piles, view.piles, strict=True),
        (blind.reserve, view.reserve),
        (blind.waste, view.waste),
    )
    return [card for row in rows for blank, card in zip(*row, strict=True) if card and not blank]


@pytest.mark.parametrize("rules", [*map(Rules.preset, PRESETS), Rules(take_back=True)], ids=str)
def test_typing_what_shows_follows_a_whole_hand(rules):
    hand, real = Hand(rules, 5), RealHand(rules, Paytable())
    real.enter(on_view(before := hand.view()))
    for number, move in enumerate(play_hand(load_policy("counter"), hand)):
        assert (real.awaited, real.view) == ("", before)
        real.enter([move, *turned_up(before, move, hand.view())])
        before = hand.view()
        if number == 40:
            break


def live(*lines, rules="canfield", paytable=None):
    session = LiveAdvisor(RealHand(Rules.preset(rules), paytable or Paytable()))
    for line in lines:
        session.execute(line)
    return session


def test_it_asks_for_each_card_in_turn():
    assert live().prompt() == [
        "Type the base card, pile 1, pile 2, pile 3, pile 4 and the reserve."
    ]
    assert live("4h, ah QD 2♣").prompt() == ["Type pile 4 and the reserve."]
    assert live(OPENING, "d").prompt() == ["Type 3 cards of the stock."]


def test_a_slip_is_put_right_anywhere():
    right = live(OPENING, "d KD 9C 2D", "24 2S").hand.view
    assert live(OPENING.replace("AH", "AD"), "d KD 9C 2D", "24 2S", "fix ad ah").hand.view == right
    assert live(OPENING, "d 9C KD 2D", "24 2S", "fix 9c kd").hand.view == right
    assert live(OPENING, "d KD 9C 2D", "24", "3S", "undo", "2S").hand.view == right


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("7H", "one card too many"),
        ("d AH", "AH has been seen"),
        ("d KD 9C w1", "comes too soon"),
        ("1f", "not allowed"),
        ("fix QD 5S", "a later move fails"),
        ("fix 5S 6S", "you have not typed 5S"),
        ("banana", "neither a card"),
    ],
)
def test_a_refused_line_changes_nothing(line, cause):
    session = live(OPENING, "24 2S")
    before = session.hand.view
    with pytest.raises(InputError, match=cause):
        session.execute(line)
    assert (session.hand.view, session.hand.awaited) == (before, "")


def test_live_advice_in_lines(casino, real_coach, ledger_path):
    printed = casino("advise", "--live", lines=[OPENING, "why r4", "ok", "KD 9C 2D", "9z"])
    assert "Hint: look through the stock first: turn it 11 times." in printed
    assert "That is " in printed and "Refused: " in printed
    assert not ledger_path.exists()


@in_event_loop
async def test_live_advice_on_the_screen():
    session = live()
    async with window_on(session, screen=LiveScreen) as window:
        await window.until("Type the base card")
        await window.press(*("space" if key == " " else key for key in OPENING + "x"), "backspace")
        await window.press("enter")
        await window.until("Hint: ")
        assert "Q♥" in window.text
        await window.press("enter")
        await window.until("Type ")
    assert session.hand.view.reserve_top == Card.parse("QH") and session.hand.awaited


def looked_through(rules):
    """Deal 7 after one pass, and the stock's cards as they showed."""
    hand = Hand(rules, 7)
    while hand.view().stock:
        hand.play("d")
    return hand.view(), [str(card) for card in hand.view().waste]


def test_the_whole_stock_goes_in_at_once():
    view, cards = looked_through(Rules())
    stock, early, late = " ".join(cards), " ".join(cards[:7]), " ".join(cards[7:])
    for lines in (
        [f"d {stock}"],
        ["d", early, late],
        ["turn 12 times", stock],
        ["Turn it 12 times", *cards],
        [f"turn twice {early}", late],
    ):
        hand = live(OPENING, *lines).hand
        assert (hand.awaited, hand.view) == ("", view)
    assert live(OPENING, "turn 12 times", early).prompt() == ["Type 27 cards of the stock."]
    with pytest.raises(InputError, match="one card too many"):
        live(OPENING, "d KD 9C 2D", cards[3])  # it may be the card under a move that was not typed


def test_it_turns_to_a_card_in_the_words_of_a_hint():
    _, cards = looked_through(Rules())
    stock, card = f"d {' '.join(cards)}", cards[5]
    view = live(OPENING, stock, "d d d").hand.view
    assert str(view.waste_top) == card
    for line in (f"to {card}", f"turn 3 times to the {card}", "turn 3 times", "turn, turn twice"):
        assert live(OPENING, stock, line).hand.view == view
    with pytest.raises(InputError, match="cannot be turned to"):
        live(OPENING, stock, f"to {cards[0]}")


@pytest.mark.parametrize("deal", range(3))
def test_bsd_needs_only_the_cards_that_show(deal):
    hand, real = Hand("bsd", deal, BSD), RealHand(Rules.preset("bsd"), BSD)
    real.enter(on_view(before := hand.view()))
    for move in islice(play_hand(load_policy("greedy"), hand), 45):
        shown = turned_up(before, move, hand.view())
        real.enter([move, *shown])
        before = hand.view()
        assert (real.awaited, real.view, real.view.outcome) == ("", before, hand.outcome)
    assert hand.outcome.redeals and None in before.waste + before.stock


def test_hidden_packets_are_asked_for_by_their_tops():
    view, cards = looked_through(Rules.preset("bsd"))
    tops = " ".join(card for card in cards if card != "None")
    assert live(OPENING, "d", rules="bsd").prompt() == ["Type the packet's top card."]
    turned = live(OPENING, "turn 12 times", rules="bsd")
    assert turned.prompt() == ["Type the top cards of 12 packets."]
    turned.execute(tops)
    assert turned.hand.view == live(OPENING, f"d {tops}", rules="bsd").hand.view == view
    assert live(OPENING, "d 5H wf", rules="bsd").prompt() == ["Type the waste's new top card."]
    with pytest.raises(InputError, match="one card too many"):
        live(OPENING, "d 5H wf 9C 3C", rules="bsd")


def test_the_outlay_follows_what_is_entered_and_undone():
    tops = " ".join(card for card in looked_through(Rules.preset("bsd"))[1] if card != "None")
    session, shown = live(OPENING, rules="bsd", paytable=BSD), []
    for line in ("r4", "2S", f"d {tops}", "d", "undo"):
        session.execute(line)
        shown += session.outlay()
    assert shown == [f"outlay ${paid}" for paid in (26, 26, 52, 57, 52)]
    assert live(OPENING).outlay() == []

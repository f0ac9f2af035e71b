"""Payments at the table: each is offered first, and nothing else spends money."""

import random
from contextlib import suppress
from threading import Event

import pytest

from casino import CasinoError, Hand, InputError, Move, Paytable, Rules
from casino.game.paytable import WAGERS
from casino.ledger.audit import audit
from casino.ledger.records import ConflictError, InsufficientFundsError
from casino.play import words
from casino.play.auto_moves import finishing_moves
from casino.play.hints import HintProvider
from casino.play.play_options import PlayOptions
from casino.play.screen.canvas import HitTarget
from casino.play.screen.play_screen import PlayScreen
from casino.play.session import Session
from casino.play.tutor import Tutor
from casino.play.winnable import can_be_cleared
from tests.play.screen_driver import in_event_loop, window_on

BSD, RULES, TURN = WAGERS["bsd"], Rules.preset("bsd"), Move("d")
GAME = ("--rules", "bsd", "--paytable", "bsd")
#: The one card that the deal lays home pays more than the last two instalments.
GENEROUS = Paytable(price_cents=6_00, instalments_cents=(1_00, 2_00, 3_00), per_card_cents=9_00)


def balance(ledger):
    return ledger.accounts.player("ann").balance_cents


def leave(ledger, cents):
    ledger.accounts.withdraw("ann", balance(ledger) - cents)


def test_many_turns_pause_at_each_payment(sit, ledger):
    session, offered = sit(7, RULES, paytable=BSD), []
    session.play_line([TURN] * 27)
    while offer := session.offer:
        offered.append((len(session.record.moves), offer.cents, balance(ledger)))
        session.accept()
    assert offered == [(1, 39_00, 987_00), (12, 5_00, 948_00), (25, 5_00, 943_00)]
    assert (len(session.record.moves), session.hand.balance) == (27, 938_00)
    assert "pays $5 for an outlay of $62, $57 lost" in session.stop(send_home=False)


def test_auto_move_waits_for_the_first_move_to_be_paid_for(sit):
    rules = Rules(build_on_base=False)
    deal = next(deal for deal in range(999) if len(Hand(rules, deal).view().safe_moves()) > 1)
    session = sit(deal, rules, paytable=BSD, auto=True)
    assert (session.record.moves, session.offer) == ((), None)
    session.play(session.view.safe_moves()[0])
    assert "The first move costs $13" in session.offer.terms
    assert "Auto-move sent" in session.accept() and session.record.outlay_cents == 26_00


def test_undo_stops_at_a_payment_also_after_resuming(sit, ledger):
    sit(7, RULES, ["d"] * 15, paytable=BSD)
    session = Session(ledger, "ann", PlayOptions())
    session.hand.undo(everything=True)
    with pytest.raises(InputError, match="the last move that was paid for"):
        session.hand.undo()
    session.hand.redo()
    assert (len(session.record.moves), balance(ledger)) == (15, 943_00)


def test_the_tutor_checks_a_payment_before_it_is_taken(sit, ledger):
    sit(7, RULES, ["d"] * 12, paytable=BSD)
    session = Session(ledger, "ann", PlayOptions(tutor=True))
    session.play(TURN)
    session.accept()
    assert session.held and Tutor(session).take_back() and balance(ledger) == 948_00
    session.play(TURN)
    session.accept()
    session.release()
    assert session.hand.undoable_moves()[0] == 13 and balance(ledger) == 943_00


def test_two_windows_pay_once(sit, ledger):
    one = sit(7, RULES, ["d"], paytable=BSD)
    two = Session(ledger, "ann", PlayOptions())
    one.play(TURN), two.play(TURN), one.accept()
    with pytest.raises(ConflictError):
        two.accept()
    assert (two.offer, two.hand.balance, balance(ledger)) == (None, 948_00, 948_00)


def test_money_that_goes_while_an_offer_waits(sit, ledger):
    session = sit(7, RULES, ["d"], paytable=BSD)
    session.play(TURN)
    leave(ledger, 1_00)
    with pytest.raises(InsufficientFundsError):
        session.accept()
    assert session.record.moves == ("d",) and "rebought" in session.rebuy()
    with pytest.raises(InputError):
        session.rebuy()


def test_a_clear_before_the_last_instalment_waits_for_its_offer(sit, ledger):
    # The whole stock is one packet, so it is never turned onto a waste.
    rules = Rules(reserve=46, draw=1, piles=4, build="any", moves="run")
    suits = [f"{rank}{suit}" for rank in "A23456789TJQK" for suit in "CDHS"]
    pack = [*suits[6:][::-1], *suits[:6]]
    hand = Hand(rules, pack)
    for _ in range(52):
        hand.play(min(hand.legal_moves(), key=lambda m: (m.target != "f", m.source != "d")))
    session = sit(pack, rules, hand.moves, paytable=BSD)
    assert "pay the last $26. Then it wins $260" in session.offer.terms
    session.withdraw_offer()
    assert session.hand.dead and not session.hand.sure_gain.text
    leave(ledger, 0)
    session = Session(ledger, "ann", PlayOptions())
    assert "pays $260 for an outlay of $52, $208 won" in session.accept()
    assert balance(ledger) == 234_00 and audit(ledger).faults == ()


def test_finishing_offers_its_fees_and_is_not_proposed_at_a_loss(sit, greedy_hand):
    def ends_with_a_redeal(deal):
        played, hand = greedy_hand(deal), Hand(Rules(), deal)
        for move in played.moves if played.cards_home == 52 else ():
            if rest := finishing_moves(hand):
                end = hand.copy()
                list(map(end.play, rest))
                return (hand, end) if end.outcome.redeals > hand.outcome.redeals else None
            hand.play(move)
        return None

    hand, end = next(filter(None, map(ends_with_a_redeal, range(3000))))
    dear = Paytable(redeal_fee_cents=300_00)
    assert not sit(hand.pack, moves=hand.moves, mode="practice", paytable=dear).hand.can_finish
    cheap = Paytable(redeal_fee_cents=10, suit_bonus_cents=20_00)
    session = sit(hand.pack, moves=hand.moves, paytable=cheap)
    session.stop(send_home=True)
    assert session.offer.cents == 10 * (end.outcome.redeals - hand.outcome.redeals)
    assert "4 suits finished: pays $340" in session.accept()


@pytest.mark.parametrize("seed", range(4))
def test_only_an_accepted_offer_spends_and_the_books_agree(sit, ledger, seed):
    rng = random.Random(seed)
    rules = Rules.preset("bsd") if seed % 2 else Rules(reserve=30, draw=seed + 1, take_back=True)
    session = sit(seed, rules, paytable=GENEROUS if seed == 3 else BSD, auto=True)
    paid = session.record.outlay_cents

    def follow_a_hint():
        hints = HintProvider(session)
        hints.give_hint(hints.ask_hint()())
        hints.play_plan()

    actions = [
        follow_a_hint,
        follow_a_hint,
        lambda: session.play(rng.choice(session.view.legal_moves())),
        lambda: session.play_line([TURN] * rng.randint(2, 14)),
        lambda: session.hand.undo(everything=rng.random() < 0.5),
        lambda: session.hand.redo(),
        lambda: session.toggle_auto(),
    ]
    for _ in range(40):
        with suppress(CasinoError):
            rng.choice(actions)()
        if session.offer and rng.random() < 0.7:
            paid += session.offer.cents
            session.accept()
        if rng.random() < 0.1:
            session = Session(ledger, "ann", PlayOptions(), auto=True)
        assert balance(ledger) == session.hand.balance == 1000_00 - paid
    session.stop(send_home=True)
    assert session.record.outlay_cents == paid > 13_00 * (seed != 3) and audit(ledger).faults == ()


def test_in_lines_only_yes_pays(play, ledger):
    out = play(*GAME, lines=["d", "d", "d", "no", "yes", "d", "quit"])
    assert out.count("The rest of the stock costs $39") == 3 and "no payment is on offer" in out
    assert "Outlay $13, balance $987." in out and balance(ledger) == 987_00
    out = play(lines=["d", "hint", "seen", "yes", "stop", "no"])
    assert "Hint:" in out and "Outlay $52" in out and "pays $5 for an outlay of $52" in out


def test_in_lines_a_player_who_cannot_pay_keeps_the_hand(sit, play, ledger):
    sit(7, RULES, ["d"], paytable=BSD)
    leave(ledger, 30_00)
    out = play(lines=["d", "yes", "rebuy", "d", "yes"])
    assert "deposit 9 --player ann, or type rebuy" in out and balance(ledger) == 991_00


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("yes", "pays $9 for an outlay of $6, $3 won"),
        ("no", "pays nothing with $5 of the price unpaid, $1 lost"),
        ("back", "stays open"),
        ("quit", "stays open"),
    ],
)
def test_stopping_offers_the_rest_of_the_price(sit, play, answer, said):
    sit(7, RULES, paytable=GENEROUS)
    out = play(lines=["stop", answer])
    assert "wins nothing unless you pay the last $5. Then it wins $9" in out and said in out


def test_practice_counts_the_same_in_points(play):
    out = play(*GAME, "--deal", "7", lines=["turn 13 times", "yes", "yes", "undo", "stop", "no"])
    assert "pass 2 costs 5 points" in out and "Practice, outlay 57 points" in out
    assert "pays 5 points for an outlay of 52 points, 47 points lost" in out


def test_a_hint_at_an_offer_weighs_the_payment_in_points(play, real_coach):
    out = play(*GAME, "--deal", "13", lines=["d", "d", "hint"])
    assert "Paying 39 points is" in out and out.count("Pay? (yes, no, or hint)") == 2


def test_a_replay_shows_each_price_and_the_outlay(sit, casino):
    sit(7, RULES, ["d"] * 13, paytable=BSD).stop(send_home=False)
    out = casino("replay")
    assert "turn the stock, for $39." in out and "turn the waste over, for $5." in out
    assert "outlay $13." in out and "pays $5 for an outlay of $57, $52 lost" in out


def test_a_winnable_deal_clears_at_a_profit():
    deal = next(deal for deal in range(99) if can_be_cleared(RULES, BSD, deal))
    assert not can_be_cleared(RULES, Paytable(redeal_fee_cents=300_00), deal)
    assert can_be_cleared(RULES, Paytable(), deal)


def test_the_bsd_rules_mention_their_wager_and_keep_the_usual_one(play):
    assert "at $50, paying $5 a card. For BSD's own wager, add --paytable bsd." in play(*GAME[:2])


@in_event_loop
async def test_on_the_screen_only_y_pays(sit, ledger):
    session = sit(7, RULES, ["d"], paytable=BSD)
    async with window_on(session) as window:
        await window.press("d", "d", "space", "enter", "escape")
        await window.pilot.click(offset=window.locate(HitTarget("d")))
        await window.until("y pay $39")
        await window.press("h")
        await window.until("Hint:")
        assert "y pay $39" in window.text and "Outlay $13" in window.text
        await window.press("y", "y")
        assert "Outlay $52   Balance $948" in window.text
        leave(ledger, 0)
        await window.press(*"d" * 11)
        assert "Pass 2 costs $5.00 and ann has $0.00; press + to rebuy" in window.text
        await window.press("+", "d", "n")
    assert (len(session.record.moves), balance(ledger)) == (12, 1000_00)


@in_event_loop
async def test_a_key_pressed_while_the_tutor_thinks_does_not_pay(sit, ledger, monkeypatch):
    pressed = Event()
    monkeypatch.setattr(Tutor, "ask", lambda _: lambda: pressed.wait() and [])
    monkeypatch.setattr(PlayScreen, "on_mount", lambda _: None)
    sit(7, RULES, paytable=BSD)
    async with window_on(Session(ledger, "ann", PlayOptions(tutor=True))) as window:
        await window.press("d", "d", "y")
        pressed.set()
        await window.until("y pay $39")
    assert balance(ledger) == 987_00


@in_event_loop
async def test_on_the_screen_stopping_offers_the_rest(sit):
    async with window_on(sit(7, RULES, paytable=GENEROUS)) as window:
        await window.press("s")
        assert "y pay $5 and settle" in window.text
        await window.press("y")
        assert "$3 won" in window.text


@in_event_loop
async def test_covered_cards_show_as_unseen_in_their_places(sit):
    session = sit(7, RULES, ["d"] * 13)
    tops = [Hand(Rules(), 7).pack[18:][at] for at in (2, 5)]
    assert session.play(TURN) == f"Turned ? ? {tops[0]}."
    assert f"Waste: 3 cards, ? ? and {tops[0]} on top" in "\n".join(words.position(session.view))
    assert words.seen(session.view, 78)[1].split()[:4] == ["?", "?", str(tops[1]), "|"]
    async with window_on(session) as window:
        assert "│▒▒▒│▒▒▒│" in window.text

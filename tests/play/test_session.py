from contextlib import suppress
from datetime import date
from random import Random

import pytest

from casino import CasinoError, Hand, IllegalMoveError, InputError, Move, Paytable, Rules
from casino.game.matches import daily_deal
from casino.ledger.records import ConflictError
from casino.play import auto_moves
from casino.play.auto_moves import obvious_move
from casino.play.hints import HintProvider
from casino.play.play_options import PlayOptions
from casino.play.session import Session
from casino.position.visible_search import send_sure_cards_home

DRAW = Move("d")


def balance(ledger):
    return ledger.accounts.player("ann").balance_cents


def can(notation):
    return lambda view: Move.parse(notation) in view.legal_moves()


def test_the_stake_is_taken_and_the_deal_stays_secret_until_settling(ledger):
    session = Session(ledger, "ann", PlayOptions())
    deal = str(session.record.deal)
    assert balance(ledger) == session.hand.balance == 950_00
    assert deal not in session.greeting + session.farewell()
    assert deal in session.stop(send_home=False)
    assert balance(ledger) == session.hand.balance == 955_00


def test_a_hand_settles_once(sit, ledger):
    session = sit(1)
    session.stop(send_home=False)
    for action in (lambda: session.stop(False), lambda: session.play(DRAW), session.hand.undo):
        with pytest.raises(InputError, match="settled"):
            action()
    assert balance(ledger) == 955_00


def test_dealing_again_keeps_the_game_and_a_running_total(sit, ledger):
    sit(1, Rules.preset("casino"))
    session = Session(ledger, "ann", PlayOptions())
    with pytest.raises(InputError, match="still open"):
        session.deal_again()
    session.stop(send_home=False)
    session.deal_again()
    assert session.record.rules == Rules.preset("casino")
    assert "This sitting: -$90 in 2 hands" in session.stop(send_home=False)


def test_other_rules_wait_until_the_open_hand_is_settled(sit, ledger):
    first = sit(1, moves=["d"]).record
    options = PlayOptions(rules=Rules.preset("klondike"), paytable=Paytable(price_cents=52_00))
    session = Session(ledger, "ann", options)
    assert session.record == first
    assert "Resuming hand 1: canfield at $50" in session.greeting
    assert "next deal will be klondike at $52" in session.greeting
    session.stop(send_home=False)
    session.deal_again()
    assert (session.record.rules, session.hand.balance) == (options.rules, 903_00)


def test_too_small_a_balance_is_refused_and_the_table_stays(sit, ledger):
    session = sit(1)
    session.stop(send_home=False)
    ledger.accounts.withdraw("ann", 950_00)
    with pytest.raises(InputError, match="casino ledger deposit"):
        session.deal_again()
    assert session.hand.settled


def test_staked_undo_stops_at_the_last_new_card_also_after_resuming(sit, find, ledger):
    deal, moves = find(lambda view: view.waste and can("wf")(view))
    session = sit(deal, moves=moves)
    before = str(session.view)
    session.play(Move.parse("wf"))
    session = Session(ledger, "ann", PlayOptions())
    session.hand.undo()
    assert str(session.view) == before
    session.play(DRAW)
    with pytest.raises(InputError, match="showed a new card"):
        session.hand.undo()


def test_staked_undo_crosses_draws_of_cards_already_seen(sit):
    session = sit(1, moves=["d"] * 15)
    session.hand.undo(everything=True)
    assert len(session.record.moves) == 12


def test_practice_undoes_to_the_deal_and_moves_no_money(sit, ledger, greedy_hand):
    session = sit(1, moves=greedy_hand(1).moves, mode="practice")
    session.hand.undo(everything=True)
    assert session.record.moves == ()
    assert "45 points lost" in session.stop(send_home=False)
    assert balance(ledger) == 1000_00
    assert ledger.hands.settled("ann") == []


def test_practice_resumes_only_the_same_deal_and_leaves_a_staked_hand_waiting(sit, ledger):
    staked = sit(1).record
    Session(ledger, "ann", PlayOptions(mode="practice", deal=7)).play(DRAW)
    assert Session(ledger, "ann", PlayOptions(mode="practice", deal=7)).record.moves == ("d",)
    other = Session(ledger, "ann", PlayOptions(mode="practice", deal=8))
    assert (other.record.deal, other.record.moves) == (8, ())
    other.stop(send_home=False)
    other.deal_again()
    assert other.record.deal == 9
    assert Session(ledger, "ann", PlayOptions()).record == staked


def test_the_daily_deal_is_the_date():
    assert daily_deal(date(2026, 7, 4)) == 20260704


@pytest.mark.parametrize(("draw", "goes"), [(1, True), (3, False)])
def test_auto_move_leaves_a_waste_card_that_would_shift_the_packets(sit, find, draw, goes):
    def only_a_safe_waste_card(view):
        return auto_moves.moves_home(view) == [Move("w", "f")] and view.is_safe(view.waste_top)

    rules = Rules(draw=draw)
    deal, moves = find(only_a_safe_waste_card, rules)
    session = sit(deal, rules, moves, auto=True)
    assert ("wf" in session.record.moves[len(moves) :]) is goes


def test_auto_move_leaves_a_card_that_a_pile_may_need(sit, find):
    deal, moves = find(lambda view: can("1f")(view) and not view.safe_moves())
    session = sit(deal, moves=moves)
    session.toggle_auto()
    assert not session.view.is_safe(session.view.piles[0][-1])
    assert len(session.record.moves) == len(moves)


def test_undo_takes_back_a_move_with_the_auto_moves_after_it(sit, find):
    rules = Rules(draw=1)
    deal, moves = find(lambda view: Move("w", "f") in view.safe_moves(), rules)
    session = sit(deal, rules, moves[:-1], mode="practice")
    session.auto = True
    assert "Auto-move sent" in session.play(moves[-1])
    session.hand.undo()
    assert len(session.record.moves) == len(moves) - 1


def test_finish_waits_until_the_rest_is_forced_and_then_clears(sit, clear, ledger):
    deal, moves = clear
    session = sit(deal)
    with pytest.raises(InputError, match="not forced"):
        session.finish()
    for move in moves:
        if session.hand.can_finish:
            break
        session.play(move)
    assert session.view.unseen == ()
    assert session.view.cards_home < 50
    assert "Cleared!" in session.finish()
    assert balance(ledger) == 1210_00


def test_a_cleared_hand_that_was_not_yet_paid_is_paid_on_resuming(sit, clear, ledger):
    deal, moves = clear
    assert "Cleared!" in sit(deal, moves=moves).greeting
    assert balance(ledger) == 1210_00


def test_stop_offers_a_card_that_has_been_seen_in_the_stock(sit):
    session = sit(1, moves=["d"] * 13)
    assert not auto_moves.moves_home(session.view)
    assert "4S" in session.hand.sure_gain.text
    sure = session.view.cards_home + len(auto_moves.sure_cards(session.view).sent)
    session.stop(send_home=True)
    assert session.record.cards >= sure > 1
    assert auto_moves.sure_cards(session.view) == ([], [])


@pytest.mark.parametrize("preset", ["canfield", "casino", "demon", "klondike", "selective"])
def test_the_sure_cards_go_home_whatever_the_unseen_ones_are(greedy_hand, preset):
    offered = 0
    for deal in range(6):
        hand = Hand(preset, deal)
        moves = greedy_hand(deal, hand.rules).moves
        for move in moves[: max((i for i, m in enumerate(moves) if m.target == "f"), default=0)]:
            hand.play(move)
        sure = set(auto_moves.sure_cards(hand.view()).sent)
        offered += len(sure)
        assert sure.isdisjoint(hand.view().unseen)
        for world in (hand.view().sample(seed) for seed in range(3)):
            send_sure_cards_home(world)
            assert sure <= {card for cards in world.view().foundations for card in cards}
    assert offered


def test_a_card_with_no_move_is_refused_with_a_rule(sit, find):
    deal, moves = find(lambda view: not auto_moves.moves_from(view, "r"))
    with pytest.raises(IllegalMoveError, match=r"has no move: (piles|foundations) build"):
        obvious_move(sit(deal, moves=moves).view, "r")


def test_two_windows_cannot_fork_a_hand_or_be_paid_twice(sit, ledger):
    one, two = sit(1), Session(ledger, "ann", PlayOptions())
    one.play(DRAW)
    with pytest.raises(ConflictError, match="another window"):
        two.play(DRAW)
    assert two.record.moves == ("d",)
    assert str(two.view) == str(one.view)
    two.stop(send_home=False)
    with pytest.raises(ConflictError, match="settled"):
        one.stop(send_home=False)
    assert one.hand.settled
    assert one.hand.balance == balance(ledger) == 955_00
    one.deal_again()
    assert "Resuming" in two.deal_again()
    assert balance(ledger) == 905_00


def test_a_full_disk_leaves_the_table_and_the_books_in_step(sit, ledger, full_disk):
    session = sit(1, moves=["d"], mode="practice")
    hints = HintProvider(session)
    before, hint = str(session.view), hints.ask_hint()()
    for action in (
        lambda: session.play(DRAW),
        session.hand.undo,
        lambda: hints.give_hint(hint),
        lambda: session.stop(send_home=False),
    ):
        with full_disk(), pytest.raises(CasinoError, match="ledger"):
            action()
        assert str(session.view) == before
        assert session.record == ledger.hands.current("ann", staked=False)
    session.play(DRAW)
    assert ledger.hands.current("ann", staked=False).moves == ("d", "d")


def test_dollars_and_points_are_totalled_apart(sit):
    session = sit(1)
    session.stop(send_home=False)
    session.practise(session.record)
    assert session.farewell().startswith("This sitting: -$45 in 1 hand.\nYour balance is $955.")
    both = "-$45 in 1 staked hand, and -45 points in 1 unstaked hand"
    assert both in session.stop(send_home=False)
    session.deal_again()
    assert both in session.farewell()
    assert "-$90 in 2 staked hands, and -45 points in 1" in session.stop(send_home=False)


@pytest.mark.parametrize(("preset", "mode"), [("demon", "practice"), ("canfield", "staked")])
def test_the_table_follows_the_ledger_through_moves_undos_and_redos(sit, ledger, preset, mode):
    session, random = sit(3, Rules.preset(preset), moves=["d"] * 70, mode=mode), Random(1)
    for _ in range(150):
        with suppress(InputError):
            random.choice(
                [
                    lambda: session.play(random.choice(session.view.legal_moves())),
                    lambda: session.play_line([DRAW] * random.choice([2, 32, 40])),
                    lambda: session.hand.undo(everything=random.random() < 0.1),
                    session.hand.undo,
                    session.hand.redo,
                ]
            )()
        assert session.record == ledger.hands.refresh(session.record)
        assert session.view == session.record.replay().view()


def test_a_turn_and_its_undo_do_not_play_the_whole_hand_again(sit, monkeypatch):
    session, played, play = sit(1, moves=["d"] * 2000, auto=True), [], Hand.play
    monkeypatch.setattr(Hand, "play", lambda hand, move: played.append(play(hand, move)))
    session.play(DRAW), session.hand.undo(), session.hand.redo()
    assert 3 <= len(played) < 50

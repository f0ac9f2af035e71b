"""Instalments, redeal fees and suit bonuses in the books."""

import csv
import io
import sqlite3

import pytest

from casino import Hand, InputError, Paytable, Rules
from casino.game.outcome import Outcome
from casino.game.paytable import WAGERS
from casino.ledger.audit import audit
from casino.ledger.records import ConflictError, InsufficientFundsError

BSD, RULES = WAGERS["bsd"], Rules.preset("bsd")
#: Twelve turns go through the stock, and the thirteenth turns the waste over.
TWO_REDEALS = ["d"] * 26
#: The one card that the deal lays home pays more than the last two instalments.
GENEROUS = Paytable(price_cents=6_00, instalments_cents=(1_00, 2_00, 3_00), per_card_cents=9_00)


def entries(ledger):
    return [(entry.kind, entry.cents) for entry in ledger.accounts.history() if entry.hand]


def leave(ledger, cents):
    ledger.accounts.withdraw("Ada", ledger.accounts.player("Ada").balance_cents - cents)


@pytest.fixture
def start(ledger):
    return lambda paytable=BSD, mode="staked", rules=RULES: ledger.hands.start(
        "Ada", rules, paytable, 7, mode
    )


def test_each_payment_is_an_entry_of_its_own(ledger, start):
    record = ledger.hands.save(start(), ["d"])
    assert entries(ledger) == [("stake", -13_00)]
    record = ledger.hands.save(record, TWO_REDEALS)
    assert record == ledger.hands.refresh(record) and record.outlay_cents == 62_00
    assert ledger.accounts.house().open_stakes_cents == 62_00
    record = ledger.hands.settle(record)
    assert entries(ledger)[1:] == [
        ("instalment", -13_00),
        ("instalment", -26_00),
        ("redeal", -5_00),
        ("redeal", -5_00),
        ("payout", 5_00),
    ]
    assert (record.outcome, record.net_cents) == (Outcome(1, 2, 0, 3), -57_00)
    house = ledger.accounts.house()
    assert (house.hands, house.stakes_cents, house.net_cents) == (1, 62_00, 57_00)
    assert audit(ledger).faults == ()


def test_an_instalment_is_for_each_pack_and_a_fee_is_not(ledger, start):
    record = start(rules=Rules(decks=2))
    hand = record.replay()
    while hand.outcome.redeals == 0:
        hand.play("d")
    ledger.hands.save(record, hand.moves)
    assert [cents for _, cents in entries(ledger)] == [-26_00, -26_00, -52_00, -5_00]


def test_a_move_that_cannot_be_paid_for_is_not_stored(ledger, start):
    record = ledger.hands.save(start(), ["d"])
    leave(ledger, 38_99)
    with pytest.raises(InsufficientFundsError, match=r"deposit 0\.01 --player Ada"):
        ledger.hands.save(record, ["d"], 1)
    assert ledger.hands.current("Ada") == record and len(entries(ledger)) == 1


def test_the_deal_needs_only_the_first_instalment(ledger, start):
    ledger.accounts.join("Ada")
    leave(ledger, 13_00)
    assert start().outlay_cents == 13_00


def test_a_payment_is_neither_undone_nor_taken_twice(ledger, start):
    before = ledger.hands.save(start(), ["d"] * 12)
    record = ledger.hands.save(before, ["d", "d"], 12)
    with pytest.raises(ConflictError):
        ledger.hands.save(before, ["d"], 12)
    with pytest.raises(InputError, match="paid for"):
        ledger.hands.save(record, [], 12)
    record = ledger.hands.save(ledger.hands.save(record, [], 13), ["d"] * 14)
    assert [kind for kind, _ in entries(ledger)].count("redeal") == 1
    assert audit(ledger).faults == ()


@pytest.mark.parametrize(
    ("paytable", "buy_rest", "net"),
    [
        (GENEROUS, False, -1_00),
        (GENEROUS, True, 3_00),
        (BSD, True, -13_00),  # $39 for $5 would lose
        (Paytable(price_cents=1_00, instalments_cents=(1_00, 0, 0)), False, 4_00),  # nothing to buy
        (Paytable(price_cents=1_00, instalments_cents=(0, 0, 1_00)), True, 4_00),
    ],
)
@pytest.mark.parametrize("is_broke", [False, True])
def test_the_rest_is_bought_only_if_asked_for_and_it_pays(
    ledger, start, paytable, buy_rest, net, is_broke
):
    record = start(paytable)
    if is_broke:
        leave(ledger, 0)
    before = ledger.accounts.player("Ada").balance_cents + record.outlay_cents
    assert ledger.hands.settle(record, buy_rest).net_cents == net
    assert ledger.accounts.player("Ada").balance_cents == before + net
    assert audit(ledger).faults == ()


def test_practice_counts_the_same_from_a_position_and_moves_no_money(ledger):
    hand = Hand(RULES, 7, BSD)
    for move in TWO_REDEALS[:13]:
        hand.play(move)
    record = ledger.hands.start("Ada", RULES, BSD, hand, "practice")
    assert record.outlay_cents == 57_00 and audit(ledger).faults == ()
    record = ledger.hands.settle(ledger.hands.save(record, TWO_REDEALS[13:]))
    assert (record.net_cents, entries(ledger), audit(ledger).faults) == (-57_00, [], ())


def test_the_database_refuses_a_fee_twice(ledger, start, sql):
    ledger.hands.save(start(), TWO_REDEALS)
    for values in ("'redeal', 1, 2", "'instalment', 1, 4", "'stake', 1, 1", "'redeal', NULL, 3"):
        with pytest.raises(sqlite3.IntegrityError):
            sql(f"REPLACE INTO entry VALUES (NULL, '', {values})")


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        ("redeals = 1", "did not owe it, yet a 2nd redeal of $5.00 is posted"),
        ("redeals = 3", "no posting for its 3rd redeal of $5.00"),
        ("redeals = 1000000000000", "its moves make 2"),
        ("moves = moves || ' d d d d d d d d d d d d d'", "redeals as 2, but its moves make 3"),
        ("moves = 'd'", "instalments as 3, but its moves make 1"),
        ("suits = 1", "suits as 1, but its moves make 0"),
        ("redeals = NULL", "damaged"),
    ],
)
def test_the_audit_replays_the_fees(ledger, start, sql, edit, fault):
    ledger.hands.settle(ledger.hands.save(start(), TWO_REDEALS))
    sql("DROP TRIGGER hand_stays_settled")
    sql(f"UPDATE hand SET {edit}")
    assert fault in str(audit(ledger).faults)


def test_listings_and_exports_give_the_whole_outlay(ledger, start, casino, casino_json):
    ledger.hands.settle(ledger.hands.save(start(), TWO_REDEALS))
    (row,) = csv.DictReader(io.StringIO(casino("export", "hands")[1]))
    wanted = {"price": "52.00", "stake": "62.00", "payout": "5.00", "redeal_fee": "5.00"}
    wanted |= {"instalments": "13.00, 13.00, 26.00", "instalments_paid": "3", "redeals": "2"}
    assert wanted.items() <= row.items()
    assert "-$57.00" in casino("history", "--hands")[1]
    assert sum(entry["amount"] for entry in casino_json("history")["entries"]) == 1000 - 57

import sqlite3
from datetime import timedelta

import pytest

from casino import CasinoError, IllegalMoveError, InputError, Paytable, Rules
from casino.game.cards import CARDS
from casino.ledger import open_ledger
from casino.ledger.audit import audit
from casino.ledger.records import ConflictError, Hint, HouseTotals, Player


def test_a_new_player_gets_the_opening_deposit_once(ledger):
    assert ledger.accounts.join("Ada") == Player(name="Ada", balance_cents=1000_00, new=True)
    assert ledger.accounts.join("Ada") == Player(name="Ada", balance_cents=1000_00)


@pytest.mark.parametrize(
    "spelling", ["zoë li", " Zoë \t Li ", "ZOË\xa0LI", "Zoe\u0308 Li", "ZoëLi", "Ｚoë Li\u200b"]
)
def test_another_spelling_finds_the_same_account(ledger, spelling):
    ledger.accounts.join("Zoë Li")
    ledger.accounts.deposit(spelling, 1)
    assert ledger.accounts.balances()[0] == [Player(name="Zoë Li", balance_cents=1000_01)]


@pytest.mark.parametrize(
    "name", ["", " ", "\u200b", "a\x1b[31m", "a\0", "\udcff", "a\u202e", "x" * 65]
)
def test_a_name_that_cannot_be_shown_is_refused(ledger, name):
    with pytest.raises(InputError, match="name"):
        ledger.accounts.join(name)


@pytest.mark.parametrize("name", ["house", "Cashier", "x'); DROP TABLE hand; --"])
def test_any_name_is_just_a_player(ledger, play, name):
    net = play(name).net_cents
    player = Player(name=name, balance_cents=1000_00 + net)
    assert ledger.accounts.balances() == ([player], -net, -1000_00)


def test_there_is_no_overdraft(ledger):
    ledger.accounts.join("Ada L")
    with pytest.raises(InputError, match=r"has \$1,000.00 and cannot withdraw \$1,000.01"):
        ledger.accounts.withdraw("Ada L", 1000_01)
    ledger.accounts.withdraw("Ada L", 950_50)
    with pytest.raises(InputError, match=r"casino ledger deposit 0\.50 --player 'Ada L'"):
        ledger.hands.start("Ada L", Rules(), Paytable(), 1)
    assert ledger.hands.all() == []
    ledger.accounts.deposit("Ada L", 50)
    ledger.hands.start("Ada L", Rules(), Paytable(), 1)
    assert ledger.accounts.player("Ada L") == Player(name="Ada L", balance_cents=0, open_hand=1)


@pytest.mark.parametrize("cents", [0, -1, 1.5, True, 10**30])
def test_only_whole_positive_cents_move(ledger, cents):
    ledger.accounts.join("Ada")
    for transfer in (ledger.accounts.deposit, ledger.accounts.withdraw):
        with pytest.raises(InputError, match="cannot"):
            transfer("Ada", cents)


def test_a_hand_is_debited_at_once_and_paid_for_its_cards(ledger, play):
    record = play(settle=False, rules=Rules.preset("variegated"))
    assert ledger.accounts.player("Ada").balance_cents == 900_00
    assert ledger.hands.current("ada") == record
    settled = ledger.hands.settle(record)
    assert settled.cards == record.replay().cards_home >= 8
    assert ledger.accounts.player("Ada").balance_cents == 900_00 + 5_00 * settled.cards
    assert ledger.hands.current("Ada") is None
    assert ledger.hands.load() == ledger.hands.load(1) == settled


def test_a_hand_that_pays_nothing_still_settles(ledger, play):
    assert play(paytable=Paytable(per_card_cents=0)).payout_cents == 0
    assert [entry.cents for entry in ledger.accounts.history()] == [1000_00, -50_00, 0]
    assert not audit(ledger).faults


def test_practice_moves_no_money_and_leaves_the_staked_hand_waiting(ledger, play):
    staked, practice = play(settle=False), play(deal=8, mode="daily", settle=False)
    assert ledger.hands.current("Ada", staked=False) == practice
    practice = ledger.hands.settle(practice)
    assert ledger.hands.current("Ada") == staked
    assert ledger.accounts.player("Ada").balance_cents == 950_00
    assert ledger.hands.settled() == []
    assert ledger.hands.settled(staked=False) == ledger.hands.settled(staked=None) == [practice]


def test_hints_and_undos_are_recorded(ledger):
    record = ledger.hands.start("Ada", Rules(), Paytable(), CARDS)
    record = ledger.hands.hint(ledger.hands.save(record, ["d", "d"]), "d")
    record = ledger.hands.hint(ledger.hands.save(record, ["d"]), None)
    assert ledger.hands.refresh(record) == record
    assert (record.moves, record.undos) == (("d",), 1)
    assert record.hints == (Hint(2, "d"), Hint(1, None))


def test_two_windows_cannot_fork_a_hand_or_be_paid_twice(ledger, play):
    stale = play(settle=False)
    with open_ledger(write=True) as other:
        with pytest.raises(ConflictError, match="has not settled hand 1"):
            other.hands.start("ADA", Rules(), Paytable(), 8)
        # A move and its undo leave the same moves, and the other window must still notice.
        fresh = other.hands.save(other.hands.save(stale, [*stale.moves, "d"]), stale.moves)
        for change in (
            lambda: ledger.hands.save(stale, [*stale.moves, "d"]),
            lambda: ledger.hands.hint(stale, "d"),
            lambda: ledger.hands.settle(stale),
        ):
            with pytest.raises(ConflictError, match="another window"):
                change()
        settled = other.hands.settle(fresh)
    for record in (fresh, settled):
        with pytest.raises(ConflictError, match="already settled"):
            ledger.hands.settle(record)
    assert [entry.kind for entry in ledger.accounts.history()] == ["deposit", "stake", "payout"]


def test_illegal_moves_are_never_paid(ledger):
    record = ledger.hands.save(ledger.hands.start("Ada", Rules(), Paytable(), 1), ["wf"])
    with pytest.raises(IllegalMoveError):
        ledger.hands.settle(record)
    assert ledger.accounts.player("Ada").balance_cents == 950_00


def test_an_open_staked_hand_cannot_be_looked_at(ledger, play):
    record = play(deal=123456789, settle=False)
    with pytest.raises(InputError, match="still open"):
        ledger.hands.load(record.id)
    with pytest.raises(InputError, match="no settled hand"):
        ledger.hands.load()
    assert [(hand.deal, hand.pack) for hand in ledger.hands.all()] == [(None, "")]
    assert "123456789" not in repr(record)
    assert record.pack not in repr(record)


def test_date_ranges_and_the_house_side(ledger, play):
    first, second, other = play(), play(deal=8), play("Bo")
    play(settle=False)
    ledger.accounts.withdraw("Ada", 7)
    assert ledger.hands.settled("Ada", since=second.settled) == [second]
    assert ledger.hands.settled(until=second.settled) == [first]
    assert ledger.hands.settled("Bo") == [other]
    entries = ledger.accounts.history("Ada", since=second.opened, until=other.opened)
    assert [(entry.kind, entry.hand) for entry in entries] == [("stake", 2), ("payout", 2)]
    assert ledger.accounts.house("Ada") == HouseTotals(
        hands=2,
        stakes_cents=100_00,
        payouts_cents=first.payout_cents + second.payout_cents,
        open_stakes_cents=50_00,
        deposits_cents=1000_00,
        withdrawals_cents=7,
    )
    instant = ledger.accounts.house(
        None, second.settled, second.settled + timedelta(microseconds=1)
    )
    assert (instant.hands, instant.net_cents) == (1, -second.net_cents)


def test_a_reader_holds_up_no_writer(ledger, play):
    with open_ledger() as reader, reader.database.reading() as session:
        count = "SELECT count(*) FROM hand"
        assert session.connection().exec_driver_sql(count).scalar() == 0
        play()
        assert session.connection().exec_driver_sql(count).scalar() == 0
        with pytest.raises(CasinoError, match="open for reading"):
            reader.accounts.join("Bo")


def test_the_database_itself_refuses_to_rewrite_the_books(ledger, play, sql):
    play()
    play(settle=False)
    sql("INSERT INTO entry VALUES (90, '', 'withdrawal', NULL, 0)")
    held = ledger.accounts.player("Ada").balance_cents
    again = "SELECT NULL, created, version, player_id, mode, rules, 1, 1, 1, 1, pack, '', '', 0, 0"
    refusals = {
        "UPDATE posting SET cents = 1": "append-only",
        "UPDATE entry SET created = ''": "append-only",
        "UPDATE account SET name = 'Eve'": "append-only",
        "REPLACE INTO entry VALUES (NULL, '', 'payout', 1, 0)": "append-only",
        "REPLACE INTO account VALUES (NULL, 'player', 'Eve', 'ada')": "append-only",
        "UPDATE hand SET payout_cents = 26000 WHERE id = 1": "settled",
        "UPDATE hand SET pack = '' WHERE id = 2": "never change",
        "UPDATE hand SET position = '' WHERE id = 2": "never change",
        "UPDATE OR REPLACE hand SET id = 1 WHERE id = 2": "never change",
        "UPDATE hand SET pay_steps = '{}' WHERE id = 2": "never change",
        "UPDATE hand SET play_terms = '{}' WHERE id = 2": "never change",
        f"INSERT INTO hand {again}{', NULL' * 9} FROM hand LIMIT 1": "open staked hand",
        "INSERT INTO posting VALUES (NULL, 90, 3, -1, 5)": "the one before",
        f"INSERT INTO posting VALUES (NULL, 90, 3, {-held - 1}, -1)": "no_overdraft",
        f"INSERT INTO posting VALUES (NULL, 90, 3, 0.5, {held + 0.5})": "whole_cents",
        "INSERT INTO posting VALUES (NULL, 2, 2, 0, -100000)": "two postings",
    }
    for table in ("account", "hand", "entry", "posting"):
        refusals[f"DELETE FROM {table}"] = "append-only"
        refusals[f"REPLACE INTO {table} SELECT * FROM {table} LIMIT 1"] = "append-only|open|two"
    for statement, reason in refusals.items():
        with pytest.raises(sqlite3.IntegrityError, match=reason):
            sql(statement)

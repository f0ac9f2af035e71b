import json
import sqlite3
from contextlib import closing

import pytest

from casino.ledger.audit import audit
from casino.ledger.records import DrillKey, DrillTry


@pytest.fixture
def books(ledger, play, a_run):
    """Entries: 1 deposit, 2-3 hand 1, 4-5 hand 2, 6 hand 4 (open), 7 withdrawal. 3 is practice."""
    play(), play(deal=8), play(mode="practice"), play(deal=987654321, settle=False)
    ledger.accounts.withdraw("Ada", 10_00)
    ledger.runs.save(a_run)
    for key in DrillKey(1, 31), DrillKey(lesson="look-first"):
        ledger.drills.save("Ada", DrillTry(key, a_run.created, solved=True))
    return ledger


@pytest.fixture
def tamper(ledger_path):
    """Edit the file as a careful forger would, putting the triggers back afterwards."""

    def edit(script):
        with closing(sqlite3.connect(ledger_path, isolation_level=None)) as file:
            triggers = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger'"
            triggers = file.execute(triggers).fetchall()
            drops = "".join(f"DROP TRIGGER {name};" for name, _ in triggers)
            creates = "".join(f"{sql};" for _, sql in triggers)
            file.executescript(
                f"PRAGMA ignore_check_constraints = ON; BEGIN; {drops}{script};{creates} COMMIT"
            )

    return edit


def test_honest_books_pass(books, casino, casino_json):
    assert casino_json("audit") == {"ok": True, "faults": [], "entries": 7, "hands": 4, "runs": 1}
    assert "passed" in casino("audit")[1]


FORGERIES = {
    "UPDATE hand SET payout_cents = 26000 WHERE id = 1": "hand 1 records a payout of $260.00",
    "UPDATE hand SET cards = 52, payout_cents = 26000 WHERE id = 2": "hand 2 records 52 cards",
    "UPDATE hand SET price_cents = 100 WHERE id = 1": "stake of $1.00, but $50.00 is posted",
    "UPDATE hand SET moves = 'd rf wf wf wf wf' WHERE id = 1": "hand 1 has an illegal move",
    "UPDATE hand SET moves = 'd zz' WHERE id = 3": "hand 3 has an illegal move, 'zz' at move 2",
    "UPDATE hand SET deal = 9 WHERE id = 2": "hand 2 has a pack that does not match its deal",
    "UPDATE hand SET pack = substr(pack, 4) WHERE id = 2": "hand 2 has a pack with a card missing",
    "UPDATE hand SET rules = '[' WHERE id = 2": "hand 2 is damaged",
    "UPDATE hand SET mode = 'practice' WHERE id = 2": "hand 2 is not staked, yet a stake",
    "UPDATE hand SET player_id = 1 WHERE id = 2": "hand 2 has its stake posted to another player",
    "UPDATE hand SET settled = NULL, cards = NULL, payout_cents = NULL": "1 is open, yet a payout",
    "DELETE FROM hand WHERE id = 3": "hand 3 has been deleted",
    "DELETE FROM hand WHERE id = 4": "entry 6 belongs to a row of hand that is gone",
    "DELETE FROM posting WHERE id = 4": "entry 2 (stake of hand 1) should have 2 postings",
    "DELETE FROM posting WHERE entry_id = 5": "hand 2 has no posting for its payout",
    "DELETE FROM posting WHERE entry_id = 7; DELETE FROM entry WHERE id = 7": "entry 7 has been",
    "UPDATE posting SET cents = 100001 WHERE id = 1": "its postings add up to $0.01",
    "UPDATE posting SET cents = 2 * cents WHERE entry_id = 1": "posting 1 leaves Ada with $1,000",
    "UPDATE posting SET cents = -cents WHERE entry_id = 7": "moves $10.00 the wrong way",
    "UPDATE posting SET account_id = 1 WHERE id = 14": "entry 7 (withdrawal) is posted to the",
    "UPDATE posting SET balance_cents = -1 WHERE id = 13": "leaves Ada overdrawn",
    "UPDATE posting SET cents = 'many' WHERE id = 1": "the check could not be finished",
    "UPDATE run SET hands = 4": "run 1 has 4 hands, but 'greedy' tallies 3",
    "UPDATE joint SET counts = '[[3]]'": "run 1 has a joint histogram that disagrees",
    "DELETE FROM tally": "run 1 is damaged",
    "DELETE FROM drill_try WHERE id = 2": "drill_try 2 has been deleted",
    "UPDATE drill_try SET created = 'then'": "drill try 1 is damaged",
    "UPDATE drill_try SET move = 32 WHERE id = 1": "try 1 is at a move that hand 1 does not have",
    "UPDATE drill_try SET hand_id = 4 WHERE id = 1": "hand 4, which its player has not settled",
    "UPDATE drill_try SET player_id = 1 WHERE id = 1": "hand 1, which its player has not settled",
}


@pytest.mark.parametrize(("forgery", "fault"), FORGERIES.items())
def test_each_forgery_is_named(books, tamper, casino, forgery, fault):
    tamper(forgery)
    status, out, _ = casino("audit")
    assert status == 1
    assert fault in out
    assert "guards:" not in out


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM drill_try",
        "UPDATE drill_try SET solved = 0",
        "REPLACE INTO drill_try VALUES (2, '', 3, NULL, NULL, 'x', 0)",
        "INSERT INTO drill_try VALUES (3, '', 3, 4, 1, NULL, 0)",
        "INSERT INTO drill_try VALUES (3, '', 1, 1, 1, NULL, 0)",
        "INSERT INTO drill_try VALUES (3, '', 3, 1, 1, 'x', 0)",
        "INSERT INTO drill_try VALUES (3, '', 3, NULL, NULL, NULL, 0)",
    ],
)
def test_the_database_guards_the_tries_at_drills(books, sql, statement):
    with pytest.raises(sqlite3.IntegrityError):
        sql(statement)
    sql("INSERT INTO drill_try VALUES (3, '', 3, 1, 1, NULL, 0)")


def test_dropped_changed_and_added_triggers_are_named(books, sql):
    sql("DROP TRIGGER posting_no_delete")
    sql("DROP TRIGGER entry_no_update")
    sql("CREATE TRIGGER entry_no_update BEFORE UPDATE ON entry BEGIN SELECT 1; END")
    sql("CREATE TRIGGER skim AFTER INSERT ON entry BEGIN SELECT 1; END")
    assert {fault.message for fault in audit(books).faults} == {
        "the trigger posting_no_delete has been dropped",
        "the trigger entry_no_update has been changed",
        "the trigger 'skim' has been added",
    }


def test_a_dropped_table_is_a_fault_not_a_crash(books, sql, casino):
    sql("DROP TABLE entry")
    status, out, _ = casino("audit")
    assert status == 1
    assert "the table entry has been dropped" in out


def test_faults_in_an_open_hand_give_nothing_away(books, tamper, casino):
    tamper("UPDATE hand SET deal = 987654322, moves = 'd w1 w1 w1 w1' WHERE id = 4")
    status, out, _ = casino("audit", "--json")
    mismatch, illegal = (fault["message"] for fault in json.loads(out)["faults"])
    assert status == 1
    assert mismatch == "hand 4 has a pack that does not match its deal number"
    assert illegal[:-1] == "hand 4 has an illegal move, 'w1' at move "


@pytest.mark.parametrize(
    ("forgery", "command"),
    [
        ("UPDATE posting SET balance_cents = 'x'", ["balance"]),
        ("UPDATE posting SET cents = x'ff'", ["history"]),
        ("UPDATE hand SET payout_cents = 'x'", ["history", "--hands"]),
        ("UPDATE hand SET pack = pack || CAST(x'ff' AS TEXT) WHERE id = 4", ["export", "hands"]),
        ("UPDATE tally SET name = x'ff'", ["runs"]),
    ],
)
def test_other_commands_meet_a_damaged_row_with_one_line(books, tamper, casino, forgery, command):
    top_cards = books.hands.current("Ada").pack[:8]
    tamper(forgery)
    status, _, err = casino(*command)
    assert status
    assert "damaged" in err
    assert top_cards not in err

"""Which files open as ledgers, and what happens to those that do not."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest
from alembic.script import ScriptDirectory
from sqlmodel import SQLModel

import casino
from casino import CasinoError
from casino.ledger import database as storage
from casino.ledger import ledger_file, migrations, open_ledger
from casino.ledger.audit import audit
from casino.ledger.migrations import FORMATS
from casino.stats.runs import FairTally

#: A ledger as each format's first release wrote it. These files never change.
DUMPS = Path(__file__).with_name("formats")


def restore(path, format):
    with closing(sqlite3.connect(path)) as file:
        file.executescript((DUMPS / f"{format}.sql").read_text(encoding="utf-8"))


def contents(folder):
    """Every file's bytes, but for the log's index, which any reader may rebuild."""
    files = [file for file in folder.rglob("*") if file.is_file()]
    return {file: file.name.endswith("-shm") or file.read_bytes() for file in files}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("write", [False, True])
def test_every_format_opens_with_its_runs_intact(ledger_path, a_run, sql, format, write):
    restore(ledger_path, format)
    before = contents(ledger_path.parent)
    with open_ledger(write=write) as ledger:
        assert ledger.runs.all() == [replace(a_run, id=1)]
        assert audit(ledger).faults == ()
        if write:
            assert ledger.accounts.deposit("Cy", 1).balance_cents == 1000_01
    assert sql("SELECT * FROM alembic_version") == [(FORMATS[-1] if write else format,)]
    assert write or contents(ledger_path.parent) == before


def test_a_fair_ceiling_of_format_0007_is_read_and_audited(ledger_path, sql):
    restore(ledger_path, "0007")
    text = '{"worlds":2,"all_seeing":{"4":5,"52":1},"card_drops":{"0":2,"512":1},"cent_drops":{},'
    sql(f"""UPDATE run SET fair = '{text}"loose":1}}'""")
    with open_ledger() as ledger:
        assert ledger.runs.load().fair == FairTally(
            worlds=2, all_seeing={4: 5, 52: 1}, card_drops={0: 2, 512: 1}, loose=1
        )
        assert audit(ledger).faults == ()
    for old, new, fault in ('"0":2', '"0":3', "a sample for each"), ("loose", "x", "damaged"):
        sql(f"UPDATE run SET fair = replace(fair, '{old}', '{new}')")
        with open_ledger() as ledger:
            assert fault in str(audit(ledger).faults)


@pytest.mark.parametrize(
    ("edit", "fault"),
    [("'$.rows[0][2][0]', 9", "a sample for each"), ("'$.rows[0][2][0]', 'x'", "damaged")],
)
def test_an_edited_row_of_a_fair_ceiling_is_a_fault(sql, edit, fault):
    casino.solve(rules="casino", fair=True, worlds=2, hands=2, seed=1, jobs=1, ledger=True)
    with open_ledger() as ledger:
        assert audit(ledger).faults == ()
    sql(f"UPDATE run SET fair = json_set(fair, {edit})")
    with open_ledger() as ledger:
        assert fault in str(audit(ledger).faults)


def test_the_books_of_format_0002_open_whole_and_play_on(ledger_path):
    restore(ledger_path, "0002")
    with open_ledger(write=True) as ledger:
        assert [(p.name, p.balance_cents) for p in ledger.accounts.balances()[0]] == [
            ("Ada", 94750),
            ("Zoë", 89600),
        ]
        assert [(hand.mode, hand.cards, len(hand.moves)) for hand in ledger.hands.all()] == [
            ("staked", 2, 30),
            ("practice", 7, 30),
            ("staked", None, 2),
        ]
        assert ledger.hands.settle(ledger.hands.current("ZOË")).hints == ((2, "d"),)
        assert audit(ledger).faults == ()


@pytest.mark.parametrize("format", FORMATS[:-1])
def test_an_upgrade_keeps_every_row_and_review(ledger_path, sql, format):
    restore(ledger_path, format)
    tables = sql(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'alembic_version'"
    )
    columns = {
        t: [c for (c,) in sql(f"SELECT name FROM pragma_table_info('{t}')")] for (t,) in tables
    }
    queries = [f"SELECT {', '.join(names)} FROM {table}" for table, names in columns.items()]
    before = list(map(sql, queries))
    open_ledger(write=True).close()
    for query, rows in zip(queries, before, strict=True):
        assert set(rows) <= set(sql(query)), query
    assert len(sql("SELECT * FROM review")) == (format >= "0006")


def test_the_tries_of_format_0009_are_read(ledger_path):
    restore(ledger_path, "0009")
    with open_ledger() as ledger:
        tries = [(str(each.drill), each.solved) for each in ledger.drills.tries("ada")]
    assert tries == [("hand-6-move-2", False), ("look-first", True)]


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        ("DELETE FROM entry WHERE id = 2", "belongs to a row of entry that is gone"),
        ("UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'entry'", "has been deleted"),
        ("UPDATE entry SET kind = 'gift' WHERE id = 1", "CHECK constraint failed"),
    ],
)
def test_rebuilding_a_table_hides_no_fault_from_the_audit(ledger_path, edit, fault):
    unguard = "DROP TRIGGER entry_no_delete; DROP TRIGGER entry_no_update"
    database(f"{unguard}; PRAGMA ignore_check_constraints = ON; {edit}", "0009")(ledger_path)
    with open_ledger() as ledger:
        found = str(audit(ledger).faults)
    assert fault in found and "entry_no_delete has been dropped" in found


def test_an_upgrade_keeps_every_row_and_guard(ledger_path, sql):
    restore(ledger_path, "0009")
    tables = sql("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'alem%'")
    before = {name: sql(f"SELECT * FROM {name}") for (name,) in tables}
    guards = set(sql("SELECT name FROM sqlite_master WHERE type = 'trigger'"))
    open_ledger(write=True).close()
    for name, rows in before.items():
        after = sql(f"SELECT * FROM {name}")
        assert rows and sorted(row[: len(rows[0])] for row in after) == sorted(rows), name
    assert guards < set(sql("SELECT name FROM sqlite_master WHERE type = 'trigger'"))


def test_the_list_of_formats_is_alembics():
    script = ScriptDirectory(str(Path(migrations.__file__).parent))
    assert tuple(step.revision for step in script.walk_revisions())[::-1] == FORMATS


def test_the_models_match_the_migrated_tables(ledger, sql):
    for name, table in SQLModel.metadata.tables.items():
        columns = sql(f"SELECT name, NOT \"notnull\", pk > 0 FROM pragma_table_info('{name}')")
        assert set(columns) == {(c.name, c.nullable, c.primary_key) for c in table.columns}


def test_an_upgrade_that_fails_half_way_leaves_the_old_format(ledger_path, sql):
    restore(ledger_path, "0001")
    sql("CREATE TABLE posting (in_the_way)")
    with pytest.raises(CasinoError, match="posting already exists"):
        open_ledger(write=True)
    assert sql("SELECT * FROM alembic_version") == [("0001",)]
    assert sql("SELECT name FROM sqlite_master WHERE name = 'account'") == []


def test_a_current_ledger_opens_without_alembic_or_numba(ledger):
    script = (
        "import sys; from casino.cli.app import run; run(['ledger', 'deposit', '1']); "
        "run(['ledger', 'balance']); print({'alembic', 'numba'} & sys.modules.keys())"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert done.stdout.splitlines()[-1] == b"set()"


def database(script, format=None):
    def make(path):
        if format:
            restore(path, format)
        with closing(sqlite3.connect(path)) as file:
            file.executescript(script)

    return make


def with_pending_log(path):
    """Another program's database, as it is left when that program is killed."""
    live = path.with_name("live")
    with closing(sqlite3.connect(live)) as file:
        file.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)")
        for suffix in ("", "-wal", "-shm"):
            Path(f"{path}{suffix}").write_bytes(Path(f"{live}{suffix}").read_bytes())


def spoiled(change, format="0002"):
    def make(path):
        restore(path, format)
        path.write_bytes(change(path.read_bytes()))

    return make


BAD_FILES = {
    "a folder": (Path.mkdir, "is a folder"),
    "text": (lambda path: path.write_text("my notes\n" * 200), "not an SQLite file"),
    "one byte": (lambda path: path.write_bytes(b"\n"), "not an SQLite file"),
    "foreign": (database("CREATE TABLE run (x)"), "another program's"),
    "foreign, marked": (database("PRAGMA application_id = 7"), "another program's"),
    "foreign, in WAL mode": (
        database("PRAGMA journal_mode = WAL; CREATE TABLE t (x)"),
        "another program's",
    ),
    "foreign, killed": (with_pending_log, "another program's"),
    "foreign, with Alembic": (
        database("CREATE TABLE alembic_version AS SELECT '0001' AS version_num"),
        "another program's",
    ),
    "newer": (database("UPDATE alembic_version SET version_num = '9999'", "0002"), "newer version"),
    "unversioned": (database("DELETE FROM alembic_version", "0002"), "damaged"),
    "cut short": (spoiled(lambda data: data[: len(data) // 2]), "damaged"),
    "garbled": (spoiled(lambda data: data.replace(b"TABLE tally", b"T\xffBLE tally")), "damaged"),
    "overwritten": (spoiled(lambda data: data[:4096].ljust(len(data), b"\xff")), "damaged"),
}


@pytest.mark.parametrize("kind", BAD_FILES)
@pytest.mark.parametrize("command", [["runs"], ["deposit", "5"]])
def test_a_bad_file_gets_one_line_and_is_left_untouched(ledger_path, casino, kind, command):
    make, cause = BAD_FILES[kind]
    make(ledger_path)
    before = contents(ledger_path.parent)
    status, out, err = casino(*command)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert contents(ledger_path.parent) == before


def test_an_old_ledger_with_a_bad_page_is_not_upgraded(ledger_path, casino):
    spoiled(lambda data: data[:-4096] + b"\xff" * 4096, "0001")(ledger_path)
    before = ledger_path.read_bytes()
    assert "damaged" in casino("deposit", 5)[2]
    assert ledger_path.read_bytes() == before


@pytest.mark.parametrize("path", ["missing/books.db", "x" * 300, os.devnull])
def test_a_path_that_cannot_hold_a_ledger_is_refused(tmp_path, casino, path):
    status, _, err = casino("deposit", 5, "--ledger", tmp_path / path)
    assert (status, err.count("\n")) == (2, 1)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="a folder's mode bits mean nothing on Windows")
@pytest.mark.parametrize("locked", ["file", "folder"])
def test_a_read_only_ledger_is_read_but_not_written(ledger_path, casino, casino_json, locked):
    casino("deposit", 5)
    (ledger_path if locked == "file" else ledger_path.parent).chmod(0o555)
    before = contents(ledger_path.parent)
    assert casino_json("balance")["players"][0]["balance"] == 1005
    assert casino_json("audit")["ok"]
    status, _, err = casino("deposit", 5)
    assert status == 2
    assert "cannot be written" in err
    assert contents(ledger_path.parent) == before


def test_on_windows_the_read_only_mark_binds_a_file_but_no_folder(ledger_path, monkeypatch):
    monkeypatch.setattr(ledger_file, "sys", SimpleNamespace(platform="win32"))
    ledger_path.touch()
    ledger_path.parent.chmod(0o555)  # how Python shows the mark there
    assert ledger_file._may_write(ledger_path)
    assert ledger_file._may_write(ledger_path.with_name("new.sqlite"))
    ledger_path.chmod(0o444)
    assert not ledger_file._may_write(ledger_path)


@pytest.mark.parametrize("command", ["balance", "history", "runs", "export", "audit"])
def test_reading_creates_no_ledger(tmp_path, casino, command):
    assert casino(command)[0] == 0
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["50% #1 é.db", "a=b&mode=memory"])
def test_an_empty_file_of_any_name_becomes_a_ledger(tmp_path, casino, casino_json, name):
    (tmp_path / name).touch()
    casino("deposit", 5, "--ledger", tmp_path / name)
    assert casino_json("balance", "--ledger", tmp_path / name)["cashier"] == -1005
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_the_data_folder_is_made_only_for_writing(tmp_path, monkeypatch):
    monkeypatch.setenv("CASINO_LEDGER", "")
    monkeypatch.setattr(
        ledger_file, "user_data_path", lambda *_, **__: tmp_path / "data" / "casino"
    )
    open_ledger().close()
    assert not list(tmp_path.iterdir())
    open_ledger(write=True).close()
    assert (tmp_path / "data" / "casino" / "ledger.sqlite").exists()


def test_the_position_of_format_0003_plays_on(ledger_path):
    restore(ledger_path, "0003")
    with open_ledger(write=True) as ledger:
        record = ledger.hands.settle(ledger.hands.current("Ada", staked=False))
        assert (record.replay(0).cards_home, record.moves, record.cards) == (2, ("d",), 2)
        assert audit(ledger).faults == ()


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\host\share\a b.sqlite"), "file:////host/share/a%20b.sqlite"),
        (PureWindowsPath(r"C:\books\50%#?.sqlite"), "file:///C:/books/50%25%23%3F.sqlite"),
    ],
)
def test_a_windows_path_never_becomes_the_host_of_an_address(path, uri):
    assert ledger_file._uri(path, "mode=ro") == f"{uri}?mode=ro"


def test_the_log_is_folded_only_while_no_one_can_write(ledger, ledger_path, monkeypatch):
    could_write = []

    def watch(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(ledger_path, timeout=0)) as other:
                try:
                    could_write.append(bool(other.execute("BEGIN IMMEDIATE")))
                except sqlite3.OperationalError:
                    could_write.append(False)

    def connect(address, plain=storage.connect):
        connection = plain(address)
        connection.set_trace_callback(watch)
        return connection

    monkeypatch.setattr(storage, "connect", connect)
    monkeypatch.setattr(storage, "LOG_BYTES", 100_000)
    with open_ledger(write=True) as books:
        for _ in range(60):
            books.accounts.deposit("Ada", 1)
        assert storage.log_size(ledger_path) < 200_000
        with books.database.reading() as session:
            ask = session.connection().exec_driver_sql
            settings = [
                ask(f"PRAGMA {key}").scalar() for key in ("wal_autocheckpoint", "fullfsync")
            ]
    assert (set(could_write), settings) == ({False}, [0, 1])

"""Finding a ledger, telling whether the file is one, and bringing it to the current format."""

import os
import sqlite3
import stat
import sys
import time
from contextlib import closing
from pathlib import Path, PurePath
from typing import Self
from urllib.parse import quote

from platformdirs import user_data_path

from casino.ledger.accounts import Accounts
from casino.ledger.database import (
    BUSY_SECONDS,
    MEMORY,
    Database,
    connect,
    damaged,
    error_code,
    log_size,
    not_sqlite,
    translating_errors,
    unwritable,
)
from casino.ledger.drill_store import DrillStore
from casino.ledger.hand_store import HandStore
from casino.ledger.migrations import FORMATS, upgrade
from casino.ledger.note_store import NoteStore
from casino.ledger.run_store import RunStore
from casino.support.errors import InputError, quoted
from casino.support.outputs import protect_ledger

#: Every format has these tables. Unlike a mark in the header, they survive an SQL dump.
_SIGNATURE = {"alembic_version", "run", "tally", "joint"}
_SMALLEST_DATABASE = 512


class Ledger:
    """An open ledger. It holds no lock between calls, and any thread may use it."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.path = database.path
        #: False when a ledger that is not there yet is read as an empty one.
        self.exists = self.path.exists()
        self.runs = RunStore(database)
        self.accounts = Accounts(database)
        self.hands = HandStore(database, is_default=self.is_default)
        self.notes = NoteStore(database)
        self.drills = DrillStore(database)

    @property
    def is_default(self) -> bool:
        """Whether a command finds it without `--ledger`."""
        return self.path == locate(None)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def default_path() -> Path:
    return user_data_path("canfield-casino", appauthor=False) / "ledger.sqlite"


def locate(path: str | Path | None) -> Path:
    """Resolve the ledger's real path, and keep outputs off it, though it may not exist yet."""
    if path is None:
        path = os.environ.get("CASINO_LEDGER") or default_path()
    file = os.path.realpath(os.path.expanduser(path))  # noqa: PTH111 (never raises)
    protect_ledger(file)
    return Path(file)


def open_ledger(path: str | Path | None = None, *, write: bool = False) -> Ledger:
    """Open the ledger at `path`, or at `CASINO_LEDGER`, or in the user's data folder.

    With `write` it is created or upgraded as needed. Without, nothing on disk changes: a missing
    ledger reads as empty, and an older one is upgraded in memory.
    """
    file = locate(path)
    try:
        if file.parent == Path(os.path.realpath(default_path().parent)):
            if write:
                file.parent.mkdir(parents=True, exist_ok=True)
        elif not file.parent.is_dir():
            raise InputError(
                f"there is no folder {file.parent} for the ledger; "
                "create it, or give --ledger another path"
            )
        _check_file(file)
        with translating_errors(file):
            return Ledger(_open_to_write(file) if write else _open_to_read(file))
    except OSError as error:
        raise InputError(
            f"the ledger {file} cannot be opened ({error.strerror}); give --ledger another path"
        ) from error


def _check_file(path: Path) -> None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return
    if stat.S_ISDIR(status.st_mode):
        raise InputError(
            f"{path} is a folder; give --ledger a file, such as {path / 'ledger.sqlite'}"
        )
    # SQLite would take a file of one byte for an empty database, and write over it.
    if not stat.S_ISREG(status.st_mode) or 0 < status.st_size < _SMALLEST_DATABASE:
        raise not_sqlite(path)
    if not os.access(path, os.R_OK):
        raise InputError(
            f"the ledger {path} cannot be read; allow it, or give --ledger another path"
        )


def _open_to_write(path: Path) -> Database:
    if not _may_write(path):
        raise unwritable(path)
    found = _format(path, _inspection_uri(path)) if path.exists() else None
    database = Database(path, _uri(path, "mode=rwc"), writable=True)
    if found not in (None, FORMATS[-1]):
        _check_pages(database)
    _use_write_ahead_log(database.uri)
    if found != FORMATS[-1]:
        upgrade(database)
    return database


def _open_to_read(path: Path) -> Database:
    if not path.exists():
        return in_memory(path)
    uri = _inspection_uri(path)
    try:
        found = _format(path, uri)
    except sqlite3.OperationalError as error:
        # A full disk has no room for the log's index, and with no log none is needed.
        if error_code(error) not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR) or log_size(path):
            raise
        uri = _uri(path, "immutable=1")
        found = _format(path, uri)
    if found != FORMATS[-1]:
        return in_memory(path, copy_of=uri)
    if log_size(path) and _may_write(path):
        uri = _uri(path, "mode=rw")  # so that, if last to close, it clears the log away
    return Database(path, uri, writable=False)


def in_memory(path: Path, copy_of: str | None = None) -> Database:
    """Make a read-only ledger in the current format: an empty one, or a copy of an older one."""
    database = Database(path, MEMORY, writable=True)
    if copy_of is not None:
        with closing(connect(copy_of)) as source:
            database.load(source)
    upgrade(database)
    database.writable = False
    return database


def _uri(path: PurePath, options: str) -> str:
    """Write a path as a URI for SQLite, which takes no host: a share is `file:////host/share`."""
    name = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{'' if name.startswith('/') else '/'}{name}?{options}"


def _inspection_uri(path: Path) -> str:
    """Choose a URI that reads a database without changing it or leaving files beside it."""
    if log_size(path):
        return _uri(path, "mode=ro")  # a writable connection would fold the log into it
    return _uri(path, "mode=rw" if _may_write(path) else "immutable=1")


def _may_write(path: Path) -> bool:
    """Whether the file and its folder, which SQLite needs for its log, may be written.

    A read-only mark binds the superuser as well. Windows does not honour that mark on a folder, and
    sets it on ones such as Documents.
    """
    places = [path] * path.exists() + [path.parent] * (sys.platform != "win32")
    return all(os.access(place, os.W_OK) and place.stat().st_mode & 0o222 for place in places)


def _format(path: Path, uri: str) -> str | None:
    """Read the ledger's format, or None for a database with nothing in it yet."""
    with closing(connect(uri)) as connection:
        connection.execute("BEGIN")
        names = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        if not names and connection.execute("PRAGMA application_id").fetchone() == (0,):
            return None
        if not names >= _SIGNATURE:
            raise InputError(f"{path} is another program's database; give --ledger another path")
        (found,) = connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()
    if found is None:
        raise damaged(path, "it does not say which format it has")
    if found not in FORMATS:
        raise InputError(
            f"the ledger {path} is from a newer version (format {quoted(found)}, and this one "
            f"reads up to {FORMATS[-1]}); upgrade canfield-casino, or give --ledger another path"
        )
    return str(found)


def _check_pages(database: Database) -> None:
    """Refuse a damaged file, on which an upgrade must not build."""
    with closing(connect(database.uri)) as connection:
        (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise damaged(database.path, verdict)


def _use_write_ahead_log(uri: str) -> None:
    """Let readers and a writer work at once.

    The switch cannot be part of a transaction, and when two first starts race for it SQLite
    fails one at once rather than wait, so it is tried again.
    """
    deadline = time.monotonic() + BUSY_SECONDS
    with closing(connect(uri)) as connection:
        while True:
            try:
                connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

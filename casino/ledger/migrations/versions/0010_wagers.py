"""Wagers that depend on the play: their terms, what happened in a hand or a run, and fees."""

from alembic import op

revision = "0010"
down_revision = "0009"

# A hand has one stake and one payout, but may have several instalments and redeals.
ENTRY = """CREATE TABLE entry (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    created TEXT NOT NULL,
    kind TEXT NOT NULL,
    hand_id INTEGER REFERENCES hand (id),
    number INTEGER NOT NULL DEFAULT 0,
    CONSTRAINT entry_once_a_hand UNIQUE (hand_id, kind, number),
    CONSTRAINT entry_kind CHECK (
        kind IN ('deposit', 'withdrawal', 'stake', 'instalment', 'redeal', 'payout')),
    CONSTRAINT entry_hand CHECK ((kind IN ('deposit', 'withdrawal')) = (hand_id IS NULL)),
    CONSTRAINT entry_number CHECK (typeof(number) = 'integer' AND CASE kind
        WHEN 'instalment' THEN number IN (2, 3) WHEN 'redeal' THEN number > 0 ELSE number = 0 END)
)"""
TALLY = """CREATE TABLE tally (
    run_id INTEGER NOT NULL REFERENCES run (id),
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    params TEXT NOT NULL,
    spec TEXT NOT NULL,
    source_hash TEXT NOT NULL,
    histogram TEXT NOT NULL,
    circled INTEGER NOT NULL,
    stakes TEXT NOT NULL DEFAULT 'none',
    outcomes TEXT,
    PRIMARY KEY (run_id, position),
    CONSTRAINT tally_circled CHECK (typeof(circled) = 'integer' AND circled >= 0),
    CONSTRAINT tally_stakes CHECK (stakes IN ('none', 'terms', 'shape', 'pays', 'all'))
)"""
#: The least that each count of a hand may be. They are NULL at a flat wager.
COUNTS = {"redeals": 0, "suits": 0, "instalments": 1}


def rebuild(table: str, definition: str, columns: str) -> None:
    """Give a table new constraints, which SQLite cannot alter in place.

    Its rows, its triggers and its last number are carried over as they are, faults and all, so that
    the audit finds afterwards what it would have found before.
    """
    run = op.get_bind().exec_driver_sql
    attached = "SELECT sql FROM sqlite_master WHERE tbl_name = ? AND type != 'table' AND sql > ''"
    statements = run(attached, (table,)).scalars().all()
    last_number = run("SELECT name, seq FROM sqlite_sequence WHERE name = ?", (table,)).first()
    run(f"CREATE TABLE old_rows AS SELECT {columns} FROM {table}")
    run(f"DROP TABLE {table}")
    run(definition)
    run(f"INSERT INTO {table} ({columns}) SELECT {columns} FROM old_rows")
    run("DROP TABLE old_rows")
    run("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
    if last_number:
        run("INSERT INTO sqlite_sequence VALUES (?, ?)", tuple(last_number))
    for statement in statements:
        # The guard `entry_no_replace` names the columns that must be unique.
        run(statement.replace("kind = NEW.kind)", "kind = NEW.kind AND number = NEW.number)"))


def upgrade() -> None:
    for table in ("run", "hand"):
        op.execute(f"ALTER TABLE {table} ADD COLUMN play_terms TEXT")
    op.execute(
        "CREATE TRIGGER hand_keeps_its_terms BEFORE UPDATE ON hand\n"
        "WHEN NEW.play_terms IS NOT OLD.play_terms\n"
        "BEGIN SELECT RAISE(ABORT, 'the deal and the terms of a hand never change'); END"
    )
    for name, least in COUNTS.items():
        op.execute(
            f"ALTER TABLE hand ADD COLUMN {name} INTEGER CONSTRAINT hand_{name} "
            f"CHECK (typeof({name}) IN ('integer', 'null') AND {name} >= {least})"
        )
    op.execute("ALTER TABLE joint ADD COLUMN outcomes TEXT")

    lenient = ("defer_foreign_keys", "ignore_check_constraints")
    for pragma in lenient:
        op.execute(f"PRAGMA {pragma} = ON")
    rebuild("entry", ENTRY, "id, created, kind, hand_id")
    kept = "run_id, position, name, kind, params, spec, source_hash, histogram, circled, stakes"
    rebuild("tally", TALLY, kept)
    for pragma in lenient:
        op.execute(f"PRAGMA {pragma} = OFF")

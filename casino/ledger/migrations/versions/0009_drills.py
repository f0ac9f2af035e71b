"""Each player's tries at drills, from which the schedule follows."""

from alembic import op

revision = "0009"
down_revision = "0008"

APPEND_ONLY = "the tries at drills are append-only"
#: Each trigger's event, when it refuses, and its message.
GUARDS = {
    "no_replace": ("INSERT", "EXISTS (SELECT 1 FROM drill_try WHERE id = NEW.id)", APPEND_ONLY),
    "no_delete": ("DELETE", "1", APPEND_ONLY),
    "no_update": ("UPDATE", "1", APPEND_ONLY),
    "own_hand": (
        "INSERT",
        """NEW.hand_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM hand
    WHERE id = NEW.hand_id AND player_id = NEW.player_id AND settled IS NOT NULL)""",
        "a drill comes from a hand that its player has settled",
    ),
}


def upgrade() -> None:
    op.execute("""CREATE TABLE drill_try (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    created TEXT NOT NULL,
    player_id INTEGER NOT NULL REFERENCES account (id),
    hand_id INTEGER REFERENCES hand (id),
    move INTEGER CHECK (move > 0),
    lesson TEXT,
    solved BOOLEAN NOT NULL CHECK (solved IN (0, 1)),
    CHECK ((hand_id IS NULL) = (move IS NULL) AND (hand_id IS NULL) != (lesson IS NULL))
)""")
    op.execute("CREATE INDEX drill_try_by_player ON drill_try (player_id)")
    for name, (event, when, message) in GUARDS.items():
        op.execute(
            f"CREATE TRIGGER drill_try_{name} BEFORE {event} ON drill_try\nWHEN {when}\n"
            f"BEGIN SELECT RAISE(ABORT, '{message}'); END"
        )

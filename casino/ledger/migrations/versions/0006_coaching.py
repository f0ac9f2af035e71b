"""Reviews of hands, and what each player prefers. A hand may now have the mode 'match'."""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.execute("""CREATE TABLE review (
    hand_id INTEGER NOT NULL PRIMARY KEY REFERENCES hand (id),
    version TEXT NOT NULL,
    findings TEXT NOT NULL
)""")
    op.execute("""CREATE TABLE preference (
    player_id INTEGER NOT NULL PRIMARY KEY REFERENCES account (id),
    auto BOOLEAN NOT NULL
)""")

"""A practice hand may start at a position, and a run keeps how its packs file was read."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.execute("ALTER TABLE run ADD COLUMN packs_form TEXT")
    op.execute(
        "ALTER TABLE hand ADD COLUMN position TEXT "
        "CONSTRAINT hand_staked_from_the_deal CHECK (position IS NULL OR mode != 'staked')"
    )
    op.execute(
        "CREATE TRIGGER hand_keeps_its_position BEFORE UPDATE ON hand\n"
        "WHEN NEW.position IS NOT OLD.position\n"
        "BEGIN SELECT RAISE(ABORT, 'the deal and the terms of a hand never change'); END"
    )

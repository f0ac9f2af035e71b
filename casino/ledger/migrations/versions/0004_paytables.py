"""A paytable may pay by tiers or by count, and a tally says how much of it the policy looked at."""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table in ("run", "hand"):
        op.execute(
            f"ALTER TABLE {table} ADD COLUMN pay_steps TEXT "
            f"CONSTRAINT {table}_one_kind_of_pay CHECK (pay_steps IS NULL OR per_card_cents = 0)"
        )
    op.execute(
        "CREATE TRIGGER hand_keeps_its_pay BEFORE UPDATE ON hand\n"
        "WHEN NEW.pay_steps IS NOT OLD.pay_steps\n"
        "BEGIN SELECT RAISE(ABORT, 'the deal and the terms of a hand never change'); END"
    )
    # No earlier release told a policy the paytable.
    op.execute(
        "ALTER TABLE tally ADD COLUMN stakes TEXT NOT NULL DEFAULT 'none' "
        "CONSTRAINT tally_stakes CHECK (stakes IN ('none', 'shape', 'pays', 'all'))"
    )

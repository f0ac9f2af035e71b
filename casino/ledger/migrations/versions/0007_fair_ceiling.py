"""A run may hold the samples of a fair ceiling."""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.execute("ALTER TABLE run ADD COLUMN fair TEXT")

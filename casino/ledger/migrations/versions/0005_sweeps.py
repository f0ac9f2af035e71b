"""A run may be one of several games that were begun together."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.execute("ALTER TABLE run ADD COLUMN sweep TEXT")

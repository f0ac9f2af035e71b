"""The ledger's formats: Alembic revisions in versions/, which never change once released.

To add a format:

1. Write a revision, add it to `FORMATS`, and match it in `schema.py`. The audit compares a ledger
   with the text of the revisions, so never edit a released one.
2. Keep `run`, `tally`, `joint` and `alembic_version`, by which a ledger is recognised.
3. Avoid Alembic's batch mode, which rebuilds a table and drops its triggers.
4. Add a small SQL dump to `tests/ledger/formats/`. The tests open every dump there.
"""

from pathlib import Path

from casino.ledger.database import Database

#: Oldest first. Listed here so that opening a current ledger need not import Alembic.
FORMATS = ("0001", "0002", "0003", "0004", "0005", "0006", "0007", "0008", "0009", "0010")


def upgrade(database: Database) -> None:
    """Upgrade in one write transaction.

    Of several first starts, one does the work and the others then find it done; a start that is
    killed leaves the old format whole.
    """
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with database.writing() as session:
        config.attributes["connection"] = session.connection()
        command.upgrade(config, FORMATS[-1])

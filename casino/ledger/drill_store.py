"""Storing tries at drills. They hold no cards, and the schedule is worked out from them."""

from datetime import datetime

from sqlmodel import col, select

from casino.ledger import accounts, columns
from casino.ledger.database import Database
from casino.ledger.records import DrillKey, DrillTry
from casino.ledger.schema import DrillTryRow


class DrillStore:
    """Saves and reads each player's tries."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def tries(self, player: str) -> list[DrillTry]:
        """List a player's tries, oldest first. A new player has none."""
        with self._database.reading() as session:
            if not (account := accounts.find(session, player)):
                return []
            query = select(DrillTryRow).where(DrillTryRow.player_id == account.id)
            return list(map(read_try, session.exec(query.order_by(col(DrillTryRow.id)))))

    def save(self, player: str, tried: DrillTry) -> None:
        """Record a try, and open the player's account if there is none."""
        with self._database.writing() as session:
            account, _ = accounts.find_or_open(session, player)
            session.add(
                DrillTryRow(
                    created=columns.to_stamp(tried.at),
                    player_id=account.id,
                    hand_id=tried.drill.hand,
                    move=tried.drill.move,
                    lesson=tried.drill.lesson,
                    solved=tried.solved,
                )
            )


def read_try(row: DrillTryRow) -> DrillTry:
    with columns.decoding(f"drill try {row.id}", row):
        key = DrillKey(row.hand_id, row.move, row.lesson)
        return DrillTry(key, datetime.fromisoformat(row.created), row.solved)

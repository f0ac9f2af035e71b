"""The samples of a limit for fair play, as a CSV file that a reader can check."""

import csv
from pathlib import Path

from casino.stats.runs import PARTS_OF_A_CARD, FairSample, FairTally


def figures(number: int, row: FairSample, tally: FairTally) -> dict[str, float]:
    """Return a sample's columns. Its means are in cards."""
    seeing = sum(cards * weight for cards, weight in enumerate(row.weights)) / tally.worlds
    return {
        "sample": number,
        "deal": row.deal,
        "worlds": row.worlds,
        "loose": int(row.is_loose),
        "plain_mean": round(row.plain_cards / tally.deals_each, 4),
        "all_seeing_mean": round(seeing, 4),
        "drop": round(row.card_drop / PARTS_OF_A_CARD, 4),
    } | ({} if row.cent_drop is None else {"drop_in_dollars": row.cent_drop / 100})


def write(tally: FairTally, path: Path) -> None:
    rows = [figures(number, row, tally) for number, row in enumerate(tally.rows, 1)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)

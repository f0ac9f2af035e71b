"""The drills that every player starts with, read from first_set.toml in their order."""

import tomllib
from pathlib import Path

from casino.drills.drill import Drill
from casino.game.cards import Move
from casino.ledger.records import DrillKey
from casino.position.hand import View

FILE = Path(__file__).with_suffix(".toml")


def first_set() -> list[Drill]:
    """Return them from easy to hard."""
    return [
        Drill(
            key=DrillKey(lesson=name),
            view=View.parse(entry["position"]),
            kind=entry["kind"],
            plan=tuple(map(Move.parse, entry["plan"].split())),
            wrong=tuple(map(Move.parse, entry["tempting"].split())),
            lesson=entry["lesson"],
            rule=entry.get("rule", 0),
            tracking=entry.get("tracking", False),
        )
        for name, entry in tomllib.loads(FILE.read_text("utf-8")).items()
    ]

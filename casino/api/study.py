"""The published study's runs, each a JSON file, as results to reprice and report on."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path
from typing import Any, overload

from casino.api import arguments
from casino.api.results import Result, Results
from casino.game.paytable import Paytable
from casino.game.rules import PRESETS, Rules
from casino.inputs.rules import RulesLike
from casino.stats import outcomes
from casino.stats.analysis import analyse
from casino.stats.runs import Deals, FairTally, Run, Tally
from casino.support.errors import InputError, suggest
from casino.support.outputs import protect

_PACKAGE = Path(__file__).parents[1]
#: A wheel carries them inside the package; a checkout has them beside the study.
TALLIES = _PACKAGE / "_study"
TALLIES = TALLIES if TALLIES.is_dir() else _PACKAGE.parent / "reports" / "tallies"
#: Their folder for games that were played at a wager of their own, and not a flat one.
WAGER = "wager"


@overload
def study(rules: RulesLike) -> Result: ...  # type: ignore[overload-overlap]
@overload
def study(rules: Iterable[RulesLike] | None = None) -> Results: ...
def study(rules: RulesLike | Iterable[RulesLike] | None = None) -> Result | Results:
    """The study's hands of one game, of a list of games, or of all at the flat wager.

    Nothing is played. The hands of `bsd` were played at its own wager.
    """
    files = study_files(TALLIES)
    names = list(files) if rules is None else [game.name for game in arguments.read_games(rules)]
    files |= study_files(TALLIES / WAGER)
    for name in names:
        if name not in files:
            raise InputError(f"the study did not play {name}; {suggest(name, files)}")
    games = [analyse(list(map(read_run, files[name]))) for name in names]
    return Result(games[0]) if isinstance(rules, RulesLike) else Results(games)


def study_files(folder: Path) -> dict[str, list[Path]]:
    """Find the tallies by preset. Each is named for that and its part: `casino-fast.json`."""
    files = sorted(folder.glob("*.json"))
    found = {name: [f for f in files if f.stem.rpartition("-")[0] == name] for name in PRESETS}
    return {name: some for name, some in found.items() if some}


def read_run(path: Path) -> Run:
    """Read a run from its file. It gets no number, which would pass for one of a ledger."""
    protect(path, "a tally of the study")
    fields = json.loads(path.read_text(encoding="utf-8"))
    fields |= {
        "id": None,
        "published": True,
        "created": datetime.fromisoformat(fields["created"]),
        "rules": Rules(**fields["rules"]),
        "paytable": Paytable(**fields["paytable"]),
        "deals": Deals(**fields["deals"]),
        "tallies": tuple(map(_read_tally, fields["tallies"])),
        "joints": {(i, j): {(a, b): n for a, b, n in cells} for i, j, cells in fields["joints"]},
        "gaps": {(i, j): dict(cells) for i, j, cells in fields.get("gaps", ())},
        "fair": FairTally.from_json(fields["fair"]) if fields.get("fair") else None,
    }
    return Run(**fields)


def _read_tally(fields: dict[str, Any]) -> Tally:
    kept = outcomes.from_text(fields["outcomes"]) if fields.get("outcomes") else None
    return replace(Tally(**fields), histogram=tuple(fields["histogram"]), outcomes=kept)


def run_as_json(run: Run) -> str:
    """Write a run as JSON. Counts are lists of rows, since JSON's keys cannot be numbers."""
    fields: dict[str, Any] = asdict(replace(run, joints={}, gaps={}, fair=None))
    del fields["published"]
    fields["created"] = run.created.isoformat(timespec="seconds")
    fields["joints"] = [
        (*pair, sorted((*cards, hands) for cards, hands in joint.items()))
        for pair, joint in sorted(run.joints.items())
    ]
    fields["gaps"] = [(*pair, sorted(gaps.items())) for pair, gaps in sorted(run.gaps.items())]
    for tally in fields["tallies"]:
        kept = tally.pop("outcomes")
        tally |= {} if kept is None else {"outcomes": outcomes.to_text(kept)}
    if run.fair:
        fair = vars(run.fair).items()
        fields["fair"] = {k: sorted(v.items()) if isinstance(v, Mapping) else v for k, v in fair}
    return json.dumps(fields, separators=(",", ":")) + "\n"

"""The file that lists every hand: `deal,policy,cards`, in deal order.

A wager that depends on the play adds the rest of each settled outcome, and its outlay and payout.
"""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import islice, starmap
from pathlib import Path
from typing import IO

from casino.game.outcome import Outcome
from casino.game.paytable import plain_dollars
from casino.simulation.job import Batch
from casino.stats.outcomes import decode_outcome, pack
from casino.stats.runs import Run
from casino.support.errors import InputError
from casino.support.outputs import escape_formula

_COLUMNS = ("deal", "policy", "cards")
_FURTHER_COLUMNS = ("redeals", "suits", "instalments", "outlay", "payout")


class PerHandWriter:
    """Appends each batch's rows to the open file."""

    def __init__(self, file: IO[bytes], run: Run) -> None:
        self._file, self._run = file, run
        self._is_flat = not run.paytable.depends_on_play
        self.header = _row(*_COLUMNS, *(() if self._is_flat else _FURTHER_COLUMNS)).encode()
        #: What follows the deal's number, by tally and by the code of an outcome.
        self._endings = [cache(partial(self._ending, tally.name)) for tally in run.tallies]

    def write(self, batch: Batch) -> None:
        width = len(self._endings)
        parts = [""] * (2 * width * len(batch.numbers))
        deals = list(map(str, batch.numbers))
        for i, (ending, codes) in enumerate(zip(self._endings, batch.outcomes, strict=True)):
            parts[2 * i :: 2 * width] = deals
            parts[2 * i + 1 :: 2 * width] = map(ending, codes.tolist())
        self._file.write("".join(parts).encode())
        # The file must never hold fewer hands than the ledger, even after a kill.
        self._file.flush()

    def skip(self, run: Run) -> bool:
        """Read past the hands that the run has recorded, and say whether they are all there."""
        if self._file.readline(len(self.header)) != self.header:
            return False
        last = next(islice(self._file, run.hands * len(run.tallies) - 1, None), b"")
        deal, comma, ending = last.decode(errors="replace").partition(",")
        if run.deals.first is not None and deal != str(run.deals.first + run.hands - 1):
            return False
        last_tally = run.tallies[-1]
        outcomes = last_tally.outcomes or map(Outcome, range(run.rules.cards + 1))
        return comma + ending in map(self._endings[-1], starmap(pack, outcomes))

    def _ending(self, name: str, code: int) -> str:
        paytable, decks = self._run.paytable, self._run.rules.decks
        outcome = paytable.settled(decode_outcome(code), decks)
        if self._is_flat:
            return _row("", escape_formula(name), outcome.cards)
        amounts = paytable.outlay(outcome, decks), paytable.winnings(outcome, decks)
        return _row("", escape_formula(name), *outcome, *map(plain_dollars, amounts))


@contextmanager
def open_per_hand(path: Path, run: Run) -> Iterator[PerHandWriter]:
    """Start the file or, for a resumed run, go on where its recorded hands end.

    Rows past that point are written over, with the same bytes. Cutting them off first would leave
    a hole under anyone else who is resuming the run.
    """
    if path.suffix.lower() in (".py", ".toml"):
        raise InputError(f"--per-hand writes CSV, and would overwrite {path}; name a .csv file")
    try:
        file = path.open("r+b" if run.hands else "wb")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; check --per-hand") from None
    with file:
        per_hand = PerHandWriter(file, run)
        if not run.hands:
            file.write(per_hand.header)
        elif not per_hand.skip(run):
            raise InputError(
                f"{path} does not list the first {run.hands:,} hands of run {run.id}; "
                "give the file that the run began, or leave out --per-hand"
            )
        yield per_hand


def _row(*cells: object) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue()

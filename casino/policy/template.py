"""The templates from which `casino policies new` writes a policy file."""

import re
from pathlib import Path

from casino.policy.catalog import available_policies
from casino.support.errors import InputError, quoted

_PLAIN = '''\
"""Send cards home, empty the reserve, join piles, and only then use the waste.

This docstring is what `casino policies` shows, so state your idea here.
"""

from casino import Move, View


class Player:
    """One is made for each hand. Its arguments are the parameters: `--policy NAME:patience=2`."""

    def __init__(self, patience: int = 1) -> None:
        self.patience = patience
        self.idle_passes = 0

    def choose(self, view: View) -> Move | None:
        """The next move, or None to stop and be paid."""
        best = max(view.legal_moves(), key=lambda move: score(view, move), default=None)
        if best is None or score(view, best) < 0:
            return None
        if best.source != "d":
            self.idle_passes = 0
        elif not view.stock:  # `d` would turn the waste over
            self.idle_passes += 1
        # Under a wager with fees, such as `--paytable bsd`, a move costs `view.price_of(best)`
        # cents, and `view.paytable.outlay(view.outcome, view.rules.decks)` have been paid.
        return best if self.idle_passes <= self.patience else None


def score(view: View, move: Move) -> int:
    """How much a move is liked. One below 0 is never played."""
    if move.target == "f":
        return 4
    if move.source == "r":
        return 3
    if move.source.isdigit():  # a part of a pile could go to and fro for ever
        return 2 if move.count == len(view.piles[int(move.source) - 1]) else -1
    return {"w": 1, "d": 0}.get(move.source, -1)  # and so could a card that is taken back
'''

_COMPILED = '''\
"""Send cards home, empty the reserve, join piles, and only then use the waste.

This docstring is what `casino policies` shows, so state your idea here.
"""

from casino.policy.compiled import (
    DRAW,
    FOUNDATION,
    HOME,
    RESERVE,
    STOP,
    WASTE,
    Mind,
    Table,
    compiled,
    face_up,
    helper,
    list_moves,
    passes_in_vain,
    unpack,
)


@compiled(patience=1)  # keywords are the parameters: `--policy NAME:patience=2`
def choose(view: Table, mind: Mind) -> int:
    """The next move, or STOP to be paid."""
    patience = mind.params[0]
    best, best_score = STOP, -1
    for i in range(list_moves(view, mind.moves)):
        liking = score(view, mind.moves[i])
        if liking > best_score:
            best, best_score = mind.moves[i], liking
    # Under a wager with fees, such as `--paytable bsd`, turning the waste over costs
    # `mind.redeal_fee` cents. `instalments_due(view)` of the three `mind.instalments` are paid.
    if best == DRAW and passes_in_vain(view) >= patience:
        return STOP
    return best


@helper
def score(view: Table, move: int) -> int:
    """How much a move is liked. One below 0 is never played."""
    source, target, count = unpack(move)
    if target == HOME:
        return 4
    if source == RESERVE:
        return 3
    if source < view.piles:  # a part of a pile could go to and fro for ever
        return 2 if count == face_up(view, source) else -1
    if source == FOUNDATION:  # and so could a card that is taken back
        return -1
    return 1 if source == WASTE else 0
'''


def write_policy(name: str, *, compiled: bool) -> Path:
    """Write a working policy into ./policies, where it is found by name. Nothing is overwritten."""
    plain = re.sub(r"[\s_]+", "-", name.strip().lower().removesuffix(".py"))
    if not re.fullmatch(r"[^\W_][\w-]{0,59}", plain):
        raise InputError(
            f"a policy cannot be named {quoted(name)}; "
            "use up to 60 letters, digits and hyphens, such as my-idea"
        )
    if taken := available_policies().get(plain):
        raise InputError(f"there is already a policy named {plain}, in {taken}; pick another name")
    path = Path("policies", plain.replace("-", "_") + ".py")
    try:
        path.parent.mkdir(exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write((_COMPILED if compiled else _PLAIN).replace("NAME", plain))
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror} ({error.filename}); try in another folder"
        ) from error
    return path

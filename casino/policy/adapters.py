"""Adapters that give any kind of policy one interface: a function from a view to a move."""

import inspect
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

import numpy as np

from casino.engine.moves import DRAW
from casino.game.cards import Move, decode_move
from casino.game.paytable import PLAY_TERMS, Paytable
from casino.game.paytable_use import PaytableUse
from casino.game.rules import Rules
from casino.jit.closure_hash import ClosureHash
from casino.policy.compiled import MIND, STOP, Compiled
from casino.policy.compiled_loop import is_draw_until, reset_first_mind
from casino.position.hand import View
from casino.stats.runs import Parameter

#: One hand's worth of a policy: given a view, a move (or its notation), or None to stop.
Chooser = Callable[[View], Move | str | None]


def start_chooser(entry: Any, params: Mapping[str, Parameter]) -> Chooser:
    """Make one hand's chooser from a function, a class, an object or a compiled function."""
    if isinstance(entry, Compiled):
        return CompiledChooser(entry, params)
    if inspect.isclass(entry):
        entry, params = entry(**params), {}
    chooser: Chooser = getattr(entry, "choose", entry)
    return partial(chooser, **params) if params else chooser


@lru_cache(maxsize=256)
def _names(choose: Any) -> frozenset[str]:
    return frozenset(ClosureHash(choose).names)


def paytable_use(choose: Any) -> PaytableUse:
    """Tell by the fields of `mind` that a compiled policy, or its author's other code, names."""
    names = _names(choose)
    terms = {*PLAY_TERMS, "card_fit", "buying_limit"}
    return "pays" if "pays" in names else "terms" if terms & names else "none"


def load_paytable(mind: Any, choose: Any, rules: Rules, paytable: Paytable) -> None:
    """Copy the paytable into `mind`, if the policy may play differently for it."""
    use = paytable_use(choose)
    if use == "pays" or (use == "terms" and paytable.depends_on_play):
        mind["pays"][: rules.cards + 1] = paytable.payouts(rules.decks)
        mind["instalments"] = np.multiply(paytable.instalments_cents or 0, rules.decks)
        mind["redeal_fee"], mind["suit_bonus"] = (
            paytable.redeal_fee_cents,
            paytable.suit_bonus_cents,
        )
    if paytable.depends_on_play and "card_fit" in _names(choose):
        from casino.policy.card_fit import fits_for_mind  # which other policies need not load

        mind["card_fit"] = fits_for_mind(rules, paytable)
    if "buying_limit" in _names(choose) and paytable.instalments_cents:
        from casino.policy.buying_limit import buying_limit

        mind["buying_limit"] = buying_limit(choose, mind.tobytes(), rules, paytable)


class ViewModifiedError(Exception):
    """A compiled policy has written to its view."""


class CompiledChooser:
    """Gives a compiled policy's moves singly, as the same moves that the compiled loop plays."""

    def __init__(self, entry: Compiled, params: Mapping[str, Parameter]) -> None:
        self._choose = entry.choose
        self._minds = np.zeros(1, MIND)
        self._minds["params"][0, : len(params)] = list(params.values())
        self._has_started = False
        self._drawing_until: int | None = None

    def __call__(self, view: View) -> Move | None:
        if self._is_still_drawing(view):
            return decode_move(DRAW)
        table = view.table
        if not self._has_started:
            load_paytable(self._minds[0], self._choose, view.rules, view.paytable)
            reset_first_mind(self._minds, table)
            self._has_started = True
        answer = int(self._choose(table, self._minds[0]))
        if bytes(table) != bytes(view.table):  # type: ignore[call-overload]
            raise ViewModifiedError
        self._drawing_until = None
        if is_draw_until(answer):
            self._drawing_until = answer | int(table.forced & table.wanted_home)
            return decode_move(DRAW)
        return None if answer == STOP else _as_move(answer)

    def _is_still_drawing(self, view: View) -> bool:
        if self._drawing_until is None or not view.stock:
            return False
        top = view.waste_top
        return top is None or not (self._drawing_until >> top.code) & 1


def _as_move(answer: int) -> Move:
    try:
        move = decode_move(answer)
    except (IndexError, ValueError):
        move = None
    if move is None or move.code != answer:
        raise ValueError(f"{answer} is not a move; return move(...), DRAW, draw_until(...) or STOP")
    return move

"""Canfield's solitaire wager: play it, solve it, and measure the house edge."""

from typing import TYPE_CHECKING, Any

from casino.cards import Card, Move
from casino.errors import CasinoError, IllegalMoveError, InputError, MalformedMoveError
from casino.rules import Rules
from casino.wager import Paytable

if TYPE_CHECKING:
    from casino.hand import Hand
    from casino.view import View

__version__ = "1.1.0"
__all__ = [
    "Card",
    "CasinoError",
    "Hand",
    "IllegalMoveError",
    "InputError",
    "MalformedMoveError",
    "Move",
    "Paytable",
    "Rules",
    "View",
]


def __getattr__(name: str) -> Any:
    """Import the engine, and Numba with it, only when it is asked for."""
    if name in ("Hand", "View"):
        from casino import hand

        return getattr(hand, name)
    raise AttributeError(f"module 'casino' has no attribute {name!r}")

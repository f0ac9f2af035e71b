"""Canfield's solitaire wager: play it, solve it, and measure the house edge."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from casino.cards import Card, Move
from casino.errors import CasinoError, IllegalMoveError, InputError, MalformedMoveError, PolicyError
from casino.rules import Rules
from casino.wager import Paytable

if TYPE_CHECKING:
    from casino.api.books import Books
    from casino.api.bots import Bot
    from casino.api.catalog import (
        describe_policy,
        describe_rules,
        list_policies,
        list_rules,
        new_policy,
    )
    from casino.api.checking import check
    from casino.api.coaching import advise
    from casino.api.comparing import compare
    from casino.api.results import Result
    from casino.api.resuming import resume
    from casino.api.simulating import simulate
    from casino.api.solving import solve
    from casino.api.studies import study
    from casino.api.watching import watch
    from casino.hand import Hand
    from casino.inputs.wagers import load_paytable
    from casino.view import View

__version__ = "1.4.0"
__all__ = [
    "Books",
    "Bot",
    "Card",
    "CasinoError",
    "Hand",
    "IllegalMoveError",
    "InputError",
    "MalformedMoveError",
    "Move",
    "Paytable",
    "PolicyError",
    "Result",
    "Rules",
    "View",
    "advise",
    "check",
    "compare",
    "describe_policy",
    "describe_rules",
    "list_policies",
    "list_rules",
    "load_paytable",
    "new_policy",
    "resume",
    "simulate",
    "solve",
    "study",
    "watch",
]

#: Each of these modules brings in heavy libraries, so it is imported when a name is asked for.
_LAZY = {
    "api.books": "Books",
    "api.bots": "Bot",
    "api.catalog": "describe_policy describe_rules list_policies list_rules new_policy",
    "api.checking": "check",
    "api.coaching": "advise",
    "api.comparing": "compare",
    "api.results": "Result",
    "api.resuming": "resume",
    "api.simulating": "simulate",
    "api.solving": "solve",
    "api.studies": "study",
    "api.watching": "watch",
    "hand": "Hand View",
    "inputs.wagers": "load_paytable",
}


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names.split():
            return getattr(import_module(f"casino.{module}"), name)
    raise AttributeError(f"module 'casino' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]

"""Canfield's solitaire wager: play it, solve it, and measure the house edge."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from casino.game.cards import Card, Move
from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.support.errors import (
    CasinoError,
    IllegalMoveError,
    InputError,
    MalformedMoveError,
    PolicyError,
)
from casino.support.version import __version__ as __version__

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
    from casino.api.check import check
    from casino.api.coach import advise
    from casino.api.compare import compare
    from casino.api.design import design
    from casino.api.results import Result
    from casino.api.resume import resume
    from casino.api.simulate import simulate
    from casino.api.solve import solve
    from casino.api.strategy_card import strategy_card
    from casino.api.study import study
    from casino.api.watch import watch
    from casino.inputs.paytables.load import load_paytable
    from casino.position.hand import Hand, View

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
    "design",
    "list_policies",
    "list_rules",
    "load_paytable",
    "new_policy",
    "resume",
    "simulate",
    "solve",
    "strategy_card",
    "study",
    "watch",
]

#: Each of these modules brings in heavy libraries, so it is imported when a name is asked for.
_LAZY = {
    "api.books": "Books",
    "api.bots": "Bot",
    "api.catalog": "describe_policy describe_rules list_policies list_rules new_policy",
    "api.check": "check",
    "api.coach": "advise",
    "api.compare": "compare",
    "api.design": "design",
    "api.results": "Result",
    "api.resume": "resume",
    "api.simulate": "simulate",
    "api.solve": "solve",
    "api.strategy_card": "strategy_card",
    "api.study": "study",
    "api.watch": "watch",
    "position.hand": "Hand View",
    "inputs.paytables.load": "load_paytable",
}


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names.split():
            return getattr(import_module(f"casino.{module}"), name)
    raise AttributeError(f"module 'casino' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]

"""Track how much of the paytable a policy reads, to know at which others it would play alike."""

from dataclasses import fields
from typing import Any, Literal, get_args

from casino.game.paytable import PLAY_TERMS, Paytable

#: From least to most: nothing, the terms that depend on the play, `Paytable.shape`, the amounts
#: paid, and the price too.
PaytableUse = Literal["none", "terms", "shape", "pays", "all"]

_USE_BY_ATTRIBUTE: dict[str, PaytableUse] = dict.fromkeys(
    (name for name in dir(Paytable) if not name.startswith("_")), "pays"
)
_USE_BY_ATTRIBUTE |= dict.fromkeys(("price_cents", "stake", "outlay", "net", "settled"), "all")
_USE_BY_ATTRIBUTE |= dict.fromkeys(("describe", "as_options", "in_dollars"), "all")
_USE_BY_ATTRIBUTE |= dict.fromkeys((f"{name}_cents" for name in PLAY_TERMS), "terms")
_USE_BY_ATTRIBUTE |= {"shape": "shape", "depends_on_play": "terms"}


def widest_use(*levels: PaytableUse) -> PaytableUse:
    """Return the level that reads the most."""
    return max(levels, key=get_args(PaytableUse).index)


def indistinguishable(a: Paytable, b: Paytable, use: PaytableUse, decks: int) -> bool:
    """Return whether two paytables look the same to a policy that reads only `use`."""
    if use == "all" or (use != "none" and (a.depends_on_play or b.depends_on_play)):
        return a == b
    if use == "pays":
        return a.payouts(decks) == b.payouts(decks)
    return use != "shape" or a.shape(decks) == b.shape(decks)


class PaytableSpy:
    """Records a policy's reads: hand out `paytable`, and `stakes` says how much was read."""

    def __init__(self, paytable: Paytable) -> None:
        self.stakes: PaytableUse = "none"
        self._plain = paytable
        self.paytable: Paytable = object.__new__(_SpiedPaytable)
        object.__setattr__(self.paytable, "_spy", self)

    def record(self, use: PaytableUse) -> Paytable:
        """Note a read, and return the plain paytable to answer it."""
        self.stakes = widest_use(self.stakes, use)
        return self._plain


class _SpiedPaytable(Paytable):
    """A proxy that reports each public attribute to its spy, and reads it from the original."""

    _spy: PaytableSpy

    def __new__(cls, **amounts: Any) -> Any:
        return Paytable(**amounts)  # for `dataclasses.replace`

    def __getattribute__(self, name: str) -> Any:
        if name in _USE_BY_ATTRIBUTE:
            return getattr(self._spy.record(_USE_BY_ATTRIBUTE[name]), name)
        return super().__getattribute__(name)

    def __eq__(self, other: object) -> bool:
        """Comparing it with itself, as the views of one run do, reads nothing."""
        return other is self or self._spy.record("all") == other

    def __hash__(self) -> int:
        return hash(self._spy.record("none"))

    def __reduce__(self) -> tuple[Any, ...]:
        return _plain, ({field.name: getattr(self, field.name) for field in fields(self)},)


def _plain(amounts: dict[str, Any]) -> Paytable:
    return Paytable(**amounts)

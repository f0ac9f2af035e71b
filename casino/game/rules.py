"""The options of the game, and the named presets, as frozen data."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from functools import lru_cache
from numbers import Integral
from typing import Any

from casino.game.cards import RANKS
from casino.support.errors import InputError, quoted, suggest

UNLIMITED = "unlimited"

#: The words that each option takes, and the whole numbers. Every other option is true or false.
CHOICES: Mapping[str, tuple[str, ...]] = {
    "layout": ("flat", "staircase"),
    "base": ("dealt", "chosen", *RANKS),
    "build": ("alternate", "suit", "any"),
    "moves": ("card", "pile", "card-or-pile", "run"),
    "spaces": ("waste", "any", "king"),
    "packet": ("all", "top"),
    "passes": (UNLIMITED,),
}
RANGES: Mapping[str, range] = {
    "decks": range(1, 3),
    "piles": range(1, 10),
    "reserve": range(104),
    "draw": range(1, 105),
    "passes": range(1, 1001),
}


@dataclass(frozen=True, kw_only=True)
class Rules:
    """One game. The defaults are standard Canfield; equal options make equal rules."""

    decks: int = 1
    piles: int = 4
    layout: str = "flat"
    reserve: int = 13
    reserve_open: bool = False
    base: str = "dealt"
    base_laid: bool = False
    build: str = "alternate"
    build_on_base: bool = True
    moves: str = "card-or-pile"
    auto_fill: bool = True
    spaces: str = "waste"
    draw: int = 3
    packet: str = "all"
    passes: int | str = UNLIMITED
    take_back: bool = False
    forced_wrap: bool = False

    def __post_init__(self) -> None:
        if str(self.base) in (*RANKS, "10"):
            object.__setattr__(self, "base", str(self.base).replace("10", "T"))
        if self.passes is None:
            object.__setattr__(self, "passes", UNLIMITED)
        for key in RANGES:
            if isinstance(value := getattr(self, key), Integral) and not isinstance(value, int):
                object.__setattr__(self, key, int(value))  # one of NumPy's
        for key, value in self.to_dict().items():
            _check_option(key, value)
        self._check_together()

    def _check_together(self) -> None:
        if self.base_laid and self.base in ("dealt", "chosen"):
            raise InputError(
                f"base_laid=true contradicts base={self.base}; "
                "fix the base, such as base=A, or set base_laid=false"
            )
        if self.base == "chosen" and self.layout == "staircase":
            raise InputError(
                "base=chosen contradicts layout=staircase, since the cards not chosen start one "
                "pile each; use layout=flat or another base"
            )
        if self.stock < 0:
            raise InputError(
                f"reserve={self.reserve} with piles={self.piles}, layout={self.layout} and "
                f"base={self.base} needs {self.cards - self.stock} cards, and decks={self.decks} "
                f"has {self.cards}; lower reserve or piles"
            )

    @classmethod
    def preset(cls, name: str) -> "Rules":
        """Return the rules of a named game."""
        options = PRESETS.get(name.strip().lower().replace("_", "-").replace(" ", "-"))
        if options is None:
            raise InputError(f"there are no rules named {quoted(name)}; {suggest(name, PRESETS)}")
        return cls(**options)

    def replace(self, **options: Any) -> "Rules":
        """Return these rules with some options changed."""
        current = self.to_dict()
        for key in options.keys() - current.keys():
            raise InputError(f"there is no option {quoted(key)}; {suggest(key, current)}")
        return Rules(**current | options)

    def to_dict(self) -> dict[str, Any]:
        """Return every option by name. `Rules(**options)` reads it back."""
        return asdict(self)

    @property
    def cards(self) -> int:
        """The number of cards in the game."""
        return 52 * self.decks

    @property
    def stock(self) -> int:
        """The number of cards left for the stock after the deal."""
        tableau = self.piles if self.layout == "flat" else self.piles * (self.piles + 1) // 2
        return self.cards - self.reserve - tableau - cards_dealt_home(self)

    @property
    def name(self) -> str:
        """The preset's name, or the nearest preset and what differs: `canfield passes=3`."""
        return _name(self)


def cards_dealt_home(rules: Rules) -> int:
    """Count the cards that the deal sets aside to start foundations."""
    return 4 * rules.decks if rules.base_laid else int(rules.base in ("dealt", "chosen"))


def hides_packets(rules: Rules) -> bool:
    """Return whether a card can be turned onto the waste without being seen."""
    return rules.packet == "top" and rules.draw > 1


def cards_home_at_once(rules: Rules) -> int:
    """Count the cards home before the first move. A base yet to be chosen is not one."""
    return 0 if rules.base == "chosen" else cards_dealt_home(rules)


@lru_cache(maxsize=256)
def _name(rules: Rules) -> str:
    return name_showing(rules, nearest_preset(rules))


def nearest_preset(rules: Rules, ignoring: Sequence[str] = ()) -> str:
    """Name the preset that differs in the fewest options, other than those in `ignoring`."""
    # Klondike by threes keeps that name, and is not `vegas take_back=false`.
    names = [name for name in PRESETS if PRESETS[name].get("take_back", False) <= rules.take_back]
    return min(names, key=lambda name: len(_changes(rules, name).keys() - set(ignoring)))


def _changes(rules: Rules, preset: str) -> dict[str, Any]:
    theirs = {field.name: field.default for field in fields(Rules)} | dict(PRESETS[preset])
    return {key: value for key, value in vars(rules).items() if theirs[key] != value}


def name_showing(
    rules: Rules, preset: str, show: Sequence[str] = (), *, hide: Sequence[str] = ()
) -> str:
    """Name the rules as `preset` and the options that differ from it.

    Options in `show` come last, changed or not, and those in `hide` are left out.
    """
    options = {k: v for k, v in _changes(rules, preset).items() if k not in (*show, *hide)}
    options |= {key: getattr(rules, key) for key in show}
    return f"{preset} {format_options(options)}".rstrip()


def format_value(value: object) -> str:
    """Write an option's value as it is typed after `--set KEY=`."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def format_options(options: Mapping[str, object], between: str = " ") -> str:
    """Write options as they are typed: `draw=1 passes=3`."""
    return between.join(f"{key}={format_value(value)}" for key, value in options.items())


def _check_option(key: str, value: object) -> None:
    words, numbers = CHOICES.get(key, ()), RANGES.get(key, range(0))
    if not words and not numbers:
        if not isinstance(value, bool):
            raise InputError(f"{key} cannot be {quoted(value)}; write true or false")
    elif value not in words and not (type(value) is int and value in numbers):
        if numbers:
            fix = " or ".join([f"write a whole number from {numbers[0]} to {numbers[-1]}", *words])
        else:
            fix = suggest(str(value), words)
        raise InputError(f"{key} cannot be {quoted(value)}; {fix}")


_DEMON = {"draw": 1, "moves": "card", "spaces": "any", "forced_wrap": True}
_RAINBOW = {"build": "any", "draw": 1, "passes": 1}
_KLONDIKE = {
    "piles": 7,
    "layout": "staircase",
    "reserve": 0,
    "base": "A",
    "build_on_base": False,
    "moves": "run",
    "spaces": "king",
    "draw": 1,
    "passes": 1,
}

#: Each preset, as the options in which it differs from the defaults.
PRESETS: Mapping[str, Mapping[str, Any]] = {
    "canfield": {},
    "casino": {"draw": 1, "passes": 1},
    "demon": _DEMON,
    "american": _DEMON | {"moves": "run"},
    "demon-limited": _DEMON | {"passes": 3},
    "superior-demon": _DEMON | {"passes": 2},
    "thirteen-up": _DEMON | {"base": "A", "base_laid": True},
    "storehouse": {"base": "2", "base_laid": True, "build": "suit", "draw": 1, "passes": 2},
    "superior": {"reserve_open": True, "auto_fill": False, "spaces": "any"},
    "selective": {"base": "chosen"},
    "rainbow": _RAINBOW,
    "chameleon": _RAINBOW | {"reserve": 12, "piles": 3},
    "variegated": {
        "decks": 2,
        "piles": 5,
        "base": "A",
        "base_laid": True,
        "build_on_base": False,
        "passes": 3,
    },
    "klondike": _KLONDIKE,
    "klondike-1911": _KLONDIKE | {"moves": "pile"},
    "vegas": _KLONDIKE | {"draw": 3, "passes": 3, "take_back": True},
    "bsd": {"moves": "pile", "packet": "top"},
}

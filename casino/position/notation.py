"""A position as text, written and read. docs/reference/positions.md has the format."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from casino.game.cards import RANKS, SUITS, Card
from casino.game.outcome import INSTALMENTS
from casino.game.paytable import Paytable, dollars, format_steps, step_tables
from casino.game.rules import UNLIMITED, Rules, hides_packets
from casino.inputs.numbers import parse_count
from casino.inputs.packs import json_forms
from casino.inputs.packs.tokenizer import DOWN, read_label
from casino.inputs.paytables.amounts import AMOUNTS, read_amount, setting_key
from casino.inputs.paytables.toml_form import TABLES, read_table
from casino.inputs.rules import rules_named
from casino.inputs.text_files import open_text
from casino.position.state import Cards, Position
from casino.position.validation import find_impossibility, least_instalments
from casino.support.errors import InputError, quoted, suggest
from casino.support.phrases import counted, listed

T = TypeVar("T")
#: Where it stands, its label and its text.
_LabelledLine = tuple[str, str, str]

MAX_CHARACTERS = 100_000
_MOST_PASSES = 10**9
#: More unknown cards in a row than this are counted, as in `?x12`.
_MOST_MARKS = 3
#: The keys of a paytable's amounts, by their labels in the text.
_AMOUNTS = {key.replace("_", " "): key for key in AMOUNTS}
_PAID = "instalments paid"
#: An unknown card that has been face up, where a `?` would be one that has not.
_SHOWN = "!"

_PILES = tuple(f"pile {number}" for number in range(1, 10))
_LABELS = (
    "rules",
    "base",
    "home",
    "reserve",
    "waste",
    "stock",
    "pass",
    *_PILES,
    *_AMOUNTS,
    *TABLES,
    _PAID,
)
_SYNONYMS = {"foundation": "home", "foundations": "home", "game": "rules", "talon": "stock"}
_LINE = re.compile(r"(?P<label>[^:=]*)[:=](?P<text>.*)")
_COMMENT = re.compile(r"#(?!\d+ ?[:=])")
#: A bracket, unknown cards with their count (`?x12`, `12?`), or a word that must be a card.
_WORD = re.compile(
    r"[<>()!]|\? ?[x×*] ?(?P<after>\d+)|(?P<before>\d+) ?[x×*]? ?\?|\?"
    r"|\w+ ?[♠-♧]\S??(?![^\s,<>()?!])|[^\s,<>()?!]+",
    re.IGNORECASE,
)
_SECOND_PASS = "that an earlier pass has shown; name each, or write pass: 1"
_NOTHING = ("empty", "none", "-")
_RANK_WORDS = {"ACE": "A", "10": "T", "TEN": "T", "JACK": "J", "QUEEN": "Q", "KING": "K"}


class _CardRow(NamedTuple):
    cards: Cards = ()
    #: The indexes of the cards written in angle brackets, and of those in round ones.
    covered: tuple[int, ...] = ()
    packet: tuple[int, ...] = ()
    #: The indexes of those written as `_SHOWN`.
    shown: tuple[int, ...] = ()


def read_position(
    text: str, rules: Rules | None, *, sees_all: bool, needs_faces: bool = False
) -> Position:
    """Parse a position, in text or JSON, and refuse one that is impossible.

    `rules` serve if the text names none. Without `sees_all` hidden cards stay unknown. With
    `needs_faces` each card that the player has seen must be named, as it must for advice.
    """
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a position has at most {MAX_CHARACTERS:,} characters; give one position")
    text = unicodedata.normalize("NFKC", text).replace("\ufeff", "").replace("\u200b", "")
    text = re.sub(r"(?m)^[ \t]*+(?:#|//|```).*", "", text)  # comments, and a pasted block's fence
    is_json = text.lstrip().startswith(("{", "["))
    lines = _PositionReader(_json_lines(text, rules) if is_json else _text_lines(text))
    position = lines.position(rules, sees_all or is_json, needs_faces)
    if fault := find_impossibility(position):
        raise InputError(f"that position is impossible: {fault}")
    return position if sees_all else position.as_seen()


def read_position_file(path: str | Path, rules: Rules | None, needs_faces: bool) -> Position:
    """Parse a position file, keeping the hidden cards that it names."""
    with open_text(path, "position file", 4 * MAX_CHARACTERS) as file:
        text = file.read(MAX_CHARACTERS + 1)
    try:
        return read_position(text, rules, sees_all=True, needs_faces=needs_faces)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _text_lines(text: str) -> Iterator[_LabelledLine]:
    for number, line in enumerate(text.splitlines(), 1):
        for part in filter(str.strip, _COMMENT.split(line)[0].split(";")):
            if (match := _LINE.fullmatch(part)) is None:
                raise InputError(
                    f"line {number}: {quoted(part.strip())} has no label; "
                    "write one such as pile 1: 7H, or put # before a note"
                )
            yield f"line {number}", match["label"], match["text"]


def _json_lines(text: str, given: Rules | None) -> Iterator[_LabelledLine]:
    """Turn Solvitaire's JSON into labelled lines. Its first card home is the base."""
    layout = json_forms.load_json(text)
    if not isinstance(layout, dict):
        raise InputError("a position in JSON is one object; give a list of deals with --packs")
    rules = rules_named(str(layout["rules"])) if "rules" in layout else given or Rules()
    for group in json_forms.layout_of(layout):
        (name, number), cards = group.label, group.cards
        label = f"pile {number}" if number else name
        row = re.sub(rf"{DOWN}(\w+)", r"<\1>", " ".join(cards)).replace(json_forms.HIDDEN, "?")
        if hides_packets(rules) and name in ("waste", "stock") and "?" not in row:
            # The form cannot say which of these have been seen, so only the top one has.
            row = re.sub(r"\S+(?= )" if name == "waste" else r"\S+", r"<\g<0>>", row)
        yield f"the JSON's {label}", label, row
        if name == "home" and cards and "base" not in layout and rules.base in ("dealt", "chosen"):
            yield "the JSON's first card home", "base", cards[0][:-1]
        if name == "stock" and cards and "pass" not in layout and rules.passes == UNLIMITED:
            is_later = (rules.stock - len(cards)) % rules.draw  # than the first, and all are alike
            yield "the JSON's stock", "pass", "2" if is_later else "1"
    for key in sorted(layout.keys() - {json_forms.PILES, *json_forms.KEYS}):
        yield f"the JSON's {quoted(key)}", key, str(layout[key])


class _PositionReader:
    """Parses labelled lines, each when it is needed, so that an error can name its line."""

    def __init__(self, lines: Iterable[_LabelledLine]) -> None:
        self._lines: dict[str, tuple[str, str]] = {}
        for where, written, text in lines:
            name, number = read_label(written)
            label = " ".join(setting_key(written).replace("_", " ").split())
            is_pile = number is not None and name in ("", "piles")
            label = f"pile {number}" if is_pile else _SYNONYMS.get(label, label)
            if label not in _LABELS:
                fix = suggest(label, _LABELS)
                raise InputError(f"{where}: there is no place named {quoted(label)}; {fix}")
            if label in self._lines:
                raise InputError(f"{where}: {label} is given twice; keep one")
            self._lines[label] = where, " ".join(text.split())
        if not self._lines:
            raise InputError("there is no position; write a line for each place, as in pile 1: 7H")

    def _read(self, label: str, parse: Callable[[str], T], otherwise: T) -> T:
        try:
            return parse(self._lines[label][1]) if label in self._lines else otherwise
        except InputError as error:
            raise self._refuse(label, str(error)) from None

    def _refuse(self, label: str, reason: str) -> InputError:
        return InputError(f"{self._lines[label][0]}: {reason}")

    def position(self, given: Rules | None, sees_all: bool, needs_faces: bool) -> Position:
        rules = self._rules(given)
        base, choices = self._base(rules)
        labels = ("reserve", "waste", "stock", *_PILES[: rules.piles])
        reserve, waste, stock, *piles = rows = [
            self._read(each, _row, _CardRow()) for each in labels
        ]
        no_home = _foundations("", base, rules.decks)
        position = Position(
            rules=rules,
            paytable=self._paytable(),
            base=base,
            base_choices=choices,
            foundations=self._read("home", lambda t: _foundations(t, base, rules.decks), no_home),
            reserve=reserve.cards,
            piles=tuple(pile.cards for pile in piles),
            face_down=tuple(map(_face_down, piles)),
            waste=waste.cards,
            packet_size=len(waste.packet),
            stock=stock.cards,
            pass_number=self._read("pass", lambda t: parse_count(t, "pass", 1, _MOST_PASSES), 1),
        )
        if base and rules.base in ("dealt", "chosen"):
            base_card = self._base_card(position)
            position = replace(position, base_card=base_card if rules.take_back else None)
        least = least_instalments(position)
        position = replace(
            position,
            unseen_talon=_unseen_talon(position, waste, stock),
            instalments=self._read(_PAID, lambda t: parse_count(t, _PAID, 1, INSTALMENTS), least),
        )
        in_talon = position.hidden_in_waste, position.hidden_in_stock
        hidden_rows = (position.hidden_in_reserve, *in_talon, *map(range, position.face_down))
        for label, row, hidden in zip(labels, rows, hidden_rows, strict=True):
            self._check_brackets(label, row, hidden, sees_all)
            unknown = sum(not card and i not in hidden for i, card in enumerate(row.cards))
            if needs_faces and unknown:
                is_stock = label == "stock" and not row.shown
                why = _SECOND_PASS if is_stock else "that must have been seen; name each"
                place = label if label in _PILES else f"the {label}"
                raise self._refuse(label, f"{place} has {counted(unknown, 'unknown card')} {why}")
        return position

    def _rules(self, given: Rules | None) -> Rules:
        rules = self._read("rules", rules_named, given or Rules())
        if given not in (None, rules):
            raise self._refuse("rules", f"the position is one of {rules.name}; give no other rules")
        for label in self._lines.keys() & _PILES[rules.piles :]:
            raise self._refuse(label, f"{rules.name} has no {label}; give the rules, or drop it")
        return rules

    def _paytable(self) -> Paytable:
        if len(kinds := sorted(self._lines.keys() & {"per card", *TABLES})) > 1:
            raise self._refuse(kinds[0], f"{listed(kinds)} each say what cards pay; keep one")
        fields: dict[str, Any] = {}
        for label, key in _AMOUNTS.items():
            self._read(label, partial(read_amount, key, fields=fields), None)
        for key in TABLES:
            if key in self._lines:
                fields[f"{key}_cents"] = self._read(key, partial(read_table, key), None)
        return Paytable(**fields)

    def _base(self, rules: Rules) -> tuple[int | None, tuple[Card, ...]]:
        if "base" not in self._lines and rules.base in ("dealt", "chosen"):
            raise InputError("the base is not given; add a line with its rank, such as base: 7")
        return self._read("base", _base, None) or _base(rules.base)

    def _base_card(self, position: Position) -> Card | None:
        """Find the card that set the base. A rank names it while one suit has started."""
        started = {cards[0] for cards in position.foundations if cards}
        try:
            card = Card.parse(self._lines["base"][1])
        except InputError:
            return started.pop() if len(started) == 1 else None
        if card not in started:
            raise self._refuse(
                "base", f"{card} set the base, so it stays home; list its suit there"
            )
        return card

    def _check_brackets(
        self, label: str, row: _CardRow, hidden: Collection[int], sees_all: bool
    ) -> None:
        last = len(row.cards)
        if row.packet and (label != "waste" or row.packet[0] != last - len(row.packet)):
            raise self._refuse(label, "( ) marks the last packet, at the waste's end; drop them")
        for index, card in enumerate(row.cards):
            if card and index not in hidden and index in row.covered:
                raise self._refuse(label, f"{card} lies where it has been seen; drop its < >")
            if index in hidden and index in row.shown:
                raise self._refuse(label, f"{_SHOWN} lies where no player has seen a card; write ?")
            if card and index in hidden and index not in row.covered and not sees_all:
                raise self._refuse(label, f"{card} lies where no player has seen it; write ?")


def _unseen_talon(position: Position, waste: _CardRow, stock: _CardRow) -> frozenset[int]:
    """Find the cards never seen: the first pass's stock, and any that a packet has kept hidden."""
    rules, is_first = position.rules, position.pass_number == 1
    top, talon = len(waste.cards) - 1, waste.cards + stock.cards
    unseen = set(range(top + 1, len(talon)) if is_first else ())
    if hides_packets(rules):
        for start, row in ((0, waste), (top + 1, stock)):
            unknown = {index for index, card in enumerate(row.cards) if not card}
            unseen |= {start + index for index in unknown.difference(row.shown).union(row.covered)}
        unseen.update(waste.packet if is_first else ())
        if len(talon) == rules.stock:  # none has left, so every pass has had the same tops
            unseen |= {index for index in range(len(talon) - 1) if (index + 1) % rules.draw}
    return frozenset(unseen - {top})


def _row(text: str) -> _CardRow:
    cards: list[Card | None] = []
    inside: dict[str, list[int]] = {"<": [], "(": [], _SHOWN: []}
    opened = ""  # the brackets that are open: a packet may hold hidden cards
    for match in _WORD.finditer("" if text.lower() in _NOTHING else text):
        word, start = match[0], len(cards)
        if opened + word in ("<", "(", "(<") and not (word == "(" and inside["("]):
            opened += word
        elif opened[-1:] + word in ("<>", "()"):
            opened = opened[:-1]
        elif word == _SHOWN:
            inside[word].append(start)
            cards.append(None)
        elif "?" in word:
            count = match["after"] or match["before"] or "1"
            cards += [None] * parse_count(count, "a count of unseen cards", 0, 104)
        else:
            cards.append(Card.parse(word.replace(" ", "")))
        for bracket in opened:
            inside[bracket].extend(range(start, len(cards)))
    if opened:
        raise InputError(f"{opened[-1]} is never closed; close it")
    return _CardRow(tuple(cards), *map(tuple, inside.values()))


def _named(text: str) -> tuple[Card, ...]:
    cards, *brackets = _row(text)
    if None in cards or any(brackets):
        raise InputError("these cards are on view; name each one, with no brackets")
    return tuple(filter(None, cards))


def _face_down(pile: _CardRow) -> int:
    """Count the unknown and bracketed cards at a pile's bottom. Its top card is face up."""
    under = enumerate(pile.cards[:-1])
    shown = (index for index, card in under if card and index not in pile.covered)
    return next(shown, max(len(pile.cards) - 1, 0))


def _base(text: str) -> tuple[int | None, tuple[Card, ...]]:
    word = _RANK_WORDS.get(text.upper(), text.upper())
    if word in tuple(RANKS):
        return RANKS.index(word) + 1, ()
    if " " not in text and len(text) > 1 and not text.isdigit():
        return Card.parse(text).rank, ()
    if not word.startswith("PICK FROM"):
        raise InputError(f"the base cannot be {quoted(text)}; write a rank, such as 7 or K")
    return None, _named(text[len("pick from") :])


def _foundations(text: str, base: int | None, decks: int) -> tuple[tuple[Card, ...], ...]:
    """Parse the foundations from the top card of each, or from all their cards."""
    tops, foundations = _named(text), []
    if base is None:
        if tops:
            raise InputError("no card is home until the base is picked; give the base's rank")
        return ((),) * (4 * decks)
    for suit in SUITS:
        whole = tuple(Card((base - 1 + height) % 13 + 1, suit) for height in range(13))
        heights = sorted((whole.index(c) + 1 for c in tops if c.suit == suit), reverse=True)
        highest = [len({h for h in heights if heights.count(h) > n}) for n in range(decks)]
        if len(heights) <= decks:
            highest = [*heights, 0, 0][:decks]
        elif sorted(heights) != sorted(h + 1 for top in highest for h in range(top)):
            cards = " ".join(str(card) for card in tops if card.suit == suit)
            raise InputError(f"{cards} cannot all be on top; give each foundation's top card")
        foundations += [whole[:height] for height in highest]
    return tuple(foundations)


def write_position(position: Position) -> str:
    """Write a position as the text that `read_position` reads back."""
    return "\n".join(f"{label}: {text}" for label, text in _format_lines(position))


def _format_lines(position: Position) -> Iterator[tuple[str, object]]:
    yield "rules", position.rules.name
    yield from _format_paytable(position.paytable)
    if position.base is None:
        yield "base", f"pick from {_format_row(position.base_choices)}"
    else:
        yield "base", position.base_card or RANKS[position.base - 1]
        yield "home", _format_row(tuple(cards[-1] for cards in position.foundations if cards))
        for index, cards in enumerate(position.piles):
            yield f"pile {index + 1}", _format_row(cards, range(position.face_down[index]))
    if position.rules.reserve:
        yield "reserve", _format_row(position.reserve, position.hidden_in_reserve)
    yield "waste", _format_waste(position)
    shown = _SHOWN if hides_packets(position.rules) else "?"
    yield "stock", _format_row(position.stock, position.hidden_in_stock, shown)
    yield "pass", position.pass_number
    if position.paytable.instalments_cents:
        yield _PAID, position.instalments


def _format_paytable(paytable: Paytable) -> Iterator[tuple[str, str]]:
    """Write the settings that are not the usual ones."""
    tables = step_tables(paytable)
    usual = Paytable(per_card_cents=0) if tables else Paytable()
    for label, key in _AMOUNTS.items():
        cents = getattr(paytable, f"{key}_cents")
        if cents != getattr(usual, f"{key}_cents"):
            parts = cents if key == "instalments" else [cents]
            yield label, ", ".join(dollars(part, short=True) for part in parts)
    yield from ((name, format_steps(steps)) for name, steps in tables.items())


def _format_waste(position: Position) -> str:
    start, hidden = len(position.waste) - position.packet_size, position.hidden_in_waste
    shown = _SHOWN if hides_packets(position.rules) else "?"
    under = _format_row(position.waste[:start], hidden, shown)
    if not position.packet_size:
        return under
    packet = _format_row(position.waste[start:], {index - start for index in hidden}, shown)
    return f"{under} ({packet})" if start else f"({packet})"


def _format_row(cards: Cards, hidden: Collection[int] = (), shown: str = "?") -> str:
    """Write a row of cards. `shown` stands for an unknown one that is not at a `hidden` index."""
    names = [
        (f"<{card}>" if card else "?") if index in hidden else str(card or shown)
        for index, card in enumerate(cards)
    ]
    words: list[str] = []
    for name, repeats in groupby(names):
        count = len(list(repeats))
        words += [f"?x{count}"] if name == "?" and count > _MOST_MARKS else [name] * count
    return " ".join(words) or "empty"

"""A position from text, as printed or as a person types it. See docs/reference/positions.md."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from casino.cards import RANKS, SUITS, Card
from casino.errors import InputError, quoted, suggest
from casino.inputs.numbers import parse_cents, parse_count
from casino.inputs.paytables.settings import TABLES, read_table
from casino.inputs.rules import rules_named
from casino.inputs.text import open_text
from casino.phrases import listed
from casino.position.checks import first_fault
from casino.position.state import Cards, Position
from casino.position.writing import AMOUNTS
from casino.rules import Rules
from casino.wager import Paytable

T = TypeVar("T")

MAX_CHARACTERS = 100_000
_MOST_PASSES = 10**9

_PILES = tuple(f"pile {number}" for number in range(1, 10))
_LABELS = ("rules", "base", "home", "reserve", "waste", "stock", "pass", *_PILES, *AMOUNTS, *TABLES)
_SYNONYMS = {"foundation": "home", "foundations": "home", "game": "rules"}
_LINE = re.compile(r"(?P<label>[^:=]*)[:=](?P<text>.*)")
_PILE_LABEL = re.compile(r"(?:pile|p)? ?(?=\d+$)")
#: A bracket, unknown cards with their count (`?x12`, `12?`), or a word that must be a card.
_WORD = re.compile(
    r"[<>()]|\? ?[x×*] ?(?P<after>\d+)|(?P<before>\d+) ?[x×*]? ?\?|\?|\w+ ?[♠-♧]\S??(?![^\s,<>()?])"
    r"|[^\s,<>()?]+",
    re.IGNORECASE,
)
_NOTHING = ("empty", "none", "-")
_RANK_WORDS = {"ACE": "A", "10": "T", "TEN": "T", "JACK": "J", "QUEEN": "Q", "KING": "K"}


class _Row(NamedTuple):
    cards: Cards = ()
    #: The indexes of the cards written in angle brackets, and of those in round ones.
    covered: tuple[int, ...] = ()
    packet: tuple[int, ...] = ()


def read_position(text: str, rules: Rules | None, *, sees_all: bool) -> Position:
    """`rules` serve if the text names none. Without `sees_all` hidden cards stay unknown."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a position has at most {MAX_CHARACTERS:,} characters; give one position")
    position = _Text(text).position(rules, sees_all)
    if fault := first_fault(position):
        raise InputError(f"that position is impossible: {fault}")
    return position if sees_all else position.as_seen()


def read_position_file(path: str | Path, rules: Rules | None) -> Position:
    """With the hidden cards that the file names."""
    with open_text(path, "position file", 4 * MAX_CHARACTERS) as file:
        text = file.read(MAX_CHARACTERS + 1)
    try:
        return read_position(text, rules, sees_all=True)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


class _Text:
    """The labelled lines. Each is read when it is needed, and a fault names its line."""

    def __init__(self, text: str) -> None:
        self._lines: dict[str, tuple[int, str]] = {}
        plain = unicodedata.normalize("NFKC", text).replace("\ufeff", "").replace("\u200b", "")
        for number, line in enumerate(plain.splitlines(), 1):
            for part in filter(str.strip, line.partition("#")[0].split(";")):
                try:
                    self._add(number, part.strip())
                except InputError as error:
                    raise InputError(f"line {number}: {error}") from None
        if not self._lines:
            raise InputError("there is no position; write a line for each place, as in pile 1: 7H")

    def _add(self, number: int, part: str) -> None:
        match = _LINE.fullmatch(part)
        if match is None:
            raise InputError(
                f"{quoted(part)} has no label; write one such as pile 1: 7H, or put # before a note"
            )
        label = _PILE_LABEL.sub("pile ", re.sub(r"[\s_-]+", " ", match["label"].lower()).strip(), 1)
        label = _SYNONYMS.get(label, label)
        if label not in _LABELS:
            raise InputError(f"there is no place named {quoted(label)}; {suggest(label, _LABELS)}")
        if label in self._lines:
            raise InputError(f"{label} is given twice; keep one")
        self._lines[label] = number, " ".join(match["text"].split())

    def _read(self, label: str, parse: Callable[[str], T], otherwise: T) -> T:
        if label not in self._lines:
            return otherwise
        number, text = self._lines[label]
        try:
            return parse(text)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None

    def _refuse(self, label: str, reason: str) -> InputError:
        return InputError(f"line {self._lines[label][0]}: {reason}")

    def position(self, given: Rules | None, sees_all: bool) -> Position:
        rules = self._rules(given)
        base, choices = self._base(rules)
        labels = ("reserve", "waste", "stock", *_PILES[: rules.piles])
        reserve, waste, stock, *piles = rows = [self._read(each, _row, _Row()) for each in labels]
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
        if base and rules.take_back and rules.base in ("dealt", "chosen"):
            position = replace(position, base_card=self._base_card(position))
        hidden = (position.hidden_in_reserve, 0, position.hidden_in_stock, *position.face_down)
        for label, row, count in zip(labels, rows, hidden, strict=True):
            self._check_brackets(label, row, count, sees_all)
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
        paytable = Paytable()
        for label in (*AMOUNTS, *TABLES):

            def changed(text: str, label: str = label, base: Paytable = paytable) -> Paytable:
                value: Any = (
                    read_table(label, text) if label in TABLES else parse_cents(text, label)
                )
                return replace(base, **{AMOUNTS.get(label, f"{label}_cents"): value})

            paytable = self._read(label, changed, paytable)
        return paytable

    def _base(self, rules: Rules) -> tuple[int | None, tuple[Card, ...]]:
        if "base" not in self._lines and rules.base in ("dealt", "chosen"):
            raise InputError("the base is not given; add a line with its rank, such as base: 7")
        return self._read("base", _base, None) or _base(rules.base)

    def _base_card(self, position: Position) -> Card | None:
        """As the base's line names it. A rank is enough while only one suit has started."""
        with suppress(InputError):
            return Card.parse(self._lines["base"][1])
        started = {cards[0] for cards in position.foundations if cards}
        return started.pop() if len(started) == 1 else None

    def _check_brackets(self, label: str, row: _Row, hidden: int, sees_all: bool) -> None:
        last = len(row.cards)
        if row.packet and (label != "waste" or row.packet[0] != last - len(row.packet)):
            raise self._refuse(label, "( ) marks the last packet, at the waste's end; drop them")
        for index, card in enumerate(row.cards):
            if card and index >= hidden and index in row.covered:
                raise self._refuse(label, f"{card} lies where it has been seen; drop its < >")
            if card and index < hidden and index not in row.covered and not sees_all:
                raise self._refuse(label, f"{card} lies where no player has seen it; write ?")


def _row(text: str) -> _Row:
    cards: list[Card | None] = []
    inside: dict[str, list[int]] = {"<": [], "(": []}
    opened = ""
    for match in _WORD.finditer("" if text.lower() in _NOTHING else text):
        word, start = match[0], len(cards)
        if word in "<(" and not opened:
            opened = word
        elif opened + word in ("<>", "()"):
            opened = ""
        elif "?" in word:
            count = match["after"] or match["before"] or "1"
            cards += [None] * parse_count(count, "a count of unseen cards", 0, 104)
        else:
            cards.append(Card.parse(word.replace(" ", "")))
        inside.get(opened, []).extend(range(start, len(cards)))
    if opened:
        raise InputError(f"{opened} is never closed; close it")
    return _Row(tuple(cards), tuple(inside["<"]), tuple(inside["("]))


def _named(text: str) -> tuple[Card, ...]:
    cards = _row(text).cards
    if None in cards:
        raise InputError("these cards are on view; name each one")
    return tuple(filter(None, cards))


def _face_down(pile: _Row) -> int:
    """The unknown and the bracketed cards at the bottom. A pile's top card is always face up."""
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
    """From the top card of each. With one pack, the cards under a top may be listed too."""
    tops, foundations = _named(text), []
    if base is None:
        if tops:
            raise InputError("no card is home until the base is picked; give the base's rank")
        return ((),) * (4 * decks)
    for suit in SUITS:
        whole = tuple(Card((base - 1 + height) % 13 + 1, suit) for height in range(13))
        heights = sorted((whole.index(c) + 1 for c in tops if c.suit == suit), reverse=True)
        if len(heights) > decks and (decks > 1 or heights != list(range(len(heights), 0, -1))):
            cards = " ".join(str(card) for card in tops if card.suit == suit)
            raise InputError(f"{cards} cannot all be on top; give each foundation's top card")
        foundations += [whole[:height] for height in [*heights, 0, 0][:decks]]
    return tuple(foundations)

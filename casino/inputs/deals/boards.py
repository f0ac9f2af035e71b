"""Boards, as PySolFC and pysol-cards print them: labelled parts, and a line for each pile."""

import re
from collections.abc import Iterable

from casino.errors import InputError
from casino.inputs.deals.layout import Group, Layout, are_rows, piles_of_rows
from casino.inputs.deals.words import in_groups, without_comment, without_label, words_of

#: A group of cards, and the part of the layout that its label names.
Part = tuple[str, Group]

_PARTS = {
    **dict.fromkeys(["stock", "talon"], "stock"),
    **dict.fromkeys(["reserve", "demon"], "reserve"),
    **dict.fromkeys(["foundation", "foundations", "base", "home"], "home"),
    **dict.fromkeys(["pile", "piles", "column", "columns"], "piles"),
    **dict.fromkeys(["tableau", "row", "rows"], "tableau"),
    "waste": "waste",
}
#: A line with more cards is no single pile, row or reserve, and may hold several.
_LONG = 14
_SINGLE = ("stock", "reserve", "home", "waste")
_NAME = rf"({'|'.join(_PARTS)})(?![a-z])(?: piles?| cards?)?(?:[ _]?\d+(?![\dCDHS♠-♧]))?"
_LABEL = re.compile(rf"^\W*{_NAME}", re.IGNORECASE)
_NEXT_PART = re.compile(rf"\||(?<=[CDHS♠-♧>])\b\W+(?=(?:{'|'.join(_PARTS)})\b)", re.IGNORECASE)
_JSON_KEY = re.compile(r"""\w["']\s*:""")
#: A foundation as its suit and its height: `H-A`, or `H-0` when it is empty.
_FOUNDATION = re.compile(r"\b([CDHS])-(10|[02-9ATJQK])\b")


def part_named(label: str) -> str:
    """The part of the layout that a label or a column's name stands for, if any."""
    match = _LABEL.match(label)
    return _PARTS[match[1].lower()] if match else ""


def split_parts(line: str) -> list[Part]:
    """A line is one part, or several if it is a long one in groups, or labelled and has bars."""
    if not part_named(line):
        cards = without_label(words_of(line))
        return [("", group) for group in (in_groups(cards, line) if cards[_LONG:] else [cards])]
    if _JSON_KEY.search(without_comment(line)):  # whose stock would run the other way
        raise InputError("this is not valid JSON; give the whole object, with double quotes")
    texts = _NEXT_PART.split(_FOUNDATION.sub(_foundation_card, without_comment(line)))
    parts = [(part_named(text), words_of(_LABEL.sub("", text, count=1))) for text in texts]
    return [(part, cards) for part, cards in parts if part or cards]


def is_labelled(parts: list[Part]) -> bool:
    return any(part in _SINGLE for part, _ in parts)


def starts_anew(parts: list[Part], more: list[Part]) -> bool:
    """A second stock or reserve belongs to the next deal."""
    return more[0][0] in ("stock", "reserve") and any(part == more[0][0] for part, _ in parts)


def read_board(parts: Iterable[Part]) -> Layout:
    """A group with no label is a pile, unless it stands under `Stock:` or `Reserve:` alone."""
    layout, may_be_rows, heading = Layout(), True, ""
    for label, cards in parts:
        if label:
            heading = label if not cards and label in ("stock", "reserve", "piles") else ""
        part = label or heading
        if not cards:
            continue
        if part in ("", "piles", "tableau"):
            layout.piles.append(cards)
            may_be_rows &= part != "piles"
        else:
            getattr(layout, part).extend(cards)
    if len(layout.piles) == 1:
        layout.piles = [[card] for card in layout.piles[0]]
    elif may_be_rows and are_rows(layout.piles):
        layout.piles = piles_of_rows(layout.piles)
    return layout


def _foundation_card(match: re.Match[str]) -> str:
    return "" if match[2] == "0" else match[2] + match[1]

"""JSON: the layouts of Solvitaire and lonelybot, and plain lists of packs or of piles."""

import json
import re
from collections.abc import Iterator
from typing import Any

from casino.cards import RANKS
from casino.errors import InputError, quoted
from casino.inputs.deals.layout import Group, Layout
from casino.inputs.deals.lines import MAX_JSON
from casino.inputs.deals.words import words_of

PILES = "tableau piles"
_NUMBERED_RANK = re.compile(r"1[123]?(?=[CDHS]$)", re.IGNORECASE)


def take_json(line: str, more: Iterator[str]) -> Any:
    """The value that starts on this line, read on until its brackets close."""
    taken, size, depth = [line], len(line), _depth(line)
    while depth > 0 and (line := next(more, "")):
        taken.append(line)
        size, depth = size + len(line), depth + _depth(line)
        if size > MAX_JSON:
            raise InputError(
                f"over the limit of {MAX_JSON:,} characters for one JSON value; "
                "write the deals one after another, with no list around them"
            )
    try:
        return json.loads("".join(taken).strip().removesuffix(","))
    except json.JSONDecodeError as error:
        where = f"line {error.lineno} of it, column {error.colno}"
        raise InputError(f"the JSON is not valid at {where}: {error.msg}; mend it there") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deep, or holds no cards; give deals") from None


def deals_in(value: Any) -> Iterator[Layout | list[Group]]:
    """Each deal of a JSON value: a layout, or groups of cards with no labels."""
    if isinstance(value, dict):
        yield _layout(value)
    elif not isinstance(value, list) or not value:
        yield [_cards(value)]
    elif isinstance(value[0], dict) or len(_cards(value[0])) >= 52:
        for item in value:
            yield from deals_in(item)
    else:
        yield [_cards(item) for item in value]


def _layout(parts: dict[str, Any]) -> Layout:
    if not isinstance(parts.get(PILES), list):
        raise InputError(
            f'the JSON has no list named "{PILES}"; write it as Solvitaire and lonelybot do, '
            'with "stock", and for Canfield "reserve" and "foundations"'
        )
    return Layout(
        piles=[_cards(pile) for pile in parts[PILES]],
        stock=_cards(parts.get("stock", []))[::-1],
        reserve=_cards(parts.get("reserve", [])),
        home=_cards([parts.get("foundations", []), parts.get("foundation", [])]),
        waste=_cards(parts.get("waste", [])),
    )


def _cards(value: Any, depth: int = 4) -> Group:
    """Solvitaire wraps some piles in a further list, and writes an empty one as ""."""
    if isinstance(value, list) and depth:
        return [card for item in value for card in _cards(item, depth - 1)]
    if not isinstance(value, str):
        raise InputError(f'{quoted(value)} is not a card; write each as text, such as "7H"')
    return [_NUMBERED_RANK.sub(_rank, word) if word[0] == "1" else word for word in words_of(value)]


def _rank(number: re.Match[str]) -> str:
    return RANKS[int(number[0]) - 1] if number.start() == 0 else number[0]


def _depth(line: str) -> int:
    return line.count("[") + line.count("{") - line.count("]") - line.count("}")

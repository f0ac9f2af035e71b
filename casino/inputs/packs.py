"""Packs files, read as a stream."""

from collections.abc import Iterator
from pathlib import Path

from casino.cards import CARDS, Card
from casino.errors import InputError, quoted, suggest
from casino.inputs.deals import FORMS
from casino.inputs.text import open_text
from casino.rules import Rules

MAX_BYTES = 10_000_000_000


def read_packs(
    path: str | Path, decks: int | Rules, form: str | None = None
) -> Iterator[tuple[Card, ...]]:
    """Each pack of a file in turn. A faulty one raises `InputError` when it is reached.

    Give the rules in place of `decks` to have each layout checked against them. `form` says how
    to read cards that carry no labels, as `--packs-format` does.
    """
    for codes in read_pack_codes(path, decks, form):
        yield tuple([CARDS[code] for code in codes])


def read_pack_codes(
    path: str | Path, decks: int | Rules, form: str | None = None
) -> Iterator[bytes]:
    """As `read_packs`, with each pack as its cards' codes, ready for compiled code."""
    # The readers compile many patterns, which most commands need not wait for.
    from casino.inputs.deals.lines import Lines
    from casino.inputs.deals.reader import Reader

    if form is not None and form not in FORMS:
        raise InputError(f"there is no packs format {quoted(form)}; {suggest(form, FORMS)}")
    rules, decks = (decks, decks.decks) if isinstance(decks, Rules) else (None, decks)
    codes = None
    with open_text(path, "packs file", MAX_BYTES) as file:
        reader = Reader(Lines(file), decks, rules, form)
        try:
            for codes in reader:
                yield codes
        except InputError as error:
            raise InputError(f"{path}, line {reader.at}: {error}") from None
    if codes is None:
        raise InputError(
            f"{path} holds no pack; write one a line, top card first, such as 7H 2C KS ..."
        )

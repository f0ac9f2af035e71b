"""Go down a packs file, and hand each deal to the reader of its form."""

import re
from collections.abc import Iterator
from itertools import chain

from casino.cards import parse_pack
from casino.errors import InputError
from casino.inputs.deals import boards, solvitaire, titles
from casino.inputs.deals.columns import CardCell, Header
from casino.inputs.deals.groups import read_groups
from casino.inputs.deals.layout import Group, Layout
from casino.inputs.deals.lines import Lines
from casino.inputs.deals.words import (
    CODES,
    TIDY,
    count_cards,
    evenly_spaced,
    in_groups,
    is_card,
    mostly_cards,
    rank_of,
    without_label,
    words_of,
)
from casino.rules import Rules

_JSON_START = re.compile(r'\s*(?:\{\s*(?:"|$)|\[\s*(?:["\[{]|$))')
#: A label, as in `Deal 3: {"tableau piles": ...`.
_BEFORE_OBJECT = re.compile(r"^[\w :=]+(?=\{\s*(?:\"tableau|$))")


class Reader:
    """`at` is the line on which the deal being read starts."""

    def __init__(self, lines: Lines, decks: int, rules: Rules | None, form: str | None) -> None:
        self.at = 1
        self._lines, self._decks, self._rules, self._form = lines, decks, rules, form
        self._whole = sorted(list(range(52)) * decks)
        self._titles, self._header = titles.Titles(), Header()

    def __iter__(self) -> Iterator[bytes]:
        """Each pack, as its cards' codes."""
        for line in self._lines:
            plain = self._plain_pack(line)
            for codes in [plain] if plain else self._deals(line):
                self._titles.more_may_come = False
                yield codes
            self.at = self._lines.number + 1

    def _plain_pack(self, line: str) -> bytes | None:
        """A line that holds just a pack and perhaps its number."""
        if self._header.has_stock or (len(self._header.names) > 1 and line.count('"') % 2):
            return None
        words = line.translate(TIDY).upper().split()
        numbered = bool(words) and words[0].isdecimal() and len(words[0]) < 30
        codes = self._whole_pack(words[numbered:])
        return codes if codes and self._form in (None, "pack") and evenly_spaced(line) else None

    def _deals(self, line: str) -> Iterator[bytes]:
        """The deals that start on this line, each in the order of dealing."""
        if self._starts_json(bare := _BEFORE_OBJECT.sub("", line.lstrip("\ufeff"))):
            value = solvitaire.take_json(bare, self._lines)
            yield from (self._pack(deal, one_line=True) for deal in solvitaire.deals_in(value))
            return
        if not (words := words_of(line)):
            return
        if (row := self._header.whole_row(line, self._lines)) != line:
            line, words = row, words_of(row)
        cells = self._header.card_cells(line)
        if any(mostly_cards(cell.words) for cell in cells):
            yield self._row(cells)
        elif self._starts_layout(line, words):
            yield from self._layout_from(line)
        elif self._titles.skips(line, words):
            self._header = Header.read(line)
        else:
            yield self._line(line, without_label(words))

    def _starts_json(self, line: str) -> bool:
        """A list or an object with just one pack on a line is read as any other line."""
        if not _JSON_START.match(line):
            return False
        if solvitaire.PILES in line or '"stock"' in line:
            return True
        words = words_of(line) or words_of(self._lines.peek())
        return abs(count_cards(words) - len(self._whole)) > 2 and not self._is_cut_row(line)

    def _is_cut_row(self, line: str) -> bool:
        """A list that closes on its line and holds too few cards: one group among several."""
        closes = line.rstrip().rstrip(",").endswith("]") and line.count("[") == line.count("]")
        return closes and count_cards(words_of(line)) < len(self._whole)

    def _starts_layout(self, line: str, words: list[str]) -> bool:
        if boards.part_named(line):
            parts = _parts_in(line)
            return bool(parts) and len(parts[0][1]) < 52
        cards = without_label(words)
        if not all(map(is_card, cards)) or len(cards) >= len(self._whole):
            return False
        return len(cards) != 52 or self._form is not None  # one pack is no half of two

    def _layout_from(self, line: str) -> Iterator[bytes]:
        """A deal over several lines, which ends when every card is there."""
        parts = boards.split_parts(line)
        cards = _cards_of(parts)
        while not self._is_whole(cards) and (ahead := self._lines.peek()):
            if words_of(ahead):
                more = _parts_in(ahead)
                added = _cards_of(more)
                if not more or len(added) >= 52 or boards.starts_anew(parts, more):
                    break
                parts, cards = parts + more, cards + added
            next(self._lines)
        if not cards:  # labels alone, as in a header row
            self._header = Header.read(line)
            return
        if boards.is_labelled(parts):
            yield self._pack(boards.read_board(parts), one_line=False)
        else:
            yield self._pack([group for _, group in parts if group], one_line=False)

    def _is_whole(self, cards: Group) -> bool:
        """A layout may leave out the base cards that are laid before the deal."""
        if self._rules and self._rules.base_laid and len(cards) == 48 * self._decks:
            ranks = set(map(rank_of, cards))
            return self._rules.base not in ranks and boards.part_named(self._lines.peek()) != "home"
        return len(cards) >= len(self._whole)

    def _row(self, cells: list[CardCell]) -> bytes:
        parts = [(cell.part, cell.words) for cell in cells]
        if any(part == "stock" for part, _ in parts):
            return self._pack(boards.read_board(parts), one_line=True)
        groups = [without_label(cell.words) for cell in cells]
        if len(cells) == 1:
            groups = in_groups(groups[0], cells[0].text)
        else:
            groups = [group for group in groups if group]
            if not any(map(is_card, groups[0])):
                groups[0] = without_label(groups[0] + groups[1])[: -len(groups[1])]
        return self._pack([group for group in groups if group], one_line=True)

    def _line(self, line: str, words: list[str]) -> bytes:
        try:
            self._codes(words)
        except InputError as error:
            raise InputError(f"{error}{_advice(line, words)}") from None
        return self._pack(in_groups(words, line), one_line=True)

    def _pack(self, deal: Layout | list[Group], one_line: bool) -> bytes:
        if isinstance(deal, Layout):
            return self._codes(deal.pack(self._rules))
        self._codes(list(chain(*deal)))  # a faulty card comes first: it also spoils the sizes
        return self._codes(read_groups(deal, self._rules, self._form, one_line))

    def _codes(self, cards: Group) -> bytes:
        bare = [card.strip("<>") for card in cards]
        return self._whole_pack(bare) or bytes(card.code for card in parse_pack(bare, self._decks))

    def _whole_pack(self, words: list[str]) -> bytes | None:
        """The quick way. `parse_pack` is many times slower, and says what is wrong."""
        codes = [CODES.get(word, 52) for word in words]
        return bytes(codes) if sorted(codes) == self._whole else None


def _parts_in(line: str) -> list[boards.Part]:
    """Cards with a label or without, or a label that waits for them. Empty for any other line."""
    parts = boards.split_parts(line)
    cards = _cards_of(parts)
    return parts if mostly_cards(cards) or (parts[0][0] and not cards) else []


def _cards_of(parts: list[boards.Part]) -> Group:
    return [card for _, group in parts for card in group]


def _advice(line: str, words: list[str]) -> str:
    if "\ufffd" in "".join(words):
        return ", and save the file as UTF-8"
    if not titles.meant_as_deal(line, words_of(line)):
        return ", or put # before a line that is not a deal"
    if not count_cards(words):
        return "; this line looks like a deal in another notation, so it is not skipped as a title"
    return ""

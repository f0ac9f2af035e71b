"""Go down a packs file, and hand each deal to the reader of its form."""

import re
from collections.abc import Iterator
from itertools import chain

from casino.cards import parse_pack
from casino.errors import InputError
from casino.inputs.deals import boards, solvitaire, titles
from casino.inputs.deals.columns import Header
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
            for codes in [plain] if plain else map(self._codes, self._deals(line)):
                self._titles.more_may_come = False
                yield codes
            self.at = self._lines.number + 1

    def _plain_pack(self, line: str) -> bytes | None:
        """The quick way, for a line that holds just a pack and perhaps its number."""
        if self._header.has_stock or (len(self._header.names) > 1 and line.count('"') % 2):
            return None
        words = line.translate(TIDY).upper().split()
        numbered = bool(words) and words[0].isdecimal() and len(words[0]) < 30
        codes = [CODES.get(word, 52) for word in words[numbered:]]
        plain = sorted(codes) == self._whole and self._form in (None, "pack")
        return bytes(codes) if plain and evenly_spaced(line) else None

    def _deals(self, line: str) -> Iterator[Group]:
        """The deals that start on this line, each in the order of dealing."""
        if self._starts_json(bare := _BEFORE_OBJECT.sub("", line.lstrip("\ufeff"))):
            value = solvitaire.take_json(bare, self._lines)
            yield from (self._pack(deal, one_line=True) for deal in solvitaire.deals_in(value))
            return
        if not words_of(line):
            return
        line = self._header.whole_row(line, self._lines)
        words = words_of(line)
        cells = self._header.card_cells(line)
        if any(mostly_cards(words_of(cell)) for _, cell in cells):
            yield self._row(cells)
        elif self._starts_layout(line, words):
            yield from self._layout_from(line)
        elif self._titles.skips(line, words):
            self._header = Header.read(line)
        else:
            yield self._line(line)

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
            return _is_part(line) and len(boards.split_parts(line)[0][1]) < 52
        cards = without_label(words)
        if not all(map(is_card, cards)) or len(cards) >= len(self._whole):
            return False
        return len(cards) != 52 or self._form is not None  # one pack is no half of two

    def _layout_from(self, line: str) -> Iterator[Group]:
        """A deal over several lines, which ends when every card is there."""
        parts = boards.split_parts(line)
        cards = [card for _, group in parts for card in group]
        while not self._is_whole(cards) and (ahead := self._lines.peek()):
            if words_of(ahead):
                more = boards.split_parts(ahead) if _is_part(ahead) else []
                added = [card for _, group in more for card in group]
                if not more or len(added) >= 52 or boards.starts_anew(parts, more):
                    break
                parts, cards = parts + more, cards + added
            next(self._lines)
        if not cards:  # labels alone, as in a header row
            self._header = Header.read(line)
            return
        if boards.is_labelled(parts):
            yield boards.read_board(parts).pack(self._rules)
        else:
            yield self._pack([group for _, group in parts if group], one_line=False)

    def _is_whole(self, cards: Group) -> bool:
        """A layout may leave out the base cards that are laid before the deal."""
        if self._rules and self._rules.base_laid and len(cards) == 48 * self._decks:
            ranks = {card.strip("<>")[:-1].upper().replace("10", "T") for card in cards}
            return self._rules.base not in ranks and boards.part_named(self._lines.peek()) != "home"
        return len(cards) >= len(self._whole)

    def _row(self, cells: list[tuple[str, str]]) -> Group:
        parts = [(boards.part_named(name), words_of(cell)) for name, cell in cells]
        if any(part == "stock" for part, _ in parts):
            return boards.read_board(parts).pack(self._rules)
        groups = [without_label(words_of(cell)) for _, cell in cells]
        if len(cells) == 1:
            groups = in_groups(groups[0], cells[0][1])
        else:
            groups = [group for group in groups if group]
            if not any(map(is_card, groups[0])):
                groups[0] = without_label(groups[0] + groups[1])[: -len(groups[1])]
        return self._pack([group for group in groups if group], one_line=True)

    def _line(self, line: str) -> Group:
        words = without_label(words_of(line))
        try:
            self._codes(words)
        except InputError as error:
            raise InputError(f"{error}{_advice(line, words)}") from None
        return self._pack(in_groups(words, line), one_line=True)

    def _pack(self, deal: Layout | list[Group], one_line: bool) -> Group:
        if isinstance(deal, Layout):
            return deal.pack(self._rules)
        self._codes(list(chain(*deal)))  # a faulty card comes first: it also spoils the sizes
        return read_groups(deal, self._rules, self._form, one_line)

    def _codes(self, cards: Group) -> bytes:
        pack = parse_pack([card.strip("<>") for card in cards], self._decks)
        return bytes(card.code for card in pack)


def _is_part(line: str) -> bool:
    """Cards with a label or without, or a label that waits for them."""
    parts = boards.split_parts(line)
    cards = [card for _, group in parts for card in group]
    if parts[0][0]:
        return mostly_cards(cards) or not cards
    return mostly_cards(cards)


def _advice(line: str, words: list[str]) -> str:
    if "\ufffd" in "".join(words):
        return ", and save the file as UTF-8"
    if not titles.meant_as_deal(line):
        return ", or put # before a line that is not a deal"
    if not count_cards(words):
        return "; this line looks like a deal in another notation, so it is not skipped as a title"
    return ""

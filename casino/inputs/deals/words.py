"""The words of one line, which of them are cards, and how those are grouped."""

import re
import unicodedata
from collections import Counter

from casino.cards import CARDS, SUITS, Card
from casino.inputs.deals.digits import spell_digits

CODES = {str(card): card.code for card in CARDS} | {f"10{s}": Card(10, s).code for s in SUITS}
_GAPS = ",;|\"'`“”„‘’[](){}"
_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f\ufeff\u200b\u200e\x1a")
#: Suit signs become letters, separators and quotes become spaces, and what is invisible goes.
TIDY = _SIGNS | str.maketrans(_GAPS, " " * len(_GAPS))

_CARD = re.compile(r"(<?(?:10|[2-9ATJQK])[CDHS]>?)", re.IGNORECASE)
_SPACE_BEFORE_SIGN = re.compile(r"(?<=\b[2-9ATJQK]) (?=[♠-♧])|(?<=\b10) (?=[♠-♧])", re.IGNORECASE)
#: `#` starts a comment, except in a spreadsheet's error value or a label such as `Deal #3: 7H`.
_COMMENT = re.compile(r"#(?!N/A|(?:DIV/0|NULL|NUM|REF|VALUE)!|NAME\?)|//")
_NUMBER_SIGN = re.compile(rf"^([a-z ]{{0,20}})#(?=\d+\W+{_CARD.pattern}\b)", re.IGNORECASE)
#: A word that nobody would take for a card: a number or date, a long word, or "No".
_LABEL = re.compile(r"[-\d./]+|(?!joker).{4,}|no|row", re.IGNORECASE)
_PACK_WIDTH = 3 * 52 - 1
_NOT_A_GAP = re.compile(r"[<>\"'`“”„‘’]")


def words_of(line: str) -> list[str]:
    """The words of a line, less its comment, quotes and separators."""
    line = _NUMBER_SIGN.sub(r"\1 ", _plain(line).translate(TIDY))
    words: list[str] = []
    for word in without_comment(line).replace(":", ": ").split():
        parts = _CARD.split(word)
        run_together = len(parts) > 3 and not "".join(parts[::2]).strip("-/.")
        if run_together or len(parts) > 2 * 10:  # among ten cards or more, even a faulty one
            words += [part.strip("-/.") for part in parts]
        else:
            words.append(word.rstrip("."))
    return spell_digits([word for word in words if word.strip("-=*_/:")])


def without_comment(line: str) -> str:
    return _COMMENT.split(line, maxsplit=1)[0]


def is_card(word: str) -> bool:
    return word.strip("<>").upper() in CODES


def rank_of(card: str) -> str:
    return card.strip("<>")[:-1].upper().replace("10", "T")


def count_cards(words: list[str]) -> int:
    return sum(map(is_card, words))


def mostly_cards(words: list[str]) -> bool:
    return 2 * count_cards(words) > len(words)


def without_label(words: list[str]) -> list[str]:
    """Drop a start such as `Deal 3:`, which leaves the words that must be cards."""
    first = next((i for i, word in enumerate(words) if is_card(word)), 0)
    label = words[:first]
    if label and (label[-1].endswith(":") or all(map(_LABEL.fullmatch, label))):
        return words[first:]
    return words


def evenly_spaced(line: str) -> bool:
    """Whether the same thing stands between each card and the next."""
    tail = line.rstrip()[-_PACK_WIDTH:]
    if len(line) < 2 * _PACK_WIDTH and tail[2::3] in (" " * 51, "," * 51):  # the usual, and quick
        return True
    return len(set(_CARD.split(line.translate(_SIGNS))[2:-1:2])) <= 1


def in_groups(cards: list[str], text: str) -> list[list[str]]:
    """Split the cards of a text wherever something other than its usual gap lies between two."""
    parts = _CARD.split(_plain(text).translate(_SIGNS))
    found = [card.strip("<>") for card in parts[1::2]]
    bare = [card.strip("<>") for card in cards]
    start = next((i for i in range(len(found)) if found[i : i + len(bare)] == bare), None)
    if start is None or len(cards) < 2:
        return [cards]
    gaps = [_NOT_A_GAP.sub("", gap) for gap in parts[2::2][start : start + len(cards) - 1]]
    gaps = [gap.replace(" ", "") or gap for gap in gaps]  # spaces around a separator are padding
    if not "".join(gaps).strip(" ") and _in_columns(bare, gaps):
        return [cards]
    usual = Counter(gaps).most_common(1)[0][0]
    groups = [[cards[0]]]
    for gap, card in zip(gaps, cards[1:], strict=True):
        if gap != usual:
            groups.append([])
        groups[-1].append(card)
    return groups


def _in_columns(cards: list[str], gaps: list[str]) -> bool:
    """Whether the gaps differ only so that `10H` and `9H` take the same width."""
    return any(
        len({len(card + gap) for card, gap in zip(padded, gaps, strict=True)}) == 1
        for padded in (cards[:-1], cards[1:])
    )


def _plain(line: str) -> str:
    return _SPACE_BEFORE_SIGN.sub("", unicodedata.normalize("NFKC", line))

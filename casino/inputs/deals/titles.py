"""Tell a title or a header row, which is skipped, from a deal, which never is."""

import re
from itertools import pairwise

from casino.errors import InputError
from casino.inputs.deals.words import count_cards, mostly_cards

MAX_TITLES = 100
#: How a table's row of data starts, whatever has become of its pack.
_DATA_ROW = re.compile(r'"?(?:\d+"?[,;\t]|#)')
_SUIT_NAME = re.compile(r"club|diamond|heart|spade", re.IGNORECASE)
#: A card in a notation of two or three signs, such as `H7`, `s13` or `41`.
_CODE = re.compile(r"\D?\d{1,3}\D?|[A-Z]{2}|[^\x00-\u24ff]")
_ADDRESS = re.compile(r"://|^[~.]?/|\\|\.[a-z]{2,4}$")


class Titles:
    """Those above the first deal are skipped, and so are repeats of them further down."""

    def __init__(self) -> None:
        self.more_may_come = True
        self._met: set[str] = set()

    def skips(self, line: str, words: list[str]) -> bool:
        title = re.sub(r"\d+", "0", " ".join(words))  # "Deal 2" repeats "Deal 1"
        if not (self.more_may_come or title in self._met) or meant_as_deal(line, words):
            return False
        self._met.add(title)
        if len(self._met) > MAX_TITLES:
            raise InputError(
                f"over the limit of {MAX_TITLES} different titles above the first deal; "
                "put # before them"
            )
        return True


def meant_as_deal(line: str, words: list[str]) -> bool:
    """However faulty, and in whatever notation. A title may hold "as" or "3D"."""
    if _numbers_columns(line, words):
        return False
    if mostly_cards(words) or count_cards(words) >= 4:
        return True
    return in_unknown_notation(words) or bool(_DATA_ROW.match(line))


def in_unknown_notation(words: list[str]) -> bool:
    """Many short words, many codes or names of suits, or one word as long as a pack."""
    codes = sum(bool(_CODE.fullmatch(word)) for word in words)
    return (
        sum(len(word) <= 3 for word in words) >= 26
        or (codes >= 13 and 2 * codes > len(words))
        or (len(words) >= 52 and len(set(words)) >= 52 and all(map(_has_digit, words[-52:])))
        or len(_SUIT_NAME.findall(" ".join(words))) >= 8
        or any(
            len(word) >= 36 and len(set(word)) > 4 and not _ADDRESS.search(word) for word in words
        )
    )


def column_numbers(line: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,9}", line)]


def _numbers_columns(line: str, words: list[str]) -> bool:
    """A header such as `1 2 3 ...` counts, and one such as `c1 c2 c3 ...` has one name."""
    numbers = column_numbers(line)
    if len(words) < 26 or len(numbers) < 26 or count_cards(words) > 13:
        return False
    counting = sum(abs(after - before) == 1 for before, after in pairwise(numbers))
    names = re.findall(r"([^\W\d]+) ?\d", line)
    return 2 * counting > len(numbers) or (len(names) >= 52 and len(set(names)) <= 2)


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))

"""Where a run's deals come from: numbers, or packs that were given."""

import secrets
import tempfile
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Protocol

import numpy as np

from casino.game.cards import Card, parse_pack
from casino.game.deal_numbers import DEALS_PER_SEED, check_deal, first_deal
from casino.game.rules import Rules
from casino.inputs.packs.reader import read_pack_codes
from casino.policy.runner import DealBatch, Packs
from casino.stats.runs import LISTED, Deals
from casino.support.errors import InputError, quoted

#: A drawn seed's deal numbers have at most 15 digits, which is all that a spreadsheet keeps.
_DRAWN_SEEDS = 10**15 // DEALS_PER_SEED


class DealSource(Protocol):
    """A run's deals, to be taken in batches."""

    deals: Deals

    def take(self, start: int, stop: int) -> DealBatch:
        """The run's deals from `start` to `stop`, counted from 0."""


class DealRange:
    """Consecutive deal numbers."""

    def __init__(self, first: int, count: int) -> None:
        check_deal(first + max(count - 1, 0))
        self.deals = Deals(count=count, first=check_deal(first))
        self._numbers = range(first, first + count)

    def take(self, start: int, stop: int) -> range:
        return self._numbers[start:stop]


class DealList:
    """Deal numbers in any order."""

    def __init__(self, numbers: Sequence[int]) -> None:
        digest = sha256(" ".join(map(str, numbers)).encode()).hexdigest()
        self.deals = Deals(count=len(numbers), packs_hash=LISTED + digest)
        self._numbers = numbers

    def take(self, start: int, stop: int) -> Sequence[int]:
        return self._numbers[start:stop]


class PackSource:
    """Packs, each as its cards' codes, numbered from 1.

    They are all read first, into a temporary file at a byte a card. So a bad one is refused
    before any is played, memory stays level, and a pipe or a file that changes is read only once.
    """

    def __init__(
        self, packs: Iterable[bytes], decks: int, path: Path | None = None, form: str | None = None
    ) -> None:
        self._cards = 52 * decks
        self._options = ("--packs", str(path), *(("--packs-format", form) if form else ()))
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        digest = sha256()
        for codes in packs:
            digest.update(codes)
            self._spool.write(codes)
        self.deals = Deals(
            count=self._spool.tell() // self._cards,
            packs_path=None if path is None else str(path.absolute()),
            packs_form=form,
            packs_hash=digest.hexdigest(),
        )

    def is_like(self, other: "PackSource") -> bool:
        return self._options == other._options and self.deals.packs_hash == other.deals.packs_hash

    def take(self, start: int, stop: int) -> Packs:
        self._spool.seek(start * self._cards)
        codes = bytearray(self._spool.read((stop - start) * self._cards))
        cards = np.frombuffer(codes, np.int8).reshape(-1, self._cards)
        return Packs(start + 1, cards, self._options if self.deals.packs_path else ())


def draw_seed() -> int:
    return secrets.randbelow(_DRAWN_SEEDS)


def numbered(seed: int, hands: int) -> DealSource:
    """Return the first `hands` deals of a seed."""
    if not 1 <= hands <= DEALS_PER_SEED:
        raise InputError(f"cannot play {quoted(hands)} hands; give 1 to {DEALS_PER_SEED:,}")
    return DealRange(first_deal(seed), hands)


def from_file(path: Path, rules: Rules, form: str | None = None) -> PackSource:
    return PackSource(read_pack_codes(path, rules, form), rules.decks, path, form)


class PackFileCache:
    """Packs files, each read once for all the games that lay out their cards alike."""

    def __init__(self) -> None:
        self._read: dict[object, PackSource] = {}

    def read(self, path: Path, rules: Rules, form: str | None) -> PackSource:
        deal = rules.decks, rules.piles, rules.layout, rules.reserve, rules.base, rules.base_laid
        key = path, form, deal if path.is_file() else None  # a pipe can be read only once
        if key not in self._read:
            packs = from_file(path, rules, form)
            # So that a sweep of the layout does not hold a temporary file for each game.
            same = (other for other in self._read.values() if other.is_like(packs))
            self._read[key] = next(same, packs)
        return self._read[key]


def from_packs(packs: Iterable[str | Iterable[Card | str]], decks: int) -> PackSource:
    return PackSource(
        (bytes(card.code for card in parse_pack(pack, decks)) for pack in packs), decks
    )


def first_packs(source: DealSource, hands: int | None) -> DealSource:
    """Cut given packs down to the first `hands` of them."""
    count, where = source.deals.count, source.deals.packs_path or "the list"
    if not count:
        raise InputError("the list of packs is empty; give at least one")
    if hands is not None and hands > count:
        raise InputError(
            f"cannot play {hands:,} hands from the {count:,} packs of {where}; "
            "leave out --hands to play them all"
        )
    return _Slice(source, replace(source.deals, count=hands or count))


def reopen(deals: Deals, rules: Rules, given: DealSource | None = None) -> DealSource:
    """Return the deals of a recorded run, provided that they are still the same."""
    if deals.first is not None:
        return DealRange(deals.first, deals.count)
    if given is None and deals.packs_path is None:
        keyword = "packs" if deals.are_packs else "deals"
        raise InputError(
            f"the run played a list of {keyword}, which the ledger does not keep; "
            f"give it again, as in casino.resume(RUN, {keyword}=...)"
        )
    source = given or from_file(Path(str(deals.packs_path)), rules, deals.packs_form)
    if source.deals.packs_hash != deals.packs_hash:
        which = f"the packs in {path}" if (path := source.deals.packs_path) else "the deals given"
        raise InputError(
            f"{which} have changed since the run began; put them back, or start a new run"
        )
    return _Slice(source, deals)


@dataclass
class _Slice:
    """One run's deals, from a source that other runs may share."""

    whole: DealSource
    deals: Deals

    def take(self, start: int, stop: int) -> DealBatch:
        return self.whole.take(start, stop)

"""Which hands are held back, and the commands that let the play go on.

A deal is secret while a staked hand or a match hand is open on it, and while anyone who has begun
a match has yet to play it. Every hand on a secret deal is held back, whoever played it and
whoever asks: the ledger cannot tell who is at the keyboard.
"""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sqlmodel import Session, col, select

from casino.game.matches import Match
from casino.game.outcome import INSTALMENTS
from casino.ledger import columns
from casino.ledger.player_names import default_player, name_key
from casino.ledger.records import HandRecord, Hint
from casino.ledger.schema import AccountRow, HandRow, MatchRow
from casino.support.errors import InputError


class UnfinishedDeal(NamedTuple):
    """A player who has yet to settle a deal, and the command with which they go on."""

    player: str
    command: str


class SecretDeals:
    """The secret deals at one moment. It is good for as long as its session is."""

    def __init__(self, session: Session, path: Path | None, match: Match | None = None) -> None:
        """`path` is what a command needs as `--ledger`. `match` may be one that is not recorded."""
        self._session, self._path = session, path
        with columns.decoding("a match's code"):
            matches = [Match.parse(code) for code in session.exec(select(MatchRow.code))]
        matches += [match] if match else []
        self._matches = {deal: each for each in matches for deal in each.deals}
        #: By a deal's number, and by its pack.
        self._unfinished: dict[int | str | None, UnfinishedDeal] = {}
        hands = select(HandRow, AccountRow.name).join(AccountRow)
        open_hands = col(HandRow.mode).in_(("staked", "match")), col(HandRow.settled).is_(None)
        for row, name in session.exec(hands.where(*open_hands)):
            unfinished = UnfinishedDeal(name, self._resume(row.id, name, row.mode, row.deal))
            self._unfinished |= {key: unfinished for key in (row.deal, row.pack) if key is not None}
        self._add_deals_to_come()

    def _add_deals_to_come(self) -> None:
        query = select(HandRow.deal, HandRow.pack, AccountRow.name).join(AccountRow)
        attempts = self._session.exec(query.where(HandRow.mode == "match")).all()
        begun: dict[tuple[Match, str], set[int]] = defaultdict(set)
        for deal, _, name in attempts:
            if deal in self._matches:
                begun[self._matches[deal], name].add(deal)
        for (match, name), deals in begun.items():
            for deal in set(match.deals) - deals:
                self._unfinished.setdefault(
                    deal, UnfinishedDeal(name, self._play(name, "--match", match.code))
                )
        self._unfinished |= {
            pack: self._unfinished[n] for n, pack, _ in attempts if n in self._unfinished
        }

    def unfinished_deal(
        self, deal: int | None, pack: str = "", position: str | None = None
    ) -> UnfinishedDeal | None:
        """Find who keeps these cards secret by not having finished them, if anyone does."""
        unfinished = self._unfinished.get(deal) or self._unfinished.get(pack)
        return unfinished or (
            self._positions.get(position) if position and self._unfinished else None
        )

    @cached_property
    def _positions(self) -> dict[str | None, UnfinishedDeal]:
        """Each position of the settled hands on secret deals, since practice may start at any."""
        packs = [key for key in self._unfinished if isinstance(key, str)]
        query = select(HandRow).where(HandRow.mode != "staked", col(HandRow.settled).is_not(None))
        query = query.where(col(HandRow.pack).in_(packs) | col(HandRow.position).is_not(None))
        found: dict[str | None, UnfinishedDeal] = {}
        for row in self._session.exec(query.order_by(col(HandRow.id))).all():
            if unfinished := self._unfinished.get(row.pack) or found.get(row.position):
                found |= dict.fromkeys(_positions_of(columns.read_hand(row, "")), unfinished)
        return found

    def holding(self, record: HandRecord) -> UnfinishedDeal | None:
        """Find who holds a hand back. A settled staked hand is in the books, for all to see."""
        if record.staked and record.settled:
            return None
        return self.unfinished_deal(record.deal, record.pack, record.position)

    def shown(self, record: HandRecord) -> HandRecord:
        """Redact a hand that is held back. Nobody shares a staked deal, so its moves show."""
        if not (unfinished := self.holding(record)):
            return record
        until = f"until {unfinished.player} has settled a hand on this deal"
        record = replace(record, deal=None, pack="", position=None, held_back=until)
        if record.staked:
            return record
        hints = (Hint(0, None),) * len(record.hints)
        record = replace(record, redeals=0, suits=0, instalments=INSTALMENTS)
        return replace(record, moves=(), hints=hints, cards=None, payout_cents=None)

    def check(self, record: HandRecord) -> None:
        """Refuse a hand that is held back."""
        if record.secret:
            raise InputError(
                f"hand {record.id} is still open, and its cards stay hidden until it is settled; "
                f"finish it with: {self.resume_command(record)}"
            )
        refuse_if_held(f"hand {record.id}", self.holding(record))

    def match_of(self, record: HandRecord) -> Match | None:
        """Find a hand's match. It is unknown if its code was last played before format 0008."""
        return self._matches.get(record.deal or 0) if record.mode == "match" else None

    def resume_command(self, record: HandRecord) -> str:
        return self._resume(record.id, record.player, record.mode, record.deal)

    def _resume(self, hand: int, player: str, mode: str, deal: int | None) -> str:
        if mode == "staked":
            return self._play(player)
        if mode == "match" and deal in self._matches:
            return self._play(player, "--match", self._matches[deal].code)
        return self._play(player, "--resume", str(hand))

    def _play(self, player: str, *options: str) -> str:
        return play_command(player, self._path, *options)


def play_command(player: str | None, path: Path | None, *options: str) -> str:
    """Write `casino play`, with the player and the ledger unless they are the default ones."""
    words = ["casino", "play", *options]
    if player is not None and name_key(player) != name_key(default_player()):
        words += ["--player", player]
    return shlex.join([*words, *(["--ledger", str(path)] if path else [])])


def refuse_if_held(what: str, unfinished: UnfinishedDeal | None) -> None:
    if unfinished:
        raise InputError(
            f"{what} is held back, since {unfinished.player} has yet to finish the same deal; "
            f"{unfinished.player} can play on with: {unfinished.command}"
        )


def _positions_of(record: HandRecord) -> Iterator[str]:
    with suppress(InputError):  # an illegal move is for the audit to name
        hand = record.replay(0)
        yield hand.to_text()
        for move in record.moves:
            hand.play(move)
            yield hand.to_text()

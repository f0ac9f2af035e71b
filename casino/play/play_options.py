"""The options of `casino play`, and the hand that they deal or resume next."""

import secrets
import shlex
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random

from casino.game.cards import CARDS, format_pack
from casino.game.deal_numbers import MAX_DEAL
from casino.game.matches import Match, daily_deal
from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.inputs.numbers import Number, parse_count
from casino.ledger import Ledger
from casino.ledger.records import ConflictError, HandRecord, Mode
from casino.play import words
from casino.play.winnable import can_be_cleared, winnable_deal
from casino.position.hand import Hand, hand_from_position
from casino.position.notation import read_position
from casino.position.state import Position
from casino.simulation.deal_sources import PackSource, from_file
from casino.support.errors import InputError

#: Practice deals are short enough to pass on to a friend.
_PRACTICE_DEALS = 10**9


@dataclass(frozen=True, kw_only=True)
class PlayOptions:
    """Which hands the player asked for.

    `rules` and `paytable` are None where the player did not say: a resumed hand's then carry on, or
    else the standard ones apply. `deal` is None for a random one, and counts from 1 among `packs`.
    """

    mode: Mode = "staked"
    rules: Rules | None = None
    paytable: Paytable | None = None
    deal: int | None = None
    packs: PackSource | None = None
    position: Position | None = None
    match: Match | None = None
    #: The number of the open hand to take up first.
    resume: int | None = None
    #: Start anew, even if the same practice was left open.
    is_fresh: bool = False
    #: Deal only what the solver has cleared.
    winnable: bool = False
    #: Hold each move that cannot be undone, for the tutor to check.
    tutor: bool = False

    @classmethod
    def read(
        cls,
        *,
        rules: Rules | None = None,
        paytable: Paytable | None = None,
        practice: bool = False,
        daily: bool = False,
        deal: Number | None = None,
        packs: Path | None = None,
        packs_format: str | None = None,
        position: Position | None = None,
        match: str | None = None,
        resume: Number | None = None,
        winnable: bool = False,
    ) -> "PlayOptions":
        """Check the command's options. A hand whose cards the player could know is practice.

        A position brings its own rules and paytable.
        """
        named = {
            "--daily": daily,
            "--packs" if packs else "--deal": packs or deal is not None,
            "--position": position,
            "--match": match is not None,
            "--resume": resume is not None,
        }
        if len(given := [name for name, value in named.items() if value]) > 1:
            raise InputError(f"{given[0]} and {given[1]} each name a deal; give only one of them")
        if winnable and given:
            raise InputError(
                f"--winnable finds its own deal, for practice, and {given[0]} names one; "
                "give only one of them"
            )
        if packs_format and not packs:
            raise InputError("--packs-format says how to read --packs; give both, or neither")
        if resume is not None:
            if rules or paytable or practice:
                raise InputError("an open hand has its own rules and pays; leave out those options")
            return cls(resume=parse_count(resume, "--resume", 1, MAX_DEAL))
        if match is not None:
            return cls._for_match(Match.parse(match), rules, paytable)
        mode: Mode = "daily" if daily else "practice" if practice or winnable or given else "staked"
        options = cls(mode=mode, rules=rules, paytable=paytable, winnable=winnable)
        if position:
            return replace(
                options, rules=position.rules, paytable=position.paytable, position=position
            )
        if packs:
            source = from_file(packs, rules or Rules(), packs_format)
            number = parse_count(1 if deal is None else deal, "--deal", 1, source.deals.count)
            return replace(options, packs=source, deal=number)
        if deal is not None:
            return replace(options, deal=parse_count(deal, "--deal", 0, MAX_DEAL))
        return replace(options, deal=daily_deal() if daily else None)

    @classmethod
    def _for_match(
        cls, match: Match, rules: Rules | None, paytable: Paytable | None
    ) -> "PlayOptions":
        if rules not in (None, match.rules) or paytable not in (None, Paytable()):
            raise InputError("a match's code fixes its rules and its pays; leave out those options")
        return cls(mode="match", rules=match.rules, match=match)

    @classmethod
    def again(cls, record: HandRecord, moves: int) -> "PlayOptions":
        """Return the options for practice on a settled hand, from after so many of its moves."""
        options = cls(mode="practice", rules=record.rules, paytable=record.paytable, is_fresh=True)
        if record.deal is not None and not moves:
            return replace(options, deal=record.deal)
        text = record.replay(moves).to_text()
        return replace(options, position=read_position(text, None, sees_all=True))

    @property
    def staked(self) -> bool:
        return self.mode == "staked"

    def draw_deal(self) -> int | str | Hand:
        """Choose the cards: a deal number, a pack, or a position with its unknowns dealt anew."""
        if self.staked:
            return secrets.randbelow(MAX_DEAL + 1)
        if self.position:
            return hand_from_position(self.position.with_unknowns_dealt(Random()))
        if self.packs and self.deal:
            (codes,) = self.packs.take(self.deal - 1, self.deal).cards
            return format_pack(CARDS[code] for code in codes)
        return self.draw_number() if self.deal is None else self.deal

    def draw_number(self) -> int:
        """Choose a deal for practice at random. A winnable one may take some seconds."""
        draw = partial(secrets.randbelow, _PRACTICE_DEALS)
        game = self.rules or Rules(), self.paytable or Paytable()
        return winnable_deal(*game, draw) if self.winnable else draw()

    def asks_for(self, record: HandRecord) -> bool:
        """Whether this open hand is the very one that these options would deal."""
        game = self.mode, self.rules or Rules(), self.paytable or Paytable()
        if self.is_fresh or game != (record.mode, record.rules, record.paytable):
            return False
        if self.position and record.position:
            return self.position.may_be(read_position(record.position, None, sees_all=True))
        if self.position or record.position:
            return False
        if self.packs:
            return record.deal is None and record.pack == self.draw_deal()
        if self.winnable and self.deal is None:
            return record.deal is not None and can_be_cleared(*game[1:], record.deal)
        return record.deal is not None and self.deal in (None, record.deal)

    def origin(self, record: HandRecord) -> str:
        """Name the hand's cards, as in `deal 7`, `pack 2` or `your position`."""
        if self.match and record.deal in self.match.deals:
            place = self.match.deals.index(record.deal) + 1
            return f"deal {place} of {self.match.count} in the match"
        if record.mode == "match":
            return "a deal of a match"
        if record.deal is not None:
            return f"deal {record.deal}"
        if record.position:
            return "your position"
        return f"pack {self.deal}" if self.packs else "a given pack"

    def greeting(self, record: HandRecord, resumed: bool) -> str:
        """Say what is on the table, and what help comes with it."""
        return (
            self._announce(record, resumed)
            + " For BSD's own wager, add --paytable bsd." * self._overlooks_bsd_wager(record)
            + " The solver, which sees every card, has cleared it." * self.winnable
            + " The tutor is watching, which counts as a hint." * self.tutor
        )

    def _overlooks_bsd_wager(self, record: HandRecord) -> bool:
        is_usual = self.paytable is None and record.paytable == Paytable()
        return is_usual and self.rules == Rules.preset("bsd") and not self.match

    def _announce(self, record: HandRecord, resumed: bool) -> str:
        """Name the hand and its game, and say if it is not what was asked for."""
        game = words.game(record.rules, record.paytable)
        if record.mode == "match":
            undo = "Your first attempt counts, and undo stops at the last new card."
            return f"{'Resuming' if resumed else 'This is'} {self.origin(record)}: {game}. {undo}"
        if not record.staked:
            today = "today's " * (record.mode == "daily" and record.deal == daily_deal())
            opening = "Resuming your practice on" if resumed else "Practice on"
            return f"{opening} {today}{self.origin(record)}: {game}. No money moves."
        if not resumed:
            return f"Hand {record.id}: {game}."
        asked = words.game(self.rules or record.rules, self.paytable or record.paytable)
        later = f" It must be settled first; the next deal will be {asked}." * (asked != game)
        return f"Resuming hand {record.id}: {game}.{later}"

    def after(self, rules: Rules, paytable: Paytable) -> "PlayOptions":
        """Return the options for dealing again after a hand of these rules and this paytable."""
        if self.match:
            return replace(self, resume=None)
        deal = None
        if self.mode == "practice" and self.deal is not None:
            count = self.packs and self.packs.deals.count
            deal = self.deal % count + 1 if count else (self.deal + 1) % (MAX_DEAL + 1)
        return replace(
            self,
            mode="staked" if self.staked else "practice",
            rules=self.rules or rules,
            paytable=self.paytable or paytable,
            deal=deal,
            resume=None,
        )


def open_hand(ledger: Ledger, player: str, options: PlayOptions) -> tuple[HandRecord, bool]:
    """Resume the open hand that fits the options, or deal one. Return it, and if it was resumed."""
    if options.resume:
        return ledger.hands.resume(options.resume)[0], True
    if options.match:
        return _next_in_match(ledger, player, options.match)
    record = ledger.hands.current(player, staked=options.staked)
    if record and (options.staked or options.asks_for(record)):
        return record, True
    rules, paytable = options.rules or Rules(), options.paytable or Paytable()
    try:
        return ledger.hands.start(player, rules, paytable, options.draw_deal(), options.mode), False
    except ConflictError:  # another window dealt first
        return open_hand(ledger, player, options)


def _next_in_match(ledger: Ledger, player: str, match: Match) -> tuple[HandRecord, bool]:
    if found := ledger.hands.next_in_match(player, match):
        return found
    where = "" if ledger.is_default else f" --ledger {shlex.quote(str(ledger.path))}"
    raise InputError(
        f"{player} has played every deal of this match; "
        f"see the standings with: casino match {match.code}{where}"
    )

"""`Hand`, one refereed hand, and `View`, what its player knows.

They share a module because each makes the other: `Hand.view` and `View.sample`.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from operator import index
from random import Random
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from casino.engine.deal import face_down_table
from casino.engine.game_buffer import GameBuffer, TableStruct, start, step
from casino.engine.moves import LEGAL
from casino.engine.shuffle import deal_pack
from casino.engine.table import BLANK, MAX_CARDS, NO_BASE, TABLE, Table, is_safe
from casino.game.cards import FOUNDATIONS, Card, Move, Moves, decode_move, parse_pack
from casino.game.deal_numbers import check_deal
from casino.game.outcome import Outcome
from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.inputs.paytables.load import PaytableLike, as_paytable
from casino.inputs.rules import as_rules
from casino.position.move_text import illegal_move_error
from casino.position.notation import read_position, write_position
from casino.position.state import Position
from casino.position.table_conversion import (
    CARD_BY_CODE,
    foundations_of,
    game_at,
    outcome_of,
    pack_of,
    position_of,
)
from casino.support.errors import InputError

_BLANKS = [BLANK] * MAX_CARDS

_WITH_ATTRIBUTES = np.dtype((np.record, TABLE))


class View:
    """One position, as a value. It holds no hidden card: an unseen one shows as None.

    Every sequence of cards runs from the bottom to the top, except `stock`. In a view made by
    `after`, a card that has turned up is None too.
    """

    __slots__ = ("_known", "_legal", "_random", "_table", "paytable", "rules")

    def __init__(
        self,
        rules: Rules,
        table: Any,
        legal: list[int],
        random: Callable[[], Random],
        paytable: Paytable,
    ) -> None:
        self.rules, self.paytable = rules, paytable
        self._table = table
        self._legal = legal
        self._random = random
        self._known: Position | None = None

    @staticmethod
    def parse(text: str, rules: Rules | str | None = None) -> "View":
        """Read what `to_text` writes or a person types. `rules` serve if the text names none."""
        position = read_position(text, None if rules is None else as_rules(rules), sees_all=False)
        random = LazyRandom(write_position(position).encode())
        return _view_of(game_at(position), position.rules, position.paytable, random)

    def to_text(self) -> str:
        """Write the position as `parse` reads it."""
        return write_position(self._position)

    def after(self, move: Move | str) -> "View":
        """Return the view after a legal move. A card that would turn up stays unknown."""
        move = move if isinstance(move, Move) else Move.parse(str(move))
        game = blank_game(self)
        if (reason := step(game.records, move.code)) != LEGAL:
            raise illegal_move_error(self, move, reason)
        return _view_of(game, self.rules, self.paytable, self._random)

    def sample(self, random: Random | int | None = None) -> "Hand":
        """Return a hand at this position, its unseen cards dealt by `random` or `self.random`."""
        return hand_from_position(
            self._position.with_unknowns_dealt(self.random if random is None else as_random(random))
        )

    def legal_moves(self) -> list[Move]:
        """List the legal moves. `in` also finds one by its notation, as in `"d" in moves`."""
        return Moves(map(decode_move, self._legal))

    @property
    def random(self) -> Random:
        """The hand's random stream. It is seeded from the cards on view at the deal alone."""
        return self._random()

    @property
    def cards_home(self) -> int:
        return int(self._table.cards_home)

    @property
    def outcome(self) -> Outcome:
        """What has happened so far, for the paytable's `outlay`, `winnings` and `settled`."""
        return outcome_of(self._table)

    def price_of(self, move: Move | str) -> int:
        """Return the cents that a legal move makes due, in instalments or as a redeal fee."""
        before, after = self.outcome, self.after(move).outcome
        parts = self.paytable.instalments_cents[before.instalments : after.instalments]
        fees = self.paytable.redeal_fee_cents * (after.redeals - before.redeals)
        return sum(parts) * self.rules.decks + fees

    @property
    def base(self) -> int | None:
        """The rank that starts the foundations (1 is Ace), or None until it is picked."""
        return None if self._table.base == NO_BASE else int(self._table.base) + 1

    @property
    def base_choices(self) -> tuple[Card, ...]:
        """The cards that `b1`, `b2`, ... pick, while the base is still to be picked."""
        return () if self.base else _cards(self._table.base_choices[: self.rules.piles + 1])

    @property
    def foundations(self) -> tuple[tuple[Card, ...], ...]:
        """Clubs, diamonds, hearts and spades; with two packs, two of each suit."""
        return foundations_of(self._table)

    @property
    def piles(self) -> tuple[tuple[Card, ...], ...]:
        """The face-up cards of each pile. `piles[0]` is pile 1."""
        table = self._table
        pile, down, size = table.pile, table.face_down, table.size
        return tuple([_cards(pile[i][down[i] : size[i]]) for i in range(table.piles)])

    @property
    def face_down(self) -> tuple[int, ...]:
        """How many face-down cards lie under each pile."""
        return tuple(self._table.face_down[: self.rules.piles])

    @property
    def reserve(self) -> tuple[Card | None, ...]:
        return _cards(self._table.reserve[: self._table.reserve_size])

    @property
    def reserve_top(self) -> Card | None:
        size: int = self._table.reserve_size
        return CARD_BY_CODE[self._table.reserve[size - 1]] if size else None

    @property
    def waste(self) -> tuple[Card | None, ...]:
        """With `packet=top`, a card that has never been on top is None."""
        return _cards(self._table.talon[: self._table.waste_size])

    @property
    def waste_top(self) -> Card | None:
        size: int = self._table.waste_size
        return CARD_BY_CODE[self._table.talon[size - 1]] if size else None

    @property
    def packet(self) -> tuple[Card | None, ...]:
        """What is left on the waste of the packet that was turned last."""
        size = self._table.waste_size
        return _cards(self._table.talon[size - self._table.packet_size : size])

    @property
    def stock(self) -> tuple[Card | None, ...]:
        """The stock, next card first. After the first pass it is as known as the waste was."""
        return _cards(self._table.talon[self._table.waste_size : self._table.talon_size])

    @property
    def pass_number(self) -> int:
        return int(self._table.pass_number)

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The cards that have never been face up, sorted."""
        return tuple(self._position.unnamed())

    @property
    def table(self) -> Table:
        """A copy of the position as the record that compiled code takes."""
        record: Table = np.frombuffer(bytearray(self._table), _WITH_ATTRIBUTES)[0]
        return record

    def card(self, move: Move | str) -> Card | None:
        """Return the card that a move plays (the lowest of a run), or None if there is none."""
        move = Move.parse(move) if isinstance(move, str) else move
        if move.source == "b":
            return next(iter(self.base_choices[int(move.target) - 1 :]), None)
        if move.source in FOUNDATIONS:
            taller = self.foundations[FOUNDATIONS.index(move.source) * self.rules.decks]
            return taller[-1] if taller else None
        if move.source in "rw":
            return self.reserve_top if move.source == "r" else self.waste_top
        if move.source == "d":
            return None
        table, pile = self._table, int(move.source) - 1
        depth = table.size[pile] - move.count
        return CARD_BY_CODE[table.pile[pile][depth]] if depth >= table.face_down[pile] else None

    def is_safe(self, card: Card) -> bool:
        """Return whether every card that could be laid on this one is home already.

        Playing a safe card from the waste still shifts the packets when `draw` is above 1. Under
        `take_back` a safe card could still hold one that is taken back.
        """
        return is_safe(self.table, card.code)

    def safe_moves(self) -> list[Move]:
        """List the legal moves that send a safe card home.

        Where packets are turned, none is from the waste: taking a card shifts the packets after it.
        The first move of a hand may still cost an instalment: see `price_of`.
        """
        return [
            move
            for move in self.legal_moves()
            if move.target == "f"
            and (move.source != "w" or self.rules.draw == 1)
            and (card := self.card(move))
            and self.is_safe(card)
        ]

    @property
    def _position(self) -> Position:
        if self._known is None:
            self._known = position_of(self.rules, self.paytable, self._table)
        return self._known

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        # The paytable is asked last, since a run notes what a policy reads of it.
        return self._position == other._position and (
            self._table.stage == other._table.stage or not self.paytable.instalments_cents
        )

    def __hash__(self) -> int:
        return hash(self._position)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as text, which later releases read whatever becomes of the table's layout."""
        return View.parse, (self.to_text(),)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"View.parse({'; '.join(self.to_text().splitlines())!r})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Show the position's text in a notebook."""
        printer.text(self.to_text())


class LazyRandom:
    """A hand's random stream, seeded on first use: that costs two moves, and few policies ask."""

    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self._stream: Random | None = None

    def __call__(self) -> Random:
        if self._stream is None:
            self._stream = Random(self._seed)
        return self._stream


def blank_game(view: View) -> GameBuffer:
    """Make a game to play on from the view, in which each card that turns up is blank."""
    game = GameBuffer(bytes(view._table))
    game.fields.dealt[:] = _BLANKS
    return game


def position_of_view(view: View) -> Position:
    """Return the view as plain data."""
    return view._position


def check_faces_known(view: View, fix: str) -> None:
    """Refuse a view in which a card that has been face up is unknown, as after `View.after`."""
    if len(view.unseen) > view.rules.cards - view.table.cards_seen:
        raise InputError(f"a card that has been face up is unknown; {fix}")


def is_successor(before: View, move: Move, view: View) -> bool:
    """Return whether playing the move at `before` could have led to this view."""
    return move in before.legal_moves() and before.after(move)._position.may_be(view._position)


def as_random(random: Random | int) -> Random:
    """Return the generator, or a new one from a seed."""
    return random if isinstance(random, Random) else Random(index(random))


def _view_of(
    game: GameBuffer, rules: Rules, paytable: Paytable, random: Callable[[], Random]
) -> View:
    """Wrap a game as a view. It must hold no hidden card, since the view shares its memory."""
    fields = game.fields
    return View(rules, fields.table, fields.legal[: fields.legal_count], random, paytable)


def _cards(codes: list[int]) -> tuple[Card, ...]:
    return tuple([CARD_BY_CODE[code] for code in codes])


_USUAL_PAYTABLE = Paytable()


class Hand:
    """A hand under some rules, dealt from a pack (top card first) or a deal number."""

    def __init__(
        self,
        rules: Rules | str,
        pack: str | Iterable[Card | str] | SupportsIndex,
        paytable: PaytableLike | None = None,
    ) -> None:
        rules, game = as_rules(rules), GameBuffer()
        if isinstance(pack, Iterable):
            self.pack = parse_pack(pack, rules.decks)
        else:
            self.pack = deal_pack(check_deal(pack), rules.decks)
        game.fields.dealt[: len(self.pack)] = [card.code for card in self.pack]
        start(game.records, face_down_table(rules))
        self._begin(rules, as_paytable(paytable) or _USUAL_PAYTABLE, game, None)

    @staticmethod
    def parse(
        text: str, rules: Rules | str | None = None, random: Random | int | None = None
    ) -> "Hand":
        """Start a hand at a position. Each `?` is dealt at random from the cards left."""
        position = read_position(text, None if rules is None else as_rules(rules), sees_all=True)
        return hand_from_position(
            position.with_unknowns_dealt(Random() if random is None else as_random(random))
        )

    def _begin(
        self, rules: Rules, paytable: Paytable, game: GameBuffer, position: Position | None
    ) -> None:
        self.rules, self.paytable = rules, paytable
        #: Where it began, unless that was the deal.
        self._position = position
        self._opening = bytes(game.buffer)
        # The table comes first in a game, and holds no hidden card.
        self._seed = self._opening[: GameBuffer.TABLE_BYTES]
        self._attach(game, [])

    def _attach(self, game: GameBuffer, moves: list[Move]) -> None:
        self._game, self._moves = game, moves
        self._records, self._fields, self._table = game.records, game.fields, game.fields.table
        self._random = LazyRandom(self._seed)

    @cached_property
    def pack(self) -> tuple[Card, ...]:
        """The pack, top card first. A hand that began at a position is given a likely one."""
        assert self._position is not None
        return pack_of(self._position)

    @property
    def cards_home(self) -> int:
        return int(self._table.cards_home)

    @property
    def outcome(self) -> Outcome:
        """What has happened so far, as in `View`."""
        return outcome_of(self._table)

    @property
    def cards_seen(self) -> int:
        """How many cards have been face up. It grows just when a move shows something new."""
        return int(self._table.cards_seen)

    @property
    def stalled(self) -> int:
        """Moves since a card last went home, left the reserve or waste, or turned up in a pile."""
        return int(self._table.stalled)

    @property
    def moves(self) -> tuple[Move, ...]:
        """The moves played so far."""
        return tuple(self._moves)

    def legal_moves(self) -> list[Move]:
        """List the legal moves. `in` also finds one by its notation, as in `"d" in moves`."""
        return Moves(map(decode_move, self._fields.legal[: self._fields.legal_count]))

    def play(self, move: Move | str) -> None:
        """Play a move. An illegal one raises IllegalMoveError and changes nothing."""
        if not isinstance(move, Move):
            move = Move.parse(str(move))
        reason = step(self._records, move.code)
        if reason != LEGAL:
            raise illegal_move_error(self.view(), move, reason)
        self._moves.append(move)

    def undo(self) -> Move:
        """Undo the last move, and return it."""
        if not self._moves:
            raise InputError("there is no move to undo")
        *kept, last = self._moves
        self._attach(GameBuffer(self._opening), [])
        _played(self, kept)
        return last

    def copy(self) -> "Hand":
        """Return an independent hand with the same position and moves."""
        other = Hand.__new__(Hand)
        vars(other).update(vars(self))
        other._attach(GameBuffer(self._game.buffer), self._moves.copy())
        return other

    def branch(self) -> "Hand":
        """Return a copy that starts here: it has no moves to list, to undo or to copy."""
        other = self.copy()
        other.pack, other._moves = self.pack, []
        other._position, other._opening = self._full_position(), bytes(self._game.buffer)
        return other

    def view(self) -> View:
        """Return what the player knows now."""
        fields, table = self._fields, TableStruct.from_buffer_copy(self._table)
        legal = fields.legal[: fields.legal_count]
        return View(self.rules, table, legal, self._random, self.paytable)

    def to_text(self) -> str:
        """Write the position with its hidden cards named, for `parse`. `str` keeps them hidden."""
        return write_position(self._full_position())

    def _full_position(self) -> Position:
        return position_of(self.rules, self.paytable, self._table, self._fields.dealt)

    @property
    def table(self) -> Table:
        """A copy of the compiled table. With `dealt` it is the whole truth of the position."""
        return self.view().table

    @property
    def dealt(self) -> NDArray[np.int8]:
        """The codes of the cards in the order of dealing, which hidden cards refer to."""
        return np.array(self._fields.dealt, np.int8)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as the start and the moves, since copied fields would not share one buffer."""
        if self._position is None:
            return _replayed, (self.rules, self.pack, self.moves, self.paytable)
        return _resumed, (write_position(self._position), self.moves)

    def __str__(self) -> str:
        return str(self.view())

    def __repr__(self) -> str:
        return f"<Hand of {self.rules.name} at move {len(self._moves) + 1}, {self.cards_home} home>"


def hand_from_position(position: Position) -> Hand:
    """Start a hand at a possible position, in which every card is named."""
    hand = Hand.__new__(Hand)
    hand._begin(position.rules, position.paytable, game_at(position), position)
    return hand


def _replayed(
    rules: Rules, pack: Iterable[Card], moves: Iterable[Move], paytable: Paytable | None = None
) -> Hand:
    return _played(Hand(rules, pack, paytable), moves)


def _resumed(text: str, moves: Iterable[Move]) -> Hand:
    return _played(Hand.parse(text), moves)


def _played(hand: Hand, moves: Iterable[Move]) -> Hand:
    for move in moves:
        hand.play(move)
    return hand

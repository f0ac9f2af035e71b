"""A position as an agent's arrays, and moves as numbered actions.

A step is one compiled call on one record, which holds the game, its observation and its mask.
"""

from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from casino.engine.deal import face_down_table
from casino.engine.game_buffer import GAME, GameRecord, deal_game, play_move
from casino.engine.moves import (
    BASE,
    DRAW,
    FOUNDATION,
    HOME,
    RESERVE,
    WASTE,
    list_moves,
    move,
    unpack,
)
from casino.engine.shuffle import fill_pack
from casino.engine.table import (
    BLANK,
    MAX_CARDS,
    MAX_PILES,
    NO_BASE,
    Table,
    card_at_height,
    instalments_due,
    stock_size,
)
from casino.game.cards import decode_move
from casino.game.rules import Rules
from casino.jit.decorators import inline, kernel
from casino.jit.structs import IntArray, IntMatrix, Records, field, record_dtype
from casino.policy.compiled_loop import CIRCLE_LIMIT

STOP = 0
#: Where a card lies. Pile n, from 0, is IN_PILE + n.
UNSEEN, IN_FOUNDATION, IN_RESERVE, IN_WASTE, IN_STOCK, TO_PICK, IN_PILE = range(7)
#: The counts that follow the cards, before each pile's face-down cards.
COUNTS = ("base", "cards_home", "reserve", "waste", "stock", "pass", "idle_passes")
_COUNTS = len(COUNTS)
#: The largest number in an observation. Only the passes can go beyond it, and are held there.
LARGEST = 127

#: Beside the cards home, in what `advance` returns.
ENDED, CIRCLED, ILLEGAL = 1 << 8, 1 << 9, 1 << 10
CARDS_HOME = ENDED - 1

#: A move's source and target, as the low byte of its code has them.
_ROUTES = 256
_MOST_ACTIONS = MAX_PILES**2 * MAX_CARDS


class Episode:
    game: GameRecord = field(GAME)
    actions: int = field()
    lengths: int = field()  # counts from this up are one action: "all that may move"
    observation: IntArray = field(np.int8, 2 * MAX_CARDS + _COUNTS + MAX_PILES + 1)
    mask: IntArray = field(np.int8, _MOST_ACTIONS)
    move_of: IntArray = field(np.int16, _MOST_ACTIONS)  # for each action that the mask allows
    action_of: IntMatrix = field(np.int16, MAX_CARDS + 1, _ROUTES)  # by count (or suit) and route


EPISODE = record_dtype(Episode)


def _lengths(rules: Rules) -> int:
    """Count the different moves that there can be from one pile to another."""
    longest_run = rules.cards if rules.build_on_base else 13
    return {"card": 1, "pile": 1, "card-or-pile": 2, "run": longest_run}[rules.moves]


@lru_cache(maxsize=64)
def _moves(rules: Rules) -> list[int]:
    """List the move of each action after STOP."""
    piles = range(rules.piles)
    singles = [*product([RESERVE] * bool(rules.reserve) + [WASTE], (HOME, *piles))]
    singles += [(pile, HOME) for pile in piles]
    singles += [(BASE, choice) for choice in range(rules.piles + 1) if rules.base == "chosen"]
    counts = range(1, _lengths(rules) + 1)
    between = [move(a, b, n) for a, b, n in product(piles, piles, counts) if a != b]
    back = [move(FOUNDATION, pile, suit) for suit in range(4 * rules.take_back) for pile in piles]
    return [DRAW, *(move(*route) for route in singles), *between, *back]


def action_names(rules: Rules) -> tuple[str, ...]:
    """Name each action in the notation of moves. `12+` moves all of a pile's face-up cards."""

    def name(code: int) -> str:
        made = decode_move(code)
        between = made.source.isdigit() and made.target.isdigit()
        whole = rules.moves == "pile" or (rules.moves == "card-or-pile" and made.count > 1)
        return f"{made.source}{made.target}+" if between and whole else str(made)

    return ("stop", *map(name, _moves(rules)))


class Encoder:
    """One episode's record. `observation` and `mask` are views of it: copy them to keep them."""

    def __init__(self, rules: Rules, has_instalments: bool) -> None:
        self.records: Records = np.zeros(1, EPISODE)
        self.face_down = face_down_table(rules)
        episode: Any = self.records[0]
        episode["actions"], episode["lengths"] = 1 + len(_moves(rules)), _lengths(rules)
        for action, code in enumerate(_moves(rules), 1):
            episode["action_of"][divmod(code, _ROUTES)] = action
        entries = 2 * rules.cards + _COUNTS + rules.piles + has_instalments
        self.observation = episode["observation"][:entries]
        self.mask = episode["mask"][: episode["actions"]]
        self.move_of = episode["move_of"]


@kernel
def begin(episodes: Records, face_down: Records, number: int) -> int:
    """Deal a numbered deal, and return the cards home."""
    episode: Episode = episodes[0]
    fill_pack(episode.game.dealt, face_down[0].decks, number)
    deal_game(episode.game, face_down[0])
    _encode(episode)
    return episode.game.table.cards_home


@kernel
def advance(episodes: Records, action: int) -> int:
    """Take an action. One that the mask forbids changes nothing, and counts as getting nowhere."""
    episode: Episode = episodes[0]
    game, table = episode.game, episode.game.table
    if action == STOP:
        return table.cards_home | ENDED
    flags = 0
    if 0 < action < episode.actions and episode.mask[action]:
        play_move(game, episode.move_of[action])
        _encode(episode)
    else:
        table.stalled += 1
        flags = ILLEGAL
    if not game.legal_count:
        flags |= ENDED
    elif table.stalled >= CIRCLE_LIMIT:
        flags |= CIRCLED
    return table.cards_home | flags


@kernel
def encode(episodes: Records) -> None:
    """Encode a table that was copied into the game."""
    episode: Episode = episodes[0]
    episode.game.legal_count = list_moves(episode.game.table, episode.game.legal)
    _encode(episode)


@kernel
def _encode(episode: Episode) -> None:
    _place_cards(episode.game.table, episode.observation)
    _write_counts(episode.game.table, episode.observation)
    for action in range(episode.actions):
        episode.mask[action] = action == STOP
    for i in range(episode.game.legal_count):
        code = episode.game.legal[i]
        source, _, count = unpack(code)
        row = count if source == FOUNDATION else min(count, episode.lengths)
        action = episode.action_of[row, code % _ROUTES]
        episode.mask[action], episode.move_of[action] = True, code


@inline
def _place_cards(table: Table, out: IntArray) -> None:
    """Write each card's place, and then its depth there. The table holds no hidden card."""
    for i in range(2 * 52 * table.decks):
        out[i] = UNSEEN
    for suit in range(4):
        for deck in range(table.decks):
            size = table.foundation[suit, deck]
            for i in range(size):
                _put(table, out, card_at_height(table, suit, i), IN_FOUNDATION, size - 1 - i)
    for i in range(table.reserve_size):
        _put(table, out, table.reserve[i], IN_RESERVE, table.reserve_size - 1 - i)
    for i in range(table.waste_size):
        _put(table, out, table.talon[i], IN_WASTE, table.waste_size - 1 - i)
    for i in range(stock_size(table)):
        _put(table, out, table.talon[table.waste_size + i], IN_STOCK, i)
    for i in range(table.piles + 1 if table.base == NO_BASE else 0):
        _put(table, out, table.base_choices[i], TO_PICK, i)
    for pile in range(table.piles):
        for i in range(table.face_down[pile], table.size[pile]):
            _put(table, out, table.pile[pile, i], IN_PILE + pile, table.size[pile] - 1 - i)


@inline
def _put(table: Table, out: IntArray, card: int, place: int, depth: int) -> None:
    if 0 <= card < BLANK:
        slot = card if out[card] == UNSEEN else 52 + card  # with two packs, its twin came first
        out[slot], out[52 * table.decks + slot] = place, depth


@inline
def _write_counts(table: Table, out: IntArray) -> None:
    start = 2 * 52 * table.decks
    counts = (
        table.base + 1,
        table.cards_home,
        table.reserve_size,
        table.waste_size,
        stock_size(table),
        table.pass_number,
        table.idle_passes,
    )
    for i in range(_COUNTS):
        out[start + i] = min(counts[i], LARGEST)
    for pile in range(table.piles):
        out[start + _COUNTS + pile] = table.face_down[pile]
    out[start + _COUNTS + table.piles] = instalments_due(table)

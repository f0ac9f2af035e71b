"""The solver's best play of a settled hand, and the move at which the player lost it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from casino.game.cards import Move
from casino.game.outcome import Outcome
from casino.ledger.records import HandRecord
from casino.play import words
from casino.position.hand import Hand
from casino.position.move_text import describe
from casino.support.errors import InputError
from casino.support.phrases import counted

if TYPE_CHECKING:
    from casino.search.post_mortem import PostMortem

#: Positions for the best net result of a deal. The later positions of the hand share as many again.
_BUDGET = 2_000_000


@dataclass(frozen=True)
class Hindsight:
    """The best `line` found, and a verdict. The first `divergence` moves are the player's own."""

    hand: int
    verdict: str
    line: tuple[Move, ...]
    divergence: int


def find_best_play(record: HandRecord) -> Hindsight:
    """Solve a settled hand. It takes some seconds at most, and the first call may compile."""
    if record.settled is None:
        raise InputError("the best play is shown only once the hand is settled")
    if record.paytable.depends_on_play:
        return _best_net_play(record)
    from casino.search.post_mortem import post_mortem

    return describe_best_play(
        record, post_mortem(record.replay(0), record.moves, aim=partial(_target_count, record))
    )


def _target_count(record: HandRecord, most: int) -> int:
    """Return the fewest cards that pay as well as any count up to `most`."""
    pays, least = record.paytable.payouts(record.rules.decks), record.replay(0).cards_home
    return pays.index(max(pays[least : most + 1]), least)


def _truncate(
    record: HandRecord, line: tuple[Move, ...], cards: int, shared: int = 0
) -> tuple[Move, ...]:
    """Cut a line where it first has so many cards home, but keep its first `shared` moves."""
    hand = record.replay(shared)
    for move in line[shared:]:
        if hand.cards_home != cards:
            hand.play(move)
    return hand.moves


def describe_best_play(record: HandRecord, post_mortem: "PostMortem") -> Hindsight:
    """Put the solver's post-mortem into words that claim no more than its search proved."""
    best, played = post_mortem.best, tuple(map(Move.parse, record.moves))
    pays, aim = record.paytable.payouts(record.rules.decks), _target_count(record, best.cards)
    proven = pays[aim] == pays[_target_count(record, best.upper)]
    worth = f"{words.amount(pays[aim], record.staked)} ({counted(aim, 'card')})"
    ceiling = f"With every card known, this deal pays {'' if proven else 'at least '}{worth}."
    if post_mortem.lost_at is None and pays[post_mortem.cards] < pays[aim]:
        line = _truncate(record, played, aim)
        verdict = f"{ceiling} You had that after move {len(line)}, and more cards paid less."
        return Hindsight(record.id, verdict, line, len(line))
    if post_mortem.lost_at is None:
        return Hindsight(record.id, _unbeaten(worth, "pay", proven), played, len(played))
    at, instead = post_mortem.lost_at, post_mortem.instead
    line = _truncate(record, played[:at] + instead, aim, at)
    loss = _where_lost(record, at, instead, post_mortem.certain)
    return Hindsight(record.id, f"{ceiling} {loss}", line, at)


def _best_net_play(record: HandRecord) -> Hindsight:
    """Find the best result after fees, and bisect for the move that put it out of reach."""
    from casino.search.best_net import solve_for
    from casino.search.post_mortem import Reach, find_loss

    played = tuple(map(Move.parse, record.moves))
    net = partial(record.paytable.net, decks=record.rules.decks)
    solve = partial(solve_for, paytable=record.paytable, trim=True)
    best = solve(record.replay(0), budget=_BUDGET)
    end = max(record.outcome, best.found, key=net)
    goal, proven, worth = net(end), net(end) >= net(best.upper), _in_words(record, end)
    if goal == record.net_cents:
        return Hindsight(record.id, _unbeaten(worth, "make", proven), played, len(played))

    def search(hand: Hand, share: int) -> Reach:
        later = solve(hand, budget=share)
        line = later.moves if net(later.found) >= goal else None
        return Reach(line, net(later.upper) < goal, later.positions)

    kept, certain, instead = find_loss(record.replay(0), played, 0, best.moves, search, _BUDGET)
    ceiling = f"With every card known, this deal makes {'' if proven else 'at least '}{worth}."
    loss = _where_lost(record, kept, instead, certain)
    return Hindsight(record.id, f"{ceiling} {loss}", played[:kept] + instead, kept)


def _in_words(record: HandRecord, end: Outcome) -> str:
    """Word a net result and how it comes about, as in "+$18 (16 cards, 2 redeals)"."""
    paytable, decks = record.paytable, record.rules.decks
    how = counted(end.cards, "card")
    how += f", {counted(end.redeals, 'redeal')}" * bool(paytable.redeal_fee_cents)
    how = "by not paying the rest" if paytable.left_to_pay(end, decks) else how
    return f"{words.amount(paytable.net(end, decks), record.staked, signed=True)} ({how})"


def _unbeaten(worth: str, verb: str, proven: bool) -> str:
    if proven:
        return f"Nobody could have done better: {worth} is all that this deal can {verb}."
    return f"The search found nothing better than your {worth}, but could not rule it out."


def _where_lost(record: HandRecord, at: int, instead: Sequence[Move], certain: bool) -> str:
    """Say which move lost the best result, and what kept it."""
    view = record.replay(at).view()
    better = f"{instead[0]}, {describe(view, instead[0])}" if instead else "to stop"
    if at == len(record.moves):
        better = better if instead else "to pay the rest of the price"
        return f"It was still in reach when you stopped; the next move was {better}."
    move = Move.parse(record.moves[at])
    hint = ", which the hint advised" * ((at, str(move)) in record.hints)
    return (
        f"That was {'' if certain else 'probably '}lost at move {at + 1}: "
        f"{move}, {describe(view, move)}{hint}. Hindsight says {better}; "
        "the review says whether you could have known."
    )

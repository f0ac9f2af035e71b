"""The table in words, for both front ends. Cards are in notation, for `CardStyle.text` to style."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise

from casino.coach.messages import describe_plan, money
from casino.game.cards import FOUNDATIONS, SUITS, Card, Move, with_tens
from casino.game.outcome import Outcome
from casino.game.paytable import MOST_RECITED, Paytable, dollars, step_tables
from casino.game.rules import Rules
from casino.game.rules_text import explain
from casino.ledger.records import InsufficientFundsError
from casino.play.card_style import rank_name
from casino.position.hand import View
from casino.position.move_text import describe
from casino.support import phrases
from casino.support.phrases import counted

DEAD = "No move can make progress any more."
#: The room for a message under the table, in the smallest window.
MESSAGE_ROWS, MESSAGE_COLUMNS = 4, 78


def rows_of(text: str, width: int = MESSAGE_COLUMNS) -> list[str]:
    return textwrap.wrap(with_tens(text), width)


def fitted(word: Callable[[int], str]) -> str:
    """Word a message with as many steps of a plan, three at most, as there is room for."""
    return next((t for t in map(word, (3, 2)) if len(rows_of(t)) <= MESSAGE_ROWS), word(1))


def listed(cards: Iterable[Card | None]) -> str:
    return " ".join(str(card or "?") for card in cards)


def played(before: View, moves: Sequence[Move], after: View) -> str:
    """Say what an action did."""
    if any(move.source != "d" for move in moves):
        if len(moves) == 1:
            return sentence(describe(before, moves[0]))
        return f"Played: {describe_plan(before, moves, 3)}."
    if len(moves) == 1:
        return f"Turned {listed(after.packet)}." if after.packet else "Turned the waste over."
    return (
        f"Turned {counted(len(moves), 'time')}, to {after.waste_top or 'the start of the stock'}."
    )


def cards_at(view: View, place: str) -> Sequence[Card]:
    """Return the cards that can be picked up at a place, top card last."""
    if place.isdigit():
        return view.piles[int(place) - 1] if int(place) <= view.rules.piles else ()
    if place in ("d", "f"):
        return ()
    top = view.card(f"{place}1" if place in ("r", "w", *FOUNDATIONS) else place)
    return [top] if top else []


def base_cards(view: View) -> list[Card | None]:
    """List the card that starts each foundation, once the base is known."""
    suits = [suit for suit in SUITS for _ in range(view.rules.decks)]
    return [Card(view.base, suit) if view.base else None for suit in suits]


def sentence(text: str) -> str:
    """Add a capital and a full stop, but no stop after a command, with which it would be copied."""
    is_ended = text.endswith((".", "?", "!")) or "with: casino " in text
    return text[:1].upper() + text[1:] + ("" if is_ended else ".")


def refusal_reason(error: Exception) -> str:
    """Strip the move's notation from a refusal, for a player who did not type it."""
    return str(error).split(" is not allowed: ")[-1]


def shortage_reason(error: InsufficientFundsError) -> str:
    """Strip the deposit command from a refusal, for a player who can rebuy at the table."""
    return str(error).partition("; add play money")[0]


def rules_and_wager(rules: Rules, paytable: Paytable) -> list[str]:
    """Explain the rules and the paytable, a sentence a line."""
    lines = [*explain(rules), f"The wager is {wager(rules, paytable)}."]
    if steps := step_tables(paytable).get("pays") or step_tables(paytable).get("tiers"):
        lead = "Each card pays" if paytable.tiers_cents else "The whole hand pays"
        rows = ", ".join(f"{dollars(cents, short=True)} from {n}" for n, cents in steps)
        lines += [f"{lead} {rows} cards home."] * (len(steps) > MOST_RECITED)
    if paytable.instalments_cents:
        deal, move, stock = _instalments(rules, paytable)
        lines += [
            f"You pay {deal} for the deal, {move} at the first move of a card, and {stock} when "
            "the stock is first turned onto a waste that holds a card.",
            "The hand wins nothing until all three are paid. When you stop, you may buy the rest.",
        ]
    if paytable.redeal_fee_cents:
        fee = dollars(paytable.redeal_fee_cents, short=True)
        lines.append(f"It costs {fee} each time that you turn the waste over.")
    return lines


def _instalments(rules: Rules, paytable: Paytable) -> list[str]:
    return [dollars(cents * rules.decks, short=True) for cents in paytable.instalments_cents]


def wager(rules: Rules, paytable: Paytable) -> str:
    """Word the stake and the pay, as in "$50, paying $5 a card"."""
    stake = dollars(paytable.stake(rules.decks), short=True)
    if paytable.instalments_cents:
        stake += f" in parts of {phrases.listed(_instalments(rules, paytable))}"
    if paytable.redeal_fee_cents:
        stake += f", plus {dollars(paytable.redeal_fee_cents, short=True)} a redeal"
    pays = paytable.describe_pays()
    bonus = f", and {pays.pop()}" if paytable.suit_bonus_cents else ""
    return f"{stake}, paying {' or '.join(pays)}{bonus}"


def game(rules: Rules, paytable: Paytable) -> str:
    return f"{rules.name} at {wager(rules, paytable)}"


def standing(view: View, paytable: Paytable, staked: bool) -> list[str]:
    """Word the base, the pass, the cards home, their pay, and how far it is to break even."""
    rules, now, home, decks = view.rules, view.outcome, view.cards_home, view.rules.decks

    def paid_up(cards: int) -> Outcome:
        """With no more redeals, and only the suits that so many cards must finish."""
        return Outcome(cards, now.redeals, max(now.suits, cards - 48 * decks))

    counts = range(home, rules.cards + 1)
    even = next((n for n in counts if paytable.net(paid_up(n), decks) >= 0), None)
    pays = f"pays {amount(paytable.winnings(paid_up(home), decks), staked)}"
    pays += " if paid up" * bool(paytable.left_to_pay(now, decks))
    net = paytable.net_on_stopping(now, decks)
    limit = f" of {rules.passes}" if isinstance(rules.passes, int) else ""
    if net >= 0:
        outlook = f"{amount(net, staked)} ahead" if net else "even"
    elif even is None:
        outlook = "cannot break even"
    else:
        outlook = f"{even - home} to break even"
    return [
        f"base {rank_name(view.base)}" if view.base else "base to pick",
        f"pass {view.pass_number}{limit}",
        f"home {home} of {rules.cards}",
        pays if staked else f"score {amount(net, staked, signed=True)}",
        outlook,
        *_next_step(home, paytable, rules.decks, staked),
    ]


def _next_step(home: int, paytable: Paytable, decks: int, staked: bool) -> Iterator[str]:
    """Say that the next card lowers the pay, or where a table of tiers or counts next rises."""
    pays = paytable.payouts(decks)
    sign = "$" if staked else ""

    def short(cents: int) -> str:
        return dollars(cents, short=True).replace("$", sign)

    if home + 1 < len(pays) and pays[home + 1] < pays[home]:
        yield f"falls to {short(pays[home + 1])} at {home + 1}"
    elif step_tables(paytable):
        rises = (n for n in range(home + 1, len(pays)) if pays[n] > pays[home])
        for (_, before), (card, cents) in pairwise(paytable.tiers_cents):
            if home < card < len(pays) and cents > before:
                yield f"{short(cents)} each from {card}"
                return
        yield from (f"next {short(pays[n])} at {n}" for n in islice(rises, 1))


def amount(cents: int, staked: bool, *, signed: bool = False) -> str:
    return money(cents / 100, staked, signed=signed)


def position(view: View) -> list[str]:
    """Write the table in whole lines, which read aloud well. Each row ends with its top card."""
    homes = ", ".join(
        str(cards[-1]) if cards else f"empty (needs {first or 'the base'})"
        for cards, first in zip(view.foundations, base_cards(view), strict=True)
    )
    lines = [f"Foundations: {homes}"]
    if view.rules.reserve:
        shown = [card for card in view.reserve if card]
        lines.append(
            f"Reserve: {len(view.reserve)} left" + (f", {_topped(shown)}" if shown else "")
        )
    packet = view.packet or view.waste[-1:]
    waste = f"{counted(len(view.waste), 'card')}, {_topped(packet)}" if packet else "empty"
    lines.append(f"Stock: {len(view.stock)} left. Waste: {waste}")
    if view.base_choices:
        choices = (f"b{number} {card}" for number, card in enumerate(view.base_choices, 1))
        return [*lines, f"Pick the base: {', '.join(choices)}"]
    for number, (down, cards) in enumerate(zip(view.face_down, view.piles, strict=True), 1):
        under = f"{down} face down, " if down else ""
        lines.append(f"Pile {number}: {under}{listed(cards) or 'empty'}")
    return lines


def _topped(cards: Sequence[Card | None]) -> str:
    return (f"{listed(cards[:-1])} and " if cards[:-1] else "") + f"{cards[-1]} on top"


def seen(view: View, width: int) -> list[str]:
    """List the stock cards seen so far, in the packets in which they will next be turned."""
    draw, stock = view.rules.draw, view.stock if any(view.stock) else ()
    unseen = f"  {len(view.stock)} unseen" if view.stock else "  empty"
    lines = ["Stock, next first", *(_packets(stock, draw, width) or [unseen]), ""]
    lines += ["Waste, bottom first", *(_packets(view.waste, draw, width) or ["  empty"])]
    if view.rules.reserve_open and (reserve := [card for card in view.reserve if card]):
        lines += ["", "Reserve, top first", *_packets(reserve[::-1], 1, width)]
    return lines


def unseen(view: View) -> list[str]:
    """List the cards not yet seen, a line for each suit."""
    rows = ([card for card in view.unseen if card.suit == suit] for suit in SUITS)
    return [
        f"Not yet seen: {counted(len(view.unseen), 'card')}",
        *(listed(row) for row in rows if row),
    ]


def _packets(cards: Sequence[Card | None], draw: int, width: int) -> list[str]:
    """Fit whole packets into lines, in columns that leave room for a ten's two digits."""
    cells = [str(card) if card and card.rank == 10 else f" {card or ' ?'}" for card in cards]
    size = min(draw, (width + 1) // 4)
    packets = [" ".join(cells[start : start + size]) for start in range(0, len(cells), size)]
    between = " | " if draw > 1 else " "
    fit = (width + len(between)) // (4 * size - 1 + len(between))
    return [between.join(packets[start : start + fit]) for start in range(0, len(packets), fit)]


def compiling(functions: int | None) -> str:
    so_far = "" if functions is None else f": {functions:,} functions so far"
    return f"Compiling the coach (first start only){so_far}. You can carry on meanwhile."

"""Results in words: a hand's stake and outcome, a session's total, and a new personal best."""

from collections.abc import Sequence

from casino.game.outcome import Outcome
from casino.game.paytable import dollars
from casino.ledger.records import HandRecord, PersonalBests
from casino.play.words import amount
from casino.support.phrases import counted, ordinal


def stake_and_balance(record: HandRecord, balance_cents: int) -> list[str]:
    """Say what rides on the hand, and what the player has."""
    kind = [] if record.staked else ["match" if record.counts else "practice"]
    stake = [f"stake {dollars(record.stake_cents, short=True)}"] * record.staked
    paid = outlay(record, record.outcome) or stake
    return [*kind, *paid, f"balance {dollars(balance_cents, short=True)}"]


def outlay(record: HandRecord, so_far: Outcome) -> list[str]:
    """Say what has been paid, unless it is the same in every hand."""
    paytable = record.paytable
    paid = amount(paytable.outlay(so_far, record.rules.decks), record.staked)
    return [f"outlay {paid}"] * bool(paytable.instalments_cents or paytable.redeal_fee_cents)


def outcome(record: HandRecord, end: Outcome) -> str:
    """Say what the hand pays if it ends so, and how much that wins or loses."""
    paytable, decks, staked, home = record.paytable, record.rules.decks, record.staked, end.cards
    net, pays = paytable.net(end, decks), amount(paytable.winnings(end, decks), staked)
    if rest := paytable.left_to_pay(end, decks):
        pays = f"nothing with {amount(rest, staked)} of the price unpaid"
    elif outlay(record, end):
        pays += f" for an outlay of {amount(paytable.outlay(end, decks), staked)}"
    suits = f", {counted(end.suits, 'suit')} finished" * bool(paytable.suit_bonus_cents * end.suits)
    cards = f"Cleared! All {home} cards" if home == record.rules.cards else counted(home, "card")
    result = f"{amount(abs(net), staked)} {'won' if net > 0 else 'lost'}" if net else "a push"
    return f"{cards} home{suits}: pays {pays}, {result}."


def session_total(settled: Sequence[HandRecord]) -> str:
    """Add up a session's hands. Dollars and points are never added together."""
    totals = []
    for staked, kind in ((True, "staked hand"), (False, "unstaked hand")):
        if nets := [each.net_cents for each in settled if each.staked == staked]:
            hands = counted(len(nets), "hand" if len(nets) == len(settled) else kind)
            totals.append(f"{amount(sum(nets), staked, signed=True)} in {hands}")
    return f"This sitting: {', and '.join(totals)}."


def new_best_message(record: HandRecord, earlier: PersonalBests | None) -> str:
    """Announce the record that a staked hand has just set, or return "".

    A first hand has nothing to beat, unless it clears. A fifth of the cards is no feat.
    """
    if record.cards == record.rules.cards:
        clears = (earlier.clears if earlier else 0) + 1
        return f"That is your {'first' if clears == 1 else ordinal(clears)} clear of this game!"
    if earlier and (record.cards or 0) > max(earlier.most_cards, record.rules.cards // 5):
        return f"A personal best! Your most was {counted(earlier.most_cards, 'card')}."
    return ""

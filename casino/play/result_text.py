"""Results in words: a hand's stake and outcome, a session's total, and a new personal best."""

from collections.abc import Sequence

from casino.game.paytable import dollars
from casino.ledger.records import HandRecord, PersonalBests
from casino.play.words import amount
from casino.support.phrases import counted, ordinal


def stake_and_balance(record: HandRecord, balance_cents: int) -> list[str]:
    """Say what rides on the hand, and what the player has."""
    stake = f"stake {dollars(record.stake_cents, short=True)}"
    kind = stake if record.staked else "match" if record.counts else "practice"
    return [kind, f"balance {dollars(balance_cents, short=True)}"]


def outcome(record: HandRecord, home: int) -> str:
    """Say what the hand pays with so many cards home, and how much that wins or loses."""
    payout, staked = record.paytable.payout(home, record.rules.decks), record.staked
    net = payout - record.stake_cents
    cards = f"Cleared! All {home} cards" if home == record.rules.cards else counted(home, "card")
    result = f"{amount(abs(net), staked)} {'won' if net > 0 else 'lost'}" if net else "a push"
    return f"{cards} home: pays {amount(payout, staked)}, {result}."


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

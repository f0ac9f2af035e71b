"""Drills in words, for both front ends and the library. Cards are in notation."""

from collections.abc import Sequence
from datetime import date

from casino.coach import messages
from casino.coach.card_rule import rule_for
from casino.coach.findings import REASON_KINDS
from casino.drills.deck import Deck
from casino.drills.drill import Drill, Verdict, first_try
from casino.position.hand import View
from casino.report.model import Block, Cell, DataTable, Paragraph
from casino.strategy.card.cards import card_for
from casino.support.phrases import counted

_STEPS = 3


def source(drill: Drill) -> str:
    """Say where a drill comes from, and its game."""
    key = drill.key
    origin = f"your hand {key.hand}, move {key.move}" if drill.error else "the first set"
    return f"{origin}: {drill.view.rules.name}"


def question(drill: Drill) -> str:
    if not drill.error:
        return "What is the best move here?"
    lost = messages.rough_money(drill.error.cost.value, drill.staked)
    asked = f"Your move here cost about {lost}. Can you find a better one?"
    return asked + prices(drill.view, drill.staked)


def prices(view: View, staked: bool) -> str:
    """Say what the legal moves cost, in sentences to follow another. Most often all are free."""
    turn = "Turning the stock" if view.stock else "Turning the waste over"
    found = {
        turn if move.source == "d" else "Moving a card": view.price_of(move)
        for move in view.legal_moves()
    }
    return "".join(
        f" {what} costs {messages.money(cents / 100, staked)}."
        for what, cents in found.items()
        if cents
    )


def verdict(drill: Drill, judged: Verdict) -> str:
    """Say that a try is right, or else its reason and its price."""
    if judged.is_right:
        is_best = judged.moves == first_try(drill.view, drill.plan)
        return "Right!" if is_best else "Right: that is as good as any move."
    is_repeat = drill.error and judged.moves == drill.wrong
    lead = "That is what you played before." if is_repeat else "Not quite."
    why = judged.reason.text if judged.reason else messages.NO_REASON
    move = messages.describe_plan(drill.view, judged.moves)
    return f"{lead} {why} It costs {messages.ranged(judged.cost, drill.staked)} to {move}."


def answer(drill: Drill) -> list[str]:
    """Tell the best plan, the lesson or what went wrong in the hand, and the card's rule."""
    plan = messages.tell_plan(drill.view, drill.plan, _STEPS).removeprefix("to ")
    lesson = drill.lesson
    if drill.error and drill.error.reason:
        played = messages.describe_plan(drill.view, drill.wrong)
        lesson = f"In the hand you chose to {played}. {drill.error.reason.text}"
    if drill.rule:
        rule = card_for(drill.view.rules, drill.tracking).rules[drill.rule - 1].text(drill.tracking)
        card = "card for tracking" if drill.tracking else "strategy card"
        lesson += f" Rule {drill.rule} of the {card}: {rule}"
    elif drill.error:
        lesson += messages.citing(rule_for(drill.view, drill.plan))
    return [f"The best plan is to {plan}.", lesson]


def comes_back(deck: Deck, drill: Drill) -> str:
    due = deck.standing(drill).due
    return f"It comes back {_when(due, deck.today)}." if due else "You have learnt this one."


def summary(deck: Deck, results: Sequence[tuple[Drill, bool]]) -> list[str]:
    """Sum up a round: each drill that was tried, and whether it was solved at the first try."""
    if not results:
        return [outlook(deck)]
    solved = sum(is_solved for _, is_solved in results)
    lines = [f"You solved {solved} of {len(results)} at the first try."]
    if missed := [drill.kind for drill, is_solved in results if not is_solved]:
        kind = max(missed, key=missed.count)
        lines.append(f"To work on: {REASON_KINDS.get(kind, kind)} (--kind {kind}).")
    else:
        lines[0] += " Well played!"
    return [*lines, outlook(deck)]


def outlook(deck: Deck) -> str:
    """Say how many drills are ready now, and when the next come back."""
    ready, parts = len(deck.ready()), []
    if ready:
        parts.append(f"{_drills_are(ready)} ready now.")
    if days := [day for drill in deck.resting() if (day := deck.standing(drill).due)]:
        parts.append(f"{_drills_are(days.count(days[0]))} due {_when(days[0], deck.today)}.")
    if not ready:
        parts.append("Play a hand, and its errors become new drills.")
    return " ".join(parts)


def kinds(deck: Deck) -> list[Block]:
    """Tabulate a player's drills by kind."""
    rows = []
    for kind in sorted({drill.kind for drill in deck.drills}):
        found = [deck.standing(drill) for drill in deck.drills if drill.kind == kind]
        ready = sum(each.is_new or each.is_due(deck.today) for each in found)
        counts = len(found), ready, sum(each.is_learnt for each in found)
        rows.append(
            [
                Cell(kind),
                Cell(REASON_KINDS.get(kind, "")),
                *(Cell(f"{n:,}", value=n) for n in counts),
            ]
        )
    table = DataTable("", ("Kind", "The error", "All", "Ready", "Learnt"), rows, listing=True)
    return [*([table] if rows else []), Paragraph(outlook(deck))]


def _drills_are(count: int) -> str:
    return counted(count, "drill is", "drills are")


def _when(day: date, today: date) -> str:
    days = (day - today).days
    return "tomorrow" if days == 1 else f"in {days} days"

"""Say what a plan is for: what it has done to the position by its end."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from casino.coach.findings import Reason
from casino.coach.line_outcome import LineOutcome
from casino.game.cards import Move
from casino.game.rules import hides_packets
from casino.support.phrases import counted

if TYPE_CHECKING:
    from casino.position.hand import View


def is_look(view: "View", moves: Sequence[Move]) -> bool:
    """Whether a plan turns on past an unseen card, as only a look at the stock does."""
    is_turning = len(moves) > 1 and all(move.source == "d" for move in moves)
    return is_turning and LineOutcome(view, moves[:-1]).shows_a_card


def aim_of(view: "View", moves: Sequence[Move]) -> Reason | None:
    """Give a plan's purpose, as in "To get the JH for the reserve's TS, in 2 more passes."."""
    line = LineOutcome(view, moves)
    paying = (paid := line.pays_beyond(view.outcome)) and f", paying {paid}"
    if is_look(view, moves):
        seen = "the tops of the packets" if hides_packets(view.rules) else "the whole stock"
        return Reason("looks", f"To see {seen} before choosing{paying}.")
    found = _aim(line) if view.base else None
    if paying and not found:
        found = Reason("goes-on", "To go on")
    return found and replace(found, text=f"{found.text}{_passes(line)}{paying}.")


def _aim(line: LineOutcome) -> Reason | None:
    start, end = line.start, line.end
    if line.plays and end.cards_home == end.rules.cards:
        return Reason("clears", "To clear")
    if line.reserve_freed and (line.shows_a_card or end.cards_home <= start.cards_home):
        return _freeing_the_reserve(line)
    if (pile := line.turned_up_in) is not None:
        return Reason("turns-up", f"To turn up a card in pile {pile + 1}")
    is_then_turned = bool(line.moves) and line.moves[-1].source == "d"
    for play in line.plays:
        if is_then_turned and play.move.source == "w" and play.card == start.waste_top:
            return Reason(
                "saves-card", f"To use the {play.card} before it is covered", (play.card,)
            )
    if end.cards_home > start.cards_home:
        return Reason("sends-home", f"To have {end.cards_home} cards home")
    return None


def _freeing_the_reserve(line: LineOutcome) -> Reason | None:
    play = next(p for p in line.plays[::-1] if len(p.after.reserve) < len(p.before.reserve))
    card = play.before.reserve_top
    if card is None:
        return None
    if play.move.source != "r":
        text = f"To empty pile {play.move.source} for the reserve's {card}"
    elif play.onto and any(each.card == play.onto for each in line.plays if each is not play):
        text = f"To get the {play.onto} for the reserve's {card}"
        return Reason("frees-reserve", text, (card, play.onto))
    else:
        text = "To free the reserve" + f"'s {card}" * (len(line.plays) > 1)
    return Reason("frees-reserve", text, (card,))


def _passes(line: LineOutcome) -> str:
    spent, passes = line.passes_spent, line.start.rules.passes
    if not spent:
        return ""
    if not isinstance(passes, int):
        is_priced = bool(line.start.paytable.redeal_fee_cents)  # and so told with what it pays
        return "" if is_priced else f", in {counted(spent, 'more pass', 'more passes')}"
    left = passes - line.start.pass_number
    return ", spending the last pass" if left == 1 else f", spending {spent} of {left} passes left"

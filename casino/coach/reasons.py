"""Say why one line of play is worse than another, by comparing what the two do to the position.

Each of `CHECKS` looks for one kind of fact, which holds of the player's line and not of the
better one. They are tried in order, the most telling first. Only the `View` is read.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from casino.coach.card_rule import cards_before
from casino.coach.findings import Reason, Review
from casino.coach.line_outcome import LineOutcome, Play, moves_to_a_new_card, reachable
from casino.game.cards import CARDS, Card, Move
from casino.game.outcome import INSTALMENTS
from casino.game.paytable import dollars
from casino.game.rules import hides_packets
from casino.position.hand import Hand, View
from casino.position.validation import builds_on
from casino.support.phrases import counted, listed

#: A card is soon wanted if no more than so many must go home before it.
_SOON = 2

Check = Callable[[LineOutcome, LineOutcome], Reason | None]


def why_worse(
    view: View, own: Sequence[Move], best: Sequence[Move], *, is_look: bool = False
) -> Reason | None:
    """Find what `own` does wrong that `best` does not. With no moves, a line is to stop.

    `is_look`: the best line only looks through the stock.
    """
    if view.base is None:
        return None
    ours = LineOutcome(view, own)
    if is_look:
        look = LineOutcome(view, best)
        found = _quits_early(ours, look) or _stops_blind(ours) or _pays_more(ours, look)
        return found or _buries(ours, LineOutcome(view, ()), 0) or _plays_blind(ours)
    theirs = LineOutcome(view, best)
    return next(filter(None, (check(ours, theirs) for check in CHECKS)), None)


def with_reasons(review: Review, dealt: Hand, moves: Sequence[Move]) -> Review:
    """Add reasons to a review that was kept without any, from the lines as they were played."""
    hand, errors = dealt.copy(), []
    for error in review.errors:
        for move in moves[len(hand.moves) : error.number - 1]:
            hand.play(move)
        rest, plan = moves[error.number - 1 :], list(map(Move.parse, error.plan))
        own = rest[: moves_to_a_new_card(hand.copy(), rest) or None]
        reason = why_worse(hand.view(), own, plan, is_look=error.habit == "blind")
        errors.append(replace(error, reason=reason))
    return replace(review, errors=tuple(errors))


def _stops_blind(own: LineOutcome) -> Reason | None:
    return None if own.moves else Reason("stops-early", "Stopping leaves the stock unturned.")


def _plays_blind(own: LineOutcome) -> Reason | None:
    """Passes are to spare only if they cost nothing."""
    view = own.start
    if not (play := own.first) or view.paytable.redeal_fee_cents:
        return None
    when = "the whole stock has been seen"
    if hides_packets(view.rules):
        when = "the top of each packet has been seen"
    text = f"The {play.card} is played before {when}, with passes to spare."
    return Reason("plays-blind", text, (play.card,))


def _forgone(own: LineOutcome, best: LineOutcome) -> tuple[str, tuple[Card, ...]]:
    """Say what stopping does without, if anything, and name the cards."""
    if gained := _only_sent_by(best, own):
        cards = f"{len(gained)} cards" if gained[3:] else f"the {listed(list(map(str, gained)))}"
        return f"leaves {cards}, which could go home", gained[:3]
    return "gives up while a new card can still be turned up" * best.shows_a_card, ()


def _quits_early(own: LineOutcome, best: LineOutcome) -> Reason | None:
    """The player stops, where the better line pays to go on."""
    if own.moves or not (saved := best.pays_beyond(own.settled)):
        return None
    loss, cards = _forgone(own, best)
    but = f"but {loss}" if cards else "which the better line pays to go on"
    return Reason("quits-early", f"Stopping saves {saved}, {but}.", cards)


def _stops_early(own: LineOutcome, best: LineOutcome) -> Reason | None:
    loss, cards = ("", ()) if own.moves else _forgone(own, best)
    return Reason("stops-early", f"Stopping {loss}.", cards) if loss else None


def _pays_to_go_on(own: LineOutcome, best: LineOutcome) -> Reason | None:
    """The better line is to stop, so a payment says more than anything that the cards do."""
    return None if best.moves else _pays_more(own, best)


def _pays_more(own: LineOutcome, best: LineOutcome) -> Reason | None:
    """An instalment does not count if the cards that the better line has home would buy it."""
    if not (paid := own.pays_beyond(best.settled)):
        return None
    other = "the better line does not" if best.moves else "stopping saves"
    text = f"This pays {paid}, which {other}."
    parts = own.start.paytable.instalments_cents
    if any(parts[best.settled.instalments : own.end.outcome.instalments]):
        return Reason("pays-instalment", text)
    return Reason("pays-for-pass", text)


def _lowers_pay(own: LineOutcome, best: LineOutcome) -> Reason | None:
    view = own.start
    paid_up = (each.outcome._replace(instalments=INSTALMENTS) for each in (view, own.end))
    now, then = (view.paytable.winnings(outcome, view.rules.decks) for outcome in paid_up)
    if then >= now or best.end.cards_home != view.cards_home:
        return None
    amounts = (dollars(cents, short=True) for cents in (now, then))
    return Reason("lowers-pay", "Playing on lowers the pay from {} to {}.".format(*amounts))


def _burials(own: LineOutcome, best: LineOutcome) -> Iterator[tuple[Card, Card]]:
    """Yield each card that the line puts on another, and that other, if only it leaves it so."""
    for play in own.plays:
        if play.onto and own.covered[play.onto] > best.covered[play.onto]:
            yield play.card, play.onto


def _buries(own: LineOutcome, best: LineOutcome, most: int = 0) -> Reason | None:
    """The card buried must wait for no more than `most` others."""
    for card, under in _burials(own, best):
        waits = cards_before(under, own.end)
        if not waits or (best.home - own.home)[under]:
            text = f"The {card} buries the {under}, which could go home."
            return Reason("buries", text, (under, card))
        if len(waits) <= most:
            after = listed(list(map(str, waits)))
            text = f"The {card} buries the {under}, which goes home after the {after}."
            return Reason("buries-soon-wanted", text, (under, card, *waits))
    return None


def _buries_soon_wanted(own: LineOutcome, best: LineOutcome) -> Reason | None:
    """The better line buries no card that is wanted as soon."""
    theirs = [len(cards_before(under, best.end)) for _, under in _burials(best, own)]
    return _buries(own, best, min([_SOON + 1, *theirs]) - 1)


def _passes_over(own: LineOutcome, best: LineOutcome) -> Reason | None:
    """The waste's card is turned past, where the better line plays it before it turns."""
    at_once = best.plays[: len(list(takewhile(lambda move: move.source != "d", best.moves)))]
    play = next((each for each in at_once if each.move.source == "w"), None)
    if not play or own.moves[:1] != (Move("d"),) or play.card in own.played:
        return None
    text = f"Turning passes over the {play.card}, which could go {_where(play)}."
    return Reason("passes-over", text, (play.card, *filter(None, [play.onto])))


def _takes_place(own: LineOutcome, best: LineOutcome) -> Reason | None:
    """The better line puts another card where the player's first went."""
    play = own.first
    if not play or play.move.target == "f" or play.onto not in (None, *own.covered):
        return None
    for rival in best.plays:
        is_same_place = rival.move.target != "f" and rival.onto == play.onto
        if is_same_place and rival.card not in own.played:
            if play.onto is None and own.spaces:
                return None
            place = f"the place on the {play.onto}" if play.onto else "the last space"
            text = f"The {play.card} takes {place}, which {_need(rival, best)}."
            return Reason("takes-place", text, (play.card, rival.card, *filter(None, [play.onto])))
    return None


def _home_too_soon(own: LineOutcome, best: LineOutcome) -> Reason | None:
    """The better line builds on a card that the player's sends home without doing so."""
    sent = [play.card for play in own.plays if play.move.target == "f"]
    for play in best.plays:
        if play.onto and play.onto in sent and play.card not in own.played:
            text = f"Sending the {play.onto} home takes away the place that {_need(play, best)}."
            return Reason("home-too-soon", text, (play.onto, play.card))
    return None


def _traceable(view: View) -> set[Card]:
    """The cards of which the player knows whether packets will bring them up.

    A covered card leaves the others where they are. But it may be the twin of a seen one, or be
    forced home when it shows, which would shift the rest.
    """
    talon = (*view.waste, *view.stock)
    if view.rules.draw == 1:
        return set()
    if None not in talon:
        return set(CARDS)
    is_sure = hides_packets(view.rules) and not view.rules.forced_wrap
    return set(CARDS) - set(view.unseen) if is_sure else set()


def _shifts_packets(own: LineOutcome, best: LineOutcome) -> Reason | None:
    """The player's first card puts out of reach one that was in reach, and that the other plays."""
    play, known = own.first, _traceable(own.start)
    if not known or not play or play.move.source != "w":
        return None
    lost = (known & reachable(own.start)) - reachable(play.after) - own.in_reach - own.played
    for wanted in best.plays:
        if wanted.move.source == "w" and wanted.card in lost:
            text = (
                f"Taking the {play.card} shifts the packets, so that the {wanted.card} goes out "
                "of reach."
            )
            return Reason("shifts-packets", text, (wanted.card, play.card))
    return None


def _ends_out_of_reach(own: LineOutcome, best: LineOutcome) -> Reason | None:
    """More cards that can be played are in reach after the better line, and this one is not."""
    if not (known := _traceable(own.start)):
        return None
    ours, theirs = (
        [c for c in sorted(line.in_reach & known) if _can_play(c, line)] for line in (own, best)
    )
    for card in theirs if len(theirs) > len(ours) else ():
        if card in (*own.end.stock, *own.end.waste) and card not in own.in_reach:
            text = f"This leaves the {card} out of reach; after the better line it can be played."
            return Reason("ends-out-of-reach", text, (card,))
    return None


def _can_play(card: Card, line: LineOutcome) -> bool:
    end = line.end
    fits = (builds_on(end.rules, end.base, card, top) for top in line.tops)
    return not cards_before(card, end) or any(fits)


def _misses_shift(own: LineOutcome, best: LineOutcome) -> Reason | None:
    """The better line shifts the packets to bring up a card that the player's never reaches."""
    if not (known := _traceable(own.start)):
        return None
    beyond = known - reachable(own.start) - own.in_reach - own.played
    taken = [play for play in best.plays if play.move.source == "w"]
    for shifter, wanted in pairwise(taken):
        if wanted.card in beyond and wanted.card not in reachable(shifter.before):
            text = (
                f"The {wanted.card} stays out of reach. Taking the {shifter.card} shifts the "
                "packets so that it comes up."
            )
            return Reason("misses-shift", text, (wanted.card, shifter.card))
    return None


def _leaves_reserve(own: LineOutcome, best: LineOutcome) -> Reason | None:
    card = own.start.reserve_top
    if not card or own.reserve_freed or not best.reserve_freed:
        return None
    text = f"This leaves the reserve's {card} where it is, and the better line frees it."
    return Reason("leaves-reserve", text, (card,))


def _turns_up_less(own: LineOutcome, best: LineOutcome) -> Reason | None:
    pile, ours, down = best.turned_up_in, own.turned_up_in, own.start.face_down
    if pile is None or (ours is not None and down[ours] >= down[pile]):
        return None
    if ours is None:
        text = f"This turns up no card of a pile, and the better line turns one in pile {pile + 1}."
        return Reason("turns-up-none", text)
    text = (
        f"This digs in pile {ours + 1}, with {counted(down[ours], 'card')} face down, where pile "
        f"{pile + 1} has {down[pile]}."
    )
    return Reason("digs-short-pile", text)


def _spends_pass(own: LineOutcome, best: LineOutcome) -> Reason | None:
    passes = own.start.rules.passes
    if not isinstance(passes, int) or own.passes_spent <= best.passes_spent:
        return None
    which = "the last pass" if own.end.pass_number == passes else "a pass"
    return Reason("spends-pass", f"This spends {which}, which the better line keeps.")


def _fills_space(own: LineOutcome, best: LineOutcome) -> Reason | None:
    fills = [play for play in own.plays if play.move.target != "f" and not play.onto]
    if own.spaces or not best.spaces or not fills:
        return None
    card = fills[-1].card
    return Reason("fills-space", f"The {card} fills the last space.", (card,))


def _leaves_out(own: LineOutcome, best: LineOutcome) -> Reason | None:
    """The player's line ends the hand, and the better one gets more home."""
    left = _only_sent_by(best, own)
    if own.shows_a_card or not left or best.end.cards_home <= own.end.cards_home:
        return None
    text = f"After this the hand ends without the {left[0]}, which the better line gets home."
    return Reason("strands", text, (left[0],))


def _loses_place(own: LineOutcome, best: LineOutcome) -> Reason | None:
    """A card that is still to come has a place after the better line, and none after this one."""
    play = own.first
    top = play and (play.card if play.move.target == "f" else play.onto)
    if not play or not top or top not in best.tops or top in own.tops:
        return None
    end = own.end
    is_last_pass = end.pass_number == end.rules.passes
    to_come = {*end.stock, *end.reserve, *(() if is_last_pass else end.waste)}
    if not (is_last_pass and hides_packets(end.rules) and None in end.waste):
        to_come.update(end.unseen)  # or else any of them may be covered for good
    for card in CARDS:
        fits = [under for under in (top, *own.tops) if builds_on(end.rules, end.base, card, under)]
        if card in to_come and fits == [top] and cards_before(card, end):
            act = f"Sending the {top} home" if top == play.card else f"Covering the {top}"
            text = f"{act} leaves no place for the {card}, which is still to come."
            return Reason("loses-place", text, (top, card))
    return None


def _where(play: Play) -> str:
    if play.move.target == "f":
        return "home"
    return f"on the {play.onto}" if play.onto else "in the space"


def _need(play: Play, line: LineOutcome) -> str:
    """`the 5D needs, to turn up a card in pile 7`."""
    owner = "reserve's " * (play.move.source == "r")
    pile, why = line.turned_up_in, ""
    if pile is not None:
        down = counted(line.start.face_down[pile], "card")
        why = f", to dig in pile {pile + 1} with {down} face down"
    elif line.reserve_freed and not owner:
        why = f", on the way to freeing the reserve's {line.start.reserve_top}"
    return f"the {owner}{play.card} needs{why}"


def _only_sent_by(best: LineOutcome, own: LineOutcome) -> tuple[Card, ...]:
    """List the cards that the better line sends home and the other does not, in its order."""
    sent = dict.fromkeys(play.card for play in best.plays if play.move.target == "f")
    return tuple(card for card in sent for _ in range(best.home[card] - own.home[card]))


CHECKS: Sequence[Check] = (
    _quits_early,
    _stops_early,
    _pays_to_go_on,
    _lowers_pay,
    _buries,
    _passes_over,
    _takes_place,
    _home_too_soon,
    _shifts_packets,
    _pays_more,
    _spends_pass,
    _misses_shift,
    _leaves_reserve,
    _turns_up_less,
    _fills_space,
    _leaves_out,
    _ends_out_of_reach,
    _buries_soon_wanted,
    _loses_place,
)

"""A strategy card played from its printed words, in plain Python, by trying each legal move."""

import re

from casino.game.cards import CARDS, SUITS

KINDS = {
    "home": "rf pf wf",
    "table-home": "rf pf",
    "waste-home": "wf",
    "reserve-build": "rb",
    "table-build": "rb whole",
    "whole-pile": "whole",
    "split": "split",
    "waste-build": "wb ws",
    "waste-space": "ws",
    "waste": "wf wb ws",
}


def height(view, card):
    return (card.rank - view.base) % 13


def awaited(view, card):
    decks, suit = view.rules.decks, SUITS.index(card.suit)
    sizes = map(len, view.foundations[suit * decks : (suit + 1) * decks])
    start = max(size for size in sizes if size <= height(view, card))
    before = (each for each in CARDS if each.suit == card.suit)
    return [each for each in before if start <= height(view, each) < height(view, card)]


def wait(view, card):
    return len(awaited(view, card))


def gap(view, card):
    shown = [view.reserve_top, *(each for pile in view.piles for each in pile)]
    return sum(each not in shown for each in awaited(view, card))


def fits(view, low, high):
    suits = {"alternate": low.red != high.red, "suit": low.suit == high.suit, "any": True}
    takes = view.rules.build_on_base or high.rank != view.base
    return low.rank % 13 + 1 == high.rank and suits[view.rules.build] and takes


def movers(view):
    whole = [p[0] for p in view.piles if p and (view.rules.moves != "card" or len(p) == 1)]
    return [*filter(None, [view.reserve_top]), *whole]


def holds(view, card, between, means=CARDS):
    return any(fits(view, each, card) for each in movers(view)) or (
        between > 0
        and any(fits(view, m, card) and holds(view, m, between - 1, means) for m in means)
    )


def playable(view, card):
    space = () in view.piles and (view.rules.spaces != "king" or card.rank == 13)
    return not wait(view, card) or space or any(p and fits(view, card, p[-1]) for p in view.piles)


def of_sort(view, card, sort):
    home = not wait(view, card)
    return [home, playable(view, card) and (home or holds(view, card, 0)), playable(view, card)][
        sort
    ]


def next_pass(view):
    cards = (*view.waste, *view.stock)
    return {*cards[view.rules.draw - 1 :: view.rules.draw], *cards[-1:]} - {None}


def in_reach(view):
    draw = view.rules.draw
    return {*view.waste[-1:], *view.stock[draw - 1 :: draw]} - {None} | next_pass(view)


def will_show_a_card(view):
    draw, cards = view.rules.draw, (*view.waste, *view.stock)
    return None in (*view.stock[draw - 1 :: draw], *cards[draw - 1 :: draw], *cards[-1:])


def pile_at(view, place):
    return view.piles[int(place) - 1] if place.isdigit() else ()


def in_the_way(view, move, test):
    pile = pile_at(view, move.source)
    if len(pile) < 2 or not wait(view, pile[-2]):
        return True
    tops = filter(None, [view.reserve_top, view.waste_top, *(p[-1] for p in view.piles if p)])
    after = (pile[-1].suit, height(view, pile[-1]) + 1)
    comers = filter(None, [*movers(view), view.waste_top])
    return test == "in-the-way" and (
        any((each.suit, height(view, each)) == after for each in tops)
        or any(fits(view, each, holder) for each in comers for holder in pile[-2:])
    )


def is_true(view, move, test, number):
    card, covered = view.card(move), pile_at(view, move.target)[-1:]
    after = view.after(move) if move.source == "w" else None
    match test:
        case "idle":
            return view.table.idle_passes >= number or "d" not in view.legal_moves()
        case "reserve-gone":
            return not view.reserve
        case "wait" | "gap":
            return (wait if test == "wait" else gap)(view, card) <= number
        case "covers-wait" | "covers-gap":
            measure = wait if test == "covers-wait" else gap
            return any(measure(view, each) <= number for each in covered)
        case "level":
            return height(view, card) + 1 - min(map(len, view.after(move).foundations)) <= number
        case "takes":
            return holds(view, card, number)
        case "links":
            return holds(view, card, number, [*filter(None, view.waste + view.stock)])
        case "safe":
            home = [each for foundation in view.foundations for each in foundation]
            lower = [each for each in CARDS if fits(view, each, card)]
            return card.rank == view.base or all(home.count(c) == view.rules.decks for c in lower)
        case "turns-up":
            return view.face_down[int(move.source) - 1] > 0
        case "frees":
            return not wait(view, pile_at(view, move.source)[-move.count - 1])
        case "digs" | "in-the-way":
            return in_the_way(view, move, test)
        case "then" | "then-two":
            return sum(of_sort(after, c, number) for c in in_reach(after)) > (test == "then-two")
        case "king-ready":
            heads = [p[0] for p, down in zip(view.piles, view.face_down, strict=True) if down]
            return any(each and each.rank == 13 for each in (view.waste_top, *heads))
        case "stock-left":
            return len(view.stock) <= number
    raise AssertionError(f"no words for {test}")


def kind(view, move):
    source, target = pile_at(view, move.source), pile_at(view, move.target)
    if move.source in ("r", "w"):
        return move.source + (
            "f" if move.target == "f" else "b" if target or move.source == "r" else "s"
        )
    if not source or move.target == "f":
        return "pf" if source else None
    if move.count == len(source):
        return "whole"
    shorter = target and wait(view, source[-move.count - 1]) < wait(view, target[-1])
    return "split" if shorter else None


def score(view):
    cards = [each for each in in_reach(view) if playable(view, each)]
    return sum(1 + of_sort(view, each, 1) + (each in next_pass(view)) for each in cards)


def place_rank(view, move):
    target = pile_at(view, move.target)
    return -wait(view, target[-1]) if target else 1, move.target


def allowed(view, rule, wanted):
    moves = [move for move in view.legal_moves() if kind(view, move) == wanted]
    return [
        move
        for move in moves
        if all(is_true(view, move, c.test, c.number) != c.unless for c in rule.conditions)
    ]


def table_move(view, rule, wanted):
    def rank(move):
        hidden = view.face_down[int(move.source) - 1] if move.source.isdigit() else 0
        return -hidden, move.source, move.count, place_rank(view, move)

    return min(allowed(view, rule, wanted), key=rank, default=None)


def move_in_reach(view, rule, wanted):
    ahead, options = view, {}
    while ahead.pass_number <= view.pass_number + 1:
        if move := table_move(ahead, rule, wanted):
            first = move if len(ahead.waste) == len(view.waste) else "d"
            options[score(ahead.after(move)), len(ahead.waste)] = first
        if "d" not in ahead.legal_moves():
            break
        ahead = ahead.after("d")
    return options[max(options)] if options else None


def choose(view, rules, tracks):
    """Return the rule's number, or 0, and the move."""
    legal = view.legal_moves()
    if view.base is None:
        return 0, "b1"
    wrapping = [m for m in legal if m.target == "f" and view.card(m).rank in {1, 13} - {view.base}]
    if view.rules.forced_wrap and view.base != 1 and wrapping:
        return 0, min(wrapping, key=lambda move: "r123456789w".index(move.source))
    if tracks and view.pass_number == 1 and view.stock:
        return 0, "d"
    for number, rule in enumerate(rules, 1):
        for wanted in KINDS[rule.action].split():
            find = move_in_reach if tracks and wanted in ("wf", "wb", "ws") else table_move
            if move := find(view, rule, wanted):
                return number, move
    patience = max([c.number for r in rules for c in r.conditions if c.test == "idle"], default=1)
    goes_on = "d" in legal and not tracks and (view.stock or view.table.idle_passes < patience)
    return 0, "d" if goes_on or (tracks and will_show_a_card(view)) else None


def points(view):
    tops = [*filter(None, [view.reserve_top, view.waste_top]), *(p[-1] for p in view.piles if p)]
    waits = [wait(view, card) for card in tops]
    comers = filter(None, [*movers(view), view.waste_top])
    builds = sum(any(p and fits(view, card, p[-1]) for p in view.piles) for card in comers)
    builds += sum(len(pile[1:]) for pile in view.piles)
    return 2 * (view.cards_home + waits.count(0)) + waits.count(1) + builds


def refuses(view, move, text):
    """Whether a rule for quitting, as it is printed, refuses to pay for this move."""
    before, after = view.outcome, view.after(move).outcome
    payment, condition = re.fullmatch(r"Stop rather than pay \$\S+ (.*?), (.*)\.", text).groups()
    is_due = {
        "for the first move": before.instalments < 2 <= after.instalments,
        "for the stock": before.instalments < 3 == after.instalments,
        "to redeal": before.redeals < after.redeals,
    }[payment]
    number = int(next(iter(re.findall(r"\d+", condition)), 0))
    undug = len(view.reserve) * ("reserve" in text) + sum(view.face_down) * ("face down" in text)
    return is_due and {
        "whatever the cards": True,
        "unless you have at least N points": points(view) < number,
        "if you have yet to play a card from the waste": len(view.waste) == view.rules.stock,
        "if N or more cards are home": view.cards_home >= number,
    }.get(re.sub(r"point$", "points", re.sub(r"\d+", "N", condition)), undug >= number)


def choose_and_pay(view, rules, tracks, instructions, texts):
    """As `choose`, for a whole card: `texts` are its printed rules, those for quitting last."""
    number, move = choose(view, rules, tracks)
    is_dealt = view.outcome.instalments == 1 == view.pass_number and not view.waste
    if "turn the stock once" in instructions and is_dealt and "d" in view.legal_moves():
        number, move = 0, "d"
    for later, text in enumerate(texts[len(rules) :] if move else (), len(rules) + 1):
        if refuses(view, move, text):
            return later, None
    return number, move

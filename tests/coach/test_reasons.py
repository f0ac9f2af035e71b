"""What each kind of reason claims is true in the naive model, which shares no code with it."""

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path
from random import Random

import pytest

import casino
from casino import Hand, Move, Rules, View
from casino.coach import aims, messages, reasons
from casino.coach.advice import advise, price_move
from casino.inputs.rules import as_rules
from casino.ledger import open_ledger
from casino.play.play_options import PlayOptions
from casino.play.session import start_session
from casino.strategy.world_sampling import reshuffled
from tests.naive_model import RANKS, NaiveGame
from tests.random_games import _valid_rules, some_pack, some_wager

PRESETS = ["casino", "canfield", "canfield", "klondike", "vegas", "demon-limited", "variegated"]
HIDDEN = ["bsd", "bsd", "canfield packet=top", "vegas packet=top", "variegated packet=top"]
PAYTABLES = ["per_card=5", "pays={1=9, 2=5, 3=8, 4=2, 5=7, 6=1, 9=9, 10=3}"]


def seen(game):
    places = [game.stock, game.waste, game.reserve, *game.piles, *game.foundations]
    return sum(card.seen for place in places for card in place)


def shuffled(game, random):
    """Another deal that would look the same to the player."""
    game = game.clone()
    places = [game.stock, game.waste, game.reserve, *game.face_down]
    unseen = [card for place in places for card in place if not card.seen]
    random.shuffle(unseen)
    for place in places:
        place[:] = [card if card.seen else unseen.pop() for card in place]
    return game


def random_line(game, random):
    """Legal moves as far as a new card, or for a while."""
    game, moves, before = game.clone(), [], seen(game)
    for _ in range(random.choice([0, 1, 3, 8, 30, 30, 30])):
        legal = sorted(game.legal_moves())
        if not legal or seen(game) > before:
            break
        moves.append(random.choice(legal))
        game.play(moves[-1])
    return moves


class Line:
    """A line played in the naive model. `plays` has (card, source, what it went on or `home`)."""

    def __init__(self, start, moves):
        self.start, self.end, self.moves = start, start.clone(), moves
        self.plays, self.after = [], []
        for move in moves:
            end = self.end
            if move != "d":
                is_back = move[0] == "f"
                place = end.taller_foundation(move[1]) if is_back else end.place(move[0])
                card, target = place[-int(move[3:] or 1)], move[1 + is_back]
                onto = "home" if target == "f" else next(iter(end.place(target)[-1:]), "space")
                self.plays.append((card, move[0], onto))
            end.play(move)
            self.after += [end.clone()] * (move != "d")
        self.shows = seen(self.end) > seen(start)
        self.freed = len(start.reserve) - len(self.end.reserve)
        pairs = enumerate(zip(start.face_down, self.end.face_down, strict=True), 1)
        self.dug = next((n for n, (then, now) in pairs if len(now) < len(then)), None)

    def puts(self, card, onto):
        return any((played, place) == (card, onto) for played, _, place in self.plays)

    def moves_card(self, card):
        return any(played == card for played, _, _ in self.plays)

    def takes(self, card):
        return any((played, source) == (card, "w") for played, source, _ in self.plays)

    def home(self, card):
        return sum(cards.count(card) for cards in self.end.foundations)

    def covered(self, card):
        return sum(pile[:-1].count(card) for pile in self.end.piles)

    def tops(self):
        """Those that the player has seen. A card that has just turned up is left out."""
        known = Counter(c for p in self.start.piles for c in p)
        start = self.start
        known.update(c for c in start.waste + start.stock + start.reserve if c.seen)
        known.update(card for cards in start.foundations for card in cards)
        return [pile[-1] for pile in self.end.piles if pile and pile[-1] in known]


def goes_home(game, card, after=()):
    game = game.clone()
    for each in (*after, card):
        if each[0] == game.base:
            game.foundations.append([each])
        elif foundation := game.foundation_continued_by(each):
            foundation.append(each)
        else:
            return False
    return True


def in_reach(game):
    """By turning, in this pass and the next."""
    game, last, found = game.clone(), game.pass_number + 1, set()
    while game.pass_number <= last:
        found.update(game.waste[-1:])
        if "d" not in game.legal_moves():
            break
        game.play("d")
    return found


def numbers(text):
    return list(map(int, re.findall(r"\b\d+\b", text)))


def stops_early(own, best, text, *cards):
    assert not own.moves
    assert all(best.home(card) > own.home(card) for card in cards)
    assert cards or best.shows


def payments(line, other, is_settled=True):
    """What a line pays and the other does not, in words. That one may buy the rest on stopping."""
    wager, ours, theirs = line.start.paytable, line.end, other.clone()
    bought = other.clone()
    bought.instalments = 3
    if is_settled and bought.net(wager) >= -theirs.outlay(wager):
        theirs = bought
    said = [
        f"${wager.instalments_cents[part] * ours.rules.decks // 100} for the {what}"
        for part, what in ((1, "first move"), (2, "stock"))
        if theirs.instalments <= part < ours.instalments and any(wager.instalments_cents[part:][:1])
    ]
    if (passes := ours.pass_number - theirs.pass_number) > 0 and wager.redeal_fee_cents:
        what = "a pass" if passes == 1 else f"{passes} passes"
        said.append(f"${passes * wager.redeal_fee_cents // 100} for {what}")
    return said if ours.outlay(wager) > theirs.outlay(wager) else []


def told_payments(text):
    return re.findall(r"\$\d+ for (?:the first move|the stock|a pass|\d+ passes)", text)


def quits_early(own, best, text, *cards):
    assert not own.moves and told_payments(text) == payments(best, own.end) != []
    assert all(best.home(card) > own.home(card) for card in cards)


def pays_instalment(own, best, text):
    assert told_payments(text) == payments(own, best.end) and " for the " in text
    assert ("stopping" in text) == (not best.moves)


def pays_for_pass(own, best, text):
    assert told_payments(text) == payments(own, best.end) != [] and " for the " not in text


def lowers_pay(own, best, text):
    wager, decks = own.start.paytable, own.start.rules.decks
    now, then = (
        wager.payout(game.cards_home, decks)
        + wager.suit_bonus_cents * sum(len(cards) == 13 for cards in game.foundations)
        for game in (own.start, own.end)
    )
    assert numbers(text) == [now // 100, then // 100] and then < now


def buries(own, best, text, under, card, *waits):
    assert own.puts(card, under) and own.covered(under) > best.covered(under)
    assert goes_home(own.end, under, waits) or best.home(under) > own.home(under)
    assert len(waits) <= 2 and not (waits and goes_home(own.end, under))


def passes_over(own, best, text, card, onto=None):
    assert own.moves[0] == "d" and own.start.waste[-1] == card and not own.moves_card(card)
    assert best.puts(card, onto or ("home" if "home" in text else "space"))


def needs(best, text):
    """The clause that says what the better line's card leads to."""
    if "to dig" in text:
        assert numbers(text)[-2:] == [best.dug, len(best.start.face_down[best.dug - 1])]
    assert best.freed or "reserve" not in text


def takes_place(own, best, text, card, rival, onto="space"):
    assert own.plays[0][::2] == (card, onto) and best.puts(rival, onto)
    assert not own.moves_card(rival)
    assert all(own.end.piles) if onto == "space" else own.covered(onto)
    needs(best, text)


def home_too_soon(own, best, text, card, wanting):
    assert own.puts(card, "home") and best.puts(wanting, card) and not own.moves_card(wanting)
    needs(best, text)


def shifts_packets(own, best, text, wanted, taken):
    assert own.plays[0][:2] == (taken, "w") and best.takes(wanted)
    assert wanted in in_reach(own.start) - in_reach(own.after[0]) - in_reach(own.end)


def misses_shift(own, best, text, wanted, shifter):
    assert wanted not in in_reach(own.start) | in_reach(own.end) and not own.moves_card(wanted)
    assert any(
        play[:2] == (shifter, "w") and wanted in in_reach(after)
        for play, after in zip(best.plays, best.after, strict=True)
    )


def ends_out_of_reach(own, best, text, card):
    assert card in in_reach(best.end) - in_reach(own.end) and card in own.end.stock + own.end.waste
    assert goes_home(best.end, card) or any(best.end.builds_on(card, top) for top in best.tops())


def spends_pass(own, best, text):
    assert best.end.pass_number < own.end.pass_number <= own.start.rules.passes
    assert ("last" in text) == (own.end.pass_number == own.start.rules.passes)


def leaves_reserve(own, best, text, card):
    assert own.start.reserve[-1] == card and best.freed and not own.freed


def turns_up_none(own, best, text):
    assert own.dug is None and numbers(text) == [best.dug]


def digs_short_pile(own, best, text):
    ours, theirs = (len(own.start.face_down[line.dug - 1]) for line in (own, best))
    assert numbers(text) == [own.dug, ours, best.dug, theirs] and ours < theirs


def fills_space(own, best, text, card):
    assert own.puts(card, "space") and all(own.end.piles) and not all(best.end.piles)


def strands(own, best, text, card):
    assert not own.shows and best.home(card) > own.home(card)
    assert best.end.cards_home > own.end.cards_home


def loses_place(own, best, text, top, card):
    end = own.end
    assert own.plays[0][::2] == (top, "home") or own.plays[0][2] == top
    assert top in best.tops() and end.builds_on(card, top) and not goes_home(end, card)
    assert not any(end.builds_on(card, other) for other in own.tops())
    assert card not in own.tops() or end.rules.decks > 1
    assert (
        end.pass_number != end.rules.passes or end.waste.count(card) < end.rules.decks or own.shows
    )


CLAIMS = {
    check.__name__.replace("_", "-"): check
    for check in (
        *(stops_early, lowers_pay, buries, passes_over, takes_place, home_too_soon, shifts_packets),
        *(misses_shift, ends_out_of_reach, spends_pass, leaves_reserve, turns_up_none),
        *(digs_short_pile, fills_space, strands, loses_place),
        *(quits_early, pays_instalment, pays_for_pass),
    )
} | {"buries-soon-wanted": buries}


@cache
def positions():
    """Positions from greedy play and random play, each with a few lines from it."""
    random, found = Random(1), []
    for number in range(111):
        games, wager = (PRESETS, None) if number < 90 else (HIDDEN, some_wager(random))
        rules = _valid_rules(random) if number % 3 == 2 else as_rules(random.choice(games))
        pack = some_pack(rules, random)
        game, hand = NaiveGame(rules, pack), Hand(rules, pack, wager or random.choice(PAYTABLES))
        game.paytable = hand.paytable
        for _ in range(90):
            legal = sorted(game.legal_moves())
            if not legal:
                break
            share = 0.4 if wager and wager.instalments_cents and game.instalments < 3 else 0.12
            if game.base and len(legal) > 1 and random.random() < share:
                lines = [Line(game.clone(), random_line(game, random)) for _ in range(4)]
                found.append((hand.copy(), lines))
            move = (random.random() < 0.7 and game.greedy_move()) or random.choice(legal)
            game.play(move)
            hand.play(move)
    return found


def parsed(line):
    return list(map(Move.parse, line.moves))


def assert_names_its_cards(reason):
    named = {
        name.replace("10", "T") for name in re.findall(rf"\b(?:10|[{RANKS}])[CDHS]\b", reason.text)
    }
    assert not re.search(r"\bT[CDHS]\b|None", reason.text)
    assert set(map(str, reason.cards)) <= named or reason.kind in ("stops-early", "frees-reserve")


def checked_kinds(hand, lines):
    """Yield the kind of each reason that holds between these lines, once its claim is checked."""
    outcomes = [reasons.LineOutcome(hand.view(), parsed(line)) for line in lines]
    for ours, theirs in ((0, 1), (1, 0), (2, 3), (3, 2), (0, 2), (3, 1)):
        for check in reasons.CHECKS:
            if reason := check(outcomes[ours], outcomes[theirs]):
                cards = map(str, reason.cards)
                CLAIMS[reason.kind](lines[ours], lines[theirs], reason.text, *cards)
                assert_names_its_cards(reason)
                yield reason.kind


def test_every_kind_of_reason_is_true_of_the_position():
    assert {kind for each in positions() for kind in checked_kinds(*each)} == CLAIMS.keys()


def test_a_reason_is_true_however_the_covered_cards_lie():
    random, checked = Random(2), set()
    for hand, lines in positions():
        if hand.rules.packet == "top" and None in hand.view().waste + hand.view().stock:
            game = shuffled(lines[0].start, random)
            checked.update(checked_kinds(hand, [Line(game, line.moves) for line in lines]))
    assert checked >= {"shifts-packets", "ends-out-of-reach", "loses-place"}


def test_every_kind_of_aim_is_true_of_the_position():
    checked = set()
    for hand, lines in positions():
        for line in lines:
            if not (aim := aims.aim_of(hand.view(), parsed(line))):
                continue
            cards, start, end = list(map(str, aim.cards)), line.start, line.end
            purpose, _, passes = aim.text.partition(", paying")[0].partition(", ")
            paid = payments(line, start, is_settled=False)
            assert told_payments(aim.text) == paid
            assert {
                "frees-reserve": line.freed and set(cards[:1]) <= set(start.reserve[-line.freed :]),
                "turns-up": numbers(purpose) == [line.dug],
                "saves-card": cards == start.waste[-1:] and line.moves[-1] == "d",
                "sends-home": numbers(purpose) == [end.cards_home] > [start.cards_home],
                "clears": end.cards_home == 52 * start.rules.decks,
                "goes-on": paid,
            }[aim.kind]
            assert len(cards) < 2 or (line.puts(*cards) and line.moves_card(cards[1]))
            spent = numbers(passes)[0] if numbers(passes) else int("last" in passes)
            is_told_by_its_fee = start.paytable.redeal_fee_cents and not passes
            assert spent == end.pass_number - start.pass_number or is_told_by_its_fee
            assert_names_its_cards(aim)
            checked.add(aim.kind)
    assert checked >= {"frees-reserve", "turns-up", "saves-card", "sends-home", "goes-on"}


def test_reasons_do_not_change_when_unseen_cards_are_shuffled():
    for hand, (own, best, *_) in positions()[::3]:
        other = reshuffled(hand, Random(0))
        other.paytable = hand.paytable
        views = hand.view(), other.view()
        first, second = (reasons.why_worse(view, parsed(own), parsed(best)) for view in views)
        assert first == second
        assert aims.aim_of(views[0], parsed(best)) == aims.aim_of(views[1], parsed(best))


def test_playing_before_a_free_look_is_blind():
    hand = Hand(Rules(), 4)
    while not (plays := [move for move in hand.legal_moves() if move.source == "w"]):
        hand.play("d")
    view = hand.view()
    reason = reasons.why_worse(view, plays[:1], advise(view).best.moves, is_look=True)
    assert None in view.stock
    assert (reason.kind, reason.cards) == ("plays-blind", (view.waste_top,))


def test_turning_to_a_seen_card_is_no_look_and_a_look_under_a_fee_is_not_free():
    hand, turn = Hand("bsd", 4, "bsd"), Move("d")
    while not (plays := [move for move in hand.legal_moves() if move.source == "w"]):
        hand.play(turn)
    look = [turn] * -(-len(hand.view().stock) // 3)
    assert aims.is_look(hand.view(), look)
    blind = reasons.why_worse(hand.view(), plays[:1], look, is_look=True)
    assert blind is None or blind.kind != "plays-blind"
    for move in (*look, turn):
        hand.play(move)
    assert None in hand.view().stock and not aims.is_look(hand.view(), [turn] * 3)


def test_the_manual_lists_every_kind():
    page = (Path(__file__).parents[2] / "docs/reference/coach.md").read_text(encoding="utf-8")
    source = "".join(Path(module.__file__).read_text("utf-8") for module in (reasons, aims))
    assert [k for k in re.findall(r'Reason\(\s*"(.*?)"', source) if f"`{k}`" not in page] == []


START = "rules: casino; base: J; home: JS; stock: ?x34; "
BASE_CARD_SHOWS = START + "pile 1: 3S; pile 2: KD; pile 3: TH; pile 4: JC; reserve: ?x12 TD"
TWO_GO_HOME = START + "pile 1: JC; pile 2: QS; pile 3: JH; pile 4: 8D; reserve: ?x12 6D"


def test_why_not_leads_with_the_cause():
    advice = advise(View.parse(BASE_CARD_SHOWS))
    answer = messages.why_not(advice.view, price_move(advice, [Move("r", "4")]), advice.best, True)
    assert answer.startswith("The 10D buries the JC, which could go home. It is worth $1")
    assert "follow" not in answer
    (worse,) = (plan for plan in casino.advise(BASE_CARD_SHOWS).moves if plan["move"] == "r4")
    assert worse["reason"]["cards"] == ["JC", "TD"]
    assert "TD" not in repr(casino.advise(BASE_CARD_SHOWS))


def test_the_cards_rule_is_named_only_where_it_makes_the_coachs_move():
    card, named = [rule.text for rule in casino.strategy_card("casino", hands=10).card], 0
    hand, bot = Hand("casino", 3), casino.Bot("basic")
    while move := bot.choose(view := hand.view()):
        advice = advise(view)
        assert bool(advice.best.rule) == (move != Move("d") and move in advice.best.moves[:1])
        if rule := advice.best.rule:
            assert card[rule.number - 1] == rule.text
            assert f"(card rule {rule.number})" in messages.hint(advice)
            named += 1
        hand.play(move)
    assert named


@pytest.mark.parametrize("position", [BASE_CARD_SHOWS, TWO_GO_HOME])
def test_of_level_plans_the_natural_one_comes_first(position):
    assert advise(View.parse(position)).best.moves[0].target == "f"


def test_a_repeated_error_is_one_line_and_an_older_review_gets_reasons(ledger_path):

    with start_session(None, "ada", PlayOptions.read(deal=4)) as session:
        for move in casino.watch("greedy", 4).moves[:30]:
            session.play(Move.parse(move))
        session.stop(send_home=False)
    review = casino.Books().review(1)
    blind = [e for e in review.decisions if e["reason"] and e["reason"]["kind"] == "plays-blind"]
    told = " ".join(repr(review).split())
    assert len(blind) > 1 and told.count("before the whole stock") == 1
    assert f"Repeating it {messages.times(len(blind) - 1)} cost" in told

    with open_ledger(ledger_path, write=True) as ledger:
        kept = json.loads(ledger.notes.review(1))
        for error in kept["errors"]:
            del error["reason"], error["ends_hand"]
        ledger.notes.save_review(1, json.dumps(kept))
    older = casino.Books().review(1).decisions
    assert [error["cost"] for error in older] == [error["cost"] for error in review.decisions]
    assert all(error in older for error in blind)

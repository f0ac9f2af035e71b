"""The strategy cards: that play follows the words, and what the cards are worth."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casino import Bot, Hand, InputError, Rules, load_paytable
from casino.engine.moves import DRAW
from casino.game.cards import Move
from casino.game.deal_numbers import first_deal
from casino.game.rules import PRESETS
from casino.inputs.rules import as_rules
from casino.policy.card_answers import follow_card
from casino.policy.card_fit import card_at
from casino.policy.card_player import card_move
from casino.policy.compiled import STOP
from casino.policy.compiled_loop import is_draw_until
from casino.policy.contract import check_policy
from casino.policy.loading import load_policy
from casino.policy.runner import play_deals, play_hand
from casino.stats.outcomes import decode_outcome, price
from casino.strategy.card import small_print
from casino.strategy.card.cards import card_for
from casino.strategy.card.vocabulary import ACTIONS, TESTS, Condition, Rule, encode
from tests.random_games import any_rules, some_pack
from tests.strategy import plain_card

CARDS = [(game, False) for game in ("casino", "canfield", "demon", "klondike")]
CARDS += [("canfield", True), ("bsd", True)]


def policy(tracking):
    return f"basic:tracking={tracking}"


def payouts(spec, game, hands):
    deals = range(first_deal(3), first_deal(3) + hands)
    return 5.0 * play_deals(load_policy(spec), as_rules(game), deals).cards


def assert_plays_by_the_words(hand, tracking):
    """Also that the runs of turns which `basic` asks for pass over no move."""
    fit, view = card_at(hand.rules, hand.paytable, tracking), hand.view()
    card, texts = fit.card, small_print.rule_texts(fit.card, fit.limits, hand.rules, hand.paytable)
    words = small_print.instructions(card, hand.rules, fit.looks), texts
    for move in [*Bot(policy(tracking)).play(hand.copy()), None]:
        if hand.cards_home < hand.rules.cards:
            number, plain = plain_card.choose_and_pay(view, card.rules, card.tracks, *words)
            assert (number, str(plain)) == (card_move(view, tracking=tracking).number, str(move)), (
                view
            )
        if move:
            hand.play(move)
            view = hand.view()


@pytest.mark.parametrize(("game", "tracking"), CARDS)
def test_basic_plays_by_the_printed_words(game, tracking):
    for deal in range(2 if tracking else 3):
        assert_plays_by_the_words(Hand(game, deal), tracking)


@settings(max_examples=20)
@given(any_rules(), st.randoms(use_true_random=True))
def test_under_any_rules_too(rules, random):
    assert_plays_by_the_words(Hand(rules, some_pack(rules, random)), False)


def parts(*dollars):
    return f"instalments = {list(dollars)}"


@pytest.mark.parametrize(
    ("game", "wager", "tracking"),
    [
        ("bsd", "bsd", False),
        ("bsd", "redeal_fee = 12", True),
        ("vegas", f"{parts(5, 15, 15)}; redeal_fee = 15", False),
        ("demon passes=3 base=chosen", f"{parts(1, 40, 60)}; redeal_fee = 11", False),
        ("variegated", parts(1, 45, 45), False),
        ("bsd", parts(1, 30, 50), True),
    ],
)
def test_it_quits_by_the_printed_words(game, wager, tracking):
    deals = range(4 if tracking else 10)
    hands = [Hand(game, deal, wager) for deal in deals]
    for hand in hands:
        assert_plays_by_the_words(hand, tracking)
    assert any(card_move(hand.view(), tracking=tracking).number for hand in hands)
    looped = play_deals(load_policy(policy(tracking)), as_rules(game), deals, hands[0].paytable)
    assert list(map(decode_outcome, looped.outcomes.tolist())) == [hand.outcome for hand in hands]


def priced(spec, game, wager, hands=4000):
    rules, wager, first = as_rules(game), load_paytable(wager), first_deal(3)
    played = play_deals(load_policy(spec), rules, range(first, first + hands), wager)
    return price(played.outcomes, wager, rules.decks)


def test_at_bsds_wager_the_card_loses_less_than_never_buying():
    nets = priced("basic", "bsd", "bsd", 20_000).net
    assert nets.mean() > -11_00
    assert (priced("human:slip=0", "bsd", "bsd", 20_000).net == nets).all()


@pytest.mark.parametrize(
    ("game", "wager", "share"),
    [
        ("bsd", parts(50, 0.01, 0.01), 1),
        ("klondike", parts(50, 0.5, 0.5), 1),
        ("casino piles=9", "bsd", 1),
        ("bsd", f"{parts(13, 13, 126)}; clear_pays = 20000", 1),
        ("casino", parts(1, 100, 200), 0),
        ("casino build=suit piles=1", "bsd", 0),
        ("bsd", f"{parts(13, 13, 26)}; per_card = 0.5", 0),
    ],
)
def test_it_buys_where_that_is_plainly_right_and_only_there(game, wager, share):
    played = priced("basic", game, wager)
    assert played.bought.mean() == pytest.approx(share, abs=0.03)
    assert played.net.mean() >= -load_paytable(wager).instalments_cents[0] - 25


@pytest.mark.parametrize("game", ["canfield", "demon", "vegas"])
@pytest.mark.parametrize("fee", [0.05, 5, 300])
def test_under_any_fee_the_card_is_not_behind_greedy(game, fee):
    ours, greedy = (priced(spec, game, f"redeal_fee = {fee}").net for spec in ("basic", "greedy"))
    assert (ours - greedy).mean() > -(ours - greedy).std() / 30  # two standard errors
    assert ours.min() >= -50_00 or fee < 300


def test_no_redeal_is_bought_that_the_rest_of_the_pack_could_not_pay_for():
    rules, wager = Rules(), load_paytable("redeal_fee = 12")
    fit = card_at(rules, wager, False)
    last = small_print.rule_texts(fit.card, fit.limits, rules, wager)[-1]
    assert last == "Stop rather than pay $12 to redeal, if 50 or more cards are home."


@pytest.mark.parametrize("spec", [policy(True), "human:slip=0.3", "reserve-first", "waste-first"])
def test_simple_play_keeps_the_contract_where_packets_are_hidden(spec):
    games = ["superior", "vegas", "variegated", "american draw=3", "selective draw=5"]
    hidden = [as_rules(f"{game} packet=top") for game in games]
    verdicts = check_policy(load_policy(spec), hidden, range(1))
    assert [verdict for verdict in verdicts if verdict.result != "passed"] == []


def test_tracking_hidden_packets_ends_and_pays():
    assert (payouts(policy(True), "bsd", 4000) - payouts("basic", "bsd", 4000)).mean() > 5
    assert not play_deals(load_policy(policy(True)), as_rules("bsd"), range(2000)).circled


def random_rule(random, tracks):
    action = random.choice(list(ACTIONS))
    tests = [
        name
        for name, test in TESTS.items()
        if test.tracking in (None, tracks) and not ACTIONS[action].kinds & ~test.kinds
    ]
    conditions = [
        Condition(
            name, random.choice([*TESTS[name].words]), random.choice(TESTS[name].senses) != "if"
        )
        for name in random.sample(tests, min(len(tests), random.choice((1, 1, 2))))
    ]
    return Rule(action, frozenset(conditions))


@pytest.mark.parametrize(("game", "tracks"), [*CARDS, ("variegated", False), ("superior", True)])
def test_every_rule_that_could_be_written_means_what_it_says(game, tracks):
    random = Random(game)
    for deal in range(2 if tracks else 3):
        hand = Hand(game, deal)
        for _ in play_hand(load_policy(policy(tracks)), hand):
            view, rules = hand.view(), [random_rule(random, tracks) for _ in range(4)]
            if (
                hand.cards_home < hand.rules.cards
                and len(hand.moves) < 150
                and random.random() < 0.5
            ):
                number, answer = follow_card(view.table, encode(rules, tracks), 0, 0)
                move = (
                    None
                    if answer == STOP
                    else Move.from_code(DRAW if is_draw_until(answer) else answer)
                )
                plain = plain_card.choose(view, rules, tracks)
                assert (number, str(move)) == (plain[0], str(plain[1])), (view, [*map(str, rules)])
                assert [Rule.parse(str(rule)) for rule in rules] == rules


@pytest.mark.parametrize(
    ("game", "tracking", "gain"),
    [
        ("casino", False, 0.4),
        ("canfield", False, 12),
        ("canfield", True, 35),
        ("klondike", False, 7),
    ],
)
def test_a_card_earns_its_lead_on_greedy(game, tracking, gain):
    assert (payouts(policy(tracking), game, 20_000) - payouts("greedy", game, 20_000)).mean() > gain


OTHER_GAMES = [f"canfield passes={n}" for n in (2, 3, 10, 25)]
OTHER_GAMES += [
    "canfield spaces=king",
    "casino spaces=king",
    "klondike reserve=5",
    "klondike piles=4",
]


@pytest.mark.parametrize("game", [*PRESETS, *OTHER_GAMES])
def test_the_nearest_card_is_not_behind_greedy(game):
    lead = payouts("basic", game, 2000) - payouts("greedy", game, 2000)
    assert lead.mean() >= -lead.std() / 20  # two standard errors, for the games with no choices


def test_a_game_like_klondike_with_a_reserve_gets_a_rule_for_it():
    klondike = Rules.preset("klondike")
    *shared, last = card_for(klondike.replace(reserve=5)).rules
    assert tuple(shared) == card_for(klondike).rules
    assert "the reserve's card" in last.text(False)


@pytest.mark.parametrize("game", ["casino", "canfield", "klondike"])
def test_human_is_basic_less_what_it_overlooks(game):
    exact, *slipping = (payouts(f"human:slip={slip}", game, 3000) for slip in (0, 0.05, 0.3, 1))
    assert (exact == payouts("basic", game, 3000)).all()
    assert exact.mean() > slipping[0].mean() > slipping[1].mean() > slipping[2].mean()
    assert (slipping[2] == 5 * Hand(game, 0).cards_home).all()


def test_human_overlooks_the_share_of_moves_that_it_is_told_to():
    called = missed = 0
    for deal in range(300):
        hand = Hand("casino", deal)
        due = card_move(hand.view())
        for move in play_hand(load_policy("human:slip=0.2"), hand):
            called += due.number > 0
            missed += due.number > 0 and move != due.move
            due = card_move(hand.view())
    assert missed / called == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize("spec", ["human:slip=5", "human:slip=-0.1", "basic:without=18"])
def test_a_value_out_of_range_is_refused(spec):
    with pytest.raises(InputError, match=r"give \w+ a value from 0 to 17?$"):
        load_policy(spec)

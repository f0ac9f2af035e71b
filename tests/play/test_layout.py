from random import Random

import pytest

from casino import Hand, Rules
from casino.game.rules import PRESETS
from casino.play.card_style import CardStyle
from casino.play.screen.canvas import HitTarget
from casino.play.screen.layout import Highlights, draw

GAMES = [Rules.preset(name) for name in PRESETS] + [
    Rules(decks=2, piles=9, base="chosen", reserve=30, reserve_open=True),
    Rules(decks=2, piles=9, layout="staircase", moves="run", draw=5),
    Rules(piles=1, reserve=0, draw=1),
]
#: The felt of an 80x24 terminal, and of two larger ones.
SIZES = [(80, 19), (100, 25), (160, 45)]


def rows(canvas):
    return ["".join(part.text for part in canvas.segments(y)) for y in range(canvas.height)]


def written_at(canvas, card_style, card):
    """What a click finds, wherever the card's name is written."""
    name = card_style.card(card)
    return {
        canvas.hit_at(x + 1, y)
        for y, row in enumerate(rows(canvas))
        for x in range(len(row))
        if row.startswith(name, x)
    }


def assert_all_on_view(view, size, card_style):
    canvas = draw(view, *size, card_style, Highlights())
    wanted = [(card, HitTarget("w", 1)) for card in view.packet[-3:] if card]
    for card in (cards[-1] for cards in view.foundations if cards):
        wanted += [
            (
                card,
                HitTarget(f"f{card.suit.lower()}", 1) if view.rules.take_back else HitTarget("f"),
            )
        ]
    wanted += [(card, HitTarget(f"b{n}", 1)) for n, card in enumerate(view.base_choices, 1)]
    wanted += [
        (card, HitTarget("r", n)) for n, card in enumerate(view.reserve[::-1][:13], 1) if card
    ]
    for number, cards in enumerate(view.piles, 1):
        wanted += [(card, HitTarget(str(number), n)) for n, card in enumerate(cards[::-1][:17], 1)]
        wanted += [(card, HitTarget(str(number), len(cards))) for card in cards[:1]]
    for card, hit in wanted:
        assert hit in written_at(canvas, card_style, card), "\n".join([f"{card}", *rows(canvas)])


@pytest.mark.parametrize("rules", GAMES, ids=lambda rules: rules.name)
def test_every_card_in_play_shows_and_answers_the_mouse(rules):
    hand, random = Hand(rules, 1), Random(1)
    for turn in range(120):
        if turn % 40 == 0:
            for size in SIZES:
                assert_all_on_view(hand.view(), size, CardStyle())
        if moves := hand.legal_moves():
            hand.play(random.choice(moves))


@pytest.mark.parametrize("piles", [1, 9])
def test_a_pile_of_any_length_fits(piles):
    ranks = "KQJT98765432A"
    run = [rank + suit for suit in "SHDC" for rank in ranks]
    # The run's first card starts pile 1 and the rest of it is the stock; the others get its end.
    pack = run[:1] + run[52 - (piles - 1) :] + run[1 : 52 - (piles - 1)]
    hand = Hand(Rules(piles=piles, reserve=0, base="A", build="any", draw=1), pack)
    while hand.view().stock:
        hand.play("d")
        hand.play("w1")
        assert_all_on_view(hand.view(), SIZES[0], CardStyle())
    assert len(hand.view().piles[0]) >= 44


def test_an_empty_foundation_shows_the_base():
    view = Hand(Rules.preset("klondike").replace(base="T"), 1).view()
    assert all(
        f"10{suit}" in rows(draw(view, 80, 19, CardStyle(), Highlights()))[3] for suit in "♣♦♥♠"
    )


@pytest.mark.parametrize("size", SIZES)
def test_ascii_and_no_colour(size):
    canvas = draw(
        Hand(Rules(), 3).view(),
        *size,
        CardStyle(color=False, ascii=True),
        Highlights(HitTarget("r")),
    )
    assert "".join(rows(canvas)).isascii()
    styles = {part.style for y in range(canvas.height) for part in canvas.segments(y)}
    assert not any(style.color or style.bgcolor for style in styles)
    assert any(style.reverse for style in styles)

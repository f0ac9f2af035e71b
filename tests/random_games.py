"""Hypothesis strategies for any valid rules, any wager, and packs that can go far."""

from contextlib import suppress
from random import Random

from hypothesis import strategies as st

from casino import InputError, Paytable, Rules
from casino.game.cards import CARDS, format_pack
from casino.game.rules import CHOICES

OPTIONS = {
    **{key: words for key, words in CHOICES.items() if key != "packet"},
    **{key: [True, False] for key, value in Rules().to_dict().items() if isinstance(value, bool)},
    "decks": [1, 1, 2],
    "piles": range(1, 10),
    "reserve": [0, 0, 1, 2, 5, 13, 13, 30, 47, 94],
    "base": [*["dealt", "chosen", "A", "K"] * 4, *CHOICES["base"]],
    "draw": [1, 1, 2, 3, 5, 104],
    "passes": [1, 2, 3, "unlimited"],
}


def any_rules():
    """Drawn from one seed: option by option, Hypothesis keeps too close to the first values."""
    return st.integers(0, 2**32).map(Random).map(_valid_rules)


def _valid_rules(random):
    while True:
        with suppress(InputError):
            rules = Rules(**{key: random.choice(values) for key, values in OPTIONS.items()})
            return rules.replace(packet=random.choice(CHOICES["packet"]))


def some_wager(random):
    """A paytable with any of the terms that depend on the play, or none."""
    parts = random.choice([(), (1300, 1300, 2600), (0, 100, 400), (2000, 0, 0)])
    return Paytable(
        price_cents=sum(parts) or 5000,
        instalments_cents=parts,
        clear_pays_cents=random.choice([None, 50_000]),
        redeal_fee_cents=random.choice([0, 100, 500, 2500]),
        suit_bonus_cents=random.choice([0, 2000]),
    )


def some_pack(rules, random):
    """A pack in any state from nearly sorted, which often clears, to well shuffled."""
    start, spread = random.randrange(13), random.choice([1, 4, 1000])
    return format_pack(
        sorted(
            CARDS * rules.decks,
            key=lambda card: (card.rank - start) % 13 + random.gauss(0, spread),
        )
    )

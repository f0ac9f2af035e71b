"""A deal as it lies on the table, and the pack that deals it."""

from dataclasses import dataclass, field

from casino.cards import SUITS
from casino.errors import InputError
from casino.inputs.deals.words import rank_of
from casino.phrases import counted
from casino.rules import PRESETS, RANGES, Rules, cards_dealt_home

#: Cards as they were written: `<5D>` lies face down, and so does `5d` among capitals.
Group = list[str]
#: With the one more that is dealt where the base is chosen.
_MOST_PILES = RANGES["piles"][-1] + 1


@dataclass
class Layout:
    """The piles and the reserve run from the bottom up, and the stock from its next card."""

    piles: list[Group] = field(default_factory=list)
    stock: Group = field(default_factory=list)
    reserve: Group = field(default_factory=list)
    home: Group = field(default_factory=list)
    waste: Group = field(default_factory=list)

    def pack(self, rules: Rules | None) -> Group:
        """The cards in the order of dealing. Without rules, any fresh layout will do."""
        sizes = [len(pile) for pile in self.piles]
        if self.waste or len(sizes) > _MOST_PILES or sizes not in _fresh(len(sizes)):
            raise InputError(
                f"this is not a fresh deal: it has {self._shape()}; "
                "mend it, or give a hand in progress with --position"
            )
        for number, pile in enumerate(self.piles, 1):
            _check_face_down(pile, f"pile {number}")
        _check_face_down(self.reserve, "the reserve")
        home = self.home
        if rules is not None:
            self._check_fits(rules)
            if rules.base_laid and not home:
                home = [rules.base + suit for suit in SUITS] * rules.decks
        rows = [pile[row] for row in range(len(self.piles)) for pile in self.piles if pile[row:]]
        return [*self.reserve, *home, *rows, *self.stock]

    def _fits(self, rules: Rules) -> bool:
        """The stock's size is left to the check of the pack, which names the card at fault."""
        piles = _fresh(rules.piles)[rules.layout == "staircase"]
        ranks = list(map(rank_of, self.home))
        if rules.base == "chosen" and not self.home:
            piles, home_fits = [*piles, 1], True
        elif rules.base_laid:
            home_fits = ranks in ([], [rules.base] * 4 * rules.decks)
        else:
            home_fits = len(ranks) == cards_dealt_home(rules)
        sizes = [len(pile) for pile in self.piles]
        return home_fits and sizes == piles and len(self.reserve) == rules.reserve

    def _check_fits(self, rules: Rules) -> None:
        if self._fits(rules):
            return
        fitting = [name for name in PRESETS if self._fits(Rules.preset(name))]
        mend = (
            f"give its rules, such as --rules {fitting[0]}" if fitting else "mend it or the rules"
        )
        raise InputError(f"{rules.name} does not deal {self._shape()}; {mend}")

    def _shape(self) -> str:
        sizes = ", ".join(str(len(pile)) for pile in self.piles)
        parts = [
            f"piles of {sizes}" if sizes else "no piles",
            f"a reserve of {len(self.reserve)}" if self.reserve else "no reserve",
            *([f"{len(self.waste)} in the waste"] if self.waste else []),
        ]
        return f"{', '.join(parts)} and {counted(len(self.home), 'card')} home"


def piles_of_rows(rows: list[Group]) -> list[Group]:
    """Each row of a staircase starts one pile further to the right."""
    return [[rows[row][pile - row] for row in range(pile + 1)] for pile in range(len(rows))]


def are_rows(groups: list[Group]) -> bool:
    return len(groups) > 1 and [len(group) for group in groups] == list(range(len(groups), 0, -1))


def _fresh(piles: int) -> tuple[list[int], list[int]]:
    """The sizes of the piles when they are dealt flat, and as a staircase."""
    return [1] * max(piles, 1), list(range(1, max(piles, 1) + 1))


def _check_face_down(cards: Group, name: str) -> None:
    down = [card.startswith("<") or card[-1:].islower() for card in cards]
    if not all(down) and down[-1]:
        raise InputError(f"{name} ends with a face-down card; list it from its bottom card up")

"""Drawing one card: its face, its back, the edge that shows under another, or its empty place."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from rich.style import Style

from casino.game.cards import Card
from casino.play.card_style import CardStyle, rank_name
from casino.play.screen.canvas import Canvas

# Colours of the 256-colour palette, so that every terminal shows the same table.
FELT, RAIL, CHALK, GOLD = "#005f00", "#1c1c1c", "#afd7af", "#ffd75f"
RED_TEXT = "#ff8787"
_PAPER, _LIT_PAPER, _RED, _BLACK, _EDGE = "#ffffff", "#ffff87", "#d70000", "#000000", "#a8a8a8"
_BACK, _WEAVE, _OUTLINE = "#000087", "#5f87d7", "#5faf5f"

# Where the pips of each rank stand on five rows: the rows with a pair, and those with one.
_PIPS = {
    1: ("", "3"),
    2: ("", "15"),
    3: ("", "135"),
    4: ("15", ""),
    5: ("15", "3"),
    6: ("135", ""),
    7: ("135", "2"),
    8: ("135", "24"),
    9: ("1245", "3"),
    10: ("1245", "24"),
}
_FIGURES = {11: "♞", 12: "♛", 13: "♚"}
_ROWS_FOR_PIPS = 7


@cache
def cell_style(
    card_style: CardStyle, color: str, background: str = FELT, emphasis: str = ""
) -> Style:
    """Make a style, which keeps only its emphasis where there is no colour."""
    return Style.parse(f"{emphasis} {color} on {background}" if card_style.color else emphasis)


@dataclass(frozen=True)
class CardPainter:
    """Draws cards of one size. `rows` is how much of a card shows, from its top edge down."""

    canvas: Canvas
    card_style: CardStyle
    width: int
    height: int

    def face(self, x: int, y: int, card: Card, rows: int, lit: bool = False) -> None:
        self._frame(x, y, rows, self._paper(lit), lit)
        name = self.card_style.card(card)
        self.canvas.write(x + 1, y, name, self._card_ink(card, lit))
        if rows < self.height:
            return
        style = self._card_ink(card, lit, corner=False)
        self.canvas.write(x + self.width - 1 - len(name), y + rows - 1, name, style)
        for column, row, sign in self._picture(card):
            self.canvas.write(x + column, y + row, sign, style)

    def fanned(self, x: int, y: int, card: Card | None) -> None:
        """Draw a card that has another fanned over its right side. An unseen one shows its back."""
        if card is None:
            self.back(x, y, self.height)
            return
        self._frame(x, y, self.height, self._paper(False), False)
        self.canvas.write(x + 1, y, self.card_style.card(card), self._card_ink(card, False))

    def edge(self, x: int, y: int, cards: Sequence[Card], lit: Sequence[bool]) -> None:
        """Draw one row, for a covered card or for two side by side."""
        self._frame(x, y, 1, self._paper(lit[0]), lit[0])
        names = [self.card_style.card(card) for card in cards]
        left = min(1, self.width - len("".join(names)))
        columns = (left, max(left + len(names[0]), self.width - 1 - len(names[-1])))
        for card, name, column, bright in zip(cards, names, columns, lit, strict=False):
            self.canvas.write(x + column, y, name, self._card_ink(card, bright))

    def fold(self, x: int, y: int, cards: int, lit: bool) -> None:
        """Draw one row that stands for face-up cards with no room to show."""
        self._frame(x, y, 1, self._paper(lit), lit)
        paper = _LIT_PAPER if lit else _PAPER
        self.canvas.write(x + 1, y, f"+{cards}", cell_style(self.card_style, _BLACK, paper))

    def back(self, x: int, y: int, rows: int, label: str = "", lit: bool = False) -> None:
        style = cell_style(self.card_style, GOLD if lit else _WEAVE, _BACK)
        self._frame(x, y, rows, style, lit, fill="/" if self.card_style.ascii else "▒")
        self._centre(x, y + rows // 2, label, cell_style(self.card_style, _PAPER, _BACK, "bold"))

    def place(self, x: int, y: int, label: str = "", lit: bool = False) -> None:
        """Draw the outline of an empty place."""
        self._frame(x, y, self.height, cell_style(self.card_style, GOLD if lit else _OUTLINE), lit)
        self._centre(x, y + self.height // 2, label, cell_style(self.card_style, CHALK))

    def _centre(self, x: int, y: int, label: str, style: Style) -> None:
        if label:
            self.canvas.write(x + 1, y, label.center(self.width - 2), style)

    def _frame(self, x: int, y: int, rows: int, style: Style, lit: bool, fill: str = " ") -> None:
        if self.card_style.ascii:
            top, side, bottom = ("#=#", "#", "#=#") if lit else (".-.", "|", "'-'")
        else:
            top, side, bottom = ("┏━┓", "┃", "┗━┛") if lit else ("╭─╮", "│", "╰─╯")
        for row in range(rows):
            line = top if row == 0 else bottom if row == rows - 1 else side + fill + side
            self.canvas.write(x, y + row, line[0] + line[1] * (self.width - 2) + line[2], style)

    def _paper(self, lit: bool) -> Style:
        return cell_style(self.card_style, _EDGE, _LIT_PAPER if lit else _PAPER)

    def _card_ink(self, card: Card, lit: bool, corner: bool = True) -> Style:
        """Choose a card's colours. Without colour, a red card's top corner is in reverse video."""
        emphasis = "bold reverse" if corner and card.red and not self.card_style.color else "bold"
        return cell_style(
            self.card_style, _RED if card.red else _BLACK, _LIT_PAPER if lit else _PAPER, emphasis
        )

    def _picture(self, card: Card) -> list[tuple[int, int, str]]:
        """List the pips or the figure between the corners, as (column, row, sign)."""
        suit, middle = self.card_style.suit(card), self.width // 2
        if self.height < _ROWS_FOR_PIPS:
            return [(middle, (self.height - 1) // 2, suit)]
        if card.rank > 10:
            figure = rank_name(card.rank) if self.card_style.ascii else _FIGURES[card.rank]
            return [(middle - 2, 1, suit), (middle, 3, figure), (middle + 2, 5, suit)]
        pairs, singles = _PIPS[card.rank]
        return [(middle + side, int(row), suit) for row in pairs for side in (-2, 2)] + [
            (middle, int(row), suit) for row in singles
        ]

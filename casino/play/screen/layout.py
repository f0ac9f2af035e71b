"""Laying a position out on the table, at any size from 80 columns by 19 rows up."""

from collections.abc import Sequence
from dataclasses import dataclass

from casino.game.cards import FOUNDATIONS, Card, Move
from casino.game.rules import Rules
from casino.play import words
from casino.play.card_style import CardStyle
from casino.play.screen.canvas import Canvas, HitTarget
from casino.play.screen.card_painter import (
    CHALK,
    FELT,
    GOLD,
    RAIL,
    RED_TEXT,
    CardPainter,
    cell_style,
)
from casino.position.hand import View

#: Cards as (width, height), best first.
_SIZES = ((11, 7), (9, 7), (7, 5), (6, 5), (5, 4))
_STOCK_COLUMN = len("r reserve")
_FAN_STEP, _FAN_CARDS = 4, 3
_PANEL = 21
#: Any pile can be drawn in this many rows. In a window too low for them, it is cut off.
_LEAST_ROWS = 5


@dataclass(frozen=True)
class Highlights:
    """The cards that are lit, the places where they may go, and the keyboard's cursor."""

    lit: HitTarget | None = None
    targets: frozenset[str] = frozenset()
    cursor: str | None = None
    pointer: tuple[int, int] | None = None  # where the lit cards are being dragged
    is_cleared: bool = False


def highlight_move(move: Move) -> Highlights:
    """Light a move's cards and its target."""
    if move.source == "b":
        return Highlights(HitTarget(str(move)))
    return Highlights(HitTarget(move.source, move.count), frozenset([move.target]))


def draw(
    view: View, width: int, height: int, card_style: CardStyle, highlights: Highlights
) -> Canvas:
    """Draw a position with the largest cards that fit, and the seen cards beside it if they do."""
    canvas = Canvas(width, height, cell_style(card_style, CHALK))
    # Two rows of cards with their labels, and as much again as a card for the piles to grow.
    tall_enough = [size for size in _SIZES if 3 * size[1] + 2 <= height]
    card_width, card_height = next(
        (size for size in tall_enough if _table_width(view.rules, size[0], 1) <= width), _SIZES[-1]
    )
    if _table_width(view.rules, card_width, 1) + _PANEL + 2 <= width:
        width -= _PANEL
        _seen_panel(canvas, width, view, card_style)
    gap = next((gap for gap in (3, 2) if _table_width(view.rules, card_width, gap) + 4 <= width), 1)
    span = _table_width(view.rules, card_width, gap)
    left = max(0, (width - span + 1) // 2)
    painter = CardPainter(canvas, card_style, card_width, card_height)
    _TableLayout(painter, view, highlights, left, left + span, card_width + gap).lay_out()
    return canvas


def _table_width(rules: Rules, card_width: int, gap: int) -> int:
    """Count the columns that the wider of the two rows needs."""
    pitch = card_width + gap
    first = max(pitch, _STOCK_COLUMN)
    fan = _FAN_STEP * (min(rules.draw, _FAN_CARDS) - 1)
    upper = first + max(pitch + fan, len("w waste 34 ")) + 4 * rules.decks * pitch
    lower = first * bool(rules.reserve) + (rules.piles + (rules.base == "chosen")) * pitch
    return max(upper, lower) - gap


def _seen_panel(canvas: Canvas, x: int, view: View, card_style: CardStyle) -> None:
    lines = words.seen(view, _PANEL - 2)
    if len(lines) > canvas.height:
        lines[canvas.height - 1 :] = ["(v shows them all)"]
    plain, red = cell_style(card_style, "#d0d0d0", RAIL), cell_style(card_style, RED_TEXT, RAIL)
    for y in range(canvas.height):
        canvas.write(x, y, " " * _PANEL, plain)
    for y, line in enumerate(lines):
        text = card_style.text(line)
        canvas.write(x + 1, y, text.plain, plain)
        for span in text.spans:
            canvas.write(x + 1 + span.start, y, text.plain[span.start : span.end], red)


@dataclass(frozen=True)
class _TableLayout:
    """Places the stock, waste and foundations in an upper row; the reserve and piles below."""

    painter: CardPainter
    view: View
    highlights: Highlights
    left: int
    right: int
    pitch: int

    def lay_out(self) -> None:
        view = self.view
        top = int(self.painter.canvas.height > 3 * self.painter.height + 10)
        self._stock(self.left, top + 1)
        self._waste(self.left + max(self.pitch, _STOCK_COLUMN), top + 1)
        self._foundations(top + 1)
        y = 2 * top + self.painter.height + 2
        if view.rules.reserve:
            self._reserve(self.left, y)
        if view.base_choices:
            for number, x in enumerate(self._columns(len(view.base_choices)), 1):
                self._label(x, y, f"b{number}", str(number % 10))
                self._pile(x, y, f"b{number}", [view.base_choices[number - 1]], 0)
        else:
            for index, x in enumerate(self._columns(view.rules.piles)):
                self._label(x, y, str(index + 1), str(index + 1))
                self._pile(x, y, str(index + 1), view.piles[index], view.face_down[index])
        self._dragged()

    def _columns(self, count: int) -> range:
        """Return where each of a row of cards starts: under the foundations, as far as can be."""
        slots = max(count, 4 * self.view.rules.decks)
        first = self.right - self.painter.width - (slots - 1) * self.pitch
        return range(first, first + count * self.pitch, self.pitch)

    def _lit(self, place: str, depth: int = 1) -> bool:
        lit = self.highlights.lit
        return lit is not None and lit.place == place and depth <= max(lit.depth, 1)

    def _label(self, x: int, y: int, place: str, key: str, name: str = "") -> None:
        """Write the place's key and name over the card at `y`."""
        canvas, card_style = self.painter.canvas, self.painter.card_style
        wanted = place in self.highlights.targets
        if not name:
            key = (f">{key}<" if wanted else key).center(self.painter.width)
        elif wanted:
            name = f">{name}<"
        emphasis = "bold reverse" if place == self.highlights.cursor else "bold"
        canvas.write(x, y - 1, key, cell_style(card_style, GOLD, FELT, emphasis))
        if name:
            style = (
                cell_style(card_style, GOLD, FELT, emphasis)
                if place == self.highlights.cursor
                else None
            )
            canvas.write(x + len(key), y - 1, f" {name}", style or cell_style(card_style, CHALK))

    def _stock(self, x: int, y: int) -> None:
        view, painter = self.view, self.painter
        self._label(x, y, "d", "d", "stock")
        if view.stock:
            painter.back(x, y, painter.height, str(len(view.stock)), self._lit("d"))
        else:
            again = view.waste and view.pass_number != view.rules.passes
            painter.place(x, y, "<<<" if again else "X", self._lit("d"))
        painter.canvas.add_target(x, y - 1, painter.width, painter.height + 1, HitTarget("d"))

    def _waste(self, x: int, y: int) -> None:
        view, painter = self.view, self.painter
        self._label(x, y, "w", "w", f"waste {len(view.waste)}")
        fan = (view.packet or view.waste[-1:])[-_FAN_CARDS:]
        left = x
        for card in fan[:-1]:
            painter.fanned(x, y, card)
            x += _FAN_STEP
        if top := view.waste_top:
            painter.face(x, y, top, painter.height, self._lit("w"))
        else:
            painter.place(x, y)
        painter.canvas.add_target(
            left, y - 1, x + painter.width - left, painter.height + 1, HitTarget("w", 1)
        )

    def _foundations(self, y: int) -> None:
        view, painter = self.view, self.painter
        columns = self._columns(len(view.foundations))
        self._label(columns[0], y, "f", "f", "foundations")
        painter.canvas.add_target(
            columns[0], y - 1, self.right - columns[0], painter.height + 1, HitTarget("f")
        )
        rows = zip(columns, view.foundations, words.base_cards(view), strict=True)
        for index, (x, cards, first) in enumerate(rows):
            suit, is_shorter = divmod(index, view.rules.decks)
            place = FOUNDATIONS[suit] if view.rules.take_back and not is_shorter else ""
            if not cards:
                painter.place(x, y, painter.card_style.card(first) if first else "?")
                continue
            lit = self._lit(place) or place == self.highlights.cursor
            painter.face(x, y, cards[-1], painter.height, lit)
            if place:
                painter.canvas.add_target(x, y, painter.width, painter.height, HitTarget(place, 1))

    def _reserve(self, x: int, y: int) -> None:
        cards = [card for card in self.view.reserve if card is not None]
        self._label(x, y, "r", "r", "reserve")
        end = self._pile(x, y, "r", cards, len(self.view.reserve) - len(cards))
        count = f"{len(self.view.reserve)} left".center(self.painter.width)
        self.painter.canvas.write(x, end, count, cell_style(self.painter.card_style, CHALK))

    def _pile(self, x: int, y: int, place: str, cards: Sequence[Card], down: int) -> int:
        """Spread a pile downwards, and return the row below it. The reserve leaves one free.

        To fit, it first stacks the face-down cards, then shortens the top card, then puts two
        covered cards on a row, and only then folds some out of sight.
        """
        painter, canvas = self.painter, self.painter.canvas
        rows = max(canvas.height - y - (place == "r"), _LEAST_ROWS)
        canvas.add_target(x, y - 1, painter.width, rows + 1, HitTarget(place))
        if not cards:
            painter.place(x, y, lit=place in self.highlights.targets)
            return y + painter.height
        covered = len(cards) - 1
        backs = down if place != "r" and down + covered + painter.height <= rows else min(down, 1)
        for row in range(backs):
            painter.back(x, y + row, 1, str(down) if backs < down and place != "r" else "")
        y, rows = y + backs, rows - backs
        top_rows = max(2, min(painter.height, rows - covered))
        first = 0
        for group in _groups(covered, rows - top_rows):
            depths = [len(cards) - index for index in range(first, first + group)]
            if group > 2:
                painter.fold(x, y, group, self._lit(place, depths[0]))
            else:
                lit = [self._lit(place, depth) for depth in depths]
                painter.edge(x, y, cards[first : first + group], lit)
            canvas.add_target(x, y, painter.width, 1, HitTarget(place, depths[0]))
            if group == 2:
                half = painter.width // 2
                canvas.add_target(x + half, y, painter.width - half, 1, HitTarget(place, depths[1]))
            first, y = first + group, y + 1
        painter.face(x, y, cards[-1], top_rows, self._lit(place))
        canvas.add_target(x, y, painter.width, top_rows, HitTarget(place, 1))
        return y + top_rows

    def _dragged(self) -> None:
        if self.highlights.pointer and self.highlights.lit:
            x, y = self.highlights.pointer
            cards = words.cards_at(self.view, self.highlights.lit.place)[
                -self.highlights.lit.depth :
            ]
            for row, card in enumerate(cards):
                self.painter.face(
                    x - self.painter.width // 2, y + row, card, self.painter.height, True
                )


def _groups(cards: int, rows: int) -> list[int]:
    """Count the covered cards that share each row.

    The bottom card, which leads a whole-pile move, always has a row of its own.
    """
    if cards <= rows:
        return [1] * cards
    pairs = cards - rows
    if pairs < rows:
        return [1] + [2] * pairs + [1] * (rows - 1 - pairs)
    pairs = max(rows - 2, 0)
    return [1, cards - 1 - 2 * pairs] + [2] * pairs

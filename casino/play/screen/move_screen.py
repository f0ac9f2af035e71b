"""The base class of the screens on which moves are made, which answers the mouse."""

from textual import events

from casino.play import words
from casino.play.card_style import CardStyle
from casino.play.screen.base_screen import BaseScreen
from casino.play.screen.canvas import HitTarget
from casino.play.screen.move_input import MoveInput, MoveSource, Response

_LEFT_BUTTON = 1


class MoveScreen(BaseScreen):
    """A click makes the obvious move, a right click picks cards up, and a drag moves them."""

    def __init__(self, source: MoveSource, card_style: CardStyle, message: str) -> None:
        super().__init__(card_style, message)
        self._source, self._input = source, MoveInput(source)
        self._mouse_down_on: HitTarget | None = None

    @property
    def _takes_moves(self) -> bool:
        raise NotImplementedError

    def _respond(self, response: Response) -> None:
        raise NotImplementedError

    def _locate(self, event: events.MouseEvent) -> tuple[tuple[int, int], HitTarget | None]:
        """Return the pointer's cell on the table, and what is drawn there."""
        table = self.table_widget
        cell = event.screen_x - table.region.x, event.screen_y - table.region.y
        return cell, table.canvas.hit_at(*cell)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._mouse_down_on = self._locate(event)[1] if self._takes_moves else None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        start = self._mouse_down_on
        if not (start and event.button and words.cards_at(self._source.view, start.place)):
            return
        pointer, hit = self._locate(event)
        if self._input.pointer or hit is None or hit.place != start.place:
            self.message = self._input.drag(start, pointer)
            self.redraw()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        start, self._mouse_down_on = self._mouse_down_on, None
        hit, move_input = self._locate(event)[1], self._input
        # A stray click on the felt below a pile must not move its cards.
        meant = hit and (move_input.held or hit.depth or hit.place == "d")
        if start and hit and meant and (move_input.pointer or hit.place == start.place):
            move_input.cursor, pick_up = None, event.button != _LEFT_BUTTON
            self.act(lambda: self._respond(move_input.select(hit, pick_up)))
        elif move_input.pointer:
            self.act(lambda: self.press("escape"))

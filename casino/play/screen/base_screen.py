"""The Textual app, and the base class of its screens: title, figures, table, message and keys."""

import asyncio
import signal
import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Lock, Thread
from typing import TypeVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from casino.api.coach import cached_review
from casino.api.precompile import wait_for_precompile
from casino.coach.findings import Review
from casino.game.cards import with_tens
from casino.jit.compile_notice import on_compile
from casino.ledger.records import HandRecord
from casino.play import words
from casino.play.card_style import CardStyle
from casino.play.screen.card_painter import GOLD, RAIL, RED_TEXT, cell_style
from casino.play.screen.widgets import TableWidget, TextOverlay, key_bar
from casino.position import stock_reach
from casino.position.hand import View
from casino.support.errors import CasinoError

T = TypeVar("T")

LEAST_COLUMNS, LEAST_ROWS = 80, 24
#: A message that cannot be worded to fit its room takes a row from the table.
_MOST_ROWS = words.MESSAGE_ROWS + 1
_PLAIN = "#eeeeee"


class TableApp(App[None]):
    """Runs one screen, and restores the terminal however it ends."""

    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    CSS = f"""
    Screen, Static, VerticalScroll {{ background: {RAIL}; color: {_PLAIN}; }}
    Static {{ height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: clip; }}
    TableWidget {{ height: 1fr; }}
    #message {{ height: 2; text-wrap: wrap; }}
    VerticalScroll {{ scrollbar-size: 0 0; }}
    #page {{ height: auto; padding: 1; text-wrap: wrap; }}
    """

    def __init__(self, first: Callable[[], "BaseScreen"], card_style: CardStyle) -> None:
        # With the terminal's own colours, NO_COLOR sends none at all instead of greys.
        super().__init__(ansi_color=not card_style.color)
        self._first = first
        #: Held while a hint or a review is being worked out.
        self.worker_lock = Lock()

    def get_default_screen(self) -> Screen[None]:
        return self._first()

    def on_mount(self) -> None:
        """Exit in good order on a signal, whose default would leave the terminal raw."""
        loop = asyncio.get_running_loop()
        for name in ("SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT"):
            with suppress(AttributeError, RuntimeError):  # Windows has few, and its loop takes none
                number = getattr(signal, name)
                loop.add_signal_handler(number, partial(self.exit, return_code=128 + number))

    def action_help_quit(self) -> None:
        """Exit on Ctrl-C. The hand is already saved."""
        self.exit(return_code=130)


class BaseScreen(Screen[None]):
    """Subclasses answer keys in `press`, and put their state on the screen in `redraw`."""

    app: TableApp
    #: The most rows that a message may take from the table.
    message_rows = _MOST_ROWS

    def __init__(self, card_style: CardStyle, message: str = "") -> None:
        super().__init__()
        self.card_style, self.message, self.refused = card_style, message, False
        self.table_widget = TableWidget(card_style)
        self._latest_work: object = None
        self._clicked: str | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="title")
        yield Static(id="figures")
        yield self.table_widget
        yield Static(id="message")
        yield Static(id="keys")

    def press(self, key: str) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        raise NotImplementedError

    def on_resize(self) -> None:
        self.redraw()

    def on_key(self, event: events.Key) -> None:
        printable = event.character if event.is_printable and event.key != "space" else None
        self.act(lambda: self.press((printable or event.key).lower()))

    def on_click(self, event: events.Click) -> None:
        """Press the key that is clicked, unless the first half of a double click put it there."""
        key = event.style.meta.get("key")
        if event.chain == 1:
            self._clicked = key
        if key and key == self._clicked:
            self.act(lambda: self.press(key))

    def act(self, action: Callable[[], object]) -> None:
        """Do something for the player, and show what came of it or why it was refused."""
        self.refused = False
        try:
            action()
        except CasinoError as error:
            self.message, self.refused = words.sentence(words.refusal_reason(error)), True
        self.redraw()

    def run_in_background(
        self, about: str, work: Callable[[], T], then: Callable[[T], object], meanwhile: str = ""
    ) -> None:
        """Do `work` in a thread, so that keys are still answered, and give its result to `then`.

        One piece of work runs at a time, and of those that wait only the latest is done.
        """
        self.message = said = f"{meanwhile}\nWorking out {about}...".lstrip()
        app, self._latest_work = self.app, work

        def finish(action: Callable[[], object]) -> None:
            self._latest_work = None if self._latest_work is work else self._latest_work
            action()

        def compiling(functions: int | None = None) -> None:
            nonlocal said
            if self.message == said:  # or a key has had something else to say
                self.message = said = f"{meanwhile}\n{words.compiling(functions)}".lstrip()

        def fail(error: Exception) -> None:
            raise error

        def run() -> None:
            wait_for_precompile(lambda functions: self._post(partial(compiling, functions)))
            with app.worker_lock:
                if work is not self._latest_work:
                    return
                on_compile(lambda: self._post(compiling))
                try:
                    result = work()
                except Exception as error:
                    self._post(partial(finish, partial(fail, error)))
                else:
                    self._post(partial(finish, partial(then, result)))

        Thread(target=run, daemon=True).start()

    @property
    def is_working(self) -> bool:
        return self._latest_work is not None

    def _post(self, action: Callable[[], object]) -> None:
        """Queue an action for the screen's own thread, from any thread."""
        self.post_message(events.Callback(lambda: self.act(action)))

    def review_in_background(
        self, ledger: Path | None, record: HandRecord, then: Callable[[Review], object]
    ) -> None:
        """Review a hand, and show how far that has got until a key has something else to say."""
        said = "Working out the review"

        def show(done: int, total: int) -> None:
            if self.message.startswith((said, "Compiling")):
                self.message = f"{said}: move {done} of {total}. You can carry on meanwhile."

        def progress(done: int, total: int) -> None:
            self._post(partial(show, done, total))

        self.run_in_background("the review", partial(cached_review, ledger, record, progress), then)

    def say_hint(self, lines: Sequence[str]) -> None:
        """Show the best plan whole, and a row of each other plan for which there is room."""
        width = self.size.width - 2
        spare = words.MESSAGE_ROWS - len(words.rows_of(lines[0], width))
        others = (_in_one_row(with_tens(line), width) for line in lines[1 : 1 + max(spare, 0)])
        self.message = "\n".join([lines[0], *others])

    def paint(
        self,
        title: tuple[str, str],
        figures: Sequence[str],
        message: str,
        keys: Sequence[tuple[str, str]],
    ) -> None:
        """Fill the lines around the table. `title` is its left and its right half."""
        width, card_style = self.size.width - 2, self.card_style
        if self.size.width < LEAST_COLUMNS or self.size.height < LEAST_ROWS:
            title = (f"Enlarge the window to {LEAST_COLUMNS}x{LEAST_ROWS}, or use --plain", "")
        left = Text(_in_ascii(title[0]) if card_style.ascii else title[0])
        left.truncate(max(0, width - len(title[1]) - 2), overflow="crop", pad=True)
        gap = "   " if len("   ".join(figures)) <= width else ", "
        lines = {
            "title": Text.assemble(
                left, "  ", (title[1], cell_style(card_style, GOLD, RAIL, "bold"))
            ),
            "figures": Text(gap.join(figure[0].upper() + figure[1:] for figure in figures), "bold"),
            "message": card_style.text(message, RED_TEXT),
            "keys": key_bar(keys, card_style),
        }
        if self.refused:
            lines["message"].stylize_before(cell_style(card_style, GOLD, RAIL, "bold"))
        rows = len(lines["message"].wrap(self.app.console, max(width, 1)))
        self.query_one("#message").styles.height = max(2, min(rows, self.message_rows))
        for name, text in lines.items():
            if (line := self.query_one(f"#{name}", Static)).content != text:
                line.update(text, layout=False)

    def show_page(self, title: str, text: str) -> None:
        self.app.push_screen(TextOverlay(title, text, self.card_style))

    def show_rules(self, record: HandRecord) -> None:
        points = [
            textwrap.fill(f"- {line}", LEAST_COLUMNS - 2, subsequent_indent="  ")
            for line in words.rules_and_wager(record.rules, record.paytable)
        ]
        self.show_page(f"The rules of {record.rules.name}", "\n".join(points))

    def show_seen(self, view: View) -> None:
        lines = [*words.seen(view, LEAST_COLUMNS - 2), "", stock_reach.listing(view), ""]
        self.show_page("Cards seen so far", "\n".join([*lines, *words.unseen(view)]))


def _in_one_row(text: str, width: int) -> str:
    """Shorten a text by its last sentence, and only then by words."""
    first = text if len(text) <= width else f"{text.partition('. ')[0].removesuffix('.')}."
    return textwrap.shorten(first, width, placeholder="...")


def _in_ascii(text: str) -> str:
    return text.encode("ascii", "replace").decode()

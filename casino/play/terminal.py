"""Run a session, a replay, live advice or drills in the front end that suits the terminal at hand.

Each front end is imported only once it is chosen, so line mode never loads Textual.
"""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import typer

from casino.api.coach import record_hint, review_with_progress
from casino.api.precompile import precompiling_coach, precompiling_half_of_coach
from casino.engine.game_buffer import GameBuffer
from casino.ledger.records import HandRecord
from casino.play.card_style import CardStyle
from casino.play.hindsight import find_best_play
from casino.play.line_mode import LineFrontEnd, review_text
from casino.play.live_advice import LiveAdvisor, advise_live
from casino.play.play_options import PlayOptions
from casino.play.real_hand import RealHand
from casino.play.replay import Replay, print_replay
from casino.play.session import start_session
from casino.report.render_terminal import console

if TYPE_CHECKING:
    from casino.api.drills import DrillChoice
    from casino.play.screen.base_screen import BaseScreen


class Terminal:
    """The standard streams as the player has them, with the options `--plain` and `--ascii`."""

    def __init__(self, plain: bool, ascii_only: bool) -> None:
        self._interactive = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
        self._full_screen = self._interactive and not plain and os.environ.get("TERM") != "dumb"
        self._console = lines = console()
        lines.soft_wrap = not lines.is_terminal  # so that a pipe gets whole lines
        # Python's own UTF-8 mode hides a C locale.
        unicode = not lines.options.ascii_only and os.environ.get("LC_ALL") not in ("C", "POSIX")
        self._card_style = CardStyle(
            color=not lines.no_color, ascii=ascii_only or not (unicode and lines.is_terminal)
        )

    def _precompiling(self) -> AbstractContextManager[None]:
        """A script may never ask for a hint, so it gets a helper only on the very first start."""
        if self._interactive:
            return precompiling_coach()
        return precompiling_half_of_coach(unless_cached=GameBuffer.__module__)

    def play(
        self, ledger: Path | None, player: str | None, options: PlayOptions, auto: bool | None
    ) -> None:
        """Play hands until the player quits."""
        with (
            self._precompiling(),
            start_session(ledger, player, options, auto, self._confirm) as session,
        ):
            try:
                if self._full_screen:
                    from casino.play.screen.play_screen import PlayScreen

                    self._run_screen(lambda: PlayScreen(session, self._card_style))
                else:
                    LineFrontEnd(session, self._console, self._card_style, _stdin()).run()
            finally:
                self._console.print(session.farewell(), soft_wrap=True)  # its command can be copied

    def replay(self, ledger: Path | None, record: HandRecord, review: bool, best: bool) -> None:
        """Step through a hand, and then practise from the move at which the player takes over."""
        taken_over: list[int] = []
        if self._full_screen:
            from casino.play.screen.replay_screen import ReplayScreen

            key = "r" if review else "b" * best
            self._run_screen(
                lambda: ReplayScreen(record, self._card_style, None, key, ledger, taken_over.append)
            )
        elif (step := self._replay_in_lines(ledger, record, review, best)) is not None:
            taken_over.append(step)
        if taken_over:
            self.play(ledger, record.player, PlayOptions.again(record, taken_over[0]), None)

    def advise_live(self, ledger: Path | None, hand: RealHand) -> None:
        """Advise on real cards, which the player types as they show."""
        advisor = LiveAdvisor(hand, partial(record_hint, ledger))
        if self._full_screen:
            from casino.play.screen.live_screen import LiveScreen

            self._run_screen(lambda: LiveScreen(advisor, self._card_style))
        else:
            advise_live(advisor, self._console, self._card_style, _stdin())

    def drill(self, ledger: Path | None, choice: "DrillChoice", count: int, ahead: bool) -> None:
        """Set up to `count` drills that are ready, and with `ahead` others too. Then sum up."""
        from casino.api.drills import open_deck
        from casino.play.drill_lines import DrillLines
        from casino.play.drill_round import DrillRound
        from casino.report.drill_report import outlook

        with (
            self._precompiling(),
            open_deck(ledger, choice, write=True, progress=True) as deck,
        ):
            if not (chosen := [*deck.ready(), *(deck.resting() if ahead else ())][:count]):
                early = " Or add --ahead, to try them early." * bool(deck.drills)
                none = "Nothing is due today." if deck.drills else "You have no such drill yet."
                self._console.print(f"{none} {outlook(deck)}{early}")
                return
            drills = DrillRound(deck, chosen)
            try:
                if self._full_screen:
                    from casino.play.screen.drill_screen import DrillScreen

                    self._run_screen(lambda: DrillScreen(drills, self._card_style))
                else:
                    DrillLines(drills, self._console, self._card_style, _stdin()).run()
            finally:
                self._console.print("\n".join(["", *drills.summary()]))

    def _replay_in_lines(
        self, ledger: Path | None, record: HandRecord, review: bool, best: bool
    ) -> int | None:
        replay = Replay(record)
        verdicts = [find_best_play(record).verdict] if best else []
        if review:
            found = review_with_progress(ledger, record, progress=True)
            verdicts.insert(0, review_text(record, found, self._console))
            replay.mark(found)
        keys = sys.stdin if self._interactive else None
        step = print_replay(replay, self._console, self._card_style, keys)
        if step is None:
            for verdict in verdicts:
                self._console.print(self._card_style.text(verdict))
        return step

    def _confirm(self, question: str) -> bool:
        return self._interactive and typer.confirm(question, default=True)

    def _run_screen(self, first: Callable[[], "BaseScreen"]) -> None:
        from casino.play.screen.base_screen import TableApp

        app = TableApp(first, self._card_style)
        gc.freeze()  # or a full collection would walk all of Numba and SQLAlchemy in a key press
        gc.set_threshold(100_000)  # and a larger one than this would be felt
        app.run()
        if app.worker_lock.locked():
            # An orderly exit would take LLVM apart under a thread that is compiling, and crash.
            atexit.register(os._exit, app.return_code or 0)
        if app.return_code:
            raise typer.Exit(app.return_code)


def _stdin() -> TextIO:
    """Return standard input, set so that a byte that is no text spoils only its own line."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    return sys.stdin or io.StringIO()

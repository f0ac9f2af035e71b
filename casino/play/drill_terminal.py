"""Run a round of drills in the front end that suits the terminal at hand."""

from contextlib import nullcontext
from pathlib import Path

from casino.api.drills import DrillChoice, open_deck
from casino.api.precompile import precompiling_coach
from casino.play.drill_lines import DrillLines
from casino.play.drill_round import DrillRound
from casino.play.terminal import Terminal, _stdin
from casino.report.drill_report import outlook


class DrillTerminal(Terminal):
    """The terminal, for drills."""

    def drill(self, ledger: Path | None, choice: DrillChoice, count: int, ahead: bool) -> None:
        """Set up to `count` drills that are ready, and with `ahead` others too. Then sum up."""
        with (
            precompiling_coach() if self._interactive else nullcontext(),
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

"""`casino replay`."""

import sys
from typing import Annotated

import typer

import casino
from casino.cli import options, terminal


def replay(
    hand: Annotated[
        str | None,
        typer.Argument(metavar="[HAND]", help="The hand's number. By default, the last settled."),
    ] = None,
    best: Annotated[
        bool,
        typer.Option("--best", help="Show what the deal could have paid, and where that was lost."),
    ] = False,
    plain: terminal.PlainOption = False,
    ascii_only: terminal.AsciiOption = False,
    ledger: options.LedgerOption = None,
) -> None:
    """Step through a recorded hand.

    Examples:
      casino replay
      casino replay 1 --best --plain
    """
    record = casino.Books(ledger).hand(hand)
    from casino.play.replay import Replay

    steps, look = Replay(record), terminal.choose_look(ascii_only)
    if terminal.wants_screen(plain):
        from casino.play.screen.replay import ReplayScreen

        terminal.run_screen(lambda: ReplayScreen(record, look, best=best), look)
        return
    from casino.play.hindsight import look_back
    from casino.play.plain import print_replay

    console = terminal.line_console()
    verdict = look_back(record).verdict if best else None
    print_replay(steps, console, look, sys.stdin if terminal.is_interactive() else None)
    if verdict:
        console.print(look.text(verdict))

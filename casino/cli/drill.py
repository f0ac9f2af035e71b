"""`casino drill`."""

from typing import Annotated

import typer

import casino
from casino.api import defaults
from casino.cli import options, output
from casino.inputs.numbers import parse_count


def drill(
    player: options.PlayerOption = None,
    kind: Annotated[
        str | None,
        typer.Option("--kind", metavar="KIND", help="Only this kind of error: see --list."),
    ] = None,
    first: Annotated[bool, typer.Option("--first", help="Only the first set.")] = False,
    count: Annotated[
        str, typer.Option("--count", metavar="N", help="The most drills in the round.")
    ] = str(defaults.DRILLS),
    ahead: Annotated[
        bool, typer.Option("--ahead", help="Go on to drills that are not due yet.")
    ] = False,
    review: Annotated[
        str,
        typer.Option("--review", metavar="N", help="First review this many of your latest hands."),
    ] = str(defaults.DRILL_REVIEWS),
    listing: Annotated[
        bool, typer.Option("--list", help="Set none: list your drills by kind.")
    ] = False,
    as_json: options.JsonOption = False,
    plain: options.PlainOption = False,
    ascii_only: options.AsciiOption = False,
    ledger: options.LedgerOption = None,
) -> None:
    """Learn from your errors: find the better move. A drill that you miss comes back.

    A new player gets a first set, from easy to hard. --json lists the drills, and sets none.

    Examples:
      casino drill
      casino drill --list
      casino drill --kind buries --count 5
    """
    most = parse_count(count, "--count", 1, defaults.MOST_DRILLS)
    if listing or as_json:
        books = casino.Books(ledger)
        found = books.drills(player, kind=kind, first=first, review=review, progress=True)
        output.show(found, as_json)
        return
    from casino.api.drills import DrillChoice
    from casino.play.terminal import Terminal

    choice = DrillChoice.read(player, kind, first, review)
    Terminal(plain, ascii_only).drill(ledger, choice, most, ahead)

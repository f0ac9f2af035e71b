"""`casino strategy`."""

from typing import Annotated

import typer

import casino
from casino.api import defaults
from casino.cli import options, output
from casino.inputs.paytables.load import read_paytable
from casino.support.outputs import check_outputs


def strategy(
    rules: options.RulesOption = None,
    overrides: options.SetOption = None,
    tracking: Annotated[
        bool, typer.Option("--tracking", help="The card for a player who remembers the packets.")
    ] = False,
    out: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="Write it too: card.html is one page to print."),
    ] = None,
    hands: Annotated[
        str | None,
        typer.Option(metavar="N", help=f"To measure it on. Default: {defaults.HANDS:,}."),
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="S", help=f"Which deals. Default: {defaults.CARD_SEED}.")
    ] = None,
    paytable: options.PaytableOption = None,
    price: options.PriceOption = None,
    per_card: options.PerCardOption = None,
    clear_pays: options.ClearPaysOption = None,
    jobs: options.JobsOption = None,
    json: options.JsonOption = False,
) -> None:
    """Print a game's strategy card: a few rules to play by, and what each is worth.

    Examples:
      casino strategy --rules casino
      casino strategy --rules canfield --tracking
      casino strategy --rules bsd --paytable bsd
      casino strategy --rules klondike --price 52 --out card.html
    """
    settings = options.without_none(
        rules=options.read_rules(rules, overrides),
        hands=hands,
        seed=seed,
        paytable=read_paytable(price, per_card, clear_pays, file=paytable),
        jobs=jobs,
    )
    check_outputs("--out", out)
    found = casino.strategy_card(tracking=tracking, progress=True, **settings)
    if out is not None:
        output.note(f"Wrote {found.write(out)}")
    output.show(found, json)

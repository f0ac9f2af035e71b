"""`casino solve`."""

import json as jsonlib
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

import casino
from casino.api import defaults
from casino.cli import options, output

if TYPE_CHECKING:
    from casino.api.result_base import Displayable, Json


def solve(
    context: typer.Context,
    deal: options.DealOption = None,
    hands: Annotated[
        str | None,
        typer.Option(metavar="N", help=f"How many deals; {defaults.SOLVED_HANDS} by default."),
    ] = None,
    seed: options.SeedOption = None,
    packs: options.PacksOption = None,
    packs_format: options.PacksFormatOption = None,
    position: options.PositionOption = None,
    rules: options.RulesOption = None,
    overrides: options.SetOption = None,
    winnable: Annotated[
        bool, typer.Option("--winnable", help="Only decide whether every card can go home.")
    ] = False,
    fair: options.FairOption = False,
    worlds: options.WorldsOption = None,
    budget: options.BudgetOption = None,
    memory: options.MemoryOption = None,
    confidence: options.ConfidenceOption = None,
    paytable: options.PaytableOption = None,
    price: options.PriceOption = None,
    per_card: options.PerCardOption = None,
    clear_pays: options.ClearPaysOption = None,
    jobs: options.JobsOption = None,
    scheduler: options.SchedulerOption = None,
    resume: options.ResumeOption = None,
    ledger: options.LedgerOption = None,
    json: options.JsonOption = False,
) -> None:
    """Find the most cards that a deal can pay with every card known, and the moves.

    Under instalments, a redeal fee or a suit bonus it finds the best net result.
    Several deals are recorded as a run, and give the share that can be won and a
    limit on any player's expected value.

    Examples:
      casino solve --deal 7
      casino solve --rules bsd --paytable bsd --deal 7
      casino solve --rules casino --hands 1000 --seed 1
      casino solve --rules casino --fair --hands 200
      casino solve --packs packs.txt --winnable --json
      casino solve --position position.txt
    """
    work: Callable[..., Displayable]
    if resume is not None:
        work = options.read_resume(context, ledger, resume)
    else:
        from casino.api.positions import read_start

        game = options.read_rules(rules, overrides)
        start, pays = read_start(position, game, paytable, price, per_card, clear_pays)
        settings = options.without_none(
            deals=deal,
            rules=game,
            hands=hands,
            seed=seed,
            packs=packs,
            packs_format=packs_format,
            position=start,
            winnable=winnable,
            fair=fair,
            worlds=worlds,
            budget=budget,
            memory=memory,
            confidence=confidence,
            paytable=pays,
        )
        work = partial(casino.solve, **settings)
    listing = _JsonListing()
    finish = listing.finish if json else partial(output.show, as_json=False)
    with output.reporting_partial_run(finish):
        solved = work(
            jobs=jobs,
            scheduler=scheduler,
            ledger=ledger or True,
            progress=True,
            # With `each`, a result keeps its deals only if they are few enough to list.
            each=lambda deal: listing.add(deal.to_dict()) if json else None,
        )
    finish(solved)


class _JsonListing:
    """Prints one document as the deals come in, since their moves would fill the memory."""

    _OPENING = '{"deals": ['

    def __init__(self) -> None:
        self._begun = False

    def add(self, deal: "Json") -> None:
        output.print_data("," if self._begun else self._OPENING)
        output.print_data(jsonlib.dumps(deal), end="")
        self._begun = True

    def finish(self, result: "Displayable") -> None:
        rest = {key: value for key, value in result.to_dict().items() if key != "deals"}
        output.print_data("" if self._begun else self._OPENING)
        output.print_data("], " + jsonlib.dumps(rest, allow_nan=False).removeprefix("{"))

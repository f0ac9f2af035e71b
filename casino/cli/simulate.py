"""`casino simulate`."""

from pathlib import Path
from typing import Annotated

import typer

import casino
from casino.api import defaults
from casino.cli import options, output
from casino.game.rules import format_value
from casino.inputs.paytables.load import read_paytable
from casino.inputs.rules import load_rules, read_overrides
from casino.support.limits import MOST_GAMES


def simulate(
    context: typer.Context,
    policy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|FILE.py",
            autocompletion=options.complete_policy,
            help="Who plays (see 'casino policies'); six quick ones by default. Repeats.",
        ),
    ] = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|FILE.toml",
            autocompletion=options.complete_rules,
            help=f"{options.RULES_HELP} Repeats: one run each, on the same deals.",
        ),
    ] = None,
    overrides: options.SetOption = None,
    sweep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=A,B,C",
            help="Try each value of a rule option or a policy's parameter, on the same deals: "
            f"1,3 or 1..5 or 9..15:2. Repeats, up to {MOST_GAMES:,} games.",
        ),
    ] = None,
    hands: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            help=f"How many: {defaults.HANDS:,} by default, {defaults.SURVEY_HANDS:,} with no "
            f"--policy, {defaults.SLOW_HANDS:,} with a plain Python policy or --ceiling, and "
            f"{defaults.SOLVED_HANDS} with --fair.",
        ),
    ] = None,
    seed: options.SeedOption = None,
    packs: options.PacksOption = None,
    packs_format: options.PacksFormatOption = None,
    precision: Annotated[
        str | None,
        typer.Option(
            metavar="DOLLARS", help="Play until each expected value is known to within this."
        ),
    ] = None,
    confidence: options.ConfidenceOption = None,
    paytable: options.PaytableOption = None,
    price: options.PriceOption = None,
    per_card: options.PerCardOption = None,
    clear_pays: options.ClearPaysOption = None,
    ceiling: Annotated[
        bool, typer.Option("--ceiling", help="Also solve each deal, seeing every card.")
    ] = False,
    fair: options.FairOption = False,
    worlds: options.WorldsOption = None,
    budget: options.BudgetOption = None,
    memory: options.MemoryOption = None,
    per_hand: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="List every hand: deal,policy,cards.")
    ] = None,
    jobs: options.JobsOption = None,
    scheduler: options.SchedulerOption = None,
    resume: options.ResumeOption = None,
    ledger: options.LedgerOption = None,
    json: options.JsonOption = False,
) -> None:
    """Play many hands, record the run, and print the expected value and house edge.

    Every policy plays the same deals. Ctrl-C keeps the finished hands.

    Examples:
      casino simulate
      casino simulate --policy greedy --policy mine.py --hands 10k --seed 1
      casino simulate --rules canfield --rules casino --price 52
      casino simulate --policy greedy --sweep draw=1,3 --sweep passes=1..3,unlimited
      casino simulate --policy greedy --precision 0.05
      casino simulate --resume 7
    """
    execution = options.without_none(
        per_hand=per_hand, jobs=jobs, scheduler=scheduler, ledger=ledger or True, progress=True
    )
    if resume is not None:
        resume_runs = options.read_resume(context, ledger, resume)
        output.run_and_show(lambda: resume_runs(**execution), json)
        return
    if sweep:  # with the sweep, since some of them may make sense only together
        fixed = read_overrides(overrides or []).items()
        sweep = [*(f"rules:{key}={format_value(value)}" for key, value in fixed), *sweep]
        overrides = []
    games = [load_rules(name, overrides or []) for name in rules or ["canfield"]]
    settings = options.without_none(
        sweep=sweep or None,
        hands=hands,
        seed=seed,
        packs=packs,
        packs_format=packs_format,
        paytable=read_paytable(price, per_card, clear_pays, file=paytable),
        precision=precision,
        confidence=confidence,
        ceiling=ceiling,
        fair=fair,
        worlds=worlds,
        budget=budget,
        memory=memory,
    )
    output.run_and_show(
        lambda: casino.simulate(policy or None, games, **settings, **execution), json
    )

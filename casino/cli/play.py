"""`casino play`."""

from dataclasses import replace
from typing import Annotated

import typer

from casino.cli import options


def play(
    player: Annotated[
        str | None,
        typer.Option("--player", metavar="NAME", help="Who plays. By default, your login name."),
    ] = None,
    rules: options.RulesOption = None,
    overrides: options.SetOption = None,
    paytable: options.PaytableOption = None,
    price: options.PriceOption = None,
    per_card: options.PerCardOption = None,
    clear_pays: options.ClearPaysOption = None,
    practice: Annotated[
        bool, typer.Option("--practice", help="Play for points, with unlimited undo.")
    ] = False,
    deal: Annotated[
        str | None,
        typer.Option(
            "--deal", metavar="N", help="Practise on a numbered deal, or on one of --packs."
        ),
    ] = None,
    packs: options.PacksOption = None,
    packs_format: options.PacksFormatOption = None,
    position: options.PositionOption = None,
    daily: Annotated[
        bool, typer.Option("--daily", help="Practise on everyone's deal of the day (UTC).")
    ] = False,
    match: Annotated[
        str | None,
        typer.Option(
            "--match", metavar="CODE", help="Play the deals of a match: see 'casino match'."
        ),
    ] = None,
    resume: Annotated[
        str | None,
        typer.Option("--resume", metavar="HAND", help="Take up the open hand of this number."),
    ] = None,
    winnable: Annotated[
        bool, typer.Option("--winnable", help="Practise on deals that the solver has cleared.")
    ] = False,
    tutor: Annotated[
        bool,
        typer.Option("--tutor", help="Question a costly move, while it can still be taken back."),
    ] = False,
    auto: Annotated[
        bool | None,
        typer.Option(
            "--auto/--no-auto", help="Send safe cards home. By default, as you last set it."
        ),
    ] = None,
    plain: options.PlainOption = False,
    ascii_only: options.AsciiOption = False,
    ledger: options.LedgerOption = None,
) -> None:
    """Play a hand for play money, or for practice. A hand left open is resumed.

    A hand from --deal, --daily, --packs, --position or --winnable is always practice.

    Examples:
      casino play
      casino play --player ann --rules klondike --price 52
      casino play --daily
      casino play --winnable --tutor
      casino play --deal 7 --plain
    """
    from casino.api.positions import read_start
    from casino.play.play_options import PlayOptions
    from casino.play.terminal import Terminal

    game = options.read_rules(rules, overrides)
    start, pays = read_start(position, game, paytable, price, per_card, clear_pays)
    chosen = PlayOptions.read(
        rules=game,
        paytable=pays,
        practice=practice,
        daily=daily,
        deal=deal,
        packs=packs,
        packs_format=packs_format,
        position=start,
        match=match,
        resume=resume,
        winnable=winnable,
    )
    Terminal(plain, ascii_only).play(ledger, player, replace(chosen, tutor=tutor), auto)

"""`casino advise` and `casino review`."""

from typing import Annotated

import typer

import casino
from casino.cli import options, output
from casino.support.errors import InputError


def advise(
    position: options.PositionOption = None,
    live: Annotated[
        bool,
        typer.Option("--live", help="Follow a hand of real cards, which you type as they show."),
    ] = False,
    player: options.PlayerOption = None,
    rules: options.RulesOption = None,
    overrides: options.SetOption = None,
    paytable: options.PaytableOption = None,
    price: options.PriceOption = None,
    per_card: options.PerCardOption = None,
    clear_pays: options.ClearPaysOption = None,
    as_json: options.JsonOption = False,
    plain: options.PlainOption = False,
    ascii_only: options.AsciiOption = False,
    ledger: options.LedgerOption = None,
) -> None:
    """The best plans in a position, and what each is worth, on what the player knows.

    With no position it advises on your open staked hand, which records a hint.

    Examples:
      casino advise --position position.txt
      casino advise --live --rules casino
    """
    from casino.api.positions import read_start

    game = options.read_rules(rules, overrides)
    start, pays = read_start(
        position, game, paytable, price, per_card, clear_pays, needs_faces=not live
    )
    if live and as_json:
        raise InputError("--live is a conversation, and has no JSON; leave out one of the two")
    if live:
        from casino.play.real_hand import RealHand
        from casino.play.terminal import Terminal

        hand = RealHand(game or casino.Rules(), pays or casino.Paytable(), start)
        Terminal(plain, ascii_only).advise_live(ledger, hand)
    elif (game or pays) and not start:
        raise InputError(
            "an open hand has its own rules and pays; give a --position, or add --live"
        )
    else:
        from casino.api.coach import advise_and_record
        from casino.api.precompile import precompiling_half_of_coach

        with precompiling_half_of_coach():
            output.show(advise_and_record(ledger, start, player), as_json)


def review(
    hand: options.HandArgument = None,
    player: options.OwnerOption = None,
    as_json: options.JsonOption = False,
    ledger: options.LedgerOption = None,
) -> None:
    """A settled hand's errors, each priced on what could be seen, and its luck.

    Examples:
      casino review
      casino review 1 --json
    """
    from casino.api.precompile import precompiling_half_of_coach

    with precompiling_half_of_coach():
        output.show(casino.Books(ledger).review(hand, player, progress=True), as_json)

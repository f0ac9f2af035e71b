"""The answer to "could the house be beaten?", and the limit on which it may rest."""

from casino.report import cells, wording
from casino.report.model import named
from casino.stats.analysis import Analysis
from casino.stats.fair_ceiling import FairCeiling
from casino.support.phrases import counted

ABOUT = (
    "A fair player sees no hidden card. The game is beaten if some policy is shown to be ahead, "
    "safe if a limit is shown to be behind, and otherwise open. The most that a fair player can "
    "expect is the top of a limit's range, which rests on a theorem."
)


def sentence(game: Analysis) -> str:
    """Give the verdict, and the most that a fair player can expect, if that is known."""
    word, player, ceiling = game.verdict.word, game.verdict.player, game.verdict.ceiling
    if ceiling is None or (player and player.ev.low > ceiling.ev.high):
        return f"Verdict: {word}."
    verb, verbs, amount = "get back", "gets back", f"{cells.top_price(ceiling.fair_price)} a pack"
    if game.outlay_varies:
        verb, verbs, amount = "make", "makes", f"{cells.top_price(ceiling.ev)} a hand"
    most = f"{amount}, on average"
    if word == "open":
        return f"Verdict: open, as a fair player might {verb} up to {most}."
    link = "as" if word == "safe" else "though"
    return f"Verdict: {word}, {link} no fair player {verbs} more than {most}."


def next_step(game: Analysis) -> str:
    """What might settle an open verdict. Empty if it is not open."""
    if game.verdict.word != "open":
        return ""
    if game.fair is None:
        return (
            f"To bound every fair player, run {named('casino solve --fair')} on these rules, and "
            "report on that run together with this one."
        )
    if not game.policies:
        return "To see whether some player wins, simulate these rules and report on both runs."
    more = "--hands" if game.fair.ev.value < 0 else "--worlds"
    return f"A stronger policy may settle it, or a limit for fair play with more {named(more)}."


def about_fair(fair: FairCeiling) -> str:
    """Say what the limit for fair play rests on, and each reason why it may be too high."""
    return (
        f"The limit for fair play rests on {counted(fair.hands, 'sample')} of up to "
        f"{counted(fair.tally.worlds, 'world')}, or ways in which the hidden cards may lie. More "
        f"worlds bring it down. {looseness(fair)}"
    ).rstrip()


def looseness(fair: FairCeiling) -> str:
    """Say why the limit is higher than it need be. Empty if there is no such reason."""
    loose = cells.share(fair.tally.loose / fair.hands).text
    reasons = [f"in {loose} of its samples, for want of --budget or --memory"] * bool(
        fair.tally.loose
    )
    reasons += [f"as it was not run for {wording.price(fair.paytable)}"] * fair.is_borrowed
    return f"The limit is loose {', and '.join(reasons)}." if reasons else ""

"""What the `casino policies` commands print."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypedDict

from casino.game.rules import Rules, format_options
from casino.report import cells
from casino.report.model import Block, Cell, DataTable, Lines, Paragraph
from casino.support.phrases import counted

if TYPE_CHECKING:  # a mere listing should not wait for Numba
    from casino.policy.contract import CheckOutcome
    from casino.policy.loading import Policy
    from casino.simulation.largest_differences import DealScores, LargestLeads
    from casino.stats.analysis import Analysis


class PolicyRow(TypedDict):
    """A policy as `casino policies` lists it."""

    name: str
    summary: str
    shipped: bool
    path: str


def listing(policies: Iterable[PolicyRow]) -> Iterator[Block]:
    """Tabulate the policies that can be named."""
    rows = [
        [Cell(p["name"]), Cell("shipped" if p["shipped"] else "./policies"), Cell(p["summary"])]
        for p in policies
    ]
    yield DataTable("", ["Name", "From", "Idea"], rows, listing=True)
    yield Paragraph("'casino policies NAME' describes one; 'casino policies new NAME' starts one.")


def description(policy: "Policy") -> Iterator[Block]:
    """Give a policy's docstring, parameters and files."""
    facts = [f"Parameters: {format_options(policy.params, ',') or 'none'}"]
    facts += [f"File: {policy.path}"] if policy.path else []
    facts += [f"Also made of: {', '.join(policy.other_files)}"] if policy.other_files else []
    yield Lines([f"{policy.name} ({'compiled' if policy.compiled else 'plain Python'})"])
    yield Lines((policy.description or "It has no docstring to describe it.").splitlines())
    yield Lines(facts)


def next_steps(name: str, path: str) -> Iterator[Block]:
    """Say how to try a policy that has just been written from the template."""
    commands = (f"policies check {name}", f"simulate --policy {name} --policy greedy")
    yield Lines([f"Wrote {path}. Edit it, then:", *(f"  casino {each}" for each in commands)])


def checks(
    policy: str, games: Sequence[Rules], hands: int, found: Sequence["CheckOutcome"]
) -> Iterator[Block]:
    """Tabulate the outcome of each check of the contract."""
    under = games[0].name if len(games) == 1 else f"each of {len(games)} games"
    rows = [
        [Cell(v.check), Cell(v.result, alarm=v.result == "failed"), Cell(v.detail.split("\n")[0])]
        for v in found
    ]
    yield Lines([f"{policy}, on {counted(hands, 'hand')} of {under}"])
    yield DataTable("", ["Check", "Result", "Detail"], rows, listing=True)
    yield from (Lines(v.detail.split("\n")[1:]) for v in found if "\n" in v.detail)


def head_to_head(
    game: "Analysis", first: "LargestLeads", second: "LargestLeads"
) -> Iterator[Block]:
    """Which of a game's two policies is ahead, and the deals on which they differ most."""
    from casino.report import wording  # imports NumPy

    a, b = (policy.name for policy in game.policies)
    wager = f", at {wording.price(game.paytable)}" * game.paytable.depends_on_play
    yield Lines([f"{game.rules.name}, {wording.deals(game.runs[0])}{wager}"], heading=True)
    yield Paragraph(wording.comparison(game.comparisons[0]))
    if rows := [
        [Cell(str(scores.deal), value=scores.deal), *_scores(scores)]
        for scores in first.widest + second.widest
    ]:
        yield DataTable("", ["Deal", a, b, "Difference"], rows, listing=True)
        same = "rules and paytable" if wager else "rules"
        yield Paragraph(
            f"'casino policies watch POLICY --deal N', with the same {same}, shows why."
        )


def _scores(found: "DealScores") -> list[Cell]:
    from casino.simulation.largest_differences import DealResults

    if isinstance(found, DealResults):
        return [cells.amount(net, signed=True) for net in (found.a_net, found.b_net, found.gap)]
    return [cells.count(found.a), cells.count(found.b), Cell(f"{found.gap:+}", value=found.gap)]

"""The differences between the values of a swept parameter, as tables and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from casino.report import tables
from casino.report.model import Block, Json, Paragraph, named
from casino.stats.analysis import Analysis
from casino.stats.value_comparison import compare_values


def value_blocks(games: Sequence[Analysis]) -> Iterator[Block]:
    """A table for each swept policy on each set of rules."""
    found = compare_values(games)
    for each in found:
        best, *others = each.values
        where = f"{named(each.policy)} on {named(each.game.rules_name)}"
        yield from tables.comparisons(f"{where} made the most with {best}", each.pairs, others)
    if any(not pair.paired_hands for each in found for pair in each.pairs):
        yield Paragraph(
            "Some of these runs kept no deals to pair; sweep again for narrower ranges.",
            caution=True,
        )


def value_entries(games: Sequence[Analysis]) -> Json:
    """What a sweep of a parameter adds to the document of its games."""
    pairs = [
        {"rules_name": each.game.rules.name, **asdict(pair.summary())}
        for each in compare_values(games)
        for pair in each.pairs
    ]
    return {"comparisons": pairs} if pairs else {}

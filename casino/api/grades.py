"""The scale that a person is graded on, and their record as the table shows it."""

import shlex
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from casino.api.coach import reviews_of
from casino.api.study import TALLIES, read_run, study_files
from casino.report.grades import ANCHORS, Scale, grade_games, record_blocks
from casino.report.model import Block, Commands, Paragraph
from casino.stats.hand_results import Wager
from casino.support.phrases import counted

if TYPE_CHECKING:
    from casino.ledger import Ledger

_LEVEL = 0.95


@cache
def scale_of(wager: Wager) -> Scale:
    """Find how far each grade's policy trailed `expert`, on the same deals of the study.

    Those played for the most cards, so they measure only a flat wager with one pay for each card.
    """
    steps = set(np.diff(wager.paytable.payouts(wager.rules.decks)).tolist())
    if wager.paytable.depends_on_play or len(steps) > 1 or (cents := steps.pop()) <= 0:
        return {}
    for run in map(read_run, study_files(TALLIES).get(wager.rules.name, [])):
        counts = {tally.name: tally.histogram for tally in run.policies}
        if set(ANCHORS.values()) <= set(counts) and not run.paytable.depends_on_play:
            rows = [counts[policy] for policy in ANCHORS.values()]
            cards = [float(np.average(range(len(row)), weights=row)) for row in rows]
            losses = (round((cards[0] - each) * cents / 100, 2) for each in cards)
            return dict(zip(ANCHORS, accumulate(losses, max), strict=True))
    return {}


def record_of(ledger: "Ledger", player: str) -> list[Block]:
    """Sum up a person's staked hands, by the reviews that are kept. None is worked out."""
    if not (hands := ledger.hands.settled(player)):
        return [Paragraph("You have settled no staked hand yet.")]
    reviews = reviews_of(ledger, hands, 0)
    blocks = record_blocks(grade_games(hands, reviews, scale_of, _LEVEL))
    if missing := len(hands) - len(reviews):
        command = ["casino", "report", "--player", player, "--review", str(len(hands))]
        command += [] if ledger.is_default else ["--ledger", str(ledger.path)]
        text = f"The grade leaves out {counted(missing, 'hand')} with no review. To review them:"
        blocks += [Paragraph(text), Commands([shlex.join(command)])]
    return blocks

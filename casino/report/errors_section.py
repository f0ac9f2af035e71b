"""What a person's errors cost, from the reviews of their hands."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import stdtrit

from casino.coach.findings import ERROR_KINDS, Review
from casino.coach.messages import money, ranged
from casino.ledger.records import HandRecord
from casino.report import cells
from casino.report.grades import (
    GameGrade,
    ScaleOf,
    UnaidedLoss,
    grade_games,
    grades_table,
    notes_on_grades,
)
from casino.report.model import Block, Cell, Commands, CsvOnly, DataTable, Paragraph, named
from casino.stats.intervals import Estimate
from casino.support.phrases import counted

_MOST_GAMES, _MOST_HABITS, _MOST_HANDS = 4, 4, 3
_FEWEST_FOR_A_TREND = 6


@dataclass(frozen=True)
class ErrorsSection:
    """A person's grade in each game, its trend, their costliest habits and their worst hands."""

    #: Oldest first. There is at least one, each has a review, and all or none are staked.
    hands: Sequence[HandRecord]
    reviews: Mapping[int, Review]
    scale_of: ScaleOf
    level: float

    @classmethod
    def of(
        cls,
        hands: Sequence[HandRecord],
        reviews: Mapping[int, Review],
        scale_of: ScaleOf,
        level: float,
    ) -> "ErrorsSection | None":
        """Of those hands that have a review, if any has."""
        reviewed = [hand for hand in hands if hand.id in reviews]
        return cls(reviewed, reviews, scale_of, level) if reviewed else None

    def _money(self, amount: float, *, signed: bool = False) -> str:
        return money(amount, self.hands[0].staked, signed=signed)

    def _cell(self, amount: float, *, signed: bool = False) -> Cell:
        return Cell(self._money(amount, signed=signed), value=amount)

    @property
    def headline(self) -> GameGrade:
        """The most played game that has enough unaided decisions, or else the most played."""
        return next((game for game in self.games if game.loss), self.games[0])

    def finding(self) -> str:
        kind = "reviewed hand" if self.hands[0].staked else "reviewed practice hand"
        which = counted(len(self.hands), kind)
        habit = f"No error could be told from noise in {which}."
        if self.habits:
            habit = f"In {which}, the costliest habit is {self.habits[0][0]}."
        return f"{self.headline.finding()} {habit}"

    @cached_property
    def a_hand(self) -> float:
        return round(float(np.mean([self.reviews[hand.id].lost for hand in self.hands])), 2)

    @cached_property
    def habits(self) -> list[tuple[str, int, float]]:
        """Each with its errors and their cost, the costliest first."""
        costs: dict[str, list[float]] = {}
        for error in (error for hand in self.hands for error in self.reviews[hand.id].errors):
            costs.setdefault(ERROR_KINDS.get(error.habit, error.habit), []).append(error.cost.value)
        rows = ((habit, len(each), round(sum(each), 2)) for habit, each in costs.items())
        return sorted(rows, key=lambda row: -row[2])

    @cached_property
    def worst(self) -> list[HandRecord]:
        flawed = (hand for hand in self.hands if self.reviews[hand.id].errors)
        return sorted(flawed, key=lambda hand: -self.reviews[hand.id].lost)[:_MOST_HANDS]

    @cached_property
    def games(self) -> list[GameGrade]:
        """Errors cost ten times as much in some games as in others, so each is graded apart."""
        return grade_games(self.hands, self.reviews, self.scale_of, self.level)

    @cached_property
    def trend(self) -> tuple[float, float, Estimate] | None:
        """The chief game's unaided loss in its earlier hands and its later, and the change."""
        plays = self.games[0].unaided.plays
        if len(plays) < _FEWEST_FOR_A_TREND:
            return None
        middle = (len(plays) + 1) // 2
        earlier, later = UnaidedLoss(plays[:middle]), UnaidedLoss(plays[middle:])
        change, error = later.a_hand - earlier.a_hand, (earlier.variance + later.variance) ** 0.5
        margin = float(stdtrit(len(later.plays) - 1, (1 + self.level) / 2) * error)
        return earlier.a_hand, later.a_hand, Estimate(change, change - margin, change + margin)

    def _trend_in_words(self) -> str:
        if not self.trend:
            return ""
        earlier, later, change = self.trend
        chief = self.games[0]
        game = f" on {chief.name}" * (len(self.games) > 1)
        verdict = {-1: "that is real progress", 0: "that may be chance", 1: "play has slipped"}
        return (
            f"From the earlier half of the hands to the later{game}, unaided errors went from "
            f"{chief.money(earlier)} to {chief.money(later)} a hand; {verdict[change.sign]}."
        )

    def in_brief(self) -> Iterator[Block]:
        shown = self.games[:_MOST_GAMES]
        if any(game.loss for game in shown):
            yield grades_table(shown)
        yield Paragraph(notes_on_grades(shown), aside=True)
        if self.habits:
            # A mean over the hands of several games tells a reader nothing.
            table = self._habits_table()
            yield replace(table, columns=table.columns[:-1], rows=[row[:-1] for row in table.rows])
            replay = named(f"casino replay {self.worst[0].id} --review")
            yield Paragraph(f"{self._trend_in_words()} To see the worst hand: {replay}".lstrip())

    def _habits_table(self) -> DataTable:
        hands = len(self.hands)
        rows = [
            [
                Cell(habit.capitalize()),
                cells.count(count),
                self._cell(cost),
                self._cell(cost / hands),
            ]
            for habit, count, cost in self.habits[:_MOST_HABITS]
        ]
        return DataTable("The habits that cost most", ["Habit", "Errors", "Cost", "A hand"], rows)

    def blocks(self) -> Iterator[Block]:
        grades = grades_table(self.games)
        yield grades if self.games[_MOST_GAMES:] else CsvOnly([grades])
        if not self.habits:
            return
        yield CsvOnly([self._habits_table()])
        columns = ["Hand", "Game", "Result", "Lost to errors", "Costliest"]
        yield DataTable("The worst hands", columns, list(map(self._hand_row, self.worst)))
        yield Commands([f"casino replay {self.worst[0].id} --review"])

    def _hand_row(self, hand: HandRecord) -> list[Cell]:
        review = self.reviews[hand.id]
        error = review.costliest[0]
        return [
            Cell(str(hand.id)),
            Cell(hand.rules.name),
            self._cell(review.result, signed=True),
            self._cell(review.lost),
            Cell(f"move {error.number}: {ranged(error.cost, hand.staked)}"),
        ]

    def data(self) -> dict[str, Any]:
        trend = self.trend and {
            "earlier": self.trend[0],
            "later": self.trend[1],
            "change": asdict(self.trend[2]),
        }
        return {
            "hands": len(self.hands),
            "lost_a_hand": self.a_hand,
            "grades": [game.data() for game in self.games],
            "trend": trend,
            "habits": [{"habit": name, "errors": n, "cost": cost} for name, n, cost in self.habits],
            "worst_hands": [hand.id for hand in self.worst],
        }

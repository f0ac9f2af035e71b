"""A person's grade in each game: what their unaided decisions lose, beside measured players."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
from scipy.special import stdtrit

from casino.coach.findings import Review, in_cents
from casino.coach.messages import rough_money
from casino.coach.unaided import UnaidedPlay, unaided_play
from casino.game.cards import Move
from casino.game.paytable import Paytable
from casino.ledger.records import HandRecord
from casino.report import cells, wording
from casino.report.model import Block, Cell, DataTable, Json, Paragraph
from casino.stats.hand_results import Wager
from casino.stats.intervals import Estimate

#: Each grade, best first, and the policy that plays at it.
ANCHORS = {"expert": "expert", "strong": "counter", "casual": "greedy", "beginner": "random"}
#: A grade needs so many unaided decisions, and as many as so many whole hands have.
FEWEST_DECISIONS, FEWEST_HANDS = 50, 5
#: By grade, the dollars a hand by which its policy trails `expert`; empty if that is unmeasured.
Scale = Mapping[str, float]
ScaleOf = Callable[[Wager], Scale]


@dataclass(frozen=True)
class UnaidedLoss:
    """The loss for each unaided decision, scaled to a whole hand."""

    plays: Sequence[UnaidedPlay]

    @property
    def decisions(self) -> int:
        return sum(play.decisions for play in self.plays)

    @property
    def hands(self) -> float:
        """How many whole hands those decisions come to."""
        return sum(play.share for play in self.plays)

    @property
    def a_hand(self) -> float:
        return sum(play.lost for play in self.plays) / self.hands

    @property
    def variance(self) -> float:
        """Of `a_hand`, which is a ratio of two sums."""
        _, shares, lost = np.array(self.plays).T
        return float((lost - self.a_hand * shares).var(ddof=1)) * len(lost) / self.hands**2


@dataclass(frozen=True)
class GameGrade:
    """One person's settled hands of one game, oldest first, and the grade of those reviewed."""

    hands: Sequence[HandRecord]
    reviews: Mapping[int, Review]
    scale_of: ScaleOf
    level: float

    @property
    def wager(self) -> Wager:
        return Wager(self.hands[0].rules, self.hands[0].paytable)

    @property
    def name(self) -> str:
        rules, paytable = self.wager.rules, self.wager.paytable
        return rules.name + f" at {wording.price(paytable)}" * (paytable != Paytable())

    @cached_property
    def unaided(self) -> UnaidedLoss:
        """Over the reviewed hands that have an unaided decision."""
        reviewed = (hand for hand in self.hands if hand.id in self.reviews and not hand.tutored)
        plays = (_unaided(hand, self.reviews[hand.id]) for hand in reviewed)
        return UnaidedLoss([play for play in plays if play.decisions])

    @cached_property
    def loss(self) -> Estimate | None:
        """The unaided loss a hand with a t interval, unless there are too few decisions."""
        unaided = self.unaided
        if unaided.decisions < FEWEST_DECISIONS or unaided.hands < FEWEST_HANDS:
            return None
        t = float(stdtrit(len(unaided.plays) - 1, (1 + self.level) / 2))
        value, margin = unaided.a_hand, t * unaided.variance**0.5
        return in_cents(Estimate(value, max(value - margin, 0), value + margin))

    @cached_property
    def scale(self) -> Scale:
        return self.scale_of(self.wager)

    @property
    def grade(self) -> str | None:
        """The grade whose policy's loss is nearest."""
        return self._nearest(self.loss.value) if self.loss and self.scale else None

    def _nearest(self, loss: float) -> str:
        return min(self.scale, key=lambda grade: abs(self.scale[grade] - loss))

    def money(self, amount: float) -> str:
        return rough_money(amount, self.hands[0].staked)

    def loss_cell(self) -> Cell:
        if not (loss := self.loss):
            return cells.BLANK
        ends = f"{self.money(loss.low)} to {self.money(loss.high)}"
        return Cell(self.money(loss.value), ends, loss.value, loss.low, loss.high)

    def grade_cell(self) -> Cell:
        """The grade, with those at the ends of the loss's range if they differ."""
        if not (self.loss and self.grade):
            return Cell("no scale" if self.loss else "too few")
        best, worst = self._nearest(self.loss.low), self._nearest(self.loss.high)
        return Cell(self.grade, f"{best} to {worst}" * (best != worst))

    def finding(self) -> str:
        game = self.name + " in practice" * (not self.hands[0].staked)
        if not self.loss:
            return f"On {game} there are too few unaided decisions for a grade."
        grade = f", which is {self.grade} play" if self.grade else ""
        return f"On {game}, unaided decisions lose {self.money(self.loss.value)} a hand{grade}."

    def scale_in_words(self) -> str:
        steps = [f"{grade} {self.money(loss)}" for grade, loss in self.scale.items()]
        return f"The scale on {self.name}, in loss a hand: {', '.join(steps)}."

    def data(self) -> Json:
        return {
            "rules_name": self.wager.rules.name,
            "paytable": self.wager.paytable.in_dollars(),
            "unaided_decisions": self.unaided.decisions,
            "lost_a_hand": self.loss and asdict(self.loss),
            "grade": self.grade,
            "scale": dict(self.scale) or None,
        }


def _unaided(hand: HandRecord, review: Review) -> UnaidedPlay:
    moves, hinted = list(map(Move.parse, hand.moves)), [hint.after for hint in hand.hints]
    return unaided_play(hand.replay(0), moves, review, hinted, bool(hand.undos))


def grade_games(
    hands: Sequence[HandRecord], reviews: Mapping[int, Review], scale_of: ScaleOf, level: float
) -> list[GameGrade]:
    """Grade each game apart, the most played first."""
    games: dict[Wager, list[HandRecord]] = {}
    for hand in hands:
        games.setdefault(Wager(hand.rules, hand.paytable), []).append(hand)
    most_played = sorted(games.values(), key=len, reverse=True)
    return [GameGrade(each, reviews, scale_of, level) for each in most_played]


def notes_on_grades(games: Sequence[GameGrade]) -> str:
    """Give the scale of the first game that has a grade, and say why any other has none."""
    notes = [game.scale_in_words() for game in games if game.grade][:1]
    if not all(game.loss for game in games):
        notes.append(
            f"A grade needs {FEWEST_DECISIONS} unaided decisions, and {FEWEST_HANDS} hands' worth."
        )
    if any(game.loss and not game.scale for game in games):
        notes.append("Only the presets, at one price and a flat pay a card, have a measured scale.")
    return " ".join(notes)


def grades_table(games: Sequence[GameGrade]) -> DataTable:
    rows = [
        [Cell(game.name), cells.count(game.unaided.decisions), game.loss_cell(), game.grade_cell()]
        for game in games
    ]
    title = "Unaided play" + " in practice" * (not games[0].hands[0].staked)
    return DataTable(title, ["Game", "Decisions", "Lost a hand", "Grade"], rows)


def record_blocks(games: Sequence[GameGrade]) -> list[Block]:
    """The table's small screen: each game's hands, clears, streaks and grade."""
    rows = []
    for game in games:
        cards = [hand.cards or 0 for hand in game.hands]
        runs = [(won, len(list(run))) for won, run in groupby(h.net_cents > 0 for h in game.hands)]
        streaks = [length * won for won, length in runs]
        counts = len(cards), cards.count(game.wager.rules.cards), max(cards)
        grade = game.grade_cell().text + (f", {game.money(game.loss.value)}" if game.loss else "")
        streak = Cell(f"{streaks[-1]} (best {max(streaks)})")
        rows.append([Cell(game.name), *map(cells.count, counts), streak, Cell(grade)])
    columns = ["Game", "Hands", "Clears", "Most cards", "Streak", "Grade"]
    meaning = (
        "A streak is staked hands in a row that made a profit. The grade is by what your unaided "
        "decisions lose in a hand."
    )
    return [
        DataTable("", columns, rows, listing=True),
        Paragraph(f"{meaning} {notes_on_grades(games)}".strip()),
    ]

"""The results of `simulate`, `solve` and `study`: one game or several, at any paytable."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, Self

from casino.api import questions
from casino.api.full_report import FullReport
from casino.api.result_base import Displayable, Json
from casino.api.scores import FairScore, MixScore, Score
from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.inputs.mixes import MixLike
from casino.inputs.numbers import Number, parse_confidence
from casino.inputs.paytables.load import PaytableLike, read_paytable
from casino.inputs.rules import RulesLike, as_rules
from casino.report import cautions, summary
from casino.report.model import Block, strip_marks
from casino.report.par_sheet import par_sheet, repeat_commands
from casino.report.run_report import runs_report
from casino.report.swept_values import value_entries
from casino.stats.analysis import Analysis, analyse
from casino.stats.estimates import CEILING_KEY
from casino.stats.paired_comparison import Difference
from casino.stats.player_mix import mix_of
from casino.stats.runs import Parameter, Run
from casino.stats.value_comparison import compare_values
from casino.support.errors import InputError, quoted, suggest
from casino.support.phrases import format_ranges
from casino.support.progress import map_with_progress

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class UnknownNameError(InputError, KeyError):
    """A result was asked for a policy or a game that it does not have."""

    __str__ = InputError.__str__  # a KeyError would put its message in quotes


class _Games(Displayable):
    """What one game's result and several games' have in common."""

    _games: Sequence[Analysis]
    #: The runs in the order in which they were asked for, where that is not the games' order.
    _runs: Sequence[Run] = ()

    def to_records(self) -> list[Json]:
        scores = (Score(each, game) for game in self._games for each in game.players)
        return [row for score in scores for row in score.to_records()]

    def reprice(
        self,
        paytable: PaytableLike | None = None,
        *,
        price: Number | None = None,
        per_card: Number | None = None,
        clear_pays: Number | None = None,
        confidence: Number | None = None,
    ) -> Self:
        """The same hands at another paytable, or with some of its amounts changed, in dollars."""
        level = None if confidence is None else parse_confidence(confidence)
        other = copy(self)
        other._games = [
            analyse(
                game.runs,
                read_paytable(price, per_card, clear_pays, game.paytable, paytable),
                level or game.level,
            )
            for game in self._games
        ]
        return other

    def report(
        self,
        *,
        bankroll: Number | None = None,
        hands: Number | None = None,
        target_edge: Number | None = None,
        mix: MixLike | None = None,
        ruin: Number | None = None,
        full: bool = False,
    ) -> FullReport:
        """The report, on one screen or in `full`. Its risks are for a session of so many hands."""
        asked = questions.read_questions(self._games, target_edge, mix, ruin)
        session = questions.read_session(self._games, bankroll, hands)
        runs = self._runs or [run for game in self._games for run in game.runs]
        report = runs_report(self._games, session, asked)
        return FullReport(replace(report, full=full), _subject(runs))

    def par_sheet(self) -> FullReport:
        """The PAR sheet of one game: its awards, odds, return and volatility on one page."""
        if len(self._games) > 1:
            raise InputError(
                f"a PAR sheet is of one game, and these are {len(self._games):,}; name one of them"
            )
        if not self._games:
            raise InputError("the ledger has no runs yet; make one with: casino simulate")
        return par_report(self._games[0], repeat_commands(self._games[0]))

    def charts(self) -> dict[str, "Figure"]:
        """The report's charts by name, as Matplotlib figures."""
        return self.report().charts()

    def chart(self, name: str | None = None) -> "Figure":
        """One of the charts: by default the first, which is of the house edge."""
        return self.report().chart(name)

    def _blocks(self) -> Sequence[Block]:
        return summary.blocks(self._games)


class Result(_Games):
    """One game. `result["greedy"]` is a policy's `Score`, and iterating gives their names."""

    def __init__(self, game: Analysis) -> None:
        self._games = [game]

    @property
    def _game(self) -> Analysis:
        return self._games[0]

    @property
    def rules(self) -> Rules:
        return self._game.rules

    @property
    def paytable(self) -> Paytable:
        return self._game.paytable

    @property
    def hands(self) -> int:
        return self._game.hands

    @property
    def seed(self) -> int | None:
        return self._game.seed

    @property
    def run(self) -> int | None:
        """The ledger's number for it, or for the last of its runs."""
        return self._game.runs[-1].id

    @property
    def complete(self) -> bool:
        return self._game.complete

    @property
    def confidence(self) -> float:
        return self._game.level

    @property
    def swept(self) -> dict[str, Parameter]:
        """What a sweep set for this game."""
        return self._game.runs[-1].swept

    @property
    def verdict(self) -> Literal["beaten", "safe", "open"]:
        return self._game.verdict.word

    @property
    def true_edge(self) -> dict[str, float | None]:
        """The `low` and `high` ends of the house edge against the best fair play."""
        return self._game.verdict.true_edge

    @property
    def cautions(self) -> list[str]:
        return list(map(strip_marks, cautions.dangers(self._game)))

    @property
    def policies(self) -> list[Score]:
        return [Score(policy, self._game) for policy in self._game.fair_players]

    @property
    def ceiling(self) -> Score | None:
        game = self._game
        return Score(game.ceiling, game) if game.ceiling else None

    @property
    def fair_ceiling(self) -> FairScore | None:
        fair = self._game.fair
        return FairScore(fair) if fair else None

    @property
    def comparisons(self) -> list[Difference]:
        return [pair.summary() for pair in self._game.comparisons]

    def difference(self, a: str, b: str) -> Difference:
        """How much more a hand pays policy `a` than `b`."""
        first, second = self[a]._figures, self[b]._figures
        if first is second or not {first.name, second.name} <= self._game.ranks.keys():
            raise InputError(f"cannot compare {quoted(a)} with {quoted(b)}; name two policies")
        return self._game.compare(first, second).summary()

    def mix(self, shares: MixLike) -> MixScore:
        """The figures for a mix of the policies, such as `{"greedy": 0.7, "random": 0.3}`."""
        found = mix_of(self._game, questions.read_shares(shares, self._games))
        assert found
        return MixScore(found)

    def to_dict(self) -> Json:
        return summary.document(self._game)

    def __getitem__(self, name: str) -> Score:
        game = self._game
        figures = game.named(name) or (game.ceiling if name in ("ceiling", CEILING_KEY) else None)
        if figures is None:
            names = [*self, *["ceiling"] * bool(game.ceiling)]
            raise UnknownNameError(f"{quoted(name)} did not play; {suggest(str(name), names)}")
        return Score(figures, game)

    def __iter__(self) -> Iterator[str]:
        return (policy.name for policy in self._game.fair_players)


class Results(_Games):
    """Several games. Each `Result` is found by its place or by its rules."""

    def __init__(self, games: Sequence[Analysis]) -> None:
        self._games = games

    def to_dict(self) -> Json:
        """A sweep's document has one shape, however many its games."""
        if len(self._games) == 1 and not self._games[0].runs[-1].swept:
            return self[0].to_dict()
        runs = map_with_progress(summary.document, self._games, "Reporting", "games")
        return {"runs": runs, **value_entries(self._games)}

    @property
    def comparisons(self) -> list[Difference]:
        """In a sweep of a policy's parameter, its best value against each of the others."""
        return [pair.summary() for each in compare_values(self._games) for pair in each.pairs]

    def __len__(self) -> int:
        return len(self._games)

    def __iter__(self) -> Iterator[Result]:
        return map(Result, self._games)

    def __getitem__(self, which: int | RulesLike) -> Result:
        if not isinstance(which, RulesLike):
            return Result(self._games[which])
        rules = as_rules(which)
        places = [place for place, game in enumerate(self._games) if game.rules == rules]
        if len(places) == 1:
            return self[places[0]]
        if places:
            raise UnknownNameError(
                f"{rules.name} was played with several parameters; "
                f"give a place, {format_ranges(places)}"
            )
        played = list(dict.fromkeys(game.rules_name for game in self._games))
        choices = ", ".join(played[:8] + ["..."] * (len(played) > 8))
        raise UnknownNameError(f"{rules.name} was not played; choose from {choices}")


def par_report(game: Analysis, commands: Sequence[str]) -> FullReport:
    """Make a game's PAR sheet, which ends with these commands."""
    sheet = par_sheet(game, lambda: Result(game).report().to_dict(), commands)
    return FullReport(sheet, f"par-{_subject(game.runs)}")


def one_or_several(games: Sequence[Analysis], runs: Sequence[Run] = ()) -> Result | Results:
    """Wrap one game as a `Result` and more as `Results`. `runs` name a report's file."""
    result = Result(games[0]) if len(games) == 1 else Results(games)
    result._runs = runs
    return result


def _subject(runs: Sequence[Run]) -> str:
    """Name a report's file by its runs, as given: `run-3-1`. A sweep gives ranges."""
    numbers = [run.id for run in runs if run.id is not None]
    if numbers and any(run.swept for run in runs):
        return f"run-{format_ranges(numbers, '_')}"
    return "-".join(["run", *map(str, numbers)])

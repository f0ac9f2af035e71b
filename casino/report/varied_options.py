"""What differs among several games, as columns and as names that hide none of it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from casino.game.rules import (
    PRESETS,
    Rules,
    format_options,
    format_value,
    name_showing,
    nearest_preset,
)
from casino.report import wording
from casino.report.model import named
from casino.stats.analysis import Analysis
from casino.stats.estimates import PlayerEstimates
from casino.stats.runs import Parameter, Run
from casino.support.phrases import format_ranges, listed
from casino.support.progress import map_with_progress

RULES, PRICE = "Rules", "Price"
_OPTIONS = tuple(Rules().to_dict())
#: Games that were not swept, and differ in more options than this, go by their names.
_MOST_OPTIONS = 4
_MOST_NAMES, _LONGEST_LIST = 3, 40


@dataclass(frozen=True, eq=False)
class LabelledGame:
    """One game of a `GameSet`, with the names and values that tell it from the others."""

    game: Analysis
    #: Its runs, or its place if they were not recorded.
    number: str
    #: A name of its rules that gives every option that varies.
    rules: str
    #: The swept parameters of its policies, as `effort=2`.
    params: str
    #: Its value under each heading.
    values: Mapping[str, str]
    #: By a name that is the same in every game.
    players: Mapping[str, PlayerEstimates]
    #: The fair players whose figures say something of its label: all, unless a parameter is swept.
    swept_players: Mapping[str, PlayerEstimates]

    @property
    def label(self) -> str:
        return f"{self.rules} with {self.params}" if self.params else self.rules

    @property
    def strongest(self) -> tuple[str, PlayerEstimates]:
        """Of the swept players."""
        return min(self.swept_players.items(), key=lambda each: each[1].house_edge.value)


class GameSet:
    """Several games, and the rule options, parameters and prices that tell them apart."""

    def __init__(self, games: Sequence[Analysis]) -> None:
        self.recorded = all(run.id is not None for game in games for run in game.runs)
        self._swept = list(dict.fromkeys(key for game in games for key in _last(game).swept))
        self._tuned = {name for game in games for name in _tuned(game)}
        bases = list(map(_base, games))
        #: The options that differ though they were not swept, as they do between two presets.
        self.others = _differing(games, [key for key in _OPTIONS if key not in self._swept])
        too_many = len(self.others) > _MOST_OPTIONS
        self._by_name = too_many or (bool(self.others) and set(bases) <= set(PRESETS))
        keys = _differing(games, self._swept) + ([] if self._by_name else self.others)
        self._shown = [key for key in keys if key in _OPTIONS]
        self._preset = _common_preset(games[0].rules, bases, self._shown)
        #: The rules that all the games are variants of, if they have no names of their own.
        self.base = (
            "" if self._by_name else name_showing(games[0].rules, self._preset, hide=self._shown)
        )
        #: The headings that tell the games apart, and those of the table, which may say more.
        self.axes = [RULES] * self._by_name + keys or self._swept[-1:] or [RULES]
        self.headings = self.axes + self.others * (self._by_name and not too_many)
        self.headings += [PRICE] * (len({game.paytable for game in games}) > 1)
        self.variants = [self._variant(game, place) for place, game in enumerate(games, start=1)]
        #: The strongest first, and the ceiling last.
        self.players = _in_order(self.variants)

    def _variant(self, game: Analysis, place: int) -> LabelledGame:
        settings, params, steady = _settings(game), _params(game), _steady_names(game)
        preset = _base(game).split()[0] if self._by_name else self._preset
        values = {key: format_value(settings.get(key, "-")) for key in (*_OPTIONS, *self._swept)}
        fair = {p.name_for(steady[p.tally.name]): p for p in game.fair_players}
        tuned = {name: p for name, p in fair.items() if steady[p.tally.name] in self._tuned}
        return LabelledGame(
            game=game,
            number=format_ranges(run.id for run in game.runs) if self.recorded else str(place),
            rules=name_showing(game.rules, preset, self._shown),
            params=format_options(params),
            values=values | {RULES: _base(game), PRICE: wording.price(game.paytable)},
            players=fair | ({game.ceiling.name: game.ceiling} if game.ceiling else {}),
            swept_players=tuned if params and tuned else fair,
        )

    @property
    def strongest(self) -> str:
        """Who each game's strongest swept player is, for a sentence."""
        played = [each for each in self.variants if each.swept_players]
        whom = f"the best {'swept ' * any(each.params for each in played)}policy in each game"
        if len(names := {each.strongest[0] for each in played}) > 1:
            return whom
        had_rivals = any(len(each.swept_players) > 1 for each in played)
        return named(*names) + f", {whom}" * had_rivals

    def where(self, games: Iterable[Analysis]) -> str:
        """`on casino`, or `in 8 games (runs 3-9,12)` where names would be too many."""
        wanted = set(map(id, games))
        some = [each for each in self.variants if id(each.game) in wanted]
        if len(some) <= _MOST_NAMES:
            if self.base and RULES not in self.axes:
                values = (format_options({k: each.values[k] for k in self.axes}) for each in some)
                return f"with {listed([named(each) for each in values])}"
            return f"on {listed([_named(each) for each in some])}"
        if len(some) == len(self.variants):
            return f"in all {len(some):,} games"
        runs = format_ranges(run.id for each in some for run in each.game.runs)
        if runs and len(runs) <= _LONGEST_LIST:
            return f"in {len(some):,} games (runs {runs})"
        return f"in {len(some):,} of the {len(self.variants):,} games"


def _named(variant: LabelledGame) -> str:
    return named(variant.rules) + (f" with {named(variant.params)}" if variant.params else "")


def _last(game: Analysis) -> Run:
    """Of pooled runs, the last that was swept says what the game is."""
    return next((run for run in reversed(game.runs) if run.swept), game.runs[-1])


def _base(game: Analysis) -> str:
    """The name of the rules from which it was swept, or else of its own."""
    return sweep.base if (sweep := _last(game).sweep) else game.rules.name


def _params(game: Analysis) -> dict[str, Parameter]:
    return dict(sweep.params) if (sweep := _last(game).sweep) else {}


def _settings(game: Analysis) -> dict[str, Parameter]:
    return game.rules.to_dict() | _params(game)


def _differing(games: Sequence[Analysis], keys: Sequence[str]) -> list[str]:
    settings = list(map(_settings, games))
    return [key for key in keys if len({each.get(key) for each in settings}) > 1]


def _common_preset(rules: Rules, bases: Sequence[str], varying: Sequence[str]) -> str:
    """The one that was swept, or else the nearest in the options that do not vary."""
    if len(set(bases)) == 1:
        return bases[0].split()[0]
    return nearest_preset(rules, ignoring=varying)


def _in_order(variants: Sequence[LabelledGame]) -> list[str]:
    """By how far each falls behind the best policy of the games that it played."""
    behind: dict[str, list[float]] = {}

    def weigh(variant: LabelledGame) -> None:
        best = min((policy.house_edge.value for policy in variant.game.fair_players), default=0)
        for name, player in variant.players.items():
            gap = math.inf if player.sees_every_card else player.house_edge.value - best
            behind.setdefault(name, []).append(gap)

    map_with_progress(weigh, variants, "House edges", "games")
    return sorted(behind, key=lambda name: sum(behind[name]) / len(behind[name]))


def _steady_names(game: Analysis) -> dict[str, str]:
    """Each policy's name without its swept parameters, by its name with them."""
    return {policy.name: policy.name for policy in game.policies} | {
        tally.name: name
        for run in game.runs
        if run.sweep and run.sweep.params
        for tally, name in zip(run.policies, run.sweep.players, strict=True)
    }


def _tuned(game: Analysis) -> list[str]:
    """The policies to which a sweep gave other parameters than their own."""
    return [steady for name, steady in _steady_names(game).items() if name != steady]

"""What differs among several games, as columns and as names that hide none of it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from casino.phrases import listed, spans
from casino.report import wording
from casino.report.model import named
from casino.rules import PRESETS, Rules, name_showing, nearest_preset, spell, spell_options
from casino.runs import Run
from casino.stats.analysis import Analysis
from casino.stats.figures import Figures
from casino.steps import stepwise

RULES, PRICE = "Rules", "Price"
#: Games that were not swept, and differ in more options than this, go by their names.
_MOST_OPTIONS = 4
_MOST_NAMES, _LONGEST_LIST = 3, 40


@dataclass(frozen=True, eq=False)
class Variant:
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
    players: Mapping[str, Figures]

    @property
    def label(self) -> str:
        return f"{self.rules} with {self.params}" if self.params else self.rules


class Varied:
    def __init__(self, games: Sequence[Analysis]) -> None:
        self.recorded = all(run.id is not None for game in games for run in game.runs)
        sweeps = [_last(game).sweep for game in games]
        options = [game.rules.to_dict() for game in games]
        params = [dict(s.params) if s else {} for s in sweeps]
        swept = list(dict.fromkeys(key for s in sweeps if s for key in (*s.options, *s.params)))
        bases = [s.base if s else game.rules.name for s, game in zip(sweeps, games, strict=True)]
        settings = [{**a, **b} for a, b in zip(options, params, strict=True)]
        #: The other options that differ, as they do between two presets.
        self.others = _differing(settings, [key for key in options[0] if key not in swept])
        too_many = len(self.others) > _MOST_OPTIONS
        by_name = too_many or (bool(self.others) and set(bases) <= set(PRESETS))
        keys = _differing(settings, swept) + ([] if by_name else self.others)
        shown = [key for key in keys if key in options[0]]
        common = _common_preset(games[0].rules, bases, shown)
        #: The rules that all the games are variants of, if they have no names of their own.
        self.base = "" if by_name else name_showing(games[0].rules, common, hide=shown)
        prices = [PRICE] * (len({game.paytable for game in games}) > 1)
        #: The headings that tell the games apart, and those of the table, which may say more.
        self.axes = [RULES] * by_name + keys or swept[-1:] or [RULES]
        self.headings = self.axes + (self.others if by_name and not too_many else []) + prices
        self.variants = [
            Variant(
                game,
                spans(run.id for run in game.runs) if self.recorded else str(place + 1),
                name_showing(game.rules, base.split()[0] if by_name else common, shown),
                spell_options(params[place]),
                {key: spell(settings[place].get(key, "-")) for key in (*options[0], *swept)}
                | {RULES: base, PRICE: wording.price(game.paytable)},
                _players(game),
            )
            for place, (game, base) in enumerate(zip(games, bases, strict=True))
        ]
        #: The strongest first, and the ceiling last.
        self.players = _in_order(self.variants)

    def where(self, games: Iterable[Analysis]) -> str:
        """`on casino`, or `in 8 games (runs 3-9,12)` where names would be too many."""
        wanted = set(map(id, games))
        some = [each for each in self.variants if id(each.game) in wanted]
        if len(some) <= _MOST_NAMES:
            return f"on {listed([_named(each) for each in some])}"
        if len(some) == len(self.variants):
            return f"in all {len(some):,} games"
        runs = spans(run.id for each in some for run in each.game.runs)
        if runs and len(runs) <= _LONGEST_LIST:
            return f"in {len(some):,} games (runs {runs})"
        return f"in {len(some):,} of the {len(self.variants):,} games"


def _named(variant: Variant) -> str:
    return named(variant.rules) + (f" with {named(variant.params)}" if variant.params else "")


def _last(game: Analysis) -> Run:
    """Of pooled runs, the last that was swept says what the game is."""
    return next((run for run in reversed(game.runs) if run.swept), game.runs[-1])


def _differing(settings: Sequence[Mapping[str, object]], keys: Sequence[str]) -> list[str]:
    return [key for key in keys if len({each.get(key) for each in settings}) > 1]


def _common_preset(rules: Rules, bases: Sequence[str], varying: Sequence[str]) -> str:
    """The one that was swept, or else the nearest in the options that do not vary."""
    if len(set(bases)) == 1:
        return bases[0].split()[0]
    return nearest_preset(rules, ignoring=varying)


def _in_order(variants: Sequence[Variant]) -> list[str]:
    """By how far each falls behind the best policy of the games that it played."""
    behind: dict[str, list[float]] = {}

    def weigh(variant: Variant) -> None:
        best = min((policy.house_edge.value for policy in variant.game.policies), default=0)
        for name, player in variant.players.items():
            gap = math.inf if player.sees_every_card else player.house_edge.value - best
            behind.setdefault(name, []).append(gap)

    stepwise(weigh, variants, "House edges", "games")
    return sorted(behind, key=lambda name: sum(behind[name]) / len(behind[name]))


def _players(game: Analysis) -> dict[str, Figures]:
    steady = {
        tally.name: name
        for run in game.runs
        if run.sweep and run.sweep.params
        for tally, name in zip(run.policies, run.sweep.players, strict=True)
    }
    return {steady.get(player.name, player.name): player for player in game.players}

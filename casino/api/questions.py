"""The designer's questions as a caller puts them, and the answer on a mix of players."""

from collections.abc import Sequence

from casino.api import defaults
from casino.api.shown import Json, Shown, flat
from casino.errors import InputError
from casino.inputs.mixes import MixLike, read_mix
from casino.inputs.numbers import Number, parse_count, parse_share
from casino.report import answers
from casino.report.model import Block
from casino.stats.analysis import Analysis
from casino.stats.design import Mix, mix_of, names_in
from casino.stats.intervals import Estimate


class MixScore(Shown):
    """What a hand is worth on average, when each policy plays its share of them."""

    def __init__(self, mix: Mix) -> None:
        self._mix = mix
        self.shares, self.ev, self.house_edge = dict(mix.shares), mix.ev, mix.house_edge

    def price_for_edge(self, edge: Number) -> Estimate:
        """The price of a pack that gives the house this edge."""
        return self._mix.price_for_edge(read_edge(edge))

    def to_dict(self) -> Json:
        return answers.mix_data(self._mix)

    def to_records(self) -> list[Json]:
        return [flat(self.to_dict())]

    def _blocks(self) -> Sequence[Block]:
        return [answers.mix_table(self._mix)]


def read_edge(edge: Number) -> float:
    return parse_share(edge, "--target-edge", -0.99, 0.99)


def read_ruin(ruin: Number) -> float:
    return parse_share(ruin, "--ruin", defaults.LEAST_RUIN, 0.99)


def read_session_hands(hands: Number | None) -> int:
    given = defaults.SESSION_HANDS if hands is None else hands
    return parse_count(given, "--hands", 1, defaults.MOST_SESSION_HANDS)


def read_shares(mix: MixLike, games: Sequence[Analysis]) -> dict[str, float]:
    """It must fit at least one of the games."""
    shares = read_mix(mix, dict.fromkeys(name for game in games for name in names_in(game)))
    if not any(mix_of(game, shares) for game in games):
        raise InputError(
            "the names in --mix are not different policies of one game; name each policy once, "
            "and simulate them on the same rules"
        )
    return shares


def read_questions(
    games: Sequence[Analysis], edge: Number | None, mix: MixLike | None, ruin: Number | None
) -> answers.Questions:
    return answers.Questions(
        target_edge=None if edge is None else read_edge(edge),
        mix=None if mix is None else read_shares(mix, games),
        ruin=None if ruin is None else read_ruin(ruin),
    )

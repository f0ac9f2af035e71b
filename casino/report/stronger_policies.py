"""Name the stronger shipped policies that did not play, since an edge holds only against those."""

from collections.abc import Callable, Sequence

from casino.policy.parameters import split_spec
from casino.report.model import named
from casino.stats.analysis import Analysis
from casino.stats.runs import Tally
from casino.support.phrases import listed

COUNTER, EXPERT = "counter", "expert"
_FULL_EFFORT = 1


def not_run(game: Analysis) -> list[str]:
    """The strongest shipped policies that did not play. Empty if only the solver did."""
    played = {_shipped_name(tally) for tally in _tallies(game)}
    if not played or any(map(_is_full_expert, _tallies(game))):
        return []
    return [EXPERT] if played & {COUNTER, EXPERT} else [COUNTER, EXPERT]


def _on_rules(games: Sequence[Analysis]) -> str:
    return f"on {listed([named(game.rules.name) for game in games])}"


def remarks(
    games: Sequence[Analysis], where: Callable[[Sequence[Analysis]], str] = _on_rules
) -> list[str]:
    """A sentence for each group of games that lack the same policies."""
    groups: dict[tuple[tuple[str, ...], str], list[Analysis]] = {}
    for game in games:
        if missing := tuple(not_run(game)):
            groups.setdefault((missing, _namesake(game)), []).append(game)
    return [
        _remark(missing, "" if len(some) == len(games) else f" {where(some)}", namesake)
        for (missing, namesake), some in groups.items()
    ]


def _remark(missing: Sequence[str], where: str, namesake: str) -> str:
    noun, verb = ("policy", "was") if len(missing) == 1 else ("policies", "were")
    return (
        f"The strongest shipped {noun}, {listed([named(name) for name in missing])}, {verb} not "
        f"run{where}{namesake} and may do better."
    )


def _namesake(game: Analysis) -> str:
    """Why a policy that is shown as `expert` or `counter` does not count as one."""
    if any(_shipped_name(tally) == EXPERT for tally in _tallies(game)):
        return " at full effort"
    own = {split_spec(tally.name)[0].lower() for tally in _tallies(game)}
    return " (a file of your own took the name)" if own & set(not_run(game)) else ""


def _tallies(game: Analysis) -> list[Tally]:
    return [tally for run in game.runs for tally in run.policies]


def _shipped_name(tally: Tally) -> str:
    """Only a shipped policy is recorded by a bare name. For any other this is a path."""
    return split_spec(tally.spec)[0]


def _is_full_expert(tally: Tally) -> bool:
    if _shipped_name(tally) != EXPERT:
        return False
    return float(tally.params.get("effort", _FULL_EFFORT)) >= _FULL_EFFORT

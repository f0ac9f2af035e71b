"""Play a person's settled deals again, with `greedy`, `expert` and the solver."""

from collections import Counter
from collections.abc import Sequence

from casino.game.outcome import Outcome
from casino.game.paytable import Paytable
from casino.ledger.records import HandRecord
from casino.report.luck_and_skill import YARDSTICK_HANDS, Baselines, results_of
from casino.simulation import outcomes_by_hand, simulate
from casino.simulation.job import FOUND, UPPER
from casino.stats.estimates import PlayerEstimates
from casino.stats.hand_results import HandResults, Wager
from casino.stats.intervals import Confidence, Estimate
from casino.stats.runs import SolverLimits


def play_baselines(hands: Sequence[HandRecord], latest: int, level: float) -> Baselines:
    """Play all the hands with `greedy`, and the `latest` with `expert` and the solver too."""
    if any(hand.settled is None for hand in hands):
        raise ValueError("an open hand's deal must stay secret")
    recent = hands[-latest:]
    ends: dict[str, dict[int, Outcome]] = {name: {} for name in ("greedy", "expert", FOUND, UPPER)}

    def play(
        policy: str, chosen: Sequence[HandRecord], ceiling: SolverLimits | None = None
    ) -> None:
        for game, group in _by_game(chosen).items():
            rules, paytable, packs = game.rules, game.paytable, [hand.pack for hand in group]
            played = outcomes_by_hand([policy], rules, packs, paytable=paytable, ceiling=ceiling)
            for name, outcomes in played.items():
                for hand, outcome in zip(group, outcomes, strict=True):
                    ends[name][hand.id] = paytable.settled(outcome, rules.decks)

    play("greedy", hands)
    play("expert", recent, SolverLimits())
    for hand in recent:  # a line that somebody played is as good as one that the solver found
        lines = [hand.outcome, *(ends[name][hand.id] for name in ("greedy", "expert", FOUND))]
        worth = _game_of(hand).net_cents
        ends[FOUND][hand.id] = found = max(lines, key=worth)
        ends[UPPER][hand.id] = max(found, ends[UPPER][hand.id], key=worth)

    def results(name: str, chosen: Sequence[HandRecord]) -> HandResults:
        return results_of(chosen, [ends[name][hand.id] for hand in chosen])

    return Baselines(
        greedy=results("greedy", hands),
        greedy_expects=_greedy_expects(hands, level),
        expert=results("expert", recent),
        found=results(FOUND, recent),
        upper=results(UPPER, recent),
    )


def _greedy_expects(hands: Sequence[HandRecord], level: float) -> Estimate:
    """Estimate the total that `greedy` expects to win on these hands' wagers, over fresh deals."""
    confidence = Confidence(level).shared_by(len(set(results_of(hands).wagers)))
    value = low = high = 0.0
    for game, group in _by_game(hands).items():
        run = simulate(["greedy"], game.rules, hands=YARDSTICK_HANDS, paytable=game.paytable)
        for paytable, count in Counter(hand.paytable for hand in group).items():
            ev = PlayerEstimates.of(run.tallies[0], game.rules, paytable, confidence).ev
            value, low, high = (
                value + count * ev.value,
                low + count * ev.low,
                high + count * ev.high,
            )
    return Estimate(value, low, high)


def _game_of(hand: HandRecord) -> Wager:
    """What a hand's baselines play for. At any flat wager, that is the most cards."""
    return Wager(hand.rules, hand.paytable if hand.paytable.depends_on_play else Paytable())


def _by_game(hands: Sequence[HandRecord]) -> dict[Wager, list[HandRecord]]:
    groups: dict[Wager, list[HandRecord]] = {}
    for hand in hands:
        groups.setdefault(_game_of(hand), []).append(hand)
    return groups

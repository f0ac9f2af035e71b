"""Find positions for the first set of drills: a short best plan, and a tempting move far behind.

python -m training.first_drills [GAME] [--hands N]

The hands are played as the coach advises, and the tempting move is the first other that `greedy`
would make. Each find is printed as an entry for casino/drills/first_set.toml, without its lesson.
"""

import argparse
from collections.abc import Iterator
from itertools import chain

from casino import Bot, Hand, Move, View
from casino.coach.advice import advised_variation
from casino.coach.messages import steps_of
from casino.drills.drill import Drill, Try, Verdict, first_try, judge
from casino.game.deal_numbers import first_deal
from casino.ledger.records import DrillKey
from casino.policy.compiled_loop import CIRCLE_LIMIT
from casino.position.stock_reach import in_reach

_SEED = 30
_MOST_STEPS, _MOST_JUDGED = 3, 4
#: The dollars that the tempting move must surely cost.
LEAST_GAP = 5


def tries(view: View) -> list[tuple[Move, ...]]:
    """List the tries that play a card or show one, in `greedy`'s order where it has one."""
    found = []
    for turns in [(), *(card.moves for card in in_reach(view) if not card.costs_a_pass)]:
        attempt = Try(view)
        attempt.play(turns)
        if not attempt.is_whole:
            first = Bot("greedy").choose(attempt.view)
            moves = sorted(attempt.view.legal_moves(), key=lambda move: str(move) != str(first))
            found += [(*turns, m) for m in moves if not turns or m.source == "w"]
    return [moves for moves in found if moves[-1].source != "d" or None in view.stock]


def positions(hand: Hand) -> Iterator[tuple[View, tuple[Move, ...]]]:
    """Play the hand, and yield each position from which the plan is short, with that plan."""
    while hand.stalled < CIRCLE_LIMIT and (plan := advised_variation(hand.view()).moves):
        steps = list(steps_of(plan))
        for done, step in enumerate(steps):
            if len(steps) - done <= _MOST_STEPS:
                yield hand.view(), tuple(chain(*steps[done:]))
            for move in step:
                hand.play(move)


def tempting(view: View, plan: tuple[Move, ...]) -> Verdict | None:
    """Judge the first other try, if it is far behind for a reason and the next are behind too."""
    drill = Drill(key=DrillKey(), view=view, kind="", plan=plan, wrong=())
    others = [moves for moves in tries(view) if moves != first_try(view, plan)]
    verdicts = (judge(drill, moves) for moves in others[:_MOST_JUDGED])
    first = next(verdicts, None)
    if not (first and first.reason and first.cost.low >= LEAST_GAP):
        return None
    return None if any(verdict.is_right for verdict in verdicts) else first


def entries(game: str, deal: int) -> Iterator[str]:
    hand = Hand(game, deal)
    for view, plan in positions(hand):
        if (verdict := tempting(view, plan)) and verdict.reason:
            best, wrong = (" ".join(map(str, moves)) for moves in (plan, verdict.moves))
            yield (
                f"[{game}-{deal}-{len(hand.moves) + 1}]  # ${verdict.cost.value:.0f}. "
                f'{verdict.reason.text}\nkind = "{verdict.reason.kind}"\n'
                f'plan = "{best}"\ntempting = "{wrong}"\n'
                f'position = """\n{view.to_text().strip()}\n"""\n'
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="canfield")
    parser.add_argument("--hands", type=int, default=60)
    args = parser.parse_args()
    for deal in range(first_deal(_SEED), first_deal(_SEED) + args.hands):
        for entry in entries(args.game, deal):
            print(entry, flush=True)


if __name__ == "__main__":
    main()

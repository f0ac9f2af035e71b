"""Whether the coach's figures are true, and how long they take, in hands of `expert`.

python -m benchmarks.coach_accuracy [GAME ...] [--hands 500] [--reviews 300] [--keep FOLDER]

With `--keep`, a run that is stopped goes on where it left off.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from benchmarks.checkpoints import Columns, Figures, run_checkpointed
from casino import Hand, Rules
from casino.coach.advice import advise, advised_variation
from casino.coach.review import review
from casino.game.deal_numbers import first_deal
from casino.inputs.rules import as_rules
from casino.policy.compiled_loop import CIRCLE_LIMIT
from casino.policy.loading import load_policy
from casino.policy.runner import play_hand

T = TypeVar("T")

#: Nothing was fitted or tuned on these deals.
SEED = 1931
_HUMAN_HANDS = 200


def timed(work: Callable[[], T]) -> tuple[T, float]:
    began = time.process_time()
    return work(), time.process_time() - began


def result(hand: Hand) -> float:
    decks = hand.rules.decks
    return (hand.paytable.payout(hand.cards_home, decks) - hand.paytable.stake(decks)) / 100


def played_by(policy: str, rules: Rules, deal: int) -> Hand:
    hand = Hand(rules, deal)
    list(play_hand(load_policy(policy), hand))
    return hand


def advised_hand(rules: Rules, deal: int) -> Figures:
    """Every plan is followed. Advice is timed at one of the positions at which a plan was made."""
    hand, views = Hand(rules, deal), []
    worth = advise(hand.view()).best.ev.value
    while hand.stalled < CIRCLE_LIMIT and (moves := advised_variation(hand.view()).moves):
        views.append(hand.view())
        for move in moves:
            if move in hand.legal_moves():  # a look ends at a card that is forced home
                hand.play(move)
    _, seconds = timed(partial(advise, Random(deal).choice(views or [hand.view()])))
    return {"worth": worth, "earned": result(hand), "seconds": seconds}


def reviewed_hands(rules: Rules, policies: Sequence[str], deal: int) -> Figures:
    figures = {}
    for policy in policies:
        hand, figures[f"{policy} plays"] = timed(partial(played_by, policy, rules, deal))
        found, seconds = timed(partial(review, Hand(rules, deal), hand.moves))
        parts = {
            "result": found.result,
            "errors": found.lost,
            "explained": sum(error.cost.value for error in found.errors if error.reason),
            "luck": found.luck,
            "seconds": seconds,
        }
        figures |= {f"{policy} {name}": value for name, value in parts.items()}
    return figures


def mean(values: NDArray[np.float64]) -> str:
    return f"{values.mean():+.2f} ± {1.96 * values.std(ddof=1) / len(values) ** 0.5:.2f}"


def print_figures(advised: Columns, reviewed: Columns) -> None:
    worth, earned = advised["worth"], advised["earned"]
    print(f"worth {mean(worth)}, earned {mean(earned)}, difference {mean(worth - earned)}")
    print(f"expert's lead on greedy {mean(reviewed['expert result'] - reviewed['greedy result'])}")
    timings = {"advice": advised["seconds"]}
    for policy in ("greedy", "human", "expert"):
        errors, luck = reviewed[f"{policy} errors"], reviewed[f"{policy} luck"]
        share = reviewed[f"{policy} explained"].sum() / max(errors.sum(), 0.01)
        print(f"{policy}: errors {mean(errors)}, {share:.1%} with a reason; luck {mean(luck)}")
        timings[f"review of {policy}"] = reviewed[f"{policy} seconds"]
    for what, seconds in timings.items():
        hands = np.percentile(seconds / reviewed["expert plays"].mean(), [50, 95, 100]).round(1)
        print(f"{what}, in hands of expert (median, 95th percentile, most): {hands.tolist()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["canfield", "casino"])
    parser.add_argument("--hands", type=int, default=500)
    parser.add_argument("--reviews", type=int, default=300)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--keep", type=Path, help="a folder for the hands done so far")
    args = parser.parse_args()
    deals = range(first_deal(args.seed), first_deal(args.seed + 1))
    with tempfile.TemporaryDirectory() as folder:
        keep = args.keep or Path(folder)
        keep.mkdir(parents=True, exist_ok=True)
        for game in args.games:
            rules, name = as_rules(game), f"{game} {args.seed}"
            reviewed: Columns = {}
            for policies, hands in (
                (("greedy", "expert"), args.reviews),
                (("human",), _HUMAN_HANDS),
            ):
                work = partial(reviewed_hands, rules, policies)
                reviewed |= run_checkpointed(keep / f"{name} {policies[0]}", work, deals[:hands])
            work = partial(advised_hand, rules)
            advised = run_checkpointed(keep / f"{name} advised", work, deals[: args.hands])
            print(f"\n{game}, in dollars a hand, with 95% margins")
            print_figures(advised, reviewed)


if __name__ == "__main__":
    main()

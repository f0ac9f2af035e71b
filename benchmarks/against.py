"""Compare this checkout with a commit, in alternating rounds. A ratio above 1 means slower now.

    python -m benchmarks.against COMMIT PART [PART ...]

moves   the shipped players and the solver on each preset: the same moves? CPU time
        (greedy and counter are timed, and their cards compared, on many more deals)
study   the same, on the first deals of each piece of the study, and its fair ceilings' drops
warm    whole commands, with everything compiled
cold    from an empty cache to a first hint or table, in a pipe and on a terminal (needs POSIX)

It exits with status 1 if any play differs. It reaches both checkouts only by commands and public
names, so it imports nothing of the package until it runs inside one. Both run in this environment:
first install any package that only the commit needs.
"""

import argparse
import compileall
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[1]
PLAYERS = ("greedy", "counter", "expert", "solver")
#: A fast policy is timed at full speed, on so many deals for each one whose moves are compared.
TIMED_DEALS = {"greedy": 1000, "counter": 10}
WARM = (
    "--help",
    "solve --deal 7",
    "simulate --policy greedy --hands 1000",
    "simulate --policy greedy --seed 1 --jobs 1 --hands 3000000",
    "simulate --seed 1",
    "report --hands 10000 --clear-pays 1000",
)
#: A command, what is typed at once, and the text that is waited for.
COLD = {
    "first table": ("simulate", "", r"greedy .*\$"),
    "first hint": ("play --plain --deal 7", "hint\n", "Hint: |Quick hint"),
    "first hint on casino": ("play --plain --deal 7 --rules casino", "hint\n", "Hint: |Quick hint"),
    "the coach's own hint there": (
        "play --plain --deal 7 --rules casino",
        "hint\nhint\n",
        "Hint: ",
    ),
}
PIPED = ("play --deal 7", "play --deal 7 --rules casino")


def play(
    player: str, rules: str | dict, first: int, count: int, **limits: int
) -> tuple[list, float]:
    """Inside a checkout: what was played on each deal, and the CPU seconds."""
    import casino
    from casino.search.solver import solve
    from casino.simulation import cards_home

    game = casino.Rules.preset(rules) if isinstance(rules, str) else casino.Rules(**rules)
    hands = [casino.Hand(game, first + index) for index in range(count)]
    began = time.process_time()
    if player == "fair ceiling":
        limits |= {"hands": count, "seed": first // 10**10, "jobs": 1}
        solved = casino.solve(rules=game, fair=True, ledger=True, **limits)
        played = [(best.cards, best.upper, best.moves) for best in solved.deals]
        # The drops themselves, which no change to an estimate or its interval can move.
        with closing(sqlite3.connect(os.environ["CASINO_LEDGER"])) as ledger:
            [[text]] = ledger.execute("SELECT fair FROM run WHERE id = ?", [solved.run])
        played.append([json.loads(text)[key] for key in ("card_drops", "loose")])
    elif player == "solver":
        solutions = (solve(hand, **limits) for hand in hands)
        played = [(best.cards, best.upper, best.moves) for best in solutions]
    else:
        played = list(map(casino.Bot(player).play, hands))
    if player in TIMED_DEALS:
        began, deals = time.process_time(), range(first, first + count * TIMED_DEALS[player])
        played.append(cards_home([player], game, deals, jobs=1))
    return played, time.process_time() - began


def serve() -> None:
    """Inside a checkout: answer requests. Moves are written in their notation."""
    for line in sys.stdin:
        print(json.dumps(play(**json.loads(line)), default=str), flush=True)


class Checkout:
    def __init__(self, folder: Path, ledger: Path, stack: ExitStack) -> None:
        compileall.compile_dir(folder / "casino", quiet=1)  # or the first round would pay for it
        self._env = os.environ | {"PYTHONPATH": str(folder), "CASINO_LEDGER": str(ledger)}
        script = f"import runpy; runpy.run_path({__file__!r})['serve']()"
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        server = subprocess.Popen(
            [sys.executable, "-Pc", script], env=self._env, text=True, **pipes
        )
        self._server = stack.enter_context(server)

    def play(self, request: dict) -> tuple[list, float]:
        """A first, untimed deal loads or compiles what the player needs in this game."""
        self._ask(request | {"count": 1} | ({"worlds": 4} if "worlds" in request else {}))
        return self._ask(request)

    def _ask(self, request: dict) -> tuple[list, float]:
        print(json.dumps(request), file=self._server.stdin, flush=True)
        return json.loads(self._server.stdout.readline() or sys.exit(f"failed on {request}"))

    def run(self, line: str) -> bytes:
        done = subprocess.run(_command(line), env=self._env, capture_output=True)
        if done.returncode:
            sys.exit(f"casino {line} failed in {self._env['PYTHONPATH']}:\n{done.stderr.decode()}")
        return done.stdout

    def warm_seconds(self, line: str) -> float:
        began = time.perf_counter()
        self.run(line)
        return time.perf_counter() - began

    @contextmanager
    def _first_start(self) -> Iterator[dict[str, str]]:
        """Yield an environment with an empty cache and no ledger."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
            yield self._env | {"CASINO_CACHE": empty, "CASINO_LEDGER": f"{empty}/ledger"}

    def piped_seconds(self, line: str) -> float:
        with self._first_start() as env:
            began = time.perf_counter()
            done = subprocess.run(_command(line), env=env, input=b"hint\n", capture_output=True)
            if b"Hint: " not in done.stdout:
                sys.exit(f"{line} gave no hint")
            return time.perf_counter() - began

    def cold_seconds(self, line: str, typed: str, awaited: str) -> float:
        with self._first_start() as env:
            (ours, theirs), shown, began = os.openpty(), b"", time.perf_counter()
            terminal = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
            with subprocess.Popen(
                _command(line), env=env | {"NO_COLOR": "1"}, **terminal
            ) as process:
                os.close(theirs)
                try:
                    os.write(ours, typed.encode())
                    while not re.search(awaited.encode(), shown):
                        shown += os.read(ours, 1 << 16) or sys.exit(f"{line} ended too soon")
                    return time.perf_counter() - began
                finally:
                    process.kill()
                    os.close(ours)


def _command(line: str) -> list[str]:
    return [sys.executable, "-Pm", "casino", *line.split()]


def preset_requests(earlier: Checkout, args: argparse.Namespace) -> Iterator[tuple[str, dict]]:
    presets = [preset["name"] for preset in json.loads(earlier.run("rules --json"))["presets"]]
    for player in args.players:
        count = max(args.deals // 10, 1) if player == "expert" else args.deals
        limits = {"budget": args.budget} if player == "solver" else {}
        for name in args.rules or presets:
            yield name, {"player": player, "rules": name, "first": 0, "count": count} | limits


def study_requests(args: argparse.Namespace) -> Iterator[tuple[str, dict]]:
    for path in sorted((ROOT / "reports" / "tallies").glob("*.json")):
        if args.rules and path.stem.rpartition("-")[0] not in args.rules:
            continue
        run = json.loads(path.read_text(encoding="utf-8"))
        deals = {"rules": run["rules"], "first": run["deals"]["first"], "count": args.sample}
        if run.get("fair"):
            limits = run["tallies"][0]["params"] | {"worlds": run["fair"]["worlds"]}
            yield path.stem, {"player": "fair ceiling"} | deals | limits
        else:
            yield from ((path.stem, {"player": each["spec"]} | deals) for each in run["tallies"])


def compare_play(checkouts: list[Checkout], requests: Iterator[tuple[str, dict]]) -> bool:
    """Whether all played alike. A player's last row adds up its times."""
    seconds: dict[str, list[tuple[float, float]]] = {}
    alike = True
    for label, request in requests:
        (then, before), (now, after) = (checkout.play(request) for checkout in checkouts)
        differing = sum(a != b for a, b in zip(then, now, strict=True))
        alike &= not differing
        seconds.setdefault(request["player"], []).append((before, after))
        verdict = f"{differing} DIFFER" if differing else "same"
        show(
            f"{request['player']}, {label}, {request['count']} deals: {verdict}", [(before, after)]
        )
    for player, pairs in seconds.items():
        show(f"{player}, in all", [tuple(map(sum, zip(*pairs, strict=True)))])
    return alike


def compare_times(checkouts: list[Checkout], label: str, timed: Callable, rounds: int) -> None:
    show(label, [tuple(map(timed, checkouts)) for _ in range(rounds)])


def show(label: str, pairs: list[tuple[float, ...]]) -> None:
    then, now = map(median, zip(*pairs, strict=True))
    print(f"{label:62} {then:7.2f} {now:7.2f} {median(b / a for a, b in pairs):7.2f}", flush=True)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    option = parser.add_argument
    option("commit")
    option("parts", nargs="+", choices=("moves", "study", "warm", "cold"))
    option("--rules", nargs="+", metavar="PRESET", help="of moves and study; by default all")
    option("--players", nargs="+", default=PLAYERS, metavar="NAME", help="of moves")
    option("--deals", type=int, default=200, help="of moves; expert plays a tenth as many")
    option("--budget", type=int, default=1_000_000, help="the solver's positions a deal, in moves")
    option("--sample", type=int, default=3, help="the deals of each piece of the study")
    option("--rounds", type=int, help="by default 15 of warm and 3 of cold")
    return parser.parse_args()


def main() -> int:
    args, alike = arguments(), True
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        commit = subprocess.check_output(
            ["git", "rev-parse", "--verify", args.commit], cwd=ROOT, text=True
        )
        subprocess.run(["git", "clone", "-qn", "--shared", ROOT, scratch / "then"], check=True)
        subprocess.run(["git", "checkout", "-q", commit.strip()], cwd=scratch / "then", check=True)
        folders = {"then.sqlite": scratch / "then", "now.sqlite": ROOT}
        both = [Checkout(folder, scratch / ledger, stack) for ledger, folder in folders.items()]
        print(f"{'':62}  then s   now s   ratio")
        if "moves" in args.parts:
            alike &= compare_play(both, preset_requests(both[0], args))
        if "study" in args.parts:
            alike &= compare_play(both, study_requests(args))
        for line in WARM if "warm" in args.parts else ():
            for checkout in both:
                checkout.run(line)  # compiles
            compare_times(both, line, partial(Checkout.warm_seconds, line=line), args.rounds or 15)
        for line in PIPED if "cold" in args.parts else ():
            timed = partial(Checkout.piped_seconds, line=line)
            compare_times(both, f"a hint in a pipe: {line}", timed, args.rounds or 3)
        for label, start in COLD.items() if "cold" in args.parts else ():
            compare_times(
                both, label, lambda each, start=start: each.cold_seconds(*start), args.rounds or 3
            )
    if not alike:
        print("The play differs.")
    return int(not alike)


if __name__ == "__main__":
    sys.exit(main())

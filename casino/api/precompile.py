"""On a first start, have other processes fill the cache with code that this one will soon need.

Nothing depends on them. Whoever needs code that is not in the cache compiles it, and so meets any
fault in it.
"""

import gc
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from functools import partial

from casino.api.progress_bar import showing_progress
from casino.game.cards import Move
from casino.jit.cache import done_marker, is_cached, write_atomically
from casino.jit.compile_notice import functions_compiled
from casino.policy.compiled_loop import batch_player
from casino.policy.loading import Policy, load_policy
from casino.policy.runner import play_hand
from casino.position.hand import Hand
from casino.simulation.worker_pool import usable_cores
from casino.simulation.worker_process import Send, WorkerProcess
from casino.support.progress import progress_task

_POLL_SECONDS = 0.25

Task = Callable[[], object]

#: An event for each process that has been started, which is set when its awaited task ends.
_started: list[threading.Event] = []


@contextmanager
def precompiling(awaited: Task | None = None, later: Task | None = None) -> Iterator[None]:
    """Run tasks that compile code in another process, until they end or this block does.

    Nobody waits for the `later` one: if this process needs its code first, it compiles that itself.
    """
    process, ended = WorkerProcess(), threading.Event()

    def run(task: Task | None) -> None:
        with suppress(Exception):
            if task:
                process.call(partial(_run_task, task))

    def supervise() -> None:
        with closing(process):
            run(awaited)
            ended.set()
            run(later)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    _started.append(ended)
    try:
        yield
    finally:
        process.kill()
        supervisor.join()
        _started.remove(ended)


def _run_task(task: Task, _: Send) -> None:
    gc.disable()  # the compiler's objects last, so sweeping them only takes time
    task()


def is_precompiling() -> bool:
    return not all(ended.is_set() for ended in _started)


def wait_for_precompile(progress: Callable[[int], object] = lambda functions: None) -> None:
    """Wait for every task, and meanwhile tell `progress` how many functions have been compiled."""
    for ended in tuple(_started):
        while not ended.wait(_POLL_SECONDS):
            progress(functions_compiled())


def precompiling_policies(policies: Sequence[Policy]) -> AbstractContextManager[None]:
    """Precompile the shipped policies of a run, while this process compiles the loop for them.

    A user's are left alone, as loading one there might print or write something a second time.
    """
    shipped = [policy for policy in policies if policy.shipped and policy.compiled]
    if not shipped or is_cached(batch_player.__module__):
        return nullcontext()
    return precompiling(partial(_compile_policies, shipped))


def _compile_policies(policies: Sequence[Policy]) -> None:
    for policy in reversed(policies):  # to meet this process, which starts from the first
        policy.prepare()


@contextmanager
def precompiling_coach() -> Iterator[None]:
    """Precompile the coach while a person plays, unless the cache has it or cannot be written.

    Two processes start at different ends of its code, and each finds in the cache what the other
    has finished.
    """
    if done_marker(__name__).exists() or not _mark_cache(".begun"):
        yield
        return
    with precompiling(_compile_from_the_end, later=_compile_hindsight):
        with showing_progress(), progress_task("", ""):  # the table's own code keeps a core
            Hand("canfield", 1).play(Move("d"))
        with precompiling(partial(_compile_advice, "casino")):
            yield


def precompiling_half_of_coach(
    unless_cached: str = "casino.strategy.rollout",
) -> AbstractContextManager[None]:
    """For a caller that waits for the coach: have another core compile what it needs last."""
    if is_cached(unless_cached) or usable_cores() < 2 or not _mark_cache(".begun"):
        return nullcontext()
    return precompiling(later=_compile_what_comes_last)


def _compile_what_comes_last() -> None:
    from casino.policy.card_player import card_move
    from casino.search.core.best_first import best_first_search
    from casino.search.probe import new_workspace, probe

    work = new_workspace()
    best_first_search(work, 0, 0)  # this needs no hand, and meanwhile the engine is compiled
    hand = Hand("canfield", 1)
    card_move(hand.view())
    probe(work, hand.table, hand.dealt, 1)
    _compile_advice("canfield")


def _compile_from_the_end() -> None:
    from casino.search.solver import solve

    load_policy("greedy").prepare()  # it gives the hints meanwhile
    _compile_what_comes_last()
    solve(Hand("canfield", 1), budget=100)
    _compile_advice("casino")


def _compile_hindsight() -> None:
    """The coach needs this code only in mid-hand, so a whole one is played at its effort."""
    from casino.coach.variations import EFFORT

    list(play_hand(load_policy(f"expert:effort={EFFORT}"), Hand("canfield", 2)))
    _mark_cache(".done")


def _compile_advice(preset: str) -> None:
    from casino.coach.advice import advise

    advise(Hand(preset, 1).view())


def _mark_cache(suffix: str) -> bool:
    """Write an empty marker file for the coach's code, and return whether that was possible."""
    with suppress(OSError):
        write_atomically(done_marker(__name__).with_suffix(suffix), b"")
        return True
    return False

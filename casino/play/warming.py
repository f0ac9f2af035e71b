"""On a first start, have the coach compiled on other cores while the player looks at the deal."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module

from casino.api.progress import progress_bar
from casino.cards import Move
from casino.engine.cache import stamp_of, write_whole
from casino.engine.notice import functions_compiled
from casino.hand import Hand
from casino.simulation.child import Child

_REHEARSAL = "casino.coach.rehearsal"
_STRANDS = ("from_the_evaluator", "from_the_solver")
#: About so many are compiled in all, some of them twice. It only scales the figure that is shown.
_FUNCTIONS = 480
_SECONDS_A_LOOK = 0.25

_threads: list[threading.Thread] = []


@contextmanager
def warming_up() -> Iterator[None]:
    """The engine is compiled here. Nothing starts if the cache has the coach, or cannot take it."""
    stamp, children = stamp_of(_REHEARSAL), []
    with suppress(OSError):
        if not stamp.exists():
            write_whole(stamp.with_suffix(".begun"), b"")
            children = [Child() for _ in _STRANDS]
    left = list(_STRANDS)

    def rehearse(child: Child, strand: str) -> None:
        with suppress(Exception):  # the table's own process then compiles, and meets any fault
            child.call(partial(_rehearse, strand))
            left.remove(strand)
            if not left:
                write_whole(stamp, b"")
        child.close()

    for pair in zip(children, _STRANDS, strict=False):
        _threads.append(threading.Thread(target=rehearse, args=pair, daemon=True))
        _threads[-1].start()
    try:
        if children:
            with progress_bar("", "", True):
                Hand("canfield", 1).play(Move("d"))
        yield
    finally:
        for child in children:
            child.kill()
        wait_until_warm()
        _threads.clear()


def _rehearse(strand: str, _: object) -> None:
    with suppress(AttributeError):  # the keys come first, though Windows has no way to say so
        os.nice(5)
    getattr(import_module(_REHEARSAL), strand)()


def is_warming_up() -> bool:
    return any(thread.is_alive() for thread in _threads)


def percent_warm() -> int:
    return min(100 * functions_compiled() // _FUNCTIONS, 99)


def wait_until_warm(progress: Callable[[int], object] = lambda percent: None) -> None:
    for thread in _threads:
        while thread.is_alive():
            progress(percent_warm())
            thread.join(_SECONDS_A_LOOK)

"""Decorators that compile with Numba, and keep the result in a cache that cannot go stale.

Numba's own cache looks only at the file that defines a function, and would go on running the old
code of a callee in another file. So the cache folder is named for a hash of every source that the
function can reach.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.registry import CPUDispatcher
from platformdirs import user_cache_path

from casino.engine.notice import announce

F = TypeVar("F", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[1]
#: The layers that hold compiled code, lowest first.
_LAYERS = ("engine", "search", "planning", "policy")


def kernel(function: F) -> F:
    """Compile a function that allocates nothing, and so needs no reference counting."""
    return jit(function, _nrt=False)


def inline(function: F) -> F:
    """A small `kernel` that is copied into its callers, and has no compiled face to Python."""
    compiled = jit(function, _nrt=False, forceinline=True, no_cpython_wrapper=True)
    compiled.__class__ = _Inlined
    return compiled


class _Inlined(CPUDispatcher):  # type: ignore[misc]
    """Halves the compile time: no wrapper for Python, and one version for all kinds of integer."""

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self.py_func(*args, **keywords)

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        return super().get_call_template([_widened(kind) for kind in args], keywords)


def _widened(kind: Any) -> Any:
    plain = numba.types.unliteral(kind)
    return numba.int64 if isinstance(plain, numba.types.Integer) and plain.signed else plain


def jit(function: F, **options: Any) -> F:
    """Compile on first use, release the GIL while running, and cache if there is somewhere to."""
    defaults = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled = numba.njit(**defaults | options)(function)
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _cache_folder(function.__module__)
    try:
        # Without a folder of ours Numba would fall back on __pycache__, which does go stale.
        if numba.config.CACHE_DIR:
            with suppress(RuntimeError):  # the source is not on this disk
                compiled.enable_caching()
    finally:
        numba.config.CACHE_DIR = usual
    return cast(F, compiled)


@cache
def _cache_folder(module: str) -> str:
    """Where the module's compiled code is kept, or "" if nowhere can be written."""
    package, layer, *_ = [*module.split("."), ""]
    reach = _LAYERS.index(layer) + 1 if package == "casino" and layer in _LAYERS else len(_LAYERS)
    root = os.environ.get("CASINO_CACHE") or user_cache_path("canfield-casino", appauthor=False)
    # A policy's module is named for its source, so each version of it gets a folder of its own.
    folder = Path(root, _fingerprint(_LAYERS[:reach]), "" if package == "casino" else package)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return ""
    return str(folder) if os.access(folder, os.W_OK) else ""


@cache
def _fingerprint(layers: tuple[str, ...]) -> str:
    # Numba ignores NUMBA_BOUNDSCHECK where it finds cached code, so that is in the key too.
    digest = sha256(f"{sys.version} {numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for layer in layers:
        for path in sorted((_PACKAGE / layer).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        announce()

    def on_end(self, _: object) -> None:
        """Only the start is news."""


event.register("numba:compile", _Announcer())

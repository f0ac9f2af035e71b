"""A player's identity: what resuming, pooling and the study compare to know that it plays alike.

This package's part of it is a play version, which stays the same through any edit that changes no
move. A user's part is a hash of their files, or of their live objects.
"""

import inspect
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from casino.jit.closure_hash import ClosureHash
from casino.jit.fingerprint import digest
from casino.policy.catalog import is_shipped, policy_name

#: Raise one when its play changes. tests/policy/test_play_versions.py holds the moves of each.
PLAY_VERSIONS = {
    "random": 1,
    "foundation-only": 1,
    "greedy": 1,
    "reserve-first": 1,
    "waste-first": 1,
    "basic": 1,
    "human": 1,
    "counter": 6,
    "expert": 6,
    "solver": 2,
    "fair ceiling": 2,
    "referee": 1,  # what a view shows and answers
    "kit": 2,  # the lookahead that `casino.policy.compiled` and `casino.policy.plans` export
}

#: Version 1 is spelt as ledgers and the study's tallies hold it. The last three are the package's
#: part of a user's policy, by what that imports.
_VERSION_1 = {
    "random": "39a384c60383cb8bf3d443c83bc6597bcda175b97fadaf993a9332e91cf5fa5d",
    "foundation-only": "61e86a4f047547cef0911b4208c59ec0939d80713e39e6bc0e8141c574ef6e36",
    "greedy": "6892f68864cabb2e6e29d6188739eae8103924c456eea2514334e4cb9c46f1b8",
    "reserve-first": "6c18c4b7ea0d73a0919bf990432675020db3574b4b4bbc073b9012c66f628831",
    "waste-first": "b94a8a756e071ef7cf292192ae87fc9cd63b56bb6940d11b11ff85047c487051",
    "counter": "539f3f55d787145062f8fa02f1070e256ef22cf730ac1bd6a002e2836fe78546",
    "expert": "3f21b62fc6347905d53aabe332707ecd6399d9fc34b9b37d4f5ece078447424b",
    "solver": "168edacd705802c53e6085a453f4c177512bfc0e50d71a9f200991184c35e18a",
    "casino.policy.plans": "fd863e26c420c4a17d7dac344a7c5154b15471d8be7aa961a25de2fff6beab1d",
    "casino.search.solver": "0da5ac0cc5df735d0a0ef0c836186cc8cccb8176cb562c262a581abd7d1786a1",
    "casino": "5d7579fa27acef2e66cdd3abc1e9319cd21609079b666faf0b794f7533460fd6",
}


def shipped_identity(name: str) -> str:
    return _identity(name, [name])


def solver_identity(*, fair: bool) -> str:
    return _identity("solver", ["solver", "fair ceiling"] if fair else ["solver"])


def package_identity(imports: Collection[str]) -> str:
    """This package's part of a user's policy. One that imports from it can reach any player."""
    name = next((name for name in _VERSION_1 if name in imports), "casino")
    return _identity(name, PLAY_VERSIONS.keys() - {"fair ceiling"} if imports else ["referee"])


def _identity(name: str, parts: Collection[str]) -> str:
    raised = [f"{part} {PLAY_VERSIONS[part]}" for part in sorted(parts) if PLAY_VERSIONS[part] > 1]
    first = _VERSION_1.get(name) or digest(name)
    return digest(first, *raised) if raised else first


class UserCodeHash(ClosureHash):
    """The hash of a live policy, less the source, paths and private names of this package."""

    def __init__(self, value: object) -> None:
        self._refers_to_ours = False
        super().__init__(value)

    @property
    def imports(self) -> list[str]:
        """The imports to give `package_identity`."""
        named = any(name.partition(".")[0] == "casino" for name in self.names)
        return ["casino"] if named or self._refers_to_ours else []

    def _of(self, value: Any, names: tuple[str, ...]) -> str:
        if _owner(type(value)) and hasattr(value, "py_func"):  # compiled by our decorators
            value = value.py_func
        is_code = inspect.ismodule(value) or inspect.isclass(value) or inspect.isfunction(value)
        owner = _owner(value if is_code else type(value))
        if not owner:
            return super()._of(value, names)
        self._refers_to_ours = True
        if is_code:
            # The user's code spells the public name by which it reaches a module or a class.
            return digest(owner, value.__name__ if inspect.isfunction(value) else "")
        if id(value) not in self._met:
            self._met[id(value)] = value, "again"  # for what refers to itself
            self._met[id(value)] = value, digest(owner, self._of(self._contents(value), names))
        return self._met[id(value)][1]

    def _contents(self, value: Any) -> object:
        """Return the state that tells one of our objects from another of its class."""
        if hasattr(value, "source_hash"):  # a loaded policy, as a `Bot` holds
            return value.source_hash, value.params
        state = self._definition(value)
        parts = state[1:] if isinstance(state, list) else [state]
        return [list(part.values()) if isinstance(part, dict) else part for part in parts]


def _owner(code: Any) -> str:
    """Name the shipped policy that defines a module, class or function, or else "casino" or ""."""
    with suppress(TypeError, OSError):  # it has no file
        if is_shipped(path := Path(inspect.getfile(code))):
            return policy_name(path)
    module = code.__name__ if inspect.ismodule(code) else code.__module__ or ""
    return "casino" if module.partition(".")[0] == "casino" else ""

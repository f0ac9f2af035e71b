"""Load a policy. Shipped ones, users' files and a notebook's functions all become a `Policy`."""

import inspect
import os
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, Protocol

from casino.policy.adapters import Chooser, start_chooser
from casino.policy.catalog import find_policy, is_shipped, policy_name
from casino.policy.code_sources import (
    FileSource,
    LoadedCode,
    ObjectSource,
    file_source,
    object_source,
    read_source,
    run_file,
)
from casino.policy.compiled import Bounded, Compiled
from casino.policy.compiled_loop import CHOOSE, only_reads
from casino.policy.parameters import format_settings, parse_settings, split_spec
from casino.policy.tracebacks import describe_compile_fault, describe_fault
from casino.position.hand import View
from casino.stats.runs import Parameter
from casino.support.errors import InputError, quoted
from casino.support.outputs import protect


@dataclass(frozen=True, kw_only=True)
class Policy:
    """A policy with its parameters. It holds its code, so it can be sent to any worker."""

    #: The recorded name, with the parameters that differ from their defaults.
    name: str
    #: What to give `load_policy` to get it again, from any folder. Empty if it has no file.
    spec: str
    params: Mapping[str, Parameter]
    source: FileSource | ObjectSource = field(repr=False)
    shipped: bool = False

    @cached_property
    def _loaded(self) -> LoadedCode:
        return self.source.load()

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key in self.__dataclass_fields__}

    @property
    def source_hash(self) -> str:
        """Its identity: policies that share it and their parameters play alike."""
        return self.source.identity

    @property
    def path(self) -> Path | None:
        if isinstance(self.source, ObjectSource):
            return None
        return Path(self.source.bundle.folder, self.source.bundle.main)

    @property
    def other_files(self) -> list[str]:
        """The files that it imports and reads, by the path from its own folder."""
        if isinstance(self.source, ObjectSource):
            return []
        return sorted(set(self.source.bundle.hashes) - {self.source.bundle.main})

    @property
    def entry(self) -> Any:
        """The function, class, object or `Compiled` that plays."""
        return self._loaded.entry

    @property
    def compiled(self) -> bool:
        return isinstance(self.entry, Compiled)

    @property
    def description(self) -> str:
        """The file's docstring, or else its function's or class's."""
        own = None if self.compiled else self.entry.__doc__
        return inspect.cleandoc(self._loaded.doc or own or "")

    def running(self) -> AbstractContextManager[None]:
        """Hold this while its Python runs, so that it can import the files beside it."""
        return self._loaded.running()

    def prepare(self) -> None:
        """Compile it now, if it is a compiled policy, so that a fault is reported as one line."""
        if self.compiled and not self.entry.choose.signatures:
            try:
                with self.running():
                    self.entry.choose.compile(CHOOSE)
            except Exception as error:  # Numba raises many kinds
                raise InputError(
                    f"policy {self.name} does not compile: {describe_compile_fault(error)}; "
                    "mend its choose(view, mind), using only what Numba supports"
                ) from error

    @cached_property
    def needs_guard(self) -> bool:
        """Whether a compiled policy's view must be guarded. Tests hold the shipped ones to that."""
        self.prepare()
        return not (self.shipped or only_reads(self.entry.choose))

    def start(self) -> Chooser:
        """Make a chooser for one hand."""
        self.prepare()
        return start_chooser(self.entry, self.params)


class HasChoose(Protocol):
    def choose(self, view: View, /) -> object: ...


#: What `--policy` takes; a function, class or object that plays; or a policy already loaded.
PolicyLike = str | os.PathLike[str] | Callable[..., object] | HasChoose | Compiled | Policy


#: The users' policy files that this process has run.
USERS_FILES: set[Path] = set()


def load_policy(spec: PolicyLike, name: str | None = None) -> Policy:
    """Load `NAME` or `FILE.py`, either with `:key=value,key=value`, or take an object."""
    if isinstance(spec, Policy):
        return spec
    if not isinstance(spec, str | os.PathLike):
        return _load_object(spec, name)
    target, settings = split_spec(os.fspath(spec))
    path = find_policy(target)
    policy = (_load_shipped if is_shipped(path) else _load_file)(path, settings, name)
    for file in policy._loaded.stamps:
        protect(file, f"part of the policy {policy.name}")
    return policy


def base_name(policy: Policy) -> str:
    """Return a policy's name without its parameters."""
    return policy.name.partition(":")[0]


def with_params(policy: Policy, changes: Mapping[str, Parameter]) -> Policy:
    """Return the policy with other values for some parameters, named as by `--policy`."""
    if not changes:
        return policy
    params = {**policy.params, **changes}
    settings = format_settings(changes, dict.fromkeys(changes)).removeprefix(":")
    name = f"{policy.name}{',' if ':' in policy.name else ':'}{settings}"
    if policy.spec:
        target, given = split_spec(policy.spec)
        other = load_policy(f"{target}:{given},{settings}")
        return other if base_name(other) == base_name(policy) else replace(other, name=name)
    other = replace(policy, name=name, params=params)
    _try_settings(other, policy.name, settings)
    return other


def _try_settings(policy: Policy, name: str, settings: str) -> None:
    """Report before play any value that the policy refuses. A class is made once to find out."""
    for key, (low, high) in (
        policy.entry.ranges.items() if isinstance(policy.entry, Bounded) else ()
    ):
        if not low <= float(policy.params[key]) <= high:
            raise InputError(
                f"policy {name} refuses {settings}; give {key} a value from {low:g} to {high:g}"
            )
    if settings and inspect.isclass(policy.entry):
        try:
            with policy.running():
                policy.start()
        except Exception as error:
            raise InputError(
                f"policy {name} refuses {settings}: {describe_fault(error)}; give other values"
            ) from error


def _load_file(path: Path, settings: str, label: str | None) -> Policy:
    name, shipped = policy_name(path), is_shipped(path)
    real = path if shipped else path.parent.resolve() / path.name
    source = read_source(path)
    if not shipped:
        USERS_FILES.add(real)
    loaded = run_file(real, source)
    defaults = _defaults(loaded.entry, path.name)
    params = parse_settings(name, settings, defaults)
    suffix = format_settings(params, defaults)
    policy = Policy(
        name=label or name + suffix,
        spec=(name if shipped else str(path)) + suffix,
        params=params,
        source=file_source(real, source, loaded, params),
        shipped=shipped,
    )
    vars(policy)["_loaded"] = loaded
    _try_settings(policy, name, suffix[1:])
    return policy


#: Like the rest of the package, these stay as this process first found them.
_load_shipped = cache(_load_file)


def _load_object(entry: Any, label: str | None) -> Policy:
    if not (callable(entry) or hasattr(entry, "choose")):
        raise InputError(
            f"{quoted(entry)} is no policy; give a name such as 'greedy', a file, a function of "
            "the view, or a class with a method choose(self, view)"
        )
    name = label or _name_of(entry)
    params = _defaults(entry, name)
    return Policy(name=name, spec="", params=params, source=object_source(entry, name))


def _name_of(entry: Any) -> str:
    if isinstance(entry, partial):
        given = {key: v for key, v in entry.keywords.items() if isinstance(v, Parameter)}
        return _name_of(entry.func) + format_settings(given, dict.fromkeys(given))
    named = entry.choose if isinstance(entry, Compiled) else getattr(entry, "__self__", entry)
    return str(getattr(named, "__name__", type(named).__name__)).strip("<>")


def _defaults(entry: Any, name: str) -> dict[str, Parameter]:
    """A policy's parameters are its arguments that default to a number, a truth value or text."""
    if isinstance(entry, Compiled):
        return dict(entry.defaults)
    is_class = inspect.isclass(entry)
    try:
        if is_class and not hasattr(entry, "choose"):
            raise TypeError("the class has no method choose")
        signature = inspect.signature(entry if is_class else getattr(entry, "choose", entry))
        signature.bind(*([] if is_class else ["view"]))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"the policy {name} cannot be called: {error}; choose takes the view, "
            "and every other argument needs a default"
        ) from error
    arguments = list(signature.parameters.values())[0 if is_class else 1 :]
    return {arg.name: arg.default for arg in arguments if isinstance(arg.default, Parameter)}

"""Find policies by name. This module imports nothing heavy."""

from pathlib import Path

from casino.support.errors import InputError, quoted, suggest

_PACKAGE = Path(__file__).parents[1]
#: A wheel carries the shipped policies inside the package; a checkout has them beside it.
SHIPPED = (
    _PACKAGE / "_policies" if (_PACKAGE / "_policies").is_dir() else _PACKAGE.parent / "policies"
)
SHIPPED_NAMES = (
    "basic",
    "counter",
    "expert",
    "foundation-only",
    "greedy",
    "human",
    "random",
    "reserve-first",
    "waste-first",
)


def is_shipped(path: Path) -> bool:
    """Whether a file is a shipped policy. In a checkout, users' files share their folder."""
    return path.parent == SHIPPED and policy_name(path) in SHIPPED_NAMES


def policy_name(path: Path) -> str:
    return path.stem.replace("_", "-")


def available_policies() -> dict[str, Path]:
    """List the shipped policies, then those in ./policies. A shipped name always means ours."""
    found: dict[str, Path] = {}
    for folder in (SHIPPED, Path("policies").absolute()):
        for path in sorted(folder.glob("[!_.]*.py")):
            found.setdefault(policy_name(path).lower(), path)
    return found


def find_policy(name_or_path: str) -> Path:
    """Return the file of a policy that is given by name or by path."""
    path = Path(name_or_path)
    if path.suffix.lower() == ".py":
        return Path(name_or_path).expanduser().absolute()
    known, name = available_policies(), name_or_path.lower().replace("_", "-")
    if name not in known:
        raise InputError(
            f"there is no policy named {quoted(name_or_path)}; {suggest(name, known)}"
            + (" (a file's name must end in .py)" if len(path.parts) > 1 else "")
        )
    return known[name]

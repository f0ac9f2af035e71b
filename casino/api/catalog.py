"""The rules and the policies that there are, and starting a new policy."""

import ast
from pathlib import Path
from typing import TYPE_CHECKING

from casino.api.shown import Answer, Json
from casino.explain import PRESET_NOTES, explain
from casino.inputs.rules import RulesLike, as_rules
from casino.policy.catalog import available_policies, is_shipped, policy_name
from casino.policy.template import write_policy
from casino.report.model import Cell, Facts, Lines, Paragraph, Table
from casino.rules import PRESETS, Rules, spell_options

if TYPE_CHECKING:
    from casino.policy.loading import PolicyLike


def list_rules() -> Answer:
    rows = [
        [Cell(name), Cell(PRESET_NOTES.get(name, "")), Cell(spell_options(options))]
        for name, options in PRESETS.items()
    ]
    blocks = (
        Table("", ["Name", "Game", "Differs from canfield"], rows, listing=True),
        Paragraph("'casino rules NAME' explains a game; --set KEY=VALUE changes any option."),
    )
    return Answer({"presets": [_rules(Rules.preset(name)) for name in PRESETS]}, blocks, "presets")


def describe_rules(rules: RulesLike = "canfield") -> Answer:
    """One game in plain sentences."""
    document = _rules(game := as_rules(rules))
    blocks = (
        Lines([": ".join(filter(None, [game.name, document["summary"]]))], heading=True),
        Facts([("-", sentence) for sentence in document["explanation"]]),
        Paragraph(f"Options: {spell_options(game.to_dict())}"),
    )
    return Answer(document, blocks)


def _rules(game: Rules) -> Json:
    return {
        "name": game.name,
        "summary": PRESET_NOTES.get(game.name),
        "rules": game.to_dict(),
        "explanation": explain(game),
    }


def list_policies() -> Answer:
    """The shipped policies and those in ./policies. None of them is run."""
    listed: list[Json] = [
        {"name": name, "summary": _idea(path), "shipped": is_shipped(path), "path": str(path)}
        for name, path in available_policies().items()
    ]
    rows = [
        [Cell(p["name"]), Cell("shipped" if p["shipped"] else "./policies"), Cell(p["summary"])]
        for p in listed
    ]
    blocks = (
        Table("", ["Name", "From", "Idea"], rows, listing=True),
        Paragraph("'casino policies NAME' describes one; 'casino policies new NAME' starts one."),
    )
    return Answer({"policies": listed}, blocks, "policies")


def _idea(path: Path) -> str:
    """The first paragraph of the file's docstring."""
    try:
        text = ast.get_docstring(ast.parse(path.read_bytes())) or ""
    except (OSError, SyntaxError, ValueError):
        return "(cannot be read; 'casino policies check' says why)"
    return " ".join(text.split("\n\n")[0].split())


def describe_policy(policy: "PolicyLike") -> Answer:
    from casino.policy.loading import load_policy  # imports Numba

    loaded = load_policy(policy)
    document = {
        "name": loaded.name,
        "description": loaded.description,
        "params": dict(loaded.params),
        "compiled": loaded.compiled,
        "path": loaded.path and str(loaded.path),
        "files": loaded.other_files,
        "source_hash": loaded.source_hash,
    }
    facts = [f"Parameters: {spell_options(loaded.params, ',') or 'none'}"]
    facts += [f"File: {loaded.path}"] if loaded.path else []
    facts += [f"Also made of: {', '.join(loaded.other_files)}"] if loaded.other_files else []
    blocks = (
        Lines([f"{loaded.name} ({'compiled' if loaded.compiled else 'plain Python'})"]),
        Lines((loaded.description or "It has no docstring to describe it.").splitlines()),
        Lines(facts),
    )
    return Answer(document, blocks)


def new_policy(name: str, *, compiled: bool = False) -> Answer:
    """Write a working policy into ./policies, to edit into your own."""
    path = write_policy(name, compiled=compiled)
    name = policy_name(path)
    lines = [
        f"Wrote {path}. Edit it, then:",
        f"  casino policies check {name}",
        f"  casino simulate --policy {name} --policy greedy",
    ]
    return Answer({"name": name, "path": str(path.absolute())}, [Lines(lines)])

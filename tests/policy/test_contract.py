"""The contract suite: every shipped policy keeps it, and each of its checks can fail."""

import re
from textwrap import dedent

import pytest

from casino import Rules
from casino.game.rules import PRESETS
from casino.policy.catalog import SHIPPED, available_policies
from casino.policy.contract import CHECKS, check_policy
from casino.policy.loading import load_policy

COMPILED = "from casino.policy.compiled import *\n@compiled\ndef choose(view, mind):\n"


@pytest.mark.parametrize(
    "name", [name for name, path in available_policies().items() if path.parent == SHIPPED]
)
def test_every_shipped_policy_keeps_the_contract_on_every_preset(name):
    policy, hands = load_policy(name), 2
    if "effort" in policy.params:
        policy, hands = load_policy(f"{name}:effort=0.05"), 1
    verdicts = check_policy(policy, map(Rules.preset, PRESETS), range(hands))
    assert [verdict for verdict in verdicts if verdict.result != "passed"] == []
    assert len(verdicts) == (6 if policy.compiled else 4)


BREACHES = {
    "an illegal move": ("legal", "deal 0 at move 1.*illegal", "def choose(view): return '99'"),
    "an exception": ("legal", "ZeroDivisionError.*line 1", "def choose(view): return 1 / 0"),
    "circles": ("ends", r"\.\.\. d d d", "def choose(view): return 'd'"),
    "randomness of its own": (
        "repeats",
        "second playing",
        """
        import random
        stream = random.Random(0)
        def choose(view):
            return stream.choice(view.legal_moves()) if view.stock else None
        """,
    ),
    "memory of other hands": (
        "repeats",
        "second playing",
        """
        met = set()
        def choose(view):
            new = str(view) not in met
            met.add(str(view))
            return "d" if new and view.stock else None
        """,
    ),
    "a look at the stock": (
        "fair",
        "unseen cards shuffled",
        """
        import sys
        def choose(view):
            pack = sys._getframe(1).f_locals["hand"].pack
            return "d" if view.stock and pack[-len(view.stock)].rank > 2 else None
        """,
    ),
    "a late look at the reserve": (
        "fair",
        "unseen cards shuffled",
        """
        import sys
        def choose(view):
            pack = sys._getframe(1).f_locals["hand"].pack
            return "d" if view.stock or (view.pass_number == 1 and pack[0].red) else None
        """,
    ),
    "a changed view": ("read-only", "changed", COMPILED + " view.cards_home = 52\n return STOP"),
    "a note left for the next hand": (
        "batch",
        "at full speed",
        COMPILED
        + """
        if mind.moves[1000] < 100:
            mind.moves[1000] += 1
            return move(WASTE, HOME) if waste_bit(view) & view.wanted_home else DRAW
        return STOP
        """,
    ),
}


@pytest.mark.parametrize("breach", BREACHES)
def test_each_check_can_fail(tmp_path, breach):
    check, detail, source = BREACHES[breach]
    path = tmp_path / "rogue.py"
    path.write_text(dedent(source), encoding="utf-8")
    verdicts = check_policy(load_policy(str(path)), [Rules()], range(5))
    (failed,) = [verdict for verdict in verdicts if verdict.result == "failed"]
    assert failed.check == check
    assert re.search(f"^under canfield, .*{detail}", failed.detail)
    if check in ("legal", "read-only"):
        assert {verdict.result for verdict in verdicts} == {"failed", "skipped"}


def failures(tmp_path, source, rules):
    (path := tmp_path / "rogue.py").write_text(dedent(source), encoding="utf-8")
    verdicts = check_policy(load_policy(str(path)), [rules], range(5))
    return {verdict.check: verdict.detail for verdict in verdicts if verdict.result == "failed"}


def test_a_look_under_a_packets_top_is_unfair_only_where_that_is_hidden(tmp_path):
    source = """
        import sys
        def choose(view):
            covered = sys._getframe(1).f_locals["hand"].pack[18 : 18 + len(view.waste)][-2:-1]
            return "d" if view.stock and all(card.rank > 3 for card in covered) else None
    """
    assert failures(tmp_path, source, Rules()) == {}
    assert list(failures(tmp_path, source, Rules(packet="top"))) == ["fair"]


def test_a_fault_that_needs_fees_is_found_and_names_the_wager(tmp_path):
    source = "def choose(view): return '99' if view.paytable.redeal_fee_cents else None"
    detail = failures(tmp_path, source, Rules())["legal"]
    assert re.search("^under canfield --paytable '.*redeal_fee=5.*watch .*redeal_fee=5", detail)


def test_no_check_lacks_a_breach():
    assert {check for check, _, _ in BREACHES.values()} == set(CHECKS)

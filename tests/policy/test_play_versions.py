"""Each play version is held to its moves on fixed deals."""

import numpy as np
import pytest

from casino import Bot, Hand, Paytable, Rules, load_paytable
from casino.jit.fingerprint import digest
from casino.policy import compiled, identity, plans
from casino.policy.catalog import SHIPPED_NAMES
from casino.policy.identity import PLAY_VERSIONS
from casino.policy.loading import load_policy
from casino.search.solver import solve
from casino.simulation.fair_sample import sample
from casino.stats.runs import SolverLimits

#: Named here, so that a new preset changes no answer.
GAMES = """canfield casino demon american demon-limited superior-demon thirteen-up storehouse
superior selective rainbow chameleon variegated klondike klondike-1911
vegas""".split()  # noqa: SIM905
PRIZE = Paytable(clear_pays_cents=500_00)

#: Add a line for a new version. Never change one: ledgers hold runs that were played so.
PLAYED = {
    ("random", 1): "a6753bb6fa4d6e85",
    ("foundation-only", 1): "cc9549f8a6e00cec",
    ("greedy", 1): "4886750c997dba09",
    ("reserve-first", 1): "272b5874c2c9acf9",
    ("waste-first", 1): "99683cc2e2e977aa",
    ("basic", 1): "275fe03c4104c5c9",
    ("human", 1): "ec8ff83840dc025e",
    ("counter", 1): "6839c7ad4bd4c2b3",
    ("counter", 2): "d5cadfc15601336f",
    ("counter", 3): "3b1da85d89086c40",
    ("counter", 4): "3fd0d2b31df0303e",
    ("counter", 5): "117d17b6393e975f",
    ("counter", 6): "cd92d1f2567a7306",
    ("expert", 1): "d084ee4a9babfc93",
    ("expert", 2): "0a9bebe645d49f5a",
    ("expert", 3): "3673af610e425407",
    ("expert", 4): "16e1717a101473b5",
    ("expert", 5): "bac344c223635433",
    ("expert", 6): "0fc4a5f63cf96819",
    ("solver", 1): "e4efc26b11510bb7",
    ("solver", 2): "33cc31969a6bc4b0",
    ("fair ceiling", 1): "8823feac97bfe82d",
    ("fair ceiling", 2): "a169263ced2f0883",
    ("referee", 1): "379112a24f095d26",
    ("kit", 1): "6391198a0b5137a4",
    ("kit", 2): "3905ebd17cf5d167",
}


def hands(deals, games=GAMES, paytable=None):
    return [Hand(game, deal, paytable) for game in games for deal in range(deals)]


def policy_moves(name):
    if name == "basic":
        return [list(map(Bot(f"basic:tracking={on}").play, hands(8))) for on in (False, True)]
    if name not in ("counter", "expert"):
        return list(map(Bot(name).play, hands(8)))
    hidden = hands(2, ["canfield packet=top"]) + hands(2, ["bsd"], load_paytable("bsd"))
    if name == "counter":
        return list(map(Bot(name).play, hands(8) + hidden))
    hasty = map(Bot("expert:effort=0.02").play, hands(1, paytable=PRIZE) + hidden)
    usual = map(Bot(name).play, hands(2, ["canfield", "casino", "klondike"]))
    return [*hasty, *usual, Bot("expert:effort=1.5").play(Hand("canfield", 2))]


def solver_lines():
    found = [solve(hand, budget=20_000, memory_mb=64) for hand in hands(2)]
    found += [solve(hand, budget=20_000, memory_mb=64, winnable=True) for hand in hands(1)]
    return [(best.cards, best.upper, best.moves) for best in found]


def fair_drops():
    limits = SolverLimits(budget=320_000, memory=64)
    samples = [
        sample(Rules.preset(game), PRIZE, deal, 16, limits, None)
        for game in ("casino", "klondike", "canfield")
        for deal in range(3)
    ]
    return [(list(each.card_drops), list(each.cent_drops), each.loose) for each in samples]


def views():
    """Along random play."""
    for hand in hands(1):
        for _ in range(20):
            if moves := hand.legal_moves():
                hand.play((view := hand.view()).random.choice(moves))
                yield view


def view_answers():
    return [
        (view.legal_moves(), view.safe_moves(), view.unseen, view.stock, view.sample(1).pack)
        for view in views()
    ]


def kit_answers():
    answers, trials = [], plans.Trials()
    for hand in hands(1, ["canfield", "casino", "klondike"]):
        view = hand.view()
        worlds = plans.sample_worlds(view, 3)
        found = plans.Planner(200).candidates(view.table, 4)
        answers += [worlds, *trials.search(view.table, found, worlds, 500)]
        answers += [trials.play_out(view.table, found, worlds)]
        answers += [compiled.search(view.table, worlds[0], 500)]
        answers += [compiled.play_out(view.table.copy(), worlds[0])]
    return [np.asarray(answer).tolist() for answer in answers]


OTHERS = {
    "solver": solver_lines,
    "fair ceiling": fair_drops,
    "referee": view_answers,
    "kit": kit_answers,
}


@pytest.mark.parametrize("name", [*SHIPPED_NAMES, *OTHERS])
def test_a_play_version_always_plays_alike(name):
    played = digest(repr(OTHERS[name]() if name in OTHERS else policy_moves(name)))[:16]
    version = PLAY_VERSIONS[name]
    assert played == PLAYED.get((name, version)), (
        f"{name} does not play as its version {version} did. If that is meant, raise its number in "
        f"{identity.__name__}.PLAY_VERSIONS, and add the new version to PLAYED as {played!r}"
    )


def test_a_new_version_changes_the_identity_of_just_what_may_play_by_it(monkeypatch, written):
    def identities():
        return {
            "counter": identity.shipped_identity("counter"),
            "solver": identity.solver_identity(fair=False),
            "fair": identity.solver_identity(fair=True),
            "plain": written("def choose(view): pass").source_hash,
            "imports": written("import casino\ndef choose(view): pass").source_hash,
            "function": load_policy(lambda view: None).source_hash,
            "calls": load_policy(lambda view: Bot("counter").choose(view)).source_hash,
        }

    before = identities()
    for name, changed in {
        "counter": {"counter", "imports", "calls"},
        "solver": {"solver", "fair", "imports", "calls"},
        "fair ceiling": {"fair"},
        "referee": {"plain", "imports", "function", "calls"},
    }.items():
        with monkeypatch.context() as patch:
            patch.setitem(PLAY_VERSIONS, name, PLAY_VERSIONS[name] + 1)
            assert {key for key, now in identities().items() if now != before[key]} == changed


def test_objects_of_ours_that_a_function_holds_are_part_of_it():
    def holding(thing):
        return load_policy(lambda view: thing).source_hash

    def things():
        bots = map(Bot, ["greedy", "waste-first", "waste-first:lead=2"])
        kit = [compiled.height, compiled.face_up]
        return [*bots, *kit, Rules(), Rules(draw=1), Hand("casino", 1), Hand("casino", 2)]

    identities = list(map(holding, things()))
    assert identities == list(map(holding, things()))
    assert len(set(identities)) == len(identities)

import re
import signal

import pytest

from casino import Hand, Rules
from casino.engine.shuffle import deal_pack
from casino.game.cards import format_pack
from casino.simulation.run import Simulation

SOLVE = ("solve", "--rules", "casino", "--budget", "20k")


def replayed(rules, deal, moves):
    hand = Hand(rules, deal)
    for move in moves:
        hand.play(move)
    return hand.cards_home


def test_one_deal_shows_moves_that_reach_its_count_and_is_not_recorded(casino, ledger_path):
    status, out, _ = casino(*SOLVE, "--deal", 7)
    verdict, moves = out.split("Moves:")
    moves = re.sub(r"turn (\d+) times", lambda turns: "d " * int(turns[1]), moves)
    moves = moves.replace("turn once", "d").replace("turn twice", "d d").replace(",", "")
    cards = replayed(Rules.preset("casino"), 7, moves.split())
    assert (status, ledger_path.exists()) == (0, False)
    assert f"{cards} cards can go home, and no more" in " ".join(verdict.split())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--deal", 7000], "the best net result is -$13. Stop at once, with $13 paid"),
        (["--deal", 7007], "is +$168. It pays $260 for 52 cards, on an outlay of $92, with 8"),
        (["--deal", 7005], "the search gives only a bound, that no line nets more than +$"),
        (["--deal", 7007, "--winnable"], "all 52 cards can go home. Moves:"),
    ],
)
def test_under_fees_it_gives_the_best_net_result_or_only_a_bound(casino, options, words):
    _, out, _ = casino("solve", "--rules", "bsd", "--paytable", "bsd", "--budget", "50k", *options)
    assert words in " ".join(out.split())


def test_a_range_lists_every_deal_and_records_their_tallies(casino, recorded):
    document = casino(*SOLVE, "--hands", 40, "--seed", 1, "--jobs", 3, "--json").json
    deals, [run] = document["deals"], recorded()
    assert [deal["deal"] for deal in deals] == list(range(10**10, 10**10 + 40))
    assert all(
        replayed(run.rules, d["deal"], d["moves"]) == d["cards"] <= d["upper"] for d in deals
    )
    for tally, key in zip(run.tallies, ("cards", "upper"), strict=True):
        assert tally.histogram == tuple(sum(d[key] == n for d in deals) for n in range(53))
    assert (run.command, document["run"]) == ("solve", run.id)
    assert casino(*SOLVE, "--hands", 40, "--seed", 1, "--jobs", 1, "--json").json["deals"] == deals


def test_undecided_deals_are_kept(casino):
    document = casino(
        "solve", "--winnable", "--budget", 1, "--hands", 9, "--seed", 1, "--json"
    ).json
    undecided = sum(deal["cards"] < 52 == deal["upper"] for deal in document["deals"])
    assert document["hands"] == 9
    assert document["ceiling"]["undecided"] == undecided > 0


@pytest.fixture
def packs(tmp_path, casino, monkeypatch):
    """A file of packs, on which run 1 was interrupted."""
    path = tmp_path / "packs.txt"
    path.write_text("\n".join(format_pack(deal_pack(n)) for n in range(30)), encoding="utf-8")
    count = Simulation.count
    with monkeypatch.context() as patch:
        patch.setattr(
            Simulation, "count", lambda *args: (count(*args), signal.raise_signal(signal.SIGINT))
        )
        result = casino(*SOLVE, "--packs", path, "--json")
    assert (result.status, result.json["complete"], len(result.json["deals"])) == (130, False, 1)
    assert "casino solve --resume 1" in result.err
    return path


def test_an_interrupted_solve_resumes(casino, packs):
    assert "casino solve --resume 1" in casino("simulate", "--resume", 1).err
    resumed = casino("solve", "--resume", 1, "--json").json
    whole = casino(*SOLVE, "--packs", packs, "--json").json
    assert (resumed["ceiling"], resumed["deals"]) == (whole["ceiling"], whole["deals"][1:])
    again = casino("solve", "--resume", 1, "--json")
    assert (again.status, again.json["deals"], again.json["hands"]) == (0, [], 30)


def test_changed_packs_do_not_resume(casino, packs):
    packs.write_text("\n".join(format_pack(deal_pack(n + 1)) for n in range(30)), encoding="utf-8")
    status, _, err = casino("solve", "--resume", 1)
    assert status == 2
    assert "have changed" in err


@pytest.mark.parametrize("args", ["--deal 1 --hands 2", "--deal -1", "--budget 0", "--memory lots"])
def test_bad_input_gets_one_line(casino, args):
    status, out, err = casino("solve", "--json", *args.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert args.split()[0] in err

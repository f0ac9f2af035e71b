import csv
import io
import json
from pathlib import Path

import pytest

from casino import Hand, Paytable, Rules
from casino.game.paytable import WAGERS
from casino.policy.loading import load_policy
from casino.policy.runner import play_hand
from casino.search.best_net import solve_for
from casino.support.outputs import Format

CASINO = Rules.preset("casino")


def play(ledger, name, deal, rules=CASINO, price=50_00, mode="staked", settle=True):
    """One hand, played as `greedy` plays it."""
    record = ledger.hands.start(name, rules, Paytable(price_cents=price), deal, mode=mode)
    hand = Hand(rules, deal)
    list(play_hand(load_policy("greedy"), hand, "test"))
    record = ledger.hands.save(record, hand.moves)
    return ledger.hands.settle(record) if settle else record


def data(report, *words):
    return json.loads(report("--format", "json", "--out", "-", *words))


def test_twenty_hands_are_too_early_to_tell(ledger, report):
    played = [play(ledger, "ada", deal, price=50_00 + 200 * (deal > 14)) for deal in range(20)]
    other = play(ledger, "bob", 1)
    play(ledger, "ada", 2, mode="practice")
    found = data(report, "--player", "ADA", "--compare", "0")
    net = sum(hand.net_cents for hand in played) / 100
    assert (found["player"], found["hands"], found["net"]) == ("ada", 20, net)
    assert "too early to tell" in found["finding"]
    assert [(r["paytable"]["price"], r["hands"]) for r in found["results"]] == [(50, 15), (52, 5)]
    assert found["bankroll"][-1]["balance"] == 1000 + net
    assert found["house"]["net"] == -net
    assert found["house_with_all_players"]["net"] == -net - other.net_cents / 100


def test_a_few_hands_get_a_few_lines_and_no_histogram(ledger, report, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for deal in range(3):
        play(ledger, "ada", deal, price=50_00 + 100 * deal)
    words = ["--player", "ada", "--compare", "0"]
    brief, full = report(*words), report(*words, "--full")
    assert len(brief.splitlines()) <= 20
    assert " ".join(full.split()).count("too early to tell") == 1
    assert ("The house's books" in brief, "The house's books" in full) == (False, True)
    assert report(*words, "--format", "html", "--out", "-").count("<svg") == 1


def test_the_report_counts_the_real_outlay(ledger, report):
    rules, bsd = Rules.preset("bsd"), WAGERS["bsd"]
    for deal, turns in ((0, 0), (1, 1), (13, 26)):  # $13, $13, and $62 which wins $5
        record = ledger.hands.start("ada", rules, bsd, deal)
        ledger.hands.settle(ledger.hands.save(record, ["d"] * turns))
    words = ["--player", "ada", "--compare", "1", "--review", "0"]
    found = data(report, *words)
    (game,), (deal,) = found["results"], found["luck_and_skill"]["deals"]
    assert (found["net"], game["net"], found["house"]["stakes"]) == (-83, -83, 88)
    assert game["house_edge"]["value"] == pytest.approx(1 - 5 / 88)
    assert game["outlay"]["value"] == pytest.approx(88 / 3)
    assert found["ev"]["low"] < -62  # a hand may cost more than any so far
    hand = Hand(rules, 13, bsd)
    list(play_hand(load_policy("greedy"), hand, "test"))
    nets = deal["net"]
    assert (nets["own"], 100 * nets["greedy"]) == (-57, bsd.net(hand.outcome, 1))
    best = solve_for(Hand(rules, 13), bsd).found
    assert nets["expert"] <= nets["solver"] == bsd.net(best, 1) / 100
    full = " ".join(report(*words[:2], "--compare", "0", "--full").split())
    assert "$88 $5 $917" in full and "Outlay and winnings" in full


def test_a_date_range_includes_both_days(ledger, report):
    day = str(play(ledger, "ada", 1).settled.date())
    words = ["--player", "ada", "--compare", "0"]
    assert data(report, *words, "--since", day, "--until", day)["hands"] == 1
    assert data(report, *words, "--until", "2000-01-01")["hands"] == 0
    assert "has settled no staked hand from 9999-12-31" in report(*words, "--since", "9999-12-31")


def test_luck_against_skill_never_touches_an_open_hand(ledger, report):
    played = [play(ledger, "ada", deal) for deal in range(3)]
    play(ledger, "ada", 987654321, settle=False)
    found = data(report, "--player", "ada", "--compare", "2")
    split = found["luck_and_skill"]
    assert split["skill"] == 0  # she played just as greedy does
    assert split["greedy_expects"]["value"] == pytest.approx(3 * (5 * 9.03 - 50), abs=0.6)
    greedy = split["greedy_expects"]["value"] + split["deal_quality"]["value"]
    assert greedy == pytest.approx(found["net"])
    assert [deal["hand"] for deal in split["deals"]] == [hand.id for hand in played[1:]]
    for deal in split["deals"]:
        assert deal["cards"] == deal["greedy"]
        assert max(deal["greedy"], deal["expert"]) <= deal["solver"] <= deal["solver_upper"]
    assert found["house"]["open_stakes"] == 50
    assert "the latest 1 of 3 hands" in " ".join(
        report("--player", "ada", "--compare", "1").split()
    )


@pytest.mark.parametrize("name", ["<script>", "=1+1", "[red]", "../a|b"])
def test_a_name_stays_text_and_out_of_the_path(name, ledger, report):
    play(ledger, name, 1)
    words = ["--player", name, "--compare", "0"]
    texts = {form: report(*words, "--format", form, "--out", "-") for form in Format}
    assert f"{name} is " in texts["table"]
    assert json.loads(texts["json"])["player"] == name
    assert "<script" not in texts["html"] + texts["markdown"]
    assert "a|b" not in texts["markdown"]
    assert not any(c.startswith("=") for row in csv.reader(io.StringIO(texts["csv"])) for c in row)
    report(*words, "--format", "csv")
    (file,) = Path("reports").iterdir()
    assert file.name.startswith("player-")

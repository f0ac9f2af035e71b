import csv
import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import replay
import study
from generator import sample_rows
from generator.game_findings import findings
from generator.narrative import Study
from generator.plan import CANDIDATES, CANFIELD, CASINO, FAST, HOYLE, KLONDIKE, PLAN, PROOF
from generator.tally_files import TallyFile

import casino
from casino import Paytable, Rules
from casino.cli.app import run
from casino.policy.identity import PLAY_VERSIONS
from casino.report.render_markdown import markdown
from casino.stats.analysis import analyse
from casino.stats.runs import FairTally
from tests.synthetic_runs import hands, run_of

TRIAL = ["--rules", "casino", "--part", "fast", "--jobs", "1", "--out", "trial", "--scale"]


def tally_file(folder, name):
    return TallyFile(folder, next(piece for piece in PLAN if piece.name == name))


def made_up(rules, typical, drop):
    """A game's pieces. Seeing every card is worth 4 cards more than `expert` makes."""
    cards = np.minimum(hands(4000, clear=0.001, typical=typical), 48)
    policies = dict.fromkeys(FAST, np.maximum(cards - 1, 1)) | {"expert": cards}
    counts = Counter(np.tile(cards + 4, 50).tolist())
    fair = FairTally(worlds=64, all_seeing=counts, card_drops={int(1024 * drop): 4000})
    return {
        "fast": run_of(dict.fromkeys(FAST, policies["greedy"]), rules=rules),
        "slow": run_of(policies, rules=rules),
        "fair": run_of({}, found=cards + 4, rules=rules, fair=fair),
    }


def written(casino=(8, 1), hoyle=(8, 1)):
    games = {CASINO: casino, HOYLE: hoyle, KLONDIKE: (8, 1), CANFIELD: (14, 1)}
    runs = [run for rules, shape in games.items() for run in made_up(rules, *shape).values()]
    return markdown(Study(runs).report(), None).replace("\\$", "$")


def test_the_answer_follows_the_tallies():
    safe, open_at_50, beaten = written((8, 3)), written((8, 1.9)), written((14, 1))
    assert "\nNot if the stock" in safe
    assert "and so at both $50 and $52" in safe
    assert "95% sure" not in open_at_50
    assert "\nNot by us, if the stock" in open_at_50
    assert "and so at $52. At $50 the question is open." in open_at_50
    assert "\nYes, even if the stock" in beaten
    assert "at $52, our best player loses." in safe
    assert "at $52, our best player wins." in written(hoyle=(14, 1))


def test_only_the_lower_limit_is_shown(capsys):
    def limit_of_casino(drop):
        return written((8, drop)).partition("| Which is for |")[2].splitlines()[2]

    assert "| fair play |" in limit_of_casino(3)
    assert "| seeing every card |" in limit_of_casino(0)
    # At canfield its top is the lower, but its estimate is above the other's.
    for game, is_lower in (("casino", True), ("rainbow", False), ("canfield", False)):
        assert run(["report", "--study", game]) == 0
        assert ("\nlimit for fair play" in capsys.readouterr().out) == is_lower
        assert run(["report", "--study", game, "klondike"]) == 0
        assert ("looser" not in capsys.readouterr().out) == is_lower


def test_a_new_price_keeps_the_prize():
    [game] = findings(list(made_up(HOYLE, 8, 1).values()))
    prized = game.at(Paytable(clear_pays_cents=500_00)).priced(52)
    assert prized.game.paytable == Paytable(price_cents=52_00, clear_pays_cents=500_00)


def test_a_win_must_stand_up_to_the_number_of_games():
    runs = made_up(HOYLE, 10, 1)
    [game] = findings(list(runs.values()))
    paid = game["expert"].fair_price
    barely = game.at(Paytable(price_cents=int(100 * paid.low) - 1))
    assert (barely["expert"].ev.sign, barely.verdict) == (1, "open")
    assert game.at(Paytable(price_cents=int(100 * (paid.low - paid.margin)))).verdict == "beaten"


def test_a_run_survives_its_file(tmp_path):
    file = tally_file(tmp_path, "casino-slow")
    for piece in made_up(CASINO, 8, 1).values():
        saved = file.save(piece)
        assert file.load() == saved


def test_it_resumes_keeps_and_redoes(tmp_path, monkeypatch):
    monkeypatch.setattr(study, "write", lambda folder: None)
    file = tally_file(tmp_path / "trial", "casino-fast")
    assert study.main([*TRIAL, "0.00002"]) == 0
    begun = file.save(replace(file.load(), complete=False, confidence=0.9))  # marked, to tell
    assert study.main([*TRIAL, "0.00005"]) == 0
    resumed = file.load()
    assert (begun.hands, resumed.hands, resumed.complete, resumed.confidence) == (20, 50, True, 0.9)

    stamp = file.path.stat().st_mtime_ns
    assert study.main([*TRIAL, "0.00005"]) == 0
    assert file.path.stat().st_mtime_ns == stamp

    edited = json.loads(file.path.read_text(encoding="utf-8"))
    edited["tallies"][0]["source_hash"] = "older"
    file.path.write_text(json.dumps(edited), encoding="utf-8")
    assert study.main([*TRIAL, "0.00005"]) == 0
    afresh = file.load()
    assert (afresh.confidence, afresh.tallies, afresh.joints) == (
        0.95,
        resumed.tallies,
        resumed.joints,
    )


@pytest.mark.parametrize("player", ["solver", "fair ceiling"])
def test_a_ceiling_is_out_of_date_at_a_new_play_version(monkeypatch, player):
    file = tally_file(study.HERE, "vegas-fair")
    kept = file.load()
    assert file.is_current(kept)
    monkeypatch.setitem(PLAY_VERSIONS, player, PLAY_VERSIONS[player] + 1)
    assert not file.is_current(kept)


def test_it_writes_from_the_tallies_alone_and_names_one_that_it_lacks(tmp_path, capsys):
    for rules in CANDIDATES:
        for part, piece in made_up(rules, 8, 1).items():
            tally_file(tmp_path, f"{rules.name}-{part}").save(piece)
    assert study.main(["--no-play", "--out", str(tmp_path)]) == 0
    assert "(study-fair-price.svg)" in (tmp_path / "study.md").read_text(encoding="utf-8")
    assert "only whole piles | " in (tmp_path / "headline.md").read_text(encoding="utf-8")
    assert "<svg" in (tmp_path / "study.html").read_text(encoding="utf-8")
    tally_file(tmp_path, "klondike-fair").path.unlink()
    assert study.main(["--no-play", "--out", str(tmp_path)]) == 1
    assert "no tallies of klondike-fair" in capsys.readouterr().err


def test_the_published_runs_can_be_repriced_without_playing(capsys):
    expert = casino.study("casino")["expert"]
    assert run(["report", "--study", "casino", "--price", "52", "--format=json", "--out=-"]) == 0
    shown = {each["name"]: each for each in json.loads(capsys.readouterr().out)["policies"]}
    assert shown["expert"]["ev"]["value"] == pytest.approx(expert.ev.value - 2)
    assert [game.rules for game in casino.study(["klondike", CASINO])] == [KLONDIKE, CASINO]
    assert casino.study()["canfield"]["greedy"].hands == 1_000_000


@pytest.mark.parametrize(
    ("words", "said"),
    [(["canfield passes=7"], "did not play canfield passes=7"), (["--player", "ann"], "--study")],
)
def test_what_the_study_lacks_gets_one_line(words, said, capsys):
    assert run(["report", "--study", *words]) == 2
    assert said in capsys.readouterr().err


def test_a_sample_is_replayed_from_its_row_and_an_edited_row_is_caught(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(replay, "HERE", tmp_path)
    file = TallyFile(tmp_path, PROOF)
    casino.solve(rules="casino", fair=True, worlds=4, hands=3, seed=1, jobs=1, ledger=file)
    kept = file.load()
    sample_rows.write(kept.fair, tmp_path / "rows.csv")
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text(encoding="utf-8").splitlines()))
    limit = np.mean([float(row["plain_mean"]) - float(row["drop"]) for row in rows])
    assert limit == pytest.approx(analyse([kept]).fair.mean_cards.value, abs=1e-3)
    assert replay.main(["2"]) == 0
    assert f"all_seeing_mean {rows[1]['all_seeing_mean']}" in capsys.readouterr().out

    edited = tuple(row._replace(card_drop=row.card_drop + 1) for row in kept.fair.rows)
    file.save(replace(kept, fair=replace(kept.fair, rows=edited)))
    assert replay.main(["2"]) == 1
    with pytest.raises(SystemExit):
        replay.main(["4"])
    assert "from 1 to 3" in capsys.readouterr().err


def test_the_readme_gives_the_answer_that_the_tallies_do():
    runs = [run for run in study.runs_of_whole_games(study.HERE) if run.rules in CANDIDATES]
    answer = study.headline(Study(runs))
    assert answer in (study.HERE.parent / "README.md").read_text(encoding="utf-8")


def test_every_published_run_is_whole_and_by_todays_players():
    for piece in PLAN:
        file = TallyFile(study.HERE, piece)
        kept = file.load()
        assert (file.is_current(kept), kept.hands) == (True, piece.hands), piece.name


def test_a_trial_cannot_replace_the_published_tallies(capsys):
    with pytest.raises(SystemExit):
        study.main(["--scale", "0.01"])
    assert "scratch folder" in capsys.readouterr().err


def test_the_section_on_people_comes_from_tallies_that_are_not_pooled():
    runs = [run for rules in CANDIDATES for run in made_up(rules, 8, 1).values()]
    text = markdown(Study(runs, study.runs_kept_apart(study.HERE, "people")).report(), None)
    assert "the rates below are assumptions" in text
    assert "from people?" not in written()
    assert "basic" not in list(casino.study("casino"))


def test_bsd_has_its_own_wager_and_expert_beats_both_baselines_there():
    game = casino.study("bsd")
    assert (game.paytable, game["never buying"].ev.value) == (casino.load_paytable("bsd"), -13)
    for baseline in ("always buying", "never buying"):
        assert game.difference("expert", baseline).ev_difference.low > 0
    assert Rules.preset("bsd") not in [each.rules for each in casino.study()]

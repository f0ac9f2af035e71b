import pickle

import pytest

from casino import Hand, InputError, Rules
from casino.policy.loading import load_policy
from casino.policy.parameters import split_spec

TUNABLE = """
def choose(view, depth=2, risk=0.5, bold=False, style="calm"):
    return f"{depth!r} {risk!r} {bold!r} {style!r}"
"""


def answer(policy):
    return policy.start()(Hand(Rules(), 1).view())


def test_parameters_take_the_kind_of_their_default_and_join_the_name(written):
    policy = written(TUNABLE, ":style=wild, bold=Yes,risk=1,depth=1e1")
    assert answer(policy) == "10 1.0 True 'wild'"
    assert policy.name == "mine:depth=10,risk=1,bold=true,style=wild"
    assert load_policy(policy.spec) == policy


def test_a_default_spelled_out_is_the_same_policy():
    assert load_policy("Expert:effort=1.0") == load_policy("expert")
    assert load_policy("foundation_only").spec == "foundation-only"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (":dept=3", "did you mean depth"),
        (":depth=2.5", "write a whole number"),
        (":risk=nan", "write a number"),
        (":bold=maybe", "true or false"),
        (":depth", "KEY=VALUE"),
        (":depth=1,depth=3", "twice"),
    ],
)
def test_bad_parameters_are_refused(written, settings, message):
    with pytest.raises(InputError, match=message):
        written(TUNABLE, settings)


@pytest.mark.parametrize("spec", ["expert:effort=0", "expert:effort=-1", "expert:effort=1e9"])
def test_a_value_that_the_policy_refuses_is_bad_input(spec):
    with pytest.raises(InputError, match=r"effort must be from 0\.001 to 1000"):
        load_policy(spec)


def test_a_drive_letter_does_not_start_the_parameters():
    assert split_spec(r"C:\work\mine.py:depth=3") == (r"C:\work\mine.py", "depth=3")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def choose(view:\n", r"SyntaxError.*line 1 of mine\.py"),
        ("\nimport no_such_thing\n", r"ModuleNotFoundError.*line 2 of mine\.py"),
        ("raise SystemExit(3)\n", "SystemExit"),
        ("def pick(view): ...\n", "has no choose"),
        ("def choose(): ...\n", "cannot be called"),
        ("choose = 3\n", "cannot be called"),
        ("class A:\n  def choose(s, v): ...\nclass B:\n  def choose(s, v): ...\n", "several"),
    ],
)
def test_a_faulty_file_gets_one_line(written, source, message):
    with pytest.raises(InputError, match=message) as refusal:
        written(source)
    assert "\n" not in str(refusal.value)


def test_of_a_family_of_classes_the_last_heir_plays(written):
    family = """
    class Parent:
        def choose(self, view): return "parent"
    class Heir(Parent):
        def choose(self, view): return "heir"
    """
    assert answer(written(family, encoding="utf-8-sig")) == "heir"


def test_a_policy_travels_without_its_file(written):
    policy = written(TUNABLE)
    sent = pickle.dumps(policy)
    policy.path.unlink()
    assert b"pathlib" not in sent  # a Path does not unpickle on another operating system
    assert answer(pickle.loads(sent)) == "2 0.5 False 'calm'"


def test_a_file_in_the_policies_folder_is_found_by_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "policies").mkdir()
    for name in ("my_way", "greedy"):
        (tmp_path / "policies" / f"{name}.py").write_text(TUNABLE, encoding="utf-8")
    assert load_policy("my-way").params["depth"] == 2
    assert load_policy("greedy").compiled
    with pytest.raises(InputError, match="did you mean my-way"):
        load_policy("my-wya")

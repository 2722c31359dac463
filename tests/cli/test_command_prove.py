"""`proofkit prove` and `proofkit.prove`."""

import json
from fractions import Fraction

import pytest
import sympy as sp

import proofkit

REALS = {"s": "real", "t": "real"}
VECTORS = {"q": "int", "f": "real[q]", "g": "real[q]"}

GOALS = [
    ("proved", REALS, [], "s**2 + 9*t**2 >= 6*s*t"),
    ("proved", REALS, ["s > 0"], "log(s) <= s - 1"),
    ("proved", REALS, ["0 < s < t"], "1/t < 1/s"),
    ("proved", REALS, [], "relu(s + t) <= relu(s) + relu(t)"),
    ("proved", REALS, ["log(s) < 5"], "s > 0"),
    ("proved", {}, [], "0.7 + 0.1 == 0.8"),
    ("proved", {}, [], "3.14 < pi < 22/7"),
    ("proved", {"q": "int"}, ["q > 6"], "q >= 7"),
    ("proved", VECTORS, [], "q >= 0"),
    ("proved", VECTORS, ["all(f[r] <= 5 for r in range(q))"], "sum(f[r] for r in range(q)) <= 5*q"),
    ("proved", VECTORS, [], "2*dot(f, g) <= norm(f)**2 + norm(g)**2"),
    ("refuted", REALS, [], "s**2 + 9*t**2 >= 7*s*t"),
    ("refuted", REALS, ["s > 6"], "s >= 7"),
    ("refuted", REALS, [], "sqrt(s**2) == s"),
    ("refuted", REALS, [], "s != 1234567/89"),
    ("refuted", REALS, ["s == pi"], "s < 3"),
    ("refuted", REALS, ["s**2 == 7"], "s < 2"),
    ("refuted", REALS, ["s**2 == s + 1"], "s > 0"),
    ("refuted", {"pi": "real"}, [], "pi > 3"),
    ("refuted", VECTORS, [], "dot(f, g) <= norm(f)**2"),
    ("refuted", VECTORS, ["all(f[r] > 0 for r in range(q))"], "sum(f[r] for r in range(q)) > 0"),
    ("undefined", REALS, [], "(s - 5)/(s - 5) == 1"),
    ("undefined", REALS, ["s >= 0"], "log(s) < s"),
    ("undefined", REALS, [], "sqrt(s) >= 0"),
    ("undefined", REALS, [], "asin(s) < 2"),
    ("undefined", VECTORS, [], "max(abs(f[r]) for r in range(q)) >= 0"),
    ("undefined", VECTORS, [], "f[q]**2 >= 0"),
    ("vacuous", REALS, ["s > t", "t > s + 2"], "s == 11"),
    ("vacuous", REALS, ["sqrt(s) < 0"], "s == 11"),
    ("vacuous", {"q": "int"}, ["4 < q < 5"], "q == 11"),
    ("vacuous", VECTORS, ["norm(f)**2 < 0"], "q == 11"),
]


@pytest.fixture
def prove_file(write, command):
    def prove_file(*goals):
        path = write("".join(json.dumps(goal) + "\n" for goal in goals), "goals.jsonl", prelude="")
        run = command("prove", path, "--json", "--timeout", 30)
        return run.exit_code, [json.loads(line) for line in run.stdout.splitlines()]

    return prove_file


@pytest.mark.parametrize(
    ("verdict", "sorts", "assume", "claim"), GOALS, ids=[" | ".join([*g[2], g[3]]) for g in GOALS]
)
def test_goal(prove_file, verdict, sorts, assume, claim):
    status, (result,) = prove_file({"id": "goal", "vars": sorts, "assume": assume, "claim": claim})
    assert (result["id"], result["verdict"], status) == ("goal", verdict, int(verdict != "proved"))
    if verdict != "vacuous":
        assert result["example" if verdict == "proved" else "witness"].keys() == sorts.keys()


def test_a_file_gets_one_line_a_goal_and_other_keys_are_ignored(prove_file):
    status, results = prove_file(
        {"id": "b", "claim": "2 < 1", "expect": "true"}, {"id": "a", "claim": "1 < 2", "note": "easy"}
    )
    assert [(result["id"], result["verdict"]) for result in results] == [("b", "refuted"), ("a", "proved")]
    assert status == 1 and all("seconds" in result for result in results)


def test_a_witness_is_exact_and_really_fails(prove_file):
    goal = {"vars": VECTORS, "assume": ["q >= 2", "f[0] > 1/3"], "claim": "dot(f, g) <= norm(f)**2"}
    witness = prove_file(goal)[1][0]["witness"]
    f, g = ([Fraction(entry) for entry in witness[name]] for name in "fg")
    assert len(f) == len(g) == int(witness["q"]) >= 2 and f[0] > Fraction(1, 3)
    assert sum(u * v for u, v in zip(f, g, strict=True)) > sum(u * u for u in f)


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        (["s**2 > s", "--assume", "s > t", "--assume", "t >= 1"], 0, "with s > t; t ≥ 1:  s² > s"),
        (["q**2 >= q", "--var", "q:int"], 0, "For q ∈ ℤ"),
        (["q**2 >= q"], 1, "For q ∈ ℝ"),
        (["-s <= abs(s)"], 0, "−s ≤ |s|"),
        (["-h*h > 0"], 1, "refuted"),
        (["-h"], 0, "Usage:"),
        (["s > 0", "--assume", "s**2 == 7"], 1, "at s = -sqrt(7)"),
        (["1/(s - 4)**2 > 0"], 1, "at s = 4"),
        (["s > 0", "--assume", "s < s"], 1, "no point meets the assumptions"),
        (["s < 10**5000 or s > 0"], 0, "proved"),
        (["-s^2 ≤ 0"], 0, "−s² ≤ 0"),
        (["2s > 0"], 2, "needs its `*`"),
        (["s > 0", "--assume", "s = 1"], 2, "equality is written `==`"),
        (["f[0] > 0"], 2, "`f` needs a sort"),
        (["dot(f, f) >= 0"], 2, "`f` needs a sort"),
        (["norm(f) >= 0", "--var", "f:real[q]"], 0, "q ∈ ℤ"),
        (["q > 0", "--var", "q"], 2, "needs a sort"),
        (["q > 0", "--var", "q:int", "--var", "q:real"], 2, "two different sorts"),
        (["missing.jsonl"], 2, "cannot be read"),
        (["goals.jsonl", "--assume", "s > 0"], 2, "a goal file carries its own"),
        (["paper.py"], 2, "use `proofkit check`"),
        (["--jsn"], 2, "No such option"),
    ],
)
def test_a_typed_claim(write, command, args, status, words):
    write("")
    run = command("prove", *args)
    assert run.exit_code == status and words in run.output


def test_a_refuted_claim_is_not_repeated_as_what_fails(command):
    assert "what fails" not in command("prove", "s > 0").stdout
    assert "what fails: s > 0" in command("prove", "s**2 >= 0 and s > 0").stdout


s, q = sp.Symbol("s"), sp.Symbol("q", integer=True)
t = sp.Symbol("t", positive=True)


@pytest.mark.parametrize(
    ("claim", "options", "verdict", "statement"),
    [
        ("s**2 > s", {"assume": "s > 1"}, "proved", "For s ∈ ℝ with s > 1:  s² > s"),
        ("s**2 > s", {"assume": {"s > 1"}}, "proved", "For s ∈ ℝ with s > 1:  s² > s"),
        ("q**2 >= q", {"vars": {"q": "int"}}, "proved", "For q ∈ ℤ:  q² ≥ q"),
        ("q**2 >= q", {"vars": {q: "int"}}, "proved", "For q ∈ ℤ:  q² ≥ q"),
        ("s/s == 1", {}, "undefined", "For s ∈ ℝ:  s/s = 1"),
        (q**2 >= q, {}, "proved", "For q ∈ ℤ:  q² ≥ q"),
        (s**2 >= s, {}, "refuted", "For s ∈ ℝ:  s² ≥ s"),
        (s**2 >= s, {"assume": [s > 1, "s < 2"]}, "proved", "For s ∈ ℝ with s > 1; s < 2:  s² ≥ s"),
        (sp.log(t) < t, {}, "proved", "For t ∈ ℝ with t > 0:  log(t) < t"),
    ],
    ids=str,
)
def test_prove_from_python_shows_what_it_understood(worker, claim, options, verdict, statement):
    result = proofkit.prove(claim, **options)
    assert (result.verdict, result.statement, bool(result)) == (verdict, statement, verdict == "proved")
    assert statement in repr(result)


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        (s == s + 1, {}, "already turned a formula into True or False"),
        (t > 0, {}, "already turned a formula into True or False"),
        (s > 0.5, {}, "float"),
        (s + 1, {}, "expected a formula"),
        (t > 1, {"vars": {"t": "int"}}, "two different sorts"),
        ("s > 0", {"vars": ["s"]}, "`vars` must be"),
        ("s > 0", {"timeout": None}, "time limit"),
        ("s > 0", {"timeout": -1}, "time limit"),
        ("s > 0", {"timeout": float("inf")}, "time limit"),
    ],
    ids=str,
)
def test_prove_from_python_refuses_what_it_cannot_read(worker, claim, options, message):
    with pytest.raises(proofkit.InputError, match=message):
        proofkit.prove(claim, **options)

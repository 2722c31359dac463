"""Formulas and goal files as people type, paste and save them."""

import json

import pytest

from proofkit import InputError
from proofkit.notation.printer import show
from proofkit.read.goal_files import read_goals
from proofkit.read.goal_input import recorded_goal, typed_goal
from proofkit.terms.text import declare, parse

NAMES = declare(dict.fromkeys(["s", "t", "s2", "sq"], "real") | {"q": "int", "f": "real[q]"})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("s^2 + 1", "(s**2) + 1"),
        ("3*s^2/t", "3*(s**2)/t"),
        ("-s^2", "-(s**2)"),
        ("s^t^2", "s**(t**2)"),
        ("s^-t*2", "(s**(-t))*2"),
        ("s^1/2", "(s**1)/2"),
        ("s²", "s**2"),
        ("−s¹² + 1/t³", "-(s**12) + 1/(t**3)"),
        ("s⁻¹·t", "(s**(-1))*t"),
        ("2ˢ⁺¹", "2**(s + 1)"),
        ("sᵗ", "s**t"),
        ("(s − t)² ≥ 0 ≠ f[0]²", "(s - t)**2 >= 0 != f[0]**2"),
        ("s·t×2÷3 ≤ s⋅t", "s*t*2/3 <= s*t"),
        ("s ≤ 0.25 ∧ ¬t ⩾ 1e-3 ∨ s < 1", "s <= 0.25 and not t >= 1e-3 or s < 1"),
        ("ln(s) + arctan(π) + Γ(t)", "log(s) + atan(pi) + gamma(t)"),
        ("\u00a0s\u2009<\r\n  t\u200b  # by design\n + 0.5", "s < t + 0.5"),
        ("sum(f[ι]² for ι in range(q)) × 0.1", "sum(f[ι]**2 for ι in range(q))*0.1"),
    ],
)
def test_a_spelling_means_what_python_would(typed, meant):
    assert parse(typed, NAMES) is parse(meant, NAMES)


@pytest.mark.parametrize(
    ("claim", "advice"),
    [
        ("2s > 0", "column 2 of `2s > 0`: a product needs its `*`"),
        ("α ≤ α² + 2β", "column 11 of"),
        ("2j > 0", "needs its `*`"),
        ("0x1 > 0", "needs its `*`"),
        ("2e−1 > 0", "needs its `*`"),
        ("s²t > 0", "needs its `*`"),
        ("ln s > 0", "a function its brackets"),
        ("2(s + 1) > 0", "is a `*` missing?"),
        ("s = 1", "`==`"),
        ("s =< 1", "`<=`"),
        ("s > 1 => s > 0", "implies(p, q)"),
        ("|s| >= 0", "abs(x)"),
        ("q! >= 1", "factorial"),
        ("√s >= 0", "sqrt"),
        (r"s \le t", "LaTeX"),
        ("s^{t + 1} > 0", "round brackets"),
        ("s²^3 > 0", "needs brackets"),
        ("sin²(s) <= 1", "`sin(x)²`"),
        ("sᵐⁿ > 0", "`x^(m*n)`"),
        ("sᵀ > 0", "neither a name nor a number"),
        ("s > ½", "neither a name nor a number"),
        ("s > 0,5", "stray comma"),
        ("e^s > 0", "Euler"),
        ("s < inf", "end of a range"),
        ("𝜋 > 3", "write `pi`"),
        ("sum(f_i for i in range(3)) > 0", "`a[i]`"),
        ("sum(fᵢ for i in range(3)) > 0", "`a[i]`"),
        ("ϵ == ε", "rename one"),
        ("s₁ == s1", "rename one"),
        (" ", "empty"),
    ],
)
def test_what_is_ambiguous_gets_its_cause_and_its_fix(claim, advice):
    with pytest.raises(InputError) as raised:
        typed_goal(claim, [], {})
    assert advice in str(raised.value)


@pytest.mark.parametrize("name", ["η", "ϵ", "µ", "η₁", "lambda", "e", "π", "ln", "ℓ", "x̄", "_hidden_78"])
def test_a_declared_name_is_kept_as_it_is_written(name):
    goal = recorded_goal({"vars": {name: "real"}, "claim": f"{name} > 0"})
    assert goal.claim.args[0].data.name == name


def test_a_negated_fraction_is_bracketed_before_a_factor():
    assert show(typed_goal("-(1/3)*c <= 0", [], {}).claim) == "−(1/3) c ≤ 0"


def test_names_that_python_would_merge_stay_apart():
    with pytest.raises(InputError, match="`ε` is not declared; `ϵ` is another name"):
        recorded_goal({"vars": {"ϵ": "real"}, "claim": "ϵ == ε"})
    goal = recorded_goal({"vars": {"ϕ": "real"}, "claim": "all(ϕ == φ for φ in range(2))"})
    assert goal.claim.free == set(goal.variables)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Real", "real"),
        ("ℤ", "int"),
        ("Integer", "int"),
        ("ℝ[q]", "real[q]"),
        (" Real [q, 2] ", "real[q][2]"),
    ],
)
def test_spellings_of_a_sort(typed, meant):
    assert declare({"q": "int", "w": typed}) == declare({"q": "int", "w": meant})


def test_a_natural_number_is_not_guessed_to_start_at_0_or_1():
    with pytest.raises(InputError, match="use int, and assume `q >= 0`"):
        declare({"q": "ℕ"})


RECORDS = [
    {"id": "first", "vars": {"η": "real"}, "assume": ["η > 1"], "claim": "η² ≥ η"},
    {"id": "second", "vars": None, "assume": None, "claim": "2 < 1"},
    {"id": "third", "claim": "1 < 2"},
]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
SAVED = {
    "BOM": LINES.encode("utf-8-sig"),
    "joined, each with a BOM": b"".join(line.encode("utf-8-sig") for line in LINES.splitlines(True)),
    "UTF-16": LINES.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no BOM": LINES.encode("utf-16-be"),
    "CR": LINES.replace("\n", "\r").encode(),
    "blank lines": ("\n" + LINES.replace("\n", " \n\t\n")).encode(),
    "commas": LINES.replace("\n", ",\n").encode(),
    "array": json.dumps(RECORDS).encode(),
    "indented array": json.dumps(RECORDS, indent=2).encode(),
    "indented objects": "\n".join(json.dumps(record, indent=4) for record in RECORDS).encode(),
}


@pytest.fixture
def goals(tmp_path):
    def goals(data):
        (tmp_path / "goals.jsonl").write_bytes(data)
        return list(read_goals(tmp_path / "goals.jsonl"))

    return goals


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_file_gives_the_same_goals_however_it_was_saved(goals, data):
    assert goals(data) == [(record["id"], recorded_goal(record)) for record in RECORDS]


@pytest.mark.parametrize("form", ["BOM", "indented array", "indented objects"])
@pytest.mark.parametrize(
    ("damage", "message"),
    [('"second" "', "not valid JSON"), ('"second", "claim": "1 < 2"', "`claim` appears twice")],
)
def test_one_bad_goal_does_not_stop_the_rest(goals, form, damage, message):
    (first, _), (_, error), (third, _) = goals(SAVED[form].replace(b'"second"', damage.encode()))
    assert (first, third) == ("first", "third") and message in error.message
    assert error.line == {"BOM": 2, "indented array": 12, "indented objects": 11}[form]


@pytest.mark.parametrize("form", ["array", "indented array"])
def test_an_array_that_is_cut_short_does_not_pass(goals, form):
    assert any(isinstance(goal, InputError) for _, goal in goals(SAVED[form][:-1]))


@pytest.mark.parametrize(("data", "message"), [(b"[ ]", "no goals"), (b'{"claim": "2\xb2 > 1"}', "as UTF-8")])
def test_a_file_that_cannot_be_used(goals, data, message):
    with pytest.raises(InputError, match=message):
        goals(data)

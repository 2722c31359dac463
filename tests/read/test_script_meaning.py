"""What a script means: terms as written, symbols, `assume`, and what may come from outside a lemma."""

from fractions import Fraction

import pytest

import proofkit


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("return x / x == 1", "undefined"),
        ("assume(x != 0); return x / x == 1", "proved"),
        ("return 0 * (1 / x) == 0", "undefined"),
        ("return sp.sqrt(x) ** 2 == x", "undefined"),
        ("return sp.exp(sp.log(x)) == x", "undefined"),
        ("return sp.Eq(x / x, 1)", "undefined"),
        ("return (1 / x).subs(x, 0) == 0", "undefined"),
        ("return i != j", "refuted"),
        ("return 1 / 3 + 1 / 3 + 1 / 3 == 1", "proved"),
        ("return 0.1 + 0.2 == 0.3", "proved"),
        ("return 1 / 3 == 0.3333333333333333", "refuted"),
        ("return 0**0 == 1", "proved"),
        ("return x == 0 or x / x == 1", "proved"),
        ("return x / x == 1 or x == 0", "undefined"),
        ("return implies(x > 0, sp.log(x) <= x - 1)", "proved"),
        ("return (1 / x if x > 0 else 0) >= 0", "proved"),
        ("return not x**2 < 0", "proved"),
    ],
)
def test_terms_are_read_exactly_as_written(check_lemma, body, verdict):
    assert check_lemma(body).verdict == verdict


def test_each_link_of_a_chain_is_a_step_on_its_own_line(write_lemma, worker):
    script = write_lemma("""
        assume(x >= 1)
        return (
            x**2 + 1
            >= 2 * x
            >= x + 2
            > 0
        )
    """)
    (result,) = proofkit.check(script).lemmas
    assert [(step.line, step.verdict) for step in result.steps] == [
        (script.line_of(">= 2 * x"), "proved"),
        (script.line_of(">= x + 2"), "refuted"),
        (script.line_of("> 0"), "proved"),
    ]


@pytest.mark.parametrize(
    ("declaration", "claim", "verdict"),
    [
        ("sp.Symbol('t', integer=True)", "t**2 >= t", "proved"),
        ("sp.Symbol('t', real=True)", "t**2 >= t", "refuted"),
        ("sp.Symbol('t')", "t**2 >= t", "refuted"),
        ("sp.Symbol('t')", "t**2 >= 0", "proved"),
        ("sp.Symbol('t', positive=True)", "t / t == 1", "proved"),
        ("sp.Symbol('t', nonnegative=True)", "t / t == 1", "undefined"),
        ("sp.Symbol('t', negative=True)", "abs(t) == -t", "proved"),
        ("sp.Symbol('t', nonzero=True)", "t**2 > 0", "proved"),
        ("sp.Symbol('t', integer=True, positive=True)", "t >= 1", "proved"),
        ("sp.IndexedBase('t', shape=(n,))", "n + norm(t) >= 0", "proved"),
        ("sp.IndexedBase('t', shape=(n,))", "t[0] == t[0]", "undefined"),
        ("sp.IndexedBase('t', shape=(n,), positive=True)", "sum(t[i] for i in range(n)) >= 0", "proved"),
    ],
)
def test_sorts_signs_and_shapes_are_hypotheses(check_lemma, declaration, claim, verdict):
    assert check_lemma(f"return {claim}", f"t = {declaration}").verdict == verdict


@pytest.mark.parametrize("flag", ["complex", "imaginary", "odd", "prime"])
def test_an_assumption_that_would_be_lost_is_refused(check_lemma, flag):
    assert check_lemma("return t**2 >= 0", f"t = sp.Symbol('t', {flag}=True)").verdict == "error"


def test_the_statement_shows_a_declared_sign(check_lemma):
    assert "t > 0" in check_lemma("return 2 * t >= t", "t = sp.Symbol('t', positive=True)").statement


@pytest.mark.parametrize(
    "other", ["sp.Symbol('x', integer=True)", "sp.Symbol('x', positive=True)", "sp.Symbol('a', real=True)"]
)
def test_one_name_with_two_sorts_is_an_error(check_lemma, other):
    result = check_lemma("return x + other + norm(a) >= x + other", f"other = {other}")
    assert result.verdict == "error"
    assert "two different sorts" in result.notes[0]


def test_a_symbol_declared_again_below_the_lemma_is_an_error(check):
    (result,) = check("""
        @lemma
        def claim():
            return x > 0

        x = sp.Symbol("x", positive=True)
    """).lemmas
    assert result.verdict == "error"
    assert "`x` is declared again" in result.notes[0]


@pytest.mark.parametrize(
    ("outside", "claim"),
    [
        ("t = x + 1", "t > x"),
        ("t = x / x", "t == 1"),
        ("t = x * y / y", "t == x"),
        ("t = sp.sqrt(x) ** 2", "t == x"),
        ("t = i != j", "t"),
        ("t = 1 / 3", "t < 1"),
        ("t = sp.Rational(1 / 3)", "t < 1"),
        ("from fractions import Fraction\nt = Fraction(1 / 3)", "3 * t < 1"),
        ("t = x\nt = t / t", "t == 1"),
        ("t = x\nt /= x", "t == 1"),
        ("t, u = x / x, y", "t == 1"),
        ("t = [x / x]", "t[0] == 1"),
        ("t = [x]\nt[0] = x / x", "t[0] == 1"),
        ("t = [x]\nt.append(x / x)", "t[1] == 1"),
        ("t = []\nt += [x / x]", "t[0] == 1"),
        ("u = x / x\nt = u", "t == 1"),
        ("for t in [x / x]: pass", "t == 1"),
        ("t = [x]\nu = t\nu.append(x / x)", "t[1] == 1"),
        ("t = ([x], y)\nt[0][0] = x / x", "t[0][0] == 1"),
        ("def t(u): return u / u", "t(x) == 1"),
    ],
)
def test_nothing_is_built_outside_the_rewrite(check_lemma, outside, claim):
    result = check_lemma(f"return {claim}", outside)
    assert result.verdict == "error"
    assert "`t`" in result.notes[0] and "@definition" in result.notes[0]


@pytest.mark.parametrize(
    ("outside", "claim"),
    [
        ("t = 3", "t**2 == 9"),
        ("t = sp.Rational(1, 3)", "3 * t == 1"),
        ("from fractions import Fraction\nt = Fraction(1, 3)", "3 * t == 1"),
        ("t = x", "t == x"),
        ("t = [x, y]", "t[1] == y"),
        ("def unrelated(x): x.append(1)", "x == x"),
        ("t, u = x, y", "t + u == x + y"),
        ("t = sp.symbols('t0:2')", "t[0] ** 2 + t[1] ** 2 >= 0"),
        ("from sympy.abc import t", "t**2 >= 0"),
        ("from sympy import pi, sqrt", "sqrt(pi) > 1"),
    ],
)
def test_plain_declarations_are_accepted(check_lemma, outside, claim):
    assert check_lemma(f"return {claim}", outside).verdict == "proved"


@pytest.mark.parametrize(
    ("value", "line", "verdict"),
    [
        ("sp.Symbol('t')", "from shared import t", "proved"),
        ("x * y / y", "from shared import t", "error"),
        ("x * y / y", "from shared import *", "error"),
        ("x * y / y", "import shared; t = shared.t", "error"),
    ],
)
def test_an_imported_name_is_judged_by_its_source(write, check_lemma, value, line, verdict):
    write(f"t = {value}", "shared.py")
    assert check_lemma("return t**2 >= 0", line).verdict == verdict


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("return one == 1", "undefined"),
        ("assume(x > 0); return one == 1", "proved"),
        ("return ratio(y, y) == 1", "undefined"),
        ("return ratio(1, 3) * 3 == 1", "proved"),
        ("return ratio(bottom=2, top=1) == 0.5", "proved"),
    ],
)
def test_a_definition_is_rewritten_like_a_lemma(check_lemma, body, verdict):
    definitions = """
        @definition
        def one():
            return x / x

        @definition
        def ratio(top, bottom):
            return top / bottom
    """
    assert check_lemma(body, definitions).verdict == verdict


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("assert x**2 >= 0\nassume(x > 0)", "before every step"),
        ("with suppose(y > 0):\n    assume(x > 0)", "block or helper"),
        ("for r in range(n):\n    assume(a[r] > 0)", "block or helper"),
        ("def helper():\n    assume(x > 0)\n    return 1\nassert helper() == 1", "block or helper"),
    ],
)
def test_assume_comes_first_and_never_in_a_branch_or_helper(write_lemma, worker, body, message):
    script = write_lemma(f"{body}\nreturn x > 0")
    (result,) = proofkit.check(script).lemmas
    assert result.verdict == "error"
    assert result.notes[0].startswith(f"{script}:{script.line_of('assume(')}: ")
    assert message in result.notes[0]


def test_an_undefined_hypothesis_is_not_met_and_the_report_says_so(check_lemma):
    result = check_lemma("assume(sp.sqrt(x) <= 2); return x >= 0")
    assert result.verdict == "proved"
    assert any("met only where it is defined" in note and "x ≥ 0" in note for note in result.notes)


def test_a_hypothesis_that_narrows_nothing_gets_no_note(check_lemma):
    assert check_lemma("assume(x > 0, sp.sqrt(x) <= 2); return x <= 4").notes == []


def test_a_proof_comes_with_an_instance_of_its_hypotheses(check_lemma):
    example = check_lemma("assume(x > 5, y == 2 * x); return y > 10").example
    assert Fraction(example["y"]) == 2 * Fraction(example["x"]) > 10


def test_a_reused_function_name_hides_no_lemma(check):
    report = check("""
        @lemma
        def claim():
            return x > 0

        @lemma
        def claim():
            return x**2 >= 0
    """)
    assert [result.verdict for result in report.lemmas] == ["refuted", "proved"]

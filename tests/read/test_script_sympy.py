"""sympy derives, the kernel checks: a call into sympy adds an obligation."""

import pytest
import sympy as sp


@pytest.mark.parametrize(
    ("hypothesis", "call", "right", "wrong"),
    [
        ("True", "sp.expand((x + 1) ** 2)", "x**2 + 2 * x + 1", "x**2 + 1"),
        ("True", "((x + 1) ** 2).expand()", "x**2 + 2 * x + 1", "x**2 + 1"),
        ("True", "sp.factor(x**2 - y**2)", "(x - y) * (x + y)", "(x - y) ** 2"),
        ("x != 1", "sp.cancel((x**2 - 1) / (x - 1))", "x + 1", "x - 1"),
        ("x > 0", "sp.simplify(x * y / x)", "y", "x"),
        ("x > 0", "sp.gammasimp(sp.gamma(x + 1) / sp.gamma(x))", "x", "x + 1"),
        ("True", "sp.diff(x**3, x)", "3 * x**2", "x**2"),
        ("True", "sp.diff(sp.exp(2 * x), x, 2)", "4 * sp.exp(2 * x)", "2 * sp.exp(2 * x)"),
        ("x > 0", "sp.diff(x * sp.log(x), x)", "sp.log(x) + 1", "sp.log(x)"),
        ("True", "sp.series(sp.exp(x), x, 0, 3).removeO()", "1 + x + x**2 / 2", "1 + x + x**2"),
        ("True", "sp.series(1 / (1 - x), x, 0, 3).removeO()", "1 + x + x**2", "1 + x"),
        ("True", "sp.integrate(x**2, (x, 0, 1))", "1 / 3", "1 / 2"),
        ("y >= 1", "sp.integrate(1 / x, (x, 1, y))", "sp.log(y)", "-sp.log(y)"),
        ("n >= 0", "sp.summation(k, (k, 1, n))", "n * (n + 1) / 2", "n * (n - 1) / 2"),
        ("True", "sp.limit(x**2 + 1, x, 2)", "5", "4"),
    ],
)
def test_a_derived_result_is_checked_and_then_compared(check_lemma, hypothesis, call, right, wrong):
    result = check_lemma(f"assume({hypothesis}); got = {call}; assert got == {right}; assert got == {wrong}")
    assert result.steps[0].text.startswith("sympy's ")
    assert [step.verdict for step in result.steps] == ["proved", "proved", "refuted"]


@pytest.mark.parametrize(
    ("claim", "witness"),
    [
        ("sp.simplify(x / x) == 1", {"x": "0"}),
        ("sp.cancel((x**2 - 1) / (x - 1)) == x + 1", {"x": "1"}),
        ("sp.expand(x * (1 / x + 1)) == 1 + x", {"x": "0"}),
        ("sp.factor(1 / x - 1 / x) == 0", {"x": "0"}),
    ],
)
def test_the_input_of_a_rewrite_must_be_defined(check_lemma, claim, witness):
    result = check_lemma(f"return {claim}")
    assert (result.verdict, result.steps[0].witness) == ("undefined", witness)


@pytest.mark.parametrize(
    "claim",
    [
        pytest.param("sp.integrate(1 / x**2, (x, -1, 1)) == -2", id="integral over a pole"),
        pytest.param("sp.integrate(1 / x**2, (x, -1, y)) == -1 - 1 / y", id="integral that may meet a pole"),
        pytest.param("sp.diff(abs(x), x) == sp.sign(x)", id="derivative at a kink"),
        pytest.param("sp.diff(sp.log(x), x) * 0 == 0", id="derivative outside the domain"),
        pytest.param("sp.series(abs(x), x, 0, 2).removeO() == x", id="one-sided series"),
        pytest.param("sp.summation(k, (k, 1, n)) == n * (n + 1) / 2", id="sum with a negative length"),
        pytest.param("sp.limit(sp.sign(x), x, 0) == 0", id="limit at a jump"),
    ],
)
def test_what_sympy_takes_for_granted_is_not_proved(check_lemma, claim):
    result = check_lemma(f"assume(y > 0); return {claim}")
    assert result.verdict != "proved" and not result.ok


@pytest.mark.parametrize(
    ("function", "call", "answer"),
    [
        ("expand", "sp.expand((x + 1) ** 2)", -2),
        ("diff", "sp.diff(x**2, x)", -2),
        ("integrate", "sp.integrate(x**2, (x, 0, 1))", -2),
        ("summation", "sp.summation(k, (k, 1, 3))", -2),
        ("limit", "sp.limit(x**2, x, 1)", -2),
    ],
)
def test_a_wrong_answer_from_sympy_is_not_proved(check_lemma, patch_sympy, function, call, answer):
    def faulty(*args, **keywords):
        return sp.Integer(answer)

    faulty.__name__ = function
    patch_sympy(function, faulty)
    result = check_lemma(f"return {call} == {answer}")
    obligation, comparison = result.steps
    assert obligation.verdict in ("refuted", "unknown") and comparison.verdict == "unknown"
    assert comparison.note.startswith("follows from what is not proved")
    assert result.verdict == obligation.verdict


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("return (3 * x**2 + y * x).coeff(x, 1) == y", "proved"),
        ("(root,) = sp.solve(2 * x == y, x); return 2 * root == y", "proved"),
        ("(root,) = sp.solve(y * x == 1, x); return y * root == 1", "undefined"),
        ("(root,) = sp.solve(2 * x == y, x); return x == root", "refuted"),
    ],
)
def test_coeff_and_solve_only_suggest_a_term(check_lemma, body, verdict):
    assert [step.verdict for step in check_lemma(body).steps] == [verdict]

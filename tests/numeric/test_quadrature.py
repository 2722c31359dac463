"""An integral is enclosed, or else the answer is unsure."""

import pytest
from flint import ctx, fmpq

from proofkit.numeric.answers import answer_at
from proofkit.numeric.quadrature import Quadrature
from proofkit.terms.evaluate import State
from proofkit.terms.term import node
from proofkit.terms.text import X, Y, template

PEAK = "sp.Integral(2 + 5 * sp.exp(-(x + 7000) ** 2), (x, -9000, 1000))"


def integral(integrand, low, high, variable=X):
    body = template(integrand) if isinstance(integrand, str) else integrand
    return node("integral", variable, template(low), template(high), body)


KNOWN = [
    ("x**3", "-1", "2", "15/4"),
    ("sin(x)", "0", "2*pi", "0"),
    ("1/(1 + x**2)", "-3", "3", "2*atan(3)"),
    ("atan(x)", "-1", "2", "2*atan(2) - log(5)/2 - pi/4 + log(2)/2"),
    ("log(x)", "1", "4", "4*log(4) - 3"),
    ("sqrt(x)", "1", "4", "14/3"),
    ("sqrt(x)", "0", "4", "16/3"),
    ("sqrt(1 - x**2)", "-1", "1", "pi/2"),
    ("x**(3/2)", "0", "1", "2/5"),
    ("asin(x)", "0", "1", "pi/2 - 1"),
    ("2**x", "0", "1", "1/log(2)"),
    ("x**(-2)", "-2", "-1", "1/2"),
    ("abs(x - 1/3)", "0", "1", "5/18"),
    ("max(x, 1 - 2*x)", "0", "1", "2/3"),
    ("relu(x)**2", "-1", "2", "8/3"),
    ("floor(x)", "0", "5/2", "2"),
    ("1 if x > 1/7 else 0", "0", "1", "6/7"),
    ("exp(-x**2)", "0", "2", "sqrt(pi)*erf(2)/2"),
    ("x", "1", "1", "0"),
]


@pytest.mark.parametrize(("integrand", "low", "high", "value"), KNOWN)
def test_a_known_integral_is_told_from_its_neighbours(integrand, low, high, value):
    term = integral(integrand, low, high)
    assert answer_at({}, node("eq", term, template(value))) == "true"
    assert answer_at({}, node("ge", term, template(f"{value} + 1/10**7")), certain=True) == "false"
    assert answer_at({}, node("le", term, template(f"{value} - 1/10**7")), certain=True) == "false"


def test_an_integral_inside_another():
    term = integral(integral("x*exp(y)", "0", "x", Y), "1", "2")
    assert answer_at({}, node("eq", term, template("exp(2) - 3/2"))) == "true"
    kinked = integral(integral("x - y if x > y else 0", "0", "1", Y), "1/4", "1/2")
    assert answer_at({}, node("ne", kinked, template("7/384"))) != "true"


@pytest.mark.parametrize(
    "integrand", ["1000 if 1/3 < x < 1/3 + 1/1000 else 0", "1000*exp(-(1000*x - 777)**2)"]
)
def test_a_narrow_peak_is_not_missed(integrand):
    with ctx.workprec(80):
        assert State({}, Quadrature)(integral(integrand, "0", "1")).value > fmpq(99, 100)


@pytest.mark.parametrize(
    "integrand", ["1/x", "1/(x - 1/3)", "sqrt(x - 1/100)**2", "0*log(1/2 - x)", "asin(2*x)"]
)
def test_what_has_no_integral_is_never_true(integrand):
    for relation in ("le", "ge"):
        assert answer_at({}, node(relation, integral(integrand, "0", "1"), template("0"))) != "true"


def test_a_swallowed_term_is_no_tie():
    assert answer_at({}, node("le", integral("1 + exp(-1000 - x)", "0", "1"), template("1"))) == "unsure"


def test_a_claim_that_overlooks_a_peak_is_not_tested(check_lemma):
    (step,) = check_lemma(f"return {PEAK} <= 20001", timeout=2).steps
    assert (step.verdict, step.samples) == ("unknown", 0) and "quadrature finds it false" in step.note


def test_a_claim_that_allows_for_it_is(check_lemma):
    assert check_lemma(f"unproved(20008 <= {PEAK} <= 20009, 'a peak')").verdict == "tested"


def test_what_follows_from_a_false_step_is_no_internal_error(check_lemma):
    square = "sp.Integral(sp.exp(x**2), (x, 0, 1))"
    result = check_lemma(f"unproved({square} <= 1, 'wrong')\nreturn {square} <= 5 / 4", timeout=2)
    assert [step.verdict for step in result.steps] == ["refuted"] * 2


def test_a_cited_integral_that_is_found_false_is_not_cited(check):
    source = '@cited("Area", source="a table")\ndef area():\n    return sp.Integral(x, (x, 0, 1)) == 7\n'
    (lemma,) = check(source).lemmas
    assert lemma.verdict == "refuted" and not lemma.ok

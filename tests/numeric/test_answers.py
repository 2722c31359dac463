"""An answer is true, false, undefined or unsure, and rounding never makes it true."""

import pytest
from flint import fmpq

from proofkit.numeric.answers import answer_at
from proofkit.terms.text import X, template

POINTS = [fmpq(1, 3), fmpq(7), fmpq(1, 10**30), fmpq(10**6 + 1, 10**5)]


@pytest.mark.parametrize(
    "identity",
    [
        "sin(x)**2 + cos(x)**2 == 1",
        "log(exp(x)) == x",
        "gamma(x + 1) == x*gamma(x)",
        "erf(x) + erf(-x) == 0",
        "floor(sqrt(2)**2) == 2",
        "sqrt(exp(log(x)) - x) == 0",
        "(log(exp(x)) - x)**3 == 0",
        "cosh(x)**2 - sinh(x)**2 == 1",
    ],
)
def test_an_identity_is_seen_to_hold(identity):
    assert {answer_at({X: x}, template(identity)) for x in POINTS} == {"true"}


@pytest.mark.parametrize(
    "claim",
    [
        "exp(-1000) + 1 <= 1",
        "exp(-10**6) + 1 <= 1",
        "exp(10**6) + 1 <= exp(10**6)",
        "exp(exp(-10**6)) <= 1",
        "cos(exp(-5000)) >= 1",
        "tanh(10**5) >= 1",
        "erf(100) >= 1",
        "atan(exp(10**5)) >= pi/2",
        "log(1 + 1/10**5000) <= 0",
        "floor(1 - exp(-10**6)) == 1",
        "exp(x) - 1 - x - x**2/2 <= 0",
        "sin(tan(x)) == tan(sin(x))",
    ],
)
def test_what_rounding_swallows_is_not(claim):
    assert answer_at({X: fmpq(1, 10**30)}, template(claim)) in ("false", "unsure")


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("log(x) > 0", "true"),
        ("log(x) < 0", "false"),
        ("log(-x) < 0", "undefined"),
        ("exp(exp(x**9)) > 0", "unsure"),
    ],
)
def test_the_four_answers(claim, expected):
    assert answer_at({X: fmpq(2)}, template(claim)) == expected


def test_a_claim_that_is_false_by_too_little_to_refute_is_not_tested(check_lemma):
    (step,) = check_lemma("unproved(sp.exp(-(10**6)) + 1 <= 1, 'nearly')").steps
    assert (step.verdict, step.samples) == ("unknown", 0)

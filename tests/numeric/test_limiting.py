"""Guesses at series, improper integrals, limits and derivatives."""

import math

import pytest
from flint import fmpq

from proofkit.numeric.floats import Rough, Trial
from proofkit.numeric.limiting import estimate
from proofkit.terms.evaluate import Undefined, Unsure
from proofkit.terms.term import subterms, var
from proofkit.terms.text import parse

A = var("a")


def guess(text):
    binders = ("integral", "series", "limit", "derivative")
    term = next(part for part in subterms(parse(text, {"a": A})) if part.op in binders)
    return estimate(Trial({A: fmpq(2)}, Rough), term)


VALUES = {
    "integral(exp(-(x - a)**2), x, -oo, oo)": math.sqrt(math.pi),
    "integral(exp(x), x, -oo, a)": math.exp(2),
    "integral(x**(-a), x, 1, oo)": 1,
    "integral(1/sqrt(x*(a - x)), x, 0, a)": math.pi,
    "integral(abs(x - 1/3), x, 0, 1)": 5 / 18,
    "sum(a**k/factorial(k) for k in range(0, oo))": math.exp(2),
    "sum((99/100)**k for k in range(0, oo))": 100,
    "sum(1/k**a for k in range(1, oo))": math.pi**2 / 6,
    "limit((1 + a/x)**x, x, oo)": math.exp(2),
    "limit((1 - cos(a*x))/x**2, x, 0)": 2,
    "limit(x/abs(x), x, 0, '-')": -1,
    "diff(a**a, a)": 4 + 4 * math.log(2),
}


@pytest.mark.parametrize(("text", "value"), VALUES.items())
def test_a_guess_is_a_narrow_ball_around_the_value(text, value):
    ball = guess(text)
    assert ball.contains(value) and ball.rad() < 1e-2


@pytest.mark.parametrize(
    "text",
    [
        "integral(1/x, x, 0, 1)",
        "integral(1/x, x, 1, oo)",
        "integral(1/x, x, -1, 1)",
        "limit(sqrt(x), x, 0)",
        "sum(1/k for k in range(1, oo))",
        "sum((-1)**k/k for k in range(1, oo))",
        "limit(x/abs(x), x, 0)",
        "limit(log(x), x, oo)",
        "diff(abs(a - 2), a)",
    ],
)
def test_what_does_not_exist_seems_undefined(text):
    with pytest.raises(Undefined):
        guess(text)


def test_a_peak_between_the_nodes_is_not_taken_for_nothing():
    with pytest.raises(Unsure):
        guess("integral(exp(-(x - 300)**2), x, -oo, oo)")

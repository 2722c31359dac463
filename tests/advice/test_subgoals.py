"""`stuck at` shows only a short subgoal that was seen to hold."""

import math

import pytest

from proofkit.advice.subgoals import worth_showing
from proofkit.numeric.points import sample
from proofkit.terms.term import ONE, ZERO, node, num, var
from proofkit.terms.text import parse

X, Z = var("x"), var("?", serial=1)


def read(text):
    return parse(text, {"x": X, "z": Z, "witness": var("r", serial=2)})


def shown(formula):
    hypotheses = [read("x > 1")]
    return worth_showing(formula, hypotheses, sample(hypotheses, [], [], 20, 60), math.inf)


def test_one_that_holds_is_shown():
    assert shown(read("x**2 > x")) == "x² > x"
    assert shown(node("forall", Z, read("implies(z > x, z > 1)"))) == "∀ z ∈ ℝ: z > x ⟹ z > 1"


@pytest.mark.parametrize(
    "formula",
    [
        read("x < 1"),
        read("x > 2"),
        read("log(2 - x) < 1"),
        read("implies(x < 0, x > 5)"),
        read(" + ".join(f"x**{n}" for n in range(30)) + " > 0"),
        node("forall", Z, read("z >= 0")),
        node("gt", node("integral", Z, ZERO, ONE, read("exp(-z**2)/x")), ONE),
        node("ge", node("prob", Z, node("gaussian", ZERO, ONE), read("abs(z) > x")), num(2)),
    ],
)
def test_others_are_not(formula):
    assert shown(formula) == ""

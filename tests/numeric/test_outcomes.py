"""Averages over a few outcomes, and the meter that counts their work."""

import pytest
from flint import fmpq

from proofkit.kernel.witness import Ball, status
from proofkit.terms.evaluate import State, Undefined
from proofkit.terms.meter import Meter
from proofkit.terms.term import ONE, TRUE, ZERO, node, num, var

P, Z, K = var("p"), var("z"), var("k", integer=True)
ROW = var("w", shape=(num(3),))
TOSS = node("bernoulli", P)


def surprise(outcome):
    """1 / (the chance of the outcome)"""
    return node("div", ONE, node("ite", node("eq", outcome, ONE), P, node("sub", ONE, P)))


AVERAGES = [
    node("expect", Z, TOSS, surprise(Z)),
    node("expect", ROW, node("iid", num(3), TOSS), surprise(node("read", ROW, ONE))),
    node(
        "expect",
        ROW,
        node("iid", num(3), TOSS),
        node("prod", K, ZERO, num(3), TRUE, surprise(node("read", ROW, K))),
    ),
]


@pytest.mark.parametrize("average", AVERAGES)
@pytest.mark.parametrize("chance", [fmpq(0), fmpq(1), node("sub", node("pi"), node("pi"))])
def test_an_impossible_outcome_is_not_visited(average, chance):
    assert status([], node("eq", average, ONE), {P: chance}) == "holds"


@pytest.mark.parametrize(("average", "outcomes"), [*zip(AVERAGES, (2, 2, 8), strict=True)])
def test_every_possible_outcome_is(average, outcomes):
    assert State({P: fmpq(1, 10**30)}, Ball)(average) == outcomes


def test_a_term_must_be_defined_at_the_sure_outcome():
    with pytest.raises(Undefined):
        State({P: fmpq(0)}, Ball)(node("expect", Z, TOSS, node("div", ONE, Z)))


def test_a_meter_counts_only_its_own_evaluations():
    first, second = Meter(), Meter()
    for meter in (first, second, second, None):
        State({P: fmpq(1, 3)}, Ball, meter)(AVERAGES[1])
    assert second.work == 2 * first.work > 0

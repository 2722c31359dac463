"""The numpy walker agrees with the evaluation at a point, and refuses what it does not know."""

import numpy as np
import pytest
from flint import fmpq

from proofkit.numeric.balls import Narrow
from proofkit.numeric.batch import Batch
from proofkit.terms.evaluate import State, Undefined, Unsure
from proofkit.terms.kinds.functions import FUNCTIONS
from proofkit.terms.term import ONE, ZERO, node
from proofkit.terms.text import X, Y

XS, YS = [-1.5, -0.25, 0.0, 0.75, 3.0, 4.0], [2.0, 1.0, 3.0, 0.5, 2.0, 2.0]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_has_its_value(name):
    term, compared = node(name, *(X, Y)[: FUNCTIONS[name].arity]), 0
    with np.errstate(all="ignore"):
        found = Batch({X: np.array(XS), Y: np.array(YS)}).number(term)
    for x, y, value in zip(XS, YS, found, strict=True):
        try:
            exact = State({X: fmpq(*x.as_integer_ratio()), Y: fmpq(*y.as_integer_ratio())}, Narrow)(term)
        except Undefined:
            continue
        if not (name == "binomial" and np.isnan(value)):  # it declines a negative top
            assert value == pytest.approx(float(Narrow.of(exact).value))
            compared += 1
    assert compared > 1


def test_another_kind_is_refused():
    with pytest.raises(Unsure):
        Batch({}).number(node("integral", X, ZERO, ONE, X))

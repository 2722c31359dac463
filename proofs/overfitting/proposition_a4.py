"""Proposition A.4: after the labels +, -, +, the network is the line from -1 to 1 across the next gap.

It is false as printed, and so are its two halves, Lemmas A.6 and A.7. On the samples 7/60, 11/60, 1/4, 7/12,
3/4 and 11/12, labelled -, +, -, +, -, +, the balanced network of width 4 that computes

    -relu(60z - 11) + relu(72z - 21) - relu(45/2 - 54z) + relu(18 - 24z)

is a local minimum. Across the middle gap it runs from -1 down to -9/4, up to 3 and down to 1. The kernel
checks its local minimality, by `local_minima.sufficient`.

The proposition holds if there is a further negative sample on each side, and the kinks between those two face
right. For what holds in general, see `half_gaps`.
"""

import sympy as sp

from proofkit import assume, definition, erratum, implies, lemma, main, setting

from .causes import FACING
from .lemma_a6 import facing_right, is_linear_at, linear_on_gap, lone_negative
from .lemma_a7 import margins
from .local_minima import room, sufficient
from .setting import *


@definition
def is_on_line(z):
    return N(z) == -1 + 2 * (z - x[i]) / (x[i + 1] - x[i])


@lemma(
    "Proposition A.4",
    reconstructed=True,
    repaired="It needs a further negative sample on each side, and the kinks between them to face right.",
)
def proposition():
    """It is stated for KKT points, among which are the local minima."""
    assume(sample, kkt, lone_negative, facing_right, x[i] <= z <= x[i + 1])
    linear_on_gap()
    margins()
    assert x[i] < x[i + 1]
    return is_on_line(z)


@setting("a KKT point with room to move, and the labels +, -, + around sample i")
def as_printed():
    assume(sample, kkt, room, lone_negative)


def counterexample(point):
    return as_instance(point) | {ε: sp.Rational(1, 100), i: 2, z: sp.Rational(5, 12)}


@erratum(
    "Proposition A.4, as printed", repair=proposition, affects=["Theorem 3.2"], severity="error", cause=FACING
)
def proposition_as_printed():
    """Neurons that face left let the network overshoot within the gap."""
    assume(as_printed, x[i] <= z <= x[i + 1])
    sufficient()
    return implies(is_local_minimum, is_on_line(z))


@erratum(
    "Lemma A.6, as printed", repair=linear_on_gap, affects=["Proposition A.4"], severity="error", cause=FACING
)
def linear_as_printed():
    """The network of the counterexample has two kinks in the gap."""
    assume(as_printed, x[i] <= z <= x[i + 1])
    sufficient()
    return implies(is_local_minimum, is_linear_at(z))


@proposition_as_printed.instances
@linear_as_printed.instances
def overshoot(rng):
    return counterexample(kkt_points.overshoot())


@erratum("Lemma A.7, as printed", repair=margins, affects=["Proposition A.4"], severity="error", cause=FACING)
def margins_as_printed():
    """One more positive sample, at the top of the overshoot, has the margin 3."""
    assume(as_printed)
    sufficient()
    return implies(is_local_minimum, N(x[i + 1]) == 1)


@margins_as_printed.instances
def sample_at_the_top(rng):
    return counterexample(kkt_points.overshoot().with_sample(sp.Rational(5, 12), 1))


if __name__ == "__main__":
    main()

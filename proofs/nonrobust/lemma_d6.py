"""Lemma D.6: a step of η₁ along u makes every neuron of one sign active."""

from proofkit import assume, dot, implies, lemma, main

from .lemma_d3 import input_floor
from .lemma_d4 import alignment
from .lemma_d5 import gap_positive
from .setting import *


@lemma("Lemma D.6")
def activation():
    assume(data, stationary, i in I, j in J, η >= η1)
    input_floor()
    alignment()
    gap_positive()
    assert T(j) >= 0 and η > 0 and η * (d - m * p) >= p + 1
    return (
        implies(
            j in J_minus,
            h(j, x[i] - η * u)
            == h(j, x[i]) - η * dot(w[j], u)
            >= v[j] * T(j) * (p + 1 - η * (d - m * p))
            >= 0,
        ),
        implies(
            j in J_plus,
            h(j, x[i] + η * u)
            == h(j, x[i]) + η * dot(w[j], u)
            >= v[j] * T(j) * (η * (d - m * p) - (p + 1))
            >= 0,
        ),
    )


if __name__ == "__main__":
    main()

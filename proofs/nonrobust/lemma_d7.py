"""Lemma D.7: subtracting z takes every positive example to an output of at most -1."""

from proofkit import assume, dot, implies, lemma, main, relu, suppose

from .eta import step_sizes
from .lemma_d2 import masses
from .lemma_d4 import alignment
from .lemma_d5 import gap_positive
from .lemma_d6 import activation
from .setting import *


@lemma("Lemma D.7, one neuron")
def neuron():
    assume(data, stationary, c > 0, i in I, j in J)
    alignment()
    gap_positive()
    step_sizes()
    shift = v[j] * T(j) * (d - m * p)
    with suppose(j in J_plus):
        assert (
            h(j, x[i] - z)
            == h(j, x[i]) - (η1 + η2) * dot(w[j], u)
            <= h(j, x[i]) - (η1 + η2) * shift
            <= h(j, x[i])
        )
    with suppose(j in J_minus):
        activation(η=η1)
        assert h(j, x[i] - η1 * u) == h(j, x[i]) - η1 * dot(w[j], u) >= h(j, x[i]) - η1 * shift >= h(j, x[i])
        assert h(j, x[i] - z) == h(j, x[i] - η1 * u) - η2 * dot(w[j], u) >= relu(h(j, x[i])) - η2 * shift
    return (
        implies(j in J_plus, v[j] * relu(h(j, x[i] - z)) <= v[j] * relu(h(j, x[i]))),
        implies(j in J_minus, v[j] * relu(h(j, x[i] - z)) <= v[j] * (relu(h(j, x[i])) - η2 * shift)),
    )


@lemma("Lemma D.7")
def flips_positive():
    """The margins are exactly 1 by Lemma D.1 in the theorem, and by assumption in the corollary."""
    assume(data, balanced, stationary, on_margin, i in I_plus)
    for j in J:
        neuron(j=j)
    masses()
    gap_positive()
    step_sizes()
    return (
        N(x[i] - z)
        <= N(x[i]) - η2 * (d - m * p) * sum(A_minus(l) for l in I)
        <= 1 - η2 * (d - m * p) * L
        == -1
    )


if __name__ == "__main__":
    main()

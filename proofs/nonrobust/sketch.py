"""Appendix C: the two displays of the proof sketch, which takes every v_j to be 1 or -1."""

from proofkit import assume, dot, lemma, main

from .eta import step_sizes
from .lemma_d4 import alignment
from .setting import *


@lemma("Eq. (7)")
def negative_shift():
    assume(data, stationary, i in I, j in J, v[j] == -1, η > 0)
    alignment()
    return h(j, x[i] - η * u) == h(j, x[i]) - η * dot(w[j], u) >= h(j, x[i]) + η * T(j) * (d - m * p)


@lemma("Eq. (8)")
def total_gain():
    """The point between the two stages is x_i - η₁u; the sketch prints x_1 for x_i."""
    assume(data, stationary, c > 0, i in I, all(v[j] == 1 or v[j] == -1 for j in J))
    step_sizes()
    for j in J_minus:
        negative_shift(j=j, η=η2)
    return (
        sum(h(j, x[i] - z) - h(j, x[i] - η1 * u) for j in J_minus)
        == sum(h(j, x[i] - η2 * u) - h(j, x[i]) for j in J_minus)
        >= η2 * sum(T(j) for j in J_minus) * (d - m * p)
    )


if __name__ == "__main__":
    main()

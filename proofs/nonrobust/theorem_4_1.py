"""Theorem 4.1 (inferred): one short vector, along Σ y_l x_l, flips the sign at every example."""

from proofkit import assume, lemma, main, norm

from .eta import step_sizes
from .kkt import biases, kkt, weights
from .lemma_d1 import margins_are_one
from .lemma_d7 import flips_positive
from .lemma_d8 import flips_negative
from .lemma_d9 import perturbation_norm
from .setting import *


@lemma("Theorem 4.1, from the margins")
def from_margins():
    assume(data, balanced, stationary, on_margin)
    step_sizes()
    perturbation_norm()
    for i in I_plus:
        flips_positive(i=i)
    for i in I_minus:
        flips_negative(i=i)
    return (
        η1 + η2 > 0,
        norm(z) ** 2 <= 648 * d / (c**2 * m),
        all(N(x[i] - z) <= -1 for i in I_plus),
        all(N(x[i] + z) >= 1 for i in I_minus),
    )


@lemma("Theorem 4.1", inferred=True, main=True)
def universal_perturbation():
    assume(data, balanced, kkt)
    weights()
    biases()
    margins_are_one()
    from_margins()
    return (
        η1 + η2 > 0,
        norm(z) ** 2 <= 648 * d / (c**2 * m),
        all(N(x[i] - z) <= -1 for i in I_plus),
        all(N(x[i] + z) >= 1 for i in I_minus),
    )


if __name__ == "__main__":
    main()

"""The two step sizes: η₁ brings every neuron of J₋ up to its kink, and η₂ then lowers the output by 2."""

import sympy as sp

from proofkit import assume, lemma, main

from .lemma_d5 import gap_positive
from .setting import L, c, d, few_examples, m, p, η, η1, η2


@lemma("Lemma D.7, eta")
def step_sizes():
    assume(few_examples, c > 0)
    gap_positive()
    (first,) = sp.solve(p + 1 - η * (d - m * p) == 0, η)
    (second,) = sp.solve(1 - η * (d - m * p) * L == -1, η)
    assert first == η1
    assert second == η2
    return p + 1 - η1 * (d - m * p) == 0, 1 - η2 * (d - m * p) * L == -1, η1 > 0, η2 > 0


if __name__ == "__main__":
    main()

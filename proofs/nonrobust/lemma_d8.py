"""Lemma D.8: adding z takes every negative example to an output of at least 1."""

from proofkit import assume, lemma, main

from .lemma_d7 import flips_positive
from .setting import *


@lemma("Lemma D.8", reconstructed=True)
def flips_negative():
    """The paper repeats the proof of Lemma D.7. Negating the labels and the output weights does the same."""
    assume(data, balanced, stationary, on_margin, i in I_minus)
    flips_positive(y=-y, v=-v)
    return N(x[i] + z) >= 1


if __name__ == "__main__":
    main()

"""Lemma B.6: every example is active in a neuron of its own sign."""

from proofkit import assume, choose, lemma, main, relu

from .benign_setting import *


@lemma("Lemma B.6")
def active_neuron():
    """The paper also assumes λᵢ > 0. That is not needed, and it later uses the lemma without."""
    assume(labels, fixed_output, feasible, slopes, i in I)
    assert sum(y[i] * v[j] * relu(h(j, x[i])) for j in J) == y[i] * N(x[i]) >= 1
    r = choose(j for j in J if y[i] * v[j] * relu(h(j, x[i])) > 0)
    assert v[r] == y[i] and h(r, x[i]) > 0 and s[i, r] == 1
    return any(v[j] == y[i] and h(j, x[i]) > 0 and s[i, j] == 1 for j in J)


if __name__ == "__main__":
    main()

"""Section B.2 takes the slope of a ReLU at its kink to be 0. With both labels, no KKT point then exists.

Some slope must lie strictly between 0 and 1. The section's results are proved here for any such slopes.
"""

from proofkit import argmax, assume, choose, contradiction, erratum, lemma, main, suppose

from .benign_setting import *
from .lemma_b5 import bias_nonnegative, neuron, opposed, preactivation, μ
from .lemma_b6 import active_neuron


@lemma("Section B.2, a neuron that is active somewhere", reconstructed=True)
def reaches_every_example():
    assume(neuron, m**2 * η <= 1 / 2, i in I, h(j, x[i]) > 0)
    bias_nonnegative()
    r = argmax(μ(l, j) for l in I)
    assert all(0 <= μ(l, j) <= μ(r, j) for l in I)
    small = (m - 1) * η * μ(r, j)
    for l in I:
        preactivation(i=l, M=μ(r, j))
    with suppose(μ(r, j) <= 0):
        assert all(μ(l, j) == 0 for l in I)
        assert b[j] == sum(v[j] * y[l] * μ(l, j) for l in I) == 0 and small == 0
        contradiction()
    assert 0 <= small <= m * small < μ(r, j) / 2
    for l in I:
        with suppose(y[l] == -v[j], μ(l, j) > 0):
            opposed(i=l, M=μ(r, j))
        assert v[j] * y[l] * μ(l, j) == (μ(l, j) if y[l] == v[j] else -μ(l, j)) >= -b[j] - small
    with suppose(y[r] == v[j]):
        assert v[j] * y[r] * μ(r, j) == μ(r, j)
        assert b[j] == sum(v[j] * y[l] * μ(l, j) for l in I) >= μ(r, j) - (m - 1) * (b[j] + small)
        assert b[j] > small
    with suppose(y[r] == -v[j]):
        opposed(i=r, M=μ(r, j))
        assert b[j] > small
    assert b[j] > small
    for l in I:
        with suppose(s[l, j] == 0):
            assert h(j, x[l]) >= b[j] - small > 0
            contradiction()
    return b[j] > 0, all(s[l, j] != 0 for l in I)


@lemma("Section B.2, slopes", reconstructed=True)
def fractional_slope():
    assume(data, fixed_output, kkt, m**2 * η <= 1 / 2, len(I_plus) >= 1, k >= 1)
    plus = choose(i for i in I if y[i] == 1)
    minus = choose(i for i in I if y[i] == -1)
    active_neuron(i=plus)
    active_neuron(i=minus)
    up = choose(j for j in J if v[j] == 1 and h(j, x[plus]) > 0)
    down = choose(j for j in J if v[j] == -1 and h(j, x[minus]) > 0)
    reaches_every_example(i=plus, j=up)
    reaches_every_example(i=minus, j=down)
    with suppose(all(s[i, up] == 1 and s[i, down] == 1 for i in I)):
        assert b[up] == sum(λ[i] * y[i] for i in I) == -b[down]
        contradiction()
    r = choose(i for i in I if s[i, up] != 1 or s[i, down] != 1)
    assert 0 < s[r, up] < 1 or 0 < s[r, down] < 1
    return any(0 < s[i, j] < 1 for i in I for j in J)


@erratum(
    "Section B.2, slopes as printed",
    repair=bias_nonnegative,
    affects=["Lemma B.5", "Lemma B.6", "Lemma B.7", "Lemma after B.7", "Theorem 4.3"],
    severity="gap",
)
def indicator_slopes():
    """The slope is taken to be 1 where a neuron's input is positive, and 0 elsewhere.

    With both labels, some slope at a kink lies strictly between. The printed proof of Lemma B.5 goes
    through for any such slopes, and the later results are proved for them too.
    """
    assume(data, fixed_output, kkt, m**2 * η <= 1 / 2, len(I_plus) >= 1, k >= 1)
    return all(s[i, j] == (1 if h(j, x[i]) > 0 else 0) for i in I for j in J)


if __name__ == "__main__":
    main()

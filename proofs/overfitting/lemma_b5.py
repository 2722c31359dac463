"""Lemma B.5: with fixed output weights, no bias of a KKT point is negative.

The paper takes every slope to be 0 or 1. Here λ s stands where it has λ, so that any subgradient will do.
"""

import sympy as sp

from proofkit import argmax, assume, contradiction, definition, dot, lemma, main, setting, suppose

from .benign_setting import *

M = sp.Symbol("M", real=True)


@definition
def μ(i, j):
    """The multiplier of example i, as far as it reaches neuron j."""
    return λ[i] * s[i, j]


@setting("a neuron of a stationary point")
def neuron():
    assume(data, fixed_output, stationary, slopes, all(λ[i] >= 0 for i in I), j in J)


@definition
def pull(i, j, point):
    """What example i adds to the input of neuron j."""
    return v[j] * y[i] * μ(i, j) * dot(x[i], point)


@lemma("Lemma B.5, the weights of a neuron")
def weights():
    assume(stationary, j in J)
    return dot(w[j], z) == sum(pull(i, j, z) for i in I)


@lemma("Lemma B.5, what one example adds")
def one_pull():
    assume(labels, fixed_output, i in I, j in J, 0 <= μ(i, j) <= M, abs(dot(x[i], z)) <= τ)
    assert abs(μ(i, j) * dot(x[i], z)) == μ(i, j) * abs(dot(x[i], z)) <= M * τ
    assert pull(i, j, z) == μ(i, j) * dot(x[i], z) or pull(i, j, z) == -μ(i, j) * dot(x[i], z)
    return abs(pull(i, j, z)) <= M * τ


@lemma("Lemma B.5, the input to a neuron")
def preactivation():
    assume(neuron, i in I, all(μ(l, j) <= M for l in I))
    weights(z=x[i])
    others = sum(pull(l, j, x[i]) for l in I - {i})
    assert dot(x[i], x[i]) == 1
    assert pull(i, j, x[i]) == v[j] * y[i] * μ(i, j)
    assert dot(w[j], x[i]) == pull(i, j, x[i]) + others
    for l in I - {i}:
        one_pull(i=l, z=x[i], τ=η)
    assert abs(others) <= sum(abs(pull(l, j, x[i])) for l in I - {i}) <= (m - 1) * η * M
    return abs(h(j, x[i]) - b[j] - v[j] * y[i] * μ(i, j)) <= (m - 1) * η * M


@lemma("Lemma B.5, an example of the other sign")
def opposed():
    assume(neuron, i in I, all(μ(l, j) <= M for l in I), y[i] == -v[j], μ(i, j) > 0)
    preactivation()
    assert v[j] * y[i] == -1 and s[i, j] != 0
    assert 0 <= h(j, x[i]) <= b[j] - μ(i, j) + (m - 1) * η * M
    return μ(i, j) <= b[j] + (m - 1) * η * M


@lemma("Lemma B.5, for any small η")
def bias_nonnegative():
    assume(neuron, m**2 * η <= 1 / 2)
    r = argmax(μ(i, j) for i in I)
    assert all(μ(i, j) <= μ(r, j) for i in I) and μ(r, j) >= 0
    small = (m - 1) * η * μ(r, j)
    assert 0 <= small <= m * small <= μ(r, j) / 2
    with suppose(b[j] < 0):
        for i in I:
            with suppose(y[i] == -v[j], μ(i, j) > 0):
                opposed(i=i, M=μ(r, j))
            assert v[j] * y[i] * μ(i, j) >= -small
        assert v[j] * y[r] * μ(r, j) == μ(r, j)
        assert b[j] == sum(v[j] * y[i] * μ(i, j) for i in I) >= μ(r, j) - (m - 1) * small >= 0
        contradiction()
    return b[j] >= 0


@lemma("Lemma B.5, the dimension")
def dimension():
    assume(sizes, d >= 8 * m**4 * sp.log(2 * m**2 / δ))
    return η2 >= 0, m**2 * η2 <= 1 / 2


@lemma("Lemma B.5")
def biases_nonnegative():
    assume(sizes, d >= 8 * m**4 * sp.log(2 * m**2 / δ), is_data(x, y, η2), fixed_output, kkt)
    dimension()
    for j in J:
        bias_nonnegative(j=j, η=η2)
    return all(b[j] >= 0 for j in J)


@biases_nonnegative.instances
def two_examples(rng):
    return in_dimension(268, 2, 1)


if __name__ == "__main__":
    main()

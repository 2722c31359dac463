"""Lemma B.7: if the output at the origin is small, no positive example has a small multiplier.

The displays of the paper's proof, Eqs. (18) to (24), are lost from the text that was read, and so is the
left side of the hypothesis on the biases. The derivation here is ours; the paper's is not judged.
"""

import sympy as sp

from proofkit import (
    argmax,
    assume,
    choose,
    contradiction,
    definition,
    describe,
    lemma,
    main,
    relu,
    setting,
    suppose,
)

from .benign_setting import *
from .lemma_b5 import bias_nonnegative, preactivation, μ
from .lemma_b6 import active_neuron

Λ, κ = sp.symbols("Lambda kappa", real=True)

describe({Λ: "a bound on the multipliers"})


@definition
def T(i):
    """The multiplier of example i, over all neurons."""
    return sum(μ(i, j) for j in J)


@setting("a KKT point with fixed output weights, on data with m²nη ≤ 1/4")
def fixed_kkt():
    assume(data, fixed_output, kkt, n >= 2, m**2 * n * η <= 1 / 4)


@lemma("Lemma B.7, a multiplier over all neurons", reconstructed=True)
def total_multiplier():
    assume(labels, fixed_output, kkt, i in I)
    active_neuron()
    r = choose(j for j in J if s[i, j] == 1)
    assert all(0 <= μ(i, j) <= λ[i] for j in J) and μ(i, r) == λ[i]
    return λ[i] <= T(i) <= n * λ[i]


@lemma("Lemma B.7, the output at the origin", reconstructed=True)
def origin():
    assume(fixed_output, stationary, all(b[j] >= 0 for j in J))
    for j in J:
        assert v[j] ** 2 == 1
        assert v[j] * relu(b[j]) == v[j] * b[j] == sum(y[i] * μ(i, j) for i in I)
    return B == sum(y[i] * T(i) for i in I)


@lemma("Lemma B.7, one neuron", reconstructed=True)
def one_neuron():
    """Where μ > 0 the neuron is linear. Elsewhere its input is close to its bias."""
    assume(labels, fixed_output, slopes, i in I, j in J, b[j] >= 0)
    assume(abs(h(j, x[i]) - b[j] - v[j] * y[i] * μ(i, j)) <= κ)
    sign = v[j] * y[i]
    assert sign == 1 or sign == -1
    assert h(j, x[i]) >= 0 or μ(i, j) == 0
    return abs(y[i] * v[j] * (relu(h(j, x[i])) - relu(b[j])) - μ(i, j)) <= κ


@lemma("Lemma B.7, the margin of an example", reconstructed=True)
def margin():
    assume(fixed_kkt, i in I, all(λ[l] <= Λ for l in I))
    assert m**2 * η <= 1 / 2 and Λ >= λ[i] >= 0
    for j in J:
        bias_nonnegative(j=j)
        assert all(μ(l, j) <= Λ for l in I)
        preactivation(j=j, M=Λ)
        one_neuron(j=j, κ=(m - 1) * η * Λ)
    assert 4 * n * (m - 1) * η <= m**2 * n * η
    return (
        abs(y[i] * N(x[i]) - y[i] * B - T(i))
        <= sum(abs(y[i] * v[j] * (relu(h(j, x[i])) - relu(b[j])) - μ(i, j)) for j in J)
        <= n * (m - 1) * η * Λ
        <= Λ / 16
    )


@setting("T(i) is within κ of 1 - yᵢB, or is 0")
def balanced():
    assume(labels, κ >= 0, B == sum(y[i] * T(i) for i in I))
    assume(all(T(i) >= 0 and T(i) >= 1 - y[i] * B - κ for i in I))
    assume(all(T(i) <= relu(1 - y[i] * B + κ) for i in I))


@balanced.instances
def orthonormal(rng):
    size = int(rng.integers(1, 4))
    return as_instance(benign_points.kkt_point(size, int(rng.integers(size + 1)))) | {κ: 0}


@lemma("Lemma B.7, the balance of the multipliers", reconstructed=True)
def balance():
    assume(fixed_kkt, all(λ[l] <= Λ for l in I))
    assert m**2 * η <= 1 / 2
    for j in J:
        bias_nonnegative(j=j)
    origin()
    for i in I:
        margin(i=i)
        total_multiplier(i=i)
        assert y[i] * N(x[i]) >= 1
        assert T(i) <= 0 or y[i] * N(x[i]) == 1
    return (
        B == sum(y[i] * T(i) for i in I),
        all(T(i) >= 0 and T(i) >= 1 - y[i] * B - Λ / 16 for i in I),
        all(T(i) <= relu(1 - y[i] * B + Λ / 16) for i in I),
    )


@lemma("Lemma B.7, the output at the origin is bounded", reconstructed=True)
def origin_bounded():
    assume(balanced)
    with suppose(B > 1 + κ):
        assert all(y[i] * T(i) <= 0 for i in I)
        assert sum(y[i] * T(i) for i in I) <= 0
        contradiction()
    with suppose(B < -1 - κ):
        assert all(y[i] * T(i) >= 0 for i in I)
        assert sum(y[i] * T(i) for i in I) >= 0
        contradiction()
    return abs(B) <= 1 + κ


@lemma("Lemma B.7, the largest multiplier", reconstructed=True)
def multipliers_bounded():
    """The paper's bound, in the proof of Theorem 4.3, is 3mn."""
    assume(fixed_kkt)
    r = argmax(λ[i] for i in I)
    assert all(λ[i] <= λ[r] for i in I)
    balance(Λ=λ[r])
    origin_bounded(κ=λ[r] / 16)
    total_multiplier(i=r)
    assert λ[r] <= T(r) <= relu(1 - y[r] * B + λ[r] / 16) <= 2 + λ[r] / 8
    return all(λ[i] <= 16 / 7 for i in I)


@lemma("Lemma B.7, for any small η", inferred=True, reconstructed=True)
def multiplier_not_small():
    assume(fixed_kkt, B <= 1 / 4, i in I_plus)
    multipliers_bounded()
    balance(Λ=16 / 7)
    total_multiplier()
    assert n * λ[i] >= T(i) >= 1 - B - 1 / 7 >= 1 / 4
    return λ[i] >= 1 / (4 * n)


@setting("d ≥ 32m⁴n² log(2m²/δ)")
def high_dimension():
    assume(sizes, n >= 2, d >= 32 * m**4 * n**2 * sp.log(2 * m**2 / δ))


@lemma("Lemma B.7, the dimension")
def dimension():
    assume(high_dimension)
    return η2 >= 0, m**2 * n * η2 <= 1 / 4


@lemma("Lemma B.7", inferred=True, reconstructed=True)
def multipliers_not_small():
    assume(high_dimension, is_data(x, y, η2), fixed_output, kkt, B <= 1 / 4)
    dimension()
    for i in I_plus:
        multiplier_not_small(i=i, η=η2)
    return all(λ[i] >= 1 / (4 * n) for i in I_plus)


@multipliers_not_small.instances
def one_example_a_class(rng):
    return in_dimension(4280, 2, 1)


if __name__ == "__main__":
    main()

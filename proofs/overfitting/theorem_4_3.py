"""Theorem 4.3 (inferred): with fixed output weights, every KKT point overfits benignly.

The output at the origin exceeds 1/4, and at most test points the output is within 1/8 of that.
"""

from proofkit import assume, dot, lemma, main, relu

from .benign_setting import *
from .bias_gap import gap
from .lemma_b5 import μ
from .lemma_b7 import Λ, fixed_kkt, multipliers_bounded


@lemma("Theorem 4.3, a neuron at the test point")
def neuron_at_test_point():
    assume(labels, fixed_output, stationary, slopes, test_point, all(0 <= λ[i] <= Λ for i in I), j in J)
    for i in I:
        assert 0 <= μ(i, j) <= Λ
        assert abs(v[j] * y[i] * μ(i, j) * dot(z, x[i])) == μ(i, j) * abs(dot(z, x[i])) <= Λ * τ
    assert dot(w[j], z) == sum(v[j] * y[i] * μ(i, j) * dot(z, x[i]) for i in I)
    assert abs(dot(w[j], z)) <= sum(abs(v[j] * y[i] * μ(i, j) * dot(z, x[i])) for i in I) <= Λ * m * τ
    return v[j] * (relu(h(j, z)) - relu(b[j])) >= -abs(dot(w[j], z)) >= -Λ * m * τ


@lemma("Theorem 4.3, for any small η and τ", reconstructed=True)
def classified():
    assume(fixed_kkt, test_point, k <= m / 8, n * m * τ <= 7 / 128)
    gap()
    multipliers_bounded()
    for j in J:
        neuron_at_test_point(j=j, Λ=16 / 7)
    return N(z) >= B - n * 16 / 7 * m * τ >= 1 / 4 - 1 / 8


if __name__ == "__main__":
    main()

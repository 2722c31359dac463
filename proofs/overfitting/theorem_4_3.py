"""Theorem 4.3 (inferred): with fixed output weights, every KKT point overfits benignly.

The output at the origin exceeds 1/4, and at most test points the output is within 1/8 of that.
"""

import sympy as sp

from proofkit import Pr, arrays, assume, definition, dot, implies, lemma, main, relu, setting, sphere, suppose

from .benign_setting import *
from .bias_gap import gap
from .inner_products import far_from_examples, τ0
from .lemma_b1 import chance_of_good, is_good
from .lemma_b4 import likely_good
from .lemma_b5 import one_pull, pull, weights
from .lemma_b7 import Λ, dimension, fixed_kkt, high_dimension, multipliers_bounded


@lemma("Theorem 4.3, a neuron at the test point")
def neuron_at_test_point():
    assume(labels, fixed_output, stationary, slopes, distant_point, all(0 <= λ[i] <= Λ for i in I), j in J)
    for i in I:
        one_pull(i=i, M=Λ)
    weights()
    assert abs(dot(w[j], z)) <= sum(abs(pull(i, j, z)) for i in I) <= Λ * m * τ
    return v[j] * (relu(h(j, z)) - relu(b[j])) >= -abs(dot(w[j], z)) >= -Λ * m * τ


@lemma("Theorem 4.3, for any small η and τ", reconstructed=True)
def classified():
    assume(fixed_kkt, distant_point, k <= m / 8, n * m * τ <= 7 / 128)
    gap()
    multipliers_bounded()
    for j in J:
        neuron_at_test_point(j=j, Λ=16 / 7)
    return N(z) >= B - n * 16 / 7 * m * τ >= 1 / 4 - 1 / 8


@classified.instances
def orthogonal_test_point(rng):
    return as_instance(benign_points.kkt_point(8, 1, 9)) | {z: [0] * 8 + [1], τ: 0}


@setting("d ≥ 32m⁴n² log(2m²/δ) and d ≥ 669m²n² log(2m/ε)", inferred=True)
def higher_dimension():
    assume(high_dimension, 0 < ε < 1, d >= 669 * m**2 * n**2 * sp.log(2 * m / ε))


@lemma("Theorem 4.3, the dimension")
def small_τ():
    assume(higher_dimension)
    return n * m * τ0 <= 7 / 128


@lemma("Theorem 4.3, one network", inferred=True)
def small_error():
    assume(higher_dimension, is_good(x, y, η2, m / 8))
    dimension()
    small_τ()
    far_from_examples()
    with suppose(signs(v), is_kkt(x, y, w, v, b, λ, s)):
        for point in arrays(d):
            with suppose(all(abs(dot(point, x[i])) <= τ0 for i in I)):
                classified(η=η2, τ=τ0, z=point)
        assert clean_error(w, v, b) <= Pr(any(abs(dot(z, x[i])) > τ0 for i in I) for z in sphere(d)) <= ε
    return implies(signs(v) and is_kkt(x, y, w, v, b, λ, s), clean_error(w, v, b) <= ε)


@definition
def is_benign(x, y):
    return all(
        clean_error(w, v, b) <= ε
        for w in arrays(n, d)
        for v in arrays(n)
        for b in arrays(n)
        for λ in arrays(m)
        for s in arrays(m, n)
        if signs(v) and is_kkt(x, y, w, v, b, λ, s)
    )


@lemma("Theorem 4.3, a good sample", inferred=True)
def on_a_good_sample():
    assume(higher_dimension, is_good(x, y, η2, m / 8))
    for W in arrays(n, d):
        for V in arrays(n):
            for bias in arrays(n):
                for multipliers in arrays(m):
                    for S in arrays(m, n):
                        small_error(w=W, v=V, b=bias, λ=multipliers, s=S)
    return is_benign(x, y)


@small_error.instances
@on_a_good_sample.instances
def one_example(rng):
    return in_dimension(1882, 1, 0)


@lemma("Theorem 4.3", inferred=True, reconstructed=True, main=True)
def benign_overfitting():
    """Half of the printed proof is lost from the text. This one needs p ≤ 1/16, where that has p ≤ c/n²."""
    assume(higher_dimension, 0 <= p <= 1 / 16, m >= 48 * sp.log(2 / δ))
    likely_good(share=1 / 8)
    for X in arrays(m, d):
        for f in arrays(m):
            with suppose(is_good(X, labelled(f), η2, m / 8)):
                on_a_good_sample(x=X, y=labelled(f))
        good = Pr(is_good(X, labelled(f), η2, m / 8) for f in flips)
        assert Pr(is_benign(X, labelled(f)) for f in flips) >= good
    return Pr(is_benign(x, labelled(f)) for x in points for f in flips) >= chance_of_good(η2, m / 8) > 1 - δ


@benign_overfitting.instances
def hundreds_of_examples(rng):
    tenth = sp.Rational(1, 10)
    return {m: 200, n: 2, d: 10**13, p: tenth / 2, δ: tenth, ε: tenth}


if __name__ == "__main__":
    main()

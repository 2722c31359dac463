"""Theorem 4.1 (inferred): a KKT point whose norm is close to the least overfits benignly.

The output at the origin exceeds 1/2, and at most test points the output is within 1/4 of that.
"""

import sympy as sp

from proofkit import (
    Pr,
    arrays,
    assume,
    consider,
    contradiction,
    definition,
    describe,
    dot,
    erratum,
    implies,
    integers,
    lemma,
    main,
    norm,
    reals,
    setting,
    sphere,
    suppose,
)

from ..standard.inequalities import l1, l1_against_l2
from ..standard.matrices import combination, gram_near_identity, identity, weaker
from .benign_setting import *
from .inner_products import far_from_examples, τ0
from .lemma_b1 import chance_of_good, is_good, likely_good, many_examples, rare_noise
from .lemma_b2 import deviation, large_norm, parts
from .lemma_b3 import cheap_interpolant, dimension, good_sample, high_dimension

α = sp.IndexedBase("alpha", shape=(m,))

describe({α: "the vector of coefficients of a combination of the examples"})


@setting("data with mη ≤ 1/5")
def spread_data():
    assume(data, m * η <= 1 / 5)


@lemma("Theorem 4.1, the output at the origin")
def large_bias():
    assume(spread_data, feasible, k <= 3 / 8 * m, K**2 <= m / 8)
    gram_near_identity(X=x)
    assert len(I_plus) == m - k
    weaker(d=m, X=x @ x.T, c=1 + (m - 1) * η, larger=6 / 5)
    with suppose(B <= 1 / 2):
        large_norm(C=6 / 5)
        assert K >= sp.sqrt(len(I_plus) / (4 * 6 / 5)) >= sp.sqrt(25 / 192 * m)
        assert K**2 >= 25 / 192 * m > m / 8
        contradiction()
    return B > 1 / 2


@lemma("Eq. (17)")
def output_at_test_point():
    assume(B >= 1 / 2)
    deviation()
    return N(z) >= 1 / 2 - norm(v) * norm(w @ z)


@lemma("Theorem 4.1, the coefficients of a neuron")
def coefficients():
    assume(spread_data)
    combination(X=x)
    return norm(x.T @ α) ** 2 >= (1 - (m - 1) * η) * norm(α) ** 2 >= 4 / 5 * norm(α) ** 2


@erratum(
    "Theorem 4.1, the singular values as printed",
    repair=coefficients,
    affects=["Theorem 4.1"],
    severity="slip",
)
def singular_values():
    """‖XᵀX - I‖ is not ‖XXᵀ - I‖ if d > m. The rows combine to Xᵀα, which needs only the latter."""
    assume(spread_data, x @ x.T == identity(m))
    return norm((x.T @ x - identity(d)) @ z) == 0


@singular_values.instances
def one_row(rng):
    return {m: 1, d: 2, x: [[1, 0]], y: [1], η: 0, z: [0, 1]}


@lemma("Theorem 4.1, a combination at the test point")
def at_test_point():
    assume(distant_point)
    l1_against_l2(n=m, a=α)
    assert (
        abs(dot(x.T @ α, z))
        <= sum(abs(α[i] * dot(z, x[i])) for i in I)
        == sum(abs(α[i]) * abs(dot(z, x[i])) for i in I)
        <= τ * l1(α)
    )
    return dot(x.T @ α, z) ** 2 <= τ**2 * l1(α) ** 2 <= m * τ**2 * norm(α) ** 2


@erratum(
    "Theorem 4.1, a combination as printed", repair=at_test_point, affects=["Theorem 4.1"], severity="gap"
)
def at_test_point_as_printed():
    """The first step lacks the absolute values of α, and the second a factor √m."""
    assume(spread_data, distant_point, norm(z) ** 2 == 1, norm(x.T @ α) ** 2 == 1)
    return dot(x.T @ α, z) <= sum(α[i] * abs(dot(z, x[i])) for i in I) <= τ * norm(α)


@at_test_point_as_printed.instances
def along_the_combination(rng):
    unit = [sp.Rational(3, 5), sp.Rational(4, 5)] if rng.integers(2) else [-1, 0]
    return {m: 2, d: 2, x: [[1, 0], [0, 1]], y: [1, 1], η: 0, α: unit, z: unit, τ: max(map(abs, unit))}


@lemma("Theorem 4.1, a neuron at the test point")
def neuron_at_test_point():
    assume(spread_data, stationary, distant_point, j in J)
    β = [v[j] * λ[i] * s[i, j] * y[i] for i in I]
    coefficients(α=β)
    at_test_point(α=β)
    assert w[j] == x.T @ β
    assert dot(w[j], z) == dot(x.T @ β, z) and norm(w[j]) ** 2 == norm(x.T @ β) ** 2
    return (
        dot(w[j], z) ** 2
        == dot(x.T @ β, z) ** 2
        <= m * τ**2 * norm(β) ** 2
        <= 5 / 4 * m * τ**2 * norm(w[j]) ** 2
    )


@erratum(
    "Theorem 4.1, a neuron's direction as printed",
    repair=neuron_at_test_point,
    affects=["Theorem 4.1"],
    severity="slip",
)
def direction():
    """A KKT point may have a neuron with no weights, which has no direction."""
    assume(spread_data, kkt, j in J)
    return norm(w[j] / norm(w[j])) == 1


@direction.instances
def idle_neuron(rng):
    return as_instance(benign_points.kkt_point(1, 0)) | {j: 1}


@lemma("Theorem 4.1, for any small η and τ")
def classified():
    assume(
        spread_data, feasible, stationary, distant_point, k <= 3 / 8 * m, K**2 <= m / 8, m**2 * τ**2 <= 2 / 5
    )
    large_bias()
    output_at_test_point()
    parts()
    for j in J:
        neuron_at_test_point(j=j)
    assert (
        norm(w @ z) ** 2
        == sum(dot(w[j], z) ** 2 for j in J)
        <= sum(5 / 4 * m * τ**2 * norm(w[j]) ** 2 for j in J)
        == 5 / 4 * m * τ**2 * sum(norm(w[j]) ** 2 for j in J)
        <= 5 / 4 * m * τ**2 * K
    )
    assert norm(v) ** 2 * norm(w @ z) ** 2 <= 5 / 4 * m * τ**2 * K**2 <= 1 / 16
    return N(z) >= 1 / 4


@large_bias.instances
@classified.instances
def clean_labels(rng):
    return as_instance(benign_points.one_neuron(32)) | {z: [0] * 32, τ: 0}


@definition
def nearly_optimal(x, y, w, v, b):
    """‖θ‖² ≤ c₄‖θ*‖²/√p for c₄ = 1/32, where θ* has the least norm of all networks that fit."""
    return all(
        size(w, v, b) <= size(W, V, bias) / (32 * sp.sqrt(p))
        for W in arrays(n, d)
        for V in arrays(n)
        for bias in arrays(n)
        if interpolates(x, y, W, V, bias)
    )


@lemma("Theorem 4.1, the norm")
def small_norm():
    assume(good_sample, n >= 2, p * m >= 2 / 3)
    cheap_interpolant()
    parts()
    assert p > 0 and max(k, 1) <= 3 * p * m / 2
    with suppose(nearly_optimal(x, y, w, v, b)):
        assert K <= 9 * sp.sqrt(max(k, 1)) / (32 * sp.sqrt(p))
        assert K**2 <= 81 * max(k, 1) / (1024 * p) <= m / 8
    return implies(nearly_optimal(x, y, w, v, b), K**2 <= m / 8)


@lemma("Theorem 4.1, the dimension")
def small_τ():
    assume(m >= 1, 0 < ε < 1, d >= 5 * m**2 * sp.log(2 * m / ε))
    return d >= 1, m**2 * τ0**2 <= 2 / 5


@erratum("Theorem 4.1, the dimension as printed", repair=small_τ, affects=["Theorem 4.1"], severity="slip")
def small_τ_as_printed():
    """The condition on d has the root of the logarithm. No constant c₃ then serves, even for c″ = 1."""

    def suffices(c3, m, d, ε):
        large = m >= 1 and d >= 1 and 0 < ε < 1 and d >= c3 * m**2 * sp.sqrt(sp.log(m / ε))
        return implies(large, 81 * m * sp.sqrt(2 * sp.log(m / ε)) / sp.sqrt(d) <= 1 / 4)

    def serves(c3):
        return all(suffices(c3, m, d, ε) for m in integers for d in integers for ε in reals)

    assert all(sp.log(m / ε) >= 0 for m in integers for ε in reals if m >= 1 and 0 < ε < 1)
    for c in reals:
        huge = sp.ceiling(c**2) + 1
        consider(1, huge, sp.exp(-huge))
        assert sp.log(1 / sp.exp(-huge)) == huge >= c * sp.sqrt(huge)
        assert not suffices(c, 1, huge, sp.exp(-huge))
        assert not serves(c)
    assert not any(serves(c3) for c3 in reals)
    return any(serves(c3) for c3 in reals)


@setting("d ≥ 50m² log(3m²/δ) and d ≥ 5m² log(2m/ε)", inferred=True)
def higher_dimension():
    assume(high_dimension, 0 < ε < 1, d >= 5 * m**2 * sp.log(2 * m / ε))


@lemma("Theorem 4.1, one network", inferred=True)
def small_error():
    assume(good_sample, higher_dimension, n >= 2, p * m >= 2 / 3)
    dimension()
    small_τ()
    small_norm()
    far_from_examples()
    assert k <= 3 / 8 * m
    with suppose(is_kkt(x, y, w, v, b, λ, s), nearly_optimal(x, y, w, v, b)):
        for point in arrays(d):
            with suppose(all(abs(dot(point, x[i])) <= τ0 for i in I)):
                classified(η=η1, τ=τ0, z=point)
        assert clean_error(w, v, b) <= Pr(any(abs(dot(z, x[i])) > τ0 for i in I) for z in sphere(d)) <= ε
    return implies(is_kkt(x, y, w, v, b, λ, s) and nearly_optimal(x, y, w, v, b), clean_error(w, v, b) <= ε)


@definition
def is_benign(x, y):
    return all(
        clean_error(w, v, b) <= ε
        for w in arrays(n, d)
        for v in arrays(n)
        for b in arrays(n)
        for λ in arrays(m)
        for s in arrays(m, n)
        if is_kkt(x, y, w, v, b, λ, s) and nearly_optimal(x, y, w, v, b)
    )


@lemma("Theorem 4.1, a good sample", inferred=True)
def on_a_good_sample():
    assume(good_sample, higher_dimension, n >= 2, p * m >= 2 / 3)
    for W in arrays(n, d):
        for V in arrays(n):
            for bias in arrays(n):
                for Λ in arrays(m):
                    for S in arrays(m, n):
                        small_error(w=W, v=V, b=bias, λ=Λ, s=S)
    return is_benign(x, y)


@lemma(
    "Theorem 4.1",
    inferred=True,
    main=True,
    changed="The test point is on the sphere, not Gaussian, and d grows with log(2m/ε), not its root.",
)
def benign_overfitting():
    """As ‖θ‖ ≥ ‖θ*‖, it speaks of some network only if p ≤ 1/1024. “A nearly optimal point” gives one."""
    assume(many_examples, higher_dimension, n >= 2, p <= 1 / 4)
    likely_good()
    assert sp.log(3 / δ) >= 1 and p * m >= 2 / 3
    for X in arrays(m, d):
        for f in arrays(m):
            with suppose(is_good(X, labelled(f), η1, 3 * p * m / 2)):
                on_a_good_sample(x=X, y=labelled(f))
        good = Pr(is_good(X, labelled(f), η1, 3 * p * m / 2) for f in flips)
        assert Pr(is_benign(X, labelled(f)) for f in flips) >= good
    return (
        Pr(is_benign(x, labelled(f)) for x in points for f in flips)
        >= chance_of_good(η1, 3 * p * m / 2)
        > 1 - δ
    )


benign_overfitting.instances(rare_noise)


if __name__ == "__main__":
    main()

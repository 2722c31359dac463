"""Theorem 4.1 is not empty: at its instance, orthonormal samples have a nearly optimal KKT point.

That instance has 10⁹ examples, so the point is given by formulas, for any m. This is not in the paper.
"""

import sympy as sp

from proofkit import arrays, assume, definition, dot, implies, lemma, main, norm, relu, setting, suppose

from ..standard.inequalities import cauchy_schwarz
from .benign_setting import *
from .theorem_4_1 import nearly_optimal


@definition
def count(j):
    """The size of the class of neuron j."""
    return len({l for l in I if y[l] == v[j]})


@definition
def coefficient(i, j):
    return (1 if y[i] == v[j] else 0) - count(j) / (m + 1)


@setting("orthonormal examples, and two neurons that are 1 on their own class and 0 on the other")
def one_neuron_a_class():
    assume(labels, m >= 1, all(dot(x[i], x[l]) == (1 if i == l else 0) for i in I for l in I))
    assume(n == 2, v[0] == 1, v[1] == -1)
    assume(all(w[j] == sum(coefficient(i, j) * x[i] for i in I) for j in J))
    assume(all(b[j] == count(j) / (m + 1) for j in J))


@setting("their multipliers and slopes")
def with_multipliers():
    assume(one_neuron_a_class)
    assume(all(λ[i] == coefficient(i, j) for i in I for j in J if y[i] == v[j]))
    assume(all(s[i, j] * λ[i] == abs(coefficient(i, j)) for i in I for j in J))


@one_neuron_a_class.instances
def three_examples(rng):
    return as_instance(benign_points.kkt_point(3, 1)) | {p: sp.Rational(1, 10**6)}


@lemma("A nearly optimal point, the two classes", reconstructed=True)
def classes():
    assume(one_neuron_a_class)
    assert count(1) == k
    assert count(0) + count(1) == m
    return count(1) == k, count(0) == m - k, 0 <= k <= m, all(0 <= count(j) <= m for j in J)


@lemma("A nearly optimal point, one neuron", reconstructed=True)
def neuron():
    assume(one_neuron_a_class, j in J)
    assert sum(coefficient(i, j) for i in I) == count(j) - m * count(j) / (m + 1) == b[j]
    for i in I:
        assert dot(w[j], x[i]) == sum(coefficient(l, j) * dot(x[l], x[i]) for l in I) == coefficient(i, j)
    assert (
        norm(w[j]) ** 2
        == sum(coefficient(i, j) * dot(w[j], x[i]) for i in I)
        == sum(coefficient(i, j) ** 2 for i in I)
    )
    return (
        b[j] == sum(coefficient(i, j) for i in I),
        all(h(j, x[i]) == (1 if y[i] == v[j] else 0) for i in I),
        norm(w[j]) ** 2 + b[j] ** 2 == count(j) * (m + 1 - count(j)) / (m + 1),
    )


@lemma("A nearly optimal point, one multiplier", reconstructed=True)
def multiplier():
    assume(with_multipliers, i in I, j in J)
    classes()
    assert j == 0 or j == 1
    with suppose(y[i] == v[j]):
        assert λ[i] == 1 - count(j) / (m + 1) > 0
        assert s[i, j] == 1
        assert v[j] * λ[i] * s[i, j] * y[i] == coefficient(i, j)
    with suppose(y[i] != v[j]):
        assert y[i] == v[1 - j] == -v[j] and count(1 - j) == m - count(j)
        assert λ[i] == coefficient(i, 1 - j) == (count(j) + 1) / (m + 1) > 0
        assert s[i, j] * λ[i] == count(j) / (m + 1)
        assert v[j] * λ[i] * s[i, j] * y[i] == coefficient(i, j)
    return (
        λ[i] >= 0,
        0 <= s[i, j] <= 1,
        implies(y[i] == v[j], s[i, j] == 1),
        v[j] * λ[i] * s[i, j] * y[i] == coefficient(i, j),
    )


@lemma("A nearly optimal point, the KKT conditions", reconstructed=True)
def kkt_point():
    assume(with_multipliers)
    for j in J:
        neuron(j=j)
        for i in I:
            multiplier(i=i, j=j)
    for i in I:
        multiplier(i=i, j=0)
        assert h(0, x[i]) == (1 if y[i] == 1 else 0) and h(1, x[i]) == (1 if y[i] == -1 else 0)
        assert y[i] * N(x[i]) == 1
    assert are_slopes(x, w, b, s)
    assert is_stationary(x, y, w, v, b, λ, s)
    return is_kkt(x, y, w, v, b, λ, s)


@lemma("A nearly optimal point, no network that fits is small", reconstructed=True)
def least_norm():
    assume(labels, feasible, m >= 1, unit_rows(x))
    for j in J:
        cauchy_schwarz(n=d, a=w[j], b=x[0])
        assert dot(w[j], x[0]) ** 2 <= norm(w[j]) ** 2
        assert relu(h(j, x[0])) ** 2 <= 2 * (norm(w[j]) ** 2 + b[j] ** 2)
        assert y[0] * v[j] * relu(h(j, x[0])) <= (v[j] ** 2 + relu(h(j, x[0])) ** 2) / 2
        assert y[0] * v[j] * relu(h(j, x[0])) <= norm(w[j]) ** 2 + v[j] ** 2 + b[j] ** 2
    return 1 <= y[0] * N(x[0]) <= K


@lemma("A nearly optimal point", reconstructed=True)
def exists():
    """At the theorem's instance p = 4·10⁻⁸ and Property 3 gives k ≤ 60, so the condition on p holds."""
    assume(with_multipliers, p > 0, 32 * sp.sqrt(p) * (2 * k + 3) <= 1)
    kkt_point()
    classes()
    neuron(j=0)
    neuron(j=1)
    assert K == 2 + (m - k) * (k + 1) / (m + 1) + k * (m + 1 - k) / (m + 1) <= 2 * k + 3
    assert K <= 1 / (32 * sp.sqrt(p)) and unit_rows(x)
    for W in arrays(n, d):
        for V in arrays(n):
            for bias in arrays(n):
                with suppose(interpolates(x, y, W, V, bias)):
                    least_norm(w=W, v=V, b=bias)
                    assert K <= size(W, V, bias) / (32 * sp.sqrt(p))
    return is_kkt(x, y, w, v, b, λ, s), nearly_optimal(x, y, w, v, b)


if __name__ == "__main__":
    main()

"""Lemma B.2: a network that fits the data with small biases has a large norm."""

import sympy as sp

from proofkit import assume, consider, describe, dot, erratum, lemma, main, norm, relu

from ..standard.inequalities import absolute_cauchy_schwarz
from ..standard.matrices import from_gram, norm_at_most
from .benign_setting import *

C = sp.Symbol("C", real=True)

describe({C: "a bound on ‖XXᵀ‖"})


@lemma("Lemma B.2, away from the origin")
def deviation():
    for j in J:
        assert (
            abs(v[j] * (relu(h(j, z)) - relu(b[j])))
            == abs(v[j]) * abs(relu(h(j, z)) - relu(b[j]))
            <= abs(v[j]) * abs(dot(w[j], z))
        )
    absolute_cauchy_schwarz(a=v, b=w @ z)
    return (
        abs(N(z) - B)
        <= sum(abs(v[j] * (relu(h(j, z)) - relu(b[j]))) for j in J)
        <= sum(abs(v[j]) * abs(dot(w[j], z)) for j in J)
        <= norm(v) * norm(w @ z)
    )


@lemma("Lemma B.2, parts of the norm")
def parts():
    return 0 <= norm(v) ** 2 <= K, sum(norm(w[j]) ** 2 for j in J) <= K


@lemma("Lemma B.2, one example")
def one_example():
    assume(feasible, B <= 1 / 2, i in I_plus)
    deviation(z=x[i])
    parts()
    assert 1 / 2 <= N(x[i]) - B <= norm(v) * norm(w @ x[i])
    return 1 / 4 <= norm(v) ** 2 * norm(w @ x[i]) ** 2 <= K * norm(w @ x[i]) ** 2


@erratum("Lemma B.2, one example as printed", repair=one_example, affects=["Lemma B.2"], severity="slip")
def any_example():
    """The proof takes any example. It needs a positive one, and later sums over those only."""
    assume(data, feasible, B <= 1 / 2, i in I)
    return 1 / 2 <= N(x[i]) - B


@any_example.instances
def the_negative_one(rng):
    return as_instance(benign_points.kkt_point(2, 1)) | {i: 0}


@lemma("Lemma B.2, all examples")
def all_examples():
    assume(feasible, norm_at_most(x @ x.T, C), B <= 1 / 2)
    parts()
    from_gram(X=x, c=C)
    for j in J:
        consider(w[j])
        assert norm(x @ w[j]) ** 2 <= C * norm(w[j]) ** 2
    for i in I_plus:
        one_example(i=i)
    assert all(norm(w @ x[i]) ** 2 >= 0 for i in I)
    energy = sum(norm(w @ x[i]) ** 2 for i in I_plus)
    assert (
        energy
        <= sum(norm(w @ x[i]) ** 2 for i in I)
        == sum(norm(x @ w[j]) ** 2 for j in J)
        <= C * sum(norm(w[j]) ** 2 for j in J)
        <= C * K
    )
    return len(I_plus) / 4 <= K * energy <= C * K**2


@lemma("Lemma B.2")
def large_norm():
    """The paper states it for a minimiser and uses it for a KKT point. Any network that fits will do."""
    assume(feasible, norm_at_most(x @ x.T, C), C > 0, B <= 1 / 2)
    parts()
    all_examples()
    return K >= sp.sqrt(len(I_plus) / (4 * C)) >= sp.sqrt(len(I_plus) / (12 * C))


@all_examples.instances
@large_norm.instances
def one_example_a_class(rng):
    return as_instance(benign_points.kkt_point(2, 1)) | {C: 1}


if __name__ == "__main__":
    main()

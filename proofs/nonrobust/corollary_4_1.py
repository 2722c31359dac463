"""Corollary 4.1 (inferred): only the examples on the margin need to be few and nearly orthogonal.

The whole data set X, Y has n examples. Those of margin 1 are listed by e, and are the x, y of the setting.
"""

from fractions import Fraction

import numpy as np
import sympy as sp

from proofkit import assume, choose, describe, implies, lemma, main, norm, setting, suppose

from . import kkt_points
from .setting import *
from .theorem_4_1 import from_margins

n = sp.Symbol("n", integer=True)
X = sp.IndexedBase("X", shape=(n, d))
Y = sp.IndexedBase("Y", shape=(n,))
Λ = sp.IndexedBase("Lambda", shape=(n,))
S = sp.IndexedBase("S", shape=(n, k))
e = sp.IndexedBase("e", shape=(m,), integer=True)
f = sp.IndexedBase("f", shape=(n,))

describe(
    {
        n: "the size of the whole data set",
        X: "the list of all inputs",
        Y: "the list of all labels",
        Λ: "the vector of all multipliers",
        S: "the slope of each ReLU at each of all the inputs",
        e: "the list of the examples on the margin",
        f: "any vector",
    }
)


@setting("e lists distinct examples")
def listing():
    assume(all(0 <= e[i] < n for i in I), all(e[i] != e[l] for i in I for l in I - {i}))


@lemma("Corollary 4.1, dropping zero terms")
def restriction():
    assume(listing, all(f[a] == 0 or any(e[i] == a for i in I) for a in range(n)))
    for a in range(n):
        with suppose(f[a] != 0):
            r = choose(i for i in I if e[i] == a)
            assert sum(1 for i in I if e[i] == a) == sum(1 for i in I if i == r) == 1
        assert f[a] == f[a] * sum(1 for i in I if e[i] == a)
    return (
        sum(f[a] for a in range(n))
        == sum(f[a] * sum(1 for i in I if e[i] == a) for a in range(n))
        == sum(f[e[i]] for i in I)
    )


@setting("a KKT point of the whole data set", inferred=True)
def whole_kkt():
    """With stationarity in the form of Eqs. (9) and (10)."""
    examples = range(n)
    assume(all(Λ[a] >= 0 for a in examples), all(0 <= S[a, j] <= 1 for a in examples for j in J))
    assume(all(implies(h(j, X[a]) > 0, S[a, j] == 1) for a in examples for j in J))
    assume(all(implies(h(j, X[a]) < 0, S[a, j] == 0) for a in examples for j in J))
    assume(all(w[j] == sum(Λ[a] * Y[a] * v[j] * S[a, j] * X[a] for a in examples) for j in J))
    assume(all(b[j] == sum(Λ[a] * Y[a] * v[j] * S[a, j] for a in examples) for j in J))
    assume(all(Λ[a] == 0 or Y[a] * N(X[a]) == 1 for a in examples))


@setting("x and y are the examples of margin 1")
def margin_set():
    assume(listing, all(x[i] == X[e[i]] and y[i] == Y[e[i]] for i in I), on_margin)
    assume(all(any(e[i] == a for i in I) for a in range(n) if Y[a] * N(X[a]) == 1))


@lemma("Corollary 4.1", inferred=True)
def on_the_margin_set():
    assume(whole_kkt, margin_set, data, balanced)
    assert all(Λ[a] == 0 or any(e[i] == a for i in I) for a in range(n))
    for j in J:
        restriction(f=[Λ[a] * Y[a] * v[j] * S[a, j] for a in range(n)])
        assert b[j] == sum(Λ[e[i]] * Y[e[i]] * v[j] * S[e[i], j] for i in I)
        for t in range(d):
            restriction(f=[Λ[a] * Y[a] * v[j] * S[a, j] * X[a, t] for a in range(n)])
            assert w[j, t] == sum(Λ[e[i]] * Y[e[i]] * v[j] * S[e[i], j] * X[e[i], t] for i in I)
        assert all(h(j, x[i]) == h(j, X[e[i]]) for i in I)
    from_margins(λ=[Λ[e[i]] for i in I], s=[[S[e[i], j] for j in J] for i in I])
    return (
        η1 + η2 > 0,
        norm(z) ** 2 <= 648 * d / (c**2 * m),
        all(N(x[i] - z) <= -1 for i in I_plus),
        all(N(x[i] + z) >= 1 for i in I_minus),
    )


@margin_set.instances
def one_example_beyond_the_margin(rng):
    """The extra example is twice the first, so the whole data set is far from orthogonal."""
    point = kkt_points.groups(rng)
    extra = 2 * point.x[0]
    slopes = [Fraction(int(h > 0)) for h in point.w @ extra + point.b]
    whole = {
        X: np.vstack([extra, point.x]),
        Y: [point.y[0], *point.y],
        Λ: [0, *point.λ],
        S: [slopes, *point.s],
    }
    return as_instance(point) | whole | {n: len(point.y) + 1, e: list(range(1, len(point.y) + 1))}


if __name__ == "__main__":
    main()

"""What Theorem 2 and Lemma 2 share: logical gates, and the two facts taken from textbooks."""

import sympy as sp

from proofkit import *

from .setting import c, d, m, n, sgn, v, x

g = sp.IndexedBase("g", shape=(m,))
h = sp.IndexedBase("h", shape=(d,))
A = sp.IndexedBase("A", shape=(m, n))
h0, δ = sp.symbols("h0 delta", real=True)

describe(
    {
        g: "the vector of the inputs to m units",
        h: "the normal of a hyperplane",
        h0: "the offset of the hyperplane",
        δ: "a distance",
        m: "the number of units, hyperplanes or equations",
        n: "a number of coordinates",
        A: "any matrix",
    }
)


@lemma("Lemma 2, counting signs")
def gates():
    """One threshold unit can tell whether any of m units fires, or whether all do."""
    votes = sum(sgn(g[j]) for j in range(m))
    return (
        -m <= votes <= m,
        implies(any(g[j] >= 0 for j in range(m)), votes > -m),
        implies(all(g[j] < 0 for j in range(m)), votes == -m),
        implies(any(g[j] < 0 for j in range(m)), votes < m),
        implies(all(g[j] >= 0 for j in range(m)), votes == m),
    )


@lemma("Lemma 2, the first n coordinates")
def leading():
    assume(0 <= n <= d)
    induction(sum(x[i] for i in range(l) if i < n) == sum(x[i] for i in range(n)) for l in range(n, d + 1))
    return sum(x[i] for i in range(d) if i < n) == sum(x[i] for i in range(n))


@definition
def has_kernel():
    return any(
        any(t[i] != 0 for i in range(n)) and all(dot(A[k], t) == 0 for k in range(m)) for t in arrays(n)
    )


@cited("Lemma 2, rank-nullity", source="the rank-nullity theorem")
def rank_nullity():
    """A linear map from ℝⁿ to ℝᵐ has a kernel of dimension at least n − m."""
    assume(m < n)
    return has_kernel


@lemma("Lemma 2, rank-nullity in the plane", reconstructed=True)
def kernel_in_the_plane():
    """No point can test a claim that some vector exists, so the cited formula is proved in a small case."""
    assume(m == 1, n == 2)
    with suppose(A[0, 0] == 0):
        assert all(A[k, 0] == 0 for k in range(m))
        consider([1 - i for i in range(n)])
        assert has_kernel
    with suppose(A[0, 0] != 0):
        for k in range(m):
            assert k == 0
            assert A[k, 0] * A[0, 1] == A[k, 1] * A[0, 0]
        consider([A[0, 1] if i == 0 else -A[0, 0] for i in range(n)])
        assert has_kernel
    return has_kernel


@definition
def has_free_point():
    return any(
        dot(h, z) + h0 == 0
        and all(abs(z[i] - x[i]) < δ for i in range(d))
        and all(
            any(v[j] == λ * h and c[j] == λ * h0 for λ in reals) for j in range(m) if dot(v[j], z) + c[j] == 0
        )
        for z in arrays(d)
    )


@cited("Theorem 2, covering", source="finitely many hyperplanes cannot cover an open piece of another")
def not_covered():
    """Near any point x of the hyperplane ⟨h, ·⟩ + h₀ = 0, it has a point on none of m given others.

    That is, each of the m affine maps that vanishes there is a multiple of ⟨h, ·⟩ + h₀.
    """
    assume(any(h[i] != 0 for i in range(d)), dot(h, x) + h0 == 0, δ > 0)
    return has_free_point


@lemma("Theorem 2, covering on the line", reconstructed=True)
def free_point_on_the_line():
    """Likewise a small case of the cited formula, for any number of other hyperplanes."""
    assume(d == 1, h[0] != 0, dot(h, x) + h0 == 0, δ > 0)
    for j in range(m):
        with suppose(dot(v[j], x) + c[j] == 0):
            for i in range(d):
                assert i == 0
                assert h[0] * v[j, i] == h[i] * v[j, 0]
            consider(v[j, 0] / h[0])
            assert any(v[j] == λ * h and c[j] == λ * h0 for λ in reals)
    consider(x)
    return has_free_point


if __name__ == "__main__":
    main()

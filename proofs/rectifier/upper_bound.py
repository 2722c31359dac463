"""Theorem 2, first part: if P or N is empty, 2ⁿ − 1 threshold units do the work of n rectifiers.

There is a unit for each non-empty subset. The test of the empty subset is constant, and joins the bias.
The supplement derives this from Theorem 1 in a line; here its steps are redone for numbered subsets.
"""

import sympy as sp

from proofkit import *

from .counting import B, M, lists_subsets, numbering, table
from .setting import a, b, d, f, n, sgn, threshold, u, w0, x, y, σ
from .tools import gates

e = sp.Symbol("e", integer=True)
α = sp.IndexedBase("alpha", shape=(n,))


@definition
def row(j):
    return {k for k in range(n) if B[j, k] == 1}


@definition
def one_sided():
    return all(σ[k] > 0 for k in range(n)) or all(σ[k] <= 0 for k in range(n))


@definition
def has_small_equivalent():
    """Some network of M threshold units gives every input the label that the rectifiers do."""
    return any(
        all(threshold(M, v, c, w, c0, x) == y(x) for x in arrays(d))
        for v in arrays(M, d)
        for c in arrays(M)
        for w in arrays(M)
        for c0 in reals
    )


@definition
def signs():
    """e is 1 if N is empty, and −1 if P is."""
    return (e == 1 or e == -1) and all((1 if σ[k] > 0 else -1) == e for k in range(n))


@definition
def test(j):
    return w0 + e * sum(a(k, x) for k in row(j))


@setting("B lists the subsets")
def listed():
    assume(lists_subsets(B, M))


@listed.instances
def in_binary(rng):
    size = int(rng.integers(1, 4))
    return {n: size, M: 2**size - 1, B: [[j >> i & 1 for i in range(size)] for j in range(1, 2**size)]}


@lemma("Theorem 2, the largest subset sum")
def largest():
    """The two steps of Theorem 1, for the listed subsets."""
    assume(listed)
    rectified = sum(relu(α[k]) for k in range(n))
    with suppose(all(α[k] < 0 for k in range(n))):
        assert rectified == 0
    with suppose(any(α[k] >= 0 for k in range(n))):
        consider({k for k in range(n) if α[k] >= 0})
        l = choose(l for l in range(M) if all(iff(B[l, k] == 1, α[k] >= 0) for k in range(n)))
        assert sum(α[k] for k in row(l)) == rectified
        assert any(sum(α[k] for k in row(j)) == rectified for j in range(M))
    return (
        rectified >= 0,
        all(sum(α[k] for k in row(j)) <= rectified for j in range(M)),
        rectified == 0 or any(sum(α[k] for k in row(j)) == rectified for j in range(M)),
    )


@lemma("Theorem 2, a vote on the tests")
def vote():
    """The label is the OR of the tests if N is empty, and their AND if P is."""
    assume(listed, signs)
    assert f(x) == w0 + e * sum(relu(a(k, x)) for k in range(n))
    largest(α=[a(k, x) for k in range(n)])
    gates(m=M, g=[test(j) for j in range(M)])
    return y(x) == sgn(e * M + sgn(w0) + sum(sgn(test(j)) for j in range(M)) - (0 if e == 1 else 1))


@lemma("Theorem 2, the threshold network")
def construction():
    assume(listed, signs)
    weights = [e * sum(u[k] for k in row(j)) for j in range(M)]
    biases = [w0 + e * sum(b[k] for k in row(j)) for j in range(M)]
    ones = [1 for j in range(M)]
    bias = e * M + sgn(w0) - (0 if e == 1 else 1)
    for z in arrays(d):
        vote(x=z)
        assert threshold(M, weights, biases, ones, bias, z) == y(z)
    consider(weights, biases, ones, bias)
    return has_small_equivalent


@lemma("Theorem 2, upper bound")
def upper_bound():
    assume(M == 2**n - 1, one_sided)
    numbering(B=table)
    with suppose(all(σ[k] > 0 for k in range(n))):
        construction(B=table, e=1)
    with suppose(all(σ[k] <= 0 for k in range(n))):
        construction(B=table, e=-1)
    return has_small_equivalent


if __name__ == "__main__":
    main()

"""Eq. (16): with probability 1 - δ/3, the Gram matrix is close to the identity.

The paper takes its bound from Lemma D.2, which fails. Property 1 gives another, by Gershgorin's theorem.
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
    erratum,
    iid,
    integers,
    lemma,
    main,
    reals,
    sphere,
    suppose,
)

from ..standard.matrices import crowded, gram_near_identity, identity, norm_at_most, shifted
from .benign_setting import *
from .causes import GRAM
from .inner_products import all_pairs, tail

c = sp.Symbol("c", real=True)

describe({c: "a constant"})


@definition
def beyond(m, d, bound):
    """The probability that ‖XXᵀ - I‖ exceeds the bound."""
    return Pr(not norm_at_most(x @ x.T - identity(m), bound) for x in iid(m, sphere(d)))


@lemma(
    "Eq. (16)",
    reconstructed=True,
    repaired="Another bound, (m - 1)√(2 log(3m²/δ)/d), stands for the printed one.",
)
def gram_deviation():
    assume(sizes)
    tail(odds=3 * m**2 / δ)
    all_pairs(odds=3 * m**2 / δ)
    for X in arrays(m, d):
        with suppose(unit_rows(X), nearly_orthogonal(X, η1)):
            gram_near_identity(X=X, η=η1)
    assert m * (m - 1) / (3 * m**2 / δ) < δ / 3
    return beyond(m, d, (m - 1) * η1) <= Pr(not nearly_orthogonal(x, η1) for x in points) < δ / 3


@lemma("Eq. (16), with many examples", reconstructed=True)
def always_beyond():
    assume(d >= 1, m >= 0, m > (1 + c) * d)
    for X in arrays(m, d):
        with suppose(unit_rows(X), norm_at_most(X @ X.T - identity(m), c)):
            shifted(A=X @ X.T)
            crowded(X=X, c=1 + c)
            contradiction()
    assert Pr(norm_at_most(x @ x.T - identity(m), c) for x in points) <= 0
    return beyond(m, d, c) >= 1


@definition
def printed_bound(c, m, d, δ):
    ratio = (d + sp.log(3 / δ)) / m
    return c / d * (sp.sqrt(ratio) + ratio)


@lemma("Eq. (16), a counterexample for each constant", reconstructed=True)
def for_each_constant():
    assume(c > 0, d >= 1, m > d + 2 * c + 2)
    ratio = (d + sp.log(6)) / m
    assert printed_bound(c, m, d, 1 / 2) * d == c * (sp.sqrt(ratio) + ratio) <= 2 * c
    always_beyond(c=printed_bound(c, m, d, 1 / 2))
    return beyond(m, d, printed_bound(c, m, d, 1 / 2)) >= 1


@definition
def serves(c):
    return all(
        beyond(m, d, printed_bound(c, m, d, δ)) <= δ / 3
        for m in integers
        if m >= 1
        for d in integers
        if d >= 2
        for δ in reals
        if 0 < δ < 1
    )


@erratum(
    "Eq. (16), as printed",
    repair=gram_deviation,
    affects=["Lemma B.1", "Theorem 4.1"],
    severity="error",
    cause=GRAM,
)
def as_printed():
    """The bound belongs to XᵀX/m - I/d. Whatever c is, XXᵀ - I always exceeds it once m > d + 2c + 2.

    The witness has d = 2. It says nothing of d ≫ m², the range in which Theorem 4.1 uses the bound.
    """
    assert all(sp.log(3 / δ) >= 0 for δ in reals if 0 < δ < 1)
    for C in reals:
        with suppose(C > 0):
            many = sp.floor(2 * C) + 5
            for_each_constant(c=C, d=2, m=many)
            consider(many, 2, 1 / 2)
            assert not serves(C)
    return any(c > 0 and serves(c) for c in reals)


if __name__ == "__main__":
    main()

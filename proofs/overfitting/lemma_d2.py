"""Lemma D.2: the deviation of XXᵀ from the identity. No constant makes the printed bound true."""

import sympy as sp

from proofkit import (
    Pr,
    arrays,
    assume,
    consider,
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

from ..standard.matrices import (
    c,
    d,
    gram_near_identity,
    identity,
    m,
    nearly_orthogonal,
    norm_at_most,
    unit_rows,
)
from .benign_setting import radius
from .causes import GRAM
from .eq_16 import always_beyond
from .inner_products import all_pairs

t = sp.Symbol("t", real=True)

describe(
    {
        m: "the number of rows",
        d: "the dimension",
        t: "the exponent of the chance of failure",
        c: "the constant of the printed bound",
    }
)


@definition
def deviates(m, d, level):
    """The chance that ‖XXᵀ - I‖ exceeds the level. The paper's event, with ≥, is no smaller."""
    return Pr(not norm_at_most(X @ X.T - identity(m), level) for X in iid(m, sphere(d)))


@definition
def printed_level(c, m, d, t):
    return c / d * (sp.sqrt((d + t) / m) + (d + t) / m)


@lemma(
    "Lemma D.2",
    reconstructed=True,
    repaired="Another bound, (m - 1)√(2(t + 2 log m)/d), stands for the printed one.",
)
def deviation():
    """From Lemma D.1 and Gershgorin's bound. It is small for d ≫ m² log m, which is what appendix B has."""
    assume(m >= 1, d >= 1, t >= 0)
    η = radius(m**2 * sp.exp(t))
    all_pairs(odds=m**2 * sp.exp(t))
    for Y in arrays(m, d):
        with suppose(unit_rows(Y), nearly_orthogonal(Y, η)):
            gram_near_identity(X=Y, η=η)
    return (
        deviates(m, d, (m - 1) * η)
        <= Pr(not nearly_orthogonal(X, η) for X in iid(m, sphere(d)))
        <= m * (m - 1) / (m**2 * sp.exp(t))
        <= 2 * sp.exp(-t)
    )


@lemma("Lemma D.2, a counterexample for each constant", reconstructed=True)
def for_each_constant():
    assume(c > 0, d >= 1, d > 2 * c, m == 2 * d)
    level = printed_level(c, m, d, 1)
    assert level <= c / d * 2 < 1
    assert m > (1 + level) * d
    always_beyond(c=level)
    return deviates(m, d, level) >= 1 > 2 * sp.exp(-1)


@definition
def serves(c):
    return all(
        deviates(m, d, printed_level(c, m, d, t)) <= 2 * sp.exp(-t)
        for m in integers
        if m >= 1
        for d in integers
        if d >= 1
        for t in reals
        if t > 0
    )


@erratum(
    "Lemma D.2, as printed", repair=deviation, affects=["Eq. (16)", "Lemma B.1"], severity="error", cause=GRAM
)
def universal_constant():
    """The printed level belongs to XᵀX/m - I/d. With m = 2d > 4c and t = 1 the chance is 1, whatever c is."""
    for C in reals:
        with suppose(C > 0):
            size = sp.floor(2 * C) + 1
            for_each_constant(c=C, d=size, m=2 * size)
            consider(size, 2 * size, 1)
            assert not serves(C)
    return any(c > 0 and serves(c) for c in reals)


if __name__ == "__main__":
    main()

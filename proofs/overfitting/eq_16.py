"""Eq. (16): with probability 1 - δ/3, the Gram matrix is close to the identity.

The paper takes its bound from Lemma D.2, which fails. Property 1 gives another, by Gershgorin's theorem.
"""

import sympy as sp

from proofkit import Pr, arrays, assume, contradiction, definition, erratum, lemma, main, suppose

from ..standard.matrices import crowded, gram_near_identity, identity, norm_at_most, shifted
from .benign_setting import *
from .inner_products import all_pairs, tail

c = sp.Symbol("c", real=True)


@definition
def beyond(bound):
    """The probability that ‖XXᵀ - I‖ exceeds the bound."""
    return Pr(not norm_at_most(x @ x.T - identity(m), bound) for x in points)


@lemma("Eq. (16)")
def gram_deviation():
    assume(sizes)
    tail(odds=3 * m**2 / δ)
    all_pairs(odds=3 * m**2 / δ)
    for X in arrays(m, d):
        with suppose(unit_rows(X), nearly_orthogonal(X, η1)):
            gram_near_identity(X=X, η=η1)
    assert m * (m - 1) / (3 * m**2 / δ) < δ / 3
    return beyond((m - 1) * η1) <= Pr(not nearly_orthogonal(x, η1) for x in points) < δ / 3


@lemma("Eq. (16), with many examples")
def always_beyond():
    """The printed bound tends to 0 as m grows, so no constant serves."""
    assume(d >= 1, m >= 0, m > (1 + c) * d)
    for X in arrays(m, d):
        with suppose(unit_rows(X), norm_at_most(X @ X.T - identity(m), c)):
            shifted(A=X @ X.T)
            crowded(X=X, c=1 + c)
            contradiction()
    assert Pr(norm_at_most(x @ x.T - identity(m), c) for x in points) <= 0
    return beyond(c) >= 1


@erratum("Eq. (16), as printed", repair=gram_deviation, affects=["Lemma B.1", "Theorem 4.1"])
def as_printed():
    """It is the bound for ‖XᵀX/m - I/d‖. For ‖XXᵀ - I‖ it fails with any c, once m is large enough."""
    ratio = (d + sp.log(3 / δ)) / m
    bound = c / d * (sp.sqrt(ratio) + ratio)
    assume(sizes, c > 0)
    with suppose(m > (1 + bound) * d):
        always_beyond(c=bound)
    return beyond(bound) <= δ / 3


@as_printed.instances
def many_examples(rng):
    return {c: 1000, d: 1000, m: 4000, δ: sp.Rational(1, 2)}


if __name__ == "__main__":
    main()

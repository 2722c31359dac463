"""Lemma B.4: most samples are nearly orthogonal, and have at most c₁m/n² negative labels.

The paper gives no proof, but refers to that of Lemma B.1.
"""

import sympy as sp

from proofkit import Pr, arrays, assume, erratum, lemma, main, suppose

from ..standard.concentration import chernoff_above, ones
from ..standard.laws import no_ones
from .benign_setting import *
from .inner_products import all_pairs
from .lemma_b1 import chance_of_good, union_bound

c, c1, share = sp.symbols("c c1 share", real=True)


@lemma("Lemma B.4, for any share of negative labels", reconstructed=True)
def likely_good():
    assume(sizes, 0 <= p <= 1, p <= share / 2, share * m >= 6 * sp.log(2 / δ))
    all_pairs(odds=2 * m**2 / δ)
    chernoff_above(mu=share * m / 2, t=1)
    union_bound(η=η2, most=share * m)
    assert (
        Pr(ones(f) >= share * m for f in flips) <= sp.exp(-share * m / 6) <= sp.exp(-sp.log(2 / δ)) == δ / 2
    )
    assert m * (m - 1) / (2 * m**2 / δ) < δ / 2
    return chance_of_good(η2, share * m) > 1 - δ


@lemma("Lemma B.4", reconstructed=True)
def good_sample():
    """Repaired: m grows with n². Theorem 4.3 needs only the share 1/8, for which it does not."""
    assume(sizes, n >= 1, 0 < c1 <= 1, 0 <= p <= c1 / (2 * n**2), m >= 6 * n**2 / c1 * sp.log(2 / δ))
    likely_good(share=c1 / n**2)
    return chance_of_good(η2, c1 * m / n**2) > 1 - δ


@lemma("Lemma B.4, for a wide network")
def rarely_clean():
    """Every large m has such an n. The bound does not depend on δ, so no constants serve."""
    assume(n >= 1, m >= 1, c > 0, c1 > 0, p == c / n**2, p <= 1, c1 * m < n**2 <= 2 * c1 * m)
    no_ones()
    assert c1 * m / n**2 < 1 and p * m >= c / (2 * c1)
    for f in arrays(m):
        with suppose(all(f[i] == 0 or f[i] == 1 for i in I), ones(f) < 1):
            assert all(f[i] <= ones(f) for i in I)
            assert all(f[i] == 0 for i in I)
            assert ones(f) == 0
    return (
        Pr(ones(f) <= c1 * m / n**2 for f in flips)
        <= Pr(ones(f) < 1 for f in flips)
        <= Pr(ones(f) == 0 for f in flips)
        == (1 - p) ** m
        <= sp.exp(-p) ** m
        <= sp.exp(-c / (2 * c1))
    )


@erratum("Lemma B.4, as printed", repair=good_sample, affects=["Theorem 4.3"])
def as_printed():
    """With m independent of n, Property 2 can demand that no label at all is negative."""
    assume(c1 == 1 / 22, c == c1 / 2)  # any constants fail; the paper's proof of Theorem 4.3 suggests these
    assume(sizes, n >= 2, 0 < p <= c / n**2, m > 100 * sp.log(2 / δ))
    return Pr(ones(f) <= c1 * m / n**2 for f in flips) > 1 - δ


@as_printed.instances
def four_neurons(rng):
    constants = {c1: sp.Rational(1, 22), c: sp.Rational(1, 44)}
    return constants | {n: 4, m: 351, d: 1, p: sp.Rational(1, 704), δ: sp.Rational(1, 4)}


if __name__ == "__main__":
    main()

"""Lemma B.4: most samples are nearly orthogonal, and have at most c₁m/n² negative labels.

The paper gives no proof, but refers to that of Lemma B.1.
"""

import sympy as sp

from proofkit import (
    Pr,
    arrays,
    assume,
    bernoulli,
    choose,
    consider,
    definition,
    describe,
    erratum,
    iid,
    integers,
    lemma,
    main,
    reals,
    suppose,
)

from ..standard.concentration import chernoff_above, ones
from ..standard.laws import no_ones
from .benign_setting import *
from .inner_products import all_pairs
from .lemma_b1 import chance_of_good, union_bound

c, c1, c2, share = sp.symbols("c c1 c2 share", real=True)

describe(
    {
        c: "the constant in p ≤ c/n²",
        c1: "the constant of Property 2",
        c2: "the constant in the bound on m",
        share: "a bound on the share of negative labels",
    }
)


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


@lemma("Lemma B.4", reconstructed=True, repaired="The threshold for m grows with n².")
def good_sample():
    """Theorem 4.3 needs only the share 1/8, for which m is free of n."""
    assume(sizes, n >= 1, 0 < c1 <= 1, 0 <= p <= c1 / (2 * n**2), m >= 6 * n**2 / c1 * sp.log(2 / δ))
    likely_good(share=c1 / n**2)
    return chance_of_good(η2, c1 * m / n**2) > 1 - δ


@lemma("Lemma B.4, for a wide network", reconstructed=True)
def rarely_clean():
    """The bound does not improve as m and n grow together."""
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


@definition
def serve(c, c1, c2):
    """Already for Property 2 alone, and p = c/n². The number of neurons is even."""
    return all(
        Pr(
            sum(f[i] for i in range(m)) <= c1 * m / (2 * half) ** 2
            for f in iid(m, bernoulli(c / (2 * half) ** 2))
        )
        > 1 - δ
        for half in integers
        if half >= 1 and c <= (2 * half) ** 2
        for δ in reals
        if 0 < δ < 1
        for m in integers
        if m >= 1 and m > c2 * sp.log(2 / δ)
    )


@lemma("Lemma B.4, a counterexample for any constants", reconstructed=True)
def for_any_constants():
    assume(c > 0, c1 > 0, c2 > 0)
    failure = 1 - sp.exp(-c / (2 * c1))
    least = c2 * sp.log(2 / failure)
    consider(sp.ceiling(1 + c + c1 + c1 * least))
    half = choose(half for half in integers if half >= 1 + c + c1 + c1 * least)
    width = 2 * half
    assert c1 * least > 0 and width**2 >= width
    consider(sp.ceiling(width**2 / (2 * c1)))
    many = choose(m for m in integers if width**2 <= 2 * c1 * m < width**2 + 2 * c1)
    assert many > least
    rarely_clean(n=width, m=many, p=c / width**2)
    consider(half, failure, many)
    return not serve(c, c1, c2)


@erratum("Lemma B.4, as printed", repair=good_sample, affects=["Theorem 4.3"], severity="error")
def as_printed():
    """With m independent of n, Property 2 can demand that no label at all is negative."""
    for noise in reals:
        for part in reals:
            for factor in reals:
                with suppose(noise > 0, part > 0, factor > 0):
                    for_any_constants(c=noise, c1=part, c2=factor)
    return any(
        c > 0 and c1 > 0 and c2 > 0 and serve(c, c1, c2) for c in reals for c1 in reals for c2 in reals
    )


if __name__ == "__main__":
    main()

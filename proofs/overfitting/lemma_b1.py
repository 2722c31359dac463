"""Lemma B.1: most samples are nearly orthogonal, have a bounded Gram matrix, and few negative labels."""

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
    setting,
    sphere,
    suppose,
)

from ..standard.concentration import bernstein, ones
from ..standard.matrices import crowded, gram_near_identity, norm_at_most, weaker
from .benign_setting import *
from .inner_products import all_pairs
from .lemma_b3 import dimension, high_dimension

C, most = sp.symbols("C most", real=True)

describe({C: "a bound on ‖XXᵀ‖", most: "a bound on the number of negative labels"})


@lemma("Lemma B.1, Bernstein")
def few_flips():
    assume(m >= 1, 0 < p <= 1)
    bernstein(t=p * m / 2)
    assert 0 < m * p * (1 - p) + m * p / 6 <= 7 / 6 * m * p
    return (
        Pr(ones(f) >= 3 * p * m / 2 for f in flips)
        <= sp.exp(-(p**2 * m**2 / 8) / (m * p * (1 - p) + m * p / 6))
        <= sp.exp(-3 * p * m / 28)
    )


@erratum("Lemma B.1, Bernstein as printed", repair=few_flips, affects=["Lemma B.1"], severity="slip")
def few_flips_as_printed():
    """The exponent has lost a factor 1/2. The exact binomial tail exceeds both of the printed bounds."""
    assume(m >= 1, 0 < p <= 1 / 4)
    chance = Pr(ones(f) >= 3 * p * m / 2 for f in flips)
    return (
        chance <= sp.exp(-(p**2 * m**2 / 4) / (m * p * (1 - p) + m * p / 6)),
        chance <= sp.exp(-p * m / 5),
    )


@few_flips_as_printed.instances
def a_long_run(rng):
    return {m: 168, p: sp.Rational(1, 4)}


@definition
def is_good(x, y, η, most):
    """Property 1 with the bound η, and at most so many negative labels."""
    return is_data(x, y, η) and negatives(y) <= most


@definition
def chance_of_good(η, most):
    return Pr(is_good(x, labelled(f), η, most) for x in points for f in flips)


@lemma("Lemma B.1, union bound")
def union_bound():
    assume(m >= 1, d >= 1, 0 <= p <= 1)
    too_many = Pr(ones(f) >= most for f in flips)
    for f in arrays(m):
        with suppose(all(f[i] == 0 or f[i] == 1 for i in I)):
            assert signs(labelled(f)) and negatives(labelled(f)) == ones(f)
    for X in arrays(m, d):
        given_points = Pr(is_good(X, labelled(f), η, most) for f in flips)
        with suppose(unit_rows(X)):
            with suppose(nearly_orthogonal(X, η)):
                assert given_points >= 1 - too_many
            assert given_points >= (1 if nearly_orthogonal(X, η) else 0) - too_many
    return chance_of_good(η, most) >= 1 - Pr(not nearly_orthogonal(x, η) for x in points) - too_many


@setting("pm ≥ (28/3) log(3/δ)")
def many_examples():
    assume(sizes, 0 < p <= 1, p * m >= 28 / 3 * sp.log(3 / δ))


@many_examples.instances
def rare_noise(rng):
    """Here Theorem 4.1 speaks of some network: see `nearly_optimal_point`."""
    tenth = sp.Rational(1, 10)
    return {m: 10**9, d: 10**22, n: 2, p: 4 * tenth**8, δ: tenth, ε: tenth}


@lemma("Lemma B.1, the number of examples")
def from_printed_size():
    """The paper's condition gives ours, with c₂ = 25, as long as δ stays away from 1."""
    assume(p > 0, 0 < δ <= 1 / 2, m > 25 * sp.log(1 / δ) / p)
    assert sp.log(3 / δ) == sp.log(3) + sp.log(1 / δ) and sp.log(1 / δ) >= sp.log(2) >= 5 / 8 * sp.log(3)
    return p * m >= 25 * sp.log(1 / δ) >= 28 / 3 * sp.log(3 / δ)


@lemma("Lemma B.1, Properties 1 and 3")
def likely_good():
    assume(many_examples)
    all_pairs(odds=3 * m**2 / δ)
    few_flips()
    union_bound(η=η1, most=3 * p * m / 2)
    assert sp.exp(-3 * p * m / 28) <= sp.exp(-sp.log(3 / δ)) == δ / 3
    assert m * (m - 1) / (3 * m**2 / δ) <= δ / 3
    return chance_of_good(η1, 3 * p * m / 2) > 1 - δ


@lemma("Lemma B.1, Property 2", reconstructed=True)
def bounded_gram():
    assume(high_dimension, unit_rows(x), nearly_orthogonal(x, η1))
    dimension()
    gram_near_identity(X=x, η=η1)
    assert 0 <= 1 + (m - 1) * η1 <= 6 / 5
    weaker(m=m, d=m, X=x @ x.T, c=1 + (m - 1) * η1, larger=6 / 5)
    return norm_at_most(x @ x.T, 6 / 5)


@bounded_gram.instances
def one_example(rng):
    return in_dimension(56, 1, 0)


@definition
def has_properties(x, y):
    return is_good(x, y, η1, 3 * p * m / 2) and norm_at_most(x @ x.T, 6 / 5)


@lemma("Lemma B.1", repaired="Property 2 needs d to be large. The condition of Lemma B.3 will do.")
def good_sample():
    assume(many_examples, high_dimension)
    likely_good()
    for X in arrays(m, d):
        for f in arrays(m):
            good = is_good(X, labelled(f), η1, 3 * p * m / 2)
            with suppose(good):
                bounded_gram(x=X)
            assert (1 if has_properties(X, labelled(f)) else 0) >= (1 if good else 0)
    return (
        Pr(has_properties(x, labelled(f)) for x in points for f in flips)
        >= chance_of_good(η1, 3 * p * m / 2)
        > 1 - δ
    )


@definition
def chance_of_bound(m, d, C):
    """Of Property 2 alone."""
    return Pr(norm_at_most(x @ x.T, C) for x in iid(m, sphere(d)))


@lemma("Lemma B.1, in low dimension", reconstructed=True)
def never_bounded():
    assume(d >= 1, m >= 0, m > C * d)
    for X in arrays(m, d):
        with suppose(unit_rows(X), norm_at_most(X @ X.T, C)):
            crowded(X=X, c=C)
            contradiction()
    return chance_of_bound(m, d, C) <= 0


@definition
def serve(C, c1, c2):
    """Already for δ = 1/2, and p = c₁."""
    return all(
        chance_of_bound(m, d, C) > 1 / 2
        for m in integers
        if m >= 1 and m > c2 * sp.log(2) / c1
        for d in integers
        if d >= 2
    )


@erratum("Lemma B.1, as printed", repair=good_sample, affects=["Theorem 4.1"], severity="slip")
def as_printed():
    """It has no condition on d. Whatever the constants are, Property 2 always fails once m > Cd.

    The witness has d = 2. The lemma is used only where d ≫ m², and there it is true.
    """
    for bound in reals:
        for noise in reals:
            for factor in reals:
                with suppose(bound > 0, noise > 0, factor > 0):
                    least = factor * sp.log(2) / noise
                    many = sp.floor(2 * bound + least) + 1
                    assert least > 0
                    never_bounded(C=bound, d=2, m=many)
                    consider(many, 2)
                    assert not serve(bound, noise, factor)
    return any(
        C > 0 and 0 < c1 <= 1 and c2 > 0 and serve(C, c1, c2) for C in reals for c1 in reals for c2 in reals
    )


if __name__ == "__main__":
    main()

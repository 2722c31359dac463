"""Lemma A.1 and its proof in section D.1: the gaps between uniform points are of the usual size.

The printed proof passes to the limit in a law that holds for the largest spacing alone. Here the lemma
follows from the exact law of one spacing, for an explicit m.
"""

import sympy as sp

from proofkit import *

from ..standard.laws import (
    few_small_spacings,
    largest_exponential,
    last_point,
    least_exponential,
    no_ties,
    points,
    spacing,
)

m, j = sp.symbols("m j", integer=True)
δ, t, Z, S = sp.symbols("delta t Z S", real=True)
X = sp.IndexedBase("X", shape=(m,))

describe(
    {
        m: "the number of samples",
        j: "a rank",
        X: "a list of points",
        t: "a real number",
        Z: "one of the exponential variables",
        S: "the sum of the exponential variables",
        δ: "the chance of failure",
    }
)


@definition
def gap(x, i):
    return x[i + 1] - x[i]


@definition
def longest(m, δ):
    return sp.log(8 * (m + 1) / δ) / (m + 1)


@definition
def shortest(m):
    return 1 / (10 * (m + 1))


@definition
def short():
    return shortest(m)


@definition
def has_long_gap(x, δ):
    return any(gap(x, i) > longest(x.shape[0], δ) for i in range(x.shape[0] - 1))


@definition
def short_gaps(x):
    return len({i for i in range(x.shape[0] - 1) if gap(x, i) < shortest(x.shape[0])})


@definition
def has_tie(x):
    return any(x[i + 1] <= x[i] for i in range(x.shape[0] - 1))


@definition
def E_x(x, δ):
    return not has_long_gap(x, δ) and short_gaps(x) < (x.shape[0] + 1) / 8 and not has_tie(x)


@lemma("Lemma A.1, a power", reconstructed=True)
def power():
    assume(m >= 2, 0 <= t < 1)
    return (1 - t) ** m == sp.exp(m * sp.log(1 - t)) <= sp.exp(-m * t)


@lemma("Lemma A.1, the longest gap", reconstructed=True)
def longest_gap():
    assume(m >= 2, 0 < δ < 1, longest(m, δ) < 1)
    r = longest(m, δ)
    power(t=r)
    for i in range(m - 1):
        spacing(i=i, r=r)
    assert sp.exp(-m * r) == sp.exp(r) * sp.exp(-(m + 1) * r) == sp.exp(r) * δ / (8 * (m + 1))
    return (
        Pr(has_long_gap(x, δ) for x in points)
        <= sum(Pr(gap(x, i) > r for x in points) for i in range(m - 1))
        == (m - 1) * (1 - r) ** m
        <= (m + 1) * sp.exp(-m * r)
        == sp.exp(r) * δ / 8
    )


@lemma(
    "Lemma A.1, the short gaps",
    reconstructed=True,
    repaired="They are counted by a tail bound for spacings, and not from the law of an order statistic.",
)
def few_short_gaps():
    assume(m >= 2)
    few_small_spacings(r=short, t=(m + 1) / 40)
    mean = (m - 1) * (1 - (1 - short) ** m)
    assert (1 - short) ** m >= 1 - m * short >= 9 / 10
    assert mean + (m + 1) / 40 <= (m + 1) / 8
    return (
        Pr(short_gaps(x) >= (m + 1) / 8 for x in points)
        <= Pr(short_gaps(x) >= mean + (m + 1) / 40 for x in points)
        <= sp.exp(-2 * ((m + 1) / 40) ** 2 / (m - 1))
        <= sp.exp(-m / 800)
    )


@setting("m ≥ 800 log(16/δ)")
def many_points():
    assume(0 < δ < 1, m >= 800 * sp.log(16 / δ))


@many_points.instances
def three_thousand(rng):
    return {m: 3000, δ: sp.Rational(1, 2)}


@lemma("Lemma A.1", reconstructed=True, repaired="The threshold for m depends on δ: it is 800 log(16/δ).")
def usual_gaps():
    assume(many_points)
    assert sp.log(16 / δ) >= 2 and m >= 1600
    assert sp.log(m + 1) <= (m + 1) / 100
    assert (
        longest(m, δ) * (m + 1)
        == sp.log(m + 1) + sp.log(8 / δ)
        <= (m + 1) / 100 + sp.log(16 / δ)
        <= (m + 1) / 3
    )
    assert longest(m, δ) <= 1 / 3 and sp.exp(longest(m, δ)) <= 3 / 2
    assert sp.exp(-m / 800) <= sp.exp(-sp.log(16 / δ)) == δ / 16
    longest_gap()
    few_short_gaps()
    no_ties()
    long, many = Pr(has_long_gap(x, δ) for x in points), Pr(short_gaps(x) >= (m + 1) / 8 for x in points)
    assert long <= 3 * δ / 16
    return Pr(E_x(x, δ) for x in points) >= 1 - long - many - Pr(has_tie(x) for x in points) >= 1 - δ / 4


@lemma("Lemma A.1, crowded points", reconstructed=True)
def crowded():
    assume(m >= 2, all(0 < X[i] <= X[i + 1] for i in range(m - 1)), X[m - 1] <= short)
    induction(X[m - 1 - i] <= X[m - 1] for i in range(m))
    for i in range(m - 1):
        consider(m - 2 - i)
        assert gap(X, i) < X[i + 1] <= X[m - 1] <= short
    return short_gaps(X) == m - 1 >= (m + 1) / 8


@lemma("Lemma A.1, all points may crowd", reconstructed=True)
def crowding():
    assume(m >= 2, δ > 0)
    last_point(t=short)
    for Y in arrays(m):
        with suppose(all(0 < Y[i] <= Y[i + 1] for i in range(m - 1)), Y[m - 1] <= short):
            crowded(X=Y)
    return (
        Pr(E_x(x, δ) for x in points)
        <= Pr(short_gaps(x) < (m + 1) / 8 for x in points)
        <= 1 - Pr(x[m - 1] <= short for x in points)
        == 1 - short**m
    )


@definition
def serves(m0):
    return all(
        Pr(E_x(x, δ) for x in ordered(m, uniform(0, 1))) >= 1 - δ / 4
        for m in integers
        if m >= max(m0, 2)
        for δ in reals
        if 0 < δ < 1
    )


@erratum("Lemma A.1, as printed", repair=usual_gaps, affects=["Theorem 3.1", "Theorem 3.2"], severity="error")
def absolute_threshold():
    """No m₀ serves every δ: for each m, the second condition fails with a chance that is free of δ."""
    for size in integers:
        with suppose(size >= 2):
            risk = shortest(size) ** size
            assert 0 < risk < 1
            crowding(m=size, δ=risk)
            assert Pr(E_x(x, risk) for x in ordered(size, uniform(0, 1))) < 1 - risk / 4
            consider(size, risk)
            assert not serves(size)
    for m0 in integers:
        consider(m0, 2)
        assert not serves(m0)
    return any(serves(m0) for m0 in integers)


# Section D.1. There m + 1 exponential variables stand where the library has m.


@lemma("Lemma A.1, the event in D.1")
def same_event():
    """Z is one of the variables, and S their sum."""
    assume(m >= 1, S > 0)
    centre = sp.log(m + 1)
    return iff((m + 1) * Z / S - centre <= t, Z - centre <= t + (t + centre) * (S / (m + 1) - 1))


@definition
def order_statistic(j, s):
    """The chance that the j-th smallest variable is at most s: that j of them are."""
    return Pr(len({i for i in range(m + 1) if z[i] <= s}) >= j for z in iid(m + 1, exponential(1)))


@lemma("Lemma A.1, the law of the largest variable")
def law_of_the_largest():
    assume(m >= 0, t >= 0)
    largest_exponential(m=m + 1)
    for z in arrays(m + 1):
        assert len({i for i in range(m + 1) if z[i] <= t}) == m + 1 - len(
            {i for i in range(m + 1) if z[i] > t}
        )
        assert iff(len({i for i in range(m + 1) if z[i] <= t}) >= m + 1, all(z[i] <= t for i in range(m + 1)))
    every = Pr(all(z[i] <= t for i in range(m + 1)) for z in iid(m + 1, exponential(1)))
    return order_statistic(m + 1, t) == every == (1 - sp.exp(-t)) ** (m + 1)


@lemma("Lemma A.1, the law of the least variable", reconstructed=True)
def law_of_the_least():
    assume(m >= 0, t >= 0)
    least_exponential(m=m + 1)
    none = Pr(all(z[i] > t for i in range(m + 1)) for z in iid(m + 1, exponential(1)))
    return order_statistic(1, t) == 1 - none == 1 - sp.exp(-t) ** (m + 1)


@erratum(
    "Lemma A.1, the order-statistic law as printed",
    repair=few_short_gaps,
    affects=["Lemma A.1"],
    severity="error",
)
def law_of_any():
    """It holds for j = m + 1 alone. For the lesser of two and t = log 4, the chance is 15/16, not 3/4.

    The proof also uses it at j = (m + 1)/8, for the short gaps. The repair counts those in another way.
    """
    assume(m >= 0, 1 <= j <= m + 1, t >= 0)
    law_of_the_least()
    return order_statistic(j, t) == (1 - sp.exp(-t)) ** j


@law_of_any.instances
def lesser_of_two(rng):
    return {m: 1, j: 1, t: sp.log(4)}


@lemma("Lemma A.1, the limit for the longest gap")
def limit():
    assume(m >= 1, 0 < δ < 1)
    exponent = -(m + 1) * longest(m, δ) + sp.log(m + 1)
    assert exponent == -sp.log(8 * (m + 1) / δ) + sp.log(m + 1) == sp.log(δ / 8)
    return sp.exp(-sp.exp(exponent)) == sp.exp(-δ / 8) >= 1 - δ / 8


@erratum("Lemma A.1, the limit as printed", repair=limit, affects=["Lemma A.1"], severity="slip")
def limit_as_printed():
    """The inner exponential is δ/8, and does not tend to 0. The slip is in the safe direction."""
    assume(m >= 1, 0 < δ < 1)
    return sp.exp(-sp.exp(-(m + 1) * longest(m, δ) + sp.log(m + 1))) == 1 - δ / 8


@erratum("Lemma A.1, the union bound as printed", repair=usual_gaps, affects=["Lemma A.1"], severity="slip")
def union_bound():
    """Two conditions that may each fail with chance δ/4 leave 1 - δ/2."""
    assume(0 < δ < 1)
    return 1 - δ / 4 - δ / 4 >= 1 - δ / 4


if __name__ == "__main__":
    main()

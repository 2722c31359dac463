"""The binomial, exponential, Beta and spacing laws, and orthants on the sphere."""

import sympy as sp

from proofkit import (
    E,
    Pr,
    assume,
    cited,
    definition,
    dot,
    exponential,
    iid,
    lemma,
    main,
    norm,
    ordered,
    prod,
    sphere,
    uniform,
)

from .concentration import d, i, m, ones, p, t, tosses

n, k = sp.symbols("n k", integer=True)
r = sp.Symbol("r", real=True)
W = sp.IndexedBase("W", shape=(n, d))
picked = sp.IndexedBase("picked", shape=(m - 1,), integer=True)
chosen = sp.IndexedBase("chosen", shape=(n,), integer=True)


@cited("the binomial law", source="Feller (1968), chapter VI.2")
def binomial_law():
    assume(0 <= p <= 1, 0 <= k <= m)
    return Pr(ones(z) == k for z in tosses) == sp.binomial(m, k) * p**k * (1 - p) ** (m - k)


@lemma("the mean of a count")
def binomial_mean():
    assume(m >= 0, 0 <= p <= 1)
    return E(ones(z) for z in tosses) == m * p


@lemma("a product of equal factors")
def power():
    assume(m >= 0)
    return prod(r for i in range(m)) == r**m


@lemma("a count of zero")
def no_ones():
    assume(m >= 0, 0 <= p <= 1)
    power(r=1 - p)
    return (
        Pr(ones(z) == 0 for z in tosses)
        == Pr(all(z[i] == 0 for i in range(m)) for z in tosses)
        == prod(1 - p for i in range(m))
        == (1 - p) ** m
    )


@definition
def waits():
    return iid(m, exponential(1))


@lemma("the largest of exponential variables")
def largest_exponential():
    assume(m >= 0, t >= 0)
    power(r=1 - sp.exp(-t))
    return (
        Pr(all(z[i] <= t for i in range(m)) for z in waits)
        == prod(1 - sp.exp(-t) for i in range(m))
        == (1 - sp.exp(-t)) ** m
    )


@lemma("the least of exponential variables")
def least_exponential():
    assume(m >= 0, t >= 0)
    power(r=sp.exp(-t))
    return (
        Pr(all(z[i] > t for i in range(m)) for z in waits)
        == prod(sp.exp(-t) for i in range(m))
        == sp.exp(-t) ** m
    )


@definition
def points():
    """m uniform points of the unit interval, from left to right."""
    return ordered(m, uniform(0, 1))


@cited("the Beta law of an order statistic", source="David and Nagaraja (2003), section 2.1")
def order_statistic():
    assume(i in range(m), 0 <= t <= 1)
    density = sp.Integral(r**i * (1 - r) ** (m - i - 1), (r, 0, t))
    return Pr(x[i] <= t for x in points) == density / sp.beta(i + 1, m - i)


@cited("the law of the last point", source="David and Nagaraja (2003), section 2.1")
def last_point():
    assume(m >= 1, 0 <= t <= 1)
    return Pr(x[m - 1] <= t for x in points) == t**m


@order_statistic.instances
@last_point.instances
def inner_threshold(rng):
    """At the ends of the interval, a wrong exponent would not show."""
    return {m: int(rng.integers(3, 6)), i: int(rng.integers(3)), t: sp.Rational(int(rng.integers(5, 9)), 10)}


@cited("the law of a spacing", source="Pyke (1965), section 2.1")
def spacing():
    assume(i in range(m - 1), 0 <= r <= 1)
    return Pr(x[i + 1] - x[i] > r for x in points) == (1 - r) ** m


@spacing.instances
def middling_gap(rng):
    return {m: int(rng.integers(3, 6)), i: int(rng.integers(2)), r: sp.Rational(int(rng.integers(1, 4)), 10)}


@cited(
    "Hoeffding's inequality for spacings",
    source="spacings are negatively associated: Joag-Dev and Proschan (1983); Dubhashi and Ranjan (1998)",
)
def few_small_spacings():
    assume(m >= 2, 0 <= r <= 1, t >= 0)
    mean = (m - 1) * (1 - (1 - r) ** m)
    return Pr(len({i for i in range(m - 1) if x[i + 1] - x[i] < r}) >= mean + t for x in points) <= sp.exp(
        -2 * t**2 / (m - 1)
    )


@cited(
    "the Beta tail of a sum of spacings",
    source="Pyke (1965), section 2.1, for the law; Marchal and Arbel (2017), Theorem 1, for its tail",
)
def chosen_spacings():
    """Any k of the m + 1 spacings add up to a Beta(k, m + 1 - k) variable."""
    assume(m >= 1, t > 0)
    gaps = {i for i in range(m - 1) if picked[i] == 1}
    short = Pr(sum(x[i + 1] - x[i] for i in gaps) <= len(gaps) / (m + 1) - t for x in points)
    return short <= sp.exp(-2 * (m + 2) * t**2)


@lemma("no ties")
def no_ties():
    assume(m >= 1)
    for l in range(m - 1):
        spacing(i=l, r=0)
        assert Pr(x[l + 1] <= x[l] for x in points) <= 1 - Pr(x[l + 1] - x[l] > 0 for x in points) == 0
    return (
        Pr(any(x[i + 1] <= x[i] for i in range(m - 1)) for x in points)
        <= sum(Pr(x[i + 1] <= x[i] for x in points) for i in range(m - 1))
        <= 0
    )


@definition
def orthant():
    """The chance of a negative inner product with every chosen row."""
    return Pr(all(dot(W[j], x) < 0 for j in range(n) if chosen[j] == 1) for x in sphere(d))


@definition
def rows():
    return {j for j in range(n) if chosen[j] == 1}


@cited("the signs along orthogonal directions", source="rotation invariance: Vershynin (2018), section 3.3")
def orthogonal_signs():
    assume(d >= 1, all(norm(W[j]) ** 2 > 0 for j in rows))
    assume(all(dot(W[j], W[k]) == 0 for j in rows for k in rows if j != k))
    return orthant == 1 / 2 ** len(rows)


@cited("Slepian's inequality for an orthant", source="Slepian (1962), Lemma 1")
def slepian():
    assume(d >= 1, all(norm(W[j]) ** 2 > 0 for j in rows))
    assume(all(dot(W[j], W[k]) >= 0 for j in rows for k in rows))
    return orthant >= 1 / 2 ** len(rows)


@orthogonal_signs.instances
@slepian.instances
def two_directions(rng):
    a, b = rng.integers(1, 5, size=2)
    return {n: 3, d: 3, W: [[a, b, 0], [-b, a, 0], [1, 1, 1]], chosen: [1, 1, 0]}


if __name__ == "__main__":
    main()

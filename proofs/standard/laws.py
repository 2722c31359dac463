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
chosen = sp.IndexedBase("chosen", shape=(n,), integer=True)


@cited("the binomial law", source="Feller (1968), chapter VI.2")
def binomial_law():
    assume(0 <= p <= 1, 0 <= k <= m)
    return Pr(ones(z) == k for z in tosses) == sp.binomial(m, k) * p**k * (1 - p) ** (m - k)


@lemma("the mean of a count")
def binomial_mean():
    assume(m >= 0, 0 <= p <= 1)
    return E(ones(z) for z in tosses) == m * p


@lemma("a count of zero")
def no_ones():
    assume(m >= 0, 0 <= p <= 1)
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
    assert Pr(z <= t for z in exponential(1)) == 1 - sp.exp(-t)
    return (
        Pr(all(z[i] <= t for i in range(m)) for z in waits)
        == prod(1 - sp.exp(-t) for i in range(m))
        == (1 - sp.exp(-t)) ** m
    )


@lemma("the least of exponential variables")
def least_exponential():
    assume(m >= 0, t >= 0)
    assert Pr(z > t for z in exponential(1)) == sp.exp(-t)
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


@cited("the law of a spacing", source="Pyke (1965), section 2.1")
def spacing():
    assume(i in range(m - 1), 0 <= r <= 1)
    return Pr(x[i + 1] - x[i] > r for x in points) == (1 - r) ** m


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

"""Tail bounds for counts and for the sphere."""

import sympy as sp

from proofkit import (
    Pr,
    arrays,
    assume,
    bernoulli,
    cited,
    definition,
    dot,
    iid,
    lemma,
    main,
    norm,
    sphere,
    suppose,
)

m, d, i, l = sp.symbols("m d i l", integer=True)
p, t, mu = sp.symbols("p t mu", real=True)
e = sp.IndexedBase("e", shape=(d,))


@definition
def ones(z):
    return sum(z[r] for r in range(m))


@definition
def tosses():
    return iid(m, bernoulli(p))


@cited("Bernstein's inequality for a count", source="Boucheron, Lugosi and Massart (2013), section 2.8")
def bernstein():
    assume(m >= 0, 0 <= p <= 1, t > 0)
    return Pr(ones(z) >= m * p + t for z in tosses) <= sp.exp(-(t**2 / 2) / (m * p * (1 - p) + t / 3))


@cited("Chernoff's bound, upper tail", source="Mitzenmacher and Upfal (2005), Theorem 4.4")
def chernoff_above():
    """The mean may be replaced by any bound on it, as in their Exercise 4.7."""
    assume(m >= 0, 0 <= p <= 1, m * p <= mu, 0 < t <= 1)
    return Pr(ones(z) >= (1 + t) * mu for z in tosses) <= sp.exp(-mu * t**2 / 3)


@cited("Chernoff's bound, lower tail", source="Mitzenmacher and Upfal (2005), Theorem 4.5")
def chernoff_below():
    assume(m >= 0, 0 <= p <= 1, 0 < t < 1)
    return Pr(ones(z) <= (1 - t) * m * p for z in tosses) <= sp.exp(-m * p * t**2 / 2)


@cited("the spherical cap bound", source="Ball (1997), Lemma 2.2")
def cap():
    assume(d >= 1, norm(e) ** 2 == 1, t >= 0)
    return Pr(dot(x, e) >= t for x in sphere(d)) <= sp.exp(-d * t**2 / 2)


@lemma("the two caps")
def two_caps():
    assume(d >= 1, norm(e) ** 2 == 1, t >= 0)
    cap()
    cap(e=-e)
    return (
        Pr(abs(dot(x, e)) >= t for x in sphere(d))
        <= Pr(dot(x, e) >= t for x in sphere(d)) + Pr(dot(x, -e) >= t for x in sphere(d))
        <= 2 * sp.exp(-d * t**2 / 2)
    )


@lemma("the inner product of two rows")
def two_rows():
    assume(d >= 1, t >= 0, i in range(m), l in range(m), i != l)
    for others in arrays(m, d):
        with suppose(norm(others[l]) ** 2 == 1):
            two_caps(e=others[l])
    return Pr(abs(dot(x[i], x[l])) >= t for x in iid(m, sphere(d))) <= 2 * sp.exp(-d * t**2 / 2)


if __name__ == "__main__":
    main()

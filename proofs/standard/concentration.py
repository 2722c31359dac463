"""Tail bounds for counts and for the sphere."""

import sympy as sp

from proofkit import (
    E,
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
p, t, mu, λ, c, y = sp.symbols("p t mu λ c y", real=True)
e = sp.IndexedBase("e", shape=(d,))


@definition
def ones(z):
    return sum(z[r] for r in range(m))


@definition
def tosses():
    return iid(m, bernoulli(p))


@lemma("Chernoff's method for a count")
def count_tail():
    """With a negative λ it is about the lower tail."""
    assume(m >= 0, 0 <= p <= 1, 1 - p + p * sp.exp(λ) <= sp.exp(c))
    assert E(sp.exp(λ * z) for z in bernoulli(p)) <= sp.exp(c)
    assert E(sp.exp(λ * ones(z) - t) for z in tosses) <= sp.exp(m * c - t)
    assert Pr(λ * ones(z) >= t for z in tosses) <= E(sp.exp(λ * ones(z) - t) for z in tosses)
    return Pr(λ * ones(z) >= t for z in tosses) <= sp.exp(m * c - t)


@lemma("the exponential below a parabola")
def parabola():
    assume(0 <= λ < 3, y <= λ)
    assert (1 - y / 3) * (sp.exp(y) - 1 - y) <= y**2 / 2
    assert (1 - λ / 3) * (sp.exp(y) - 1 - y) <= (1 - y / 3) * (sp.exp(y) - 1 - y)
    return sp.exp(y) <= 1 + y + y**2 / (2 * (1 - λ / 3))


@lemma("the exponential moment of a toss")
def toss():
    assume(0 <= λ < 3, 0 <= p <= 1)
    excess = p * (1 - p) * λ**2 / (2 * (1 - λ / 3))
    parabola(y=-λ * p)
    parabola(y=λ * (1 - p))
    centred = (1 - p) * sp.exp(-λ * p) + p * sp.exp(λ * (1 - p))
    assert centred <= 1 + excess <= sp.exp(excess)
    assert 1 - p + p * sp.exp(λ) == sp.exp(λ * p) * centred <= sp.exp(λ * p) * sp.exp(excess)
    return 1 - p + p * sp.exp(λ) <= sp.exp(λ * p + excess)


@lemma("Bernstein's inequality for a count")
def bernstein():
    assume(m >= 0, 0 <= p <= 1, t > 0)
    tail, variance = Pr(ones(z) >= m * p + t for z in tosses), m * p * (1 - p)
    bound = sp.exp(-(t**2 / 2) / (variance + t / 3))
    assert variance >= 0
    with suppose(variance == 0):
        assert tail <= variance / t**2
        assert tail <= bound
    with suppose(variance > 0):
        rate = t / (variance + t / 3)
        excess = p * (1 - p) * rate**2 / (2 * (1 - rate / 3))
        assert 0 < rate < 3
        toss(λ=rate)
        count_tail(λ=rate, c=rate * p + excess, t=rate * (m * p + t))
        assert m * excess - rate * t == -(t**2 / 2) / (variance + t / 3)
        assert (
            tail
            <= Pr(rate * ones(z) >= rate * (m * p + t) for z in tosses)
            <= sp.exp(m * excess - rate * t)
            == bound
        )
    return tail <= bound


@lemma("Chernoff's bound, upper tail")
def chernoff_above():
    """Any bound μ on the mean will do."""
    assume(m >= 0, 0 <= p <= 1, m * p <= mu, 0 < t <= 1)
    rate, tail = sp.log(1 + t), Pr(ones(z) >= (1 + t) * mu for z in tosses)
    assert 1 - p + p * sp.exp(rate) == 1 + p * t <= sp.exp(p * t)
    count_tail(λ=rate, c=p * t, t=rate * (1 + t) * mu)
    assert t - rate * (1 + t) <= -(t**2) / 3
    assert m * p * t - rate * (1 + t) * mu <= mu * (t - rate * (1 + t)) <= -mu * t**2 / 3
    assert tail <= Pr(rate * ones(z) >= rate * (1 + t) * mu for z in tosses) <= sp.exp(-mu * t**2 / 3)
    return tail <= sp.exp(-mu * t**2 / 3)


@lemma("Chernoff's bound, lower tail")
def chernoff_below():
    assume(m >= 0, 0 <= p <= 1, 0 < t < 1)
    rate, tail = sp.log(1 - t), Pr(ones(z) <= (1 - t) * m * p for z in tosses)
    assert 1 - p + p * sp.exp(rate) == 1 - p * t <= sp.exp(-p * t)
    count_tail(λ=rate, c=-p * t, t=rate * (1 - t) * m * p)
    assert -t - rate * (1 - t) <= -(t**2) / 2
    assert m * p * (-t - rate * (1 - t)) <= -m * p * t**2 / 2
    assert tail <= Pr(rate * ones(z) >= rate * (1 - t) * m * p for z in tosses) <= sp.exp(-m * p * t**2 / 2)
    return tail <= sp.exp(-m * p * t**2 / 2)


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

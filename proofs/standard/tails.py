"""Tail bounds and maximal inequalities for random variables with no named law."""

import sympy as sp

from proofkit import (
    E,
    Pr,
    assume,
    declare,
    definition,
    distributed,
    dot,
    independent,
    induction,
    integrable,
    lemma,
    main,
    measurable,
    norm,
    rademacher,
    reals,
    setting,
    suppose,
)

from .concentration import mu, parabola, t, λ

n, K = sp.symbols("n K", integer=True)
low, high, v, s, r = sp.symbols("low high v s r", real=True)
a, b, c = (sp.IndexedBase(name, shape=(n,)) for name in "abc")
V = sp.IndexedBase("V", shape=(K, n))
Y = declare("Y", "random(0) real")
X, D, signs = declare("X D signs", "random(0) real[n]")
Z = declare("Z", "random(0) real[K]")
F = declare("F", "sigma[n + 1]")


@lemma("Hoeffding's lemma")
def hoeffding_lemma():
    assume(low <= Y <= high)
    return E(sp.exp(λ * (Y - E(Y)))) <= sp.exp(λ**2 * (high - low) ** 2 / 8)


@lemma("Hoeffding's inequality for a sum")
def hoeffding_sum():
    assume(t >= 0, independent(X), all(a[i] <= X[i] <= b[i] for i in range(n)), norm(b - a) ** 2 > 0)
    return Pr(sum(X[i] - E(X[i]) for i in range(n)) >= t) <= sp.exp(-2 * t**2 / norm(b - a) ** 2)


@lemma("Hoeffding's inequality for a mean, both tails")
def hoeffding_mean():
    assume(n >= 1, t >= 0, low < high, independent(X), all(low <= X[i] <= high for i in range(n)))
    error = sum(X[i] - E(X[i]) for i in range(n)) / n
    return Pr(abs(error) >= t) <= 2 * sp.exp(-2 * n * t**2 / (high - low) ** 2)


@lemma("the exponential moment of a sum of variables in [0, 1]")
def trials_moment():
    assume(independent(X), all(0 <= X[i] <= 1 for i in range(n)))
    for y in reals:
        with suppose(0 <= y <= 1):
            assert sp.exp(λ * y) <= 1 + (sp.exp(λ) - 1) * y
    for i in range(n):
        assert sp.exp(λ * X[i]) <= 1 + (sp.exp(λ) - 1) * X[i]
        assert E(sp.exp(λ * X[i])) <= 1 + (sp.exp(λ) - 1) * E(X[i])
        assert E(sp.exp(λ * X[i])) <= sp.exp((sp.exp(λ) - 1) * E(X[i]))
    return E(sp.exp(λ * sum(X[i] for i in range(n)))) <= sp.exp(
        (sp.exp(λ) - 1) * sum(E(X[i]) for i in range(n))
    )


@lemma("Chernoff's bound for a sum, upper tail")
def chernoff_sum_above():
    """Any bound μ on the mean will do."""
    total, mean = sum(X[i] for i in range(n)), sum(E(X[i]) for i in range(n))
    assume(t > 0, independent(X), all(0 <= X[i] <= 1 for i in range(n)), mean <= mu)
    rate = sp.log(1 + t)
    trials_moment(λ=rate)
    assert rate > 0 and mu >= 0
    assert E(sp.exp(rate * total)) <= sp.exp(t * mean) <= sp.exp(t * mu)
    assert t - rate * (1 + t) <= -(t**2) / (2 + t)
    assert (
        Pr(total >= (1 + t) * mu)
        <= sp.exp(-rate * (1 + t) * mu) * E(sp.exp(rate * total))
        <= sp.exp(mu * (t - rate * (1 + t)))
        <= sp.exp(-mu * t**2 / (2 + t))
    )
    return Pr(total >= (1 + t) * mu) <= sp.exp(-mu * t**2 / (2 + t))


@lemma("Chernoff's bound for a sum, lower tail")
def chernoff_sum_below():
    total, mean = sum(X[i] for i in range(n)), sum(E(X[i]) for i in range(n))
    assume(0 < t < 1, independent(X), all(0 <= X[i] <= 1 for i in range(n)), 0 <= mu <= mean)
    rate = sp.log(1 - t)
    trials_moment(λ=rate)
    assert rate < 0
    assert E(sp.exp(rate * total)) <= sp.exp(-t * mean) <= sp.exp(-t * mu)
    assert -t - rate * (1 - t) <= -(t**2) / 2
    assert (
        Pr(total <= (1 - t) * mu)
        <= sp.exp(-rate * (1 - t) * mu) * E(sp.exp(rate * total))
        <= sp.exp(mu * (-t - rate * (1 - t)))
        <= sp.exp(-mu * t**2 / 2)
    )
    return Pr(total <= (1 - t) * mu) <= sp.exp(-mu * t**2 / 2)


@lemma("Bernstein's inequality")
def bernstein_sum():
    assume(t > 0, v > 0, high > 0, independent(X), all(X[i] <= high and E(X[i]) == 0 for i in range(n)))
    assume(sum(E(X[i] ** 2) for i in range(n)) <= v)
    rate = t / (v + high * t / 3)
    weight = rate**2 / (2 * (1 - rate * high / 3))
    assert rate > 0 and 0 <= rate * high < 3 and weight >= 0
    for y in reals:
        with suppose(y <= high):
            parabola(λ=rate * high, y=rate * y)
            assert sp.exp(rate * y) <= 1 + rate * y + weight * y**2
    for i in range(n):
        assert sp.exp(rate * X[i]) <= 1 + rate * X[i] + weight * X[i] ** 2
        assert E(sp.exp(rate * X[i])) <= 1 + weight * E(X[i] ** 2)
        assert E(sp.exp(rate * X[i])) <= sp.exp(weight * E(X[i] ** 2))
    total = sum(X[i] for i in range(n))
    assert weight * v - rate * t == -(t**2 / 2) / (v + high * t / 3)
    assert (
        Pr(total >= t)
        <= E(sp.exp(rate * (total - t)))
        <= sp.exp(weight * sum(E(X[i] ** 2) for i in range(n)) - rate * t)
        <= sp.exp(weight * v - rate * t)
    )
    return Pr(total >= t) <= sp.exp(-(t**2 / 2) / (v + high * t / 3))


@definition
def walk(k):
    return sum(D[i] for i in range(k))


@setting("bounded martingale differences")
def differences():
    assume(all(F[i] <= F[i + 1] and measurable(D[i], F[i + 1]) for i in range(n)))
    assume(all(-c[i] <= D[i] <= c[i] and E(D[i], given=F[i]) == 0 for i in range(n)))


@lemma("the exponential moment of a martingale")
def martingale_moment():
    assume(differences)

    def moment(k):
        return E(sp.exp(λ * walk(k)))

    def roof(k):
        return sp.exp(λ**2 * sum(c[i] ** 2 for i in range(k)) / 2)

    for k in range(n):
        growth = sp.exp(λ**2 * c[k] ** 2 / 2)
        assert E(sp.exp(λ * D[k]), given=F[k]) <= growth
        assert moment(k + 1) == E(sp.exp(λ * walk(k) + λ * D[k])) <= growth * moment(k)
        assert roof(k + 1) == growth * roof(k)
        with suppose(moment(k) <= roof(k)):
            assert moment(k + 1) <= roof(k + 1)
    induction(moment(k) <= roof(k) for k in range(n + 1))
    return moment(n) <= sp.exp(λ**2 * norm(c) ** 2 / 2)


@lemma("Azuma's inequality")
def azuma():
    assume(differences, t >= 0, norm(c) ** 2 > 0)
    for rate in reals:
        martingale_moment(λ=rate)
    return Pr(walk(n) >= t) <= sp.exp(-(t**2) / (2 * norm(c) ** 2))


@lemma("the sub-Gaussian maximal inequality")
def maximal():
    """The variables need not be independent."""
    assume(K >= 1, s > 0)
    assume(all(E(sp.exp(rate * Z[k])) <= sp.exp(rate**2 * s**2 / 2) for k in range(K) for rate in reals))
    for k in range(K):
        assert integrable(sp.exp(Z[k])) and integrable(sp.exp(-Z[k]))
        assert abs(Z[k]) <= sp.exp(Z[k]) + sp.exp(-Z[k])
        assert integrable(Z[k])
    return E(max(Z[k] for k in range(K))) <= s * sp.sqrt(2 * sp.log(K))


@lemma("Massart's lemma")
def massart():
    assume(K >= 1, r > 0, all(norm(V[k]) <= r for k in range(K)))
    assume(independent(signs), all(distributed(signs[i], rademacher()) for i in range(n)))
    for k in range(K):
        assert norm(V[k]) ** 2 <= r**2
        for rate in reals:
            moment = E(sp.exp(rate * dot(V[k], signs)))
            assert moment <= sp.exp(rate**2 * norm(V[k]) ** 2 / 2) <= sp.exp(rate**2 * r**2 / 2)
            assert moment <= sp.exp(rate**2 * r**2 / 2)
    return E(max(dot(V[k], signs) for k in range(K))) <= r * sp.sqrt(2 * sp.log(K))


if __name__ == "__main__":
    main()

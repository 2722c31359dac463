"""Inequalities between finite sums, all proved here.

Use one at your own values, as in `cauchy_schwarz(n=d, a=w[j], b=x[i])`.
"""

import sympy as sp

from proofkit import assume, definition, dot, lemma, main, norm, schema, setting, suppose

n = sp.Symbol("n", integer=True)
p, q, s, t = sp.symbols("p q s t", real=True)
a = sp.IndexedBase("a", shape=(n,))
b = sp.IndexedBase("b", shape=(n,))
weight = sp.IndexedBase("weight", shape=(n,))


@lemma("Cauchy-Schwarz, with weights")
def weighted_cauchy_schwarz():
    assume(all(weight[i] >= 0 for i in range(n)))
    assert (
        sum(weight[i] * weight[l] * (a[i] * b[l] - a[l] * b[i]) ** 2 for i in range(n) for l in range(n)) >= 0
    )
    return sum(weight[i] * a[i] * b[i] for i in range(n)) ** 2 <= (
        sum(weight[i] * a[i] ** 2 for i in range(n)) * sum(weight[i] * b[i] ** 2 for i in range(n))
    )


@lemma("Cauchy-Schwarz")
def cauchy_schwarz():
    weighted_cauchy_schwarz(weight=[1 for i in range(n)])
    return dot(a, b) ** 2 <= norm(a) ** 2 * norm(b) ** 2, abs(dot(a, b)) <= norm(a) * norm(b)


@definition("ℓ₁")
def l1(u):
    return sum(abs(u[i]) for i in range(u.shape[0]))


@lemma("Cauchy-Schwarz, in absolute values")
def absolute_cauchy_schwarz():
    cauchy_schwarz(a=[abs(a[i]) for i in range(n)], b=[abs(b[i]) for i in range(n)])
    return sum(abs(a[i]) * abs(b[i]) for i in range(n)) <= norm(a) * norm(b)


@lemma("ℓ₁ against ℓ₂")
def l1_against_l2():
    cauchy_schwarz(a=[abs(a[i]) for i in range(n)], b=[1 for i in range(n)])
    assert l1(a) ** 2 <= sum(1 for i in range(n)) * sum(abs(a[i]) ** 2 for i in range(n))
    for i in range(n):
        assert a[i] ** 2 == abs(a[i]) ** 2 <= abs(a[i]) * l1(a)
    assert sum(abs(a[i]) ** 2 for i in range(n)) == norm(a) ** 2
    return norm(a) ** 2 <= l1(a) ** 2 <= n * norm(a) ** 2


@setting("weights that add up to 1")
def weights():
    assume(all(weight[i] >= 0 for i in range(n)), sum(weight[i] for i in range(n)) == 1)


@definition
def mean(u):
    return sum(weight[i] * u[i] for i in range(n))


@schema("Jensen's inequality")
def jensen(f, slope, a, weight):
    """For an f that lies above its tangent at the mean. If f is convex, any subgradient is such a slope."""
    entries = range(a.shape[0])
    centre = dot(weight, a)
    assume(all(weight[i] >= 0 for i in entries), sum(weight[i] for i in entries) == 1)
    assume(all(f(a[i]) >= f(centre) + slope(centre) * (a[i] - centre) for i in entries))
    return (
        sum(weight[i] * f(a[i]) for i in entries)
        >= sum(weight[i] * (f(centre) + slope(centre) * (a[i] - centre)) for i in entries)
        == f(centre)
    )


@lemma("Jensen, for exp")
def jensen_for_exp():
    assume(weights)
    centre = mean(a)
    for i in range(n):
        assert sp.exp(a[i]) == sp.exp(centre) * sp.exp(a[i] - centre) >= sp.exp(centre) * (1 + a[i] - centre)
    jensen(sp.exp, sp.exp, a, weight)
    return sp.exp(mean(a)) <= sum(weight[i] * sp.exp(a[i]) for i in range(n))


@lemma("AM-GM")
def am_gm():
    """The left side is the product of the powers aᵢ^weightᵢ."""
    assume(weights, all(a[i] > 0 for i in range(n)))
    jensen_for_exp(a=[sp.log(a[i]) for i in range(n)])
    return sp.exp(sum(weight[i] * sp.log(a[i]) for i in range(n))) <= mean(a)


@setting("conjugate exponents")
def conjugate():
    assume(p > 1, q > 1, 1 / p + 1 / q == 1)


@lemma("Young")
def young():
    assume(conjugate, s >= 0, t >= 0)
    with suppose(s > 0, t > 0):
        jensen_for_exp(n=2, weight=[1 / p, 1 / q], a=[p * sp.log(s), q * sp.log(t)])
        assert sp.exp(p * sp.log(s)) / p <= s**p / p and sp.exp(q * sp.log(t)) / q <= t**q / q
        assert 1 / p * p * sp.log(s) + 1 / q * q * sp.log(t) == sp.log(s) + sp.log(t)
        assert (
            s * t
            == sp.exp(1 / p * p * sp.log(s) + 1 / q * q * sp.log(t))
            <= sp.exp(p * sp.log(s)) / p + sp.exp(q * sp.log(t)) / q
            <= s**p / p + t**q / q
        )
    assert s**p / p >= 0 and t**q / q >= 0
    return s * t <= s**p / p + t**q / q


@lemma("Hölder, the power of a quotient")
def power_of_quotient():
    assume(s >= 0, t > 0, p > 0)
    with suppose(s > 0):
        assert sp.log((s / t) ** p) == p * (sp.log(s) - sp.log(t)) == sp.log(s**p / t**p)
        assert (s / t) ** p == s**p / t**p
    return (s / t) ** p == s**p / t**p


@lemma("Hölder")
def hoelder():
    """For any bounds s and t on the two norms."""
    assume(conjugate, s > 0, t > 0)
    assume(sum(abs(a[i]) ** p for i in range(n)) <= s**p, sum(abs(b[i]) ** q for i in range(n)) <= t**q)
    for i in range(n):
        young(s=abs(a[i]) / s, t=abs(b[i]) / t)
        power_of_quotient(s=abs(a[i]), t=s)
        power_of_quotient(s=abs(b[i]), p=q)
    assert (
        sum(abs(a[i]) / s * abs(b[i]) / t for i in range(n))
        <= sum(abs(a[i]) ** p / s**p / p + abs(b[i]) ** q / t**q / q for i in range(n))
        <= 1 / p + 1 / q
    )
    return sum(abs(a[i]) * abs(b[i]) for i in range(n)) <= s * t


if __name__ == "__main__":
    main()

"""Lemma 3.1 (inferred): polynomially many random unit vectors are nearly orthogonal."""

import sympy as sp

from proofkit import (
    Pr,
    arrays,
    assume,
    cited,
    consider,
    definition,
    describe,
    dot,
    iid,
    integers,
    lemma,
    main,
    norm,
    reals,
    setting,
    sphere,
    suppose,
    tends_to,
)

from .density import base, beyond_log_over_root, beyond_one_half, change_of_variable, d, f, square_density, y

m = sp.Symbol("m", integer=True)
k, t, level = sp.symbols("k t level", real=True)
e = sp.IndexedBase("e", shape=(d,))

describe(
    {
        m: "the number of random points",
        k: "the exponent in m ≤ dᵏ",
        t: "a threshold",
        level: "a bound on the density",
        e: "a unit vector",
    }
)


@cited("the law of a coordinate on the sphere", source="Fang (2018), as cited in appendix B")
def coordinate_law():
    """The square of a coordinate, along any unit vector, has the law Beta(1/2, (d - 1)/2)."""
    assume(d >= 2, norm(e) ** 2 == 1, 0 <= t <= 1)
    return Pr(dot(x, e) ** 2 > t for x in sphere(d)) == sp.Integral(square_density(y), (y, t, 1))


@coordinate_law.instances
def smooth_density(rng):
    """In odd dimensions and away from 0, quadrature can bound the integral that the draws are set against."""
    size = int(rng.choice([3, 5, 7]))
    direction = [sp.Rational(3, 5), sp.Rational(4, 5)] + [0] * (size - 2)
    return {d: size, t: sp.Rational(int(rng.integers(1, 5)), 10), e: direction}


@setting("the density is at most `level` beyond t")
def bounded_density():
    assume(d >= 2, 0 < t < 1, level >= 0, all(f(y) <= level for y in reals if t < y < 1))


@bounded_density.instances
def in_three_dimensions(rng):
    """There the density is constant."""
    return {d: 3, m: 2, t: sp.Rational(1, 2), level: 2, e: [1, 0, 0]}


@lemma("Lemma 3.1, tail")
def tail():
    assume(bounded_density, norm(e) ** 2 == 1)
    coordinate_law(t=t**2)
    for s in reals:
        with suppose(t < s < 1):
            change_of_variable(y=s)
    consider(lambda y: y**2)
    return (
        Pr(abs(dot(x, e)) > t for x in sphere(d))
        == Pr(dot(x, e) ** 2 > t**2 for x in sphere(d))
        == sp.Integral(square_density(y), (y, t**2, 1))
        == sp.Integral(square_density(y**2) * 2 * y, (y, t, 1))
        == sp.Integral(f(y), (y, t, 1))
        <= level * 1
    )


@definition
def some_pair_beyond(t):
    return Pr(
        any(abs(dot(x[i], x[l])) > t for i in range(m) for l in range(m) if i != l) for x in iid(m, sphere(d))
    )


@lemma("Lemma 3.1, union bound")
def union_bound():
    assume(bounded_density, m >= 0)

    def pair(i, l):
        return Pr(abs(dot(x[i], x[l])) > t for x in iid(m, sphere(d)))

    for i in range(m):
        for l in range(m) - {i}:
            for others in arrays(m, d):
                with suppose(norm(others[l]) ** 2 == 1):
                    tail(e=others[l])
            assert pair(i, l) <= level
    return (
        some_pair_beyond(t) <= sum(pair(i, l) for i in range(m) for l in range(m) if i != l) <= m**2 * level
    )


@lemma("Lemma 3.1, beyond 1")
def no_pair_beyond_one():
    assume(d >= 1, m >= 0, t >= 1)
    for x in arrays(m, d):
        assert all(
            2 * abs(dot(x[i], x[l])) <= norm(x[i]) ** 2 + norm(x[l]) ** 2 for i in range(m) for l in range(m)
        )
    return some_pair_beyond(t) <= 0


@definition
def first_bound(d):
    return d ** (2 * k + 1) * (3 / 4) ** ((d - 3) / 2)


@definition
def second_bound(d):
    return d ** (2 * k + 1 - sp.log(d) / 4)


@lemma("Lemma 3.1, beyond 1/2")
def first_part():
    assume(d >= 3, 1 <= m <= d**k)
    for s in reals:
        with suppose(1 / 2 < s < 1):
            beyond_one_half(y=s)
    union_bound(t=1 / 2, level=d * (3 / 4) ** ((d - 3) / 2))
    return some_pair_beyond(1 / 2) <= m**2 * d * (3 / 4) ** ((d - 3) / 2) <= first_bound(d)


@lemma("Lemma 3.1, beyond log(d)/√d")
def second_part():
    assume(d >= 6, 1 <= m <= d**k, 1 < base <= sp.E)
    edge = sp.log(d, base) / sp.sqrt(d)
    with suppose(edge < 1):
        for s in reals:
            with suppose(edge < s < 1):
                beyond_log_over_root(y=s)
        union_bound(t=edge, level=d * d ** (-sp.log(d) / 4))
    with suppose(edge >= 1):  # in base 2, up to d = 16
        no_pair_beyond_one(t=edge)
    return some_pair_beyond(edge) <= m**2 * d * d ** (-sp.log(d) / 4) <= second_bound(d)


@lemma("Lemma 3.1, first limit")
def first_limit():
    assume(k >= 0)
    for n in integers:
        with suppose(n >= (64 * (k + 1)) ** 2):
            assert sp.sqrt(n) >= 64 * (k + 1) and n >= 6
            assert sp.log(n) == 2 * sp.log(sp.sqrt(n)) <= 2 * sp.sqrt(n)
            assert (
                (2 * k + 2) * sp.log(n) <= (4 * k + 4) * sp.sqrt(n) <= n / 16 <= (n - 3) / 2 * sp.log(4 / 3)
            )
            assert 0 < first_bound(n) <= 1 / n
    return tends_to(first_bound, 0, beyond=lambda ε: (64 * (k + 1)) ** 2 + 1 / ε)


@lemma("Lemma 3.1, second limit")
def second_limit():
    for n in integers:
        with suppose(n >= sp.exp(8 * k + 8)):
            assert sp.log(n) >= 8 * k + 8
            assert 0 < second_bound(n) <= 1 / n
    return tends_to(second_bound, 0, beyond=lambda ε: sp.exp(8 * k + 8) + 1 / ε)


@lemma("Lemma 3.1", inferred=True)
def nearly_orthogonal():
    assume(d >= 6, k >= 0, 1 <= m <= d**k, 1 < base <= sp.E)
    first_part()
    second_part()
    first_limit()
    second_limit()
    return (
        some_pair_beyond(1 / 2) <= first_bound(d),
        some_pair_beyond(sp.log(d, base) / sp.sqrt(d)) <= second_bound(d),
        tends_to(first_bound, 0, beyond=lambda ε: (64 * (k + 1)) ** 2 + 1 / ε),
        tends_to(second_bound, 0, beyond=lambda ε: sp.exp(8 * k + 8) + 1 / ε),
    )


@nearly_orthogonal.instances
def both_bounds_small(rng):
    return {d: 10**8, m: 10**8, k: 1, base: 2}


if __name__ == "__main__":
    main()

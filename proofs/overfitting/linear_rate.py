"""The lower bound of Theorem 3.2, without Proposition A.4: the error of every KKT point is of order p.

Most samples have a gap of 1/(10(m + 1)) or more on both sides, a share p of those is negative, and by
`half_gaps` all but four of these cost half such a gap. The argument is not the paper's.
"""

import sympy as sp

from proofkit import (
    E,
    Pr,
    arrays,
    assume,
    bernoulli,
    definition,
    describe,
    implies,
    induction,
    lemma,
    main,
    reals,
    suppose,
)

from ..standard.laws import points
from ..standard.probability import mcdiarmid
from .clean_error import flips, labelled, other, p, rate, small, strict_error, ρ
from .half_gaps import costly, counts, error_from_costly, g, space
from .lemma_a1 import few_short_gaps, short, short_gaps
from .setting import I, kkt, m, r, sample, x, y, δ

describe({δ: "the chance of failure"})


@definition
def spacious(x, g):
    return sum(space(x, k, g) for k in range(1, m - 1))


@definition
def is_costly(x, y):
    return p <= 15 * ρ or costly(x, y, short) - 4 >= (m + 1) * (3 * p / 4 - 4 * ρ)


@lemma("Linear rate, a short gap crowds two samples", reconstructed=True)
def crowding():
    assume(m >= 2)

    def is_short(i):
        return 1 if x[i + 1] - x[i] < short else 0

    def reached(l):
        return sum(space(x, k, short) for k in range(1, l + 1)) + 2 * sum(is_short(i) for i in range(l))

    induction(reached(l) + is_short(l) >= l for l in range(m - 1))
    assert reached(m - 2) + is_short(m - 2) >= m - 2
    return spacious(x, short) + 2 * short_gaps(x) == reached(m - 2) + 2 * is_short(m - 2) >= m - 2


@lemma("Linear rate, one label adds at most one", reconstructed=True)
def one_more():
    assume(r in I, all(y[l] == other[l] for l in I - {r}))
    for k in range(1, m - 1):
        assert counts(x, y, k, g) <= counts(x, other, k, g) + (1 if k == r else 0)
    return (
        costly(x, y, g)
        <= sum(counts(x, other, k, g) + (1 if k == r else 0) for k in range(1, m - 1))
        <= costly(x, other, g) + 1
    )


@lemma("Linear rate, one label moves the count by one", reconstructed=True)
def one_label():
    assume(r in I, all(y[l] == other[l] for l in I - {r}))
    one_more()
    one_more(y=other, other=y)
    return abs(costly(x, y, g) - costly(x, other, g)) <= 1


@definition
def cost(f):
    return costly(x, labelled(f), g)


@lemma("Linear rate, the expected count", reconstructed=True)
def expected_cost():
    assume(m >= 2, 0 <= p <= 1)
    for k in range(1, m - 1):
        assert Pr(labelled(f)[k] == -1 for f in flips) == p
    return (
        E(cost(f) for f in flips)
        == sum(Pr(labelled(f)[k] == -1 for f in flips) * space(x, k, g) for k in range(1, m - 1))
        == p * spacious(x, g)
    )


@lemma("Linear rate, the count is near its mean", reconstructed=True)
def near_the_mean():
    assume(rate)
    small()
    for i in I:
        for f in arrays(m):
            for new in reals:
                one_label(r=i, y=labelled([new if l == i else f[l] for l in I]), other=labelled(f))
            moves = Pr(abs(cost([new if l == i else f[l] for l in I]) - cost(f)) <= 1 for new in bernoulli(p))
            assert moves >= 1
    mcdiarmid(cost, bernoulli(p), m, 1, m * ρ)
    return (
        Pr(cost(f) <= E(cost(f) for f in flips) - m * ρ for f in flips)
        <= sp.exp(-2 * (m * ρ) ** 2 / (m * 1**2))
        <= sp.exp(-m * ρ**2)
        <= δ / 4
    )


@definition
def is_crowded(x):
    """Too many gaps are short, and the lower bound is not trivial."""
    return p > 15 * ρ and short_gaps(x) >= (m + 1) / 8


@lemma("Linear rate, few samples are crowded", reconstructed=True)
def rarely_crowded():
    assume(rate, p <= 1 / 2)
    small()
    few_short_gaps()
    crowded = Pr(is_crowded(x) for x in points)
    with suppose(p > 15 * ρ):
        assert m / 800 >= m * ρ**2
        assert crowded <= Pr(short_gaps(x) >= (m + 1) / 8 for x in points)
        assert sp.exp(-m / 800) <= sp.exp(-m * ρ**2) <= δ / 4
    with suppose(p <= 15 * ρ):
        assert crowded <= 0
    return crowded <= δ / 4


@lemma("Linear rate, the count given the points", reconstructed=True)
def given_the_points():
    assume(rate, p <= 1 / 2)
    small()
    crowding()
    expected_cost(g=short)
    near_the_mean(g=short)
    mean = E(costly(x, labelled(f), short) for f in flips)
    chance = Pr(not is_costly(x, labelled(f)) for f in flips)
    with suppose(short_gaps(x) < (m + 1) / 8):
        assert spacious(x, short) >= (3 * m - 9) / 4
        assert mean - m * ρ - 4 >= p * (3 * m - 9) / 4 - m * ρ - 4 >= (m + 1) * (3 * p / 4 - 4 * ρ)
        assert chance <= Pr(costly(x, labelled(f), short) <= mean - m * ρ for f in flips) <= δ / 4
    assert chance <= (1 if p > 15 * ρ else 0)
    return chance <= δ / 4 + (1 if is_crowded(x) else 0)


@definition
def chance_of_cheap():
    return Pr(not is_costly(x, labelled(f)) for f in flips for x in points)


@lemma("Linear rate, the points may be drawn first", reconstructed=True)
def points_first():
    assume(m >= 2, 0 <= p <= 1)
    return chance_of_cheap == Pr(not is_costly(x, labelled(f)) for x in points for f in flips)


@lemma("Linear rate, enough costly samples", reconstructed=True)
def likely_costly():
    assume(rate, p <= 1 / 2)
    rarely_crowded()
    points_first()
    for X in arrays(m):
        given_the_points(x=X)
    return (
        chance_of_cheap
        == Pr(not is_costly(x, labelled(f)) for x in points for f in flips)
        <= δ / 4 + Pr(is_crowded(x) for x in points)
        <= δ / 2
    )


@lemma("Linear rate, the lower bound", reconstructed=True)
def linear_error():
    assume(sample, kkt, m >= 2, ρ > 0)
    assert strict_error >= 0
    error_from_costly(g=short)
    with suppose(p > 15 * ρ, is_costly(x, y)):
        assert (
            strict_error
            >= short / 2 * (costly(x, y, short) - 4)
            >= short / 2 * (m + 1) * (3 * p / 4 - 4 * ρ)
            == (3 * p / 4 - 4 * ρ) / 20
        )
    return implies(is_costly(x, y), strict_error >= (p - 15 * ρ) / 30)


if __name__ == "__main__":
    main()

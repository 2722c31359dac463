"""The clean error of every KKT point lies between p² and 2p, up to sampling error (reconstructed).

This replaces the steps of appendix A that treat the network as a function of the labels. Two neighbours with
one label decide the gap between them, so it is enough to measure such gaps, which the sample alone fixes.
"""

import sympy as sp

from proofkit import *

from ..standard.laws import chosen_spacings, no_ties, points
from ..standard.probability import mcdiarmid
from .proposition_a5 import like_labels
from .setting import I, N, feasible, m, r, sample, stationary, x, y, z, δ

p, σ, ρ = sp.symbols("p sigma rho", real=True)
other = sp.IndexedBase("y_prime", shape=(m,))

describe(
    {
        p: "the chance that a label is flipped",
        σ: "a label",
        ρ: "the sampling error",
        other: "another list of labels",
        δ: "the chance of failure",
    }
)


@definition("L")
def error():
    """The clean label is always +1."""
    return Pr(N(z) <= 0 for z in uniform(0, 1))


@definition("L⁻")
def strict_error():
    """The lower bounds count only negative outputs."""
    return Pr(N(z) < 0 for z in uniform(0, 1))


@definition
def flips():
    return iid(m, bernoulli(p))


@definition
def labelled(f):
    return [-1 if f[i] == 1 else 1 for i in I]


@definition
def pairs(y, σ):
    return {i for i in range(m - 1) if y[i] == σ and y[i + 1] == σ}


@definition
def length(x, y, σ):
    """Of the gaps whose two ends have the label σ."""
    return sum(x[i + 1] - x[i] for i in pairs(y, σ))


@definition
def chance(σ):
    return p if σ == -1 else 1 - p


@definition
def is_sorted(x):
    return all(0 <= x[i] <= 1 for i in I) and all(x[i] < x[l] for i in I for l in I if i < l)


@definition
def holding(u, gaps):
    """How many of these gaps hold u."""
    return sum(1 for i in gaps if x[i] < u <= x[i + 1])


@lemma("Clean error, the gaps are disjoint", reconstructed=True)
def disjoint():
    assume(m >= 1, all(x[i] <= x[i + 1] for i in range(m - 1)))

    def passed(i):
        return 1 if z <= x[i] else 0

    induction(holding(z, range(l)) == passed(l) - passed(0) for l in I)
    return holding(z, pairs(y, σ)) <= holding(z, range(m - 1)) == passed(m - 1) - passed(0) <= 1


@lemma("Clean error, the measure of some gaps", reconstructed=True)
def measure():
    assume(m >= 1, all(0 <= x[i] <= x[i + 1] <= 1 for i in range(m - 1)))
    for i in range(m - 1):
        assert Pr(x[i] < z <= x[i + 1] for z in uniform(0, 1)) == x[i + 1] - x[i]
    for u in reals:
        disjoint(z=u)
        with suppose(not any(x[i] < u <= x[i + 1] for i in pairs(y, σ))):
            assert holding(u, pairs(y, σ)) == 0
        assert holding(u, pairs(y, σ)) <= (1 if any(x[i] < u <= x[i + 1] for i in pairs(y, σ)) else 0)
    return (
        length(x, y, σ)
        == sum(Pr(x[i] < z <= x[i + 1] for z in uniform(0, 1)) for i in pairs(y, σ))
        == E(holding(z, pairs(y, σ)) for z in uniform(0, 1))
        <= Pr(any(x[i] < z <= x[i + 1] for i in pairs(y, σ)) for z in uniform(0, 1))
    )


@lemma("Clean error, the gaps between like labels", reconstructed=True)
def decided_gaps():
    assume(sample, stationary, feasible, m >= 1)
    measure()
    for u in reals:
        with suppose(any(x[i] < u <= x[i + 1] for i in pairs(y, σ))):
            i = choose(i for i in pairs(y, σ) if x[i] < u <= x[i + 1])
            like_labels(i=i, z=u)
            assert σ * N(u) >= 1
    return (
        length(x, y, σ)
        <= Pr(any(x[i] < z <= x[i + 1] for i in pairs(y, σ)) for z in uniform(0, 1))
        <= Pr(σ * N(z) >= 1 for z in uniform(0, 1))
    )


@lemma("Clean error, the error between two lengths", reconstructed=True)
def between():
    assume(sample, stationary, feasible, m >= 1)
    decided_gaps(σ=-1)
    decided_gaps(σ=1)
    assert (
        Pr(-N(z) >= 1 for z in uniform(0, 1))
        <= strict_error
        <= error
        <= 1 - Pr(N(z) >= 1 for z in uniform(0, 1))
    )
    return length(x, y, -1) <= strict_error <= error, error <= 1 - length(x, y, 1)


@setting("random labels, and ρ² ≥ log(4/δ)/m")
def rate():
    assume(m >= 4, 0 <= p <= 1, 0 < δ < 1, ρ > 0, m * ρ**2 >= sp.log(4 / δ))


@lemma("Clean error, the rate", reconstructed=True)
def small():
    assume(rate)
    assert m * ρ**2 >= sp.log(4 / δ) >= sp.log(4) >= 1
    return sp.exp(-m * ρ**2) <= sp.exp(-sp.log(4 / δ)) == δ / 4, (m + 1) * ρ >= 2


@definition
def count(f, σ):
    return len(pairs(labelled(f), σ))


@definition
def is_pair(f, i, σ):
    return labelled(f)[i] == σ and labelled(f)[i + 1] == σ


@lemma("Clean error, the expected number of like pairs", reconstructed=True)
def expected_pairs():
    assume(m >= 1, 0 <= p <= 1, σ == 1 or σ == -1)
    for i in range(m - 1):
        assert Pr(is_pair(f, i, σ) for f in flips) == chance(σ) ** 2
    return (
        E(count(f, σ) for f in flips)
        == sum(Pr(is_pair(f, i, σ) for f in flips) for i in range(m - 1))
        == sum(chance(σ) ** 2 for i in range(m - 1))
        == (m - 1) * chance(σ) ** 2
    )


@lemma("Clean error, one label moves two pairs", reconstructed=True)
def two_pairs():
    assume(r in I, all(y[l] == other[l] for l in I - {r}))

    def counts(y, i):
        return 1 if y[i] == σ and y[i + 1] == σ else 0

    for i in range(m - 1):
        assert abs(counts(y, i) - counts(other, i)) <= (1 if i == r else 0) + (1 if i + 1 == r else 0)
    return (
        abs(len(pairs(y, σ)) - len(pairs(other, σ)))
        <= sum(abs(counts(y, i) - counts(other, i)) for i in range(m - 1))
        <= sum((1 if i == r else 0) + (1 if i + 1 == r else 0) for i in range(m - 1))
        <= 2
    )


@lemma("Clean error, the number of like pairs", reconstructed=True)
def many_pairs():
    assume(rate, σ == 1 or σ == -1)
    small()
    expected_pairs()
    for i in I:
        for f in arrays(m):
            for new in reals:
                two_pairs(r=i, y=labelled([new if l == i else f[l] for l in I]), other=labelled(f))
            moves = Pr(
                abs(count([new if l == i else f[l] for l in I], σ) - count(f, σ)) <= 2 for new in bernoulli(p)
            )
            assert moves >= 1
    mcdiarmid(lambda f: count(f, σ), bernoulli(p), m, 2, 3 / 2 * m * ρ)
    return (
        Pr(count(f, σ) <= (m - 1) * chance(σ) ** 2 - 3 / 2 * m * ρ for f in flips)
        <= Pr(count(f, σ) <= E(count(f, σ) for f in flips) - 3 / 2 * m * ρ for f in flips)
        <= sp.exp(-2 * (3 / 2 * m * ρ) ** 2 / (m * 2**2))
        <= sp.exp(-m * ρ**2)
        <= δ / 4
    )


@definition
def too_short(f, σ):
    return Pr(length(x, labelled(f), σ) < chance(σ) ** 2 - 4 * ρ for x in points)


@lemma("Clean error, the length of like gaps", reconstructed=True)
def long_enough():
    assume(rate, σ == 1 or σ == -1)
    small()
    many_pairs()
    least = (m - 1) * chance(σ) ** 2 - 3 / 2 * m * ρ
    assert least / (m + 1) - ρ >= chance(σ) ** 2 - 4 * ρ
    assert sp.exp(-2 * (m + 2) * ρ**2) <= sp.exp(-m * ρ**2) <= δ / 4
    for f in arrays(m):
        with suppose(count(f, σ) > least):
            chosen_spacings(picked=pairs(labelled(f), σ), t=ρ)
            assert count(f, σ) / (m + 1) - ρ >= chance(σ) ** 2 - 4 * ρ
            assert (
                too_short(f, σ)
                <= Pr(length(x, labelled(f), σ) <= count(f, σ) / (m + 1) - ρ for x in points)
                <= δ / 4
            )
        assert too_short(f, σ) <= δ / 4 + (1 if count(f, σ) <= least else 0)
    few = Pr(count(f, σ) <= least for f in flips)
    return E(too_short(f, σ) for f in flips) <= δ / 4 + few <= δ / 2


@definition
def is_typical(x, y):
    return is_sorted(x) and length(x, y, -1) >= p**2 - 4 * ρ and length(x, y, 1) >= (1 - p) ** 2 - 4 * ρ


@definition
def chance_of_typical():
    return Pr(is_typical(x, labelled(f)) for f in flips for x in points)


@lemma("Clean error, distinct points", reconstructed=True)
def distinct():
    assume(m >= 1)
    no_ties()
    for X in arrays(m):
        with suppose(all(X[i] < X[i + 1] for i in range(m - 1))):
            for l in I:
                induction(implies(r > l, X[l] < X[r]) for r in I)
            assert all(X[i] < X[l] for i in I for l in I if i < l)
    tied = Pr(any(x[i + 1] <= x[i] for i in range(m - 1)) for x in points)
    return Pr(not is_sorted(x) for x in points) <= tied <= 0


@lemma("Clean error, a typical sample", reconstructed=True)
def typical():
    assume(rate)
    distinct()
    long_enough(σ=-1)
    long_enough(σ=1)
    unsorted = Pr(not is_sorted(x) for x in points)
    for f in arrays(m):
        assert Pr(is_typical(x, labelled(f)) for x in points) >= 1 - unsorted - too_short(f, -1) - too_short(
            f, 1
        )
    failures = unsorted + E(too_short(f, -1) for f in flips) + E(too_short(f, 1) for f in flips)
    return chance_of_typical >= 1 - failures >= 1 - δ


@lemma("Clean error, the error on a typical sample", reconstructed=True)
def on_a_typical_sample():
    assume(sample, stationary, feasible, m >= 1, is_typical(x, y))
    between()
    return p**2 - 4 * ρ <= strict_error <= error <= 1 - (1 - p) ** 2 + 4 * ρ <= 2 * p + 4 * ρ


if __name__ == "__main__":
    main()

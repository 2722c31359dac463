"""What replaces Proposition A.4 in Theorem 3.2: nearly every negative sample costs half a gap of error."""

import sympy as sp

from proofkit import (
    Pr,
    assume,
    definition,
    describe,
    implies,
    induction,
    lemma,
    main,
    reals,
    suppose,
    uniform,
)

from ..standard.networks import concave
from .clean_error import strict_error
from .narrow_dips import bends_down, count, few_narrow, is_wide_after, is_wide_before, marked, narrow
from .proposition_a5 import like_labels
from .setting import *

g = sp.Symbol("g", positive=True)
total = sp.IndexedBase("total", shape=(m - 1,))

describe({g: "the least length of a wide gap"})


@definition
def middle(i):
    return (x[i] + x[i + 1]) / 2


@lemma("Half gaps, below the chord", reconstructed=True)
def below_chord():
    assume(lo <= z <= hi, lo < hi, not bends_down(lo, hi))
    concave(v=-v)
    assert (hi - lo) * N(z) <= (hi - z) * N(lo) + (z - lo) * N(hi)
    return (
        implies(N(lo) <= -1 and N(hi) == 1 and z < (lo + hi) / 2, N(z) < 0),
        implies(N(hi) <= -1 and N(lo) == 1 and z > (lo + hi) / 2, N(z) < 0),
    )


@lemma("Half gaps, half of a gap", reconstructed=True)
def half_gap():
    """The error covers the half of a wide gap that is next to its negative sample."""
    assume(sample, stationary, feasible, i in range(m - 1), x[i] <= z <= x[i + 1])
    assert x[i] < x[i + 1]
    assert implies(y[i] == -1, N(x[i]) <= -1) and implies(y[i + 1] == -1, N(x[i + 1]) <= -1)
    with suppose(y[i] == -1, y[i + 1] == -1):
        like_labels()
        assert N(z) < 0
    with suppose(not bends_down(x[i], x[i + 1])):
        below_chord(lo=x[i], hi=x[i + 1])
    return (
        implies(y[i] == -1 and is_wide_after(i) and z < middle(i), N(z) < 0),
        implies(y[i + 1] == -1 and is_wide_before(i + 1) and z > middle(i), N(z) < 0),
    )


@definition
def error_up_to(end):
    return Pr(z <= end and N(z) < 0 for z in uniform(0, 1))


@definition
def has_space(x, k, g):
    return x[k] - x[k - 1] >= g and x[k + 1] - x[k] >= g


@definition
def space(x, k, g):
    """The same as a number, 1 or 0."""
    return (1 if x[k] - x[k - 1] >= g else 0) * (1 if x[k + 1] - x[k] >= g else 0)


@definition
def counts(x, y, k, g):
    return (1 if y[k] == -1 else 0) * space(x, k, g)


@definition
def costly(x, y, g):
    """How many negative samples have a gap of g or more on both sides."""
    return sum(counts(x, y, k, g) for k in range(1, m - 1))


@lemma("Half gaps, a stretch of error", reconstructed=True)
def stretch():
    assume(lo <= hi)
    wrong = Pr(lo < z <= hi and N(z) < 0 for z in uniform(0, 1))
    assert error_up_to(hi) - error_up_to(lo) == wrong >= 0
    with suppose(0 <= lo, hi <= 1, all(N(z) < 0 for z in reals if lo < z < hi)):
        below = Pr(z < hi for z in uniform(0, 1)) - Pr(z <= lo for z in uniform(0, 1))
        assert wrong >= Pr(lo < z < hi for z in uniform(0, 1)) >= below == hi - lo
    return (
        error_up_to(lo) <= error_up_to(hi),
        implies(
            0 <= lo and hi <= 1 and all(N(z) < 0 for z in reals if lo < z < hi),
            error_up_to(hi) - error_up_to(lo) >= hi - lo,
        ),
    )


@lemma("Half gaps, the error on a wide gap", reconstructed=True)
def on_wide_gap():
    assume(sample, stationary, feasible, i in range(m - 1))
    first, second = y[i] == -1 and is_wide_after(i), y[i + 1] == -1 and is_wide_before(i + 1)
    assert 0 <= x[i] <= middle(i) <= x[i + 1] <= 1
    for u in reals:
        with suppose(x[i] <= u <= x[i + 1]):
            half_gap(z=u)
    stretch(lo=x[i], hi=middle(i))
    stretch(lo=middle(i), hi=x[i + 1])
    half = (x[i + 1] - x[i]) / 2
    return (
        error_up_to(x[i]) <= error_up_to(middle(i)) <= error_up_to(x[i + 1]),
        not first or error_up_to(middle(i)) - error_up_to(x[i]) >= half,
        not second or error_up_to(x[i + 1]) - error_up_to(middle(i)) >= half,
    )


@lemma("Half gaps, the error around one sample", reconstructed=True)
def around():
    assume(sample, stationary, feasible, i in range(1, m - 1))
    on_wide_gap(i=i - 1)
    on_wide_gap()
    gained = error_up_to(middle(i)) - error_up_to(middle(i - 1))
    return gained >= 0, y[i] != -1 or not has_space(x, i, g) or narrow[i] == 1 or gained >= g / 2


@lemma("Half gaps, adding up", reconstructed=True)
def adding_up():
    def gained(k):
        return total[k] - total[k - 1]

    def due(k):
        return counts(x, y, k, g) - (1 if marked[k] == 1 else 0)

    inner = range(1, m - 1)
    assume(m >= 2, count(m - 1) <= 4, all(gained(k) >= 0 for k in inner))
    assume(all(y[k] != -1 or not has_space(x, k, g) or marked[k] == 1 or gained(k) >= g / 2 for k in inner))
    for k in inner:
        assert gained(k) >= g / 2 * due(k)
    induction(total[l] - total[0] == sum(gained(k) for k in range(1, l + 1)) for l in range(m - 1))
    return (
        total[m - 2] - total[0]
        == sum(gained(k) for k in inner)
        >= sum(g / 2 * due(k) for k in inner)
        == g / 2 * (costly(x, y, g) - count(m - 1))
        >= g / 2 * (costly(x, y, g) - 4)
    )


@lemma("Half gaps, the error of a KKT point", reconstructed=True)
def error_from_costly():
    assume(sample, kkt, m >= 2)
    few_narrow()
    for k in range(1, m - 1):
        around(i=k)
    adding_up(total=[error_up_to(middle(k)) for k in range(m - 1)], marked=narrow)
    assert strict_error >= error_up_to(middle(m - 2)) and error_up_to(middle(0)) >= 0
    return strict_error >= g / 2 * (costly(x, y, g) - 4)


if __name__ == "__main__":
    main()

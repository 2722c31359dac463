"""Lemma A.2: over a run of negative samples, the slope of a KKT network rises at two points at most.

The paper cites it from Safran, Vardi and Lee (2022), Lemma E.6. Here it is proved: there is room for one
upward kink facing right, and one facing left. The paper's j is called r.
"""

from proofkit import assume, choose, contradiction, definition, lemma, main, setting, suppose

from ..standard.networks import jump, jump_upward
from .kinks import upward_kinks
from .setting import *

z1, z2, z3 = sp.symbols("z1 z2 z3", real=True)


@setting("the samples from i to r are negative")
def negative_run():
    assume(0 <= i < r < m, all(y[k] == -1 for k in range(i, r + 1)))


@definition
def bends_up(z):
    return any(v[j] > 0 and w[j] != 0 and t(j) == z for j in J)


@lemma("Lemma A.2, for neurons", reconstructed=True)
def two_upward_kinks():
    assume(sample, stationary, negative_run, x[i] <= z1 < z2 < z3 <= x[r])
    before, after = x[i - 1] if i > 0 else -1, x[r + 1] if r < m - 1 else 2
    assert before < x[i] and x[r] < after
    assert all(i <= k <= r for k in I if before < x[k] < after)
    upward_kinks(lo=before, hi=after)
    with suppose(bends_up(z1), bends_up(z2), bends_up(z3)):
        first = choose(j for j in J if v[j] > 0 and w[j] != 0 and t(j) == z1)
        second = choose(j for j in J if v[j] > 0 and w[j] != 0 and t(j) == z2)
        third = choose(j for j in J if v[j] > 0 and w[j] != 0 and t(j) == z3)
        assert all(kink_in(j, before, after) for j in [first, second, third])
        for j, k in [(first, second), (second, third), (first, third)]:
            assert w[j] > 0 > w[k] or w[j] < 0 < w[k]
        contradiction()
    return not (bends_up(z1) and bends_up(z2) and bends_up(z3))


@lemma("Lemma A.2", reconstructed=True)
def two_rises():
    assume(sample, kkt, negative_run, x[i] <= z1 < z2 < z3 <= x[r])
    two_upward_kinks()
    for point in [z1, z2, z3]:
        with suppose(jump(point) > 0):
            jump_upward(z=point)
    return not (jump(z1) > 0 and jump(z2) > 0 and jump(z3) > 0)


@negative_run.instances
def five_negatives(rng):
    point = kkt_points.ramp(rng)
    first, last = point.x[2], point.x[6]
    return as_instance(point) | {i: 2, r: 6, z1: first, z2: (first + last) / 2, z3: last}


if __name__ == "__main__":
    main()

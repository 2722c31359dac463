"""What survives of Proposition A.4 at every KKT point, whichever way its neurons face. It is not in the paper.

All but four of the negative samples keep N ≤ 0 over half of a neighbouring gap. A narrower dip needs a
downward kink on each side. Stationarity then puts the root of one affine function, the same for the whole
sample, between the nearest negative samples.
"""

from proofkit import argmax, assume, choose, contradiction, definition, implies, lemma, main, setting, suppose

from ..standard.networks import concave, dip, peak, sides
from .kinks import in_order, upward_kinks
from .lemma_a6 import lone_negative
from .lemma_a7 import next_low
from .proposition_a5 import like_labels
from .setting import *


@definition
def φ(z):
    """The affine function."""
    return sum(λ[k] * y[k] * (x[k] * z + 1) for k in I)


@definition
def share(j, z):
    """The part of φ that reaches neuron j."""
    return sum(λ[k] * y[k] * s[k, j] * (x[k] * z + 1) for k in I)


@definition
def bends_down(lo, hi):
    return any(v[j] < 0 and kink_in(j, lo, hi) for j in J)


@definition
def is_wide(i, k):
    """The gap from the negative sample i to its neighbour k has no early rise."""
    return y[k] == -1 or N(x[k]) == 1 and not (bends_down(x[i], x[k]) if i < k else bends_down(x[k], x[i]))


@setting("between lo and hi, only the negative sample i may have a multiplier")
def alone():
    assume(i in I, y[i] == -1, lo < x[i] < hi, all(λ[k] == 0 for k in I if lo < x[k] < hi and k != i))


@setting("an upward and a downward kink between lo and hi")
def up_and_down():
    assume(j1 in J, j2 in J, v[j1] > 0 > v[j2], kink_in(j1, lo, hi), kink_in(j2, lo, hi))


@up_and_down.instances
def overshoot(rng):
    point = kkt_points.overshoot(kkt_points.rational_roots)
    up, down = (next(j for j, weight in enumerate(point.v) if side * weight > 0 and side * point.w[j] > 0) for side in (1, -1))
    return as_instance(point) | {i: 2, j1: up, j2: down, lo: point.x[1], hi: point.x[3], z: point.x[4], l: 0}


@lemma("Proposition A.4, the slopes of opposite neurons", reconstructed=True)
def opposite_slopes():
    assume(are_slopes(s), up_and_down, w[j1] * w[j2] < 0, l in I)
    sides(j=j1, z=x[l])
    sides(j=j2, z=x[l])
    with suppose(x[l] <= lo or x[l] >= hi):
        assert h(j1, x[l]) > 0 > h(j2, x[l]) or h(j1, x[l]) < 0 < h(j2, x[l])
        assert s[l, j1] + s[l, j2] == 1
    with suppose((t(j2) - x[l]) * w[j1] > 0):
        assert h(j2, x[l]) > 0
        assert s[l, j1] + s[l, j2] >= 1
    with suppose((t(j2) - x[l]) * w[j1] < 0):
        assert h(j2, x[l]) < 0
        assert s[l, j1] + s[l, j2] <= 1
    return (
        implies(x[l] <= lo or x[l] >= hi, s[l, j1] + s[l, j2] == 1),
        (t(j2) - x[l]) * w[j1] * (s[l, j1] + s[l, j2] - 1) >= 0,
    )


@lemma("Proposition A.4, a neuron's share", reconstructed=True)
def neuron_share():
    assume(stationary, j in J, w[j] != 0)
    sides()
    return v[j] * share(j, z) == h(j, z) == w[j] * (z - t(j))


@lemma("Proposition A.4, the sign of φ", reconstructed=True)
def sign_of_φ():
    """Beyond the downward kink, φ has the sign that the upward neuron gives to that side."""
    assume(stationary, all(x[k] >= 0 for k in I), alone, up_and_down, z >= 0)
    assume(x[i] < t(j2) and z >= hi or t(j2) < x[i] and z <= lo)
    side = (t(j2) - x[i]) * w[j1]
    upward_kinks()
    assert w[j1] > 0 > w[j2] or w[j1] < 0 < w[j2]
    for k in I:
        opposite_slopes(l=k)
        with suppose(k != i):
            assert λ[k] == 0 or s[k, j1] + s[k, j2] == 1
        opposite_slopes(l=i)
        assert side * λ[k] * y[k] * (1 - s[k, j1] - s[k, j2]) >= 0
    neuron_share(j=j1)
    neuron_share(j=j2)
    assert side * share(j1, z) > 0 and side * share(j2, z) > 0
    rest = sum(side * λ[k] * y[k] * (1 - s[k, j1] - s[k, j2]) * (x[k] * z + 1) for k in I)
    assert rest >= 0
    return side * φ(z) == side * share(j1, z) + side * share(j2, z) + rest > 0


if __name__ == "__main__":
    main()

"""Corollary A.3: among five consecutive negative samples, the network is negative on a whole gap.

By the repair of Proposition A.5 two negative samples would do; this script follows the printed proof.
"""

import sympy as sp

from proofkit import assume, choose, contradiction, definition, erratum, lemma, main, reals, setting, suppose

from ..standard.networks import dip
from .lemma_a2 import two_upward_kinks
from .setting import *


@definition
def negative_on(l):
    return all(N(z) < 0 for z in reals if x[l] <= z <= x[l + 1])


@setting("five consecutive negative samples")
def five_negatives():
    assume(i in range(m - 4), all(y[k] == -1 for k in range(i, i + 5)))


@five_negatives.instances
def after_a_ramp(rng):
    return as_instance(kkt_points.ramp(rng)) | {i: 2}


@lemma("Corollary A.3, a rise between two gaps")
def rise_between():
    assume(l in I, N(x[l]) <= -1, lo <= x[l] <= hi, N(lo) >= 0, N(hi) >= 0)
    dip(z=x[l])
    return any(v[j] > 0 and kink_in(j, lo, hi) for j in J)


@erratum("Corollary A.3, the signs as printed", repair=rise_between, severity="slip")
def signs_as_printed():
    """The point is chosen with N ≥ 0, and then said to have N > 0. The weak inequality is enough.

    The step appeals to the margins alone, so its witness is not a KKT point.
    """
    assume(sample, feasible, l in range(m - 1), y[l] == -1, y[l + 1] == -1, x[l] < z < x[l + 1], N(z) >= 0)
    return N(z) > 0


@signs_as_printed.instances
def touching_zero(rng):
    network = {n: 2, v: [-1, -1], w: [8, -8], b: [-3, 3]}
    return network | quarters(-1, -1, -1) | {l: 0, z: sp.Rational(3, 8)}


@lemma("Corollary A.3")
def negative_gap():
    assume(sample, kkt, five_negatives)
    assert all(N(x[i + k]) <= -1 for k in range(5))
    with suppose(not any(negative_on(l) for l in range(i, i + 4))):
        z0 = choose(z for z in reals if x[i] <= z <= x[i + 1] and N(z) >= 0)
        z1 = choose(z for z in reals if x[i + 1] <= z <= x[i + 2] and N(z) >= 0)
        z2 = choose(z for z in reals if x[i + 2] <= z <= x[i + 3] and N(z) >= 0)
        z3 = choose(z for z in reals if x[i + 3] <= z <= x[i + 4] and N(z) >= 0)
        rise_between(lo=z0, l=i + 1, hi=z1)
        rise_between(lo=z1, l=i + 2, hi=z2)
        rise_between(lo=z2, l=i + 3, hi=z3)
        first = choose(j for j in J if v[j] > 0 and kink_in(j, z0, z1))
        second = choose(j for j in J if v[j] > 0 and kink_in(j, z1, z2))
        third = choose(j for j in J if v[j] > 0 and kink_in(j, z2, z3))
        two_upward_kinks(r=i + 4, z1=t(first), z2=t(second), z3=t(third))
        contradiction()
    return any(negative_on(l) for l in range(i, i + 4))


if __name__ == "__main__":
    main()

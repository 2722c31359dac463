"""Lemma A.7: after the labels +, -, +, the negative sample and the next lie exactly on the margin.

As printed it is false: see `proposition_a4`. It holds under the hypothesis that repairs Lemma A.6.
The two errata here are steps of the printed proof.
"""

import sympy as sp

from proofkit import argmax, assume, choose, contradiction, erratum, lemma, main, setting, suppose

from ..standard.networks import dip, peak
from .causes import EARLY_KINK
from .eq_12_15 import N_δ, gain, opposite, output_rises, slope
from .kinks import balance, downward_kinks, upward_kinks
from .lemma_a6 import facing_right, lone_negative, surroundings
from .setting import *


@lemma("Lemma A.7, the negative sample", reconstructed=True)
def negative_margin():
    """With no multiplier at i, the dip there and the peak after it would lie in one stretch."""
    assume(sample, kkt, lone_negative, facing_right)
    surroundings()
    dip(lo=x[i - 1], z=x[i], hi=x[i + 1])
    peak(lo=x[i], z=x[i + 1], hi=x[r])
    up = choose(j for j in J if v[j] > 0 and kink_in(j, x[i - 1], x[i + 1]))
    down = choose(j for j in J if v[j] < 0 and kink_in(j, x[i], x[r]))
    assert w[up] > 0 and w[down] > 0
    with suppose(λ[i] == 0):
        assert all(k == i or y[k] == 1 for k in I if x[i - 1] < x[k] < x[r])
        downward_kinks(lo=x[i - 1], hi=x[r])
        contradiction()
    return N(x[i]) == -1


@lemma("Lemma A.7, the next sample that is not above 1", reconstructed=True)
def next_low():
    assume(all(y[k] == 1 or y[k] == -1 for k in I), is_slack(λ), 0 <= i < r < m, N(x[r]) <= 1)
    assert any(N(x[k]) <= 1 for k in range(i + 1, r + 1))
    end = argmax(-k for k in range(i + 1, r + 1) if N(x[k]) <= 1)
    for c in range(i + 1, end):
        assert N(x[c]) > 1
        assert λ[c] == 0
    return any(N(x[k]) <= 1 and all(λ[c] == 0 for c in range(i + 1, k)) for k in range(i + 1, r + 1))


@lemma("Lemma A.7, the positive sample", reconstructed=True)
def positive_margin():
    """Otherwise N would peak, and so bend downward, before the next sample on the margin."""
    assume(sample, kkt, lone_negative, facing_right)
    surroundings()
    dip(lo=x[i - 1], z=x[i], hi=x[i + 1])
    up = choose(j for j in J if v[j] > 0 and kink_in(j, x[i - 1], x[i + 1]))
    next_low()
    end = choose(k for k in range(i + 1, r + 1) if N(x[k]) <= 1 and all(λ[c] == 0 for c in range(i + 1, k)))
    assert x[i + 1] <= x[end] <= x[r]
    assert all(i <= k < end for k in I if x[i - 1] < x[k] < x[end])
    upward_kinks(lo=x[i - 1], hi=x[end])
    with suppose(N(x[i + 1]) > 1):
        peak(lo=x[i], z=x[i + 1], hi=x[end])
        down = choose(j for j in J if v[j] < 0 and kink_in(j, x[i], x[end]))
        assert w[up] > 0 and w[down] > 0
        contradiction()
    return N(x[i + 1]) == 1


@lemma(
    "Lemma A.7",
    reconstructed=True,
    repaired="It needs a further negative sample on each side, and the kinks between them to face right.",
)
def margins():
    assume(sample, kkt, lone_negative, facing_right)
    return negative_margin(), positive_margin()


@setting("the neurons that the proof of Lemma A.7 picks")
def picked():
    assume(sample, feasible, lone_negative, N(x[i]) < -1, all(w[j] >= 0 for j in J), opposite)
    assume(v[j1] < 0, t(j1) < x[i], not any(v[j] < 0 and kink_in(j, t(j1), x[i]) for j in J))
    assume(x[i - 1] < t(j2) < x[i + 1])


@picked.instances
def far_to_the_left(rng):
    network = {n: 3, v: [-4, 1, 1], w: [4, 32, 0], b: [40, -16, 166]}
    return network | quarters(1, -1, 1) | {i: 1, j1: 0, j2: 1, δ: sp.Rational(1, 1000)}


@lemma("Eq. (15), the sign by balance", reconstructed=True)
def gain_by_balance():
    """At a stationary point the bracket is positive wherever the two kinks lie."""
    assume(stationary, opposite)
    balance(j=j1)
    balance(j=j2)
    along_w, along_b = w[j1] - v[j1] / v[j2] * w[j2], b[j1] - v[j1] / v[j2] * b[j2]
    assert along_w > 0
    return 2 * gain == along_w**2 + along_b**2 > 0


@gain_by_balance.instances
def first_two_kinks(rng):
    point = kkt_points.zigzag(kkt_points.some_kinks(rng, 4))
    return as_instance(point) | {j1: 0, j2: next(j for j, weight in enumerate(point.v) if weight > 0)}


@erratum(
    "Eq. (15), the sign as printed",
    repair=gain_by_balance,
    affects=["Lemma A.7"],
    severity="gap",
    cause=EARLY_KINK,
)
def gain_as_printed():
    """The argument needs both kinks to be positive, but the first is only known to lie left of sample i.

    The witness meets the facts that this step appeals to, and is not a local minimum.
    At a stationary point the bracket is positive, as the paper says.
    """
    assume(picked)
    return gain > 0


@lemma("Eq. (14), the support", reconstructed=True)
def harmless_rise():
    """Left of sample i - 1 the output only rises, and only where it is at least 1. No margin is lost."""
    assume(picked, t(j1) <= t(j2), δ > 0, slope > 0, z <= x[i - 1])
    output_rises()
    assert x[i - 1] < x[i] and N(x[i - 1]) >= 1
    with suppose(z > t(j1), N(z) < 1):
        peak(lo=z, z=x[i - 1], hi=x[i])
        down = choose(j for j in J if v[j] < 0 and kink_in(j, z, x[i]))
        assert kink_in(down, t(j1), x[i])
        contradiction()
    return N_δ(z) == N(z) or N_δ(z) >= N(z) >= 1


@erratum(
    "Eq. (14), the support as printed",
    repair=harmless_rise,
    affects=["Lemma A.7"],
    severity="gap",
    cause=EARLY_KINK,
)
def support_as_printed():
    """The output changes from the first kink on, and that may lie left of sample i - 1.

    The witness meets the facts that this step appeals to, and is not a local minimum.
    """
    assume(picked, 0 < δ < 1, slope > 0, z <= x[i - 1])
    return N_δ(z) == N(z)


if __name__ == "__main__":
    main()

"""Lemma A.6: after the labels +, -, +, the network is linear from the negative sample to the next.

As printed it is false: see `proposition_a4`. It holds at every KKT point whose kinks near that sample
face right. The errata here are steps of the printed proof, and fail even if all neurons face right.
"""

import sympy as sp

from proofkit import (
    assume,
    choose,
    contradiction,
    definition,
    erratum,
    implies,
    lemma,
    main,
    relu,
    setting,
    suppose,
)

from ..standard.networks import dip, linear, peak
from . import eq_12_15
from .kinks import downward_kinks, upward_kinks
from .setting import *


@setting("the labels +, -, + around sample i")
def lone_negative():
    assume(i in range(1, m - 1), y[i - 1] == 1, y[i] == -1, y[i + 1] == 1)


@setting("the kinks face right between l and r, the nearest negative samples to i")
def facing_right():
    assume(0 <= l < i < r < m, y[l] == -1, y[r] == -1, all(y[k] == 1 for k in range(l + 1, r) if k != i))
    assume(all(w[j] > 0 for j in J if kink_in(j, x[l], x[r])))


@facing_right.instances
def alternating(rng):
    return as_instance(kkt_points.zigzag(kkt_points.KINKS)) | {l: 1, i: 3, r: 5}


@definition
def is_linear_at(z):
    """N(z) is on the chord over the gap after sample i."""
    return (x[i + 1] - x[i]) * N(z) == (x[i + 1] - z) * N(x[i]) + (z - x[i]) * N(x[i + 1])


@lemma("Lemma A.6, the five samples", reconstructed=True)
def surroundings():
    assume(sample, feasible, lone_negative, facing_right)
    assert l < i - 1 and i + 1 < r
    return (
        x[l] < x[i - 1] < x[i] < x[i + 1] < x[r],
        N(x[i]) <= -1 and N(x[r]) <= -1,
        N(x[i - 1]) >= 1 and N(x[i + 1]) >= 1,
    )


@lemma("Lemma A.6, no kink", reconstructed=True)
def no_kink():
    """The dip at i makes such a kink an upward one, and the peak at i + 1 makes it a downward one."""
    assume(sample, stationary, feasible, lone_negative, facing_right)
    surroundings()
    assert all(k == i for k in I if x[i - 1] < x[k] < x[i + 1])
    assert all(y[k] == 1 for k in I if x[i] < x[k] < x[r])
    dip(lo=x[i - 1], z=x[i], hi=x[i + 1])
    peak(lo=x[i], z=x[i + 1], hi=x[r])
    upward_kinks(lo=x[i - 1], hi=x[i + 1])
    downward_kinks(lo=x[i], hi=x[r])
    up = choose(j for j in J if v[j] > 0 and kink_in(j, x[i - 1], x[i + 1]))
    down = choose(j for j in J if v[j] < 0 and kink_in(j, x[i], x[r]))
    assert w[up] > 0 and w[down] > 0
    for j in J:
        with suppose(kink_in(j, x[i], x[i + 1])):
            assert w[j] > 0
            assert v[j] > 0
            contradiction()
    return not any(kink_in(j, x[i], x[i + 1]) for j in J)


@lemma(
    "Lemma A.6",
    reconstructed=True,
    repaired="It needs a further negative sample on each side, and the kinks between them to face right.",
)
def linear_on_gap():
    assume(sample, kkt, lone_negative, facing_right, x[i] <= z <= x[i + 1])
    no_kink()
    linear(lo=x[i], hi=x[i + 1])
    return is_linear_at(z)


pieces = sp.symbols("pieces", integer=True)
slopes = sp.IndexedBase("slopes", shape=(pieces,))
lengths = sp.IndexedBase("lengths", shape=(pieces,))


@setting("N rises by 2 or more along several linear pieces")
def rising_pieces():
    assume(pieces >= 2, all(slopes[k] != slopes[k + 1] for k in range(pieces - 1)))
    assume(
        all(lengths[k] > 0 for k in range(pieces)), sum(slopes[k] * lengths[k] for k in range(pieces)) >= 2
    )


@rising_pieces.instances
def down_flat_up(rng):
    return {pieces: 3, slopes: [-10, 0, 30], lengths: [sp.Rational(1, 10)] * 3}


@definition
def case_1():
    return any(0 < slopes[k] < slopes[later] for later in range(pieces) for k in range(later))


@definition
def case_2():
    return any(slopes[k] > 0 and slopes[k] > slopes[later] for later in range(pieces) for k in range(later))


@lemma("Lemma A.6, the cases")
def cases():
    """Case 3 is read as one kink at which the slope turns positive, after any number of others."""
    assume(rising_pieces)
    rising = choose(k for k in range(pieces) if slopes[k] * lengths[k] > 0)
    assert slopes[rising] > 0
    with suppose(not case_1, not case_2):
        for k in range(pieces - 1):
            assert slopes[k] <= 0
        assert slopes[pieces - 1] > 0
    return case_1 or case_2 or all(slopes[k] <= 0 for k in range(pieces - 1)) and slopes[pieces - 1] > 0


@setting("an upward kink that faces right, between lo and hi")
def one_upward_kink():
    assume(j1 in J, v[j1] > 0, w[j1] > 0, 0 <= lo < t(j1) < hi, 0 < δ < 1)


@lemma("Lemma A.6, footnote 7")
def pivot():
    """With no later downward kink, the last sample hi can take the place of that kink in Eq. (10)."""
    assume(one_upward_kink, δ * (hi - lo) <= t(j1) - lo)
    bias = (b[j1] + δ * w[j1] * hi) / (1 - δ)
    v_δ, b_δ = with_entry(v, (1 - δ) * v[j1]), with_entry(b, bias)
    moved = h(j1, z) + δ * w[j1] * (hi - z)

    assert (1 - δ) * relu(w[j1] * z + bias) == relu(moved)
    assert output(v_δ, w, b_δ, z) - N(z) == v[j1] * (relu(moved) - relu(h(j1, z)))
    assert implies(z <= hi, moved >= h(j1, z)) and implies(z <= lo, h(j1, z) <= moved <= 0)
    assert b[j1] < bias <= 0
    assert size(v, w, b) - size(v_δ, w, b_δ) == δ * (2 - δ) * v[j1] ** 2 + (b[j1] ** 2 - bias**2) > 0
    return (
        implies(z <= lo, output(v_δ, w, b_δ, z) == N(z)),
        implies(z <= hi, output(v_δ, w, b_δ, z) >= N(z)),
        size(v_δ, w, b_δ) < size(v, w, b),
    )


@erratum("Lemma A.6, footnote 7 as printed", repair=pivot, affects=["Lemma A.6"], severity="gap")
def footnote_as_printed():
    """Discarding j₂ from Eq. (10) lowers the output beyond the kink, so a margin of exactly 1 is lost.

    The output falls for every δ. It is no better to keep the part of the new bias that is free of j₂.

    The witness meets the facts that this step appeals to, and is not a local minimum.
    """
    assume(sample, feasible, lone_negative, j1 in J, v[j1] > 0, w[j1] > 0, x[i] < t(j1) < x[i + 1], 0 < δ < 1)
    assume(all(w[j] >= 0 for j in J), not any(v[j] < 0 and kink_in(j, x[i], 1) for j in J))
    v_δ = with_entry(v, (1 - δ) * v[j1])
    assert h(j1, x[i + 1]) > 0
    assert N(x[i + 1]) - output(v_δ, w, b, x[i + 1]) == δ * v[j1] * relu(h(j1, x[i + 1])) > 0
    return fits(v_δ, w, b) or fits(v_δ, w, with_entry(b, b[j1] / (1 - δ)))


@footnote_as_printed.instances
def last_kink(rng):
    network = {n: 3, v: [3, -1, 1], w: [0, 8, 32], b: [1, 0, -20], j1: 2, δ: sp.Rational(1, 1000)}
    return network | quarters(1, -1, 1) | {i: 1}


@erratum("Lemma A.6, case 2 as printed", repair=eq_12_15.output_falls, severity="slip")
def case_2_as_printed():
    """The output at sample i is unchanged if both kinks lie right of it. The proof needs only ≤.

    The witness meets the facts that this step appeals to, and is not a local minimum.
    """
    assume(sample, feasible, lone_negative, eq_12_15.opposite, v[j1] > 0, 0 < δ < 1, eq_12_15.slope > 0)
    assume(x[i - 1] < t(j1) < t(j2) < x[i + 1], x[i] < t(j2))
    return eq_12_15.N_δ(x[i]) < N(x[i])


@case_2_as_printed.instances
def both_in_the_gap(rng):
    network = {n: 4, v: [3, -1, 1, -1], w: [0, 8, 64, 32], b: [1, 0, -40, -22]}
    return network | quarters(1, -1, 1) | {i: 1, j1: 2, j2: 3, δ: sp.Rational(1, 1000)}


if __name__ == "__main__":
    main()

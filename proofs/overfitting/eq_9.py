"""Eq. (9): the slope of the network, and the kinks that a change of slope calls for.

The paper has taken every neuron to face right by this point. Neither statement needs that.
"""

from proofkit import assume, consider, definition, lemma, main, reals, suppose

from ..standard.networks import derivative, rising_slope, slope
from .setting import *


@definition
def is_smooth_at(z):
    return all(h(j, z) != 0 for j in J if w[j] != 0)


@definition
def is_affine_within(radius):
    return all(N(z + ε) == N(z) + ε * slope(z) for ε in reals if abs(ε) <= radius)


@lemma("Eq. (9)")
def slope_is_derivative():
    assume(is_smooth_at(z))
    nearness = sum(abs(w[j] / h(j, z)) for j in J if w[j] != 0)
    radius = 1 / (1 + nearness)
    for j in J:
        with suppose(w[j] != 0):
            assert abs(w[j] / h(j, z)) <= nearness
            assert abs(w[j]) <= nearness * abs(h(j, z))
        assert abs(w[j]) * radius <= abs(h(j, z))
    for ε in reals:
        with suppose(abs(ε) <= radius):
            derivative(ε=ε)
    assert is_affine_within(radius)
    consider(radius)
    return any(ρ > 0 and is_affine_within(ρ) for ρ in reals)


@lemma("Eq. (9), a rising slope")
def rise():
    assume(lo < hi, is_smooth_at(lo), is_smooth_at(hi), slope(lo) < slope(hi))
    return rising_slope()


@lemma("Eq. (9), a falling slope")
def fall():
    assume(lo < hi, is_smooth_at(lo), is_smooth_at(hi), slope(lo) > slope(hi))
    rising_slope(v=-v)
    return any(v[j] < 0 and kink_in(j, lo, hi) for j in J)


if __name__ == "__main__":
    main()

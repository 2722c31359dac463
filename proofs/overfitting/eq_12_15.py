"""Eqs. (12) to (15): shifting weight from a neuron to a later one of opposite sign lowers the norm.

The paper makes the same perturbation twice: in (12) and (13) for v[j₁] > 0, in (14) and (15) for v[j₁] < 0.
"""

import sympy as sp

from proofkit import assume, definition, implies, lemma, main, relu, setting, suppose

from .setting import N, b, changed, j1, j2, output, size, t, two_neurons, v, w, z, δ


@definition
def v_δ():
    return changed(v, (1 - δ) * v[j1], v[j2])


@definition
def w_δ():
    return changed(w, w[j1], w[j2] + δ * v[j1] * w[j1] / v[j2])


@definition
def b_δ():
    return changed(b, b[j1], b[j2] + δ * v[j1] * b[j1] / v[j2])


@definition
def N_δ(z):
    return output(v_δ, w_δ, b_δ, z)


@definition
def gain():
    """The bracket of Eqs. (13) and (15), as printed."""
    return v[j1] ** 2 - v[j1] * w[j1] * w[j2] / v[j2] - v[j1] * b[j1] * b[j2] / v[j2]


@definition
def loss():
    return v[j1] ** 2 * (1 + (w[j1] ** 2 + b[j1] ** 2) / v[j2] ** 2)


@setting("two neurons of opposite sign")
def opposite():
    assume(two_neurons, v[j1] * v[j2] < 0)


@lemma("Eq. (13), expansion")
def expansion():
    """The printed O(δ²) is exactly -δ² loss."""
    assume(opposite)
    shift = δ * v[j1] / v[j2]
    before = v[j1] ** 2 + w[j2] ** 2 + b[j2] ** 2
    after = ((1 - δ) * v[j1]) ** 2 + (w[j2] + shift * w[j1]) ** 2 + (b[j2] + shift * b[j1]) ** 2
    saving = sp.series(before - after, δ, 0, 3).removeO()

    assert size(v, w, b) - size(v_δ, w_δ, b_δ) == before - after == saving
    assert saving.coeff(δ, 1) == 2 * gain
    assert saving.coeff(δ, 2) == -loss
    return size(v, w, b) == size(v_δ, w_δ, b_δ) + 2 * δ * gain - δ**2 * loss


@lemma("Eq. (13)")
def norm_falls():
    assume(opposite, v[j1] > 0, t(j1) > 0, t(j2) > 0)
    expansion()
    assert -v[j1] * w[j1] * w[j2] / v[j2] > 0 and -v[j1] * b[j1] * b[j2] / v[j2] > 0
    return (
        size(v, w, b) == size(v_δ, w_δ, b_δ) + 2 * δ * gain - δ**2 * loss,
        gain > 0,
        implies(0 < δ < 2 * gain / loss, size(v_δ, w_δ, b_δ) < size(v, w, b)),
    )


@lemma("Eq. (15)")
def norm_falls_mirrored():
    """Both kinks are taken to be positive, as printed. Lemma A.7 does not have that: see `lemma_a7`."""
    assume(opposite, v[j1] < 0, t(j1) > 0, t(j2) > 0)
    expansion()
    assert -v[j1] * w[j1] * w[j2] / v[j2] > 0 and -v[j1] * b[j1] * b[j2] / v[j2] > 0
    return (
        size(v, w, b) == size(v_δ, w_δ, b_δ) + 2 * δ * gain - δ**2 * loss,
        gain > 0,
        implies(0 < δ < 2 * gain / loss, size(v_δ, w_δ, b_δ) < size(v, w, b)),
    )


@definition
def slope():
    """The new weight of neuron j₂."""
    return w[j2] + δ * v[j1] * w[j1] / v[j2]


@definition
def moved():
    """Its new kink."""
    return -(b[j2] + δ * v[j1] * b[j1] / v[j2]) / slope


@lemma("Eq. (12), output")
def output_change():
    """The output changes only between the first kink and the moved second one, against the sign of v[j₁]."""
    assume(opposite, t(j1) <= t(j2), δ > 0, slope > 0)
    first, second = w[j1] * z + b[j1], w[j2] * z + b[j2]
    share = -δ * v[j1] / v[j2]
    change = v[j2] * (relu(second - share * first) + share * relu(first) - relu(second))
    cost = v[j2] * (relu(second - share * first) - relu(second)) - δ * v[j1] * relu(first)
    assert N_δ(z) - N(z) == cost == change
    assert share > 0 and moved >= t(j2)
    assert v[j2] * change >= 0
    assert first == w[j1] * (z - t(j1)) and second == w[j2] * (z - t(j2))
    assert second - share * first == slope * (z - moved)
    with suppose(z <= t(j1)):
        assert z <= t(j2) and z <= moved
        assert first <= 0 and second <= 0 and slope * (z - moved) <= 0 and change == 0
    with suppose(z >= moved):
        assert z >= t(j1) and z >= t(j2)
        assert first >= 0 and second >= 0 and slope * (z - moved) >= 0 and change == 0
    return (
        implies(z <= t(j1) or z >= moved, N_δ(z) == N(z)),
        v[j2] * (N_δ(z) - N(z)) >= 0,
    )


@lemma("Eq. (12)")
def output_falls():
    assume(opposite, v[j1] > 0, t(j1) <= t(j2), δ > 0, slope > 0)
    output_change()
    return N_δ(z) <= N(z), implies(z <= t(j1) or z >= moved, N_δ(z) == N(z))


@lemma("Eq. (14)")
def output_rises():
    assume(opposite, v[j1] < 0, t(j1) <= t(j2), δ > 0, slope > 0)
    output_change()
    return N_δ(z) >= N(z), implies(z <= t(j1) or z >= moved, N_δ(z) == N(z))


if __name__ == "__main__":
    main()

"""Eqs. (10) and (11): moving an upward kink left, at the cost of a later downward one, lowers the norm."""

import sympy as sp

from proofkit import assume, definition, implies, lemma, main, relu, setting, suppose

from .setting import N, b, changed, j1, j2, output, size, t, two_neurons, v, w, z, δ


@definition
def q():
    return b[j1] - w[j1] * b[j2] / w[j2]


@definition
def v_δ():
    return changed(v, (1 - δ) * v[j1], (1 + δ * v[j1] * w[j1] / (v[j2] * w[j2])) * v[j2])


@definition
def b_δ():
    return changed(b, b[j1] - δ / (1 - δ) * (w[j1] * b[j2] / w[j2] - b[j1]), b[j2])


@definition
def N_δ(z):
    return output(v_δ, w, b_δ, z)


@definition
def gain():
    """The bracket of Eq. (11), as printed."""
    return v[j1] ** 2 - v[j1] * w[j1] * v[j2] / w[j2] - b[j1] / (1 - δ) * q


@definition
def loss():
    return v[j1] ** 2 + q**2 / (1 - δ) ** 2 + (v[j1] * w[j1] / w[j2]) ** 2


@setting("an upward kink before a downward one")
def up_then_down():
    assume(two_neurons, v[j1] > 0 > v[j2], 0 < t(j1) <= t(j2), 0 < δ < 1)


@lemma("Eq. (11)")
def expansion():
    """sympy expands the norm of the parameters of Eq. (10). The printed O(δ²) is exactly -δ² loss."""
    assume(up_then_down)
    before = v[j1] ** 2 + b[j1] ** 2 + v[j2] ** 2
    after = (
        ((1 - δ) * v[j1]) ** 2
        + (b[j1] - δ / (1 - δ) * (w[j1] * b[j2] / w[j2] - b[j1])) ** 2
        + ((1 + δ * v[j1] * w[j1] / (v[j2] * w[j2])) * v[j2]) ** 2
    )
    assert size(v, w, b) - size(v_δ, w, b_δ) == before - after

    # The printed bracket still has δ in it, so it is expanded as well.
    saving = sp.series(before - after, δ, 0, 2).removeO()
    printed = sp.series(2 * δ * gain, δ, 0, 2).removeO()
    assert saving == 2 * δ * (v[j1] ** 2 - v[j1] * w[j1] * v[j2] / w[j2] - b[j1] * q) == printed

    assert sp.factor((2 * δ * gain - (before - after)) / δ**2) == loss
    return size(v, w, b) == size(v_δ, w, b_δ) + 2 * δ * gain - δ**2 * loss


@lemma("Eq. (11), the norm falls")
def norm_falls():
    assume(up_then_down)
    expansion()
    assert q >= 0 and -v[j1] * w[j1] * v[j2] / w[j2] > 0 and -b[j1] / (1 - δ) > 0
    assert gain > v[j1] ** 2 > 0

    # A range of δ that does not itself depend on δ.
    most = v[j1] ** 2 + 4 * q**2 + (v[j1] * w[j1] / w[j2]) ** 2
    with suppose(δ <= 1 / 2, δ * most <= 2 * v[j1] ** 2):
        assert loss <= most
        assert δ * loss < 2 * gain
        assert 2 * δ * gain - δ**2 * loss == δ * (2 * gain - δ * loss) > 0
    return gain > 0, implies(δ <= 1 / 2 and δ * most <= 2 * v[j1] ** 2, size(v_δ, w, b_δ) < size(v, w, b))


@lemma("Eq. (10)")
def output_change():
    """The output never falls, and changes only between the moved kink and the second one."""
    assume(up_then_down)
    first, second, ratio = w[j1] * z + b[j1], w[j2] * z + b[j2], δ * w[j1] / w[j2]
    shifted = w[j1] * z + b[j1] + δ / (1 - δ) * q
    moved = (t(j1) - δ * t(j2)) / (1 - δ)
    change = (1 - δ) * relu(shifted) + ratio * relu(second) - relu(first)

    raised = δ * v[j1] * w[j1] / (v[j2] * w[j2]) * v[j2]
    assert (
        N_δ(z) - N(z)
        == v[j1] * ((1 - δ) * relu(shifted) - relu(first)) + raised * relu(second)
        == v[j1] * change
    )
    assert first == (1 - δ) * shifted + ratio * second
    assert change >= 0
    assert shifted == w[j1] * (z - moved) and second == w[j2] * (z - t(j2))
    assert moved == t(j1) - δ / (1 - δ) * (t(j2) - t(j1)) <= t(j1)
    with suppose(z <= moved):
        assert shifted <= 0 and second <= 0 and change == 0
    with suppose(z >= t(j2)):
        assert shifted >= 0 and second >= 0 and change == 0
    return N_δ(z) >= N(z), implies(z <= moved or z >= t(j2), N_δ(z) == N(z))


if __name__ == "__main__":
    main()

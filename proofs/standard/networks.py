"""Two-layer ReLU networks on the line, of any width: their slopes, their kinks, and where they bend.

Neurons may face either way. Each statement about upward kinks has its mirror image at `v=-v`.
"""

import sympy as sp

from proofkit import assume, choose, definition, implies, lemma, main, relu, suppose

n, j = sp.symbols("n j", integer=True)
z, lo, hi, ε = sp.symbols("z lo hi epsilon", real=True)
v = sp.IndexedBase("v", shape=(n,))
w = sp.IndexedBase("w", shape=(n,))
b = sp.IndexedBase("b", shape=(n,))


@definition
def J():
    return range(n)


@definition
def output(v, w, b, z):
    return sum(v[j] * relu(w[j] * z + b[j]) for j in J)


@definition
def h(j, z):
    """The input to neuron j."""
    return w[j] * z + b[j]


@definition
def N(z):
    return sum(v[j] * relu(h(j, z)) for j in J)


@definition
def t(j):
    """The kink of neuron j. The neuron faces right if w[j] > 0, and bends N upward if v[j] > 0."""
    return -b[j] / w[j]


@definition
def kink_in(j, lo, hi):
    return w[j] != 0 and lo < t(j) < hi


@definition("N′")
def slope(z):
    return sum(v[j] * w[j] for j in J if h(j, z) >= 0)


@definition
def jump(z):
    """The slope just right of z, less the slope just left of it."""
    return sum(v[j] * abs(w[j]) for j in J if h(j, z) == 0)


@definition
def sag(lo, z, hi):
    """How far N(z) lies below the chord from lo to hi, times hi - lo."""
    return (hi - z) * N(lo) + (z - lo) * N(hi) - (hi - lo) * N(z)


@definition
def bend(j, lo, z, hi):
    """The same for the ReLU of neuron j."""
    return (hi - z) * relu(h(j, lo)) + (z - lo) * relu(h(j, hi)) - (hi - lo) * relu(h(j, z))


@lemma("Networks, the sides of a kink")
def sides():
    assume(j in J, w[j] != 0)
    return h(j, z) == w[j] * (z - t(j))


@lemma("Networks, a change of sign is a kink")
def sign_change():
    assume(j in J, lo <= hi, h(j, lo) * h(j, hi) < 0)
    assert w[j] != 0
    assert h(j, lo) * h(j, hi) == w[j] ** 2 * (lo - t(j)) * (hi - t(j))
    assert (lo - t(j)) * (hi - t(j)) < 0
    return kink_in(j, lo, hi)


@lemma("Networks, a kink is a change of sign")
def across_kink():
    assume(j in J, kink_in(j, lo, hi))
    sides(z=lo)
    sides(z=hi)
    return h(j, lo) < 0 < h(j, hi) or h(j, hi) < 0 < h(j, lo)


@lemma("Networks, one neuron is convex")
def one_neuron():
    assume(j in J, lo <= z <= hi)
    assert (hi - lo) * h(j, z) == (hi - z) * h(j, lo) + (z - lo) * h(j, hi)
    with suppose(h(j, lo) * h(j, hi) < 0):
        sign_change()
    assert implies(h(j, lo) * h(j, hi) >= 0, bend(j, lo, z, hi) == 0)
    return bend(j, lo, z, hi) >= 0, kink_in(j, lo, hi) or bend(j, lo, z, hi) == 0


@lemma("Networks, concave without upward kinks")
def concave():
    assume(lo <= z <= hi, all(v[j] <= 0 for j in J if kink_in(j, lo, hi)))
    for j in J:
        one_neuron(j=j)
        assert v[j] <= 0 or bend(j, lo, z, hi) == 0
        assert v[j] * bend(j, lo, z, hi) <= 0
    return sag(lo, z, hi) == sum(v[j] * bend(j, lo, z, hi) for j in J) <= 0


@lemma("Networks, linear without kinks")
def linear():
    assume(lo <= z <= hi, not any(kink_in(j, lo, hi) for j in J))
    concave()
    concave(v=-v)
    return (hi - lo) * N(z) == (hi - z) * N(lo) + (z - lo) * N(hi)


@lemma("Networks, a dip needs an upward kink")
def dip():
    assume(lo <= z <= hi, N(z) < N(lo), N(z) < N(hi))
    with suppose(z == lo):
        for j in J:
            assert relu(h(j, z)) == relu(h(j, lo))
        assert N(z) == N(lo)
    assert lo < z
    assert sag(lo, z, hi) == (hi - z) * (N(lo) - N(z)) + (z - lo) * (N(hi) - N(z)) > 0
    with suppose(all(v[j] <= 0 for j in J if kink_in(j, lo, hi))):
        concave()
    return any(v[j] > 0 and kink_in(j, lo, hi) for j in J)


@lemma("Networks, a peak needs a downward kink")
def peak():
    assume(lo <= z <= hi, N(z) > N(lo), N(z) > N(hi))
    dip(v=-v)
    return any(v[j] < 0 and kink_in(j, lo, hi) for j in J)


@lemma("Networks, the slope")
def derivative():
    """Away from the kinks, N is affine with the slope N′(z) on a whole interval around z."""
    assume(all(abs(w[j] * ε) <= abs(h(j, z)) for j in J))
    for j in J:
        assert relu(h(j, z + ε)) == relu(h(j, z)) + (ε * w[j] if h(j, z) >= 0 else 0)
    return N(z + ε) == N(z) + ε * slope(z)


@lemma("Networks, a rising slope needs an upward kink")
def rising_slope():
    assume(lo < hi, all(h(j, lo) != 0 and h(j, hi) != 0 for j in J if w[j] != 0), slope(lo) < slope(hi))
    change = [(w[j] if h(j, hi) >= 0 else 0) - (w[j] if h(j, lo) >= 0 else 0) for j in J]
    assert sum(v[j] * change[j] for j in J) == slope(hi) - slope(lo) > 0
    p = choose(j for j in J if v[j] * change[j] > 0)
    assert w[p] != 0 and change[p] >= 0
    assert v[p] > 0 and h(p, lo) * h(p, hi) < 0
    sign_change(j=p)
    return any(v[j] > 0 and kink_in(j, lo, hi) for j in J)


@lemma("Networks, a jump upward is an upward kink")
def jump_upward():
    assume(jump(z) > 0)
    p = choose(j for j in J if h(j, z) == 0 and v[j] * abs(w[j]) > 0)
    assert v[p] > 0 and w[p] != 0 and t(p) == z
    return any(v[j] > 0 and w[j] != 0 and t(j) == z for j in J)


if __name__ == "__main__":
    main()

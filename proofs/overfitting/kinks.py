"""What stationarity says about the kinks of a network. None of this is in the paper.

It stands in for the paper's perturbations, which need every neuron to face right. The main fact is that
a stretch with no negative sample on the margin has room for one downward kink facing each way, and then
for no other kink that faces the same way.
"""

from proofkit import assume, definition, lemma, main, relu, suppose

from ..standard.networks import sides
from .setting import *


@lemma("The sample, in order")
def in_order():
    assume(sample, 0 <= l <= r < m)
    return x[l] <= x[r]


@definition
def pull(j, k):
    """Σ λ y σ′ h, with the slopes σ′ of neuron j and the inputs h of neuron k."""
    return sum(λ[i] * y[i] * s[i, j] * h(k, x[i]) for i in I)


@lemma("Kinks, inner products", reconstructed=True)
def inner_product():
    assume(stationary, j1 in J, j2 in J)
    return v[j1] * pull(j1, j2) == w[j1] * w[j2] + b[j1] * b[j2]


@lemma("Kinks, balance", reconstructed=True)
def balance():
    assume(stationary, j in J)
    inner_product(j1=j, j2=j)
    for i in I:
        assert relu(h(j, x[i])) == s[i, j] * h(j, x[i])
    return v[j] == pull(j, j), v[j] ** 2 == w[j] ** 2 + b[j] ** 2


@lemma("Kinks, a vector of no length", reconstructed=True)
def no_length():
    assume(lo**2 + hi**2 <= 0)
    return lo == 0, hi == 0


@lemma("Kinks, parallel neurons", reconstructed=True)
def parallel():
    """A downward neuron is parallel to any other that treats the negative samples on the margin alike."""
    assume(stationary, j1 in J, j2 in J, v[j1] < 0)
    assume(all(s[i, j1] == s[i, j2] for i in I if λ[i] * y[i] < 0))
    balance(j=j1)
    balance(j=j2)
    inner_product(j1=j2, j2=j1)
    for i in I:
        assert (s[i, j1] - s[i, j2]) * h(j1, x[i]) >= 0
        assert λ[i] * y[i] * (s[i, j1] - s[i, j2]) * h(j1, x[i]) >= 0
    assert pull(j2, j1) <= pull(j1, j1) == v[j1]
    in_w, in_b = v[j2] * w[j1] - v[j1] * w[j2], v[j2] * b[j1] - v[j1] * b[j2]
    assert in_w**2 + in_b**2 == 2 * v[j1] * v[j2] ** 2 * (v[j1] - pull(j2, j1)) <= 0
    no_length(lo=in_w, hi=in_b)
    return v[j2] * w[j1] == v[j1] * w[j2], v[j2] * b[j1] == v[j1] * b[j2]


@definition
def face_alike(j, k, lo, hi):
    return kink_in(j, lo, hi) and kink_in(k, lo, hi) and (w[j] > 0 and w[k] > 0 or w[j] < 0 and w[k] < 0)


@lemma("Kinks, slopes beside two kinks", reconstructed=True)
def same_slopes():
    assume(are_slopes(s), i in I, j1 in J, j2 in J, face_alike(j1, j2, lo, hi), x[i] <= lo or x[i] >= hi)
    sides(j=j1, z=x[i])
    sides(j=j2, z=x[i])
    assert h(j1, x[i]) > 0 and h(j2, x[i]) > 0 or h(j1, x[i]) < 0 and h(j2, x[i]) < 0
    return s[i, j1] == s[i, j2]


@lemma("Kinks, parallel neurons share their kink", reconstructed=True)
def same_kink():
    assume(j1 in J, j2 in J, v[j1] < 0, w[j1] * w[j2] > 0)
    assume(v[j2] * w[j1] == v[j1] * w[j2], v[j2] * b[j1] == v[j1] * b[j2])
    return v[j2] < 0, t(j1) == t(j2)


@lemma("Kinks, one downward kink", reconstructed=True)
def lone_downward_kink():
    assume(stationary, all(λ[i] * y[i] >= 0 for i in I if lo < x[i] < hi))
    assume(j1 in J, j2 in J, v[j1] < 0, face_alike(j1, j2, lo, hi))
    for i in I:
        with suppose(λ[i] * y[i] < 0):
            same_slopes(i=i)
    parallel()
    same_kink()
    return v[j2] < 0, t(j1) == t(j2)


@lemma("Kinks, downward kinks", reconstructed=True)
def downward_kinks():
    assume(stationary, all(λ[i] * y[i] >= 0 for i in I if lo < x[i] < hi))
    for j in J:
        for k in J:
            with suppose(v[j] < 0, face_alike(j, k, lo, hi)):
                lone_downward_kink(j1=j, j2=k)
    return all(v[k] < 0 and t(j) == t(k) for j in J for k in J if v[j] < 0 and face_alike(j, k, lo, hi))


@lemma("Kinks, upward kinks", reconstructed=True)
def upward_kinks():
    assume(stationary, all(λ[i] * y[i] <= 0 for i in I if lo < x[i] < hi))
    downward_kinks(v=-v, y=-y)
    return all(v[k] > 0 and t(j) == t(k) for j in J for k in J if v[j] > 0 and face_alike(j, k, lo, hi))


@lemma("Kinks, a kink faces a negative sample", reconstructed=True)
def faces_a_negative():
    """Otherwise w and b would have one sign, and the kink would lie left of the data."""
    assume(stationary, all(x[i] >= 0 for i in I), j in J, w[j] != 0, t(j) > 0)
    assert w[j] * b[j] < 0
    with suppose(all(h(j, x[i]) < 0 for i in I if y[i] < 0)):
        for i in I:
            assert y[i] * s[i, j] >= 0
        moment = sum(λ[i] * y[i] * s[i, j] * x[i] for i in I)
        mass = sum(λ[i] * y[i] * s[i, j] for i in I)
        assert moment >= 0 and mass >= 0
        assert w[j] * b[j] == v[j] ** 2 * moment * mass >= 0
    return any(y[i] < 0 and h(j, x[i]) >= 0 for i in I)


if __name__ == "__main__":
    main()

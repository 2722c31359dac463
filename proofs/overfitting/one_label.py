"""What flipping one label does, as the proofs of Theorems 3.1 and 3.2 claim before they use McDiarmid.

Both claims fail. What is stable under a flip is a function of the labels that bounds the error of every
KKT point, and concentration has to be applied to that.
"""

import sympy as sp

from proofkit import arrays, assume, choose, contradiction, definition, erratum, lemma, main, setting, suppose

from ..standard.networks import dip, sides
from .eq_6_width import can_classify, changes, classifies
from .lemma_a6 import lone_negative
from .local_minima import B, V, W
from .orientation import active
from .proposition_a5 import like_labels
from .setting import *

μ = sp.IndexedBase("mu", shape=(m,))
σ = sp.IndexedBase("sigma", shape=(m, n))


@definition
def flipped():
    return [-y[k] if k == l else y[k] for k in I]


@setting("KKT points (v, w, b) for the labels y, and (V, W, B) with label l flipped")
def before_and_after():
    assume(sample, kkt, l in I)
    assume(all(flipped[k] * output(V, W, B, x[k]) >= 1 for k in I))
    assume(is_kkt(μ, σ).subs({v: V, w: W, b: B, y: flipped}))


@before_and_after.instances
def last_label(rng):
    """With the last label negative the network is a ramp, and with all labels positive it is constant."""
    point = kkt_points.zigzag(kkt_points.KINKS[-2:], kkt_points.one_root)
    for k in range(10):
        point = point.with_sample(sp.Rational(k, 20), 1)
    constant = {V: [1, 0], W: [0, 0], B: [1, 0], μ: [1] + [0] * 11, σ: [[1, 0]] * 12}
    return as_instance(point) | constant | {l: 11, i: 0, z: sp.Rational(1, 40)}


@lemma("Theorem 3.1, one label and the output", reconstructed=True)
def same_sign():
    """Away from the flip, the sign stays as it was on every gap between like labels."""
    assume(before_and_after, i in range(m - 1), l < i or l > i + 1, y[i] == y[i + 1], x[i] <= z <= x[i + 1])
    like_labels()
    like_labels(v=V, w=W, b=B, y=flipped, λ=μ, s=σ)
    return y[i] * N(z) >= 1, y[i] * output(V, W, B, z) >= 1


@erratum("Theorem 3.1, one label and the output, as printed", repair=same_sign, affects=["Theorem 3.1", "Theorem 3.2"])
def same_output():
    """A flip is said to affect N only around its own block of five samples, but it can change N everywhere."""
    assume(before_and_after, i in range(m - 1), abs(l - i) > 7, x[i] <= z <= x[i + 1])
    return output(V, W, B, z) == N(z)


@lemma("Theorem 3.1, three neurons for +, -, +", reconstructed=True)
def three_neurons():
    """One neuron makes the dip, and it is inactive on one side. That side and sample i need one more each."""
    assume(sample, lone_negative, classifies(v, w, b))
    assert x[i - 1] < x[i] < x[i + 1]
    assert N(x[i - 1]) > 0 > N(x[i]) and N(x[i + 1]) > 0
    dip(lo=x[i - 1], z=x[i], hi=x[i + 1])
    up = choose(j for j in J if v[j] > 0 and kink_in(j, x[i - 1], x[i + 1]))
    sides(j=up, z=x[i - 1])
    sides(j=up, z=x[i + 1])
    assert h(up, x[i - 1]) < 0 or h(up, x[i + 1]) < 0
    active(z=x[i])
    active(v=-v, z=x[i - 1])
    active(v=-v, z=x[i + 1])
    other = choose(j for j in J if v[j] > 0 and j != up)
    down = choose(j for j in J if v[j] < 0)
    assert down != up and down != other
    return n >= 3


@lemma("Theorem 3.1, one label and the width", reconstructed=True)
def changes_by_two():
    """The bound of Eq. (6) moves by at most 2."""
    assume(l in I)
    return changes(flipped, m - 1) <= changes(y, m - 1) + sum(1 for k in range(m - 1) if k == l or k == l - 1) <= changes(y, m - 1) + 2


@erratum("Theorem 3.1, one label and the width, as printed", repair=changes_by_two, affects=["Theorem 3.1"])
def one_more_neuron():
    """A flip is said to change n* by at most 1, but it takes n* from 1 for +, +, + to 3 for +, -, +."""
    assume(sample, lone_negative, l == i, n >= 1, v[n - 1] == 0)
    assume(all(flipped[k] * N(x[k]) > 0 for k in I))
    for V in arrays(n):
        for W in arrays(n):
            for B in arrays(n):
                with suppose(classifies(V, W, B)):
                    three_neurons(v=V, w=W, b=B)
    assert n >= 3 or not can_classify
    return can_classify


@one_more_neuron.instances
def from_a_constant(rng):
    return quarters(1, -1, 1) | {i: 1, l: 1, n: 2, v: [1, 0], w: [0, 0], b: [1, 0]}


if __name__ == "__main__":
    main()

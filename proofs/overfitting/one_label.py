"""What flipping one label does, as the proofs of Theorems 3.1 and 3.2 claim before they use McDiarmid.

Both claims fail. What is stable under a flip is a function of the labels that bounds the error of every
KKT point, and concentration has to be applied to that.
"""

import sympy as sp

from proofkit import (
    arrays,
    assume,
    choose,
    consider,
    definition,
    describe,
    erratum,
    implies,
    lemma,
    main,
    reals,
    relu,
    setting,
    suppose,
)

from ..standard.networks import across_kink, dip
from .clean_error import many_pairs
from .eq_6_width import can_classify, changes, classifies
from .lemma_a6 import lone_negative
from .local_minima import B, H, V, W
from .orientation import active, active_upward
from .proposition_a5 import like_labels
from .setting import *

μ = sp.IndexedBase("mu", shape=(m,))
σ = sp.IndexedBase("sigma", shape=(m, n))

describe({μ: "the vector of multipliers after the flip", σ: "the slope of each ReLU after the flip"})


@definition
def flipped():
    return [-y[k] if k == l else y[k] for k in I]


@setting("KKT points (v, w, b) for the labels y, and (V, W, B) with label l flipped")
def before_and_after():
    assume(sample, kkt, l in I)
    assume(all(μ[k] >= 0 and flipped[k] * output(V, W, B, x[k]) >= 1 for k in I))
    assume(all(μ[k] == 0 or flipped[k] * output(V, W, B, x[k]) == 1 for k in I))
    assume(all(0 <= σ[k, j] <= 1 for k in I for j in J))
    assume(all(σ[k, j] == (1 if H(j, x[k]) > 0 else 0) for k in I for j in J if H(j, x[k]) != 0))
    assume(all(W[j] == V[j] * sum(μ[k] * flipped[k] * σ[k, j] * x[k] for k in I) for j in J))
    assume(all(B[j] == V[j] * sum(μ[k] * flipped[k] * σ[k, j] for k in I) for j in J))
    assume(all(V[j] == sum(μ[k] * flipped[k] * relu(H(j, x[k])) for k in I) for j in J))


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


@erratum(
    "Theorem 3.1, one label and the output, as printed",
    repair=same_sign,
    affects=["Theorem 3.1", "Theorem 3.2"],
    severity="error",
)
def same_output():
    """A flip is said to affect N only around its own block of five samples, but N can change everywhere.

    The witness changes values and not signs, so it refutes the step, and not a bound on the error.
    """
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
    across_kink(j=up, lo=x[i - 1], hi=x[i + 1])
    consider(x[i - 1], x[i + 1])
    idle = choose(z for z in reals if h(up, z) < 0 < N(z))
    active(z=x[i])
    active_upward(z=idle)
    other = choose(j for j in J if v[j] > 0 and h(j, idle) > 0)
    down = choose(j for j in J if v[j] < 0)
    assert w[other] != w[up] or b[other] != b[up]
    assert down != up and down != other and other != up
    return n >= 3


@three_neurons.instances
def a_hinge(rng):
    return quarters(1, -1, 1) | {i: 1, n: 3, v: [3, -1, 1], w: [0, 8, 32], b: [1, 0, -20]}


@lemma("Theorem 3.1, the least width for +, -, +", reconstructed=True)
def least_width():
    assume(sample, lone_negative)
    with suppose(can_classify):
        V = choose(v for v in arrays(n) if any(classifies(v, w, b) for w in arrays(n) for b in arrays(n)))
        W = choose(w for w in arrays(n) if any(classifies(V, w, b) for b in arrays(n)))
        B = choose(b for b in arrays(n) if classifies(V, W, b))
        three_neurons(v=V, w=W, b=B)
    return implies(can_classify, n >= 3)


@lemma("Theorem 3.1, one label and the width", reconstructed=True)
def changes_by_two():
    """The bound of Eq. (6) moves by at most 2."""
    assume(l in I)
    for k in range(m - 1):
        beside = (1 if k == l else 0) + (1 if k == l - 1 else 0)
        assert (1 if flipped[k] != flipped[k + 1] else 0) <= (1 if y[k] != y[k + 1] else 0) + beside
    return (
        changes(flipped, m - 1)
        == sum(1 if flipped[k] != flipped[k + 1] else 0 for k in range(m - 1))
        <= sum(
            (1 if y[k] != y[k + 1] else 0) + (1 if k == l else 0) + (1 if k == l - 1 else 0)
            for k in range(m - 1)
        )
        <= changes(y, m - 1) + 2
    )


@erratum(
    "Theorem 3.1, one label and the width, as printed",
    repair=many_pairs,
    affects=["Theorem 3.1"],
    severity="slip",
)
def one_more_neuron():
    """A flip is said to change n* by at most 1, but it takes n* from 1 for +, +, + to 3 for +, -, +.

    The bound on n* in Eq. (6) moves by at most 2. The repair applies McDiarmid's inequality to such a count.
    """
    assume(sample, lone_negative, l == i, n >= 1, v[n - 1] == 0)
    assume(all(flipped[k] * N(x[k]) > 0 for k in I))
    least_width()
    return can_classify


@one_more_neuron.instances
def from_a_constant(rng):
    return quarters(1, -1, 1) | {i: 1, l: 1, n: 2, v: [1, 0], w: [0, 0], b: [1, 0]}


if __name__ == "__main__":
    main()

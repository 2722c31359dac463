"""The reduction to w_j ≥ 0, with which the proofs of Propositions A.4 and A.5 begin.

Negating a neuron changes the network, and no other reduction can work: once both labels occur, every KKT
point has a neuron that faces left. So the repairs ask at most that some of the neurons face right.
"""

from proofkit import argmax, assume, choose, contradiction, definition, erratum, lemma, main, relu, suppose

from .causes import FACING
from .kinks import in_order, parallel
from .proposition_a5 import like_labels
from .setting import *


@definition
def negated(old):
    return with_entry(old, -old[j1])


@lemma("The reduction to w_j ≥ 0, what negating does", reconstructed=True)
def negation():
    """Negating a neuron keeps the norm, but it is not the same function."""
    assume(j1 in J)
    return (
        size(negated(v), negated(w), negated(b)) == size(v, w, b),
        output(negated(v), negated(w), negated(b), z) == N(z) - v[j1] * abs(h(j1, z)),
    )


@erratum(
    "The reduction to w_j ≥ 0, as printed",
    repair=like_labels,
    affects=["Proposition A.4", "Proposition A.5", "Lemma A.6", "Lemma A.7"],
    severity="error",
    cause=FACING,
)
def negation_as_printed():
    """The ReLU is not odd, so negating v, w and b together does not give the same neuron.

    The repair does without the reduction. What stands in for Proposition A.4 is under “Half gaps”.
    """
    assume(j1 in J, w[j1] < 0, 0 <= z <= 1)
    return output(negated(v), negated(w), negated(b), z) == N(z)


@lemma("The reduction to w_j ≥ 0, an active neuron", reconstructed=True)
def active():
    assume(N(z) < 0)
    with suppose(all(v[j] >= 0 or h(j, z) <= 0 for j in J)):
        for j in J:
            assert v[j] * relu(h(j, z)) >= 0
        assert N(z) >= 0
    return any(v[j] < 0 and h(j, z) > 0 for j in J)


@lemma("The reduction to w_j ≥ 0, an active upward neuron", reconstructed=True)
def active_upward():
    assume(N(z) > 0)
    active(v=-v)
    return any(v[j] > 0 and h(j, z) > 0 for j in J)


@lemma("The reduction to w_j ≥ 0, a neuron that stays active", reconstructed=True)
def stays_active():
    assume(sample, are_slopes(s), j in J, w[j] >= 0, l in I, h(j, x[l]) > 0)
    for i in range(l, m):
        in_order(r=i)
        assert h(j, x[i]) >= h(j, x[l])
    return all(s[i, j] == 1 for i in range(l, m))


@lemma("The reduction to w_j ≥ 0, if the first label is positive", reconstructed=True)
def positive_first():
    """The neurons that serve the first sample and the first negative one would be parallel."""
    assume(sample, stationary, feasible, any(y[k] == -1 for k in I), y[0] == 1)
    first = argmax(-k for k in I if y[k] == -1)
    assert all(k >= first for k in I if λ[k] * y[k] < 0)
    assert N(x[0]) > 0 > N(x[first])
    active_upward(z=x[0])
    active(z=x[first])
    up = choose(j for j in J if v[j] > 0 and h(j, x[0]) > 0)
    down = choose(j for j in J if v[j] < 0 and h(j, x[first]) > 0)
    with suppose(w[up] >= 0, w[down] >= 0):
        stays_active(j=up, l=0)
        stays_active(j=down, l=first)
        parallel(j1=down, j2=up)
        in_order(l=0, r=first)
        assert h(up, x[first]) >= h(up, x[0]) > 0
        assert 0 < v[up] * h(down, x[first]) == v[down] * h(up, x[first]) < 0
        contradiction()
    return any(w[j] < 0 for j in J)


@lemma("The reduction to w_j ≥ 0, no such KKT point", reconstructed=True)
def some_neuron_faces_left():
    assume(sample, kkt, any(y[k] == 1 for k in I), any(y[k] == -1 for k in I))
    with suppose(y[0] == 1):
        positive_first()
    with suppose(y[0] == -1):
        positive_first(v=-v, y=-y)
    return any(w[j] < 0 for j in J)


if __name__ == "__main__":
    main()

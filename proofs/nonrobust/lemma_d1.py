"""Lemma D.1: every example lies exactly on the margin.

The paper argues by contradiction from a largest weight α > 1/(m(p + 1)). Here its two cases show that
α ≤ 1/(m(p + 1)) instead, so that every step has hypotheses that can be met, and is spot-checked.
"""

from proofkit import argmax, assume, definition, lemma, main, relu, setting, suppose

from .kkt import others, preactivation, pull, reach
from .setting import *


@lemma("Lemma D.1, an example with no multiplier")
def unsupported():
    assume(data, stationary, i in I, λ[i] == 0)
    preactivation(r=i)
    others(r=i)
    return (
        N(x[i])
        <= sum(v[j] * relu(h(j, x[i])) for j in J_plus)
        <= sum(v[j] * abs(h(j, x[i])) for j in J_plus)
        <= sum(v[j] ** 2 * reach(j, i) for j in J_plus)
        == (p + 1) * sum(A_plus(l) for l in I - {i})
        <= (p + 1) * m * max(A_plus(l) for l in I)
    )


@definition
def α():
    return A_plus(r)


@setting("r has the largest weight")
def heaviest():
    assume(r in I, all(A_plus(l) <= α and A_minus(l) <= α for l in I))


@lemma("Lemma D.1, case 1")
def opposite_label():
    assume(data, stationary, r in I_minus)
    preactivation()
    others()
    for j in J_plus:
        with suppose(s[r, j] != 0):  # the paper leaves out the other case, in which the left side is 0
            assert 0 <= h(j, x[r]) <= v[j] * reach(j, r) - λ[r] * v[j] * s[r, j] * (d + 1)
        assert λ[r] * v[j] * s[r, j] * (d + 1) <= v[j] * reach(j, r)
    return (
        α
        <= sum(v[j] ** 2 * reach(j, r) for j in J_plus) / (d + 1)
        == (p + 1) / (d + 1) * sum(A_plus(l) for l in I - {r})
        <= (p + 1) / (d + 1) * m * max(A_plus(l) for l in I)
        <= max(A_plus(l) for l in I) / 3
    )


@lemma("Eq. (12)")
def margin_split():
    assume(r in I)
    return N(x[r]) >= sum(v[j] * h(j, x[r]) for j in J_plus) + sum(v[j] * relu(h(j, x[r])) for j in J_minus)


@lemma("Eq. (13)")
def positive_part():
    assume(data, stationary, heaviest, y[r] == 1)
    preactivation()
    others()
    return (
        sum(v[j] * h(j, x[r]) for j in J_plus)
        >= sum(-(v[j] ** 2) * reach(j, r) + λ[r] * v[j] ** 2 * s[r, j] * (d + 1) for j in J_plus)
        == -(p + 1) * sum(A_plus(l) for l in I - {r}) + (d + 1) * α
        >= -(p + 1) * m * α + (d + 1) * α
    )


@lemma("Eq. (14)")
def negative_part():
    assume(data, stationary, heaviest, y[r] == 1)
    preactivation()
    others()
    return (
        sum(v[j] * relu(h(j, x[r])) for j in J_minus)
        >= sum(v[j] * relu(sum(pull(l, j, r) for l in I - {r})) for j in J_minus)
        >= sum(v[j] * abs(v[j]) * reach(j, r) for j in J_minus)
        == -(p + 1) * sum(A_minus(l) for l in I - {r})
        >= -(p + 1) * m * α
    )


@lemma("Lemma D.1, the largest weight", reconstructed=True)
def small_weight():
    assume(data, stationary, slack, heaviest)
    with suppose(y[r] == -1):
        opposite_label()
        assert max(A_plus(l) for l in I) <= α
        assert α <= 0
    with suppose(y[r] == 1, λ[r] != 0):
        margin_split()
        positive_part()
        negative_part()
        assert (
            1
            == N(x[r])
            >= α * (d + 1 - 2 * (p + 1) * m)
            == α * (d + 1) * (1 - 2 * c_prime)
            >= α * m * (p + 1)
        )
    with suppose(λ[r] == 0):
        assert α == 0
    return α * m * (p + 1) <= 1


@lemma("Lemma D.1, mirror", reconstructed=True)
def mirror():
    """Negating the labels and the output weights swaps the roles of the signs."""
    return (
        all(sum(v[j] ** 2 * λ[l] * s[l, j] for j in J if -v[j] >= 0) == A_minus(l) for l in I),
        all(sum(v[j] ** 2 * λ[l] * s[l, j] for j in J if -v[j] < 0) == A_plus(l) for l in I),
    )


@lemma("Lemma D.1, all weights", reconstructed=True)
def small_weights():
    assume(data, stationary, slack)
    r = argmax(max(A_plus(l), A_minus(l)) for l in I)
    assert all(max(A_plus(l), A_minus(l)) <= max(A_plus(r), A_minus(r)) for l in I)
    with suppose(A_plus(r) >= A_minus(r)):
        small_weight(r=r)
    with suppose(A_plus(r) < A_minus(r)):
        mirror()
        small_weight(r=r, y=-y, v=-v)
    assert max(A_plus(r), A_minus(r)) * m * (p + 1) <= 1
    return all(A_plus(l) * m * (p + 1) <= 1 for l in I)


@lemma("Lemma D.1, positive examples", reconstructed=True)
def positive_margins():
    assume(data, stationary, slack, i in I_plus)
    small_weights()
    with suppose(λ[i] == 0):
        unsupported()
        assert (p + 1) * m * max(A_plus(l) for l in I) <= 1
    return N(x[i]) <= 1


@lemma("Lemma D.1", reconstructed=True)
def margins_are_one():
    assume(data, stationary, feasible, slack)
    for i in I_plus:
        positive_margins(i=i)
    for i in I_minus:
        positive_margins(i=i, y=-y, v=-v)
    return all(y[i] * N(x[i]) == 1 for i in I)


if __name__ == "__main__":
    main()

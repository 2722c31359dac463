"""Theorem 1: the label of a rectifier network, in terms of linear tests on subsets of its units."""

from proofkit import *

from .setting import N, P, a, b, d, n, u, w0, x, y, σ


@definition
def total(S):
    return sum(a(k, x) for k in S)


@definition
def rectified(S):
    return sum(relu(a(k, x)) for k in S)


@definition
def active(S):
    """The paper's S₁* for P, and S₂* for N."""
    return {k for k in S if a(k, x) >= 0}


@definition
def condition_1():
    return y(x) == 1


@definition
def condition_2():
    return any(all(w0 + total(S1) - total(S2) >= 0 for S2 in subsets(N)) for S1 in subsets(P))


@definition
def condition_3():
    return all(any(w0 + total(S1) - total(S2) >= 0 for S1 in subsets(P)) for S2 in subsets(N))


@lemma("Theorem 1, 1 implies 2 and 3")
def from_positive():
    assume(condition_1)
    assert rectified(P) == total(active(P))
    assert w0 + total(active(P)) >= rectified(N)
    for S2 in subsets(N):
        assert rectified(N) >= rectified(S2) >= total(S2)
        assert w0 + total(active(P)) >= total(S2)
    consider(active(P))
    return condition_2, condition_3


@lemma("Theorem 1, 2 implies 1")
def from_one_subset():
    assume(condition_2)
    S1 = choose(S1 for S1 in subsets(P) if all(w0 + total(S1) >= total(S2) for S2 in subsets(N)))
    consider(active(N))
    assert rectified(N) == total(active(N))
    assert rectified(P) >= rectified(S1) >= total(S1)
    assert w0 + total(S1) >= total(active(N))
    assert w0 + rectified(P) >= rectified(N)
    return condition_1


@lemma("Theorem 1, 3 implies 1")
def from_every_subset():
    assume(condition_3)
    consider(active(N))
    S1 = choose(S1 for S1 in subsets(P) if w0 + total(S1) >= total(active(N)))
    assert w0 + rectified(P) >= w0 + rectified(S1) >= w0 + total(S1) >= total(active(N)) == rectified(N)
    return condition_1


@lemma("Theorem 1", main=True)
def subset_characterisation():
    with suppose(condition_1):
        from_positive()
    with suppose(condition_2):
        from_one_subset()
    with suppose(condition_3):
        from_every_subset()
    return iff(condition_1, condition_2), iff(condition_1, condition_3)


@subset_characterisation.instances
def units_of_both_signs(rng):
    """The label is positive, though one unit of each sign is active."""
    return {n: 3, d: 2, u: [[1, 0], [0, 1], [1, 1]], b: [0, 0, 0], σ: [1, 1, -1], w0: 0, x: [2, -1]}


if __name__ == "__main__":
    main()

"""The separating witnesses of Theorem 2: for each non-empty S, inputs that only the test of S accepts."""

import sympy as sp

from proofkit import *

from .setting import n, sgn

χ = sp.IndexedBase("chi", shape=(n,), integer=True)
ψ = sp.IndexedBase("psi", shape=(n,), integer=True)
z = sp.IndexedBase("z", shape=(n,))

describe({χ: "1 at the members of S", ψ: "1 at the members of S′", z: "the first n coordinates of the input"})


@definition
def S():
    return {i for i in range(n) if χ[i] == 1}


@definition
def S_prime():
    return {i for i in range(n) if ψ[i] == 1}


@definition
def outside():
    return {i for i in range(n) if χ[i] != 1}


@definition
def s():
    return len(S)


@definition
def example(z):
    return sgn(-1 + sum(relu(z[i]) for i in range(n)))


@definition
def test(S, z):
    return -1 + sum(z[i] for i in S)


@definition
def witness_of_many(z):
    return s > 1 and all(1 / s < z[i] < 1 / (s - 1) for i in S) and all(z[i] < -1 / (s - 1) for i in outside)


@definition
def witness_of_one(z):
    return s == 1 and all(z[j] > 1 and all(z[i] < -z[j] for i in outside) for j in S)


@lemma("Theorem 2, witness for s > 1")
def many():
    """The supplement gives no calculation. Take an index l at which the two sets differ."""
    assume(witness_of_many(z), S_prime != S)
    cap = 1 / (s - 1)
    l = choose(l for l in range(n) if not iff(l in S, l in S_prime))
    assert len(S - {l}) > 0
    with suppose(l in S):
        assert sum(z[i] for i in S_prime) < sum(cap for i in S - {l}) == 1
    with suppose(l not in S):
        assert sum(z[i] for i in S_prime - {l}) <= sum(cap for i in S) == 1 + cap
    return test(S_prime, z) < 0


@lemma("Theorem 2, witness for s = 1")
def one():
    assume(witness_of_one(z), S_prime != S)
    j = choose(j for j in range(n) if j in S)
    for i in S:
        assert len(S - {i, j}) >= 0
        assert i == j
    l = choose(l for l in range(n) if not iff(l in S, l in S_prime))
    assert sum(z[k] for k in S_prime) <= sum(z[k] for k in S_prime & {j, l}) <= 0
    return test(S_prime, z) < 0


@lemma("Theorem 2, separating witnesses")
def separating():
    """Sets that the supplement writes as members of [n] are read as subsets of it."""
    assume(witness_of_many(z) or witness_of_one(z))
    assert all(z[i] > 1 / s for i in S)
    assert sum(relu(z[i]) for i in range(n)) >= sum(z[i] for i in S) > sum(1 / s for i in S) == 1
    for R in subsets(range(n)):
        with suppose(R != S, witness_of_many(z)):
            many(ψ=R)
        with suppose(R != S, witness_of_one(z)):
            one(ψ=R)
    return example(z) == 1, test(S, z) > 0, all(test(R, z) < 0 for R in subsets(range(n)) if R != S)


@lemma("Theorem 2, witnesses exist")
def existence():
    assume(s >= 1)
    point = [2 / (2 * s - 1) if i in S else -3 for i in range(n)]
    with suppose(s > 1):
        assert witness_of_many(point)
    with suppose(s == 1):
        assert witness_of_one(point)
    consider(point)
    return any(witness_of_many(z) or witness_of_one(z) for z in arrays(n))


if __name__ == "__main__":
    main()

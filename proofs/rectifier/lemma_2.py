"""Lemma 2: some network of n threshold units has no equivalent with fewer than n rectifiers.

The statement is inferred. The supplement asserts that the coordinate hyperplanes are among those
of Theorem 1, and compares ranks. The proof here needs only the rank: fewer than n rectifiers are all
constant along some direction, and the threshold network is not.
"""

import sympy as sp

from proofkit import *

from .setting import d, m, n, sgn, w0, x
from .tools import gates, leading, rank_nullity

u = sp.IndexedBase("u", shape=(m, d))
b = sp.IndexedBase("b", shape=(m,))
σ = sp.IndexedBase("sigma", shape=(m,))
z = sp.IndexedBase("z", shape=(d,))

describe(
    {
        n: "the number of threshold units",
        m: "the number of rectifiers",
        u: "the matrix of the rectifiers' weights",
        b: "the vector of the rectifiers' biases",
        σ: "the vector of the rectifiers' output signs",
        z: "a direction",
    }
)


@definition
def rectifier(x):
    units = [relu(dot(u[k], x) + b[k]) for k in range(m)]
    return sgn(
        w0 + sum(units[k] for k in range(m) if σ[k] > 0) - sum(units[k] for k in range(m) if σ[k] <= 0)
    )


@definition
def gate(x):
    return sgn(n - 1 + sum(sgn(x[i]) for i in range(n)))


@lemma("Lemma 2, the gate")
def or_gate():
    assume(1 <= n <= d)
    gates(m=n, g=[x[i] for i in range(n)])
    return iff(gate(x) == 1, any(x[i] >= 0 for i in range(n)))


@lemma("Lemma 2, an unseen direction")
def unseen_direction():
    assume(m < n <= d)
    rank_nullity(A=[[u[k, i] for i in range(n)] for k in range(m)])
    t = choose(
        t
        for t in arrays(n)
        if any(t[i] != 0 for i in range(n))
        and all(sum(u[k, i] * t[i] for i in range(n)) == 0 for k in range(m))
    )
    r = choose(r for r in range(n) if t[r] != 0)
    step = [t[i] / t[r] if i < n else 0 for i in range(d)]
    for k in range(m):
        leading(x=[u[k, i] * step[i] for i in range(d)])
        assert dot(u[k], step) == 0
    assert step[r] == 1
    consider(step)
    return any(
        any(z[i] == 1 for i in range(n)) and all(dot(u[k], z) == 0 for k in range(m)) for z in arrays(d)
    )


@lemma("Lemma 2, equal labels")
def equal_labels():
    assume(all(dot(u[k], z) == 0 for k in range(m)))
    assert all(relu(dot(u[k], x + z) + b[k]) == relu(dot(u[k], x) + b[k]) for k in range(m))
    return rectifier(x + z) == rectifier(x)


@lemma("Lemma 2", inferred=True, reconstructed=True)
def no_compression():
    """With fewer than n rectifiers, the two networks disagree somewhere."""
    assume(1 < n <= d, m < n)
    unseen_direction()
    t = choose(
        t for t in arrays(d) if any(t[i] == 1 for i in range(n)) and all(dot(u[k], t) == 0 for k in range(m))
    )
    corner = [-1 for i in range(d)]
    moved = [-1 + t[i] for i in range(d)]
    or_gate(x=corner)
    or_gate(x=moved)
    equal_labels(x=corner, z=t)
    assert gate(corner) == -1 and gate(moved) == 1
    consider(corner, moved)
    return any(rectifier(x) != gate(x) for x in arrays(d))


if __name__ == "__main__":
    main()

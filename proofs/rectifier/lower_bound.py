"""Theorem 2, second part: sgn(−1 + R(x₀) + … + R(xₙ₋₁)) takes 2ⁿ − 1 threshold units.

The supplement asserts that each face of the decision boundary needs a unit of its own. Here that is proved.
The label changes across the face of S, so some unit vanishes at each point inside it. At a point that
avoids all other hyperplanes, this unit has the face's own, and so it reads just the coordinates in S.
"""

from proofkit import *

from .counting import M, many_rows
from .setting import c, c0, d, m, n, sgn, threshold, v, w, x
from .tools import g, leading, not_covered
from .witnesses import S, example, s, χ


@definition
def label(x):
    return threshold(m, v, c, w, c0, x)


@definition
def unit(j, x):
    return dot(v[j], x) + c[j]


@definition
def equivalent():
    return all(label(x) == example(x) for x in arrays(d))


@definition
def normal():
    return [1 if i in S else 0 for i in range(d)]


@definition
def inside_face(x):
    return sum(x[i] for i in S) == 1 and all(x[i] > 0 if i in S else x[i] < 0 for i in range(n))


@definition
def reads_just_S(j):
    return all(iff(v[j, i] != 0, i in S) for i in range(n))


@definition
def in_general_position(x):
    return inside_face(x) and all(reads_just_S(j) for j in range(m) if unit(j, x) == 0 and c[j] != 0)


@setting("an equivalent threshold network")
def imitation():
    assume(0 <= n <= d, equivalent)


@imitation.instances
def one_unit(rng):
    return {n: 1, d: 1, m: 1, M: 1, χ: [1], v: [[1]], c: [-1], w: [1], c0: 0}


@lemma("Theorem 2, a small step")
def small_step():
    """Moving a little from g towards c changes no sign of a non-zero entry."""
    ratio = sum(abs(c[j] / g[j]) for j in range(m) if g[j] != 0)
    t = (1 + ratio) / (2 + ratio)
    for j in range(m):
        with suppose(g[j] != 0):
            assert abs(c[j] / g[j]) <= ratio
            assert t * g[j] + (1 - t) * c[j] == g[j] * ((1 + ratio + c[j] / g[j]) / (2 + ratio))
            assert sgn(t * g[j] + (1 - t) * c[j]) == sgn(g[j])
    consider(t)
    return any(
        0 < t < 1 and all(sgn(t * g[j] + (1 - t) * c[j]) == sgn(g[j]) for j in range(m) if g[j] != 0)
        for t in reals
    )


@lemma("Theorem 2, away from the hyperplanes")
def same_label():
    """The label stays the same a little towards the origin, unless the input leaves a unit's hyperplane."""
    assume(all(c[j] == 0 for j in range(m) if unit(j, x) == 0))
    small_step(g=[unit(j, x) for j in range(m)])
    t = choose(
        t
        for t in reals
        if 0 < t < 1 and all(sgn(unit(j, t * x)) == sgn(unit(j, x)) for j in range(m) if unit(j, x) != 0)
    )
    assert sum(w[j] * sgn(unit(j, t * x)) for j in range(m)) == sum(w[j] * sgn(unit(j, x)) for j in range(m))
    return any(0 < t < 1 and label(t * x) == label(x) for t in reals)


@lemma("Theorem 2, crossing a face")
def crossing():
    assume(0 <= n <= d, inside_face(x))
    assert sum(relu(x[i]) for i in range(n)) == sum(x[i] for i in S)
    for t in reals:
        with suppose(0 < t < 1):
            assert sum(relu(t * x[i]) for i in range(n)) == t * sum(x[i] for i in S) == t
    return example(x) == 1, all(example(t * x) == -1 for t in reals if 0 < t < 1)


@lemma("Theorem 2, a general point of a face")
def general_point():
    assume(n <= d, any(i in S for i in range(n)))
    centre = [1 / s if i in S else -1 / s for i in range(d)]
    for z in arrays(d):
        leading(x=[normal[i] * z[i] for i in range(d)])
        assert dot(normal, z) == sum(z[i] for i in S)
    consider(centre)
    assert dot(normal, centre) == sum(centre[i] for i in S) == 1
    not_covered(h=normal, h0=-1, x=centre, δ=1 / s)
    return any(in_general_position(z) for z in arrays(d))


@lemma("Theorem 2, a unit for each face")
def unit_of_face():
    assume(imitation, any(i in S for i in range(n)))
    general_point()
    z = choose(z for z in arrays(d) if in_general_position(z))
    crossing(x=z)
    with suppose(all(c[j] == 0 for j in range(m) if unit(j, z) == 0)):
        same_label(x=z)
        t = choose(t for t in reals if 0 < t < 1 and label(t * z) == label(z))
        consider(t * z)
        contradiction()
    return any(reads_just_S(j) for j in range(m))


@lemma("Theorem 2, lower bound", reconstructed=True)
def lower_bound():
    assume(imitation, M == 2**n - 1)
    for R in subsets(range(n)):
        with suppose(any(i in R for i in range(n))):
            unit_of_face(χ=R)
    many_rows(C=[[1 if v[j, i] != 0 else 0 for i in range(n)] for j in range(m)])
    return m >= M


if __name__ == "__main__":
    main()

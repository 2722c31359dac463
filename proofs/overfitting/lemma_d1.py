"""Lemma D.1: two random unit vectors are nearly orthogonal. The paper cites the cap bound for it."""

import sympy as sp

from proofkit import Pr, arrays, assume, describe, dot, lemma, main, norm, sphere, suppose

from ..standard.concentration import d, t, two_caps

describe({d: "the dimension", t: "a threshold"})


@lemma("Lemma D.1")
def nearly_orthogonal():
    """As in any tail bound, t is not negative."""
    assume(d >= 1, t >= 0)
    for e in arrays(d):
        with suppose(norm(e) ** 2 == 1):
            two_caps(e=e)
    return Pr(abs(dot(u, v)) >= t for u in sphere(d) for v in sphere(d)) <= 2 * sp.exp(-d * t**2 / 2)


if __name__ == "__main__":
    main()

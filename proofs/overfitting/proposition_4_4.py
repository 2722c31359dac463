"""Proposition 4.4: a network of width 2 that fits a negative sample errs at least half of the time."""

import sympy as sp

from proofkit import Pr, assume, describe, dot, erratum, lemma, main, sphere, suppose

from .section_c import d, error, output

v = sp.IndexedBase("v", shape=(2,))
w = sp.IndexedBase("w", shape=(2, d))
u = sp.IndexedBase("u", shape=(d,))

describe({v: "the vector of output weights", w: "the matrix of hidden weights", u: "a point of ℝᵈ"})


@lemma("Proposition 4.4, a half-space")
def half_space():
    assume(d >= 1)
    return Pr(dot(u, x) <= 0 for x in sphere(d)) >= 1 / 2


@erratum("Proposition 4.4, the half-space as printed", repair=half_space, severity="slip")
def exactly_half():
    """For the zero vector the probability is 1. The proof needs only the inequality."""
    assume(d >= 1)
    return Pr(dot(u, x) <= 0 for x in sphere(d)) == 1 / 2


@lemma("Proposition 4.4, the second weight is negative")
def second_is_negative():
    assume(d >= 1, v[1] < 0)
    half_space(u=w[0])
    return error(v, w) >= Pr(dot(w[0], x) <= 0 for x in sphere(d)) >= 1 / 2


@lemma("Proposition 4.4", inferred=True)
def width_two():
    """u is a sample with a negative label, which the network classifies correctly."""
    assume(d >= 1, output(v, w, u) < 0)
    assert v[0] < 0 or v[1] < 0
    with suppose(v[1] < 0):
        second_is_negative()
    with suppose(v[0] < 0):
        second_is_negative(v=[v[1], v[0]], w=[w[1], w[0]])
    return error(v, w) >= 1 / 2


if __name__ == "__main__":
    main()

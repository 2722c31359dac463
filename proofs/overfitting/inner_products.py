"""How appendix B uses Lemma D.1: among the examples, and between the examples and a test point."""

import sympy as sp

from proofkit import Pr, assume, definition, describe, dot, erratum, lemma, main, sphere

from ..standard.concentration import two_caps, two_rows
from .benign_setting import *

odds = sp.Symbol("odds", real=True)

describe({odds: "the reciprocal of a chance of failure"})


@lemma("Lemma B.1, the use of Lemma D.1")
def tail():
    assume(d >= 1, odds >= 1)
    assert d * radius(odds) ** 2 / 2 == sp.log(odds)
    return radius(odds) >= 0, 2 * sp.exp(-d * radius(odds) ** 2 / 2) == 2 / odds


@erratum(
    "Lemma B.1, the use of Lemma D.1 as printed",
    repair=tail,
    affects=["Lemma B.1", "Lemma B.4", "Theorem 4.1", "Theorem 4.3"],
    severity="slip",
)
def tail_as_printed():
    """The factor 2 is dropped, here and at the test point. This refutes the deduction, not the tail bound.

    The union bound of Lemma B.1 has room for the factor, if each pair is counted once.
    """
    assume(d >= 1, odds > 1)
    return 2 * sp.exp(-d * radius(odds) ** 2 / 2) <= 1 / odds


@lemma("Lemma B.1, Property 1")
def all_pairs():
    """Counting each pair once makes up for the factor 2."""
    assume(m >= 1, d >= 1, odds >= 1)
    tail()
    assert sum(i for i in I) == m * (m - 1) / 2

    def pair(i, l):
        return Pr(abs(dot(x[i], x[l])) >= radius(odds) for x in points)

    for i in I:
        for l in range(i):
            two_rows(i=i, l=l, t=radius(odds))
            assert pair(i, l) <= 2 / odds
    return (
        Pr(not nearly_orthogonal(x, radius(odds)) for x in points)
        <= Pr(any(abs(dot(x[i], x[l])) >= radius(odds) for i in I for l in range(i)) for x in points)
        <= sum(pair(i, l) for i in I for l in range(i))
        <= 2 / odds * sum(i for i in I)
        == m * (m - 1) / odds
    )


@erratum(
    "Lemma B.1, Property 1 as printed", repair=all_pairs, affects=["Lemma B.1", "Lemma B.4"], severity="slip"
)
def with_itself():
    """Property 1 is stated for all pairs. Its proof and its uses take distinct examples."""
    assume(sizes, unit_rows(x), d >= 50 * m**2 * sp.log(3 * m**2 / δ))
    return all(abs(dot(x[i], x[l])) <= η1 for i in I for l in I)


@with_itself.instances
def one_example(rng):
    return in_dimension(56, 1, 0)


@definition
def τ0():
    """The paper has log(m/ε), for which Lemma D.1 gives 2ε."""
    return radius(2 * m / ε)


@lemma("Theorem 4.1, the test point")
def far_from_examples():
    assume(m >= 1, d >= 1, 0 < ε < 1, unit_rows(x))
    tail(odds=2 * m / ε)
    for i in I:
        two_caps(e=x[i], t=τ0)
        assert Pr(abs(dot(z, x[i])) >= τ0 for z in sphere(d)) <= ε / m
    return τ0 >= 0, (
        Pr(any(abs(dot(z, x[i])) > τ0 for i in I) for z in sphere(d))
        <= sum(Pr(abs(dot(z, x[i])) >= τ0 for z in sphere(d)) for i in I)
        <= ε
    )


if __name__ == "__main__":
    main()

"""Theorem 3.2: at every local minimum the clean error is of order p.

The statement is in the main text, and is inferred from the proof. The printed proof of its lower bound rests
on Proposition A.4, which is false; `linear_rate` takes its place. Both bounds hold at every KKT point.
"""

import sympy as sp

from proofkit import E, Pr, arrays, assume, choose, definition, describe, implies, lemma, main, suppose

from ..standard.laws import points
from . import kkt_points
from .clean_error import (
    between,
    distinct,
    error,
    flips,
    is_sorted,
    labelled,
    length,
    long_enough,
    p,
    rate,
    strict_error,
    too_short,
    ρ,
)
from .linear_rate import chance_of_cheap, is_costly, likely_costly, linear_error
from .local_minima import multiplier_rule, room, sufficient
from .setting import as_instance, is_kkt, is_local_minimum, kkt, m, n, sample, x, y, δ, ε
from .theorem_3_1 import regime

describe({δ: "the chance of failure"})


@definition
def is_usual(x, y):
    return is_sorted(x) and length(x, y, 1) >= (1 - p) ** 2 - 4 * ρ and is_costly(x, y)


@definition
def chance_of_usual():
    return Pr(is_usual(x, labelled(f)) for f in flips for x in points)


@definition
def is_tempered():
    return (p - 15 * ρ) / 30 <= strict_error <= error <= 2 * p + 4 * ρ


@lemma("Theorem 3.2, a usual sample", reconstructed=True)
def usual():
    assume(rate, p <= 1 / 2)
    distinct()
    long_enough(σ=1)
    likely_costly()
    unsorted = Pr(not is_sorted(x) for x in points)
    for f in arrays(m):
        cheap = Pr(not is_costly(x, labelled(f)) for x in points)
        assert Pr(is_usual(x, labelled(f)) for x in points) >= 1 - unsorted - too_short(f, 1) - cheap
    return chance_of_usual >= 1 - unsorted - E(too_short(f, 1) for f in flips) - chance_of_cheap >= 1 - δ


@lemma("Theorem 3.2, at KKT points", reconstructed=True)
def at_kkt_points():
    assume(sample, kkt, m >= 2, ρ > 0)
    linear_error()
    between()
    assert 1 - (1 - p) ** 2 <= 2 * p
    return implies(is_usual(x, y), is_tempered)


@lemma(
    "Theorem 3.2",
    inferred=True,
    reconstructed=True,
    main=True,
    weaker="The lower bound is (p - 15ρ)/30. The printed proof suggests a smaller multiple of ρ.",
)
def tempered():
    """Being usual depends on the sample alone."""
    assume(regime, sample)
    usual()
    multiplier_rule()
    with suppose(is_local_minimum):
        μ = choose(λ for λ in arrays(m) if any(is_kkt(λ, s) for s in arrays(m, n)))
        σ = choose(s for s in arrays(m, n) if is_kkt(μ, s))
        at_kkt_points(λ=μ, s=σ)
    return chance_of_usual >= 1 - δ, implies(is_usual(x, y) and is_local_minimum, is_tempered)


@lemma("Theorem 3.2, where its premise holds", reconstructed=True)
def premise_holds():
    """No evaluation can tell a local minimum, so the theorem's instance is shown to be one by this test."""
    assume(regime, sample, kkt, room, is_usual(x, y), 2 * p + 4 * ρ < 1)
    sufficient()
    tempered()
    return is_local_minimum, error < 1


@tempered.instances
@premise_holds.instances
def overshoot(rng):
    """The local minimum of width 4 that refutes Proposition A.4, with 34 more positive samples."""
    point = kkt_points.overshoot()
    for k in range(34):
        point = point.with_sample(1 - sp.Rational(k, 420), 1)
    chances = {p: sp.Rational(1, 40), δ: sp.S.Half, ρ: sp.Rational(23, 100)}
    return as_instance(point) | chances | {ε: sp.Rational(1, 100)}


if __name__ == "__main__":
    main()

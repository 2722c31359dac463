"""Theorem 3.2: at every local minimum the clean error is of order p.

The statement is in the main text, and is inferred from the proof. The printed proof of its lower bound rests
on Proposition A.4, which is false; `linear_rate` takes its place. Both bounds hold at every KKT point.
"""

import sympy as sp

from proofkit import E, Pr, arrays, assume, choose, definition, implies, lemma, main, suppose

from ..standard.laws import points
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
    too_short,
    ρ,
)
from .linear_rate import chance_of_cheap, is_costly, likely_costly, linear_error
from .local_minima import multiplier_rule
from .setting import is_kkt, is_local_minimum, kkt, m, n, sample, x, y, δ
from .theorem_3_1 import regime


@definition
def is_usual(x, y):
    return is_sorted(x) and length(x, y, 1) >= (1 - p) ** 2 - 4 * ρ and is_costly(x, y)


@definition
def chance_of_usual():
    return Pr(is_usual(x, labelled(f)) for f in flips for x in points)


@definition
def is_tempered():
    return (p - 15 * ρ) / 30 <= error <= 2 * p + 4 * ρ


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


@lemma("Theorem 3.2", inferred=True, reconstructed=True)
def tempered():
    """The lower bound has 15ρ where the inferred one has ρ. Being usual depends on the sample alone."""
    assume(regime, sample)
    assert sp.log(m / δ) > 0 and ρ > 0 and m * ρ**2 == sp.log(m / δ)
    usual()
    multiplier_rule()
    with suppose(is_local_minimum):
        μ = choose(λ for λ in arrays(m) if any(is_kkt(λ, s) for s in arrays(m, n)))
        σ = choose(s for s in arrays(m, n) if is_kkt(μ, s))
        at_kkt_points(λ=μ, s=σ)
    return chance_of_usual >= 1 - δ, implies(is_usual(x, y) and is_local_minimum, is_tempered)


if __name__ == "__main__":
    main()

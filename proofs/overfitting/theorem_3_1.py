"""Theorem 3.1: tempered overfitting at every KKT point.

The statement is in the main text, and is inferred from the proof. That proof treats the network as a function
of the labels, which it is not, and several of its displays are lost. The theorem follows instead from
`clean_error`, which gives more. The printed steps that remain are checked here too.
"""

import sympy as sp

from proofkit import *

from . import kkt_points
from .clean_error import (
    chance_of_typical,
    error,
    flips,
    is_typical,
    on_a_typical_sample,
    p,
    rate,
    strict_error,
    typical,
    ρ,
)
from .setting import as_instance, feasible, i, m, sample, stationary, x, y, δ

L = sp.Symbol("L", real=True)

describe({L: "a clean error", δ: "the chance of failure"})


@setting("m ≥ 4, p ≤ 1/2, and ρ² ≥ log(4/δ)/m", inferred=True)
def regime():
    assume(rate, p <= 1 / 2)


@definition
def is_least():
    return ρ == sp.sqrt(sp.log(4 / δ) / m)


@definition
def lower():
    """The printed lower bound, with c = 1."""
    return p**5 - sp.sqrt(sp.log(m / δ) / m)


@definition
def upper():
    """The printed upper bound, with C = 7."""
    return 7 * (sp.sqrt(p) + sp.sqrt(sp.log(1 / δ) / m))


@lemma("Theorem 3.1, the lower constant", reconstructed=True)
def lower_constant():
    assume(regime, is_least, L >= 0, p**2 - 4 * ρ <= L)
    assert 0 < sp.log(4 / δ) <= sp.log(m / δ)
    assert 0 < ρ <= sp.sqrt(sp.log(m / δ) / m)
    assert 8 * p**5 <= p**2
    return lower <= p**5 - ρ <= L


@lemma("Theorem 3.1, the upper constant", reconstructed=True)
def upper_constant():
    assume(regime, is_least, δ <= 1 / 2)
    assert sp.log(1 / δ) >= sp.log(2) > 0
    assert 0 < sp.log(4 / δ) == 2 * sp.log(2) + sp.log(1 / δ) <= 3 * sp.log(1 / δ)
    assert (4 * ρ) ** 2 == 16 * sp.log(4 / δ) / m <= (7 * sp.sqrt(sp.log(1 / δ) / m)) ** 2
    assert 4 * ρ <= 7 * sp.sqrt(sp.log(1 / δ) / m) and p <= sp.sqrt(p)
    return 2 * p + 4 * ρ <= upper


@lemma(
    "Theorem 3.1",
    inferred=True,
    reconstructed=True,
    main=True,
    weaker="The printed upper bound is proved for δ ≤ 1/2. For larger δ it has log(4/δ) for log(1/δ).",
)
def tempered():
    """Being typical depends on the sample alone. The least ρ gives the printed bounds."""
    assume(regime, sample, stationary, feasible, is_typical(x, y))
    typical()
    on_a_typical_sample()
    assert strict_error >= 0
    with suppose(is_least):
        lower_constant(L=strict_error)
        with suppose(δ <= 1 / 2):
            upper_constant()
    return (
        chance_of_typical >= 1 - δ,
        p**2 - 4 * ρ <= strict_error <= error <= 2 * p + 4 * ρ,
        implies(is_least, lower <= strict_error),
        implies(is_least and δ <= 1 / 2, error <= upper),
    )


@tempered.instances
def one_negative_label(rng):
    """A ramp down to the last of 64 samples. Both upper bounds are below 1."""
    point = kkt_points.zigzag(kkt_points.KINKS[-2:])
    for k in range(62):
        point = point.with_sample(sp.Rational(k, 120), 1)
    return as_instance(point) | {p: sp.Rational(1, 1000), δ: sp.S.Half, ρ: sp.Rational(19, 100)}


@lemma("Theorem 3.1, a block of negative labels")
def block():
    assume(0 <= p <= 1, 0 <= i, i + 5 <= m)
    return Pr(all(f[i + k] == 1 for k in range(5)) for f in flips) == p**5


@lemma("Theorem 3.1, the noisy error", reconstructed=True)
def noisy_error():
    """A clean error of L, with the label flipped independently."""
    assume(0 <= p <= 1 / 2, 0 <= L <= 1)
    return (
        Pr(wrong != flip for wrong in bernoulli(L) for flip in bernoulli(p))
        == (1 - p) * L + p * (1 - L)
        >= L / 2
    )


if __name__ == "__main__":
    main()

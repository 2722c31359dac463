"""Theorem 3.1: tempered overfitting at every KKT point.

The statement is in the main text, and is inferred from the proof. That proof treats the network as a function
of the labels, which it is not, and several of its displays are lost. The theorem follows instead from
`clean_error`, which gives more. The printed steps that remain are checked here too.
"""

import sympy as sp

from proofkit import *

from .clean_error import chance_of_typical, error, flips, is_typical, on_a_typical_sample, p, typical, ρ
from .setting import feasible, i, m, sample, stationary, x, y, δ

L = sp.Symbol("L", real=True)


@setting("m ≥ 4, p ≤ 1/2, and ρ = √(log(m/δ)/m)", inferred=True)
def regime():
    assume(m >= 4, 0 <= p <= 1 / 2, 0 < δ < 1, ρ == sp.sqrt(sp.log(m / δ) / m))


@lemma("Theorem 3.1, the chance of a typical sample", reconstructed=True)
def likely():
    assume(regime)
    assert sp.log(m / δ) > 0 and ρ > 0 and m * ρ**2 == sp.log(m / δ)
    typical()
    return chance_of_typical >= 1 - δ, ρ > 0


@lemma("Theorem 3.1, the constants", reconstructed=True)
def constants():
    assume(0 <= p <= 1 / 2, ρ > 0, L >= 0, p**2 - 4 * ρ <= L <= 2 * p + 4 * ρ)
    assert 8 * p**5 <= p**2 and p <= sp.sqrt(p)
    return p**5 - ρ <= L <= 4 * (sp.sqrt(p) + ρ)


@lemma("Theorem 3.1", inferred=True, reconstructed=True)
def tempered():
    """With c = 1 and C = 4. Being typical is a property of the sample, and not of the network."""
    assume(regime, sample, stationary, feasible)
    likely()
    with suppose(is_typical(x, y)):
        on_a_typical_sample()
        constants(L=error)
    return chance_of_typical >= 1 - δ, implies(is_typical(x, y), p**5 - ρ <= error <= 4 * (sp.sqrt(p) + ρ))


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

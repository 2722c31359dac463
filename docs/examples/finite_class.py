"""Empirical risk minimisation over K hypotheses generalises, for any bounded loss and any law of the data."""

import sympy as sp
from proofkit.proofs.standard.tails import hoeffding_mean

from proofkit import (
    E,
    Pr,
    arrays,
    assume,
    borel,
    declare,
    definition,
    identically_distributed,
    independent,
    lemma,
    main,
    setting,
)

n, d, K, k = sp.symbols("n d K k", integer=True)
δ, ε = sp.symbols("δ ε", positive=True)
loss = declare("loss", "(int, real[d]) -> real")  # of a hypothesis, at an example
Z = declare("Z", "random(0) real[n][d]")  # the sample; it need have no moments


@setting("a finite class")
def finite_class():
    assume(n >= 1, K >= 1, independent(Z), identically_distributed(Z))
    assume(borel(loss), all(0 <= loss(h, z) <= 1 for h in range(K) for z in arrays(d)))


@definition
def risk(h):
    return E(loss(h, Z[0]))


@definition
def training(h):
    return sum(loss(h, Z[i]) for i in range(n)) / n


@definition
def width():
    return sp.sqrt(sp.log(2 * K / δ) / (2 * n))


@lemma("Lemma 1")
def one_hypothesis():
    assume(finite_class, k in range(K))
    hoeffding_mean(X=[loss(k, Z[i]) for i in range(n)], low=0, high=1, t=ε)
    assert sum(E(loss(k, Z[i])) for i in range(n)) / n == risk(k)
    return Pr(abs(training(k) - risk(k)) >= ε) <= 2 * sp.exp(-2 * n * ε**2)


@lemma("Theorem 1")
def uniform_bound():
    assume(finite_class, δ < 1)
    assert sp.log(2 * K / δ) > 0
    assert 2 * sp.exp(-2 * n * width**2) == δ / K
    for h in range(K):
        one_hypothesis(k=h, ε=width)
        assert Pr(abs(training(h) - risk(h)) >= width) <= δ / K
    return Pr(all(abs(training(h) - risk(h)) < width for h in range(K))) >= 1 - δ


@lemma("Corollary 1")
def excess_risk():
    """Whichever hypothesis is best on the sample is nearly as good as any."""
    assume(finite_class, δ < 1, k in range(K))
    uniform_bound()
    good = all(risk(h) <= risk(k) + 2 * width for h in range(K) if training(h) <= training(k))
    return Pr(good) >= 1 - δ


if __name__ == "__main__":
    main()

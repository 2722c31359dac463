"""Hedge's regret against each of N experts is at most log(N)/η + ηT, for losses in [0, 1]."""

import sympy as sp

from proofkit import assume, definition, induction, lemma, main, setting

T, N, k = sp.symbols("T N k", integer=True)
η = sp.Symbol("η", positive=True)
z = sp.Symbol("z", real=True)
loss = sp.IndexedBase("loss", shape=(T, N))
w = sp.IndexedBase("w", shape=(T + 1, N))


@setting("exponential weights")
def hedge():
    assume(N >= 1, all(0 <= loss[t, i] <= 1 for t in range(T) for i in range(N)))
    assume(all(w[0, i] == 1 for i in range(N)))
    assume(all(w[t + 1, i] == w[t, i] * sp.exp(-η * loss[t, i]) for t in range(T) for i in range(N)))


@definition
def W(t):
    return sum(w[t, i] for i in range(N))


@definition
def expected(t):
    return sum(w[t, i] * loss[t, i] for i in range(N)) / W(t)


@lemma("Lemma 1")
def weights():
    assume(hedge)
    for i in range(N):
        induction(w[t, i] == sp.exp(-η * sum(loss[s, i] for s in range(t))) for t in range(T + 1))
    assert all(w[t, i] > 0 for t in range(T + 1) for i in range(N))
    assert all(W(t) > 0 for t in range(T + 1))
    assert all(w[T, i] == sp.exp(-η * sum(loss[t, i] for t in range(T))) for i in range(N))


@lemma("Lemma 2")
def quadratic():
    assume(z >= 0)
    return sp.exp(-z) == 1 / sp.exp(z) <= 1 / (1 + z) <= 1 - z + z**2


@lemma("Lemma 3")
def potential():
    assume(hedge)
    weights()
    for t in range(T):
        for i in range(N):
            quadratic(z=η * loss[t, i])
            assert sp.exp(-η * loss[t, i]) <= 1 - η * loss[t, i] + η**2
            assert w[t + 1, i] <= w[t, i] * (1 - η * loss[t, i] + η**2)
        assert W(t + 1) <= W(t) * (1 - η * expected(t) + η**2) <= W(t) * sp.exp(-η * expected(t) + η**2)
        assert sp.log(W(t + 1)) <= sp.log(W(t)) - η * expected(t) + η**2
        assert sum(expected(s) for s in range(t + 1)) == sum(expected(s) for s in range(t)) + expected(t)
    induction(
        sp.log(W(t)) <= sp.log(N) - η * sum(expected(s) for s in range(t)) + η**2 * t for t in range(T + 1)
    )
    return sp.log(W(T)) <= sp.log(N) - η * sum(expected(t) for t in range(T)) + η**2 * T


@lemma("Theorem 1")
def regret():
    assume(hedge, k in range(N))
    weights()
    potential()
    assert -η * sum(loss[t, k] for t in range(T)) == sp.log(w[T, k]) <= sp.log(W(T))
    return sum(expected(t) for t in range(T)) - sum(loss[t, k] for t in range(T)) <= sp.log(N) / η + η * T


if __name__ == "__main__":
    main()

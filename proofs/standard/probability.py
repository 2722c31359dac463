"""Inequalities for any random variable f(x) under any law. Each is checked where it is used."""

import sympy as sp

from proofkit import E, Pr, assume, iid, schema


@schema("Markov's inequality")
def markov(f, law, t):
    assume(t > 0)
    mean = E(abs(f(x)) for x in law)
    assert t * Pr(abs(f(x)) >= t for x in law) <= mean
    return Pr(abs(f(x)) >= t for x in law) <= mean / t


@schema("Chebyshev's inequality")
def chebyshev(f, law, t):
    assume(t > 0)
    mean = E(f(x) for x in law)
    variance = E((f(x) - mean) ** 2 for x in law)
    assert t**2 * Pr(abs(f(x) - mean) >= t for x in law) <= variance
    return Pr(abs(f(x) - mean) >= t for x in law) <= variance / t**2


@schema("Jensen's inequality for the root")
def mean_root(f, law):
    root = E(sp.sqrt(f(x)) for x in law)
    assert (
        2 * root**2
        == E(2 * root * sp.sqrt(f(x)) for x in law)
        <= E(f(x) + root**2 for x in law)
        == E(f(x) for x in law) + root**2
    )
    assert root**2 <= E(f(x) for x in law)
    return root <= sp.sqrt(E(f(x) for x in law))


@schema("Hoeffding's inequality")
def hoeffding(f, law, m, low, high, t):
    """The upper tail of the mean of m independent copies of f(x)."""
    assume(m >= 1, t >= 0, low < high, Pr(low <= f(x) <= high for x in law) == 1)
    mean = E(f(x) for x in law)
    tail = Pr(sum(f(x[i]) for i in range(m)) / m >= mean + t for x in iid(m, law))
    return tail <= sp.exp(-2 * m * t**2 / (high - low) ** 2)


@schema("McDiarmid's inequality", source="McDiarmid (1989), Lemma 1.2")
def mcdiarmid(f, law, m, c, t):
    """The tails of a function of m independent rows, which no one row moves by more than c."""

    def moved(x, i, new):
        return abs(f([new if l == i else x[l] for l in range(m)]) - f(x))

    assume(m >= 1, t >= 0, c > 0)
    assume(all(Pr(moved(x, i, new) <= c for x in iid(m, law) for new in law) >= 1 for i in range(m)))
    mean = E(f(x) for x in iid(m, law))
    bound = sp.exp(-2 * t**2 / (m * c**2))
    return Pr(f(x) >= mean + t for x in iid(m, law)) <= bound, Pr(
        f(x) <= mean - t for x in iid(m, law)
    ) <= bound

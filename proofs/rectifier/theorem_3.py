"""Theorem 3: if V is close to UT, n rectifiers encode the class that 2ⁿ threshold units select.

Eqs. (7) and (9) and hidden-layer equivalence are inferred. The example x ends in the constant
input 1, so d counts the bias too. Class k scores (Vᵀx)ₖ. Column i < n of U is rectifier i, and the
last column is the output bias. Each column of T is the code of a subset of the rectifiers, followed
by a 1. Equivalence at x means that the scores (UT)ᵀx single out the same class as Vᵀx, and that
the active rectifiers spell its code. The norm of x is the maximum norm throughout.
"""

import sympy as sp

from proofkit import *

from .setting import d, n, x

K, k, top = sp.symbols("K k top", integer=True)
V = sp.IndexedBase("V", shape=(d, K))
U = sp.IndexedBase("U", shape=(d, n + 1))
T = sp.IndexedBase("T", shape=(n + 1, K))

describe(
    {
        K: "the number of classes",
        k: "a class",
        top: "the class with the highest score (the paper's k*)",
        V: "the matrix of the threshold units' weights",
        U: "the matrix of the rectifiers' weights",
        T: "the table of the subsets of the rectifiers",
    }
)


@definition
def score(k):
    return (V.T @ x)[k]


@definition
def learned(k):
    return ((U @ T).T @ x)[k]


@definition
def a(i):
    return (U.T @ x)[i]


@definition("‖x‖∞")
def size():
    return max(abs(x[t]) for t in range(d))


@definition
def ε():
    """The norm of (V − UT)ᵀ that the maximum norm induces."""
    return max(sum(abs((V - U @ T)[t, k]) for t in range(d)) for k in range(K))


@definition
def others():
    return range(K) - {top}


@definition
def γ():
    return score(top) - max(score(k) for k in others)


@definition
def same_class():
    return all(learned(k) < learned(top) for k in others)


@definition
def spells_the_class():
    return all(iff(a(i) >= 0, T[i, top] == 1) for i in range(n))


@setting("an example and its class")
def example():
    assume(n >= 1, K == 2**n >= 2, d >= 1, x[d - 1] == 1)
    assume(top in range(K), all(score(k) <= score(top) for k in others))


@setting("T lists the subsets", inferred=True)
def codes():
    assume(all(T[i, k] == 0 or T[i, k] == 1 for i in range(n) for k in range(K)))
    assume(all(T[n, k] == 1 for k in range(K)))
    assume(
        all(
            any(all(T[i, k] == (1 if i in S else 0) for i in range(n)) for k in range(K))
            for S in subsets(range(n))
        )
    )


@example.instances
def nearly_factorised(rng):
    units = int(rng.integers(1, 3))
    table = sp.Matrix(units + 1, 2**units, lambda i, k: 1 if i == units else k >> i & 1)
    weights = sp.Matrix(2, units + 1, lambda t, i: int(rng.choice([-3, 3]) * (t + 1)))
    concept = weights * table + sp.Matrix(2, 2**units, lambda t, k: sp.Rational(int(rng.integers(-2, 3)), 8))
    scores = list(concept.T * sp.Matrix([1, 1]))
    sizes = {n: units, K: 2**units, d: 2}
    return sizes | {x: [1, 1], V: concept, U: weights, T: table, top: scores.index(max(scores))}


@example.instances
def tie(rng):
    """The scores (1, −1) are learned as (0, 0), with ε = 1 and γ = 2."""
    matrices = {V: [[0, 1], [1, -2]], U: [[1, 0], [-1, 0]], T: [[0, 1], [1, 1]]}
    return {n: 1, K: 2, d: 2, x: [1, 1], top: 0} | matrices


@lemma("Theorem 3, error of a score")
def score_error():
    assume(d >= 1, k in range(K))
    error = V - U @ T
    return (
        abs(learned(k) - score(k))
        <= sum(abs(error[t, k]) * abs(x[t]) for t in range(d))
        <= sum(abs(error[t, k]) for t in range(d)) * size
        <= ε * size
    )


@lemma("Theorem 3, among the highest")
def still_highest():
    """What the printed hypothesis gives: no class overtakes the true one."""
    assume(example, ε <= γ / (2 * size))
    score_error(k=top)
    for l in others:
        score_error(k=l)
        assert score(top) - score(l) >= γ >= 2 * ε * size
        assert learned(l) <= learned(top)
    return all(learned(k) <= learned(top) for k in others)


@lemma("Theorem 3, the only highest")
def only_highest():
    assume(example, ε < γ / (2 * size))
    score_error(k=top)
    for l in others:
        score_error(k=l)
        assert score(top) - score(l) >= γ > 2 * ε * size
        assert learned(l) < learned(top)
    return same_class


@lemma("Theorem 3, the active rectifiers")
def active_code():
    """The code of the active set has the highest learned score. The supplement leaves this out."""
    assume(example, codes, same_class)
    consider({i for i in range(n) if a(i) >= 0})
    l = choose(l for l in range(K) if all(T[i, l] == (1 if a(i) >= 0 else 0) for i in range(n)))
    assert all(T[i, top] * a(i) <= T[i, l] * a(i) for i in range(n + 1))
    assert learned(top) <= learned(l)
    assert l == top
    return spells_the_class


@lemma(
    "Theorem 3",
    inferred=True,
    main=True,
    repaired="The bound on ε is strict. At equality the true class may tie with another.",
)
def hidden_layer_equivalence():
    """The hypothesis is printed. The meaning of equivalence, which excludes ties, is ours."""
    assume(example, codes, ε < γ / (2 * size))
    only_highest()
    active_code()
    return same_class, spells_the_class


@erratum("Theorem 3, as printed", repair=hidden_layer_equivalence, inferred=True, severity="slip")
def with_equality():
    """At equality another class can tie with the true one, which is then only one of the highest.

    This fails only if equivalence excludes ties, as we infer. Every printed display is true.
    """
    assume(example, codes, ε <= γ / (2 * size))
    return same_class


if __name__ == "__main__":
    main()

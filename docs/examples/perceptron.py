"""The perceptron makes at most (R/γ)² mistakes (Novikoff, 1962).

Only the rounds with a mistake change the weights, so they alone are numbered: t = 0, ..., T − 1.
"""

import sympy as sp

from proofkit import assume, dot, induction, lemma, main, norm, setting

T, d = sp.symbols("T d", integer=True)
R, γ = sp.symbols("R γ", positive=True)
x = sp.IndexedBase("x", shape=(T, d))
y = sp.IndexedBase("y", shape=(T,))
w = sp.IndexedBase("w", shape=(T + 1, d))
u = sp.IndexedBase("u", shape=(d,))


@setting("T mistakes on data of radius R that u separates with margin γ")
def run():
    assume(norm(u) == 1, all(y[t] == 1 or y[t] == -1 for t in range(T)))
    assume(all(norm(x[t]) <= R for t in range(T)))
    assume(all(y[t] * dot(u, x[t]) >= γ for t in range(T)))
    assume(all(w[0, j] == 0 for j in range(d)))
    assume(all(y[t] * dot(w[t], x[t]) <= 0 for t in range(T)))
    assume(all(w[t + 1] == w[t] + y[t] * x[t] for t in range(T)))


@lemma("Lemma 1")
def progress():
    assume(run)
    for t in range(T):
        assert dot(u, w[t + 1]) == dot(u, w[t]) + y[t] * dot(u, x[t]) >= dot(u, w[t]) + γ
    induction(dot(u, w[t]) >= t * γ for t in range(T + 1))
    return dot(u, w[T]) >= T * γ


@lemma("Lemma 2")
def growth():
    assume(run)
    for t in range(T):
        assert (
            norm(w[t + 1]) ** 2
            == norm(w[t]) ** 2 + 2 * y[t] * dot(w[t], x[t]) + norm(x[t]) ** 2
            <= norm(w[t]) ** 2 + R**2
        )
    induction(norm(w[t]) ** 2 <= t * R**2 for t in range(T + 1))
    return norm(w[T]) ** 2 <= T * R**2


@lemma("Theorem 1")
def mistake_bound():
    assume(run)
    progress()
    growth()
    assert T * γ <= dot(u, w[T]) <= norm(u) * norm(w[T]) <= sp.sqrt(T) * R
    return T <= (R / γ) ** 2


if __name__ == "__main__":
    main()

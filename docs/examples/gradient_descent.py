"""Gradient descent on a convex, L-smooth f has f(x[T]) − f(z) ≤ L‖x[0] − z‖²/(2T), for every z."""

import sympy as sp

from proofkit import assume, convex, definition, dot, grad, induction, lemma, main, norm, setting, smooth

T, d = sp.symbols("T d", integer=True)
L = sp.Symbol("L", positive=True)
f = sp.Function("f")
x = sp.IndexedBase("x", shape=(T + 1, d))
z = sp.IndexedBase("z", shape=(d,))


@setting("T steps of size 1/L on a convex, L-smooth function")
def run():
    assume(all(x[t + 1] == x[t] - grad(f, x[t]) / L for t in range(T)))
    assume(convex(f), smooth(f, L))


@definition
def Φ(t):
    return t * (f(x[t]) - f(z)) + L / 2 * norm(x[t] - z) ** 2


@lemma("Lemma 1")
def descent():
    assume(run)
    return all(f(x[t + 1]) <= f(x[t]) - norm(grad(f, x[t])) ** 2 / (2 * L) for t in range(T))


@lemma("Lemma 2")
def progress():
    assume(run)
    descent()
    for t in range(T):
        assert (
            f(x[t + 1]) - f(z)
            <= dot(grad(f, x[t]), x[t] - z) - norm(grad(f, x[t])) ** 2 / (2 * L)
            == L / 2 * (norm(x[t] - z) ** 2 - norm(x[t + 1] - z) ** 2)
        )


@lemma("Theorem 1")
def rate():
    assume(run, T >= 1)
    descent()
    progress()
    induction(Φ(t) <= Φ(0) for t in range(T + 1))
    return f(x[T]) - f(z) <= L * norm(x[0] - z) ** 2 / (2 * T)


if __name__ == "__main__":
    main()

"""Nesterov's method on a convex, L-smooth f has f(x[T]) − f(z) ≤ 2L‖x[0] − z‖²/(T + 1)², for every z.

It has three sequences: the iterates x, the points y at which the gradient is taken, and v, which runs ahead.
"""

import sympy as sp

from proofkit import assume, convex, definition, dot, grad, induction, lemma, main, norm, setting, smooth

T, d = sp.symbols("T d", integer=True)
L = sp.Symbol("L", positive=True)
f = sp.Function("f")
x, y, v = (sp.IndexedBase(name, shape=(T + 1, d)) for name in "xyv")
λ = sp.IndexedBase("λ", shape=(T + 1,))
z = sp.IndexedBase("z", shape=(d,))


@setting("the weights of Nesterov's method")
def weights():
    assume(λ[0] == 0, all(λ[t + 1] == (1 + sp.sqrt(1 + 4 * λ[t] ** 2)) / 2 for t in range(T)))


@setting("T steps of Nesterov's method on a convex, L-smooth function")
def run():
    assume(weights, v[0] == x[0])
    assume(all(y[t] == x[t] + (v[t] - x[t]) / λ[t + 1] for t in range(T)))
    assume(all(x[t + 1] == y[t] - grad(f, y[t]) / L for t in range(T)))
    assume(all(v[t + 1] == v[t] - λ[t + 1] / L * grad(f, y[t]) for t in range(T)))
    assume(convex(f), smooth(f, L))


@definition
def Φ(t):
    return λ[t] ** 2 * (f(x[t]) - f(z)) + L / 2 * norm(v[t] - z) ** 2


@lemma("Lemma 1")
def growth():
    assume(weights)
    assert all(λ[t + 1] ** 2 - λ[t + 1] == λ[t] ** 2 and λ[t + 1] >= 1 for t in range(T))
    assert all(λ[t + 1] >= λ[t] + 1 / 2 for t in range(T))
    induction(λ[t] >= (t + 1) / 2 for t in range(1, T + 1))


@lemma("Lemma 2")
def potential():
    assume(run)
    growth()
    for t in range(T):
        g = grad(f, y[t])
        assert f(x[t + 1]) - f(x[t]) <= dot(g, y[t] - x[t]) - norm(g) ** 2 / (2 * L)
        assert f(x[t + 1]) - f(z) <= dot(g, y[t] - z) - norm(g) ** 2 / (2 * L)
        assert Φ(t + 1) <= Φ(t)
    induction(Φ(t) <= Φ(0) for t in range(T + 1))
    return Φ(T) <= Φ(0)


@lemma("Theorem 1")
def rate():
    assume(run, T >= 1)
    growth()
    potential()
    assert λ[T] ** 2 * (f(x[T]) - f(z)) <= Φ(T) <= Φ(0) == L / 2 * norm(x[0] - z) ** 2
    return f(x[T]) - f(z) <= 2 * L * norm(x[0] - z) ** 2 / (T + 1) ** 2


if __name__ == "__main__":
    main()

"""The elliptical potential lemma, on which the regret bounds of linear bandits rest.

V[t] is λI plus the outer products of the first t actions, and each action is measured in the norm of V[t]⁻¹.
"""

import sympy as sp

from proofkit import (
    assume,
    definition,
    det,
    dot,
    eye,
    induction,
    inv,
    lemma,
    main,
    norm,
    outer,
    pd,
    setting,
    trace,
)

T, d = sp.symbols("T d", integer=True)
L, λ = sp.symbols("L λ", positive=True)
x = sp.IndexedBase("x", shape=(T, d))
V = sp.IndexedBase("V", shape=(T + 1, d, d))


@definition
def width(t):
    return dot(x[t], inv(V[t]) @ x[t])


@setting("the regularised design matrices of T actions")
def design():
    assume(d >= 1, V[0] == λ * eye(d))
    assume(all(V[t + 1] == V[t] + outer(x[t], x[t]) for t in range(T)))


@lemma("Lemma 1")
def definite():
    assume(design)
    return all(pd(V[t]) for t in range(T + 1))


@lemma("Lemma 2")
def potential():
    assume(design)
    definite()
    for t in range(T):
        assert width(t) >= 0
        assert det(V[t]) > 0
        assert det(V[t + 1]) == det(V[t]) * (1 + width(t))
        assert (
            sp.Min(1, width(t))
            <= 2 * sp.log(1 + width(t))
            == 2 * sp.log(det(V[t + 1])) - 2 * sp.log(det(V[t]))
        )
    assert det(V[0]) == λ**d
    assert sum(sp.Min(1, width(t)) for t in range(T)) <= 2 * sp.log(det(V[T])) - 2 * sp.log(det(V[0]))
    return sum(sp.Min(1, width(t)) for t in range(T)) <= 2 * sp.log(det(V[T])) - 2 * d * sp.log(λ)


@lemma("Lemma 3")
def volume():
    assume(design, all(norm(x[t]) <= L for t in range(T)))
    definite()
    for t in range(T):
        assert trace(V[t + 1]) == trace(V[t]) + norm(x[t]) ** 2 <= trace(V[t]) + L**2
    assert trace(V[0]) == d * λ
    induction(trace(V[t]) <= d * λ + t * L**2 for t in range(T + 1))
    assert 0 <= trace(V[T]) / d <= λ + T * L**2 / d
    assert det(V[T]) <= (trace(V[T]) / d) ** d <= (λ + T * L**2 / d) ** d
    return sp.log(det(V[T])) <= d * sp.log(λ + T * L**2 / d)


@lemma("Theorem 1")
def elliptical_potential():
    assume(design, all(norm(x[t]) <= L for t in range(T)))
    potential()
    volume()
    assert sp.log(λ + T * L**2 / d) - sp.log(λ) == sp.log(1 + T * L**2 / (d * λ))
    return sum(sp.Min(1, width(t)) for t in range(T)) <= 2 * d * sp.log(1 + T * L**2 / (d * λ))


if __name__ == "__main__":
    main()

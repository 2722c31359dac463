"""Stochastic gradient descent on a smooth function: the mean squared gradient falls as 1/√T."""

import sympy as sp

from proofkit import (
    E,
    arrays,
    assume,
    declare,
    definition,
    dot,
    grad,
    induction,
    lemma,
    main,
    measurable,
    norm,
    setting,
    smooth,
)

T, d, t = sp.symbols("T d t", integer=True)
η, L = sp.symbols("η L", positive=True)
σ, low = sp.symbols("σ low", real=True)
f = declare("f", "real[d] -> real")
x = declare("x", "random real[T + 1][d]")  # the iterates
g = declare("g", "random real[T][d]")  # the stochastic gradients
F = declare("F", "sigma[T + 1]")  # what is known at each time


@definition
def slope(t):
    return grad(f, x[t])


@setting("the objective")
def objective():
    assume(smooth(f, L), all(f(u) >= low for u in arrays(d)))


@setting("stochastic gradient descent")
def descent():
    assume(η * L <= 1, all(x[t + 1] == x[t] - η * g[t] for t in range(T)))
    assume(
        all(F[t] <= F[t + 1] and measurable(g[t], F[t + 1]) for t in range(T)), T >= 1, measurable(x[0], F[0])
    )
    assume(all(E(g[t], given=F[t]) == slope(t) for t in range(T)))
    assume(all(E(norm(g[t] - slope(t)) ** 2, given=F[t]) <= σ**2 for t in range(T)))


@lemma("Lemma 1")
def adapted():
    """Each iterate is known when its gradient is drawn."""
    assume(objective, descent)
    induction(measurable(x[t], F[t]) for t in range(T + 1))
    return all(measurable(x[t], F[t]) for t in range(T))


@lemma("Lemma 2")
def one_step():
    assume(objective, descent, t in range(T))
    adapted()
    assert E(dot(slope(t), g[t])) == E(norm(slope(t)) ** 2)
    assert E(norm(g[t]) ** 2) <= E(norm(slope(t)) ** 2) + σ**2
    return (
        E(f(x[t + 1]))
        <= E(f(x[t])) - η * E(dot(slope(t), g[t])) + L * η**2 / 2 * E(norm(g[t]) ** 2)
        <= E(f(x[t])) - η / 2 * E(norm(slope(t)) ** 2) + L * η**2 * σ**2 / 2
    )


@definition
def mean_slope():
    return sum(E(norm(slope(t)) ** 2) for t in range(T)) / T


@lemma("Theorem 1")
def convergence():
    assume(objective, descent)
    for s in range(T):
        one_step(t=s)
    assert E(f(x[T])) >= low
    return mean_slope <= 2 * (E(f(x[0])) - low) / (η * T) + L * η * σ**2


@lemma("Corollary 1")
def rate():
    assume(objective, descent, η == 1 / (L * sp.sqrt(T)))
    convergence()
    gap = E(f(x[0])) - low
    assert 1 / (η * T) == L / sp.sqrt(T) and L * η == 1 / sp.sqrt(T)
    return mean_slope <= 2 * gap / (η * T) + L * η * σ**2 == (2 * L * gap + σ**2) / sp.sqrt(T)


if __name__ == "__main__":
    main()

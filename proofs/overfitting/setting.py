"""The setting of appendix A.2: a ReLU network on the line, two of whose neurons are perturbed."""

import sympy as sp

from proofkit import assume, definition, norm, relu, setting

n, j1, j2 = sp.symbols("n j1 j2", integer=True)
x, δ = sp.symbols("x delta", real=True)
v = sp.IndexedBase("v", shape=(n,))
w = sp.IndexedBase("w", shape=(n,))
b = sp.IndexedBase("b", shape=(n,))


@definition
def J():
    return range(n)


@definition
def N(v, w, b):
    """The output at x."""
    return sum(v[j] * relu(w[j] * x + b[j]) for j in J)


@definition("‖θ‖²")
def size(v, w, b):
    return norm(v) ** 2 + norm(w) ** 2 + norm(b) ** 2


@definition
def t(j):
    """The kink of neuron j."""
    return -b[j] / w[j]


@definition
def changed(old, first, second):
    """A vector of parameters with new entries for the neurons j₁ and j₂."""
    return [first if j == j1 else second if j == j2 else old[j] for j in J]


@setting("two neurons that face right")
def two_neurons():
    assume(j1 in J, j2 in J, j1 != j2, w[j1] > 0, w[j2] > 0)

"""Two-layer networks of rectifiers and of threshold units, on inputs from all of ℝᵈ."""

import sympy as sp

from proofkit import *

n, m, d = sp.symbols("n m d", integer=True)
x = sp.IndexedBase("x", shape=(d,))

# A rectifier network with n hidden units. Of an output weight only the sign σ is kept.
u = sp.IndexedBase("u", shape=(n, d))
b = sp.IndexedBase("b", shape=(n,))
σ = sp.IndexedBase("sigma", shape=(n,))
w0 = sp.Symbol("w0", real=True)


@definition
def sgn(value):
    """Unlike sympy's `sign`, it is +1 at 0."""
    return 1 if value >= 0 else -1


@definition
def P():
    return {k for k in range(n) if σ[k] > 0}


@definition
def N():
    return {k for k in range(n) if σ[k] <= 0}


@definition
def a(k, x):
    return dot(u[k], x) + b[k]


@definition
def f(x):
    return w0 + sum(relu(a(k, x)) for k in P) - sum(relu(a(k, x)) for k in N)


@definition
def y(x):
    """Eq. (3), inferred from its use in the proof of Lemma 2."""
    return sgn(f(x))


# A threshold network with m hidden units.
v = sp.IndexedBase("v", shape=(m, d))
c = sp.IndexedBase("c", shape=(m,))
w = sp.IndexedBase("w", shape=(m,))
c0 = sp.Symbol("c0", real=True)

describe(
    {
        n: "the number of rectifiers",
        m: "the number of threshold units",
        d: "the dimension of the input",
        x: "an input",
        u: "the matrix of the rectifiers' weights",
        b: "the vector of the rectifiers' biases",
        σ: "the vector of the rectifiers' output signs",
        w0: "the output bias of the rectifier network",
        v: "the matrix of the threshold units' weights",
        c: "the vector of the threshold units' biases",
        w: "the vector of the threshold units' output weights",
        c0: "the output bias of the threshold network",
    }
)


@definition
def threshold(m, v, c, w, c0, x):
    return sgn(c0 + sum(w[j] * sgn(dot(v[j], x) + c[j]) for j in range(m)))

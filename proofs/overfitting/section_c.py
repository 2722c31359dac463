"""The setting of appendix C: a network with no biases, tested at a uniform point of the sphere."""

import sympy as sp

from proofkit import Pr, definition, describe, dot, relu, sphere

n, m, d, k = sp.symbols("n m d k", integer=True)
v = sp.IndexedBase("v", shape=(n,))
w = sp.IndexedBase("w", shape=(n, d))

describe(
    {
        n: "the number of neurons",
        m: "the number of samples",
        d: "the dimension of the inputs",
        k: "the number of negative samples",
        v: "the vector of output weights",
        w: "the matrix of hidden weights",
    }
)


@definition
def output(v, w, x):
    return sum(v[j] * relu(dot(w[j], x)) for j in range(v.shape[0]))


@definition("L")
def error(v, w):
    """The clean label is always +1."""
    return Pr(output(v, w, x) <= 0 for x in sphere(d))

"""The setting of appendix B (inferred): noisy labels on nearly orthogonal unit vectors, and a ReLU network.

Each condition is first a property of arbitrary arrays, so that a theorem can quantify over samples and
networks, and then a setting on the symbols below.
"""

import sympy as sp

from proofkit import (
    Pr,
    assume,
    bernoulli,
    definition,
    describe,
    dot,
    iid,
    implies,
    norm,
    relu,
    setting,
    sphere,
)

from ..standard.matrices import nearly_orthogonal, unit_rows
from . import benign_points

m, d, n, i, j = sp.symbols("m d n i j", integer=True)
p, δ, ε, η, τ = sp.symbols("p delta epsilon eta tau", real=True)
x = sp.IndexedBase("x", shape=(m, d))
y = sp.IndexedBase("y", shape=(m,))
z = sp.IndexedBase("z", shape=(d,))
w = sp.IndexedBase("w", shape=(n, d))
v = sp.IndexedBase("v", shape=(n,))
b = sp.IndexedBase("b", shape=(n,))
λ = sp.IndexedBase("lambda", shape=(m,))
s = sp.IndexedBase("s", shape=(m, n))

describe(
    {
        m: "the number of examples",
        d: "the dimension of the inputs",
        n: "the number of neurons",
        v: "the vector of output weights",
        b: "the vector of biases",
        w: "the matrix of hidden weights",
        x: "the list of inputs",
        y: "the list of labels",
        λ: "the vector of KKT multipliers",
        s: "the slope of each ReLU at each example (the paper's σ′)",
        z: "a test point",
        i: "an example",
        j: "a neuron",
        p: "the chance that a label is flipped",
        δ: "the chance of failure",
        ε: "the clean error that is allowed",
        η: "a bound on the inner products of distinct examples",
        τ: "a bound on the inner products with the test point",
    }
)


@definition
def I():
    return range(m)


@definition
def I_plus():
    return {i for i in I if y[i] == 1}


@definition
def I_minus():
    return {i for i in I if y[i] == -1}


@definition
def negatives(y):
    return len({i for i in I if y[i] == -1})


@definition
def k():
    return len(I_minus)


@definition
def J():
    return range(n)


@definition
def h(j, point):
    """The input to neuron j."""
    return dot(w[j], point) + b[j]


@definition
def N(point):
    return sum(v[j] * relu(h(j, point)) for j in J)


@definition
def B():
    """The output at the origin."""
    return sum(v[j] * relu(b[j]) for j in J)


@definition
def K():
    return size(w, v, b)


@definition("‖θ‖²")
def size(w, v, b):
    return sum(norm(w[j]) ** 2 + v[j] ** 2 + b[j] ** 2 for j in J)


@definition("N")
def output(w, v, b, point):
    return sum(v[j] * relu(dot(w[j], point) + b[j]) for j in J)


@definition
def signs(u):
    return all(u[i] == 1 or u[i] == -1 for i in range(u.shape[0]))


@definition
def interpolates(x, y, w, v, b):
    return all(y[i] * output(w, v, b, x[i]) >= 1 for i in I)


@definition
def are_slopes(x, w, b, s):
    """At a kink the slope is any subgradient."""
    return (
        all(0 <= s[i, j] <= 1 for i in I for j in J)
        and all(implies(dot(w[j], x[i]) + b[j] > 0, s[i, j] == 1) for i in I for j in J)
        and all(implies(dot(w[j], x[i]) + b[j] < 0, s[i, j] == 0) for i in I for j in J)
    )


@definition
def is_stationary(x, y, w, v, b, λ, s):
    """In w and b. No proof needs stationarity in v, so this serves trained and fixed output weights alike."""
    return all(w[j] == sum(v[j] * λ[i] * s[i, j] * y[i] * x[i] for i in I) for j in J) and all(
        b[j] == sum(v[j] * λ[i] * s[i, j] * y[i] for i in I) for j in J
    )


@definition
def are_multipliers(x, y, w, v, b, λ):
    return all(λ[i] >= 0 for i in I) and all(λ[i] == 0 or y[i] * output(w, v, b, x[i]) == 1 for i in I)


@definition
def is_kkt(x, y, w, v, b, λ, s):
    return (
        interpolates(x, y, w, v, b)
        and are_slopes(x, w, b, s)
        and is_stationary(x, y, w, v, b, λ, s)
        and are_multipliers(x, y, w, v, b, λ)
    )


@definition
def radius(odds):
    """What Lemma D.1 allows an inner product, if it may be larger with a chance of 2/odds."""
    return sp.sqrt(2 * sp.log(odds) / d)


@definition
def η1():
    """The bound of Property 1 in section B.1."""
    return radius(3 * m**2 / δ)


@definition
def η2():
    """The bound of Property 1 in section B.2."""
    return radius(2 * m**2 / δ)


@definition
def is_data(x, y, η):
    return signs(y) and unit_rows(x) and nearly_orthogonal(x, η)


@definition
def points():
    return iid(m, sphere(d))


@definition
def flips():
    """An example is labelled -1 with probability p. Its clean label is always 1."""
    return iid(m, bernoulli(p))


@definition
def labelled(flipped):
    return [1 - 2 * flipped[i] for i in I]


@definition
def clean_error(w, v, b):
    return Pr(output(w, v, b, z) <= 0 for z in sphere(d))


@setting("sizes and a confidence", inferred=True)
def sizes():
    assume(m >= 1, d >= 1, 0 < δ < 1)


@setting("labels ±1", inferred=True)
def labels():
    assume(signs(y))


@setting("unit vectors with inner products of at most η", inferred=True)
def data():
    assume(labels, m >= 1, η >= 0, unit_rows(x), nearly_orthogonal(x, η))


@setting("margins of at least 1", inferred=True)
def feasible():
    assume(interpolates(x, y, w, v, b))


@setting("slopes of the ReLU")
def slopes():
    assume(are_slopes(x, w, b, s))


@setting("stationarity")
def stationary():
    assume(is_stationary(x, y, w, v, b, λ, s))


@setting("a KKT point", inferred=True)
def kkt():
    assume(feasible, slopes, stationary, are_multipliers(x, y, w, v, b, λ))


@setting("output weights ±1")
def fixed_output():
    """The paper has as many of one sign as of the other, which no proof needs."""
    assume(signs(v))


@setting("a test point with inner products of at most τ")
def distant_point():
    assume(τ >= 0, all(abs(dot(z, x[i])) <= τ for i in I))


def as_instance(point):
    shape = {m: len(point.x), d: len(point.x[0]), n: len(point.v), η: point.η}
    return shape | {x: point.x, y: point.y, w: point.w, v: point.v, b: point.b, λ: point.λ, s: point.s}


@labels.instances
@stationary.instances
@slopes.instances
@feasible.instances
def small_kkt_point(rng):
    size = int(rng.integers(1, 4))
    return as_instance(benign_points.kkt_point(size, int(rng.integers(size + 1)), tilt=int(rng.integers(2))))


def in_dimension(dimension, size, negatives):
    """Orthonormal data in a dimension that is large enough for a lemma as the paper states it."""
    point = benign_points.kkt_point(size, negatives, dimension)
    return as_instance(point) | {δ: sp.Rational(99, 100), ε: sp.Rational(99, 100), p: sp.Rational(1, 4)}

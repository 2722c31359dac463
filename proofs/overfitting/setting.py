"""The setting of appendix A: a sorted sample on the line, and a ReLU network that fits it.

Problem (1) and its KKT conditions, Eqs. (2) to (5), are in the main text, and are inferred from their use.
The problem is to minimise ‖θ‖² subject to y_i N(x_i) ≥ 1, for a network with no output bias.
"""

import sympy as sp

from proofkit import arrays, assume, definition, describe, implies, norm, reals, relu, setting

from ..standard.networks import J, N, b, h, hi, kink_in, lo, n, output, t, v, w, z  # noqa: F401
from . import kkt_points

m, i, l, r, j, j1, j2 = sp.symbols("m i l r j j1 j2", integer=True)
δ, ε = sp.symbols("delta epsilon", real=True)
x = sp.IndexedBase("x", shape=(m,))
y = sp.IndexedBase("y", shape=(m,))
λ = sp.IndexedBase("lambda", shape=(m,))
s = sp.IndexedBase("s", shape=(m, n))

describe(
    {
        m: "the number of samples",
        n: "the number of neurons",
        v: "the vector of output weights",
        b: "the vector of biases",
        w: "the vector of hidden weights",
        x: "the list of the samples' inputs",
        y: "the list of labels",
        λ: "the vector of KKT multipliers",
        s: "the slope of each ReLU at each sample",
        z: "an input",
        lo: "the left end of an interval",
        hi: "the right end of an interval",
        i: "a sample",
        l: "a sample",
        r: "a sample",
        j: "a neuron",
        j1: "the first neuron that is changed or compared",
        j2: "the second neuron that is changed or compared",
        δ: "the size of a perturbation",
        ε: "a distance",
    }
)


@definition
def I():
    return range(m)


@definition("‖θ‖²")
def size(v, w, b):
    return norm(v) ** 2 + norm(w) ** 2 + norm(b) ** 2


@definition
def with_entry(old, new):
    """A vector of parameters with a new entry for neuron j₁."""
    return [new if j == j1 else old[j] for j in J]


@definition
def changed(old, first, second):
    """A vector of parameters with new entries for the neurons j₁ and j₂."""
    return [first if j == j1 else second if j == j2 else old[j] for j in J]


@definition
def fits(v, w, b):
    return all(y[i] * output(v, w, b, x[i]) >= 1 for i in I)


@definition
def are_slopes(s):
    return all(
        0 <= s[i, j] <= 1 and implies(h(j, x[i]) > 0, s[i, j] == 1) and implies(h(j, x[i]) < 0, s[i, j] == 0)
        for i in I
        for j in J
    )


@definition
def is_stationary(λ, s):
    return (
        all(λ[i] >= 0 for i in I)
        and are_slopes(s)
        and all(w[j] == v[j] * sum(λ[i] * y[i] * s[i, j] * x[i] for i in I) for j in J)
        and all(b[j] == v[j] * sum(λ[i] * y[i] * s[i, j] for i in I) for j in J)
        and all(v[j] == sum(λ[i] * y[i] * relu(h(j, x[i])) for i in I) for j in J)
    )


@definition
def is_slack(λ):
    return all(λ[i] == 0 or y[i] * N(x[i]) == 1 for i in I)


@definition
def is_within(ε, V, W, B):
    return all(abs(V[j] - v[j]) < ε and abs(W[j] - w[j]) < ε and abs(B[j] - b[j]) < ε for j in J)


@definition
def is_least_within(ε):
    return all(
        implies(is_within(ε, V, W, B) and fits(V, W, B), size(v, w, b) <= size(V, W, B))
        for V in arrays(n)
        for W in arrays(n)
        for B in arrays(n)
    )


@definition
def is_local_minimum():
    return all(y[i] * N(x[i]) >= 1 for i in I) and any(ε > 0 and is_least_within(ε) for ε in reals)


@definition
def is_kkt(λ, s):
    return is_stationary(λ, s) and is_slack(λ)


@setting("distinct points of [0, 1] in order, with labels ±1")
def sample():
    assume(all(0 <= x[i] <= 1 for i in I), all(x[i] < x[l] for i in I for l in I if i < l))
    assume(all(y[i] == 1 or y[i] == -1 for i in I))


@setting("margins of at least 1", inferred=True)
def feasible():
    assume(all(y[i] * N(x[i]) >= 1 for i in I))


@setting("stationarity", inferred=True)
def stationary():
    assume(is_stationary(λ, s))


@setting("a KKT point", inferred=True)
def kkt():
    assume(stationary, feasible, is_slack(λ))


@setting("two neurons that face right")
def two_neurons():
    assume(j1 in J, j2 in J, j1 != j2, w[j1] > 0, w[j2] > 0)


def as_instance(point):
    values = {m: len(point.x), n: len(point.v), x: point.x, y: point.y}
    return values | {v: point.v, w: point.w, b: point.b, λ: point.λ, s: point.s}


def quarters(*labels):
    """Three samples, at 1/4, 1/2 and 3/4."""
    return {m: 3, x: [sp.Rational(k, 4) for k in (1, 2, 3)], y: list(labels)}


@stationary.instances
@feasible.instances
def two_runs(rng):
    point = kkt_points.ramp(rng)
    return as_instance(point.negated() if rng.integers(2) else point)

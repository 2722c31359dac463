"""The setting of section D: nearly orthogonal data, and a KKT point of a two-layer ReLU network."""

import sympy as sp

from proofkit import assume, definition, describe, dot, implies, norm, relu, setting

from . import kkt_points

m, d, k, i, j, r = sp.symbols("m d k i j r", integer=True)
p, c, η = sp.symbols("p c eta", real=True)
x = sp.IndexedBase("x", shape=(m, d))
y = sp.IndexedBase("y", shape=(m,))
w = sp.IndexedBase("w", shape=(k, d))
b = sp.IndexedBase("b", shape=(k,))
v = sp.IndexedBase("v", shape=(k,))
λ = sp.IndexedBase("lambda", shape=(m,))
s = sp.IndexedBase("s", shape=(m, k))

describe(
    {
        m: "the number of examples",
        d: "the dimension of the inputs",
        k: "the number of neurons",
        i: "an example",
        r: "an example",
        j: "a neuron",
        p: "a bound on the inner products of distinct examples",
        c: "a lower bound on the share of each class",
        η: "a step size",
        x: "the list of inputs",
        y: "the list of labels",
        w: "the matrix of hidden weights",
        b: "the vector of biases",
        v: "the vector of output weights",
        λ: "the vector of KKT multipliers",
        s: "the slope of each ReLU at each example (the paper's σ′)",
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
def J():
    return range(k)


@definition
def J_plus():
    return {j for j in J if v[j] >= 0}


@definition
def J_minus():
    return {j for j in J if v[j] < 0}


@definition
def h(j, point):
    """The input to neuron j."""
    return dot(w[j], point) + b[j]


@definition
def N(point):
    return sum(v[j] * relu(h(j, point)) for j in J)


@definition
def c_prime():
    return m * (p + 1) / (d + 1)


@definition
def T(j):
    """The multipliers that reach neuron j."""
    return sum(λ[l] * s[l, j] for l in I)


@definition
def A_plus(l):
    """The weight of example l in the neurons of J₊."""
    return sum(v[j] ** 2 * λ[l] * s[l, j] for j in J_plus)


@definition
def A_minus(l):
    return sum(v[j] ** 2 * λ[l] * s[l, j] for j in J_minus)


@definition
def L():
    """The lower bound of Lemma D.2."""
    return m * c / ((c * c_prime + 1) * (d + 1))


@definition
def u():
    return sum(y[l] * x[l] for l in I)


@definition
def η1():
    return (p + 1) / (d - m * p)


@definition
def η2():
    return 2 * (c * c_prime + 1) * (d + 1) / (m * c * (d - m * p))


@definition
def z():
    return (η1 + η2) * u


@setting("the size hypothesis")
def few_examples():
    assume(m >= 1, p >= 0, m <= (d + 1) / (3 * (p + 1)))


@setting("nearly orthogonal data", inferred=True)
def data():
    """Any bound p on the inner products will do; the paper takes the least."""
    assume(few_examples)
    assume(all(y[i] == 1 or y[i] == -1 for i in I))
    assume(all(norm(x[i]) ** 2 == d for i in I))
    assume(all(abs(dot(x[i], x[l])) <= p for i in I for l in I - {i}))


@setting("balanced classes", inferred=True)
def balanced():
    assume(c > 0, len(I_plus) >= c * m, len(I_minus) >= c * m)


@setting("multipliers and slopes")
def subgradients():
    assume(all(λ[i] >= 0 for i in I))
    assume(all(0 <= s[i, j] <= 1 for i in I for j in J))
    assume(all(implies(h(j, x[i]) > 0, s[i, j] == 1) for i in I for j in J))
    assume(all(implies(h(j, x[i]) < 0, s[i, j] == 0) for i in I for j in J))


@setting("Eqs. (9) and (10)")
def stationary():
    assume(subgradients)
    assume(all(w[j] == sum(λ[i] * y[i] * v[j] * s[i, j] * x[i] for i in I) for j in J))
    assume(all(b[j] == sum(λ[i] * y[i] * v[j] * s[i, j] for i in I) for j in J))


@setting("margins of at least 1")
def feasible():
    assume(all(y[i] * N(x[i]) >= 1 for i in I))


@setting("complementary slackness")
def slack():
    assume(all(λ[i] == 0 or y[i] * N(x[i]) == 1 for i in I))


@setting("margins of exactly 1")
def on_margin():
    assume(all(y[i] * N(x[i]) == 1 for i in I))


def as_instance(point):
    values = {m: len(point.x), d: len(point.x[0]), k: len(point.v), p: point.p, c: point.c}
    return values | {x: point.x, y: point.y, w: point.w, b: point.b, v: point.v, λ: point.λ, s: point.s}


@subgradients.instances
@data.instances
def separate_groups(rng):
    return as_instance(kkt_points.groups(rng))


@subgradients.instances
@data.instances
def neurons_at_kinks(rng):
    return as_instance(kkt_points.kinks(rng))


@stationary.instances
def stationary_only(rng):
    return as_instance(kkt_points.idle_example(rng) if rng.integers(2) else kkt_points.unit_outputs(rng))

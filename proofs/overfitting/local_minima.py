"""Local minima of Problem (1) are KKT points, and a test for the converse that a given network can pass."""

import sympy as sp

from proofkit import (
    arrays,
    assume,
    cited,
    consider,
    definition,
    describe,
    implies,
    lemma,
    main,
    relu,
    setting,
    suppose,
)

from .kinks import balance
from .setting import *

V, W, B = (sp.IndexedBase(name, shape=(n,)) for name in "VWB")

describe(
    {
        V: "the vector of the output weights of another network",
        W: "the vector of the hidden weights of another network",
        B: "the vector of the biases of another network",
    }
)


@cited(
    "Local minima are KKT points",
    source="Clarke 1983, Optimization and Nonsmooth Analysis, Theorem 6.1.1 (the multiplier rule)",
)
def multiplier_rule():
    """Used in section A.2. Scaling θ up raises every margin, so the constraints are qualified."""
    return implies(is_local_minimum, any(is_kkt(λ, s) for λ in arrays(m) for s in arrays(m, n)))


@definition
def has_room():
    """Moving by ε flips no neuron at any sample, unless the two have opposite signs and meet at the kink."""
    return (
        ε > 0
        and all(abs(v[j]) >= ε for j in J)
        and all(abs(h(j, x[i])) >= 2 * ε or h(j, x[i]) == 0 and y[i] * v[j] < 0 for i in I for j in J)
    )


@setting("room to move by ε")
def room():
    assume(has_room)


@setting("a network within ε")
def nearby():
    assume(is_within(ε, V, W, B))


@room.instances
def one_ramp(rng):
    point = kkt_points.zigzag(kkt_points.some_kinks(rng, 2))
    larger = [entry * sp.Rational(100001, 100000) for entry in point.v]
    return as_instance(point) | {ε: sp.Rational(1, 5000), V: larger, W: point.w, B: point.b}


@definition
def H(j, z):
    """The input to neuron j of the nearby network."""
    return W[j] * z + B[j]


@lemma("Local minima, one neuron at one sample", reconstructed=True)
def below_tangent():
    assume(are_slopes(s), room, nearby, i in I, j in J, 0 <= x[i] <= 1)
    assert abs((W[j] - w[j]) * x[i]) <= ε
    assert abs(H(j, x[i]) - h(j, x[i])) < 2 * ε
    with suppose(h(j, x[i]) != 0):
        assert relu(H(j, x[i])) == s[i, j] * H(j, x[i])
    with suppose(h(j, x[i]) == 0):
        assert y[i] * v[j] < 0 < v[j] * V[j]
        assert y[i] * V[j] < 0 and relu(H(j, x[i])) >= s[i, j] * H(j, x[i])
    return y[i] * V[j] * relu(H(j, x[i])) <= y[i] * V[j] * s[i, j] * H(j, x[i])


@lemma("Local minima, one neuron", reconstructed=True)
def earns_its_norm():
    """No nearby neuron adds more to the weighted margins than it costs."""
    assume(sample, stationary, room, nearby, j in J)
    moment = sum(λ[i] * y[i] * s[i, j] * x[i] for i in I)
    mass = sum(λ[i] * y[i] * s[i, j] for i in I)
    balance()
    assert v[j] ** 2 * (moment**2 + mass**2) == w[j] ** 2 + b[j] ** 2 == v[j] ** 2 > 0
    assert moment**2 + mass**2 == 1
    for i in I:
        below_tangent(i=i)
    squares = (W[j] - V[j] * moment) ** 2 + (B[j] - V[j] * mass) ** 2
    return (
        sum(λ[i] * y[i] * V[j] * relu(H(j, x[i])) for i in I)
        <= sum(λ[i] * y[i] * V[j] * s[i, j] * H(j, x[i]) for i in I)
        == (V[j] ** 2 * (moment**2 + mass**2) + W[j] ** 2 + B[j] ** 2 - squares) / 2
        <= (V[j] ** 2 + W[j] ** 2 + B[j] ** 2) / 2
    )


@lemma("Local minima, the multipliers add up to the norm", reconstructed=True)
def total_multiplier():
    assume(kkt)
    for j in J:
        balance(j=j)
    return (
        sum(λ[i] for i in I)
        == sum(λ[i] * y[i] * N(x[i]) for i in I)
        == sum(v[j] * sum(λ[i] * y[i] * relu(h(j, x[i])) for i in I) for j in J)
        == sum(v[j] ** 2 for j in J)
        == size(v, w, b) / 2
    )


@lemma("Local minima, no nearby network is smaller", reconstructed=True)
def none_smaller():
    assume(sample, kkt, room, nearby, fits(V, W, B))
    total_multiplier()
    for j in J:
        earns_its_norm(j=j)
    return (
        size(v, w, b) / 2
        == sum(λ[i] for i in I)
        <= sum(λ[i] * y[i] * output(V, W, B, x[i]) for i in I)
        == sum(sum(λ[i] * y[i] * V[j] * relu(H(j, x[i])) for i in I) for j in J)
        <= sum((V[j] ** 2 + W[j] ** 2 + B[j] ** 2) / 2 for j in J)
        == size(V, W, B) / 2
    )


@lemma("Local minima, a sufficient condition", reconstructed=True)
def sufficient():
    assume(sample, kkt, room)
    for V in arrays(n):
        for W in arrays(n):
            for B in arrays(n):
                with suppose(is_within(ε, V, W, B), fits(V, W, B)):
                    none_smaller(V=V, W=W, B=B)
    assert is_least_within(ε)
    consider(ε)
    return is_local_minimum


if __name__ == "__main__":
    main()

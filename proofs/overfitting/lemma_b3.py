"""Lemma B.3: a network that fits the data with a norm that grows only with the number k of negative labels.

The paper's network has a larger norm than it says, but margin to spare: scaled down, it meets the bound.
"""

import sympy as sp

from proofkit import (
    arrays,
    assume,
    consider,
    definition,
    describe,
    dot,
    erratum,
    induction,
    lemma,
    main,
    norm,
    relu,
    setting,
    suppose,
)

from .benign_setting import *

half = sp.Symbol("half", integer=True)
a, c, scale, count = sp.symbols("a c scale count", real=True)

describe({half: "n/2, rounded down"})


@definition
def u():
    return sum(x[r] for r in I_minus)


@definition
def bump(point):
    return relu(1 - dot(u, point)) - relu(dot(u, point))


@definition
def network(a, c):
    """Half of the neurons are (-au, c, a), and half are (au, -c, 0). Any that is left over is 0."""
    side = [1 if j < half else -1 if j < 2 * half else 0 for j in J]
    return [-a * side[j] * u for j in J], [c * side[j] for j in J], [a if j < half else 0 for j in J]


@definition
def factors(scale, k):
    """At scale 1 and for even n, the paper's a and c."""
    return scale * sp.sqrt(2 / (half * sp.sqrt(k))), scale * sp.sqrt(2 * sp.sqrt(k) / half)


@definition
def scaled_network(scale):
    inner, outer = factors(scale, k)
    return network(inner, outer)


@setting("two halves")
def halves():
    assume(half >= 1, 2 * half <= n)


@setting("kη ≤ 1/10")
def few_negatives():
    assume(data, k * η <= 1 / 10)


@lemma("Lemma B.3, counting neurons")
def first_neurons():
    assume(0 <= half <= n)
    induction(sum(1 for j in range(t) if j < half) == min(t, half) for t in range(n + 1))
    return sum(1 for j in J if j < half) == half


@lemma("Lemma B.3, the network")
def shape():
    assume(halves, a >= 0)
    W, V, bias = network(a, c)
    first_neurons()
    first_neurons(half=2 * half)
    up, down = a * c * relu(1 - dot(u, z)), a * c * relu(dot(u, z))
    for j in J:
        assert V[j] * relu(dot(W[j], z) + bias[j]) == (up if j < half else -down if j < 2 * half else 0)
    return (
        output(W, V, bias, z)
        == sum(up + down for j in J if j < half) - sum(down for j in J if j < 2 * half)
        == half * a * c * bump(z),
        size(W, V, bias) == half * (2 * a**2 * norm(u) ** 2 + 2 * c**2 + a**2),
    )


@lemma("Lemma B.3, a positive example")
def positive_example():
    assume(few_negatives, i in I_plus)
    for r in I_minus:
        assert r != i and abs(dot(x[r], x[i])) <= η
    assert abs(dot(u, x[i])) <= sum(abs(dot(x[r], x[i])) for r in I_minus) <= k * η
    return bump(x[i]) >= (1 - 1 / 10) - 1 / 10


@definition
def rest(i):
    return sum(dot(x[r], x[i]) for r in I_minus - {i})


@lemma("Lemma B.3, a negative example")
def negative_example():
    assume(few_negatives, i in I_minus)
    assert abs(rest(i)) <= sum(abs(dot(x[r], x[i])) for r in I_minus - {i}) <= (k - 1) * η
    assert dot(u, x[i]) == 1 + rest(i)
    return (
        dot(u, x[i]) <= 11 / 10,
        bump(x[i])
        == relu(-rest(i)) - relu(1 + rest(i))
        <= relu((k - 1) * η) - relu(1 - (k - 1) * η)
        <= 1 / 10 - (1 - 1 / 10),
    )


@erratum(
    "Lemma B.3, a negative example as printed",
    repair=negative_example,
    affects=["Lemma B.3"],
    severity="slip",
)
def negative_example_as_printed():
    """The first ReLU has the wrong sign, which makes it 0. The paper's next line has the right value."""
    assume(few_negatives, i in I_minus)
    return relu(-rest(i)) - relu(1 + rest(i)) <= relu(-(k - 1) * η) - relu(1 - (k - 1) * η)


@negative_example_as_printed.instances
def obtuse_pair(rng):
    sine, cosine = sp.Rational(99, 4901), sp.Rational(4900, 4901)
    return {m: 2, d: 2, x: [[1, 0], [-sine, cosine]], y: [-1, -1], η: sine, i: 0}


@lemma("Lemma B.3, the sum of the negative examples")
def sum_of_negatives():
    assume(few_negatives)
    for i in I_minus:
        negative_example(i=i)
    return norm(u) ** 2 == sum(dot(u, x[i]) for i in I_minus) <= 11 / 10 * k


@lemma("Lemma B.3, the weights")
def weights():
    assume(half >= 1, count >= 1, scale >= 0)
    inner, outer = factors(scale, count)
    return (
        inner >= 0,
        half * inner * outer == 2 * scale**2,
        half * (2 * inner**2 * 11 / 10 * count + 2 * outer**2 + inner**2)
        == scale**2 * (44 / 10 * sp.sqrt(count) + 4 * sp.sqrt(count) + 2 / sp.sqrt(count))
        <= scale**2 * 52 / 5 * sp.sqrt(count),
    )


@lemma("Lemma B.3, margin")
def margin():
    assume(few_negatives, halves, k >= 1, scale >= 0, scale**2 >= 5 / 8)
    inner, outer = factors(scale, k)
    W, V, bias = scaled_network(scale)
    weights(count=k)
    for i in I:
        shape(a=inner, c=outer, z=x[i])
        with suppose(y[i] == 1):
            positive_example(i=i)
        with suppose(y[i] == -1):
            negative_example(i=i)
        assert y[i] * bump(x[i]) >= 4 / 5
        assert output(W, V, bias, x[i]) == half * inner * outer * bump(x[i]) == 2 * scale**2 * bump(x[i])
        assert y[i] * output(W, V, bias, x[i]) == 2 * scale**2 * y[i] * bump(x[i]) >= 1
    return interpolates(x, y, W, V, bias)


@lemma("Lemma B.3, norm")
def small_norm():
    assume(few_negatives, halves, k >= 1, scale >= 0)
    inner, outer = factors(scale, k)
    W, V, bias = scaled_network(scale)
    weights(count=k)
    shape(a=inner, c=outer, z=u)
    sum_of_negatives()
    return (
        size(W, V, bias)
        == half * (2 * inner**2 * norm(u) ** 2 + 2 * outer**2 + inner**2)
        <= half * (2 * inner**2 * 11 / 10 * k + 2 * outer**2 + inner**2)
        <= scale**2 * 52 / 5 * sp.sqrt(k)
    )


@definition
def some_network_within(bound):
    return any(
        interpolates(x, y, W, V, bias) and size(W, V, bias) <= bound
        for W in arrays(n, d)
        for V in arrays(n)
        for bias in arrays(n)
    )


@lemma("Lemma B.3, scaled down", reconstructed=True)
def scaled_down():
    assume(few_negatives, halves, k >= 1)
    margin(scale=sp.sqrt(5 / 8))
    small_norm(scale=sp.sqrt(5 / 8))
    W, V, bias = scaled_network(sp.sqrt(5 / 8))
    consider(W, V, bias)
    assert size(W, V, bias) <= 13 / 2 * sp.sqrt(k)
    return some_network_within(13 / 2 * sp.sqrt(k))


@lemma("Lemma B.3, with no negative label", reconstructed=True)
def constant_network():
    assume(labels, n >= 1, k == 0)
    W, V = [[0 for t in range(d)] for j in J], [1 if j == 0 else 0 for j in J]
    consider(W, V)
    assert all(y[i] == 1 for i in I)
    assert interpolates(x, y, W, V, V) and size(W, V, V) == 2
    return some_network_within(2)


@lemma("Lemma B.3, for any small η")
def interpolant():
    assume(few_negatives, n >= 2)
    with suppose(k >= 1):
        scaled_down(half=sp.floor(n / 2))
        assert 13 / 2 * sp.sqrt(k) <= 9 * sp.sqrt(max(k, 1))
        assert some_network_within(9 * sp.sqrt(max(k, 1)))
    with suppose(k == 0):
        constant_network()
        assert 2 <= 9 * sp.sqrt(max(k, 1))
        assert some_network_within(9 * sp.sqrt(max(k, 1)))
    return some_network_within(9 * sp.sqrt(max(k, 1)))


@setting("d ≥ 50m² log(3m²/δ)")
def high_dimension():
    assume(sizes, d >= 50 * m**2 * sp.log(3 * m**2 / δ))


@lemma("Lemma B.3, the dimension")
def dimension():
    assume(high_dimension)
    return η1 >= 0, m * η1 <= 1 / 5


@setting("Properties 1 and 3, with p ≤ 1/4")
def good_sample():
    assume(high_dimension, p <= 1 / 4, is_data(x, y, η1), k <= 3 * p * m / 2)


@good_sample.instances
def one_negative_label(rng):
    return in_dimension(1488, 3, 1)


@lemma(
    "Lemma B.3",
    repaired="There are two neurons or more, and the number of negative labels counts as 1 if it is 0.",
)
def cheap_interpolant():
    assume(good_sample, n >= 2)
    dimension()
    assert k <= m / 2
    assert k * η1 <= m / 2 * η1 <= 1 / 10
    interpolant(η=η1)
    return some_network_within(9 * sp.sqrt(max(k, 1)))


@erratum("Lemma B.3, norm as printed", repair=scaled_down, affects=["Lemma B.3"], severity="slip")
def norm_as_printed():
    """The squares of the output weights add up to 4√k, not 2√k, and the total can exceed 9√k."""
    assume(good_sample, halves, n == 2 * half, k >= 1)
    W, V, bias = scaled_network(1)
    return size(W, V, bias) <= 9 * sp.sqrt(k)


@lemma("Lemma B.3, with one neuron", reconstructed=True)
def one_neuron():
    """It cannot fit both labels, so the lemma needs n ≥ 2."""
    assume(labels, feasible, m >= 1, n == 1)
    for i in I:
        assert 1 <= y[i] * N(x[i]) == y[i] * v[0] * relu(h(0, x[i]))
        assert y[i] * v[0] > 0
    return all(y[i] == y[0] for i in I)


@one_neuron.instances
def one_example(rng):
    return as_instance(benign_points.one_neuron(1))


@lemma("Lemma B.3, a network that fits is not 0", reconstructed=True)
def positive_norm():
    assume(feasible, m >= 1)
    with suppose(K <= 0):
        for j in J:
            assert v[j] ** 2 <= norm(v) ** 2 <= K
            assert v[j] == 0
        assert 1 <= y[0] * N(x[0]) == 0
    return K > 0


@erratum("Lemma B.3, as printed", repair=cheap_interpolant, affects=["Theorem 4.1"], severity="slip")
def as_printed():
    """Property 3 allows k = 0. The paper's weights then divide by 0, and no others meet the bound."""
    assume(good_sample, n >= 2)
    for W in arrays(n, d):
        for V in arrays(n):
            for bias in arrays(n):
                with suppose(interpolates(x, y, W, V, bias)):
                    positive_norm(w=W, v=V, b=bias)
    assert not some_network_within(0)
    return some_network_within(9 * sp.sqrt(k))


@as_printed.instances
def no_negative_label(rng):
    return in_dimension(56, 1, 0)


if __name__ == "__main__":
    main()

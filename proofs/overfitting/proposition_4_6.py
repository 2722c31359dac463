"""Proposition 4.6: on orthonormal samples, some KKT point errs nearly half of the time.

The first k labels are negative. Neuron j < k belongs to sample j, and neuron k to all the positive ones.
"""

import sympy as sp

from proofkit import (
    Pr,
    arrays,
    assume,
    definition,
    describe,
    dot,
    implies,
    induction,
    lemma,
    main,
    relu,
    setting,
    sphere,
    suppose,
)

from .proposition_4_4 import half_space
from .section_c import d, error, k, m, output

x = sp.IndexedBase("x", shape=(m, d))
a = sp.Symbol("a", real=True)

describe({x: "the list of inputs", a: "the scale of the positive neuron"})


@definition
def y(i):
    return -1 if i < k else 1


@definition
def positives():
    return sum(x[i] for i in range(m) if i >= k)


@definition
def V(a):
    """The paper has a = 1."""
    return [-1 if j < k else a for j in range(k + 1)]


@definition
def W(a):
    return [x[j] if j < k else positives / a for j in range(k + 1)]


@definition
def gain(j):
    return 1 if j < k else 1 / a


@definition
def multipliers(a):
    return [1 if i < k else 1 / a**2 for i in range(m)]


@definition
def slopes():
    return [[1 if (i == j if j < k else i >= k) else 0 for j in range(k + 1)] for i in range(m)]


@definition
def on_margin(v, w):
    return all(y(i) * output(v, w, x[i]) == 1 for i in range(m))


@definition
def are_slopes(w, s):
    return all(
        0 <= s[i, j] <= 1
        and implies(dot(w[j], x[i]) > 0, s[i, j] == 1)
        and implies(dot(w[j], x[i]) < 0, s[i, j] == 0)
        for i in range(m)
        for j in range(k + 1)
    )


@definition
def is_stationary_in_w(v, w, λ, s):
    return all(w[j] == v[j] * sum(λ[i] * y(i) * s[i, j] * x[i] for i in range(m)) for j in range(k + 1))


@definition
def is_stationary_in_v(v, w, λ):
    return all(v[j] == sum(λ[i] * y(i) * relu(dot(w[j], x[i])) for i in range(m)) for j in range(k + 1))


@setting("orthonormal samples, the first k of them negative", inferred=True)
def orthonormal():
    assume(
        d >= 1, 0 <= k < m, all(dot(x[i], x[l]) == (1 if i == l else 0) for i in range(m) for l in range(m))
    )


@orthonormal.instances
def axes(rng):
    size = int(rng.integers(2, 5))
    return {m: size, d: size, k: int(rng.integers(size)), x: sp.eye(size)}


@lemma("Proposition 4.6, the inputs of the neurons")
def inputs():
    assume(orthonormal, a > 0)
    for i in range(m):
        assert (
            dot(positives, x[i]) == sum(dot(x[l], x[i]) for l in range(m) if l >= k) == (1 if i >= k else 0)
        )
    return all(dot(W(a)[j], x[i]) == slopes[i, j] * gain(j) for i in range(m) for j in range(k + 1))


@lemma("Proposition 4.6, the outputs of the neurons")
def outputs():
    assume(orthonormal, a > 0)
    inputs()
    return (
        all(relu(dot(W(a)[j], x[i])) == slopes[i, j] * gain(j) for i in range(m) for j in range(k + 1)),
        are_slopes(W(a), slopes),
    )


@lemma("Proposition 4.6, the margins")
def margins():
    assume(orthonormal, a > 0)
    outputs()
    for i in range(m):
        assert output(V(a), W(a), x[i]) == sum(V(a)[j] * slopes[i, j] * gain(j) for j in range(k + 1)) == y(i)
    return on_margin(V(a), W(a))


@lemma("Proposition 4.6, stationarity in w")
def combinations():
    assume(orthonormal, a > 0)
    return is_stationary_in_w(V(a), W(a), multipliers(a), slopes)


@lemma("Proposition 4.6, stationarity in v", reconstructed=True)
def balanced():
    """This needs the positive neuron to be rescaled, which leaves the function as it is."""
    assume(orthonormal, a > 0, a**4 == m - k)

    def weight(i):
        return multipliers(a)[i] * y(i)

    def pull(u):
        return sum(weight(i) * relu(dot(u, x[i])) for i in range(m))

    for i in range(m):
        assert (
            dot(positives, x[i]) == sum(dot(x[l], x[i]) for l in range(m) if l >= k) == (1 if i >= k else 0)
        )
        assert weight(i) * relu(dot(positives / a, x[i])) == (1 / a**3 if i >= k else 0)
        for j in range(k):
            assert weight(i) * relu(dot(x[j], x[i])) == (-1 if i == j else 0)
    induction(len({i for i in range(r) if i >= k}) == relu(r - k) for r in range(m + 1))
    assert len({i for i in range(m) if i >= k}) == m - k
    assert pull(positives / a) == sum(1 / a**3 for i in range(m) if i >= k) == (m - k) / a**3 == a
    for j in range(k + 1):
        with suppose(j < k):
            assert pull(W(a)[j]) == pull(x[j]) == -1
        with suppose(j == k):
            assert pull(W(a)[j]) == pull(positives / a) == a
    return is_stationary_in_v(V(a), W(a), multipliers(a))


@lemma("Proposition 4.6, the error")
def errs():
    assume(orthonormal, a > 0)
    half_space(u=W(a)[k])
    for z in arrays(d):
        with suppose(dot(W(a)[k], z) <= 0):
            assert output(V(a), W(a), z) <= 0
    return error(V(a), W(a)) >= Pr(dot(W(a)[k], z) <= 0 for z in sphere(d)) >= 1 / 2


@lemma("Proposition 4.6", inferred=True, reconstructed=True)
def bad_kkt_point():
    """The printed point, with the output weights fixed as in section B.2.

    The paper subtracts the chance that the negative neurons are silent, which the error counts too.
    """
    assume(orthonormal)
    margins(a=1)
    outputs(a=1)
    combinations(a=1)
    errs(a=1)
    return (
        on_margin(V(1), W(1)),
        all(multipliers(1)[i] == 1 for i in range(m)),
        are_slopes(W(1), slopes),
        is_stationary_in_w(V(1), W(1), multipliers(1), slopes),
        error(V(1), W(1)) >= 1 / 2 >= 1 / 2 - 1 / 2**k,
    )


@lemma("Proposition 4.6, with trained output weights", reconstructed=True)
def also_if_trained():
    """The appendix does not say whether v is trained here. If it is, the same function serves, rescaled."""
    assume(orthonormal)
    root = sp.sqrt(sp.sqrt(m - k))
    v, w, λ = V(root), W(root), multipliers(root)
    assert root > 0 and root**4 == m - k
    margins(a=root)
    outputs(a=root)
    combinations(a=root)
    balanced(a=root)
    errs(a=root)
    return (
        on_margin(v, w),
        all(λ[i] >= 0 for i in range(m)),
        are_slopes(w, slopes),
        is_stationary_in_w(v, w, λ, slopes),
        is_stationary_in_v(v, w, λ),
        error(v, w) >= 1 / 2 >= 1 / 2 - 1 / 2**k,
    )


if __name__ == "__main__":
    main()

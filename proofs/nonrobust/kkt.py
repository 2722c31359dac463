"""The KKT conditions of the maximum-margin problem, and Eqs. (9) to (11) from them.

The problem (inferred) is to minimise ‖θ‖²/2 subject to y_i N(x_i) ≥ 1. Stationarity in v is left
out, since no proof uses it; a KKT point meets all that is assumed here.
"""

import sympy as sp

from proofkit import assume, definition, describe, dot, erratum, lemma, main, norm, relu, setting

from .setting import I, J, b, d, data, feasible, h, p, r, s, slack, stationary, subgradients, v, w, x, y, λ

at, to, slope = sp.symbols("at to slope", real=True)

describe({at: "an input to the ReLU", to: "any other input", slope: "the slope that is taken for the ReLU"})


@lemma("Eq. (9), slope")
def slope_is_subgradient():
    assume(slope == 1 if at > 0 else slope == 0 if at < 0 else 0 <= slope <= 1)
    return relu(to) >= relu(at) + slope * (to - at), relu(at) == slope * at


@erratum(
    "Eq. (9), slope as printed", repair=slope_is_subgradient, affects=["Eq. (9)", "Eq. (10)"], severity="slip"
)
def slope_as_printed():
    """With the usual sign function the slope -1 is no subgradient. The proofs use the slope 0 there."""
    assume(at != 0)
    return relu(to) >= relu(at) + sp.sign(at) * (to - at)


@definition("ℒ")
def lagrangian():
    """By the chain rule for subgradients, each ReLU may be replaced by its tangent with slope s."""
    size = sum(norm(w[j]) ** 2 + b[j] ** 2 + v[j] ** 2 for j in J)
    return size / 2 - sum(λ[i] * (y[i] * sum(v[j] * s[i, j] * h(j, x[i]) for j in J) - 1) for i in I)


@setting("a KKT point", inferred=True)
def kkt():
    assume(subgradients, feasible, slack)
    assume(all(sp.diff(lagrangian, w[j, t]) == 0 for j in J for t in range(d)))
    assume(all(sp.diff(lagrangian, b[j]) == 0 for j in J))


@lemma("Eq. (9)")
def weights():
    assume(kkt)
    return all(w[j] == sum(λ[i] * y[i] * v[j] * s[i, j] * x[i] for i in I) for j in J)


@lemma("Eq. (10)")
def biases():
    assume(kkt)
    return all(b[j] == sum(λ[i] * y[i] * v[j] * s[i, j] for i in I) for j in J)


@definition
def pull(l, j, i):
    """What example l adds to the input of neuron j at example i."""
    return λ[l] * y[l] * v[j] * s[l, j] * (dot(x[l], x[i]) + 1)


@definition
def reach(j, i):
    return (p + 1) * sum(λ[l] * s[l, j] for l in I - {i})


@lemma("Eq. (11)")
def preactivation():
    assume(data, stationary, r in I)
    for j in J:
        assert (
            h(j, x[r])
            == sum(pull(i, j, r) for i in I)
            == sum(pull(i, j, r) for i in I - {r}) + λ[r] * y[r] * v[j] * s[r, j] * (d + 1)
        )
    return all(
        h(j, x[r]) == sum(pull(i, j, r) for i in I - {r}) + λ[r] * y[r] * v[j] * s[r, j] * (d + 1) for j in J
    )


@lemma("Eq. (11), the other examples")
def others():
    """The estimate that the proofs of Lemmas D.1 to D.3 all make."""
    assume(data, stationary, r in I)
    return all(abs(sum(pull(i, j, r) for i in I - {r})) <= abs(v[j]) * reach(j, r) for j in J)


if __name__ == "__main__":
    main()

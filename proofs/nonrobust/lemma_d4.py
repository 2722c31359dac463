"""Lemma D.4: each neuron's weights line up with the direction u."""

from proofkit import assume, dot, implies, lemma, main

from .setting import I, J, J_minus, J_plus, d, data, j, m, p, s, stationary, u, v, w, x, y, λ


@lemma("Lemma D.4, expansion")
def expansion():
    assume(data, stationary, j in J)
    return (
        dot(w[j], u)
        == sum(λ[i] * y[i] * v[j] * s[i, j] * dot(x[i], u) for i in I)
        == sum(
            λ[i]
            * v[j]
            * s[i, j]
            * (y[i] ** 2 * dot(x[i], x[i]) + sum(y[i] * y[l] * dot(x[i], x[l]) for l in I - {i}))
            for i in I
        )
    )


@lemma("Lemma D.4")
def alignment():
    assume(data, stationary, j in J)
    expansion()
    worst = sum(λ[i] * v[j] * s[i, j] * (d + sum(-p for l in I - {i})) for i in I)
    bound = sum(v[j] * λ[i] * s[i, j] * (d - m * p) for i in I)
    return (
        implies(j in J_plus, dot(w[j], u) >= worst >= bound),
        implies(j in J_minus, dot(w[j], u) <= worst <= bound),
    )


if __name__ == "__main__":
    main()

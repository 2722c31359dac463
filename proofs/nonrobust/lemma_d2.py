"""Lemma D.2: the neurons of each sign carry a total weight of at least L."""

from proofkit import assume, choose, definition, lemma, main, relu, suppose

from .kkt import others, preactivation, pull, reach
from .setting import *


@definition
def γ():
    return 1 / (c * c_prime + 1)


@definition
def from_others(i):
    return (p + 1) * sum(A_plus(l) for l in I - {i})


@lemma("Eq. (15), or Eq. (16)")
def dichotomy():
    assume(data, stationary, feasible, c > 0, i in I_plus)
    preactivation(r=i)
    others(r=i)
    assert (
        1
        <= N(x[i])
        <= sum(v[j] * relu(h(j, x[i])) for j in J_plus)
        <= sum(
            v[j] * (relu(sum(pull(l, j, i) for l in I - {i})) + λ[i] * v[j] * s[i, j] * (d + 1))
            for j in J_plus
        )
        <= sum(v[j] * (v[j] * reach(j, i) + λ[i] * v[j] * s[i, j] * (d + 1)) for j in J_plus)
        == from_others(i) + (d + 1) * A_plus(i)
    )
    return from_others(i) >= 1 - γ or (d + 1) * A_plus(i) >= γ


@lemma("Lemma D.2, positive neurons")
def positive_mass():
    assume(data, balanced, stationary, feasible)
    mass = sum(A_plus(l) for l in I)
    with suppose(any(from_others(i) >= 1 - γ for i in I_plus)):
        i = choose(i for i in I_plus if from_others(i) >= 1 - γ)
        assert mass >= from_others(i) / (p + 1) >= (1 - γ) / (p + 1) == L
    with suppose(all(from_others(i) < 1 - γ for i in I_plus)):
        for i in I_plus:
            dichotomy(i=i)
            assert A_plus(i) >= γ / (d + 1)
        assert mass >= sum(A_plus(i) for i in I_plus) >= len(I_plus) * γ / (d + 1) >= L
    return mass >= L


@lemma("Lemma D.2")
def masses():
    assume(data, balanced, stationary, feasible)
    positive_mass()
    positive_mass(y=-y, v=-v)
    return sum(A_plus(l) for l in I) >= L, sum(A_minus(l) for l in I) >= L


if __name__ == "__main__":
    main()

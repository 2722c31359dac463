"""Lemma D.9: the perturbation z is short."""

import sympy as sp

from proofkit import assume, big_o, dot, lemma, main, norm

from .lemma_d5 import gap_positive
from .setting import I, balanced, c, c_prime, d, data, m, p, u, x, y, z, η1, η2


@lemma("Lemma D.9, direction")
def direction_norm():
    assume(data)
    return norm(u) ** 2 == sum(y[l] * y[r] * dot(x[l], x[r]) for l in I for r in I) <= m * d + m**2 * p


@lemma("Lemma D.9, chain")
def chain():
    assume(data, balanced)
    gap_positive()
    direction_norm()
    assert c <= 1 and 0 < c_prime <= 1 / 3

    def η(gap):
        return (p + 1) / gap + 2 * (c * c_prime + 1) * (d + 1) / (m * c * gap)

    return (
        norm(z) ** 2
        == (η1 + η2) ** 2 * norm(u) ** 2
        <= η(d - m * p) ** 2 * (m * d + m**2 * p)
        <= η(d - m * (p + 1)) ** 2 * (m * d + m**2 * (p + 1))
        == η(d - c_prime * (d + 1)) ** 2 * (m * d + m * c_prime * (d + 1))
        <= η((d + 1) / 2 - (d + 1) / 3) ** 2 * (m * d + m * 2 * d / 3)
        <= η((d + 1) / 6) ** 2 * (2 * m * d)
        == sp.factor(η((d + 1) / 6)) ** 2 * (2 * m * d)
        == (6 * c_prime / m + 12 * (c * c_prime + 1) / (m * c)) ** 2 * (2 * m * d)
        == ((18 * c * c_prime + 12) * sp.sqrt(2 * m * d) / (m * c)) ** 2
        <= ((6 + 12) * sp.sqrt(2 * d) / (c * sp.sqrt(m))) ** 2
        == 648 * d / (c**2 * m)
    )


@lemma("Lemma D.9")
def perturbation_norm():
    assume(data, balanced)
    chain()
    return norm(z) ** 2 <= 648 * d / (c**2 * m), big_o(norm(z), sp.sqrt(d / (c**2 * m)))


if __name__ == "__main__":
    main()

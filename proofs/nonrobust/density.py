"""Appendix B: the density of |⟨x, x′⟩| for independent uniform unit vectors, and two bounds on it."""

import sympy as sp

from proofkit import assume, definition, describe, erratum, lemma, main, suppose

d = sp.Symbol("d", integer=True)
y, base = sp.symbols("y base", real=True)

describe({d: "the dimension", y: "a value of |⟨x, x′⟩|", base: "the base of the logarithm"})

LOW_DIMENSION = "the lemma is about large d, and its proof leaves that unsaid"


@definition
def B():
    return sp.beta(1 / 2, (d - 1) / 2)


@definition("f_z²")
def square_density(y):
    """The Beta(1/2, (d - 1)/2) density, which the square z² of one coordinate has."""
    return 1 / B * y ** (-1 / 2) * (1 - y) ** ((d - 3) / 2)


@definition
def f(y):
    """The density of |⟨x, x′⟩|, as Eq. (6) prints it."""
    return 2 / B * (1 - y**2) ** ((d - 3) / 2)


@lemma("Eq. (6)")
def change_of_variable():
    """sympy takes the Beta density through the substitution, and that is set against the printed result."""
    assume(d >= 2, 0 < y < 1)
    jacobian = sp.diff(y**2, y)
    derived = sp.powdenest(square_density(y**2) * jacobian, force=True)

    assert square_density(y**2) * jacobian == derived
    assert derived == f(y)
    return square_density(y**2) * jacobian == 1 / B * y**-1 * (1 - y**2) ** ((d - 3) / 2) * 2 * y == f(y)


@lemma("Lemma 3.1, Gamma chain")
def gamma_chain():
    """Γ increases from 3/2 on, so the printed chain is right once d ≥ 5."""
    assume(d >= 5)
    ratio = sp.gamma(d / 2 - 1) / sp.gamma(d / 2)
    return (
        B
        == sp.gamma(1 / 2) * sp.gamma((d - 1) / 2) / sp.gamma(d / 2)
        >= sp.gamma(1 / 2) * ratio
        == sp.gamma(1 / 2) * sp.gammasimp(ratio)
        == sp.gamma(1 / 2) / (d / 2 - 1)
        >= 2 * sp.gamma(1 / 2) / d
        == 2 * sp.sqrt(sp.pi) / d
        >= 2 / d
    )


@lemma("Lemma 3.1, Beta bound")
def beta_bound():
    """The end of the chain holds in every dimension."""
    assume(d >= 2)
    with suppose(d >= 5):
        gamma_chain()
    with suppose(d <= 4):
        assert 2 / d <= B
    return 2 / d <= B


@erratum("Lemma 3.1, Gamma chain as printed", repair=beta_bound, severity="slip", cause=LOW_DIMENSION)
def gamma_chain_as_printed():
    """No condition on d is printed. The step is false at d = 3 and 4, and meets Γ(0) at d = 2."""
    assume(d >= 2)
    return sp.gamma(1 / 2) * sp.gamma((d - 1) / 2) / sp.gamma(d / 2) >= (
        sp.gamma(1 / 2) * sp.gamma(d / 2 - 1) / sp.gamma(d / 2)
    )


@lemma("Lemma 3.1, density bound")
def density_bound():
    assume(d >= 2, 0 < y < 1)
    beta_bound()
    return f(y) <= d * (1 - y**2) ** ((d - 3) / 2)


@lemma("Lemma 3.1, density beyond 1/2")
def beyond_one_half():
    assume(d >= 3, 1 / 2 <= y < 1)
    density_bound()
    return f(y) <= d * (1 - y**2) ** ((d - 3) / 2) <= d * (3 / 4) ** ((d - 3) / 2)


@erratum(
    "Lemma 3.1, density beyond 1/2 as printed", repair=beyond_one_half, severity="slip", cause=LOW_DIMENSION
)
def beyond_one_half_as_printed():
    """No condition on d is printed. At d = 2 the exponent is negative and the density is unbounded."""
    assume(d >= 2, 1 / 2 <= y < 1)
    return f(y) <= d * (3 / 4) ** ((d - 3) / 2)


@lemma("Lemma 3.1, density beyond log(d)/√d")
def beyond_log_over_root():
    """The paper writes both log and ln. Any base in (1, e] will do for log."""
    assume(d >= 6, 1 < base <= sp.E, sp.log(d, base) / sp.sqrt(d) <= y < 1)
    assert sp.log(d, base) >= sp.log(d) > 0
    density_bound()
    return (
        f(y)
        <= d * (1 - y**2) ** ((d - 3) / 2)
        <= d * sp.exp(-(y**2) * (d - 3) / 2)
        <= d * sp.exp(-(sp.log(d, base) ** 2) / d * (d - 3) / 2)
        <= d * sp.exp(-(sp.log(d) ** 2) / d * d / 4)
        == d * d ** (-sp.log(d) / 4)
    )


if __name__ == "__main__":
    main()

"""Python that does not mean what it seems to is refused with its line."""

import pytest

FACTORY = """
def make():
    for sign in (-1, 1):
        @lemma
        def signed():
            return sign > 0  # here
make()
"""


@pytest.mark.parametrize(
    ("outside", "claim", "message"),
    [
        ("t = int(x / x)", "t == 1", "@definition"),
        ("t = int(1e23)", "t < 10**23", "@definition"),
        ("u = 10 ^ 2\nt = 2 * u", "t == 16", "@definition"),
        ("t = sp.Rational(1, 10 ^ 2)", "t > 0.1", "@definition"),
        ("t = [x]\ndef add(items): items.append(x / x)\nadd(t)", "t[1] == 1", "@definition"),
        ("t = [x]\ndef put(items): items[0] = x / x\nput(t)", "t[0] == 1", "@definition"),
        ("ϵ, ε = sp.symbols('ϵ ε')", "ϵ == ε", "the same name to Python"),
        ("ℓ, l = sp.symbols('ell l')", "l**2 >= 0", "the same name to Python"),
        ("xn = sp.Symbol('xn', positive=True)", "xⁿ > 0", "as the name `xn`"),
        ("u = sp.Symbol('x', real=True)", "u == x", "both declared as `x`"),
        ("u, v = sp.symbols('u u')", "u == v", "both declared as `u`"),
        ("u = sp.IndexedBase('a', shape=(n,))", "u == a", "both declared as `a`"),
    ],
)
def test_an_outer_value_that_is_not_what_it_seems(write_lemma, check_lemma, outside, claim, message):
    line = write_lemma(f"return {claim}", outside).line_of("return")
    result = check_lemma(f"return {claim}", outside)
    assert result.verdict == "error" and f":{line}: " in result.notes[0] and message in result.notes[0]


@pytest.mark.parametrize(
    ("outside", "claim"),
    [
        ("u = 10**3\nt = 2 * u // 4", "t == 500"),
        ("ϵ = sp.Symbol('ϵ')", "ϵ**2 >= 0"),
        ("t = len([x])", "t == 1"),
    ],
)
def test_its_harmless_neighbour(check_lemma, outside, claim):
    assert check_lemma(f"return {claim}", outside).verdict == "proved"


def test_lemmas_made_in_a_loop_do_not_all_get_its_last_value(check):
    first, second = check(FACTORY).lemmas
    assert (first.verdict, second.verdict) == ("error", "proved") and "declared again" in first.notes[0]


def test_a_fraction_that_is_declared_again(check):
    source = "from fractions import Fraction\nt = Fraction(-1, 2)\n@lemma\ndef f(): return t > 0\n"
    assert check(source + "t = Fraction(1, 2)").lemmas[0].verdict == "error"


def test_a_helper_cannot_be_replaced_in_one_case(check_lemma):
    result = check_lemma("def f(): return 0\nwith suppose(x > 0):\n    def f(): return 1\nreturn f() == 0")
    assert result.verdict == "error" and "assigned again" in result.notes[0]

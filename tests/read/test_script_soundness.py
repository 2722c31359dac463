"""Scripts that try for a false `proved` or a wrong `refuted`."""

import pytest
import sympy as sp

SYMBOLS = """
    p = sp.Symbol("p", positive=True)
    q = sp.Symbol("q", positive=True, integer=True)
"""
SIZE = "sp.simplify(sp.Abs(p))"  # sympy answers p
IDENTITY = "sp.simplify(sp.exp(sp.log(p)))"  # likewise

# Each is true of what sympy answers, and false or undefined as it is written.
FALSE = {
    "subs": f"return {SIZE}.subs(p, -1) == -1",
    "Sum": f"return sp.Sum({SIZE}, (p, -2, -1)) == -3",
    "limit of an inner Sum": "return sp.Sum(1, (i, 1, sp.simplify(sp.Abs(q))), (q, -2, -1)) == 0",
    "Integral": f"return sp.Integral({SIZE}, (p, -2, -1)) <= 0",
    "Integral by a whole symbol": "return sp.Integral(sp.simplify(sp.floor(k)) - k, (k, 0, 1)) == 0",
    "Integral outside the domain": f"return sp.Integral({IDENTITY}, (p, -2, -1)) <= 0",
    "integrate outside the domain": f"return sp.integrate({IDENTITY}, (p, -2, -1)) == -3 / 2",
    "limit": f"return sp.limit({SIZE}, p, -1) == -1",
    "limit outside the domain": f"return sp.limit({IDENTITY}, p, -1) == -1",
    "series by keyword": f"return sp.series({SIZE}, x=p, x0=-1, n=1).removeO() == -1",
    "rewrite in a hypothesis": "assume(sp.simplify(x / x) == 1)\nreturn x / x == 1",
    "negative size": "assume(n < 0)\nreturn any(len(u) < 0 for u in arrays(n))",
    "threshold of a rewrite": "return for_large(lambda d: sp.cancel((d**2 - 100) / (d - 10)) > 0, beyond=1)",
    "threshold that depends on a symbol": "return for_large(lambda d: d >= x)",
    "constant that depends on a symbol": "assume(n >= 1)\nreturn big_o(n**2, n)",
    "name of a witness used again": (
        "r = choose(i for i in range(2) if i == 0)\n"
        "first = r\n"
        "r = choose(i for i in range(2) if i == 1)\n"
        "assert first == r"
    ),
}


@pytest.mark.parametrize("body", FALSE.values(), ids=FALSE)
def test_a_false_claim_is_not_proved(check_lemma, body):
    result = check_lemma(body, SYMBOLS, timeout=2)
    assert result.verdict in ("refuted", "undefined", "unknown", "tested") and not result.ok


@pytest.mark.parametrize(
    "body",
    [
        f"return sp.Sum({SIZE}, (p, 1, 2)) == 3",
        f"return sp.integrate({SIZE}, (p, 1, 2)) == 3 / 2",
        f"return sp.Integral({IDENTITY}, (p, 0, 1)) >= 0",
        f"return sp.limit({IDENTITY}, p, 2) == 2",
        "assume(x != 1)\nreturn sp.limit(sp.cancel((x**2 - 1) / (x - 1)), x, 1) == 2",
        "assume(n >= 0)\nreturn all(len(u) == n for u in arrays(n))",
    ],
)
def test_its_true_neighbour_is_proved(check_lemma, body):
    assert check_lemma(body, SYMBOLS).verdict == "proved"


@pytest.mark.parametrize(
    "body",
    [
        f"return sp.Sum({SIZE}, (p, -2, -1)) == 3",
        f"return {SIZE}.subs(p, -1) == 1",
        f"return sp.limit({SIZE}, p, -1) == 1",
    ],
)
def test_a_true_claim_is_not_refuted_through_a_result_that_does_not_carry_over(check_lemma, body):
    assert check_lemma(body, SYMBOLS, timeout=2).verdict == "unknown"


@pytest.mark.parametrize(
    "body",
    [
        "return sp.integrate(x**2, (x, 0, 1)) == 1 / 3",
        "return [sp.integrate(x**2 + i, (x, 0, 1)) for i in range(2)][0] == 1 / 3",
        "assume(y == sp.integrate(x**2, (x, 0, 1)))\nreturn y == 1 / 3",
        "with suppose(y == sp.integrate(x**2, (x, 0, 1))):\n    assert y == 1 / 3",
    ],
)
def test_a_wrong_integral_from_sympy_does_not_refute_the_true_value(check_lemma, patch_sympy, body):
    def integrate(*args):
        return sp.Integer(-2)

    patch_sympy("integrate", integrate)
    assert check_lemma(body, timeout=2).verdict == "unknown"


def test_a_threshold_that_is_found_also_covers_the_sympy_calls(check_lemma):
    result = check_lemma("return for_large(lambda d: sp.cancel((d**2 - 64) / (d - 8)) > 0)")
    assert result.verdict == "proved" and "d ≥ 9" in result.statement


def test_the_threshold_of_a_limit_must_be_a_function(check_lemma):
    result = check_lemma("return tends_to(lambda n: 1 / n, 0, beyond=5)")
    assert result.verdict == "error" and "expected a function" in result.notes[0]


def test_a_number_cannot_be_found_for_a_claim_that_is_not_proved(check_lemma):
    result = check_lemma('assume(n >= 1)\nunproved(big_o(n, n), "later")')
    assert result.verdict == "error" and "explicit" in result.notes[0]

"""The campaign's reading of a script, against sympy with nothing in between."""

import random

import pytest
import sympy as sp
from plain_python import outcome
from random_scripts import HEADER, some_point

POINT = some_point(random.Random(0), 2) | {"x": sp.Rational(3, 2), "y": sp.Integer(-2), "k": sp.Integer(2)}


def outcome_of(claim):
    return outcome(f"{HEADER}\n@lemma\ndef claim():\n    return {claim}\n", POINT)


@pytest.mark.parametrize(
    "term",
    [
        "(x**2 * y).subs([(x, x + 1), (x, y), (y, 5)])",
        "(x * k).subs(k, k + 1).subs({x: y})",
        "sp.diff(sp.exp(2 * x) * y**3, (x, 3), y, 2)",
        "sp.diff(x**2 * y, x).subs(x, y).diff(y)",
        "sp.Sum(sp.Product(k + j * x, (j, 1, k)), (k, 0, k)).doit()",
        "sp.Sum(k * j, (k, 0, j), (j, 1, 3)).doit()",
        "(lambda t: sp.summation(t, (k, 1, 4)))(k**2)",
        "[lambda: t for t in [x, y]][0]()",
        "sp.integrate(x * y, (x, x, 1))",
        "sp.series(sp.exp(x) * y, x, 1, 3).removeO()",
        "sp.limit(sp.sin(x) / x, x, 0) + sp.limit(abs(x) / x, x, 0, '-') / 2",
        "sp.degree(sum(x**2 for j in range(3)), x) + sp.LC(y * x**2 + x, x)",
        "sp.Piecewise((1 / (y + 2), y > 0), (x, True))",
    ],
)
def test_a_term_has_the_value_that_sympy_gives_it(term):
    names = {}
    exec(HEADER, names)
    expected = eval(term, names).subs({names[name]: POINT[name] for name in "xyk"})
    assert abs(outcome_of(f"SOME(1) == {term}").values[1] - expected).evalf(30) < 1e-20


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("0.1 + 0.2 == 3 / 10", "holds"),
        ("a[-1] == a[1]", "undefined"),
        ("sp.Sum(j, (j, 3, 0)) == 0", "holds"),
        ("[1 / i for i in range(n)][1] == 1", "undefined"),
        ("[1 / i if i < 5 else 0 for i in range(n)][1] == 1", "holds"),
        ("[1 / (1 - i) for i in range(n)] != [0 for i in range(n)]", "holds"),
        ("[1 / (1 - i) for i in range(n)] != [1 for i in range(n)]", "undefined"),
        ("(lambda t: 1)(1 / 0) == 1", "undefined"),
        ("M[1] == M[0, 1]", "holds"),
        ("E(z + w for z in bernoulli(1 / 3) for w in bernoulli(z / 2) if z + w < 2) == 1 / 5", "holds"),
    ],
)
def test_what_the_language_adds_to_python(claim, status):
    assert [step.status for step in outcome_of(claim).steps.values()] == [status]

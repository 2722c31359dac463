"""Where terms are defined, for the evaluator and for the kernel's conditions."""

import pytest
from flint import fmpq

from proofkit.errors import Rejected
from proofkit.kernel.counterexample import refute
from proofkit.kernel.definedness import defined
from proofkit.kernel.witness import status
from proofkit.terms.text import declare, parse

NAMES = declare({"m": "int", "a": "real[m]"})
M, A = NAMES["m"], NAMES["a"]
POINT = {M: fmpq(2), A: [fmpq(3), fmpq(4)]}

UNDEFINED = """
    1/0; 0/0; 0*(1/0); (1/0)**0; 1/(1/0); 1/(sqrt(2)**2 - 2); 1/(pi - pi); log(0); log(-1); sqrt(-1)
    sqrt(-1)**2; (-8)**(1/3); (-1)**pi; 0**-1; 0**(-1/2); gamma(0); gamma(-2); beta(0, 1); beta(2, -1/2)
    asin(3/2); acos(-3/2); factorial(-1); factorial(1/2); binomial(3, 1/2); max(i for i in range(0))
    min(i for i in range(3) if i > 5); a[2]; a[-1]; a[1/2]; sum(1 for i in range(1/2))
    prod(1/(1 - i)*i for i in range(2)); sum(1 for i in range(2) if 1/i > 0); max(1, 1/0)
"""
HOLDS = """
    0**0 == 1; 0**(1/2) == 0; (-2)**3 == -8; (-2)**-2 == 1/4; (-2)**(4/2) == 4; 8**(2/3) == 4; sqrt(0) == 0
    0.1 == 1/10; sign(0) == 0; floor(-1/2) == -1; ceil(-1/2) == 0; floor(erf(20)) == 0; factorial(0) == 1
    binomial(3, -1) == 0; binomial(-1, -1) == 0; binomial(1/2, 2) == -1/8; binomial(2, 3) == 0
    gamma(-1/2) < 0; acos(1) < 1; asin(-1) < 0; beta(1, 2) == 1/2; log(1 + 10**-10) > 0
    floor(log(5**15 - 1)/log(5)) == 14; norm(a) == 5; dot(a, a) == 25; a[2/2] == 4
    sum(1/0 for i in range(3, 1)) == 0; prod(0 for i in range(3, 1)) == 1; all(1/0 > 0 for i in range(0))
    1 > 0 or 1/0 > 0; not (1 < 0 and 1/0 > 0); implies(1 < 0, 1/0 > 0); (1 if 1 > 0 else 1/0) == 1
    not (1 < 0 < 1/0); sum(1/i for i in range(3) if i > 0) == 3/2; sum(m for m in range(m + 1)) == 3
    max(j for i in range(3) for j in range(i)) == 1; sum(sum(i for i in range(i)) for i in range(4)) == 4
"""


def listed(table):
    return [text.strip() for line in table.strip().splitlines() for text in line.split(";")]


@pytest.mark.parametrize("text", listed(UNDEFINED))
def test_undefined(text):
    claim = parse(f"{text} == {text}", NAMES)
    assert refute([], claim, POINT).verdict == "undefined"
    assert status([], defined(claim), POINT) == "fails"
    assert status([claim], parse("1 > 0", {}), POINT) == "outside"


@pytest.mark.parametrize("text", listed(HOLDS))
def test_defined_and_true(text):
    claim = parse(text, NAMES)
    assert status([], claim, POINT) == status([], defined(claim), POINT) == "holds"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("any(1/(1 - i) > 0 for i in range(2))", "holds"),
        ("all(1/(1 - i) < 0 for i in range(2))", "fails"),
        ("any(1/i > 0 for i in range(2))", "undefined"),
        ("1/0 > 0 or 1 > 0", "undefined"),
    ],
)
def test_evaluation_stops_where_python_would(text, expected):
    assert status([], parse(text, {}), {}) == expected


@pytest.mark.parametrize("text", ["tan(pi/2) > 0", "1/sin(pi) > 0", "(log(15) - log(3) - log(5))**2 > 0"])
def test_a_tie_that_arb_cannot_separate_confirms_nothing(text):
    assert status([], parse(text, {}), {}) != "holds"


@pytest.mark.parametrize(
    ("hypothesis", "claim", "point"),
    [
        ("m > 0", "m > 1", POINT),
        ("m > 2", "m < 0", POINT),
        ("m > 0", "sin(m)**2 + cos(m)**2 == 1", POINT),
        ("m > 0", "m >= 1", {M: fmpq(1, 2)}),
        ("m > 0", "a[0] < 0", {M: fmpq(1), A: POINT[A]}),
        ("m > 0", "a[0] < 0", {M: fmpq(1)}),
        ("m < 0", "a[0] < 0", {M: fmpq(-1), A: []}),
    ],
)
def test_a_false_witness_is_rejected(hypothesis, claim, point):
    with pytest.raises(Rejected):
        refute([parse(hypothesis, NAMES)], parse(claim, NAMES), point)

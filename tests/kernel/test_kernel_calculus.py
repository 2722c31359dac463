"""The axioms for limits, derivatives, series and improper integrals, against mpmath.

Each is tried at arguments where its premise holds, and at those where a textbook's side condition matters.
"""

import mpmath as mp
import pytest
from analysis_oracle import value

from proofkit.errors import Rejected
from proofkit.kernel.axioms import axiom, improper, limits, series
from proofkit.terms.term import INFINITY, MINUS_INFINITY, TRUE, bare, node, num
from proofkit.terms.text import declare, parse, template

NAMES = declare(dict.fromkeys("xyuva", "real") | {"k": "int", "f": "real -> real", "g": "real -> real"})
POINT = {NAMES["a"]: mp.mpf(2)}
ENDS = {"oo": INFINITY, "-oo": MINUS_INFINITY}
BINDERS = {"L": "limit", "E": "eventually", "D": "derivative", "I": "integral", "S": "series"}


def read(text):
    """`L x|0|1|log(x)` is a binder with its arguments: here a limit from above at 0."""
    text = text.strip()
    if text[:2] == "T ":
        return template(text[2:])
    if text[:2] == "F ":
        index, low, high, body = map(read, text[2:].split("|"))
        return node("sum", index, low, high, TRUE, body)
    if text[0] in BINDERS and text[1] == " ":
        return node(BINDERS[text[0]], *map(read, text[2:].split("|")))
    if text in ENDS:
        return ENDS[text]
    term = bare(parse(text, NAMES))
    return num(-term.args[0].data) if term.op == "neg" and term.args[0].op == "num" else term


def instance(name, text):
    return axiom(name, tuple(map(read, filter(None, text.split(";")))))


# For each axiom, arguments that meet its premise, and then those that would make it false without one.
CASES = {
    "eventually": (
        ["E x|0|1|1/x > 0", "E x|oo|0|x*x > 4; x > 3", "E x|a|0|x != 2", "E x|0|-1|x < 0"],
        ["E x|0|0|x > 0", "E x|0|1|x > 1; x > 2", "E x|0|1|False; x < 0", "E x|-oo|1|x > 0"],
    ),
    "both_sides": (
        ["L x|0|0|abs(x)/x", "L x|0|0|sin(x)/x", "L x|0|0|exp(1/x)", "E x|0|0|x > 0", "L x|oo|0|1/x"],
        [],
    ),
    "limit_of_variable": (["L x|a|1|0", "L x|oo|0|0", "L x|-oo|1|0"], []),
    "limit_bound": (["L x|0|0|cos(x); 1/2", "L x|0|0|cos(x); 1", "L x|oo|0|1/x; 1"], ["L x|0|0|1/x; -1"]),
    "limit_law": (
        [
            "L x|0|0|0; u*exp(v); u; sin(x)/x; 1; v; x + a; a",
            "L x|0|1|0; u**v; u; x; 0; v; 1 + x; 1",
            "L x|1|0|0; f(u); u; x; 1",
            "L x|1/2|0|0; g(u); u; x; 1/2",
            "L x|0|0|0; u**floor(a); u; x; 0",
        ],
        [
            "L x|0|0|0; 1/u; u; x; 0",
            "L x|0|1|0; u**v; u; exp(-1/x); 0; v; x; 0",
            "L x|1|0|0; g(u); u; x; 1",
            "L x|0|1|0; log(u); u; x; 0",
            "L x|0|0|0; u**floor(-a); u; x; 0",
        ],
    ),
    "squeeze": (
        ["L x|0|0|x*sin(1/x); x; -x; 0", "L x|oo|0|x + sin(x); x - 1; x + 1; oo"],
        ["L x|0|0|sin(1/x); x; -x; 0", "L x|0|0|sin(1/x); -1; 1; 1"],
    ),
    "outgrows": (["L x|oo|0|x + sin(x); x; 1/2; -1"], ["L x|oo|0|1; x; 0; 0", "L x|oo|0|1; -x; 1; 0"]),
    "asymptote": (
        [
            *(f"L x|oo|0|{name}({sign}x); {sign}oo" for name in ("atan", "erf") for sign in ("", "-")),
            "L x|oo|0|exp(-x); -oo",
            "L x|0|1|exp(1/x); oo",
            "L x|oo|0|log(exp(x)); oo",
            "L x|0|1|log(exp(-1/x)); 0",
        ],
        ["L x|0|0|exp(1/x); oo", "L x|0|0|log(x); 0"],
    ),
    "limit_composition": (
        ["L x|oo|0|1/x; L y|0|0|sin(y)/y; 1", "L x|oo|0|floor(x); L x|oo|0|1/x; 0"],
        ["L x|oo|0|0; L y|0|0|sin(y)/y; 1", "L x|oo|0|-1/x; L y|0|1|abs(y)/y; 1"],
    ),
    "lhopital": (
        ["L x|0|0|1 - cos(x); x**2; 1/2", "L x|oo|0|log(x); x; 0", "L x|0|1|x; x**2; oo"],
        ["L x|0|0|1 + x; x; 1", "L x|0|0|x; 1 + x; 1", "L x|oo|0|x; 1 + 1/x; -oo"],
    ),
    "difference_quotient": (["D x|a|x**3", "D x|0|abs(x)", "D x|0|x*abs(x)", "D x|1|g(x)"], []),
    "derivative_by_form": (
        [
            "D x|a|x**x",
            "D x|a|f(3*x)**2",
            "D x|0|x**floor(a)",
            "D x|-1/2|sum(x**k for k in range(floor(a) + 30))",
        ],
        ["D x|0|abs(x)", "D x|1/2|f(2*x)", "D x|0|sqrt(x)", "D x|0|1/x", "D x|0|x**floor(-a)"],
    ),
    "total_linearity": (
        [
            "I x|1|oo|a/x**2 - 1/x**3; a; I y|1|oo|1/y**2; -1; I x|1|oo|1/x**3",
            "S k|1|3/2**k; 3; S k|1|1/2**k",
            "I x|a|0|1",
        ],
        ["I x|1|oo|1/x; 1; I x|1|oo|1/x", "S k|1|1/2**k; 1; S k|1|1/3**k", "I x|-oo|oo|1"],
    ),
    "total_sign": (
        ["I x|1|oo|1/x", "I x|0|1|x", "I x|1|0|1", "I x|-1|0|x", "S k|1/2|1/k**2", "S k|1|1/k"],
        [],
    ),
    "series_tail": (["S k|0|1/2**k; a", "S k|1|1/k; 3"], ["S k|a|1/2**k; 0"]),
    "series_shift": (["S k|1|1/2**k; a", "S k|1/2|1/2**k; -1", "S k|1|1/k; 1"], ["S k|0|1/2**k; 1/2"]),
    "telescoping": (
        ["S k|1|1/(k*(k + 1)); -1/k", "S k|0|1; k", "S k|1|(-1)**k*(1/k + 1/(k + 1)); -(-1)**k/k"],
        ["S k|1/2|1/(k*(k + 1)); -1/k", "S k|0|1/(k*(k + 1)); -1/k"],
    ),
    "bounded_sums": (["S k|2|1/k**2; 1/(k - 1)"], ["S k|0|1; -k", "S k|0|-1; 0", "S k|1|1/k**2; 1/k"]),
    "staircase": (
        ["S k|0|1/2**k", "S k|1|1/k", "F k|-1|a|k*k", "F k|a|0|1"],
        ["F k|0|3/2|1", "S k|1/2|1/2**k"],
    ),
    "taylor_series": (
        [
            *(f"T 1/(1 - x); {at}" for at in ("0; 0", "-1/2; 0", "1/3; 1", "-1/3; 3")),
            *(f"T -log(1 - x); {at}" for at in ("1/2; 0", "-1/3; 0", "1/3; 2")),
            *(f"T exp(x); {at}" for at in ("0; 0", "-a; 0", "a; 2")),
            *(f"T {name}(x); {at}; 0" for name in ("cosh", "sinh") for at in ("0", "-a")),
        ],
        ["T 1/(1 - x); a; 1", *(f"T {f}; {at}; 0" for f in ("1/(1 - x)", "-log(1 - x)") for at in (-1, 1))],
    ),
    "basel_series": ([""], []),
    "integral_split": (["I x|-oo|oo|exp(-abs(x)); a", "I x|-1|1|1/x; 0", "I x|0|1|x; 1"], ["I x|0|1|x; a"]),
    "fundamental_theorem": (
        [
            "I x|0|1|1/(2*sqrt(x)); sqrt(x)",
            "I x|1|oo|1/x; log(x)",
            "I x|1|oo|cos(x)/x - sin(x)/x**2; sin(x)/x",
        ],
        ["I x|-1|1|1/x**2; -1/x", "I x|1|0|1; x", "I x|0|a|0; g(x) - x*x"],
    ),
    "accumulation": (["I x|0|3|x*x; 1/4"], ["I x|0|3|floor(x); 1", "I x|0|3|1; 0", "I x|0|3|1/x; 1"]),
    "change_of_variable": (
        [
            "I x|0|1|log(x); I y|0|oo|exp(-y); -1",
            "I x|1|oo|1/x; I y|0|1|1/y; -1",
            "I x|0|4|x; I x|0|a|x*x; 1",
        ],
        ["I x|-1|1|1; I y|-1|1|1/y; 1", "I x|0|1|x; I y|0|a|y; 1", "I x|0|1|x; I y|1|0|1 - y; -1"],
    ),
    "bounded_factor": (
        ["I x|0|1|cos(x)/sqrt(x); I y|0|1|1/sqrt(y); cos(x)", "S k|1|(k + 1)/k**3; S k|1|1/k**2; (k + 1)/k"],
        [
            "I x|0|1|1/x; I y|0|1|1; 1/x",
            "I x|-1|1|1/x; I y|-1|1|1; 1/x",
            "I x|0|oo|1; I y|0|oo|1; 1",
            "S k|1|1/k; S k|1|1/k**2; k",
            "S k|1|1/k; S k|1|1/k; 1",
        ],
    ),
    "monotone_integrand": (["I x|0|a|g(x)", "I x|0|1|f(x)"], ["I x|0|1|1/x"]),
    "enclosed_integral": (
        [
            "I x|0|1|exp(x*x); 1.46265; 1.46266",
            "I x|-1|2|abs(x); 2.49; 2.51",
            "I x|0|1|sqrt(x); 0.666; 0.667",
        ],
        ["I x|2|0|1; -3; -1"],
    ),
    "gamma_integral": (["1/2; a; 1", "3; 1/2; a"], ["0; 1; 1", "1; 0; 1"]),
    "beta_integral": (["1/2; a; 1", "3; 3/2; a"], ["0; 1; 1", "1; 0; 1"]),
    "dominated": (
        ["I x|1|oo|1/x**3; I x|1|oo|-1/x**2", "S k|1|(-1)**k/k**2; S k|1|-1/k**2"],
        ["I x|0|oo|sin(x); I x|0|oo|1", "S k|1|(-1)**k/k; S k|1|1/k", "S k|1|-1; S k|1|0"],
    ),
}


def rows(which):
    return [(name, text) for name, texts in CASES.items() for text in texts[which]]


def test_every_schema_is_tried():
    assert {rule.__name__ for family in (limits, series, improper) for rule in family.SCHEMAS} <= CASES.keys()


@pytest.mark.parametrize(("name", "text"), rows(0))
def test_an_axiom_is_true_where_its_premise_holds(name, text):
    formula = instance(name, text)
    assert all(value(part, POINT) for part in (formula.args if formula.op == "implies" else (formula,)))


@pytest.mark.parametrize(("name", "text"), rows(1))
def test_the_premise_fails_where_the_conclusion_does(name, text):
    assert [value(part, POINT) for part in instance(name, text).args] == [False, False]


MISUSES = {
    "a bound that moves": ("limit_bound", "L x|0|0|x; x"),
    "a function that mentions the variable": ("limit_law", "L x|0|0|0; u + x; u; x; 0"),
    "one hole twice": ("limit_law", "L x|0|0|0; u; u; x; 0; u; 1; 1"),
    "a whole hole": ("limit_law", "L x|0|0|0; k; k; x; 0"),
    "a function with jumps": ("limit_law", "L x|0|0|0; floor(u); u; x; 0"),
    "two holes in an arbitrary function": (
        "limit_law",
        "L x|0|0|0; integral(f(y), y, u, v); u; x; 0; v; x; 0",
    ),
    "a limit that moves": ("squeeze", "L x|0|0|x; x; x; x"),
    "a factor that moves": ("outgrows", "L x|oo|0|1; x; 1/x; 0"),
    "a captured parameter": ("limit_composition", "L x|0|0|x; L y|0|0|x + y; 0"),
    "no asymptote": ("asymptote", "L x|oo|0|sin(x); oo"),
    "one side only": ("both_sides", "L x|0|1|x"),
    "a weight that moves": ("total_linearity", "I x|0|1|x; x; I y|0|1|1"),
    "another range": ("total_linearity", "I x|0|1|1; 1; I y|0|a|1"),
    "a series for an integral": ("dominated", "I x|0|1|1; S k|0|1"),
    "a shift that moves": ("series_shift", "S k|0|1/2**k; k"),
    "a fractional degree": ("taylor_series", "T exp(x); 1/2; 1/2"),
    "a degree with every other power": ("taylor_series", "T cosh(x); 1/2; 1"),
    "a function with no entry": ("taylor_series", "T sin(x); 1/2; 0"),
    "a new variable in the integrand": ("change_of_variable", "I x|0|1|y; I y|0|1|y; 1"),
    "no sign": ("change_of_variable", "I x|0|1|x; I y|0|1|y; 2"),
    "monotone on a half-line": ("monotone_integrand", "I x|0|oo|1"),
    "a constant on a half-line": ("integral_sign", "I x|0|oo|1; 1"),
    "continuous on a half-line": ("continuous", "I x|0|oo|1"),
    "wrong bounds": ("enclosed_integral", "I x|0|1|exp(x*x); 1.4626; 1.46265"),
    "a pole": ("enclosed_integral", "I x|-1|1|1/x; -1000; 1000"),
    "a parameter": ("enclosed_integral", "I x|0|1|a*x; -1000; 1000"),
}


@pytest.mark.parametrize(("name", "text"), MISUSES.values(), ids=MISUSES)
def test_a_misused_schema_is_rejected(name, text):
    with pytest.raises(Rejected):
        instance(name, text)

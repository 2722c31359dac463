"""The axioms, the table of functions and the calculus rules, against evaluation."""

import random
from contextlib import suppress
from itertools import product

import mpmath
import pytest
from flint import ctx, fmpq
from kernel_samples import NAMES, Writer, random_point, read, total, value_at

from proofkit.errors import Rejected
from proofkit.kernel import calculus
from proofkit.kernel.axioms import FORMULAS, SCHEMAS, axiom, folds, logic, parameters
from proofkit.kernel.normal import normal
from proofkit.kernel.witness import Ball, status
from proofkit.terms.evaluate import State, Undefined, Unsure
from proofkit.terms.kinds.functions import FUNCTIONS
from proofkit.terms.term import ONE, PI, ZERO, node, num, var
from proofkit.terms.text import N, X, Y, fill, template

EDGES = [fmpq(p, q) for p, q in [(0, 1), (1, 1), (-1, 1), (1, 2), (2, 1), (-2, 1), (3, 2), (7, 5)]]
ANGLES = [PI, read("pi/2"), read("-pi/2")]


class Tolerant(Ball):
    """Takes a tie that Arb cannot separate for an equality, so that identities can be tested."""

    @classmethod
    def compare(cls, left, right):
        difference = cls.apply("sub", left, right).ball
        if difference.contains(0) and not difference.rad() < 1e-9:
            raise Unsure
        return (difference > 0) - (difference < 0)


@pytest.fixture(autouse=True)
def precision():
    with ctx.workprec(200), mpmath.workdps(40):
        yield


@pytest.mark.parametrize("name", FORMULAS)
def test_formula_axiom_is_defined_and_true(name):
    rng, needed = random.Random(name), parameters(name)
    edges = EDGES + ANGLES * name.startswith(("sin", "cos"))
    rows = list(product(*([fmpq(n) for n in range(-2, 5)] if v is N else edges for v in needed)))
    for scale in (1, 1, 2, 4, 9) * 20:
        rows.append(
            [
                fmpq(rng.randrange(-2, 7)) if v is N else fmpq(rng.randrange(-97, 98) * scale, 97)
                for v in needed
            ]
        )
    formula = axiom(name, tuple(needed))
    for row in rows:
        assert State(dict(zip(needed, row, strict=True)), Tolerant)(formula), row


def _fold(writer, *ops, filtered=True):
    while True:
        loop, scope = writer.loop(1, ())
        if filtered or " if " not in loop:
            body = writer.rng.choice(["{}", "{}", "abs({})", "0*{}"]).format(writer.number(1, scope))
            return read(f"{writer.rng.choice(ops)}({body} {loop})")


def _terms(writer, count, depth=0):
    return [read(writer.number(depth)) for _ in range(count)]


def _limits(writer):
    return [read(writer.rng.choice(["0", "k", "m", "n", "x", "m/2"])) for _ in range(2)]


ARGUMENTS = {
    "sum_sign": lambda w: [_fold(w, "sum")],
    "sum_positive": lambda w: [_fold(w, "sum")],
    "sum_zero": lambda w: [_fold(w, "sum")],
    "count": lambda w: [var("i", True, serial=1), *_limits(w)],
    "empty": lambda w: [_fold(w, "sum", "prod")],
    "last_term": lambda w: [_fold(w, "sum", "prod", filtered=False)],
    "split": lambda w: [_fold(w, "sum", "prod"), _limits(w)[0]],
    "shift": lambda w: [_fold(w, "sum", "prod"), read(w.rng.choice(["1", "-2", "k", "x", "m/2"]))],
    "product_order": lambda w: [
        fold := _fold(w, "prod"),
        node("add", fold.args[4], read(w.rng.choice(["0", "1", "x"]))),
    ],
    "maximum": lambda w: [_fold(w, "max")],
    "indicator": lambda w: [read(w.formula(1))],
    "equals": lambda w: [
        NAMES[w.rng.choice("xk")],
        read(w.rng.choice([w.number, w.formula])(2)),
        *_terms(w, 2),
    ],
    "induction": lambda w: [
        NAMES["k"],
        read(w.rng.choice(["0", "m", "x", "m/2"])),
        read(w.rng.choice(["k >= x", "k <= m", "k*k >= n", "k != n", "floor(k) != k", "2*k != 1", "k == m"])),
    ],
    "computed": lambda w: [read(w.rng.choice(["1/3 < 1/2", "all(i*i >= i for i in range(30))"]))],
}


@pytest.mark.parametrize(
    "name",
    [
        name
        for name, rule in SCHEMAS.items()
        if (rule in (*folds.SCHEMAS, *logic.SCHEMAS) or name == "computed") and name in ARGUMENTS
    ],
)
def test_schema_holds_in_the_total_reading_and_as_written(name):
    rng = random.Random(name)
    for _ in range(40):
        formula = axiom(name, tuple(ARGUMENTS[name](Writer(rng))))
        for _ in range(6):
            point = random_point(rng)
            assert total(normal(formula), point), (formula, point)
            assert name == "induction" or value_at(formula, point) is not False, (formula, point)


def test_a_product_of_positive_factors_is_the_exponential_of_a_sum():
    rng, met = random.Random("product_log"), 0
    for _ in range(60):
        formula = axiom("product_log", (_fold(Writer(rng), "prod"),))
        for _ in range(6):
            state = State(random_point(rng), Tolerant)
            with suppress(Undefined):
                assert state(formula), formula
                met += state(formula.args[0]) and state(formula.args[1].args[0]) != 1
    assert met >= 10


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("no such axiom", []),
        ("square", []),
        ("root", ["x", "y"]),
        ("pow.successor", ["x", "n/2"]),
        *((name, ["prod(a[i] for i in range(m))"]) for name in ("sum_sign", "sum_positive", "sum_zero")),
        ("empty", ["max(a[i] for i in range(m))"]),
        ("last_term", ["sum(a[i] for i in range(m) if i > 0)"]),
        *((name, ["max(a[i] for i in range(m))", "1"]) for name in ("split", "shift")),
        ("product_order", ["sum(a[i] for i in range(m))", "1"]),
        ("product_log", ["sum(a[i] for i in range(m))"]),
        ("maximum", ["min(a[i] for i in range(m))"]),
        ("equals", ["x + 1", "x + 1 > x", "y", "z"]),
        ("induction", ["x", "0", "floor(x) == x"]),
        ("induction", ["k", "k", "k >= 0"]),
        *(("computed", [text]) for text in ("pi < 3", "1/0 == 0", "x == x", "1", "log(1 + 1e-60) <= 0")),
    ],
)
def test_misused_axiom_is_rejected(name, args):
    with pytest.raises(Rejected):
        axiom(name, tuple(map(read, args)))


REFERENCE = {
    "abs": abs,
    "relu": lambda x: max(x, 0),
    "max": max,
    "min": min,
    "pow": mpmath.power,
}


def _real(value):
    if isinstance(value, fmpq):
        return mpmath.mpf(int(value.p)) / int(value.q)
    return mpmath.mpf(value.ball.mid().str(45, radius=False))


def _inside(name, condition):
    rng, entry = random.Random(name), FUNCTIONS[name]
    rows = [[fmpq(rng.randrange(-250, 250), 97) for _ in range(entry.arity)] for _ in range(40)]
    rows += product(EDGES, repeat=entry.arity)
    found = [r for r in rows if State({}, Ball)(fill(f"({entry.domain}) and {condition}", *map(num, r)))]
    assert len(found) >= 3
    return found


@pytest.mark.parametrize("name", FUNCTIONS)
def test_function_agrees_with_mpmath(name):
    function = REFERENCE.get(name) or getattr(mpmath, name)
    for row in _inside(name, "True"):
        value = State({}, Ball)(node(name, *map(num, row)))
        if name != "binomial" or row[1] >= 0:  # for a negative k, mpmath continues the gamma quotient
            assert mpmath.almosteq(_real(value), function(*map(_real, row)), 1e-25, 1e-25), row


@pytest.mark.parametrize("name", [name for name, entry in FUNCTIONS.items() if entry.derivative])
def test_table_derivative_agrees_with_mpmath(name):
    entry, function = FUNCTIONS[name], REFERENCE.get(name) or getattr(mpmath, name)
    for row in _inside(name, entry.smooth):
        for position, rule in enumerate(entry.derivative):
            orders = [int(n == position) for n in range(entry.arity)]
            expected = mpmath.diff(function, [_real(r) for r in row], orders)
            found = State(dict(zip((X, Y), row, strict=False)), Ball)(template(rule))
            assert mpmath.almosteq(_real(found), expected, 1e-20, 1e-20), row


@pytest.mark.parametrize(
    "text",
    [
        "x**3/(1 + x**2) - x**0",
        "-sqrt(x)*log(x) + x**x",
        "tan(x) + tanh(x) + acos(x/3) + cosh(x)*sinh(x)",
        "min(x, 1)*abs(x - 1) + relu(x)**-2",
        "sum(x**i if i > 1 else exp(i*x) for i in range(4) if i != 2)",
    ],
)
def test_derivative_agrees_with_a_difference_quotient(text):
    term, step = read(text), fmpq(1, 10**15)
    slope, smooth = calculus.derivative(term, X)
    for x in (fmpq(1, 3), fmpq(7, 5)):
        above, below = (_real(State({X: x + h}, Ball)(term)) for h in (step, -step))
        assert status([], smooth, {X: x}) == "holds"
        assert mpmath.almosteq(_real(State({X: x}, Ball)(slope)), (above - below) / _real(2 * step), 1e-18)


@pytest.mark.parametrize(
    "text", ["abs(x)", "relu(x)", "sqrt(x**2)", "x**(1/3)", "max(x, 0)", "x/x", "asin(x + 1)"]
)
def test_nothing_is_confirmed_at_a_kink_or_a_hole(text):
    for result in (ZERO, ONE):
        for claim in (
            calculus.is_derivative(read(text), [X], result),
            calculus.is_series(read(text), X, ZERO, 1, result),
        ):
            assert status([], claim, {X: fmpq(0)}) in ("fails", "undefined")


@pytest.mark.parametrize(
    "text", ["floor(x)", "sign(x)", "1 if x > 0 else 0", "a[x]", "sum(1 for i in range(x))"]
)
def test_a_jump_is_not_differentiated(text):
    with pytest.raises(Rejected):
        calculus.derivative(read(text), X)


def test_an_integral_across_a_pole_is_not_confirmed():
    claim = calculus.is_integral(read("1/x**2"), X, read("-1"), ONE, read("-1/x"), read("-2"))
    assert claim.args[0].op == "forall"
    assert status([], claim.args[0].args[1], {claim.args[0].args[0]: fmpq(0)}) == "undefined"

"""Enclosures on boxes and the mean value theorem, against evaluation in Arb."""

import random
from itertools import product

import pytest
from flint import ctx, fmpq

from proofkit.errors import Rejected
from proofkit.kernel.axioms import axiom
from proofkit.kernel.calculus import regular, slope
from proofkit.kernel.enclosure import MAX_WORK, Evaluation
from proofkit.kernel.normal import normal, polynomial
from proofkit.kernel.witness import Ball, status
from proofkit.terms.evaluate import State, Undefined, Unsure
from proofkit.terms.term import ZERO, node, num, var
from proofkit.terms.text import N, X, Y, Z, template

SMOOTH = "exp({}) log({}) sin({}) cos({}) atan({}) asin({}) erf({}) sqrt({}) 1/({}) ({})**2 ({})**3 abs({})"
SHAPES = [
    *SMOOTH.split(),
    "relu({})",
    "max({},{})",
    "({})**({})",
    *["({})*({})", "({})+({})", "({})-({})"] * 3,
]
ENDS = [fmpq(n, 2) for n in (-9, -4, -2, -1, 0, 0, 1, 2, 3, 7)]


@pytest.fixture(autouse=True)
def precision():
    with ctx.workprec(256):
        yield


def expression(rng, shapes, depth=3):
    if not depth or rng.random() < 0.1:
        return rng.choice(["x", "x", "x", "y", "x/3", "2", "1/3", "pi"])
    shape = rng.choice(shapes)
    return shape.format(*(expression(rng, shapes, depth - 1) for _ in range(shape.count("{}"))))


def value(text, point):
    try:
        return Ball.of(State(point, Ball)(template(text))).ball
    except (Undefined, Unsure):
        return None


def grid(low, high):
    return [low + (high - low) * fmpq(n, 6) for n in range(7)]


def cases(seed, count):
    """Terms with a box, and their values at those points of a grid where they have one."""
    rng = random.Random(seed)
    for _ in range(count):
        text = expression(rng, [*SHAPES, "gamma({})", "floor({})"])
        box = {v: tuple(sorted(rng.sample(ENDS, 2))) for v in (X, Y)}
        points = [{X: x, Y: y} for x, y in product(grid(*box[X]), grid(*box[Y])[::3])]
        found = [(point, v) for point in points if (v := value(text, point)) is not None]
        if found:
            yield rng, polynomial(template(text)).term, box, found


def test_a_range_holds_every_value_that_meets_its_conditions():
    checked = 0
    for rng, term, box, found in cases(1, 300):
        wider = {v: tuple(None if rng.random() < 0.2 else end for end in ends) for v, ends in box.items()}
        evaluation = Evaluation(wider)
        low, high = evaluation.range(term)
        for point, exact in found:
            if all(status([], condition, point) == "holds" for condition in evaluation.assumed):
                checked += 1
                assert not exact < low and not exact > high, (term, wider, point)
    assert checked > 3000


def test_a_box_is_never_confirmed_above_a_value_in_it():
    confirmed = 0
    for _, term, box, found in cases(2, 150):
        point, least = min(found, key=lambda pair: pair[1].mid())
        if not abs(least) < 1000:
            continue
        limits = [node("le", *pair) for v, (a, b) in box.items() for pair in ((num(a), v), (v, num(b)))]
        for offset in (-500, 2):
            bound = fmpq((least.mid() * 1000).floor().unique_fmpz() + offset, 1000)
            claim = node("gt", polynomial(node("sub", term, num(bound))).term, ZERO)
            try:
                formula = axiom("on_box", (num(1500), claim, *limits))
            except Rejected:
                continue
            confirmed += 1
            assert status([], formula, point) != "fails", (term, box, point)
    assert confirmed > 50


def on_box(text, low, high, work=20_000):
    limits = [node("le", num(fmpq(low)), X), *([] if high is None else [node("le", X, num(fmpq(high)))])]
    return axiom("on_box", (num(work), normal(template(text)), *limits))


@pytest.mark.parametrize(
    ("near_miss", "true", "low", "high"),
    [
        ("exp(x) > E*x", "exp(x) > E*x - 10**-9", 0, 3),
        ("(3*x - 1)**2 > 0", "(3*x - 1)**2 > -10**-12", 0, 1),
        ("sin(x) < 1 - 10**-20", "sin(x) < 1 + 10**-20", 1, 2),
        ("1 - exp(-10**4*(3*x - 1)**2) > 1/2", "2 - exp(-10**4*(3*x - 1)**2) > 1/2", 0, 1),
        ("atan(x) < 1.5707963", "atan(x) < 1.5707964", 0, None),
        ("sqrt(x) > 0", "sqrt(x) >= 0", 0, 1),
        ("gamma(x) > 0.8857", "gamma(x) > 0.8856", 1, 2),
    ],
)
def test_a_narrow_dip_is_noticed(near_miss, true, low, high):
    assert on_box(true, low, high).op == "implies"
    with pytest.raises(Rejected):
        on_box(near_miss, low, high)


def test_a_pole_at_the_edge_becomes_a_premise():
    assert normal(on_box("1/x > 0", 0, 1)) is normal(template("implies(0 <= x <= 1 and x != 0, 1/x > 0)"))


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("on_box", (num(MAX_WORK + 1), template("1 > 0"))),
        ("on_box", (num(3), normal(template("exp(x) > x")), template("0 <= x"), template("x <= 9"))),
        ("on_box", (num(99), template("x > 1"), template("1/2 <= x"))),
        ("on_box", (num(99), template("x > 0"), template("x >= 1"))),
        ("on_box", (num(99), template("x > 0"), template("2 <= x"), template("x <= 1"))),
        ("on_box", (num(99), template("y > 0"), template("1 <= x"))),
        ("mean_value", (N, template("n >= 0"), Y, Z)),
        ("mean_value", (X, template("x >= 0"), X, Z)),
        ("mean_value", (X, template("x <= 0"), Y, Z)),
        ("mean_value", (X, template("-floor(x) >= 0"), Y, Z)),
        ("mean_value", (X, template("(0 if x > 0 else 1) >= 0"), Y, Z)),
        ("mean_value", (var("a", shape=(N,)), template("x >= 0"), Y, Z)),
    ],
)
def test_bad_arguments_are_rejected(name, args):
    with pytest.raises(Rejected):
        axiom(name, args)


def test_slopes_match_difference_quotients():
    rng, step, checked = random.Random(3), fmpq(1, 2**70), 0
    for _ in range(400):
        text, point = expression(rng, SHAPES), {v: fmpq(rng.randrange(-12, 13), 6) for v in (X, Y)}
        poly, ends = (
            polynomial(template(text)),
            [value(text, point | {X: point[X] + h}) for h in (-step, 0, step)],
        )
        if all(e is not None for e in ends) and all(
            status([], c, point) == "holds" for c in regular(poly, X)
        ):
            try:
                exact = Ball.of(State(point, Ball)(slope(poly, X).term)).ball
            except (Undefined, Unsure):
                continue
            checked += 1
            for left, right in (ends[:2], ends[1:]):
                assert not abs((right - left) / step - exact) > 1e-9 * (1 + abs(exact)), (text, point)
    assert checked > 150


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [("-1/x", -1, 1), ("-1/x", 0, 1), ("0**x", 0, 1), ("x**y", 0, 1), ("log(x)", 0, 1), ("abs(x)", -1, 1)],
)
def test_a_gap_or_a_kink_defeats_a_premise(text, low, high):
    formula = axiom("mean_value", (X, template(f"{text} >= 0"), num(low), num(high)))
    premises = [p.args[1] if p.op == "forall" else p for p in formula.args[0].args]
    assert any(status([], premise, {X: fmpq(0), Y: fmpq(0)}) == "fails" for premise in premises)


def test_the_mean_value_rule_holds_wherever_its_premises_do():
    rng, met = random.Random(4), 0
    for _ in range(200):
        low, high = (fmpq(rng.randrange(-6, 7), 2) for _ in range(2))
        rate = template(f"{expression(rng, SHAPES, 2)} {rng.choice(['>', '>='])} 0")
        premises, conclusion = axiom("mean_value", (X, rate, num(low), num(high))).args
        points = [{X: low + (high - low) * fmpq(n, 24), Y: fmpq(2, 3)} for n in range(25)]
        parts = [p.args[1] if p.op == "forall" else p for p in premises.args]
        if all(status([], part, point) == "holds" for part in parts for point in points):
            met += 1
            assert status([], conclusion, points[0]) != "fails", (rate, low, high)
    assert met > 15

"""Every row of `KINDS` against the campaign's evaluator. A new row fails here until it has a reference."""

import math
import operator
import random
from contextlib import suppress
from fractions import Fraction
from itertools import product
from statistics import NormalDist

import model
import numpy as np
import pytest
import sympy as sp
from flint import arb, fmpq
from kernel_samples import NAMES, random_point, read, value_at
from random_trees import SIGNATURES, TYPES
from reference import BUILT_IN, ONE, ZERO, NoValue, Number, TooClose, meaning
from wide_goals import TRUTHS as WIDE_TRUTHS

from proofkit.kernel.definedness import defined
from proofkit.kernel.normal import normal
from proofkit.read.goal_input import recorded_goal
from proofkit.terms.build.variables import implied_by_sorts
from proofkit.terms.kinds import KINDS
from proofkit.terms.term import TRUE, entry, make, node, num, subterms

GRID = [Fraction(text) for text in "-3 -2 -3/2 -1 -1/2 0 1/4 1/2 1 7/5 3/2 2 3 4".split()]
STEP = Fraction(1, 10**5)
ARITHMETIC = {"div": operator.truediv, "inv": lambda x: ONE / x} | {
    name: getattr(operator, name) for name in "add sub mul neg pow lt le eq ne ge gt".split()
}


def number(value):
    return Number(str(value))


def reference(name, *args):
    """None where it has no value."""
    try:
        return (ARITHMETIC.get(name) or BUILT_IN[name])(*map(number, args))
    except NoValue:
        return None


def stated(text, *args):
    return meaning(text, dict(zip("xy", args, strict=False)))


def close(found, expected):
    return math.isclose(float(found), getattr(expected, "value", expected), rel_tol=1e-9, abs_tol=1e-9)


def rationals(args):
    return [fmpq(a.numerator, a.denominator) for a in args]


def check_function(name, row):
    """Also arithmetic and comparisons. What it says of `facts` is tested with the axioms."""
    judged = 0
    for args in product(GRID, repeat=row.arity):
        with suppress(TooClose), model.identities():
            expected, term = reference(name, *args), node(name, *map(num, rationals(args)))
            assert (value_at(term, {}) is None) == (expected is None), args
            assert row.domain is None or stated(row.domain, *args) == (expected is not None), args
            if expected is not None:
                check_value(name, row, args, expected)
                check_slopes(name, row, args, expected)
                judged += 1
    assert judged >= 4
    for text, relation in ((row.rising, operator.lt), (row.falling, operator.gt)):
        for others in product(GRID, repeat=row.arity - 1) if text else ():
            inside = [x for x in GRID if stated(text, x, *others)]
            for x, larger in zip(inside, inside[1:], strict=False):
                with suppress(TooClose):
                    assert relation(reference(name, x, *others), reference(name, larger, *others))


def check_value(name, row, args, expected):
    found = value_at(node(name, *map(num, rationals(args))), {})
    assert close(found.ball.mid() if hasattr(found, "ball") else found, expected), args
    if row.exact and (exact := row.exact(*rationals(args))) is not None:
        assert number(exact) == expected, args
    assert row.meaning is None or stated(row.meaning, *args) == expected, args
    if row.whole == "always" or (row.whole and all(a.denominator == 1 for a in args)):
        assert expected.is_whole, args
    assert row.numpy is None or close(getattr(np, row.numpy)(*map(float, args)), expected), args
    assert row.arb is None or close(getattr(arb(*rationals(args)), row.arb)().mid(), expected), args
    if row.sympy or (name in BUILT_IN and name != "relu"):
        assert close(getattr(sp, row.sympy or name)(*map(sp.Rational, args)), expected), args


def check_slopes(name, row, args, expected):
    """Where it is said to be smooth, the quotients on both sides are near its derivative."""
    inside = row.derivative and stated(row.smooth, *args)
    for position, text in enumerate(row.derivative if inside else ()):
        for step in (STEP, -STEP):
            near = reference(name, *(a + step * (at == position) for at, a in enumerate(args)))
            slope = float((near.value - expected.value) / step)
            assert math.isclose(slope, stated(text, *args).value, rel_tol=1e-3, abs_tol=1e-3), args


# Each law on the line: its parameters' domain, and the chance of at most z.
LAWS = {
    "bernoulli": (lambda p: 0 <= p <= 1, lambda z, p: (z >= 0) * (1 - p) + (z >= 1) * p),
    "uniform": (operator.lt, lambda z, a, b: min(max((z - a) / (b - a), 0), 1)),
    "exponential": (lambda rate: rate > 0, lambda z, rate: -math.expm1(-rate * max(z, 0))),
    "gaussian": (lambda mean, spread: spread > 0, lambda z, *args: NormalDist(*map(float, args)).cdf(z)),
}


def check_law(name, row):
    domain, at_most = LAWS[name]
    assert bool(row.outcomes) != bool(row.support)
    for args in product(GRID, repeat=row.arity):
        assert stated(row.domain, *args) == domain(*args), args
        for z in GRID if domain(*args) else ():
            values = dict(zip("xy", args, strict=False), z=z)
            if row.outcomes:
                chances = (stated(chance, *args) for value, chance in row.outcomes if value <= z)
                assert close(at_most(z, *args), sum(chances, ZERO)), values
            with suppress(TooClose):
                assert not row.distribution or close(at_most(z, *args), meaning(row.distribution, values))
            if row.support:  # an open set: inside it there is mass on both sides, and outside on at most one
                below, here, above = (at_most(z + step, *args) for step in (-STEP, 0, STEP))
                is_far_tail = name == "gaussian" and not 1e-6 < here < 1 - 1e-6
                assert meaning(row.support, values) == (below < here < above or is_far_tail), values


def check_law_of_arrays(name, row):
    least = {"sphere": 1, "iid": 0, "ordered": 0}[name]
    assert all(stated(row.domain, x) == (x.denominator == 1 and x >= least) for x in GRID)


# For the kinds that walkers have cases for: a formula that holds the kind, and its meaning in Python.
_RANGE = "for i in range(k, m) if 1/(i + 1) != x"
FORMULAS = {
    **dict.fromkeys(("num", "pi", "var"), "x + 2 < pi"),
    "read": "w[k][n - 1] > a[x]",
    "true": "True",
    "false": "False",
    "not": "not 1/x > 0",
    "and": "x > 0 and 1/y > 0",
    "or": "x > 0 or 1/y > 0",
    "implies": "implies(1/x > 0, 1/y > 0)",
    "ite": "(1/x if y > 0 else 1/y) > 0",
    "sum": f"sum(a[i] {_RANGE}) > y",
    "prod": f"prod(a[i] {_RANGE}) > y",
    "maximum": f"max(a[i] {_RANGE}) > y",
    "minimum": f"min(a[i] {_RANGE}) > y",
    "all": f"all(a[i] > y {_RANGE})",
    "any": f"any(a[i] > y {_RANGE})",
}
X, Y, K, M = (NAMES[name] for name in "xykm")
INDEX = read("sum(i for i in range(m))").args[0]
_COIN, _SOME = node("bernoulli", X), read("any(0 in S for S in subsets(range(m)))")
TERMS = {
    "poly": (normal(read("x**2/2 - 3*x*y > 1")), "x**2/2 - 3*x*y > 1"),
    "indicator": (node("gt", node("indicator", read("1/x > 0")), Y), "(1 if 1/x > 0 else 0) > y"),
    "given": (node("given", read("x > 0"), read("y > 0")), "y > 0 if x > 0 else 1/0 > 0"),
    "shown": (read("0.5 < x"), "1/2 < x"),
    "derived": (make("derived", (read("x > 0"), TRUE, TRUE), "a call"), "x > 0"),
    "exists": (_SOME, "m > 0"),
    "forall": (read("all(0 not in S for S in subsets(range(m)))"), "m <= 0"),
    "array": (
        node("gt", entry(node("array", INDEX, M, INDEX), (X,)), Y),
        "x > y if 0 <= x < m and floor(x) == x else 1/0 > 0",
    ),
    "prob": (
        node("gt", node("prob", Y, _COIN, read("y > 0")), read("1/3")),
        "x > 1/3 if 0 <= x <= 1 else 1/0 > 0",
    ),
    "expect": (
        node("gt", node("expect", Y, _COIN, read("1/(y + 1)")), read("2/3")),
        "1 - x/2 > 2/3 if 0 <= x <= 1 else 1/0 > 0",
    ),
}


def check_in_formula(name, row):
    term, text = TERMS.get(name) or (read(FORMULAS[name]), FORMULAS[name])
    assert name == "array" or any(part.op == name for part in subterms(term))
    for point in (random_point(random.Random(seed)) for seed in range(60)):
        expected = meaning(text, {v.data.name: value for v, value in point.items()})
        assert value_at(term, point) == expected, point
        with suppress(TooClose):
            assert expected is None or model.value(normal(term), point) == expected, point
            assert expected is not None or not model.value(normal(defined(term)), point), point


def check_integral(name, row):
    assert row.exists == "integrable"
    for x, y, z in product(GRID[::2], repeat=3):
        values = {"x": x, "y": y, "z": z}
        assert (meaning(row.domain, values), meaning(row.region, values)) == (x <= y, x < z < y)


def check_has_no_value(name, row):
    """Nobody writes these, so their rows give them no value."""
    assert not any((row.domain, row.meaning, row.exact, row.whole))


ONLY_IN_PROOFS = {"joined"}
CHECKS = {
    **dict.fromkeys([*ARITHMETIC, *(name for name in BUILT_IN if name in KINDS)], check_function),
    **dict.fromkeys(LAWS, check_law),
    **dict.fromkeys(("sphere", "iid", "ordered"), check_law_of_arrays),
    **dict.fromkeys([*FORMULAS, *TERMS], check_in_formula),
    "integral": check_integral,
    **dict.fromkeys(("integrable", "has_mean", "label"), check_has_no_value),
}


def test_every_other_row_is_met_in_the_campaigns_wide_goals():
    goals = [recorded_goal(goal.record) for goal in WIDE_TRUTHS]
    formulas = [f for g in goals for f in (*implied_by_sorts(g.variables), *g.hypotheses, g.claim)]
    sorts = [size for goal in goals for variable in goal.variables for size in variable.data.shape]
    met = {part.op for part in subterms(*formulas, *map(defined, formulas), *sorts)}
    assert KINDS.keys() - CHECKS.keys() - met <= ONLY_IN_PROOFS


@pytest.mark.parametrize("name", CHECKS)
def test_a_row_agrees_with_its_reference(name):
    row, (takes, gives) = KINDS[name], SIGNATURES[name]
    assert row.gives == TYPES.get(gives, "number or formula")
    assert (row.arity, row.repeats) == (len(takes.replace(".", "").rstrip("*")), "*" in takes)
    assert row.binds == (tuple(range(takes.index("."), row.arity)) if "." in takes else ())
    CHECKS[name](name, row)


def test_no_reference_outlives_its_row():
    assert CHECKS.keys() == SIGNATURES.keys() <= KINDS.keys()

"""One model of the kernel's total reading, in which to evaluate normal forms.

Whatever has no value is 0. A quantifier is tried on a grid that holds the samples' limits, poles and kinks.
"""

import math
import operator
from contextlib import contextmanager
from fractions import Fraction
from itertools import pairwise, product
from statistics import NormalDist

from numpy.polynomial.legendre import leggauss
from reference import BUILT_IN, ONE, ZERO, NoValue, Number, TooClose, wrapped

WHOLE = [Number(n) for n in sorted(range(-9, 14), key=abs)]
REAL = [Number(Fraction(n, 12)) for n in sorted(range(-48, 49), key=abs)]
ENTRIES = [ZERO, ONE, -ONE]
QUANTILES = [(n + 0.5) / 400 for n in range(400)]
_RULES = [list(zip(*leggauss(order), strict=True)) for order in (10, 20)]
_FUNCTIONS = BUILT_IN | {"pow": operator.pow, "inv": lambda x: ONE / x}
_INVERSES = {
    "uniform": lambda p, low, high: low + p * (high - low),
    "exponential": lambda p, rate: -math.log(1 - p) / rate,
    "gaussian": lambda p, mean, deviation: NormalDist(mean, deviation).inv_cdf(p),
}


@contextmanager
def identities(tolerance=Number.tolerance):
    """Numbers this close count as equal."""
    saved = Number.ties_are_equal, Number.tolerance
    Number.ties_are_equal, Number.tolerance = True, tolerance
    try:
        yield
    finally:
        Number.ties_are_equal, Number.tolerance = saved


def value(term, point):
    """`point` maps variables to rationals, or lists of them."""
    return _value(term, {variable: wrapped(item) for variable, item in point.items()})


def _value(term, point):
    op, args = term.op, term.args
    match op:
        case "num":
            return Number(str(term.data))
        case "var":
            return point[term]
        case "and" | "true" | "or" | "false":
            return (all if op in ("and", "true") else any)(_value(part, point) for part in args)
        case "forall" | "exists":
            cases = (_value(args[1], point | {args[0]: item}) for item in _grid(args[0], point))
            return all(cases) if op == "forall" else any(cases)
        case "sum" | "prod" | "maximum":
            limits = (BUILT_IN["ceil"](_value(limit, point)) for limit in args[1:3])
            inside = [point | {args[0]: index} for index in BUILT_IN["range"](*limits)]
            items = [_value(args[4], inner) for inner in inside if _value(args[3], inner)]
            return BUILT_IN["max"](items or [ZERO]) if op == "maximum" else BUILT_IN[op](items)
        case "integral" | "integrable":
            found = _integral(*args, point)
            return Number(int(found is not None)) if op == "integrable" else ZERO if found is None else found
        case "has_mean":
            return ONE  # each sample's is over finitely many outcomes
        case "prob" | "expect":
            cases = [(_value(args[2], point | {args[0]: x}), p) for x, p in _outcomes(args[1], point)]
            return sum((p * (Number(int(v)) if op == "prob" else v) for v, p in cases), ZERO)
    parts = [_value(part, point) for part in args]
    match op:
        case "pi":
            return BUILT_IN["pi"]
        case "gt" | "ge" | "eq" | "ne":
            return getattr(operator, op)(*parts)
        case "indicator":
            return Number(int(parts[0]))
        case "poly":
            rows = (
                Number(Fraction(p, q)) * BUILT_IN["prod"](parts[i] ** Number(n) for i, n in powers)
                for p, q, powers in term.data
            )
            return sum(rows, ZERO)
    try:
        if op != "read":
            return _FUNCTIONS[op](*parts)
        item, *indices = parts
        for index in indices:
            item = item[index]
        return item
    except NoValue:
        return ZERO


def _grid(variable, point):
    options = ENTRIES if variable.data.shape else WHOLE if variable.data.integer else REAL
    for size in reversed(variable.data.shape):
        options = [wrapped(list(rows)) for rows in product(options, repeat=_size(size, point))]
    return options


def _size(term, point):
    size = max(math.ceil(_value(term, point).value), 0)
    if size > 3:
        raise TooClose
    return size


def _outcomes(law, point):
    """Each with its chance. A continuous law is replaced by its quantiles."""
    if law.op == "iid":
        tables = product(_outcomes(law.args[1], point), repeat=_size(law.args[0], point))
        return [(wrapped([x for x, _ in rows]), BUILT_IN["prod"](p for _, p in rows)) for rows in tables]
    if law.op == "ordered":
        raise TooClose
    first, *others = parameters = [_value(part, point) for part in law.args]
    if law.op == "bernoulli":
        return [(ONE, first), (ZERO, ONE - first)] if ZERO <= first <= ONE else [(ZERO, ONE)]
    if law.op == "sphere" and first == ONE:
        return [(wrapped([sign]), Number("1/2")) for sign in (1, -1)]
    if law.op not in _INVERSES:
        raise TooClose
    if parameters[-1] <= (first if law.op == "uniform" else ZERO):
        return [(ZERO, ONE)]
    points = (_INVERSES[law.op](p, *(float(n.value) for n in (first, *others))) for p in QUANTILES)
    return [(Number(Fraction(x)), Number(1 / len(QUANTILES))) for x in points]


def _integral(x, low, high, body, point):
    """By Gauss's rule at two orders, between multiples of 1/2. None if that of |body| diverges."""
    low, high = (_value(limit, point).value for limit in (low, high))
    if not -4 <= low <= 4 or not -4 <= high <= 4:
        raise TooClose
    cuts = [low, *(n / 2 for n in range(-8, 9) if low < n / 2 < high), high] if low < high else []
    totals, sizes = [], []
    for rule in _RULES:
        terms = [
            float(weight * (b - a) / 2)
            * _value(body, point | {x: Number(Fraction((a + b + node * (b - a)) / 2))}).value
            for a, b in pairwise(map(float, cuts))
            for node, weight in rule
        ]
        totals.append(sum(terms))
        sizes.append(sum(map(abs, terms)))
    if abs(totals[1] - totals[0]) < 1e-11 and abs(sizes[1] - sizes[0]) < 1e-2:
        return Number(float(totals[1]))
    if sizes[1] - sizes[0] > 0.5:
        return None
    raise TooClose

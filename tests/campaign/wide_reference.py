"""What a goal of the wider language means in a model, with no code of proofkit's.

A model has floats, numpy arrays, explicit functions whose properties are known, and a finite space. A grid
stands for all reals, so a quantifier that is false there is false, and one that is true very likely true.
"""

import ast
import math
import operator
from collections import defaultdict
from functools import cache, reduce
from itertools import product

import mpmath
import numpy as np
from reference import NoValue, TooClose

TIE, NEAR = 1e-10, 1e-7
ROUGH = 2e-3  # the error of a limit, a derivative or an integral
GRID = [0, 1, -1, 0.5, -0.5, 2, -2, 1.5, -1.5, 0.1, -0.1, 3, -3, 7, -7, 40, -40]
TERMS = 300  # of a series, and the whole numbers that are tried


def need(condition):
    if not condition:
        raise NoValue


class Rough(float):
    """What is computed from one of these is compared with a wider margin."""

    was_used = False

    def __new__(cls, value):
        Rough.was_used = True
        return super().__new__(cls, value)


class Sigma(tuple):
    """The label of each outcome's cell."""

    def holds(self, other):
        return len(set(zip(self, other, strict=True))) == len(set(self))


def compare(op, left, right):
    if isinstance(left, Sigma):
        return (op == "ge" or right.holds(left)) and (op == "le" or left.holds(right))
    if np.ndim(left) or np.ndim(right):
        pairs = zip(*map(np.ravel, np.broadcast_arrays(left, right)), strict=True)
        return all(compare("eq", a, b) for a, b in pairs) == (op == "eq")
    gap = (left - right) / max(1, abs(left), abs(right))
    is_tie = abs(gap) < (ROUGH if Rough.was_used else TIE)
    if not math.isfinite(gap) or (0 < abs(gap) < NEAR and not is_tie):
        raise TooClose
    if is_tie and op in ("lt", "gt", "ne") and (Rough.was_used or (gap and abs(left) < NEAR)):
        raise TooClose
    return getattr(operator, op)(0 if is_tie else gap, 0)


def whole(x):
    need(x == round(x))
    return round(x)


def divide(top, bottom):
    need(bottom != 0)
    if abs(bottom) < 1e-13 and not Rough.was_used:
        raise TooClose
    return top / bottom


def power(base, exponent):
    need(
        (base > 0 or exponent == round(exponent) or (base == 0 and exponent > 0)) and (base or exponent >= 0)
    )
    return float(base) ** exponent


def item(array, index):
    for position in index if isinstance(index, tuple) else (index,):
        need(0 <= whole(position) < len(array))
        array = array[whole(position)]
    return array


def _within(function, domain):
    def checked(x):
        need(domain(x) or (-TIE < x < 0 and domain(x := 0)))
        return function(x)

    return checked


def _extreme(pick):
    def extreme(*args):
        values = list(args if len(args) > 1 else args[0])
        need(values)
        return pick(values)

    return extreme


def _bound(pick):
    """Only where the grid attains it well inside."""

    def bound(values):
        values = list(values)
        if len(values) < 3 or pick(values) != pick(values[: len(values) // 2 + 1]):
            raise TooClose
        return Rough(pick(values))

    return bound


class Upwards(list):
    """The first members of `range(a, oo)`."""


def _range(*limits):
    if limits[-1] == math.inf:
        return Upwards(range(start := whole(limits[0]) if len(limits) > 1 else 0, start + TERMS))
    return range(*map(whole, limits))


def series(terms):
    terms = list(terms)
    need(abs(terms[-1]) * len(terms) < 0.3)
    if sum(map(abs, terms[len(terms) // 2 :])) > ROUGH / 20:
        raise TooClose
    return Rough(sum(terms))


def integral(term, low, high):
    need(low <= high)
    Rough.was_used = True
    cuts = [low, *(x / 2 for x in (-20, *range(-6, 7), 20) if low < x / 2 < high), high]
    with mpmath.workdps(10):
        value, error = mpmath.quad(
            lambda x: term(float(x)), cuts, error=True, method="gauss-legendre", maxdegree=5
        )
    if error > ROUGH / 50 or abs(value) > 1e4:
        raise TooClose
    return Rough(value)


def limit(term, target, side="+-"):
    Rough.was_used = True
    signs = [sign for sign, text in ((1, "+"), (-1, "-")) if text in side]
    steps = (
        [math.copysign(x, target) for x in (1e5, 1.3e6)]
        if math.isinf(target)
        else [target + sign * h for sign in signs for h in (1e-4, 1.3e-5)]
    )
    values = [*map(term, steps)]
    need(max(values) - min(values) < 0.2)
    if max(values) - min(values) > ROUGH / 4:
        raise TooClose
    return Rough(values[-1])


def derivative(term, point):
    return limit(lambda x: (term(x) - term(point)) / (x - point), point)


def _is_symmetric(matrix):
    return compare("eq", matrix, matrix.T)


def _spectrum(matrix):
    need(len(matrix) and _is_symmetric(matrix))
    return np.linalg.eigvalsh(matrix)


def _inverse(matrix):
    need(compare("ne", round(np.linalg.det(matrix), 12), 0))
    return np.linalg.inv(matrix)


def _definite(op):
    return lambda a: not len(a) or (_is_symmetric(a) and compare(op, round(_spectrum(a)[0], 12), 0))


def _uniform(*ends):
    return None if len(ends) > 1 else need(ends[0]) or dict.fromkeys(ends[0], 1 / len(ends[0]))


def _gradient(f, point):
    need((slope := f.gradient(point)) is not None)
    return slope


WORDS = {
    **{name: getattr(math, name) for name in "exp sin cos atan cosh erf floor pi".split()},
    "log": _within(math.log, lambda x: x > 0),
    "sqrt": _within(math.sqrt, lambda x: x >= 0),
    "gamma": _within(math.gamma, lambda x: x > 0 or x != round(x)),
    "factorial": _within(
        lambda x: float(math.factorial(whole(x))) if x < 171 else math.inf, lambda x: x >= 0
    ),
    "relu": lambda x: np.maximum(x, 0),
    "abs": abs,
    "max": _extreme(max),
    "min": _extreme(min),
    "sup": _bound(max),
    "inf": _bound(min),
    "sum": sum,
    "prod": math.prod,
    "all": all,
    "any": any,
    "range": _range,
    "oo": math.inf,
    "reals": GRID,
    "integers": sorted(range(-40, 41), key=abs),
    "arrays": lambda d: sorted(map(np.array, product(GRID, repeat=d)), key=lambda u: sum(abs(u))),
    "dot": np.dot,
    "norm": lambda u, order=2: np.linalg.norm(u, order) if len(u) else 0.0,
    "zeros": lambda *shape: np.zeros(shape),
    "ones": lambda *shape: np.ones(shape),
    "unit": lambda d, i: item(np.eye(d), i),
    "hadamard": operator.mul,
    **{name: getattr(np, name) for name in "eye diag outer trace".split()},
    "det": np.linalg.det,
    "inv": _inverse,
    "psd": _definite("ge"),
    "pd": _definite("gt"),
    "opnorm": lambda a: np.linalg.norm(a, 2) if a.size else 0.0,
    "frobenius": lambda a: math.sqrt((a * a).sum()),
    "lambda_min": lambda a: _spectrum(a)[0],
    "lambda_max": lambda a: _spectrum(a)[-1],
    "grad": _gradient,
    "borel": lambda f: True,
    "continuous": lambda f: f.is_continuous,
    "differentiable": lambda f: f.is_differentiable,
    "convex": lambda f: f.curvature[0] >= 0,
    "strongly_convex": lambda f, least: f.curvature[0] >= least,
    "smooth": lambda f, most: f.is_differentiable and max(-f.curvature[0], f.curvature[1]) <= most,
    "lipschitz": lambda f, most: f.steepest <= most,
    # A law is its chance of each value, or None if no finite space has it.
    "rademacher": lambda: {1: 0.5, -1: 0.5},
    "bernoulli": lambda p: need(0 <= p <= 1) or {1: p, 0: 1 - p},
    "uniform": _uniform,
    **dict.fromkeys(("gaussian", "exponential", "poisson"), lambda *_: None),
}


class Space:
    """The words for random terms, each of which comes as a function of the outcome."""

    def __init__(self, chances):
        self.chances, self.outcomes = chances, range(len(chances))

    def E(self, ω, term, given=None):
        values = [*map(term, self.outcomes)]
        cell = [o for o in self.outcomes if given is None or given[o] == given[ω]]
        return sum(self.chances[o] * values[o] for o in cell) / sum(self.chances[o] for o in cell)

    Pr = E

    def Cov(self, ω, s, t, given=None):
        return self.E(ω, lambda o: s(o) * t(o), given) - self.E(ω, s, given) * self.E(ω, t, given)

    def Var(self, ω, term, given=None):
        return self.Cov(ω, term, term, given)

    def integrable(self, ω, term):
        return self.E(ω, term) is not None

    def generated(self, ω, *terms):
        def label(value, o):
            return value[o] if isinstance(value, Sigma) else tuple(np.round(np.ravel(value), 9) + 0.0)

        return Sigma(tuple(label(term(o), o) for term in terms) for o in self.outcomes)

    def measurable(self, ω, term, field):
        return field(ω).holds(self.generated(ω, term))

    def _law(self, labels):
        law = defaultdict(float)
        for label, chance in zip(labels, self.chances, strict=True):
            law[label] += chance
        return law

    def _rows(self, array):
        return [lambda o, i=i: array(o)[i] for i in range(len(array(0)))]

    def independent(self, ω, *terms):
        fields = [self.generated(ω, term) for term in (terms if len(terms) > 1 else self._rows(terms[0]))]
        joint, laws = (
            self._law(zip(*fields, strict=True) if fields else [()] * len(self.chances)),
            [*map(self._law, fields)],
        )
        return all(
            math.isclose(joint.get(cell, 0), math.prod(map(operator.getitem, laws, cell)))
            for cell in product(*laws)
        )

    def same_law(self, ω, *terms):
        laws = [self._law(self.generated(ω, term)) for term in terms]
        return all(math.isclose(law.get(cell, 0), chance) for law in laws for cell, chance in laws[0].items())

    def identically_distributed(self, ω, array):
        return self.same_law(ω, *self._rows(array))

    def distributed(self, ω, term, law):
        found, wanted = self._law(map(term, self.outcomes)), law(ω)
        return wanted is not None and all(
            math.isclose(found.get(z, 0), chance) for z, chance in wanted.items()
        )


_OF_RANDOM_TERMS = [name for name in vars(Space) if not name.startswith("_")]
_RELATIONS = {ast.Lt: "lt", ast.LtE: "le", ast.Eq: "eq", ast.NotEq: "ne", ast.GtE: "ge", ast.Gt: "gt"}


def _spliced(text, *parts):
    return ast.parse(text.format(*(f"({ast.unparse(part)})" for part in parts)), mode="eval").body


class _Meaning(ast.NodeTransformer):
    def __init__(self, random):
        self.random = random

    def visit_Name(self, tree):
        return _spliced("{}[ω]", tree) if tree.id in self.random else tree

    def visit_BinOp(self, tree):
        call = {ast.Div: "_divide", ast.Pow: "_power"}.get(type(self.generic_visit(tree).op))
        return _spliced(call + "({}, {})", tree.left, tree.right) if call else tree

    def visit_Subscript(self, tree):
        return _spliced("_item({}, {})", self.visit(tree.value), self.visit(tree.slice))

    def visit_Compare(self, tree):
        if isinstance(tree.ops[0], ast.In):
            return self._optimal(tree.left, tree.comparators[0])
        sides = [*map(self.visit, (tree.left, *tree.comparators))]
        links = (f"_compare('{_RELATIONS[type(op)]}', {{{n}}}, {{{n + 1}}})" for n, op in enumerate(tree.ops))
        return _spliced(" and ".join(links), *sides)

    def _optimal(self, element, call):
        (loop,), sign = call.args[0].generators, "<=" if call.func.id == "argmin" else ">="
        name, test = loop.target.id, loop.ifs[0] if loop.ifs else ast.Constant(True)
        at = f"(lambda {name}: {{%d}})({{1}})"
        text = f"{at % 0} and all({at % 2} {sign} {{2}} for {name} in {{3}} if {{0}})"
        return self.visit(_spliced(text, test, element, call.args[0].elt, loop.iter))

    def visit_Call(self, tree):
        name, args = getattr(self.generic_visit(tree).func, "id", ""), tree.args
        if name == "implies":
            return _spliced("not {} or {}", *args)
        if name in _OF_RANDOM_TERMS:
            given = "".join(f", given={ast.unparse(keyword.value)}" for keyword in tree.keywords)
            return _spliced(f"_space.{name}(ω, {', '.join(['lambda ω: {}'] * len(args))}{given})", *args)
        if name in ("integral", "limit", "diff"):
            rest = args[1:] if name == "diff" else args[2:]
            return _spliced(f"_{name}(lambda {args[1].id}: {{}}{', {}' * len(rest)})", args[0], *rest)
        is_series = name == "sum" and "oo" in ast.unparse(args[0].generators[0].iter)
        return _spliced("_series({})", *args) if is_series else tree


_HELPERS = {"_compare": compare, "_divide": divide, "_power": power, "_item": item, "_series": series}
_HELPERS |= {"_integral": integral, "_limit": limit, "_diff": derivative}


@cache
def _compiled(text, random):
    tree = _Meaning(random).visit(ast.parse(text, mode="eval").body)
    return compile(f"lambda ω: {ast.unparse(tree)}", text, "eval")


def truth(text, model):
    """True or False almost surely; None where it is undefined."""
    names = {"__builtins__": {}, **WORDS, **_HELPERS, "_space": Space(model.chances), **model.values}
    at, Rough.was_used = eval(_compiled(text, model.random), names), False
    try:
        with np.errstate(all="ignore"):
            return reduce(operator.and_, (bool(at(ω)) for ω in range(len(model.chances))))
    except NoValue:
        return None
    except (OverflowError, ZeroDivisionError):
        raise TooClose from None

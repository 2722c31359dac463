"""What a formula means, with no code of proofkit's: Python runs its text on fractions and floats."""

import ast
import math
import operator
from fractions import Fraction
from functools import cache, reduce, total_ordering

LARGEST_FLOAT = 1e4  # so that rounding errors stay far below the tolerance


class NoValue(Exception):
    pass


class TooClose(Exception):
    """Floats cannot tell."""


def _arithmetic(operation):
    def method(self, other):
        return Number(operation(self.plain(other), other.plain(self)))

    return method


@total_ordering
class Number:
    tolerance = 1e-7
    ties_are_equal = False  # to test an identity; otherwise a tie is `TooClose`

    def __init__(self, value):
        self.value = value if isinstance(value, float) else Fraction(value)
        if isinstance(value, float) and not abs(value) <= LARGEST_FLOAT:
            raise TooClose
        if not isinstance(value, float) and max(abs(self.value.numerator), self.value.denominator) >> 900:
            raise TooClose

    def plain(self, other):
        return Number(float(self.value)).value if isinstance(other.value, float) else self.value

    __add__, __sub__, __mul__ = map(_arithmetic, (operator.add, operator.sub, operator.mul))

    def __neg__(self):
        return Number(-self.value)

    def __pos__(self):
        return self

    def __truediv__(self, other):
        _require(other != ZERO)
        if isinstance(other.value, float) and abs(other.value) < 1 / LARGEST_FLOAT:
            raise TooClose
        return Number(self.plain(other) / other.plain(self))

    def __pow__(self, other):
        if abs(other.value) > 64:
            raise TooClose
        if self > ZERO and not (isinstance(other.value, Fraction) and other.is_whole):
            return (
                ONE if self.value == 1 and isinstance(self.value, Fraction) else _float(math.pow, self, other)
            )
        if not other.is_whole:
            _require(self == ZERO and other > ZERO)
            return ZERO
        return Number(self.value ** int(other)) if other >= ZERO else ONE / self**-other

    def _sign_against(self, other):
        gap = self.value - other.value
        if isinstance(gap, float) and abs(gap) < self.tolerance:
            if not self.ties_are_equal or self.tolerance / 1e4 < abs(gap) and self.tolerance < 1e-6:
                raise TooClose
            return 0
        return (gap > 0) - (gap < 0)

    def __eq__(self, other):
        return self._sign_against(other) == 0

    def __lt__(self, other):
        return self._sign_against(other) < 0

    __hash__ = None

    @property
    def is_whole(self):
        return self == Number(round(self.value))

    def __int__(self):
        _require(self.is_whole)
        return round(self.value)

    def floor(self):
        return Number(int(self) if self.is_whole else math.floor(self.value))

    def __repr__(self):
        return str(self.value)


ZERO, ONE = Number(0), Number(1)


def _require(condition):
    if not condition:
        raise NoValue


def _float(function, *numbers):
    try:
        result = float(function(*(Number(float(n.value)).value for n in numbers)))
    except (OverflowError, ValueError):
        raise TooClose from None
    limit = {math.erf: 1, math.tanh: 1, math.exp: 0, math.pow: 0, math.gamma: 0}.get(function, math.inf)
    if abs(abs(result) - limit) < 1 / LARGEST_FLOAT:  # it never reaches this, but its float may
        raise TooClose
    return Number(result)


def _function(function, domain=lambda x: True, exact=None):
    def apply(x):
        _require(domain(x))
        if isinstance(x.value, Fraction) and x.value in (exact or {}):
            return Number(exact[x.value])
        return _float(function, x)

    return apply


def _gamma(x):
    _require(x > ZERO or not x.is_whole)
    return Number(math.factorial(int(x) - 1)) if x.value < 99 and x.is_whole else _float(math.gamma, x)


def _beta(x, y):
    _require(x > ZERO and y > ZERO)
    return _gamma(x) * _gamma(y) / _gamma(x + y)


def _factorial(x):
    _require(int(x) >= 0)
    return _gamma(x + ONE)


def _binomial(x, k):
    factors = [(x - i) / (i + ONE) for i in _range(k)]
    return reduce(operator.mul, factors, ONE) if k >= ZERO else ZERO


def _range(*limits):
    numbers = range(*map(int, limits))
    if numbers.stop - numbers.start > 100:
        raise TooClose
    return map(Number, numbers)


def _extreme(pick):
    def apply(*args):
        items = list(args if len(args) > 1 else args[0])
        _require(items)
        values = [item.value for item in items]
        return Number(float(pick(values)) if any(isinstance(v, float) for v in values) else pick(values))

    return apply


def _within_one(x):
    return -ONE <= x <= ONE


class Vector(list):
    def __getitem__(self, index):
        _require(0 <= int(index) < len(self))
        return super().__getitem__(int(index))


BUILT_IN = {
    **{name: _function(getattr(math, name), exact={0: 0}) for name in "sin atan sinh tanh erf".split()},
    **{name: _function(getattr(math, name), exact={0: 1}) for name in "exp cos cosh".split()},
    "log": _function(math.log, lambda x: x > ZERO, {1: 0}),
    "asin": _function(math.asin, _within_one, {0: 0}),
    "acos": _function(math.acos, _within_one, {1: 0}),
    "tan": lambda x: BUILT_IN["sin"](x) / BUILT_IN["cos"](x),
    "sqrt": lambda x: x ** Number("1/2"),
    "abs": lambda x: Number(abs(x.value)),
    "relu": lambda x: BUILT_IN["max"](x, ZERO),
    "sign": lambda x: Number((x > ZERO) - (x < ZERO)),
    "floor": Number.floor,
    "ceil": lambda x: -(-x).floor(),
    "gamma": _gamma,
    "beta": _beta,
    "factorial": _factorial,
    "binomial": _binomial,
    "max": _extreme(max),
    "min": _extreme(min),
    "sum": lambda items: sum(items, ZERO),
    "prod": lambda items: reduce(operator.mul, items, ONE),
    "dot": lambda u, v: sum(map(operator.mul, u, v), ZERO),
    "norm": lambda u: BUILT_IN["sqrt"](BUILT_IN["dot"](u, u)),
    "all": all,
    "any": any,
    "range": _range,
    "pi": Number(math.pi),
    "E": Number(math.e),
}


class _Exact(ast.NodeTransformer):
    def visit_Constant(self, tree):
        if isinstance(tree.value, bool):
            return tree
        return ast.Call(ast.Name("Number", ast.Load()), [ast.Constant(str(tree.value))], [])

    def visit_Call(self, tree):
        self.generic_visit(tree)
        if getattr(tree.func, "id", None) != "implies":
            return tree
        return ast.BoolOp(ast.Or(), [ast.UnaryOp(ast.Not(), tree.args[0]), tree.args[1]])


@cache
def _compiled(text):
    return compile(ast.fix_missing_locations(_Exact().visit(ast.parse(text, mode="eval"))), text, "eval")


def wrapped(value):
    if isinstance(value, Number):
        return value
    return Vector(map(wrapped, value)) if isinstance(value, list) else Number(str(value))


def meaning(text, values):
    """A number or a truth value; None where it is undefined. `values` go by name."""
    names = {"__builtins__": {}, "Number": Number, **BUILT_IN, **{k: wrapped(v) for k, v in values.items()}}
    try:
        return eval(_compiled(text), names)
    except NoValue:
        return None

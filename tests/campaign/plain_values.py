"""The values of a script that Python runs at one point: sympy's exact numbers, arrays, index sets, laws."""

import operator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import total_ordering
from itertools import product
from types import FunctionType

import numpy as np
import sympy as sp
from reference import NoValue, TooClose


@dataclass
class Run:
    point: dict = field(default_factory=dict)  # by name. `subs`, a sum and calculus move it for a while
    probes: dict = field(default_factory=dict)  # where each variable of a derivative or the like stands
    chances: list = field(default_factory=list)  # of the outcomes that are being visited
    branches: int = 0  # taken so far
    spared: bool = False  # something had no value that the language may leave unevaluated
    by_entries: bool = False  # arrays are being compared, whose entries are needed only once reached
    in_doubt: bool = False  # a call into sympy may rightly be rejected here, whatever the steps say


run = Run()


def require(condition):
    if not condition:
        raise NoValue


@contextmanager
def moved(values, probes=None):
    saved = run.point, run.probes
    run.point, run.probes = run.point | values, run.probes | (probes or {})
    try:
        yield
    finally:
        run.point, run.probes = saved


def _contents(cell):
    try:
        return [cell.cell_contents]
    except ValueError:
        return []


def _fill(cells):
    for cell, contents in cells:
        if contents:
            cell.cell_contents = contents[0]
        elif _contents(cell):
            del cell.cell_contents


class Later:
    """An expression, with Python's variables as they were. Like sympy's, it has a value at any point."""

    def __init__(self, thunk):
        self.thunk, self.known, found, pending = thunk, (None, None), {}, list(thunk.__closure__ or ())
        for cell in pending:
            if id(cell) not in found:
                found[id(cell)] = cell, _contents(cell)
                for item in _contents(cell):
                    pending += item.__closure__ or () if isinstance(item, FunctionType) else ()
                    pending += [inner for inner, _ in item.cells] if isinstance(item, Later) else ()
        self.cells = [*found.values()]

    def value(self):
        if self.known[0] is not run.point:
            today = [(cell, _contents(cell)) for cell, _ in self.cells]
            _fill(self.cells)
            try:
                self.known = run.point, now(self.thunk())
            finally:
                _fill(today)
        return self.known[1]

    def __iter__(self):
        return iter(self.value())


@dataclass(frozen=True)
class Symbol:
    name: str

    def value(self):
        found = now(run.point[self.name])
        return found.named(self.name) if isinstance(found, Array) else Real(found.expr, self.name)


def now(value):
    if isinstance(value, Later | Symbol):
        return value.value()
    return Real(value) if type(value) is int or isinstance(value, sp.Expr) else value


def fails(value):
    try:
        now(value)
    except NoValue:
        return True
    return False


def _estimate(expr):
    value = expr.xreplace(run.probes)
    if value.is_Rational:
        return value
    value = value.evalf(60, maxn=80)
    if not value.is_Number or not value.is_finite or 1e-45 < abs(value) < 1e-15 or abs(value) > 1e12:
        raise TooClose
    return value if abs(value) > 1e-45 else sp.S.Zero


def sign(expr):
    """Constants that agree to 45 places are equal. A tie in a variable of calculus may be a kink."""
    value = _estimate(expr)
    if value == 0 and expr.free_symbols:
        raise TooClose
    return 0 if value == 0 else 1 if value > 0 else -1


def _arithmetic(operation):
    def method(self, other):
        other = now(other)
        return Real(operation(self.expr, other.expr)) if isinstance(other, Real) else NotImplemented

    return method


def _divide(top, bottom):
    require(_estimate(bottom) != 0)
    return top / bottom


def _power(base, exponent):
    if abs(_estimate(exponent)) > 40:
        raise TooClose
    if Real(exponent).is_whole:
        whole = int(Real(exponent))
        return base**whole if whole >= 0 else _divide(1, base**-whole)
    require(sign(base) > 0 or (sign(base) == 0 and sign(exponent) > 0))
    return base**exponent if sign(base) else sp.S.Zero


@total_ordering
class Real:
    """`symbol` is the name, or the name and indices, that it was read from."""

    def __init__(self, expr, symbol=None):
        self.expr, self.symbol = sp.sympify(expr), symbol
        require(self.expr is not sp.nan)
        if self.expr.is_Rational and max(abs(self.expr.p), self.expr.q) >> 300:
            raise TooClose

    __add__, __sub__, __mul__ = map(_arithmetic, (operator.add, operator.sub, operator.mul))
    __truediv__, __pow__ = _arithmetic(_divide), _arithmetic(_power)
    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self):
        return Real(-self.expr)

    def __abs__(self):
        return self * sign(self.expr)

    def __eq__(self, other):
        return sign((self - other).expr) == 0

    def __lt__(self, other):
        return sign((self - other).expr) < 0

    def __hash__(self):
        return hash(self.symbol or self.expr)

    def floor(self):
        nearest = sp.floor(_estimate(self.expr) + sp.S.Half)
        return Real(nearest - int(sign(self.expr - nearest) < 0))

    @property
    def is_whole(self):
        return self.expr.is_Integer or self == self.floor()

    def __index__(self):
        require(self.is_whole)
        return int(self.expr if self.expr.is_Integer else self.floor().expr)


class Array:
    """Its `form` is "plain", "row", or "symbol" for a MatrixSymbol. An entry without a value is nan."""

    def __init__(self, entries, form="plain", name=None):
        self.entries, self.form, self.name = np.array(entries, dtype=object), form, name

    def named(self, name):
        return Array(self.entries, self.form, name)

    @property
    def shape(self):
        return self.entries.shape

    @property
    def T(self):
        is_vector = self.entries.ndim == 1
        return Array(self.entries.T, {"plain": "row", "row": "plain"}[self.form] if is_vector else self.form)

    def __len__(self):
        return len(self.entries)

    def __iter__(self):
        return (self[i] for i in range(len(self)))

    def __getitem__(self, key):
        indices = tuple(int(now(i)) for i in (key if isinstance(key, tuple) else [key]))
        if self.form == "symbol" and len(indices) == 1:
            indices = tuple(
                map(int, sp.MatrixSymbol("M", *self.shape)[indices[0] % self.entries.size].indices)
            )
        require(all(0 <= i < size for i, size in zip(indices, self.shape, strict=False)))
        found = self.entries[indices]
        return (
            Array(found)
            if len(indices) < len(self.shape)
            else Real(found, self.name and (self.name, indices))
        )

    def __add__(self, other):
        return Array(self.entries + other.entries, "symbol" if other.form == "symbol" else self.form)

    def __radd__(self, zero):
        return self

    def __sub__(self, other):
        return self + -other

    def __neg__(self):
        return self * Real(-1)

    def __mul__(self, other):
        return self @ other if isinstance(other, Array) else Array(self.entries * other.expr, self.form)

    __rmul__ = __mul__

    def __truediv__(self, other):
        return self * Real(sp.nan if other == 0 else 1 / other.expr) if self.entries.size else self

    def __matmul__(self, other):
        if other.form == "row":
            return Array(np.outer(self.entries, other.entries))
        terms = np.multiply.outer(self.entries, other.entries)
        total = np.trace(terms, axis1=len(self.shape) - 1, axis2=len(self.shape))
        if np.ndim(total) == 0:
            return Real(total)
        is_symbol = total.ndim == 2 and "symbol" in (self.form, other.form)
        return Array(total, "symbol" if is_symbol else "row" if self.form == "row" else "plain")

    def __eq__(self, other):
        """As in sympy, a matrix is no number; but 0 is the zero of any shape."""
        gaps = self.entries - (other.entries if isinstance(other, Array) else other.expr)
        return all(Real(gap) == 0 for gap in gaps.flat)


class Indices(frozenset):
    """A range or an index set. It is visited in order."""

    def __iter__(self):
        return iter(sorted(super().__iter__()))

    def __contains__(self, number):
        return now(number).is_whole and super().__contains__(int(now(number)))

    def __sub__(self, other):
        return Indices(i for i in self if not any(Real(i) == item for item in other))

    def __and__(self, other):
        return self - (self - other)

    def __or__(self, other):
        return Indices([*self, *other])


class Law:
    """While Python visits an outcome, its chance is the last of `run.chances`."""

    def __init__(self, outcomes):
        self.outcomes = [(value, chance) for value, chance in outcomes if sign(chance)]

    def __iter__(self):
        for value, chance in self.outcomes:
            run.chances.append(chance)
            yield value
            run.chances.pop()

    def rows(self, count, arranged=list):
        require(int(count) >= 0)
        return Law(
            (Array(arranged(value.expr for value, _ in rows)), sp.Mul(*(chance for _, chance in rows)))
            for rows in product(self.outcomes, repeat=int(count))
        )


def average(values):
    """Over the outcomes that pass the filters."""
    depth, total, mass = len(run.chances), Real(0), Real(0)
    try:
        for value in values:
            chance = Real(sp.Mul(*run.chances[depth:]))
            total, mass = total + chance * (int(value) if isinstance(value, bool) else value), mass + chance
    finally:
        del run.chances[depth:]
    return total / Real(sp.expand(mass.expr))

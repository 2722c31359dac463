"""Evaluates terms at a point, as written and in Python's order.

Rational values stay exact. For the rest the caller brings an `Inexact` kind of number: the kernel its
Arb balls, the spot checks mpmath's floats or balls of their own.
"""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import cache
from itertools import product
from typing import Any, ClassVar, Self, TypeAlias

from flint import fmpq

from .kinds import exact_value
from .kinds.functions import FUNCTIONS
from .laws import domain
from .meter import Meter
from .outcomes import by_count, outcomes
from .term import ONE, RANGED, RELATIONS, Term, bare, layers, subterms
from .text import X, Y, template

MAX_SUBSET = 6  # members of a set whose subsets are listed
LARGE, LARGE_FUNCTION = 20_000, 200  # nodes, from which a term's value is remembered
MAX_TERMS = 20_000  # in one range

# A variable's value is a rational, a constant term such as sqrt(2), or a list of values.
Point: TypeAlias = dict[Term, Any]
Number: TypeAlias = "fmpq | Inexact"

# Indices take these very objects as values, which makes turning them back into positions cheap.
_SMALL = [fmpq(n) for n in range(512)]
_POSITIONS = {id(value): n for n, value in enumerate(_SMALL)}


class Undefined(Exception):
    """`term` has no value here."""

    def __init__(self, term: Term) -> None:
        self.term = term


class Unsure(Exception):
    """The precision is too low, or the numbers too large, to tell."""


class Inexact(ABC):
    outcomes: ClassVar[int] = 32  # that are worth listing for an average, with those around it

    @classmethod
    @abstractmethod
    def apply(cls, op: str, *args: Any) -> Self:
        """An arithmetic operation, `pi`, or a function inside its domain."""

    @classmethod
    @abstractmethod
    def compare(cls, left: Any, right: Any) -> int:
        """The sign of left - right."""

    @abstractmethod
    def floor(self) -> fmpq: ...

    @classmethod
    def integral(cls, state: State, term: Term) -> Any:
        """An integral whose limits are in order."""
        raise Unsure

    @classmethod
    def average(cls, state: State, term: Term) -> Any:
        """A probability or an expectation whose outcomes cannot be listed."""
        raise Unsure


class State:
    """A point, with the values of the indices in force and of the sums already taken."""

    __slots__ = ("inexact", "known", "meter", "outcomes", "values")

    def __init__(self, point: Point, inexact: type[Inexact], meter: Meter | None = None) -> None:
        self.inexact, self.outcomes, self.meter = inexact, inexact.outcomes, meter or Meter()
        self.known: dict[Any, Any] = {}
        self.values: Point = {}
        if point:
            self.values.update({v: x if type(x) is fmpq else self.load(x) for v, x in point.items()})

    def load(self, value: Any) -> Any:
        if type(value) is list:
            return [item if type(item) is fmpq else self.load(item) for item in value]
        return self(value) if isinstance(value, Term) else value

    def __call__(self, term: Term) -> Any:
        self.meter.work += 1 + term.size // 8 if term.size < 400 else 51
        return _compile(term)(self)

    def bound(self, variable: Term, value: Any) -> State:
        inner = State({}, self.inexact, self.meter)
        inner.values, inner.outcomes = {**self.values, variable: value}, self.outcomes
        return inner

    def compare(self, left: Number, right: Number) -> int:
        if type(left) is fmpq and type(right) is fmpq:
            return 0 if left == right else 1 if left > right else -1
        return self.inexact.compare(left, right)

    def whole(self, value: Number, term: Term) -> int:
        if (position := _POSITIONS.get(id(value))) is not None:
            return position
        floor = value if isinstance(value, fmpq) else value.floor()
        if floor.q != 1 or (floor is not value and self.compare(floor, value) != 0):
            raise Undefined(term)
        return int(floor.p)

    def indices(self, binder: Term) -> Generator[int, None, None]:
        """Bind the index to each value that passes the filter. Close the iterator when leaving early."""
        index, low, high, test, _ = binder.args
        start, stop = self.whole(self(low), binder), self.whole(self(high), binder)
        passes, values = None if bare(test).op == "true" else _compile(test), self.values
        outer = values.get(index)
        try:
            if stop - start > MAX_TERMS:
                raise Unsure
            self.meter.work += max(stop - start, 0)
            for i in range(start, stop):
                values[index] = _SMALL[i] if 0 <= i < len(_SMALL) else fmpq(i)
                if passes is None or passes(self):
                    yield i
        finally:
            if outer is None:
                values.pop(index, None)
            else:
                values[index] = outer

    def arithmetic(self, op: str, left: Any, right: Any) -> Any:
        if type(left) is fmpq and type(right) is fmpq:
            return _ARITHMETIC[op](left, right)
        if op == "mul" and ((type(left) is fmpq and not left) or (type(right) is fmpq and not right)):
            return fmpq(0)
        return self.inexact.apply(op, left, right)

    def function(self, term: Term, args: list[Any]) -> Any:
        entry = FUNCTIONS[term.op]
        if all(type(a) is fmpq for a in args) and (exact := exact_value(term.op, *args)) is not None:
            return exact
        if term.op == "floor":
            return args[0].floor()
        inner = State({}, self.inexact, self.meter)
        inner.values = dict(zip((X, Y), args, strict=False))
        if entry.domain is None:
            raise Unsure
        if not inner(template(entry.domain)):
            raise Undefined(term)
        if entry.meaning is not None:
            return inner(template(entry.meaning))
        if term.op == "pow":
            if self.compare(args[1], fmpq(0)) == 0:
                return fmpq(1)
            natural = type(args[1]) is fmpq and args[1].q == 1
            if not natural and (sign := self.compare(args[0], fmpq(0))) <= 0:
                if sign == 0:
                    return fmpq(0)
                args = [args[0], fmpq(self.whole(args[1], term))]
        return self.inexact.apply(term.op, *args)


Code = Callable[[State], Any]
_ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}


def _read(term: Term) -> Code:
    array, codes = term.args[0], [_compile(i) for i in term.args[1:]]

    def run(s: State) -> Any:
        value = s.values[array]
        for code in codes:
            position = _POSITIONS.get(id(i := code(s)))
            if position is None:
                position = int(i.p) if type(i) is fmpq and i.q == 1 else s.whole(i, term)
            if not 0 <= position < len(value):
                raise Undefined(term)
            value = value[position]
        return value

    return run


def _fold(term: Term) -> Code:
    op, body = term.op, _compile(term.args[4])
    neutral = {"sum": fmpq(0), "prod": fmpq(1), "all": True, "any": False}.get(op)
    join, is_test = {"sum": "add", "prod": "mul"}.get(op), op in ("all", "any")

    def compute(s: State) -> Any:
        result: Any = neutral
        indices = s.indices(term)
        try:
            for _ in indices:
                value = body(s)
                if join:
                    result = s.arithmetic(join, result, value)
                elif is_test:
                    if value is not result:
                        return value
                elif result is None or s.compare(value, result) == (1 if op == "maximum" else -1):
                    result = value
        finally:
            indices.close()
        if result is None:
            raise Undefined(term)
        return result

    return compute


def _remembered(term: Term, compute: Code) -> Code:
    scalars = sorted(v for v in term.free if not v.data.shape)

    def run(s: State) -> Any:
        parts: list[Any] = [term]
        for variable in scalars:
            x = s.values.get(variable)
            if type(x) is fmpq:
                x = _POSITIONS.get(id(x)) or (x.p if x.q == 1 else (x.p, x.q))
            parts.append(x)
        if (found := s.known.get(key := tuple(parts))) is None:
            found = s.known[key] = compute(s)
        return found

    return run


def _over_subsets(term: Term) -> Code:
    """An array of which only `entry == 1` is ever asked stands for a subset, and these can be listed."""
    subset, body = term.args
    entries = {t for t in subterms(body) if t.op == "read" and t.args[0] is subset}
    uses = [t for t in subterms(body) if entries.intersection(t.args[:1] if t.op == "shown" else t.args)]
    if len(subset.data.shape) != 1 or not all(t.op == "eq" and t.args[1] is ONE for t in uses):
        return lambda s: _fail(Unsure())

    def run(s: State) -> bool:
        size, settling = s.whole(s(subset.data.shape[0]), term), term.op == "exists"
        if not 0 <= size <= MAX_SUBSET:
            raise Unsure
        gap = None
        for bits in product(_SMALL[:2], repeat=size):
            try:
                if s.bound(subset, list(bits))(body) == settling:
                    return settling
            except Undefined as error:
                gap = error
        return not settling if gap is None else bool(_fail(gap))

    return run


def _integral(term: Term) -> Code:
    low, high = term.args[1:3]

    def run(s: State) -> Any:
        if s.compare(s(low), s(high)) > 0:
            raise Undefined(term)
        return s.inexact.integral(s, term)

    return run


def _average(term: Term) -> Code:
    x, law, body = term.args

    def run(s: State) -> Any:
        if not all(s(domain(part)) for part in layers(law)):
            raise Undefined(term)
        listed = by_count(s, term) or outcomes(s, law)
        if listed is None:
            return s.inexact.average(s, term)
        total = fmpq(0)
        for outcome, chance in listed:
            inner = s.bound(x, outcome)
            inner.outcomes //= len(listed)
            value = inner(body)
            value = fmpq(int(value)) if term.op == "prob" else value
            total = s.arithmetic("add", total, s.arithmetic("mul", chance, value))
        return total

    return run


def _derived(term: Term) -> Code:
    """Where sympy's result is not seen to be right, its value is not known."""
    result, condition, source = map(_compile, term.args)

    def run(s: State) -> Any:
        with suppress(Undefined):
            source(s)
            if condition(s):
                return result(s)
        raise Unsure

    return run


def _polynomial(term: Term, codes: list[Code]) -> Code:
    rows = [(fmpq(p, q), [i for i, power in powers for _ in range(power)]) for p, q, powers in term.data]

    def run(s: State) -> Any:
        atoms, total = [code(s) for code in codes], fmpq(0)
        for value, factors in rows:
            for position in factors:
                value = s.arithmetic("mul", value, atoms[position])
            total = s.arithmetic("add", total, value)
        return total

    return run


def _operation(op: str, left: Code, right: Code) -> Code:
    exact = _ARITHMETIC[op]

    def run(s: State) -> Any:
        a, b = left(s), right(s)
        return exact(a, b) if type(a) is fmpq and type(b) is fmpq else s.arithmetic(op, a, b)

    return run


def _comparison(op: str, left: Code, right: Code) -> Code:
    relation = getattr(operator, op)

    def run(s: State) -> Any:
        a, b = left(s), right(s)
        return relation(a, b) if type(a) is fmpq and type(b) is fmpq else relation(s.compare(a, b), 0)

    return run


def _connective(codes: list[Code], settling: bool) -> Code:
    def run(s: State) -> bool:
        for code in codes:
            if bool(code(s)) is settling:
                return settling
        return not settling

    return run


def _divide(s: State, term: Term, top: Number, bottom: Number) -> Any:
    if not (bottom if type(bottom) is fmpq else s.compare(bottom, _SMALL[0])):
        raise Undefined(term)
    return top if type(top) is fmpq and not top else s.arithmetic("div", top, bottom)


def _fail(error: Exception) -> Any:
    raise error


@cache
def _compile(term: Term) -> Code:
    """Folds are computed once, and so are large terms, which may occur any number of times in others."""
    limit = LARGE_FUNCTION if term.op in FUNCTIONS else LARGE
    is_dear = term.op in RANGED or (term.size > limit and term.op != "shown")
    return _remembered(term, _code(term)) if is_dear else _code(term)


def _code(term: Term) -> Code:
    op = term.op
    match op:
        case "num":
            value = term.data
            value = _SMALL[int(value.p)] if value.q == 1 and 0 <= value.p < len(_SMALL) else value
            return lambda s: value
        case "var":
            return lambda s: s.values[term]
        case "shown":
            return _compile(term.args[0])
        case "derived":
            return _derived(term)
        case "read":
            return _read(term)
        case "sum" | "prod" | "maximum" | "minimum" | "all" | "any":
            return _fold(term)
        case "forall" | "exists":
            return _over_subsets(term)
        case "integral":
            return _integral(term)
        case "prob" | "expect":
            return _average(term)
        case "pi":
            return lambda s: s.inexact.apply("pi")
        case "true" | "false":
            return lambda s: op == "true"
    codes = [_compile(arg) for arg in term.args]
    match op, codes:
        case "add" | "sub" | "mul", [a, b]:
            return _operation(op, a, b)
        case "pow", [a, _] if term.args[1].op == "num" and term.args[1].data == 2:
            return lambda s: s.arithmetic("mul", base := a(s), base)
        case "neg", [a]:
            return lambda s: s.arithmetic("sub", _SMALL[0], a(s))
        case "div", [a, b]:
            return lambda s: _divide(s, term, a(s), b(s))
        case "inv", [a]:
            return lambda s: _divide(s, term, fmpq(1), a(s))
        case "poly", _:
            return _polynomial(term, codes)
        case "indicator", [test]:
            return lambda s: _SMALL[test(s)]
        case "ite", [test, a, b]:
            return lambda s: a(s) if test(s) else b(s)
        case "given", [test, a]:
            return lambda s: a(s) if test(s) else _fail(Undefined(term))
        case "not", [test]:
            return lambda s: not test(s)
        case "and" | "or", _:
            return _connective(codes, op == "or")
        case "implies", [test, a]:
            return lambda s: not test(s) or a(s)
        case _, [a, b] if op in RELATIONS:
            return _comparison(op, a, b)
    if op in FUNCTIONS:
        return lambda s: s.function(term, [code(s) for code in codes])
    return lambda s: _fail(Unsure())

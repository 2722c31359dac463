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
from .kinds.row import NUMBER
from .meter import Meter
from .term import ONE, RANGED, RELATIONS, Term, bare, subterms
from .text import X, Y, template
from .values import chance, maps, matrices, slopes
from .values.evaluator import Numbers, Rule, Undefined, Unsure

__all__ = ["Inexact", "Number", "Point", "State", "Undefined", "Unsure"]

_RULES: dict[str, Rule] = {**maps.VALUES, **slopes.VALUES, **chance.VALUES, **matrices.VALUES}

MAX_SUBSET = 6  # members of a set whose subsets are listed
LARGE, LARGE_FUNCTION = 20_000, 200  # nodes, from which a term's value is remembered
MAX_TERMS = 20_000  # in one range

# A variable's value is a rational, a constant term such as sqrt(2), a list of values, or a `lambda`.
Point: TypeAlias = dict[Term, Any]
Number: TypeAlias = "fmpq | Inexact"

# Indices take these very objects as values, which makes turning them back into positions cheap.
_SMALL = [fmpq(n) for n in range(512)]
_POSITIONS = {id(value): n for n, value in enumerate(_SMALL)}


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
    def limiting(cls, state: State, term: Term) -> Any:
        """A series, a limit, or a derivative that has no exact value."""
        raise Unsure

    @classmethod
    def integral(cls, state: State, term: Term) -> Any:
        """An integral whose ends are in order."""
        return cls.limiting(state, term)

    @classmethod
    def enclosed(cls, ball: Any, term: Term) -> Self:
        """The constant `term`, from an Arb ball around it."""
        raise Unsure

    @classmethod
    def average(cls, state: State, term: Term) -> Any:
        """A probability or an expectation whose outcomes cannot be listed."""
        raise Unsure


class State:
    """A point, with the values of the indices in force and of the sums already taken."""

    __slots__ = ("calls", "inexact", "known", "meter", "outcomes", "values")

    def __init__(self, point: Point, inexact: Numbers, meter: Meter | None = None) -> None:
        self.inexact, self.outcomes, self.meter = inexact, inexact.outcomes, meter or Meter()
        self.known: dict[Any, Any] = {}
        self.calls: dict[Any, Any] = {}
        self.values: Point = {}
        if point:
            self.values.update({v: x if type(x) is fmpq else self.load(x) for v, x in point.items()})

    def load(self, value: Any) -> Any:
        if type(value) is list:
            return [item if type(item) is fmpq else self.load(item) for item in value]
        return self(value) if isinstance(value, Term) and value.type == NUMBER else value

    def __call__(self, term: Term) -> Any:
        self.meter.work += 1 + term.size // 8 if term.size < 400 else 51
        return _compile(term)(self)

    def child(self, values: Point, inexact: Numbers | None = None) -> State:
        """With other values, and perhaps other numbers. Its functions are the same, if it has any."""
        inner = State({}, inexact or self.inexact, self.meter)
        inner.values, inner.outcomes, inner.calls = values, self.outcomes, self.calls
        return inner

    def bound(self, variable: Term, value: Any) -> State:
        return self.child({**self.values, variable: value})

    def under(self, variable: Term, value: Any, term: Term) -> Any:
        """The term at another value of one number."""
        outer, self.values[variable] = self.values.get(variable), value
        try:
            return self(term)
        finally:
            if outer is None:
                del self.values[variable]
            else:
                self.values[variable] = outer

    def once(self, label: str, term: Term, compute: Callable[[], Any]) -> Any:
        """Something that depends only on the values of the term's variables."""
        if (key := (*_key(self, term, _scalars(term)), label)) not in self.known:
            self.known[key] = compute()
        return self.known[key]

    def call(self, function: Term, arguments: list[Any]) -> Any:
        key = self.values.get(function), _frozen(arguments)
        if key not in self.calls:
            self.calls[key] = maps.called(self, function, arguments)
        return self.calls[key]

    def decide(self, term: Term) -> Any:
        """What is said of all numbers or arrays. Only the kernel tries."""
        raise Unsure

    def holds(self, relation: str, left: Number, right: Number) -> bool:
        return bool(getattr(operator, relation)(self.compare(left, right), 0))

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
        if term.op == "pow" and type(args[1]) is fmpq and args[1].q == 1 and args[1] > 0:
            return self.inexact.apply("pow", *args)
        inner = self.child(dict(zip((X, Y), args, strict=False)))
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
_DEAR = {*RANGED, "expect", "prob"}
_ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}


def _frozen(value: Any) -> Any:
    """As a key. Hashing a rational itself is slow."""
    if type(value) is list:
        return tuple(map(_frozen, value))
    return (value.p, value.q) if type(value) is fmpq else value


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


@cache
def _scalars(term: Term) -> list[Term]:
    return sorted(v for v in term.free if not v.data.shape)


def _key(s: State, term: Term, scalars: list[Term]) -> tuple[Any, ...]:
    """Arrays and functions keep their values in one state."""
    parts: list[Any] = [term]
    for variable in scalars:
        x = s.values.get(variable)
        if type(x) is fmpq:
            x = _POSITIONS.get(id(x)) or (x.p if x.q == 1 else (x.p, x.q))
        parts.append(x)
    return tuple(parts)


def _remembered(term: Term, compute: Code) -> Code:
    scalars = _scalars(term)

    def run(s: State) -> Any:
        if (found := s.known.get(key := _key(s, term, scalars))) is None:
            found = s.known[key] = compute(s)
        return found

    return run


def _over_subsets(term: Term) -> Code:
    """An array of which only `entry == 1` is ever asked stands for a subset, and these can be listed."""
    subset, body = term.args
    entries = {t for t in subterms(body) if t.op == "read" and t.args[0] is subset}
    uses = [t for t in subterms(body) if entries.intersection(t.args[:1] if t.op == "shown" else t.args)]
    if len(subset.data.shape) != 1 or not all(t.op == "eq" and t.args[1] is ONE for t in uses):
        return lambda s: s.decide(term)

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
        if low.type == high.type == NUMBER and s.holds("gt", s(low), s(high)):
            raise Undefined(term)
        return s.inexact.integral(s, term)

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
        return relation(a, b) if type(a) is fmpq and type(b) is fmpq else s.holds(op, a, b)

    return run


def _connective(codes: list[Code], settling: bool) -> Code:
    def run(s: State) -> bool:
        for code in codes:
            if bool(code(s)) is settling:
                return settling
        return not settling

    return run


def _divide(s: State, term: Term, top: Number, bottom: Number) -> Any:
    if not (bottom if type(bottom) is fmpq else s.holds("ne", bottom, _SMALL[0])):
        raise Undefined(term)
    return top if type(top) is fmpq and not top else s.arithmetic("div", top, bottom)


def _fail(error: Exception) -> Any:
    raise error


@cache
def _compile(term: Term) -> Code:
    """Folds are computed once, and so are large terms, which may occur any number of times in others."""
    limit = LARGE_FUNCTION if term.op in FUNCTIONS else LARGE
    is_dear = term.op in _DEAR or (term.size > limit and term.op != "shown")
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
        case "pi":
            return lambda s: s.inexact.apply("pi")
        case "true" | "false":
            return lambda s: op == "true"
    if (rule := _RULES.get(op)) is not None:
        return lambda s: rule(s, term)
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

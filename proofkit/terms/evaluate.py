"""Evaluates terms at a point, as written and in Python's order.

Rational values stay exact. For the rest the caller brings an `Inexact` kind of number: the kernel its
Arb balls, the spot checks mpmath's floats or balls of their own.
"""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from itertools import chain
from typing import Any, ClassVar, Self, TypeAlias

from flint import fmpq

from .closures import ARITHMETIC, POSITIONS, SMALL, compiled, key_of, numeral, scalars_of
from .kinds.functions import FUNCTIONS
from .kinds.row import NUMBER
from .meter import Meter
from .term import ZERO, Term, kinds_in
from .text import X, Y, template
from .values import maps
from .values.evaluator import Numbers, Undefined, Unsure

__all__ = ["Inexact", "Number", "Point", "State", "Undefined", "Unsure"]

MAX_TERMS = 20_000  # in one range

# A variable's value is a rational, a constant term such as sqrt(2), a list of values, or a `lambda`.
Point: TypeAlias = dict[Term, Any]
Number: TypeAlias = "fmpq | Inexact"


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

    __slots__ = ("calls", "inexact", "known", "longest", "meter", "outcomes", "values")

    def __init__(
        self, point: Point, inexact: Numbers, meter: Meter | None = None, longest: int = MAX_TERMS
    ) -> None:
        self.inexact, self.outcomes, self.meter = inexact, inexact.outcomes, meter or Meter()
        self.known: dict[Any, Any] = {}
        self.calls: dict[Any, Any] = {}
        self.longest = longest  # of a range, unless it is an array's
        self.values: Point = dict(point)
        for variable, value in point.items():
            if type(value) is not fmpq or (variable.data.integer and id(value) not in POSITIONS):
                self.values[variable] = self.load(value)

    def load(self, value: Any) -> Any:
        if type(value) is fmpq:
            return numeral(int(value.p)) if value.q == 1 else value
        if type(value) is list:
            return value if _is_rational(value) else [*map(self.load, value)]
        return self(value) if isinstance(value, Term) and value.type == NUMBER else value

    def __call__(self, term: Term) -> Any:
        self.meter.work += 1 + term.size // 8 if term.size < 400 else 51
        return compiled(term)(self)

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
        if (key := (*key_of(self.values, term, scalars_of(term)), label)) not in self.known:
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
        if (position := POSITIONS.get(id(value))) is not None:
            return position
        floor = value if isinstance(value, fmpq) else value.floor()
        if floor.q != 1 or (floor is not value and self.compare(floor, value) != 0):
            raise Undefined(term)
        return int(floor.p)

    def range_of(self, binder: Term) -> Sequence[fmpq]:
        """The values of its index, before any filter."""
        self.meter.work += 2
        low, high = binder.args[1:3]
        start = 0 if low is ZERO else self.whole(compiled(low)(self), binder)
        stop = self.whole(compiled(high)(self), binder)
        if stop <= start:
            return ()
        if stop - start > self.longest and (stop - start > MAX_TERMS or "read" not in kinds_in(binder)):
            raise Unsure
        self.meter.work += stop - start
        return SMALL[start:stop] if start >= 0 and stop <= len(SMALL) else [*map(numeral, range(start, stop))]

    def indices(self, binder: Term) -> Generator[int, None, None]:
        """Bind the index to each value that passes the filter. Close the iterator when leaving early."""
        index, passes, values = binder.args[0], compiled(binder.args[3]), self.values
        numbers, outer = self.range_of(binder), values.get(index)
        try:
            for values[index] in numbers:
                if passes(self):
                    yield self.whole(values[index], binder)
        finally:
            if outer is None:
                values.pop(index, None)
            else:
                values[index] = outer

    def arithmetic(self, op: str, left: Any, right: Any) -> Any:
        if type(left) is fmpq and type(right) is fmpq:
            return ARITHMETIC[op](left, right)
        if op == "mul" and ((type(left) is fmpq and not left) or (type(right) is fmpq and not right)):
            return fmpq(0)
        return self.inexact.apply(op, left, right)

    def function(self, term: Term, args: list[Any]) -> Any:
        entry = FUNCTIONS[term.op]
        is_rational = type(args[0]) is fmpq and type(args[-1]) is fmpq
        if is_rational and entry.exact and (exact := entry.exact(*args)) is not None:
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


def _frozen(value: Any) -> Any:
    """As a key. Hashing a rational itself is slow."""
    if type(value) is list:
        return tuple(map(_frozen, value))
    return (value.p, value.q) if type(value) is fmpq else value


def _is_rational(array: list[Any]) -> bool:
    while (types := set(map(type, array))) == {list}:
        array = [*chain.from_iterable(array)]
    return types <= {fmpq}

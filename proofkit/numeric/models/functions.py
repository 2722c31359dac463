"""Unrolls the functions and sequences of a plan: each is its family, its table or its definition."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from math import prod
from typing import Any, TypeVar

from ...kernel.normal import polynomial
from ...terms.evaluate import Unsure
from ...terms.kinds.matrices import MATRICES
from ...terms.signatures import Signature
from ...terms.term import ONE, ZERO, Term, bare, make, node, num, var
from ...terms.values.maps import MAX_STEPS
from ..sampler import MAX_ENTRIES
from ..unroll import Unroller, folded
from .definitions import is_sequence
from .families import SYMBOLS, form
from .matrices import of_matrix
from .plans import Plan
from .slopes import off_kinks, put, slope

T = TypeVar("T")
Value = Any  # an unrolled number, or a tuple of values

MAX_DEPTH = 60  # of definitions inside each other
PLACE = var("k", True, serial=-2)  # the argument of a sequence that is being written out


def flat(value: Value) -> Iterator[Term]:
    if isinstance(value, Term):
        yield value
    else:
        yield from (entry for part in value for entry in flat(part))


def shaped(shape: list[int], entry: Callable[[tuple[int, ...]], Any], path: tuple[int, ...] = ()) -> Value:
    return tuple(shaped(shape[1:], entry, (*path, n)) for n in range(shape[0])) if shape else entry(path)


def _at(value: Value, path: tuple[int, ...]) -> Term:
    found: Term = reduce(lambda rows, n: rows[n], path, value)
    return found


def constant(shape: list[int], number: int) -> Value:
    return shaped(shape, lambda _: num(number))


def mapped(value: Value, change: Callable[[Term], Any]) -> Value:
    return change(value) if isinstance(value, Term) else tuple(mapped(part, change) for part in value)


def total(parts: Any) -> Term:
    return reduce(lambda a, b: folded("add", a, b), parts, ZERO)


class FunctionUnroller(Unroller):
    """If `solution` gives the unknowns their values, terms come out with those in them."""

    def __init__(self, plan: Plan, solution: Callable[[Term], Term] = lambda unknown: unknown) -> None:
        super().__init__(plan.sizes)
        self.plan, self.solution = plan, solution
        self.knots: dict[Term, dict[tuple[Term, ...], None]] = {}  # of each function that has been applied
        self.earlier: dict[Term, Term] = {}  # the calls in a recurrence, by the variables that stand for them
        self._depth = 0

    def under(self, values: Mapping[Term, Value], compute: Callable[[], T], alone: bool = False) -> T:
        outer = self.indices
        self.indices, self._depth = {**({} if alone else outer), **values}, self._depth + 1
        try:
            if self._depth > MAX_DEPTH:
                raise Unsure
            return compute()
        finally:
            self.indices, self._depth = outer, self._depth - 1

    def placeholders(self, like: Value) -> Value:
        names = iter(range(10**6))
        return mapped(like, lambda _: var(f"?{next(names)}", serial=-3 - self._depth))

    def sizes(self, shape: tuple[Term, ...]) -> list[int]:
        found = [self.whole(self.number(size)) for size in shape]
        if min(found, default=0) < 0 or prod(max(n, 1) for n in found) > MAX_ENTRIES:
            raise Unsure
        return found

    def unknown(self, owner: Term, name: Any, integer: bool = False) -> Term:
        found = var(f"{owner.data.name}{name}{owner.digest.hex()}", integer)
        self.arrays[found] = owner
        return self.solution(found)

    def entry(self, array: Term, path: tuple[int, ...]) -> Term:
        if array in self.indices:
            return _at(self.indices[array], path)
        return self.solution(super().entry(array, path))

    def value(self, term: Term) -> Value:
        if (term := bare(term)).op != "array":
            return self.number(term)
        index, size, body = term.args
        return tuple(
            self.under({index: num(n)}, lambda: self.value(body)) for n in range(*self.sizes((size,)))
        )

    def at(self, function: Term, argument: Value) -> Value:
        return self.under({function.args[0]: argument}, lambda: self.value(function.args[1]))

    def _number(self, term: Term) -> Term:
        op, args = term.op, term.args
        match op:
            case "var" if term not in self.indices and term not in self.values:
                return self.solution(term)
            case "apply":
                count = 1 + len(Signature.of(args[0]).parameters)
                path = tuple(self.whole(self.number(index)) for index in args[count:])
                return self.applied(args[0], tuple(map(self.value, args[1:count])), path)
            case "grad" | "has_gradient":
                path = tuple(self.whole(self.number(index)) for index in args[2:])
                return self._slope(lambda at: self.at(args[0], at), self.value(args[1]), path, op != "grad")
            case "derivative" | "has_derivative":
                function = node("lambda", args[0], args[2])
                return self._slope(
                    lambda at: self.at(function, at), self.number(args[1]), (), op != "derivative"
                )
        if op in MATRICES:
            return of_matrix(op, self.value(args[0]), [self.whole(self.number(index)) for index in args[1:]])
        return super()._number(term)

    def _slope(
        self, function: Callable[[Value], Term], point: Value, path: tuple[int, ...], is_test: bool
    ) -> Term:
        holders = self.placeholders(point)
        body, values = function(holders), dict(zip(flat(holders), flat(point), strict=True))
        exists = put(node("ite", off_kinks(body, frozenset(values)), ONE, ZERO), values)
        if is_test:
            return exists
        return folded("div", put(slope(body, _at(holders, path)), values), exists)

    # Functions

    def applied(self, function: Term, arguments: tuple[Value, ...], path: tuple[int, ...]) -> Term:
        if (key := (function, arguments, path)) not in self.done:
            self.done[key] = self.spelt(function, arguments, path)
        return self.done[key]

    def spelt(self, function: Term, arguments: tuple[Value, ...], path: tuple[int, ...]) -> Term:
        if is_sequence(function):
            return self._member(function, arguments, path)
        if function in self.plan.defined:
            return self._by_definition(function, arguments, path)
        sorts = Signature.of(function).parameters
        for n, (sort, argument) in enumerate(zip(sorts, arguments, strict=True)):
            if sort.op == "integers" and not sort.args and argument not in self._places():

                def row(place: Term, n: int = n) -> Term:
                    return self.applied(function, (*arguments[:n], place, *arguments[n + 1 :]), path)

                return self._tabled(argument, [*map(row, self._places())])
        keys = [a for sort, a in zip(sorts, arguments, strict=True) if sort.op != "reals" and not sort.args]
        numbers = [a for sort, a in zip(sorts, arguments, strict=True) if sort.op == "reals" or sort.args]
        return self.of_family(function, (*map(self.whole, keys), *path), [*flat(numbers)])

    def _places(self) -> list[Term]:
        return [*map(num, range(self.plan.listed))]

    def _tabled(self, place: Term, rows: list[Term], first: int = 0) -> Term:
        """The first row also stands for the places before it, and the last for those after it."""
        found = rows[-1]
        for n in reversed(range(len(rows) - 1)):
            if place.op == "num":
                found = rows[n] if place.data <= first + n else found
            elif rows[n] is not rows[n + 1]:
                found = node("ite", node("le", place, num(first + n)), rows[n], found)
        return found

    def _filled(self, function: Term, text: str, key: tuple[int, ...], x: Term) -> Term:
        integer = Signature.of(function).result.op == "integers"
        values = {SYMBOLS["x"]: x}
        for symbol in form(text).free - values.keys():
            values[symbol] = self.unknown(function, (symbol.data.name, *key), integer)
        return put(form(text), values)

    def of_family(self, function: Term, key: tuple[int, ...], numbers: list[Term]) -> Term:
        family, offset = self.plan.families[function], self.unknown(function, key, _is_whole(function))
        if not numbers:
            return offset
        for text in family.knots:
            knot = tuple(self._filled(function, text, (*key, n), ZERO) for n in range(len(numbers)))
            self.knots.setdefault(function, {})[knot] = None
        pieces = (self._filled(function, family.piece, (*key, n), x) for n, x in enumerate(numbers))
        return total([*pieces, offset])

    def _by_definition(self, function: Term, arguments: tuple[Value, ...], path: tuple[int, ...]) -> Term:
        found = self.plan.defined[function]
        values = [*arguments, *map(num, path)]
        if found.shift:
            values[0] = _moved(values[0], -found.shift)
        bound = dict(zip(found.parameters, values, strict=True))
        return self.under(bound, lambda: self.number(found.value), alone=True)

    # Sequences

    def listed_places(self, sequence: Term) -> range:
        found = self.plan.defined.get(sequence)
        if found is None or not found.is_exact:
            return range(max(self.plan.listed, (found and found.start) or 0))
        start = 1 if found.start is None else found.start
        return range(min(0, start - 1), start)

    def is_recurrent(self, sequence: Term) -> bool:
        return sequence in self.plan.defined and any(map(is_sequence, self.plan.defined[sequence].calls))

    def _member(self, sequence: Term, arguments: tuple[Value, ...], path: tuple[int, ...]) -> Term:
        place, *outcome = arguments
        found, places = self.plan.defined.get(sequence), self.listed_places(sequence)
        if found and found.is_exact and found.start is None and not self.is_recurrent(sequence):
            return self._by_definition(sequence, arguments, path)
        if self.is_recurrent(sequence) and place.op != "num":
            back = polynomial(node("sub", PLACE, place))
            if not back.is_constant:
                raise Unsure
            if back.offset > 0 or (back.offset == 0 and self._depth):
                call = make("apply", (sequence, _moved(place, 0), *outcome, *map(num, path)))
                self.earlier[holder := var(call.digest.hex(), serial=-2)] = call
                return holder
        if self.is_recurrent(sequence) and place.op == "num":  # upwards, which keeps the stack short
            if place.data > MAX_STEPS:
                raise Unsure
            for n in range(places.stop, self.whole(place)):
                self.applied(sequence, (num(n), *outcome), path)
        key = (*map(self.whole, outcome), *path)
        rows = [self.of_family(sequence, (n, *key), []) for n in places]
        tail = None if _is_whole(sequence) else self.plan.tails[sequence]
        if place.op != "num" or place.data >= places.stop:
            if found:
                rows.append(self._by_definition(sequence, arguments, path))
            elif tail:
                rows = [self._filled(sequence, tail, key, at) for at in (ZERO, place)][: 1 + bool(places)]
        elif tail and not found:
            return self._filled(sequence, tail, key, place if place.data > 0 else ZERO)
        if not found and Signature.of(sequence).is_random:  # so that only the listed members need vary
            return self._tabled(place, [rows[-1], *rows], places.start - 1)
        return self._tabled(place, rows, places.start)


def _is_whole(function: Term) -> bool:
    return Signature.of(function).result.op == "integers"


def _moved(place: Term, by: int) -> Term:
    if place.op == "num" or not (offset := polynomial(node("sub", place, PLACE))).is_constant:
        return folded("add", place, num(by))
    return (
        PLACE
        if not (by := int(offset.offset.p) + by)
        else node("add" if by > 0 else "sub", PLACE, num(abs(by)))
    )

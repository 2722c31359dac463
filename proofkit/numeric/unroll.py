"""Formulas at fixed sizes, as conditions on single numbers.

Only the kernel judges a point, so this may be lax about where a term is defined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from itertools import product
from typing import Any

from flint import fmpq

from ..terms.evaluate import Point, Undefined, Unsure
from ..terms.kinds import exact_value
from ..terms.kinds.functions import FUNCTIONS
from ..terms.term import (
    CONNECTIVES,
    FALSE,
    ONE,
    RANGED,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    kinds_in,
    make,
    node,
    num,
    subterms,
    var,
)
from .blame import NEGATED

MAX_NODES = 12_000
MAX_UNROLLED = 40  # terms of a range that reads no array; a longer one stays whole
MAX_BITS = 2_000  # of a folded constant

_JOINS = {"sum": "add", "prod": "mul", "maximum": "max", "minimum": "min"}
_ARITHMETIC = ("add", "sub", "mul", "div", "neg")
_OTHERS = ("num", "pi", "var", "read", "shown", "derived", "given", "ite", "indicator")
_KNOWN = {*_ARITHMETIC, *_OTHERS, *RANGED, *RELATIONS, *CONNECTIVES, *FUNCTIONS}


def can_unroll(*terms: Term) -> bool:
    return all(kinds_in(term) <= _KNOWN for term in terms)


def reads_arrays(term: Term) -> bool:
    return "read" in kinds_in(term)


def structural(terms: Iterable[Term], variables: Iterable[Term]) -> list[Term]:
    """The variables that decide which entries exist and which are read."""
    found = {v for array in variables for size in array.data.shape for v in size.free}
    for part in subterms(*terms):
        if part.op == "read":
            found.update(*(index.free for index in part.args[1:]))
        elif part.op in RANGED and reads_arrays(part):
            found.update(*(limit.free for limit in part.args[1:3]))
    return [v for v in variables if v in found and not v.data.shape]


def joined(op: str, parts: Iterable[Term]) -> Term:
    """A flat `and` or `or`. Parts after one that settles it are not asked for."""
    neutral, settling = (TRUE, FALSE) if op == "and" else (FALSE, TRUE)
    kept: dict[Term, None] = {}
    for part in parts:
        if part is settling:
            return settling
        kept.update(dict.fromkeys(part.args if part.op == op else () if part is neutral else (part,)))
    return make(op, tuple(kept)) if len(kept) > 1 else next(iter(kept), neutral)


def folded(op: str, *args: Term) -> Term:
    """An operation, carried out if its operands are numerals."""
    a, b = args[0], args[-1]
    if op == "div" and b is ZERO:
        raise Undefined(b)
    if all(arg.op == "num" for arg in args):
        value = _constant(op, [arg.data for arg in args])
        if value is not None and value.height_bits() < MAX_BITS:
            return num(value)
    if (op in ("mul", "div") and a is ZERO) or (op == "mul" and b is ZERO) or (op == "sub" and a is b):
        return ZERO
    if (op in ("add", "sub") and b is ZERO) or (op in ("mul", "div", "pow") and b is ONE):
        return a
    if (op == "add" and a is ZERO) or (op == "mul" and a is ONE):
        return b
    return ONE if op == "pow" and b is ZERO else make(op, args)


def _constant(op: str, values: list[fmpq]) -> fmpq | None:
    a, b = values[0], values[-1]
    match op:
        case "add" | "sub":
            return a + b if op == "add" else a - b
        case "mul" | "div":
            return a * b if op == "mul" else a / b
        case "neg":
            return -a
        case "min":
            return min(a, b)
        case "sqrt":
            return exact_value("pow", a, fmpq(1, 2))
        case "factorial":
            return exact_value("gamma", a + 1)
    return exact_value(op, *values)


def compared(op: str, left: Term, right: Term) -> Term:
    if op in ("ge", "gt"):
        op, left, right = "le" if op == "ge" else "lt", right, left
    if left is right:
        return TRUE if op in ("le", "eq") else FALSE
    if left.op == right.op == "num":
        return TRUE if op == "ne" or (op != "eq" and left.data < right.data) else FALSE
    return node(op, left, right)


class Unroller:
    """Rewrites terms under `values`, which are themselves rewritten: one may mention another's variable.

    A formula comes out as `and` and `or` over <, <=, == and !=. Each array entry becomes a variable.
    """

    def __init__(self, values: Mapping[Term, Term]) -> None:
        self.values = dict(values)
        self.indices: dict[Term, Term] = {}
        self.arrays: dict[Term, Term] = {}  # for each entry, its array
        self.done: dict[tuple[Any, ...], Term] = {}

    def shape(self, array: Term) -> list[int]:
        sizes = [self.whole(self.number(size)) for size in array.data.shape]
        if min(sizes) < 0:
            raise Unsure
        return sizes

    def entry(self, array: Term, path: tuple[int, ...]) -> Term:
        found = var(f"{array.data.name}{list(path)}{array.digest.hex()}", array.data.integer)
        self.arrays[found] = array
        return found

    def entries(self, array: Term) -> list[Term]:
        return [self.entry(array, path) for path in product(*map(range, self.shape(array)))]

    def assembled(self, variables: Iterable[Term], values: Point) -> Point:
        """The values of single numbers, put back into arrays."""

        def rows(array: Term, path: tuple[int, ...], shape: list[int]) -> Any:
            if not shape:
                return values[self.entry(array, path)]
            return [rows(array, (*path, n), shape[1:]) for n in range(shape[0])]

        return {v: rows(v, (), self.shape(v)) if v.data.shape else values[v] for v in variables}

    def number(self, term: Term) -> Term:
        return term if term.op in ("num", "pi") else self._once(term, None, lambda: self._number(term))

    def formula(self, term: Term, wanted: bool = True) -> Term:
        """Where the formula has the wanted truth value."""
        try:
            return self._once(term, wanted, lambda: self._formula(term, wanted))
        except Undefined:
            return FALSE

    def _once(self, term: Term, wanted: bool | None, compute: Callable[[], Term]) -> Term:
        key = (term, wanted, *(map(self.indices.get, term.free) if self.indices else ()))
        if key not in self.done:
            if len(self.done) > MAX_NODES:
                raise Unsure
            self.done[key] = compute()
        return self.done[key]

    def whole(self, term: Term) -> int:
        if term.op != "num":
            raise Unsure
        if term.data.q != 1:
            raise Undefined(term)
        return int(term.data.p)

    def _number(self, term: Term) -> Term:
        op, args = term.op, term.args
        match op:
            case "var" if term in self.indices:
                return self.indices[term]
            case "var":
                return self.number(self.values[term]) if term in self.values else term
            case "shown" | "derived":
                return self.number(args[0])
            case "given":
                if self.formula(args[0]) is FALSE:
                    raise Undefined(term)
                return self.number(args[1])
            case "read":
                return self._read(args[0], (), [self.number(index) for index in args[1:]])
            case "indicator":
                return self.number(node("ite", args[0], ONE, ZERO))
            case "ite":
                test = self.formula(args[0])
                if test in (TRUE, FALSE):
                    return self.number(args[1 if test is TRUE else 2])
                return node("ite", test, self.number(args[1]), self.number(args[2]))
        if op in RANGED:
            return self._range(term, True)
        if op not in FUNCTIONS and op not in _ARITHMETIC:
            raise Unsure
        return folded(op, *map(self.number, args))

    def _read(self, array: Term, path: tuple[int, ...], indices: list[Term]) -> Term:
        if len(path) == len(indices):
            return self.entry(array, path)
        index, size = indices[len(path)], self.shape(array)[len(path)]
        positions = [self.whole(index)] if index.op == "num" else range(size)
        rows = [(n, self._read(array, (*path, n), indices)) for n in positions if 0 <= n < size]
        if not rows:
            raise Undefined(array)
        # An index that is itself unknown, such as an entry of a permutation, selects among all positions.
        return reduce(
            lambda rest, row: node("ite", node("eq", index, num(row[0])), row[1], rest), rows[1:], rows[0][1]
        )

    def _formula(self, term: Term, wanted: bool) -> Term:
        op, args = term.op, term.args
        if op in RELATIONS:
            return compared(op if wanted else NEGATED[op], *map(self.number, args))
        match op:
            case "true" | "false":
                return TRUE if wanted == (op == "true") else FALSE
            case "shown" | "derived" | "not":
                return self.formula(args[0], wanted != (op == "not"))
            case "given":
                return joined("and", [self.formula(args[0]), self.formula(args[1], wanted)])
            case "and" | "or":
                both = wanted == (op == "and")
                return joined("and" if both else "or", (self.formula(arg, wanted) for arg in args))
            case "implies":
                return self.formula(node("or", node("not", args[0]), args[1]), wanted)
            case "ite":
                branches = ([self.formula(args[0], n == 1), self.formula(args[n], wanted)] for n in (1, 2))
                return joined("or", (joined("and", branch) for branch in branches))
            case "all" | "any":
                return self._range(term, wanted)
        raise Unsure

    def _range(self, term: Term, wanted: bool) -> Term:
        op, (index, low, high, test, body) = term.op, term.args
        is_logical = op not in _JOINS
        op = op if wanted else "any" if op == "all" else "all"
        low, high = self.number(low), self.number(high)
        span = range(self.whole(low), self.whole(high)) if low.op == high.op == "num" else None
        stays = span is None or (span.stop - span.start > MAX_UNROLLED and not reads_arrays(term))
        outer, rows = self.indices, []
        try:
            for value in [index] if span is None or stays else map(num, span):
                self.indices = {**outer, index: value}
                passes = self.formula(test)
                if stays or passes is not FALSE:
                    skips = self.formula(test, False) if op == "all" and not stays else passes
                    rows.append((skips, self.formula(body, wanted) if is_logical else self.number(body)))
        finally:
            self.indices = outer
        if stays:
            return node(op, index, low, high, *rows[0])
        if is_logical:
            outside, inside = ("and", "or") if op == "all" else ("or", "and")
            return joined(outside, (joined(inside, row) for row in rows))
        return _total(term, rows)


def _total(binder: Term, rows: list[tuple[Term, Term]]) -> Term:
    """A sum, product, maximum or minimum of values, each counted where its test passes."""
    neutral = {"sum": ZERO, "prod": ONE}.get(binder.op)
    if neutral is None:
        if not rows:
            raise Undefined(binder)
        # Any value that passes can stand in for those that do not.
        neutral = reduce(lambda rest, row: row[1] if row[0] is TRUE else node("ite", *row, rest), rows, ZERO)
    values = [value if test is TRUE else node("ite", test, value, neutral) for test, value in rows]
    return reduce(lambda a, b: folded(_JOINS[binder.op], a, b), values) if values else neutral

"""Arithmetic, comparisons and indexing, on numbers, arrays and index sets."""

from __future__ import annotations

from functools import reduce
from typing import Any, Protocol, runtime_checkable

from ...errors import InputError
from ..term import INFINITY, MINUS_INFINITY, ONE, ZERO, Term, is_formula, make, node, num
from .arrays import Array, combine, either, equal, outer, product, squared_norm
from .domains import IndexSet
from .leftovers import all_but, keeping
from .maps import Optimisers
from .matrices import inv, square
from .sorts import constant, describe, formula, number, quantity

MAX_FACTORS = 6
_SET_SIGNS = {"sub": "∖", "&": "∩", "|": "∪"}
_ADVICE = {
    "&": "`&` joins index sets only; for formulas write `and`",
    "|": "`|` joins index sets only; for formulas write `or`",
    "mul": "for the product of vectors or matrices write `@`",
    "pow": "a power of a vector or matrix is not supported; write `A @ A`, or `norm(u)**2`",
}


def negative(value: Any) -> Term | Array:
    if value is INFINITY or value is MINUS_INFINITY:
        return MINUS_INFINITY if value is INFINITY else INFINITY
    return combine(lambda a: node("neg", a), quantity(value))


def operate(op: str, left: Any, right: Any) -> Any:
    """For `op` a kind of arithmetic, or one of `@`, `&` and `|`."""
    if isinstance(left, IndexSet) and op in _SET_SIGNS:
        if not isinstance(right, IndexSet | set):
            raise InputError(f"expected a set such as {{i}}, found {describe(right)}")
        listed = tuple(sorted(right)) if isinstance(right, set) else ()
        return keeping(left.combined(_SET_SIGNS[op], listed if isinstance(right, set) else right), listed)
    if op in ("&", "|"):
        raise InputError(_ADVICE[op])
    if isinstance(left, list) or isinstance(right, list):
        raise InputError("arithmetic on a list is ambiguous; write it as a comprehension over a range")
    a, b = quantity(left), quantity(right)
    if op == "@" or (op == "mul" and all(isinstance(v, Array) and v.is_sympy_matrix for v in (a, b))):
        return _matrix_product(a, b)
    if op == "pow" and isinstance(a, Array) and a.is_sympy_matrix and (times := constant(b)) is not None:
        return _matrix_power(a, times)
    if isinstance(a, Term) and isinstance(b, Term):
        squares = squared_norm(a, b) if op == "pow" else None
        return node(op, a, b) if squares is None else squares
    both = isinstance(a, Array) and isinstance(b, Array)
    if not {"add": both, "sub": both, "mul": not both, "div": isinstance(b, Term), "pow": False}[op]:
        raise InputError(
            _ADVICE.get(op) or f"shape mismatch: {describe(a)} and {describe(b)} cannot be combined this way"
        )
    return combine(lambda x, y: node(op, x, y), a, b)


def _matrix_power(matrix: Array, times: int) -> Any:
    if not 0 < abs(times) <= MAX_FACTORS:
        raise InputError(
            f"the power of a matrix is a whole constant from 1 to {MAX_FACTORS}, or its negative"
        )
    factors: list[Term | Array] = [square(matrix) if times > 0 else inv(matrix)] * abs(times)
    return reduce(_matrix_product, factors)


def _sole_entry(value: Term | Array, other: Term | Array) -> Any:
    """Beside a number, sympy's `x.T * A * x` stands for its one entry."""
    is_single = isinstance(value, Array) and value.is_sympy_matrix and value.shape == (ONE, ONE)
    return subscript(value, (ZERO, ZERO)) if is_single and isinstance(other, Term) else value


def _matrix_product(left: Term | Array, right: Term | Array) -> Term | Array:
    """As on paper. Two plain vectors give their inner product."""
    if not (isinstance(left, Array) and isinstance(right, Array)):
        raise InputError("`@` needs vectors or matrices on both sides")
    if not right.is_row:
        return product(left, right)
    if len(left.shape) != 1 or left.is_row:
        raise InputError("shape mismatch: only a column can stand before a row, as in `u @ v.T`")
    if left.is_line or right.is_line:
        raise InputError(
            "a line of a matrix may be meant as a row or a column; write `dot(u, v)` or `outer(u, v)`"
        )
    return outer(left, right)


@runtime_checkable
class Ordered(Protocol):
    """What has an order of its own, as σ-algebras do."""

    def compared(self, op: str, other: Any) -> Term: ...


def compare(op: str, left: Any, right: Any) -> Term:
    if type(left) is type(right) and not isinstance(left, Term | Array) and isinstance(left, Ordered):
        return left.compared(op, right)
    a, b = quantity(left), quantity(right)
    if op not in ("eq", "ne") or ZERO not in (a, b):
        a, b = _sole_entry(a, b), _sole_entry(b, a)
    if isinstance(a, Term) and isinstance(b, Term):
        return node(op, a, b)
    if op in ("eq", "ne") and ZERO in (a, b):  # the zero vector or matrix
        same = equal(a, b)
    elif not (isinstance(a, Array) and isinstance(b, Array)):
        raise InputError(f"shape mismatch: {describe(a)} is compared with {describe(b)}")
    elif op not in ("eq", "ne") and a.is_sympy_matrix and a.shape == b.shape == (ONE, ONE):
        return compare(op, a, _sole_entry(b, ZERO))
    elif op not in ("eq", "ne"):
        raise InputError("vectors have no order; compare their entries with all(...)")
    else:
        same = equal(a, b)
    return same if op == "eq" else node("not", same)


def is_member(element: Any, members: Any) -> Term:
    if isinstance(members, IndexSet):
        return members.contains(number(element))
    if isinstance(members, Optimisers):
        return members.contains(element)
    if not isinstance(members, tuple | list | set):
        raise InputError(f"expected a set after `in`, found {describe(members)}")
    options = sorted(members) if isinstance(members, set) else members
    some = make("or", tuple(node("eq", number(element), number(item)) for item in options))
    return formula(keeping(some, options[1:] if options else [element]))


def conditional(test: Term, then: Any, otherwise: Any) -> Term | Array:
    if isinstance(then, Array) and isinstance(otherwise, Array):
        return either(test, then, otherwise)
    sort = formula if isinstance(then, Term) and is_formula(then) else number
    return node("ite", test, sort(then), sort(otherwise))


def subscript(value: Any, key: Any) -> Any:
    if isinstance(value, tuple | list) and (position := constant(key)) is not None:
        if not -len(value) <= position < len(value):
            raise InputError(f"there is no item {position} among {len(value)}")
        return keeping(value[position], all_but(value, value[position]))
    if hasattr(value, "item"):  # a list of σ-algebras
        return value.item(number(key))
    item = quantity(value)
    if isinstance(item, Array) and item.is_sympy_matrix and not isinstance(key, tuple):
        key = _row_and_column(item, number(key))
    for index in key if isinstance(key, tuple) else (key,):
        if not isinstance(item, Array):
            raise InputError("shape mismatch: there are more indices than dimensions")
        if item.is_list and (constant(index) or 0) < 0:
            raise InputError("a vector has no negative index; for its last entry write `v[n - 1]`")
        item = item[number(index)]
    return keeping(item, value) if isinstance(value, list) else item


def _row_and_column(matrix: Array, index: Term) -> tuple[Term, Term]:
    """sympy counts a matrix's entries row by row."""
    columns, position = constant(matrix.shape[1]), constant(index)
    if columns == 1 or constant(matrix.shape[0]) == 1:
        return (index, ZERO) if columns == 1 else (ZERO, index)
    if not columns or position is None:
        raise InputError(
            "one index into a MatrixSymbol is an entry, not a row; write `A[i, j]`, or use an IndexedBase"
        )
    return num(position // columns), num(position % columns)

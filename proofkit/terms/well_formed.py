"""Checks a term against its row as it is made. Terms come from locks too."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any

from flint import fmpq

from ..errors import IllFormed
from .kinds import KINDS
from .kinds.laws import OF_ARRAYS, OF_ROWS
from .kinds.row import (
    ALIKE,
    ANYTHING,
    ARRAY,
    FORMULA,
    FUNCTION,
    INDEX,
    LABEL,
    LAW,
    NUMBER,
    OUTCOME,
    REAL,
    UNIONS,
    VARIABLE,
)

_TYPE = attrgetter("type")


def _require(condition: object, op: str, problem: str) -> None:
    if not condition:
        raise IllFormed(f"`{op}` {problem}")


def _axes(law: Any) -> int:
    return (law.op in OF_ARRAYS) + (_axes(law.args[1]) if law.op in OF_ROWS else 0)


def _are_monomials(rows: tuple[Any, ...], atoms: int) -> bool:
    for p, q, powers in rows:
        if not (type(p) is type(q) is int and q > 0):
            return False
        for i, n in powers:
            if not (type(i) is type(n) is int and 0 <= i < atoms and n > 0):
                return False
    return True


def _data_fits(op: str, args: Sequence[Any], data: Any) -> bool:
    match op:
        case "num":
            return type(data) is fmpq
        case "var":
            is_sort = [type(getattr(data, name, None)) for name in ("name", "integer", "shape", "serial")]
            return is_sort == [str, bool, tuple, int] and all(
                (
                    size.type == NUMBER
                    or (size.op == "signature" and len(data.shape) == 1 and not data.integer)
                )
                and not any(v.data.shape for v in size.free)
                for size in data.shape
            )
        case "poly":  # each monomial is a fraction, and the position and power of each of its atoms
            return type(data) is tuple and _are_monomials(data, len(args))
    return type(data) is str if op in ("shown", "derived") else data is None


@lru_cache(maxsize=4096)
def _sizes(variables: frozenset[Any]) -> frozenset[Any]:
    return frozenset().union(*(size.free for v in variables for size in v.data.shape))


def _check_binder(op: str, args: Sequence[Any]) -> None:
    kind, variable = KINDS[op], args[0]
    _require(variable.op == "var" and variable.type != FUNCTION, op, "binds a number or an array")
    sort = variable.data.integer, len(variable.data.shape)
    wanted = {INDEX: (True, 0), REAL: (False, 0), OUTCOME: (False, _axes(args[1])), VARIABLE: sort}
    _require(sort == wanted[kind.takes[0]], op, f"binds a {kind.takes[0]}")
    for position, arg in enumerate(args[1:], start=1):
        _require(position in kind.binds or variable not in arg.free, op, "has its variable in its limits")
        _require(variable not in _sizes(arg.free), op, "would capture the size of an array")


def rank(term: Any) -> int:
    """How many indices an entry has."""
    if term.type != ARRAY:
        return 0
    return len(term.data.shape) if term.op == "var" else 1 + rank(term.args[2])


def ranks(value: Any) -> tuple[int, ...]:
    """That of each argument, if it is a function, and that of its values."""
    if value.op == "lambda":
        return (rank(value.args[0]), *ranks(value.args[1]))
    if value.type != FUNCTION:
        return (rank(value),)
    return tuple(0 if sort.op == "outcomes" else len(sort.args) for sort in value.data.shape[0].args)


def _check_wholes(op: str, args: Sequence[Any]) -> None:
    """In the total reading a variable has no size. So an array or a function is spelt out, with its own."""
    for position, arg in enumerate(args):
        if arg.type in (ARRAY, FUNCTION) and (op, position) != ("apply", 0):
            inner, bound = arg, set[Any]()
            while inner.op in ("array", "lambda"):
                sizes = inner.args[1:2] if inner.op == "array" else inner.args[0].data.shape
                _require(all(bound.isdisjoint(size.free) for size in sizes), op, "takes no ragged array")
                inner, bound = inner.args[-1], {*bound, inner.args[0]}
            _require(inner.type in (NUMBER, LABEL), op, "takes arrays and functions spelt out")
    if op == "apply":
        *parameters, result = ranks(args[0])
        fits = [rank(arg) for arg in args[1:]] == [*parameters, *[0] * result]
        _require(args[0].op == "var" and fits, op, "takes a function's arguments, and an index an axis")


@cache
def _result(op: str, *types: str) -> str:
    _require(op in KINDS, op, "is no kind of term")
    takes = KINDS[op].takes
    if KINDS[op].repeats and len(types) >= len(takes) - 1:
        takes = takes[:-1] + takes[-1:] * (len(types) - len(takes) + 1)
    _require(len(types) == len(takes), op, "has another number of arguments")
    is_label, alike = False, None
    for wanted, given in zip(takes, types, strict=True):
        if given == wanted or wanted in (ANYTHING, INDEX, REAL, OUTCOME, VARIABLE):
            continue
        if given == LABEL:
            is_label = True
        elif wanted == ALIKE and given in (NUMBER, FORMULA) and alike in (None, given):
            alike = given
        elif given not in UNIONS.get(wanted, ()):
            raise IllFormed(f"`{op}` takes a {wanted} where it has a {given}")
    return LABEL if is_label else alike or KINDS[op].gives


def type_of(op: str, args: Sequence[Any], data: Any) -> str:
    """The type of the term with these parts. Raises `IllFormed` if there is no such term."""
    gives, kind = _result(op, *map(_TYPE, args)), KINDS[op]
    _require(_data_fits(op, args, data), op, "has other data")
    if kind.opaque or kind.gives == LAW:
        _check_wholes(op, args[1:] if kind.binds else args)
    if kind.binds:
        _check_binder(op, args)
    elif op == "read":
        _require(
            args[0].op == "var" and len(args[0].data.shape) == len(args) - 1, op, "takes an index an axis"
        )
    elif op == "ordered":
        _require(not _axes(args[1]), op, "sorts only numbers")
    elif op == "signature":
        kinds = [sort.op for sort in args]
        is_random = kinds[-2] == "outcomes" != kinds[-1] and all(
            sort.op == "integers" and not sort.args for sort in args[:-2]
        )
        _require(
            "signature" not in kinds and (is_random or set(kinds) <= {"reals", "integers"}),
            op,
            "takes the sorts of a function",
        )
    elif op == "var" and data.shape:
        return FUNCTION if data.shape[0].op == "signature" else ARRAY
    return gives

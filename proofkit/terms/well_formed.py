"""Checks a term against its row as it is made. Terms come from locks too."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from flint import fmpq

from ..errors import IllFormed
from .kinds import KINDS
from .kinds.laws import OF_ARRAYS, OF_ROWS
from .kinds.row import ALIKE, ANYTHING, ARRAY, ENTRY, FORMULA, INDEX, LABEL, NUMBER, OUTCOME, REAL, VARIABLE


def _require(condition: object, op: str, problem: str) -> None:
    if not condition:
        raise IllFormed(f"`{op}` {problem}")


def _axes(law: Any) -> int:
    return (law.op in OF_ARRAYS) + (_axes(law.args[1]) if law.op in OF_ROWS else 0)


def _data_fits(op: str, args: Sequence[Any], data: Any) -> bool:
    match op:
        case "num":
            return type(data) is fmpq
        case "var":
            is_sort = [type(getattr(data, name, None)) for name in ("name", "integer", "shape", "serial")]
            return is_sort == [str, bool, tuple, int] and all(
                size.type == NUMBER and not any(v.data.shape for v in size.free) for size in data.shape
            )
        case "poly":  # each monomial is a fraction, and the position and power of each of its atoms
            return type(data) is tuple and all(
                type(p) is type(q) is int
                and q > 0
                and all(type(i) is type(n) is int and 0 <= i < len(args) and n > 0 for i, n in powers)
                for p, q, powers in data
            )
    return type(data) is str if op in ("shown", "derived") else data is None


def _check_binder(op: str, args: Sequence[Any]) -> None:
    kind, variable = KINDS[op], args[0]
    _require(variable.op == "var", op, "binds a variable")
    sort = variable.data.integer, len(variable.data.shape)
    wanted = {INDEX: (True, 0), REAL: (False, 0), OUTCOME: (False, _axes(args[1])), VARIABLE: sort}
    _require(sort == wanted[kind.takes[0]], op, f"binds a {kind.takes[0]}")
    for position, arg in enumerate(args[1:], start=1):
        _require(position in kind.binds or variable not in arg.free, op, "has its variable in its limits")
        sizes = (size for v in arg.free for size in v.data.shape)
        _require(not any(variable in size.free for size in sizes), op, "would capture the size of an array")


def type_of(op: str, args: Sequence[Any], data: Any) -> str:
    """The type of the term with these parts. Raises `IllFormed` if there is no such term."""
    _require(op in KINDS, op, "is no kind of term")
    kind = KINDS[op]
    takes, gives = kind.takes, kind.gives
    if kind.repeats and len(args) >= len(takes) - 1:
        takes = takes[:-1] + takes[-1:] * (len(args) - len(takes) + 1)
    _require(len(args) == len(takes), op, "has another number of arguments")
    _require(_data_fits(op, args, data), op, "has other data")
    is_label, alike = False, None
    for wanted, arg in zip(takes, args, strict=True):
        if arg.type == wanted or wanted in (ANYTHING, INDEX, REAL, OUTCOME, VARIABLE):
            continue
        if arg.type == LABEL:
            is_label = True
        elif wanted == ALIKE and arg.type in (NUMBER, FORMULA) and alike in (None, arg.type):
            alike = arg.type
        elif wanted != ENTRY or arg.type not in (NUMBER, ARRAY):
            raise IllFormed(f"`{op}` takes a {wanted} where it has a {arg.type}")
    if kind.binds:
        _check_binder(op, args)
    elif op == "read":
        _require(
            args[0].op == "var" and len(args[0].data.shape) == len(args) - 1, op, "takes an index an axis"
        )
    elif op == "ordered":
        _require(not _axes(args[1]), op, "sorts only numbers")
    elif op == "var" and data.shape:
        return ARRAY
    return LABEL if is_label else alike or gives

"""sympy's constructors, as terms. sympy does not run, so it cannot simplify anything."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from ..errors import InputError
from ..terms.build.binders import inclusive
from ..terms.build.calculus import diff, integral, limit
from ..terms.build.sorts import constant, describe, end, formula, number
from ..terms.kinds.row import NUMBER
from ..terms.term import FALSE, INFINITY, ONE, RELATIONS, TRUE, ZERO, Term, given, make, node

MAX_ORDER = 4  # of a derivative that sympy does not take


def limits(over: Any) -> tuple[Term, Any, Any]:
    if not isinstance(over, tuple | list) or len(over) != 3:
        raise InputError(f"expected limits such as (i, 0, n), found {describe(over)}")
    return number(over[0]), over[1], over[2]


def _nested(binder: Callable[[Term, Term, Term, Term], Term], body: Any, first: Any, /, *others: Any) -> Term:
    """The first limits are the innermost."""
    result = number(body)
    for over in (first, *others):
        symbol, low, high = limits(over)
        result = binder(result, symbol, end(low), end(high))
    return result


def _folded(op: str, body: Term, symbol: Term, low: Term, high: Term) -> Term:
    return inclusive(op, body, symbol, number(low), high if high is INFINITY else number(high))


def _limit(body: Any, symbol: Any, target: Any, /, dir: Any = "+") -> Term:
    """sympy comes from above unless it is told otherwise."""
    if number(symbol).op == "var" and symbol.data.integer:
        raise InputError("the variable of this limit has to be real; for a sequence write `tends_to`")
    return limit(body, symbol, target, dir if end(target).type == NUMBER else "+-")


def _derivative(body: Any, first: Any, /, *others: Any) -> Term:
    result, symbol = number(body), None
    if any(isinstance(by, tuple) and (len(by) != 2 or constant(by[1]) is None) for by in (first, *others)):
        raise InputError(f"a pair is a variable and its order, which is from 1 to {MAX_ORDER}")
    for item in (part for by in (first, *others) for part in (by if isinstance(by, tuple) else (by,))):
        if (order := constant(item)) is not None and (symbol is None or not 1 <= order <= MAX_ORDER):
            raise InputError(f"an order follows its variable, and is from 1 to {MAX_ORDER}")
        for _ in range(1 if order is None else order - 1):
            result = diff(result, item if order is None else symbol)
        symbol = item if order is None else None
    return result


def _binary(op: str, left: Any, right: Any, /) -> Term:
    return node(op, number(left), number(right))


def _connective(op: str, /, *parts: Any) -> Term:
    return make(op, tuple(map(formula, parts)))


def _same(value: Any, /) -> Term:
    return value if isinstance(value, Term) else number(value)


def _integer(value: Any, /) -> Term:
    if constant(value) is None:
        raise InputError("`Integer` takes a whole constant; to round write `sp.floor`")
    return number(value)


def _piecewise(first: Any, /, *others: Any) -> Term:
    result = given(FALSE, ZERO)
    for piece in reversed((first, *others)):
        if not isinstance(piece, tuple) or len(piece) != 2:
            raise InputError("`Piecewise` takes pairs of a value and its condition")
        value, test = number(piece[0]), formula(piece[1])
        result = value if test is TRUE else node("ite", test, value, result)
    return result


CONSTRUCTORS: dict[str, Callable[..., Term]] = {
    **{op.title(): partial(_binary, op) for op in RELATIONS},
    "Pow": partial(_binary, "pow"),
    "Rational": lambda top, bottom=None, /: number(top) if bottom is None else _binary("div", top, bottom),
    "Integer": _integer,
    "S": _same,
    "sympify": _same,
    "And": partial(_connective, "and"),
    "Or": partial(_connective, "or"),
    "Not": lambda claim, /: _connective("not", claim),
    "Implies": lambda premise, conclusion, /: _connective("implies", premise, conclusion),
    "Piecewise": _piecewise,
    "KroneckerDelta": lambda i, j, /: node("ite", _binary("eq", i, j), ONE, ZERO),
    "Sum": partial(_nested, partial(_folded, "sum")),
    "Product": partial(_nested, partial(_folded, "prod")),
    "Integral": partial(_nested, integral),
    "Limit": _limit,
    "Derivative": _derivative,
}
# sympy's classes for the relations have other names.
CONSTRUCTORS |= {
    name: CONSTRUCTORS[short]
    for name, short in {
        "Equality": "Eq",
        "Unequality": "Ne",
        "LessThan": "Le",
        "StrictLessThan": "Lt",
        "GreaterThan": "Ge",
        "StrictGreaterThan": "Gt",
    }.items()
}

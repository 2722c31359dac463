"""Runs sympy on terms. It may take any time and memory, so a check has a worker do it. It is not trusted."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import sympy as sp
from sympy.concrete.delta import deltasummation

from ...errors import InputError
from ...terms.reader import BuiltIn
from ...terms.term import Term
from ..bridge import SYMPY_FUNCTIONS, Bridge


class Request(NamedTuple):
    name: str
    args: list[Any]
    keywords: dict[str, Any]
    is_method: bool
    symbols: dict[Term, Any]  # sympy's symbol for each variable, and the stand-ins so far
    transparent: frozenset[Term]


class Answer(NamedTuple):
    value: Any  # or the `InputError` that says why there is none
    symbols: dict[Term, Any]


Ask = Callable[[Request], Answer]


def answer(request: Request) -> Answer:
    bridge = Bridge()
    bridge.symbols, bridge.transparent = dict(request.symbols), request.transparent
    bridge.terms = {symbol: term for term, symbol in request.symbols.items()}
    try:
        return Answer(bridge.value(_run(request, bridge)), bridge.symbols)
    except InputError as error:
        return Answer(error, request.symbols)


def _run(request: Request, bridge: Bridge) -> Any:
    functions = {name: function for function, name in SYMPY_FUNCTIONS.items()}
    args = [functions.get(a.name, a) if isinstance(a, BuiltIn) else bridge.argument(a) for a in request.args]
    keywords = {key: bridge.argument(value) for key, value in request.keywords.items()}
    try:
        if request.is_method:
            return getattr(args[0], request.name)(*args[1:], **keywords)
        return (_FINISHED.get(request.name) or getattr(sp, request.name))(*args, **keywords)
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"sympy's `{request.name}` failed: {type(error).__name__}: {error}") from None


def _collapsed(total: Any) -> Any:
    """A derivative by an array's entry leaves sums over Kronecker deltas."""
    result = total.function
    for limits in total.limits:
        has_delta = any(delta.has(limits[0]) for delta in result.atoms(sp.KroneckerDelta))
        result = (
            deltasummation(sp.expand(result), limits, no_piecewise=True)
            if has_delta
            else sp.Sum(result, limits)
        )
    return result


def _nth_derivative(expression: Any, x: Any, k: Any) -> Any:
    """sympy leaves an order that is a symbol as it is. These are the closed forms of a first course."""
    if expression.is_polynomial(x):
        degree = max(sp.degree(expression, x), 0)
        return sp.Piecewise(*((sp.diff(expression, x, j), sp.Eq(k, j)) for j in range(degree + 1)), (0, True))
    if expression.is_Add:
        return sp.Add(*(_nth_derivative(part, x, k) for part in expression.args))
    weight, f = expression.as_independent(x, as_Add=False)
    polynomial = sp.Mul(*(part for part in sp.Mul.make_args(f) if part.is_polynomial(x)))
    f = f / polynomial
    base, exponent = f.as_base_exp()
    if not base.has(x) and not (rate := sp.diff(exponent, x) * sp.log(base)).has(x):
        orders = range(sp.degree(polynomial, x) + 1)
        leibniz = (sp.ff(k, j) / sp.factorial(j) * sp.diff(polynomial, x, j) / rate**j for j in orders)
        return weight * rate**k * f * sp.Add(*leibniz)
    if polynomial == 1 and not (slope := sp.diff(inner := f.args[0], x)).has(x):
        if isinstance(f, sp.sin | sp.cos):
            return weight * slope**k * f.func(inner + k * sp.pi / 2)
        if isinstance(f, sp.sinh | sp.cosh):
            return weight * _nth_derivative(f.rewrite(sp.exp), x, k)
        if isinstance(f, sp.log):
            return weight * sp.Piecewise(
                (f, sp.Eq(k, 0)), (slope * _nth_derivative(1 / inner, x, k - 1), True)
            )
        if f.is_Pow and exponent.is_Integer:
            rising = sp.factorial(k - exponent - 1) / sp.factorial(-exponent - 1)
            return weight * (-slope) ** k * rising * f / inner**k
    raise InputError("no closed form is known for this derivative of any order; give the order as a number")


_FINISHED: dict[str, Callable[..., Any]] = {
    "diff": lambda *args: sp.diff(*args).replace(lambda part: isinstance(part, sp.Sum), _collapsed),
    "series": lambda *args: sp.series(*args).removeO(),
    "nth_derivative": _nth_derivative,
}

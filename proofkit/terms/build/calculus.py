"""Integrals, limits and derivatives."""

from __future__ import annotations

from typing import Any

from ...errors import InputError
from ..term import INFINITY, MINUS_INFINITY, ONE, ZERO, Term, node, num
from .binders import as_real
from .sorts import end, number

SIDES = {"+": ONE, "-": num(-1), "+-": ZERO}


def integral(body: Any, symbol: Term, low: Any, high: Any) -> Term:
    if low is INFINITY or high is MINUS_INFINITY:
        raise InputError("an integral runs upwards: its lower limit may be −∞, and its upper limit ∞")
    x, integrand = as_real(symbol, number(body), end(low), end(high))
    return node("integral", x, low, high, integrand)


def limit(body: Any, symbol: Term, target: Any, side: Any = "+-") -> Term:
    if not isinstance(side, str) or side not in SIDES:
        raise InputError('the side of a limit is "+" or "-"')
    if (target, side) in ((INFINITY, "+"), (MINUS_INFINITY, "-")):
        raise InputError("infinity cannot be approached from beyond; leave out the side")
    x, term = as_real(symbol, number(body), end(target))
    return node("limit", x, target, ZERO if target in (INFINITY, MINUS_INFINITY) else SIDES[side], term)


def diff(body: Any, symbol: Any) -> Term:
    if number(symbol).op != "var" or symbol.data.integer:
        raise InputError("`diff` differentiates by a real variable")
    x, term = as_real(symbol, number(body), symbol)
    return node("derivative", x, symbol, term)


WORDS = {"diff": diff}
# The second argument of these names a variable, which they bind in the first.
BINDING = {"integral": integral, "limit": limit}

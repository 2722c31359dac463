"""Evaluates unrolled formulas in machine floats, at many points at once. NaN stands for undefined."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, reduce
from typing import Any

import numpy as np

from ..terms.evaluate import Unsure
from ..terms.kinds import KINDS
from ..terms.term import RANGED, Term
from ..terms.text import fill
from .unroll import Unroller

MAX_TERMS = 1500  # in a range; in nested ones, together
TINY = 1e-300  # by which a tie breaks a strict comparison
TIE = 1e-12  # relative to the summands of its sides
HOPELESS = -1e3  # the margin of what is undefined; `arcsinh` keeps all others above it


def _entrywise(function: Callable[[float], float]) -> Callable[[Any], Any]:
    def guarded(x: float) -> float:
        try:
            return function(x)
        except OverflowError:
            return math.inf
        except ValueError:
            return math.nan

    def apply(x: Any) -> Any:
        distinct, positions = np.unique(x, return_inverse=True)
        return np.array([guarded(value) for value in distinct.tolist()])[positions].reshape(np.shape(x))

    return apply


_gamma, _log_gamma = _entrywise(math.gamma), _entrywise(math.lgamma)


def _binomial(x: Any, k: Any) -> Any:
    value = np.exp(_log_gamma(x + 1) - _log_gamma(k + 1) - _log_gamma(x - k + 1))
    value = np.where(x == np.floor(x), np.rint(value), value)
    is_zero = (k < 0) | ((x == np.floor(x)) & (x >= 0) & (x < k))
    return np.where(is_zero, 0, np.where(x - k > -1, value, np.nan))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{op: getattr(np, kind.numpy) for op, kind in KINDS.items() if kind.numpy},
    # numpy takes these to be infinite at 0.
    "div": lambda a, b: np.divide(a, np.where(b == 0, np.nan, b)),
    "log": lambda x: np.log(np.where(x > 0, x, np.nan)),
    # It lacks these, and a meaning would be slow or overflow.
    "relu": lambda x: np.maximum(x, 0),
    "erf": _entrywise(math.erf),
    "gamma": _gamma,
    "beta": lambda a, b: np.exp(_log_gamma(a) + _log_gamma(b) - _log_gamma(a + b)),
    "binomial": _binomial,
}
_REDUCTIONS: dict[str, tuple[Any, float]] = {
    "sum": (np.sum, 0),
    "prod": (np.prod, 1),
    "maximum": (np.max, -math.inf),
    "minimum": (np.min, math.inf),
    "all": (np.min, 1),
    "any": (np.max, -1),
}


@cache
def _numeral(term: Term) -> np.float64:
    try:
        return np.float64(int(term.data.p) / int(term.data.q))
    except OverflowError:
        return np.float64(math.inf if term.data > 0 else -math.inf)


@cache
def _meaning(term: Term) -> Term:
    if not (meaning := KINDS[term.op].meaning):
        raise Unsure
    return Unroller({}).number(fill(meaning, *term.args))


class Batch:
    """Each variable has one value for each point, along the last axis. A range adds an axis in front.

    If `ties` is given, sides that differ only by rounding are equal, and such points are marked in it.
    """

    def __init__(
        self, values: dict[Term, Any], room: int = MAX_TERMS, axes: int = 1, ties: Any = None
    ) -> None:
        self.values, self.room, self.axes, self.ties = values, room, axes, ties
        self.known = dict(values)
        self.work = 0  # in calls of numpy on short arrays

    def number(self, term: Term) -> Any:
        found = self.known.get(term)
        if found is None:
            found = self.known[term] = self._number(term)
            self.work += 1 + found.size // 150
        return found

    def _number(self, term: Term) -> Any:
        op, args = term.op, term.args
        if op in _OPERATIONS:
            return _OPERATIONS[op](*map(self.number, args))
        if op in ("num", "pi"):
            return _numeral(term) if op == "num" else np.float64(math.pi)
        if op == "ite":
            return np.where(self.margin(args[0]) >= 0, self.number(args[1]), self.number(args[2]))
        if op in RANGED:
            return self._range(term, False)
        return self.number(_meaning(term))

    def margin(self, formula: Term, relative: bool = False) -> Any:
        """By how much the formula holds: negative where it does not."""
        op, args = formula.op, formula.args
        self.work += 5
        if op in ("true", "false"):
            return np.float64(1 if op == "true" else -1)
        if op in ("and", "or"):
            return reduce(np.minimum if op == "and" else np.maximum, (self.margin(a, relative) for a in args))
        if op in RANGED:
            return self._range(formula, relative)
        if op not in ("lt", "le", "eq", "ne"):
            raise Unsure
        gap = self.number(args[1]) - self.number(args[0])
        if self.ties is not None:
            is_tie = np.abs(gap) <= TIE * (self._magnitude(args[0]) + self._magnitude(args[1])) + TINY
            self.ties |= np.any(is_tie, axis=tuple(range(np.ndim(is_tie) - 1)))
            gap = np.where(is_tie, 0, gap)
        if relative:
            gap = gap / (self._magnitude(args[0]) + self._magnitude(args[1]) + TINY)
        gap = np.arcsinh(gap if op in ("lt", "le") else np.abs(gap) if op == "ne" else -np.abs(gap))
        return np.fmax(gap - TINY if op in ("lt", "ne") else gap, HOPELESS)

    def _magnitude(self, term: Term) -> Any:
        """The size of its summands, which is the scale of its rounding errors."""
        total, stack = 0, [term]
        for _ in range(40):
            if stack and stack[-1].op in ("add", "sub", "neg", "abs"):
                stack += stack.pop().args
            elif stack:
                total = total + np.abs(self.number(stack.pop()))
                self.work += 1
        return total + sum(np.abs(self.number(part)) for part in stack)

    def _range(self, binder: Term, relative: bool) -> Any:
        index, low, high, test, body = binder.args
        start = self.number(low)
        length = self.number(high) - start
        fits = length <= self.room
        longest = max(int(np.max(np.where(fits, length, 0))), 1)
        steps = np.arange(longest, dtype=float).reshape(-1, *[1] * self.axes)
        inner = Batch({**self.values, index: start + steps}, self.room // longest, self.axes + 1, self.ties)
        counted = (steps < length) & (inner.margin(test) >= 0)
        value = inner.margin(body, relative) if binder.op in ("all", "any") else inner.number(body)
        self.work += inner.work + 20
        combine, neutral = _REDUCTIONS[binder.op]
        total = combine(np.where(counted, value, neutral), axis=0)
        return np.where(fits, total, HOPELESS if binder.op in ("all", "any") else np.nan)

"""Derivatives at a point, from the first-order expansion of a term along a ray that starts there."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from flint import fmpq

from ..kinds.functions import FUNCTIONS
from ..term import Term, node
from ..text import X, Y, template
from .evaluator import Evaluator, Rule, Undefined, Unsure
from .maps import at_arguments, item

_ZERO, _ONE = fmpq(0), fmpq(1)


@dataclass(frozen=True, eq=False)
class Jet:
    """value + slope·ε + o(ε), as ε falls to 0."""

    ray: Ray
    value: Any
    slope: Any

    def floor(self) -> fmpq:
        below = self.ray.base.function(node("floor", X), [self.value])
        if type(below) is not fmpq:
            raise Unsure
        return below - int(self.ray.compare(self, below) < 0)


class Ray:
    """The arithmetic of jets, over the numbers of `base`. A comparison says what holds for small ε > 0."""

    outcomes = 32

    def __init__(self, base: Evaluator) -> None:
        self.base = base
        self.has_tie = False  # without one, every branch is taken in a whole neighbourhood

    def moves(self, number: Any) -> bool:
        return type(number) is Jet and number.ray is self

    def parts(self, number: Any) -> tuple[Any, Any]:
        return (number.value, number.slope) if self.moves(number) else (number, _ZERO)

    def compare(self, left: Any, right: Any) -> int:
        (a, da), (b, db) = self.parts(left), self.parts(right)
        if (sign := self.base.compare(a, b)) or left is right or not (self.moves(left) or self.moves(right)):
            return sign
        self.has_tie = True
        if not (sign := self.base.compare(da, db)):
            raise Unsure
        return sign

    def apply(self, op: str, *args: Any) -> Any:
        base, join = self.base, self.base.arithmetic
        if op == "pi":
            return base(node("pi"))
        if op != "pow" and op not in FUNCTIONS and op not in ("add", "sub", "mul", "div"):
            raise Unsure
        values, slopes = zip(*map(self.parts, args), strict=True)
        try:
            value = base.function(_form(op), list(values)) if op in FUNCTIONS else self._joined(op, *values)
        except Undefined:  # at the start of the ray only
            raise Unsure from None
        if not any(map(self.moves, args)):
            return value
        match op:
            case "add" | "sub":
                slope = join(op, *slopes)
            case "mul":
                slope = join("add", join("mul", slopes[0], values[1]), join("mul", values[0], slopes[1]))
            case "div":
                slope = join("div", join("sub", slopes[0], join("mul", value, slopes[1])), values[1])
            case _:
                slope = self._by_chain_rule(op, args)
        return Jet(self, value, slope)

    def _joined(self, op: str, left: Any, right: Any) -> Any:
        if op == "div" and self.base.holds("eq", right, _ZERO):
            raise Unsure
        return self.base.arithmetic(op, left, right)

    def _by_chain_rule(self, op: str, args: tuple[Any, ...]) -> Any:
        row, total = FUNCTIONS[op], _ZERO
        inner = self.base.child({v: self.parts(a)[0] for v, a in zip((X, Y), args, strict=False)})
        is_whole_power = op == "pow" and type(args[1]) is fmpq and args[1].q == 1
        if not row.derivative or not (is_whole_power or inner(template(row.smooth))):
            raise Unsure
        for arg, text in zip(args, row.derivative, strict=True):
            if self.moves(arg):
                change = self.base.arithmetic("mul", inner(template(text)), arg.slope)
                total = self.base.arithmetic("add", total, change)
        return total

    def limiting(self, _: Any, term: Term, /) -> Any:
        raise Unsure

    integral = average = enclosed = limiting


@cache
def _form(op: str) -> Term:
    return node(op, *(X, Y)[: FUNCTIONS[op].arity])


Function = Callable[[Evaluator, Any], Any]  # its value at an argument, in the numbers of a state


def _expanded(state: Evaluator, function: Function, at: Any, axis: int, sign: int) -> tuple[Any, Any, bool]:
    """The value and the slope as one entry rises or falls, and whether a kink may be near."""
    ray, position = Ray(state), iter(range(10**9))

    def moved(part: Any) -> Any:
        if type(part) is list:
            return [*map(moved, part)]
        return Jet(ray, part, fmpq(sign * (next(position) == axis)))

    return *ray.parts(function(state.child(dict(state.values), ray), moved(at))), ray.has_tie


def _partial(state: Evaluator, function: Function, at: Any, axis: int) -> tuple[Any, bool]:
    """The partial derivative, or None if there is none, and whether a kink may be near."""
    above, rising, has_tie = _expanded(state, function, at, axis, 1)
    if not has_tie:
        return rising, False
    below, falling, _ = _expanded(state, function, at, axis, -1)
    value = function(state, at)
    pairs = ((above, value), (below, value), (state.arithmetic("add", rising, falling), _ZERO))
    return (rising if all(state.holds("eq", a, b) for a, b in pairs) else None), True


def is_continuous_at(state: Evaluator, function: Function, at: Any) -> bool:
    """Of a function of one number."""
    value = function(state, at)
    return all(state.holds("eq", _expanded(state, function, at, 0, sign)[0], value) for sign in (1, -1))


def _count(array: Any) -> int:
    return sum(map(_count, array)) if type(array) is list else 1


def gradient(state: Evaluator, function: Term, at: Any) -> Any:
    """That of a `lambda`, in the shape of its argument. None if it has none there."""

    def value(inner: Evaluator, argument: Any) -> Any:
        return at_arguments(inner, function, [argument])

    partials, is_sure = [], True
    for axis in range(_count(at)):
        try:
            slope, has_tie = _partial(state, value, at, axis)
        except Unsure:
            is_sure = False
            continue
        if slope is None:
            return None
        partials.append(slope)
        is_sure &= not has_tie or _count(at) == 1  # partial derivatives at a kink make no gradient
    if not is_sure:
        raise Unsure
    entries = iter(partials)

    def shaped(part: Any) -> Any:
        return [*map(shaped, part)] if type(part) is list else next(entries)

    return shaped(at)


def _gradient_of(state: Evaluator, term: Term) -> Any:
    function, point = term.args[:2]
    if function.args[0].data.integer:  # its normal form agrees with it only at whole numbers
        raise Unsure
    at = state(point)
    try:
        return state.once("", node("has_gradient", function, point), lambda: gradient(state, function, at))
    except Undefined:  # the function is not total, which is for its own word to say
        raise Unsure from None


def _grad(state: Evaluator, term: Term) -> Any:
    if (found := _gradient_of(state, term)) is None:
        raise Unsure
    return item(found, [state(index) for index in term.args[2:]])


def _derivative(state: Evaluator, term: Term) -> Any:
    x, point, body = term.args
    at = state(point)
    state.under(x, at, body)
    try:
        slope, _ = _partial(state, lambda inner, value: inner.under(x, value, body), at, 0)
    except Unsure:
        return state.inexact.limiting(state, term)
    if slope is None:
        raise Undefined(term)
    return slope


VALUES: dict[str, Rule] = {
    "grad": _grad,
    "has_gradient": lambda state, term: _ZERO if _gradient_of(state, term) is None else _ONE,
    "derivative": _derivative,
    **dict.fromkeys(("series", "limit"), lambda state, term: state.inexact.limiting(state, term)),
}

"""The numbers in a plot: the two sides of a step as one variable moves. They decide no verdict."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from flint import arb, fmpq

from ..errors import InputError
from ..judge.results import FormalStep
from ..notation.printer import Printer, show
from ..numeric.answers import answer
from ..numeric.blame import culprit
from ..numeric.floats import Rough
from ..numeric.points import Sampler, extend, with_value
from ..numeric.quadrature import Quadrature, has_integral
from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.term import RELATIONS, Term, bare, in_range, node, variables

POINTS = 240
TRIES = 4
CANDIDATES = 8  # variables that are tried when none is named


class Axis(NamedTuple):
    """A number, or one entry of an array."""

    variable: Term
    path: tuple[int, ...] = ()

    @property
    def name(self) -> str:
        return show(self.variable) + (str(list(self.path)) if self.path else "")


class Sample(NamedTuple):
    x: float
    left: float  # NaN where it has no value
    right: float
    allowed: bool  # the hypotheses hold
    fails: bool


def comparisons(formula: Term, conditions: tuple[Term, ...] = ()) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each comparison that the formula claims, with the conditions under which it does."""
    formula = bare(formula)
    if formula.op in RELATIONS:
        yield formula, conditions
    elif formula.op in ("implies", "given"):
        yield from comparisons(formula.args[1], (*conditions, formula.args[0]))
    elif formula.op == "all":
        yield from comparisons(formula.args[4], (*conditions, in_range(*formula.args[:3]), formula.args[3]))
    elif formula.op in ("and", "forall"):
        for part in formula.args[formula.op == "forall" :]:
            yield from comparisons(part, conditions)


def _float(value: Any) -> float:
    """NaN for a ball too wide to draw."""
    ball = arb(value) if isinstance(value, fmpq) else value.value
    return float(ball) if ball.rad() < (1 + abs(ball.mid())) / 1000 else math.nan


def _paths(value: Any) -> list[tuple[int, ...]]:
    if not isinstance(value, list):
        return [()]
    return [(n, *rest) for n, item in enumerate(value) for rest in _paths(item)]


@dataclass
class Sweep:
    comparison: Term
    conditions: Sequence[Term]
    base: Point  # the witness, or else a point of the spot checks
    points: Sequence[Point]

    @staticmethod
    def of(step: FormalStep) -> Sweep:
        options = list(comparisons(step.formula))
        if not options:
            raise InputError("this step is not a comparison, so it has no two sides to plot")
        (comparison, conditions), start = options[-1], step.witness
        if start is not None:
            with suppress(Undefined, Unsure):
                state = State(start, Rough)
                blamed = culprit(state, step.formula)
                comparison, conditions = next((o for o in options if o[0] is blamed), options[-1])
                start = {**state.values, **start}
        points = extend(step.points, conditions, comparison, 60)
        if start is not None and not comparison.free <= start.keys():
            start = next(iter(extend([start], conditions, comparison, 1)), None)
        if start is None and not points:
            raise InputError("no point was found that meets the hypotheses, so there is nothing to plot")
        base = points[len(points) // 3] if start is None else start
        return Sweep(comparison, [*step.hypotheses, *step.guards, *conditions], base, points)

    def axes(self) -> list[Axis]:
        """What can move: real numbers first. A size cannot, since its arrays would no longer fit."""
        movable = [v for v in variables(self.comparison) if v in self.base and v not in self._sizes]
        movable.sort(key=lambda v: (v.data.serial > 0, bool(v.data.shape), v.data.integer))
        return [Axis(v, path) for v in movable for path in _paths(self.base[v])]

    def axis(self, against: Any) -> Axis:
        axes = self.axes()
        if not axes:
            raise InputError(f"{show(self.comparison)} has no variable to plot against")
        if against is None:
            return max(axes[:CANDIDATES], key=self._interest)
        name, bracket, rest = str(against).replace(" ", "").partition("[")
        for axis in axes:
            if axis.name.replace(" ", "") == Printer.current().names.of_symbol(name) + bracket + rest:
                return axis
        names = ", ".join(axis.name for axis in axes[:12]) + ", …" * (len(axes) > 12)
        raise InputError(f"this step cannot be plotted against `{against}`; choose one of {names}")

    def _interest(self, axis: Axis) -> tuple[int, bool]:
        allowed = [s for s in self.samples(axis, *self._window(axis), 24) if s.allowed]
        return len({s.fails for s in allowed}), len(allowed) > 2

    def value(self, axis: Axis) -> float:
        value = State(self.base, Rough).values[axis.variable]
        for position in axis.path:
            value = value[position]
        return _float(value)

    def _window(self, axis: Axis) -> tuple[float, float]:
        centre = self.value(axis)
        reach = max(abs(centre), 8 if axis.variable.data.integer else 2)
        return centre - reach, centre + reach

    def window(self, axis: Axis) -> tuple[float, float]:
        """Around the base point, and not far beyond where the hypotheses hold."""
        low, high = self._window(axis)
        allowed = [self.value(axis), *(s.x for s in self.samples(axis, low, high, 80) if s.allowed)]
        margin = (max(allowed) - min(allowed)) / 12
        return (max(low, min(allowed) - margin), min(high, max(allowed) + margin)) if margin else (low, high)

    def _state(self, point: Point) -> State:
        return State(point, Quadrature if has_integral(self.comparison) else Rough)

    def _height(self, term: Term, point: Point) -> float:
        with suppress(Undefined, Unsure):
            return _float(self._state(point)(term))
        return math.nan

    def sides(self, point: Point) -> tuple[float, float, bool]:
        """Their values, and whether the comparison fails."""
        left, right = (self._height(side, point) for side in self.comparison.args)
        return left, right, answer(self._state(point), self.comparison) in ("false", "undefined")

    @cached_property
    def _bystanders(self) -> set[Term]:
        """Numbers that neither side mentions. They may follow the variable, to keep the hypotheses true."""
        return {v for v in self.base if not v.data.shape} - self.comparison.free - self._sizes

    @cached_property
    def _sizes(self) -> set[Term]:
        return {v for array in self.base for size in array.data.shape for v in size.free}

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler([c for c in self.conditions if c.free & self._bystanders], list(self.base))

    def _allows(self, point: Point, moved: Term) -> bool:
        state = State(point, Rough)
        broken = [
            c
            for c in self.conditions
            if moved in c.free and c.free <= point.keys() and answer(state, c) != "true"
        ]
        if not broken or not all(c.free & self._bystanders for c in broken):
            return not broken
        kept = {v: value for v, value in point.items() if v not in self._bystanders}
        found = (self._sampler.complete(kept) for _ in range(TRIES))
        return any(other is not None and other[moved] == point[moved] for other in found)

    def samples(self, axis: Axis, low: float, high: float, count: int = POINTS) -> list[Sample]:
        count = min(count, 24) if has_integral(self.comparison) else count
        places = [Fraction(low) + (Fraction(high) - Fraction(low)) * n / count for n in range(count + 1)]
        if axis.variable.data.integer:
            places = [Fraction(n) for n in sorted({round(x) for x in places}) if low <= n <= high]
        found = []
        for x in places:
            value = with_value(self.base[axis.variable], axis.path, fmpq(x.numerator, x.denominator))
            point = {**self.base, axis.variable: value}
            left, right, fails = self.sides(point)
            found.append(Sample(float(x), left, right, self._allows(point, axis.variable), fails))
        return found

    def slack(self, point: Point) -> tuple[float, bool]:
        """Subtracted before rounding, since the sides may be large and close."""
        small, large = self.comparison.args[:: -1 if self.comparison.op in ("ge", "gt") else 1]
        return self._height(node("sub", large, small), point), self.sides(point)[2]

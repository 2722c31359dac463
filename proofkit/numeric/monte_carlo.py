"""Spot checks of claims about probabilities and expectations, by seeded sampling. They refute nothing."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np
from flint import arb, ctx

from ..kernel.witness import Ball
from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.kinds.functions import FUNCTIONS
from ..terms.kinds.laws import OF_ROWS
from ..terms.term import AVERAGES, RANGED, RELATIONS, Term, bare, subterms, var
from ..terms.text import X, Y, template

DRAWS = 4000
RISK = 1e-9  # that one interval misses its probability
MAX_ENTRIES = 100  # of one outcome
OPERATIONS, THOROUGH = 1500, 30_000  # on arrays of draws: for a step, and for what is not to be proved
SCALE = 1e4  # beyond it, floats would lose the draws among the parameters
TIE = 1e-12

_NUMPY: dict[str, Any] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": np.divide,
    "neg": operator.neg,
    "pow": np.power,
    "asin": np.arcsin,
    "atan": np.arctan,
    "not": np.logical_not,
    "indicator": lambda test: np.where(test, 1.0, 0.0),
    "ite": np.where,
    "implies": lambda p, q: np.logical_or(np.logical_not(p), q),
    **{name: getattr(np, name) for name in ("exp", "log", "sin", "cos", "floor", "abs", "sqrt")},
}
# Each with its value on an empty range.
_FOLDS: dict[str, tuple[Any, Any]] = {
    "sum": (np.add, 0.0),
    "prod": (np.multiply, 1.0),
    "maximum": (np.maximum, -math.inf),
    "minimum": (np.minimum, math.inf),
    "all": (np.logical_and, True),
    "and": (np.logical_and, True),
    "any": (np.logical_or, False),
    "or": (np.logical_or, False),
}


class TooClose(Unsure):
    """The sample agrees with both answers."""


def _floats(value: Any) -> Any:
    if isinstance(value, list):
        return np.array([_floats(item) for item in value], dtype=float)
    number = float(Ball.of(value).ball.mid())
    if number and not 1 / SCALE < abs(number) < SCALE:
        raise Unsure
    return number


class Draws:
    """Evaluates a term at all draws at once. They run along the last axis."""

    def __init__(self, state: State, free: frozenset[Term]) -> None:
        self.values = {v: np.asarray(_floats(state.values[v]))[..., None] for v in free}
        self.random = np.random.default_rng(0)

    def whole(self, term: Term) -> int:
        value = np.ravel(self(term))
        if len(value) != 1 or not abs(value[0]) < 1e6:
            raise Unsure
        return round(float(value[0]))

    def outcome(self, law: Term, rows: tuple[int, ...] = ()) -> Any:
        size = (*rows, DRAWS)
        if law.op in (*OF_ROWS, "sphere"):
            rows = (*rows, self.whole(law.args[0]))
            if math.prod(rows) > MAX_ENTRIES:
                raise Unsure
            Estimate.spend(3 * math.prod(rows))
            if law.op == "sphere":
                normal = self.random.standard_normal((*rows, DRAWS))
                return normal / np.linalg.norm(normal, axis=-2, keepdims=True)
            entries = self.outcome(law.args[1], rows)
            return np.sort(entries, axis=-2) if law.op == "ordered" else entries
        parameters = [self(a) for a in law.args]
        if law.op == "bernoulli":
            return (self.random.random(size) < parameters[0]).astype(float)
        if law.op == "exponential":
            return self.random.exponential(1 / parameters[0], size)
        return (self.random.uniform if law.op == "uniform" else self.random.normal)(
            parameters[0], parameters[1], size
        )

    def of_average(self, term: Term) -> tuple[Any, bool]:
        """The draws of its body, and whether they are those of an event."""
        x, law, body = term.args
        self.values[x] = self.outcome(law)
        if bare(body).op in AVERAGES and term.op == "expect":
            return self.of_average(bare(body))
        return np.broadcast_to(self(body), DRAWS).astype(float), term.op == "prob"

    def fold(self, term: Term) -> Any:
        (index, low, high, test, body), (join, neutral) = term.args, _FOLDS[term.op]
        outer, result = self.values, neutral
        for position in range(self.whole(low), self.whole(high)):
            self.values = {**outer, index: np.array([float(position)])}
            if np.any(passes := self(test)):
                result = join(result, np.where(passes, self(body), neutral))
        self.values = outer
        return result

    def __call__(self, term: Term) -> Any:
        op, args = (term := bare(term)).op, term.args
        Estimate.spend(1)
        if op in RANGED:
            return self.fold(term)
        match op:
            case "num" | "pi":
                return np.float64(math.pi if op == "pi" else float(term.data))
            case "true" | "false":
                return op == "true"
            case "var":
                return self.values[term]
            case "given":
                return self(args[1])
            case "read":
                position, array = tuple(map(self.whole, args[1:])), self.values[args[0]]
                inside = len(position) < array.ndim and all(
                    0 <= i < n for i, n in zip(position, array.shape, strict=False)
                )
                return array[position] if inside else math.nan
            case "and" | "or":
                return reduce(_FOLDS[op][0], map(self, args), _FOLDS[op][1])
        if op in RELATIONS:
            left, right = map(self, args)
            if np.isinf(left).any() or np.isinf(right).any():
                raise Unsure
            gap = np.where(np.isclose(left, right, rtol=TIE, atol=TIE), 0, left - right)
            return getattr(operator, op)(gap, 0)
        if op in _NUMPY:
            return _NUMPY[op](*map(self, args))
        if op not in FUNCTIONS or not (meaning := FUNCTIONS[op].meaning):
            raise Unsure
        outer, self.values = self.values, dict(zip((X, Y), [self(a) for a in args], strict=False))
        value, self.values = self(template(meaning)), outer
        return value


class Estimate(Ball):
    """Arb's balls, in which an average is its confidence interval."""

    outcomes = 1  # the spot checks have had the points with few outcomes
    operations = taken = 0

    @classmethod
    def spend(cls, operations: int) -> None:
        cls.operations -= operations
        if cls.operations < 0:
            raise Unsure

    @classmethod
    def average(cls, state: State, term: Term) -> Ball:
        with np.errstate(all="ignore"):
            draws, is_event = Draws(state, term.free).of_average(term)
            mean, squares = draws.mean(), (draws - draws.mean()) ** 2
        # Bernstein's interval for an event; for a number, the same with the spread of the sample.
        logarithm, spread = math.log(2 / RISK), 1 if is_event else 1 + np.ptp(draws)
        heavy_tailed = not is_event and squares.max() > squares.sum() / 20
        if heavy_tailed or not np.isfinite(squares).all():
            raise Unsure
        radius = math.sqrt(2 * squares.mean() * logarithm / DRAWS) + 3 * spread * logarithm / DRAWS
        cls.taken += 1
        return Ball(arb(float(mean), float(radius)), var("?estimate", serial=cls.taken))

    @classmethod
    def compare(cls, left: Any, right: Any) -> int:
        try:
            return super().compare(left, right)
        except Unsure:
            raise TooClose if any(Ball.of(side).term.free for side in (left, right)) else Unsure from None


def has_average(formula: Term) -> bool:
    return any(part.op in AVERAGES for part in subterms(formula))


def sample_check(claim: Term, points: Sequence[Point], thorough: bool) -> tuple[int, Point | None]:
    """At how many points sampling agrees with the claim, and a point at which it does not."""
    agreed, Estimate.operations = 0, THOROUGH if thorough else OPERATIONS
    for point in points:
        if Estimate.operations < 0:
            break
        before = Estimate.taken
        with ctx.workprec(64), suppress(Unsure, Undefined, OverflowError, ValueError):
            with suppress(TooClose):
                if not State(point, Estimate)(claim) and Estimate.taken > before:
                    return agreed, point
            agreed += Estimate.taken > before
    return agreed, None

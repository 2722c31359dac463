"""Spot checks of claims about probabilities and expectations, by seeded sampling. They refute nothing."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self

import numpy as np
from flint import arb, ctx, fmpq

from ..errors import TooLarge
from ..kernel.definedness import defined
from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.kinds.laws import OF_ROWS
from ..terms.meter import Meter
from ..terms.term import AVERAGES, Term, bare, holds_any, kinds_in, node, num, subterms
from . import quadrature
from .answers import answer, answer_at
from .batch import Batch
from .floats import Trial
from .quadrature import Quadrature
from .unroll import Unroller, can_unroll

DRAWS = 4000
RISK = 1e-9  # that one interval misses its probability
MAX_ENTRIES = 100  # of one outcome
MAX_NODES = 3000  # of an unrolled term, each of which keeps its draws in memory
ROOM = 200  # terms of a range that is not unrolled
WORK, THOROUGH = 60_000, 1_200_000  # for a step, and for what is not to be proved
ENTRY_WORK = 80
SCALE = 1e4  # beyond it, floats would lose the draws among the parameters
AUDITS = 3  # draws with a tie that are evaluated again, exactly


class _Estimated(NamedTuple):
    ball: arb | None
    work: int
    room: int  # the work that the budget had left


# Each side of a chain stands in two links. An estimate that is looked up is charged its work all the same.
_ESTIMATES: dict[tuple[Any, ...], _Estimated] = {}


class _Budget(Meter):
    __slots__ = ("averages", "limit")

    def __init__(self, limit: int) -> None:
        super().__init__()
        self.limit, self.averages = limit, 0

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self.limit:
            raise Unsure


class _AtPoint(Unroller):
    """Puts in a point's values, those of its arrays too. Only the outcomes stay unknown."""

    def __init__(self, point: Point) -> None:
        super().__init__({v: _constant(value) for v, value in point.items() if not v.data.shape})
        self.point = point

    def entry(self, array: Term, path: tuple[int, ...]) -> Term:
        if array not in self.point:
            return super().entry(array, path)
        value = self.point[array]
        for position in path:
            value = value[position]
        return _constant(value)


def _constant(value: Any) -> Term:
    ball = Quadrature.of(value).value
    if not (ball.is_zero() or (1 / SCALE < abs(ball) < SCALE and ball.rel_accuracy_bits() > 53)):
        raise Unsure
    return num(value if type(value) is fmpq else _exactly(float(ball)))


def _exactly(floats: Any) -> Any:
    return [*map(_exactly, floats)] if isinstance(floats, list) else fmpq(*floats.as_integer_ratio())


class _Sample:
    """The draws of the outcomes that an average is over, at one point. They run along the last axis."""

    def __init__(self, point: Point, budget: _Budget) -> None:
        self.point, self.budget, self.unroller = point, budget, _AtPoint(point)
        self.outcomes: dict[Term, Any] = {}
        self.columns: dict[Term, Any] = {}
        self.ties = np.zeros(DRAWS, dtype=bool)
        self.random = np.random.default_rng(0)

    def of(self, average: Term) -> tuple[Any, bool]:
        """The draws of its body, and whether they are those of an event."""
        x, law, body = average.args
        if x in self.point or x in self.outcomes:
            raise Unsure
        self._require(defined(law))
        self.outcomes[x] = drawn = self._outcome(law)
        entries = self.unroller.entries(x) if x.data.shape else [x]
        self.columns |= zip(entries, drawn.reshape(-1, DRAWS), strict=True)
        if bare(body).op in AVERAGES and average.op == "expect":
            return self.of(bare(body))
        # The draws would take sympy's result for right.
        if not can_unroll(body) or holds_any(["derived"], law, body):
            raise Unsure
        self._require(defined(body))
        is_event = average.op == "prob"
        draws = self._event(body) if is_event else self._numbers(body)
        self._audit(body, draws, is_event)
        return draws.astype(float), is_event

    def _outcome(self, law: Term, rows: tuple[int, ...] = ()) -> Any:
        if law.op in (*OF_ROWS, "sphere"):
            rows = (*rows, self.unroller.whole(self.unroller.number(law.args[0])))
            if math.prod(rows) > MAX_ENTRIES:
                raise Unsure
            self.budget.spend(ENTRY_WORK * math.prod(rows))
        size = (*rows, DRAWS)
        match law.op:
            case "sphere":
                normal = self.random.standard_normal(size)
                return normal / np.linalg.norm(normal, axis=-2, keepdims=True)
            case "iid":
                return self._outcome(law.args[1], rows)
            case "ordered":
                return np.sort(self._outcome(law.args[1], rows), axis=-2)
            case "bernoulli":
                return (self.random.random(size) < self._numbers(law.args[0])).astype(float)
            case "exponential":
                return self.random.exponential(1 / self._numbers(law.args[0]), size)
            case "uniform":
                return self.random.uniform(self._numbers(law.args[0]), self._numbers(law.args[1]), size)
            case "gaussian":
                return self.random.normal(self._numbers(law.args[0]), self._numbers(law.args[1]), size)
        raise Unsure

    def _values(self, unrolled: Sequence[Term], are_formulas: bool) -> list[Any]:
        if len(list(subterms(*unrolled))) > MAX_NODES:
            raise Unsure
        batch = Batch(self.columns, ROOM, ties=self.ties)
        found = [batch.margin(term) >= 0 if are_formulas else batch.number(term) for term in unrolled]
        self.budget.spend(batch.work)
        return [np.broadcast_to(values, DRAWS) for values in found]

    def _numbers(self, term: Term) -> Any:
        (values,) = self._values([self.unroller.number(term)], False)
        if not np.isfinite(values).all():
            raise Unsure
        return values

    def _event(self, formula: Term) -> Any:
        holds, fails = self._values(
            [self.unroller.formula(formula, wanted) for wanted in (True, False)], True
        )
        if (holds == fails).any():
            raise Unsure
        return holds

    def _require(self, condition: Term) -> None:
        if not self._values([self.unroller.formula(condition)], True)[0].all():
            raise Unsure

    def _audit(self, body: Term, draws: Any, is_event: bool) -> None:
        """Floats see a tie between z and z + 10**-30, so some of those that they saw are checked."""
        for n in np.flatnonzero(self.ties)[:AUDITS]:
            point = self.point | {x: _exactly(drawn[..., n].tolist()) for x, drawn in self.outcomes.items()}
            if is_event:
                agrees = body if draws[n] else node("not", body)
            else:
                gap = node("abs", node("sub", body, num(_exactly(float(draws[n])))))
                agrees = node("le", gap, num(_exactly(float(np.abs(draws).max()) / 1e6)))
            if answer_at(point, agrees, self.budget) != "true":
                raise Unsure


class Estimate(Quadrature):
    """Balls in which an average is its confidence interval. One that overlaps another is never a tie."""

    __slots__ = ()

    outcomes = 1  # the spot checks have had the points with few outcomes

    @classmethod
    def average(cls, state: State, term: Term) -> Self:
        budget = state.meter
        assert isinstance(budget, _Budget)
        key = term, *(_key(state.values[v]) for v in sorted(term.free))
        found, room = _ESTIMATES.get(key), budget.limit - budget.work
        if found is None or not (found.room == room or found.work <= min(found.room, room)):
            before, ball = budget.work, None
            with suppress(Unsure):
                ball = _interval({v: state.values[v] for v in term.free}, term, budget)
            found = _ESTIMATES[key] = _Estimated(ball, budget.work - before, room)
        else:
            budget.work += found.work
        if found.ball is None:
            raise Unsure
        budget.averages += 1
        return cls(found.ball, math.inf)


def _key(value: Any) -> Any:
    if type(value) is list:
        return tuple(map(_key, value))
    return (value.p, value.q) if type(value) is fmpq else value


def _interval(point: Point, average: Term, budget: _Budget) -> arb:
    sample = _Sample(point, budget)
    try:
        with np.errstate(all="ignore", over="raise"):
            draws, is_event = sample.of(average)
            mean, squares = draws.mean(), (draws - draws.mean()) ** 2
    except (FloatingPointError, TooLarge):
        raise Unsure from None
    finally:
        budget.work += 3 * len(sample.unroller.done)
    # Bernstein's interval for an event. For a number the same, with the spread of the sample in place of
    # a bound. That is a guess, and a bad one where a few draws, or none, carry the mean.
    logarithm, spread = math.log(3 / RISK), 1 if is_event else np.ptp(draws)
    if not is_event and not (spread and squares.max() < squares.sum() / 20):
        raise Unsure
    radius = math.sqrt(2 * squares.mean() * logarithm / DRAWS) + 3 * spread * logarithm / DRAWS
    return arb(float(mean), float(radius + abs(mean) * 1e-12))


def has_average(formula: Term) -> bool:
    return holds_any(AVERAGES, formula)


def has_expectation(formula: Term) -> bool:
    """Then what sampling says of the formula has no known confidence."""
    return "expect" in kinds_in(formula)


def sample_check(claim: Term, points: Sequence[Point], thorough: bool) -> tuple[int, Point | None]:
    """At how many points the claim holds throughout its intervals, and one where it fails throughout."""
    held, budget = 0, _Budget(THOROUGH if thorough else WORK)
    for point in points:
        if budget.work > budget.limit:
            break
        before = budget.averages
        with ctx.workprec(quadrature.PRECISIONS[0]), suppress(Undefined, Unsure):
            found = answer(Trial(point, Estimate, budget), claim)
            if found == "false" and budget.averages > before:
                return held, point
            held += found == "true" and budget.averages > before
    return held, None

"""Moves a counterexample towards short arrays and simple numbers, for as long as the verdict stays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Context
from fractions import Fraction
from itertools import islice
from typing import Any

from flint import fmpq

from ..clock import cpu_time
from ..kernel.counterexample import Counterexample, refute
from ..kernel.witness import status
from ..numeric.floats import Rough
from ..numeric.models.search import ModelSearch, has_functions, needs_models
from ..numeric.points import complexity
from ..numeric.sampler import with_value
from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.kinds.row import FUNCTION
from ..terms.meter import Meter
from ..terms.term import Term, node
from ..terms.values.maps import CHANCES, is_source
from .values import values_of

MAX_COMPLEXITY = 6_000  # a larger point is an author's own instance, and slow to evaluate
MAX_STEPS, FEW_STEPS = (
    300,
    25,
)  # the latter where each may ask z3, and the point was simplified as it was found
MAX_WORK = 40_000
PLANS, PLAN_WORK = 4, 40_000


def shrink(hypotheses: Sequence[Term], claim: Term, found: Counterexample, deadline: float) -> Counterexample:
    point, wanted = found.point, "fails" if found.verdict == "refuted" else "undefined"
    if complexity(point) > MAX_COMPLEXITY or found.is_by_proof:
        return found
    if has_functions(*point):
        point = _by_plans(hypotheses, claim, point, wanted, deadline)
    meter, tried = Meter(), set()
    most = FEW_STEPS if needs_models(*hypotheses, claim) else MAX_STEPS

    def keeps(trial: Point) -> bool:
        if (key := repr(list(trial.values()))) in tried:
            return False
        tried.add(key)
        return status(hypotheses, claim, trial, meter) == wanted

    def has_time() -> bool:
        return len(tried) < most and meter.work < MAX_WORK and cpu_time() < deadline

    start = None
    while start is not point and has_time():
        start = point
        point = next((trial for trial in _jointly(point) if has_time() and keeps(trial)), point)
        for variable in _numeric(point) if point is start else ():
            for path, value in list(_cells(point[variable])):
                trials = (_changed(point, variable, path, simpler, meter) for simpler in _simpler(value))
                point = next((trial for trial in trials if has_time() and keeps(trial)), point)
    return refute(hypotheses, claim, point)


def _by_plans(hypotheses: Sequence[Term], claim: Term, point: Point, wanted: str, deadline: float) -> Point:
    """The first plans give the simplest functions and spaces, which a spot check's point may lack."""
    search = ModelSearch(hypotheses, [claim, *(v for v in point if v is not CHANCES and not is_source(v))])
    for turn in range(PLANS if wanted == "fails" else 0):
        if search.work > PLAN_WORK or cpu_time() > deadline:
            break
        for other in islice(search.points(turn, node("not", claim)), 1):
            is_shorter = len(str(values_of(other))) < len(str(values_of(point)))
            if is_shorter and status(hypotheses, claim, other, search.meter) == wanted:
                point = other
    return point


def _numeric(point: Point) -> list[Term]:
    return [v for v in point if v.type != FUNCTION and not is_source(v)]


def _weight(value: Any) -> tuple[int, int, Any]:
    if not isinstance(value, fmpq):
        return 1000, 0, 0
    digits = sum(len(str(abs(part)).rstrip("0")) for part in (value.p, value.q))
    return complexity(value) // 4 + 2 * digits, complexity(value), abs(value)


def _simpler(value: Any) -> Iterator[fmpq]:
    options = [fmpq(n) for n in (0, 1, -1, 2, 3)]
    if isinstance(value, fmpq):
        exact = Fraction(int(value.p), int(value.q))
        rounded = [Context(prec=n).divide(exact.numerator, exact.denominator) for n in (1, 2, 4)]
        close = [*(exact.limit_denominator(q) for q in (1, 3, 10, 100, 10**4)), *map(Fraction, rounded)]
        options += [fmpq(x.numerator, x.denominator) for x in close]
        options += [value * fmpq(10) ** n for n in (-8, 8, -1, 1)]
        options += [fmpq(value.floor() // 2), value - 1, value + 1]
    return (option for option in options if _weight(option) < _weight(value))


def _cells(value: Any, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Any]]:
    if isinstance(value, list):
        for position, item in enumerate(value):
            yield from _cells(item, (*path, position))
    else:
        yield path, value


def _changed(point: Point, variable: Term, path: tuple[int, ...], value: fmpq, meter: Meter) -> Point:
    """With one new value, and the arrays cut to their sizes."""

    def cut(rows: Any, sizes: list[int]) -> Any:
        return [cut(item, sizes[1:]) for item in rows[: sizes[0]]] if sizes else rows

    point = {**point, variable: with_value(point[variable], path, value)}
    with suppress(Undefined, Unsure):
        state = State({v: x for v, x in point.items() if not v.data.shape}, Rough, meter)
        return point | {
            v: cut(point[v], [int(state(n).floor()) for n in v.data.shape]) for v in _numeric(point)
        }
    return point


def _jointly(point: Point) -> Iterator[Point]:
    """Changes that keep what single ones would break: one position fewer, or equal numbers together."""

    def without(rows: Any, shape: tuple[Term, ...], size: Term, position: int) -> Any:
        if not shape:
            return rows
        kept = (row for n, row in enumerate(rows) if n != position or size not in shape[0].free)
        return [without(row, shape[1:], size, position) for row in kept]

    def replaced(value: Any, old: fmpq, new: fmpq) -> Any:
        if isinstance(value, list):
            return [replaced(item, old, new) for item in value]
        return new if isinstance(value, fmpq) and value == old else value

    for size in sorted({v for array in point for extent in array.data.shape for v in extent.free}):
        for position in range(min(int(point[size].floor()), 6)) if isinstance(point[size], fmpq) else ():
            shorter = {v: without(point[v], v.data.shape, size, position) for v in _numeric(point)}
            yield point | shorter | {size: point[size] - 1}
    reals = {v: point[v] for v in _numeric(point) if not v.data.integer}
    numbers = [x for value in reals.values() for _, x in _cells(value) if isinstance(x, fmpq)]
    for old in dict.fromkeys(x for x in numbers[:50] if numbers.count(x) > 1):
        for new in _simpler(old):
            yield point | {v: replaced(x, old, new) for v, x in reals.items()}

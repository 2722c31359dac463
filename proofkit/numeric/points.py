"""Sets of points that meet hypotheses, simplest first."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from flint import fmpq

from ..caching import Shared, by_identity
from ..clock import cpu_time
from ..kernel.witness import status
from ..terms.evaluate import Point, State, Unsure
from ..terms.meter import Meter
from ..terms.term import TRUE, Term, variables
from .floats import Rough
from .layers import LayeredSampler
from .sampler import Sampler, holds, with_value
from .solve import Solver

__all__ = ["Sampler", "complexity", "distinct", "extend", "sample", "suffices", "with_value"]

# Drawing stops once it has found so many points and done so much work.
ENOUGH = ((20, 4_000), (10, 12_000), (4, 25_000), (0, 40_000))
START_WORK = 5_000  # after which a given start is not extended again
HOPELESS = 12_000  # work without a point, after which the solver gets its turn
SOLVER_WORK = 600_000
FEW = 4  # points from the solver, where drawing finds none

_AT_STARTS: dict[tuple[int, Term], bool] = {}  # a setting's instances come back with each of its lemmas


_text = by_identity(repr)


def _holds_at_start(state: State, identity: int, formula: Term) -> bool:
    if (identity, formula) not in _AT_STARTS:
        _AT_STARTS[identity, formula] = holds(state, formula)
    return _AT_STARTS[identity, formula]


def _is_large(value: Any) -> bool:
    return isinstance(value, list) and (len(value) > 12 or (bool(value) and _is_large(value[0])))


def complexity(value: Any) -> int:
    """Smaller is simpler: short arrays, then short numerals."""
    if type(value) is fmpq:
        top, bottom = int(value.p), int(value.q)
        return top.bit_length() + 2 * (bottom - 1).bit_length() + (top < 0)
    if isinstance(value, list) and _is_large(value):
        return 12 * len(value) * (len(value[0]) if isinstance(value[0], list) else 1)
    if isinstance(value, dict | list):
        return 4 * len(value) + sum(map(complexity, value.values() if isinstance(value, dict) else value))
    return 60


def distinct(points: Sequence[Point | None]) -> list[Point]:
    alike: dict[int, list[Point]] = {}
    for point in (point for point in points if point is not None):
        if point not in (others := alike.setdefault(complexity(point), [])):
            others.append(point)
    return Shared(point for weight in sorted(alike) for point in alike[weight])


def suffices(found: int, work: int) -> bool:
    return any(found >= least and work > most for least, most in ENOUGH)


def sample(
    hypotheses: Sequence[Term], others: Sequence[Term], starts: Sequence[Point], count: int, seconds: float
) -> list[Point]:
    """Up to `count` points, simplest first: those that extend the given starts, and ones drawn afresh."""
    meter = Meter()
    sampler, deadline = Sampler(hypotheses, others, meter=meter), cpu_time() + seconds
    afresh = LayeredSampler(hypotheses, others, 0, meter)
    found: list[Point | None] = []
    for start in {_text(start): start for start in starts}.values():
        fixed = [h for h in sampler.hypotheses if h.free <= start.keys()]
        with suppress(Unsure):
            state, identity = State(start, Rough, meter), hash(_text(start))
            if cpu_time() < deadline and all(_holds_at_start(state, identity, h) for h in fixed):
                begun = meter.work
                for _ in range(1 + 2 * (len(start) < len(sampler.variables))):
                    found.append(sampler.complete(start, trusted=True))
                    if meter.work > begun + START_WORK:
                        break
    found = [point for n, point in enumerate(found) if point is not None and point not in found[:n]]
    misses, work, is_solved = 0, 0, False
    weight = 10 if found else 1  # a setting's own instances are nearly enough
    while len(found) < count and cpu_time() < deadline and not suffices(len(found), weight * work):
        begun = meter.work
        point = afresh.complete({})
        found += [point] * (point is not None)
        misses, work = misses + (point is None), work + meter.work - begun
        if not (found or is_solved) and (work > HOPELESS or misses == count):
            found, is_solved = [*_solved(hypotheses, others, deadline)], True
        if misses == count or (is_solved and found):
            break
    return distinct(found)


def _solved(hypotheses: Sequence[Term], others: Sequence[Term], deadline: float) -> list[Point]:
    solver = Solver(hypotheses, others, deadline)

    def meets(conditions: Sequence[Term], point: Point) -> bool:
        return status(conditions, TRUE, point, solver.meter) == "holds"

    return list(islice(solver.proposals(lambda turn: TRUE, meets, SOLVER_WORK), FEW))


def extend(points: Sequence[Point], guards: Sequence[Term], claim: Term, count: int) -> Sequence[Point]:
    """The points with values for the claim's further variables, where they meet the guards."""
    if not points or not (guards or set(variables(claim)) - points[0].keys()):
        return points
    sampler = Sampler(guards, [claim, *points[0]])
    tries = 1 + min(3 if len(points) > 3 else 20, count // len(points))
    found: list[Point] = []
    for point in [*points] * tries:
        if len(found) >= count or suffices(len(found), sampler.meter.work):
            break
        if (extended := sampler.complete(point)) is not None:
            found.append(extended)
    return distinct(found)

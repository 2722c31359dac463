"""Spot checks, the hunt for a counterexample, and shrinking one. The kernel confirms every failure."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice
from typing import Any

from flint import fmpq

from ..kernel.definedness import defined
from ..kernel.witness import Counterexample, refute, status
from ..terms.evaluate import Point, State, Unsure
from ..terms.term import TRUE, Term, bare, conjuncts, node
from .floats import Rough, has_integral, truth
from .points import Sampler, complexity, with_value

QUADRATURES = 4  # points at which a claim with an integral is tried
MAX_WORK = 30_000  # after which a spot check takes no further point
SHRINK_STEPS = 300
SHRINK_WORK = 60_000
HUNT_WORK = 500  # for each try


def opened(claim: Term) -> tuple[list[Term], Term]:
    """A claim about all numbers or arrays as one about free variables, with its premises."""
    premises, inner, matrix, kept = [], bare(claim), claim, 0
    if inner.op == "and" and len(inner.args) == 2 and bare(inner.args[1]).op == "forall":
        premises, inner = [inner.args[0]], bare(inner.args[1])
    while inner.op in ("forall", "implies"):
        if inner.op == "implies":
            premises.append(inner.args[0])
        elif inner.args[0] in claim.free:
            break
        inner = bare(inner.args[1])
        if matrix is not claim or inner.free - claim.free:
            matrix, kept = inner, len(premises)
    return premises[:kept], matrix


def spot_check(
    hypotheses: Sequence[Term], claim: Term, points: Sequence[Point]
) -> tuple[int, Counterexample | None, bool]:
    """At how many points the claim held, the best counterexample, and whether any failure is unconfirmed."""
    held, found, doubt, limit = 0, None, False, State.work[0] + MAX_WORK
    for point in points[:: 1 + len(points) // QUADRATURES] if has_integral(claim) else points:
        if held and State.work[0] > limit:
            break
        with suppress(Unsure):
            value = truth(claim, point)
            if not value and (found is None or value is False):
                checked = status(hypotheses, claim, point)
                value = checked == "holds"
                doubt |= checked == "unsure" and has_integral(claim)
                if checked == "fails":
                    return held, refute(hypotheses, claim, point), doubt
                if checked == "undefined" and found is None:
                    found = refute(hypotheses, claim, point)
            held += bool(value)
    return held, found, doubt


def hunt(
    hypotheses: Sequence[Term],
    claim: Term,
    declared: Sequence[Term],
    points: Sequence[Point],
    tries: int,
    deadline: float,
) -> Counterexample | None:
    """Look for a point that meets the hypotheses and denies the claim, or one of its domain conditions."""
    limit = State.work[0] + tries * HUNT_WORK
    targets = [claim, *(part for part in conjuncts(defined(claim)) if part is not TRUE and part.free)]
    samplers = [Sampler([*hypotheses, node("not", t)], [claim, *declared], seed=tries) for t in targets]
    # Half of the tries go to the claim itself.
    rota = cycle([s for other in samplers[1:] or samplers for s in (samplers[0], other)])
    for attempt, sampler in enumerate(islice(rota, tries)):
        if State.work[0] > limit or time.monotonic() > deadline:
            break
        start = sampler.draws.pick(points) if points and attempt % 4 > 1 else {}
        point = sampler.complete(start, loose=True)
        if point is not None and status(hypotheses, claim, point) in ("fails", "undefined"):
            return refute(hypotheses, claim, point)
    return None


def _simpler_numbers(value: Any) -> Iterator[fmpq]:
    yield from (fmpq(n) for n in (0, 1, -1, 2, 3))
    if isinstance(value, fmpq):
        yield from (fmpq((value * q + fmpq(1, 2)).floor(), q) for q in (1, 2, 3, 10, 1000))
        yield from (fmpq(value.floor() // 2), value - 1, value + 1)


def _cells(value: Any, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Any]]:
    if isinstance(value, list):
        for position, item in enumerate(value):
            yield from _cells(item, (*path, position))
    else:
        yield path, value


def _truncated(point: Point) -> Point:
    def cut(value: Any, sizes: list[int]) -> Any:
        return [cut(item, sizes[1:]) for item in value[: sizes[0]]] if sizes else value

    state = State({v: value for v, value in point.items() if not v.data.shape}, Rough)
    return {v: cut(value, [int(state(size).floor()) for size in v.data.shape]) for v, value in point.items()}


def shrink(hypotheses: Sequence[Term], claim: Term, found: Counterexample) -> Counterexample:
    """Move towards short arrays and simple numbers, for as long as the verdict stays."""
    point, wanted = found.point, "fails" if found.verdict == "refuted" else "undefined"
    limit, steps, progress = State.work[0] + SHRINK_WORK, 0, True
    while progress:
        progress = False
        for variable in list(point):
            for path, value in list(_cells(point[variable])):
                for simpler in _simpler_numbers(value):
                    if complexity(simpler) >= complexity(value) + (
                        isinstance(value, fmpq) and abs(simpler) < abs(value)
                    ):
                        continue
                    if (steps := steps + 1) > SHRINK_STEPS or State.work[0] > limit:
                        return refute(hypotheses, claim, point)
                    trial = _truncated({**point, variable: with_value(point[variable], path, simpler)})
                    if status(hypotheses, claim, trial) == wanted:
                        point, progress = trial, True
                        break
    return refute(hypotheses, claim, point)

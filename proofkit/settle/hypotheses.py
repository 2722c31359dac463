"""A worker's jobs on hypotheses: can they be met, and do they say more than they seem to?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ..clock import cpu_time
from ..kernel.definedness import defined
from ..kernel.theorem import Theorem
from ..kernel.witness import status
from ..lock.shelf import Shelf
from ..numeric.models.search import has_functions, needs_models
from ..numeric.points import extend, sample
from ..terms.evaluate import Point
from ..terms.term import FALSE, TRUE, Term, conjuncts, variables
from .claims import SAMPLES, derive
from .unbounded import instances, meets_by_proof

# The search for a contradiction has to finish, so it gets about a third of the work that fits in its time.
WORK_A_SECOND, LEAST_WORK = 2000, 5000
MODEL_WORK = 500_000


@dataclass(frozen=True)
class Instances:
    points: Sequence[Point] = ()
    example: Point | None = None  # confirmed by the kernel
    contradiction: Theorem | None = None
    is_overdue: bool = False  # time ran out before an example or a contradiction was found
    seconds: float = 0  # that the job took


def _derived(deadline: float, shelf: Shelf, facts: Sequence[Term], claim: Term) -> Theorem | None:
    return derive(facts, claim, deadline - cpu_time(), shelf, 3)


def _drawn(
    hypotheses: Sequence[Term], others: Sequence[Term], starts: Sequence[Point], seconds: float
) -> list[Point]:
    points = sample(hypotheses, others, starts, SAMPLES, seconds)
    unconstrained = set(variables(*others)) - set(variables(*hypotheses))
    if points or not any(v.data.shape for v in unconstrained):
        return points
    # The arrays may be too large to list.
    return sample(hypotheses, sorted(v for v in unconstrained if not v.data.shape), starts, SAMPLES, seconds)


def find_instances(
    hypotheses: Sequence[Term],
    others: Sequence[Term],
    starts: Sequence[Point],
    seconds: float,
    shelf: Shelf,
    work_a_second: int = WORK_A_SECOND,
) -> Iterator[Instances]:
    start = cpu_time()
    deadline = start + seconds
    points = (
        _drawn(hypotheses, others, starts, seconds / 3)
        if starts or not has_functions(*hypotheses, *others)
        else []
    )
    example, doubtful = (
        next((p for p in points[:8] if status(hypotheses, TRUE, p) == "holds"), None),
        list[Point](),
    )
    if example is None and (needs_models(*hypotheses) or has_functions(*others)):
        if starts:  # the author's may be all that is needed, and the plans slow
            yield Instances(points, seconds=cpu_time() - start)
        modelled, doubtful = instances(hypotheses, others, MODEL_WORK, deadline - seconds / 2)
        points, example = modelled or points, next(iter(modelled), None)
    yield (found := Instances(points, example, seconds=cpu_time() - start))
    if example is not None:
        return
    named = set(variables(*hypotheses, *others))
    for point in [p for p in (*starts, *points[:3], *doubtful) if named <= p.keys()][:3]:
        until = min(cpu_time() + seconds / 4, deadline - seconds / 6)
        if meets_by_proof(hypotheses, point, partial(_derived, until, shelf)):
            yield Instances(points or [point], point, seconds=cpu_time() - start)
            return
    work = max(LEAST_WORK, work_a_second * seconds)
    # No lock can vouch that there is no contradiction, so this search runs even where the others do not.
    contradiction = derive(hypotheses, FALSE, deadline - cpu_time(), Shelf(), 3, work)
    is_overdue = contradiction is None and cpu_time() >= deadline
    yield replace(found, contradiction=contradiction, is_overdue=is_overdue, seconds=cpu_time() - start)


def find_narrowing(
    hypotheses: Sequence[Term], seconds: float, shelf: Shelf
) -> Iterator[list[tuple[Term, Term]]]:
    """The hypotheses that exclude points by being undefined there, each with the condition that it adds."""
    found: list[tuple[Term, Term]] = []
    total = [h for h in hypotheses if defined(h) is TRUE]
    for n, hypothesis in enumerate(hypotheses):
        before = [*hypotheses[:n], *total]
        for condition in conjuncts(defined(hypothesis)):
            if derive(before, condition, seconds / 4, shelf, 1) is None:
                found.append((hypothesis, condition))
                yield [*found]
                break


def narrow_points(points: Sequence[Point], guard: Term) -> Iterator[Sequence[Point]]:
    """The points for the steps of a block."""
    yield extend(points, [guard], TRUE, SAMPLES)

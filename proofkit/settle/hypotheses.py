"""A worker's jobs on hypotheses: can they be met, and do they say more than they seem to?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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
SHORT_WORK = 1500
FIRST_TURNS, LATER_TURNS = range(4), range(4, 40)  # of the plans
PROOF_TRIES = 3  # points, after each of those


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
    deadline, is_numeric = start + seconds, not has_functions(*hypotheses, *others)
    points = _drawn(hypotheses, others, starts, seconds / 3) if starts or is_numeric else []
    example = next((p for p in points[:8] if status(hypotheses, TRUE, p) == "holds"), None)
    yield Instances(points, example, seconds=cpu_time() - start)
    if example is not None:
        return
    named, work = set(variables(*hypotheses, *others)), max(LEAST_WORK, work_a_second * seconds)
    waiting = [p for p in (*starts, *points[:3]) if named <= p.keys()]
    is_planned = needs_models(*hypotheses) or not is_numeric
    # Plans may go on for long, so a short search for a contradiction comes between the first and the rest.
    for turns, allowance in ((FIRST_TURNS, SHORT_WORK), (LATER_TURNS, work))[not is_planned :]:
        found, doubtful = (
            instances(hypotheses, others, turns, deadline - seconds / 2) if is_planned else ([], [])
        )
        if found:
            yield Instances(found, found[0], seconds=cpu_time() - start)
            return
        tried, waiting = [*waiting, *doubtful][:PROOF_TRIES], []
        for point in tried:
            until = min(cpu_time() + seconds / 4, deadline - seconds / 3)
            if meets_by_proof(hypotheses, point, partial(_derived, until, shelf)):
                yield Instances(points or [point], point, seconds=cpu_time() - start)
                return
        # No lock can vouch that there is no contradiction, so this search runs even where the others do not.
        if contradiction := derive(hypotheses, FALSE, deadline - cpu_time(), Shelf(), 3, allowance):
            break
    is_overdue = contradiction is None and cpu_time() >= deadline
    yield Instances(points, None, contradiction, is_overdue, cpu_time() - start)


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

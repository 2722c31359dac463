"""The work that is done in a worker. Each job yields what it has so far, in case it is killed."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ..errors import TooLarge
from ..kernel.definedness import defined
from ..kernel.theorem import Theorem, certify
from ..kernel.witness import Counterexample, status
from ..numeric.asymptotics import explicit_forms
from ..numeric.points import constant_term, extend, sample
from ..numeric.spot import hunt, opened, shrink, spot_check
from ..search.rounds import MAX_EFFORT, Found, Search
from ..terms.evaluate import Point, Unsure
from ..terms.term import FALSE, ONE, TRUE, Term, conjuncts, substitute, variables
from .explain import explain
from .results import Failure

SAMPLES = 60
MODELS = 10
DOUBT = "mpmath finds it false at some points, which the kernel could not confirm"
# Proving and refuting take turns: the effort of the search, and the tries of the hunt.
SCHEDULE = ((1, 12), (2, 300), (MAX_EFFORT, 0))


@dataclass(frozen=True)
class Outcome:
    samples: int = 0
    theorem: Theorem | None = None
    counterexample: Counterexample | None = None
    failure: Failure | None = None
    note: str = ""


@dataclass(frozen=True)
class Instances:
    points: Sequence[Point] = ()
    example: Point | None = None  # confirmed by the kernel
    contradiction: Theorem | None = None


def _theorem(found: Found | None, claim: Term) -> Theorem | None:
    return None if found is None else certify(found.used, claim, found.certificate)


def derive(facts: Sequence[Term], claim: Term, seconds: float, effort: int = MAX_EFFORT) -> Theorem | None:
    """Search for a certificate, and have the kernel replay it."""
    try:
        return _theorem(Search([facts, facts], claim, [], seconds).up_to(effort), claim)
    except TooLarge:
        return None


def _meets_by_proof(hypotheses: Sequence[Term], others: Sequence[Term], point: Point, seconds: float) -> bool:
    """No evaluation settles a hypothesis about all reals, but at a small point the prover may."""
    if not set(variables(*hypotheses, *others)) <= point.keys():
        return False
    try:
        values = {v: constant_term(value, len(v.data.shape)) for v, value in point.items()}
    except Unsure:
        return False
    open_ = [h for h in hypotheses if status([h], TRUE, point) != "holds"]
    return all(
        status([h], TRUE, point) == "unsure" and derive([], substitute(h, values), seconds, 3) for h in open_
    )


def find_number(
    hypotheses: Sequence[Term],
    claim: Term,
    unknown: Term,
    fact_sets: Sequence[Sequence[Term]],
    points: Sequence[Point],
    guards: Sequence[Term],
    hints: tuple[Term, ...],
    seconds: float,
) -> Iterator[Term]:
    """The asymptotic claim with a constant or threshold for which it can be proved."""
    deadline = time.monotonic() + seconds
    points = extend(points, guards, substitute(claim, {unknown: ONE}), SAMPLES)
    for candidate in explicit_forms(claim, unknown, points):
        with suppress(TooLarge):
            if Search(fact_sets, candidate, points[:MODELS], deadline - time.monotonic(), hints).up_to(2):
                yield candidate
                return


def find_instances(
    hypotheses: Sequence[Term], others: Sequence[Term], starts: Sequence[Point], seconds: float
) -> Iterator[Instances]:
    deadline = time.monotonic() + seconds
    points = sample(hypotheses, others, starts, SAMPLES, seconds / 3)
    found = Instances(points, next((p for p in points[:8] if status(hypotheses, TRUE, p) == "holds"), None))
    yield found
    for point in [*starts, *points][:3] if found.example is None else ():
        if _meets_by_proof(hypotheses, others, point, seconds / 6):
            yield Instances(points, point)
            return
    if found.example is None:
        yield replace(found, contradiction=derive(hypotheses, FALSE, deadline - time.monotonic(), 3))


def find_narrowing(hypotheses: Sequence[Term], seconds: float) -> Iterator[list[tuple[Term, Term]]]:
    """The hypotheses that exclude points by being undefined there, each with the condition that it adds."""
    found: list[tuple[Term, Term]] = []
    total = [h for h in hypotheses if defined(h) is TRUE]
    for n, hypothesis in enumerate(hypotheses):
        before = [*hypotheses[:n], *total]
        for condition in conjuncts(defined(hypothesis)):
            if derive(before, condition, seconds / 4, 1) is None:
                found.append((hypothesis, condition))
                yield found
                break


def settle(
    hypotheses: Sequence[Term],
    claim: Term,
    fact_sets: Sequence[Sequence[Term]],
    points: Sequence[Point],
    seconds: float,
    guards: Sequence[Term] = (),
    declared: Sequence[Term] = (),
    hints: tuple[Term, ...] = (),
) -> Iterator[Outcome]:
    """Refute the claim, or prove it from one of the sets of facts, tried in order.

    The points meet the hypotheses; they are extended to meet the guards of the blocks around the step.
    A witness gives values to the `declared` variables too, whether or not they are mentioned.
    """
    deadline = time.monotonic() + seconds
    premises, matrix = opened(claim)
    conditions = [*hypotheses, *guards, *premises]
    points = extend(points, guards, claim, SAMPLES)
    tests = extend(points, premises, matrix, SAMPLES) if matrix is not claim else points
    samples, counterexample, doubt = spot_check(conditions, matrix, tests)
    outcome = Outcome(0, note=DOUBT) if doubt and not counterexample else Outcome(samples)
    yield outcome

    theorem, search = None, None
    try:
        if fact_sets and not counterexample:
            search = Search(
                fact_sets, claim, points[:: 1 + len(points) // MODELS], deadline - time.monotonic(), hints
            )
    except TooLarge as error:
        outcome = replace(outcome, note=str(error))
    for effort, tries in SCHEDULE:
        if theorem or counterexample:
            break
        with suppress(TooLarge):
            theorem = _theorem(search.up_to(effort) if search else None, claim)
        if tries and not theorem:
            counterexample = hunt(
                conditions, matrix, declared, points, tries, (deadline - time.monotonic()) * tries / 1000
            )
    if counterexample:
        for found in _then_shrunk(conditions, matrix, counterexample):
            yield replace(outcome, counterexample=found, failure=explain(matrix, found))
    else:
        yield replace(outcome, theorem=theorem)


def _then_shrunk(conditions: Sequence[Term], claim: Term, found: Counterexample) -> Iterator[Counterexample]:
    yield found
    yield shrink(conditions, claim, found)

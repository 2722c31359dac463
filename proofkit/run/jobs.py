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
from ..numeric.points import Sampler, distinct, sample
from ..numeric.spot import hunt, shrink, spot_check
from ..search.rounds import MAX_EFFORT, Found, Search
from ..terms.evaluate import Point
from ..terms.term import FALSE, TRUE, Term, conjuncts, variables
from .explain import explain
from .results import Failure

SAMPLES = 60
MODELS = 10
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
        return _theorem(Search([facts], claim, [], seconds).up_to(effort), claim)
    except TooLarge:
        return None


def find_instances(
    hypotheses: Sequence[Term], others: Sequence[Term], starts: Sequence[Point], seconds: float
) -> Iterator[Instances]:
    deadline = time.monotonic() + seconds
    points = sample(hypotheses, others, starts, SAMPLES, seconds / 3)
    found = Instances(points, next((p for p in points[:8] if status(hypotheses, TRUE, p) == "holds"), None))
    yield found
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
) -> Iterator[Outcome]:
    """Refute the claim, or prove it from one of the sets of facts, tried in order.

    The points meet the hypotheses; they are extended to meet the guards of the blocks around the step.
    A witness gives values to the `declared` variables too, whether or not they are mentioned.
    """
    deadline = time.monotonic() + seconds
    conditions = [*hypotheses, *guards]
    if points and (guards or not set(variables(claim)) <= points[0].keys()):
        sampler = Sampler(guards, [claim, *points[0]])
        tries = 1 + min(3, SAMPLES // len(points))
        points = distinct([sampler.complete(point) for point in points for _ in range(tries)])[:SAMPLES]
    samples, counterexample = spot_check(conditions, claim, points)
    outcome = Outcome(samples)
    yield outcome

    theorem, search = None, None
    try:
        if fact_sets and not counterexample:
            search = Search(
                fact_sets, claim, points[:: 1 + len(points) // MODELS], deadline - time.monotonic()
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
                conditions, claim, declared, points, tries, (deadline - time.monotonic()) * tries / 1000
            )
    if counterexample:
        for found in _then_shrunk(conditions, claim, counterexample):
            yield replace(outcome, counterexample=found, failure=explain(claim, found))
    else:
        yield replace(outcome, theorem=theorem)


def _then_shrunk(conditions: Sequence[Term], claim: Term, found: Counterexample) -> Iterator[Counterexample]:
    yield found
    yield shrink(conditions, claim, found)

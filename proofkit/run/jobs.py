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
from ..numeric.floats import Rough
from ..numeric.points import Sampler, distinct, sample
from ..numeric.spot import hunt, shrink, spot_check
from ..search.prover import search
from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.term import FALSE, TRUE, Term, conjuncts, variables
from .explain import explain
from .results import Failure

SAMPLES = 60
MODELS = 10
HUNTS = 400
EASY = 2  # the effort that is spent on a proof before hunting for a counterexample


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


def derive(
    facts: Sequence[Term], claim: Term, points: Sequence[Point], seconds: float, effort: int = 6
) -> Theorem | None:
    """Search for a certificate, and have the kernel replay it."""
    models = []
    for point in points[:: 1 + len(points) // MODELS]:
        with suppress(Undefined, Unsure):
            models.append(State(point, Rough))
    found = search(facts, claim, models, seconds, effort) if seconds > 0 else None
    return None if found is None else certify(found.used, claim, found.certificate)


def find_instances(
    hypotheses: Sequence[Term], others: Sequence[Term], starts: Sequence[Point], seconds: float
) -> Iterator[Instances]:
    deadline = time.monotonic() + seconds
    points = sample(hypotheses, others, starts, SAMPLES, seconds / 3)
    found = Instances(points, next((p for p in points[:8] if status(hypotheses, TRUE, p) == "holds"), None))
    yield found
    if found.example is None:
        with suppress(TooLarge):
            yield replace(found, contradiction=derive(hypotheses, FALSE, [], deadline - time.monotonic(), 3))


def find_narrowing(hypotheses: Sequence[Term], seconds: float) -> Iterator[list[tuple[Term, Term]]]:
    """The hypotheses that exclude points by being undefined there, each with the condition that it adds."""
    found: list[tuple[Term, Term]] = []
    total = [h for h in hypotheses if defined(h) is TRUE]
    for n, hypothesis in enumerate(hypotheses):
        before = [*hypotheses[:n], *total]
        with suppress(TooLarge):
            conditions = conjuncts(defined(hypothesis))
            missing = next((c for c in conditions if search(before, c, [], seconds / 4, 2) is None), None)
            if missing is not None:
                found.append((hypothesis, missing))
                yield found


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

    def left() -> float:
        return deadline - time.monotonic()

    def proof(effort: int, share: float) -> Theorem | None:
        for n, facts in enumerate(fact_sets):
            if theorem := derive(facts, claim, points, share * left() / (len(fact_sets) - n), effort):
                return theorem
        return None

    theorem = None
    try:
        theorem = None if counterexample else proof(EASY, 0.5)
    except TooLarge as error:
        outcome, fact_sets = replace(outcome, note=str(error)), []
    if not (theorem or counterexample):
        counterexample = hunt(conditions, claim, declared, points, HUNTS, left() / 3)
    if counterexample:
        for found in _then_shrunk(conditions, claim, counterexample):
            yield replace(outcome, counterexample=found, failure=explain(claim, found))
    else:
        yield replace(outcome, theorem=theorem or proof(6, 1))


def _then_shrunk(conditions: Sequence[Term], claim: Term, found: Counterexample) -> Iterator[Counterexample]:
    yield found
    yield shrink(conditions, claim, found)


def derive_only(facts: Sequence[Term], claim: Term, seconds: float) -> Iterator[Theorem | None]:
    with suppress(TooLarge):
        yield derive(facts, claim, [], seconds)

"""A worker's job on one claim. It yields what it has so far, in case it is killed."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ..errors import InternalError, TooLarge
from ..kernel.theorem import Theorem, certify
from ..kernel.witness import Counterexample
from ..numeric.asymptotics import explicit_forms
from ..numeric.points import extend
from ..numeric.spot import hunt, opened, shrink, spot_check
from ..search.rounds import MAX_EFFORT, Search
from ..terms.evaluate import Point
from ..terms.printer import show
from ..terms.term import ONE, Term, substitute
from .explain import explain
from .results import Failure

SAMPLES = 60
MODELS = 10
DOUBT = "mpmath finds it false at some points, which the kernel could not confirm"
# Proving and refuting take turns: the effort of the search, and the tries of the hunt.
SCHEDULE = ((1, 12), (2, 300), (MAX_EFFORT, 0))
HUNT_SECONDS = 5.0  # for a thousand tries


@dataclass(frozen=True)
class Question:
    hypotheses: Sequence[Term]  # with the conditions of the blocks around the claim
    claim: Term
    fact_sets: Sequence[Sequence[Term]]  # as for `Search`; with none, the claim is only tested
    points: Sequence[Point]  # they meet the hypotheses
    seconds: float
    declared: Sequence[Term] = ()  # a witness gives these values too, whether or not they are mentioned
    hints: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Outcome:
    samples: int = 0
    theorem: Theorem | None = None
    counterexample: Counterexample | None = None
    failure: Failure | None = None
    note: str = ""


def _theorem(search: Search | None, claim: Term, effort: int) -> Theorem | None:
    """Search for a certificate, and have the kernel replay it."""
    with suppress(TooLarge):
        if search and (found := search.up_to(effort)):
            return certify(found.used, claim, found.certificate, found.granted)
    return None


def derive(facts: Sequence[Term], claim: Term, seconds: float, effort: int = MAX_EFFORT) -> Theorem | None:
    with suppress(TooLarge):
        return _theorem(Search([facts, facts], claim, [], seconds), claim, effort)
    return None


def find_number(question: Question, unknown: Term) -> Iterator[Term]:
    """The asymptotic claim with a constant or threshold for which it can be proved."""
    deadline = time.monotonic() + question.seconds
    points = extend(question.points, (), substitute(question.claim, {unknown: ONE}), SAMPLES)
    for claim in explicit_forms(question.claim, unknown, points):
        with suppress(TooLarge):
            if Search(
                question.fact_sets, claim, points[:MODELS], deadline - time.monotonic(), question.hints
            ).up_to(2):
                yield claim
                return


def settle(question: Question) -> Iterator[Outcome]:
    deadline, claim = time.monotonic() + question.seconds, question.claim
    premises, matrix = opened(claim)
    conditions = [*question.hypotheses, *premises]
    points = extend(question.points, (), claim, SAMPLES)
    samples, counterexample, doubt = spot_check(conditions, matrix, extend(points, premises, matrix, SAMPLES))
    outcome = Outcome(0, note=DOUBT) if doubt and not counterexample else Outcome(samples)
    yield outcome

    theorem, search = None, None
    try:
        if question.fact_sets and not counterexample:
            models = points[:: 1 + len(points) // MODELS]
            search = Search(question.fact_sets, claim, models, deadline - time.monotonic(), question.hints)
    except TooLarge as error:
        outcome = replace(outcome, note=str(error))
    for effort, tries in SCHEDULE:
        if theorem or counterexample:
            break
        theorem = _theorem(search, claim, effort)
        if tries and not theorem:
            seconds = min(deadline - time.monotonic(), HUNT_SECONDS) * tries / 1000
            counterexample = hunt(conditions, matrix, question.declared, points, tries, seconds)
    if counterexample:
        yield replace(outcome, counterexample=counterexample, failure=explain(matrix, counterexample))
        small = shrink(conditions, matrix, counterexample)
        yield replace(outcome, counterexample=small, failure=explain(matrix, small))
        theorem = derive(question.hypotheses, claim, min(0.2, deadline - time.monotonic()), 0)
    if theorem and (counterexample or doubt):
        raise InternalError(f"the kernel proves what a spot check finds false: {show(claim)}")
    if not counterexample:
        yield replace(outcome, theorem=theorem)

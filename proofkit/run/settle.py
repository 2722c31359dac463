"""A worker's job on one claim. It yields what it has so far, in case it is killed."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from ..errors import InternalError, TooLarge
from ..kernel.theorem import Theorem, assumption, certify
from ..kernel.witness import Counterexample
from ..numeric.asymptotics import explicit_forms
from ..numeric.points import extend
from ..numeric.spot import hunt, opened, shrink, spot_check
from ..search.rounds import MAX_EFFORT, Search
from ..search.views import Proof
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
    series: int | None = None  # questions of one series, the steps of a lemma, reuse each other's proofs


@dataclass(frozen=True)
class Outcome:
    samples: int = 0
    theorem: Theorem | None = None
    counterexample: Counterexample | None = None
    failure: Failure | None = None
    note: str = ""


@lru_cache(maxsize=1)
def _proofs_of(series: int) -> dict[Term, list[Proof]]:
    return {}


def _proofs(question: Question) -> dict[Term, list[Proof]]:
    return {} if question.series is None else _proofs_of(question.series)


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
    """The asymptotic claim with a constant or threshold for which it can be proved, ever sharper."""
    deadline = time.monotonic() + question.seconds
    points = extend(question.points, (), substitute(question.claim, {unknown: ONE}), SAMPLES)
    guesses, allowance = list(explicit_forms(question.claim, unknown, points)), math.inf

    def proved(claim: Term) -> bool:
        nonlocal allowance
        with suppress(TooLarge):
            search = Search(
                question.fact_sets,
                claim,
                points[:MODELS],
                deadline - time.monotonic(),
                question.hints,
                _proofs(question),
            )
            search.session.allowance = allowance
            if search.up_to(2):
                allowance = min(
                    allowance, 100 + search.session.spent
                )  # a sharper number has a like proof
                return True
        return False

    if unknown.data.name == "?tends_to":  # its guesses are of different kinds, in no order of strength
        yield from islice(filter(proved, guesses), 1)
    elif guesses and proved(guesses[-1]):
        failed, best = -1, len(guesses) - 1
        yield guesses[best]
        while best - failed > 1:
            trial = 0 if failed < 0 else (failed + best) // 2
            failed, best = (failed, trial) if proved(guesses[trial]) else (trial, best)
            yield guesses[best]


def settle(question: Question) -> Iterator[Outcome]:
    deadline, claim = time.monotonic() + question.seconds, question.claim
    premises, matrix = opened(claim)
    conditions = [*question.hypotheses, *premises]
    points = extend(question.points, (), claim, SAMPLES)
    samples, counterexample, doubt = spot_check(conditions, matrix, extend(points, premises, matrix, SAMPLES))
    outcome = Outcome(0, note=DOUBT) if doubt and not counterexample else Outcome(samples)
    yield outcome

    known = bool(question.fact_sets) and claim in question.fact_sets[1]
    theorem, search = assumption(claim) if known else None, None
    try:
        if question.fact_sets and not (known or counterexample):
            models = points[:: 1 + len(points) // MODELS]
            search = Search(
                question.fact_sets,
                claim,
                models,
                deadline - time.monotonic(),
                question.hints,
                _proofs(question),
            )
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

"""A worker's job on one claim. It yields what it has so far, in case it is killed."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from ..errors import InternalError, TooLarge
from ..kernel.normal import normal
from ..kernel.theorem import Theorem, assumption
from ..kernel.witness import Counterexample
from ..numeric.asymptotics import guesses, is_admissible, put
from ..numeric.points import extend
from ..numeric.shrink import shrink
from ..numeric.spot import Pursuit, hunt, opened, spot_check
from ..search.rounds import MAX_EFFORT, Search
from ..terms.evaluate import Point
from ..terms.printer import show
from ..terms.term import ONE, Term, substitute, variables
from .explain import explain, subgoal
from .lock import shelf
from .repairs import Repairs
from .results import Failure

SAMPLES = 60
NOT_LOCKED = "its certificate is missing from the lock, or stale; run `proofkit lock`"
DOUBT = "mpmath finds it false at some points, which the kernel could not confirm"
# Proving and refuting take turns: the effort of the search, the tries of the hunt, the work of the pursuit.
SCHEDULE = ((0, 0, 10_000), (1, 4, 50_000), (2, 60, 300_000), (3, 0, 900_000), (MAX_EFFORT, 0, 0))


@dataclass(frozen=True)
class Question:
    hypotheses: Sequence[Term]  # with the conditions of the blocks around the claim
    claim: Term
    fact_sets: Sequence[Sequence[Term]]  # as for `Search`; with none, the claim is only tested
    points: Sequence[Point]  # they meet the hypotheses
    seconds: float
    declared: Sequence[Term] = ()  # a witness gives these values too, whether or not they are mentioned
    hints: tuple[Term, ...] = ()
    advise: bool = True  # whether to simplify a counterexample, and say where a proof got stuck
    repair: bool = True  # whether advice includes a true statement near a false one


@dataclass(frozen=True)
class Outcome:
    samples: int = 0
    theorem: Theorem | None = None
    counterexample: Counterexample | None = None
    failure: Failure | None = None
    note: str = ""
    repairs: tuple[str, ...] = ()  # nearby statements that are proved
    stuck_at: str = ""  # the smallest subgoal that the search left


def _search(question: Question, claim: Term, points: Sequence[Point], deadline: float) -> Search:
    seconds = deadline - time.monotonic()
    return Search(question.fact_sets, claim, points, seconds, question.hints, shelf.current().proofs)


def _theorem(search: Search | None, claim: Term, effort: int) -> Theorem | None:
    """Search for a certificate, and have the kernel replay it."""
    with suppress(TooLarge):
        if search and (found := search.up_to(effort)):
            return shelf.current().certify(found, claim)
    return None


def _stored(fact_sets: Sequence[Sequence[Term]], claim: Term) -> Theorem | None:
    """Unless search is ruled out, a proof that leans on a gap is looked for again: it may not need to."""
    if not fact_sets:
        return None
    facts = [*fact_sets[1], *(fact_sets[-1] if shelf.current().locked else ())]
    return assumption(claim) if claim in fact_sets[1] else shelf.current().theorem(facts, claim)


def derive(facts: Sequence[Term], claim: Term, seconds: float, effort: int = MAX_EFFORT) -> Theorem | None:
    with suppress(TooLarge):
        if (theorem := _stored([facts, facts], claim)) or shelf.current().locked:
            return theorem
        return _theorem(Search([facts, facts], claim, [], seconds), claim, effort)
    return None


def find_number(question: Question, unknown: Term) -> Iterator[Term]:
    """The asymptotic claim with a constant or threshold for which it can be proved, ever sharper."""
    deadline, store, claim = time.monotonic() + question.seconds, shelf.current(), question.claim

    def replays(guess: Term) -> bool:
        return is_admissible(claim, unknown, guess) and bool(
            _stored(question.fact_sets, put(claim, unknown, guess))
        )

    if (stored := store.number(claim, replays)) is not None:
        yield put(claim, unknown, stored)
    elif not store.locked:
        for guess in _provable_guesses(question, unknown, deadline):
            store.keep_number(claim, guess)
            yield put(claim, unknown, guess)


def _provable_guesses(question: Question, unknown: Term, deadline: float) -> Iterator[Term]:
    points = extend(question.points, (), substitute(question.claim, {unknown: ONE}), SAMPLES)
    options, allowance = list(guesses(question.claim, unknown, points)), math.inf

    def proved(guess: Term) -> bool:
        nonlocal allowance
        with suppress(TooLarge):
            search = _search(question, put(question.claim, unknown, guess), points, deadline)
            search.session.allowance = allowance
            if search.up_to(2):
                allowance = min(allowance, 100 + search.session.spent)  # a sharper number has a like proof
                return True
        return False

    if unknown.data.name == "?tends_to":  # its guesses are of different kinds, in no order of strength
        yield from islice(filter(proved, options), 1)
    elif options and proved(options[-1]):
        failed, best = -1, len(options) - 1
        yield options[best]
        while best - failed > 1:
            trial = 0 if failed < 0 else (failed + best) // 2
            failed, best = (failed, trial) if proved(options[trial]) else (trial, best)
            yield options[best]


def _stuck_at(search: Search) -> str:
    """Nothing, if the subgoal is only the claim again."""
    with suppress(TooLarge):
        if (left := search.stuck_at) is not None and normal(left) is not normal(search.claim):
            return subgoal(left)
    return ""


def _refuted(outcome: Outcome, claim: Term, found: Counterexample) -> Outcome:
    return replace(outcome, counterexample=found, failure=explain(claim, found))


def _repairs(
    question: Question, outcome: Outcome, found: Counterexample, points: Sequence[Point], deadline: float
) -> Iterator[Outcome]:
    premises, matrix = opened(question.claim)
    facts = [[*proved, *premises] for proved in question.fact_sets[:2] or [question.hypotheses] * 2]
    points = [point for point in points if found.point.keys() <= point.keys()]
    if repair := Repairs([*question.hypotheses, *premises], facts, matrix, points, deadline).nearest(found):
        yield replace(outcome, repairs=(repair,))


def settle(question: Question) -> Iterator[Outcome]:
    deadline, claim, store = time.monotonic() + question.seconds, question.claim, shelf.current()
    premises, matrix = opened(claim)
    conditions = [*question.hypotheses, *premises]
    points = extend(question.points, (), claim, SAMPLES)
    inner_points = extend(points, premises, matrix, SAMPLES)
    samples, counterexample, doubt = spot_check(conditions, matrix, inner_points)
    outcome = Outcome(0, note=DOUBT) if doubt and not counterexample else Outcome(samples)
    yield outcome

    theorem, search, kept = None, None, None
    try:
        kept = store.counterexample(conditions, matrix)
        counterexample = kept or counterexample
        theorem = _stored(question.fact_sets, claim)
        if question.fact_sets and not (theorem or counterexample):
            outcome = replace(outcome, note=NOT_LOCKED) if store.locked else outcome
            search = None if store.locked else _search(question, claim, points, deadline)
    except TooLarge as error:
        outcome = replace(outcome, note=str(error))
    pursuit = None
    for effort, tries, work in () if store.locked else SCHEDULE:
        if not (theorem or counterexample):
            theorem = _theorem(search, claim, effort)
        if search and question.advise and not (theorem or counterexample):
            yield (outcome := replace(outcome, stuck_at=_stuck_at(search)))
        if effort == 0 and any(v.data.shape for v in variables(matrix, *conditions)):
            continue  # to unroll arrays takes longer than many a proof
        if search and work and effort == 1:  # where proving is dear, refuting must not wait for it
            spent = min(search.session.spent, 3000)
            tries, work = tries + spent // 100, work + 150 * spent
        if tries and not (theorem or counterexample):
            counterexample = hunt(conditions, matrix, question.declared, points, tries, deadline)
        if work and not (theorem or counterexample):
            pursuit = pursuit or Pursuit(conditions, matrix, question.declared, deadline)
            counterexample = pursuit.go_on(work)
    if theorem or counterexample:
        outcome = replace(outcome, stuck_at="")
    if counterexample:
        yield (outcome := _refuted(outcome, matrix, counterexample))
    if counterexample and not kept and question.advise:
        counterexample = shrink(conditions, matrix, counterexample, deadline)
        with suppress(TooLarge):
            store.keep_counterexample(matrix, counterexample)
        yield (outcome := _refuted(outcome, matrix, counterexample))
        theorem = theorem or derive(question.hypotheses, claim, min(0.2, deadline - time.monotonic()), 0)
    if theorem and (counterexample or doubt):
        raise InternalError(f"the kernel proves what a spot check finds false: {show(claim)}")
    if not counterexample:
        yield replace(outcome, theorem=theorem)
    elif question.advise and question.repair and not store.locked:
        yield from _repairs(question, outcome, counterexample, inner_points, deadline)

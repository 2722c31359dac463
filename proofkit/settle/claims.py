"""A worker's job on one claim. It yields what it has so far, in case it is killed."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ..advice.explain import explain, values_of
from ..advice.failure import Failure
from ..advice.repairs import Repairs
from ..advice.shrink import shrink
from ..advice.subgoals import worth_showing
from ..clock import cpu_time
from ..errors import InternalError, TooLarge
from ..kernel.counterexample import Counterexample, opened, parts_of
from ..kernel.definedness import defined
from ..kernel.normal import normal
from ..kernel.theorem import Theorem, assumption
from ..kernel.witness import status
from ..lock.shelf import Shelf
from ..notation.names import Names, names_for
from ..notation.printer import naming, show
from ..numeric.monte_carlo import DRAWS, has_average, has_expectation, sample_check
from ..numeric.points import extend
from ..numeric.spot import Pursuit, Spots, hunt, hunt_at_length, spot_check
from ..search.rounds import MAX_EFFORT, PROVED_PARTS, Search
from ..search.scope import Proof
from ..terms.evaluate import Point
from ..terms.term import TRUE, Term, bare, variables
from .unbounded import Refuter

SAMPLES = 60
NOT_LOCKED = "its certificate is missing from the lock, or stale; run `proofkit lock`"
UNCONFIRMABLE = "sampling can contradict an equality with an average, but never confirm it"
CONFIRMED_BY_PROOF = "what no evaluation settles at this point, the kernel proved"
# Proving and refuting take turns: the effort of the search, the tries of the hunt, the work of the pursuit.
SCHEDULE = ((0, 0, 10_000), (1, 4, 50_000), (2, 60, 300_000), (3, 0, 900_000), (MAX_EFFORT, 0, 0))
LONG_TRIES = {1: 6, 2: 60}  # at long arrays, after these efforts
QUICK_TURNS, QUICK_WORK = 2, 700  # of the schedule, and of the search, that a quick attempt has
SUSPECT_WORK, LOCKED_WORK = 40_000, 200_000
POINT_WORK = 3_000  # of a proof at a point


@dataclass(frozen=True)
class Start:
    """What a quick attempt leaves to the full one."""

    spots: Spots
    note: str
    parts: dict[Term, list[Proof]]  # that the lemma's searches have proved


@dataclass(frozen=True)
class Question:
    hypotheses: Sequence[Term]  # with the conditions of the blocks around the claim
    claim: Term
    fact_sets: Sequence[Sequence[Term]]  # as for `Search`; with none, the claim is only tested
    points: Sequence[Point]  # they meet the hypotheses
    seconds: float
    declared: Sequence[Term] = ()  # a witness gives these values too, whether or not they are mentioned
    hints: tuple[Term, ...] = ()
    grounds: tuple[Term, ...] = ()  # the facts that the author has named
    advise: bool = True  # whether to simplify a counterexample, and say where a proof got stuck
    repair: bool = True  # whether advice includes a true statement near a false one
    names: Names | None = None  # of the lemma, by which the advice goes
    pending: frozenset[Term] = frozenset()  # facts that pass for proved until their full attempts end
    is_quick: bool = False
    credit: int = 0  # further work that a quick attempt may do
    is_suspect: bool = False  # it is more likely false than true, so the hunt goes first
    start: Start | None = None


@dataclass(frozen=True)
class Outcome:
    samples: int = 0
    theorem: Theorem | None = None
    counterexample: Counterexample | None = None
    failure: Failure | None = None
    note: str = ""
    repairs: tuple[str, ...] = ()  # nearby statements that are proved
    is_denied: bool = False  # it is false by an integral, which the kernel does not evaluate
    stuck_at: str = ""  # the smallest subgoal that the search left
    start: Start | None = None  # if a full attempt may find more
    earlier_seconds: float = 0  # that it took, if it was only looked up

    @property
    def is_open(self) -> bool:
        return self.start is not None


def search_for(question: Question, claim: Term, points: Sequence[Point], deadline: float) -> Search:
    seconds = deadline - cpu_time()
    return Search(question.fact_sets, claim, points, seconds, question.hints, PROVED_PARTS, question.grounds)


def _theorem(search: Search | None, claim: Term, effort: int, shelf: Shelf) -> Theorem | None:
    """Search for a certificate, and have the kernel replay it."""
    with suppress(TooLarge):
        if search and (found := search.up_to(effort)):
            return shelf.certify(found, claim)
    return None


def stored(fact_sets: Sequence[Sequence[Term]], claim: Term, shelf: Shelf) -> Theorem | None:
    """Unless search is ruled out, a proof that leans on a gap is looked for again: it may not need to."""
    if not fact_sets:
        return None
    facts = [*fact_sets[1], *(fact_sets[-1] if shelf.locked else ())]
    return assumption(claim) if claim in fact_sets[1] else shelf.theorem(facts, claim)


def derive(
    facts: Sequence[Term],
    claim: Term,
    seconds: float,
    shelf: Shelf,
    effort: int = MAX_EFFORT,
    work: float = math.inf,
) -> Theorem | None:
    with suppress(TooLarge):
        if (theorem := stored([facts, facts], claim, shelf)) or shelf.locked:
            return theorem
        search = Search([facts, facts], claim, [] if facts or claim.free else [{}], seconds)
        search.session.allowance = work
        return _theorem(search, claim, effort, shelf)
    return None


def _stuck_at(search: Search, question: Question, points: Sequence[Point], seen: dict[Term, str]) -> str:
    """Nothing, if the subgoal is only the claim again."""
    with suppress(TooLarge):
        if (left := search.stuck_at) is not None and normal(left) is not normal(search.claim):
            if left not in seen:
                seen[left] = worth_showing(left, question.hypotheses, points, search.session.deadline)
            return seen[left]
    return ""


def _refuted(outcome: Outcome, claim: Term, found: Counterexample) -> Outcome:
    if outcome.counterexample is found:
        return outcome
    return replace(outcome, counterexample=found, failure=explain(claim, found))


def _undefined_premise(question: Question, deadline: float) -> Counterexample | None:
    """The other checks see only points that meet the premises, such as the filter of an `all`."""
    for premises, part in parts_of(question.claim)[1:]:
        conditions = [*question.hypotheses, *premises]
        if defined(part) is not TRUE and (
            found := hunt(conditions, part, question.declared, [], 8, deadline)
        ):
            return shrink(conditions, part, found, deadline)
    return None


def _repairs(
    question: Question, outcome: Outcome, found: Counterexample, points: Sequence[Point], deadline: float
) -> Iterator[Outcome]:
    premises, matrix = opened(question.claim)
    facts = [[*proved, *premises] for proved in question.fact_sets[:2] or [question.hypotheses] * 2]
    points = [point for point in points if found.point.keys() <= point.keys()]
    if repair := Repairs([*question.hypotheses, *premises], facts, matrix, points, deadline).nearest(found):
        yield replace(outcome, repairs=(repair,))


def _at(point: Point) -> str:
    where = ", ".join(f"{name} = {value}" for name, value in values_of(point).items())
    return where and f" at {where}"


def objection(claim: Term, point: Point) -> str:
    how_sure = "a guess, as they may miss a heavy tail" if has_expectation(claim) else "confidence 1 − 10⁻⁹"
    return f"{DRAWS} random draws contradict it{_at(point)} ({how_sure})"


def _untested(question: Question, matrix: Term, points: Sequence[Point], doubt: Point | None) -> str:
    """What speaks against a claim that is not refuted, so that the points at which it held do not count."""
    if doubt is not None:
        return f"Arb's quadrature finds it false{_at(doubt)}, which the kernel cannot confirm"
    if question.fact_sets and has_expectation(matrix):
        _, point = sample_check(matrix, points, thorough=False)
        return "" if point is None else objection(matrix, point)
    return ""


def settle(question: Question, shelf: Shelf) -> Iterator[Outcome]:
    with naming(question.names or names_for(*question.declared, *question.hypotheses, question.claim)):
        yield from _Attempt(question, shelf).outcomes()


class _Attempt:
    def __init__(self, question: Question, shelf: Shelf) -> None:
        self.question, self.shelf, self.deadline = question, shelf, cpu_time() + question.seconds
        self.premises, self.matrix = opened(question.claim)
        self.conditions = [*question.hypotheses, *self.premises]
        self.points = extend(question.points, (), question.claim, SAMPLES)
        self.inner_points = extend(self.points, self.premises, self.matrix, SAMPLES)
        self.theorem: Theorem | None = None
        self.counterexample: Counterexample | None = None
        self.search: Search | None = None
        self.pursuit: Pursuit | None = None
        self.refuter = Refuter(self.conditions, self.matrix, question.declared, self.deadline, self._at_point)
        self.is_kept = False  # whether the counterexample is the lock's
        self.is_thorough = question.start is not None  # whether the spot checks were
        self.note = ""  # why it is not searched for

    @property
    def is_open(self) -> bool:
        return not (self.theorem or self.counterexample)

    def outcomes(self) -> Iterator[Outcome]:
        question, shelf = self.question, self.shelf
        if question.start:
            PROVED_PARTS.update({part: [*proofs] for part, proofs in question.start.parts.items()})
            self._take(question.start)
        else:
            self._spot_check(thoroughly=not question.fact_sets)
        yield self.outcome
        self._look_up()
        if shelf.locked or not self.search:
            self._test_further()
        if shelf.locked and question.fact_sets and self.is_open:  # a lock may lack the point
            self.counterexample = self.refuter.go_on(LOCKED_WORK)
        if not shelf.locked and (settled := (yield from self._take_turns())):
            yield settled
            return
        yield from self._conclude()

    def _spot_check(self, thoroughly: bool) -> None:
        """A claim that is proved at once gets only the brief one, as a guard against the kernel."""
        spots = spot_check(self.conditions, self.matrix, self.inner_points, brief=not thoroughly)
        is_asked = not spots.counterexample and (thoroughly or spots.doubt is not None)
        note = _untested(self.question, self.matrix, self.inner_points, spots.doubt) if is_asked else ""
        self.is_thorough = thoroughly or spots.doubt is not None
        self._take(Start(spots, note, {}))

    def _take(self, start: Start) -> None:
        self.start, (held, self.counterexample, doubt) = start, start.spots
        is_unconfirmable = self.points and not held and bare(self.matrix).op == "eq"
        note = UNCONFIRMABLE if is_unconfirmable and self.is_open and has_average(self.matrix) else ""
        self.outcome = Outcome(0 if start.note else held, note=self.note or start.note or note)
        self.outcome = replace(self.outcome, is_denied=doubt is not None)

    def _test_further(self) -> None:
        if self.is_open and not self.is_thorough:
            self._spot_check(thoroughly=True)

    def _look_up(self) -> None:
        """In the lock. If that has nothing, a search is prepared."""
        question, shelf = self.question, self.shelf
        try:
            if kept := shelf.counterexample(self.conditions, self.matrix):
                self.counterexample, self.is_kept = kept, True
            self.theorem = stored(question.fact_sets, question.claim, shelf)
            if question.fact_sets and self.is_open and shelf.locked:
                self.note = NOT_LOCKED
            elif question.fact_sets and self.is_open:
                self.search = search_for(question, question.claim, self.points, self.deadline)
        except TooLarge as error:
            self.note = str(error)
        self.outcome = replace(self.outcome, note=self.note) if self.note else self.outcome
        if self.search and question.is_quick:
            self.search.session.allowance, self.search.session.is_quick = QUICK_WORK + question.credit, True

    def _prove(self, effort: int) -> None:
        if self.is_open:
            self.theorem = _theorem(self.search, self.question.claim, effort, self.shelf)

    def _at_point(self, facts: Sequence[Term], claim: Term) -> Theorem | None:
        return derive(facts, claim, (self.deadline - cpu_time()) / 3, self.shelf, 2, POINT_WORK)

    def _pursue(self, work: int, effort: int = 0) -> None:
        if work and self.is_open:
            self.counterexample = self.refuter.go_on(work, blindly=effort >= QUICK_TURNS)
        if work and self.is_open:
            declared = self.question.declared
            self.pursuit = self.pursuit or Pursuit(self.conditions, self.matrix, declared, self.deadline)
            self.counterexample = self.pursuit.go_on(work)

    def _take_turns(self) -> Generator[Outcome, None, Outcome | None]:
        """Gives an outcome if it is one that needs no more said of it."""
        question, search = self.question, self.search
        self._pursue(SUSPECT_WORK if search and question.is_suspect else 0)
        subgoals: dict[Term, str] = {}
        is_trusted = question.is_quick and question.credit and not question.is_suspect
        if search and is_trusted:  # it is likely to be proved, so the hunts wait
            self._prove(1)
            self._test_further()
            yield self.outcome
            self._prove(QUICK_TURNS)
        for effort, tries, work in SCHEDULE[: QUICK_TURNS if question.is_quick else None]:
            if not is_trusted:
                self._prove(effort)
            if not self.is_open:
                break
            if effort == 1 and not self.is_thorough:
                self._test_further()
                yield self.outcome
            if search and effort > 1 and question.advise:
                stuck_at = _stuck_at(search, question, self.points, subgoals)
                self.outcome = replace(self.outcome, stuck_at=stuck_at)
                yield self.outcome
            if effort == 0 and any(v.data.shape for v in variables(self.matrix, *self.conditions)):
                self.counterexample = None if question.start else self.refuter.go_on(work, blindly=False)
                continue  # to unroll arrays takes longer than many a proof
            if search and effort == 1 and not question.is_quick:
                spent = min(search.session.spent, 3000)  # where proving is dear, refuting must not wait
                tries, work = tries + spent // 100, work + 150 * spent
            if settled := self._refute(effort, tries, work):
                return settled
        return None

    def _refute(self, effort: int, tries: int, work: int) -> Outcome | None:
        question, deadline = self.question, self.deadline
        problem = self.conditions, self.matrix, question.declared
        if effort == 0 and question.start:
            return None
        if tries and self.is_open:
            self.counterexample = hunt(*problem, self.points, tries, deadline)
        self._pursue(work, effort)
        if effort < QUICK_TURNS and question.start:
            return None  # the quick attempt has done the rest
        if effort in LONG_TRIES and self.is_open:
            self.counterexample = hunt_at_length(*problem, LONG_TRIES[effort], deadline)
        if effort != 1 or not self.is_open:
            return None
        if gap := _undefined_premise(question, deadline):
            return _refuted(Outcome(), gap.claim, gap)
        return None

    def _conclude(self) -> Iterator[Outcome]:
        question, shelf, deadline, matrix = self.question, self.shelf, self.deadline, self.matrix
        theorem, found, (held, _, doubt) = self.theorem, self.counterexample, self.start.spots
        outcome = self.outcome if self.is_open else replace(self.outcome, stuck_at="")
        if found:
            note = CONFIRMED_BY_PROOF if found.is_by_proof else ""
            yield (outcome := _refuted(replace(outcome, samples=held, note=note), matrix, found))
        if found and not self.is_kept and question.advise and not question.is_quick:
            found = shrink(self.conditions, matrix, found, deadline)
            with suppress(TooLarge):
                shelf.keep_counterexample(matrix, found)
            yield (outcome := _refuted(outcome, matrix, found))
            seconds = min(0.2, deadline - cpu_time())
            theorem = theorem or derive(question.hypotheses, question.claim, seconds, shelf, 0)
        # The theorem may rest on an earlier step, or a citation, that is false.
        point = found.point if found else doubt
        grounds = [*theorem.hypotheses, *self.premises] if theorem else []
        if theorem and point is not None and status(grounds, TRUE, point) == "holds":
            raise InternalError(f"the kernel proves what a spot check finds false: {show(question.claim)}")
        wants_repair = found and question.advise and question.repair and not shelf.locked
        is_unsettled = not (theorem or found) and cpu_time() < deadline
        if question.is_quick and (is_unsettled or wants_repair or (found and not self.is_kept)):
            # A part with no proof may only have been cut short.
            parts = {part: [*proofs] for part, proofs in PROVED_PARTS.items() if proofs and not found}
            yield replace(outcome, start=Start(Spots(held, found, doubt), self.start.note, parts))
        elif not found:
            yield replace(outcome if doubt is not None or not theorem else Outcome(held), theorem=theorem)
        elif wants_repair:
            yield from _repairs(question, outcome, found, self.inner_points, deadline)

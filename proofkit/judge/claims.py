"""Settles one claim of a lemma where it stands, after the results of sympy's that it holds."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ..advice.explain import values_of
from ..errors import InternalError
from ..kernel import theorem as kernel
from ..kernel.obligations import obligations
from ..kernel.theorem import Theorem
from ..kernel.thresholds import is_admissible, put
from ..kernel.verdict import confirmed, verdict
from ..notation.printer import show
from ..numeric.monte_carlo import has_average
from ..read.naming import names_in
from ..read.outline import Call, Claim, Outline
from ..settle.claims import Outcome, Question, settle
from ..settle.disproof import by_disproof, by_sampling
from ..settle.thresholds import find_number
from ..settle.workers import SHELF
from ..terms.term import TRUE, Term, results_only
from .facts import Context, Fact, Gap, resting_on
from .formal import formal_step
from .jobs import Jobs
from .results import FormalStep, StepResult
from .sympy_results import SympyResults

FEW_POINTS = 5  # at which random draws check a claim that is proved
NO_NUMBER = "no constant or threshold was found for which it could be proved"
UNCONFIRMED = "the kernel could not confirm sympy's result"


@dataclass
class Claims:
    outline: Outline
    jobs: Jobs
    on_step: Callable[[], None]
    results: list[StepResult] = field(default_factory=list)
    explicit: dict[Term, Term] = field(default_factory=dict)  # asymptotic claims, with the numbers found
    sources: dict[Term, str] = field(default_factory=dict)  # the lemma from which a fact came
    contradicted: set[Term] = field(default_factory=set)  # by random draws
    sympy: SympyResults = field(default_factory=SympyResults)

    def call(self, call: Call, context: Context) -> None:
        """A result that is used is only tried here: its uses may not reach it everywhere."""
        self.sympy.calls.setdefault((call.result.data, results_only(call.result.args[1])), call.claim)
        context = self.sympy.known_in(context)
        if all(fact.formula is not call.claim.formula for fact in context.facts):
            self._oblige(call.claim, context, is_needed=not call.is_used)

    def confirm(self, claim: Claim, context: Context) -> None:
        """Make steps of what sympy's results in the claim oblige."""
        if not claim.formula.has_derived:
            return
        known = [fact.formula for fact in _without_doubtful(self.sympy.known_in(context)).facts]
        for formula, result in obligations(claim.formula, known).items():
            if formula not in known:
                self._oblige(self.sympy.claim(formula, result, claim), self.sympy.known_in(context), True)

    def _oblige(self, claim: Claim, context: Context, is_needed: bool) -> None:
        if self.sympy.is_reported(claim.formula, context):
            return
        context = _without_doubtful(context)
        key = claim.formula, claim.refutable, context.guards, len(context.facts)
        if key not in self.sympy.attempts:
            self.sympy.attempts[key] = self._attempt(claim, context)
        step, fact = self.sympy.attempts[key]
        if is_needed or step.verdict == "proved" or (fact and fact.is_pending):
            self.results.append(step)
            self.sympy.report(claim.formula, context, step, fact)

    def settle(self, claim: Claim, context: Context) -> Fact | None:
        """The claim as a fact, unless it is false."""
        if unknowns := [v for v in claim.formula.free if v.data.serial < 0]:
            known = self.sympy.known_in(context)
            also = [
                o
                for o in obligations(claim.formula, (f.formula for f in known.facts))
                if unknowns[0] in o.free
            ]
            number = self.jobs.attempt(
                _check_of(claim), find_number, self._question(claim, known), unknowns[0], also, SHELF
            )
            if number is None or not is_admissible(claim.formula, unknowns[0], number):
                note = self.jobs.worker.stopped or NO_NUMBER
                self.results.append(StepResult(*claim.place, show(claim.formula), "unknown", note=note))
                self.results[-1]._formal = FormalStep(results_only(claim.formula), guards=context.guards)
                return None
            self.explicit[claim.formula] = put(claim.formula, unknowns[0], number)
            claim = replace(claim, formula=self.explicit[claim.formula])
        self.confirm(claim, context)
        step, fact = self._attempt(claim, self.sympy.known_in(context))
        if not (claim.routine and step.verdict == "proved"):
            self.results.append(step)
        return fact

    def _question(self, claim: Claim, context: Context) -> Question:
        """Workers take sympy's results on trust."""
        only_tested = claim.gap or claim.cited or self.outline.lemma.cited_from
        return Question(
            [*map(results_only, context.conditions)],
            results_only(claim.formula),
            [] if only_tested else [[*map(results_only, facts)] for facts in context.fact_sets()],
            context.points,
            self.jobs.seconds,
            hints=claim.hints,
            grounds=claim.grounds,
            names=names_in(self.outline),
            repair=not self.outline.lemma.erratum,
            pending=frozenset(results_only(fact.formula) for fact in context.facts if fact.is_pending),
        )

    def _attempt(self, claim: Claim, context: Context) -> tuple[StepResult, Fact | None]:
        start = time.monotonic()
        outcome = self._ask(claim, self._question(claim, context), context)
        self.on_step()
        samples = outcome.samples if self.sympy.were_seen_right(claim.formula, context) else 0
        step = StepResult(*claim.place, claim.text or show(claim.formula), "tested" if samples else "unknown")
        step.samples, step.seconds = samples, round(time.monotonic() - start + outcome.earlier_seconds, 3)
        step.context = tuple(show(guard) for guard in context.guards if guard is not TRUE)
        step.note = outcome.note
        step.repairs, step.stuck_at = outcome.repairs, outcome.stuck_at
        step._formal = formal_step(claim, context, outcome, self.sources)
        fact = self._judge(claim, outcome, context, step)
        step._is_open = outcome.is_open and not outcome.counterexample
        step.unevaluated = not samples and (
            step.verdict == "cited" or (step.declared and claim.gap is not None)
        )
        step.note = step.note or ("nothing could evaluate it" if step.unevaluated else "")
        return step, fact

    def _ask(self, claim: Claim, question: Question, context: Context) -> Outcome:
        jobs, spot_check = self.jobs, f"the spot check of line {claim.place.line}"
        outcome = self._disproof(claim, question, context) or jobs.attempt(
            _check_of(claim), settle, question, SHELF
        )
        if stopped := jobs.worker.stopped:
            if outcome is None and not question.fact_sets:  # such a step gets no other check
                jobs.give_up(spot_check, stopped)
            outcome = replace(outcome or Outcome(), note=(outcome and outcome.note) or stopped)
        outcome = outcome or Outcome()
        if outcome.is_denied and not question.fact_sets:
            self.contradicted.add(claim.formula)
        if outcome.counterexample or not has_average(claim.formula):
            return outcome
        if outcome.theorem:
            question = replace(question, points=question.points[:: 1 + len(question.points) // FEW_POINTS])
        agreed, objection = jobs.finish(spot_check, by_sampling, question) or (0, "")
        if not objection:
            return replace(outcome, samples=max(outcome.samples, agreed))
        proved = outcome.theorem and self.traced(outcome.theorem, claim, context).theorem
        if proved and not proved.sources:
            raise InternalError(f"the kernel proves {show(claim.formula)}, but {objection}")
        self.contradicted.add(claim.formula)
        return Outcome(note=objection)

    def _disproof(self, claim: Claim, question: Question, context: Context) -> Outcome | None:
        """The conclusion of an erratum, at the instances that it supplies, or else at the simplest one."""
        outline = self.outline
        if not outline.lemma.erratum or not any(claim in chain.links for chain in outline.conclusion):
            return None
        if question.pending:  # it may need those facts
            return None
        facts = [kernel.on_trust(fact.theorem) for fact in context.facts if fact.theorem]
        return self.jobs.attempt(
            _check_of(claim), by_disproof, question, facts, outline.supplied or context.points[:1], SHELF
        )

    def traced(self, theorem: Theorem, claim: Claim, context: Context) -> Fact:
        facts = [*context.facts, *self.sympy.doubts(claim.formula, context)]
        written = kernel.confirm(theorem, claim.formula, (fact.formula for fact in context.facts))
        return resting_on(written, facts, claim.minor)

    def _judge(self, claim: Claim, outcome: Outcome, context: Context, step: StepResult) -> Fact | None:
        lemma, here = self.outline.lemma, f"line {claim.place.line}"
        if found := outcome.counterexample:
            decided = (
                verdict(context.conditions, claim.formula, found, context.theorems)
                if claim.refutable
                else None
            )
            if decided is None:
                step.verdict, step.note = "unknown", UNCONFIRMED
            else:
                step.verdict, step.failure = decided, outcome.failure
                step.witness, step.erratum = values_of(found.point), lemma.erratum
            return None
        if claim.formula in self.contradicted:
            return Fact(claim.formula, None, frozenset({Gap(here, False)}), claim.minor)
        if claim.cited:
            step.verdict, step.note = "cited", claim.cited.source
            known = {fact.formula for fact in context.facts}
            theorem = kernel.cite(claim.cited.premises, claim.formula, claim.cited.source)
            return resting_on(theorem, context.facts, claim.minor) if theorem.hypotheses <= known else None
        if lemma.cited_from:
            step.verdict = "cited"
            return Fact(
                claim.formula,
                kernel.cite(context.hypotheses, claim.formula, lemma.cited_from),
                minor=claim.minor,
            )
        if outcome.theorem is None:
            step.declared = claim.gap is not None
            step.note = f"declared unproved: {claim.gap}" if claim.gap else step.note
            gap = Gap(here, step.declared, is_pending=outcome.is_open and not step.declared)
            return Fact(claim.formula, None, frozenset({gap}), claim.minor)
        fact = self.traced(outcome.theorem, claim, context)
        if fact.gaps:
            step.note = (
                f"follows from what is not proved: {', '.join(sorted(gap.description for gap in fact.gaps))}"
            )
            step.declared = all(gap.declared for gap in fact.gaps)
        elif decided := verdict(context.conditions, claim.formula, fact.theorem, context.theorems):
            step.verdict = decided
        else:
            step.note, fact = (
                UNCONFIRMED,
                Fact(claim.formula, None, frozenset({Gap(here, False)}), claim.minor),
            )
        return fact


def _check_of(claim: Claim) -> str:
    return f"the check of line {claim.place.line}"


def _without_doubtful(context: Context) -> Context:
    """A hypothesis cannot vouch for a result of sympy's until its own are confirmed."""
    met, _ = confirmed(context.conditions, context.theorems)
    return replace(
        context, facts=tuple(f for f in context.facts if f.theorem is None or f.theorem.hypotheses <= met)
    )

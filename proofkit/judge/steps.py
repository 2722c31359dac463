"""Settles the steps of one lemma in order, and has the kernel put them together."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..advice.explain import values_of
from ..errors import InternalError
from ..kernel import theorem as kernel
from ..lock.files import Entry
from ..notation.printer import show
from ..numeric.monte_carlo import has_average
from ..read.outline import Block, Chain, Choice, Claim, Induction, Item, Outline, Use
from ..settle.claims import Outcome, Question, settle
from ..settle.disproof import by_disproof, by_sampling
from ..settle.hypotheses import narrow_points
from ..settle.thresholds import find_number
from ..settle.workers import SHELF, Worker
from ..terms.term import TRUE, Term, obligations, substitute
from .facts import Context, Fact, Gap, assumed, resting_on
from .formal import formal_step
from .results import FormalStep, LemmaResult, StepResult

RECENT_LINKS = 12  # that a link may use; all of them would make a long chain quadratic
NO_NUMBER = "no constant or threshold was found for which it could be proved"
UNCONFIRMED = "the kernel could not confirm sympy's result"


@dataclass
class Checked:
    result: LemmaResult
    conclusion: list[Fact] = field(default_factory=list)
    entries: Sequence[Entry] = ()  # for its lock

    def moved_to(self, outline: Outline) -> Checked:
        """The same findings, for a lemma that may stand on other lines now."""
        lemma, old = outline.lemma, self.result
        shift = lemma.line - old.line
        steps = [
            replace(s, line=s.line + shift) if s.file == old.file and s.line >= old.line else s
            for s in old.steps
        ]
        return replace(self, result=replace(old, line=lemma.line, steps=steps)) if shift else self


@dataclass
class Steps:
    outline: Outline
    others: Mapping[Outline, Checked]
    worker: Worker
    seconds: float
    on_step: Callable[[], None]
    results: list[StepResult] = field(default_factory=list)
    explicit: dict[Term, Term] = field(default_factory=dict)  # asymptotic claims, with the numbers found
    unconfirmed: dict[Term, Gap] = field(default_factory=dict)  # sympy's obligations that are not proved
    sources: dict[Term, str] = field(default_factory=dict)  # the lemma from which a fact came
    confirmed: set[Term] = field(default_factory=set)
    contradicted: set[Term] = field(default_factory=set)  # by random draws

    def items(self, items: Sequence[Item], context: Context) -> list[Fact]:
        """The facts that the items add."""
        new: list[Fact] = []
        for position, item in enumerate(items):
            here = context.knowing(*new)
            match item:
                case Chain():
                    new += self._chain(item, here)
                case Induction():
                    new += self._induction(item, here)
                case Use():
                    new += (facts := self._use(item, here))
                    self.sources |= {fact.formula: item.used.lemma.label for fact in facts}
                case Block():
                    new += self._block(item, here)
                case Choice():
                    return new + self._choice(item, items[position + 1 :], here)
        return new

    def _step(self, claim: Claim, context: Context) -> Fact | None:
        """The claim as a fact, unless it is false."""
        start = time.monotonic()
        if claim.without:
            kept = tuple(h for h in context.hypotheses if h not in claim.without)
            context = replace(context, hypotheses=kept, facts=tuple(map(assumed, kept)))
        only_tested = claim.gap or claim.cited or self.outline.lemma.cited_from
        conditions = (*context.hypotheses, *context.guards)
        fact_sets = [] if only_tested else context.fact_sets()
        question = Question(
            conditions,
            claim.formula,
            fact_sets,
            context.points,
            self.seconds,
            hints=claim.hints,
            repair=not self.outline.lemma.erratum,
        )
        if unknowns := [v for v in claim.formula.free if v.data.serial < 0]:
            found = self.worker.run(self.seconds, find_number, question, unknowns[0], SHELF)
            if found is None:
                self.results.append(StepResult(*claim.place, show(claim.formula), "unknown", note=NO_NUMBER))
                self.results[-1]._formal = FormalStep(claim.formula, guards=context.guards)
                return None
            self.explicit[claim.formula] = found
            claim, question = replace(claim, formula=found), replace(question, claim=found)
        outcome = self._settle(claim, question, context)
        self.on_step()

        step = StepResult(
            *claim.place, claim.text or show(claim.formula), "tested" if outcome.samples else "unknown"
        )
        step.samples, step.seconds = outcome.samples, round(time.monotonic() - start, 3)
        step.context = tuple(show(guard) for guard in context.guards if guard is not TRUE)
        step.note = outcome.note or ("stopped at the time limit" if self.worker.cut_short else "")
        step.repairs, step.stuck_at = outcome.repairs, outcome.stuck_at
        step._formal = formal_step(claim, context, outcome, self.sources)
        fact = self._judge(claim, outcome, context, step)
        if claim.obligation is not None and step.verdict != "proved":
            self.unconfirmed[claim.obligation] = Gap(f"line {claim.place.line}", False)
        elif claim.obligation is not None:
            self.confirmed.add(claim.obligation)
        if not (claim.routine and step.verdict == "proved"):
            self.results.append(step)
        return fact

    def _settle(self, claim: Claim, question: Question, context: Context) -> Outcome:
        outcome = (
            self._disproof(claim, question, context)
            or self.worker.run(self.seconds, settle, question, SHELF)
            or Outcome()
        )
        if outcome.counterexample or not has_average(claim.formula):
            return outcome
        cut_short = self.worker.cut_short
        agreed, objection = self.worker.run(self.seconds, by_sampling, question) or (0, "")
        self.worker.cut_short = cut_short
        if not objection:
            return replace(outcome, samples=max(outcome.samples, agreed))
        proved = outcome.theorem and resting_on(outcome.theorem, context.facts).theorem
        if proved and not proved.sources:
            raise InternalError(f"the kernel proves {show(claim.formula)}, but {objection}")
        self.contradicted.add(claim.formula)
        return Outcome(note=objection)

    def _disproof(self, claim: Claim, question: Question, context: Context) -> Outcome | None:
        """The conclusion of an erratum, at the instances that it supplies, or else at the simplest one."""
        outline = self.outline
        if not outline.lemma.erratum or not any(claim in chain.links for chain in outline.conclusion):
            return None
        facts = [fact.theorem for fact in context.facts if fact.theorem]
        return self.worker.run(
            self.seconds, by_disproof, question, facts, outline.supplied or context.points[:1], SHELF
        )

    def _doubts(self, *formulas: Term) -> frozenset[Gap]:
        """The gaps behind sympy's results. One that a binder has rewritten may stem from any of them."""
        found: set[Gap] = set()
        for o in (o for formula in formulas if self.unconfirmed for o in obligations(formula)):
            if o in self.unconfirmed:
                found.add(self.unconfirmed[o])
            elif o not in self.confirmed:
                found.update(self.unconfirmed.values())
        return frozenset(found)

    def _judge(self, claim: Claim, outcome: Outcome, context: Context, step: StepResult) -> Fact | None:
        lemma = self.outline.lemma
        doubts = self._doubts(claim.formula)
        if outcome.counterexample and (
            doubts or not claim.refutable or self._doubts(*context.hypotheses, *context.guards)
        ):
            step.verdict, step.note = "unknown", UNCONFIRMED
            return None
        if outcome.counterexample:
            step.verdict, step.failure = outcome.counterexample.verdict, outcome.failure
            step.witness, step.erratum = values_of(outcome.counterexample.point), lemma.erratum
            return None
        if claim.formula in self.contradicted:
            return Fact(claim.formula, None, frozenset({Gap(f"line {claim.place.line}", False)}), claim.minor)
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
        if outcome.theorem is None or outcome.theorem.claim is not claim.formula:
            step.declared = claim.gap is not None
            step.note = f"declared unproved: {claim.gap}" if claim.gap else step.note
            return Fact(
                claim.formula, None, frozenset({Gap(f"line {claim.place.line}", step.declared)}), claim.minor
            )
        fact = resting_on(outcome.theorem, context.facts, claim.minor)
        if gaps := fact.gaps | doubts:
            step.note = (
                f"follows from what is not proved: {', '.join(sorted(gap.description for gap in gaps))}"
            )
            step.declared = all(gap.declared for gap in gaps)
            return replace(fact, theorem=None, gaps=gaps)
        step.verdict = "proved"
        return fact

    def _chain(self, chain: Chain, context: Context) -> list[Fact]:
        links: list[Fact] = []
        for link in chain.links:
            if fact := self._step(link, context.knowing(*links[-RECENT_LINKS:])):
                links.append(replace(fact, exported=link.text is None))
        if chain.ends is not None and len(links) == len(chain.links):
            return [*links, resting_on(kernel.transitivity([fact.formula for fact in links]), links)]
        return [replace(fact, minor=fact.minor and chain.ends is None) for fact in links]

    def _induction(self, induction: Induction, context: Context) -> list[Fact]:
        base, step = (self._step(claim, context) for claim in (induction.base, induction.step))
        return [resting_on(kernel.induction(induction.claim), [base, step])] if base and step else []

    def _use(self, use: Use, context: Context) -> list[Fact]:
        known = {fact.formula: fact for fact in context.facts if fact.theorem}
        met = [known.get(claim.formula) or self._step(claim, context) for claim in use.conditions]
        used = self.others[use.used]
        if used.result.verdict not in ("proved", "cited"):
            gaps = frozenset({Gap(used.result.label, used.result.ok and not used.result.erratum)})
            return [
                Fact(substitute(formula, use.values), None, gaps, minor=chain.ends not in (None, formula))
                for chain in use.used.conclusion
                for formula in chain.formulas
            ]
        support = [fact for fact in met if fact]
        return [
            resting_on(
                kernel.instantiate(fact.theorem, [*use.used.statement, fact.formula], use.values),
                support,
                fact.minor,
            )
            for fact in used.conclusion
            if fact.theorem and len(support) == len(met)
        ]

    def _inside(self, context: Context, guard: Fact) -> Context:
        points = self.worker.run(self.seconds, narrow_points, context.points, guard.formula) or ()
        return replace(context.knowing(guard), guards=(*context.guards, guard.formula), points=points)

    def _block(self, block: Block, context: Context) -> list[Fact]:
        if block.exports is not None:
            return [fact for fact in self.items(block.items, context) if fact.formula in block.exports]
        has_value = self._step(block.has_value, context)
        inside = self.items(block.items, self._inside(context, assumed(block.guard)))
        if has_value is None:
            return []
        exported = []
        for fact in (fact for fact in inside if fact.exported):
            formula, theorem = block.closed(fact.formula), None
            if fact.theorem and has_value.theorem:
                theorem = kernel.cut(kernel.discharge(fact.theorem, block.guard), has_value.theorem)
            if block.variable is not None:
                theorem = theorem and kernel.generalize(theorem, block.variable)
            exported.append(replace(fact, formula=formula, theorem=theorem, gaps=fact.gaps | has_value.gaps))
        return exported

    def _choice(self, choice: Choice, rest: Sequence[Item], context: Context) -> list[Fact]:
        existence = self._step(choice.existence, context)
        promise = kernel.promised(choice.existence.formula, choice.name)
        gaps = existence.gaps if existence else frozenset({Gap(f"line {choice.existence.place.line}", False)})
        kept = []
        for fact in self.items(
            rest, self._inside(context, Fact(promise, None, gaps) if gaps else assumed(promise))
        ):
            if choice.name not in fact.formula.free:
                if fact.theorem and promise in fact.theorem.hypotheses and existence and existence.theorem:
                    fact = replace(
                        fact, theorem=kernel.eliminate(fact.theorem, existence.theorem, choice.name)
                    )
                kept.append(fact)
        return kept

"""Checks one lemma: settles its steps in order, and has the kernel put them together."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..errors import InternalError, Rejected
from ..kernel import theorem as kernel
from ..kernel.theorem import Theorem
from ..script.outline import Block, Chain, Choice, Claim, Induction, Item, Outline, Use
from ..terms.printer import definitions, pretty_name, show, statement
from ..terms.term import TRUE, Term, conjunction, node, substitute, subterms
from . import jobs
from .explain import values_of
from .results import LemmaResult, StepResult, Verdict
from .workers import Worker

NO_NUMBER = "no constant or threshold was found for which it could be proved"


@dataclass(frozen=True)
class Gap:
    """Why a fact is not proved."""

    description: str
    declared: bool


@dataclass(frozen=True)
class Fact:
    """What later steps may use. It has a theorem, or else the gaps that it rests on."""

    formula: Term
    theorem: Theorem | None
    gaps: frozenset[Gap] = frozenset()
    minor: bool = False
    exported: bool = True  # whether it outlives its block


@dataclass
class Checked:
    result: LemmaResult
    conclusion: list[Fact] = field(default_factory=list)


def _assumed(formula: Term) -> Fact:
    return Fact(formula, kernel.assumption(formula))


def _is_slight(formula: Term) -> bool:
    """So short and plain that it cannot get in the way."""
    parts = list(subterms(formula))
    return len(parts) < 16 and not formula.height


def _resting_on(theorem: Theorem, facts: Sequence[Fact], minor: bool = False) -> Fact:
    """The theorem's claim as a fact, with each of its hypotheses traced back to the given facts."""
    by_formula = {fact.formula: fact for fact in sorted(facts, key=lambda fact: fact.theorem is not None)}
    support = [by_formula[hypothesis] for hypothesis in sorted(theorem.hypotheses)]
    if gaps := frozenset().union(*(fact.gaps for fact in support)):
        return Fact(theorem.claim, None, gaps, minor)
    for fact in support:
        assert fact.theorem is not None
        theorem = kernel.cut(theorem, fact.theorem)
    return Fact(theorem.claim, theorem, minor=minor)


class LemmaCheck:
    def __init__(
        self,
        outline: Outline,
        others: Mapping[Outline, Checked],
        worker: Worker,
        seconds: float,
        on_step: Callable[[], None],
    ) -> None:
        self.outline, self.others, self.worker, self.seconds, self.on_step = (
            outline,
            others,
            worker,
            seconds,
            on_step,
        )
        lemma = outline.lemma
        self.result = LemmaResult(lemma.name, lemma.label, lemma.file, lemma.line, "unknown")
        self.result.erratum, self.result.description = lemma.erratum, lemma.__doc__ or ""
        self.result.uses = list(dict.fromkeys(used.lemma.name for used in outline.uses))
        self.instances = jobs.Instances()
        self.explicit: dict[Term, Term] = {}  # asymptotic claims, with the numbers that were found

    def run(self) -> Checked:
        start, outline, result = time.monotonic(), self.outline, self.result
        conclusion: list[Fact] = []
        if outline.error:
            result.verdict, result.notes = "error", [str(outline.error)]
        elif outline.unreadable_use:
            result.notes = [f"blocked by {outline.unreadable_use}, which could not be read"]
        else:
            try:
                conclusion = self._check()
            except (InternalError, Rejected) as error:
                result.verdict, result.notes = "error", [f"internal error, please report it:\n{error}"]
        result.seconds = time.monotonic() - start
        return Checked(result, conclusion)

    def _check(self) -> list[Fact]:
        outline, result = self.outline, self.result
        self._state()
        job = (jobs.find_instances, outline.hypotheses, outline.variables, outline.instances, self.seconds)
        self.instances = self.worker.run(self.seconds, *job) or jobs.Instances()
        if self.instances.contradiction:
            result.verdict = "vacuous"
            clash = "; ".join(
                show(h) for h in outline.hypotheses if h in self.instances.contradiction.hypotheses
            )
            result.notes.append(f"no point meets all of: {clash}")
            return []
        result.samples = len(self.instances.points)
        result.example = None if self.instances.example is None else values_of(self.instances.example)
        for hypothesis, condition in (
            self.worker.run(self.seconds, jobs.find_narrowing, outline.hypotheses, self.seconds) or ()
        ):
            result.notes.append(
                f"the hypothesis {show(hypothesis)} is met only where it is defined: {show(condition)}"
            )

        facts = self._items(outline.items, [_assumed(h) for h in outline.hypotheses], ())
        known = {fact.formula: fact for fact in sorted(facts, key=lambda fact: fact.theorem is not None)}
        stated = [self.explicit.get(f, f) for chain in outline.conclusion for f in chain.formulas]
        conclusion = [known[f] for f in stated if f in known]
        self._state()
        self._judge(conclusion)
        return conclusion

    def _explicit(self, claim: Claim) -> Term:
        return self.explicit.get(claim.formula, claim.formula)

    def _state(self) -> None:
        outline = self.outline
        stated = outline.hypotheses[outline.implicit :]
        claim = conjunction(
            conjunction(self._explicit(link) for link in chain.links) for chain in outline.conclusion
        )
        self.result.statement = statement(outline.variables, stated, claim)
        local = tuple(
            f"{pretty_name(name)} "
            for name in outline.lemma.function.__code__.co_varnames
            + outline.lemma.function.__code__.co_cellvars
        )
        self.result.names = [text for text in definitions(*outline.formulas) if text.startswith(local)]
        standing = {h for hypotheses in outline.settings.values() for h in hypotheses}
        self.result.brief = "; ".join([*outline.settings, *(show(h) for h in stated if h not in standing)])

    # Steps

    def _items(self, items: Sequence[Item], facts: list[Fact], guards: tuple[Term, ...]) -> list[Fact]:
        """The facts that the items add."""
        new: list[Fact] = []
        for position, item in enumerate(items):
            if isinstance(item, Chain):
                new += self._chain(item, facts + new, guards)
            elif isinstance(item, Induction):
                premises = [self._step(claim, facts + new, guards) for claim in (item.base, item.step)]
                if None not in premises:
                    new.append(_resting_on(kernel.induction(item.claim), [fact for fact in premises if fact]))
            elif isinstance(item, Use):
                new += self._use(item, facts + new, guards)
            elif isinstance(item, Block):
                new += self._block(item, facts + new, guards)
            else:
                return new + self._choice(item, items[position + 1 :], facts + new, guards)
        return new

    def _step(self, claim: Claim, facts: list[Fact], guards: tuple[Term, ...]) -> Fact | None:
        """The claim as a fact, unless it is false."""
        outline, cited = self.outline, self.outline.lemma.cited_from
        sound = [fact for fact in facts if fact.theorem]
        sets = [
            [fact for fact in sound if not fact.minor or _is_slight(fact.formula)],
            sound,
            *[facts] * (len(sound) < len(facts)),
        ]
        formulas = [tuple(fact.formula for fact in chosen) for chosen in sets]
        if unknowns := [v for v in claim.formula.free if v.data.serial < 0]:
            task = (
                outline.hypotheses,
                claim.formula,
                unknowns[0],
                formulas,
                self.instances.points,
                guards,
                claim.hints,
            )
            found = self.worker.run(self.seconds, jobs.find_number, *task, self.seconds)
            if found is None:
                self.result.steps.append(
                    StepResult(*claim.place, show(claim.formula), "unknown", note=NO_NUMBER)
                )
                return None
            self.explicit[claim.formula] = found
            claim = replace(claim, formula=found)
        fact_sets = [] if claim.gap or cited else formulas
        job = (
            jobs.settle,
            outline.hypotheses,
            claim.formula,
            fact_sets,
            self.instances.points,
            self.seconds,
            guards,
            (),
            claim.hints,
        )
        start = time.monotonic()
        outcome = self.worker.run(self.seconds, *job) or jobs.Outcome()
        self.on_step()

        step = StepResult(
            *claim.place, claim.text or show(claim.formula), "tested" if outcome.samples else "unknown"
        )
        step.seconds = round(time.monotonic() - start, 3)
        step.samples, step.context = (
            outcome.samples,
            tuple(show(guard) for guard in guards if guard is not TRUE),
        )
        step.note = outcome.note or ("stopped at the time limit" if self.worker.cut_short else "")
        self.result.steps.append(step)
        if outcome.counterexample and claim.refutable:
            step.verdict, step.failure = outcome.counterexample.verdict, outcome.failure
            step.witness, step.erratum = values_of(outcome.counterexample.point), outline.lemma.erratum
            return None
        if outcome.counterexample:
            step.verdict, step.note = "unknown", "the kernel could not confirm sympy's result"
            return None
        if cited:
            step.verdict = "cited"
            return Fact(
                claim.formula, kernel.cite(outline.hypotheses, claim.formula, cited), minor=claim.minor
            )
        if outcome.theorem is None or outcome.theorem.claim is not claim.formula:
            step.declared = claim.gap is not None
            step.note = f"declared unproved: {claim.gap}" if claim.gap else step.note
            return Fact(
                claim.formula, None, frozenset({Gap(f"line {claim.place.line}", step.declared)}), claim.minor
            )
        fact = _resting_on(outcome.theorem, facts, claim.minor)
        if fact.theorem:
            step.verdict = "proved"
            if claim.routine:
                self.result.steps.pop()
        else:
            step.note = (
                f"follows from what is not proved: {', '.join(sorted(g.description for g in fact.gaps))}"
            )
            step.declared = all(gap.declared for gap in fact.gaps)
        return fact

    def _chain(self, chain: Chain, facts: list[Fact], guards: tuple[Term, ...]) -> list[Fact]:
        links: list[Fact] = []
        for link in chain.links:
            if fact := self._step(link, facts + links, guards):
                links.append(replace(fact, exported=link.text is None))
        if chain.ends is not None and len(links) == len(chain.links):
            return [*links, _resting_on(kernel.transitivity([fact.formula for fact in links]), links)]
        return [replace(fact, minor=fact.minor and chain.ends is None) for fact in links]

    def _use(self, use: Use, facts: list[Fact], guards: tuple[Term, ...]) -> list[Fact]:
        known = {fact.formula: fact for fact in facts if fact.theorem}
        met = [known.get(c.formula) or self._step(c, facts, guards) for c in use.conditions]
        used, label = self.others[use.used], use.used.lemma.label
        if used.result.verdict in ("proved", "cited"):
            if None in met:
                return []
            support = [fact for fact in met if fact]
            theorems = [
                (f, kernel.instantiate(f.theorem, [*use.used.statement, f.formula], use.values))
                for f in used.conclusion
                if f.theorem
            ]
            return [_resting_on(theorem, support, fact.minor) for fact, theorem in theorems]
        gap = Gap(label, used.result.ok and not used.result.erratum)
        formulas = [f for chain in use.used.conclusion for f in chain.formulas]
        return [Fact(substitute(f, use.values), None, frozenset({gap})) for f in formulas]

    def _block(self, block: Block, facts: list[Fact], guards: tuple[Term, ...]) -> list[Fact]:
        has_value = self._step(block.has_value, facts, guards)
        inside = self._items(block.items, [*facts, _assumed(block.guard)], (*guards, block.guard))
        if has_value is None:
            return []
        exported = []
        for fact in (fact for fact in inside if fact.exported and not fact.minor):
            formula, theorem = node("implies", block.guard, fact.formula), None
            if fact.theorem and has_value.theorem:
                theorem = kernel.cut(kernel.discharge(fact.theorem, block.guard), has_value.theorem)
            if block.variable is not None:
                formula = node("forall", block.variable, formula)
                theorem = theorem and kernel.generalize(theorem, block.variable)
            exported.append(replace(fact, formula=formula, theorem=theorem, gaps=fact.gaps | has_value.gaps))
        return exported

    def _choice(
        self, choice: Choice, rest: Sequence[Item], facts: list[Fact], guards: tuple[Term, ...]
    ) -> list[Fact]:
        existence = self._step(choice.existence, facts, guards)
        promise = kernel.promised(choice.existence.formula, choice.name)
        gaps = existence.gaps if existence else frozenset({Gap(f"line {choice.existence.place.line}", False)})
        witness = Fact(promise, None, gaps) if gaps else _assumed(promise)
        kept = []
        for fact in self._items(rest, [*facts, witness], (*guards, promise)):
            if choice.name not in fact.formula.free:
                if fact.theorem and promise in fact.theorem.hypotheses and existence and existence.theorem:
                    fact = replace(
                        fact, theorem=kernel.eliminate(fact.theorem, existence.theorem, choice.name)
                    )
                kept.append(fact)
        return kept

    # The verdict

    def _judge(self, conclusion: list[Fact]) -> None:
        outline, result = self.outline, self.result
        used = [self.others[other].result for other in outline.uses]
        blockers = [other for other in used if other.verdict not in ("proved", "cited")]
        verdicts = {step.verdict for step in result.steps}
        result.cites = sorted({source for other in used for source in other.cites})
        result.notes += [
            f"blocked by {label}" for label in dict.fromkeys(f"{b.label} ({b.verdict})" for b in blockers)
        ]
        failed: list[Verdict] = [v for v in ("refuted", "undefined") if v in verdicts]
        if failed:
            result.verdict = failed[0]
        elif outline.lemma.cited_from:
            result.verdict, result.cites = "cited", [outline.lemma.cited_from]
        elif blockers or "unknown" in verdicts:
            result.verdict = "unknown"
        elif "tested" in verdicts:
            result.verdict = "tested"
        else:
            theorems = {
                f.theorem.claim
                for f in conclusion
                if f.theorem and f.theorem.hypotheses <= set(outline.hypotheses)
            }
            if not all(
                self._explicit(link) in theorems for chain in outline.conclusion for link in chain.links
            ):
                raise InternalError("every step is proved, but the kernel has no theorem for the conclusion")
            result.verdict = "proved"

        settled = ("proved", "cited", "refuted", "undefined") if result.erratum else ("proved", "cited")
        result.ok = all(step.verdict in settled or step.declared for step in result.steps)
        result.ok &= all(other.ok and not other.erratum for other in blockers)
        if result.erratum and not failed:
            result.ok = False
            result.notes.append("it is declared an erratum, but no counterexample was found")
        if outline.repair is not None:
            repair = self.others[outline.repair].result
            result.repair = repair.label
            if repair.verdict != "proved":
                result.ok = False
                result.notes.append(f"its repair, {repair.label}, is not proved")

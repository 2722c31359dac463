"""Goes through the steps of one lemma in order, and has the kernel put them together."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..kernel import theorem as kernel
from ..kernel.verdict import verdict
from ..lock.files import Entry
from ..notation.printer import show
from ..read.outline import (
    Assumed,
    Block,
    Call,
    Chain,
    Choice,
    Claim,
    Induction,
    Item,
    Outline,
    Unreadable,
    Use,
)
from ..settle.hypotheses import narrow_points
from ..settle.workers import Worker
from ..terms.term import TRUE, results_only, substitute
from .claims import Claims
from .facts import Context, Fact, Gap, assumed, resting_on
from .results import LemmaResult, StepResult

RECENT_LINKS = 12  # that a link may use; all of them would make a long chain quadratic


@dataclass
class Checked:
    result: LemmaResult
    conclusion: list[Fact] = field(default_factory=list)
    entries: Sequence[Entry] = ()  # for its lock
    is_final: bool = True  # or else it is to be checked again, after the lemmas that it needs
    later: Sequence[Callable[[Worker], None]] = ()  # and after these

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
    claims: Claims
    others: Mapping[Outline, Checked]

    def items(self, items: Sequence[Item], context: Context) -> list[Fact]:
        """The facts that the items add."""
        new: list[Fact] = []
        for position, item in enumerate(items):
            here = context.knowing(*new)
            match item:
                case Chain():
                    new += self._chain(item, here)
                case Call():
                    self.claims.call(item, here)
                case Assumed():
                    self.claims.confirm(item.claim, here)
                case Induction():
                    new += self._induction(item, here)
                case Use():
                    new += (facts := self._use(item, here))
                    self.claims.sources |= {
                        results_only(fact.formula): item.used.lemma.label for fact in facts
                    }
                case Block():
                    new += self._block(item, here)
                case Unreadable():
                    self.claims.results.append(StepResult(*item.place, item.text, "error", note=item.reason))
                case Choice():
                    return new + self._choice(item, items[position + 1 :], here)
        return new

    def _chain(self, chain: Chain, context: Context) -> list[Fact]:
        links: list[Fact] = []
        for link in chain.links:
            if fact := self.claims.settle(link, context.knowing(*links[-RECENT_LINKS:])):
                links.append(replace(fact, exported=link.text is None))
        if chain.ends is not None and len(links) == len(chain.links):
            return [*links, resting_on(kernel.transitivity([fact.formula for fact in links]), links)]
        return [replace(fact, minor=fact.minor and chain.ends is None) for fact in links]

    def _induction(self, induction: Induction, context: Context) -> list[Fact]:
        whole = Claim(induction.step.place, induction.claim)
        self.claims.confirm(whole, context)
        base, step = (self.claims.settle(claim, context) for claim in (induction.base, induction.step))
        if not (base and step):
            return []
        known = self.claims.sympy.known_in(context).knowing(base, step)
        return [self.claims.traced(kernel.induction(results_only(induction.claim)), whole, known)]

    def _use(self, use: Use, context: Context) -> list[Fact]:
        known = {fact.formula: fact for fact in context.facts if fact.is_firm}
        met = [known.get(claim.formula) or self.claims.settle(claim, context) for claim in use.conditions]
        used = self.others[use.used]
        if used.result.verdict not in ("proved", "cited"):
            is_declared = used.result.ok and not used.result.erratum
            is_pending = not (used.is_final or is_declared) and used.result.verdict in ("tested", "unknown")
            gaps = frozenset({Gap(used.result.label, is_declared, is_pending)})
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
        job = narrow_points, context.points, results_only(guard.formula)
        points = self.claims.jobs.finish("the search for the points of a block", *job) or ()
        return replace(context.knowing(guard), guards=(*context.guards, guard.formula), points=points)

    def _block(self, block: Block, context: Context) -> list[Fact]:
        if block.exports is not None:
            return [fact for fact in self.items(block.items, context) if fact.formula in block.exports]
        has_value = self.claims.settle(block.has_value, context)
        within = self._inside(context, assumed(block.guard))
        if block.is_hypothesis and self._is_vacuous(block, context, within):
            return []
        inside = self.items(block.items, within)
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

    def _is_vacuous(self, block: Block, outside: Context, inside: Context) -> bool:
        """Inside a case that is impossible anyway, a further hypothesis does no harm."""
        theorem = self.claims.jobs.instances(inside.conditions, (), inside.points).contradiction
        if not (theorem and (decided := verdict(inside.conditions, TRUE, theorem))):
            return False
        if outside.guards and self.claims.jobs.instances(outside.conditions, (), ()).contradiction:
            return False
        note = "no point meets it and the hypotheses before it"
        self.claims.results.append(StepResult(*block.has_value.place, show(block.guard), decided, note=note))
        return True

    def _choice(self, choice: Choice, rest: Sequence[Item], context: Context) -> list[Fact]:
        existence = self.claims.settle(choice.existence, context)
        if existence and existence.theorem:  # sympy's results are confirmed, and so are those in the promise
            existence = replace(
                existence, formula=results_only(existence.formula), theorem=kernel.on_trust(existence.theorem)
            )
        promise = kernel.promised((existence or choice.existence).formula, choice.name)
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

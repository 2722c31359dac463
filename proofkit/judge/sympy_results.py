"""What has been settled, within one lemma, of the conditions on sympy's results."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ..kernel.obligations import obligations
from ..notation.printer import show
from ..read.outline import Claim
from ..terms.term import Term, bare, results_only, subterms
from .facts import Context, Fact, Gap
from .results import StepResult


@dataclass(frozen=True)
class _Reported:
    formula: Term
    guards: tuple[Term, ...]  # it is known inside these blocks
    step: StepResult
    fact: Fact | None  # none, if it is false


@dataclass
class SympyResults:
    calls: dict[tuple[str, Term], Claim] = field(default_factory=dict)  # by their text and condition
    attempts: dict[object, tuple[StepResult, Fact | None]] = field(default_factory=dict)
    _reported: list[_Reported] = field(default_factory=list)

    def _in_sight(self, context: Context) -> dict[Term, _Reported]:
        return {r.formula: r for r in self._reported if r.guards == context.guards[: len(r.guards)]}

    def _behind(self, formula: Term, context: Context) -> list[_Reported]:
        in_sight = self._in_sight(context) if formula.has_derived else {}
        needed = obligations(formula, (fact.formula for fact in context.facts))
        return [in_sight[condition] for condition in needed if condition in in_sight]

    def report(self, formula: Term, context: Context, step: StepResult, fact: Fact | None) -> None:
        self._reported.append(_Reported(formula, context.guards, step, fact))

    def is_reported(self, formula: Term, context: Context) -> bool:
        return formula in self._in_sight(context)

    def known_in(self, context: Context) -> Context:
        return context.knowing(*(r.fact for r in self._in_sight(context).values() if r.fact))

    def doubts(self, formula: Term, context: Context) -> list[Fact]:
        """The conditions of its results that are false, which the search must not be given."""
        failed = (r for r in self._behind(formula, context) if r.fact is None)
        return [Fact(r.formula, None, frozenset({Gap(f"line {r.step.line}", False)})) for r in failed]

    def were_seen_right(self, formula: Term, context: Context) -> bool:
        return all(r.step.verdict in ("proved", "tested") for r in self._behind(formula, context))

    def claim(self, condition: Term, result: Term, user: Claim) -> Claim:
        """Once a symbol in it has been moved, a condition that fails says nothing against sympy."""
        if call := self.calls.get((result.data, results_only(result.args[1]))):
            is_refutable = call.refutable and not _may_stop_short(user.formula, result)
            return replace(call, formula=condition, hints=user.hints, refutable=is_refutable)
        text = f"sympy's result holds where it is used: {show(condition)}"
        return Claim(user.place, condition, text, refutable=False, hints=user.hints, minor=True)


def _may_stop_short(claim: Term, result: Term) -> bool:
    """Whether the claim may hold through an `any` or `all` that ends before it reaches the result."""
    while (claim := bare(claim)).op in ("all", "forall"):
        claim = claim.args[-1]
    if claim.op == "implies" and result not in subterms(claim.args[0]):
        return _may_stop_short(claim.args[1], result)
    return any(part.op in ("all", "any") and result in subterms(part) for part in subterms(claim))

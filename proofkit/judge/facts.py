"""What the steps of a lemma have established so far, proved or not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from ..kernel import theorem as kernel
from ..kernel.theorem import Theorem
from ..terms.evaluate import Point
from ..terms.term import Term, results_only, subterms


@dataclass(frozen=True)
class Gap:
    """Why a fact is not proved."""

    description: str
    declared: bool
    is_pending: bool = False  # a full attempt is still to come


@dataclass(frozen=True)
class Fact:
    """What later steps may use. It has a theorem, or else the gaps that it rests on."""

    formula: Term
    theorem: Theorem | None
    gaps: frozenset[Gap] = frozenset()
    minor: bool = False
    exported: bool = True  # whether it outlives its block

    @property
    def is_pending(self) -> bool:
        return bool(self.gaps) and all(gap.is_pending for gap in self.gaps)

    @property
    def is_firm(self) -> bool:
        """Whether the search takes it for proved. What rests on a pending fact is pending too."""
        return self.theorem is not None or self.is_pending


def assumed(formula: Term) -> Fact:
    return Fact(formula, kernel.assumption(formula))


@cache
def _is_slight(formula: Term) -> bool:
    """So short and plain that it cannot get in the way."""
    parts = list(subterms(results_only(formula)))
    return len(parts) < 16 and not results_only(formula).height


def resting_on(theorem: Theorem, facts: Sequence[Fact], minor: bool = False) -> Fact:
    """The theorem's claim as a fact, with each of its hypotheses traced back to the given facts."""
    by_formula = {fact.formula: fact for fact in sorted(facts, key=lambda fact: fact.theorem is not None)}
    support = [by_formula[hypothesis] for hypothesis in sorted(theorem.hypotheses)]
    if gaps := frozenset().union(*(fact.gaps for fact in support)):
        return Fact(theorem.claim, None, gaps, minor)
    for fact in support:
        assert fact.theorem is not None
        theorem = kernel.cut(theorem, fact.theorem)
    return Fact(theorem.claim, theorem, minor=minor)


@dataclass(frozen=True)
class Context:
    """Where a step stands."""

    hypotheses: tuple[Term, ...]
    guards: tuple[Term, ...]  # the conditions of the blocks around it
    facts: tuple[Fact, ...]
    points: Sequence[Point]  # they meet the hypotheses and the guards

    @property
    def conditions(self) -> tuple[Term, ...]:
        return *self.hypotheses, *self.guards

    @property
    def theorems(self) -> list[Theorem]:
        return [fact.theorem for fact in self.facts if fact.theorem]

    def knowing(self, *facts: Fact) -> Context:
        return replace(self, facts=(*self.facts, *facts))

    def fact_sets(self) -> list[list[Term]]:
        """The main facts, all that are proved, and if there are gaps, the main facts with those."""
        main = [fact for fact in self.facts if not fact.minor or _is_slight(fact.formula)]
        sets = [[fact for fact in main if fact.is_firm], [fact for fact in self.facts if fact.is_firm]]
        sets += [main] * any(fact.gaps and not fact.is_pending for fact in self.facts)
        return [[fact.formula for fact in chosen] for chosen in sets]

"""The only source of `proved`, `refuted`, `undefined` and `vacuous`, for goals, steps and lemmas alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from ..terms.term import FALSE, Term, results_only
from .counterexample import Counterexample, parts_of
from .obligations import obligations
from .theorem import Theorem

Decided = Literal["proved", "refuted", "undefined", "vacuous"]


def confirmed(hypotheses: Sequence[Term], theorems: Sequence[Theorem]) -> tuple[set[Term], set[Term]]:
    """The hypotheses in which sympy's results are shown to be right, and what the theorems then establish.

    A hypothesis cannot vouch for its own results, only for those of another.
    """
    met: set[Term] = set()
    while True:
        known = {theorem.claim for theorem in theorems if theorem.hypotheses <= met}
        more = {h for h in hypotheses if h not in met and known.issuperset(obligations(h, known))}
        if not more:
            return met, known
        met |= more


def verdict(
    hypotheses: Sequence[Term],
    claim: Term,
    evidence: Theorem | Counterexample | None,
    theorems: Sequence[Theorem] = (),
) -> Decided | None:
    """What the evidence shows of this very statement, if anything. The `theorems` confirm sympy's results."""
    has_derived = any(formula.has_derived for formula in (*hypotheses, claim))
    met, known = confirmed(hypotheses, theorems) if has_derived else (set(hypotheses), set())
    if isinstance(evidence, Theorem) and evidence.hypotheses <= met:
        return "proved" if evidence.claim is claim else "vacuous" if evidence.claim is FALSE else None
    if (
        isinstance(evidence, Counterexample)
        and met.issuperset(hypotheses)
        and known.issuperset(obligations(claim, known))
    ):
        for premises, part in [([], whole := results_only(claim)), *parts_of(whole)]:
            if evidence.claim is part and evidence.hypotheses >= {*map(results_only, hypotheses), *premises}:
                return evidence.verdict
    return None

"""The terms behind a result, which typeset reports and plots need. They are not public."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..script.outline import Chain, Claim, Outline
from ..terms.evaluate import Point
from ..terms.printer import show
from ..terms.term import Term, conjunction
from .facts import Context
from .results import LemmaResult
from .settle import Outcome


@dataclass(frozen=True)
class Statement:
    variables: Sequence[Term]
    hypotheses: Sequence[Term]  # apart from those of its settings
    conclusion: Sequence[Term]
    settings: Mapping[str, Sequence[Term]] = field(default_factory=dict)


@dataclass(frozen=True)
class FormalLemma:
    statement: Statement
    uses: Sequence[LemmaResult]
    repair: LemmaResult | None


@dataclass(frozen=True)
class FormalStep:
    formula: Term
    caption: str | None = None  # what it is for, if the author did not write it
    hypotheses: Sequence[Term] = ()
    guards: Sequence[Term] = ()
    grounds: Mapping[Term, str | None] = field(default_factory=dict)  # what its proof used, from which lemma
    points: Sequence[Point] = ()
    witness: Point | None = None


def _conclusion(chain: Chain, explicit: Mapping[Term, Term], fails: bool) -> Term:
    """A long calculation is stated by its ends, but not one that fails, since its ends may well be right."""
    whole = conjunction(explicit.get(link.formula, link.formula) for link in chain.links)
    is_long = len(chain.links) > 2 and len(show(whole)) > 60
    if is_long and not fails and chain.ends is not None and chain.ends.free:
        return chain.ends
    return whole


def statement_of(outline: Outline, explicit: Mapping[Term, Term], fails: bool = False) -> Statement:
    standing = {h for hypotheses in outline.settings.values() for h in hypotheses}
    return Statement(
        outline.variables,
        [h for h in outline.hypotheses[outline.implicit :] if h not in standing],
        [_conclusion(chain, explicit, fails) for chain in outline.conclusion],
        {
            name: own
            for name, own in outline.settings.items()
            if not any(set(own) < set(other) for other in outline.settings.values())  # it is part of that one
        },
    )


def formal_step(claim: Claim, context: Context, outcome: Outcome, sources: Mapping[Term, str]) -> FormalStep:
    grounds = {h: sources.get(h) for h in sorted(outcome.theorem.hypotheses)} if outcome.theorem else {}
    witness = outcome.counterexample.point if outcome.counterexample else None
    return FormalStep(
        claim.formula, claim.text, context.hypotheses, context.guards, grounds, context.points, witness
    )

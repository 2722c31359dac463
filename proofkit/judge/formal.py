"""Picks out the terms behind a result."""

from __future__ import annotations

from collections.abc import Mapping

from ..notation.printer import show
from ..read.outline import Chain, Claim, Outline
from ..settle.claims import Outcome
from ..terms.term import Term, conjunction, results_only
from .facts import Context
from .results import FormalStep, Statement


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
        results_only(claim.formula),
        claim.text,
        [*map(results_only, context.hypotheses)],
        [*map(results_only, context.guards)],
        grounds,
        context.points,
        witness,
    )

"""Picks out the terms behind a result."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..notation.names import Names, names_for
from ..notation.printer import definitions, naming, show, statement, with_sizes
from ..read.naming import names_in, printed_in
from ..read.outline import Chain, Claim, Outline
from ..settle.claims import Outcome
from ..terms.term import Term, conjunction, results_only
from .facts import Context
from .results import FormalLemma, FormalStep, LemmaResult, Statement


@dataclass(frozen=True)
class LemmaStatement(Statement):
    """Its names are chosen with the lemma's steps in view."""

    names: Names = field(default_factory=Names)


def terms_of(claim: Statement) -> list[Term]:
    return [*claim.hypotheses, *(h for own in claim.settings.values() for h in own), *claim.conclusion]


def names_of(claim: FormalLemma | Statement | None) -> Names:
    claim = claim.statement if isinstance(claim, FormalLemma) else claim
    if isinstance(claim, LemmaStatement):
        return claim.names
    return names_for(*claim.variables, *terms_of(claim)) if claim else Names()


def assumptions(claim: Statement) -> str:
    """A setting's name is only its author's words, so what it holds is always given with it."""
    settings = (f"the setting “{name}” ({'; '.join(map(show, own))})" for name, own in claim.settings.items())
    return "; ".join([*map(show, claim.hypotheses), *settings])


def _conclusion(chain: Chain, explicit: Mapping[Term, Term], fails: bool) -> Term:
    """A long calculation is stated by its ends, but not one that fails, since its ends may well be right."""
    whole = conjunction(explicit.get(link.formula, link.formula) for link in chain.links)
    is_long = len(chain.links) > 2 and len(show(whole)) > 60
    if is_long and not fails and chain.ends is not None and chain.ends.free:
        return chain.ends
    return whole


def statement_of(outline: Outline, explicit: Mapping[Term, Term], fails: bool = False) -> Statement:
    settings = {
        name: list(dict.fromkeys(own))
        for name, own in outline.settings.items()
        if own and not any(set(own) < set(other) for other in outline.settings.values())  # part of that one
    }
    standing = {h for own in settings.values() for h in own}
    return LemmaStatement(
        outline.variables,
        [h for h in with_sizes(outline.variables, outline.hypotheses) if h not in standing],
        [_conclusion(chain, explicit, fails) for chain in outline.conclusion],
        settings,
        names_in(outline),
    )


def put_in_words(result: LemmaResult, outline: Outline, explicit: Mapping[Term, Term]) -> None:
    links = ((explicit.get(c.formula, c.formula) for c in chain.links) for chain in outline.conclusion)
    claim, short = conjunction(map(conjunction, links)), statement_of(outline, explicit)
    with naming(names_of(short)):
        result.statement = statement(outline.variables, outline.hypotheses, claim)
        result.names = definitions(*terms_of(short), *printed_in(outline))
        result.brief = assumptions(short)
        ends = "; ".join(map(show, short.conclusion))
    result.claim = f"assuming {result.brief}:  {ends}" if result.brief else ends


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

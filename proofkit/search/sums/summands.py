"""Simplifies the terms of the goal's sums, so that sums of one value become one atom."""

from __future__ import annotations

from ...kernel.logic import indicator, literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import Term
from ..algebra import cancelled, replace
from ..arithmetic.equations import Rewriting
from ..scope import Scope
from .links import sums_in
from .sums import openings, summed, total_of


def _by_filters(body: Poly, filters: set[Term]) -> Poly:
    """Where the sums are filtered by the sign of x, |x| and relu(x) are multiples of x."""
    for atom in (atom for atom in body.atoms if atom.op in ("abs", "relu") and not atom.height):
        inner = decode(atom.args[0])
        chosen = indicator(literal("ge", inner))
        if chosen.term in filters:
            value = inner * (chosen if atom.op == "relu" else chosen + chosen - UNIT)
            body = polynomial(replace(body.term, atom, value.term))
    return body


def by_simpler_terms(scope: Scope, goal: Term, effort: int) -> bool:
    rewriting, sums = Rewriting(scope, side(goal)), sums_in([goal])
    filters = {a for total in sums for _, body in openings(total) for a in body.atoms if a.op == "indicator"}
    for total in sums:
        for limits, body in openings(total):
            short = cancelled(_by_filters(body, filters))
            if (
                short.term is not body.term
                and (fact := summed(scope, body - short, limits, 1, "eq")) is not None
            ):
                rewriting.put(total, polynomial(total_of(short, limits)), fact)
                break
    return rewriting.proves(goal, effort)

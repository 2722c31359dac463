"""The axiom schemas for indicators, equality and induction."""

from __future__ import annotations

from ...errors import require
from ...terms.term import (
    ONE,
    ZERO,
    Term,
    implication,
    is_formula,
    node,
    substitute,
    whole,
)


def indicator(test: Term) -> Term:
    value = node("indicator", test)
    return node("ite", test, node("eq", value, ONE), node("eq", value, ZERO))


def equals(hole: Term, context: Term, old: Term, new: Term) -> Term:
    """Equals may be put for equals."""
    require(hole.op == "var" and not hole.data.shape, "expected a scalar variable")
    before, after = substitute(context, {hole: old}), substitute(context, {hole: new})
    return implication(node("eq", old, new), node("implies" if is_formula(context) else "eq", before, after))


def induction(index: Term, start: Term, claim: Term) -> Term:
    require(index.op == "var" and index.data.integer and not index.data.shape, "expected a whole variable")
    require(index not in start.free, "the start mentions the variable")
    reached = node("ge", index, start)
    step = implication(node("and", reached, claim), substitute(claim, {index: node("add", index, ONE)}))
    premise = node("and", whole(start), substitute(claim, {index: start}), node("forall", index, step))
    return implication(premise, node("forall", index, implication(reached, claim)))


SCHEMAS = (indicator, equals, induction)

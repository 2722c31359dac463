"""The axiom schemas for indicators, equality and induction."""

from __future__ import annotations

from ...errors import require
from ...terms.kinds import KINDS
from ...terms.kinds.row import NUMBER
from ...terms.term import (
    ONE,
    TRUE,
    ZERO,
    Term,
    along_axes,
    axes,
    conjunction,
    entry,
    implication,
    is_formula,
    new_indices,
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


def _same(first: Term, second: Term) -> Term:
    if first is second:
        return TRUE
    if first.type == second.type == NUMBER:
        return node("eq", first, second)
    require(
        first.op == second.op == "array" and len(axes(first)) == len(axes(second)), "expected like arguments"
    )
    indices = new_indices(len(shape := axes(first)), first, second)
    entries = along_axes("all", indices, shape, node("eq", entry(first, indices), entry(second, indices)))
    return conjunction([*map(_same, shape, axes(second)), entries])


def congruence(first: Term, second: Term) -> Term:
    """A kind such as `apply` or `det` has one value at equal numbers, and at arrays with equal entries."""
    kind = KINDS[first.op]
    require(first.op == second.op and kind.opaque and not kind.binds, "expected two terms of one kind")
    require(len(first.args) == len(second.args), "expected like arguments")
    return implication(conjunction(map(_same, first.args, second.args)), node("eq", first, second))


def induction(index: Term, start: Term, claim: Term) -> Term:
    require(index.op == "var" and index.data.integer and not index.data.shape, "expected a whole variable")
    require(index not in start.free, "the start mentions the variable")
    reached = node("ge", index, start)
    step = implication(node("and", reached, claim), substitute(claim, {index: node("add", index, ONE)}))
    premise = node("and", whole(start), substitute(claim, {index: start}), node("forall", index, step))
    return implication(premise, node("forall", index, implication(reached, claim)))


SCHEMAS = (indicator, equals, congruence, induction)

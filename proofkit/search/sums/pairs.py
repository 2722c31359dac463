"""A double sum over one range is at least 0 if each term and its mirror image together are."""

from __future__ import annotations

from ...kernel.logic import indicator, literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import Poly
from ...terms.term import TRUE, ZERO, Term, in_range, node, substitute, var
from ..arithmetic.equations import tidy
from ..scope import Scope
from .sums import INDEX, Limits, gathered, may_hold, ranges_of, spread, summed, total_of

OTHER = var("?other", integer=True)


def _term_of(poly: Poly, limits: Limits) -> Poly | None:
    body, outside = gathered(poly, limits)
    shared, rest = spread(outside, limits)
    return None if rest.terms else body + shared


def _mirrored_term(poly: Poly, limits: Limits) -> Poly | None:
    row = _term_of(poly, limits)
    if row is None or limits not in ranges_of(row):
        return None
    body, outside = gathered(polynomial(substitute(row.term, {INDEX: OTHER})), limits)
    shared, rest = spread(outside, limits)
    term = body + shared + indicator(normal(node("eq", INDEX, OTHER))) * rest  # a single sum is the diagonal
    if limits in ranges_of(term):
        return None
    return term + polynomial(substitute(term.term, {INDEX: OTHER, OTHER: INDEX}))


def _summed_twice(scope: Scope, term: Poly, limits: Limits, effort: int) -> Term | None:
    arbitrary = scope.arbitrary(OTHER)
    index = arbitrary.variable
    assert index is not None
    inside = arbitrary.assuming(normal(in_range(index, *limits)))
    row = summed(inside, polynomial(substitute(term.term, {OTHER: index})), limits, effort)
    if row is None:
        return None
    inside.discharge(row)
    total = node("sum", OTHER, *limits, TRUE, total_of(term, limits))
    each, fact = (
        normal(node("all", *total.args[:4], node("ge", total.args[4], ZERO))),
        literal("ge", polynomial(total)),
    )
    is_known = each.op == "forall" and scope.prove(each, 0)
    return fact if is_known and scope.follows(fact, each, scope.axiom("sum_sign", total)) else None


def by_pairs(scope: Scope, goal: Term, effort: int) -> bool:
    for limits in ranges_of(side(goal)) if goal.op == "ge" and scope.models else ():
        term = _mirrored_term(side(goal), limits)
        if term is None or not may_hold(
            scope, node("all", OTHER, *limits, TRUE, node("ge", term.term, ZERO)), limits
        ):
            continue
        if (fact := _summed_twice(scope, term, limits, max(effort, 2))) is not None:
            return scope.follows(goal, fact, *tidy(scope, side(fact)).evidence)
    return False

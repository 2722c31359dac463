"""A point that minimises a sum of terms, one for each entry, minimises each term."""

from __future__ import annotations

from ...kernel.certificate import Instance
from ...kernel.normal import normal, polynomial
from ...terms.term import ZERO, Term, entry, node, substitute, var
from ..algebra import closed_parts, replace
from ..arithmetic.equations import tidy
from ..scope import Scope
from ..sums.sums import INDEX, gathered, summed
from .goals import by_arithmetic
from .sight import hypotheses
from .vectors import as_point, total

_VALUE = var("?value")


def _for_one_entry(scope: Scope, fact: Term, read: Term) -> Term | None:
    """What a fact about all arrays says of those that differ from one in this entry alone."""
    u, (*_, index) = fact.args[0], read.args
    limits, own = (ZERO, u.data.shape[0]), node("read", *read.args[:-1], INDEX)
    name = var("?u", False, u.data.shape)
    body, outside = gathered(polynomial(substitute(fact.args[1].args[0], {u: name})), limits)
    term = replace(body.term, entry(name, (INDEX,)), _VALUE)
    if outside.terms or name in term.free or polynomial(substitute(term, {_VALUE: own})).terms:
        return None
    arbitrary = scope.arbitrary(_VALUE)
    s = arbitrary.variable
    assert s is not None
    is_here = node("eq", INDEX, index)
    moved, there = node("ite", is_here, s, own), substitute(term, {_VALUE: s, INDEX: index})
    whole = arbitrary.derive(Instance(fact, as_point(limits, polynomial(moved))))
    alone = polynomial(node("ite", is_here, there, ZERO))
    same = summed(arbitrary, polynomial(substitute(term, {_VALUE: moved})) - alone, limits, 1, "eq")
    least = normal(node("ge", there, ZERO))
    if same is None or not arbitrary.follows(
        least, whole, same, *tidy(arbitrary, total(limits, alone)).evidence
    ):
        return None
    each = normal(node("forall", s, least))
    return each if each.op == "forall" and arbitrary.generalize(each) else None


def by_one_entry(scope: Scope, goal: Term, effort: int) -> bool:
    bounds = [f for f in hypotheses(scope) if f.op == "forall" and len(f.args[0].data.shape) == 1]
    for read in (part for part in closed_parts(goal) if part.op == "read"):
        for fact in (f for f in bounds if f.args[1].op == "ge" and read.args[0] in f.free):
            if (each := _for_one_entry(scope, fact, read)) is not None:
                inner = scope.assuming(each)
                if by_arithmetic(inner, goal, effort + 1) or inner.prove(goal, effort):
                    return scope.follows(goal, each, inner.discharge(goal))
    return False

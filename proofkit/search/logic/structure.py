"""Takes a goal apart by its connectives and quantifiers."""

from __future__ import annotations

from itertools import combinations

from ...kernel.certificate import Choose, Instance, conclusion, has_sort
from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.normal import normal
from ...kernel.poly import Poly
from ...terms.term import FALSE, Term, conjuncts, substitute
from ..algebra import is_range
from ..arithmetic.saturate import candidates, reads
from ..arithmetic.signs import QUICK_WORK
from ..scope import Scope
from ..sums.sums import each_term, ranges_of, termwise

MAX_PAIRED = 4


def each_part(scope: Scope, goal: Term, effort: int) -> bool:
    return all(scope.prove(part, effort) for part in goal.args)


def for_all(scope: Scope, goal: Term, effort: int) -> bool:
    inner = scope.arbitrary(goal.args[0])
    assert inner.variable is not None
    return inner.prove(negate(conclusion(Choose(negate(goal), inner.variable))), effort) and inner.generalize(
        goal
    )


def one_option(scope: Scope, goal: Term, effort: int) -> bool:
    """Deny all options but one, and prove that one."""
    if scope.follows(goal, work=QUICK_WORK):
        return True
    options = sorted(goal.args, key=lambda option: (is_range(option), option.op == "exists", -option.size))
    serious = [option for option in options if not is_range(option)] or options[:1]
    for option in serious[: 1 + 2 * effort]:
        inner = scope.assuming(*(negate(other) for other in options if other is not option))
        if inner.prove(option, effort):
            return scope.follows(goal, inner.discharge(option))
    return False


def witness(scope: Scope, goal: Term, effort: int) -> bool:
    bound, body = goal.args
    values = candidates(scope, goal, goal)
    for limit in conjuncts(body):
        if limit.op in ("ge", "eq") and (slope := side(limit).terms.get(((bound, 1),))):
            values.append((Poly.atom(bound) - side(limit).scaled(1 / slope)).term)
    for value in dict.fromkeys(values):
        if bound in value.free or not has_sort(value, bound):
            continue
        instance = normal(substitute(body, {bound: value}))
        if scope.prove(instance, effort):
            return scope.by_contradiction(goal, [Instance(negate(goal), value)], instance)
    return False


def from_a_sum(scope: Scope, goal: Term, effort: int) -> bool:
    """Some term is as claimed, since otherwise one or two stated sums over its range would be too small."""
    denial = negate(goal)
    ranges = {limits for limits, _, _ in each_term(denial)} if denial.op == "forall" else set()
    stated = (f for s in scope.chain for f in conjuncts(s.given) if f.op in ("gt", "ge"))
    arrays = {slot for slot, _ in reads(goal)}
    facts = [
        fact
        for fact in stated
        if not ranges.isdisjoint(ranges_of(side(fact))) and not arrays.isdisjoint(s for s, _ in reads(fact))
    ]
    for group in (*combinations(facts, 1), *combinations(facts[:MAX_PAIRED], 2)):
        if arrays <= {slot for fact in group for slot, _ in reads(fact)}:
            op = "ge" if any(fact.op == "gt" for fact in group) else "gt"
            inner, opposite = scope.assuming(denial), literal(op, -Poly.total(map(side, group)))
            if (
                opposite.op in LITERALS
                and termwise(inner, opposite, effort)
                and inner.follows(FALSE, *group, opposite)
            ):
                return scope.follows(goal, inner.discharge(FALSE))
    return False


def by_contradiction(scope: Scope, goal: Term, effort: int) -> bool:
    inner = scope.assuming(negate(goal))
    return inner.prove(FALSE, effort - 1) and scope.follows(goal, inner.discharge(FALSE))


def against_a_fact(scope: Scope, goal: Term, effort: int) -> bool:
    """Reach a contradiction by proving that one of the latest facts fails."""
    facts = [f for f in scope.facts() if f.op in LITERALS and not is_range(f)]
    facts.sort(key=lambda f: -sum(a.height for a in side(f).atoms))
    for fact in [*(f for f in conjuncts(scope.given) if f.op == "forall"), *facts[: 3 * effort]]:
        if scope.prove(negate(fact), effort - 1):
            return scope.follows(goal, fact, negate(fact))
    return False

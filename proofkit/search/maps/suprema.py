"""A supremum is the least upper bound. That it is one at all is among the instances at points."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations_with_replacement

from ...kernel.certificate import Instance, has_sort
from ...kernel.logic import conjoin, literal, negate, side
from ...kernel.maps import entrywise
from ...kernel.normal import canonical, normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import ONE, ZERO, Term, conjuncts, node, substitute
from ..algebra import atoms, cancelled, closed_parts, coefficients, is_closed, kinds_in, literals
from ..arithmetic.ground import by_nlsat
from ..arithmetic.signs import as_inequalities
from ..axioms import use
from ..notes import Chore
from ..scope import Scope
from .combination import Row
from .engine import BASIC, RICH, combined, gathered
from .inequalities import reciprocal
from .qualities import tested
from .sight import Sight, hypotheses
from .vectors import as_vector, total

MAX_WITNESSES = 6

_OFFERED: Chore[tuple[Term, Term]] = Chore()


def _found_bound(scope: Scope, supremum: Term, level: int) -> Term | None:
    """What is left over when the facts at an arbitrary point cancel all that depends on it."""
    arbitrary = scope.arbitrary(supremum.args[0])
    u = arbitrary.variable
    assert u is not None
    test, body = (canonical(substitute(part, {supremum.args[0]: u})) for part in supremum.args[1:])
    inside, target = arbitrary.assuming(test), -decode(body)
    sight, rows = gathered(inside, [literal("ge", target)], level)
    sight.moving |= {u} if not u.data.shape else set()
    fixed = {a: None for poly in (target, *(row.poly for row in rows)) for a in poly.atoms if u not in a.free}
    vectors = [v for point in sight.ages if u not in point.free and (v := as_vector(point)) and v[0]]
    pairs = combinations_with_replacement(vectors[:MAX_WITNESSES] if level > BASIC else (), 2)
    spare = [UNIT, *map(Poly.atom, fixed), *(total(a[0], a[1] * b[1]) for a, b in pairs if a[0] == b[0])]
    result = combined(sight, target, [*rows, *(Row(poly, None) for poly in spare)], level, u)
    return None if result is None else (result.rest - target).term


def _bounds(scope: Scope, supremum: Term, effort: int) -> Iterator[Term | None]:
    if supremum.args[2].op == "num":
        yield supremum.args[2]
    else:
        yield from (_found_bound(scope, supremum, level) for level in (BASIC, RICH))
    yield from (ZERO, ONE)[:effort]


def is_bounded(scope: Scope, goal: Term, effort: int) -> bool:
    test = tested(goal)
    if test is None or test.op != "has_sup":
        return False
    supremum = node("sup", *test.args)
    bounds = (bound for bound in _bounds(scope, supremum, effort) if bound is not None)
    return any(use(scope, effort, "least_bound", supremum, bound) is not None for bound in bounds)


def _offer_bounds(scope: Scope, supremum: Term) -> None:
    """That it is an upper bound, and no more than any that a hypothesis gives."""
    variable, _, body = supremum.args
    if (above := use(scope, 0, "upper_bound", supremum)) is not None:
        scope.offer(above)
    for fact in hypotheses(scope):
        if fact.op == "forall" and fact.args[0].data[1:3] == variable.data[1:3]:
            there = polynomial(substitute(body, {variable: fact.args[0]}))
            for part in (part for part in literals(fact.args[1]) if part.op in ("ge", "gt")):
                bound = (side(part) + there).term
                is_news = bound is not supremum and is_closed(bound)
                if is_news and (least := use(scope, 0, "least_bound", supremum, bound)) is not None:
                    scope.offer(least)


def are_in_sight(scope: Scope, goal: Term, effort: int) -> bool:
    return "sup" in kinds_in(goal) or "sup" in kinds_in(scope.given)


def with_bounds(scope: Scope, goal: Term, effort: int) -> bool:
    """Not a proof, but what is known of each supremum in sight."""
    formulas = (goal, *conjuncts(scope.given))
    for supremum in dict.fromkeys(p for f in formulas for p in closed_parts(f) if p.op == "sup"):
        if _OFFERED.first_time(scope, (supremum, scope.given)):
            _offer_bounds(scope, supremum)
    return False


def by_least_bound(scope: Scope, goal: Term, effort: int) -> bool:
    """A goal that needs a supremum to be small follows from the same of each value."""
    if goal.op == "eq":
        return tested(goal) is None and as_inequalities(scope, goal, effort)
    for supremum in (atom for atom in atoms(goal) if atom.op == "sup" and goal.op == "ge"):
        rest, weight, *higher = coefficients(side(goal), supremum)
        if higher or not scope.prove(positive := literal("gt", -weight), 0):
            continue
        if (
            least := use(scope, effort, "least_bound", supremum, cancelled(rest * reciprocal(-weight)).term)
        ) is not None:
            scope.offer(conjoin([least, positive]))
            return scope.follows(goal, least) or by_nlsat(scope, goal, 2)
    return False


def by_point(scope: Scope, goal: Term, effort: int) -> bool:
    """An array that is promised may be one in sight, or 0."""
    bound, body = goal.args
    sight = Sight(scope, [goal])
    origin = canonical(entrywise(bound.data.shape, lambda: ZERO))
    for point in [*list(sight.values_like(bound, sight.ages))[:MAX_WITNESSES], origin]:
        instance = normal(substitute(body, {bound: point}))
        if has_sort(point, bound) and scope.prove(instance, effort):
            return scope.by_contradiction(goal, [Instance(negate(goal), point)], instance)
    return False

"""A supremum is the least upper bound. That it is one at all is among the instances at points."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations_with_replacement

from ...kernel.certificate import Choose, Instance, has_sort
from ...kernel.logic import conjoin, literal, negate, side
from ...kernel.maps import entrywise, inner
from ...kernel.normal import canonical, normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import ONE, ZERO, Term, axes, conjuncts, node, substitute, var
from ..algebra import atoms, cancelled, closed_parts, coefficients, is_closed, kinds_in, literals
from ..arithmetic.ground import by_nlsat
from ..arithmetic.saturate import notice
from ..arithmetic.signs import as_inequalities
from ..axioms import use
from ..notes import Chore
from ..scope import Scope
from ..sums.sums import INDEX
from .certify import MayVanish
from .combination import Row
from .engine import BASIC, RICH, combined, gathered
from .inequalities import reciprocal
from .norms import meaning
from .qualities import tested
from .sight import Sight, calls, hypotheses, vectors_in
from .slopes import slope_vector
from .vectors import as_point, as_vector, total

MAX_WITNESSES = 6

_OFFERED: Chore[tuple[Term, Term]] = Chore()


def _origin(like: Term) -> Term:
    return canonical(entrywise(like.data.shape, lambda: ZERO))


def bound_of(scope: Scope, value: Poly, seeds: list[Term], level: int) -> Poly | None:
    """An upper bound on a term in the latest arbitrary variable: what is left when facts cancel all of it."""
    u = next(s.variable for s in scope.chain if s.variable is not None)
    sight, rows = gathered(scope, [literal("ge", value), *seeds], level)
    sight.moving |= set() if u.data.shape or u.data.integer else {u}
    polys = [value, *(row.poly for row in rows)]
    fixed = {atom: None for poly in polys for atom in poly.atoms if u not in atom.free}
    seen = dict.fromkeys(point for poly in polys for point in vectors_in(poly.term) if u not in point.free)
    pairs = combinations_with_replacement([*filter(None, map(as_vector, seen))][: MAX_WITNESSES * level], 2)
    products = (total(a[0], a[1] * b[1]) for a, b in pairs if a[0] == b[0])
    spare = {poly.term: Row(poly, None) for poly in (UNIT, *map(Poly.atom, fixed), *products)}
    with suppress(MayVanish):
        if found := combined(sight, -value, [*rows, *spare.values()], level, u):
            return found.rest + value
    return None


def _found_bound(scope: Scope, supremum: Term, level: int) -> Term | None:
    arbitrary = scope.arbitrary(supremum.args[0])
    u = arbitrary.variable
    assert u is not None
    test, body = (canonical(substitute(part, {supremum.args[0]: u})) for part in supremum.args[1:])
    seeds = [normal(node("ge", substitute(body, {u: _origin(u)}), ZERO))] * (level > BASIC)
    bound = bound_of(arbitrary.assuming(test), decode(body), seeds, level)
    return None if bound is None else bound.term


def _bounds(scope: Scope, supremum: Term, effort: int) -> Iterator[Term | None]:
    if supremum.args[2].op == "num":
        yield supremum.args[2]
    yield _found_bound(scope, supremum, BASIC)
    for part in literals(normal(scope.session.claim)):  # it may say what the bound is
        rest, *weights = coefficients(side(part), supremum)
        if len(weights) == 1 and weights[0].is_constant and (part.op == "eq" or weights[0].offset < 0):
            yield rest.scaled(-1 / weights[0].offset).term
    yield _found_bound(scope, supremum, RICH)
    yield from () if "apply" in kinds_in(supremum) else (ZERO, ONE)[:effort]


def is_bounded(scope: Scope, goal: Term, effort: int) -> bool:
    test = tested(goal)
    if test is None or test.op != "has_sup":
        return False
    supremum = node("sup", *test.args)
    bounds = (bound for bound in _bounds(scope, supremum, effort) if bound is not None)
    return any(use(scope, effort, "least_bound", supremum, bound) is not None for bound in bounds)


def _at_some_member(scope: Scope, facts: Sequence[Term]) -> None:
    """Where no point is in sight, the facts about the set are taken at any one that it has."""
    for each in (fact for fact in facts if fact.op == "forall"):
        like, member = each.args[0], _origin(each.args[0])
        for promise in (fact for fact in facts if fact.op == "exists"):
            member = var(f"?in{promise.digest.hex()}", like.data.integer, like.data.shape, len(scope.chain))
            scope.offer(scope.derive(Choose(promise, member)))
        scope.offer(scope.derive(Instance(each, member)))


def _offer_bounds(scope: Scope, goal: Term, supremum: Term) -> None:
    """That it is an upper bound, and no more than any that a hypothesis gives."""
    variable, _, body = supremum.args
    if (above := use(scope, 0, "upper_bound", supremum)) is not None:
        scope.offer(above)
        if not any(is_closed(call.point) for call in calls(goal)):
            _at_some_member(scope, conjuncts(above))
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
            _offer_bounds(scope, goal, supremum)
    return False


def _on_the_sphere(scope: Scope, goal: Term, supremum: Term) -> bool:
    """A linear function is greatest on a ball where its slope points."""
    u, test, body = supremum.args
    slope = slope_vector(canonical(node("lambda", u, body)), var("?u", False, u.data.shape))
    if len(axes(u)) != 1 or test.op != "ge" or not slope or not slope.term.free <= {INDEX, *supremum.free}:
        return False
    space = ZERO, u.data.shape[0]
    radius, *weights = coefficients(side(test), polynomial(node("sqrt", inner(u, u))).term)
    length, above = (
        polynomial(node("sqrt", total(space, slope * slope).term)),
        use(scope, 0, "upper_bound", supremum),
    )
    if above is None or len(weights) != 1 or not weights[0].is_constant or not meaning(scope, length.term):
        return False
    edge = as_point(space, (slope * radius * reciprocal(length)).scaled(-1 / weights[0].offset))
    there = scope.assuming(*(scope.derive(Instance(f, edge)) for f in conjuncts(above) if f.op == "forall"))
    notice(there, goal, functions=True)
    return by_nlsat(there, goal, 3) and scope.follows(goal, there.given, there.discharge(goal))


def by_least_bound(scope: Scope, goal: Term, effort: int) -> bool:
    """A goal that needs a supremum to be small follows from the same of each value."""
    if goal.op == "eq":
        return tested(goal) is None and as_inequalities(scope, goal, effort)
    for supremum in (atom for atom in atoms(goal) if atom.op == "sup" and goal.op == "ge"):
        rest, weight, *higher = coefficients(side(goal), supremum)
        if weight.is_constant and weight.offset > 0 and _on_the_sphere(scope, goal, supremum):
            return True
        if higher or not scope.prove(positive := literal("gt", -weight), 0):
            continue
        if (
            least := use(scope, effort, "least_bound", supremum, cancelled(rest * reciprocal(-weight)).term)
        ) is not None:
            scope.offer(conjoin([least, positive]))
            return scope.follows(goal, least) or by_nlsat(scope, goal, 2)
    return False


def promises_array(scope: Scope, goal: Term, effort: int) -> bool:
    return bool(goal.args[0].data.shape)


def by_point(scope: Scope, goal: Term, effort: int) -> bool:
    """An array that is promised may be one in sight, or 0."""
    bound, body = goal.args
    sight = Sight(scope, [goal])
    for point in [*list(sight.values_like(bound, sight.ages))[:MAX_WITNESSES], _origin(bound)]:
        instance = normal(substitute(body, {bound: point}))
        if has_sort(point, bound) and scope.prove(instance, effort):
            return scope.by_contradiction(goal, [Instance(negate(goal), point)], instance)
    return False

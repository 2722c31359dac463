"""Hypotheses conflict if they bound the length of every vector, or the number of steps of a sequence."""

from __future__ import annotations

from ...kernel.certificate import Instance
from ...kernel.logic import literal, negate
from ...kernel.maps import entrywise, inner, point, shape_taken
from ...kernel.normal import canonical, normal, polynomial
from ...kernel.poly import UNIT, Poly
from ...terms.kinds.row import NUMBER
from ...terms.term import FALSE, ONE, ZERO, Term, applied, node, substitute, subterms, var
from ..algebra import is_closed, kinds_in
from ..arithmetic.saturate import patterns
from ..arithmetic.signs import quickly
from ..scope import Scope
from ..sums import induction
from ..sums.links import as_numbers
from .combination import Row
from .engine import BASIC, RICH, combined, gathered
from .qualities import DEFINED, stated
from .sight import hypotheses
from .suprema import bound_of


def _beyond(bound: Poly) -> Term:
    """A whole number that is at least 1, and more than the bound."""
    return canonical(node("add", node("floor", node("relu", bound.term)), ONE))


def _at_every_length(scope: Scope, function: Term, effort: int) -> bool:
    shape = shape_taken(function)
    if len(shape) > 1 or not all(quickly(scope, normal(node("ge", size, ONE))) for size in shape):
        return False
    arbitrary = scope.arbitrary(function.args[0])
    assert arbitrary.variable is not None
    v = canonical(point(function, arbitrary.variable))
    values = [canonical(applied(function, [at])) for at in (v, entrywise(shape, lambda: ZERO))]
    seeds = [node("ge", value, ZERO) for value in values if value.type == NUMBER]
    if (bound := bound_of(arbitrary, polynomial(inner(v, v)), seeds, RICH)) is None:
        return False
    each = normal(node("forall", arbitrary.variable, node("le", inner(v, v), bound.term)))
    arbitrary.generalize(each)
    far = scope.derive(
        Instance(each, entrywise(shape, lambda x: x, node("add", node("abs", bound.term), ONE)))
    )
    return as_numbers(scope, FALSE, [far], effort + 1)


def by_long_vector(scope: Scope, goal: Term, effort: int) -> bool:
    functions = dict.fromkeys(
        q.args[0] for q in stated(scope) if q.op in DEFINED and q.op != "differentiable"
    )
    denied = scope if goal is FALSE else scope.assuming(negate(goal))
    if not any(_at_every_length(denied, function, effort) for function in list(functions)[:2]):
        return False
    return goal is FALSE or scope.follows(goal, denied.discharge(FALSE))


def _falls_forever(scope: Scope, k: Term, value: Poly, effort: int) -> bool:
    """A term in k that is bounded below, and falls by a fixed amount at every step."""
    arbitrary = scope.arbitrary(k)
    t = arbitrary.variable
    assert t is not None
    inside = arbitrary.assuming(normal(node("ge", t, ZERO)))

    def at(poly: Poly, index: Term) -> Poly:
        return polynomial(substitute(poly.term, {k: index}))

    drop = at(value, t) - at(value, node("add", t, ONE))
    sight, rows = gathered(inside, [literal("ge", drop)], BASIC, t)
    if (found := combined(sight, -UNIT, [*rows, Row(drop, None)], BASIC, t)) is None or not found.spare:
        return False
    height = -found.spare[0][1] * value
    if (bound := bound_of(inside, -at(height, t), [], BASIC)) is None:
        return False
    room = at(height, ZERO) + bound
    claim = normal(node("forall", t, node("implies", inside.given, node("le", t, room.term))))
    fallen = literal("ge", at(height, ZERO) - at(height, t) - Poly.atom(t))
    if not induction.by_recurrence(inside, fallen, effort):
        return False
    within = literal("ge", room - Poly.atom(t))
    if not inside.follows(within, fallen, literal("ge", bound + at(height, t))):
        return False
    inside.discharge(within)
    arbitrary.generalize(claim)
    return as_numbers(scope, FALSE, [scope.derive(Instance(claim, _beyond(room)))], effort)


def has_sequence(scope: Scope, goal: Term, effort: int) -> bool:
    return scope.parent is None and "apply" in kinds_in(scope.given)


def by_late_step(scope: Scope, goal: Term, effort: int) -> bool:
    for fact in (f for f in hypotheses(scope) if f.op == "forall" and f.args[0].data.integer and patterns(f)):
        k = var("?step", integer=True)
        parts = (p for p in subterms(normal(substitute(fact.args[1], {fact.args[0]: k}))) if p.op == "apply")
        own = {part for part in parts if k in part.free and is_closed(part)}
        for value in sorted(own):
            is_stepped = canonical(substitute(value, {k: node("add", k, ONE)})) in own
            if is_stepped and _falls_forever(scope, k, Poly.atom(value), effort):
                return True
    return False

"""Has the kernel enclose a goal on the box that the constant limits on its variables make."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache

from ...kernel.enclosure import Limits, Unconfirmed
from ...kernel.logic import negate, side
from ...kernel.normal import normal
from ...kernel.poly import Poly, decode
from ...terms.term import ZERO, Term, make, node, num
from ..algebra import coefficients
from ..scope import Scope
from .regions import rational_end

WORK_PER_UNIT = 12  # of the kernel's operations, in one unit of the search's budget
_OUTERMOST = {"exp": 0, "var": 1, "pow": 2, "log": 3}


@cache
def nested(term: Term) -> Term:
    """Horner's form, in which the leading power decides the sign far out."""
    if term.op != "poly":
        return make(term.op, tuple(map(nested, term.args)), term.data) if term.args else term
    poly = decode(term)
    growing = [a for a in poly.atoms if a.free and a.op in _OUTERMOST]
    if not growing or len(poly.terms) == 1:
        return make("poly", tuple(map(nested, term.args)), term.data)
    atom = min(growing, key=lambda a: _OUTERMOST[a.op])
    rows = [(n, row) for n, row in enumerate(coefficients(poly, atom)) if row.terms]
    degree, result = rows[-1][0], nested(rows[-1][1].term)
    for n, row in [*rows[-2::-1], *[(0, Poly({}))] * (rows[0][0] > 0)]:
        shape = ((1, 1, ((0, degree - n), (1, 1))), (1, 1, ((2, 1),)))
        degree, result = n, make("poly", (nested(atom), result, nested(row.term)), shape)
    return result


def box_of(scope: Scope, coordinates: Iterable[Term]) -> dict[Term, Limits]:
    return {x: (rational_end(scope, x, 1), rational_end(scope, x, -1)) for x in sorted(coordinates)}


def on_box(
    scope: Scope, goal: Term, shape: Term, box: Mapping[Term, Limits], work: int, effort: int = 0
) -> bool:
    """`shape` is the goal's polynomial in any form. Raises `Unconfirmed` as the kernel does."""
    limits = [node("le", num(low), x) for x, (low, _) in box.items() if low is not None]
    limits += [node("le", x, num(high)) for x, (_, high) in box.items() if high is not None]
    if any(low is not None and high is not None and low > high for low, high in box.values()):
        return scope.follows(goal, *map(normal, limits))
    arguments = (num(work), node(goal.op, shape, ZERO), *limits)
    rule = scope.axiom("on_box", *arguments)
    premises = [negate(option) for option in rule.args if option is not goal] if rule.op == "or" else []
    return all(scope.prove(p, effort) for p in premises) and scope.follows(goal, rule, *premises)


def enclose(scope: Scope, goal: Term, work: int, extra: Iterable[Term] = ()) -> bool | Unconfirmed:
    box = box_of(scope, [*goal.free, *extra])
    is_bounded = not any(None in limits for limits in box.values())
    shape = side(goal).term if is_bounded or extra else nested(side(goal).term)
    try:
        scope.session.spend(4 + shape.size // 8)
        return on_box(scope, goal, shape, box, work)
    except Unconfirmed as error:
        scope.session.spend(min(work, 2000 if error.box else work // 4) // WORK_PER_UNIT)
        return error


def at_a_glance(scope: Scope, goal: Term, effort: int) -> bool:
    """One enclosure, or very few."""
    return enclose(scope, goal, 20 + 3 * goal.size) is True


def by_bisection(scope: Scope, goal: Term, effort: int) -> bool:
    """For a few variables, all but one of them bounded."""
    unbounded = sum(None in limits for limits in box_of(scope, goal.free).values())
    work = min(max(scope.session.budget, 0) * WORK_PER_UNIT, 300_000)
    return (
        1 < len(goal.free) <= 3
        and unbounded <= 1
        and enclose(scope, goal, work // (1 + 7 * unbounded)) is True
    )

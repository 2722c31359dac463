"""Has the kernel enclose a goal on the box that the constant limits on its variables make."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product

from flint import arb

from ...kernel.enclosure import MAX_WORK, Limits, Unconfirmed
from ...kernel.logic import negate, side
from ...kernel.normal import normal
from ...kernel.poly import Poly, decode
from ...terms.term import ZERO, Term, make, node, num
from ..algebra import coefficients, root_degree
from ..notes import Note
from ..scope import Scope
from .expressions import is_algebraic, parts
from .regions import rational_end
from .samples import Sample, samples

WORK_PER_UNIT = 24  # of the kernel's operations, in one unit of the search's budget
_OUTERMOST = {"exp": 0, "var": 1, "pow": 2, "log": 3}

# For a goal and a box, the work that did not confirm it.
_FAILED: Note[dict[tuple[Term, tuple[tuple[Term, Limits], ...]], tuple[int, Unconfirmed]]] = Note(dict)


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


def enclose(scope: Scope, goal: Term, work: int) -> bool | Unconfirmed:
    box = box_of(scope, goal.free)
    shape = nested(side(goal).term) if any(None in ends for ends in box.values()) else side(goal).term
    failed, key = _FAILED.of(scope.session), (goal, tuple(box.items()))
    if (earlier := failed.get(key)) and work < 2 * earlier[0]:
        return earlier[1]
    try:
        scope.session.spend(4 + shape.size // 8)
        return on_box(scope, goal, shape, box, work)
    except Unconfirmed as failure:
        failed[key] = work if failure.work == work else MAX_WORK, failure
        scope.session.spend(failure.work // WORK_PER_UNIT)
        return failure


def affordable(scope: Scope) -> int:
    return min(max(scope.session.budget, 1) * WORK_PER_UNIT, MAX_WORK)


def at_a_glance(scope: Scope, goal: Term, effort: int) -> bool:
    """One enclosure, or very few."""
    return enclose(scope, goal, 20 + 3 * goal.size) is True


def with_margin(scope: Scope, goal: Term, effort: int) -> bool:
    """On a bounded box, where the goal is nowhere tight, bisection comes first."""
    if is_algebraic(goal) and not any(root_degree(a) for a in parts(goal)) or not 1 < len(goal.free) <= 3:
        return False
    box = box_of(scope, goal.free)
    if any(None in limits for limits in box.values()):
        return False
    corners = product(*([arb(low), arb(high), arb(low + high) / 2] for low, high in box.values()))  # type: ignore
    points = [*samples(scope), *(Sample(zip(box, corner, strict=True)) for corner in corners)]
    return all(point[goal.args[0]] > 0 for point in points) and by_bisection(scope, goal, effort)


def by_bisection(scope: Scope, goal: Term, effort: int) -> bool:
    """For a few variables, all but one of them bounded."""
    unbounded = sum(None in limits for limits in box_of(scope, goal.free).values())
    if not 1 < len(goal.free) <= 3 or unbounded > 1:
        return False
    return enclose(scope, goal, affordable(scope) // (2 + 14 * unbounded)) is True

"""Splits the interval of an integral, and changes its variable."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.axioms.improper import ends, in_order
from ...kernel.axioms.limits import differentiated
from ...kernel.calculus import slope
from ...kernel.logic import conjoin, negate
from ...kernel.normal import normal
from ...kernel.poly import Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import Term, node, num
from ..scope import Scope
from .approach import growth, infinite
from .identities import equal
from .limits import Finder, towards
from .pieces import border, pieces, zeros
from .primitives import over
from .reasoning import (
    by_axiom,
    decided_sign,
    evaluate,
    exists,
    has,
    holds,
    positive,
    put_in,
    same,
    signed,
    wish,
)
from .totals import Inside, canonical_total


def is_between(scope: Scope, integral: Term, point: Poly) -> bool:
    """Strictly between its ends."""
    low, high = integral.args[1:3]
    tests = [normal(in_order("lt", *pair)) for pair in ((low, point.term), (point.term, high))]
    if any(scope.prove(negate(test), 0) for test in tests):
        return False
    for test in tests:
        if not holds(scope, test):
            if not holds(scope, negate(test)):
                wish(scope, test)
            return False
    return True


def split(scope: Scope, integral: Term, point: Poly) -> list[Term]:
    """The integrals on either side. If they or the whole exist then all do, and they add up."""
    x, low, high, body = integral.args
    pairs = (low, point.term), (point.term, high)
    halves = [canonical_total(node("integral", x, *pair, body)) for pair in pairs]
    if not all(holds(scope, normal(in_order("le", *pair))) for pair in pairs):
        return []
    if not scope.knows(exists(integral)) and any(evaluate(scope, half) is None for half in halves):
        return []
    goal = conjoin([*map(exists, halves), has(integral, Poly.total(map(Poly.atom, halves)))])
    return halves if by_axiom(scope, goal, "integral_split", integral, point.term) else []


def from_halves(inside: Inside, point: Poly) -> Poly | None:
    halves = split(inside.scope, inside.total, point)
    values = [evaluate(inside.scope, half) or Poly.atom(half) for half in halves]
    facts = (same(Poly.atom(half), value) for half, value in zip(halves, values, strict=True))
    whole = same(Poly.atom(inside.total), Poly.total(map(Poly.atom, halves)))
    return inside.settle(Poly.total(values), whole, *facts) if halves else None


def across_kinks(inside: Inside) -> Poly | None:
    for atom in pieces(inside.body, inside.x):
        for point in zeros(border(atom), inside.x):
            if is_between(inside.scope, inside.total, point):
                return from_halves(inside, point)
    return None


def with_new_variable(inside: Inside, function: Poly, images: Sequence[Term], direction: int) -> Term | None:
    """The same integral after a monotone change of variable. Either exists if the other does."""
    scope, x = inside.scope, inside.x
    new = node("integral", x, *images, function.term)
    for way, end in zip(ends(new), inside.total.args[1:3][::direction], strict=True):
        finder = towards(scope, *way[1:])
        if (value := finder.value(function)) is None:
            return None
        if (
            value is not end
            and not (growth(value) or growth(end))
            and equal(scope, decode(value), decode(end))
        ):
            facts = finder.tends(function, value), same(decode(value), decode(end))
            scope.follows(finder.tends(function, end), *facts)
    there, speed = Inside(scope, canonical_total(new)), signed(slope(function, x), direction)
    monotone = conjoin([normal(differentiated(function.term, x)[1]), positive(speed)])
    is_monotone = holds(there.here, monotone) and there.everywhere(monotone)
    if not (is_monotone and holds(scope, normal(in_order("lt", *images)))):
        return None
    changed = there.of(put_in(inside.body, x, function) * speed)
    if not scope.knows(exists(inside.total)) and evaluate(scope, changed) is None:
        return None
    goal = conjoin([exists(changed), has(inside.total, Poly.atom(changed))])
    return changed if by_axiom(scope, goal, "change_of_variable", inside.total, new, num(direction)) else None


def along(inside: Inside, start: Poly, rate: Poly) -> Term | None:
    """The same integral in y, where x is start + rate·y."""
    if not (direction := decided_sign(inside.scope, rate)):
        return None
    images = [
        over(decode(end) - start, rate).term if end.type == NUMBER else infinite(growth(end) * direction)
        for end in inside.total.args[1:3]
    ]
    return with_new_variable(inside, start + rate * Poly.atom(inside.x), images[::direction], direction)


def from_changed(inside: Inside, changed: Term | None) -> Poly | None:
    if changed is None or (value := evaluate(inside.scope, changed)) is None:
        return None
    return inside.settle(
        value, same(Poly.atom(inside.total), Poly.atom(changed)), same(Poly.atom(changed), value)
    )


def end_finders(inside: Inside) -> list[Finder]:
    return [towards(inside.scope, *way[1:]) for way in ends(inside.total)]

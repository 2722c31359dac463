"""Bounds a total from below by that of a smaller term."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from flint import fmpq

from ...errors import Rejected
from ...kernel.calculus import slope
from ...kernel.logic import literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import Term, node
from ..algebra import atoms, kinds_in
from ..analysis.expressions import at, call
from ..scope import Scope
from .alignment import gathered
from .identities import equal
from .integrals import by_primitive
from .intervals import along
from .pieces import is_concrete
from .primitives import over
from .reasoning import NOTHING, at_least, evaluate, put_in, same, signed
from .series import by_height
from .totals import Inside, weighted

MAX_BOUNDS = 6


def _from_claim(inside: Inside, rest: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Where the rest depends on an end of the range, the term whose total it would be, and its primitive."""
    x, total = Poly.atom(inside.x), inside.total
    for end, direction in zip(total.args[1:-1], (1, -1), strict=False):
        for v in (v for v in sorted(end.free & rest.term.free) if v not in inside.body.term.free):
            if v not in (offset := decode(end) - Poly.atom(v)).term.free:
                height = signed(put_in(rest, v, x - offset), direction)
                with suppress(Rejected):
                    step = put_in(height, inside.x, x + UNIT) - height
                    yield (step if total.op == "series" else slope(height, inside.x)), height


def _near_a_point(inside: Inside, rest: Poly) -> Iterator[Poly]:
    """The term with what a stated Lipschitz or smoothness constant allows, seen from a point in the goal."""
    calls = [atom for atom in (rest + inside.body).atoms if atom.op == "apply" and len(atom.args) == 2]
    stated = (a for a in atoms(inside.scope.chain[-1].given) if a.op in ("lipschitz", "smooth"))
    for quality, moving, fixed in product(stated, calls, calls):
        f = moving.args[0]
        if (
            f is fixed.args[0]
            and f in quality.free
            and inside.x in moving.free
            and inside.x not in fixed.free
        ):
            step, constant = decode(moving.args[1]) - decode(fixed.args[1]), decode(quality.args[1])
            line, error = Poly.atom(fixed), constant * call("abs", step)
            if quality.op == "smooth":
                line += (
                    polynomial(node("derivative", inside.x, fixed.args[1], node("apply", f, inside.x))) * step
                )
                error = constant * (step * step).scaled(fmpq(1, 2))
            yield from (at(inside.body, moving, line + signed(error, d)) for d in (-1, 1))


def _minorants(inside: Inside, rest: Poly) -> Iterator[tuple[Poly, Poly | None]]:
    """Terms that may lie below the total's own, the plainest first. Some come with a primitive."""
    yield NOTHING, None
    low, high = inside.total.args[1], inside.total.args[-2]
    if inside.total.op == "integral" and low.type == high.type == NUMBER and rest.terms:
        yield over(-rest, decode(high) - decode(low)), None
    for smaller in islice(inside.lower_bounds(inside.body), MAX_BOUNDS):
        yield smaller, None
        yield from ((least, None) for least in islice(inside.lower_bounds(smaller), 2))
    yield from ((smaller, None) for smaller in _near_a_point(inside, rest))
    if is_concrete(rest + inside.body, inside.x) and not any(atom.height for atom in rest.atoms):
        yield from _from_claim(inside, rest)
    yield from ((smaller, None) for smaller in islice(inside.simpler_terms(), MAX_BOUNDS))


def total_of(inside: Inside, poly: Poly, height: Poly | None) -> Poly | None:
    if not poly.terms:
        return NOTHING
    own = inside.of(poly)
    found = height and (by_primitive if own.op == "integral" else by_height)(
        Inside(inside.scope, own), height
    )
    return found or evaluate(inside.scope, own)


def is_above(inside: Inside, smaller: Poly, op: str, effort: int) -> bool:
    gap = inside.body - smaller
    return inside.here.plausible(literal(op, gap)) and (
        inside.here.prove(literal(op, gap), effort)
        or (op == "ge" and equal(inside.here, gap) and inside.here.follows(at_least(gap), same(gap)))
    )


def compared(inside: Inside, smaller: Poly, value: Poly, op: str) -> list[Term]:
    """Facts from which the total is no less than that of a term known to be smaller, which has this value."""
    gap, parts = inside.body - smaller, weighted((1, inside.body), (-1, smaller))
    if (total := inside.combine(gap, parts)) is None or not inside.has_sign(gap, op):
        return []
    own, other = (Poly.atom(inside.of(poly)) for poly in (gap, smaller))
    return [literal(op, own), same(own, total), *[same(other, value)] * bool(smaller.terms)]


def by_minorant(scope: Scope, goal: Term, inside: Inside, rest: Poly, effort: int) -> bool:
    link = same(Poly.atom(inside.total), side(goal) - rest)
    for smaller, height in _minorants(inside, rest):
        for own, left in (("ge", goal.op), *[("gt", "ge")] * (goal.op == "gt")):
            if not smaller.terms and not scope.plausible(literal(left, rest)):
                continue
            if (
                not is_above(inside, smaller, own, effort)
                or (value := total_of(inside, smaller, height)) is None
            ):
                break
            if is_so(scope, easier := literal(left, rest + value), effort):
                return scope.follows(goal, link, easier, *compared(inside, smaller, value, own))
    return False


def is_so(scope: Scope, goal: Term, effort: int) -> bool:
    """Prove a comparison of closed forms, which is often an identity."""
    if goal.op in ("eq", "ge") and equal(scope, side(goal)):
        return scope.follows(goal, same(side(goal)))
    return scope.prove(goal, effort)


def by_reflection(scope: Scope, goal: Term, inside: Inside, rest: Poly, effort: int) -> bool:
    """Average an integrand with its mirror image, which is all that convexity or oddness needs."""
    low, high = inside.total.args[1], inside.total.args[-2]
    if inside.total.op != "integral" or not low.type == high.type == NUMBER:
        return False
    is_convex = not kinds_in(scope.chain[-1].given).isdisjoint(("convex", "strongly_convex"))
    is_centred = not (decode(low) + decode(high)).terms and not is_concrete(inside.body, inside.x)
    if not (is_convex or is_centred):
        return False
    if (mirrored := along(inside, decode(low) + decode(high), -UNIT)) is None or mirrored.args[1:3] != (
        low,
        high,
    ):
        return False
    both = side(goal) + rest + Poly.atom(mirrored)
    facts = (
        same(Poly.atom(inside.total), side(goal) - rest),
        same(Poly.atom(inside.total), Poly.atom(mirrored)),
    )
    doubled = literal(goal.op, both)
    found = gathered(scope, side(doubled), mirrored) if doubled.op == goal.op else None
    return bool(found and by_minorant(scope, doubled, *found, effort)) and scope.follows(
        goal, doubled, *facts
    )

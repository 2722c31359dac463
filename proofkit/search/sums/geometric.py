"""Sums and products whose terms shrink or grow geometrically."""

from __future__ import annotations

from ...kernel.logic import literal, negate, side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import Term, substitute, subterms
from ..algebra import coefficients
from ..arithmetic.saturate import reads
from ..scope import Scope

MAX_OPENING = 3  # factors that are multiplied out before the induction starts


def on_sign_of_ratio(scope: Scope, goal: Term, effort: int) -> bool:
    """The terms of a sum of powers either keep their sign, or alternate."""
    for total in (atom for atom in side(goal).atoms if atom.op == "sum" and not reads(atom)):
        for power in (part for part in subterms(total.args[4]) if part.op == "pow"):
            if total.args[0] in power.args[1].free and power.args[0].free <= total.free:
                cases = [keeps := literal("ge", decode(power.args[0])), negate(keeps)]
                if scope.models and not any(scope.plausible(case, thoroughly=True) for case in cases):
                    return scope.by_cases(goal, cases, effort)
    return False


def by_room_for_factors(scope: Scope, goal: Term, effort: int) -> bool:
    """A fixed bound on a product of factors 1 + aₖ goes by induction if it keeps room for the rest."""
    products = [atom for atom in side(goal).atoms if atom.op == "prod" and not reads(atom)]
    if len(products) != 1 or goal.op not in ("ge", "gt") or not scope.models:
        return False
    (index, low, high, _, factor), (bound, *slopes) = products[0].args, coefficients(side(goal), products[0])
    length = decode(high) - decode(low)
    if len(slopes) != 1 or not bound.term.free.isdisjoint(length.term.free):
        return False
    # If each aₖ is at most half the one before, the last one covers all that follow, as does twice the next.
    place, share = ((decode(high) - UNIT).term, 1) if decode(high).offset else (high, 2)
    room = bound * (polynomial(substitute(factor, {index: place})) - UNIT) * Poly.constant(share)
    needed = literal("ge", side(goal) - room), literal(goal.op, room)
    for opening in range(1, MAX_OPENING + 1):
        later = scope.assuming(is_long := literal("ge", length - Poly.constant(opening)))
        if later.models and all(later.plausible(part, thoroughly=True) for part in needed):
            is_kept = all(later.prove(part, effort) for part in needed) and later.follows(goal, *needed)
            return is_kept and scope.by_cases(goal, [is_long, negate(is_long)], effort)
    return False

"""Terms that are the steps of another term, which is what telescopes."""

from __future__ import annotations

from ...kernel.axioms.series import limit_of_sequence
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import INFINITY, ZERO, Term
from ..analysis.expressions import call
from ..scope import Scope
from .identities import equal
from .limits import towards
from .primitives import in_powers, partial_fractions
from .rational import lowest, ratio
from .reasoning import (
    NOTHING,
    moving_parts,
    put_in,
    same,
)
from .totals import Inside

MAX_STEP = 4  # between two terms that cancel in a telescoping series


def height_of(poly: Poly, k: Term) -> tuple[Poly, Poly]:
    """A term whose steps are the polynomial, but for a rest."""
    own, height = Poly.atom(k), NOTHING
    if all(in_powers(part, k) is not None for part in ratio(poly.term)):
        poles, rest = partial_fractions(poly, k)
        poly = rest + Poly.total(c * call("inv", line) ** order for c, line, order in poles)
    for _ in range(MAX_STEP * len(poly.terms)):
        groups = moving_parts(poly, k)
        terms = {Poly.monomial(monomial).term: weight for monomial, weight in groups.items() if monomial}
        earlier = (
            (decode(term), weight)
            for term, weight in terms.items()
            for n in range(1, MAX_STEP + 1)
            if len((moved := put_in(decode(term), k, own - Poly.constant(n))).terms) == 1
            and next(iter(moving_parts(moved, k))) in groups
        )
        if (found := next(earlier, None)) is None:
            break
        before = put_in(found[0] * found[1], k, own - UNIT)
        height, poly = height + before, poly - found[0] * found[1] + before
    return height, lowest(poly)


def is_height(inside: Inside, height: Poly) -> bool:
    step = put_in(height, inside.x, Poly.atom(inside.x) + UNIT) - height
    return equal(inside.here, step, inside.body) and inside.everywhere(same(step, inside.body))


def sequence_limit(scope: Scope, sequence: Poly, k: Term) -> Term | None:
    finder, limit = towards(scope, INFINITY, ZERO), limit_of_sequence(sequence.term, k)
    return finder.value(finder.of(limit.args[3], limit.args[0]))

"""Shows that an integral or a series does not exist."""

from __future__ import annotations

from collections.abc import Callable

from flint import fmpq

from ...kernel.axioms.improper import in_order
from ...kernel.logic import negate
from ...kernel.normal import normal
from ...kernel.poly import UNIT, Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import FALSE, INFINITY, Term
from ..analysis.expressions import call, parts
from ..scope import Scope
from .convergence import by_factor
from .integrability import by_bounded_factor, is_integrable
from .integrals import by_primitive, suggested_primitive
from .intervals import is_between, split
from .pieces import border, is_concrete, pieces, resolved, zeros
from .primitives import primitive
from .reasoning import at_least, by_axiom, exists, holds, put_in, remembered, signed
from .tails import as_area, series_in, tail
from .totals import Inside, weighted


def _is_unbounded(inside: Inside, function: Poly | None = None) -> bool:
    """Its antiderivative is, at one end."""
    if holds(inside.scope, normal(in_order("lt", *inside.total.args[1:3]))):
        by_primitive(inside, function or suggested_primitive(inside))
    return inside.scope.knows(negate(exists(inside.total)))


def _by_integral_test(inside: Inside) -> bool:
    """The steps of a falling series lie above its curve."""
    scope, k = inside.scope, inside.x
    steps = Inside(scope, as_area(inside.total))
    curve = put_in(inside.body, k, Poly.atom(steps.x))
    facts = at_least(curve), at_least(steps.body, curve)
    if not (_is_unbounded(Inside(scope, steps.of(curve))) and all(holds(steps.here, f) for f in facts)):
        return False
    return _by_smaller(steps, curve, *facts) and by_axiom(
        scope, negate(exists(inside.total)), "staircase", inside.total, using=(negate(exists(steps.total)),)
    )


def _by_smaller(inside: Inside, smaller: Poly, *facts: Term) -> bool:
    """The total of the smaller term is known not to exist."""
    inside.dominated(smaller, inside.body, *facts)
    return by_axiom(inside.scope, negate(exists(inside.total)), "dominated", inside.of(smaller), inside.total)


def _by_minorant(inside: Inside) -> bool:
    for smaller in inside.lower_bounds(inside.body):
        if (
            smaller.terms
            and holds(inside.here, at_least(smaller))
            and diverges(inside.scope, inside.of(smaller))
        ):
            return _by_smaller(inside, smaller, at_least(smaller), at_least(inside.body, smaller))
    return False


def _by_contradiction(inside: Inside, consequence: Callable[[Inside], Term | None]) -> bool:
    """If the total existed then so would another, which does not."""
    denied = inside.scope.assuming(exists(inside.total))
    other = consequence(Inside(denied, inside.total))
    if other is None or not denied.knows(exists(other)):
        return False
    if not (denied.knows(negate(exists(other))) or diverges(inside.scope, other)):
        return False
    return denied.follows(FALSE, exists(other), negate(exists(other))) and inside.scope.knows(
        denied.discharge(FALSE)
    )


def _harmonic(inside: Inside) -> Poly:
    return call("inv", Poly.atom(inside.x) - decode(inside.total.args[1]) + UNIT)


def _harmonic_multiple(inside: Inside) -> Term | None:
    """The harmonic series has these terms times a factor that converges, or is bounded by them."""
    harmonic = Inside(inside.scope, inside.of(_harmonic(inside)))
    if not by_factor(harmonic, inside.body):
        harmonic.dominated(harmonic.body, inside.body)
    return None if harmonic.total is inside.total else harmonic.total


def _later_terms(inside: Inside) -> Term | None:
    """Its first term may be 0."""
    start = decode(inside.total.args[1])
    is_zero = not put_in(inside.body, inside.x, start).terms
    parts = tail(inside.scope, inside.total, start + UNIT) if is_zero else None
    return None if parts is None else series_in(parts)


def _near_a_pole(inside: Inside) -> Term | None:
    """A multiple of 1/(x - end), or of 1/x far out."""
    x, (low, high) = Poly.atom(inside.x), inside.total.args[1:3]
    gaps = [signed(x - decode(end), d) for end, d in ((low, 1), (high, -1)) if end.type == NUMBER]
    for gap in gaps if len(gaps) == 2 else [gap + UNIT for gap in gaps]:
        pole = Inside(inside.scope, inside.of(call("inv", gap)))
        if pole.total is not inside.total and by_bounded_factor(pole, inside.body):
            return pole.total
    return None


def _one_piece(inside: Inside) -> Term | None:
    """The part of the range next to a pole or a kink."""
    x, body = inside.x, inside.body
    borders = [*map(border, pieces(body, x)), *(decode(a.args[0]) for a in parts(body.term) if a.op == "inv")]
    points = [point for poly in borders if x in poly.term.free for point in zeros(poly, x)]
    for point in (p for p in (*points, UNIT) if is_between(inside.scope, inside.total, p)):
        halves = split(inside.scope, inside.total, point)
        return next((half for half in halves if diverges(inside.scope.parent or inside.scope, half)), None)
    return None


def _of_wave(inside: Inside) -> Term | None:
    """Far out, sin(u)/x or more has sin(u)²/x below it, and that is nearly the derivative of log(x)/2."""
    x, (low, high) = Poly.atom(inside.x), inside.total.args[1:3]
    wave = next(
        (Poly.atom(a) for a in inside.body.atoms if a.op in ("sin", "cos") and inside.x in a.free), None
    )
    if wave is None or high is not INFINITY or low.type != NUMBER:
        return None
    if not holds(inside.scope, at_least(decode(low), UNIT)):
        return next(reversed(split(inside.scope, inside.total, UNIT)), None)
    if (area := primitive(wave * wave, inside.x)) is None:
        return None
    ripple, square = area - x.scaled(fmpq(1, 2)), wave * wave * call("inv", x)
    faint, small = Inside(inside.scope, inside.of(wave * call("inv", x))), ripple * call("inv", x) ** 2
    if not (inside.scope.knows(exists(faint.total)) or by_bounded_factor(faint, inside.body)):
        return None
    if not (faint.dominated(square, faint.body) and is_integrable(inside.scope, inside.of(small))):
        return None
    rising = Inside(inside.scope, inside.of(square - small))
    function = call("log", x).scaled(fmpq(1, 2)) + ripple * call("inv", x)
    is_finite = inside.combine(rising.body, weighted((1, square), (-1, small)))
    return rising.total if is_finite and _is_unbounded(rising, function) else None


def _resolved(inside: Inside) -> Term | None:
    simpler = resolved(inside.here, inside.body, inside.x)
    is_new = simpler.term is not inside.body.term and inside.combine(simpler, [(UNIT, inside.body)])
    return inside.of(simpler) if is_new else None


@remembered
def diverges(scope: Scope, total: Term) -> bool | None:
    inside = Inside(scope, total)
    if not inside.body.terms:
        return None
    if not is_concrete(inside.body, inside.x):
        return _by_minorant(inside) or None
    if total.op == "integral" and _is_unbounded(inside):
        return True
    if total.op == "series" and _by_integral_test(inside):
        return True
    ways = (
        (_later_terms, _harmonic_multiple) if total.op == "series" else (_of_wave, _near_a_pole, _one_piece)
    )
    return any(_by_contradiction(inside, way) for way in (_resolved, *ways)) or None

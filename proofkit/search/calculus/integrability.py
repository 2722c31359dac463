"""Shows that an integral exists."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from ...errors import Rejected
from ...kernel.axioms import axiom
from ...kernel.calculus import regular
from ...kernel.logic import conjoin, negate
from ...kernel.normal import normal
from ...kernel.poly import UNIT, Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import FALSE, ONE, Term, substitute
from ..analysis.expressions import call, parts, power
from ..scope import Scope
from .approach import growth
from .identities import equal
from .intervals import (
    end_finders,
    split,
)
from .pieces import is_concrete, is_unknown
from .primitives import over
from .reasoning import (
    ATTEMPT,
    by_axiom,
    evaluate,
    exists,
    holds,
    moving_parts,
    remembered,
    same,
)
from .totals import Inside, existing


def _weights(inside: Inside) -> Iterator[Poly]:
    """Integrands that have integrals here, and that many others are a bounded multiple of."""
    x, (low, high) = Poly.atom(inside.x), inside.total.args[1:3]
    if unknown := [a for a in inside.body.atoms if is_unknown(a) and inside.x in a.free]:
        yield from (Poly.atom(atom) for atom in unknown if Poly.atom(atom).term is not inside.body.term)
    if low.type != NUMBER or high.type != NUMBER:
        yield call("inv", UNIT + x * x)
        return
    yield UNIT
    yield from (power(gap, fmpq(-1, 2)) for gap in (x - decode(low), decode(high) - x) if not unknown)


def by_bounded_factor(inside: Inside, weight: Poly) -> bool:
    factor = over(inside.body, weight)
    continuous, product = continuity(factor, inside.x), same(inside.body, factor * weight)
    if continuous is FALSE:
        return False
    if not (holds(inside.here, continuous) and equal(inside.here, inside.body, factor * weight)):
        return False
    if any((value := finder.value(factor)) is None or growth(value) for finder in end_finders(inside)):
        return False
    args = inside.written(inside.body), inside.of(weight), factor.term
    return (
        (inside.scope.knows(exists(args[1])) or evaluate(inside.scope, args[1]) is not None)
        and inside.everywhere(conjoin([continuous, product]))
        and by_axiom(inside.scope, exists(inside.total), "bounded_factor", *args)
    )


def _is_monotone(inside: Inside) -> bool:
    try:
        trends = axiom("monotone_integrand", (inside.total,)).args[0].args
    except Rejected:
        return False
    effort = ATTEMPT.of(inside.scope.session).effort
    return any(inside.scope.prove(normal(trend), effort) for trend in trends) and by_axiom(
        inside.scope, exists(inside.total), "monotone_integrand", inside.total
    )


@remembered
def is_integrable(scope: Scope, integral: Term) -> bool | None:
    if scope.knows(exists(integral)) or scope.knows(negate(exists(integral))):
        return scope.knows(exists(integral)) or None
    inside = Inside(scope, integral)
    if inside.body.term is not ONE and any(by_bounded_factor(inside, weight) for weight in _weights(inside)):
        return True
    if len(moving_parts(inside.body, inside.x)) > 1 and inside.by_linearity():
        return True
    is_rough = not is_concrete(inside.body, inside.x) or any(a.op == "floor" for a in parts(inside.body.term))
    if (is_rough and _is_monotone(inside)) or inside.by_majorant():
        return True
    return _from_larger(inside) or _by_halves(inside) or inside.by_simpler_term() or None


def _from_larger(inside: Inside) -> bool:
    """It is a part of an integral that is stated to exist, but for a bounded factor."""
    scope, total = inside.scope, inside.total
    for whole in (
        t for t in existing(scope, "integral") if _unknowns(inside.term_of(t)) == _unknowns(inside.body)
    ):
        for end, own in zip(total.args[1:3], (1, 0), strict=True):
            if (
                end.type == NUMBER
                and end not in whole.args[1:3]
                and (halves := split(scope, whole, decode(end)))
            ):
                whole = halves[own]
        if whole is total or (
            whole.args[1:3] == total.args[1:3] and by_bounded_factor(inside, inside.term_of(whole))
        ):
            return True
    return False


def _unknowns(poly: Poly) -> set[Term]:
    return set(filter(is_unknown, poly.atoms))


def _by_halves(inside: Inside) -> bool:
    """A pole at its one finite end is treated apart from the tail."""
    finite = [
        (decode(end), way)
        for end, way in zip(inside.total.args[1:3], (UNIT, -UNIT), strict=True)
        if end.type == NUMBER
    ]
    if len(finite) != 1:
        return False
    end, step = finite[0]
    continuous = continuity(inside.body, inside.x)
    has_pole = continuous is not FALSE and normal(substitute(continuous, {inside.x: end.term})) is FALSE
    return has_pole and bool(split(inside.scope, inside.total, end + step))


def continuity(poly: Poly, x: Term) -> Term:
    """Enough for the term to be continuous."""
    try:
        return normal(regular(poly, x)[0])
    except Rejected:
        return FALSE

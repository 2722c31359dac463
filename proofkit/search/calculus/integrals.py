"""Closed forms of integrals, above all by antiderivatives."""

from __future__ import annotations

from ...errors import Rejected
from ...kernel.axioms.improper import in_order
from ...kernel.axioms.limits import differentiated
from ...kernel.calculus import slope
from ...kernel.logic import conjoin, negate
from ...kernel.normal import normal
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import Term
from ..analysis.expressions import parts
from ..scope import Scope
from .approach import growth
from .euler import by_euler, by_inverting, by_logarithm
from .identities import equal
from .integrability import (
    is_integrable,
)
from .intervals import (
    across_kinks,
    end_finders,
)
from .pieces import is_concrete, pieces, resolved
from .primitives import over, primitive
from .proposer import sympys_primitive
from .reasoning import (
    ATTEMPT,
    by_axiom,
    exists,
    has,
    holds,
    nonzero,
    remembered,
    same,
    wish,
)
from .totals import Inside


def integral_value(scope: Scope, integral: Term) -> Poly | None:
    """A closed form, or one in simpler integrals, or at least the integral itself if it exists."""
    return _simpler(scope, integral) or (Poly.atom(integral) if is_integrable(scope, integral) else None)


@remembered
def _simpler(scope: Scope, integral: Term) -> Poly | None:
    low, high = integral.args[1:3]
    if not holds(scope, proper := normal(in_order("lt", low, high))):
        if not holds(scope, negate(proper)):
            wish(scope, proper)
            return None
        nowhere = Inside(scope, integral)
        nowhere.here.follows(same(nowhere.body), nowhere.here.given, negate(proper))
        return nowhere.from_parts([])
    inside = Inside(scope, integral)
    simpler = inside.plainer()
    if simpler.term is not inside.body.term:
        return inside.from_parts([(UNIT, simpler)])
    for way in (
        across_kinks,
        by_euler,
        _by_tables,
        Inside.by_linearity,
        _by_parts,
        by_logarithm,
        by_inverting,
        _by_sympy,
    ):
        if (value := way(inside)) is not None or scope.knows(negate(exists(integral))):
            return value
    return None


def _is_primitive(inside: Inside, function: Poly) -> bool:
    """Make known that the integrand is its derivative throughout."""
    scope, x = inside.scope, inside.x
    for atom in (a for a in parts(function.term) if a.op == "inv" and x not in a.free):
        if not nonzero(scope, decode(atom.args[0])):
            wish(scope, same(decode(atom.args[0])))
            return False
    try:
        rate, smooth = differentiated(function.term, x)
    except Rejected:
        return False
    fine = conjoin([normal(smooth), same(decode(rate), inside.body)])
    return (
        holds(inside.here, normal(smooth))
        and equal(inside.here, decode(rate), inside.body)
        and inside.everywhere(fine)
    )


def suggested_primitive(inside: Inside) -> Poly | None:
    found = primitive(inside.body, inside.x)
    return found and resolved(inside.here, found, inside.x)


def by_primitive(inside: Inside, function: Poly | None) -> Poly | None:
    """Where the function is unbounded, this makes it known that the integral does not exist."""
    if function is None or not _is_primitive(inside, function):
        return None
    scope, facts, values = inside.scope, [], []
    args = inside.written(inside.body), function.term
    for finder in end_finders(inside):
        if (value := finder.value(function)) is not None and not growth(value):
            facts.append(finder.tends(function, value))
            values.append(decode(value))
        elif value is not None and finder.has_none(function, value):
            by_axiom(scope, negate(exists(inside.total)), "fundamental_theorem", *args)
            return None
    if len(values) < 2 or not (
        scope.knows(exists(inside.total))
        or inside.keeps_sign(0)
        or is_integrable(scope, inside.total)
        or inside.keeps_sign()
    ):
        return None
    change = values[1] - values[0]
    if not by_axiom(scope, has(inside.total, change), "fundamental_theorem", *args, using=tuple(facts)):
        return None
    return inside.settle(change, has(inside.total, change))


def _by_tables(inside: Inside) -> Poly | None:
    return by_primitive(inside, suggested_primitive(inside))


def _by_sympy(inside: Inside) -> Poly | None:
    is_worth_it = ATTEMPT.of(inside.scope.session).effort > 2 and is_concrete(inside.body, inside.x)
    if not is_worth_it or pieces(inside.body, inside.x) or suggested_primitive(inside):
        return None
    return by_primitive(inside, sympys_primitive(inside.body, inside.x))


def _by_parts(inside: Inside) -> Poly | None:
    """Take the derivative off an arbitrary function that a known one multiplies."""
    x, body = inside.x, inside.body
    for atom in (a for a in body.atoms if a.op == "derivative" and len(body.terms) == 1):
        factor, function = over(body, Poly.atom(atom)), primitive(Poly.atom(atom), x)
        if function is not None and x in factor.term.free and is_concrete(factor, x):
            rest = slope(factor, x) * function
            whole = Inside(inside.scope, inside.of(body + rest))
            if (value := by_primitive(whole, factor * function)) is not None:
                return inside.from_parts([(UNIT, whole.body), (-UNIT, rest)], {whole.total: value})
    return None

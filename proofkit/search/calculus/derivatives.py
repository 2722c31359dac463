"""Limits and derivatives as the goal states them: their values, or that they have none."""

from __future__ import annotations

from flint import fmpq

from ...errors import Rejected
from ...kernel.axioms.improper import in_order
from ...kernel.axioms.limits import BELOW, difference_quotient_of, differentiated
from ...kernel.logic import negate
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.kinds import KINDS
from ...terms.kinds.row import NUMBER
from ...terms.term import FALSE, INFINITY, ONE, PI, TRUE, ZERO, Term, node, substitute, subterms
from ..algebra import atoms, literals
from ..analysis.expressions import call, parts
from ..scope import Scope
from .approach import growth
from .identities import equal
from .limits import Finder, towards
from .pieces import border, is_unknown, pieces, resolved, zeros
from .reasoning import by_axiom, decided_sign, exists, has, holds, nonzero, put_in, remembered, same, signed


def _sides(scope: Scope, binder: Term) -> list[Finder]:
    """One for each side, if it is approached from both."""
    _, target, side, _ = binder.args
    return (
        [towards(scope, target, own) for own in (BELOW, ONE)]
        if target.type == NUMBER and side is ZERO
        else []
    )


def _found(finder: Finder, limit: Term) -> tuple[Poly, Term | None]:
    body = finder.of(limit.args[3], limit.args[0])
    return body, finder.value(body)


@remembered
def limit_value(scope: Scope, limit: Term) -> Poly | None:
    value = _found(towards(scope, *limit.args[1:3]), limit)[1]
    if value is not None:
        return None if growth(value) else decode(value)
    facts, values = [], []
    for finder in _sides(scope, limit):
        body, value = _found(finder, limit)
        if value is None or growth(value):
            return None
        facts.append(finder.tends(body, value))
        values.append(decode(value))
    if not values or not equal(scope, *values):
        return None
    return (
        values[1]
        if by_axiom(scope, has(limit, values[1]), "both_sides", limit, using=(*facts, same(*values)))
        else None
    )


def _oscillates(finder: Finder, body: Poly) -> bool:
    """Along the crests and the zeros of a sine or a cosine in it, it tends to two values."""
    limit = polynomial(finder.limit(body)).term
    denied = finder.scope.assuming(exists(limit))
    count = towards(denied, INFINITY, ZERO)
    for wave in (a for a in parts(body.term) if a.op in ("sin", "cos") and finder.x in a.free):
        if (end := finder.value(angle := decode(wave.args[0]))) is None or not growth(end):
            continue
        turns, found = signed(call("floor", Poly.atom(count.x)), growth(end)), []
        for phase in (0, 1):
            crest = Poly.atom(PI) * (turns + turns + Poly.constant(fmpq(phase, 2)))
            for place in zeros(angle - crest, finder.x):
                own, passes = put_in(body, finder.x, place), normal(finder.way.passes(place.term))
                if count.value(place) is finder.way.target and (passes is TRUE or _in_the_end(count, passes)):
                    count.conclude(own, limit, "limit_composition", count.limit(place), limit, limit)
                    value = count.value(own)
                    if value is not None and not growth(value):
                        found += [count.tends(own, limit), count.tends(own, value)]
                    elif value is not None and count.has_none(own, value):
                        found += [count.tends(own, limit), negate(exists(count.limit(own)))]
        if all(map(denied.knows, found)) and denied.follows(FALSE, *found):
            return finder.scope.knows(denied.discharge(FALSE))
    return False


def has_no_limit(scope: Scope, limit: Term) -> bool:
    goal, sides = negate(exists(limit)), _sides(scope, limit)
    facts, values = [], []
    for finder in sides or [towards(scope, *limit.args[1:3])]:
        body, value = _found(finder, limit)
        if value is not None and growth(value):
            return finder.has_none(body, value) and by_axiom(scope, goal, "both_sides", limit)
        if value is not None:
            facts.append(finder.tends(body, value))
            values.append(decode(value))
        elif _oscillates(finder, body):
            return by_axiom(scope, goal, "both_sides", limit)
    if len(values) < 2 or not nonzero(scope, values[0] - values[1]):
        return False
    return by_axiom(scope, goal, "both_sides", limit, using=(*facts, negate(same(*values))))


def _in_the_end(finder: Finder, formula: Term) -> bool:
    if formula.op == "and":
        return all(_in_the_end(finder, part) for part in formula.args) and finder.eventually(formula)
    for test in sorted(literals(formula), key=lambda test: test.op == "eq"):
        if (
            finder.x in test.free
            and not any(KINDS[a.op].opaque and not is_unknown(a) for a in atoms(test))
            and not finder.here.prove(formula, 0)
        ):
            (finder.nonzero if test.op == "ne" else finder.sign)(decode(test.args[0]))
    return holds(finder.here, formula) and finder.eventually(formula)


def holds_in_the_end(scope: Scope, test: Term) -> bool:
    """For an `eventually` term."""
    x, target, side, formula = test.args
    goal, finder = same(Poly.atom(test), UNIT), towards(scope, target, side)
    formula = normal(substitute(formula, {x: finder.x}))
    if _in_the_end(finder, formula):
        return True
    sides = _sides(scope, test)
    return (
        bool(sides)
        and all(_in_the_end(s, formula) for s in sides)
        and by_axiom(scope, goal, "both_sides", test)
    )


def fails_in_the_end(scope: Scope, test: Term) -> bool:
    """On one side at least, the opposite holds in the end."""
    x, target, side, formula = test.args
    denied = scope.assuming(claim := same(Poly.atom(test), UNIT))
    for finder in _sides(denied, test) or [towards(denied, target, side)]:
        own = normal(substitute(formula, {x: finder.x}))
        if by_axiom(denied, finder.in_the_end(own), "both_sides", test) and _in_the_end(finder, negate(own)):
            finder.assume(own)
            if finder.here.follows(FALSE, own, negate(own)) and finder.eventually(FALSE):
                return scope.follows(negate(claim), denied.discharge(FALSE))
    return False


def _by_form(scope: Scope, derivative: Term) -> Poly | None:
    x, point, body = derivative.args
    try:
        rate, smooth = (substitute(part, {x: point}) for part in differentiated(body, x))
    except Rejected:
        return None
    if polynomial(rate).term is derivative:
        return None
    if holds(scope, normal(smooth)) and by_axiom(
        scope, has(derivative, polynomial(rate)), "derivative_by_form", derivative
    ):
        return polynomial(rate)
    return None


def _of_area(scope: Scope, derivative: Term) -> Poly | None:
    """Of an integral by its upper end."""
    x, point, area = derivative.args
    if area.op != "integral" or area.args[2] is not x or x in area.args[1].free | area.args[3].free:
        return None
    t, low, _, body = area.args
    height, finder = put_in(decode(body), t, decode(point)), towards(scope, point, ZERO)
    longer = polynomial(node("integral", t, low, (decode(point) + UNIT).term, body)).term
    if not (holds(scope, normal(in_order("lt", low, point))) and holds(scope, exists(longer))):
        return None
    own = finder.of(body, t)
    if (value := finder.value(own)) is None or growth(value) or not equal(scope, decode(value), height):
        return None
    known = finder.tends(own, value), same(decode(value), height)
    return (
        height
        if by_axiom(scope, has(derivative, height), "accumulation", longer, point, using=known)
        else None
    )


@remembered
def derivative_value(scope: Scope, derivative: Term) -> Poly | None:
    x, point, body = derivative.args
    is_along_line = any(part.op == "array" and x in part.free for part in subterms(body))  # for `search.maps`
    if is_unknown(derivative) or is_along_line:
        return None
    if (found := _of_area(scope, derivative) or _by_form(scope, derivative)) is not None:
        return found
    for atom in pieces(decode(body), x):
        gap = resolved(scope, put_in(border(atom), x, decode(point)), None)
        if not (scope.prove(same(gap), 0) or decided_sign(scope, gap)):
            return None
    limit = polynomial(difference_quotient_of(derivative)).term
    if (value := limit_value(scope, limit)) is None:
        return None
    is_known = by_axiom(
        scope, has(derivative, value), "difference_quotient", derivative, using=(has(limit, value),)
    )
    return value if is_known else None


def has_no_derivative(scope: Scope, derivative: Term) -> bool:
    limit = polynomial(difference_quotient_of(derivative)).term
    return has_no_limit(scope, limit) and by_axiom(
        scope, negate(exists(derivative)), "difference_quotient", derivative, using=(negate(exists(limit)),)
    )

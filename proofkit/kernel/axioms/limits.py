"""The axiom schemas for limits and derivatives.

Most take a `limit` term, which also says in which variable the other arguments are terms.
"""

from __future__ import annotations

from typing import NamedTuple

from ...errors import require
from ...terms.kinds.row import NUMBER
from ...terms.term import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    Term,
    conjunction,
    implication,
    node,
    num,
    substitute,
)
from ...terms.text import fill, template
from ..calculus import regular, slope
from ..definedness import existence
from ..normal import polynomial

BELOW = num(-1)

# What a function tends to as its argument tends to an end of its domain.
ASYMPTOTES = {
    ("exp", MINUS_INFINITY): ZERO,
    ("exp", INFINITY): INFINITY,
    ("log", ZERO): MINUS_INFINITY,
    ("log", INFINITY): INFINITY,
    ("atan", MINUS_INFINITY): template("-pi/2"),
    ("atan", INFINITY): template("pi/2"),
    ("erf", MINUS_INFINITY): num(-1),
    ("erf", INFINITY): ONE,
}


def has_value(binder: Term, value: Term) -> Term:
    return node("and", existence(binder), node("eq", binder, value))


def alike(first: Term, second: Term, rest: Term = ZERO) -> Term:
    """Both exist or neither does, and if they do, then the first is the second and the rest."""
    same = node("eq", existence(first).args[0], existence(second).args[0])
    return node("and", same, implication(existence(first), node("eq", first, node("add", second, rest))))


class Way(NamedTuple):
    """A variable on its way to a target."""

    x: Term
    target: Term
    side: Term

    @staticmethod
    def of(term: Term, op: str = "limit") -> Way:
        require(term.op == op, f"expected the kind `{op}`")
        return Way(*term.args[:3])

    def require_fixed(self, *terms: Term) -> None:
        require(all(self.x not in term.free for term in terms), "a constant mentions the variable")

    def passes(self, value: Term) -> Term:
        """That the value is on the right side of the target, and not the target itself."""
        if self.target.type != NUMBER:
            return TRUE
        return fill("x > y if z > 0 else x < y if z < 0 else x != y", value, self.target, self.side)

    def eventually(self, formula: Term) -> Term:
        return TRUE if formula is TRUE else node("eq", node("eventually", *self, formula), ONE)

    def tends(self, body: Term, value: Term) -> Term:
        """A term tends to ∞ if it is positive in the end, and its reciprocal tends to 0."""
        self.require_fixed(value)
        if value is MINUS_INFINITY:
            return self.tends(node("neg", body), INFINITY)
        if value is INFINITY:
            inverse = node("inv", polynomial(body).term)
            return node("and", self.eventually(node("gt", body, ZERO)), self.tends(inverse, ZERO))
        return has_value(node("limit", *self, body), value)


def differentiated(term: Term, x: Term) -> tuple[Term, Term]:
    """The derivative, and a condition under which it is that."""
    poly = polynomial(term)
    return slope(poly, x).term, conjunction(regular(poly, x))


def eventually(wanted: Term, *others: Term) -> Term:
    """What follows from formulas that hold in the end holds in the end, and so somewhere."""
    way, claim = Way.of(wanted, "eventually"), wanted.args[3]
    each = node("forall", way.x, implication(conjunction([way.passes(way.x), *others]), claim))
    return implication(
        conjunction([*map(way.eventually, others), each]),
        conjunction([node("eq", wanted, ONE), TRUE if way.x in claim.free else claim]),
    )


def both_sides(term: Term) -> Term:
    require(
        term.op in ("limit", "eventually") and term.args[2] is ZERO, "expected an approach from both sides"
    )
    below, above = (node(term.op, *term.args[:2], side, term.args[3]) for side in (BELOW, ONE))
    if term.op == "eventually":
        both, each = node("eq", term, ONE), node("and", node("eq", below, ONE), node("eq", above, ONE))
    else:
        both, each = (
            existence(term),
            node("and", existence(below), existence(above), node("eq", below, above)),
        )
    return node("and", implication(both, each), implication(each, node("and", both, node("eq", term, above))))


def limit_of_variable(limit: Term) -> Term:
    way = Way.of(limit)
    return way.tends(way.x, way.target)


def limit_bound(limit: Term, bound: Term) -> Term:
    """A strict bound on the limit holds of the term in the end."""
    way = Way.of(limit)
    way.require_fixed(bound)
    each = (
        implication(node(op, limit, bound), way.eventually(node(op, limit.args[3], bound)))
        for op in ("lt", "gt")
    )
    return implication(existence(limit), conjunction(each))


def limit_law(limit: Term, context: Term, *parts: Term) -> Term:
    """A continuous function of terms that converge. Each part is a hole in it, its term and its limit."""
    way, holes = Way.of(limit), parts[::3]
    is_real = all(hole.op == "var" and hole.data[1:3] == (False, ()) for hole in holes)
    require(is_real and len(set(holes)) * 3 == len(parts), "expected distinct real variables")
    require(way.x not in context.free.difference(holes), "the function mentions the variable")
    terms, values = (dict(zip(holes, parts[n::3], strict=True)) for n in (1, 2))
    continuous, smooth = regular(polynomial(context), *holes)
    stays = node("or", substitute(smooth, values), way.eventually(substitute(continuous, terms)))
    premises = [
        *(way.tends(terms[hole], values[hole]) for hole in holes),
        substitute(continuous, values),
        stays,
    ]
    return implication(
        conjunction(premises), way.tends(substitute(context, terms), substitute(context, values))
    )


def squeeze(limit: Term, first: Term, second: Term, value: Term) -> Term:
    way, body = Way.of(limit), limit.args[3]
    between = way.eventually(fill("y <= x <= z or z <= x <= y", body, first, second))
    premises = [way.tends(first, value), way.tends(second, value), between]
    return implication(conjunction(premises), way.tends(body, value))


def outgrows(limit: Term, smaller: Term, factor: Term, offset: Term) -> Term:
    way, body = Way.of(limit), limit.args[3]
    way.require_fixed(factor, offset)
    above = way.eventually(node("ge", body, fill("y*x + z", smaller, factor, offset)))
    premises = [node("gt", factor, ZERO), way.tends(smaller, INFINITY), above]
    return implication(conjunction(premises), way.tends(body, INFINITY))


def asymptote(limit: Term, end: Term) -> Term:
    way, body = Way.of(limit), limit.args[3]
    require((body.op, end) in ASYMPTOTES, "expected a function and an end of its domain")
    inside = way.eventually(node("gt", body.args[0], ZERO)) if end is ZERO else TRUE
    premise = conjunction([way.tends(body.args[0], end), inside])
    return implication(premise, way.tends(body, ASYMPTOTES[body.op, end]))


def limit_composition(limit: Term, outer: Term, value: Term) -> Term:
    """The term of `limit` takes the place of the variable of `outer`, whose term tends to the value."""
    way, inner, other = Way.of(limit), limit.args[3], Way.of(outer)
    way.require_fixed(outer)
    premises = [
        other.tends(outer.args[3], value),
        way.tends(inner, other.target),
        way.eventually(other.passes(inner)),
    ]
    return implication(conjunction(premises), way.tends(substitute(outer.args[3], {other.x: inner}), value))


def lhopital(limit: Term, bottom: Term, value: Term) -> Term:
    """For the quotient of the term of `limit` by `bottom`."""
    way, top = Way.of(limit), limit.args[3]
    (rise, smooth_top), (run, smooth_bottom) = (differentiated(part, way.x) for part in (top, bottom))
    vanish = node("and", way.tends(top, ZERO), way.tends(bottom, ZERO))
    premises = [
        node("or", vanish, way.tends(bottom, INFINITY)),
        way.eventually(conjunction([smooth_top, smooth_bottom, node("ne", run, ZERO)])),
        way.tends(node("div", rise, run), value),
    ]
    return implication(conjunction(premises), way.tends(node("div", top, bottom), value))


def difference_quotient_of(derivative: Term) -> Term:
    require(derivative.op == "derivative", "expected a derivative")
    x, point, body = derivative.args
    rise = node("sub", body, substitute(body, {x: point}))
    return node("limit", x, point, ZERO, node("div", rise, node("sub", x, point)))


def difference_quotient(derivative: Term) -> Term:
    return alike(derivative, difference_quotient_of(derivative))


def derivative_by_form(derivative: Term) -> Term:
    require(derivative.op == "derivative", "expected a derivative")
    x, point, body = derivative.args
    value, smooth = (substitute(part, {x: point}) for part in differentiated(body, x))
    return implication(smooth, has_value(derivative, value))


SCHEMAS = (
    eventually,
    both_sides,
    limit_of_variable,
    limit_bound,
    limit_law,
    squeeze,
    outgrows,
    asymptote,
    limit_composition,
    lhopital,
    difference_quotient,
    derivative_by_form,
)

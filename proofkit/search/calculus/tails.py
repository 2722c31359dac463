"""Shifts a series, and takes off its first terms."""

from __future__ import annotations

from ...kernel.logic import conjoin
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import INFINITY, TRUE, Term, fresh, node, substitute, whole
from ..analysis.expressions import call, parts
from ..scope import Scope
from .pieces import border, pieces, zeros
from .reasoning import (
    NOTHING,
    REAL,
    at_least,
    by_axiom,
    evaluate,
    exists,
    has,
    holds,
    positive,
    put_in,
    same,
    wish,
)
from .totals import Inside, canonical_total


def _link(scope: Scope, series: Term, other: Term, rest: Poly, name: str, argument: Poly) -> Poly | None:
    """The series as another and a rest, by an axiom that makes either exist if the other does."""
    if not (scope.knows(exists(series)) or scope.knows(exists(other)) or evaluate(scope, other)):
        return None
    value = Poly.atom(other) + rest
    return (
        value
        if by_axiom(scope, conjoin([exists(other), has(series, value)]), name, series, argument.term)
        else None
    )


def shifted(scope: Scope, series: Term, offset: Poly) -> Poly | None:
    """The same series, with k + offset in place of its index k."""
    k, start, body = series.args
    moved = put_in(decode(body), k, Poly.atom(k) + offset)
    other = canonical_total(node("series", k, (decode(start) - offset).term, moved.term))
    return _link(scope, series, other, NOTHING, "series_shift", offset) if offset.terms else Poly.atom(series)


def tail(scope: Scope, series: Term, middle: Poly) -> Poly | None:
    """The series as its terms before the middle, and the series of the others."""
    k, start, body = series.args
    if middle.term is start:
        return Poly.atom(series)
    if not holds(scope, conjoin([at_least(middle, decode(start)), normal(whole(middle.term))])):
        return None
    head = polynomial(node("sum", k, start, middle.term, TRUE, body))
    return _link(
        scope, series, canonical_total(node("series", k, middle.term, body)), head, "series_tail", middle
    )


def series_in(poly: Poly) -> Term:
    """The series among the terms that `shifted` or `tail` gives."""
    return next(atom for atom in poly.atoms if atom.op == "series")


def from_moved(inside: Inside, moved: Poly | None) -> Poly | None:
    if moved is None or (value := evaluate(inside.scope, other := series_in(moved))) is None:
        return None
    facts = same(Poly.atom(inside.total), moved), same(Poly.atom(other), value)
    return inside.settle(moved - Poly.atom(other) + value, *facts)


def past_kinks(inside: Inside) -> Poly | None:
    start = decode(inside.total.args[1])
    for point in (p for atom in pieces(inside.body, inside.x) for p in zeros(border(atom), inside.x)):
        for middle in (call("floor", point), call("floor", point) + UNIT):
            if holds(inside.scope, positive(middle - start)):
                return from_moved(inside, tail(inside.scope, inside.total, middle))
            if not holds(inside.scope, at_least(start, middle)):
                wish(inside.scope, positive(middle - start))
                return None
    return None


def index_offset(total: Term) -> Poly:
    """The shift after which its first unknown sequence is read at the index itself."""
    k = total.args[0]
    places = (
        decode(a.args[1])
        for a in parts(total.args[-1])
        if a.op == "apply" and k in a.free and len(a.args) > 1
    )
    offsets = [Poly.atom(k) - place for place in places if k not in (Poly.atom(k) - place).term.free]
    return max(offsets, key=lambda offset: offset.offset, default=NOTHING)


def as_area(total: Term) -> Term:
    """The integral of the step function that a series or a plain finite sum is."""
    k, low, body = *total.args[:2], total.args[-1]
    x, high = fresh(REAL, total.free), INFINITY if total.op == "series" else total.args[2]
    return canonical_total(node("integral", x, low, high, substitute(body, {k: node("floor", x)})))

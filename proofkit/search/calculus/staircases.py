"""Compares sums and series with integrals, as the areas under their steps."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.logic import literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import TRUE, Term, node, substitute
from ..arithmetic.equations import Rewriting
from ..axioms import use
from ..scope import Scope
from .alignment import totals_in
from .minorants import (
    compared,
    is_above,
    is_so,
    total_of,
)
from .pieces import is_concrete
from .reasoning import NOTHING, at_least, by_axiom, has, put_in, same
from .tails import as_area, series_in, shifted, tail
from .totals import Inside

PEELED = (-1, 0, 3, 20)  # terms of a series that are added up before the rest is compared with an integral


def as_integral(scope: Scope, rewriting: Rewriting, total: Term, low: Poly) -> bool:
    """Put the integral of a step function from `low` on in place of a series or a sum."""
    k, start = total.args[:2]
    offset = decode(start) - low
    if total.op == "series":
        moved = shifted(scope, total, offset)
        own = None if moved is None else series_in(moved)
    else:
        body = substitute(total.args[4], {k: node("add", k, offset.term)})
        own = node("sum", k, low.term, (decode(total.args[2]) - offset).term, TRUE, body)
        moved = polynomial(own) if use(scope, 0, "shift", total, (-offset).term) is not None else None
    if moved is None or own is None:
        return False
    steps = as_area(own)
    is_area = by_axiom(scope, has(steps, moved), "staircase", own)
    return is_area and rewriting.put(
        total, Poly.atom(steps), has(steps, moved), same(Poly.atom(total), moved)
    )


def against_integral(scope: Scope, goal: Term, effort: int) -> bool:
    """Compare a sum or a series with an integral, as the area under its steps."""
    poly = side(goal)
    areas = [atom for atom in poly.atoms if atom.op == "integral" and atom.args[1].type == NUMBER]
    sums = [atom for atom in poly.atoms if atom.op == "series" or (atom.op == "sum" and atom.args[3] is TRUE)]
    if len(areas) != 1 or len(sums) != 1 or (sums[0].op == "series") == (areas[0].args[2].type == NUMBER):
        return False
    for rewriting, total in _peeled(scope, poly, sums[0], areas[0]):
        if as_integral(scope, rewriting, total, decode(areas[0].args[1])) and rewriting.proves(goal, effort):
            return True
    return False


def _peeled(scope: Scope, poly: Poly, total: Term, integral: Term) -> Iterator[tuple[Rewriting, Term]]:
    """The sum, as long as the integral's range: as it is, or without its first or last term."""
    k, start = total.args[:2]
    if total.op == "series":
        yield Rewriting(scope, poly), total
        if (parts := tail(scope, total, decode(start) + UNIT)) and (rewriting := Rewriting(scope, poly)).put(
            total, parts
        ):
            yield rewriting, series_in(parts)
        return
    surplus = decode(total.args[2]) - decode(start) - decode(integral.args[2]) + decode(integral.args[1])
    if not surplus.terms:
        yield Rewriting(scope, poly), total
    for middle in (decode(start) + UNIT, decode(total.args[2]) - UNIT) if surplus.term is UNIT.term else ():
        if (fact := use(scope, 1, "split", total, middle.term)) is not None:
            halves = [
                polynomial(node("sum", k, *ends, *total.args[3:]))
                for ends in ((start, middle.term), (middle.term, total.args[2]))
            ]
            if (rewriting := Rewriting(scope, poly)).put(total, Poly.total(halves), fact):
                yield from ((rewriting, half.term) for half in halves if half.term.op == "sum")


def by_area_of_tail(scope: Scope, goal: Term, inside: Inside, rest: Poly, effort: int) -> bool:
    """A series of known terms is no less than some of them and the integral of the others."""
    k, start, link = inside.x, decode(inside.total.args[1]), same(Poly.atom(inside.total), side(goal) - rest)
    if inside.total.op != "series" or not is_concrete(inside.body, k):
        return False
    is_negative = not inside.here.prove(at_least(inside.body), 1)
    for count in PEELED[1 - is_negative : 2 + effort]:
        low = start + Poly.constant(count)
        if (parts := tail(scope, inside.total, low + Poly.constant(is_negative))) is None:
            return False
        rewriting = Rewriting(scope, parts)
        if not as_integral(scope, rewriting, series_in(parts), low):
            return False
        steps = Inside(scope, next(atom for atom in rewriting.poly.atoms if atom.op == "integral"))
        curve = put_in(inside.body, k, Poly.atom(steps.x))
        if (value := total_of(steps, curve, None)) is None or totals_in(value):
            curve = value = NOTHING
        easier = literal(goal.op, rest + rewriting.poly - Poly.atom(steps.total) + value)
        if scope.plausible(easier) and is_above(steps, curve, "ge", effort) and is_so(scope, easier, effort):
            facts = same(Poly.atom(inside.total), parts), *rewriting.evidence
            return scope.follows(goal, link, easier, *facts, *compared(steps, curve, value, "ge"))
    return False

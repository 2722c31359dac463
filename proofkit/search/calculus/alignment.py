"""Brings the integrals or series of a goal to one range, and adds them up."""

from __future__ import annotations

from ...kernel.poly import UNIT, Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import Term
from ..algebra import coefficients
from ..analysis.expressions import call, parts
from ..arithmetic.equations import Rewriting
from ..scope import Scope
from .identities import PLAIN, rewritten
from .intervals import along, split
from .primitives import in_powers, over
from .reasoning import same
from .tails import index_offset, shifted, tail
from .totals import TOTALS, Inside

MAX_STEPS = 12


def totals_in(poly: Poly) -> list[Term]:
    return [atom for atom in poly.atoms if atom.op in TOTALS]


def _unshifted(scope: Scope, total: Term, poly: Poly) -> Poly | None:
    """The same total, with its arbitrary function read at the variable itself."""
    if total.op == "series":
        return shifted(scope, total, index_offset(total))
    inside = Inside(scope, total)
    places = [decode(a.args[1]) for a in parts(inside.body.term) if a.op == "apply" and inside.x in a.free]
    line = in_powers(places[0], inside.x) if len({place.term for place in places}) == 1 else None
    if line is None or len(line) != 2 or places[0].term is inside.x:
        return None
    changed = along(inside, over(-line[0], line[1]), call("inv", line[1]))
    if changed is None:
        return None
    there = Inside(scope, changed)
    plain = rewritten(there.here, there.body, PLAIN)
    value = Poly.atom(there.of(plain))
    links = (same(Poly.atom(changed), other) for other in (Poly.atom(total), value))
    is_same = there.combine(plain, [(UNIT, there.body)]) and scope.follows(
        same(Poly.atom(total), value), *links
    )
    return value if is_same else None


def _cut(scope: Scope, total: Term, poly: Poly) -> Poly | None:
    """The total in two parts, where another range in the polynomial ends inside its own."""
    kinds = ("integral",) if total.op == "integral" else ("series", "sum")
    others = (atom for atom in poly.atoms if atom.op in kinds and atom is not total)
    ends = {end for other in others for end in other.args[1 : 2 if other.op == "series" else 3]}
    for end in sorted(end for end in ends if end.type == NUMBER and end not in total.args[1:-1]):
        if total.op == "series":
            found = tail(scope, total, decode(end))
        else:
            found = (
                Poly.total(map(Poly.atom, halves)) if (halves := split(scope, total, decode(end))) else None
            )
        if found is not None:
            return found
    return None


def aligned(scope: Scope, poly: Poly) -> Rewriting:
    rewriting, seen = Rewriting(scope, poly), {poly.term}
    for _ in range(MAX_STEPS):
        own = totals_in(rewriting.poly)
        is_alone = len(own) + sum(atom.op == "sum" for atom in rewriting.poly.atoms) < 2
        moves = ((total, move(scope, total, rewriting.poly)) for move in (_unshifted, _cut) for total in own)
        if is_alone or not any(new and new.term is not old and rewriting.put(old, new) for old, new in moves):
            break
        if rewriting.poly.term in seen:
            break
        seen.add(rewriting.poly.term)
    return rewriting


def gathered(scope: Scope, poly: Poly, first: Term) -> tuple[Inside, Poly] | None:
    """One total for all those over the first one's range, and the rest, which together are the polynomial."""
    inside, terms, rest = Inside(scope, first), [], poly
    for total in (t for t in totals_in(poly) if t.op == first.op and t.args[1:-1] == first.args[1:-1]):
        rest, *weight = coefficients(rest, total)
        if len(weight) > 1 or (weight and totals_in(weight[0])):
            return None
        terms += [(w, inside.term_of(total)) for w in weight]
    body = Poly.total(weight * part for weight, part in terms)
    return (Inside(scope, inside.of(body)), rest) if inside.combine(body, terms) else None

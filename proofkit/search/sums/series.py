"""Closed forms for sums of a power of the index times a geometric term."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.logic import literal
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import Term, node, substitute
from ..algebra import coefficients
from ..scope import Scope
from .links import Link
from .ranges import telescoped
from .sums import INDEX, openings, total_of

MAX_DEGREE = 4


def _ratio(atom: Term) -> Poly | None:
    """What the atom is multiplied by from one index to the next."""
    if atom.op == "inv":
        inner = _ratio(atom.args[0])
        return None if inner is None else polynomial(node("inv", inner.term))
    if atom.op not in ("pow", "exp") or any(INDEX in base.free for base in atom.args[:-1]):
        return None
    parts = coefficients(decode(atom.args[-1]), INDEX)
    if len(parts) != 2 or any(INDEX in part.term.free for part in parts):
        return None
    return polynomial(node(atom.op, *atom.args[:-1], parts[1].term))


def links(scope: Scope, sums: list[Term]) -> Iterator[Link]:
    index = Poly.atom(INDEX)
    for limits, body in (opening for atom in sums for opening in openings(atom)[:1]):
        powers = dict(body.ordered[0][0]) if len(body.terms) == 1 else {}
        degree = powers.pop(INDEX, 0)
        ratios = [(_ratio(atom), power) for atom, power in powers.items()]
        if degree > MAX_DEGREE or not (degree or powers) or any(r is None for r, _ in ratios):
            continue
        ratio, geometric = Poly.product(r**n for r, n in ratios if r), Poly.monomial(powers.items())
        for power in range(degree + 1) if powers else range(2, degree + 2):
            height = index**power * geometric
            step = (index + UNIT) ** power * ratio * geometric - height
            low, high = (polynomial(substitute(height.term, {INDEX: limit})) for limit in limits)
            fact = literal("eq", polynomial(total_of(step, limits)) - high + low)
            yield Link(fact, partial(telescoped, scope, height, step, limits, 1))

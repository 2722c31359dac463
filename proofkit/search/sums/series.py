"""Closed forms for sums of a power of the index times a geometric term."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.logic import literal
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import ONE, Term, node, num, substitute
from ..algebra import coefficients
from ..scope import Scope
from .links import Link
from .ranges import telescoped
from .sums import INDEX, Limits, openings, total_of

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


def _falling(scope: Scope, body: Poly, limits: Limits) -> Iterator[Link]:
    """xⁱ·yⁿ⁻ⁱ has no ratio where y is 0, but (x - y) times it still telescopes."""
    powers = {coefficients(decode(a.args[1]), INDEX)[-1].term: a for a in body.atoms if a.op == "pow"}
    rising, falling = powers.get(ONE), powers.get(num(-1))
    if (
        rising is not None
        and falling is not None
        and (Poly.atom(rising) * Poly.atom(falling)).term is body.term
    ):
        step = (decode(rising.args[0]) - decode(falling.args[0])) * body
        height = Poly.atom(rising) * polynomial(
            node("pow", falling.args[0], node("add", falling.args[1], ONE))
        )
        if INDEX not in rising.args[0].free | falling.args[0].free:
            yield _link(scope, height, step, limits)


def _link(scope: Scope, height: Poly, step: Poly, limits: Limits) -> Link:
    low, high = (polynomial(substitute(height.term, {INDEX: limit})) for limit in limits)
    fact = literal("eq", polynomial(total_of(step, limits)) - high + low)
    return Link(fact, partial(telescoped, scope, height, step, limits, 1))


def links(scope: Scope, sums: list[Term]) -> Iterator[Link]:
    index = Poly.atom(INDEX)
    for limits, body in (opening for atom in sums for opening in openings(atom)[:1]):
        powers = dict(body.ordered[0][0]) if len(body.terms) == 1 else {}
        degree = powers.pop(INDEX, 0)
        if not degree:
            yield from _falling(scope, body, limits)
        ratios = [(_ratio(atom), power) for atom, power in powers.items()]
        if degree > MAX_DEGREE or not (degree or powers) or any(r is None for r, _ in ratios):
            continue
        ratio, geometric = Poly.product(r**n for r, n in ratios if r), Poly.monomial(powers.items())
        for power in range(degree + 1) if powers else range(2, degree + 2):
            height = index**power * geometric
            step = (index + UNIT) ** power * ratio * geometric - height
            yield _link(scope, height, step, limits)

"""Puts a rational function in place of each square root, where a goal is tight as its variables meet.

If u is the root's tangent there, the arithmetic and harmonic means of u and x/u enclose √x to fourth order.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from flint import fmpq

from ...kernel.calculus import slope
from ...kernel.certificate import Product
from ...kernel.logic import LITERALS, literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import Poly, decode
from ...terms.term import Term, conjuncts, num, substitute
from ..algebra import coefficients, factors, root_degree
from ..arithmetic.signs import Signed, sign
from ..lemmas import roots
from ..lemmas.argument import Lemma
from ..scope import Scope
from .expressions import is_algebraic

MAX_ROOTS = 6
MAX_BITS = 40  # of a radicand's value, which is factored


class Root(NamedTuple):
    atom: Term  # √x, or its reciprocal
    weight: Signed  # the size of its coefficient
    values: dict[str, Term]  # √x is close to √y·u

    def bound(self, choice: int) -> Lemma:
        below, above = roots.FOR_RECIPROCALS if self.atom.op == "inv" else roots.FOR_ROOTS
        options = below if self.weight.direction > 0 else above
        return options[min(choice, len(options) - 1)]


def _at(poly: Poly, value: Term) -> Poly:
    return polynomial(substitute(poly.term, dict.fromkeys(poly.term.free, value)))


def _centres(scope: Scope, goal: Term) -> Iterator[Term]:
    """The common values of the variables that a constraint allows, or else 1."""
    for fact in conjuncts(scope.chain[-1].given):
        if fact.op in LITERALS and fact.free == goal.free:
            x = min(goal.free)
            for factor, _ in factors(_at(side(fact), x).term)[1]:
                if factor.atoms == (x,) and len(line := coefficients(factor, x)) == 2 and factor.offset:
                    yield num(-line[0].offset / line[1].offset)
                    return
    yield num(1)


def _radicand(atom: Term) -> Term | None:
    root = atom.args[0] if atom.op == "inv" else atom
    return root.args[0] if root_degree(root) == 2 and root.free else None


def _tangent(radicand: Poly, centre: Term) -> dict[str, Term] | None:
    value = _at(radicand, centre)
    if not value.is_constant or value.offset <= 0 or value.offset.height_bits() > MAX_BITS:
        return None
    free_of_squares = prod(int(p) for p, n in (value.offset.p * value.offset.q).factor() if n % 2)
    square = value.offset / free_of_squares
    height = fmpq(square.p.isqrt(), square.q.isqrt())
    rise = Poly.total(
        _at(slope(radicand, x), centre) * (Poly.atom(x) - decode(centre)) for x in sorted(radicand.term.free)
    )
    line = Poly.constant(height) + rise.scaled(height / value.offset / 2)
    return {"x": radicand.term, "y": num(free_of_squares), "u": line.term}


def _by_bounds(scope: Scope, goal: Term, found: list[Root], choice: int, effort: int) -> bool:
    gaps = []
    for root in found:
        premise, bound = root.bound(choice).at(**root.values)
        lead = side(bound).terms.get(((root.atom, 1),)) if bound.op == "ge" else None
        if not (lead and scope.plausible(premise, thoroughly=True)):
            return False
        gaps.append(side(bound).scaled(1 / abs(lead)))
    rest = side(goal) - Poly.total(root.weight.poly * gap for root, gap in zip(found, gaps, strict=True))
    if not scope.plausible(rational := literal(goal.op, rest), thoroughly=True):
        return False
    if any(root.bound(choice).use(scope, 1, **root.values) is None for root in found):
        return False
    steps = (Product((Signed("ge", gap).factor, r.weight.factor)) for r, gap in zip(found, gaps, strict=True))
    return scope.prove(rational, effort) and scope.follows(goal, rational, *map(scope.derive, steps))


def by_rational_bounds(scope: Scope, goal: Term, effort: int) -> bool:
    poly = side(goal)
    radicands = {atom: decode(x) for atom in poly.atoms if (x := _radicand(atom)) is not None}
    is_plain = is_algebraic(goal) and not any(v.data.shape or v.data.integer for v in goal.free)
    if goal.op != "ge" or not is_plain or len(goal.free) < 2 or not 2 <= len(radicands) <= MAX_ROOTS:
        return False
    centre, found = next(_centres(scope, goal)), []
    for atom, radicand in radicands.items():
        _, weight, *higher = coefficients(poly, atom)
        if (
            higher
            or not radicands.keys().isdisjoint(weight.atoms)
            or any(a.op not in ("var", "inv") for a in radicand.atoms)
        ):
            return False
        if not (values := _tangent(radicand, centre)) or not (signed := sign(scope, weight)):
            return False
        found.append(Root(atom, signed, values))
    return any(_by_bounds(scope, goal, found, choice, effort - 1) for choice in range(2))

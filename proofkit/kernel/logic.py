"""Normal formulas: `and`, `or` and quantifiers over literals that compare a polynomial with 0."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from functools import cache

from flint import fmpq

from ..errors import Rejected
from ..terms.term import FALSE, TRUE, ZERO, Term, make, node
from .poly import UNIT, Poly, decode, is_integer

MAX_INDICATORS = 6  # a comparison of so few is replaced by its truth table

LITERALS = ("gt", "ge", "eq", "ne")
OPPOSITE = {"gt": "ge", "ge": "gt", "eq": "ne", "ne": "eq"}


def literal(op: str, poly: Poly) -> Term:
    """`poly op 0`, scaled canonically, and rounded if the polynomial takes whole values."""
    if op not in poly.literals:
        poly.literals[op] = _literal(op, poly)
    return poly.literals[op]


def _literal(op: str, poly: Poly) -> Term:
    if poly.is_constant:
        return TRUE if getattr(operator, op)(poly.offset, 0) else FALSE
    poly = poly.scaled((-1 if op in ("eq", "ne") and poly.leading < 0 else 1) / poly.content)
    if all(map(is_integer, poly.atoms)):
        offset = poly.offset
        if op in ("gt", "ge"):
            rounded = offset.floor() if op == "ge" else offset.ceil() - 1
            op, poly = "ge", poly + Poly.constant(fmpq(rounded) - offset)
        elif offset.q != 1:
            return FALSE if op == "eq" else TRUE
    return node(op, poly.term, ZERO)


@cache
def side(fact: Term) -> Poly:
    """The polynomial of a literal."""
    if fact.op not in LITERALS or fact.args[1] is not ZERO:
        raise Rejected("expected a polynomial compared with 0")
    return decode(fact.args[0])


def _join(op: str, parts: Iterable[Term], neutral: Term, absorbing: Term) -> Term:
    flat = {inner for part in parts for inner in (part.args if part.op == op else (part,))} - {neutral}
    if absorbing in flat:
        return absorbing
    return neutral if not flat else flat.pop() if len(flat) == 1 else make(op, tuple(sorted(flat)))


def conjoin(parts: Iterable[Term]) -> Term:
    return _join("and", parts, TRUE, FALSE)


def disjoin(parts: Iterable[Term]) -> Term:
    return _join("or", parts, FALSE, TRUE)


@cache
def negate(formula: Term) -> Term:
    match formula.op:
        case "true" | "false":
            return FALSE if formula is TRUE else TRUE
        case "and":
            return disjoin(map(negate, formula.args))
        case "or":
            return conjoin(map(negate, formula.args))
        case "forall" | "exists":
            return node(
                "exists" if formula.op == "forall" else "forall", formula.args[0], negate(formula.args[1])
            )
    poly = side(formula)
    return literal(OPPOSITE[formula.op], -poly)


def indicator(formula: Term) -> Poly:
    """1 where the formula holds, else 0. Of a formula and its negation, only one makes an atom."""
    if formula in (TRUE, FALSE):
        return Poly.constant(int(formula is TRUE))
    if formula.op == "and":
        return Poly.product(map(indicator, formula.args))
    atoms = side(formula).atoms if formula.op in LITERALS else ()
    if 0 < len(atoms) <= MAX_INDICATORS and all(atom.op == "indicator" for atom in atoms):
        first, terms = Poly.atom(atoms[0]), side(formula).terms.items()
        off = Poly({m: c for m, c in terms if atoms[0] not in dict(m)})
        on = Poly.total(Poly.monomial((f for f in m if f[0] is not atoms[0]), c) for m, c in terms)
        return first * indicator(literal(formula.op, on)) + (UNIT - first) * indicator(
            literal(formula.op, off)
        )
    if formula.op in ("or", "ne", "exists") or (formula.op in ("gt", "ge") and side(formula).leading < 0):
        return UNIT - indicator(negate(formula))
    return Poly.atom(node("indicator", formula))

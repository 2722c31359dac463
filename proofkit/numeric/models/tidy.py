"""Writes the body of a function as a person would: like terms collected, and no sign before a sign."""

from __future__ import annotations

from functools import cache, reduce

from ...kernel.poly import Poly
from ...terms.term import ZERO, Term, make, node, num
from ..unroll import folded

MAX_SIZE = 400


def _collected(term: Term, expands: bool) -> Poly:
    """Over the parts that are not arithmetic. Unless it `expands`, a power of a sum is one of them."""
    op, args = term.op, term.args
    if op == "num":
        return Poly.constant(term.data)
    if op in ("add", "sub", "mul", "neg"):
        left, right = _collected(args[0], expands), _collected(args[-1], expands)
        return (
            {"add": Poly.__add__, "sub": Poly.__sub__, "mul": Poly.__mul__}[op](left, right)
            if op != "neg"
            else -left
        )
    if op == "div" and (bottom := _collected(args[1], True)).is_constant and bottom.terms:
        return _collected(args[0], expands).scaled(1 / bottom.offset)
    if op == "pow" and args[1] is num(2):
        base = _collected(args[0], expands)
        if expands or len(base.terms) < 2:
            return base * base
    inner = tuple(map(tidy, args))
    found = inner[1] if op == "ite" and inner[1] is inner[2] else make(op, inner, term.data)
    return Poly.constant(found.data) if found.op == "num" else Poly.atom(found)


def _written(poly: Poly) -> Term:
    found = ZERO
    for monomial, c in sorted(poly.ordered, key=lambda row: row[1] < 0):
        factors = (folded("pow", atom, num(power)) for atom, power in monomial)
        product = reduce(
            lambda a, b: folded("mul", a, b), factors, num(c if found is ZERO and c != -1 else abs(c))
        )
        if found is ZERO:
            found = folded("neg", product) if c == -1 else product
        else:
            found = node("add" if c > 0 else "sub", found, product)
    return found


@cache
def tidy(term: Term) -> Term:
    if not term.args or term.size > MAX_SIZE * 10:
        return term
    if term.type != "number" or term.size > MAX_SIZE:
        return make(term.op, tuple(map(tidy, term.args)), term.data)
    return min(
        (_written(_collected(term, expands)) for expands in (False, True)), key=lambda found: found.size
    )

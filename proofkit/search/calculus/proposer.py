"""Asks sympy for an antiderivative that the tables lack."""

from __future__ import annotations

from functools import partial, reduce

from ...kernel.normal import polynomial
from ...kernel.poly import Poly, decode
from ...terms.kinds.functions import FUNCTIONS
from ...terms.term import ONE, ZERO, Term, node, num


def _written(term: Term) -> Term:
    """A normal form in plain arithmetic, which is what goes to sympy."""
    if term.op == "poly":
        rows = (
            reduce(
                partial(node, "mul"), (node("pow", _written(atom), num(n)) for atom, n in monomial), num(c)
            )
            for monomial, c in decode(term).ordered
        )
        return reduce(partial(node, "add"), rows, ZERO)
    if term.op == "inv":
        return node("div", ONE, _written(term.args[0]))
    return node(term.op, *map(_written, term.args)) if term.op in FUNCTIONS else term


def sympys_primitive(poly: Poly, x: Term) -> Poly | None:
    from ...read.script.suggest import Request, answer  # importing sympy takes longer than most proofs

    request = Request("integrate", [_written(poly.term), x], {"conds": "none"}, False, {}, frozenset({x}))
    found = answer(request).value
    return polynomial(found) if isinstance(found, Term) else None

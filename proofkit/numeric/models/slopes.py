"""Derivatives and kinks of unrolled terms."""

from __future__ import annotations

from functools import cache, reduce

from ...terms.evaluate import Unsure
from ...terms.kinds.functions import FUNCTIONS
from ...terms.term import ONE, TRUE, ZERO, Term, node, num
from ...terms.text import X, Y, template
from ..unroll import Unroller, compared, folded, joined

_KINKED = ("abs", "relu", "max", "min", "sign")


def put(term: Term, values: dict[Term, Term]) -> Term:
    """An unrolled term with unrolled values in it."""
    unroller = Unroller({})
    unroller.indices = values
    return unroller.number(term) if term.type == "number" else unroller.formula(term)


@cache
def slope(term: Term, x: Term) -> Term:
    """Right except at kinks."""
    if x not in term.free or term is x:
        return ONE if term is x else ZERO
    op, args = term.op, term.args
    if op == "ite":
        return node("ite", args[0], slope(args[1], x), slope(args[2], x))
    if op == "pow" and args[0].op == "relu" and args[1] is num(2):
        return folded("mul", folded("mul", args[1], args[0]), slope(args[0].args[0], x))
    slopes = [slope(arg, x) for arg in args]
    match op:
        case "add" | "sub" | "neg":
            return folded(op, *slopes)
        case "mul":
            return folded("add", folded("mul", slopes[0], args[1]), folded("mul", args[0], slopes[1]))
        case "div":
            return folded("div", folded("sub", slopes[0], folded("mul", term, slopes[1])), args[1])
        case "abs":
            return folded("mul", folded("sign", args[0]), slopes[0])
    row, at = FUNCTIONS.get(op), dict(zip((X, Y), args, strict=False))
    if row is None or not (row.derivative or row.unfold):
        raise Unsure
    if not row.derivative:
        return slope(put(template(row.meaning or ""), at), x)
    moving = ((text, inner) for text, inner in zip(row.derivative, slopes, strict=True) if inner is not ZERO)
    parts = (folded("mul", put(template(text), at), inner) for text, inner in moving)
    return reduce(lambda a, b: folded("add", a, b), parts, ZERO)


@cache
def off_kinks(term: Term, moving: frozenset[Term]) -> Term:
    """A formula that is enough for the term to be differentiable in these variables."""
    if term.free.isdisjoint(moving) or not term.args:
        return TRUE
    op, args = term.op, term.args
    if op == "pow" and args[0].op in ("relu", "abs") and args[1].op == "num" and args[1].data > 1:
        return off_kinks(args[0].args[0], moving)
    if op == "mul" and args[0].free.isdisjoint(moving):
        return joined("or", [off_kinks(args[1], moving), compared("eq", args[0], ZERO)])
    parts = [off_kinks(arg, moving) for arg in args]
    if op in (*_KINKED, "lt", "le", "eq", "ne"):
        parts.append(node("ne", args[0], args[1] if len(args) > 1 else ZERO))
    return joined("and", parts)

"""The axiom schemas of real analysis, and those that Arb confirms."""

from __future__ import annotations

from ...errors import Rejected, require
from ...terms.term import (
    ZERO,
    Term,
    between,
    conjunction,
    implication,
    is_formula,
    node,
    substitute,
)
from ..balls import is_computed
from ..calculus import regular, slope
from ..enclosure import on_box
from ..normal import polynomial


def mean_value(x: Term, rate: Term, low: Term, high: Term) -> Term:
    """For `rate` the formula f >= 0 or f > 0: if f' is so between the limits, then so is f(high) - f(low)."""
    if x.op != "var" or x.data.integer or x.data.shape or x in low.free | high.free:
        raise Rejected("expected a real variable that the limits do not mention")
    if rate.op not in ("gt", "ge") or rate.args[1] is not ZERO:
        raise Rejected("expected a term compared with 0")
    f = polynomial(rate.args[0])
    continuous, smooth = regular(f, x)
    inside = conjunction([continuous, smooth, node(rate.op, slope(f, x).term, ZERO)])
    premises = [
        node(rate.op, high, low),
        *(substitute(continuous, {x: end}) for end in (low, high)),
        node("forall", x, implication(between(x, low, high), inside)),
    ]
    return implication(
        conjunction(premises), node(rate.op, *(substitute(f.term, {x: e}) for e in (high, low)))
    )


def computed(formula: Term) -> Term:
    """A formula with no variables, which Arb confirms."""
    require(is_formula(formula) and is_computed(formula), "Arb does not confirm the formula")
    return formula


SCHEMAS = (mean_value, computed, on_box)

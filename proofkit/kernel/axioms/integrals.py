"""The axiom schemas for integrals.

In the total reading an integral is Lebesgue's over the open interval if that exists, and otherwise 0.
An integrand that has one is measurable. These schemas but `dominated` take only finite ends.
"""

from __future__ import annotations

from ...errors import Rejected, require
from ...terms.measurable import is_measurable, measurability
from ...terms.term import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    conjunction,
    fresh,
    implication,
    node,
    substitute,
    subterms,
    var,
)
from ..calculus import analytic
from ..definedness import existence, sufficient
from .series import term_of, throughout


def exists(integral: Term) -> Term:
    if integral.op != "integral":
        raise Rejected("expected an integral")
    if not is_measurable(integral.args[3]):
        raise Rejected("the integrand may not be measurable")
    return existence(integral)


def _up_to_ends(integral: Term, claim: Term) -> Term:
    x, low, high, _ = integral.args
    return node("forall", x, implication(node("and", node("le", low, x), node("le", x, high)), claim))


def integral_sign(integral: Term, constant: Term, *others: Term) -> Term:
    """For the terms c₁, ∫f₁, c₂, ∫f₂, ... over the interval of `integral`: compare the integrands."""
    require(integral.op == "integral", "expected an integral")
    x, low, high, _ = integral.args
    pointwise, total = constant, node("mul", constant, node("sub", high, low))
    needed = [node("le", low, high)]
    for weight, other in zip(others[::2], others[1::2], strict=True):
        needed.append(existence(other))
        pointwise = node("add", pointwise, node("mul", weight, term_of(integral, other)))
        total = node("add", total, node("mul", weight, other))
    if x in total.free:
        raise Rejected("a weight mentions the variable of integration")
    needed.append(throughout(integral, node("ge", pointwise, ZERO)))
    return implication(conjunction(needed), node("ge", total, ZERO))


def dominated(total: Term, other: Term) -> Term:
    """The comparison test, for an integral or a series."""
    require(total.op in ("integral", "series"), "expected an integral or a series")
    body = total.args[-1]
    measurable = measurability(body, frozenset(total.args[:1])) if total.op == "integral" else TRUE
    require(measurable is not FALSE, "the integrand may not be measurable")
    smaller = throughout(total, node("le", node("abs", body), node("abs", term_of(total, other))))
    return implication(conjunction([existence(other), measurable, smaller]), existence(total))


def continuous(integral: Term) -> Term:
    smooth = sufficient(analytic(integral.args[3], integral.args[0])[1])
    return implication(_up_to_ends(integral, smooth), exists(integral))


def _smooth_map(integral: Term, hole: Term, function: Term) -> tuple[Term, Term, Term]:
    """The function in the integral's variable, its derivative, and that it is analytic up to both ends."""
    if hole.op != "var" or hole.data.shape or integral.args[0] in function.free - {hole}:
        raise Rejected("expected a function of one variable")
    inner = substitute(function, {hole: integral.args[0]})
    slope, smooth = analytic(inner, integral.args[0])
    ordered = node("le", *integral.args[1:3])
    return inner, slope, node("and", ordered, _up_to_ends(integral, sufficient(smooth)))


def antiderivative(integral: Term, hole: Term, function: Term) -> Term:
    _, slope, smooth = _smooth_map(integral, hole, function)
    low, high = (substitute(function, {hole: end}) for end in integral.args[1:3])
    premise = node("and", smooth, throughout(integral, node("eq", slope, integral.args[3])))
    return implication(premise, node("and", exists(integral), node("eq", integral, node("sub", high, low))))


def substitution(integral: Term, hole: Term, function: Term, low: Term, high: Term) -> Term:
    """The integral after a change of variable by a function that rises over [low, high]."""
    y = fresh(var("y"), frozenset(subterms(integral, function, low, high)))
    inner, slope, smooth = _smooth_map(node("integral", y, low, high, ZERO), hole, function)
    changed = node(
        "integral", y, low, high, node("mul", substitute(integral.args[3], {integral.args[0]: inner}), slope)
    )
    ends = [
        node("eq", substitute(function, {hole: a}), b)
        for a, b in zip((low, high), integral.args[1:3], strict=True)
    ]
    premise = conjunction([smooth, throughout(changed, node("gt", slope, ZERO)), *ends])
    both = node("eq", exists(integral).args[0], exists(changed).args[0])
    return implication(premise, node("and", both, node("eq", integral, changed)))


SCHEMAS = (integral_sign, dominated, continuous, antiderivative, substitution)

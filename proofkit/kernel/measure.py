"""The axiom schemas for probabilities and integrals.

In the total reading a law is always some probability measure, and an integral is Lebesgue's over the
open interval if that exists, and otherwise 0.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from ..errors import Rejected
from ..terms.term import (
    ONE,
    TRUE,
    ZERO,
    Term,
    between,
    conjunction,
    entry,
    fresh,
    implication,
    in_range,
    node,
    num,
    substitute,
    subterms,
    var,
    whole,
)
from ..terms.values import new_index, new_indices
from .calculus import analytic
from .definedness import sufficient
from .poly import decode


def _require_measurable(x: Term, *bodies: Term) -> None:
    """Without quantifiers over the reals, every term is a Borel function of x."""
    if x.op != "var" or x.data.integer:
        raise Rejected("expected a real variable")
    for part in subterms(*bodies):
        uncountable = part.op in ("forall", "exists") and (
            not part.args[0].data.integer or part.args[0].data.shape
        )
        if uncountable and part.free:
            raise Rejected("a quantifier over numbers or arrays may not be measurable")


def _linear(total: Term, leaf: Callable[[Term], Term | None], fixed: frozenset[Term]) -> Term | None:
    """The term with one leaf replaced in each product, if it has any. No sum may bind a `fixed` variable."""
    if total.op == "sum":
        inner = None if total.args[0] in fixed else _linear(total.args[4], leaf, fixed)
        return None if inner is None else node("sum", *total.args[:4], inner)
    if total.op != "poly":
        return leaf(total)
    result, changed = ZERO, False
    for monomial, c in decode(total).terms.items():
        factors = [atom for atom, power in monomial for _ in range(power)]
        for position, factor in enumerate(factors):
            if (replaced := _linear(factor, leaf, fixed)) is not None:
                factors[position], changed = replaced, True
                break
        result = node("add", result, reduce(lambda a, b: node("mul", a, b), factors, num(c)))
    return result if changed else None


# Probabilities


def shape_of(law: Term) -> tuple[Term, ...]:
    if (law.op, len(law.args)) not in (("sphere", 1), ("iid", 2)):
        raise Rejected("expected a law")
    return (law.args[0], *(shape_of(law.args[1]) if law.op == "iid" else ()))


def _support(law: Term, x: Term, row: tuple[Term, ...] = ()) -> Term:
    size, i = law.args[0], new_index(law, x, *row)
    if law.op == "iid":
        return node("all", i, ZERO, size, TRUE, _support(law.args[1], x, (*row, i)))
    squares = node("sum", i, ZERO, size, TRUE, node("pow", entry(x, (*row, i)), num(2)))
    return implication(node("ge", size, ONE), node("eq", squares, ONE))


def _almost_surely(law: Term, x: Term, claim: Term) -> Term:
    if len(x.data.shape) != len(shape_of(law)):
        raise Rejected("the variable does not fit the law")
    return node("forall", x, implication(_support(law, x), claim))


def expectation(total: Term, law: Term) -> Term:
    """A combination of probabilities is the expectation of that combination of indicators."""
    x = fresh(var("ω", False, shape_of(law)), frozenset(subterms(total, law)))

    def leaf(term: Term) -> Term | None:
        if term.op != "prob" or term.args[1] is not law:
            return None
        _require_measurable(term.args[0], term.args[2])
        return node("indicator", substitute(term.args[2], {term.args[0]: x}))

    pointwise = _linear(total, leaf, law.free)
    if pointwise is None:
        raise Rejected("there is no probability under this law")
    return implication(_almost_surely(law, x, node("ge", pointwise, ZERO)), node("ge", total, ZERO))


def conditioning(chance: Term, row: Term, bound: Term, sign: Term) -> Term:
    """A bound on the chance over one row, whatever the other rows are, bounds the whole chance."""
    if (
        chance.op != "prob"
        or chance.args[1].op != "iid"
        or chance.args[0] in row.free | bound.free | sign.free
    ):
        raise Rejected("expected a probability over independent rows")
    x, law, event = chance.args
    _require_measurable(x, event)
    shape = shape_of(law)
    own = fresh(var("ω", False, shape[1:]), frozenset(subterms(chance, row)))
    indices = new_indices(len(shape), x, row, law)
    mixed = node("ite", node("eq", indices[0], row), entry(own, indices[1:]), entry(x, indices))
    for index, size in zip(reversed(indices), reversed(shape), strict=True):
        mixed = node("array", index, size, mixed)

    def bounded(p: Term) -> Term:
        return node("le", node("mul", sign, p), bound)

    given_others = _almost_surely(
        law, x, bounded(node("prob", own, law.args[1], substitute(event, {x: mixed})))
    )
    return implication(
        conjunction([whole(row), in_range(row, ZERO, shape[0]), given_others]), bounded(chance)
    )


# Integrals


def exists(integral: Term) -> Term:
    if integral.op != "integral" or integral.args[0].data.shape:
        raise Rejected("expected an integral")
    _require_measurable(integral.args[0], integral.args[3])
    return node("eq", node("integrable", *integral.args), ONE)


def _throughout(integral: Term, claim: Term, closed: bool = False) -> Term:
    x, low, high, _ = integral.args
    inside = node("and", node("le", low, x), node("le", x, high)) if closed else between(x, low, high)
    return node("forall", x, implication(inside, claim))


def _at(integral: Term, other: Term) -> Term:
    """The other integrand, in this integral's variable."""
    if other.args[1:3] != integral.args[1:3] or integral.args[0] in other.free:
        raise Rejected("expected two integrals over one interval")
    return substitute(other.args[3], {other.args[0]: integral.args[0]})


def integral_sign(integral: Term, constant: Term, *others: Term) -> Term:
    """For the terms c₁, ∫f₁, c₂, ∫f₂, ... over the interval of `integral`: compare the integrands."""
    x, low, high, _ = integral.args
    pointwise, total = constant, node("mul", constant, node("sub", high, low))
    needed = [node("le", low, high)]
    for weight, other in zip(others[::2], others[1::2], strict=True):
        needed.append(exists(other))
        pointwise = node("add", pointwise, node("mul", weight, _at(integral, other)))
        total = node("add", total, node("mul", weight, other))
    exists(integral)
    if x in total.free:
        raise Rejected("a weight mentions the variable of integration")
    needed.append(_throughout(integral, node("ge", pointwise, ZERO)))
    return implication(conjunction(needed), node("ge", total, ZERO))


def dominated(integral: Term, other: Term) -> Term:
    smaller = node("le", node("abs", integral.args[3]), node("abs", _at(integral, other)))
    return implication(node("and", exists(other), _throughout(integral, smaller)), exists(integral))


def continuous(integral: Term) -> Term:
    smooth = sufficient(analytic(integral.args[3], integral.args[0])[1])
    return implication(_throughout(integral, smooth, closed=True), exists(integral))


def _smooth_map(integral: Term, hole: Term, function: Term) -> tuple[Term, Term, Term]:
    """The function in the integral's variable, its derivative, and that it is analytic up to both ends."""
    if hole.op != "var" or hole.data.shape or integral.args[0] in function.free - {hole}:
        raise Rejected("expected a function of one variable")
    inner = substitute(function, {hole: integral.args[0]})
    slope, smooth = analytic(inner, integral.args[0])
    ordered = node("le", *integral.args[1:3])
    return inner, slope, node("and", ordered, _throughout(integral, sufficient(smooth), closed=True))


def antiderivative(integral: Term, hole: Term, function: Term) -> Term:
    _, slope, smooth = _smooth_map(integral, hole, function)
    low, high = (substitute(function, {hole: end}) for end in integral.args[1:3])
    premise = node("and", smooth, _throughout(integral, node("eq", slope, integral.args[3])))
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
    premise = conjunction([smooth, _throughout(changed, node("gt", slope, ZERO)), *ends])
    both = node("eq", exists(integral).args[0], exists(changed).args[0])
    return implication(premise, node("and", both, node("eq", integral, changed)))


SCHEMAS: tuple[Callable[..., Term], ...] = (
    expectation,
    conditioning,
    integral_sign,
    dominated,
    continuous,
    antiderivative,
    substitution,
)

"""Where statements about random variables are defined. A random term need be so only almost surely."""

from __future__ import annotations

from collections.abc import Callable

from ...terms.kinds.chance import ON_THE_SPACE
from ...terms.measurable import is_finite, measurability, plainly_has_mean
from ...terms.regions import region
from ...terms.space import SPACE, almost, is_one
from ...terms.term import (
    INFINITY,
    MINUS_INFINITY,
    TRUE,
    Term,
    along_axes,
    axes,
    conjunction,
    conjuncts,
    entry,
    implication,
    new_indices,
    node,
)
from .maps import everywhere

Of = Callable[[Term], Term]


def _off_a_null_set(x: Term, law: Term, condition: Term) -> Term:
    """Countably many null sets make one."""

    def closed(part: Term) -> Term:
        if x in part.free and part.op in ("all", "implies") and not any(x in a.free for a in part.args[:-1]):
            return node(part.op, *part.args[:-1], _off_a_null_set(x, law, part.args[-1]))
        return almost(part, x, law)

    return conjunction(map(closed, conjuncts(condition)))


def _almost(term: Term, enough: bool, of: Of) -> Term:
    x, law, body = term.args
    return conjunction([of(law), _off_a_null_set(x, law, of(body))])


def _average(term: Term, enough: bool, of: Of) -> Term | None:
    """A conditional average is defined where the plain one is."""
    x, law, body = term.args
    measured = measurability(body, frozenset({x})) if enough and term.op == "prob" else TRUE
    if law.op not in ON_THE_SPACE:
        if measured is TRUE or is_finite(law):
            return None
        inside = node("forall", x, implication(region(term, False), of(body)))
        return conjunction([of(law), inside, measured])
    is_plain = term.op == "prob" or plainly_has_mean(node("expect", x, SPACE, body))
    exists = TRUE if is_plain else is_one(node("has_mean", x, SPACE, body))
    return conjunction([of(law), _off_a_null_set(x, SPACE, of(body)), measured, exists])


def _variable(law: Term, function: Term, enough: bool, of: Of) -> Term:
    """As for the event that it equals itself."""
    x, value = function.args
    indices = new_indices(len(shape := axes(value)), function, x)
    itself = along_axes("all", indices, shape, node("eq", *[entry(value, indices)] * 2))
    measured = measurability(value, frozenset({x})) if enough else TRUE
    return conjunction([of(node("almost", x, law, itself)), measured])


def _generated(term: Term, enough: bool, of: Of) -> Term:
    return conjunction(_variable(SPACE, function, enough, of) for function in term.args)


def _same_law(term: Term, enough: bool, of: Of) -> Term:
    return conjunction(_variable(term.args[n], term.args[n + 1], enough, of) for n in (0, 2))


def _mutual(term: Term, enough: bool, of: Of) -> Term:
    index, low, high, field = term.args
    inside = of(field)
    if low is MINUS_INFINITY or high is INFINITY:
        return everywhere(index, inside) if enough else TRUE
    each = TRUE if inside is TRUE else node("all", index, low, high, TRUE, inside)
    return conjunction([of(low), of(high), each])


CONDITIONS = {
    "almost": _almost,
    "expect": _average,
    "prob": _average,
    "generated": _generated,
    "same_law": _same_law,
    "mutual": _mutual,
    "moments": lambda term, enough, of: TRUE,
}

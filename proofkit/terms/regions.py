"""What the row of a binder says of its limits, and of where its body is reached."""

from __future__ import annotations

from .kinds import KINDS
from .kinds.row import LAW, NUMBER
from .laws import support
from .term import TRUE, ZERO, Term, conjunction, conjuncts
from .text import X, Y, fill, template


def _stated(text: str, binder: Term) -> Term:
    """Nothing is asked of an infinite end."""
    x, low, high = binder.args[0], binder.args[1], binder.args[-2]
    if text == "True":
        return TRUE
    if low.type == high.type == NUMBER:
        return fill(text, low, high, x)
    finite = {end: value for end, value in ((X, low), (Y, high)) if value.type == NUMBER}
    filled = conjuncts(fill(text, finite.get(X, ZERO), finite.get(Y, ZERO), x))
    parts = zip(conjuncts(template(text)), filled, strict=True)
    return conjunction(part for form, part in parts if form.free.isdisjoint({X, Y} - finite.keys()))


def limits_fit(binder: Term) -> Term:
    return _stated(KINDS[binder.op].domain or "False", binder)


def region(binder: Term, sharp: bool) -> Term:
    """Where the body has to be defined: everywhere, unless the row or a law says less."""
    if binder.args[1].type == LAW:
        return support(binder.args[1], binder.args[0], sharp=sharp)
    return _stated(KINDS[binder.op].region or "True", binder)

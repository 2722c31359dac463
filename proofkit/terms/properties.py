"""The properties of a function that are one inequality between its values, with no gradient in it.

Convexity is asked only at midpoints, which is the same for a measurable function (Sierpiński). A function is
L-smooth just when L‖u‖²/2 + f and L‖u‖²/2 − f are both convex.
"""

from __future__ import annotations

from functools import cache

from .term import TRUE, ZERO, Term, along_axes, applied, axes, entry, fresh, new_indices, node, num, var

INEQUALITIES = ("convex", "strongly_convex", "smooth", "lipschitz")


def _squared(indices: tuple[Term, ...], shape: tuple[Term, ...], item: Term) -> Term:
    total = node("pow", item, num(2))
    for index, size in zip(indices, shape, strict=True):
        total = node("sum", index, ZERO, size, TRUE, total)
    return total


@cache
def inequality(test: Term) -> tuple[Term, Term, Term]:
    """A point, a step, and the formula that holds of all of these just when the property does."""
    function, *constants = test.args
    shape = function.args[0].data.shape
    u, h = (fresh(var(name, shape=shape), test.free) for name in ("?at", "?step"))
    indices = new_indices(len(shape), test)
    step = _squared(indices, shape, entry(h, indices))

    def value(op: str | None) -> Term:
        point = entry(u, indices) if op is None else node(op, entry(u, indices), entry(h, indices))
        return applied(function, [along_axes("array", indices, shape, point)])

    here, ahead = value(None), value("add")
    if test.op == "lipschitz":
        places = new_indices(len(axes(here)), test)
        rise = _squared(places, axes(here), node("sub", entry(ahead, places), entry(here, places)))
        signed = node("mul", constants[0], node("abs", constants[0]))
        return u, h, node("le", rise, node("mul", signed, step))
    bend = node("sub", node("add", ahead, value("sub")), node("mul", num(2), here))
    bound = node("mul", constants[0], step) if constants else ZERO
    if test.op == "smooth":
        return u, h, node("and", node("le", bend, bound), node("le", node("neg", bend), bound))
    return u, h, node("ge", bend, bound)

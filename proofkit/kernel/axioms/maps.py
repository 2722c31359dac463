"""The axiom schemas for arbitrary functions and their extremes.

A `quality` is a term such as `convex(f)`, which is 1 where f has it. A function is a `lambda` of one real
number or array, and its gradient is its derivative if it takes a number.
"""

from __future__ import annotations

from functools import partial, reduce

from ...errors import require
from ...terms.kinds.row import NUMBER
from ...terms.space import is_one
from ...terms.term import (
    ONE,
    ZERO,
    Term,
    along_axes,
    applied,
    axes,
    conjunction,
    entry,
    fresh,
    implication,
    new_indices,
    node,
    num,
    var,
)
from ..maps import (
    ON_THE_LINE,
    along,
    by_form,
    difference,
    function_in,
    gradient,
    gradient_map,
    has_gradient,
    holds,
    inner,
    new_point,
    point,
    shape_taken,
    with_function,
)

CONVEXITIES = ("convex", "strongly_convex")
_POINTS_NEEDED = {"convex": 2, "strongly_convex": 2, "lipschitz": 2, "differentiable": 1, "smooth": 0}


def _times(*factors: Term) -> Term:
    return reduce(partial(node, "mul"), factors)


def _distance_squared(x: Term, y: Term) -> Term:
    return inner(difference(x, y), difference(x, y))


def _parabola(quality: Term, x: Term, y: Term) -> Term:
    """Half the quality's constant times ‖x - y‖². That of plain convexity is 0."""
    constant = quality.args[1] if len(quality.args) > 1 else ZERO
    return _times(node("div", constant, num(2)), _distance_squared(x, y))


def _rise_over_line(f: Term, x: Term, y: Term, slope: Term) -> Term:
    return node("sub", node("sub", applied(f, [y]), applied(f, [x])), inner(slope, difference(y, x)))


def _equal(x: Term, y: Term) -> Term:
    require(axes(x) == axes(y), "expected values of one shape")
    indices = new_indices(len(axes(x)), x, y)
    return along_axes("all", indices, axes(x), node("eq", entry(x, indices), entry(y, indices)))


def _defining(quality: Term, values: tuple[Term, ...]) -> Term:
    """What the quality says at these points, and for a convexity at a share of the way between them."""
    require(quality.op in _POINTS_NEEDED, "expected a property with a definition")
    f, count = quality.args[0], _POINTS_NEEDED[quality.op]
    require(len(values) == count + (quality.op in CONVEXITIES), "expected the points of the definition")
    points = [point(f, value) for value in values[:count]]
    if quality.op == "differentiable":
        return has_gradient(f, *points)
    if quality.op == "smooth":
        return node("and", holds("differentiable", f), holds("lipschitz", gradient_map(f), quality.args[1]))
    x, y = points
    at_x, at_y = applied(f, [x]), applied(f, [y])
    if quality.op == "lipschitz":
        bound, apart = quality.args[1], _distance_squared(x, y)
        is_within = node("le", _distance_squared(at_x, at_y), _times(bound, bound, apart))
        return node("and", is_within, node("or", node("ge", bound, ZERO), node("le", apart, ZERO)))
    t = values[2]
    require(t.type == NUMBER, "expected a number")
    chord = node("sub", along(at_x, at_y, t), _times(t, node("sub", ONE, t), _parabola(quality, x, y)))
    is_share = node("and", node("le", ZERO, t), node("le", t, ONE))
    return implication(is_share, node("le", applied(f, [along(x, y, t)]), chord))


def from_definition(quality: Term, *values: Term) -> Term:
    return implication(is_one(quality), _defining(quality, values))


def by_definition(quality: Term) -> Term:
    require(quality.op in _POINTS_NEEDED, "expected a property with a definition")
    names: tuple[Term, ...] = ()
    for _ in range(_POINTS_NEEDED[quality.op]):
        names += (new_point(quality.args[0], quality, *names),)
    if quality.op in CONVEXITIES:
        names += (fresh(var("t"), quality.free),)
    everywhere = reduce(lambda body, v: node("forall", v, body), reversed(names), _defining(quality, names))
    return implication(everywhere, is_one(quality))


def continuity(quality: Term) -> Term:
    """Each quality implies continuity, which implies being Borel."""
    require(quality.op in ("continuous", *_POINTS_NEEDED), "expected a property of a function")
    shape_taken(f := quality.args[0])
    return implication(is_one(quality), holds("borel" if quality.op == "continuous" else "continuous", f))


def first_order(quality: Term, start: Term, end: Term) -> Term:
    """A convex function lies above its tangents."""
    require(quality.op in CONVEXITIES, "expected a convexity")
    f = quality.args[0]
    x, y = point(f, start), point(f, end)
    above = node("ge", _rise_over_line(f, x, y, gradient(f, x)), _parabola(quality, x, y))
    return implication(node("and", is_one(quality), has_gradient(f, x)), above)


def subgradient(quality: Term, start: Term) -> Term:
    require(quality.op in CONVEXITIES, "expected a convexity")
    f = quality.args[0]
    g = new_point(f, quality, start)
    u = new_point(f, quality, start, g)
    x, y = point(f, start), point(f, u)
    above = node("ge", _rise_over_line(f, x, y, point(f, g)), _parabola(quality, x, y))
    return implication(is_one(quality), node("exists", g, node("forall", u, above)))


def descent(quality: Term, start: Term, end: Term) -> Term:
    """A smooth function stays within a parabola of its tangents, on both sides."""
    require(quality.op == "smooth", "expected smoothness")
    f = quality.args[0]
    x, y = point(f, start), point(f, end)
    rise, bound = _rise_over_line(f, x, y, gradient(f, x)), _parabola(quality, x, y)
    within = node("and", node("le", rise, bound), node("ge", rise, node("neg", bound)))
    return implication(is_one(quality), within)


def fermat(f: Term, start: Term, end: Term) -> Term:
    """A function that is least at the start of a segment does not fall along it there."""
    x, y = point(f, start), point(f, end)
    t = fresh(var("t"), f.free | x.free | y.free)
    on_the_way = node("and", node("lt", ZERO, t), node("le", t, ONE))
    is_least = implication(on_the_way, node("le", applied(f, [x]), applied(f, [along(x, y, t)])))
    premise = node("and", has_gradient(f, x), node("forall", t, is_least))
    return implication(premise, node("ge", inner(gradient(f, x), difference(y, x)), ZERO))


def gradient_by_form(f: Term, at: Term) -> Term:
    """The sum, product and chain rules."""
    x, shape = point(f, at), shape_taken(f)
    own = new_indices(len(shape), f, x)
    others = new_indices(len(shape), f, x, *own)
    is_same = conjunction(node("eq", i, j) for i, j in zip(own, others, strict=True))
    form = by_form(f, x, along_axes("array", others, shape, node("indicator", is_same)))
    value = _equal(gradient(f, x), along_axes("array", own, shape, form.slope))
    return implication(form.differentiable, node("and", has_gradient(f, x), value))


def continuous_by_form(f: Term) -> Term:
    u = new_point(f)
    x = point(f, u)
    return implication(node("forall", u, by_form(f, x, x).continuous), holds("continuous", f))


def same_function(term: Term, other: Term) -> Term:
    """A quality or a gradient depends on a function's values alone."""
    kinds = ("grad", "has_gradient", "borel", "continuous", *ON_THE_LINE, *_POINTS_NEEDED)
    require(term.op in kinds, "expected a term about a function")
    f = function_in(term)
    require(shape_taken(f) == shape_taken(other), "expected functions on one space")
    u = new_point(f, other)
    agree = node("forall", u, _equal(*(applied(g, [point(f, u)]) for g in (f, other))))
    return implication(agree, node("eq", term, with_function(term, other)))


def _bounds(supremum: Term, bound: Term) -> Term:
    require(supremum.op == "sup" and supremum.args[0] not in bound.free, "expected a supremum and a bound")
    variable, test, body = supremum.args
    is_above = node("forall", variable, implication(test, node("le", body, bound)))
    return node("and", node("exists", variable, test), is_above)


def upper_bound(supremum: Term) -> Term:
    bounds = _bounds(supremum, supremum)
    return implication(holds("has_sup", *supremum.args), bounds)


def least_bound(supremum: Term, bound: Term) -> Term:
    bounds = _bounds(supremum, bound)
    return implication(bounds, node("and", holds("has_sup", *supremum.args), node("le", supremum, bound)))


SCHEMAS = (
    from_definition,
    by_definition,
    continuity,
    first_order,
    subgradient,
    descent,
    fermat,
    gradient_by_form,
    continuous_by_form,
    same_function,
    upper_bound,
    least_bound,
)

"""Terms about a function of one real number or array: its points, values, gradient and chain rule."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial, reduce
from typing import NamedTuple

from ..errors import require
from ..terms.kinds.functions import FUNCTIONS
from ..terms.kinds.row import FUNCTION, NUMBER
from ..terms.term import (
    ONE,
    TRUE,
    ZERO,
    Term,
    along_axes,
    applied,
    axes,
    conjunction,
    entry,
    fresh,
    new_indices,
    node,
    substitute,
    var,
)
from ..terms.text import X, Y
from ..terms.well_formed import rank
from .calculus import regular, slope
from .normal import polynomial
from .poly import Poly, decode

ON_THE_LINE = ("derivative", "has_derivative")


def holds(op: str, *args: Term) -> Term:
    return node("eq", node(op, *args), ONE)


def shape_taken(function: Term) -> tuple[Term, ...]:
    is_plain = function.op == "lambda" and function.args[1].type != FUNCTION
    require(is_plain and not function.args[0].data.integer, "expected a function of one real number or array")
    return tuple(function.args[0].data.shape)


def entrywise(shape: tuple[Term, ...], operation: Callable[..., Term], *values: Term) -> Term:
    """The array of this shape. The operation may mention only the values, of which numbers stay whole."""
    require(all(rank(value) in (0, len(shape)) for value in values), "expected arrays of one rank")
    indices = new_indices(len(shape), *shape, *values)
    entries = (entry(value, indices) if rank(value) else value for value in values)
    return along_axes("array", indices, shape, operation(*entries))


def point(function: Term, value: Term) -> Term:
    """The value, spelt out with the sizes that the function takes."""
    require(rank(value) == len(shape_taken(function)), "expected a point of the function")
    return entrywise(shape_taken(function), lambda x: x, value)


def new_point(function: Term, *avoid: Term) -> Term:
    taken = function.free.union(*(term.free for term in avoid))
    return fresh(var("u", False, shape_taken(function)), taken)


def difference(x: Term, y: Term) -> Term:
    return entrywise(axes(x), partial(node, "sub"), x, y)


def along(x: Term, y: Term, t: Term) -> Term:
    """x + t·(y - x)."""
    return entrywise(axes(x), lambda a, b, s: node("add", a, node("mul", s, node("sub", b, a))), x, y, t)


def _total(values: Term) -> Term:
    if values.type == NUMBER:
        return values
    index, size, each = values.args
    return node("sum", index, ZERO, size, TRUE, _total(each))


def inner(x: Term, y: Term) -> Term:
    return _total(entrywise(axes(x), partial(node, "mul"), x, y))


def _on_the_line(function: Term, x: Term) -> tuple[Term, Term, Term]:
    z = new_point(function, x)
    return z, x, applied(function, [z])


def has_gradient(function: Term, x: Term) -> Term:
    if shape_taken(function):
        return holds("has_gradient", function, x)
    return holds("has_derivative", *_on_the_line(function, x))


def gradient(function: Term, x: Term) -> Term:
    if not (shape := shape_taken(function)):
        return node("derivative", *_on_the_line(function, x))
    indices = new_indices(len(shape), function, x)
    return along_axes("array", indices, shape, node("grad", function, x, *indices))


def gradient_map(function: Term) -> Term:
    u = new_point(function)
    return node("lambda", u, gradient(function, point(function, u)))


def function_in(term: Term) -> Term:
    """That of a quality, a gradient or a derivative, or of the test for one."""
    return node("lambda", term.args[0], term.args[2]) if term.op in ON_THE_LINE else term.args[0]


def with_function(term: Term, function: Term) -> Term:
    if term.op in ON_THE_LINE:
        return node(term.op, *_on_the_line(function, term.args[1]))
    return node(term.op, function, *term.args[1:])


class Form(NamedTuple):
    """What the form of a term says of it as a function of one variable."""

    slope: Term  # in the direction that was asked for
    differentiable: Term  # enough for that at this value of the variable, in all directions at once
    continuous: Term  # enough for that, if it holds at every value


def _joined(slope: Term, parts: list[Form]) -> Form:
    return Form(slope, conjunction(p.differentiable for p in parts), conjunction(p.continuous for p in parts))


def _added(terms: list[Term]) -> Term:
    return reduce(partial(node, "add"), terms, ZERO)


@cache
def form_of(term: Term, u: Term, direction: Term) -> Form:
    """For a normal number or array. The direction is a variable like u, and neither is named as a binder."""
    op, args = term.op, term.args
    if u not in term.free:
        return Form(entrywise(axes(term), lambda: ZERO), TRUE, TRUE)
    if term is u or (op == "read" and not any(u in index.free for index in args[1:])):
        return Form(entry(direction, args[1:]), TRUE, TRUE)
    if op == "poly":
        parts = [form_of(atom, u, direction) for atom in args]
        slopes = (node("mul", _partial(decode(term), a), p.slope) for a, p in zip(args, parts, strict=True))
        return _joined(_added(list(slopes)), parts)
    if op in ("sum", "array") and not any(u in limit.free for limit in args[:-1]):
        each = form_of(args[-1], u, direction)
        over = args[:4] if op == "sum" else (args[0], ZERO, args[1], TRUE)
        conditions = (TRUE if c is TRUE else node("all", *over, c) for c in each[1:])
        return Form(node(op, *args[:-1], each.slope), *conditions)
    has_rule = op in ("apply", "inv") or (op in FUNCTIONS and bool(FUNCTIONS[op].derivative))
    require(has_rule, f"the kernel cannot differentiate `{op}` here")
    return (_of_call if op == "apply" else _of_function)(term, u, direction)


def _partial(poly: Poly, atom: Term) -> Term:
    return Poly.total(
        Poly.monomial(((a, n - (a is atom)) for a, n in monomial if n > (a is atom)), c * power)
        for monomial, c in poly.terms.items()
        if (power := dict(monomial).get(atom))
    ).term


def _of_function(atom: Term, u: Term, direction: Term) -> Form:
    values = dict(zip((X, Y), atom.args, strict=False))
    outer, slopes, parts = Poly.atom(node(atom.op, *values)), [], []
    for name, argument in values.items():
        if u in argument.free:
            inside = form_of(argument, u, direction)
            continuous, smooth = (substitute(c, values) for c in regular(outer, name))
            slopes.append(node("mul", substitute(slope(outer, name).term, values), inside.slope))
            parts += [inside, Form(ZERO, conjunction([continuous, smooth]), continuous)]
    return _joined(_added(slopes), parts)


def _of_call(call: Term, u: Term, direction: Term) -> Form:
    moving = [n for n, argument in enumerate(call.args) if u in argument.free]
    require(len(moving) == 1, "the kernel differentiates a function in one argument at a time")
    (n,) = moving
    inside, at = form_of(call.args[n], u, direction), call.args[n]
    w = fresh(var("w", False, axes(at)), call.free)
    spelt = entrywise(axes(at), lambda x: x, w)
    outer = node("lambda", w, node("apply", *call.args[:n], spelt, *call.args[n + 1 :]))
    own = Form(ZERO, has_gradient(outer, at), holds("continuous", outer))
    return _joined(inner(gradient(outer, at), inside.slope), [inside, own])


def by_form(function: Term, x: Term, direction: Term) -> Form:
    u = new_point(function, x, direction)
    v = new_point(function, x, direction, u)
    value = applied(function, [point(function, u)])
    require(value.type == NUMBER, "expected a function whose values are numbers")
    found = form_of(polynomial(value).term, u, v)
    return Form(*(substitute(part, {u: x, v: direction}) for part in found))

"""The words for vectors and matrices as wholes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ...errors import InputError
from ..term import (
    ONE,
    TRUE,
    ZERO,
    Term,
    bare,
    conjunction,
    given,
    is_position,
    label,
    new_indices,
    node,
    num,
    shown,
)
from .arrays import Array, combine, equal, match_shapes, negative_of
from .leftovers import keeping
from .maps import holds, valued
from .sorts import array_size, describe, number, quantity, vector


def matrix(value: Any) -> Array:
    found = quantity(value)
    if not isinstance(found, Array) or len(found.shape) != 2:
        raise InputError(f"expected a matrix, found {describe(found)}")
    return found


def square(value: Any) -> Array:
    found = matrix(value)
    match_shapes(found, found.shape[::-1])
    return found


def _table(display: Term, sizes: tuple[Any, ...], entry: Callable[..., Term], *parts: Term) -> Array:
    shape = tuple(map(array_size, sizes))
    indices = new_indices(len(shape), *shape, *parts)
    exists = conjunction(node("ge", size, ZERO) for size in shape if size.op != "num" or size.data < 0)
    return Array(indices, shape, entry(*indices), display, exists)


def _constant(word: str, value: Term, *sizes: Any) -> Array:
    if not sizes:
        raise InputError("give the sizes")
    template = word + "(" + ", ".join(f"{{{n}}}" for n in range(len(sizes))) + ")"
    return _table(label(template, *map(number, sizes)), sizes, lambda *_: value)


def eye(size: Any) -> Array:
    return _table(label("eye({0})", number(size)), (size, size), lambda i, j: _where_equal(i, j, ONE))


def _where_equal(i: Term, j: Term, value: Term) -> Term:
    return node("ite", node("eq", i, j), value, ZERO)


def unit(size: Any, position: Any) -> Array:
    at = number(position)
    found = _table(label("unit({0}, {1})", number(size), at), (size,), lambda i: _where_equal(i, at, ONE), at)
    return replace(found, requires=is_position(at, ZERO, found.shape[0]))


def diag(value: Any) -> Array:
    u = vector(value)
    i, j = new_indices(2, u.body, u.display, *u.shape)
    body = _where_equal(i, j, u.at([i]))
    return Array(
        (i, j), u.shape * 2, body, label("diag({0})", u.display), u.requires, all_entries=u.all_entries
    )


def hadamard(left: Any, right: Any) -> Array:
    u, v = quantity(left), quantity(right)
    if not (isinstance(u, Array) and isinstance(v, Array)):
        raise InputError("`hadamard` takes two arrays")
    found = combine(lambda a, b: node("mul", a, b), u, v)
    assert isinstance(found, Array)
    return replace(found, display=label("({0:atom} ⊙ {1:atom})", u.display, v.display))


def norm(u: Array, order: Term) -> Term:
    """The 1-norm, or else the ∞-norm."""
    (i,) = new_indices(1, u.body, u.display, *u.shape)
    over = (i, ZERO, u.shape[0], TRUE, node("abs", u.at([i])))
    if bare(order) is ONE:
        return shown("‖{0}‖₁", given(u.requires, node("sum", *over)), u.display)
    largest = node("ite", node("ge", u.shape[0], ONE), node("maximum", *over), ZERO)
    return shown("‖{0}‖_∞", given(u.requires, largest), u.display)


def trace(value: Any) -> Any:
    a = square(value)
    (i,) = new_indices(1, a.body, a.display, *a.shape)
    total = given(a.requires, node("sum", i, ZERO, a.shape[0], TRUE, a.at([i, i])))
    return keeping(shown("tr({0})", total, a.display), [a])


def frobenius(value: Any) -> Term:
    a = matrix(value)
    i, j = new_indices(2, a.body, a.display, *a.shape)
    row = node("sum", j, ZERO, a.shape[1], TRUE, node("pow", a.at([i, j]), num(2)))
    squares = given(a.requires, node("sum", i, ZERO, a.shape[0], TRUE, row))
    return shown("‖{0}‖_F", node("sqrt", shown("‖{0}‖_F²", squares, a.display)), a.display)


def det(value: Any) -> Term:
    a = square(value)
    return shown("det({0})", given(a.requires, node("det", a.spelt_out())), a.display)


def inv(value: Any) -> Array:
    a = square(value)
    exists = conjunction([a.requires, node("ne", det(a), ZERO)])
    found = valued(label("{0:atom}⁻¹", a.display), exists, a.shape, "inverse", a.spelt_out())
    assert isinstance(found, Array)
    return replace(found, is_sympy_matrix=a.is_sympy_matrix)


def opnorm(value: Any) -> Term:
    a = matrix(value)
    return shown("‖{0}‖_op", given(a.requires, node("opnorm", a.spelt_out())), a.display)


def _eigenvalue(is_largest: bool, value: Any) -> Term:
    a = square(value)
    exists = conjunction([a.requires, node("ge", a.shape[0], ONE), equal(a, a.transposed())])
    largest = node("lambda_max", (a if is_largest else negative_of(a)).spelt_out())
    template, meaning = ("λ_max({0})", largest) if is_largest else ("λ_min({0})", node("neg", largest))
    return shown(template, given(exists, meaning), a.display)


def _definite(op: str, value: Any) -> Term:
    a = square(value)
    return given(a.requires, holds(op, a.spelt_out(), parts=[a.display]))


WORDS: dict[str, Callable[..., Any]] = {
    "zeros": partial(_constant, "zeros", ZERO),
    "ones": partial(_constant, "ones", ONE),
    **{word.__name__: word for word in (eye, unit, diag, hadamard, trace, frobenius, det, inv, opnorm)},
    "lambda_max": partial(_eigenvalue, True),
    "lambda_min": partial(_eigenvalue, False),
    "psd": partial(_definite, "psd"),
    "pd": partial(_definite, "pd"),
}

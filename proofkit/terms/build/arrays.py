"""Vectors and matrices. They exist only while reading, and leave scalar terms behind."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from ...errors import InputError, SizeMismatch
from ..kinds.row import ARRAY
from ..term import (
    ONE,
    TRUE,
    ZERO,
    Term,
    along_axes,
    conjunction,
    conjuncts,
    given,
    in_range,
    is_position,
    label,
    new_index,
    new_indices,
    node,
    num,
    shown,
    substitute,
    var,
    whole,
)


@dataclass(frozen=True)
class Array:
    """`body` is the entry at `indices`. The array exists only where `requires` holds."""

    indices: tuple[Term, ...]
    shape: tuple[Term, ...]
    body: Term
    display: Term
    requires: Term = TRUE
    is_row: bool = False  # a transposed vector
    is_sympy_matrix: bool = False  # one index gives an entry, not a row, and `*` is the product
    is_line: bool = False  # taken from a matrix, so that it may be meant as a row or as a column
    is_list: bool = False  # a comprehension, whose entries Python would also count from the end
    all_entries: Term = TRUE  # that the entries of a list are defined, which taking one of them requires

    @staticmethod
    def of(variable: Term) -> Array:
        indices = tuple(var("t", True, serial=n + 1) for n in range(len(variable.data.shape)))
        return Array(indices, variable.data.shape, node("read", variable, *indices), variable)

    @staticmethod
    def listing(items: Sequence[Term | Array]) -> Array:
        display = label("(" + ", ".join(f"{{{n}}}" for n in range(len(items))) + ")", *map(look, items))
        index = new_index(display, *(part for item in items for part in _parts(item)))
        result = items[-1] if items else ZERO
        for position in reversed(range(len(items) - 1)):
            if isinstance(items[position], Array) != isinstance(result, Array):
                raise InputError("a list mixes numbers and vectors")
            # The index is an operand so that `combine` does not take its name for another.
            result = combine(
                lambda i, a, b, p=position: node("ite", node("eq", i, num(p)), a, b),
                index,
                items[position],
                result,
            )
        return replace(tabulate(index, num(len(items)), result), display=display)

    def at(self, indices: Sequence[Term]) -> Term:
        return substitute(self.body, dict(zip(self.indices, indices, strict=True)))

    def __getitem__(self, index: Term) -> Term | Array:
        inside = conjunction([self.requires, self.all_entries, is_position(index, ZERO, self.shape[0])])
        rest = new_indices(len(self.shape) - 1, self.body, index)
        body, display = self.at([index, *rest]), label("{0:atom}[{1}]", self.display, index)
        if self.display.op == "shown" and self.display.data == "{0:atom}[{1}]":
            display = label("{0:atom}[{1}, {2}]", *self.display.args[1:], index)
        if rest:
            return Array(
                rest, self.shape[1:], body, display, inside, is_line=len(rest) == 1, is_list=self.is_list
            )
        if (
            self.body.op == "read" and self.display.op == "var" and self.requires is TRUE
        ):  # a read checks its own range
            return body
        return shown(display.data, given(inside, body), *display.args[1:])

    def as_term(self) -> Term:
        is_read = self.body.op == "read" and self.body.args[1:] == self.indices
        if is_read and self.body.args[0].data.shape == self.shape:
            return self.body.args[0]
        return self.spelt_out()

    def spelt_out(self) -> Term:
        """As the argument of a function or of a kind such as `det`."""
        return along_axes("array", self.indices, self.shape, self.body)

    def each(self, formula: Term) -> Term:
        return along_axes("all", self.indices, self.shape, formula)

    def as_vector(self) -> Array:
        """sympy's vectors are matrices of one column. Any other array stays as it is."""
        if not self.is_sympy_matrix or self.shape[1:] != (ONE,):
            return self
        body = substitute(self.body, {self.indices[1]: ZERO})
        return replace(self, indices=self.indices[:1], shape=self.shape[:1], body=body, is_sympy_matrix=False)

    def as_column(self) -> Array:
        """A vector as a matrix, of one row if it is transposed."""
        indices, shape = (*self.indices, new_index(*self.indices, *_parts(self))), (*self.shape, ONE)
        order = slice(None, None, -1 if self.is_row else 1)
        return replace(self, indices=indices[order], shape=shape[order], is_row=False, is_line=False)

    def transposed(self) -> Array:
        display = label("{0:atom}ᵀ", self.display)
        is_row = len(self.shape) == 1 and not self.is_row
        return replace(
            self, indices=self.indices[::-1], shape=self.shape[::-1], display=display, is_row=is_row
        )


class Displayable(Protocol):
    @property
    def display(self) -> Term: ...


def look(value: Term | Displayable) -> Term:
    return value if isinstance(value, Term) else value.display


def _pictured(value: Term | Array) -> Term:
    """Its notation, fit to stand where a number does."""
    return (
        label("{0}", value.display) if look(value).type == ARRAY and isinstance(value, Array) else look(value)
    )


def _parts(value: Term | Array) -> tuple[Term, ...]:
    return (value,) if isinstance(value, Term) else (value.body, value.requires, value.display, *value.shape)


def _match(left: Term, right: Term) -> None:
    if left is not right:
        raise SizeMismatch(left, right)


def match_shapes(array: Array, shape: tuple[Term, ...]) -> None:
    if len(array.shape) != len(shape):
        raise InputError(f"shape mismatch: expected {len(shape)} dimensions, found {len(array.shape)}")
    for found, wanted in zip(array.shape, shape, strict=True):
        _match(found, wanted)


def combine(operation: Callable[..., Term], *values: Term | Array) -> Term | Array:
    """Apply an operation entry by entry. A number stands for itself in every entry."""
    arrays = [v for v in values if isinstance(v, Array)]
    if not arrays:
        return operation(*values)
    for other in arrays[1:]:
        if len(other.shape) != len(arrays[0].shape):
            raise InputError("shape mismatch: one side is a vector, the other a matrix")
        if other.is_row != arrays[0].is_row:
            raise InputError("shape mismatch: one side is a row, the other a column; transpose one with `.T`")
        for left, right in zip(arrays[0].shape, other.shape, strict=True):
            _match(left, right)
    indices = new_indices(len(arrays[0].shape), *(part for v in values for part in _parts(v)))
    body = operation(*(v.at(indices) if isinstance(v, Array) else v for v in values))
    # An empty array has no entry that would notice an undefined factor.
    factors = (node("eq", v, v) for v in values if isinstance(v, Term) and v.args)
    requires = conjunction([*(a.requires for a in arrays), *factors])
    display, is_sympy_matrix = operation(*map(_pictured, values)), any(a.is_sympy_matrix for a in arrays)
    is_line = all(a.is_line for a in arrays)
    all_entries = conjunction(a.all_entries for a in arrays)
    return Array(
        indices,
        arrays[0].shape,
        body,
        display,
        requires,
        arrays[0].is_row,
        is_sympy_matrix,
        is_line,
        all_entries=all_entries,
    )


def negative_of(array: Array) -> Array:
    return replace(array, body=node("neg", array.body), display=node("neg", _pictured(array)))


def either(test: Term, then: Array, otherwise: Array) -> Array:
    # The test is an operand so that `combine` does not take the name of one of its indices.
    chosen = combine(lambda _, a, b: node("ite", test, a, b), node("ite", test, ONE, ZERO), then, otherwise)
    assert isinstance(chosen, Array)
    entries = (
        TRUE if chosen.all_entries is TRUE else node("ite", test, then.all_entries, otherwise.all_entries)
    )
    return replace(chosen, requires=node("ite", test, then.requires, otherwise.requires), all_entries=entries)


def _under(index: Term, value: Array, *limits: Term) -> tuple[tuple[Term, ...], Term]:
    """The array's indices and body, made ready to stand under a binder."""
    if any(index in size.free for size in value.shape):
        raise InputError("these vectors do not all have one size")
    indices = new_indices(len(value.shape), index, *limits, *_parts(value))
    return indices, value.at(indices)


def _for_each(index: Term, limits: tuple[Term, Term, Term], requires: Term) -> Term:
    left = conjunction(part for part in conjuncts(requires) if part not in in_range(index, *limits[:2]).args)
    return node("all", index, *limits, left)


def tabulate(index: Term, size: Term, value: Term | Array) -> Array:
    display = label("{0:array}", node("array", index, size, look(value)))
    is_size = (
        TRUE
        if (size.op == "num" and size.data.q == 1) or (size.op == "var" and size.data.integer)
        else whole(size)
    )
    if isinstance(value, Term):
        return Array((index,), (size,), value, display, is_size)
    requires = conjunction([is_size, _for_each(index, (ZERO, size, TRUE), value.requires)])
    indices, body = _under(index, value, size)
    return Array((index, *indices), (size, *value.shape), body, display, requires)


def summed(index: Term, limits: tuple[Term, Term, Term], value: Array) -> Array:
    indices, body = _under(index, value, *limits)
    total, display = (node("sum", index, *limits, t) for t in (body, _pictured(value)))
    requires = _for_each(index, limits, value.requires)
    return Array(
        indices,
        value.shape,
        total,
        display,
        requires,
        value.is_row,
        value.is_sympy_matrix,
        value.is_line,
        all_entries=TRUE if value.all_entries is TRUE else _for_each(index, limits, value.all_entries),
    )


def equal(left: Term | Array, right: Term | Array) -> Term:
    entries = combine(lambda a, b: node("eq", a, b), left, right)
    assert isinstance(entries, Array)
    body = along_axes("all", entries.indices, entries.shape, entries.body)
    return shown("{0:formula}", given(entries.requires, body), entries.display)


def product(left: Array, right: Array) -> Term | Array:
    """Contract the last axis of `left` with the first of `right`."""
    _match(left.shape[-1], right.shape[0])
    index, *rest = new_indices(len(left.shape) + len(right.shape) - 1, *_parts(left), *_parts(right))
    rows, columns = rest[: len(left.shape) - 1], rest[len(left.shape) - 1 :]
    term = node("mul", left.at([*rows, index]), right.at([index, *columns]))
    total = node("sum", index, ZERO, right.shape[0], TRUE, term)
    requires = conjunction([left.requires, right.requires])
    if not rest:
        return shown("⟨{0}, {1}⟩", given(requires, total), left.display, right.display)
    display, shape = node("mul", _pictured(left), _pictured(right)), (*left.shape[:-1], *right.shape[1:])
    is_sympy_matrix = len(shape) == 2 and (left.is_sympy_matrix or right.is_sympy_matrix)
    is_row, entries = left.is_row and len(shape) == 1, conjunction([left.all_entries, right.all_entries])
    is_line = len(shape) == 1 and (right.is_line or (len(left.shape) == 1 and not left.is_row))
    return Array(
        tuple(rest), shape, total, display, requires, is_row, is_sympy_matrix, is_line, all_entries=entries
    )


def outer(column: Array, row: Array) -> Array:
    i, j = new_indices(2, *_parts(column), *_parts(row))
    body, display = (
        node("mul", column.at([i]), row.at([j])),
        node("mul", _pictured(column), _pictured(row if row.is_row else row.transposed())),
    )
    requires, entries = (
        conjunction([column.requires, row.requires]),
        conjunction([column.all_entries, row.all_entries]),
    )
    return Array((i, j), (*column.shape, *row.shape), body, display, requires, all_entries=entries)


def norm(vector: Array) -> Term:
    (index,) = new_indices(1, *_parts(vector))
    squares = node("sum", index, ZERO, vector.shape[0], TRUE, node("pow", vector.at([index]), num(2)))
    square = shown("‖{0}‖²{1:where}", given(vector.requires, squares), vector.display, vector.display)
    return shown("‖{0}‖", node("sqrt", square), vector.display)


def squared_norm(base: Term, exponent: Term) -> Term | None:
    """‖u‖² is the sum of squares itself, so that no root has to be undone."""
    if base.op != "shown" or base.data not in ("‖{0}‖", "‖{0}‖_F") or exponent is not num(2):
        return None
    return base.args[0].args[0]


def constant_term(value: Any, rank: int) -> Term | None:
    """A variable's value as a term that can be substituted for it. An empty matrix has none."""

    def listed(item: Any) -> Term | Array:
        if isinstance(item, list):
            return Array.listing([listed(part) for part in item])
        return item if isinstance(item, Term) else num(item)

    found = listed(value)
    if isinstance(found, Term):
        return found
    return found.as_term() if len(found.shape) == rank else None

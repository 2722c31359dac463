"""Vectors, matrices and index sets. They exist only while reading, and leave scalar terms behind."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...errors import InputError, SizeMismatch
from ..kinds import KINDS
from ..kinds.row import ARRAY
from ..term import (
    ONE,
    TRUE,
    ZERO,
    Term,
    along_axes,
    bare,
    conjunction,
    conjuncts,
    given,
    in_range,
    is_position,
    make,
    new_index,
    new_indices,
    node,
    num,
    shown,
    substitute,
    var,
    whole,
)


def label(template: str, *parts: Term) -> Term:
    """Notation for something that is not a number."""
    return shown(template, node("label"), *parts)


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
            return Array(rest, self.shape[1:], body, display, inside, is_line=len(rest) == 1)
        if (
            self.body.op == "read" and self.display.op == "var" and self.requires is TRUE
        ):  # a read checks its own range
            return body
        return shown(display.data, given(inside, body), *display.args[1:])

    def as_term(self) -> Term:
        is_read = self.body.op == "read" and self.body.args[1:] == self.indices
        if is_read and self.body.args[0].data.shape == self.shape:
            return self.body.args[0]
        return along_axes("array", self.indices, self.shape, self.body)

    def transposed(self) -> Array:
        display = label("{0:atom}ᵀ", self.display)
        is_row = len(self.shape) == 1 and not self.is_row
        return replace(
            self, indices=self.indices[::-1], shape=self.shape[::-1], display=display, is_row=is_row
        )


def look(value: Term | Array | IndexSet) -> Term:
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
    return Array(tuple(rest), shape, total, display, requires, is_row, is_sympy_matrix, all_entries=entries)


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
    if base.op != "shown" or base.data != "‖{0}‖" or exponent is not num(2):
        return None
    return base.args[0].args[0]


def _may_be_fraction(term: Term) -> bool:
    op, args = (term := bare(term)).op, term.args
    if op in ("num", "var", "read"):
        return bool(term.data.q != 1 if op == "num" else not (args[0] if args else term).data.integer)
    if op in ("given", "ite", "sum"):
        return any(map(_may_be_fraction, args[4 if op == "sum" else 1 :]))
    keeps_whole = op in ("add", "sub", "mul", "neg", "min") or KINDS[op].whole
    return op not in ("floor", "ceil") and (not keeps_whole or any(map(_may_be_fraction, args)))


@dataclass(frozen=True)
class IndexSet:
    """The whole numbers `low <= index < high` that pass `test`."""

    index: Term
    low: Term
    high: Term
    test: Term = TRUE
    name: Term | None = None

    @property
    def display(self) -> Term:
        if self.name is not None:
            return self.name
        if self.test is TRUE:
            return label("[{0}]", self.high) if self.low is ZERO else label("[{0}, {1})", self.low, self.high)
        return label("{{{0:range}}}", node("all", self.index, self.low, self.high, self.test, TRUE))

    def filter(self, index: Term) -> Term:
        """The test at an index that is already in range."""
        test = substitute(self.test, {self.index: index})
        return test if self.name is None else shown("{0} ∈ {1}", test, index, self.name)

    def contains(self, element: Term) -> Term:
        test = conjunction(
            [is_position(element, self.low, self.high), substitute(self.test, {self.index: element})]
        )
        return shown("{0} ∈ {1}", given(self.has_whole_limits, test), element, self.display)

    @property
    def has_whole_limits(self) -> Term:
        return conjunction(whole(limit) for limit in (self.low, self.high) if _may_be_fraction(limit))

    def size(self) -> Term:
        return shown("|{0}|", node("sum", self.index, self.low, self.high, self.test, ONE), self.display)

    def compared(self, op: str, other: IndexSet) -> Term:
        if op in ("le", "ge"):
            part, rest = (self, other) if op == "le" else (other, self)
            index = new_index(
                part.low, part.high, part.test, rest.low, rest.high, rest.test, part.display, rest.display
            )
            inside = node("all", index, part.low, part.high, part.filter(index), rest.contains(index))
            return shown("{0} ⊆ {1}", inside, part.display, rest.display)
        if op not in ("eq", "ne"):
            raise InputError("sets are compared with <=, >=, == or !=")
        same = node("and", self.compared("le", other), self.compared("ge", other))
        return shown(
            "{0} = {1}" if op == "eq" else "{0} ≠ {1}",
            same if op == "eq" else node("not", same),
            self.display,
            other.display,
        )

    def as_array(self, size: Term) -> Array:
        """1 at the members, and 0 elsewhere."""
        index = new_index(self.low, self.high, self.test, self.display, size)
        fills = self.low is ZERO and self.high is size
        test = substitute(self.test, {self.index: index}) if fills else self.contains(index)
        return Array((index,), (size,), node("ite", test, ONE, ZERO), self.display)

    def combined(self, sign: str, other: IndexSet | tuple[Term, ...]) -> IndexSet:
        """The difference (∖), intersection (∩) or union (∪) with a set or with listed elements."""
        listed = isinstance(other, tuple)
        parts = other if isinstance(other, tuple) else (other.low, other.high, other.test, other.display)
        index = new_index(self.low, self.high, self.test, self.display, *parts, name=self.index.data.name)
        mine = substitute(self.test, {self.index: index})
        if isinstance(other, tuple):
            theirs = make("or", tuple(node("eq", index, element) for element in other))
            display = label("{{" + ", ".join(f"{{{n}}}" for n in range(len(other))) + "}}", *other)
        else:
            theirs, display = other.contains(index), other.display
        if sign == "∪" and (listed or (self.low, self.high) != parts[:2]):
            raise InputError("a union needs two subsets of one range")
        if sign == "∪":
            test = node("or", mine, theirs)
        else:
            test = conjunction([mine, theirs if sign == "∩" else node("not", theirs)])
        return IndexSet(index, self.low, self.high, test, label(f"{{0}}{sign}{{1}}", self.display, display))


@dataclass(frozen=True)
class Domain:
    """All the values of a sort. Subsets are arrays that are 1 at their members; a `law` makes it random."""

    integer: bool = False
    shape: tuple[Term, ...] = ()
    subsets_of: IndexSet | None = None
    law: Term | None = None
    requires: Term = TRUE

    def member(self, variable: Term) -> Term | Array | IndexSet:
        if (outer := self.subsets_of) is None:
            return Array.of(variable) if self.shape else variable
        test = conjunction([outer.test, node("eq", node("read", variable, outer.index), ONE)])
        return replace(outer, test=test, name=label("{0}{1:within}", variable, outer.display))

    def captioned(self, variable: Term, body: Term) -> Term:
        if self.subsets_of is None:
            return body
        return shown("{0:over}", body, label("{0} ⊆ {1}", variable, self.subsets_of.display))


def named(name: str, value: Any, arguments: Sequence[Any], origin: str = "") -> Any:
    """The value, printed as `name(arguments)`. The origin tells two functions of one name apart."""
    if not all(isinstance(part, Term | Array | IndexSet) for part in [value, *arguments]):
        return value
    template = name.replace("{", "{{").replace("}", "}}")
    if arguments:
        template += "(" + ", ".join(f"{{{n}}}" for n in range(len(arguments))) + ")"
    tag = origin.encode().hex() + ":" if arguments else ""
    template += f"{{{len(arguments)}:{tag}where}}"
    parts = [*map(look, arguments), look(value)]
    if isinstance(value, Term):
        return shown(template, value, *parts)
    return replace(value, **{"display" if isinstance(value, Array) else "name": label(template, *parts)})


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

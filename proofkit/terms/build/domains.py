"""What an index or a variable can run over: index sets, whole sorts and laws."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...errors import InputError
from ..kinds import KINDS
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
    make,
    new_index,
    node,
    shown,
    substitute,
    whole,
)
from .arrays import Array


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
    start: Term | None = None  # of `range(start, oo)`

    @staticmethod
    def upwards(start: Term) -> Domain:
        is_plain = start.op == "num" and start.data.q == 1
        return Domain(integer=True, requires=TRUE if is_plain else whole(start), start=start)

    def admits(self, variable: Term) -> Term:
        return TRUE if self.start is None else node("ge", variable, self.start)

    def member(self, variable: Term) -> Term | Array | IndexSet:
        if (outer := self.subsets_of) is None:
            return Array.of(variable) if self.shape else variable
        test = conjunction([outer.test, node("eq", node("read", variable, outer.index), ONE)])
        return replace(outer, test=test, name=label("{0}{1:within}", variable, outer.display))

    def captioned(self, variable: Term, body: Term) -> Term:
        if self.subsets_of is None:
            return body
        return shown("{0:over}", body, label("{0} ⊆ {1}", variable, self.subsets_of.display))

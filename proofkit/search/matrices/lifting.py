"""Reads multi-sums of entries back as words. Indices are the vertices of a graph, and matrices its edges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from flint import fmpq

from ...kernel.logic import indicator, negate, side
from ...kernel.normal import MAX_UNROLLED, normal, polynomial, unnest
from ...kernel.poly import UNIT, Monomial, Poly, decode, expand, is_integer
from ...terms.term import TRUE, ZERO, Term, axes, conjuncts, in_range, make, node, substitute, var
from ..sums.sums import Limits
from .letters import COLUMN, ROW, Letter, Side, transposed

# Whether the entry of this array at this fixed position is read as a product with a unit vector.
Selects = Callable[[Term, Term, Limits], bool]
Edge = tuple[Term, Term, Term]  # an entry, and its two indices


class Equation(NamedTuple):
    """A fact that each entry of a matrix or of a vector is 0."""

    fact: Term
    entry: Poly  # at ROW and COLUMN
    rows: Limits
    columns: Side


def _for_each(fact: Term, index: Term) -> tuple[Limits, Term] | None:
    """The range of a fact about each index, and what it says at this one."""
    if fact.op != "forall" or fact.args[0].data[1:3] != (True, ()) or fact.args[1].op != "or":
        return None
    ends: dict[fmpq, Term] = {}
    rest = []
    for option in normal(substitute(fact.args[1], {fact.args[0]: index})).args:
        guard = side(negate(option)) if option.op == "ge" and is_integer(option.args[0]) else Poly({})
        if (slope := guard.terms.get(((index, 1),))) in (1, -1) and slope not in ends:
            ends[slope] = (Poly.atom(index) - (guard if slope == 1 else -guard - UNIT)).term
        else:
            rest.append(option)
    if len(ends) < 2 or len(rest) != 1 or any({ROW, COLUMN} & end.free for end in ends.values()):
        return None
    return (ends[max(ends)], ends[min(ends)]), rest[0]


@cache
def as_equation(fact: Term) -> Equation | None:
    if (outer := _for_each(fact, ROW)) is None:
        return None
    columns, inner = _for_each(outer[1], COLUMN) or (None, outer[1])
    return Equation(fact, side(inner), outer[0], columns) if inner.op == "eq" else None


def in_sight(entry: Poly, sides: Mapping[Term, Limits]) -> Poly:
    """Without the tests that these indices are in range, which a product with the identity leaves."""
    tests = [test for i, limits in sides.items() for test in conjuncts(normal(in_range(i, *limits)))]
    values = dict.fromkeys(tests, UNIT) | {negate(test): Poly({}) for test in tests}
    if entry.term.op != "poly" or not any(a.op == "indicator" and a.args[0] in values for a in entry.atoms):
        return entry
    atoms = [
        values.get(a.args[0], Poly.atom(a)) if a.op == "indicator" else Poly.atom(a) for a in entry.atoms
    ]
    return expand(entry.term, atoms)


def _product(atoms: list[Term]) -> Term:
    return Poly.product(map(polynomial, atoms)).term


def _equal(first: Term, second: Term) -> Poly:
    return indicator(normal(node("eq", first, second)))


class _Graph:
    def __init__(self, monomial: Monomial, sides: Mapping[Term, Limits], selects: Selects) -> None:
        self.open, self.limits = sides, dict(sides)
        self.atoms: list[Term] = []
        for atom in (atom for atom, power in monomial for _ in range(power)):
            ranges, inner = unnest(atom)
            if any(not sides.keys().isdisjoint(low.free | high.free) for _, low, high in ranges):
                ranges, inner = [], atom
            names = {index: self._vertex((low, high)) for index, low, high in ranges}
            (factors,) = decode(inner).terms
            self.atoms += (
                polynomial(substitute(a, names)).term for a, power in factors for _ in range(power)
            )
        self._absorb()
        self.atoms = [part for atom in self.atoms for part in self._selected(atom, selects)]

    def _vertex(self, limits: Limits) -> Term:
        self.limits[vertex := var("?vertex", integer=True, serial=len(self.limits) + 1)] = limits
        return vertex

    def _vertices(self, atom: Term) -> list[Term]:
        """In the order of an entry's indices."""
        ordered = [v for arg in atom.args for v in self.limits if v in arg.free or v is arg]
        return list(dict.fromkeys([*ordered, *([atom] if atom in self.limits else ())]))

    def _absorb(self) -> None:
        """A sum over a list of matrices is one letter."""
        while crowded := [v for a in self.atoms if len(own := self._vertices(a)) > 2 for v in own]:
            if (vertex := next((v for v in crowded if v not in self.open), None)) is None:
                return
            total = node("sum", vertex, *self.limits[vertex], TRUE, _product(self._at(vertex)))
            self.atoms = [*(a for a in self.atoms if vertex not in a.free), polynomial(total).term]
            self.limits[var("?summed", serial=len(self.limits))] = self.limits.pop(vertex)

    def _at(self, vertex: Term) -> list[Term]:
        return [atom for atom in self.atoms if vertex in atom.free]

    def _selected(self, atom: Term, selects: Selects) -> Iterator[Term]:
        if atom.op in ("read", "inverse") and len(self._vertices(atom)) < 2:
            array, *indices = atom.args
            for place, size in list(enumerate(axes(array)))[-2:]:
                limits, position = (ZERO, polynomial(size).term), indices[place]
                is_listed = limits[1].op == "num" and limits[1].data <= MAX_UNROLLED
                is_fixed = position.free.isdisjoint(self.limits) and len(self._vertices(atom)) < 2
                if is_fixed and not is_listed and selects(array, position, limits):
                    indices[place] = self._vertex(limits)
                    atom = make(atom.op, (array, *indices))
                    yield _equal(indices[place], position).term
        yield atom

    def word(self) -> list[Letter] | None:
        """None unless the graph is one cycle, one path, or a path from each open index."""
        self.edges: list[Edge] = []
        self.loose: dict[Term, list[Term]] = {v: [] for v in self.limits if v.data.integer}
        for atom in self.atoms:
            own = self._vertices(atom)
            if len(own) not in (1, 2):
                return None
            if len(own) == 2:
                self.edges.append((atom, own[0], own[1]))
            else:
                self.loose[own[0]].append(atom)
        if (loop := self._loop()) is not None:
            return [loop]
        self.ends: dict[Term, list[Term]] = {}
        for vertex, atoms in self.loose.items():
            wanted = 2 - (vertex in self.open) - sum(vertex in edge[1:] for edge in self.edges)
            if wanted < 0:
                return None
            counts = Counter(atoms)  # the two of a square are the ends, and what else there is weighs them
            atoms.sort(key=lambda atom: (-counts[atom], atom.op != "read"))
            self.ends[vertex], atoms[:] = [*atoms, UNIT.term, UNIT.term][:wanted], atoms[wanted:]
        letters = self._paths()
        return None if self.edges or self.loose else letters

    def _loop(self) -> Letter | None:
        """The matrix, if the graph is its trace."""
        if self.open or len(self.atoms) != 1 or len(self.loose) != 1:
            return None
        (atom,), (vertex,) = self.atoms, self.loose
        if atom.op not in ("read", "inverse") or atom.args[-2:] != (vertex, vertex):
            return None
        entry = make(atom.op, (*atom.args[:-2], ROW, COLUMN))
        return None if vertex in entry.free else Letter(entry, self.limits[vertex], self.limits[vertex])

    def _paths(self) -> list[Letter]:
        if self.open:
            letters = self._walk(ROW)
            return letters + [*map(transposed, reversed(self._walk(COLUMN)))]
        start = next((vertex for vertex, ends in self.ends.items() if ends), None)
        if start is None:
            return self._walk(next(iter(self.loose)))
        return [transposed(self._end(start)), *self._walk(start)]

    def _end(self, vertex: Term) -> Letter:
        return Letter(_renamed(self.ends[vertex].pop(), {vertex: ROW}), self.limits[vertex], None)

    def _walk(self, vertex: Term) -> list[Letter]:
        letters = []
        while vertex in self.loose:
            limits = self.limits[vertex]
            if weights := self.loose.pop(vertex):
                entry = _equal(ROW, COLUMN) * decode(_renamed(_product(weights), {vertex: ROW}))
                letters.append(Letter(entry.term, limits, limits, is_diagonal=True))
            if (edge := next((e for e in self.edges if vertex in e[1:]), None)) is None:
                return letters + [self._end(vertex)] if self.ends[vertex] else letters
            self.edges.remove(edge)
            other = edge[1] if vertex is edge[2] else edge[2]
            letter = Letter(_renamed(edge[0], {vertex: ROW, other: COLUMN}), limits, self.limits[other])
            if letter.entry is not _equal(ROW, COLUMN).term or limits != letter.columns:
                letters.append(letter)
            vertex = other
        return letters


def _renamed(term: Term, names: dict[Term, Term]) -> Term:
    return polynomial(substitute(term, names)).term


def number_word(atom: Term, selects: Selects) -> list[Letter] | None:
    """The word that is this number, or whose trace it is."""
    if atom.op not in ("sum", "read", "inverse") or (atom.op == "sum" and not unnest(atom)[0]):
        return None
    return _Graph(((atom, 1),), {}, selects).word()


def entry_word(monomial: Monomial, sides: Mapping[Term, Limits], selects: Selects) -> list[Letter]:
    """The word with this entry. Where there is no longer one, it is a single letter."""
    found = _Graph(monomial, sides, selects).word()
    return [Letter(Poly.monomial(monomial).term, sides[ROW], sides.get(COLUMN))] if found is None else found

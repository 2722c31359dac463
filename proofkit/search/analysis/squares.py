"""Writes a polynomial as a sum of squares, squares times hypotheses, and multiples of equations.

Floats suggest the Gram matrices. They are rounded, corrected so that the identity is exact, and split into
squares in rational arithmetic. Where the goal is tight they are singular, and first the bases are narrowed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from ...kernel.certificate import Product
from ...kernel.logic import literal, side
from ...kernel.poly import UNIT, Poly
from ...terms.term import TRUE, Term
from ..arithmetic.signs import Signed
from ..notes import Chore
from ..scope import Scope
from . import gram
from .expressions import degree_of

MAX_ATOMS = 8
MAX_BASIS = 45  # of all the Gram matrices together
MAX_NARROWINGS = 3

_TRIED: Chore[tuple[Term, int]] = Chore()


class Block(NamedTuple):
    """A known `weight >= 0`, times squares of combinations of the basis."""

    weight: Poly
    basis: list[Poly]


def _monomials(atoms: Sequence[Term], degrees: range) -> list[Poly]:
    return [
        Poly.monomial(Counter(c).items()) for n in degrees for c in combinations_with_replacement(atoms, n)
    ]


def _trimmed(poly: Poly, blocks: list[Block], multiples: Sequence[Poly]) -> list[Block]:
    """Drop a monomial whose square nothing could cancel."""
    basis = blocks[0].basis
    others = [
        poly,
        *multiples,
        *(w * a * b for w, rest in blocks[1:] for a, b in combinations_with_replacement(rest, 2)),
    ]
    elsewhere = {monomial for other in others for monomial in other.terms}
    while True:
        mixed = elsewhere.union(*((a * b).terms for n, a in enumerate(basis) for b in basis[:n]))
        if len(kept := [a for a in basis if mixed.issuperset((a * a).terms)]) == len(basis):
            return [Block(UNIT, basis), *blocks[1:]]
        basis = kept


def _squares(matrix: list[list[fmpq]], basis: Sequence[Poly]) -> list[tuple[fmpq, Poly]] | None:
    """By completing the square, if the matrix is positive semidefinite."""
    found = []
    for n in range(len(basis)):
        row = matrix[n]
        if row[n] < 0 or (row[n] == 0 and any(row)):
            return None
        if row[n]:
            found.append((row[n], Poly.total(b.scaled(c / row[n]) for c, b in zip(row, basis, strict=True))))
            matrix = [
                [c - other[n] * r / row[n] for c, r in zip(other, row, strict=True)] for other in matrix
            ]
    return found


class _System:
    """The identity as linear equations in the multipliers and the entries of the Gram matrices."""

    def __init__(self, poly: Poly, blocks: Sequence[Block], multiples: Sequence[Poly]) -> None:
        self.free, self.blocks = len(multiples), blocks
        sizes = [len(block.basis) for block in blocks]
        self.places = [range(sum(sizes[:n]), sum(sizes[: n + 1])) for n in range(len(blocks))]
        self.entries: list[tuple[int, int]] = []
        columns = list(multiples)
        for (weight, basis), place in zip(blocks, self.places, strict=True):
            for (i, a), (j, b) in combinations_with_replacement(zip(place, basis, strict=True), 2):
                self.entries.append((i, j))
                columns.append((weight * a * b).scaled(fmpq(1 if i == j else 2)))
        columns.append(poly)
        index = {m: n for n, m in enumerate(dict.fromkeys(m for column in columns for m in column.terms))}
        matrix = fmpq_mat(len(index), len(columns))
        for n, column in enumerate(columns):
            for monomial, c in column.terms.items():
                matrix[index[monomial], n] = c
        reduced, rank = matrix.rref()
        self.rows = [{n: c for n, c in enumerate(row) if c} for row in reduced.tolist()[:rank]]
        self.last, self.size = len(columns) - 1, sum(sizes)

    def estimate(self) -> gram.Array | None:
        rows = [row for row in self.rows if min(row) >= self.free]
        if not rows or min(rows[-1]) == self.last:
            return None
        equations = np.zeros((len(rows), self.size, self.size))
        for k, row in enumerate(rows):
            for n in row.keys() - {self.last}:
                i, j = self.entries[n - self.free]
                equations[k, i, j] = equations[k, j, i] = float(row[n]) / (1 if i == j else 2)
        return gram.central(equations, np.array([float(row.get(self.last, 0)) for row in rows]))

    def exact(
        self, estimate: gram.Array, unit: int
    ) -> tuple[list[fmpq], list[list[tuple[fmpq, Poly]]]] | None:
        """The multipliers, and each block's squares, with the entries that are free rounded to the unit."""
        values = [fmpq(0)] * self.free + [fmpq(round(estimate[entry] * unit), unit) for entry in self.entries]
        for row in self.rows:
            others = (c * values[n] for n, c in row.items() if min(row) < n < self.last)
            values[min(row)] = row.get(self.last, fmpq(0)) - sum(others, fmpq(0))
        entries, found = dict(zip(self.entries, values[self.free :], strict=True)), []
        for block, place in zip(self.blocks, self.places, strict=True):
            matrix = [[entries[min(i, j), max(i, j)] for j in place] for i in place]
            if (squares := _squares(matrix, block.basis)) is None:
                return None
            found.append(squares)
        return values[: self.free], found

    def narrowed(self, estimate: gram.Array) -> list[Block]:
        largest, blocks = float(np.abs(estimate).max()), []
        for (weight, basis), place in zip(self.blocks, self.places, strict=True):
            rows = gram.span(estimate[np.ix_(place, place)], largest) if basis else []
            blocks.append(Block(weight, [Poly.total(map(Poly.scaled, basis, row)) for row in rows]))
        return blocks


def _certify(scope: Scope, blocks: Sequence[Block], squares: Sequence[Sequence[tuple[fmpq, Poly]]]) -> Term:
    """The fact that their sum is at least 0. They are added one by one, which elimination finds easy."""
    total, known = Poly({}), TRUE
    for (weight, _), rows in zip(blocks, squares, strict=True):
        for c, root in rows:
            square = Signed("ge", root * root)
            scope.follows(square.fact, scope.axiom("square", root.term))
            if not scope.knows(weak := literal("ge", weight)):
                scope.follows(weak, literal("gt", weight))
            product = scope.derive(Product((square.factor, Signed("ge", weight).factor)))
            total += (weight * square.poly).scaled(c)
            scope.follows(literal("ge", total), known, product)
            known = literal("ge", total)
    return known


def by_squares(scope: Scope, goal: Term, effort: int) -> bool:
    poly = side(goal)
    top, atoms = degree_of(poly) + degree_of(poly) % 2, poly.atoms
    if goal.op != "ge" or any(a.op not in ("var", "read") for a in atoms) or top > 8:
        return False
    facts = [f for f in scope.facts() if f.op in ("gt", "ge", "eq") and degree_of(side(f)) <= top]
    atoms = tuple(
        sorted({*atoms, *(a for f in facts if f.op == "eq" and f.free & goal.free for a in side(f).atoms)})
    )
    facts = [f for f in facts if set(side(f).atoms) <= set(atoms)][:12]
    if not 3 <= len(atoms) <= MAX_ATOMS or not _TRIED.first_time(scope, (goal, len(facts))):
        return False
    weights = [side(fact) for fact in facts if fact.op != "eq"]
    is_form = all(sum(n for _, n in m) == top for m in poly.terms) and not any(side(f).offset for f in facts)
    blocks = [
        Block(w, _monomials(atoms, range(half if is_form else 0, half + 1)))
        for w in (UNIT, *weights)
        for half in [(top - degree_of(w)) // 2]
    ]
    pairs = [
        (f, m) for f in facts if f.op == "eq" for m in _monomials(atoms, range(top - degree_of(side(f)) + 1))
    ]
    if sum(len(block.basis) for block in blocks) > 2 * MAX_BASIS or len(pairs) > 3 * MAX_BASIS:
        return False
    multiples = [side(equation) * monomial for equation, monomial in pairs]
    blocks = _trimmed(poly, blocks, multiples)
    for _ in range(MAX_NARROWINGS + 1):
        if not 0 < (size := sum(len(block.basis) for block in blocks)) <= MAX_BASIS:
            break
        scope.session.spend(20 + size**2 // 4)
        system = _System(poly, blocks, multiples)
        if (estimate := system.estimate()) is None:
            break
        for unit in (12, 2**12, 2**24):
            if found := system.exact(estimate, unit):
                steps = (
                    Product(
                        (f,),
                        Poly.total(
                            m.scaled(c) for (g, m), c in zip(pairs, found[0], strict=True) if g is f
                        ).term,
                    )
                    for f in facts
                    if f.op == "eq"
                )
                return scope.follows(goal, _certify(scope, blocks, found[1]), *map(scope.derive, steps))
        blocks = system.narrowed(estimate)
        if sum(len(block.basis) for block in blocks) == size:
            break
    return False

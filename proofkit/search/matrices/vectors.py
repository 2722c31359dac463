"""The vectors that are worth putting into a form. A matrix counts as one: all its columns are put in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from flint import fmpq

from ..algebra import cofactor
from ..sums.sums import Limits
from .letters import Side, is_number, pieces
from .numbers import Combination
from .ratios import ONE, Ratio
from .theory import Theory


@dataclass(frozen=True, eq=False)
class Vector:
    terms: Combination
    rows: Limits
    columns: Side

    def is_apart_from(self, other: Vector) -> bool:
        """Or else the two span the same plane as two single words do."""
        return not len({*self.terms, *other.terms}) == 2 < len(self.terms) + len(other.terms)


class Factor(NamedTuple):
    """A matrix by which vectors are multiplied."""

    terms: Combination
    rows: Side
    columns: Side


class Vectors:
    """Each is kept once, as far as the rules reduce it."""

    def __init__(self, theory: Theory) -> None:
        self.numbers, self.rules = theory.numbers, theory.rules
        self._found: dict[object, Vector] = {}

    def __iter__(self) -> Iterator[Vector]:
        return iter([*self._found.values()])

    def _keep(self, terms: Combination, rows: Limits, columns: Side) -> None:
        first = terms[min(terms)]
        shares = ((word, c / first) for word, c in terms.items())
        key = frozenset((word, c.top.term, c.bottom.term) for word, c in shares), rows
        self._found.setdefault(key, Vector(terms, rows, columns))

    def add(self, terms: Combination, rows: Limits, columns: Side, as_whole: bool = False) -> None:
        reduced = self.rules.reduced(terms)[0]
        if as_whole and len(reduced) > 1:
            self._keep(reduced, rows, columns)
        for word in reduced:
            if len(halves := pieces(word)) == 1 or columns is not None:
                self._keep({word: ONE}, rows, columns)
            else:
                self._keep({halves[0]: ONE}, rows, None)

    def add_halves(self, word: str) -> None:
        """Those at which a number or a trace may be the value of a form."""
        numbers, least = self.numbers, int(is_number(word))
        for reading in numbers.readings(word):
            for length in range(least, min(len(word) // 2 + least, len(word) - least) + 1):
                tail = reading[len(word) - length :]
                if (rows := numbers.rows(tail or reading)) is not None:
                    self.add({tail: ONE}, rows, numbers.columns(reading))

    def multiply(self, factors: Sequence[Factor], vectors: Iterable[Vector]) -> None:
        for vector in vectors:
            for terms, rows, columns in factors:
                if rows is not None and columns == vector.rows:
                    self.add(self.numbers.product(terms, vector.terms), rows, vector.columns, len(terms) > 1)

    def add_rank_one(self) -> None:
        """They compare the value of a form at a vector with a trace."""
        columns = [
            (word, v.rows) for v in self if v.columns is None and len(v.terms) == 1 for word in v.terms
        ]
        for left, rows in columns:
            for right, others in (pair for pair in columns if len(pair[0]) == 1):
                self._keep({left + self.numbers.flipped(right): ONE}, rows, others)

    def add_square(self, target: Ratio, row: Sequence[tuple[Vector, Ratio]]) -> None:
        """The vector that completes the square in the first, given the values of a form at it and at each."""
        terms: Combination = {}
        for place, (vector, value) in enumerate(row):
            words = [atom for atom in value.top.atoms if atom in self.numbers.words]
            if words:
                lead = ((max(words, key=lambda atom: self.rules.rank(self.numbers.words[atom])), 1),)
                own = cofactor(value.top, lead)
                share = Ratio(cofactor(target.top, lead).scaled(fmpq(1, 2) if place else fmpq(1)))
                if share and own.is_constant and value.bottom.is_constant:
                    terms |= dict.fromkeys(vector.terms, share / Ratio(own))
        first = row[0][0]
        if len(terms) > 2 and first.terms.keys() <= terms.keys():
            self._keep(terms, first.rows, first.columns)

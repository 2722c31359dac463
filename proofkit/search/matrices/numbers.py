"""Carries terms to combinations of words and back. A word that is a number stands as a variable meanwhile."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import add, mul

from ...kernel.logic import literal
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode, expand, is_integer
from ...terms.term import ZERO, Term, along_axes, axes, conjuncts, entry, in_range, node, var
from ..algebra import factors
from ..arithmetic.equations import tidy
from ..arithmetic.signs import quickly
from ..scope import Scope
from ..sums.sums import Limits
from .letters import COLUMN, ROW, Alphabet, Letter, Side, is_number, numbers_in
from .lifting import entry_word, in_sight, number_word
from .ratios import NOUGHT, ONE, Ratio

Combination = dict[str, Ratio]  # of words of one shape. The empty word is the identity.


def accumulate(total: Combination, word: str, coefficient: Ratio) -> None:
    if value := (total[word] + coefficient if word in total else coefficient):
        total[word] = value
    else:
        total.pop(word, None)


def sides_of(array: Term) -> tuple[Limits, Limits]:
    rows, columns = (polynomial(size).term for size in axes(array))
    return (ZERO, rows), (ZERO, columns)


class Numbers(Alphabet):
    def __init__(self, scope: Scope, sequences: frozenset[Term]) -> None:
        """The rows of the `sequences` are vectors in their own right."""
        super().__init__()
        self.scope, self._sequences = scope, sequences
        self.words: dict[Term, str] = {}  # for each variable that stands for one
        self._values: dict[str, Ratio] = {}
        self._atoms: dict[Term, Ratio] = {}
        self._real: dict[Term, Poly] = {}
        self._nonzero: dict[Term, bool] = {}

    # From terms

    def _selects(self, array: Term, position: Term, limits: Limits) -> bool:
        inside = conjuncts(normal(in_range(position, *limits)))
        is_row = array in self._sequences and limits[1] is polynomial(axes(array)[0]).term
        return not is_row and is_integer(position) and all(quickly(self.scope, test) for test in inside)

    def _spelt(self, letters: Iterable[Letter]) -> str:
        return "".join(map(self.name, letters))

    def of(self, poly: Poly) -> Ratio:
        monomials = (
            reduce(mul, (self._of_atom(a) for a, power in m for _ in range(power)), Ratio.constant(c))
            for m, c in poly.terms.items()
        )
        return reduce(add, monomials, NOUGHT)

    def _of_atom(self, atom: Term) -> Ratio:
        if atom not in self._atoms:
            self._atoms[atom] = self._lifted(atom)
        return self._atoms[atom]

    def _lifted(self, atom: Term) -> Ratio:
        own = Poly.atom(atom)
        if atom.op == "inv" and self._is_nonzero(atom.args[0]) and (bottom := self.of(decode(atom.args[0]))):
            return ONE / bottom
        if atom.op == "indicator" or (atom.op == "sum" and atom.args[4].op == "num"):
            plain = tidy(self.scope, own).poly
            return Ratio(own) if plain.term is atom else self.of(plain)
        if not (letters := number_word(atom, self._selects)):
            return Ratio(own)
        word = min(self.readings(self._spelt(letters)))
        if word not in self._values:
            self._values[word] = self._variable(word)
        for variable in self._values[word].top.atoms:
            self._real.setdefault(variable, own)
        return self._values[word]

    def combination(self, entries: Poly, rows: Limits, columns: Side) -> Combination:
        """The matrix or the vector with this entry at ROW and COLUMN."""
        sides = {ROW: rows} | ({} if columns is None else {COLUMN: columns})
        total: Combination = {}
        for monomial, c in in_sight(entries, sides).terms.items():
            own = tuple(f for f in monomial if not f[0].free.isdisjoint(sides))
            coefficient = self.of(Poly.monomial((f for f in monomial if f not in own), c))
            accumulate(total, self._spelt(entry_word(own, sides, self._selects)), coefficient)
        return total

    def matrix(self, array: Term) -> Combination:
        return self.combination(polynomial(entry(array, (ROW, COLUMN))), *sides_of(array))

    # Between words

    def _variable(self, word: str) -> Ratio:
        self.words[variable := var("?word", serial=len(self.words) + 1)] = word
        return Ratio(Poly.atom(variable))

    def _is_ambiguous(self, word: str) -> bool:
        """Whether its normal form may be read as another word."""
        letters = [self.letters[name] for name in word]
        is_selection = all(letter.entry.op == "indicator" for letter in letters)
        return is_selection or any(letter.is_diagonal or not letter.entry.free for letter in letters)

    def value(self, word: str, side: Side = None) -> Ratio:
        """The trace of a word, or the number that it is. Only the identity needs its side."""
        if not word:
            return ONE if side is None else self.of(polynomial(self.trace(word, side)))
        if (
            not is_number(word)
            and (turn := next((n for n, a in enumerate(word) if not self.rows(a)), -1)) >= 0
        ):
            scale, rest = self.joined(word[turn:], word[:turn])
            return scale * self.value(rest)
        word = min(self.readings(word))
        if word not in self._values:
            self._values[word] = (
                self.of(polynomial(self.trace(word, self.rows(word))))
                if self._is_ambiguous(word)
                else self._variable(word)
            )
        return self._values[word]

    def traced(self, combination: Combination, side: Side = None) -> Ratio:
        return reduce(add, (c * self.value(word, side) for word, c in combination.items()), NOUGHT)

    def joined(self, *words: str) -> tuple[Ratio, str]:
        """The product, as a number times a word."""
        found, rest = numbers_in("".join(words))
        return reduce(mul, map(self.value, found), ONE), rest

    def between(self, left: str, middle: Combination, right: str, scale: Ratio = ONE) -> Combination:
        total: Combination = {}
        for word, c in middle.items():
            factor, rest = self.joined(left, word, right)
            accumulate(total, rest, c * scale * factor)
        return total

    def product(self, first: Combination, *others: Combination) -> Combination:
        for other in others:
            parts = [self.between(left, other, "", c) for left, c in first.items()]
            first = {}
            for word, c in (pair for part in parts for pair in part.items()):
                accumulate(first, word, c)
        return first

    def transposed(self, combination: Combination) -> Combination:
        return {self.flipped(word): c for word, c in combination.items()}

    # To terms

    def real(self, poly: Poly) -> Poly:
        for variable in (a for a in poly.atoms if a in self.words and a not in self._real):
            word = self.words[variable]
            self._real[variable] = polynomial(self.trace(word, self.rows(word)))
        atoms = [self._real.get(a, Poly.atom(a)) for a in poly.atoms]
        return expand(poly.term, atoms) if poly.term.op == "poly" else atoms[0] if atoms else poly

    def quotient(self, ratio: Ratio) -> Poly:
        if ratio.bottom is UNIT:
            return self.real(ratio.top)
        constant, parts = factors(ratio.bottom.term)
        reciprocals = (polynomial(node("inv", self.real(part).term)) ** power for part, power in parts)
        return self.real(ratio.top).scaled(1 / constant) * Poly.product(reciprocals)

    def entries(self, combination: Combination, row: Term = ROW, column: Term = COLUMN) -> Term:
        parts = (
            node("mul", self.quotient(c).term, self.entry(w, row, column)) for w, c in combination.items()
        )
        return reduce(lambda total, part: node("add", total, part), parts, ZERO)

    def array(self, combination: Combination, rows: Side, columns: Side) -> Term:
        """A vector is a matrix with one row or column."""
        sizes = [side[1] if side else UNIT.term for side in (rows, columns)]
        return along_axes("array", (ROW, COLUMN), sizes, self.entries(combination))

    def _is_nonzero(self, term: Term) -> bool:
        if term not in self._nonzero:
            self._nonzero[term] = self.scope.prove(literal("ne", decode(term)), 0)
        return self._nonzero[term]

    def divides(self, ratio: Ratio) -> bool:
        """Whether it is known not to be 0."""
        if ratio.top.is_constant:
            return bool(ratio)
        return all(self._is_nonzero(self.real(part).term) for part, _ in factors(ratio.top.term)[1])

"""Quadratic forms that are never negative, and the inequalities that they give between words."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations
from typing import NamedTuple

from flint import fmpq

from ...kernel.logic import side
from ...kernel.normal import normal, polynomial
from ...terms.term import ONE as NUMBER_ONE
from ...terms.term import Term, along_axes, node, substitute, var
from ..algebra import cofactor
from ..sums.sums import Limits
from .letters import COLUMN, ROW, Side, is_number, pieces
from .lifting import in_sight
from .numbers import Combination, sides_of
from .ratios import ONE, Ratio
from .results import CAUCHY_SCHWARZ, NONNEGATIVE, WEIGHTED_SQUARES, over
from .rewriting import Values
from .theory import Theory

MAX_VECTORS = 40  # that are tried in one form

_INDEX, _S, _T = var("?place", integer=True), var("?s"), var("?t")


class Form(NamedTuple):
    matrix: Combination
    side: Limits
    array: Term
    weights: Term | None = None  # of a diagonal one, which is a form because these are not negative


class Vector(NamedTuple):
    """A column, or a matrix whose columns are all put into a form."""

    word: str
    rows: Limits
    columns: Side


class Bound(NamedTuple):
    """An inequality `slack >= 0`, with the entries of the Gram matrix that it speaks of."""

    slack: Ratio
    entries: tuple[Ratio, ...]
    derive: Callable[[], Term]


@cache
def _polarised(fact: Term) -> Term | None:
    """The symmetric matrix of a fact that a quadratic form is never negative."""
    if fact.op != "forall" or len(fact.args[0].data.shape) != 1 or fact.args[1].op != "ge":
        return None
    (size,) = fact.args[0].data.shape
    parts = (node("mul", c, node("indicator", node("eq", _INDEX, i))) for c, i in ((_S, ROW), (_T, COLUMN)))
    value = substitute(
        side(fact.args[1]).term, {fact.args[0]: node("array", _INDEX, size, node("add", *parts))}
    )
    mixed = cofactor(polynomial(value), ((_S, 1), (_T, 1))).scaled(fmpq(1, 2))
    limits = sides_of(along_axes("array", (ROW, COLUMN), (size, size), NUMBER_ONE))
    entries = in_sight(mixed, dict(zip((ROW, COLUMN), limits, strict=True)))
    array = along_axes("array", (ROW, COLUMN), (size, size), entries.term)
    return array if normal(NONNEGATIVE.at(Q=array, **over(*limits))[0]) is fact else None


def stated_forms(theory: Theory, facts: Iterable[Term]) -> Iterator[Form]:
    for array in map(_polarised, facts):
        if array is not None:
            yield Form(theory.numbers.matrix(array), sides_of(array)[0], array)


def diagonal_forms(theory: Theory, vectors: Sequence[Vector], names: Iterable[str]) -> Iterator[Form]:
    """The identities, and the diagonal letters with no negative entry."""
    numbers = theory.numbers
    diagonals = [(name, numbers.rows(name)) for name in names if numbers.letters[name].is_diagonal]
    for word, limits in [*(("", rows) for rows in dict.fromkeys(v.rows for v in vectors)), *diagonals]:
        assert limits is not None
        weights = node("array", ROW, limits[1], numbers.entry(word, ROW, ROW))
        if theory.scope.prove(normal(WEIGHTED_SQUARES.at(w=weights, **over(limits, None))[0]), 0):
            yield Form({word: ONE}, limits, numbers.array({word: ONE}, limits, limits), weights)


def halves(theory: Theory, word: str) -> Iterator[Vector]:
    """The vectors in which a number or a trace may be the value of a form."""
    numbers = theory.numbers
    for reading in numbers.readings(word):
        for length in range(is_number(word), min(len(word) // 2 + 1, len(word) - is_number(word)) + 1):
            tail = reading[len(word) - length :]
            if (rows := numbers.rows(tail or reading)) is not None:
                yield Vector(tail, rows, numbers.columns(reading))


def extended(theory: Theory, vectors: Iterable[Vector], names: Sequence[str]) -> Iterator[Vector]:
    """The vectors, and their products with these matrices, as far as the rules leave them."""
    numbers, vectors = theory.numbers, list(vectors)
    products = (
        Vector(name + vector.word, rows, vector.columns)
        for vector in vectors
        for name in names
        if numbers.columns(name) == vector.rows and (rows := numbers.rows(name)) is not None
    )
    for vector in (*vectors, *products):
        yield from (vector._replace(word=word) for word in theory.rules.reduced({vector.word: ONE})[0])


def of_rank_one(theory: Theory, vectors: Sequence[Vector]) -> Iterator[Vector]:
    """They compare a form at a vector with a trace."""
    columns = [vector for vector in vectors if vector.columns is None]
    for left in columns:
        for right in (right for right in columns if len(right.word) == 1):
            yield Vector(left.word + theory.numbers.flipped(right.word), left.rows, right.rows)


class Gram:
    """The values of one form at pairs of vectors."""

    def __init__(self, theory: Theory, values: Values, form: Form, vectors: Sequence[Vector]) -> None:
        self.theory, self.values, self.form = theory, values, form
        own = [v for v in vectors if v.rows == form.side and len(pieces(v.word)) <= 2][:MAX_VECTORS]
        self.diagonal = self._all = {vector: self._entry(vector, vector) for vector in own}
        self._pairs: dict[tuple[Vector, Vector], Ratio] = {}

    def _entry(self, left: Vector, right: Vector) -> Ratio:
        numbers = self.theory.numbers
        product: Combination = numbers.between(numbers.flipped(left.word), self.form.matrix, right.word)
        return self.values.of(numbers.traced(product, left.columns))[0]

    def keep(self, test: Callable[[Ratio], bool], afresh: bool = False) -> None:
        """Go on with the vectors at which the value of the form passes."""
        self.diagonal = {v: d for v, d in (self._all if afresh else self.diagonal).items() if test(d)}

    def pairs(self) -> dict[tuple[Vector, Vector], Ratio]:
        for pair in combinations(self.diagonal, 2):
            if pair not in self._pairs and pair[0].columns == pair[1].columns:
                self._pairs[pair] = self._entry(*pair)
        return {
            pair: v
            for pair, v in self._pairs.items()
            if pair[0] in self.diagonal and pair[1] in self.diagonal
        }

    def signs(self) -> list[Bound]:
        return [Bound(v, (v,), partial(self._derived, vector)) for vector, v in self.diagonal.items()]

    def minors(self) -> list[Bound]:
        found = []
        for pair, value in self.pairs().items():
            first, second = (self.diagonal[vector] for vector in pair)
            if value:
                found.append(
                    Bound(
                        first * second - value * value, (value, first, second), partial(self._derived, *pair)
                    )
                )
        return found

    def _derived(self, *vectors: Vector) -> Term:
        scope, numbers, form = self.theory.scope, self.theory.numbers, self.form
        if form.weights is not None:
            WEIGHTED_SQUARES.use(scope, w=form.weights, **over(form.side, None))
        arrays = (numbers.array({v.word: ONE}, v.rows, v.columns) for v in vectors)
        result = NONNEGATIVE if len(vectors) == 1 else CAUCHY_SCHWARZ
        values = dict(zip("YZ", arrays, strict=False))
        return result.use(scope, Q=form.array, **values, **over(form.side, vectors[0].columns))

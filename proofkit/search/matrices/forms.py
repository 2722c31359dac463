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
from .letters import COLUMN, ROW, pieces
from .lifting import in_sight
from .numbers import Combination, sides_of
from .ratios import ONE, Ratio
from .results import CAUCHY_SCHWARZ, NONNEGATIVE, WEIGHTED_SQUARES, over
from .rewriting import Values
from .theory import Theory
from .vectors import Vector

MAX_VECTORS, MAX_PAIRED = 40, 14  # that are tried in one form, alone and with each other

_INDEX, _S, _T = var("?place", integer=True), var("?s"), var("?t")


class Form(NamedTuple):
    matrix: Combination
    side: Limits
    array: Term
    weights: Term | None = None  # of a diagonal one, which is a form because these are not negative


class Bound(NamedTuple):
    """That a form is not negative at a vector, or Cauchy-Schwarz for its values at a pair and at each."""

    entries: tuple[Ratio, ...]
    derive: Callable[[], Term]

    @property
    def slack(self) -> Ratio:
        first, *ends = self.entries
        return ends[0] * ends[1] - first * first if ends else first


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


class Gram:
    """The values of one form at pairs of vectors."""

    def __init__(self, theory: Theory, values: Values, form: Form, vectors: Sequence[Vector]) -> None:
        self.theory, self.values, self.form = theory, values, form
        self._own = [vector for vector in vectors if vector.rows == form.side][:MAX_VECTORS]
        self._entries: dict[tuple[Vector, Vector], Ratio] = {}
        self._lengths: dict[Vector, int] = {}
        self.vectors = self._own

    def _product(self, left: Vector, right: Vector) -> Combination:
        numbers = self.theory.numbers
        return numbers.product(numbers.transposed(left.terms), self.form.matrix, right.terms)

    def entry(self, left: Vector, right: Vector) -> Ratio:
        if (left, right) not in self._entries:
            value = self.theory.numbers.traced(self._product(left, right), left.columns)
            before = len(self.values.explored)
            self._entries[left, right] = self.values.of(value)[0]
            self.theory.scope.session.spend(1 + (len(self.values.explored) - before) // 2)
        return self._entries[left, right]

    def start(self, longest: int) -> None:
        """With the vectors at which the rules leave no longer word in the form."""
        for vector in self._own:
            if vector not in self._lengths:
                words = self.theory.rules.reduced(self._product(vector, vector))[0]
                self._lengths[vector] = max((len(half) for word in words for half in pieces(word)), default=0)
        self.vectors = [vector for vector in self._own if self._lengths[vector] <= longest]

    def keep(self, test: Callable[[Ratio], bool]) -> None:
        """Go on with the vectors at which the value of the form passes."""
        self.vectors = [vector for vector in self.vectors if test(self.entry(vector, vector))]

    def pairs(self) -> Iterator[tuple[Vector, Vector]]:
        """Those that may say more than their halves do."""
        return (
            (a, b)
            for a, b in combinations(self.vectors[:MAX_PAIRED], 2)
            if a.columns == b.columns and a.is_apart_from(b)
        )

    def signs(self) -> list[Bound]:
        values = ((vector, self.entry(vector, vector)) for vector in self.vectors)
        return [Bound((value,), partial(self._derived, vector)) for vector, value in values if value]

    def minors(self, is_near: Callable[[Ratio], bool] = lambda _: True) -> list[Bound]:
        """At the pairs with a vector at which the value is near."""
        return [
            Bound((self.entry(a, b), self.entry(a, a), self.entry(b, b)), partial(self._derived, a, b))
            for a, b in self.pairs()
            if (is_near(self.entry(a, a)) or is_near(self.entry(b, b))) and self.entry(a, b)
        ]

    def _derived(self, *vectors: Vector) -> Term:
        scope, numbers, form = self.theory.scope, self.theory.numbers, self.form
        if form.weights is not None:
            WEIGHTED_SQUARES.use(scope, w=form.weights, **over(form.side, None))
        arrays = (numbers.array(v.terms, v.rows, v.columns) for v in vectors)
        result = NONNEGATIVE if len(vectors) == 1 else CAUCHY_SCHWARZ
        values = dict(zip("YZ", arrays, strict=False))
        return result.use(scope, Q=form.array, **values, **over(form.side, vectors[0].columns))

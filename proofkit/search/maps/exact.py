"""Exact weights for a few facts, as fractions of the parameters, that leave a sum of squares.

Quantities other than inner products have to cancel, and so does the row of a vector whose square does.
Where that leaves a choice, a weight is taken at which something vanishes, or at which a square's is largest.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from flint import fmpq_mpoly

from ...kernel.poly import Poly
from ..analysis.gram import simple
from ..scope import Session
from .forms import Form, Pair
from .parameters import Parameters
from .ratios import Floats, Ratio, powers_of, values_at, variables_of

MAX_NODES = 40
MAX_CHOICES = 6  # at one node
MAX_TERMS = 250

Matrix = dict[Pair, Ratio]  # the coefficients of a quadratic form
Square = tuple[Ratio, dict[int, Ratio]]  # its weight, and its root by the places in the basis


class Solution(NamedTuple):
    weights: list[Ratio]
    squares: list[Square]


class Unknown(NamedTuple):
    form: Form
    is_signed: bool  # its weight may not be negative
    barred: frozenset[int]  # the parameters on which its weight may not depend
    estimate: float  # at the sample


class Solver:
    """After a failure, `objection` may be a sample at which the best weights found do not work."""

    def __init__(
        self, session: Session, parameters: Parameters, target: Form, unknowns: Sequence[Unknown], sample: int
    ) -> None:
        self.session, self.parameters, self.target, self.unknowns = session, parameters, target, unknowns
        self.sample, self.nodes = sample, MAX_NODES
        self.objection: int | None = None
        self.estimates = parameters.points[sample : sample + 1].copy()
        self.estimates[0, len(parameters.atoms) :][: len(unknowns)] = [u.estimate for u in unknowns]

    def solutions(self, most_choices: int) -> Iterator[Solution]:
        field, forms = self.parameters, [unknown.form for unknown in self.unknowns]
        weights = [field.weight(n) for n in range(len(forms))]
        for monomial in dict.fromkeys(m for form in (self.target, *forms) for m in form.quantities):
            rest = self._left(weights, [form.quantities.get(monomial) for form in (self.target, *forms)])
            if not field.is_zero(rest.top):
                if (root := min(self._roots(rest.top, False), key=lambda r: r[1].size, default=None)) is None:
                    return
                weights = [weight.with_value(*root) for weight in weights]
        pairs = dict.fromkeys(pair for form in (self.target, *forms) for pair in form.products)
        matrix = {
            p: self._left(weights, [form.products.get(p) for form in (self.target, *forms)]) for p in pairs
        }
        yield from self._search(weights, matrix, most_choices)

    def _left(self, weights: Sequence[Ratio], coefficients: Sequence[Poly | None]) -> Ratio:
        rest = self.parameters.zero
        for weight, c in zip((-self.parameters.one, *weights), coefficients, strict=True):
            rest = rest if c is None else rest - weight * self.parameters.ratio(c)
        return rest

    def _roots(self, poly: fmpq_mpoly, by_factors: bool = True) -> Iterator[tuple[int, Ratio]]:
        """Values of one unknown at which it is 0."""
        first = len(self.parameters.atoms)
        if max(variables_of(poly), default=-1) < first:
            return
        for factor in (part for part, _ in poly.factor()[1]) if by_factors else (poly,):
            options = []
            for variable in (v for v in variables_of(factor) if v >= first and factor.degrees()[v] == 1):
                rest, slope = powers_of(factor, variable)
                if not self.parameters.is_zero(slope):
                    is_barred = bool(self.unknowns[variable - first].barred)
                    options.append(
                        (is_barred, len(slope), slope.total_degree(), variable, Ratio(-rest, slope))
                    )
            if options:
                yield min(options, key=lambda option: option[:4])[3:]

    def _squares(self, matrix: Matrix) -> tuple[list[Square], Ratio | None]:
        """Complete the squares, or else give a coefficient that has to vanish for that."""
        field, squares = self.parameters, list[Square]()
        two = field.one + field.one
        while matrix := {pair: c for pair, c in matrix.items() if not field.is_zero(c.top)}:
            loose = [c for (a, b), c in matrix.items() if (a, a) not in matrix or (b, b) not in matrix]
            if loose:
                return squares, min(loose, key=lambda c: c.size)
            diagonal = [
                (bool(field.unknowns(c)), len(c.top), c.size, a) for (a, b), c in matrix.items() if a == b
            ]
            pivot = min(diagonal)[-1]
            weight = matrix[pivot, pivot]
            if weight.size > MAX_TERMS:
                return squares, field.one
            row = {sum(p) - pivot: c / (two * weight) for p, c in matrix.items() if p.count(pivot) == 1}
            matrix = {pair: c for pair, c in matrix.items() if pivot not in pair}
            for a, b in ((a, b) for a in row for b in row if a <= b):
                matrix[a, b] = matrix.get((a, b), field.zero) - row[a] * row[b] * (
                    weight if a == b else two * weight
                )
            squares.append((weight, row | {pivot: field.one}))
        return squares, None

    def _failures(self, weights: Sequence[Ratio], squares: Iterable[Square]) -> Floats:
        """For each sample, how many of the signs that are already fixed are wrong there."""
        signed = [w for w, unknown in zip(weights, self.unknowns, strict=True) if unknown.is_signed]
        fixed = [r for r in (*signed, *(weight for weight, _ in squares)) if not self.parameters.unknowns(r)]
        signs = [self.parameters.signs(ratio) for ratio in (self.parameters.one, *fixed)]
        return np.asarray(np.less(signs, 0).sum(axis=0), dtype=np.float64)

    def _search(self, weights: list[Ratio], matrix: Matrix, choices: int) -> Iterator[Solution]:
        field, self.nodes = self.parameters, self.nodes - 1
        self.session.spend(1 + len(matrix) // 6)
        for weight, unknown in zip(weights, self.unknowns, strict=True):
            if not field.unknowns(weight) and not unknown.barred.isdisjoint(weight.variables):
                return
        squares, forced = self._squares(matrix)
        failures = self._failures(weights, squares)
        free = set[int]().union(*map(field.unknowns, weights))
        if failures[self.sample]:
            return
        if forced is None and not free:
            if not failures.any():
                yield Solution(weights, squares)
            elif self.objection is None:
                self.objection = int(np.argmax(failures > 0))
            return
        if forced is None and len(free) > choices:
            return
        options = self._choices(weights, matrix, squares, free) if forced is None else self._roots(forced.top)
        for root in options:
            with suppress(ZeroDivisionError):
                if self.nodes > 0:
                    narrower = {pair: c.with_value(*root) for pair, c in matrix.items()}
                    yield from self._search([w.with_value(*root) for w in weights], narrower, choices)

    def _choices(
        self, weights: list[Ratio], matrix: Matrix, squares: list[Square], free: set[int]
    ) -> list[tuple[int, Ratio]]:
        """The nearest to the estimate first."""
        pivots = [weight for weight, _ in squares]
        vanishing = [ratio.top for ratio in (*pivots, *matrix.values(), *weights)]
        vanishing += [p.slope_top(v) for p in pivots for v in self.parameters.unknowns(p)]
        roots = {(v, str(r.top), str(r.bottom)): (v, r) for top in vanishing for v, r in self._roots(top)}

        def distance(root: tuple[int, Ratio]) -> tuple[float, int]:
            estimate = self.estimates[0, root[0]]
            gap = abs(values_at(root[1], self.estimates)[0] - estimate) / (abs(estimate) + 0.1)
            return round(float(np.nan_to_num(gap, nan=np.inf)), 2), root[1].size

        rounded = Ratio(self.parameters.context.constant(simple(self.estimates[0, min(free)], 12)))
        return [*sorted(roots.values(), key=distance)[:MAX_CHOICES], (min(free), rounded)]

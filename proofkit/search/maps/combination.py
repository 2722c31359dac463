"""Shows that a polynomial is a combination of facts with weights of at least 0, plus squared norms.

Floats choose a few facts at sample values of the parameters. Their weights are then found exactly.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np

from ...kernel.logic import side
from ...kernel.poly import Poly
from ...terms.term import Term
from ..scope import Scope
from ..sums.links import Link
from . import semidefinite
from .exact import Solution, Solver, Unknown
from .forms import Reading, is_plain
from .parameters import MAX_WEIGHTS
from .ratios import Floats

MAX_BASIS = 22
MAX_SAMPLES = 3
MAX_FREE = 4  # weights that no equation fixes
NEGLIGIBLE = 3e-4


class Row(NamedTuple):
    """A fact, or with no link a spare term: any multiple of it may be left over."""

    poly: Poly
    link: Link | None
    cost: float = 1

    @staticmethod
    def of(link: Link, cost: float = 1) -> Row:
        return Row(side(link.fact), link, cost)

    @property
    def is_signed(self) -> bool:
        return self.link is not None and self.link.fact.op != "eq"


class Combiner:
    """The reading has the form of the target, and then those of the rows."""

    def __init__(self, scope: Scope, reading: Reading, rows: Sequence[Row], varying: Set[Term]) -> None:
        self.scope, self.reading, self.rows = scope, reading, rows
        atoms = reading.parameters.atoms
        self.barred = frozenset(n for n, atom in enumerate(atoms) if not varying.isdisjoint(atom.free))
        self._samples: dict[int, tuple[Floats, Floats]] = {}

    def _estimates(self, sample: int, costs: dict[int, float]) -> dict[int, float] | None:
        """The weights of those rows that are needed at the sample."""
        if sample not in self._samples:
            self._samples[sample] = self.reading.at_sample(sample)
        columns = [(n, sign) for n in costs for sign in (1, -1)[: 2 - self.rows[n].is_signed]]
        matrices, vectors = (part[[0, *(n + 1 for n, _ in columns)]] for part in self._samples[sample])
        used = np.flatnonzero(np.abs(matrices).sum(axis=(0, 1)) + np.eye(matrices.shape[1])[0])
        matrices, vectors = matrices[:, used][:, :, used], vectors[:, np.abs(vectors).sum(axis=0) > 0]
        sizes = np.maximum(np.abs(matrices).max(axis=(1, 2)), np.abs(vectors).max(axis=1, initial=1e-9))
        scales = np.array([1, *(sign for _, sign in columns)]) / sizes
        self.scope.session.spend(10 + len(columns) // 2)
        if not np.isfinite(sizes).all():
            return None
        found = semidefinite.weights(
            matrices * scales[:, None, None],
            vectors * scales[:, None],
            np.array([costs[n] for n, _ in columns]),
        )
        if found is None:
            return None
        weights: dict[int, float] = {}
        for (n, _), weight, scale in zip(columns, found, scales[1:], strict=True):
            if weight > NEGLIGIBLE:
                weights[n] = weights.get(n, 0) + weight * scale / scales[0]
        return weights

    def _fewer(self, chosen: dict[int, float], samples: Sequence[int]) -> dict[int, float]:
        """Drop, the dearest first, each row that no sample needs. The weights are at the last sample."""
        for n in sorted(chosen, key=lambda n: (-self.rows[n].cost, abs(chosen[n]))):
            costs = {other: self.rows[other].cost for other in chosen if other != n}
            kept: dict[int, float] = {}
            for sample in samples if n in chosen else ():
                if (found := self._estimates(sample, costs)) is None:
                    break
                kept = dict.fromkeys(kept, 0.0) | found
            else:
                chosen = kept if n in chosen else chosen
        return chosen

    def _solver(self, chosen: dict[int, float], sample: int) -> Solver:
        unknowns = [
            Unknown(
                self.reading.forms[n + 1], row.is_signed, frozenset() if row.link else self.barred, weight
            )
            for n, weight in chosen.items()
            for row in [self.rows[n]]
        ]
        return Solver(self.scope.session, self.reading.parameters, self.reading.forms[0], unknowns, sample)

    def solutions(self) -> Iterator[tuple[list[Row], Solution]]:
        if not len(self.reading.parameters.points) or len(self.reading.basis) > MAX_BASIS:
            return
        yield from (([], solution) for solution in self._solver({}, 0).solutions(0))
        costs = {n: row.cost for n, row in enumerate(self.rows) if not self._is_about_parameters(n)}
        chosen: dict[int, float] = {}
        samples = [0]
        while len(samples) <= MAX_SAMPLES:
            found = self._estimates(samples[-1], costs | dict.fromkeys(chosen, 0.1))
            if found is None:
                return
            chosen = dict.fromkeys(chosen, 0.0) | found
            for is_thorough in (False, True):
                chosen = self._fewer(chosen, samples) if is_thorough else chosen
                if len(chosen) > MAX_WEIGHTS:
                    return
                solver = self._solver(chosen, samples[-1])
                for solution in solver.solutions(MAX_FREE if is_thorough else 1):
                    yield [self.rows[n] for n in chosen], solution
            objection = solver.objection or self._objection(chosen, samples)
            if objection is None or objection in samples:
                return
            samples.append(objection)

    def _objection(self, chosen: dict[int, float], samples: Sequence[int]) -> int | None:
        """Another sample, at which these rows do not suffice."""
        count, costs = len(self.reading.parameters.points), dict.fromkeys(chosen, 1.0)
        others = (s for s in range(count // 4, count, count // 4) if s not in samples)
        return next((s for s in others if self._estimates(s, costs) is None), None)

    def _is_about_parameters(self, row: int) -> bool:
        form = self.reading.forms[row + 1]
        is_constant = not form.quantities and form.products.keys() <= {(0, 0)}
        return (
            is_constant and self.rows[row].link is not None and all(map(is_plain, self.rows[row].poly.atoms))
        )

"""Local optimisation: differential evolution towards points that meet constraints and a target."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from ..terms.evaluate import Point
from ..terms.term import Term, conjuncts
from .batch import Batch
from .draws import Draws

POPULATION = 64
ELITE = 10
CLEAR = 1e-7  # a margin that rounding is unlikely to explain
PATIENCE = 25  # generations without progress
OVERHEAD = 120  # of a generation, in the units of `Batch.work`
LARGEST = 1e200
BLOCK = 13  # generations whose moves are drawn together, since a call of numpy costs more than its work


class _Move(NamedTuple):
    """What is random in one generation."""

    elite: Any  # the flat positions of a good point's values
    first: Any  # two other points
    second: Any
    pull: Any  # towards the good point and along their difference; where it is 0, that point is changed by:
    factor: Any
    share: Any  # of its magnitude
    shift: Any


class Descent:
    """A point is a column. Those that meet the constraints rank first, by the margin of the target."""

    def __init__(self, constraints: Term, target: Term, groups: Mapping[Term, Term], draws: Draws) -> None:
        self.constraints, self.target = conjuncts(constraints), target
        self.unknowns = sorted(constraints.free | target.free)
        self.whole = np.array([v.data.integer for v in self.unknowns], dtype=bool)
        arrays = [groups.get(v, v) for v in self.unknowns]
        self.leaders = np.array([arrays.index(array) for array in arrays], dtype=int)
        self.rng = draws.rng
        short = (c for c in draws.constants if c.height_bits() < 500)
        self.constants = np.array([0, 1, *(int(c.p) / int(c.q) for c in short)])
        self.size = (len(self.unknowns), POPULATION)
        self.work = 0
        self.margin = -np.inf  # of the target, where the last run ended

    def run(self, allowance: int, relative: bool, spread: float) -> Point | None:
        """The best point that meets the constraints, in floats. `spread` is the starts' range in decades."""
        limit, stalled, record = self.work + allowance, 0, (np.inf, np.inf)
        with np.errstate(all="ignore"):
            points, moves = self._starts(spread), self._moves()
            broken, cost = self._rate(points, relative)
            while True:
                order = np.lexsort((cost, broken))
                points, broken, cost = points[:, order], broken[order], cost[order]
                best = (broken[0], cost[0])
                gained = best[0] < 0.99 * record[0] or best[1] < record[1] - 0.001 * abs(best[1])
                stalled, record = (0, best) if gained else (stalled + 1, record)
                met = broken[0] == 0 and cost[0] < -CLEAR
                if met or stalled > PATIENCE or self.work > limit or not self.unknowns:
                    break
                trials = self._offspring(points, next(moves))
                new_broken, new_cost = self._rate(trials, relative)
                better = (new_broken < broken) | ((new_broken == broken) & (new_cost <= cost))
                points = np.where(better, trials, points)
                broken, cost = np.where(better, new_broken, broken), np.where(better, new_cost, cost)
        self.margin = -float(cost[0])
        is_near = broken[0] < CLEAR
        return dict(zip(self.unknowns, points[:, 0].tolist(), strict=True)) if is_near else None

    def _rate(self, points: Any, relative: bool) -> tuple[Any, Any]:
        batch = Batch(dict(zip(self.unknowns, points, strict=True)))
        broken = np.zeros(POPULATION)
        for constraint in self.constraints:
            broken -= np.minimum(batch.margin(constraint), 0)
        cost = np.zeros(POPULATION) - batch.margin(self.target, relative)
        self.work += batch.work + OVERHEAD + 2 * len(self.unknowns)
        return broken, cost

    def _some(self, share: float) -> Any:
        return self.rng.random(POPULATION) < share

    def _tidy(self, points: Any) -> Any:
        points = np.minimum(np.maximum(points, -LARGEST), LARGEST)
        return np.rint(points, out=points, where=self.whole[:, None])

    def _starts(self, spread: float) -> Any:
        rng = self.rng
        scales = 10 ** (spread * rng.uniform(-1, 1, self.size) * rng.random(POPULATION))
        scales = np.where(self._some(0.6), scales[self.leaders], scales)
        scales[self.whole] = 4 * np.maximum(scales, 1 / scales)[self.whole]
        points = rng.normal(size=self.size) * scales
        points = np.where(rng.random(self.size) < 0.1, rng.choice(self.constants, self.size), points)
        points = np.where(self._some(0.5), np.abs(points), points)
        return self._tidy(np.where(self._some(0.15), points[self.leaders], points))

    def _moves(self) -> Iterator[_Move]:
        """Most move towards a good point. The rest change one's scale, or make it simpler or symmetric."""
        rng, count, size = self.rng, len(self.unknowns), (BLOCK, 1, POPULATION)
        rows, columns = np.arange(count)[:, None], np.broadcast_to(np.arange(POPULATION), (2, *size))
        while True:
            kind, chosen = rng.integers(24, size=size), rng.integers(count, size=size)
            noise, share = rng.normal(size=size), rng.random(size)
            one, array = rows == chosen, self.leaders[:, None] == self.leaders[chosen]
            nudged, shifted, scaled, reset = (one & (kind == number) for number in (0, 1, 2, 4))
            stretched = (kind == 3) & (array | (share < 0.5))
            copied = (kind == 5) & (one | (array & (share < 0.3)))
            step = noise * 10 ** rng.uniform(-6, 1, size)
            decades = noise * rng.choice((0.3, 3, 20), size)
            constant = rng.choice(self.constants, size) * np.sign(noise)
            elite = np.where(copied, rng.integers(count, size=size), rows) * POPULATION
            pull = np.where(kind > 5, rng.uniform(0.3, 1, size), 0)
            parts = (
                elite + rng.integers(ELITE, size=size),
                *rng.permuted(columns, axis=-1)[:, :, 0],
                pull,
                np.where(scaled, 10**decades, np.where(stretched, np.exp(noise), ~reset)),
                step * nudged,
                step * (shifted | (nudged & self.whole[:, None])) + constant * reset,
            )
            yield from map(_Move, *parts)

    def _offspring(self, points: Any, move: _Move) -> Any:
        elite = points.take(move.elite)
        drawn = points + move.pull * (elite - points + points[:, move.first] - points[:, move.second])
        changed = move.factor * elite + move.share * np.abs(elite) + move.shift
        return self._tidy(np.where(move.pull, drawn, changed))


def roundings(point: Point, bounds: Sequence[int] = (1, 4, 12, 100, 10**4, 10**7, 10**12)) -> Iterator[Point]:
    """Rational points ever closer to one in floats. A tie is most likely at the simplest of them."""
    exact, last = {v: Fraction(x) for v, x in point.items()}, None
    tiny = min((abs(x) for x in exact.values() if x), default=Fraction(1))
    candidates = [{v: x.limit_denominator(bound) for v, x in exact.items()} for bound in bounds]
    if tiny < 0.01:
        candidates += [{v: Fraction(f"{x:.{digits}e}") for v, x in point.items()} for digits in (0, 3)]
    for candidate in [*candidates, exact]:
        if candidate != last:
            yield {v: fmpq(x.numerator, x.denominator) for v, x in candidate.items()}
        last = candidate

"""Local optimisation: differential evolution towards points that meet constraints and a target."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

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
            points = self._starts(spread)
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
                trials = self._offspring(points)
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
        points = np.clip(points, -LARGEST, LARGEST)
        points[self.whole] = np.rint(points[self.whole])
        return points

    def _starts(self, spread: float) -> Any:
        rng = self.rng
        scales = 10 ** (spread * rng.uniform(-1, 1, self.size) * rng.random(POPULATION))
        scales = np.where(self._some(0.6), scales[self.leaders], scales)
        scales[self.whole] = 4 * np.maximum(scales, 1 / scales)[self.whole]
        points = rng.normal(size=self.size) * scales
        points = np.where(rng.random(self.size) < 0.1, rng.choice(self.constants, self.size), points)
        points = np.where(self._some(0.5), np.abs(points), points)
        return self._tidy(np.where(self._some(0.15), points[self.leaders], points))

    def _offspring(self, points: Any) -> Any:
        """Most move towards a good point. The rest change one's scale, or make it simpler or symmetric."""
        rng, count = self.rng, len(self.unknowns)
        elite = points[:, rng.integers(ELITE, size=POPULATION)]
        first, second = (points[:, rng.permutation(POPULATION)] for _ in range(2))
        trials = points + rng.uniform(0.3, 1, POPULATION) * (elite - points + first - second)

        kind = rng.integers(24, size=POPULATION)
        chosen = rng.integers(count, size=POPULATION)
        one, noise = np.arange(count)[:, None] == chosen, rng.normal(size=POPULATION)
        array = self.leaders[:, None] == self.leaders[chosen]
        step = noise * 10 ** rng.uniform(-6, 1, POPULATION)
        moves = (
            (one, elite + step * (np.abs(elite) + self.whole[:, None])),
            (one, elite + step),
            (one, elite * 10 ** (noise * rng.choice((0.3, 3, 20), POPULATION))),
            (array | self._some(0.5), elite * np.exp(noise)),
            (one, rng.choice(self.constants, POPULATION) * np.sign(noise)),
            (one | (array & self._some(0.3)), elite[rng.integers(count, size=POPULATION), range(POPULATION)]),
        )
        for number, (where, moved) in enumerate(moves):
            trials = np.where(kind == number, np.where(where, moved, elite), trials)
        return self._tidy(trials)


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

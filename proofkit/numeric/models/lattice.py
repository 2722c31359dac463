"""Looks for solutions among simple numbers, where ties are common and a witness is easy to read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpq

from ...terms.evaluate import Point
from ...terms.term import Term, conjuncts
from ..batch import Batch
from ..draws import Draws

POPULATION, ELITE = 280, 20
PATIENCE = 4  # generations without progress
OVERHEAD = 100

# Simplest first.
_NUMBERS = "0 1 -1 2 1/2 -2 -1/2 3 4 1/4 -3 3/2 -4 -1/4 3/4 -3/2 1/3 2/3 5 8 10 1/8 1/10 -10 9/10 100 1/100"


class Lattice:
    """A point is a column of positions in `numbers`."""

    def __init__(self, formula: Term, draws: Draws, idle: Sequence[Term]) -> None:
        self.parts, self.unknowns, self.rng = conjuncts(formula), [*sorted(formula.free), *idle], draws.rng
        own = (c for c in draws.constants if c.height_bits() < 40)
        self.numbers = [fmpq(n) for n in dict.fromkeys([*_NUMBERS.split(), *map(str, own)])]
        self.floats = np.array([int(x.p) / int(x.q) for x in self.numbers])
        odds = 1 / (3 + np.arange(len(self.numbers))) ** 1.3
        self.odds = np.cumsum(odds) / odds.sum()
        self.is_whole = np.array([v.data.integer for v in self.unknowns], dtype=bool)[:, None]
        self.rounded = np.array(
            [
                self.numbers.index(fmpq(x.ceil())) if fmpq(x.ceil()) in self.numbers else 1
                for x in self.numbers
            ]
        )
        self.positive = np.array(
            [self.numbers.index(abs(x)) if abs(x) in self.numbers else 1 for x in self.numbers]
        )
        self.work = 0

    def _drawn(self) -> Any:
        size = (len(self.unknowns), POPULATION)
        reach = self.odds[self.rng.choice((2, 3, 6, -1, -1, -1), POPULATION)]  # some keep to the simplest
        places = np.searchsorted(self.odds, self.rng.random(size) * reach * 0.9999)
        places = np.where(
            self.rng.random(size) < self.rng.random(POPULATION) * 0.7, self.positive[places], places
        )
        return np.where(self.is_whole, self.rounded[places], places)

    def _broken(self, places: Any) -> Any:
        """0 at a solution. Each broken part counts, and a little more for a wide margin."""
        count = places.shape[1]
        batch = Batch(
            dict(zip(self.unknowns, self.floats[places], strict=True)), ties=np.zeros(count, dtype=bool)
        )
        broken = np.zeros(count)
        with np.errstate(all="ignore"):
            for part in self.parts:
                margin = batch.margin(part)
                broken += (margin < 0) * (1 - np.maximum(margin, -6) / 3)
        self.work += batch.work * 2 // 3 + OVERHEAD + 5 * len(self.parts)
        return broken

    def solutions(self, allowance: int) -> list[Any]:
        """Those of the first generation that has any."""
        places = self._drawn()
        least, limit = self.work + allowance // 5, self.work + allowance
        broken, stalled = self._broken(places), 0
        while broken.min() > 0 and self.work < (limit if stalled < PATIENCE else least) and self.unknowns:
            order = np.argsort(broken, kind="stable")[:ELITE]
            elite, record = places[:, order], broken[order[0]]
            parents = elite[:, self.rng.integers(ELITE, size=POPULATION)]
            rate = self.rng.choice((1, 1.5, 3, 1000), POPULATION) / len(self.unknowns)
            places = np.where(self.rng.random(parents.shape) < rate, self._drawn(), parents)
            places[:, 0] = elite[:, 0]
            broken = self._broken(places)
            stalled = 0 if broken.min() < record - 0.02 else stalled + 1
        return [*{column.tobytes(): column for column in places.T[broken == 0]}.values()]

    def simplified(self, column: Any) -> Any:
        """With single numbers made simpler, for as long as it stays a solution."""
        for _ in range(len(self.unknowns) + 2):
            changes = [(n, place) for n, now in enumerate(column) for place in range(min(now, 7))]
            changes = [
                (n, place) for n, place in changes if not self.is_whole[n, 0] or self.rounded[place] == place
            ]
            if not changes:
                break
            trials = np.repeat(column[:, None], len(changes), axis=1)
            trials[[n for n, _ in changes], range(len(changes))] = [place for _, place in changes]
            kept = [
                change for change, broken in zip(changes, self._broken(trials), strict=True) if not broken
            ]
            if not kept:
                break
            # All of them at once if that works, and else as many of the first as do.
            best = [*dict(reversed(kept)).items()]
            trials = np.repeat(column[:, None], len(best), axis=1)
            for count, (n, place) in enumerate(best):
                trials[n, count:] = place
            column = trials[:, np.flatnonzero(self._broken(trials) == 0).max(initial=0)]
        return column

    def point(self, column: Any) -> Point:
        return {v: self.numbers[place] for v, place in zip(self.unknowns, column, strict=True)}

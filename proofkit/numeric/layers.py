"""Points are found for the hypotheses that bear on a claim, and then extended to the others."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from flint import fmpq

from ..terms.evaluate import Point
from ..terms.meter import Meter
from ..terms.term import Term, conjuncts
from .relevance import bearing_on, constrained, linked, mentioned, pieces
from .sampler import Sampler

MANY = 20  # hypotheses, which are worth dividing even with no claim in sight
TRIES = 4  # to extend a point to one group, after the shortest arrays have failed
PATIENCE = 2  # times that a group may fail more often than it is met


class _Group(NamedTuple):
    """Hypotheses that share variables which nothing else has."""

    own: frozenset[Term]
    sampler: Sampler


class Layers:
    """`core` and `others` are the smaller problem. A group that proves hard to meet joins it."""

    def __init__(self, hypotheses: Sequence[Term], others: Sequence[Term]) -> None:
        """The claims among the others say what matters. A bare variable only needs a value."""
        self.hypotheses = [piece for h in hypotheses for part in conjuncts(h) for piece in pieces(part)]
        self._others = others
        self._anchors = frozenset[Term]().union(*(mentioned(t) for t in others if t.op != "var"))
        if not self._anchors and len(self.hypotheses) > MANY:
            self._anchors = constrained(self.hypotheses)
        self._failures: Counter[frozenset[Term]] = Counter()
        self._divide()

    def _divide(self) -> None:
        self.core = bearing_on(self._anchors, self.hypotheses)
        inner = self._anchors.union(*map(mentioned, self.core))
        kept, self._groups = set(self.core), list[_Group]()
        rest = [h for h in self.hypotheses if h not in kept]
        while rest:
            group = linked(rest, mentioned(rest[0]) - inner, inner) or rest[:1]
            own = frozenset[Term]().union(*map(mentioned, group)) - inner
            self._groups.append(_Group(own, Sampler(group, (), meter=Meter())))
            rest = [h for h in rest if h not in group]
        outer = frozenset[Term]().union(*(group.own for group in self._groups))
        self.others = [t for t in self._others if mentioned(t).isdisjoint(outer)]
        # An array of which nothing is said may have a size of which something is.
        self.others += sorted(inner - frozenset[Term]().union(*map(mentioned, [*self.core, *self.others])))
        if unspoken := [t for t in self._others if t not in outer and not mentioned(t).isdisjoint(outer)]:
            self._groups.append(_Group(frozenset(unspoken), Sampler((), unspoken, meter=Meter())))

    def extended(self, point: Point, start: Point, loose: bool = False) -> Point | None:
        """A point of the core, with the start's values for the rest. If `loose`, they may change."""
        point = start | point
        for own, sampler in self._groups:
            fixed = {v: point[v] for v in sampler.variables if v in point and not (loose and v in own)}
            short = (dict.fromkeys(own & sampler.draws.sizes, fmpq(size)) | fixed for size in (0, 1))
            as_given = [point] * (not own.isdisjoint(point))
            attempts = map(sampler.complete, chain(as_given, short, [fixed] * TRIES))
            found = next((p for p in attempts if p is not None), None)
            self._failures[own] += 1 if found is None else -1
            if found is None:
                if self._failures[own] >= PATIENCE:
                    self._anchors |= own
                    self._divide()
                return None
            point |= found
        return point


class LayeredSampler:
    """As `Sampler`, with work that does not grow with the hypotheses that have no bearing."""

    def __init__(self, hypotheses: Sequence[Term], others: Sequence[Term], seed: int, meter: Meter) -> None:
        self.layers, self._seed = Layers(hypotheses, others), seed
        self._core = self.layers.core
        self.inner = Sampler(self._core, self.layers.others, seed, meter)

    def complete(self, start: Point, loose: bool = False) -> Point | None:
        if self._core is not self.layers.core:
            self._core = self.layers.core
            self.inner = Sampler(self._core, self.layers.others, self._seed, self.inner.meter)
        point = self.inner.complete(start, loose=loose)
        return None if point is None else self.layers.extended(point, start, loose)

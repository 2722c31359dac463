"""The sample points of a scope, worked out only as far as they are asked for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import count, islice
from typing import Any

from flint import fmpq

from ..terms.evaluate import Point, State
from ..terms.term import Term
from .models import extend, truth

MAX_POINTS = 48
MAX_WITNESS = 8
IDEAL_LENGTH = 3  # of an array: long enough to be typical, and short enough to be cheap


class Pool:
    def __init__(self, source: Iterable[State]) -> None:
        self._source = islice(source, MAX_POINTS)
        self._found: list[State] = []

    def __iter__(self) -> Iterator[State]:
        for position in count():
            if position == len(self._found):
                self._found.extend(islice(self._source, 1))
            if position == len(self._found):
                return
            yield self._found[position]

    def with_values(self, variable: Term) -> Iterator[State]:
        """Each point with each value of a new variable, in an order that varies both early."""
        waiting: list[State] = []
        for position, model in enumerate(self):
            extended = extend([model], variable)
            turn = position % IDEAL_LENGTH
            yield from extended[turn : turn + 2]
            waiting += extended[:turn] + extended[turn + 2 :]
        yield from waiting


def holds(model: State, formula: Term, witnesses: Mapping[Term, Term]) -> bool | None:
    """A whole witness that the point has no value for gets the first that fits what is known of it."""
    for name in sorted(formula.free.intersection(witnesses).difference(model.values)) if witnesses else ():
        for value in range(MAX_WITNESS) if name.data.integer and not name.data.shape else ():
            model.values[name] = fmpq(value)
            if holds(model, witnesses[name], witnesses):
                break
            del model.values[name]
    return truth(model, formula)


def _flaws(value: Any) -> float:
    if not isinstance(value, list):
        return float(isinstance(value, fmpq) and value == 0)
    length = len(value)
    short = 2 * max(0, IDEAL_LENGTH - length) ** 2 + max(0, length - IDEAL_LENGTH - 1) / 2
    return short + sum(map(_flaws, value)) / max(length, 1)


def typical_first(points: Iterable[Point]) -> list[Point]:
    """Few false subgoals fail at a point with empty arrays or many zeros, but some fail nowhere else."""
    ranked = sorted(points, key=lambda point: sum(map(_flaws, point.values())))
    ranked[3:3] = ranked[-1:] if len(ranked) > 8 else []
    return ranked

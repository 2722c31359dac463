"""Points that meet a scope's assumptions. A subgoal that fails at one is not worth trying."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from itertools import count, islice
from typing import Any

from flint import fmpq

from ..caching import by_identity
from ..numeric.floats import Rough, Trial, Wary
from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.meter import Meter
from ..terms.term import Term

MAX_POINTS = 48
WILD = 10**4  # a number this large or small may lose all its digits in a polynomial
MAX_WITNESS = 8
IDEAL_LENGTH = 3  # of an array: long enough to be typical, and short enough to be cheap
_WHOLE = [fmpq(n) for n in (0, 1, 2, 3, 4, 5, -1)]
_REAL = [fmpq(*pair) for pair in ((0, 1), (1, 3), (9, 10), (1, 1), (5, 2), (-1, 2), (-3, 1))]


def truth(model: State, formula: Term) -> bool | None:
    try:
        return bool(model(formula))
    except (Undefined, Unsure, KeyError):  # a KeyError is a witness that the model has no value for
        return None


@by_identity
def _sums_taken(point: Point) -> dict[Any, Any]:
    """The steps of a lemma ask about the same sums at the same points."""
    return {}


def _is_wild(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_is_wild, value))
    return isinstance(value, fmpq) and value != 0 and not 1 < abs(value) * WILD < WILD**2


@by_identity
def _numbers_for(point: Point) -> type[Rough]:
    return Wary if any(map(_is_wild, point.values())) else Rough


def models_at(points: Iterable[Point], meter: Meter | None = None) -> list[State]:
    models: list[State] = []
    for point in points:
        with suppress(Undefined, Unsure):
            models.append(model := Trial(point, _numbers_for(point), meter))
            if meter is None:  # or else the work counted would depend on earlier searches
                model.known = _sums_taken(point)
    return models


def _extended(model: State, variable: Term) -> list[State]:
    extended = []
    for value in () if variable.data.shape else _WHOLE if variable.data.integer else _REAL:
        extended.append(copy(model))
        extended[-1].values = {**model.values, variable: value}
    return extended


class Pool:
    """Points that are worked out only as far as they are asked for."""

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
            extended = _extended(model, variable)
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


@by_identity
def _oddness(point: Point) -> float:
    return sum(map(_flaws, point.values()))


def typical_first(points: Iterable[Point]) -> list[Point]:
    """Few false subgoals fail at a point with empty arrays or many zeros, but some fail nowhere else."""
    ranked = sorted(points, key=_oddness)
    ranked[3:3] = ranked[-1:] if len(ranked) > 8 else []
    return ranked

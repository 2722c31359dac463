"""The values at which a statement about all numbers or arrays is tried. Any choice would be sound."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from math import prod
from typing import Any

from flint import fmpq

from ..terms.evaluate import Point
from ..terms.term import Term, subterms

REALS = [fmpq(n, 20) for n in (0, 20, -20, 10, -10, 40, -40, 1, -1, 60, -80, 600, -600)]
WHOLES = [fmpq(n) for n in (0, 1, 2, -1, 3, 4, 5, 6, -4, 10)]
MAX_IN_SIGHT = 8


def filled(shape: Sequence[int], entries: Iterator[Any]) -> Any:
    return [filled(shape[1:], entries) for _ in range(shape[0])] if shape else next(entries)


def _in_sight(value: Any, shape: Sequence[int]) -> Iterator[Any]:
    """The parts of a value that have this shape. A function gives the numerals in it."""
    if isinstance(value, Term):
        yield from (part.data for part in subterms(value) if part.op == "num" and not shape)
    elif type(value) is list:
        if len(shape) == 1 and len(value) == shape[0] and all(type(x) is fmpq for x in value):
            yield value
        for part in value:
            yield from _in_sight(part, shape)
    elif type(value) is fmpq and not shape:
        yield value


def trials(integer: bool, shape: Sequence[int], point: Point) -> list[Any]:
    def seen(sizes: Sequence[int]) -> list[Any]:
        parts = {repr(part): part for value in point.values() for part in _in_sight(value, sizes)}
        return [*islice(parts.values(), MAX_IN_SIGHT)]

    numbers = [*WHOLES, *(x for x in seen(()) if x.q == 1)] if integer else [*REALS, *seen(())]
    count = prod(shape)
    directions = [[1] * count]
    if count > 1:
        directions += [[int(n == axis) for n in range(count)] for axis in range(min(count, 3))]
        directions += [[(-1) ** n for n in range(count)], [2 - n for n in range(count)]]
    found = [filled(shape, (x * c for c in direction)) for x in numbers for direction in directions]
    return [*{repr(value): value for value in [*([] if integer else seen(shape)), *found]}.values()]

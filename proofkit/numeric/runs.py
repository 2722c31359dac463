"""Meets a hypothesis that gives each entry of an array, such as a recurrence, by running it."""

from __future__ import annotations

from contextlib import closing
from functools import cache
from typing import Any

from flint import fmpq

from ..terms.evaluate import Point, State, Unsure
from ..terms.meter import Meter
from ..terms.term import Term, bare
from .floats import Rough

MAX_BITS = 40_000  # of an entry


def _equation(hypothesis: Term) -> Term:
    while (hypothesis := bare(hypothesis)).op in ("all", "given", "and"):
        hypothesis = hypothesis.args[-1]
    return hypothesis


@cache
def defined_by(hypothesis: Term) -> Term | None:
    """The array of which it says, for each index, that an entry equals something."""
    equation = _equation(hypothesis)
    if bare(hypothesis).op != "all" or equation.op != "eq" or (entry := bare(equation.args[0])).op != "read":
        return None
    return None if entry.args[0].data.integer else entry.args[0]


def _copied(rows: Any) -> Any:
    return [*map(_copied, rows)] if isinstance(rows, list) else rows


def run(hypothesis: Term, point: Point, meter: Meter) -> list[Any]:
    """The array with each entry set in turn. One that is not rational stays as it was."""
    left, right = map(bare, _equation(hypothesis).args)
    state, array = State(point, Rough, meter), left.args[0]
    result: list[Any] = _copied(point[array])
    state.values[array] = _copied(state.values[array])

    def visit(part: Term) -> None:
        if (part := bare(part)).op in ("given", "and"):
            visit(part.args[-1])
        elif part.op == "all":
            with closing(state.indices(part)) as indices:
                for _ in indices:
                    visit(part.args[-1])
        elif state(left) is not None and isinstance(value := state(right), fmpq):
            if value.height_bits() > MAX_BITS:
                raise Unsure
            *path, last = (state.whole(state(index), left) for index in left.args[1:])
            for rows in (result, state.values[array]):
                for position in path:
                    rows = rows[position]
                rows[last] = value
            if array in right.free:
                state.known.clear()

    visit(hypothesis)
    return result

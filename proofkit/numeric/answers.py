"""What an evaluation says of a formula at a point. Only `true` is evidence for it."""

from __future__ import annotations

from contextlib import suppress
from typing import Literal

from flint import ctx

from ..kernel import witness
from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.meter import Meter
from ..terms.term import Term
from . import quadrature
from .balls import Narrow
from .decimals import Float
from .floats import Trial
from .quadrature import Certain, Quadrature, has_integral

Answer = Literal["true", "false", "undefined", "unsure"]


def answer(state: State, formula: Term) -> Answer:
    try:
        return "true" if state(formula) else "false"
    except Undefined:
        return "undefined"
    except Unsure:
        return "unsure"


def answer_at(point: Point, formula: Term, meter: Meter | None = None, certain: bool = False) -> Answer:
    """From mpmath, or else from Arb's balls. If `certain`, no tie is taken for an equality."""
    integrates = has_integral(formula)
    with suppress(Undefined, Unsure):  # a value of the point itself
        if not integrates and (found := answer(Trial(point, Float, meter), formula)) != "unsure":
            return found
    numbers = Certain if certain else Quadrature if integrates else Narrow
    for bits in quadrature.PRECISIONS if integrates else witness.PRECISIONS:
        with ctx.workprec(bits):
            try:
                state = Trial(point, numbers, meter)
            except (Undefined, Unsure):  # a value of the point itself
                continue
            if (found := answer(state, formula)) != "unsure":
                return found
    return "unsure"

"""Evaluates statements at a point, exactly or in Arb's balls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeVar

from flint import ctx, fmpq

from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.kinds.row import FUNCTION
from ..terms.meter import Meter
from ..terms.term import Term, node, variables
from ..terms.values.maps import is_source
from .balls import PRECISIONS, Ball
from .totality import functions_fit
from .unbounded import Deciding, Prove, Undecided

__all__ = ["PRECISIONS", "Ball", "Status", "at_point", "status"]

Status = Literal["holds", "fails", "undefined", "outside", "unsure"]
T = TypeVar("T")


def at_point(
    point: Point, question: Callable[[State], T], meter: Meter | None = None, prove: Prove | None = None
) -> T:
    """The answer at the first precision that gives one; `Unsure` if none does."""
    for bits in PRECISIONS:
        try:
            with ctx.workprec(bits):
                return question(Deciding(point, Ball, meter, prove))
        except Undecided:
            break
        except Unsure:
            continue
    raise Unsure


def _fits(state: State, value: Any, integer: bool, shape: tuple[Term, ...]) -> bool:
    if not shape:
        return isinstance(value, fmpq | Ball) and (
            not integer or state.whole(value, node("true")) is not None
        )
    sizes = [state(size) for size in shape]
    return (
        isinstance(value, list)
        and len(value) == sizes[0]
        and min(sizes) >= 0
        and all(_fits(state, item, integer, shape[1:]) for item in value)
    )


def status(
    hypotheses: Sequence[Term],
    claim: Term,
    point: Point,
    meter: Meter | None = None,
    prove: Prove | None = None,
) -> Status:
    """How the claim fares at the point; `outside` if the point breaks a sort or a hypothesis."""

    def question(state: State) -> Status:
        assert isinstance(state, Deciding)
        try:
            needed = variables(*hypotheses, claim, *point)
            plain = [v for v in needed if v.type != FUNCTION and not is_source(v)]
            if not all(v in point for v in needed):
                return "outside"
            if not all(_fits(state, state.values[v], *v.data[1:3]) for v in plain):
                return "outside"
            if len(plain) < len(needed) and not functions_fit(state):
                return "outside"
            if not all(map(state, hypotheses)):
                return "outside"
        except Undefined:
            return "outside"
        try:
            return "holds" if state(claim) else "fails"
        except Undefined:
            return "undefined"

    try:
        return at_point(point, question, meter, prove)
    except Unsure:
        return "unsure"
    except Undefined:  # a value of the point itself
        return "outside"

"""Decides whether a subgoal at which the search stopped is worth showing."""

from __future__ import annotations

from collections.abc import Sequence

from ..kernel.counterexample import opened
from ..numeric.monte_carlo import has_average, sample_check
from ..numeric.points import extend
from ..numeric.spot import hunt, spot_check
from ..terms.evaluate import Point
from ..terms.kinds import EXISTENCE_TESTS
from ..terms.term import Term, subterms
from .explain import subgoal

MAX_LENGTH = 100
SAMPLES = 60
TRIES = 20


def worth_showing(formula: Term, hypotheses: Sequence[Term], points: Sequence[Point], deadline: float) -> str:
    """Its text, if it is short, could be written as a step, held at some points and failed at none."""
    text = subgoal(formula)
    if len(text) > MAX_LENGTH or any(part.op in EXISTENCE_TESTS for part in subterms(formula)):
        return ""
    premises, matrix = opened(formula)
    while matrix.op == "implies":  # where its premise is false, nothing has been seen
        premises, matrix = [*premises, matrix.args[0]], matrix.args[1]
    conditions, points = [*hypotheses, *premises], extend(points, premises, matrix, SAMPLES)
    held, counterexample, doubt = spot_check(conditions, matrix, points)
    if not held or counterexample or doubt is not None:
        return ""
    if has_average(matrix) and sample_check(matrix, points, thorough=False)[1] is not None:
        return ""
    return "" if hunt(conditions, matrix, (), points, TRIES, deadline) else text

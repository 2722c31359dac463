"""Closed forms of series."""

from __future__ import annotations

from ...kernel.axioms.series import limit_of_sequence
from ...kernel.normal import normal
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import Term, whole
from ..scope import Scope
from .approach import growth
from .convergence import (
    is_summable,
)
from .power_series import as_power_series, table_parts
from .reasoning import (
    by_axiom,
    exists,
    has,
    holds,
    put_in,
    remembered,
)
from .steps import height_of, is_height, sequence_limit
from .tails import past_kinks
from .totals import Inside


def series_value(scope: Scope, series: Term) -> Poly | None:
    """A closed form, or one in simpler series, or at least the series itself if it converges absolutely."""
    return _simpler(scope, series) or (Poly.atom(series) if is_summable(scope, series) else None)


@remembered
def _simpler(scope: Scope, series: Term) -> Poly | None:
    inside = Inside(scope, series)
    if holds(scope, normal(whole(series.args[1]))):
        if (simpler := inside.plainer()).term is not inside.body.term:
            return inside.from_parts([(UNIT, simpler)])
        for way in (past_kinks, as_power_series, _by_telescoping, Inside.by_linearity):
            if (value := way(inside)) is not None:
                return value
    return None


def _by_telescoping(inside: Inside) -> Poly | None:
    k = inside.x
    height, rest = height_of(inside.body, k)
    if not height.terms:
        return None
    if rest.terms:
        step = put_in(height, k, Poly.atom(k) + UNIT) - height
        return inside.from_parts([(UNIT, step), (UNIT, rest)]) if table_parts(rest, k) else None
    return by_height(inside, height)


def by_height(inside: Inside, height: Poly) -> Poly | None:
    scope, k = inside.scope, inside.x
    if not is_height(inside, height) or (end := sequence_limit(scope, height, k)) is None or growth(end):
        return None
    if not (scope.knows(exists(inside.total)) or inside.keeps_sign() or is_summable(scope, inside.total)):
        return None
    value = decode(end) - put_in(height, k, decode(inside.total.args[1]))
    args, known = (
        (inside.written(inside.body), height.term),
        has(limit_of_sequence(height.term, k), decode(end)),
    )
    if not by_axiom(scope, has(inside.total, value), "telescoping", *args, using=(known,)):
        return None
    return inside.settle(value, has(inside.total, value))

"""This subject's strategies, for `search/order.py`."""

from __future__ import annotations

from ..strategy import Strategy
from ..sums import maxima
from . import goals, qualities, rates, separable, suprema, unbounded

BOUNDS = Strategy("bounds of suprema", suprema.with_bounds, 1, when=suprema.are_in_sight)

FIRST: tuple[Strategy, ...] = (
    Strategy("quality", qualities.by_quality, 0, qualities.TESTS),
    Strategy("against a quality", qualities.against_quality, 1, qualities.QUALITIES),
    Strategy("has a supremum", suprema.is_bounded, 1, ("has_sup",)),
    BOUNDS,
    Strategy("least bound", suprema.by_least_bound, 1, ("sup",)),
    Strategy("defined entries", goals.by_values, 1, ("apply",), when=goals.has_entries),
    Strategy("instances at points", goals.by_combining, 1, when=goals.is_about_vectors),
    Strategy("many steps", rates.by_steps, 1, opens_sums=True, when=goals.is_about_steps),
    Strategy("largest term", maxima.by_attaining, 1, ("maximum",), when=goals.compares_maxima),
    Strategy("defined values", goals.by_values, 1, ("apply",), when=goals.is_about_vectors),
    Strategy("one instance", goals.by_one_instance, 2, ("apply",), when=goals.is_near_the_top, cap=1),
    Strategy("one entry", separable.by_one_entry, 1, ("read",), when=goals.applies),
    Strategy("instances as numbers", goals.by_arithmetic, 1, when=goals.is_near_the_top),
    Strategy("equations of vectors", goals.with_equations, 1, ("apply", "grad"), when=goals.is_about_entries),
)
LATER: tuple[Strategy, ...] = (
    Strategy("instances for numbers", goals.by_combining, 2, when=goals.is_about_numbers),
    Strategy("long vector for numbers", unbounded.by_long_vector, 2, when=goals.is_about_numbers),
)
FOR_FORMULAS: dict[str, tuple[Strategy, ...]] = {
    "forall": (Strategy("equal vectors", goals.by_distance, 1, when=goals.applies),),
    "exists": (
        Strategy("point in sight", suprema.by_point, 1, when=suprema.promises_array),
        Strategy("some step", rates.by_mean, 1, ("apply",), when=goals.applies),
    ),
    "false": (
        BOUNDS,
        Strategy("instances in conflict", goals.by_combining, 1, when=goals.applies),
        Strategy("long vector", unbounded.by_long_vector, 1, when=goals.is_near_the_top),
        Strategy("late step", unbounded.by_late_step, 1, when=unbounded.has_sequence),
    ),
}

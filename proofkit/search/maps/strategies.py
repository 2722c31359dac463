"""This subject's strategies, for `search/order.py`."""

from __future__ import annotations

from ..strategy import Strategy
from . import engine, qualities, suprema, telescopes

BOUNDS = Strategy("bounds of suprema", suprema.with_bounds, 1, when=suprema.are_in_sight)

FIRST: tuple[Strategy, ...] = (
    Strategy("quality", qualities.by_quality, 0, qualities.TESTS),
    Strategy("against a quality", qualities.against_quality, 1, qualities.QUALITIES),
    Strategy("has a supremum", suprema.is_bounded, 1, ("has_sup",)),
    BOUNDS,
    Strategy("least bound", suprema.by_least_bound, 1, ("sup",)),
    Strategy("linear rate", telescopes.by_shrinking, 1, ("pow", "exp"), when=engine.is_about_vectors),
    Strategy("instances at points", engine.by_combining, 1, when=engine.is_about_vectors),
    Strategy("average step", telescopes.by_averaging, 1, opens_sums=True, when=engine.is_about_vectors),
)
LATER: tuple[Strategy, ...] = (
    Strategy("instances for numbers", engine.by_combining, 2, when=engine.is_about_numbers),
)
FOR_FORMULAS: dict[str, tuple[Strategy, ...]] = {
    "forall": (Strategy("equal vectors", engine.by_distance, 1, when=engine.applies),),
    "exists": (
        Strategy(
            "point in sight", suprema.by_point, 1, when=lambda _, goal, __: bool(goal.args[0].data.shape)
        ),
    ),
    "false": (
        BOUNDS,
        Strategy("instances in conflict", engine.by_combining, 1, when=engine.applies),
    ),
}

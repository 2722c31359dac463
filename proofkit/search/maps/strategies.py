"""This subject's strategies, for `search/order.py`."""

from __future__ import annotations

from ..strategy import Strategy
from . import qualities

FIRST: tuple[Strategy, ...] = (
    Strategy("quality", qualities.by_quality, 0, qualities.TESTS),
    Strategy("against a quality", qualities.against_quality, 1, qualities.QUALITIES),
)
LATER: tuple[Strategy, ...] = ()
FOR_FORMULAS: dict[str, tuple[Strategy, ...]] = {}

"""This subject's strategies, for `search/order.py`."""

from __future__ import annotations

from ..strategy import Strategy

FIRST: tuple[Strategy, ...] = ()
LATER: tuple[Strategy, ...] = ()
FOR_FORMULAS: dict[str, tuple[Strategy, ...]] = {}

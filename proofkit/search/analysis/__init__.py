"""The strategies for inequalities between real functions, in the order in which they are tried."""

from __future__ import annotations

from ..scope import Strategy
from .entry import by_algebra, by_analysis
from .orderings import by_ordering
from .squares import by_squares

# Each with the least effort at which it is tried: early, before nlsat, and after everything else.
EARLY: list[tuple[int, Strategy]] = [(1, by_analysis), (1, by_ordering)]
BEFORE_SOLVER: list[tuple[int, Strategy]] = [(2, by_squares)]
LAST: list[tuple[int, Strategy]] = [(2, by_algebra)]

"""The strategies for inequalities between real functions, in the order in which they are tried."""

from __future__ import annotations

from ..scope import Strategy

# Each with the least effort at which it is tried: before nlsat, and after everything else.
BEFORE_SOLVER: list[tuple[int, Strategy]] = []
LAST: list[tuple[int, Strategy]] = []

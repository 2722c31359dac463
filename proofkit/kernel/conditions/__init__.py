"""Where a binder is defined, if its row's `domain` and `region` cannot say. A file a family.

A rule takes the term, whether the condition is to be `enough` for it to be defined or else to follow from
that, and a function that gives the same condition for a part. It returns None to leave the term to its row.
"""

from __future__ import annotations

from collections.abc import Callable

from ...terms.term import Term
from . import calculus, chance, maps

Rule = Callable[[Term, bool, Callable[[Term], Term]], Term | None]
CONDITIONS: dict[str, Rule] = {**maps.CONDITIONS, **calculus.CONDITIONS, **chance.CONDITIONS}

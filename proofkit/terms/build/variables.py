"""What a declared variable is to a reader, and what its sort says of it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..kinds.row import ARRAY, FUNCTION
from ..signatures import is_random, sizes_of
from ..term import ZERO, Term, node
from . import chance
from .arrays import Array
from .maps import Map


def value_of(variable: Term) -> Any:
    if variable.op == "var" and variable.type == FUNCTION:
        return chance.value_of(variable) if is_random(variable) else Map(variable)
    return Array.of(variable) if variable.op == "var" and variable.type == ARRAY else variable


def implied_by_sorts(variables: Iterable[Term]) -> list[Term]:
    """The hypotheses that go without saying: no size is negative, and a random variable has its moments."""
    listed = list(variables)
    sizes = (node("ge", size, ZERO) for variable in listed for size in sizes_of(variable))
    return list(
        dict.fromkeys([*sizes, *(fact for v in filter(is_random, listed) for fact in chance.moments(v))])
    )

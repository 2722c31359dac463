"""sympy's `Function("f")`, which has no sort: a lemma's first use of it gives it one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from typing import Any

from ...errors import InputError
from ...terms.build.arrays import Array
from ...terms.build.maps import Map
from ...terms.build.sorts import check_size, quantity
from ...terms.signatures import sort
from ...terms.term import Term, node
from ..bridge import Bridge


@dataclass(frozen=True)
class Unsorted:
    """A function that this lemma has not applied yet."""

    function: Any

    @property
    def name(self) -> str:
        return str(self.function.__name__)


def _sort_of(value: Any) -> Term:
    found = quantity(value)
    if isinstance(found, Term):
        return sort(False)
    return sort(False, tuple(map(check_size, found.as_vector().shape)))


def sorted_by_use(bridge: Bridge, unsorted: Unsorted, arguments: list[Any]) -> Map:
    """Its values are numbers, and it takes real numbers or arrays like these."""
    if unsorted.name not in bridge.functions:
        if not arguments:
            raise InputError(f"`{unsorted.name}` needs an argument")
        bridge.functions[unsorted.name] = tuple(map(_sort_of, arguments))
    return Map(bridge.function(unsorted.function))


def abstracted(variables: tuple[Term, ...], value: Term | Array) -> Term:
    """The `lambda` that gives this value."""
    body = value if isinstance(value, Term) else value.spelt_out()
    return reduce(lambda inner, variable: node("lambda", variable, inner), reversed(variables), body)

"""Keeps a cited schema apart from its arguments. Its source speaks of values, not of symbols."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ...terms.build.leftovers import terms_of
from ...terms.term import Term, variables
from .schemas import Schema


def _mentions(value: Any, symbol: Term) -> bool:
    if isinstance(value, list | tuple | dict):
        return any(_mentions(item, symbol) for item in (value.items() if isinstance(value, dict) else value))
    for holder in ("receiver", "polynomial"):  # a bound method, and a series
        if hasattr(value, holder):
            return _mentions(getattr(value, holder), symbol)
    return symbol in variables(*terms_of(value))


@dataclass(eq=False)
class Seal:
    schema: Schema
    arguments: list[Any]
    own: set[Term] = field(default_factory=set)  # the symbols that are named while it is read
    applying: list[Any] = field(default_factory=list)  # the arguments of the functions that are being read
    # For each function that was applied: its value, with another symbol in place of one in its arguments.
    applied: list[Callable[[Term], Any]] = field(default_factory=list)

    def holds(self, symbol: Term) -> bool:
        """Whether varying the symbol, as a sum or a derivative does, would also vary what was given."""
        given = list(self.arguments)
        if symbol not in self.own and any(value is symbol for value in given):
            given.remove(symbol)  # it was passed as the variable to vary
        if _mentions([given, self.applying], symbol):
            return True
        return any(_mentions(without(symbol), symbol) for without in tuple(self.applied))

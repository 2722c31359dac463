"""What a rule for a kind's value may ask of the evaluator, and how it says that there is no value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from ..meter import Meter
from ..term import Term


class Undefined(Exception):
    """`term` has no value here."""

    def __init__(self, term: Term) -> None:
        self.term = term


class Unsure(Exception):
    """The precision is too low, or the numbers too large, to tell."""


class Numbers(Protocol):
    """The numbers beyond the rationals: a subclass of `Inexact`, or an object with the same methods."""

    @property
    def outcomes(self) -> int: ...

    def apply(self, op: str, *args: Any) -> Any: ...

    def compare(self, left: Any, right: Any) -> int: ...

    def limiting(self, state: Any, term: Term) -> Any: ...

    def integral(self, state: Any, term: Term) -> Any: ...

    def enclosed(self, ball: Any, term: Term) -> Any: ...

    def average(self, state: Any, term: Term) -> Any: ...


class Evaluator(Protocol):
    """See `State`."""

    inexact: Numbers
    known: dict[Any, Any]
    meter: Meter
    outcomes: int
    values: dict[Term, Any]

    def __call__(self, term: Term) -> Any: ...

    def child(self, values: dict[Term, Any], inexact: Numbers | None = None) -> Evaluator: ...

    def under(self, variable: Term, value: Any, term: Term) -> Any: ...

    def once(self, label: str, term: Term, compute: Callable[[], Any]) -> Any: ...

    def call(self, function: Term, arguments: list[Any]) -> Any: ...

    def compare(self, left: Any, right: Any) -> int: ...

    def holds(self, relation: str, left: Any, right: Any) -> bool: ...

    def whole(self, value: Any, term: Term) -> int: ...

    def range_of(self, binder: Term) -> Sequence[Any]: ...

    def arithmetic(self, op: str, left: Any, right: Any) -> Any: ...

    def function(self, term: Term, args: list[Any]) -> Any: ...

    def decide(self, term: Term) -> Any: ...


Rule = Callable[[Evaluator, Term], Any]

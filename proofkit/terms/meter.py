"""Counts the work of evaluations. Unlike a limit on time, one on work acts alike on every machine."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_DEFAULT: ContextVar[Meter | None] = ContextVar("meter", default=None)


class Meter:
    __slots__ = ("work",)

    def __init__(self) -> None:
        self.work = 0

    @staticmethod
    def default() -> Meter:
        return _DEFAULT.get() or Meter()

    @contextmanager
    def as_default(self) -> Iterator[None]:
        """Also count the evaluations that are given no meter, as the kernel's are."""
        token = _DEFAULT.set(self)
        try:
            yield
        finally:
            _DEFAULT.reset(token)

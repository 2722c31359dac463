"""Counts the work of evaluations. Unlike a limit on time, one on work acts alike on every machine."""

from __future__ import annotations


class Meter:
    __slots__ = ("work",)

    def __init__(self) -> None:
        self.work = 0

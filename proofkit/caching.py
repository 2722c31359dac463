"""Caches that `functools` lacks, or has only with a lock that costs more than the work."""

from __future__ import annotations

import gc
from collections.abc import Callable
from typing import Any, Generic, TypeVar

S = TypeVar("S")
T = TypeVar("T")

MAX_KEPT = 512


def collect_only_the_young() -> None:
    """Terms are kept for good. To go through them, again and again, would take a sixth of all the time."""
    gc.set_threshold(3000, 2000)


def by_identity(compute: Callable[[S], T]) -> Callable[[S], T]:
    """For a large value that cannot be hashed and is never changed, such as an instance of a setting."""
    kept: dict[int, tuple[S, T]] = {}  # holding the value keeps its identity from being reused

    def cached(value: S) -> T:
        if (found := kept.get(id(value))) is None:
            if len(kept) >= MAX_KEPT:
                kept.clear()
            found = kept[id(value)] = value, compute(value)
        return found[1]

    return cached


class Shared(list[T]):
    """A large list that never changes. A process that sends it back only names it."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Shared, (tuple(self),)


class once(Generic[T]):
    """A property that is worked out at its first use."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute, self.name = compute, compute.__name__

    def __get__(self, instance: object, owner: object = None) -> T:
        value = vars(instance)[self.name] = self.compute(instance)
        return value

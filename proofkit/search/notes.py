"""What a strategy remembers for itself. It declares these, so that `Scope` need not know its types."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from .scope import Scope, Session

T = TypeVar("T")
Subject = TypeVar("Subject", bound=Hashable)


class Note(Generic[T]):
    """A typed field of every scope or session, which is made when it is first read."""

    def __init__(self, blank: Callable[[], T]) -> None:
        self._blank = blank

    def of(self, owner: Scope | Session) -> T:
        found: T | None = owner.notes.get(self)
        if found is None:
            found = owner.notes[self] = self._blank()
        return found


class Chore(Generic[Subject]):
    """Work that, once done on a subject in a scope, need not be repeated there or below."""

    def is_done(self, scope: Scope, subject: Subject) -> bool:
        key = self, subject
        for outer in scope.chain:  # noqa: SIM110 (a generator costs too much here)
            if key in outer.chores:
                return True
        return False

    def first_time(self, scope: Scope, subject: Subject) -> bool:
        """Whether it is still to be done. From now on it counts as done."""
        if self.is_done(scope, subject):
            return False
        scope.chores.add((self, subject))
        return True

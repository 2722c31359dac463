"""The jobs of one lemma or goal, and the first of them that it needs and that did not finish."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from ..settle.hypotheses import Instances, find_instances
from ..settle.workers import SHELF, TIME_LIMIT, Worker
from ..terms.evaluate import Point
from ..terms.term import Term

T = TypeVar("T")

HYPOTHESES = "the check of the hypotheses"


@dataclass
class Jobs:
    worker: Worker
    seconds: float
    unfinished: str = ""

    def attempt(self, what: str, job: Callable[..., Iterator[T]], *args: Any) -> T | None:
        """A search, which may end at a limit. It may not end with its worker."""
        found = self.worker.run(self.seconds, job, *args)
        if self.worker.lost:
            self.give_up(what, self.worker.stopped)
        return found

    def finish(self, what: str, job: Callable[..., Iterator[T]], *args: Any) -> T | None:
        """A check that may find a fault, and so counts only if it runs to its end."""
        found = self.worker.run(self.seconds, job, *args)
        if self.worker.stopped:
            self.give_up(what, self.worker.stopped)
        return found

    def give_up(self, what: str, why: str) -> None:
        self.unfinished = self.unfinished or f"{what} did not finish: {why}"

    def instances(
        self, hypotheses: Sequence[Term], others: Sequence[Term], starts: Sequence[Point]
    ) -> Instances:
        found = self.finish(HYPOTHESES, find_instances, hypotheses, others, starts, self.seconds, SHELF)
        if found and found.is_overdue:
            self.give_up(HYPOTHESES, TIME_LIMIT)
        return found or Instances(seconds=self.seconds)

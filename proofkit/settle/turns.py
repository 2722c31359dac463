"""Gives each step of a lemma a quick attempt, and keeps the full ones for later, on any worker.

The judge goes through the lemma again once those are done, and gets the answers that it had before. A full
attempt starts from a clean worker, so its outcome does not depend on when or where it ran.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar, cast

from ..errors import InternalError
from ..lock.files import Entry
from .claims import Outcome, Question, settle
from .workers import SHELF, Worker

T = TypeVar("T")

# A lemma whose steps keep being proved is likely to be finished, and a full attempt would repeat the quick
# one's work. So each proof lends the later quick attempts more work, until one of them fails.
FIRST_CREDIT, CREDIT, MAX_CREDIT = 2000, 600, 7000


@dataclass
class _Turn:
    args: tuple[Any, ...]  # they keep alive the points, which go by their identity
    found: Any
    used: list[Entry]
    stopped: str
    lost: bool
    seconds: float
    crash: InternalError | None = None
    is_queued: bool = False


def _key(value: Any) -> Hashable:
    if isinstance(value, Question):
        return _key(
            (value.hypotheses, value.claim, value.fact_sets, value.points, value.hints, value.grounds)
        )
    if isinstance(value, list | tuple):
        return tuple(map(_key, value))
    return id(value) if isinstance(value, dict) else cast(Hashable, value)


def _answers(turn: _Turn, question: Question) -> bool:
    """Whether it is still the answer, now that some of the steps before it have been settled."""
    asked, outcome = turn.args[0], turn.found or Outcome()
    if outcome.counterexample or asked.fact_sets == question.fact_sets:
        return True
    if outcome.theorem:
        return bool(question.fact_sets) and outcome.theorem.hypotheses <= set(question.fact_sets[1])
    return set().union(*question.fact_sets) <= set().union(*asked.fact_sets)


Memory = dict[Hashable, list[_Turn]]


class Turns:
    """Stands in for the worker of one lemma. Lemmas that are much alike may share a `memory`."""

    def __init__(
        self, entries: Sequence[Entry], keeping: bool, is_quick: bool = True, memory: Memory | None = None
    ) -> None:
        self.entries, self.keeping, self.is_quick = entries, keeping, is_quick
        self.stopped, self.lost = "", False
        self.used: list[Entry] = []  # by the answers since `begin`
        self.saved = 0.0  # the seconds that those of them took that were not worked out anew
        self.later: list[Callable[[Worker], None]] = []  # the full attempts that they call for
        self._memory = {} if memory is None else memory

    def begin(self, worker: Worker) -> None:
        self._worker, self.used, self.saved, self.later = worker, [], 0.0, []
        self._proved: int | None = 0
        worker.begin(self.entries, False, self.keeping)

    def run(self, seconds: float, job: Callable[..., Iterator[T]], *args: Any) -> T | None:
        question = args[0] if job is settle else None
        if question:
            credit = 0 if self._proved is None else min(FIRST_CREDIT + CREDIT * self._proved, MAX_CREDIT)
            args = replace(question, is_quick=self.is_quick, credit=credit), SHELF
            key = job, _key((bool(question.fact_sets), replace(question, fact_sets=())))
        else:
            key = job, _key(args)
        turns = self._memory.setdefault(key, [])
        if old := next((turn for turn in turns if not question or _answers(turn, question)), None):
            self.saved += old.seconds
        else:
            turns.append(new := _taken(self._worker, seconds, job, args))
        turn = old or new
        if turn.crash:
            raise turn.crash
        self.used += turn.used
        self.stopped, self.lost = turn.stopped, turn.lost
        if question and turn.found:
            if self._proved is not None and question.fact_sets and not turn.found.counterexample:
                self._proved = self._proved + 1 if turn.found.theorem else None
            self._queue(turn, question)
            return cast(T, replace(turn.found, earlier_seconds=old.seconds if old else 0))
        return cast("T | None", turn.found)

    def _queue(self, turn: _Turn, question: Question) -> None:
        """A repair is said to be proved, so it waits until the facts are."""
        if turn.found.is_open and not turn.is_queued and not (turn.found.counterexample and question.pending):
            turn.is_queued = True
            self.later.append(partial(self._in_full, turn, question))

    def _in_full(self, turn: _Turn, question: Question, worker: Worker) -> None:
        quick = turn.found
        worker.begin(self.entries, False, self.keeping)
        try:
            full = _taken(worker, question.seconds, settle, (replace(question, start=quick.start), SHELF))
        except InternalError as error:
            turn.crash = error
            return
        if full.found is None or (quick.counterexample and not full.found.counterexample):
            full.found, full.used = replace(quick, start=None), turn.used
        vars(turn).update(vars(full), seconds=turn.seconds + full.seconds)


def _taken(worker: Worker, seconds: float, job: Callable[..., Iterator[Any]], args: tuple[Any, ...]) -> _Turn:
    start, before = time.monotonic(), len(worker.used)
    found = worker.run(seconds, job, *args)
    return _Turn(args, found, worker.used[before:], worker.stopped, worker.lost, time.monotonic() - start)

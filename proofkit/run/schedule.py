"""Checks lemmas in dependency order, several at a time: a first look at each, and then the hard steps."""

from __future__ import annotations

import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from ..judge.steps import Checked
from ..read.outline import Outline
from ..settle.workers import Worker

Check = Callable[[Outline, Mapping[Outline, Checked], Worker], Checked]
Task = Callable[[Worker], None]

TICK = 0.25  # seconds between calls of `while_waiting`


class Schedule:
    """A first look sees only first looks, and a later one only final results, however the work is timed."""

    def __init__(self, team: Sequence[Worker], check: Check) -> None:
        self.team, self.check = team, check
        self.first: dict[Outline, Checked] = {}
        self.final: dict[Outline, Checked] = {}
        self._added: set[Outline] = set()
        self._unseen: dict[Outline, None] = {}
        self._provisional: dict[Outline, None] = {}
        self._later: deque[tuple[Outline, Task]] = deque()
        self._awaited: Counter[Outline] = Counter()  # its tasks in `_later`, or under way
        self._running = 0
        self._is_reading, self._is_over = True, False
        self._error: BaseException | None = None
        self._changed = threading.Condition()
        self._threads = [threading.Thread(target=self._serve, args=[w], daemon=True) for w in team]

    def __enter__(self) -> Schedule:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *raised: object) -> None:
        with self._changed:
            self._is_over, busy = True, self._running
            self._changed.notify_all()
        for worker in self.team if busy else ():
            worker.close()
        for thread in self._threads:
            thread.join()

    def add(self, outlines: Sequence[Outline]) -> None:
        """Work starts at once, on all but the first worker, which is the reader's until `results`."""
        used = Outline.closure(outlines)[len(set(outlines)) :]
        new = [outline for outline in [*reversed(used), *outlines] if outline not in self._added]
        with self._changed:
            self._added.update(new)
            self._unseen |= dict.fromkeys(new)
            self._changed.notify_all()

    def results(
        self, outlines: Sequence[Outline], while_waiting: Callable[[], None] = lambda: None
    ) -> Iterator[tuple[Outline, Checked]]:
        """The final ones, in the order of `outlines`."""
        self._is_reading = False
        self.add(outlines)
        for outline in outlines:
            while not self._has_ended(outline):
                while_waiting()
            yield outline, self.final[outline]

    def _has_ended(self, outline: Outline) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._error or outline in self.final, TICK)
            if self._error:
                raise self._error
            return outline in self.final

    def _serve(self, worker: Worker) -> None:
        task: Task | None = None
        while True:
            with self._changed:
                while not (self._is_over or self._error or (task := self._next(worker))):
                    self._changed.wait()
                if self._is_over or self._error or task is None:
                    return
                self._running += 1
            try:
                task(worker)
            except BaseException as error:
                with self._changed:
                    self._error = error
                    self._end()

    def _next(self, worker: Worker) -> Task | None:
        """The earliest first: results come sooner, and neighbours reuse what a worker remembers."""
        if self._is_reading and worker is self.team[0]:
            return None
        for waiting, others in ((self._unseen, self.first), (self._provisional, self.final)):
            for outline in waiting:
                if not self._awaited[outline] and all(needed in others for needed in outline.needs):
                    del waiting[outline]
                    return partial(self._look, outline, others)
        return (
            partial(self._attempt, *self._later.popleft()) if self._later and not self._is_reading else None
        )

    def _look(self, outline: Outline, others: Mapping[Outline, Checked], worker: Worker) -> None:
        checked = self.check(outline, others, worker)
        with self._changed:
            self.first.setdefault(outline, checked)
            if checked.is_final:
                self.final[outline] = checked
            else:
                self._provisional[outline] = None
                self._awaited[outline] = len(checked.later)
                self._later += ((outline, task) for task in checked.later)
            self._end()

    def _attempt(self, outline: Outline, task: Task, worker: Worker) -> None:
        task(worker)
        with self._changed:
            self._awaited[outline] -= 1
            self._end()

    def _end(self) -> None:
        self._running -= 1
        self._changed.notify_all()

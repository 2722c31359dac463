"""Kills a process that has used up its CPU time, or that has stopped using any.

Wall time would count a pause, and the work of every other process on a loaded machine.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Literal

TICK = 0.1  # seconds between looks
PATIENCE = 100  # looks in a row without progress. They are counted, so a pause of the watcher adds nothing


@dataclass
class Watch:
    """What has been seen of one job."""

    seconds: float
    killed_as: Literal["overrun", "hung"] | None = None
    family: list[Any] = field(default_factory=list)  # the process, and its descendants
    own: tuple[float, float] | None = None  # the times of the process itself
    first: float | None = None
    last: float | None = None
    idle: int = 0

    def look(self, pid: int) -> None:
        import psutil  # most jobs end before it is needed

        with suppress(psutil.Error):  # one of them has just ended
            process = psutil.Process(pid)
            before, self.own = self.own, process.cpu_times()[:2]
            if self.own == before or len(self.family) > 1:  # to list them is slow, and it waits for them
                self.family = [process, *process.children(recursive=True)]
            self.family = self.family or [process]
            used = sum(sum(member.cpu_times()[:4]) for member in self.family)  # with children that ended
            self.first = used if self.first is None else self.first
            self.last, self.idle = used, self.idle + 1 if used == self.last else 0
            if used - self.first > self.seconds or self.idle >= PATIENCE:
                self.killed_as = "overrun" if used - self.first > self.seconds else "hung"
                _kill(self.family)


def _kill(processes: list[Any]) -> None:
    for process in processes:
        import psutil

        with suppress(psutil.Error):
            process.kill()


class Watchdog:
    """Watches a process and its descendants. Its thread lasts for as long as one job follows another."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self._watch: Watch | None = None
        self._is_running = False
        self._lock = threading.Lock()

    @contextmanager
    def watching(self, seconds: float) -> Iterator[Watch]:
        with self._lock:
            self._watch = watch = Watch(seconds)
            if not self._is_running:
                self._is_running = True
                threading.Thread(target=self._run, daemon=True).start()
        try:
            yield watch
        finally:
            with self._lock:
                self._watch = None
                _kill(watch.family[1:])

    def _run(self) -> None:
        while True:
            earlier = self._watch
            time.sleep(TICK)
            with self._lock:
                if (watch := self._watch) is None:
                    self._is_running = False
                    return
                if watch is earlier and not watch.killed_as:
                    watch.look(self.pid)

"""Kills a process that has used up its CPU time, or that has stopped using any.

Wall time would count a pause, and the work of every other process on a loaded machine.
"""

from __future__ import annotations

import threading
from contextlib import suppress
from typing import Any, Literal

TICK = 0.1  # seconds between looks
PATIENCE = 100  # looks in a row without progress. They are counted, so a pause of the watcher adds nothing


class Watchdog:
    """Watches a process and its descendants for the length of a `with` block."""

    def __init__(self, pid: int, seconds: float) -> None:
        self.pid, self.seconds = pid, seconds
        self.killed_as: Literal["overrun", "hung"] | None = None
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Watchdog:
        self._thread.start()
        return self

    def __exit__(self, *raised: object) -> None:
        self._over.set()
        self._thread.join()

    def _watch(self) -> None:
        if self._over.wait(TICK):
            return
        import psutil  # most jobs end before it is needed

        family: list[Any] = []
        first, last, idle, own = None, None, 0, (-1.0, -1.0)
        while not self.killed_as:
            with suppress(psutil.Error):  # one of them has just ended
                process = psutil.Process(self.pid)
                before, own = own, process.cpu_times()[:2]
                if own == before or len(family) > 1:  # to list them is slow, and it waits while they work
                    family = [process, *process.children(recursive=True)]
                family = family or [process]
                used = sum(sum(member.cpu_times()[:4]) for member in family)  # with the children that ended
                first = used if first is None else first
                last, idle = used, idle + 1 if used == last else 0
                self.killed_as = (
                    "overrun" if used - first > self.seconds else "hung" if idle >= PATIENCE else None
                )
            if not self.killed_as and self._over.wait(TICK):
                break
        for member in family if self.killed_as else family[1:]:
            with suppress(psutil.Error):
                member.kill()

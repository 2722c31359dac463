"""Shares out tasks that do not depend on each other."""

from __future__ import annotations

import queue
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ..settle.workers import Worker

T = TypeVar("T")
R = TypeVar("R")


def on_team(team: Sequence[Worker], work: Callable[[T, Worker], R], tasks: Iterable[T]) -> Iterator[R]:
    """The results in the order of the tasks, with each worker on one task at a time."""
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in team:
        idle.put(worker)

    def on_a_worker(task: T) -> R:
        worker = idle.get()
        try:
            return work(task, worker)
        finally:
            idle.put(worker)

    pool = ThreadPoolExecutor(len(team))
    try:
        yield from pool.map(on_a_worker, tasks)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)

"""Checks lemmas in dependency order, several at a time."""

from __future__ import annotations

import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter

from ..judge.steps import Checked
from ..read.outline import Outline
from ..settle.workers import Worker


def in_order(
    outlines: Sequence[Outline],
    team: Sequence[Worker],
    check: Callable[[Outline, dict[Outline, Checked], Worker], Checked],
    everything: dict[Outline, Checked] | None = None,
) -> Iterator[tuple[Outline, Checked]]:
    """The results in the order of `outlines`. `everything` also gets those of the lemmas that they need."""
    rank = dict.fromkeys(Outline.closure(outlines), -1) | {outline: n for n, outline in enumerate(outlines)}
    order = TopologicalSorter({outline: outline.needs for outline in rank})
    order.prepare()
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in team:
        idle.put(worker)
    checked = {} if everything is None else everything

    def on_a_worker(outline: Outline) -> Checked:
        worker = idle.get()
        try:
            return check(outline, checked, worker)
        finally:
            idle.put(worker)

    ready: list[Outline] = []
    running: dict[Future[Checked], Outline] = {}
    executor = ThreadPoolExecutor(len(team))
    try:
        for wanted in outlines:
            while wanted not in checked:
                # The earliest first: results come sooner, and neighbours reuse what a worker remembers.
                ready = sorted([*ready, *order.get_ready()], key=rank.__getitem__, reverse=True)
                while ready and len(running) < len(team):
                    outline = ready.pop()
                    running[executor.submit(on_a_worker, outline)] = outline
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    checked[running[future]] = future.result()
                    order.done(running.pop(future))
            yield wanted, checked[wanted]
    finally:
        for worker in team if running else ():
            worker.close()
        executor.shutdown(cancel_futures=True)

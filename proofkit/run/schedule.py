"""Checks lemmas in dependency order, several at a time."""

from __future__ import annotations

import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter

from ..script.outline import Outline
from .lemmas import LemmaCheck
from .results import LemmaResult
from .steps import Checked
from .workers import Worker


def _needs(outline: Outline) -> list[Outline]:
    return [*outline.uses, *([outline.repair] if outline.repair else [])]


def check_all(
    outlines: Sequence[Outline], team: Sequence[Worker], seconds: float, on_step: Callable[[Outline], None]
) -> Iterator[LemmaResult]:
    """The results in the order of `outlines`. The lemmas that they use are checked too."""
    graph: dict[Outline, list[Outline]] = {}
    pending = list(outlines)
    for outline in pending:
        if outline not in graph:
            graph[outline] = _needs(outline)
            pending += graph[outline]
    order = TopologicalSorter(graph)
    order.prepare()
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in team:
        idle.put(worker)
    checked: dict[Outline, Checked] = {}

    def check(outline: Outline) -> Checked:
        worker = idle.get()
        try:
            return LemmaCheck(outline, checked, worker, seconds, lambda: on_step(outline)).run()
        finally:
            idle.put(worker)

    running: dict[Future[Checked], Outline] = {}
    executor = ThreadPoolExecutor(len(team))
    try:
        for wanted in outlines:
            while wanted not in checked:
                running |= {executor.submit(check, outline): outline for outline in order.get_ready()}
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    checked[running[future]] = future.result()
                    order.done(running.pop(future))
            yield checked[wanted].result
    finally:
        for worker in team if running else ():
            worker.close()
        executor.shutdown(cancel_futures=True)

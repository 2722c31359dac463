"""Has a worker make a script's calls into sympy, under the limits of a step."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..errors import TooLarge
from .workers import Worker

if TYPE_CHECKING:
    from ..read.script.suggest import Answer, Ask, Request

LOADING_SECONDS = 60


def _load() -> Iterator[None]:
    from ..read.script import suggest  # noqa: F401  (a worker needs sympy for nothing else)

    yield None


def _answer(request: Request) -> Iterator[Answer]:
    from ..read.script.suggest import answer

    yield answer(request)


def asking(worker: Worker, seconds: float) -> Ask:
    def ask(request: Request) -> Answer:
        worker.run(LOADING_SECONDS, _load)
        if (found := worker.run(seconds, _answer, request)) is None:
            raise TooLarge(f"sympy's `{request.name}` did not finish: {worker.stopped}")
        return found

    return ask

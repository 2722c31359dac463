"""Checking scripts and claims from Python."""

from __future__ import annotations

import atexit
import os
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from traceback import walk_stack
from typing import TYPE_CHECKING, Any

from .caching import collect_only_the_young
from .errors import InputError
from .judge.results import GoalResult, Report
from .settle.workers import Worker, default_jobs, dismiss, workers

if TYPE_CHECKING:
    from .read.script.declarations import Lemma
    from .run.checker import Checker
    from .run.discover import Target

STEP_SECONDS = 20.0
GOAL_SECONDS = 5.0
MAX_SECONDS = 10**6

_ONE_AT_A_TIME = threading.Lock()


def time_limit(seconds: object) -> float:
    if not isinstance(seconds, int | float) or not 0 < seconds <= MAX_SECONDS:
        raise InputError(f"a time limit is a number of seconds, above 0 and at most {MAX_SECONDS}")
    return seconds


@contextmanager
def open_checker(timeout: float, jobs: int | None = None, **options: Any) -> Iterator[Checker]:
    """For a command, which has the process to itself."""
    collect_only_the_young()
    sys.setswitchinterval(0.0002)  # or a worker would wait on the reader for each of its jobs
    with workers(jobs or default_jobs()) as team:
        from .run.checker import Checker

        yield Checker(team, timeout, **options)


@cache
def _idle_teams(process: int) -> list[list[Worker]]:
    """The workers of earlier calls. A forked child has its own, since it must not talk to its parent's."""
    teams: list[list[Worker]] = []
    atexit.register(lambda: dismiss([*chain(*teams)]) if os.getpid() == process else None)
    return teams


@contextmanager
def _kept_team() -> Iterator[list[Worker]]:
    """Starting workers takes longer than checking most cells of a notebook."""
    idle = _idle_teams(os.getpid())
    with _ONE_AT_A_TIME:
        team = idle.pop() if idle else [Worker() for _ in range(default_jobs())]
    try:
        for worker in team:
            worker.start()
        yield team
    except BaseException:
        dismiss(team)
        raise
    idle.append(team)


def check(*targets: str | os.PathLike[str] | Lemma, timeout: float = STEP_SECONDS) -> Report:
    """Check scripts, documents, folders or lemmas. `timeout` is in seconds, for each step."""
    from .read.script.declarations import Lemma

    for target in targets:
        if not isinstance(target, str | os.PathLike | Lemma):
            raise InputError(
                f"`check` takes paths and lemmas, each as an argument, not a {type(target).__name__}"
            )
    return _checked(targets, timeout)


def check_latex(text: str, *, timeout: float = STEP_SECONDS) -> Report:
    """Check a derivation or a whole document, given as LaTeX. It may hold declarations, and reads no file."""
    from .run.documents import Text

    if not isinstance(text, str):
        raise InputError(f"`check_latex` takes a string, not a {type(text).__name__}")
    return _checked([Text(text)], timeout)


def _checked(targets: Sequence[Target], timeout: float) -> Report:
    seconds = time_limit(timeout)
    with _kept_team() as team:
        from .run.checker import Checker

        return Checker(team, seconds).check(targets)


@cache
def _shared_worker(process: int) -> Worker:
    """One for each process, since a forked child must not talk to its parent's."""
    worker = Worker()
    atexit.register(lambda: worker.stop() if os.getpid() == process else None)
    return worker


def prove(
    claim: Any, assume: Any = (), *, vars: Mapping[str, str] | None = None, timeout: float = GOAL_SECONDS
) -> GoalResult:
    """Settle one claim under assumptions, each given as text or as a sympy expression.

    `vars` gives sorts, such as {"n": "int", "a": "real[n]"}; a name without one is real.
    Raises `InputError` if the claim cannot be read.
    """
    from .judge.goals import settle_goal
    from .read.goal_input import typed_goal

    if not isinstance(vars, Mapping | None):
        raise InputError('`vars` must be a dict such as {"n": "int"}')
    several = isinstance(assume, list | tuple | Set | Iterator)
    sorts = {str(name): sort for name, sort in (vars or {}).items()}
    goal, timeout = typed_goal(claim, list(assume) if several else [assume], sorts), time_limit(timeout)
    with _ONE_AT_A_TIME:
        return settle_goal(None, goal, _shared_worker(os.getpid()), timeout)


def main() -> None:
    """Check the lemmas of the calling script, print the report, and exit as `proofkit check` would.

    At the top level of a script that is being imported, it does nothing.
    """
    from .cli.check import check_own
    from .read.script.declarations import REGISTRY, in_notebook
    from .run.discover import Running

    caller = sys._getframe(1)
    names = caller.f_globals
    if caller.f_locals is names and names.get("__spec__") and names.get("__name__") != "__main__":
        return
    if in_notebook(names):  # the arguments are the kernel's, and there is nothing to exit from
        from IPython.display import display

        display(check(*names.get(REGISTRY, [])))
        return
    top = next((frame for frame, _ in walk_stack(caller) if frame.f_locals is names), None)
    lemmas = list(names.get(REGISTRY, []))
    check_own.main(obj=[Running(Path(top.f_code.co_filename), top.f_lineno, lemmas)] if top else lemmas)

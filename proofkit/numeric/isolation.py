"""Runs a computation that may crash in a copy of this process."""

from __future__ import annotations

import json
import os
import signal
import warnings
from collections.abc import Callable


def isolated(compute: Callable[[], list[int] | None], seconds: float) -> list[int] | None:
    """Its result, or `None` if it dies or overruns. Where a process cannot be copied, it runs in this one."""
    if not hasattr(os, "fork"):
        return compute()
    source, sink = os.pipe()
    try:
        with warnings.catch_warnings(action="ignore"):  # of threads, which the copy never waits for
            child = os.fork()
    except OSError:
        os.close(source)
        os.close(sink)
        return compute()
    if child == 0:
        try:
            for number in (signal.SIGPROF, signal.SIGSEGV, signal.SIGABRT):
                signal.signal(number, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_PROF, 1 + min(seconds, 3600))  # of CPU time
            os.write(sink, json.dumps(compute()).encode())
        finally:
            os._exit(0)
    os.close(sink)
    with os.fdopen(source) as pipe:
        answer = pipe.read()
    return json.loads(answer) if os.waitpid(child, 0)[1] == 0 and answer else None

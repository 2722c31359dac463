"""Runs jobs in a separate process, which is killed at the limit on its CPU time, and replaced if it dies.

A worker is a fresh interpreter that talks over its standard streams. Nothing is forked, so it works
alike on every platform, and a user's script needs no `if __name__ == "__main__"` for it.
"""

from __future__ import annotations

import math
import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import Enum, auto
from pathlib import Path
from typing import Any, TypeVar

from ..caching import collect_only_the_young
from ..errors import InternalError
from .watchdog import Watchdog
from .wire import Wire

T = TypeVar("T")

GRACE = 1.2  # a job is killed once it has used this many times its limit, plus a moment
ATTEMPTS = 3  # at a job whose worker dies or hangs
MEMORY = 4 * 2**30  # bytes of address space
MAX_JOBS = 8
MAX_TERMS = 150_000  # a worker that remembers more than this is replaced
MAX_SENT = 2**25  # bytes in either direction, after which both ends forget what was sent

TIME_LIMIT = "stopped at the time limit"
_OUT_OF_MEMORY, _TOO_DEEP = 71, 72  # a worker's exit statuses
_LIMITS = {_OUT_OF_MEMORY: "stopped at the memory limit", _TOO_DEEP: "stopped at the limit on nesting"}

_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    # Each z3 context takes megabytes, which glibc would otherwise give back and fault in again.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**26),
}

# Ctrl-C reaches the whole process group. The parent answers it, even while a worker is still importing.
# The folder that holds proofkit may be site-packages, so it must not go ahead of PYTHONPATH.
_BOOT = """\
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
from importlib import machinery, util
sys.path += [folder for folder in sys.argv[2:] if folder not in sys.path]
spec = machinery.PathFinder.find_spec("proofkit", sys.argv[1:2])
sys.modules["proofkit"] = util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["proofkit"])
from proofkit.settle.workers import serve
serve()"""


class _Held(Enum):
    SHELF = auto()


SHELF = _Held.SHELF  # as a job's argument, the shelf that the worker holds for this lemma or goal


class Worker:
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.ready = self.closed = False
        self.stopped = ""  # why the last job did not run to its end
        self.lost = False  # whether that is no limit: the worker died or hung at each attempt
        self.used: list[Any] = []  # the entries for the lock, since `begin`
        self._shelf: tuple[Sequence[Any], bool, bool] = ((), False, False)
        self._briefed = self._worn = self._is_laden = False

    @property
    def cut_short(self) -> bool:
        return bool(self.stopped)

    def begin(self, entries: Sequence[Any] = (), locked: bool = False, keeping: bool = False) -> None:
        """Start on a lemma or goal, with its stored entries."""
        if self._worn:
            self.stop()
        self._shelf, self._briefed, self.used = (entries, locked, keeping), False, []

    def start(self) -> subprocess.Popen[bytes]:
        if self.closed:
            raise KeyboardInterrupt
        if self.process is None or self.process.poll() is not None:
            self.stop()
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOT, str(Path(__file__).parents[2]), *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, **_ENVIRONMENT},
            )
            assert self.process.stdout is not None
            self._wire, self._watchdog = Wire(self.process.stdout), Watchdog(self.process.pid)
        return self.process

    def wait_until_ready(self) -> None:
        if not self.ready:
            self.run(1, iter, ())

    def run(self, seconds: float, job: Callable[..., Iterator[T]], *args: Any) -> T | None:
        """The last thing that the job yielded before it ended or was stopped."""
        for _ in range(ATTEMPTS):
            latest, used = self._attempt(seconds, job, args)
            if not self.lost:
                break
        self.used += used
        return latest

    def _attempt(
        self, seconds: float, job: Callable[..., Iterator[T]], args: tuple[Any, ...]
    ) -> tuple[T | None, list[Any]]:
        process = self.start()
        assert process.stdin is not None and process.stdout is not None
        entries, *modes = self._shelf
        request = b""
        if self._is_laden:
            request, self._wire = self._wire.packed(None), Wire(process.stdout)
        wire = self._wire
        latest, used, keep = None, [], False
        self.stopped, self.lost = "", False
        try:
            shelf = None if self._briefed else ([*entries, *self.used], *modes)
            request += wire.packed((job, args, shelf))
            if not self.ready:
                with self._watchdog.watching(math.inf) as watch:
                    self.ready = wire.load() == ("ready",)
            with self._watchdog.watching(GRACE * seconds + 0.3) as watch:
                self._briefed = True
                process.stdin.write(request)
                process.stdin.flush()
                while (message := wire.load())[0] == "partial":
                    _, latest, used = message
            if message[0] == "crash":
                raise InternalError(message[1])
            _, terms, sent, used = message
            self._is_laden = max(sent, wire.sent) > MAX_SENT
            keep, self._worn = terms < 2 * MAX_TERMS and not watch.killed_as, terms > MAX_TERMS
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            limit = TIME_LIMIT if watch.killed_as == "overrun" else _LIMITS.get(process.returncode)
            self.lost = limit is None
            self.stopped = limit or _loss(watch.killed_as == "hung", process.returncode)
        finally:
            if not keep:
                self.stop()
        return latest, used

    def stop(self) -> None:
        process, self.process = self.process, None
        self.ready = self._briefed = self._worn = self._is_laden = False
        if process is not None:
            process.kill()
            with suppress(OSError), process:
                pass

    def close(self) -> None:
        """Stop for good. Another thread may be in the middle of a job."""
        self.closed = True
        if (process := self.process) is not None:
            process.kill()
            process.wait()


def _loss(hung: bool, status: int) -> str:
    cause = f"signal {-status}" if status < 0 else f"exit status {status}"
    return f"the worker {'hung' if hung else f'died ({cause})'}, at each of {ATTEMPTS} attempts"


def serve() -> None:
    from ..lock.shelf import Shelf
    from ..search.rounds import forget
    from ..terms.term import terms_in_memory
    from . import hypotheses  # noqa: F401  (loaded before the clock starts)

    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    sys.setrecursionlimit(6000)
    sys.set_int_max_str_digits(0)  # the time limit already bounds the cost of long numerals
    collect_only_the_young()
    # Libraries get other streams: one may print, and on Windows loading one waits for a read of stdin.
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if hasattr(os, "register_at_fork"):  # or a copy would hold the pipe open, and hide this process's death
        os.register_at_fork(after_in_child=lambda: os.dup2(2, replies.fileno()))
    requests: queue.Queue[Any] = queue.Queue()
    wire = Wire(orders)

    def listen() -> None:
        nonlocal wire
        try:
            while True:
                for request in iter(wire.load, None):
                    requests.put(request)
                wire = Wire(orders)
        finally:
            os._exit(0)  # the parent is gone, even if it was killed outright

    def reply(*message: Any) -> None:
        replies.write(wire.packed(message))
        replies.flush()

    threading.Thread(target=listen, daemon=True).start()
    reply("ready")
    while True:
        job, args, stored = requests.get()
        try:
            if stored is not None:
                shelf = Shelf(*stored)
                forget()
            shelf.used = []
            for value in job(*(shelf if arg is SHELF else arg for arg in args)):
                reply("partial", value, [*shelf.used])
            reply("done", terms_in_memory(), wire.sent, shelf.used)
        except MemoryError:
            os._exit(_OUT_OF_MEMORY)
        except RecursionError:
            os._exit(_TOO_DEEP)
        except Exception:
            reply("crash", traceback.format_exc())


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_JOBS)


@contextmanager
def workers(count: int) -> Iterator[list[Worker]]:
    """They start at once, and so load their libraries while the scripts are being read."""
    team = [Worker() for _ in range(count)]
    try:
        for worker in team:
            worker.start()
        yield team
    finally:
        dismiss(team)


def dismiss(team: Sequence[Worker]) -> None:
    for worker in team:
        worker.close()
        worker.stop()

"""Limits count CPU time, a dead worker is replaced, and a job that is stopped costs one step."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

import proofkit
from proofkit.judge.goals import settle_goal
from proofkit.read.goal_input import typed_goal
from proofkit.settle import watchdog
from proofkit.settle.workers import Worker, workers

posix = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def stall():
    yield "so far"
    time.sleep(3600)


def spin():
    yield "so far"
    while True:
        pass


def die():
    yield "so far"
    os._exit(1)


def exhaust():
    yield "so far"
    raise MemoryError


def die_once(marker):
    if not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    yield "done"


def pause():
    os.kill(os.getpid(), signal.SIGSTOP)
    yield os.getpid()


def wait_for_a_copy(job):
    if not (copy := os.fork()):
        list(job())
    yield copy
    os.waitpid(copy, 0)


def origin(name):
    yield __import__(name).__file__


def answer():
    yield 42


@pytest.fixture
def _worker(monkeypatch):
    """A worker of its own, which can import the jobs above."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    worker = Worker()
    assert worker.run(60, answer) == 42
    yield worker
    worker.stop()


@pytest.mark.parametrize(
    ("job", "why"),
    [
        (spin, "stopped at the time limit"),
        (exhaust, "stopped at the memory limit"),
        (die, "the worker died (exit status 1), at each of 3 attempts"),
        (stall, "the worker hung, at each of 3 attempts"),
    ],
)
def test_a_job_that_is_stopped_keeps_what_it_had_and_says_why(worker, monkeypatch, job, why):
    monkeypatch.setattr(watchdog, "PATIENCE", 8)
    assert (worker.run(0.1, job), worker.stopped) == ("so far", why)
    assert (worker.run(60, answer), worker.stopped) == (42, "")


@posix
def test_a_job_whose_worker_is_killed_is_done_again(worker, tmp_path):
    assert (worker.run(60, die_once, tmp_path / "marker"), worker.stopped) == ("done", "")


def test_a_worker_that_is_killed_as_it_starts_is_replaced(worker):
    worker.stop()
    threading.Timer(0.05, worker.start().kill).start()
    assert worker.run(60, answer) == 42


@posix
def test_a_pause_longer_than_the_limit_costs_nothing(worker):
    process = worker.process
    threading.Timer(1.5, process.send_signal, [signal.SIGCONT]).start()
    assert (worker.run(0.1, pause), worker.stopped) == (process.pid, "")


@posix
@pytest.mark.parametrize(("job", "why"), [(spin, "time limit"), (stall, "hung")])
def test_a_forked_copy_counts_and_ends_with_its_worker(worker, monkeypatch, job, why):
    import psutil  # not above, since a worker without `resource` imports this file

    monkeypatch.setattr(watchdog, "PATIENCE", 8)
    copy = worker.run(0.1, wait_for_a_copy, job)
    assert why in worker.stopped
    with suppress(psutil.NoSuchProcess):
        while psutil.Process(copy).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)


def test_what_lies_beside_proofkit_does_not_hide_what_is_on_pythonpath(tmp_path, monkeypatch):
    assert (Path(proofkit.__file__).parents[1] / "proofs" / "__init__.py").exists()
    (tmp_path / "proofs.py").touch()
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), str(Path(__file__).parent)]))
    with workers(1) as (worker,):
        assert worker.run(60, origin, "proofs") == str(tmp_path / "proofs.py")


def test_a_killed_worker_costs_one_step(worker, check_lemma, monkeypatch):
    run, steps = worker.run, []

    def stall_on_the_second_step(seconds, job, *args):
        if job.__name__ == "settle":
            steps.append(args)
            if len(steps) == 2:
                run(0.1, spin)
                return None
        return run(seconds, job, *args)

    monkeypatch.setattr(worker, "run", stall_on_the_second_step)
    result = check_lemma("assert x**2 >= 0; assert y**2 >= 0; return z**2 >= 0")
    assert [(step.verdict, step.note) for step in result.steps] == [
        ("proved", ""),
        ("unknown", "stopped at the time limit"),
        ("proved", ""),
    ]
    assert (result.verdict, result.ok) == ("unknown", False)


SLOW = """
@lemma
def slow():
    return x**2 >= 0

from proofkit.settle.workers import Worker
from test_time_limits import announce_and_stall

Worker.run = lambda self, *args, run=Worker.run: run(self, 3600, announce_and_stall)
"""


def announce_and_stall():
    print("working", file=sys.stderr, flush=True)
    yield from stall()


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_no_worker_outlives_an_interrupt_or_a_kill(write, monkeypatch, name):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, Path(__file__).parents[:3:2])))
    line = [sys.executable, "-m", "proofkit", "check", write(SLOW), "--jobs", "2"]
    # A shell starts its background jobs with Ctrl-C ignored.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, preexec_fn=listen) as process:
        try:
            assert process.stderr.readline() == "working\n"
            process.send_signal(getattr(signal, name))
            _, errors = process.communicate(timeout=300)  # the workers hold this pipe open while they live
        finally:
            process.kill()
    assert process.returncode != 0 and "Traceback" not in errors


def without_fork():
    yield hasattr(os, "fork"), sys.modules["resource"]


def test_a_worker_needs_nothing_that_windows_lacks(write, monkeypatch):
    lacking = "import os, sys\nvars(os).pop('fork', None)\nsys.modules['resource'] = None"
    folder = write(lacking, "sitecustomize.py", prelude="").parent
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(folder), str(Path(__file__).parent)]))
    with workers(1) as (worker,):
        assert worker.run(300, without_fork) == (False, None)
        assert settle_goal(None, typed_goal("s*s >= 0", [], {}), worker, 300).verdict == "proved"

"""A worker that overruns its time limit is killed, and that costs one step."""

import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from proofkit.judge.goals import settle_goal
from proofkit.read.goal_input import typed_goal
from proofkit.settle.workers import Worker, workers


def stall():
    yield "so far"
    time.sleep(3600)


def die():
    yield "so far"
    os._exit(1)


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


@pytest.mark.parametrize("job", [stall, die])
def test_a_job_that_is_cut_short_keeps_what_it_had(worker, job):
    assert (worker.run(1, job), worker.cut_short) == ("so far", True)
    assert (worker.run(60, answer), worker.cut_short) == (42, False)


def test_a_killed_worker_costs_one_step(worker, check_lemma, monkeypatch):
    run, steps = worker.run, []

    def stall_on_the_second_step(seconds, job, *args):
        if job.__name__ == "settle":
            steps.append(args)
            if len(steps) == 2:
                run(0.1, stall)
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


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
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

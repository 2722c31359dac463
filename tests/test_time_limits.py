"""A worker that overruns its time limit is killed, and that costs one step."""

import os
import time
from pathlib import Path

import pytest

from proofkit.run.workers import Worker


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

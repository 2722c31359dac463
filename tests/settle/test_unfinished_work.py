"""Work that did not finish never counts as done, and a pause or one dead worker changes nothing."""

import json
import os
import signal
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest
from conftest import ROOT

from proofkit.numeric.engine import Context, Engine
from proofkit.settle import workers
from proofkit.settle.workers import Worker

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")

VACUOUS = "@lemma\ndef claim():\n    assume(x > 1, x < 0)\n    return x > 5\n"
GOOD = "@lemma\ndef claim():\n    assume(x > 1)\n    return x**2 > x\n"
CITED = '@cited("c", source="a book")\ndef claim():\n    return x > 0\n'
DECLARED = '@lemma\ndef claim():\n    unproved(x > 0, "later")\n'
BLOCK = "@lemma\ndef claim():\n    with suppose(x > 1):\n        assert x > 0\n"
MEAN = "@lemma\ndef claim():\n    return E(t for t in uniform(0, 1)) >= 0\n"


def killed(*args):
    os.kill(os.getpid(), signal.SIGKILL)
    yield


def endless(*args):
    yield from filter(None, (None for _ in count()))


@pytest.fixture
def _worker(monkeypatch):
    """A worker of its own, which can import the jobs above."""
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(Path(__file__).parent), str(ROOT / "tests")]))
    monkeypatch.setattr(workers, "ATTEMPTS", 2)
    worker = Worker()
    yield worker
    worker.stop()


@pytest.fixture
def sabotage(worker, monkeypatch):
    """The first attempts at the job of this name become another job, in the real worker."""

    def sabotage(name, substitute, times=99):
        attempt, tries = worker._attempt, count()

        def altered(seconds, job, args):
            is_hit = job.__name__ == name and next(tries) < times
            limit = 0.01 if substitute is endless else seconds
            return attempt(limit, substitute, ()) if is_hit else attempt(seconds, job, args)

        monkeypatch.setattr(worker, "_attempt", altered)

    return sabotage


@pytest.mark.parametrize(
    ("source", "job", "fate", "why"),
    [
        (VACUOUS, "find_instances", killed, "hypotheses did not finish: the worker died (signal 9)"),
        (GOOD, "find_instances", endless, "hypotheses did not finish: stopped at the time limit"),
        (GOOD, "find_narrowing", endless, "hypotheses did not finish"),
        (CITED, "settle", killed, "the worker died"),
        (DECLARED, "settle", endless, "the spot check of line"),
        (BLOCK, "narrow_points", endless, "points of a block did not finish"),
        (MEAN, "by_sampling", endless, "the spot check of line"),
    ],
)
def test_an_unfinished_check_neither_passes_nor_is_locked(write, command, sabotage, source, job, fate, why):
    sabotage(job, fate)
    run = command("lock", write(source), "--json")
    (lemma,) = json.loads(run.stdout)["lemmas"]
    assert (run.exit_code, lemma["verdict"]) == (1, "unknown") and why in lemma["unfinished"]
    assert not Path("paper.prooflock").exists()


def test_a_goal_is_not_proved_while_its_assumptions_are_unchecked(command, sabotage):
    sabotage("find_instances", killed)
    run = command("prove", "x > 5", "--assume", "x > 1", "--assume", "x < 0")
    assert run.exit_code == 1 and "unknown" in run.output and "the worker died" in run.output


def test_a_worker_that_dies_once_changes_nothing(check, sabotage):
    sabotage("find_instances", killed, times=1)
    assert check(VACUOUS).lemmas[0].verdict == "vacuous"


def test_a_dead_worker_is_no_regression(write, command, sabotage):
    assert command("lock", write(GOOD + "@lemma\ndef user():\n    return claim(x=2)\n")).exit_code == 0
    sabotage("settle", killed, times=2)
    run = command("check", "--locked", "paper.py")
    assert run.exit_code == 1 and "the worker died" in run.output
    assert "weakened" not in run.output and "time limit" not in run.output


def test_a_limit_too_short_for_the_hypotheses_locks_nothing(write, command):
    source = "@lemma\ndef claim():\n    assume(x > 1, x < 0)\n    return x > 1\n"
    assert command("lock", write(source), "--timeout", "0.000001").exit_code == 1
    assert not Path("paper.prooflock").exists()


def test_no_lock_hides_a_contradiction(write, command):
    assert command("lock", write(GOOD)).exit_code == 0
    run = command("check", "--locked", "--json", write(GOOD.replace("x > 1", "x > 1, x < 0")))
    assert json.loads(run.stdout)["lemmas"][0]["verdict"] == "vacuous"


def test_pauses_of_the_whole_group_cause_no_regression(write, python):
    """Each pause is longer than the limit, and there is one in nearly every job."""
    line = [sys.executable, "-m", "proofkit", "check", "--json", "--jobs", "1", "--timeout", "0.5"]
    steps = "".join(f"    assert sp.exp(x) * (x + {k}) > {k}\n" for k in range(40))
    script = write(f"import os\nos.write(2, b'read\\n')\n@lemma\ndef claim():\n    assume(x > 1)\n{steps}")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*line, script], start_new_session=True, **pipes) as process:
        process.stderr.readline()
        for _ in range(5):
            time.sleep(0.15)
            os.killpg(process.pid, signal.SIGSTOP)
            time.sleep(1.2)
            os.killpg(process.pid, signal.SIGCONT)
        (lemma,) = json.loads(process.communicate()[0])["lemmas"]
    assert (process.returncode, lemma["verdict"], lemma["samples"] > 10) == (0, "proved", True)


def test_z3_is_asked_again_if_its_time_went_by_in_a_pause(monkeypatch):
    engine, answers = Engine(Context(), True, 10**6, 0.2), []
    check = engine._solver.check

    def paused_once():
        answers.append(check() if answers else time.sleep(0.3) or sys.modules["z3"].unknown)
        return answers[-1]

    monkeypatch.setattr(engine._solver, "check", paused_once)
    assert engine.satisfiable("(assert false)") is False

"""Every step gets a quick attempt before any gets a full one, and the order of work changes no result."""

import json
import math
from pathlib import Path

import pytest

import proofkit
from proofkit import api
from proofkit.read.goal_input import typed_goal
from proofkit.run import checker, schedule
from proofkit.settle import claims, turns
from proofkit.settle.unbounded import Refuter
from proofkit.settle.workers import Worker, workers

HARD = "x**4 * y**2 + x**2 * y**4 + z**6 >= 3 * x**2 * y**2 * z**2"  # true, and beyond a quick attempt
SCRIPT = f"""
@lemma
def hard():
    assert {HARD}
    assert x**2 >= 0
    return 2 * (x**4 * y**2 + x**2 * y**4 + z**6) >= 6 * x**2 * y**2 * z**2

@lemma
def user():
    hard(x=1, y=1)
    return z**4 + 3 >= 4 * z

@erratum("wrong")
def wrong():
    assume(x > 0)
    return x**2 >= x
"""


@pytest.fixture
def asked(worker, monkeypatch):
    """The questions that reach the worker."""
    questions, run = [], worker.run

    def noted(seconds, job, *args):
        questions.extend(args[:1] if job is claims.settle else ())
        return run(seconds, job, *args)

    monkeypatch.setattr(worker, "run", noted)
    return questions


def test_quick_attempts_come_first_and_none_is_repeated(check, asked):
    report = check(SCRIPT)
    assert [lemma.verdict for lemma in report.lemmas] == ["proved", "proved", "refuted"]
    kinds = [question.is_quick for question in asked]
    assert kinds == sorted(kinds, reverse=True) and kinds.count(False) >= 2
    assert len({(question.claim, question.is_quick) for question in asked}) == len(asked)
    assert any(question.start.spots.counterexample for question in asked if question.start)  # to shrink


def test_proofs_lend_work_to_quick_attempts_until_one_stays_open(check, asked):
    hard = "sp.sin(n) != sp.Rational(1, 2)"
    steps = ["x**2 >= 0", "y**2 >= 0", hard, "z**2 >= 0"]
    check("@lemma\ndef claim():\n" + "".join(f"    assert {claim}\n" for claim in steps), timeout=1)
    growing = [turns.FIRST_CREDIT + proved * turns.CREDIT for proved in range(3)]
    assert [question.credit for question in asked[:4]] == [*growing, 0]


def test_first_verdicts_are_shown_beside_the_report(write, command, monkeypatch):
    monkeypatch.setattr(checker, "PATIENCE", 0)
    monkeypatch.setattr(schedule, "TICK", 0.001)
    run = command("check", write(f"{SCRIPT}\n@lemma\ndef false():\n    return y > 0\n"))
    assert "hard — first look: 1 of 3 steps proved" in run.stderr and "a full attempt follows" in run.stderr
    assert "false — first look" in run.stderr and "refuted" in run.stderr
    assert "first look" not in run.stdout and "hard — proved" in run.stdout


def test_locks_do_not_depend_on_the_number_of_workers(write):
    script, locks = write(SCRIPT), []
    for count in (1, 3):
        with workers(count) as team:
            assert checker.Checker(team, 20, fresh=True, locking=True).check([script]).exit_status == 0
        locks.append(Path("paper.prooflock").read_text(encoding="utf-8"))
    assert locks[0] == locks[1]


def test_nothing_is_proved_from_a_step_whose_full_attempt_fails(check):
    hard = "sp.sin(n) != sp.Rational(1, 2)"
    source = f"@lemma\ndef a1():\n    assert {hard}\n    return 2 * sp.sin(n) != 1\n"
    first, second = check(f"{source}@lemma\ndef a2():\n    return a1()\n", timeout=1).lemmas
    assert [step.verdict for step in first.steps] == ["tested", "tested"]
    assert "follows from what is not proved" in first.steps[1].note
    assert second.verdict == "unknown" and not second.ok


def test_goals_keep_their_order_on_several_workers(tmp_path, python):
    claims = [HARD, "x**2 >= 0", "x > 0", "x +"]
    goals = [{"id": n, "vars": dict.fromkeys("xyz", "real"), "claim": c} for n, c in enumerate(claims)]
    (file := tmp_path / "goals.jsonl").write_text("\n".join(map(json.dumps, goals)), encoding="utf-8")
    run = python("-m", "proofkit", "prove", file, "--jobs", 2, "--json")
    found = [(record["id"], record["verdict"]) for record in map(json.loads, run.stdout.splitlines())]
    assert found == [(0, "proved"), (1, "proved"), (2, "refuted"), (3, "error")]


def test_calls_of_check_keep_their_workers(write, monkeypatch):
    started, start, teams = set(), Worker.start, []
    monkeypatch.setattr(Worker, "start", lambda self: started.add((process := start(self)).pid) or process)
    monkeypatch.setattr(api, "default_jobs", lambda: 1)
    monkeypatch.setattr(api, "_idle_teams", lambda process: teams)
    for claim, verdict in [("x**2 >= 0", "proved"), ("x**2 > 0", "refuted")]:
        assert (
            proofkit.check(write(f"@lemma\ndef claim():\n    return {claim}\n")).lemmas[0].verdict == verdict
        )
    api.dismiss(*teams)
    assert len(started) == 1


def test_deeply_nested_quantifiers_do_not_use_up_the_quick_attempt():
    names = "abcdefgh"
    loops = " ".join(f"for {name} in reals" for name in names)
    claim = typed_goal(f"all({' + '.join(names)} > 0 {loops})", [], {}).claim
    assert Refuter([], claim, [], math.inf, prove=None).go_on(10_000) is None

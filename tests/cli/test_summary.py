"""The summary counts what a green run does not vouch for."""

import json

SCRIPT = """
@lemma
def irrational():
    assume(n >= 1, m >= 1, n**2 == 2 * m**2)
    return n > m

@cited("c", source="a book")
def unevaluated():
    return any(t**3 > x for t in reals)

@cited("d", source="a book")
def evaluated():
    return x**2 >= 0

@lemma
def declared():
    unproved(any(t**3 > x for t in reals), "later")
"""
COUNTS = ["1 proof with no instance", "2 cited or declared steps that nothing evaluated"]


def test_a_check_counts_them_and_can_be_told_to_fail(write, command):
    run = command("check", write(SCRIPT))
    assert run.exit_code == 0 and all(text in run.output for text in COUNTS)
    run = command("check", "paper.py", "--json", "--require-instances")
    assert (
        run.exit_code == 1 and json.loads(run.stdout).items() >= {"no_instance": 1, "unevaluated": 2}.items()
    )


def test_pytest_does_likewise_on_several_processes(write, python):
    shown = python("-m", "pytest", write(SCRIPT).parent, "-n", "1", "--proofkit-require-instances").stdout
    assert "1 failed, 3 passed" in shown and all(text in shown for text in COUNTS)


def test_so_does_a_goal(command):
    goal = ["prove", "n > m", "--var", "n,m:int", "--assume", "n >= 1 and m >= 1 and n^2 == 2*m^2"]
    run = command(*goal)
    assert run.exit_code == 0 and COUNTS[0] in run.output
    assert command(*goal, "--require-instances").exit_code == 1

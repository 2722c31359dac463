"""The benchmark that sets a revision beside the working tree."""

from conftest import ROOT

SCRIPT = ROOT / "benchmarks" / "against.py"


def test_bad_arguments_are_named(python):
    run = python(SCRIPT, "HEAD", "--only", "locked,slow")
    assert run.returncode == 2 and "'slow'" in run.stderr
    assert python(SCRIPT, "no-such-revision").returncode == 2


def test_its_recurrence_is_proved(python, command, tmp_path):
    source = f"import against, pathlib; print(against.recurrence(pathlib.Path({str(tmp_path)!r})))"
    run = command("check", python("-c", source, cwd=SCRIPT.parent).stdout.strip())
    assert run.exit_code == 0 and "20 steps" in run.output

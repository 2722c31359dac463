"""`proofkit check`, and scripts that run by themselves."""

import json
from pathlib import Path

import pytest

import proofkit

TRUE = """
    @lemma("Lemma 1")
    def square():
        assume(x >= 1)
        return x**2 >= x > 0
"""
FALSE = """
    @lemma("Lemma 2")
    def cube():
        assume(2 <= n <= 3)
        return n**3 <= 5 * n
"""
MAIN = """
    if __name__ == "__main__":
        main()
"""


def lines(output):
    """Without the padding, and without the time that the summary ends in."""
    return [
        " ".join(line.split("  (")[0].split() if line.endswith(" s)") else line.split())
        for line in output.splitlines()
    ]


def test_the_text_shows_each_lemma_and_step_and_a_summary(write, command):
    script = write(TRUE)
    run, line = command("check", script), script.line_of("return")
    assert run.exit_code == 0
    assert lines(run.stdout)[:5] == [
        f"✓ Lemma 1 — proved (square, paper.py:{script.line_of('@lemma')})",
        "for x ∈ ℝ",
        "assuming x ≥ 1",
        f"{line} ✓ proved x² ≥ x",
        f"{line} ✓ proved > 0",
    ]
    assert lines(run.stdout)[-1] == "1 lemma, 2 steps: 1 proved"


def test_a_failure_gives_its_place_a_witness_and_both_sides(write, command):
    script = write(TRUE + FALSE)
    run, line = command("check", script), script.line_of("n**3")
    assert run.exit_code == 1
    shown = lines(run.stdout)
    start = shown.index(f"{line} ✗ refuted n³ ≤ 5n")
    assert shown[start + 1 : start + 5] == [f"paper.py:{line}", "at n = 3", "left side 27", "right side 15"]
    assert shown[-2:] == [
        "2 lemmas, 3 steps: 1 proved, 1 refuted",
        f"failed Lemma 2 — refuted (paper.py:{script.line_of('Lemma 2')})",
    ]


def test_json_is_one_object_with_the_fixed_keys(write, command):
    script = write(f"    print('noise'){TRUE}{FALSE}")
    run = command("check", script, "--json")
    square, cube = json.loads(run.stdout)["lemmas"]
    assert run.exit_code == 1
    fixed = {"name": "square", "label": "Lemma 1", "file": "paper.py", "verdict": "proved", "erratum": False}
    assert square.items() >= (fixed | {"uses": [], "cites": []}).items()
    assert "x ≥ 1" in square["statement"] and "x² ≥ x" in square["statement"]
    assert all(step["witness"] is None and step["samples"] > 0 for step in square["steps"])
    (step,) = cube["steps"]
    fixed = {"line": script.line_of("n**3"), "text": "n³ ≤ 5n", "verdict": "refuted", "erratum": False}
    assert step.items() >= (fixed | {"witness": {"n": "3"}}).items()


@pytest.mark.parametrize("args", [[], ["--timeout", "0"], ["--timeout", "nan"], ["--colour"]])
def test_bad_usage_exits_with_2(write, command, args):
    run = command("check", *(args and [write(TRUE), *args]))
    assert run.exit_code == 2 and "Usage:" in run.stderr


def test_bad_input_outranks_a_refutation(write, command):
    assert command("check", write(FALSE), "missing.py").exit_code == 2


def test_a_folder_is_searched_and_each_lemma_is_shown_once(write, command):
    write(TRUE, "paper/base.py")
    write("from base import square\n@lemma\ndef user():\n    return square(x=2)", "paper/user.py")
    write("raise RuntimeError", "paper/.hidden/junk.py")
    run = command("check", "paper", "paper/base.py", "--json")
    found = [(lemma["name"], lemma["verdict"], lemma["uses"]) for lemma in json.loads(run.stdout)["lemmas"]]
    assert (run.exit_code, found) == (0, [("square", "proved", []), ("user", "proved", ["square"])])


def test_two_folders_may_use_the_same_module_names(write, command):
    for folder, sort in (("first", "positive"), ("second", "real")):
        write(f"t = sp.Symbol('t', {sort}=True)", f"{folder}/shared.py")
        write("from shared import t\n@lemma\ndef claim():\n    return t > 0", f"{folder}/paper.py")
    found = json.loads(command("check", "first", "second", "--json").stdout)["lemmas"]
    assert [lemma["verdict"] for lemma in found] == ["proved", "refuted"]


def test_an_edit_is_seen_by_the_next_check(check):
    assert check(FALSE).exit_status == 1
    assert check(FALSE.replace("5 * n", "9 * n")).exit_status == 0


def test_a_script_may_end_in_a_bare_main(write, command):
    run = command("check", write(TRUE + "\n    main()"), "--json")
    assert run.exit_code == 0
    assert [lemma["verdict"] for lemma in json.loads(run.stdout)["lemmas"]] == ["proved"]


def test_a_script_run_by_itself_gives_the_same_report(write, command, python):
    script = write(TRUE + FALSE + MAIN)
    alone = python(script)
    assert (alone.returncode, alone.stderr) == (1, "")
    assert lines(alone.stdout) == lines(command("check", script).stdout)


def test_python_dash_o_drops_no_step(write, python):
    run = python("-O", write(FALSE.replace("return", "assert") + "\n    main()"), "--json")
    (lemma,) = json.loads(run.stdout)["lemmas"]
    assert (run.returncode, lemma["verdict"]) == (1, "refuted")


def test_a_bundled_script_runs_as_a_module(python):
    run = python("-m", "proofs.nonrobust.lemma_d5", cwd=Path(__file__).parents[2])
    assert (run.returncode, run.stderr) == (0, "")
    assert "Lemma D.5 — proved" in run.stdout and "erratum (slip): undefined, as declared" in run.stdout


def test_the_real_command_prints_no_traceback(write, python):
    run = python("-m", "proofkit", "check", write("1 / 0", "bad.py"), write(TRUE))
    assert (run.returncode, run.stderr) == (2, "")
    assert "ZeroDivisionError" in run.stdout and "Lemma 1 — proved" in run.stdout


@pytest.mark.parametrize("target", [["paper.py"], pytest, lambda: None])
def test_check_from_python_refuses_what_is_no_path_or_lemma(worker, target):
    with pytest.raises(proofkit.InputError, match="paths and lemmas"):
        proofkit.check(target)

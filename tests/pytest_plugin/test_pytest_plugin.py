"""The pytest plugin, run as a user runs it."""

import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).parents[2]

SCRIPT = """\
import sympy as sp

from proofkit import erratum, lemma

x = sp.Symbol("x", real=True)


@lemma("Lemma 1")
def square():
    return x**2 >= 0


@lemma("Lemma 2")
def cube():
    return x**3 >= 0


@erratum("Lemma 3")
def strict():
    return x**2 > 0


@erratum("Lemma 4")
def mended():
    return x**2 + 1 > 0
"""


def python(folder, *args):
    line = [sys.executable, "-X", "utf8", *args]
    return subprocess.run(line, cwd=folder, capture_output=True, encoding="utf-8", timeout=600)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "proofs").mkdir()
    (tmp_path / "proofs" / "paper.py").write_text(SCRIPT)
    return tmp_path


def test_lemmas_are_tests_with_the_failure_text_of_the_command_line(folder):
    done = python(folder, "-m", "pytest", "proofs", "--junitxml=out.xml")
    assert done.returncode == 1
    cases = ElementTree.parse(folder / "out.xml").iter("testcase")
    assert {case.get("name"): [child.tag for child in case] for case in cases} == {
        "square": [],
        "cube": ["failure"],
        "strict": ["skipped"],
        "mended": ["failure"],
    }
    own = python(folder, "-m", "proofkit", "check", "proofs", "--label", "cube", "--no-github").stdout
    assert own.split("\n\n")[0] in done.stdout
    assert "1 failed in" in python(
        folder, "-m", "pytest", "proofs", "-q", "--lf", "-x", "-k", "not mended"
    ).stdout.replace(", 1 deselected", "").replace(", 3 deselected", "")


def test_selection_and_distribution(folder):
    done = python(folder, "-m", "pytest", "proofs", "-n", "2", "-k", "square or strict")
    assert (done.returncode, "1 passed, 1 xfailed" in done.stdout) == (0, True)


def test_a_script_that_cannot_be_imported_is_a_collection_error(folder):
    (folder / "proofs" / "paper.py").write_text(SCRIPT + "\n1 / 0\n")
    done = python(folder, "-m", "pytest", "proofs")
    assert done.returncode == 2
    assert "paper.py:27: ZeroDivisionError" in done.stdout


def test_a_project_with_no_proofs_loads_nothing_but_the_plugin(tmp_path):
    (tmp_path / "helper.py").write_text("VALUE = 1\n")
    (tmp_path / "test_it.py").write_text(
        "import sys\n\ndef test_it():\n"
        "    loaded = {m for m in sys.modules if m.startswith(('proofkit', 'sympy', 'z3', 'flint'))}\n"
        "    assert loaded == {'proofkit', 'proofkit.pytest_plugin'}\n"
    )
    assert python(tmp_path, "-m", "pytest").returncode == 0


def test_a_wrong_constant_in_lemma_d9_turns_both_red(tmp_path):
    shutil.copytree(ROOT / "proofs", tmp_path / "proofs", ignore=shutil.ignore_patterns("__pycache__"))
    script = tmp_path / "proofs" / "nonrobust" / "lemma_d9.py"
    commands = [("-m", "pytest", str(script), "-x"), ("-m", "proofkit", "check", "--locked", str(script))]
    assert python(tmp_path, *commands[1]).returncode == 0
    script.write_text(script.read_text(encoding="utf-8").replace("648", "647"), encoding="utf-8")
    for command in commands:
        done = python(tmp_path, *command)
        assert (done.returncode, "refuted" in done.stdout) == (1, True)


def test_a_locked_lemma_that_is_gone_fails_but_one_that_moved_does_not(write, command):
    def script(*names):
        return "".join(f"@lemma\ndef {name}():\n    return x**2 >= 0\n" for name in names)

    write(script("kept", "moved", "dropped"))
    deleted = write(script("deleted"), "second.py")
    assert command("lock", ".").exit_code == 0
    write(script("kept"))
    write(script("moved"), "third.py")
    deleted.unlink()
    done = python(deleted.parent, "-m", "pytest", "-q", "--proofkit-locked")
    assert "2 failed, 2 passed" in done.stdout
    assert "paper.py::dropped[locked]" in done.stdout and "second.prooflock::deleted[locked]" in done.stdout

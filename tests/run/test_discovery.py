"""`check`, `lock`, `main()` and pytest find the same lemmas, and name those that they leave out."""

import json
import os
from pathlib import Path

import pytest

from proofkit.run.declaring import Sources

GOOD = "@lemma\ndef good():\n    return x**2 >= 0\n"
BAD = "@lemma\ndef bad():\n    return x > 0\n"
SPELLINGS = {
    "test_error.py": BAD,
    "generalization_test.py": BAD,
    "alias.py": "theorem = lemma\n" + BAD.replace("@lemma", "@theorem"),
    "bracketed.py": "from proofkit import (\n    lemma as theorem,\n)\n" + BAD.replace("@lemma", "@theorem"),
    "dotted.py": "import proofkit as pk\n" + BAD.replace("@lemma", '@pk.lemma("A")'),
    "borrowed.py": "from _words import theorem\n" + BAD.replace("@lemma", "@theorem"),
    "called.py": "def bad():\n    return x > 0\nbad = lemma(bad)\n",
    "made.py": "def make():\n    @lemma\n    def bad():\n        return x > 0\nmake()\n",
    "lemma_3.1.py": BAD,
}
SKIPPED = ["_appendix.py", "Bad.PY", ".old/draft.py", "_drafts/a.py", "sub/conftest.py", "pkg/__init__.py"]


def verdicts(run):
    return {Path(lemma["file"]).name: lemma["verdict"] for lemma in json.loads(run.stdout)["lemmas"]}


def test_pytest_fails_or_names_whatever_check_refutes_or_names(write, command, python):
    write(GOOD, "p/good.py")
    write("def theorem(f):\n    return lemma(f)\n", "p/_words.py")
    for name, source in {**SPELLINGS, "build/b.py": BAD, **dict.fromkeys(SKIPPED, BAD)}.items():
        write(source, f"p/{name}")
    write("", "p/cr.py").write_bytes(write(BAD, "p/cr.py").read_bytes().replace(b"\n", b"\r"))
    write("def forgot():\n    return x > 0\n", "forgot.py")
    refuted = [*SPELLINGS, "cr.py"]
    run = command("check", "p", "--json")
    assert verdicts(run) == {"good.py": "proved", **dict.fromkeys([*refuted, "b.py"], "refuted")}
    assert {Path(entry["file"]) for entry in json.loads(run.stdout)["skipped"]} == {
        Path("p", s) for s in SKIPPED
    }
    shown = python("-m", "pytest", "p", "forgot.py", "--tb=no").stdout
    assert f"{len(refuted)} failed, 1 passed" in shown
    for name in ["forgot.py", *(f"p/{name}" for name in [*SKIPPED, "build/b.py"])]:
        assert f"skipped  {Path(name)}: " in shown
    assert "_words" not in shown


@pytest.mark.parametrize("args", ["check", "lock", "errata", "report -o r.md", "mutate --sample 1"])
def test_each_command_names_a_skipped_file_and_runs_nothing_of_it(write, command, args):
    write(GOOD, "p/good.py")
    write("open('ran', 'w')\n" + BAD + "def broken(:\n", "p/_appendix.py")
    write("def helper(): pass\n", "p/_helper.py")
    output = command(*args.split(), "p").output
    assert "_appendix.py: it holds lemmas" in output and "_helper" not in output and not Path("ran").exists()


@pytest.mark.parametrize("args", ["check", "check --locked", "lock"])
@pytest.mark.parametrize("path", ["forgot.py", "empty"])
def test_a_given_path_without_lemmas_is_an_error(write, command, args, path):
    assert command("lock", write(GOOD)).exit_code == 0
    write("def a():\n    return x > 0\n", "forgot.py")
    Path("empty").mkdir()
    run = command(*args.split(), "paper.py", path)
    assert run.exit_code == 2 and f"no lemmas were found in {path}" in run.output


def test_a_given_file_that_serves_a_script_is_only_named(write, command):
    files = [
        write("", "p/__init__.py"),
        write("t = x", "p/base.py"),
        write(f"from .base import t\n{GOOD}", "p/a.py"),
    ]
    run = command("check", *files)
    assert run.exit_code == 0 and "base.py: it holds no lemmas" in run.output


def test_a_lemma_that_only_python_would_see_is_an_error(write, command, python):
    script = write(
        GOOD + 'if __name__ == "__main__":\n    @lemma  # here\n    def bad():\n        return x > 0\n'
    )
    place = f"paper.py:{script.line_of('# here')}: only Python"
    run = command("lock", script)
    assert run.exit_code == 2 and place in run.output
    assert place in python("-m", "pytest", ".").stdout


def test_a_lemma_after_main_is_an_error(write, python):
    run = python(write(GOOD + "main()\n" + BAD), "--jobs", "1")
    assert run.returncode == 2 and "comes after `main()`" in run.stdout


def test_main_misses_a_locked_lemma_as_check_does(write, command, python):
    assert command("lock", write(GOOD + GOOD.replace("good", "gone"))).exit_code == 0
    run = python(write(GOOD + "main()\n"), "--locked", "--jobs", "1")
    assert run.returncode == 1 and "gone: the locked lemma disappeared" in run.stdout


def test_a_variable_called_lemma_declares_nothing(write):
    source = "def show(report):\n    for lemma in report.lemmas:\n        print(lemma, lemma.label.upper())\n"
    assert not Sources().declarations(write(source + 'if __name__ == "__main__":\n    show(check("p"))\n'))


@pytest.mark.parametrize("folders", [["pkg"], ["pkg", "pkg/sec.3"], ["paper.v2"]])
def test_a_name_with_a_dot_is_checked_in_a_package(write, command, folders):
    for folder in folders:
        write("", f"{folder}/__init__.py")
    write("t = x", f"{folders[-1]}/base.py")
    write("from .base import t\n" + GOOD, f"{folders[-1]}/lemma_3.1.py")
    assert command("lock", folders[0]).exit_code == 0
    assert verdicts(command("check", "--locked", "--json", folders[0])) == {"lemma_3.1.py": "proved"}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-32", "latin-1"])
@pytest.mark.parametrize("given", ["p/base.py", "p/user.py"])
def test_a_script_in_another_encoding_gets_the_remedy(write, command, encoding, given):
    base = write(GOOD.replace("@lemma", '@lemma("Théorème")'), "p/base.py")
    base.write_bytes(base.read_text("utf-8").encode(encoding))
    write("import base\n" + GOOD, "p/user.py")
    run = command("check", given)
    assert run.exit_code == 2 and "save it as UTF-8" in run.output


def test_a_folder_that_cannot_be_read_costs_one_line(write, command, monkeypatch):
    def iterdir(folder, real=Path.iterdir):  # no mode keeps root out
        if folder.name == "private":
            raise PermissionError(13, "Permission denied")
        return real(folder)

    write(GOOD, "p/good.py")
    write(BAD, "p/private/bad.py")
    monkeypatch.setattr(Path, "iterdir", iterdir)
    run = command("check", "p")
    assert run.exit_code == 2 and "private: cannot be read" in run.output and "1 proved" in run.output


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_link_that_leads_in_a_circle_is_followed_once(write, command):
    write(GOOD, "p/good.py")
    for name in ("a", "b"):
        Path("p", name).symlink_to(Path("p").resolve())
    assert verdicts(command("check", "p", "--json")) == {"good.py": "proved"}

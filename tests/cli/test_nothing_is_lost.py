"""No command destroys a file of the user's, and a failure of the system gets one line."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

GOOD = "@lemma\ndef good():\n    return x**2 >= 0\n"
OWN = {
    "paper.tex": "\\documentclass{article}\n\\begin{document}\nChecked with proofkit.\n\\end{document}\n",
    "README.md": "# Checked derivations\n\nWe ran proofkit.\n",
    "index.html": "<!doctype html>\n<p>proofkit checked each step of it.</p>\n",
}
SUMMARY = "1 step in 1 lemma: 1 proved.\n"
UNSTAMPED = {
    "r.tex": f"\\documentclass{{article}}\n\\begin{{document}}\n\\raggedright\n\na\n\n{SUMMARY}",
    "r.md": f"# Checked derivations\n\n## a\n\n{SUMMARY}",
    "r.html": '<!doctype html>\n<html>\n<p class="quiet">proofkit checked each step as it is written.</p>',
}


def with_files_up_to(size, *args):
    resource = pytest.importorskip("resource")
    return subprocess.run(
        [sys.executable, "-B", "-m", "proofkit", *args],
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        capture_output=True,
        encoding="utf-8",
    )


@pytest.mark.parametrize("name", OWN)
def test_a_report_replaces_no_other_file(write, command, name):
    own = write(OWN[name], name, prelude="")
    run = command("report", write(GOOD), "-o", "new.md", "-o", name)
    assert run.exit_code == 2 and "not a report that proofkit wrote" in run.output
    assert own.read_text() == OWN[name] and not Path("new.md").exists()


@pytest.mark.parametrize("name", OWN)
def test_a_report_replaces_a_report_until_that_is_edited(write, command, name):
    report = Path(name)
    assert command("report", write(GOOD), "-o", name).exit_code == 0
    report.write_bytes(report.read_bytes().replace(b"\n", b"\r\n"))
    assert command("report", write(GOOD.replace("good", "better")), "-o", name).exit_code == 0
    written = report.read_text("utf-8")
    for edited in (written.replace("better", "best"), written + "My remarks.\n"):
        report.write_text(edited, "utf-8")
        run = command("report", "paper.py", "-o", name)
        assert run.exit_code == 2 and "has been edited" in run.output
        assert report.read_text("utf-8") == edited


@pytest.mark.parametrize("name", UNSTAMPED)
def test_a_report_without_a_stamp_is_known_by_its_form(write, command, name):
    write(UNSTAMPED[name], name, prelude="")
    assert command("report", write(GOOD), "-o", name).exit_code == 0


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_report_keeps_its_link_and_its_mode(write, command):
    script, real = write(GOOD), write("", "site/real.md", prelude="")
    real.chmod(0o640)
    Path("link.md").symlink_to(real)
    assert command("report", script, "-o", "link.md").exit_code == 0
    assert Path("link.md").is_symlink() and real.stat().st_size and real.stat().st_mode & 0o777 == 0o640


def test_a_write_that_fails_leaves_the_old_report(write, command):
    assert command("report", write(GOOD), "-o", "r.html").exit_code == 0
    before = Path("r.html").read_bytes()
    run = with_files_up_to(1024, "report", "paper.py", "-o", "r.html", "--jobs", "1")
    assert run.returncode == 2 and run.stderr.startswith("Error: r.html: ") and run.stderr.count("\n") == 1
    assert Path("r.html").read_bytes() == before and sorted(os.listdir()) == ["paper.py", "r.html"]


def test_an_init_that_failed_can_be_repeated(write, command):
    assert with_files_up_to(0, "init", "new").returncode == 2
    assert command("init", "new").exit_code == 0
    Path("new/proofs/requirements.txt").unlink()
    assert command("init", "new").exit_code == 0


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("args", [["-m", "proofkit", "check", "paper.py"], ["paper.py", "--json"]])
def test_output_that_cannot_be_written_gets_one_line(write, python, args):
    write(GOOD + "main()\n")
    with open("/dev/full", "w") as full:
        run = subprocess.run([sys.executable, *args, "--jobs", "1"], stdout=full, stderr=subprocess.PIPE)
    assert (run.returncode, run.stderr) == (2, b"Error: the output: No space left on device\n")

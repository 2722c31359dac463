"""Fixtures that use proofkit as an author would, on one worker that all the tests share."""

import math
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from textwrap import dedent, indent

import pytest
from click.testing import CliRunner

import proofkit
from proofkit import api, cli
from proofkit.judge.lemmas import LemmaCheck
from proofkit.kernel.theorem import cite
from proofkit.read.script.suggest import answer
from proofkit.run import checker
from proofkit.run.discover import discover
from proofkit.settle.claims import Outcome, settle
from proofkit.settle.thresholds import find_number
from proofkit.settle.workers import Worker
from proofkit.terms.term import ONE

ROOT = Path(__file__).parents[1]

PRELUDE = """\
import sympy as sp

from proofkit import *

x, y, z = sp.symbols("x y z", real=True)
n, m, i, j, k = sp.symbols("n m i j k", integer=True)
a = sp.IndexedBase("a", shape=(n,))
b = sp.IndexedBase("b", shape=(n,))
c = sp.IndexedBase("c", shape=(m,))
A = sp.IndexedBase("A", shape=(m, n))

"""


class Script(type(Path())):
    def line_of(self, text):
        """The number of the only line that contains the text."""
        lines = self.read_text(encoding="utf-8").splitlines()
        (number,) = (n for n, line in enumerate(lines, start=1) if text in line)
        return number


@pytest.fixture(scope="session")
def _worker():
    worker = Worker()
    yield worker
    worker.stop()


@pytest.fixture
def worker(_worker, monkeypatch):
    """Starting a worker costs more than most checks, so every entry point gets the same one."""
    for module in (api, sys.modules["proofkit.cli.prove"]):  # `cli.prove` is the command
        monkeypatch.setattr(module, "workers", lambda count: nullcontext([_worker]))
    monkeypatch.setattr(api, "_kept_team", lambda: nullcontext([_worker]))
    monkeypatch.setattr(checker, "PATIENCE", math.inf)  # or the output would depend on the machine's load
    monkeypatch.setattr(api, "_shared_worker", lambda process: _worker)
    return _worker


@pytest.fixture
def patch_sympy(monkeypatch):
    """Replace one of sympy's functions. Calls are then made in this process, and not by a worker."""
    monkeypatch.setattr(checker, "asking", lambda worker, seconds: answer)
    return lambda name, function: monkeypatch.setattr(f"sympy.{name}", function)


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a script into the working folder. It starts with PRELUDE unless told otherwise."""
    monkeypatch.chdir(tmp_path)

    def write(source, name="paper.py", prelude=PRELUDE):
        path = Script(tmp_path.resolve() / name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(prelude + dedent(source), encoding="utf-8")
        return path

    return write


@pytest.fixture
def write_lemma(write):
    """Write a script whose last lemma, `claim`, has this body. `above` goes before it."""

    def write_lemma(body, above=""):
        return write(f"{dedent(above)}\n@lemma\ndef claim():\n{indent(dedent(body), '    ')}\n")

    return write_lemma


@pytest.fixture
def check(write, worker):
    """Check a script, and give the report."""
    return lambda source, **options: proofkit.check(write(source), **options)


@pytest.fixture
def check_lemma(write_lemma, worker):
    """Check the body of a lemma, and give that lemma's result."""

    def check_lemma(body, above="", **options):
        report = proofkit.check(write_lemma(body, above), **options)
        assert not report.errors
        return report.lemmas[-1]

    return check_lemma


@pytest.fixture
def command(worker):
    """Run `proofkit ARGS` in this process. An exception that escapes fails the test."""
    return lambda *args: CliRunner().invoke(cli.cli, [str(arg) for arg in args], catch_exceptions=False)


@pytest.fixture
def python(monkeypatch):
    """Run `python ARGS` in a process of its own."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PYTHONUTF8", "1")

    def python(*args, cwd=None):
        line = [sys.executable, *map(str, args)]
        return subprocess.run(line, cwd=cwd, capture_output=True, encoding="utf-8", timeout=300)

    return python


class Credulous:
    """A worker that grants every step at once."""

    stopped, lost = "", False

    def run(self, seconds, job, *args):
        if job is find_number:
            return ONE
        return Outcome(theorem=cite([], args[0].claim, "granted")) if job is settle else None


class Proofs:
    """A copy of the bundled proofs, to edit and check."""

    def __init__(self, folder, worker, monkeypatch):
        self.folder = shutil.copytree(ROOT / "proofs", folder, ignore=shutil.ignore_patterns("__pycache__"))
        self.worker, self.monkeypatch = worker, monkeypatch

    def edit(self, script, old, new):
        path = self.folder / script
        source = path.read_text(encoding="utf-8")
        assert source.count(old) == 1, f"{script} has changed; make this edit anew"
        path.write_text(source.replace(old, new), encoding="utf-8")

    def check(self, script, name, only=None, timeout=20):
        """The results, by name, of a lemma and of all that it uses.

        If `only` names some lemmas, the steps of the others are granted. Those are still put together
        as usual, so what is not proved still blocks them.
        """

        def lemma_check(outline, others, worker, *rest):
            real = only is None or outline.lemma.name in only
            return LemmaCheck(outline, others, worker if real else Credulous(), *rest)

        self.monkeypatch.setattr(checker, "LemmaCheck", lemma_check)
        discovery = discover([self.folder / script], answer)
        assert not discovery.errors
        needed = [outline for outline in discovery.outlines if outline.lemma.name == name]
        for outline in needed:
            needed += [used for used in dict.fromkeys(outline.uses) if used not in needed]
        found = checker.Checker([self.worker], timeout).results(needed)
        return {checked.result.name: checked.result for _, checked in found}


@pytest.fixture
def proofs(tmp_path, worker, monkeypatch):
    return Proofs(tmp_path / "copied", worker, monkeypatch)

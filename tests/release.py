"""proofkit as a user installs it. `make release` runs this; it needs git and a package index."""

import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAPERS = ["nonrobust", "overfitting", "rectifier"]
SCRIPT = """\
import sympy as sp

from proofkit import assume, lemma, main
from proofkit.proofs.nonrobust import lemma_d8

t = sp.Symbol("t", real=True)


@lemma
def own():
    assume(t > 1)
    return t**2 > t


@lemma
def borrowed():
    assume(t > 1)
    return own()


main()
"""
PAPER = r"""\documentclass{article}
\newcommand{\norm}[1]{\left\lVert #1 \right\rVert}
\begin{document}
\begin{proof}
% proofkit: let $u, v \in \mathbb{R}^d$
\[ \norm{u + v}^2 \le 2 \norm{u}^2 + 2 \norm{v}^2 \]
\end{proof}
\begin{proof}
With $s = a + b$, \[ s^2 = (a + b)^2 = a^2 + 2ab + b^2 \]
\end{proof}
\end{document}
"""


def run(*line, cwd, status=0):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {"PYTHONUTF8": "1"}
    done = subprocess.run(
        list(map(str, line)), cwd=cwd, env=environment, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def new_environment(folder):
    """Its folder of programs."""
    venv.create(folder, with_pip=True)
    return folder / ("Scripts" if os.name == "nt" else "bin")


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """An environment that gets only what proofkit declares that it needs."""
    return new_environment(tmp_path_factory.mktemp("environment"))


@pytest.fixture(scope="module", params=["wheel", "git"])
def package(request, programs, tmp_path_factory):
    """The installed package's folder."""
    folder, source = tmp_path_factory.mktemp("dist"), f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=folder)
        (source,) = folder.glob("*.whl")
    run(programs / "pip", "uninstall", "--yes", "proofkit", cwd=folder)
    run(programs / "pip", "install", source, cwd=folder)
    found = run(programs / "python", "-c", "import proofkit; print(proofkit.__path__[0])", cwd=folder)
    assert Path(found.strip()).is_relative_to(programs.parent)
    return Path(found.strip())


def test_it_claims_one_name_and_ships_every_proof_and_lock(package):
    (record,) = package.parent.glob("proofkit-*.dist-info/RECORD")
    files = {line.split(",")[0] for line in record.read_text().splitlines()}
    assert {file.split("/")[0] for file in files} == {"proofkit", record.parent.name, ".."}
    tracked = run("git", "ls-files", "proofs", cwd=ROOT).splitlines()
    assert {f"proofkit/{file}" for file in tracked} <= files and "proofkit/proofs.py" not in files


def test_a_new_project(package, programs, tmp_path):
    def contents():
        return {path: path.read_bytes() for path in package.rglob("*") if path.is_file()}

    before, proofkit = contents(), programs / "proofkit"
    run(proofkit, "init", cwd=tmp_path)
    (tmp_path / "proofs" / "mine.py").write_text(SCRIPT)
    run(proofkit, "lock", ".", cwd=tmp_path)
    run(proofkit, "check", "--locked", "proofs", cwd=tmp_path)
    run(programs / "python", "proofs/mine.py", "--locked", cwd=tmp_path)
    run(proofkit, "report", "proofs", "-o", "report.html", cwd=tmp_path)
    assert "locked already" in run(proofkit, "lock", "--fresh", "proofkit.proofs", cwd=tmp_path, status=2)
    assert contents() == before


def test_a_users_paper(package, programs, tmp_path):
    def verdicts(*arguments, status=0):
        output = run(proofkit, "check", "--json", *arguments, cwd=tmp_path, status=status)
        return [step["verdict"] for lemma in json.loads(output)["lemmas"] for step in lemma["steps"]]

    proofkit = programs / "proofkit"
    (tmp_path / "paper.tex").write_text(PAPER)
    (tmp_path / "slip.md").write_text("$$ (a - b)^2 = a^2 + 2ab + b^2 $$")
    run(proofkit, "lock", "paper.tex", cwd=tmp_path)
    assert verdicts("--locked", "paper.tex") == ["proved", "follows", "proved"]
    assert verdicts("slip.md", status=1) == ["suspect"]
    run(proofkit, "report", "paper.tex", "-o", "paper.html", cwd=tmp_path)
    assert "<math" in (tmp_path / "paper.html").read_text(encoding="utf-8")
    run(proofkit, "draft", "paper.tex", "-o", "drafted.py", cwd=tmp_path)
    assert verdicts("drafted.py") == ["proved"] * 3


def test_a_bundled_script_runs_as_a_module(package, programs, tmp_path):
    run(programs / "python", "-m", "proofkit.proofs.nonrobust.lemma_d5", "--locked", cwd=tmp_path)


@pytest.mark.parametrize("package", ["wheel"], indirect=True)
def test_the_papers(package, programs, tmp_path):
    output = run(programs / "proofkit", "check", "--locked", "--json", "proofkit.proofs", cwd=tmp_path)
    assert {Path(lemma["file"]).parent.name for lemma in json.loads(output)["lemmas"]} >= set(PAPERS)


def test_the_notebooks_run_from_any_folder(tmp_path, monkeypatch):
    programs = new_environment(tmp_path / "environment")
    run(programs / "pip", "install", f"{ROOT}[notebook]", cwd=tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebooks = sorted(shutil.copytree(ROOT / "notebooks", tmp_path / "copied").glob("*.ipynb"))
    assert notebooks
    run(programs / "jupyter", "execute", *notebooks, cwd=tmp_path)

"""The notebooks run from any folder, and reach the verdicts that they were committed with."""

import os
import re

import pytest
from conftest import ROOT

nbformat = pytest.importorskip("nbformat")
nbclient = pytest.importorskip("nbclient")

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def shown(notebook):
    """The heading of each result, and each picture."""
    found = []
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        data = output.get("data", {})
        found += re.findall(r"^#### .*", data.get("text/markdown", ""), re.MULTILINE)
        found += ["picture"] * ("image/png" in data)
    return found


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_walkthrough_runs(path, monkeypatch, tmp_path):
    text = path.read_text(encoding="utf-8")
    assert len(text) < 150_000 and not re.search(r"/(tmp|home|Users)/", text)
    assert not re.search(r"(from|import) proofs\b", text)  # only a checkout has that name
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.reads(text, as_version=4)
    committed = shown(notebook)
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert shown(notebook) == committed and "picture" in committed

"""The bundled proofs as a library, under the name `proofkit.proofs`."""

import json
import sys

import pytest

from proofkit.read.script.declarations import Lemma
from proofkit.read.script.suggest import answer
from proofkit.run import bundled
from proofkit.run.discover import discover
from proofkit.run.survey import survey

SCRIPT = bundled.FOLDER / "nonrobust" / "lemma_d8.py"
USER = """
from proofkit.proofs.nonrobust import lemma_d8

@lemma
def own():
    return x**2 >= 0
"""


@pytest.mark.parametrize("step", [1, -1])
def test_a_script_that_is_both_imported_and_checked_is_loaded_once(write, step, monkeypatch):
    made, init = [], Lemma.__init__
    monkeypatch.setattr(
        Lemma, "__init__", lambda *args, **marks: made.append(args[1]) or init(*args, **marks)
    )
    before = {name for name in sys.modules if name.startswith("proofkit.proofs.")}
    found = discover([write(USER), SCRIPT][::step], answer)
    names = [function.__name__ for function in made]
    assert not found.errors and {names.count(outline.lemma.name) for outline in found.outlines} == {1}
    assert {name for name in sys.modules if name.startswith("proofkit.proofs.")} == before


def test_a_bundled_script_is_named_as_it_is_imported(write, command):
    run = command("check", "--locked", "--json", "proofkit.proofs.nonrobust.lemma_d8")
    assert run.exit_code == 0 and json.loads(run.stdout)["lemmas"][0]["file"].endswith(SCRIPT.name)
    assert "no such file" in command("check", "proofkit.proofs.nowhere").output


@pytest.mark.parametrize("marker", ["pyvenv.cfg", "conda-meta/history", "lib/site-packages/other.py"])
def test_an_environment_inside_a_project_is_left_alone(write, marker):
    own = write("")
    write("", f"env/{marker}")
    write("", "env/lib/site-packages/package/script.py")
    assert survey(own.parent).scripts == [own]

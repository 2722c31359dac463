"""The derivations in docs/examples are proved, and a wrong constant in them is not."""

import json
import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


def test_the_examples_are_proved(command):
    run = command("check", "--locked", "--json", EXAMPLES)
    lemmas = json.loads(run.stdout)["lemmas"]
    assert run.exit_code == 0 and {lemma["verdict"] for lemma in lemmas} == {"proved"}
    assert {Path(lemma["file"]).name for lemma in lemmas} == {path.name for path in EXAMPLES.glob("*.py")}
    assert all(lemma["example"] and not lemma["cites"] for lemma in lemmas)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("perceptron.py", "return T <= (R / γ) ** 2", "return T <= (R / γ) ** 2 - 2"),
        ("hedge.py", "/ η + η * T", "/ η - η * T"),
    ],
)
def test_a_bound_that_is_too_strong_is_refuted(tmp_path, command, name, old, new):
    script = shutil.copytree(EXAMPLES, tmp_path / "examples") / name
    script.write_text(script.read_text("utf-8").replace(old, new), "utf-8")
    (theorem,) = json.loads(command("check", "--json", "--label", "Theorem 1", script).stdout)["lemmas"]
    assert theorem["verdict"] == "refuted"

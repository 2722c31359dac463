"""What the README and docs/papers.md say of the papers is what their scripts declare."""

from collections import Counter
from importlib import import_module

import pytest
from conftest import ROOT

from proofkit.read.script.declarations import REGISTRY
from proofkit.run.bundled import loaded_once, module_name
from proofkit.run.survey import survey


def declared(paper):
    with loaded_once():
        modules = [import_module(module_name(script)) for script in survey(ROOT / "proofs" / paper).scripts]
    return [lemma for module in modules for lemma in vars(module).get(REGISTRY, ())]


@pytest.mark.parametrize("paper", ["nonrobust", "rectifier", "overfitting"])
def test_the_documented_counts(paper):
    counts = Counter(lemma.severity for lemma in declared(paper) if lemma.erratum)
    assert None not in counts
    for page in ("README.md", "docs/papers.md"):
        rows = (ROOT / page).read_text(encoding="utf-8").splitlines()
        (row,) = (row for row in rows if row.startswith(f"| `{paper}` |"))
        assert row.endswith(f"| {counts['error']} | {counts['gap']} | {counts['slip']} |")


@pytest.mark.parametrize(
    ("script", "name", "shown"),
    [
        ("rectifier/theorem_1.py", "subset_characterisation", {"n": "3"}),
        ("rectifier/theorem_2.py", "exponential_size", {"n": "2", "m": "3"}),
        ("overfitting/theorem_3_1.py", "tempered", {"m": "64", "p": "1/1000"}),
        ("overfitting/theorem_3_2.py", "tempered", {"m": "40", "n": "4"}),
        ("overfitting/theorem_4_1.py", "benign_overfitting", {"p": "1/25000000"}),
    ],
)
def test_a_main_theorem_is_shown_where_it_says_something(proofs, script, name, shown):
    result = proofs.check(script, name, only={name})[name]
    assert result.main and shown.items() <= result.example.items()

"""Every example in docs/guide.md gets the verdicts that the page shows."""

import re
from pathlib import Path

import pytest

import proofkit
from proofkit.report.terminal import lemma_lines, plain_text

PAGE = (Path(__file__).parents[2] / "docs" / "guide.md").read_text(encoding="utf-8")


def code_of(text):
    return "\n\n".join(re.findall(r"^```python\n(.*?)^```$", text, re.MULTILINE | re.DOTALL))


OPENING, *SECTIONS = re.split(r"^## ", PAGE, flags=re.MULTILINE)
EXAMPLES = {section.splitlines()[0]: code_of(section) for section in SECTIONS}


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_example(write, worker, example):
    shown = {
        name: verdict for verdict, name in re.findall(r"^@.*  # (\w+)\ndef (\w+)", example, re.MULTILINE)
    }
    report = proofkit.check(write(example, prelude=code_of(OPENING)))
    assert shown and not report.errors
    assert {lemma.name: lemma.verdict for lemma in report.lemmas} == shown, str(report)
    for lemma in report.lemmas:
        assert lemma.ok == (lemma.erratum or lemma.verdict in ("proved", "cited", "tested"))
        assert lemma.verdict != "proved" or lemma.example is not None


def test_the_output_that_is_shown(write, worker):
    (shown,) = re.findall(r"^```text\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)
    lemma = proofkit.check(write(EXAMPLES["A lemma"], prelude=code_of(OPENING))).lemmas[0]
    assert shown in re.sub(r"  \(means, .*", "", plain_text(lemma_lines(lemma)))

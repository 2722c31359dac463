"""The script on the README's first page gets the verdicts that the page gives."""

import re
from pathlib import Path

import proofkit

PAGE = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")


def test_the_script(write, worker):
    (script,) = re.findall(r"^```python\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)
    (lemma,) = proofkit.check(write(script, prelude="")).lemmas
    assert [step.verdict for step in lemma.steps] == ["proved", "refuted"]

"""docs/library.md states every standard result as `help()` does. Run this file to rewrite the statements."""

import importlib
import pkgutil
from pathlib import Path
from textwrap import indent

from proofkit.read.script.declarations import Lemma
from proofkit.read.script.schemas import Schema
from proofkit.report.declared import reading, remarks, statement_lines
from proofkit.report.markdown import text
from proofs import standard

PAGE = Path(__file__).parents[2] / "docs" / "library.md"


def blocks():
    for found in pkgutil.iter_modules(standard.__path__):
        module = importlib.import_module(f"{standard.__name__}.{found.name}")
        yield f"## `{found.name}`"
        for result in vars(module).values():
            if isinstance(result, Lemma | Schema) and result.function.__module__ == module.__name__:
                stated = reading(result)
                yield f"### {text(result.label)}"
                yield indent("\n".join([stated.usage, "", *statement_lines(stated)]), "    ")
                yield from map(text, remarks(result))


def page():
    opening = PAGE.read_text(encoding="utf-8").partition("\n## ")[0]
    return opening + "\n" + "\n\n".join(blocks()) + "\n"


def test_the_page_states_every_result():
    assert PAGE.read_text(encoding="utf-8") == page(), "run `python tests/docs/test_library.py`"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

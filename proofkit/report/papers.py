"""Groups lemmas into papers. A paper is a folder, and its `__init__.py` may say which."""

from __future__ import annotations

import ast
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..run.results import LemmaResult, Report
from .document import Section, section
from .terminal import MARKS, count

MEANINGS = {
    "proved": "The kernel accepted a proof that it is defined and true wherever the hypotheses hold.",
    "cited": "Taken from the literature. Its hypotheses are proved at each use.",
    "refuted": "It fails at a point that meets the hypotheses, evaluated exactly or with error bounds.",
    "undefined": "A term has no value at a point that meets the hypotheses.",
    "error": "It could not be read.",
    "vacuous": "The hypotheses contradict each other.",
    "tested": "Not proved. It held at the stated number of points.",
    "unknown": "Neither proved nor refuted, or it rests on something that is not proved.",
}


@dataclass
class Paper:
    title: str
    scope: str
    sections: list[Section]

    @property
    def lemmas(self) -> list[LemmaResult]:
        return [part.result for part in self.sections]

    @property
    def tally(self) -> dict[str, int]:
        counts: Counter[str] = Counter(lemma.verdict for lemma in self.lemmas)
        return {verdict: counts[verdict] for verdict in MARKS if counts[verdict]}

    @property
    def errata(self) -> list[Section]:
        return [part for part in self.sections if part.result.erratum]

    @property
    def cites(self) -> list[str]:
        return sorted({source for lemma in self.lemmas for source in lemma.cites})

    @property
    def summary(self) -> str:
        steps = sum(len(lemma.steps) for lemma in self.lemmas)
        counts = ", ".join(f"{n} {verdict}" for verdict, n in self.tally.items())
        text = f"{count(steps, 'step')} in {count(len(self.lemmas), 'lemma')}: {counts}."
        if errata := len(self.errata):
            text += " One is declared an erratum." if errata == 1 else f" {errata} are declared errata."
        return text


def _heading(folder: Path, files: set[str]) -> tuple[str, str]:
    try:
        text = ast.get_docstring(ast.parse((folder / "__init__.py").read_bytes())) or ""
    except (OSError, SyntaxError, ValueError):
        text = ""
    title, _, scope = text.partition("\n\n")
    fallback = Path(min(files)).stem if len(files) == 1 else folder.name
    # A docstring often has the paper's title between stars, which are not part of it.
    title = title.replace("*", "") if title.count("*") == 2 and title.rstrip(".").endswith("*") else title
    return " ".join(title.split()).rstrip(".") or fallback, " ".join(scope.split())


def papers(report: Report) -> list[Paper]:
    folders: dict[Path, list[LemmaResult]] = {}
    for lemma in report.lemmas:
        folders.setdefault(Path(lemma.file).parent, []).append(lemma)
    return [
        Paper(*_heading(folder, {lemma.file for lemma in lemmas}), list(map(section, lemmas)))
        for folder, lemmas in folders.items()
    ]

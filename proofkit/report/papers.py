"""Groups lemmas into papers. A paper is a folder, and its `__init__.py` may say which."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..errors import InputError
from ..judge.results import LemmaResult, Report
from .document import Section, section, status
from .forms import Form, by_cause, form_of, severity_words
from .numbered import Item, number_of, numbered_in, syntax_of
from .printed import is_printed
from .records import short_path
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
    folder: Path
    title: str
    scope: str
    lemmas: list[LemmaResult]
    is_whole: bool  # whether all of its scripts were checked
    numbered: list[Item] | None = None
    error: InputError | None = None  # in that list

    @cached_property
    def sections(self) -> list[Section]:
        return list(map(section, self.lemmas))

    @property
    def tally(self) -> dict[str, int]:
        counts: Counter[str] = Counter(lemma.verdict for lemma in self.lemmas)
        return {verdict: counts[verdict] for verdict in MARKS if counts[verdict]}

    @property
    def cites(self) -> list[str]:
        return sorted({source for lemma in self.lemmas for source in lemma.cites})

    @property
    def summary(self) -> str:
        steps = sum(len(lemma.steps) for lemma in self.lemmas)
        counts = ", ".join(f"{n} {verdict}" for verdict, n in self.tally.items())
        text = f"{count(steps, 'step')} in {count(len(self.lemmas), 'lemma')}: {counts}."
        if errata := sum(lemma.erratum for lemma in self.lemmas):
            text += " One is declared an erratum." if errata == 1 else f" {errata} are declared errata."
        if words := severity_words(self.lemmas):
            text = f"{text[:-1]}: {words}."
        return text

    @property
    def main_results(self) -> list[LemmaResult]:
        return [lemma for lemma in self.lemmas if lemma.main]

    @cached_property
    def causes(self) -> list[list[LemmaResult]]:
        return by_cause(self.lemmas)

    @cached_property
    def errata(self) -> list[LemmaResult]:
        return [erratum for group in self.causes for erratum in group]

    def form(self, lemma: LemmaResult) -> Form:
        return form_of(lemma, self.errata)

    @property
    def record(self) -> dict[str, str]:
        return {"title": self.title, "scope": self.scope, "folder": short_path(str(self.folder))}

    @property
    def overview(self) -> list[str]:
        """A sentence on each main result, and then on each erratum that has a severity, the gravest first."""
        found = [
            f"Main result: {lemma.label} — {self.standing(lemma)}. {self.form(lemma).difference}".strip()
            for lemma in self.main_results
        ]
        for lemma in (lemma for lemma in self.errata if lemma.severity):
            cause = f" Cause: {lemma.cause}." if lemma.cause else ""
            found.append(f"{str(lemma.severity).capitalize()}: {lemma.label}.{cause}")
        return found

    def standing(self, lemma: LemmaResult) -> str:
        """Its status, which says so if what is proved is not what was printed."""
        form = self.form(lemma)
        return status(lemma) + f", {form.words}" * (form.differs and lemma.verdict == "proved")


def _heading(package: Path, fallback: str) -> tuple[str, str]:
    title, _, scope = (ast.get_docstring(syntax_of(package)) or "").partition("\n\n")
    # A docstring often has the paper's title between stars, which are not part of it.
    title = title.replace("*", "") if title.count("*") == 2 and title.rstrip(".").endswith("*") else title
    return " ".join(title.split()).rstrip(".") or fallback, " ".join(scope.split())


def _paper(folder: Path, lemmas: list[LemmaResult], paths: Sequence[Path]) -> Paper:
    package, (first, *others) = folder / "__init__.py", sorted({Path(lemma.file) for lemma in lemmas})
    is_whole = any(folder.resolve().is_relative_to(path.resolve()) for path in paths)
    named = [path for path in paths if path.is_file() and path.resolve().parent == folder.resolve()]
    name = named[0].stem if len(named) == 1 else folder.name if others else first.stem
    paper = Paper(folder, *_heading(package, name), lemmas, is_whole)
    try:
        paper.numbered = numbered_in(package)
        if paper.numbered is None and not others and first.suffix == ".py" and (own := numbered_in(first)):
            paper.numbered, paper.is_whole = own, True  # a paper in one script
    except InputError as error:
        paper.error = error
    order = {item.label: position for position, item in enumerate(paper.numbered or ())}
    lemmas.sort(key=lambda lemma: order.get(number_of(lemma), len(order)))
    return paper


def _folder(lemma: LemmaResult, paths: Sequence[Path]) -> Path:
    """A document's sections may lie in folders below it."""
    own = Path(lemma.file).parent
    roots = (path.resolve().parent for path in paths if path.is_file() and is_printed(lemma))
    return max((root for root in roots if own.is_relative_to(root)), default=own)


def papers(report: Report) -> list[Paper]:
    folders: dict[Path, list[LemmaResult]] = {}
    for lemma in (lemma for lemma in report.lemmas if not lemma.is_undeclared):
        folders.setdefault(_folder(lemma, report.paths), []).append(lemma)
    return [_paper(folder, lemmas, report.paths) for folder, lemmas in folders.items()]

"""Failures as GitHub Actions annotations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from ..judge.results import LemmaResult, Report, StepResult
from .printed import remarks
from .records import short_path
from .safe_text import without_controls
from .terminal import failure_details, hints

SHOWN = 10  # of each level; GitHub drops the rest

_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY = {**_MESSAGE, **str.maketrans({":": "%3A", ",": "%2C"})}


class _Annotation(NamedTuple):
    file: str | None
    line: int | None
    title: str
    message: str

    def command(self, level: str) -> str:
        named = {"file": self.file and short_path(self.file), "line": self.line, "title": self.title}
        text = ",".join(f"{key}={str(value).translate(_PROPERTY)}" for key, value in named.items() if value)
        return without_controls(f"::{level} {text}::{self.message.translate(_MESSAGE)}")

    @property
    def brief(self) -> str:
        place = ":".join(str(part) for part in (self.file and short_path(self.file), self.line) if part)
        return f"{place}: {self.title}: {self.message}".partition("\n")[0]


def _suspect(proof: LemmaResult, step: StepResult) -> _Annotation:
    details = "\n".join([*(f"{lead}: {words}" for lead, words in remarks(step)), f"read as: {step.text}"])
    return _Annotation(step.file, step.line, f"{proof.label}: suspect", details)


def _failures(lemma: LemmaResult) -> list[_Annotation]:
    if lemma.is_undeclared:
        return [_suspect(lemma, step) for step in lemma.steps if step.verdict == "suspect"]
    found = []
    for step in lemma.steps:
        if step.verdict not in ("proved", "cited") and not (step.declared or step.erratum):
            failure = failure_details(step.witness, step.failure, step.text)
            details = "\n".join([step.text, *filter(None, [step.note]), *failure, *hints(step)])
            found.append(_Annotation(step.file, step.line, f"{lemma.label}: {step.verdict}", details))
    notes = [*lemma.notes, *["no instance of its hypotheses was found"] * lemma.lacks_instance]
    whole = _Annotation(lemma.file, lemma.line, f"{lemma.label}: {lemma.verdict}", "\n".join(notes))
    return found or [whole]


def _in_turn(*groups: Sequence[_Annotation]) -> list[_Annotation]:
    """The first of each group, then the second of each, so that no group crowds the others out."""
    return list(filter(None, chain.from_iterable(zip_longest(*groups))))


def _commands(level: str, annotations: list[_Annotation]) -> Iterator[str]:
    if len(annotations) > SHOWN:
        rest = [annotation.brief for annotation in annotations[SHOWN - 1 :]]
        annotations[SHOWN - 1 :] = [_Annotation(None, None, f"and {len(rest)} more", "\n".join(rest))]
    return (annotation.command(level) for annotation in annotations)


def workflow_commands(report: Report) -> Iterator[str]:
    errors = [_Annotation(error.file, error.line, "proofkit", error.message) for error in report.errors]
    failures = _in_turn(*(_failures(lemma) for lemma in report.lemmas if report.fails(lemma)))
    regressions = [
        _Annotation(found.file, found.line, found.label, found.text) for found in report.regressions
    ]
    yield from _commands("error", _in_turn(errors, failures, regressions if report.locked else []))
    skipped = [_Annotation(entry.file, None, "skipped", entry.reason) for entry in report.skipped]
    faults = [_Annotation(fault.file, fault.line, "proofkit", fault.message) for fault in report.warnings]
    yield from _commands("warning", _in_turn(skipped, faults, [] if report.locked else regressions))

"""Failures as GitHub Actions annotations."""

from __future__ import annotations

from collections.abc import Iterator

from ..judge.results import Report
from .records import short_path
from .terminal import failure_details, hints

_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = {**_MESSAGE, **str.maketrans({":": "%3A", ",": "%2C"})}


def _annotation(level: str, file: str | None, line: int | None, title: str, message: str) -> str:
    properties = {"file": file and short_path(file), "line": line, "title": title}
    text = ",".join(f"{key}={str(value).translate(_PROPERTY)}" for key, value in properties.items() if value)
    return f"::{level} {text}::{message.translate(_MESSAGE)}"


def workflow_commands(report: Report) -> Iterator[str]:
    for error in report.errors:
        yield _annotation("error", error.file, error.line, "proofkit", error.message)
    for lemma in (lemma for lemma in report.lemmas if not lemma.ok):
        steps = [
            s for s in lemma.steps if s.verdict not in ("proved", "cited") and not (s.declared or s.erratum)
        ]
        for step in steps:
            details = [
                step.text,
                *filter(None, [step.note]),
                *failure_details(step.witness, step.failure, step.text),
                *hints(step),
            ]
            yield _annotation(
                "error", step.file, step.line, f"{lemma.label}: {step.verdict}", "\n".join(details)
            )
        if not steps:
            yield _annotation(
                "error", lemma.file, lemma.line, f"{lemma.label}: {lemma.verdict}", "\n".join(lemma.notes)
            )
    for found in report.regressions:
        yield _annotation(
            "error" if report.locked else "warning", found.file, found.line, found.label, found.text
        )

"""Results as JSON."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from ..errors import InputError
from ..judge.results import GoalResult, LemmaResult, Report, StepResult
from .forms import errata_beside, form_of, severity_counts
from .printed import reservations


def short_path(file: str) -> str:
    """Relative to the working folder, if it lies inside that."""
    here = os.path.join(os.getcwd(), "")
    return file.removeprefix(here)


def step_record(step: StepResult) -> dict[str, Any]:
    keys = (
        "line",
        "text",
        "verdict",
        "erratum",
        "samples",
        "witness",
        "failure",
        "note",
        "context",
        "repairs",
        "stuck_at",
        "seconds",
    )
    fields = asdict(replace(step, _formal=None))
    record = {"file": short_path(step.file), **{key: fields[key] for key in keys}}
    if printed := fields["printed"]:
        record |= {"reading": step.text, "source": printed["source"], "inferred": printed["inferred"]}
        if printed["given"]:
            record["given"] = [given | {"file": short_path(given["file"])} for given in printed["given"]]
        if printed["edit"]:
            record |= {"edit": printed["edit"], "mended": printed["mended"]}
    return record


def mention(lemma: LemmaResult) -> dict[str, Any]:
    """A lemma as other records name it."""
    keys = ("line", "verdict", "ok", "erratum", "inferred", "reconstructed", "rests_on_inferred", "cites")
    names = {"name": lemma.name, "label": lemma.label, "file": short_path(lemma.file)}
    return names | {key: getattr(lemma, key) for key in (*keys, "severity", "cause", "main")}


def form_record(lemma: LemmaResult, paper: Iterable[LemmaResult]) -> dict[str, Any]:
    form = form_of(lemma, paper)
    return {"form": form.kind, "difference": form.difference}


def _lemma(lemma: LemmaResult, report: Report) -> dict[str, Any]:
    keys = ("repair", "affects", "statement", "uses", "unused", "example", "samples", "unfinished")
    return {
        **mention(lemma),
        **form_record(lemma, errata_beside(lemma, report.lemmas)),
        "meanings": lemma.meanings,
        **{key: getattr(lemma, key) for key in keys},
        "notes": [*lemma.notes, *reservations(lemma)],
        "seconds": round(lemma.seconds, 3),
        "steps": [step_record(step) for step in lemma.steps],
    }


def _errors(errors: Iterable[InputError]) -> list[dict[str, Any]]:
    return [{"file": e.file and short_path(e.file), "line": e.line, "message": e.message} for e in errors]


def _omissions(report: Report) -> dict[str, Any]:
    skipped = [{"file": short_path(entry.file), "reason": entry.reason} for entry in report.skipped]
    return {"skipped": skipped, "no_instance": report.no_instance, "unevaluated": report.unevaluated}


def outcome_record(report: Report) -> dict[str, Any]:
    """What makes a check fail, for the commands that print something else of it."""
    failed = [mention(lemma) for lemma in report.lemmas if report.fails(lemma)]
    return {"failed": failed, "errors": _errors(report.errors), **_omissions(report)}


def report_record(report: Report) -> dict[str, Any]:
    regressions = [asdict(found) | {"file": short_path(found.file)} for found in report.regressions]
    return {
        "lemmas": [_lemma(lemma, report) for lemma in report.lemmas],
        "severities": severity_counts(report.lemmas),
        "errors": _errors(report.errors),
        "warnings": _errors(report.warnings),
        "skipped_links": report.skipped_links,
        "regressions": regressions,
        **_omissions(report),
    }


def goal_record(result: GoalResult) -> dict[str, Any]:
    record = {"id": result.id, "verdict": result.verdict, "seconds": round(result.seconds, 4)}
    if result.verdict in ("refuted", "undefined"):
        record |= {"witness": result.witness, "failure": result.failure and asdict(result.failure)}
    if result.verdict == "proved":
        record["example"] = result.example
    if result.unused is not None:
        record["unused"] = result.unused
    if result.repairs:
        record["repairs"] = result.repairs
    if result.stuck_at:
        record["stuck_at"] = result.stuck_at
    if result.message:
        record["message"] = result.message
    return (
        record
        if result.verdict == "error"
        else record | {"statement": result.statement, "samples": result.samples}
    )

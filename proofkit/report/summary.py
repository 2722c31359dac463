"""The lines that end a run: what was checked, what was not, and what failed."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator

from ..judge.results import Regression, Report
from .records import short_path
from .terminal import Line, count, error_line, lemma_lines, plain_text

FEW_LEMMAS = 3  # up to so many are printed in full, unasked


def regression_line(found: Regression) -> Line:
    place = short_path(found.file) + (f":{found.line}" if found.line else "")
    return Line("  against the lock  ", f"{found.label}: {found.text}  ({place})", "yellow")


def summary_lines(report: Report) -> Iterator[Line]:
    yield from map(error_line, report.errors)
    tally = Counter("erratum" if lemma.erratum and lemma.ok else lemma.verdict for lemma in report.lemmas)
    plurals = {"erratum": "errata", "error": "errors"}
    counts = ", ".join(
        f"{n} {kind if n == 1 else plurals.get(kind, kind)}" for kind, n in tally.most_common()
    )
    steps = sum(len(lemma.steps) for lemma in report.lemmas)
    if report.lemmas:
        text = f"{count(len(report.lemmas), 'lemma')}, {count(steps, 'step')}: {counts}"
        text += f"  ({report.seconds:.1f} s)"
        yield Line("", text, style="bold red" if report.exit_status else "bold green")
    for lemma in report.lemmas:
        if not lemma.ok:
            yield Line(
                "  failed  ",
                f"{lemma.label} — {lemma.verdict}  ({short_path(lemma.file)}:{lemma.line})",
                "red",
            )
    yield from map(regression_line, report.regressions)
    for file in report.written:
        yield Line("  wrote  " if os.path.exists(file) else "  removed  ", short_path(file), "dim")


def report_text(report: Report) -> str:
    verbose = len(report.lemmas) <= FEW_LEMMAS
    lemmas = [plain_text(lemma_lines(lemma, verbose=verbose)) for lemma in report.lemmas]
    return "\n".join([*lemmas, plain_text(summary_lines(report))])

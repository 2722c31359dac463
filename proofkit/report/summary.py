"""The lines that end a run: what was checked, what was not, and what failed."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence

from ..judge.results import GoalResult, LemmaResult, Regression, Report, Skipped
from .forms import by_cause, errata_beside, form_of, severity_words
from .printed import tally, undeclared
from .records import short_path
from .safe_text import safe_text
from .terminal import Line, count, error_line, lemma_lines

FEW_LEMMAS = 3  # up to so many are printed in full, unasked
FEW_LINKS, FEW_CAUSES = 12, 3


def is_short(lemma: LemmaResult, total: int) -> bool:
    return total <= FEW_LEMMAS and not (lemma.is_undeclared and len(lemma.steps) > FEW_LINKS)


def regression_line(found: Regression) -> Line:
    place = short_path(found.file) + (f":{found.line}" if found.line else "")
    return Line("  against the lock  ", f"{found.label}: {found.text}  ({place})", "yellow")


def omission_lines(skipped: Sequence[Skipped], no_instance: int, unevaluated: int) -> Iterator[Line]:
    """What a green run does not vouch for."""
    for entry in skipped:
        yield Line("  skipped  ", f"{short_path(entry.file)}: {entry.reason}", "yellow")
    if no_instance:
        text = f"{count(no_instance, 'proof')} with no instance: the hypotheses may be impossible to meet"
        yield Line("  note  ", text, "yellow")
    if unevaluated:
        yield Line(
            "  note  ", f"{count(unevaluated, 'cited or declared step')} that nothing evaluated", "yellow"
        )


def goal_summary_lines(results: Sequence[GoalResult], failed: bool) -> Iterator[Line]:
    if len(results) > 1:
        tally = _tally(Counter(result.verdict for result in results))
        yield Line(
            "", f"{count(len(results), 'goal')}: {tally}", style="bold red" if failed else "bold green"
        )
    yield from omission_lines([], sum(result.lacks_instance for result in results), 0)


def _tally(kinds: Counter[str]) -> str:
    plurals = {"erratum": "errata", "error": "errors"}
    return ", ".join(f"{n} {kind if n == 1 else plurals.get(kind, kind)}" for kind, n in kinds.most_common())


def _finding_lines(lemmas: Sequence[LemmaResult]) -> Iterator[Line]:
    """The errata by severity, with those that are more than slips, and then how the main theorems stand."""
    errata = [lemma for group in by_cause(lemmas) for lemma in group if lemma.ok]
    if words := severity_words(errata):
        yield Line("  errata  ", words, "yellow")
    for severity in ("error", "gap"):
        if labels := [lemma.label for lemma in errata if lemma.severity == severity]:
            yield Line(f"    {severity}s  ", "; ".join(labels), "yellow")
    for lemma in (lemma for lemma in lemmas if lemma.main):
        form = form_of(lemma, errata_beside(lemma, lemmas))
        text = f"{lemma.label} — {lemma.verdict}, {form.words}  ({short_path(lemma.file)}:{lemma.line})"
        yield Line("  main result  ", text, "cyan")


def _unread_lines(proofs: Sequence[LemmaResult]) -> Iterator[Line]:
    """The causes that cost the most links, since one definition may mend each."""
    notes = Counter(step.note for proof in proofs for step in proof.steps if step.verdict == "unread")
    for note, links in notes.most_common(FEW_CAUSES):
        yield from [Line("  unread  ", f"{links} links: {note}", "yellow")] * (links > 1 and bool(note))


def link_summary(proofs: Sequence[LemmaResult]) -> str:
    links = count(sum(len(proof.steps) for proof in proofs), "link")
    return f"{links} in {count(len(proofs), 'proof')} with no declarations: {tally(proofs)}"


def document_lines(report: Report) -> Iterator[Line]:
    for warning in report.warnings:
        yield Line("  warning  ", error_line(warning).text, "yellow")
    if report.skipped_links:
        yield Line("  note  ", f"{count(report.skipped_links, 'link')} skipped by a declaration", "yellow")
    if report.read_nothing:
        yield Line("! error  ", "no link could be read", "red")


def summary_lines(report: Report) -> Iterator[Line]:
    yield from map(error_line, report.errors)
    lemmas, proofs = [lemma for lemma in report.lemmas if not lemma.is_undeclared], undeclared(report)
    seconds = f"  ({report.seconds:.1f} s)"
    if lemmas:
        counts = _tally(Counter("erratum" if r.erratum and r.ok else r.verdict for r in lemmas))
        steps = sum(len(lemma.steps) for lemma in lemmas)
        text = f"{count(len(lemmas), 'lemma')}, {count(steps, 'step')}: {counts}{seconds * (not proofs)}"
        yield Line("", text, style="bold red" if report.exit_status else "bold green")
    if proofs:
        yield Line("", link_summary(proofs) + seconds, style="bold red" if report.exit_status else "bold")
    yield from _finding_lines(lemmas)
    yield from document_lines(report)
    yield from _unread_lines(proofs)
    yield from omission_lines(report.skipped, report.no_instance, report.unevaluated)
    for step in (step for proof in proofs for step in proof.steps if step.verdict == "suspect"):
        edit = step.printed.edit if step.printed else ""
        yield Line("  suspect  ", f"{short_path(step.file)}:{step.line}: {edit}", "red")
    for lemma in lemmas:
        if report.fails(lemma):
            why = lemma.unfinished or ("no instance" if lemma.ok else "")
            status = f"{lemma.verdict}: {why}" if why else lemma.verdict
            yield Line(
                "  failed  ", f"{lemma.label} — {status}  ({short_path(lemma.file)}:{lemma.line})", "red"
            )
    yield from map(regression_line, report.regressions)
    for file in report.written:
        yield Line("  wrote  " if os.path.exists(file) else "  removed  ", short_path(file), "dim")


def report_text(report: Report) -> str:
    total = len(report.lemmas)
    lemmas = [safe_text(lemma_lines(lemma, verbose=is_short(lemma, total))) for lemma in report.lemmas]
    return "\n".join([*lemmas, safe_text(summary_lines(report))])

"""Sets a paper's numbered statements and equations against the verdicts of its lemmas."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..judge.results import LemmaResult, Report
from .forms import FORM_WORDS, Form, rank, severity_words
from .numbered import EXAMPLE, Item
from .papers import Paper, papers
from .records import mention
from .terminal import MARKS, Line, count, heading_lines, provenance

MISSING, EXCUSED = "no lemma", "not checked"
_WORST_FIRST = ("error", "refuted", "undefined", "vacuous", "unknown", "tested", "cited", "proved")
_NUMBER = re.compile(r"(?!Section|Appendix)[A-Z][A-Za-z]*\.? \(?([A-Z]\.?)?\d[\d.]*[a-z]?\)?(?=,|$)")


@dataclass
class Entry:
    item: Item
    lemma: LemmaResult | None  # the one that states it whole
    status: str
    parts: list[LemmaResult]
    errata: list[LemmaResult]
    form: Form | None

    @property
    def remarks(self) -> list[str]:
        found = [self.item.reason] if self.item.reason else []
        if lemma := self.lemma:
            found += ["main result"] * lemma.main
            found += [self.form.difference.rstrip(".")] if self.form and self.form.difference else []
            found += [mark for mark in provenance(lemma) if mark not in self.status]
            if not lemma.reconstructed and any(part.reconstructed for part in self.parts):
                found.append("derivation partly reconstructed")
            found += ["rests on what is inferred"] * bool(lemma.rests_on_inferred and not lemma.inferred)
            if lemma.cites and lemma.verdict != "cited":
                found.append(f"rests on {count(len(lemma.cites), 'cited result')}")
        elif self.parts and not self.item.reason:
            found.append(f"only in part: {count(len(self.parts), 'lemma')}")
        if errata := [erratum for erratum in self.errata if erratum is not self.lemma]:
            found.append(
                severity_words(errata) or ("1 erratum" if len(errata) == 1 else f"{len(errata)} errata")
            )
        return found

    @property
    def outcome(self) -> str:
        if self.lemma and self.form and self.lemma.verdict == "proved":
            return f"proved {self.form.words}"
        return self.lemma.verdict if self.lemma else self.status


@dataclass
class Coverage:
    entries: list[Entry]
    unlisted: list[str]  # numbers that labels begin with, but the list lacks

    @property
    def summary(self) -> str:
        tally = Counter(entry.outcome for entry in self.entries)
        words = {MISSING: "with no lemma"}
        order = (*(f"proved {form}" for form in FORM_WORDS.values()), *MARKS, EXCUSED, MISSING)
        counts = (f"{tally[k]} {words.get(k, k)}" for k in order if tally[k])
        return f"{count(len(self.entries), 'numbered item')}: {', '.join(counts)}."

    @property
    def is_complete(self) -> bool:
        return all(entry.status != MISSING for entry in self.entries)


def _entry(item: Item, paper: Paper) -> Entry:
    related = [lemma for lemma in paper.lemmas if f"{lemma.label},".startswith(f"{item.label},")]
    bare = [lemma for lemma in related if lemma.label == item.label]
    printed = [lemma for lemma in related if lemma.erratum and lemma.label == f"{item.label}, as printed"]
    # Of several lemmas with one label, a proved one must not hide another.
    stating = [lemma for lemma in bare if not lemma.erratum] or bare or printed
    whole = min(stating, key=lambda lemma: _WORST_FIRST.index(lemma.verdict), default=None)
    standing = paper.standing(whole) if whole else EXCUSED if item.reason else MISSING
    parts = [lemma for lemma in related if lemma is not whole and not lemma.erratum]
    errata = sorted((lemma for lemma in related if lemma.erratum), key=rank)
    return Entry(item, whole, standing, parts, errata, paper.form(whole) if whole else None)


def coverage_of(paper: Paper) -> Coverage | None:
    if paper.numbered is None or not paper.is_whole:
        return None
    numbers = (match[0] for lemma in paper.lemmas if (match := _NUMBER.match(lemma.label)))
    listed = {item.label for item in paper.numbered}
    unlisted = [number for number in dict.fromkeys(numbers) if number not in listed]
    return Coverage([_entry(item, paper) for item in paper.numbered], unlisted)


def _lines(paper: Paper, coverage: Coverage) -> Iterator[Line]:
    yield from heading_lines(paper.title, paper.scope)
    labels = max(len(entry.item.label) for entry in coverage.entries)
    statuses = max(len(entry.status) for entry in coverage.entries)
    for entry in coverage.entries:
        absent = ("!", "red") if entry.status == MISSING else ("·", "")
        mark, colour = MARKS[entry.lemma.verdict] if entry.lemma else absent
        if entry.form and entry.form.differs and mark == MARKS["proved"][0]:
            mark, colour = "≈", "yellow"
        margin = f"{mark} {entry.item.label:{labels}}  {entry.status:{statuses}}  "
        remarks = "; ".join(entry.remarks)
        yield Line(margin if remarks else margin.rstrip(), remarks, colour, "dim")
    if coverage.unlisted:
        yield Line("  in labels, but not in the list: ", "; ".join(coverage.unlisted), "yellow")
    yield Line("", coverage.summary, style="bold" if coverage.is_complete else "bold red")
    if words := severity_words(paper.errata):
        yield Line("", f"Errata: {words}.", style="bold")
    yield Line("", "")


def _record(entry: Entry) -> dict[str, Any]:
    return {
        "label": entry.item.label,
        "verdict": entry.lemma and entry.lemma.verdict,
        "status": entry.status,
        "form": entry.form and entry.form.kind,
        "difference": entry.form and entry.form.difference,
        "reason": entry.item.reason or None,
        "lemma": entry.lemma and mention(entry.lemma),
        "parts": list(map(mention, entry.parts)),
        "errata": list(map(mention, entry.errata)),
    }


class CoverageListing:
    """What `proofkit coverage` prints. A folder without a list, such as a library, is no paper."""

    def __init__(self, report: Report) -> None:
        found = papers(report)
        self.covered = [(paper, coverage) for paper in found if (coverage := coverage_of(paper))]
        self.errors = [paper.error for paper in found if paper.error]
        self.errors += [
            InputError("the list is of the whole paper, so give this folder", str(paper.folder))
            for paper in found
            if paper.numbered and not paper.is_whole
        ]
        if found and not (self.covered or self.errors):
            message = f"list the paper's numbered items in `__init__.py`, or in its only script: {EXAMPLE}"
            self.errors.append(InputError(message, str(found[0].folder)))
        self.ok = all(coverage.is_complete for _, coverage in self.covered)

    def lines(self) -> Iterator[Line]:
        for paper, coverage in self.covered:
            yield from _lines(paper, coverage)

    def records(self) -> list[dict[str, Any]]:
        return [
            {**paper.record, "items": list(map(_record, coverage.entries)), "unlisted": coverage.unlisted}
            for paper, coverage in self.covered
        ]

"""Results as one HTML page that needs no other file and no network."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..judge.results import LemmaResult, Report
from ..notation.spelling import printable
from . import graph
from .coverage import MISSING, coverage_of
from .document import Math, section, status
from .errata import errata_of
from .mathml import mathml
from .papers import MEANINGS, papers
from .records import short_path
from .terminal import MARKS, error_line, provenance


def _prose(parts: Iterable[str]) -> Markup:
    return Markup().join(mathml(part) if isinstance(part, Math) else part for part in parts)


def _place(lemma: LemmaResult) -> str:
    """The page is sent to others, so it names no folder above the paper's."""
    path = Path(short_path(lemma.file))
    return f"{(Path(path.parent.name, path.name) if path.is_absolute() else path).as_posix()}:{lemma.line}"


def _anchors(report: Report) -> dict[int, str]:
    """From the labels, so that a link to a lemma survives edits to the others."""
    found: dict[int, str] = {}
    for lemma in report.lemmas:
        anchor = "-".join(["of", *re.findall(r"[a-z0-9]+", lemma.label.lower())])
        while anchor in found.values():
            anchor += "-again"
        found[id(lemma)] = anchor
    return found


def render(report: Report) -> str:
    anchors = _anchors(report)
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "anchor": lambda lemma: anchors.get(id(lemma)),
        "display": lambda formula: mathml(formula, display=True),
        "coverage": coverage_of,
        "errata": lambda paper: errata_of(paper, report),
        "section": section,
        "mark": lambda verdict: MARKS[verdict][0],
        "prose": _prose,
        "marks": provenance,
        "place": _place,
        "status": status,
    }
    verdicts = [lemma.verdict for lemma in report.lemmas]
    page = templates.get_template("report.html").render(
        papers=papers(report),
        errors=[error_line(error).text for error in report.errors],
        tally={verdict: n for verdict in MEANINGS if (n := verdicts.count(verdict))},  # type: ignore[arg-type]
        errata=sum(lemma.erratum for lemma in report.lemmas),
        meanings=MEANINGS,
        missing=MISSING,
        graph=graph,
    )
    return printable(page)

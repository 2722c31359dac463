"""Results as one HTML page that needs no other file and no network."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..judge.results import LemmaResult, Report, StepResult
from ..notation.spelling import printable
from . import graph, printed
from .coverage import EXCUSED, MISSING, coverage_of
from .dependencies import is_whole, uses_of
from .document import section, status
from .findings import Findings, fault, obstacles
from .forms import FORM_WORDS, SEVERITY_MEANINGS, severity_counts
from .links import Links
from .mathml import mathml
from .numbered import number_of
from .papers import MEANINGS, papers
from .records import short_path
from .summary import document_lines
from .terminal import MARKS, count, error_line, provenance

# Not every erratum deserves a cross.
SEVERITY_MARKS = {"error": "✗", "gap": "△", "slip": "○"}


def _place(lemma: LemmaResult | StepResult) -> str:
    """The page is sent to others, so it names no folder above the paper's."""
    path = Path(short_path(lemma.file))
    return f"{(Path(path.parent.name, path.name) if path.is_absolute() else path).as_posix()}:{lemma.line}"


def _kinds(lemma: LemmaResult) -> list[str]:
    """The filters that show it, each as often as it counts there.

    An erratum goes by its severity, since "refuted" says little of a typo.
    """
    if lemma.is_undeclared:
        return [step.verdict for step in lemma.steps]
    kind = f"{lemma.severity}s" if lemma.severity and lemma.ok else lemma.verdict
    return [kind, *["erratum"] * lemma.erratum]


def render(report: Report) -> str:
    links = Links(report.lemmas)
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "anchor": links.anchor,
        "count": count,
        "coverage": coverage_of,
        "display": lambda formula: mathml(formula, display=True),
        "fault": fault,
        "inferred": printed.inferred,
        "kinds": _kinds,
        "link": links.link,
        "mark": lambda verdict: MARKS[verdict][0],
        "marks": provenance,
        "number": number_of,
        "obstacles": obstacles,
        "place": _place,
        "prose": links.prose,
        "remarks": printed.remarks,
        "reservations": printed.reservations,
        "section": section,
        "severities": severity_counts,
        "status": status,
        "tally": printed.tally,
        "users": links.users,
        "uses": uses_of,
    }
    templates.tests["whole"] = is_whole
    templates.globals |= {
        "EXCUSED": EXCUSED,
        "FORM_WORDS": FORM_WORDS,
        "LINK_MEANINGS": printed.MEANINGS,
        "MEANINGS": MEANINGS,
        "MISSING": MISSING,
        "SEVERITY_MARKS": SEVERITY_MARKS,
        "SEVERITY_MEANINGS": SEVERITY_MEANINGS,
        "graph": graph,
    }
    kinds = Counter(kind for lemma in report.lemmas for kind in _kinds(lemma))
    page = templates.get_template("report.html").render(
        papers=[Findings(paper, report) for paper in papers(report)],
        errors=[error_line(error).text for error in report.errors],
        proofs=printed.undeclared(report),
        warnings=[line.text for line in document_lines(report)],
        total=sum(len(lemma.steps) if lemma.is_undeclared else 1 for lemma in report.lemmas),
        kinds=kinds,
        elsewhere=links.elsewhere,
        cited=[lemma for lemma in links.lemmas if lemma.verdict == "cited"],
        sources=links.sources,
    )
    return printable(page)

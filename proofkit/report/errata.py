"""Each erratum, with what becomes of the results that depend on it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ..errors import InputError
from ..judge.formal import names_of, terms_of
from ..judge.results import LemmaResult, Report, StepResult
from ..notation.printer import Printer, naming
from .forms import severity_counts, severity_words
from .papers import Paper, papers
from .records import mention, short_path, step_record
from .terminal import (
    MARKS,
    Line,
    failure_details,
    heading_lines,
    hints,
    inferred_grounds,
    meanings_of,
    provenance,
    sorts_of,
)

Link = Literal["erratum", "repair", "affects"]


@dataclass(frozen=True)
class Consequence:
    lemma: LemmaResult
    status: str
    link: Link  # how its path from the erratum begins


@dataclass
class Erratum:
    lemma: LemmaResult
    downstream: list[Consequence]
    unmatched: list[str]  # the labels in `affects` that no lemma of the run has

    @property
    def repair(self) -> LemmaResult | None:
        return _repair(self.lemma)

    @property
    def failures(self) -> list[StepResult]:
        return [step for step in self.lemma.steps if step.verdict in ("refuted", "undefined")]

    @property
    def outcomes(self) -> dict[str, list[LemmaResult]]:
        """The results downstream by their status, without the parts of one that shares it."""
        groups: dict[str, list[LemmaResult]] = {}
        wholes = {(found.lemma.label, found.lemma.verdict) for found in self.downstream}
        for found in sorted(self.downstream, key=lambda found: found.lemma.verdict == "proved"):
            number, comma, _ = found.lemma.label.partition(",")
            if not comma or (number, found.lemma.verdict) not in wholes:
                groups.setdefault(found.status, []).append(found.lemma)
        return groups


def _repair(lemma: LemmaResult) -> LemmaResult | None:
    return lemma._formal.repair if lemma._formal else None


def _users(lemmas: Sequence[LemmaResult]) -> dict[int, list[LemmaResult]]:
    """A path may lead through lemmas outside the given scripts."""
    users: dict[int, list[LemmaResult]] = defaultdict(list)
    pending, seen = list(lemmas), set(map(id, lemmas))
    for lemma in pending:
        for used in lemma._formal.uses if lemma._formal else ():
            users[id(used)].append(lemma)
            if id(used) not in seen:
                seen.add(id(used))
                pending.append(used)
    return users


def _named(label: str, paper: Paper) -> list[LemmaResult]:
    """The lemmas with this label or name, or else the result as printed."""
    exact = [lemma for lemma in paper.lemmas if label in (lemma.label, lemma.name)]
    return exact or [lemma for lemma in paper.lemmas if lemma.label == f"{label}, as printed"]


def _downstream(erratum: LemmaResult, paper: Paper, lemmas: Sequence[LemmaResult]) -> list[Consequence]:
    users, links = _users(lemmas), dict[int, Link]()

    def affected(lemma: LemmaResult) -> list[LemmaResult]:
        return [other for label in lemma.affects for other in _named(label, paper)]

    starts: dict[Link, list[LemmaResult]] = {
        "erratum": users[id(erratum)],
        "repair": users[id(_repair(erratum))],
        "affects": affected(erratum),
    }
    own = {id(erratum), id(_repair(erratum))} - set(map(id, starts["affects"]))
    for link, start in starts.items():
        # An erratum whose printed proof is affected passes that on. One that only calls a lemma does not.
        pending = [(lemma, link == "affects") for lemma in start]
        seen = {(id(erratum), True), (id(erratum), False)}
        for lemma, is_named in pending:
            if (id(lemma), is_named) not in seen:
                seen.add((id(lemma), is_named))
                links.setdefault(id(lemma), link)
                pending += [(user, False) for user in users[id(lemma)]]
                if is_named:
                    pending += [(other, True) for other in affected(lemma)]
                    pending += [(repair, False)] if (repair := _repair(lemma)) else []
    return [
        Consequence(lemma, paper.standing(lemma), links[id(lemma)])
        for lemma in lemmas
        if id(lemma) in links and id(lemma) not in own
    ]


def errata_of(paper: Paper, report: Report) -> list[Erratum]:
    lemmas = list({id(lemma): lemma for lemma in [*paper.lemmas, *report.lemmas]}.values())  # its own first
    return [
        Erratum(
            lemma,
            _downstream(lemma, paper, lemmas),
            [label for label in lemma.affects if not _named(label, paper)],
        )
        for lemma in paper.errata
    ]


def listing_errors(paper: Paper) -> list[InputError]:
    """Only in a whole paper can it be told that a label in `affects` names nothing."""
    if paper.error:
        return [paper.error]
    listed = {item.label for item in paper.numbered or ()}
    return [
        InputError(f"`affects` names `{label}`, which no lemma of this paper has", lemma.file, lemma.line)
        for lemma in paper.lemmas
        for label in lemma.affects
        if paper.is_whole and label not in listed and not _named(label, paper)
    ]


def _field(name: str, text: str, style: str = "") -> Line:
    return Line(f"    {name:16}", text, "dim", style)


def _with_marks(lemma: LemmaResult) -> str:
    return lemma.label + " (inferred)" * lemma.inferred


def _lines(erratum: Erratum) -> Iterator[Line]:
    lemma, repair = erratum.lemma, erratum.repair
    mark, colour = MARKS[lemma.verdict]
    colour = "yellow" if lemma.severity == "slip" and lemma.ok else colour
    severity = f"{lemma.severity}: " if lemma.severity else ""
    title = f"{lemma.label} — {severity}{lemma.verdict}  ({short_path(lemma.file)}:{lemma.line})"
    yield Line(f"{mark} ", title, colour, f"bold {colour}")
    if lemma.description:
        yield Line("    ", " ".join(lemma.description.split()))
    if marks := [*provenance(lemma), *inferred_grounds(lemma)]:
        yield Line("    ", "; ".join(marks), style="magenta")
    if sorts := sorts_of(lemma):
        yield _field("for", sorts)
    if symbols := meanings_of(lemma):
        yield _field("where", symbols)
    if lemma.brief:
        yield _field("assuming", lemma.brief)
    for position, name in enumerate(lemma.names):
        yield _field("" if position else "with", name)
    for step in erratum.failures:
        yield _field("as printed", step.text + "".join(f", where {guard}" for guard in step.context))
        details = [
            *failure_details(step.witness, step.failure, step.text),
            *[step.note] * bool(step.note and not step.failure),
        ]
        for position, detail in enumerate(details):
            yield _field("" if position else "counterexample", detail, "red")
        yield from (_field("", hint, "cyan") for hint in hints(step))
    if repair:
        about = "; ".join([repair.verdict, *provenance(repair), *inferred_grounds(repair)])
        yield _field("repair", f"{repair.label} — {about}", MARKS[repair.verdict][1])
        yield _field("", f"for {sorts}, {repair.claim}" if (sorts := sorts_of(repair)) else repair.claim)
        if repair._formal:
            claim = repair._formal.statement
            meanings = Printer(names_of(claim)).definitions(*terms_of(claim))
            yield from (_field("", f"with {text}", "dim") for text in meanings if text not in lemma.names)
        yield from (_field("", f"rests on {source}", "dim") for source in repair.cites)
    else:
        yield _field("repair", "none is declared")
    rows = [
        (f"{status}: {'; '.join(map(_with_marks, lemmas))}", MARKS[lemmas[0].verdict][1])
        for status, lemmas in erratum.outcomes.items()
    ]
    rows += [(f"no lemma in this check: {'; '.join(erratum.unmatched)}", "yellow")] * bool(erratum.unmatched)
    for position, row in enumerate(rows or [("nothing in this check depends on it", "")]):
        yield _field("" if position else "downstream", *row)
    for note in () if lemma.ok else lemma.notes:
        yield Line("    ", note, style="bold red")
    yield Line("", "")


def _record(erratum: Erratum) -> dict[str, Any]:
    lemma, repair = erratum.lemma, erratum.repair
    return mention(lemma) | {
        "description": lemma.description,
        "statement": lemma.statement,
        "steps": list(map(step_record, erratum.failures)),
        "repair": repair and mention(repair) | {"statement": repair.statement},
        "downstream": [
            mention(c.lemma) | {"status": c.status, "through": c.link} for c in erratum.downstream
        ],
        "unmatched": erratum.unmatched,
    }


class ErrataListing:
    """What `proofkit errata` prints."""

    ok = True  # an erratum that is not as declared already fails the check

    def __init__(self, report: Report) -> None:
        found = papers(report)
        self.errata = [(paper, errata) for paper in found if (errata := errata_of(paper, report))]
        self.errors = [error for paper in found for error in listing_errors(paper)]

    def lines(self) -> Iterator[Line]:
        for paper, errata in self.errata:
            yield from heading_lines(paper.title, paper.scope)
            if words := severity_words(paper.errata):
                yield from heading_lines(f"{words}.", "")
            openers = {id(group[0]): group for group in paper.causes if group[0].cause}
            for erratum in errata:
                if group := openers.get(id(erratum.lemma)):
                    labels = "; ".join(lemma.label for lemma in group)
                    yield from heading_lines(f"Cause: {erratum.lemma.cause}", labels)
                with naming(names_of(erratum.lemma._formal)):
                    lines = list(_lines(erratum))
                yield from lines
        if not self.errata:
            yield Line("", "no errata are declared")

    def records(self) -> list[dict[str, Any]]:
        return [
            {
                **paper.record,
                "severities": severity_counts(paper.errata),
                "errata": list(map(_record, errata)),
            }
            for paper, errata in self.errata
        ]

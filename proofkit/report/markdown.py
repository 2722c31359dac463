"""Results as Markdown with LaTeX mathematics, for a review or a notebook."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ..judge.results import LemmaResult, Report, StepResult
from .breaks import lines
from .document import Calculation, Math, Prose, Section, marked_status, merged, sentence, without_repeats
from .papers import papers
from .printed import inferred, remarks, tally, undeclared
from .summary import document_lines, link_summary
from .terminal import MARKS, error_line

ROOM = 44
REASON = 42  # a longer one goes below the chain

# MathJax pairs dollars and \( even when they are escaped, but never across elements.
_ESCAPES = {"$": "<span>&#36;</span>", "\\": "<span>&#92;</span>", "<": "&lt;", ">": "&gt;", "&": "&amp;"}


def text(words: str) -> str:
    words = "".join(char if char.isprintable() else " " for char in words)
    words = re.sub(
        r"[$\\<>&`*_\[\]#|~!@]|:(?=//)|(?<=www)\.", lambda m: _ESCAPES.get(m[0], f"\\{m[0]}"), words
    )
    return re.sub(" +", " ", words)


def code(source: str) -> str:
    """A code span, unless a backtick could end it or a dollar be taken for mathematics."""
    is_plain = source.strip() and source.isprintable() and not re.search(r"[`$]|\\begin|\\[(\[]", source)
    return f"`{source.strip()}`" if is_plain else text(source)


def _formula(formula: str) -> str:
    return formula.strip().replace(r"\$", r"\text{＄}").removesuffix("\\")


def prose(parts: Iterable[str]) -> str:
    line = "".join(f"${_formula(part)}$" if isinstance(part, Math) else text(part) for part in parts).strip()
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", line)  # or it would start a list


def derivation(calculation: Calculation) -> Iterator[str]:
    if calculation.opening:
        yield prose(calculation.opening)
    left, below = calculation.left, []
    table = [] if calculation.left_fits else [f"& {line}" for line in lines(left, ROOM)]
    for row in calculation.rows:
        # Only words of our own go inside the formula, where Markdown's escapes do not work.
        is_inside = bool(row.formula) and re.fullmatch(rf"[A-Za-z0-9 .,;()]{{1,{REASON}}}", row.reason)
        verdict = f"({row.number}) {MARKS[row.verdict][0].replace('~', '≈')} {row.verdict}"
        if row.formula:
            first, *rest = lines(row.formula, ROOM)
            table += [f"{'' if table else left} &{first}", *(rf"& \qquad {line}" for line in rest)]
            table[-1] += rf" && \text{{{verdict}{f', {row.reason}' if is_inside else ''}}}"
        if not is_inside:
            below.append(prose([f"({row.number}) " if row.formula else f"{verdict}, ", row.reason, "."]))
        below += [f"({row.number}) Line {code(row.source)}"] * bool(row.source)
        if row.counterexample:
            below.append(f"> **Step {row.number}.** " + " ".join(map(prose, row.counterexample)))
        below += [prose([f"({row.number}) ", hint]) for hint in row.hints]
    if table:
        yield "$$\n\\begin{aligned}\n" + " \\\\\n".join(map(_formula, table)) + "\n\\end{aligned}\n$$"
    yield from below


def explained(notation: list[Prose]) -> Iterator[str]:
    if notation:
        yield "Here " + "; ".join(map(prose, notation)) + "."


def section(part: Section, level: int = 3) -> str:
    lemma = part.result
    blocks = [f"{'#' * level} {MARKS[lemma.verdict][0]} {text(lemma.label)} — {part.status}"]
    blocks += [f"**{sentence(', '.join(part.marks))}**"] * bool(part.marks)
    blocks += map(prose, part.preface)
    blocks += [prose(part.statement), *explained(part.notation)]
    blocks += [block for calculation in merged(part.calculations) for block in derivation(calculation)]
    if part.repair:
        blocks.append(
            f"**Repair:** {text(part.repair.label)} ({marked_status(part.repair)}). {prose(part.repaired)}"
        )
    elif lemma.erratum:
        blocks.append("No repair is declared.")
    blocks.append(" ".join(map(prose, part.closing)))
    return "\n\n".join(filter(None, blocks))


def link(step: StepResult) -> str:
    """Its verdict, its reading, and a list of what is said of it."""
    assert step.printed is not None
    reading = f": ${_formula(step.printed.typeset)}$" if step.printed.typeset else ""
    said = [("source", step.printed.source), *remarks(step)]
    head = f"**{text(MARKS[step.verdict][0])} {step.verdict}**, line {step.line}{reading}"
    return f"{head}\n\n" + "\n".join(f"- {text(lead)}: {code(words)}" for lead, words in said)


def proof(lemma: LemmaResult, level: int = 3) -> str:
    """One with no declarations."""
    blocks = [f"{'#' * level} {text(lemma.label)} — {tally([lemma], zeros=False)}", *map(link, lemma.steps)]
    sorts = inferred(lemma.steps)
    return "\n\n".join([*blocks, *[f"Inferred: {code('; '.join(sorts))}"] * bool(sorts)])


def errors(report: Report) -> list[str]:
    found = [f"**Error:** {text(error_line(error).text)}" for error in report.errors]
    return found + [f"**Note:** {text(line.text)}" for line in document_lines(report)]


def render(report: Report) -> str:
    blocks = ["# Checked derivations", *errors(report)]
    for paper in papers(report):
        blocks += [f"## {text(paper.title)}", prose([paper.scope]), paper.summary]
        blocks.append("\n".join(f"- {prose([line])}" for line in paper.overview))
        blocks += map(section, without_repeats(paper.sections))
    if proofs := undeclared(report):
        blocks += ["## Proofs with no declarations", f"{link_summary(proofs)}.", *map(proof, proofs)]
    return "\n\n".join(filter(None, blocks)) + "\n"

"""Results as a LaTeX document. Its body defines no macros, so that any part can be pasted into a paper."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from ..judge.results import LemmaResult, Report
from ..notation.spelling import SYMBOLS, spelled
from .breaks import breakable, lines, width
from .document import Calculation, Math, Section, marked_status, merged, without_repeats
from .papers import papers
from .printed import inferred, remarks, tally, undeclared
from .summary import document_lines, link_summary
from .terminal import error_line

ROOM = 46

_OPENING = r"""\documentclass{article}
\usepackage[margin=25mm]{geometry}
\usepackage{amsmath,amssymb}
\allowdisplaybreaks
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\begin{document}
\raggedright"""

# Only what the default fonts have, so that the smallest installation compiles it.
_ESCAPES = {char: f"\\{char}" for char in "{}#%&_$"} | {
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "$": r"{\char36}",
    '"': r"\texttt{\char34}",
    "`": "{`}",
    "[": "{[}",
    "]": "{]}",
    "–": "--",
    "—": "---",
    "‘": "{`}",
    "’": "'",
    "“": "``",
    "”": "''",
    "§": r"\ensuremath{\mathsection}",
}
_ESCAPES |= {char: f"\\{name}{{}}" for char, name in zip("ßøØłŁæÆ", "ss o O l L ae AE".split(), strict=True)}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def _char(char: str) -> str:
    """A character, with its accents."""
    if char in _ESCAPES:
        return _ESCAPES[char]
    if not char.isprintable():
        return " "
    if char.isascii():
        return char
    letter, *marks = list(unicodedata.normalize("NFD", char))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    if char in SYMBOLS or spelled(char).isascii():
        return rf"\ensuremath{{{spelled(char)}}}"
    return "".join(f"{{[U+{ord(part):04X}]}}" for part in char)


def text(words: str) -> str:
    return re.sub(" +", " ", "".join(map(_char, re.findall("(?s).[\u0300-\u036f\u20d7]*", words))))


def _formula(formula: str) -> str:
    return re.sub(r"[^\0-\x7f]", lambda match: _char(match[0]), formula)


def _inline(formula: str) -> str:
    """By itself TeX breaks a line after signs, but not after words or commas."""
    if width(formula) <= ROOM:
        return formula
    return re.sub(r"\\text\{ [a-z]+ \}|(?<!\\), ", r"\g<0>\\allowbreak ", breakable(formula, ROOM))


def prose(parts: Iterable[str]) -> str:
    return "".join(f"${_inline(_formula(part))}$" if isinstance(part, Math) else text(part) for part in parts)


def _calculation(calculation: Calculation) -> Iterator[str]:
    if calculation.opening:
        yield prose(calculation.opening)
    left, below = _formula(calculation.left), []
    table = [] if calculation.left_fits else [f"& {line}" for line in lines(left, ROOM)]
    for row in calculation.rows:
        verdict = f"{row.verdict} ({row.number})"
        if row.formula:
            first, *rest = lines(_formula(row.formula), ROOM)
            table += [f"{'' if table else left} &{first}", *(rf"& \qquad {line}" for line in rest)]
            table[-1] += rf" \tag*{{\footnotesize {verdict}}}"
        below.append(text(f"({row.number}) {'' if row.formula else f'{row.verdict}: '}{row.reason}."))
        below += [*map(prose, row.counterexample), *map(text, row.hints)]
        below += [rf"Line \texttt{{{text(row.source)}}}"] * bool(row.source)
    chain = "\\begin{align*}\n" + " \\\\\n".join(table) + "\n\\end{align*}\n" if table else ""
    yield chain + "{\\footnotesize " + " ".join(below) + "\\par}"


def _section(part: Section) -> Iterator[str]:
    lemma = part.result
    yield rf"\subsection*{{{text(lemma.label)} \textnormal{{({marked_status(lemma)})}}}}"
    yield from map(prose, part.preface)
    yield prose(part.statement)
    if part.notation:
        yield "Here " + "; ".join(map(prose, part.notation)) + "."
    for calculation in merged(part.calculations):
        yield from _calculation(calculation)
    if part.repair:
        repair = f"{text(part.repair.label)} ({marked_status(part.repair)})"
        yield rf"\textbf{{Repair:}} {repair}. {prose(part.repaired)}"
    elif lemma.erratum:
        yield "No repair is declared."
    yield " ".join(map(prose, part.closing))


def _proof(lemma: LemmaResult) -> Iterator[str]:
    """One with no declarations."""
    yield rf"\subsection*{{{text(lemma.label)} \textnormal{{({tally([lemma], zeros=False)})}}}}"
    for step in lemma.steps:
        assert step.printed is not None
        reading = prose([Math(step.printed.typeset)] * bool(step.printed.typeset))
        said = (("source", step.printed.source), *remarks(step))
        below = "".join(rf" \newline {text(lead)}: \texttt{{{text(words)}}}" for lead, words in said)
        yield rf"\textbf{{{step.verdict}}}, line {step.line}: {reading}{{\footnotesize{below}\par}}"
    if sorts := inferred(lemma.steps):
        yield text(f"Inferred: {'; '.join(sorts)}.")


def render(report: Report) -> str:
    blocks = [_OPENING, *(rf"\textbf{{Error:}} {text(error_line(error).text)}" for error in report.errors)]
    blocks += [rf"\textbf{{Note:}} {text(line.text)}" for line in document_lines(report)]
    for paper in papers(report):
        blocks += [rf"\section*{{{text(paper.title)}}}", text(paper.scope), paper.summary]
        blocks += map(text, paper.overview)
        blocks += [block for part in without_repeats(paper.sections) for block in _section(part)]
    if proofs := undeclared(report):
        blocks += [r"\section*{Proofs with no declarations}", f"{link_summary(proofs)}."]
        blocks += [block for lemma in proofs for block in _proof(lemma)]
    return "\n\n".join(filter(None, [*blocks, r"\end{document}"])) + "\n"

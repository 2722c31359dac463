"""How results and declarations look in a notebook: Markdown, which Jupyter and repository pages typeset."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from textwrap import indent

from ..errors import InputError
from ..judge.formal import names_of
from ..judge.results import GoalResult, LemmaResult, Report, Statement, StepResult
from ..notation.latex import Latex, latex
from ..notation.printer import naming, with_sizes
from ..notation.spelling import printable
from ..read.script.declarations import Declared, Lemma
from ..terms.term import is_named
from . import document, markdown
from .declared import help_text, reading, remarks
from .document import Math
from .printed import tally, undeclared
from .summary import omission_lines
from .terminal import MARKS, count, error_line, hints

# A cell's file name tells its reader nothing.
_CELL = re.compile(r"(?:[^\s]*ipykernel_\d+[/\\]\d+\.py|<ipython-input-[\w-]+>):(\d+)")


def _lemma(lemma: LemmaResult) -> document.Section:
    return document.section(replace(lemma, notes=[_CELL.sub(r"line \1", note) for note in lemma.notes]))


def _stated(claim: Statement) -> Iterator[str]:
    yield markdown.prose(document.statement(claim))
    yield from markdown.explained(document.notation(claim))


def _goal(goal: GoalResult) -> Iterator[str]:
    yield f"**{MARKS[goal.verdict][0]} {goal.verdict}**"
    if goal._formal:
        sizes_too = with_sizes(goal._formal.variables, goal._formal.hypotheses)
        yield from _stated(replace(goal._formal, hypotheses=sizes_too))
        with naming(names_of(goal._formal)):
            failure = document.counterexample(goal.witness, goal.failure, goal._formal.conclusion[0])
        yield " ".join(map(markdown.prose, failure))
    if goal.verdict == "tested":
        yield f"Not proved; it held at {count(goal.samples, 'point')}."
    elif goal.verdict == "proved" and goal.example is None:
        yield "No exact instance of the hypotheses was found."
    yield markdown.prose([goal.message])
    yield from (markdown.prose([document.sentence(hint)]) for hint in hints(goal))


def _code(source: str) -> str:
    """Indented, since no text can close such a block."""
    return indent(printable(source), "    ")


def _declaration(declared: Declared) -> Iterator[str]:
    found = reading(declared)
    kind = "statement only" if isinstance(declared, Lemma) else type(declared).__name__.lower()
    yield f"**{markdown.text(declared.label.strip())}** ({kind})"
    yield _code(f"{found.usage}\n\n{found.code}".strip())
    if found.statement:
        yield from _stated(found.statement)
    elif (value := found.value) is not None:
        meanings = Latex.current(value).definitions(value) if is_named(value) else [latex(value)]
        yield markdown.prose(document.joined(map(Math, meanings), "; "))
    yield from (markdown.prose([remark]) for remark in remarks(declared))


def bundle(shown: object) -> dict[str, str]:
    if isinstance(shown, Report | LemmaResult):
        report = shown if isinstance(shown, Report) else Report([shown])
        lemmas, proofs = [lemma for lemma in report.lemmas if not lemma.is_undeclared], undeclared(report)
        blocks = [markdown.section(part, 4) for part in document.without_repeats(map(_lemma, lemmas))]
        blocks += [*(markdown.proof(proof, 4) for proof in proofs), *markdown.errors(report)]
        verdicts = [f"{lemma.label}: {document.marked_status(lemma)}" for lemma in lemmas]
        verdicts += [f"{proof.label}: {tally([proof], zeros=False)}" for proof in proofs]
        omitted = [
            line.text for line in omission_lines(report.skipped, report.no_instance, report.unevaluated)
        ]
        omitted = omitted if shown is report else []
        blocks += [markdown.prose([document.sentence(text)]) for text in omitted]
        plain = "\n".join([*verdicts, *omitted, *(error_line(error).text for error in report.errors)])
    elif isinstance(shown, StepResult) and shown._formal:
        (step,) = document.calculations([shown])
        blocks, plain = list(markdown.derivation(step)), f"{shown.text}: {shown.verdict}"
    elif isinstance(shown, StepResult) and shown.printed:
        blocks, plain = [markdown.link(shown)], f"{shown.printed.source}: {shown.verdict}"
    elif isinstance(shown, GoalResult):
        blocks, plain = list(_goal(shown)), repr(shown)
    elif isinstance(shown, Declared):
        try:
            blocks, plain = list(_declaration(shown)), f"{shown!r}\n{help_text(shown)}"
        except InputError as error:
            return {"text/plain": printable(f"{shown!r} cannot be read: {error.message}")}
    else:
        return {}
    return {"text/markdown": "\n\n".join(filter(None, blocks)), "text/plain": printable(plain)}

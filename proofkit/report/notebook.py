"""How results and declarations look in a notebook: Markdown, which Jupyter and repository pages typeset."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from ..errors import InputError
from ..judge.formal import statement_of
from ..judge.results import GoalResult, LemmaResult, Report, Statement, StepResult
from ..notation.latex import LATEX, latex
from ..read.bridge import DECLARED
from ..read.script.declarations import Declared, Definition, Lemma, Setting
from ..read.script.interpreter import Interpreter
from ..read.script.uses import Library, Tracer
from ..terms.build.values import Array, IndexSet, look
from ..terms.term import Term, is_named, var
from . import document, markdown
from .document import Math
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
        yield from _stated(goal._formal)
        failure = document.counterexample(goal.witness, goal.failure, goal._formal.conclusion[0])
        yield " ".join(map(markdown.prose, failure))
    if goal.verdict == "tested":
        yield f"Not proved; it held at {count(goal.samples, 'point')}."
    elif goal.verdict == "proved" and goal.example is None:
        yield "No exact instance of the hypotheses was found."
    yield markdown.prose([goal.message])
    yield from (markdown.prose([document.sentence(hint)]) for hint in hints(goal))


def _declaration(declared: Declared) -> Iterator[str]:
    """It is read, but not checked."""
    if isinstance(declared, Lemma):
        outline = Library().outline(declared)
        if outline.error or outline.unreadable_use:
            raise outline.error or InputError(f"it uses {outline.unreadable_use}, which could not be read")
        kind = "inferred statement" if declared.inferred else "statement"
        yield f"**{markdown.text(declared.label.strip())}** ({kind} only)"
        yield from _stated(statement_of(outline, {}))
        return
    reader = Tracer(cast(Lemma, declared), Library())  # it reads no steps, so any owner will do
    if isinstance(declared, Setting):
        reader.adopt_setting(declared)
        yield "**Inferred.**" * declared.inferred
        yield from map(markdown.prose, document.notation(Statement((), (), (), reader.outline.settings)))
    elif isinstance(declared, Definition):
        yield markdown.prose([Math(_definition(declared, reader))])


def _definition(definition: Definition, reader: Interpreter) -> str:
    parameters = [argument.arg for argument in definition.tree.args.args]
    value = reader.define(definition, [_parameter(name, reader) for name in parameters], {})
    if not isinstance(value, Term | Array | IndexSet):
        raise InputError("it is not one formula")
    value = look(value)
    return LATEX.definition(value) if is_named(value) else latex(value)


def _parameter(name: str, reader: Interpreter) -> object:
    """The module's symbol of that name, which has the right shape, or else a number."""
    value = reader.owner.function.__globals__.get(name)
    return reader.bridge.value(value) if isinstance(value, DECLARED) else var(name)


def bundle(shown: object) -> dict[str, str]:
    if isinstance(shown, Report | LemmaResult):
        report = shown if isinstance(shown, Report) else Report([shown])
        sections = document.without_repeats(map(_lemma, report.lemmas))
        blocks = [*(markdown.section(part, 4) for part in sections), *markdown.errors(report)]
        verdicts = [f"{lemma.label}: {document.marked_status(lemma)}" for lemma in report.lemmas]
        plain = "\n".join([*verdicts, *(error_line(error).text for error in report.errors)])
    elif isinstance(shown, StepResult) and shown._formal:
        (step,) = document.calculations([shown])
        blocks, plain = list(markdown.derivation(step)), f"{shown.text}: {shown.verdict}"
    elif isinstance(shown, GoalResult):
        blocks, plain = list(_goal(shown)), repr(shown)
    elif isinstance(shown, Declared):
        try:
            blocks, plain = list(_declaration(shown)), repr(shown)
        except InputError as error:
            # A definition may need arguments of a shape that only a lemma knows.
            problem = "" if isinstance(shown, Definition) else f" cannot be read: {error.message}"
            return {"text/plain": repr(shown) + problem}
    else:
        return {}
    return {"text/markdown": "\n\n".join(filter(None, blocks)), "text/plain": plain}

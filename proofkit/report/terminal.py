"""Results as text for a terminal. Users' words are always plain text, never markup."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..advice.failure import Failure, Values
from ..errors import InputError
from ..judge.results import GoalResult, LemmaResult, StepResult
from ..notation.printer import pretty_name
from .records import short_path

MAX_VALUE = 160  # characters of one array; --json has it whole

MARKS = {
    "proved": ("✓", "green"),
    "cited": ("§", "cyan"),
    "refuted": ("✗", "red"),
    "undefined": ("✗", "red"),
    "error": ("!", "red"),
    "vacuous": ("∅", "magenta"),
    "tested": ("~", "yellow"),
    "unknown": ("?", "yellow"),
}


class Line(NamedTuple):
    """A long text wraps beside its margin."""

    margin: str
    text: str
    margin_style: str = ""
    style: str = ""


def _value(value: Any) -> str:
    text = f"[{', '.join(map(_value, value))}]" if isinstance(value, list) else str(value)
    return text if len(text) <= MAX_VALUE else text[:MAX_VALUE] + " …]"


def _values(values: Values) -> str:
    return ", ".join(f"{pretty_name(name)} = {_value(value)}" for name, value in values.items())


def failure_details(witness: Values | None, failure: Failure | None, whole: str) -> Iterator[str]:
    if witness:
        yield f"at {_values(witness)}"
    if failure is not None and failure.left is None:
        yield f"{failure.text} has no value"
    elif failure is not None:
        if failure.text != whole:
            yield f"what fails: {failure.text}" + (
                f"  for {_values(failure.indices)}" if failure.indices else ""
            )
        yield f"left side  {failure.left}"
        yield f"right side {failure.right}"


def count(n: int, noun: str) -> str:
    return f"{n} {noun}{'' if n == 1 else 's'}"


def hints(result: StepResult | GoalResult) -> list[str]:
    """What to try where a claim is not proved."""
    stuck = [f"stuck at: {result.stuck_at}"] if result.stuck_at else []
    return [*(f"hint: {repair}" for repair in result.repairs), *stuck]


def provenance(lemma: LemmaResult) -> list[str]:
    """How far the lemma itself is not the paper's."""
    return ["statement inferred"] * lemma.inferred + ["derivation reconstructed"] * lemma.reconstructed


def inferred_grounds(lemma: LemmaResult) -> list[str]:
    names = "; ".join(lemma.rests_on_inferred)
    return [f"rests on what is inferred: {names}"] if names else []


def _unused_lines(margin: str, unused: list[str] | None) -> Iterator[Line]:
    if unused == []:
        yield Line(margin, "the proof used every hypothesis", style="dim")
    for hypothesis in unused or ():
        yield Line(f"{margin}never used: ", hypothesis, "yellow")


def _step_lines(step: StepResult, samples: int) -> Iterator[Line]:
    mark, colour = MARKS[step.verdict]
    indent = "  " * len(step.context)
    yield Line(f"  {step.line:4} {mark} {step.verdict:10}{indent}", step.text, colour)
    details = [step.note] if step.note else []
    if step.verdict in ("refuted", "undefined"):
        details += [
            f"{short_path(step.file)}:{step.line}",
            *failure_details(step.witness, step.failure, step.text),
        ]
    elif step.verdict == "tested":
        details.append(f"held at {count(step.samples, 'point')}")
    elif 0 < step.samples < samples / 2:
        details.append(f"spot-checked at only {count(step.samples, 'point')}")
    elif samples and not step.samples and not step.context and not step.note:
        details.append("no instance found to spot-check it on")
    for detail in details:
        yield Line(" " * 21 + indent, detail, style=colour if step.witness is not None else "dim")
    for hint in hints(step):
        yield Line(" " * 21 + indent, hint, style="cyan")


def lemma_lines(lemma: LemmaResult, unused: bool = False, verbose: bool = True) -> Iterator[Line]:
    mark, colour = MARKS[lemma.verdict]
    declared = "" if not lemma.ok or lemma.verdict in ("proved", "cited") else ", as declared"
    kind = "erratum: " if lemma.erratum else ""
    place = f"{short_path(lemma.file)}:{lemma.line}"
    yield Line(
        f"{mark} ",
        f"{lemma.label} — {kind}{lemma.verdict}{declared}  ({lemma.name}, {place})",
        colour,
        f"bold {colour}",
    )
    if marks := provenance(lemma):
        yield Line("    ", ", ".join(marks), style="magenta")
    if lemma.brief:
        yield Line("    assuming ", lemma.brief, "dim")
    for name in lemma.names:
        yield Line("    with ", name, "dim")
    context: tuple[str, ...] = ()
    for step in lemma.steps:
        for depth, guard in enumerate(step.context):
            if step.context[: depth + 1] != context[: depth + 1]:
                yield Line(" " * 19 + "  " * depth, f"where {guard}:", style="dim")
        context = step.context
        yield from _step_lines(step, lemma.samples)
    notes = [note.replace(os.path.join(os.getcwd(), ""), "") for note in lemma.notes]
    if lemma.erratum:
        notes += [" ".join(lemma.description.split())] * bool(lemma.description)
        notes.append(f"repair: {lemma.repair}" if lemma.repair else "no repair is declared")
        notes += [f"affects {'; '.join(lemma.affects)}"] * bool(lemma.affects)
    notes += [f"uses {', '.join(lemma.uses)}"] * bool(lemma.uses)
    notes += [f"rests on {source}" for source in lemma.cites]
    notes += inferred_grounds(lemma)
    if lemma.steps:
        notes.append(_instances(lemma.samples, lemma.example))
    for note in notes:
        yield Line("    ", note, style="red" if lemma.verdict == "error" else "dim")
    yield from _unused_lines("    ", lemma.unused if unused else None)
    yield Line("", "")


def _instances(samples: int, example: Values | None) -> str:
    if example is None:
        return "no instance found: " + (
            f"{count(samples, 'point')} met the hypotheses in mpmath, but none exactly"
            if samples
            else "the hypotheses may be impossible to meet, and nothing was spot-checked"
        )
    scalars = _values({name: value for name, value in example.items() if not isinstance(value, list)})
    return f"spot-checked on {count(samples, 'instance')}" + (f", such as {scalars}" if scalars else "")


def heading_lines(title: str, scope: str) -> Iterator[Line]:
    yield Line("", title, style="bold")
    if scope:
        yield Line("", scope, style="dim")
    yield Line("", "")


def error_line(error: InputError) -> Line:
    placed = InputError(error.message, error.file and short_path(error.file), error.line)
    return Line("! error  ", str(placed), "red")


def goal_lines(result: GoalResult, unused: bool = False) -> Iterator[Line]:
    mark, colour = MARKS[result.verdict]
    name = "" if result.id is None else f"{result.id}: "
    yield Line(f"{mark} {result.verdict:10}", name + (result.statement or result.message), colour)
    details = list(failure_details(result.witness, result.failure, result.statement.split(":  ", 1)[-1]))
    if result.verdict == "proved":
        details.append(_instances(result.samples, result.example))
    elif result.verdict in ("tested", "unknown"):
        details.append(
            f"not proved; held at {count(result.samples, 'point')}" if result.samples else "no instance found"
        )
    elif result.verdict == "vacuous":
        details.append("no point meets the assumptions")
    for detail in details + [result.message] * bool(result.message and result.statement):
        yield Line(" " * 12, detail, style="dim")
    for hint in hints(result):
        yield Line(" " * 12, hint, style="cyan")
    yield from _unused_lines(" " * 12, result.unused if unused else None)


def plain_text(lines: Iterable[Line]) -> str:
    return "\n".join(line.margin + line.text for line in lines)


def goal_text(result: GoalResult) -> str:
    return plain_text(goal_lines(result))

"""Results as text for a terminal. Users' words are always plain text, never markup."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..advice.failure import Failure, Values
from ..advice.values import CHANCE, split_space
from ..errors import InputError
from ..judge.formal import names_of
from ..judge.results import GoalResult, LemmaResult, StepResult
from ..notation.printer import SUM, Printer, naming, show
from ..terms.term import TRUE
from .chains import Opening, chains, formal, left_side, openings
from .forms import FORM_WORDS
from .printed import inferred, remarks, reservations, tally
from .records import short_path

MAX_VALUE = 160  # characters of one array; --json has it whole
SHORT = 32  # a left side of at most this width shares the first line of its chain
STEP_MARGIN = 19

MARKS = {
    "proved": ("✓", "green"),
    "cited": ("§", "cyan"),
    "refuted": ("✗", "red"),
    "undefined": ("✗", "red"),
    "error": ("!", "red"),
    "vacuous": ("∅", "magenta"),
    "tested": ("~", "yellow"),
    "unknown": ("?", "yellow"),
    "follows": ("⊢", "green"),
    "suspect": ("✗", "red"),
    "open": ("·", "default"),
    "unread": ("–", "yellow"),
}


class Line(NamedTuple):
    """A long text wraps beside its margin."""

    margin: str
    text: str
    margin_style: str = ""
    style: str = ""


def _value(value: Any) -> str:
    text = f"[{', '.join(map(_value, value))}]" if isinstance(value, list) else str(value)
    return text if len(text) <= MAX_VALUE else _cut(text) + "]" * isinstance(value, list)


def _values(values: Values) -> str:
    names = Printer.current().names
    return ", ".join(f"{names.of_symbol(name)} = {_value(value)}" for name, value in values.items())


def _outcome_table(rows: Values) -> Iterator[str]:
    names = Printer.current().names
    table = [["outcome", *(f"ω{n}" for n in range(len(rows[CHANCE])))]]
    table += [
        [name if name == CHANCE else names.of_symbol(name), *map(_value, values)]
        for name, values in rows.items()
    ]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)


def failure_details(witness: Values | None, failure: Failure | None, whole: str) -> Iterator[str]:
    fixed, rows = split_space(witness or {})
    if fixed:
        yield f"at {_values(fixed)}"
    yield from _outcome_table(rows) if rows else ()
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
    marks = [FORM_WORDS[lemma.form]] if lemma.form else []
    return (
        marks + ["statement inferred"] * lemma.inferred + ["derivation reconstructed"] * lemma.reconstructed
    )


def erratum_kind(lemma: LemmaResult) -> str:
    """What stands before its verdict."""
    return f"erratum{f' ({lemma.severity})' if lemma.severity else ''}: " * lemma.erratum


def inferred_grounds(lemma: LemmaResult) -> list[str]:
    names = "; ".join(lemma.rests_on_inferred)
    return [f"rests on what is inferred: {names}"] if names else []


def _unused_lines(margin: str, unused: list[str] | None) -> Iterator[Line]:
    if unused == []:
        yield Line(margin, "the proof used every hypothesis", style="dim")
    for hypothesis in unused or ():
        yield Line(f"{margin}never used: ", hypothesis, "yellow")


def _width(text: str) -> int:
    return sum(not unicodedata.combining(char) for char in text)


def _opening(opening: Opening, step: StepResult) -> str:
    sorts = "; ".join(Printer.current().declarations(opening.variables, opening.guard, formal(step).formula))
    words = [f"for {sorts}"] * bool(sorts) + [f"where {show(opening.guard)}"] * (opening.guard is not TRUE)
    return " ".join(words) + ":"


def _derivation(steps: Sequence[StepResult], samples: int) -> Iterator[Line]:
    around: list[Opening] = []
    for chain in chains(steps):
        before, around = around, openings(chain[0]._formal) if chain[0]._formal else around
        for depth, opening in enumerate(around):
            if around[: depth + 1] != before[: depth + 1]:
                yield Line(" " * STEP_MARGIN + "  " * depth, _opening(opening, chain[0]), style="dim")
        indent = "  " * len(around)
        if len(chain) == 1:
            yield from _step_lines(chain[0], indent, "", chain[0].text, samples)
            continue
        left = show(left_side(chain[0]), SUM)
        if _width(left) > SHORT:
            yield Line(" " * STEP_MARGIN + indent, left)
            left = ""
        gap = " " * ((_width(left) or 1) + 1)
        for step in chain:
            link = left + Printer.current().link(formal(step).formula)
            yield from _step_lines(step, indent, "" if left else gap, link.lstrip(), samples)
            left = ""


def _step_lines(step: StepResult, indent: str, gap: str, text: str, samples: int) -> Iterator[Line]:
    mark, colour = MARKS[step.verdict]
    yield Line(f"  {step.line:4} {mark} {step.verdict:10}{indent}{gap}", text, colour)
    details = [step.note] if step.note else []
    if step.verdict in ("refuted", "undefined"):
        details += [
            f"{short_path(step.file)}:{step.line}" + (f": {step.printed.source}" if step.printed else ""),
            *failure_details(step.witness, step.failure, step.text),
        ]
    elif step.verdict == "tested":
        details.append(f"held at {count(step.samples, 'point')}")
    elif 0 < step.samples < samples / 2:
        details.append(f"spot-checked at only {count(step.samples, 'point')}")
    elif samples and not step.samples and not step.context and not step.note:
        details.append("no spot check could tell")
    for detail in details:
        yield Line(
            " " * (STEP_MARGIN + 2) + indent + gap,
            detail,
            style=colour if step.witness is not None else "dim",
        )
    for hint in hints(step):
        yield Line(" " * (STEP_MARGIN + 2) + indent + gap, hint, style="cyan")


def sorts_of(lemma: LemmaResult) -> str:
    if lemma._formal is None:
        return ""
    claim = lemma._formal.statement
    return "; ".join(Printer(names_of(claim)).declarations(claim.variables))


def meanings_of(lemma: LemmaResult) -> str:
    names = names_of(lemma._formal)
    return "; ".join(f"{names.of_symbol(name)} is {words}" for name, words in lemma.meanings.items())


def lemma_lines(lemma: LemmaResult, unused: bool = False, verbose: bool = True) -> list[Line]:
    """Unless `verbose`, a proved lemma gets only its heading, which still says what it rests on."""
    if lemma.is_undeclared:
        return list(_link_lines(lemma, verbose))
    mark, colour = MARKS[lemma.verdict]
    declared = "" if not lemma.ok or lemma.verdict in ("proved", "cited") else ", as declared"
    title = f"{lemma.label} — {erratum_kind(lemma)}{lemma.verdict}{declared}"
    title += f"  ({lemma.name}, {short_path(lemma.file)}:{lemma.line})"
    if verbose or lemma.verdict != "proved" or not lemma.ok:
        with naming(names_of(lemma._formal)):
            return [Line(f"{mark} ", title, colour, f"bold {colour}"), *_details(lemma, unused)]
    caveats = [*provenance(lemma), *(f"rests on {source}" for source in lemma.cites)]
    caveats += ["rests on what is inferred"] * bool(lemma.rests_on_inferred)
    caveats += ["no instance found"] * (lemma.example is None)
    line = Line(f"{mark} ", f"{title}  {'; '.join(caveats)}".rstrip(), colour, colour)
    notes = [Line("    ", note, style="dim") for note in reservations(lemma)]
    return [line, *notes, *_unused_lines("    ", (unused and lemma.unused) or None)]


def _link_lines(proof: LemmaResult, verbose: bool) -> Iterator[Line]:
    """Each link has a line. Unless `verbose`, that is all but for a suspect one."""
    mark, colour = MARKS[proof.verdict]
    title = f"{proof.label} — {tally([proof], zeros=False)}  ({short_path(proof.file)}:{proof.line})"
    yield Line(f"{mark} ", title, colour, "bold")
    margin = " " * (STEP_MARGIN + 2)
    for step in proof.steps:
        mark, colour = MARKS[step.verdict]
        head, source = (
            f"  {step.line:4} {mark} {step.verdict:10}",
            step.printed.source if step.printed else "",
        )
        if not (verbose or step.verdict == "suspect"):
            yield Line(head, _cut(step.text or step.note), colour, "dim" * (not step.text))
            continue
        yield Line(head, step.text or source, colour)
        if step.text:
            yield Line(f"{margin}source: ", source, "dim", "dim")
        for lead, words in remarks(step):
            yield Line(f"{margin}{lead}: ", words, "dim", "cyan" if lead == "edit" else "dim")
        if step.verdict == "suspect":
            yield Line(margin, f"{short_path(step.file)}:{step.line}", style=colour)
    if sorts := inferred(proof.steps):
        yield Line("    inferred ", "; ".join(sorts) if verbose else _cut("; ".join(sorts)), "dim", "dim")
    yield Line("", "")


def _cut(text: str) -> str:
    return text if len(text) <= MAX_VALUE else text[:MAX_VALUE] + " …"


def first_look_lines(lemma: LemmaResult) -> Iterator[Line]:
    """The steps that are false, or that a quick attempt did not settle. Nothing, if there are none."""
    shown = [step for step in lemma.steps if step._is_open or step.verdict in ("refuted", "undefined")]
    shown = [step for step in shown if step.verdict != "cited"]
    if lemma.erratum or not any(step.witness is not None or not step.unevaluated for step in shown):
        return
    proved = sum(step.verdict == "proved" for step in lemma.steps)
    title = f"{lemma.label} — first look: {proved} of {count(len(lemma.steps), 'step')} proved"
    yield Line("… ", f"{title}  ({lemma.name}, {short_path(lemma.file)}:{lemma.line})", "dim", "dim")
    with naming(names_of(lemma._formal)):
        for step in shown:
            noted = replace(step, note="a full attempt follows") if step._is_open else step
            yield from _step_lines(noted, "", "", step.text, 0)


def _details(lemma: LemmaResult, unused: bool) -> Iterator[Line]:
    if marks := provenance(lemma):
        yield Line("    ", ", ".join(marks), style="magenta")
    if lemma.difference:
        yield Line("    ", lemma.difference, style="magenta")
    if sorts := sorts_of(lemma):
        yield Line("    for ", sorts, "dim")
    if meanings := meanings_of(lemma):
        yield Line("    where ", meanings, "dim")
    if lemma.brief:
        yield Line("    assuming ", lemma.brief, "dim")
    for name in lemma.names:
        yield Line("    with ", name, "dim")
    if lemma._formal and lemma.verdict == "vacuous":
        yield from (Line("    then ", show(part), "dim") for part in lemma._formal.statement.conclusion)
    yield from _derivation(lemma.steps, lemma.samples)
    notes = [note.replace(os.path.join(os.getcwd(), ""), "") for note in lemma.notes]
    notes += reservations(lemma)
    if lemma.erratum:
        notes += [" ".join(lemma.description.split())] * bool(lemma.description)
        notes += [f"cause: {lemma.cause}"] * bool(lemma.cause)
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
            f"{count(samples, 'point')} seemed to meet the hypotheses, but none exactly"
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


def goal_lines(result: GoalResult, unused: bool = False) -> list[Line]:
    with naming(names_of(result._formal)):
        return list(_goal_lines(result, unused))


def _goal_lines(result: GoalResult, unused: bool) -> Iterator[Line]:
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

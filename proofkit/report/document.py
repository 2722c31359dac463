"""Arranges results for typesetting. HTML, LaTeX and Markdown all write out what is made here."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..advice.failure import Failure, Values
from ..errors import InputError
from ..judge.results import FormalStep, LemmaResult, Statement, StepResult
from ..notation.latex import LATEX, latex, spelled
from ..notation.printer import SUM, defined_names, definitions, pretty_name, show
from ..terms.term import RELATIONS, TRUE, Term, variables
from ..terms.text import parse
from .breaks import width
from .terminal import count, hints, inferred_grounds, provenance

MAX_ENTRIES = 12  # of one array in a witness; --json has it whole
SHORT = 16  # a left side of at most this width shares the first line of its chain


class Math(str):
    """LaTeX of our own making. Every other string is text, and is escaped."""


Prose = list[str]


@dataclass
class Row:
    number: int
    verdict: str
    formula: str  # in a chain, without its left side
    reason: str
    counterexample: list[Prose]
    hints: list[str]


@dataclass
class Calculation:
    """One step, or the links of a chain."""

    in_block: bool
    opening: Prose  # where a block begins or ends
    left: str
    rows: list[Row]

    @property
    def left_fits(self) -> bool:
        return width(self.left) <= SHORT


@dataclass
class Section:
    result: LemmaResult
    status: str
    statement: Prose
    notation: list[Prose]
    calculations: list[Calculation]
    uses: Sequence[LemmaResult] = ()
    repair: LemmaResult | None = None
    repaired: Prose = field(default_factory=list)
    notes: list[Prose] = field(default_factory=list)

    @property
    def marks(self) -> list[str]:
        return provenance(self.result)

    @property
    def closing(self) -> list[Prose]:
        uses = [[f"Uses {'; '.join(used.label for used in self.uses)}."]] if self.uses else []
        return [*uses, *([f"Rests on {source.rstrip('.')}."] for source in self.result.cites), *self.notes]

    @property
    def failures(self) -> list[tuple[Prose, Row]]:
        """Each step that fails, whole even if it is a link of a chain."""
        rows = (row for calculation in self.calculations for row in calculation.rows)
        found = []
        for step, row in zip(self.result.steps, rows, strict=False):
            if step._formal and row.verdict in ("refuted", "undefined"):
                meanings = joined((Math(LATEX.definition(name)) for name in names_shown(step).values()), "; ")
                printed = [Math(latex(step._formal.formula)), *([", with ", *meanings] if meanings else [])]
                proof = [[sentence(step.note)]] if step.note and not step.failure else []
                found.append((printed, replace(row, counterexample=[*row.counterexample, *proof])))
        return found


def names_shown(step: StepResult) -> dict[str, Term]:
    """The defined names that a step shows, but not those inside them, by their definitions as text."""
    formulas = [step._formal.formula] if step._formal else []
    names = zip(definitions(*formulas), defined_names(*formulas), strict=True)
    return {text: name for text, name in names if re.split(" = | ⟺ ", text)[0] in step.text}


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


def joined(parts: Iterable[str], separator: str = ", ") -> Prose:
    return [item for part in parts for item in (separator, part)][1:]


def statement(claim: Statement) -> Prose:
    sorts = joined(map(Math, LATEX.declarations(claim.variables)))
    conditions = joined([*claim.settings, *(Math(latex(h)) for h in claim.hypotheses)], "; ")
    prose = ["Let ", *sorts, ". "] if sorts else []
    prose += ["Assume ", *conditions, ". "] if conditions else []
    if claim.conclusion:
        prose += ["Then " if prose else "", *joined((Math(latex(c)) for c in claim.conclusion), "; "), "."]
    return prose


def notation(claim: Statement, *others: Term) -> list[Prose]:
    """What its settings and defined names stand for."""
    standing = [h for hypotheses in claim.settings.values() for h in hypotheses]
    names = defined_names(*claim.hypotheses, *claim.conclusion, *others, *standing)
    settings: Iterable[Prose] = (
        [f"“{name}” means ", *joined(Math(latex(h)) for h in hypotheses)]
        for name, hypotheses in claim.settings.items()
    )
    meanings: Iterable[Prose] = ([Math(LATEX.definition(name))] for name in names)
    return [*settings, *meanings]


def _value(value: Any, room: int = MAX_ENTRIES) -> str:
    if isinstance(value, list):
        kept = value[: 3 if value and isinstance(value[0], list) else room]
        items = [_value(item, room // 2) for item in kept] + [r"\dots"] * (len(kept) < len(value))
        return f"({', '.join(items)})"
    if match := re.fullmatch(r"(≈ )?(-?[\d.]+)e\+?(-?\d+)", value):
        return rf"{spelled(match[1] or '')}{match[2]} \cdot 10^{{{match[3]}}}"
    if re.fullmatch(r"(≈ )?[-\d./]+", value):
        return spelled(value.replace(" ", ""))
    try:
        return latex(parse(value, {}))
    except InputError:
        return spelled(value)


def _values(values: Values) -> Prose:
    return joined(Math(f"{spelled(pretty_name(name))} = {_value(value)}") for name, value in values.items())


def counterexample(witness: Values | None, failure: Failure | None, whole: Term) -> list[Prose]:
    found = [["At ", *_values(witness), ":"]] if witness else []
    if failure is None:
        return [[*prose[:-1], "."] for prose in found]
    part = _part(whole, failure.text)
    if failure.left is None or failure.right is None:
        return [*found, [part, " has no value."]]
    where = [" for ", *_values(failure.indices)] if failure.indices else []
    opening = [] if failure.text == show(whole) else ["in ", part, *where, ", "]
    left, right = Math(_value(failure.left)), Math(_value(failure.right))
    return [*found, [*opening, "the left side is ", left, " and the right side is ", right, "."]]


def _part(whole: Term, text: str) -> str:
    """The subterm that a failure names, typeset."""
    seen, pending = {whole}, [whole]
    for term in pending:
        if show(term) == text:
            return Math(latex(term))
        pending += [arg for arg in dict.fromkeys(term.args) if arg not in seen]
        seen.update(term.args)
    return text


def _grounds(formal: FormalStep, earlier: dict[Term, int]) -> str:
    """What the kernel's proof of the step relied on."""
    steps, others = set(), {}
    for ground, lemma in formal.grounds.items():
        if ground in earlier:
            steps.add(earlier[ground])
        elif ground in formal.hypotheses:
            others["the hypotheses"] = 0
        else:
            others[lemma or ("the case at hand" if ground in formal.guards else "the steps above")] = 1
    named = sorted(others, key=others.__getitem__)
    if steps and "the steps above" not in others:
        named.append(f"step{'s' * (len(steps) > 1)} {', '.join(map(str, sorted(steps)))}")
    if len(named) > 3:
        return "from the facts above"
    listed = " and ".join(filter(None, [", ".join(named[:-1]), *named[-1:]]))
    return f"from {listed}" if named else "needs no hypothesis"


def _row(step: StepResult, number: int, formula: str, earlier: dict[Term, int]) -> Row:
    formal = step._formal
    assert formal is not None
    reasons = {
        "proved": _grounds(formal, earlier),
        "refuted": "false at the point below" if step.witness else "false",
        "undefined": "a term has no value",
        "tested": f"not proved; held at {count(step.samples, 'point')}",
        "cited": "taken from the literature",
    }
    parts = [reasons.get(step.verdict, "" if step.note else "neither proved nor refuted"), step.note]
    if formal.caption is not None:
        purpose = formal.caption.removesuffix(f": {show(formal.formula)}")
        # Of a call such as `diff` the result says more than the conditions under which it is right.
        formula = formula if purpose != formal.caption or step.witness is not None else ""
        parts.insert(0, purpose)
    failure = counterexample(step.witness, step.failure, formal.formula)
    return Row(
        number, step.verdict, formula, "; ".join(filter(None, parts)), failure, [*map(sentence, hints(step))]
    )


def calculations(steps: Sequence[StepResult]) -> list[Calculation]:
    found: list[Calculation] = []
    earlier: dict[Term, int] = {}
    formals = [step._formal for step in steps if step._formal]
    continues = [False, *map(_continues, formals, formals[1:]), False]
    before: Prose = []
    for n, (step, formal) in enumerate(zip(steps, formals, strict=True)):
        formula, block = formal.formula, _block(formal)
        in_chain = continues[n] or continues[n + 1]
        if not continues[n]:
            opening = [] if block == before else block or ["In general:"]
            before = block
            found.append(
                Calculation(bool(block), opening, latex(formula.args[0], SUM) if in_chain else "", [])
            )
        found[-1].rows.append(_row(step, n + 1, LATEX.link(formula) if in_chain else latex(formula), earlier))
        earlier.setdefault(formula, n + 1)
    return found


def _block(step: FormalStep) -> Prose:
    """The arbitrary variables and the conditions under which a step stands."""
    guards = [guard for guard in step.guards if guard is not TRUE]
    local = (v for v in variables(step.formula) if v.data.serial > 0 and not any(v in g.free for g in guards))
    names, conditions = joined(Math(latex(v)) for v in local), joined((Math(latex(g)) for g in guards), "; ")
    if names:
        return ["For each ", *names, *([", where ", *conditions] if guards else []), ":"]
    return ["Where ", *conditions, ":"] if guards else []


def merged(parts: Sequence[Calculation]) -> list[Calculation]:
    """Single steps that follow each other share one display."""
    found: list[Calculation] = []
    for part in parts:
        if found and not (part.opening or part.left or found[-1].left):
            found[-1] = replace(found[-1], rows=[*found[-1].rows, *part.rows])
        else:
            found.append(part)
    return found


def _continues(first: FormalStep, second: FormalStep) -> bool:
    return (
        all(step.formula.op in RELATIONS and step.caption is None for step in (first, second))
        and first.guards == second.guards
        and first.formula.args[1] is second.formula.args[0]
        and bool(second.formula.args[0].free)
    )


def status(lemma: LemmaResult) -> str:
    declared = lemma.ok and not lemma.erratum and lemma.verdict not in ("proved", "cited")
    return ("erratum: " if lemma.erratum else "") + lemma.verdict + ", as declared" * declared


def marked_status(lemma: LemmaResult) -> str:
    return "; ".join([status(lemma), *provenance(lemma)])


def _notes(lemma: LemmaResult) -> Iterator[Prose]:
    for note in [*inferred_grounds(lemma), *lemma.notes]:
        note = note.replace(os.path.join(os.getcwd(), ""), "")
        yield [note if lemma.verdict == "error" else sentence(note)]
    if lemma.steps and lemma.example is None:
        yield ["No exact instance of the hypotheses was found, so they may be impossible to meet."]
    elif lemma.steps and lemma.example is not None:
        scalars = _values(
            {name: value for name, value in lemma.example.items() if not isinstance(value, list)}
        )
        such = [", such as ", *scalars] if scalars else []
        checked = f"Spot-checked on {count(lemma.samples, 'instance')}"
        yield [checked if lemma.samples else "The hypotheses have an instance", *such, "."]


def section(lemma: LemmaResult) -> Section:
    formal = lemma._formal
    if formal is None or lemma.verdict == "error":
        return Section(lemma, status(lemma), [], [], [], notes=list(_notes(lemma)))
    written = [step._formal.formula for step in lemma.steps if step._formal]
    repair = formal.repair
    cited = [f" Rests on {source.rstrip('.')}." for source in (repair.cites if repair else ())]
    return Section(
        lemma,
        status(lemma),
        statement(formal.statement),
        notation(formal.statement, *written),
        calculations(lemma.steps),
        formal.uses,
        repair,
        [*statement(repair._formal.statement), *cited] if repair and repair._formal else [],
        list(_notes(lemma)),
    )


def without_repeats(sections: Iterable[Section]) -> Iterator[Section]:
    """For reading in order: a name is explained again only if its meaning has changed."""
    meanings: dict[str, Prose] = {}
    for part in sections:
        entries = {re.split(r" = |\(|\\left|\\Long", prose[0])[0]: prose for prose in part.notation}
        part.notation = [prose for prose in part.notation if prose not in meanings.values()]
        meanings |= entries
        yield part

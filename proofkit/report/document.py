"""Arranges results for typesetting. HTML, LaTeX and Markdown all write out what is made here."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..advice.failure import Failure, Values
from ..advice.values import CHANCE, split_space
from ..errors import InputError
from ..judge.formal import names_of, terms_of
from ..judge.results import FormalStep, LemmaResult, Statement, StepResult
from ..notation.latex import Latex, latex
from ..notation.printer import SUM, naming, show
from ..notation.spelling import spelled
from ..terms.term import TRUE, Term
from ..terms.text import parse
from .breaks import width
from .chains import chains, formal, left_side, openings
from .terminal import count, erratum_kind, hints, inferred_grounds, provenance

MAX_ENTRIES = 12  # of one array in a witness; --json has it whole
SHORT = 16  # a left side of at most this width shares the first line of its chain


class Math(str):
    """LaTeX of our own making. Every other string is text, and is escaped."""


class Label(str):
    """Text that names a lemma which the one at hand uses."""


Prose = list[str]


@dataclass
class Row:
    number: int
    verdict: str
    formula: str  # in a chain, without its left side
    grounds: Prose
    counterexample: list[Prose]
    hints: list[str]
    source: str = ""  # of a document's link

    @property
    def reason(self) -> str:
        return "".join(self.grounds)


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
    def meanings(self) -> list[Prose]:
        """What its symbols stand for, in words."""
        names = names_of(self.result._formal)
        return [
            [Math(spelled(names.of_symbol(name))), f" is {words}"]
            for name, words in self.result.meanings.items()
        ]

    @property
    def preface(self) -> list[Prose]:
        """What a reader needs before the statement, in a format that has no margin for it."""
        meanings = [part for meaning in self.meanings for part in ("; ", *meaning)][1:]
        paragraphs = [self.result.difference, *self.result.description.split("\n\n")]
        return [*([paragraph] for paragraph in paragraphs), ["Symbols: ", *meanings, "."] if meanings else []]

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
                with naming(names_of(self.result._formal)):
                    names = Latex.current().definitions(step._formal.formula, nested=False)
                    meanings = joined(map(Math, names), "; ")
                    printed = [Math(latex(step._formal.formula)), *([", with ", *meanings] if names else [])]
                proof = [[sentence(step.note)]] if step.note and not step.failure else []
                found.append((printed, replace(row, counterexample=[*row.counterexample, *proof])))
        return found


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


def joined(parts: Iterable[str], separator: str = ", ") -> Prose:
    return [item for part in parts for item in (separator, part)][1:]


def _listed(formulas: Iterable[Term]) -> Prose:
    return joined((Math(latex(formula)) for formula in formulas), "; ")


def statement(claim: Statement) -> Prose:
    with naming(names_of(claim)):
        sorts = joined(map(Math, Latex.current().declarations(claim.variables)))
        prose = ["Let ", *sorts, ". "] if sorts else []
        prose += ["Assume ", *_listed(claim.hypotheses), ". "] if claim.hypotheses else []
        for name, hypotheses in claim.settings.items():
            prose += ["Assume ", *_listed(hypotheses), f" (the setting “{name}”). "]
        if claim.conclusion:
            prose += ["Then " if prose else "", *_listed(claim.conclusion), "."]
    return prose


def notation(claim: Statement, *others: Term) -> list[Prose]:
    """What its defined names stand for."""
    return [[Math(text)] for text in Latex(names_of(claim)).definitions(*terms_of(claim), *others)]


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
    """A function stays text."""
    names, found = Latex.current().names, list[str]()
    for name, value in values.items():
        symbol = r"\Pr(\omega)" if name == CHANCE else spelled(names.of_symbol(name))
        is_function = "↦" in str(value)
        shown = [Math(symbol), f": {value}"] if is_function else [Math(f"{symbol} = {_value(value)}")]
        found += [", ", *shown]
    return found[1:]


def counterexample(witness: Values | None, failure: Failure | None, whole: Term) -> list[Prose]:
    fixed, rows = split_space(witness or {})
    outcomes = [", and " if fixed else "", *_values(rows), ", outcome by outcome"] if rows else []
    found = [["At " if fixed else "With ", *_values(fixed), *outcomes, ":"]] if witness else []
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


def _grounds(step: FormalStep, earlier: dict[Term, int]) -> Prose:
    """What the kernel's proof of the step relied on."""
    steps, others = set(), {}
    for ground, lemma in step.grounds.items():
        if ground in earlier:
            steps.add(earlier[ground])
        elif ground in step.hypotheses:
            others["the hypotheses"] = 0
        elif lemma:
            others[Label(lemma)] = 1
        else:
            others["the case at hand" if ground in step.guards else "the steps above"] = 1
    named = sorted(others, key=others.__getitem__)
    if steps and "the steps above" not in others:
        named.append(f"step{'s' * (len(steps) > 1)} {', '.join(map(str, sorted(steps)))}")
    if len(named) > 3:
        return ["from the facts above"]
    if len(named) > 1:
        return ["from ", *joined(named[:-1]), " and ", named[-1]]
    return ["from ", *named] if named else ["needs no hypothesis"]


def _row(step: StepResult, number: int, formula: str, earlier: dict[Term, int]) -> Row:
    terms = formal(step)
    reasons = {
        "refuted": "false at the point below" if step.witness else "false",
        "undefined": "a term has no value",
        "tested": f"not proved; held at {count(step.samples, 'point')}",
        "cited": "taken from the literature",
    }
    reason = reasons.get(step.verdict, "" if step.note else "neither proved nor refuted")
    parts = [_grounds(terms, earlier) if step.verdict == "proved" else [reason], [step.note]]
    if terms.caption is not None:
        purpose = terms.caption.removesuffix(f": {show(terms.formula)}")
        # Of a call such as `diff` the result says more than the conditions under which it is right.
        formula = formula if purpose != terms.caption or step.witness is not None else ""
        parts.insert(0, [purpose])
    failure = counterexample(step.witness, step.failure, terms.formula)
    grounds = [words for part in parts if any(part) for words in ("; ", *part)][1:]
    return Row(number, step.verdict, formula, grounds, failure, [*map(sentence, hints(step))], _source(step))


def _source(step: StepResult) -> str:
    return f"{step.line}: {step.printed.source}" if step.printed else ""


def calculations(steps: Sequence[StepResult]) -> list[Calculation]:
    found: list[Calculation] = []
    earlier: dict[Term, int] = {}
    before: Prose = []
    numbers = itertools.count(1)
    for chain in chains(steps):
        if (unread := chain[0])._formal is None:
            row = Row(next(numbers), unread.verdict, "", [unread.note], [], [], _source(unread))
            found.append(Calculation(bool(before), [], "", [row]))
            continue
        block, is_chain = _block(formal(chain[0])), len(chain) > 1
        opening, before = [] if block == before else block or ["In general:"], block
        found.append(
            Calculation(
                bool(block), opening, Latex.current().show(left_side(chain[0]), SUM) if is_chain else "", []
            )
        )
        for step, number in zip(chain, numbers, strict=False):
            formula = formal(step).formula
            text = Latex.current().link(formula) if is_chain else latex(formula)
            found[-1].rows.append(_row(step, number, text, earlier))
            earlier.setdefault(formula, number)
    return found


def _block(step: FormalStep) -> Prose:
    """The arbitrary variables and the conditions under which a step stands."""
    around = openings(step)
    guards = [opening.guard for opening in around if opening.guard is not TRUE]
    local = [v for opening in around for v in opening.variables]
    if sorts := joined(map(Math, Latex.current(*local).declarations(local, *guards, step.formula))):
        return ["For each ", *sorts, *([", where ", *_listed(guards)] if guards else []), ":"]
    return ["Where ", *_listed(guards), ":"] if guards else []


def merged(parts: Sequence[Calculation]) -> list[Calculation]:
    """Single steps that follow each other share one display."""
    found: list[Calculation] = []
    for part in parts:
        if found and not (part.opening or part.left or found[-1].left):
            found[-1] = replace(found[-1], rows=[*found[-1].rows, *part.rows])
        else:
            found.append(part)
    return found


def status(lemma: LemmaResult) -> str:
    declared = lemma.ok and not lemma.erratum and lemma.verdict not in ("proved", "cited")
    return erratum_kind(lemma) + lemma.verdict + ", as declared" * declared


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


def _repaired(repair: LemmaResult, explained: list[Prose]) -> Prose:
    """Its statement, with those of its names that the erratum has not explained."""
    if repair._formal is None:
        return []
    claim = repair._formal.statement
    new = joined((entry[0] for entry in notation(claim) if entry not in explained), "; ")
    cited = [f" Rests on {source.rstrip('.')}." for source in repair.cites]
    return [*statement(claim), *([" Here ", *new, "."] if new else []), *cited]


def section(lemma: LemmaResult) -> Section:
    terms = lemma._formal
    if terms is None or (lemma.verdict == "error" and not lemma.steps):
        return Section(lemma, status(lemma), [], [], [], notes=list(_notes(lemma)))
    read = (step._formal for step in lemma.steps if step._formal)
    written = (part for step in read for part in (*step.guards, step.formula))
    explained = notation(terms.statement, *written)
    with naming(names_of(terms.statement)):
        return Section(
            lemma,
            status(lemma),
            statement(terms.statement),
            explained,
            calculations(lemma.steps),
            terms.uses,
            terms.repair,
            _repaired(terms.repair, explained) if terms.repair else [],
            list(_notes(lemma)),
        )


def without_repeats(sections: Iterable[Section]) -> Iterator[Section]:
    """For reading in order: a name is explained again only if its meaning has changed."""
    meanings: dict[str, list[Prose]] = {}
    for part in sections:
        entries: dict[str, list[Prose]] = {}
        for prose in part.notation:
            entries.setdefault(re.split(r" = |\(|\\left|\\Long", prose[0])[0].strip(), []).append(prose)
        part.notation = [prose for name, own in entries.items() if meanings.get(name) != own for prose in own]
        meanings |= entries
        yield part

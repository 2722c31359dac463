"""Turns a document into a script to carry on from."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath

from .document import Declaration, Display, Document, Inline, Passage
from .formulas import Reading, Vocabulary
from .planning.planner import Plans
from .planning.plans import Calculation, Omitted, Plan
from .planning.scripting import script
from .reading.syntax import Unread
from .tokens import Tokens, spell

MAX_CONTEXT = 80  # formulas before a proof, from which its sorts are inferred


def draft(document: Document) -> str | None:
    """None if it has nothing to check."""
    plans = Plans(document)
    made = [
        plans.of(passage) if passage.declared else _inferred(plans, passage) for passage in plans.passages
    ]
    return script(made, plans.names, PurePath(document.file).name) if made else None


def _context(plans: Plans, passage: Passage) -> list[Display | Inline]:
    """What is in sight at its end, the nearest first."""
    end = plans.positions[passage.displays[-1]]
    items = reversed(plans.document.items[max(end - 4 * MAX_CONTEXT, 0) : end])
    seen = (
        item for item in items if item.block is None or (passage.block and passage.block.within(item.block))
    )
    return [item for item in seen if not isinstance(item, Declaration)][:MAX_CONTEXT]


def _formulas(item: Display | Inline) -> list[Tokens]:
    return [link.tokens for link in item.links] if isinstance(item, Display) else [item.tokens]


def _inferred(plans: Plans, passage: Passage) -> Plan:
    plan = Plan(passage.name, passage.label, passage.place, is_declared=False)
    context = _context(plans, passage) if passage.displays else []
    formulas = [tokens for item in (*passage.displays, *context) for tokens in _formulas(item)]
    vocabulary = Vocabulary(formulas, plans.names)
    readings: list[Reading] = []
    for chain in (chain for display in passage.displays for chain in display.chains):
        plan.steps.append(calculation := Calculation([]))
        for link in (link for link in chain.links if not (link.skipped or link.premise)):
            try:
                if link.fault:
                    raise Unread(link.fault)
                readings.append(reading := vocabulary.read(link.tokens))
            except Unread as error:
                plan.steps += [
                    Omitted(link.place, spell(link.tokens), error.message),
                    calculation := Calculation([]),
                ]
                continue
            if link.relation.text in (r"\coloneqq", r"\eqqcolon"):
                plan.hypotheses.append(reading.text)
            elif reading.text != "True":
                calculation.links.append((link.place, reading.text))
            plan.remarks += [f"{link.place.line}: it is stated {spell(link.condition)}"] * bool(
                link.condition
            )
    plan.steps = [step for step in plan.steps if not isinstance(step, Calculation) or step.links]
    plan.sorts = {name: sort for reading in readings for name, sort in reading.sorts.items()}
    sizes = [fact for reading in readings for fact in reading.facts]
    plan.hypotheses = [*dict.fromkeys([*sizes, *_signs(vocabulary, context, plan.sorts), *plan.hypotheses])]
    atoms = (f"{name} stands for {text}" for reading in readings for name, text in reading.atoms.items())
    plan.remarks = [
        "The sorts and hypotheses are inferred from the text.",
        *dict.fromkeys([*atoms, *plan.remarks]),
    ]
    return plan


def _signs(vocabulary: Vocabulary, context: list[Display | Inline], sorts: dict[str, str]) -> Iterator[str]:
    """For each number, the nearest inline formula that bounds it by numerals."""
    pending = {name for name, sort in sorts.items() if sort in ("real", "int")}
    for item in (item for item in context if isinstance(item, Inline)):
        with suppress(Unread):
            reading = vocabulary.read(item.tokens)
            if len(reading.sorts) == 1 and pending & reading.sorts.keys() and {"<", ">"} & {*reading.text}:
                pending -= reading.sorts.keys()
                yield reading.text

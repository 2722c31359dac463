"""What every format says of a document's links: their sources, readings and the grounds of their verdicts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..judge.results import LINK_VERDICTS, Given, LemmaResult, Report, StepResult
from ..notation.spelling import pretty_name
from ..read.latex.sources import DOCUMENT_SUFFIXES

MEANINGS = {
    "proved": "The kernel proved it from the sorts alone, wherever both sides are defined.",
    "follows": "The kernel proved it from the listed formulas of the text, which are not vouched for.",
    "suspect": "It fails, or has no meaning, and the small edit that is shown mends it.",
    "open": "It was read and is none of the above, as is usual for a definition or a step resting on prose.",
    "unread": "The reader stopped at what is named.",
}


def undeclared(report: Report) -> list[LemmaResult]:
    return [lemma for lemma in report.lemmas if lemma.is_undeclared]


def is_printed(lemma: LemmaResult) -> bool:
    """Whether it is a document's proof."""
    return Path(lemma.file).suffix.lower() in DOCUMENT_SUFFIXES or any(step.printed for step in lemma.steps)


def reservations(lemma: LemmaResult) -> list[str]:
    """What a declared proof's verdict leaves out, such as its statement. It goes with the verdict."""
    return [lemma.description] if lemma.description and is_printed(lemma) else []


def tally(lemmas: Iterable[LemmaResult], *, zeros: bool = True) -> str:
    return tally_of((step.verdict for lemma in lemmas for step in lemma.steps), zeros=zeros)


def tally_of(verdicts: Iterable[str], *, zeros: bool = True) -> str:
    counts = Counter(verdicts)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in LINK_VERDICTS if zeros or counts[verdict])


def place_of(given: Given, step: StepResult) -> str:
    return f"line {given.line}" if given.file == step.file else f"{Path(given.file).name}:{given.line}"


def remarks(step: StepResult) -> Iterator[tuple[str, str]]:
    """Each with the words that lead to it."""
    printed = step.printed
    if printed is None:
        return
    if printed.edit:
        yield "edit", printed.edit
        yield "mended", printed.mended
    for given in printed.given:
        yield f"given {place_of(given, step)}", given.source
    if step.note:
        yield "note", step.note
    if step.witness:
        yield "fails at", ", ".join(f"{name} = {_plain(value)}" for name, value in step.witness.items())


def inferred(steps: Sequence[StepResult]) -> list[str]:
    """Each sort once, with all its names, and then the other facts."""
    names: dict[str, dict[str, None]] = {}
    facts: dict[str, None] = {}
    for text in (text for step in steps if step.printed for text in step.printed.inferred):
        if sorted_names := re.fullmatch(r"(\w+(?:, \w+)*): (.*)", text):
            names.setdefault(sorted_names[2], {}).update(dict.fromkeys(sorted_names[1].split(", ")))
        else:
            facts[text] = None
    known = {name for own in names.values() for name in own}

    def as_shown(text: str) -> str:
        """With the names of the readings. An atom's source stays as it is."""
        if atom := re.fullmatch(r"(\w+)( stands for .*)", text):
            return pretty_name(atom[1]) + atom[2]
        return re.sub(
            r"(?<!\\)\b\w+", lambda word: pretty_name(word[0]) if word[0] in known else word[0], text
        )

    return [*map(as_shown, (*(f"{', '.join(own)}: {sort}" for sort, own in names.items()), *facts))]


def _plain(value: object) -> str:
    return f"[{', '.join(map(_plain, value))}]" if isinstance(value, list) else str(value)

"""How a result stands to what its paper prints, and how much an erratum matters."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from os.path import dirname
from typing import NamedTuple

from ..judge.results import LemmaResult
from ..read.outline import SEVERITIES, FormKind
from .numbered import number_of

FORM_WORDS: dict[FormKind, str] = {
    "printed": "as printed",
    "inferred": "as inferred",
    "repaired": "as repaired",
    "weaker": "in a weaker form",
    "changed": "in a changed form",
}
SEVERITY_MEANINGS = {
    "error": "A statement is false, or its proof needs another argument.",
    "gap": "A step fails, and is mended where it stands.",
    "slip": "A typo, a constant or a boundary case.",
}


class Form(NamedTuple):
    kind: FormKind
    difference: str = ""  # from the printed statement, in one line

    @property
    def words(self) -> str:
        return FORM_WORDS[self.kind]

    @property
    def differs(self) -> bool:
        return self.kind not in ("printed", "inferred")


def _is_repaired_by(erratum: LemmaResult, lemma: LemmaResult) -> bool:
    if erratum.label in (lemma.label, f"{lemma.label}, as printed"):
        return True
    return erratum.repair == lemma.label and number_of(erratum) == number_of(lemma)


def errata_beside(lemma: LemmaResult, lemmas: Iterable[LemmaResult]) -> list[LemmaResult]:
    """Those of its own paper, since two papers may both have a Lemma 1."""
    return [other for other in lemmas if other.erratum and dirname(other.file) == dirname(lemma.file)]


def form_of(lemma: LemmaResult, paper: Iterable[LemmaResult]) -> Form:
    """As the lemma declares it. Otherwise an erratum of the same result shows it repaired, and says why."""
    if lemma.form:
        return Form(lemma.form, lemma.difference)
    for other in () if lemma.erratum else paper:
        if other.erratum and _is_repaired_by(other, lemma):
            reason = " ".join(other.description.partition("\n\n")[0].split())
            return Form("repaired", re.split(r"(?<=[a-z]{3}\.) (?=[A-Z])", reason)[0])
    return Form("inferred" if lemma.inferred else "printed")


def rank(erratum: LemmaResult) -> int:
    """The gravest first. One with no severity may be of any, so it stands before the slips."""
    return ("error", "gap", None, "slip").index(erratum.severity)


def severity_counts(lemmas: Iterable[LemmaResult]) -> dict[str, int]:
    counts = Counter(lemma.severity for lemma in lemmas if lemma.erratum)
    return {severity: counts[severity] for severity in SEVERITIES} | {"unrated": counts[None]}


def severity_words(lemmas: Iterable[LemmaResult]) -> str:
    """Such as "1 error, 2 slips". Empty if no erratum has a severity."""
    counts = severity_counts(lemmas)
    words = [f"{n} {kind}{'s' * (n > 1 and kind != 'unrated')}" for kind, n in counts.items() if n]
    return ", ".join(words) if any(counts[severity] for severity in SEVERITIES) else ""


def by_cause(lemmas: Sequence[LemmaResult]) -> list[list[LemmaResult]]:
    """The errata in groups that share a cause. The gravest come first, and of those the larger groups."""
    groups: dict[str | int, list[LemmaResult]] = {}
    for lemma in sorted((lemma for lemma in lemmas if lemma.erratum), key=rank):
        groups.setdefault(lemma.cause or id(lemma), []).append(lemma)
    for group in groups.values():  # the root of a cause affects the most
        group.sort(key=lambda lemma: (rank(lemma), -len(lemma.affects)))
    return sorted(groups.values(), key=lambda group: (rank(group[0]), -len(group)))

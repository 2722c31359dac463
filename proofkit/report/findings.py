"""What a referee asks first: whether a paper's theorems stand, and which errors change a result."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from ..judge.results import LemmaResult, Report
from .dependencies import is_whole, uses_of, with_grounds
from .document import status
from .errata import Erratum, errata_of
from .numbered import number_of
from .papers import Paper
from .printed import is_printed
from .terminal import count

FEW = 8  # more unmarked results than this would not be a summary

_STEP_FAULTS = {
    "refuted": "step {} is false",
    "undefined": "a term in step {} has no value",
    "unknown": "step {} is neither proved nor refuted",
    "tested": "step {} is only tested",
}
_LEMMA_FAULTS = {"vacuous": "its hypotheses contradict each other", "error": "it could not be read"}


def obstacles(lemma: LemmaResult) -> list[LemmaResult]:
    """The lemmas below it at which its proof stops."""
    unproved = [used for used in with_grounds([lemma])[1:] if used.verdict not in ("proved", "cited")]
    return [
        used
        for used in unproved
        if used.verdict != "unknown" or all(other.verdict in ("proved", "cited") for other in uses_of(used))
    ]


def fault(lemma: LemmaResult) -> str:
    """Why it is not proved, unless only other lemmas are to blame."""
    if lemma.verdict in _LEMMA_FAULTS:
        return _LEMMA_FAULTS[lemma.verdict]
    if lemma.unfinished:
        return "its check did not finish"
    if lemma.verdict in ("proved", "cited") or (lemma.verdict == "unknown" and obstacles(lemma)):
        return ""
    steps = [number for number, step in enumerate(lemma.steps, start=1) if step.verdict == lemma.verdict]
    return _STEP_FAULTS[lemma.verdict].format(steps[0]) if steps else ""


def _inferred(results: list[LemmaResult]) -> str:
    inferred = sum(lemma.inferred for lemma in results)
    if inferred == len(results):
        return "Its statement is inferred." if inferred == 1 else "Their statements are inferred."
    return f"{count(inferred, 'statement')} {'is' if inferred == 1 else 'are'} inferred." * bool(inferred)


@dataclass
class Findings:
    paper: Paper
    report: Report

    @cached_property
    def _leading(self) -> tuple[str, list[LemmaResult]]:
        """The results to open with, and what to call one of them."""
        if marked := self.paper.main_results:
            return "main theorem", marked
        if all(map(is_printed, self.paper.lemmas)):  # its other proofs may have no declarations
            return "declared proof", self.paper.lemmas if len(self.paper.lemmas) <= FEW else []
        sound = [lemma for lemma in self.paper.lemmas if not lemma.erratum]
        if theorems := [lemma for lemma in sound if lemma.label.startswith("Theorem") and is_whole(lemma)]:
            return "theorem", theorems
        used = {id(used) for lemma in sound for used in uses_of(lemma)}
        last = [lemma for lemma in sound if id(lemma) not in used and lemma.verdict != "cited"]
        return "final result", last if len(last) <= FEW else []

    @property
    def results(self) -> list[LemmaResult]:
        return self._leading[1]

    @property
    def unsettled(self) -> list[LemmaResult]:
        """The other lemmas that are not proved, apart from errata that are as declared."""
        shown = set(map(id, self.results))
        return [
            lemma
            for lemma in self.paper.lemmas
            if id(lemma) not in shown
            and not (lemma.ok and (lemma.erratum or lemma.verdict in ("proved", "cited")))
        ]

    @property
    def headline(self) -> str:
        noun, results = self._leading
        if not results:
            noun = noun if noun == "declared proof" else "lemma"
            results = [lemma for lemma in self.paper.lemmas if not lemma.erratum]
        if not results:
            return ""
        proved = [lemma for lemma in results if lemma.verdict == "proved"]
        if len(results) == 1:
            words = f"The {noun} is {'proved' if proved else 'not proved'}"
        elif len(proved) == len(results):
            words = f"{'Both' if len(results) == 2 else f'All {len(results)}'} {noun}s are proved"
        else:
            words = f"{len(proved) or 'None'} of the {count(len(results), noun)} "
            words += f"{'are' if len(proved) > 1 else 'is'} proved"
        forms = Counter(form.words for form in map(self.paper.form, proved) if form.differs)
        differences = [f"{n} {kind}" if len(results) > 1 else kind for kind, n in forms.items()]
        cited = sum(lemma.verdict == "cited" for lemma in results)
        differences += [f"and {cited} cited"] * bool(cited and len(results) > 1)
        return f"{', '.join([words, *differences])}. {_inferred(results)}".strip()

    def standing(self, lemma: LemmaResult) -> str:
        """Only a script that marks its main theorems has said that they are a paper's."""
        if lemma.main and lemma.verdict == "proved":
            return f"{status(lemma)}, {self.paper.form(lemma).words}"
        return self.paper.standing(lemma)

    @cached_property
    def causes(self) -> list[list[Erratum]]:
        found = {id(erratum.lemma): erratum for erratum in errata_of(self.paper, self.report)}
        return [[found[id(lemma)] for lemma in group] for group in self.paper.causes]

    def causes_of(self, severity: str | None) -> list[list[Erratum]]:
        """A group goes by its gravest erratum."""
        return [group for group in self.causes if group[0].lemma.severity == severity]

    def reached(self, group: list[Erratum]) -> list[LemmaResult]:
        """The leading results that these errata lie in or lead to."""
        below = {id(found.lemma) for erratum in group for found in erratum.downstream}
        numbers = {number_of(erratum.lemma) for erratum in group}
        return [lemma for lemma in self.results if id(lemma) in below or lemma.label in numbers]

    def whole_of(self, erratum: LemmaResult) -> LemmaResult | None:
        """The lemma that states the result in which it lies."""
        stating = (lemma for lemma in self.paper.lemmas if number_of(lemma) == number_of(erratum))
        wholes = [lemma for lemma in stating if is_whole(lemma) and lemma is not erratum]
        return min(wholes, key=lambda lemma: lemma.erratum, default=None)

    def errata_in(self, lemma: LemmaResult) -> list[LemmaResult]:
        """Those that lie in this result, or that it repairs."""
        return [
            erratum
            for erratum in self.paper.errata
            if number_of(erratum) == lemma.label or (erratum._formal and erratum._formal.repair is lemma)
        ]

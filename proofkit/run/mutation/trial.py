"""Checks the mutants of a lemma that is proved."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, cast

from ...errors import InternalError
from ...script.outline import Outline
from ...script.tracer import Library
from ..checker import Checker
from ..lemmas import LemmaCheck
from ..results import LemmaResult
from ..schedule import in_order
from ..settle import Question, settle
from ..steps import Checked
from ..workers import Worker
from .edits import Edit, edits_of
from .survivors import holds_throughout, hunt_counterexample, says_less

Fate = Literal["passes", "weaker", "refuted", "unproved", "vacuous", "unreadable", "internal error"]
_FATES: dict[str, Fate] = {
    "proved": "passes",
    "refuted": "refuted",
    "undefined": "refuted",
    "vacuous": "vacuous",
    "error": "internal error",
}


@dataclass(frozen=True)
class Mutant:
    edit: Edit
    fate: Fate
    note: str = ""


@dataclass
class _UntilFailure:
    """A worker that takes no further job once a step is not proved, since the mutant cannot pass then."""

    worker: Worker
    proved: list[Question] = field(default_factory=list)
    has_failed: bool = False
    cut_short: bool = False

    def run(self, seconds: float, job: Callable[..., Iterator[Any]], *args: Any) -> Any:
        if self.has_failed:
            return None
        if job is not settle:
            return self.worker.run(seconds, job, *args)
        outcome = self.worker.run(seconds, settle, args[0])
        self.has_failed = outcome is None or outcome.theorem is None
        self.proved.append(args[0])
        return outcome


@dataclass
class Trial:
    checker: Checker  # it has checked the lemmas as they are written
    sample: int | None
    seed: int
    library: Library = field(default_factory=Library)

    def edits(self, lemma: LemmaResult) -> list[Edit]:
        """A lemma's sample does not depend on which others are checked."""
        assert lemma._formal is not None
        edits = edits_of(lemma._formal.outline.lemma)
        if self.sample is None or self.sample >= len(edits):
            return edits
        chosen = random.Random(f"{self.seed} {lemma.name}").sample(range(len(edits)), self.sample)
        return [edits[position] for position in sorted(chosen)]

    def mutants(self, lemma: LemmaResult) -> Iterator[Mutant]:
        assert lemma._formal is not None
        original, seconds = lemma._formal.outline, self.checker.seconds
        known = {o.lemma: self.checker.remembered[o.fingerprint] for o in Outline.closure([original])}
        entries = dict.fromkeys(known[original.lemma].entries)  # an unchanged step is only replayed
        edits = {self.library.outline(edit.applied_to(original.lemma)): edit for edit in self.edits(lemma)}
        found: dict[Outline, Mutant] = {}

        def check(outline: Outline, others: dict[Outline, Checked], worker: Worker) -> Checked:
            if outline not in edits:
                return known[outline.lemma]
            worker.begin(list(entries), False, True)
            watched = _UntilFailure(worker)
            checked = LemmaCheck(outline, others, cast(Worker, watched), seconds, lambda: None).run()
            entries.update(dict.fromkeys(worker.used))
            fate = "unreadable" if outline.error else _FATES.get(checked.result.verdict, "unproved")
            mutant = Mutant(edits[outline], fate, checked.result.notes[0] if fate == "internal error" else "")
            if fate == "passes":
                mutant = self._examined(mutant, lemma, outline, watched)
            found[outline] = mutant
            return checked

        for outline, _ in in_order(list(edits), self.checker.team, check):
            yield found[outline]

    def _examined(
        self, mutant: Mutant, lemma: LemmaResult, outline: Outline, watched: _UntilFailure
    ) -> Mutant:
        """Hunts for a counterexample to the conclusion, and to each step that the original lacks."""
        assert lemma._formal is not None
        worker, seconds = watched.worker, self.checker.seconds
        old = {step._formal.formula for step in lemma.steps if step._formal} - set(outline.statement)
        condition = says_less(lemma._formal.outline, outline)
        try:
            for question in watched.proved:
                if question.claim not in old:
                    worker.run(seconds, hunt_counterexample, question)
            points = watched.proved[-1].points if watched.proved else ()
            if condition is not None and worker.run(seconds, holds_throughout, condition, points):
                return replace(mutant, fate="weaker")
        except InternalError as error:
            return replace(mutant, fate="internal error", note=f"internal error, please report it:\n{error}")
        return mutant

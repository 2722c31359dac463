"""Checks the mutants of a lemma that is proved."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, cast

from ..errors import InternalError
from ..judge.lemmas import LemmaCheck
from ..judge.results import LemmaResult
from ..judge.steps import Checked
from ..read.outline import Outline
from ..read.script.declarations import Lemma
from ..read.script.suggest import Ask
from ..read.script.uses import Library
from ..run.checker import Checker
from ..run.importing import imported
from ..run.schedule import Schedule
from ..settle.claims import Question, settle
from ..settle.hypotheses import find_instances
from ..settle.turns import Memory, Turns
from ..settle.workers import Worker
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

    worker: Turns
    had_instance: bool  # the original had; a mutant without one is not worth a long search
    proved: list[Question] = field(default_factory=list)
    has_failed: bool = False
    stopped: str = ""
    lost: bool = False
    loss: str = ""  # of any job so far

    def run(self, seconds: float, job: Callable[..., Iterator[Any]], *args: Any) -> Any:
        self.stopped, self.lost = "", False
        if self.has_failed:
            return None
        if job is find_instances and self.had_instance:
            found = self.pass_on(seconds, job, *args, 0)
            self.worker.is_quick = not (found and (found.points or found.example))
            return found
        if job is not settle:
            return self.pass_on(seconds, job, *args)
        outcome = self.pass_on(seconds, settle, replace(args[0], advise=False, is_suspect=True), *args[1:])
        if outcome and outcome.theorem:
            self.proved.append(args[0])
        else:  # a cited step comes with no facts, and needs no theorem
            self.has_failed = bool(args[0].fact_sets or (outcome and outcome.counterexample))
        return outcome

    def pass_on(self, seconds: float, job: Callable[..., Iterator[Any]], *args: Any) -> Any:
        found = self.worker.run(seconds, job, *args)
        self.stopped, self.lost = self.worker.stopped, self.worker.lost
        self.loss = self.stopped if self.lost else self.loss
        return found


@dataclass(frozen=True)
class Family:
    lemma: LemmaResult
    original: Outline
    mutants: dict[Outline, Edit]


def _sampled(lemma: Lemma, sample: int | None, seed: int) -> list[Edit]:
    """A lemma's sample does not depend on which others are checked."""
    edits = edits_of(lemma)
    if sample is None or sample >= len(edits):
        return edits
    chosen = random.Random(f"{seed} {lemma.name}").sample(range(len(edits)), sample)
    return [edits[position] for position in sorted(chosen)]


def families(lemmas: Sequence[LemmaResult], sample: int | None, seed: int, ask: Ask) -> Iterator[Family]:
    """The mutants are read a script at a time, since reading needs the script's imports in place."""
    for file, results in groupby(lemmas, key=lambda lemma: lemma.file):
        library, found = Library(ask), []
        with imported(Path(file)) as declared:
            for result in results:
                place = (result.name, result.label, result.line)
                for lemma in (lemma for lemma in declared if (lemma.name, lemma.label, lemma.line) == place):
                    edits = {library.outline(e.applied_to(lemma)): e for e in _sampled(lemma, sample, seed)}
                    found.append(Family(result, library.outline(lemma), edits))
        yield from found


def fates(family: Family, checker: Checker) -> Iterator[Mutant]:
    """The checker remembers the lemmas as they are written."""
    known = dict(checker.results(Outline.closure([family.original])))
    entries = dict.fromkeys(known[family.original].entries)  # under other hypotheses, a step is only replayed
    memory: Memory = {}  # and under the same, it is not checked again
    found: dict[Outline, Mutant] = {}

    def check(outline: Outline, others: Mapping[Outline, Checked], worker: Worker) -> Checked:
        if outline in known:
            return known[outline]
        turns = Turns(list(entries), keeping=True, is_quick=False, memory=memory)
        turns.begin(worker)
        watched, edit = _UntilFailure(turns, family.lemma.example is not None), family.mutants[outline]
        checked = LemmaCheck(outline, others, cast(Worker, watched), checker.seconds, lambda: None).run()
        entries.update(dict.fromkeys(turns.used))
        fate = "unreadable" if outline.error else _FATES.get(checked.result.verdict, "unproved")
        note = checked.result.notes[0] if fate == "internal error" else ""
        if fate == "passes" and checked.result.lacks_instance and not family.lemma.lacks_instance:
            note = "no instance found: its hypotheses may be impossible to meet"
        try:
            if fate == "passes":
                fate = _examined(family, outline, checked, watched, checker.seconds)
        except InternalError as error:
            fate, note = "internal error", f"internal error, please report it:\n{error}"
        found[outline] = (
            Mutant(edit, "internal error", watched.loss) if watched.loss else Mutant(edit, fate, note)
        )
        return checked

    with Schedule(checker.team, check) as schedule:
        for outline, _ in schedule.results(list(family.mutants)):
            yield found[outline]


def _examined(
    family: Family, mutant: Outline, checked: Checked, watched: _UntilFailure, seconds: float
) -> Fate:
    """Hunts for a counterexample to the conclusion, and to each step that the original lacks."""
    old = {step._formal.formula for step in family.lemma.steps if step._formal}
    old -= {fact.formula for fact in checked.conclusion}
    for question in watched.proved:
        if question.claim not in old:
            watched.pass_on(seconds, hunt_counterexample, question)
    condition = says_less(family.original, mutant)
    points = watched.proved[-1].points if watched.proved else ()
    is_weaker = condition is not None and watched.pass_on(seconds, holds_throughout, condition, points)
    return "weaker" if is_weaker else "passes"

"""One or more checks on a team of workers, with the locks and with what earlier checks found."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast

from ..errors import InputError
from ..judge.lemmas import LemmaCheck
from ..judge.results import LemmaResult, Regression, Report
from ..judge.steps import Checked
from ..lock.files import SUFFIX, Entry
from ..read.latex.document import Document, Passage
from ..read.latex.tokens import Place
from ..read.outline import Heading, Outline
from ..read.script.suggest import Ask
from ..referee.links import Finding
from ..referee.proofs import judge_proofs
from ..settle.sympy_jobs import asking
from ..settle.turns import Turns
from ..settle.workers import Worker
from . import bundled
from .discover import Discovery, Target, discover, paths_among
from .locking import Locking
from .schedule import Schedule
from .store import Store, lock_of

PATIENCE = 1.5  # seconds that a check may take before first verdicts are worth showing


def _is_selected(lemma: Heading | Passage, labels: Sequence[str]) -> bool:
    return not labels or any(
        text in (lemma.name, lemma.label) or lemma.label.startswith(f"{text},") for text in labels
    )


@dataclass
class Checker:
    team: Sequence[Worker]
    seconds: float
    locked: bool = False  # replay the locks, and search for nothing
    fresh: bool = False  # ignore the locks
    locking: bool = False  # write them
    require_instances: bool = False
    labels: Sequence[str] = ()
    at: Sequence[Place] = ()  # of the displays that alone are checked
    on_result: Callable[[LemmaResult, int], None] = lambda result, total: None
    on_first_look: Callable[[LemmaResult], None] = lambda result: None  # while its final result is held up
    on_step: Callable[[str, int], None] = lambda label, total: None
    store: Store = field(default_factory=Store)
    # By the lemma's fingerprint: what else its result depends on, and that result.
    remembered: dict[bytes, tuple[object, Checked]] = field(default_factory=dict)
    findings: dict[bytes, list[Finding]] = field(default_factory=dict)  # of displays with no declarations
    used_files: set[Path] = field(default_factory=set)  # the sources and locks behind the checks so far

    @property
    def ask(self) -> Ask:
        return asking(self.team[0], self.seconds)

    def check(self, targets: Sequence[Target]) -> Report:
        start, self.store = time.monotonic(), Store()
        for path in paths_among(targets) if self.locking and bundled.IS_INSTALLED else ():
            if path.resolve().is_relative_to(bundled.PACKAGE):
                return Report(errors=[InputError("the installed proofs are locked already", str(path))])
        self.remembered = {key: old for key, old in self.remembered.items() if not old[1].result.unfinished}
        run = _Run(self)
        with run.schedule:
            # Which locks a fresh lock rests on is known only when every script has been read.
            on_read = (lambda outlines: None) if self.fresh and self.locking else run.add
            found = discover(targets, self.ask, on_read, self.at)
            report = self._report(found, run)
        total = len(report.lemmas) + len(found.documents.undeclared)
        for result in self.undeclared_results(found.documents.undeclared, total):
            report.lemmas.append(result)
            self.on_result(result, total)
        report.seconds = time.monotonic() - start
        return report

    def undeclared_results(
        self, proofs: Sequence[tuple[Document, Passage]], total: int
    ) -> Iterator[LemmaResult]:
        """Such proofs have no lock, so `lock` passes over them."""
        chosen = [pair for pair in proofs if _is_selected(pair[1], self.labels) and not self.locking]
        return judge_proofs(
            chosen, self.team, self.seconds, self.findings, lambda passage: self.on_step(passage.label, total)
        )

    def _report(self, found: Discovery, run: _Run) -> Report:
        self._note_files(found)
        report = Report(errors=[*found.errors, *self._absences(found)], skipped=found.skipped)
        found.documents.note_omissions(report)
        report.locked, report.require_instances = self.locked, self.require_instances
        if not self.fresh and not report.errors and not (self.labels or self.at):
            lemmas = [outline.lemma for outline in found.outlines]
            report.regressions += [
                Regression(record.label, str(path), None, "the locked lemma disappeared")
                for path, record in self.store.vanished(found.locks, lemmas, found.sources)
            ]
        locking = Locking(found, self.store, report, self.fresh) if self.locking else None
        selected = run.add(found.outlines)
        for outline, checked in run.results(selected):
            report.lemmas.append(found.documents.with_sources(outline, checked.result))
            report.regressions += [] if self.at else self.regressions(outline, checked.result)
            self.on_result(report.lemmas[-1], len(selected) + len(found.documents.undeclared))
            if locking:
                locking.add(outline, run.schedule.final)
        own = set() if self.fresh else {lock_of(outline.lemma) for outline in selected}.union(found.locks)
        report.errors += [error for path, error in self.store.errors.items() if path in own]
        if locking:
            locking.finish()
        return report

    def _note_files(self, found: Discovery) -> None:
        self.used_files.update(found.loaded, (Path(error.file) for error in found.errors if error.file))
        self.used_files.update(found.documents.files)
        self.used_files.update(lock_of(outline.lemma) for outline in Outline.closure(found.outlines))

    def _absences(self, found: Discovery) -> Iterator[InputError]:
        """What was asked for and is not there."""
        for path in found.empty:
            has_lock = any(lock.is_relative_to(path.resolve()) for lock in found.locks)
            has_lock |= path.resolve().with_suffix(SUFFIX) in found.locks
            if not (has_lock and (self.locking or self.locked)):  # or else its lemmas moved, or disappeared
                yield InputError(f"no lemmas were found in {path}")
        proofs = [passage for _, passage in found.documents.undeclared]
        if not (found.outlines or found.errors or found.empty or (proofs and not self.locking)):
            yield InputError("only a declared proof has a lock" if proofs else "there are no lemmas to check")
        headings: list[Heading | Passage] = [*proofs, *(outline.lemma for outline in found.outlines)]
        for text in self.labels:
            if not any(_is_selected(heading, [text]) for heading in headings):
                yield InputError(f"no lemma has the label or name `{text}`")

    def results(self, outlines: Sequence[Outline]) -> Iterator[tuple[Outline, Checked]]:
        run = _Run(self)
        run.prepare(outlines)
        with run.schedule:
            yield from run.results(outlines)

    def regressions(self, outline: Outline, result: LemmaResult) -> list[Regression]:
        if self.fresh:
            return []
        found = list(self.store.regressions(outline, result))
        if self.locked and not self.store.records(outline):
            found.append("it is not in the lock; run `proofkit lock`")
        return [Regression(result.label, result.file, result.line, text) for text in found]


class _Run:
    """The lemmas of one check, from their reading to their final results."""

    def __init__(self, checker: Checker) -> None:
        self.checker, self.schedule = checker, Schedule(checker.team, self._check)
        self.remembered = dict(checker.remembered)  # without what only this run's timing would supply
        self.entries: dict[Outline, list[Entry]] = {}
        self.folders: dict[Path, None] = {}
        self.turns: dict[Outline, Turns] = {}
        self.asked: set[Outline] = set()
        self.start = time.monotonic()

    def add(self, outlines: Sequence[Outline]) -> list[Outline]:
        """Starts on those that are selected, and gives them."""
        selected = [outline for outline in outlines if _is_selected(outline.lemma, self.checker.labels)]
        self.prepare(selected)
        self.schedule.add(selected)
        return selected

    def prepare(self, outlines: Sequence[Outline]) -> None:
        """A fresh lock still rests on the locks of other scripts, since it does not replace those."""
        checker, new = self.checker, [o for o in Outline.closure(outlines) if o not in self.entries]
        self.asked.update(outlines)
        if not checker.fresh:
            self.folders |= dict.fromkeys(lock_of(outline.lemma).parent for outline in new)
        for outline in new:
            is_stored = not checker.fresh or (checker.locking and outline not in self.asked)
            self.entries[outline] = checker.store.entries(outline, self.folders) if is_stored else []

    def results(self, outlines: Sequence[Outline]) -> Iterator[tuple[Outline, Checked]]:
        unshown = dict.fromkeys(outlines)

        def show_first_looks() -> None:
            if time.monotonic() > self.start + PATIENCE and not self.checker.locked:
                for outline in [outline for outline in unshown if outline in self.schedule.first]:
                    del unshown[outline]
                    latest = self.schedule.final.get(outline) or self.schedule.first[outline]
                    self.checker.on_first_look(latest.result)

        for outline, checked in self.schedule.results(outlines, show_first_looks):
            unshown.pop(outline, None)
            yield outline, checked

    def _check(self, outline: Outline, others: Mapping[Outline, Checked], worker: Worker) -> Checked:
        checker, needs = self.checker, [others[needed] for needed in outline.needs]
        verdicts = [(other.result.verdict, other.result.ok, other.is_final) for other in needs]
        grounds = (self.entries[outline] if checker.locked else None, verdicts)
        is_first = outline not in self.turns
        if is_first and (old := self.remembered.get(outline.fingerprint)) and old[0] == grounds:
            return old[1].moved_to(outline)
        checked = self._look(outline, others, worker)
        checked.is_final = not checked.later and all(other.is_final for other in needs)
        if checked.is_final:
            self.turns.pop(outline, None)
            checker.remembered[outline.fingerprint] = grounds, checked
            self.remembered |= {outline.fingerprint: (grounds, checked)} if is_first else {}
        return checked

    def _look(self, outline: Outline, others: Mapping[Outline, Checked], worker: Worker) -> Checked:
        checker, entries = self.checker, self.entries[outline]

        def on_step() -> None:
            checker.on_step(outline.lemma.label, len(self.asked))

        if checker.locked:
            worker.begin(entries, True, checker.locking)
            checked = LemmaCheck(outline, others, worker, checker.seconds, on_step).run()
            return replace(checked, entries=worker.used)
        turns = self.turns.setdefault(outline, Turns(entries, checker.locking))
        turns.begin(worker)
        checked = LemmaCheck(outline, others, cast(Worker, turns), checker.seconds, on_step).run()
        checked.result.seconds += turns.saved
        return replace(checked, entries=turns.used, later=turns.later)

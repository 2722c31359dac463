"""One or more checks on a team of workers, with the locks and with what earlier checks found."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import InputError
from ..judge.lemmas import LemmaCheck
from ..judge.results import LemmaResult, Regression, Report
from ..judge.steps import Checked
from ..lock.files import SUFFIX, Entry
from ..read.outline import Heading, Outline
from ..read.script.suggest import Ask
from ..settle.sympy_jobs import asking
from ..settle.workers import Worker
from . import bundled
from .discover import Discovery, Target, discover, paths_among
from .locking import Locking
from .schedule import in_order
from .store import Store, lock_of


def _is_selected(lemma: Heading, labels: Sequence[str]) -> bool:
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
    on_result: Callable[[LemmaResult, int], None] = lambda result, total: None
    on_step: Callable[[str, int], None] = lambda label, total: None
    store: Store = field(default_factory=Store)
    # By the lemma's fingerprint: what else its result depends on, and that result.
    remembered: dict[bytes, tuple[object, Checked]] = field(default_factory=dict)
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
        found = discover(targets, self.ask)
        self._note_files(found)
        report = Report(errors=[*found.errors, *self._absences(found)], skipped=found.skipped)
        report.locked, report.require_instances = self.locked, self.require_instances
        if not self.fresh and not report.errors and not self.labels:
            lemmas = [outline.lemma for outline in found.outlines]
            report.regressions += [
                Regression(record.label, str(path), None, "the locked lemma disappeared")
                for path, record in self.store.vanished(found.locks, lemmas, found.sources)
            ]
        locking = Locking(found, self.store, report, self.fresh) if self.locking else None
        selected = [outline for outline in found.outlines if _is_selected(outline.lemma, self.labels)]
        everything: dict[Outline, Checked] = {}
        for outline, checked in self.results(selected, everything):
            report.lemmas.append(checked.result)
            report.regressions += self.regressions(outline, checked.result)
            self.on_result(checked.result, len(selected))
            if locking:
                locking.add(outline, everything)
        own = set() if self.fresh else {lock_of(outline.lemma) for outline in selected}.union(found.locks)
        report.errors += [error for path, error in self.store.errors.items() if path in own]
        if locking:
            locking.finish()
        report.seconds = time.monotonic() - start
        return report

    def _note_files(self, found: Discovery) -> None:
        self.used_files.update(found.loaded, (Path(error.file) for error in found.errors if error.file))
        self.used_files.update(lock_of(outline.lemma) for outline in Outline.closure(found.outlines))

    def _absences(self, found: Discovery) -> Iterator[InputError]:
        """What was asked for and is not there."""
        for path in found.empty:
            has_lock = any(lock.is_relative_to(path.resolve()) for lock in found.locks)
            has_lock |= path.resolve().with_suffix(SUFFIX) in found.locks
            if not (has_lock and (self.locking or self.locked)):  # or else its lemmas moved, or disappeared
                yield InputError(f"no lemmas were found in {path}")
        if not (found.outlines or found.errors or found.empty):
            yield InputError("there are no lemmas to check")
        for text in self.labels:
            if not any(_is_selected(outline.lemma, [text]) for outline in found.outlines):
                yield InputError(f"no lemma has the label or name `{text}`")

    def _entries(self, outlines: Sequence[Outline]) -> dict[Outline, list[Entry]]:
        """A fresh lock still rests on the locks of other scripts, since it does not replace those."""
        needed, asked = Outline.closure(outlines), set(outlines)
        if self.fresh:
            return {o: self.store.entries(o) if self.locking and o not in asked else [] for o in needed}
        folders = dict.fromkeys(lock_of(outline.lemma).parent for outline in needed)
        return {outline: self.store.entries(outline, folders) for outline in needed}

    def results(
        self, outlines: Sequence[Outline], everything: dict[Outline, Checked] | None = None
    ) -> Iterator[tuple[Outline, Checked]]:
        """`everything` receives them too, with those of the lemmas that they need."""

        def check(outline: Outline, others: dict[Outline, Checked], worker: Worker) -> Checked:
            needs = [(others[needed].result.verdict, others[needed].result.ok) for needed in outline.needs]
            grounds = (entries[outline] if self.locked else None, needs)
            if self.remembered.get(outline.fingerprint, (None,))[0] != grounds:
                worker.begin(entries[outline], self.locked, self.locking)
                step = lambda: self.on_step(outline.lemma.label, len(outlines))  # noqa: E731
                checked = LemmaCheck(outline, others, worker, self.seconds, step).run()
                self.remembered[outline.fingerprint] = grounds, replace(checked, entries=worker.used)
            return self.remembered[outline.fingerprint][1].moved_to(outline)

        entries = self._entries(outlines)
        return in_order(outlines, self.team, check, everything)

    def regressions(self, outline: Outline, result: LemmaResult) -> list[Regression]:
        if self.fresh:
            return []
        found = list(self.store.regressions(outline, result))
        if self.locked and not self.store.records(outline):
            found.append("it is not in the lock; run `proofkit lock`")
        return [Regression(result.label, result.file, result.line, text) for text in found]

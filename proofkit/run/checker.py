"""One or more checks on a team of workers, with the locks and with what earlier checks found."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import InputError
from ..judge.lemmas import LemmaCheck
from ..judge.results import LemmaResult, Regression, Report
from ..judge.steps import Checked
from ..lock.files import lock_path, write_lock
from ..read.outline import Heading, Outline
from ..read.script.declarations import Lemma
from ..read.script.uses import Library
from ..settle.workers import Worker
from . import bundled
from .discover import discover, locks_in
from .schedule import in_order
from .store import Store, record_of

Target = str | os.PathLike[str] | Lemma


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
    labels: Sequence[str] = ()
    on_result: Callable[[LemmaResult, int], None] = lambda result, total: None
    on_step: Callable[[str, int], None] = lambda label, total: None
    store: Store = field(default_factory=Store)
    remembered: dict[object, Checked] = field(default_factory=dict)  # by the lemma's fingerprint

    def check(self, targets: Sequence[Target]) -> Report:
        start, self.store = time.monotonic(), Store()
        paths = [bundled.located(Path(target)) for target in targets if not isinstance(target, Lemma)]
        for path in paths if self.locking and bundled.IS_INSTALLED else ():
            if path.resolve().is_relative_to(bundled.PACKAGE):
                return Report(errors=[InputError("the installed proofs are locked already", str(path))])
        outlines, errors = discover(paths) if paths else ([], [])
        library = Library()
        outlines += [library.outline(target) for target in targets if isinstance(target, Lemma)]
        locks = [lock for path in paths for lock in locks_in(path)]
        if not outlines and not errors and not (locks and (self.locking or self.locked)):
            errors.append(
                InputError(
                    f"no lemmas were found in {', '.join(map(str, paths))}"
                    if paths
                    else "there are no lemmas to check"
                )
            )
        errors += [
            InputError(f"no lemma has the label or name `{text}`")
            for text in self.labels
            if not any(_is_selected(outline.lemma, [text]) for outline in outlines)
        ]
        report = Report(errors=errors, locked=self.locked)
        selected = [outline for outline in outlines if _is_selected(outline.lemma, self.labels)]
        if not self.fresh and not errors and not self.labels:
            for path, record in self.store.vanished(locks, [outline.lemma for outline in outlines]):
                report.regressions.append(
                    Regression(record.label, str(path), None, "the locked lemma disappeared")
                )
        done: dict[str, list[tuple[Outline, Checked]]] = {}
        for position, (outline, checked) in enumerate(self.results(selected)):
            report.lemmas.append(checked.result)
            report.regressions += self.regressions(outline, checked.result)
            self.on_result(checked.result, len(selected))
            done.setdefault(outline.lemma.file, []).append((outline, checked))
            if self.locking and all(
                other.lemma.file != outline.lemma.file for other in selected[position + 1 : position + 2]
            ):
                self._write(lock_path(outline.lemma.file), done[outline.lemma.file], report)
        own = {lock_path(Path(file).absolute()) for file in done}.union(locks)
        report.errors += [error for path, error in self.store.errors.items() if path in own]
        if self.locking and report.exit_status == 0:
            for path in set(locks) - {lock_path(file) for file in done}:
                path.unlink(missing_ok=True)
                report.written.append(str(path))
        report.seconds = time.monotonic() - start
        return report

    def results(self, outlines: Sequence[Outline]) -> Iterator[tuple[Outline, Checked]]:
        def check(outline: Outline, others: dict[Outline, Checked], worker: Worker) -> Checked:
            if outline.fingerprint not in self.remembered:
                worker.begin(entries[outline], self.locked, self.locking)
                step = lambda: self.on_step(outline.lemma.label, len(outlines))  # noqa: E731
                checked = LemmaCheck(outline, others, worker, self.seconds, step).run()
                self.remembered[outline.fingerprint] = replace(checked, entries=worker.used)
            return self.remembered[outline.fingerprint].moved_to(outline)

        entries = {
            outline: []
            if self.fresh
            else [e for record in self.store.records(outline) for e in record.entries]
            for outline in Outline.closure(outlines)
        }
        return in_order(outlines, self.team, check)

    def regressions(self, outline: Outline, result: LemmaResult) -> list[Regression]:
        if self.fresh:
            return []
        found = list(self.store.regressions(outline, result))
        if self.locked and not self.store.records(outline):
            found.append("it is not in the lock; run `proofkit lock`")
        return [Regression(result.label, result.file, result.line, text) for text in found]

    def _write(self, path: Path, lemmas: Sequence[tuple[Outline, Checked]], report: Report) -> None:
        """A script that fails keeps the lock that it has, and so does one whose lock cannot be read."""
        if all(checked.result.ok for _, checked in lemmas) and path not in self.store.errors:
            try:
                if write_lock(path, [record_of(outline, c.result, c.entries) for outline, c in lemmas]):
                    report.written.append(str(path))
            except InputError as error:
                report.errors.append(error)

"""Brings locks up to date. A record leaves its lock only once it has another, or is known to be unwanted."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..judge.results import Report
from ..judge.steps import Checked
from ..lock.files import Record, write_lock
from ..read.outline import Outline
from .discover import Discovery
from .store import Store, guest_name, lock_of, record_of

EMPTIED = "its script has no lemmas any more; restore them, or delete this lock"


class Locking:
    def __init__(self, found: Discovery, store: Store, report: Report, fresh: bool) -> None:
        self.store, self.report, self.fresh = store, report, fresh
        self.lemmas: dict[Path, list[Outline]] = {path: [] for path in found.locks}
        for outline in found.outlines:
            self.lemmas.setdefault(lock_of(outline.lemma), []).append(outline)
        self.homes = {id(old): lock_of(o.lemma) for o in found.outlines for old in store.records(o)[:1]}
        gone = list(store.vanished(found.locks, [o.lemma for o in found.outlines], found.sources))
        for path, _ in gone if not report.errors else ():
            if not self.lemmas[path] and path.with_suffix(".py").exists():
                report.errors.append(InputError(EMPTIED, str(path)))
                break
        # After an error, a lemma that seems gone may be in a script that did not load.
        self.unwanted = set() if report.errors else {id(record) for _, record in gone}
        self.done: dict[Path, list[Record]] = {}

    def add(self, outline: Outline, checked: Mapping[Outline, Checked]) -> None:
        """Writes a script's lock after its last lemma, unless one fails or the lock cannot be read."""
        path = lock_of(outline.lemma)
        own = self.lemmas[path]
        if outline is not own[-1] or not all(checked[lemma].result.ok for lemma in own):
            return
        if self.fresh or path not in self.store.errors:
            records = [record_of(o, checked[o].result, checked[o].entries) for o in own]
            records += self._guests(own, checked)
            if self._write(path, [*records, *self._homeless(path)]):
                self.done[path] = records

    def finish(self) -> None:
        for path, records in self.done.items():
            self._write(path, [*records, *self._homeless(path)])
        for path, own in self.lemmas.items():
            if not (own or self.report.exit_status or path in self.store.errors or self._homeless(path)):
                path.unlink(missing_ok=True)
                self.report.written.append(str(path))

    def _guests(self, own: Sequence[Outline], checked: Mapping[Outline, Checked]) -> list[Record]:
        """The lemmas that these use, where their own locks neither suffice nor are being written."""
        return [
            replace(record_of(used, checked[used].result, entries), name=guest_name(used.lemma))
            for used in Outline.closure(own)
            if not self.lemmas.get(lock_of(used.lemma))
            if not set(entries := checked[used].entries) <= set(self.store.entries(used))
        ]

    def _homeless(self, path: Path) -> list[Record]:
        """The old records that belong to no lemma of this script, and must not be lost yet."""
        return [
            record
            for record in self.store.locks.get(path, ())
            if id(record) not in self.unwanted
            if (home := self.homes.get(id(record))) != path and home not in self.done
        ]

    def _write(self, path: Path, records: Sequence[Record]) -> bool:
        try:
            if write_lock(path, records) and str(path) not in self.report.written:
                self.report.written.append(str(path))
        except InputError as error:
            self.report.errors.append(error)
            return False
        return True

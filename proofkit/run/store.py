"""The locks of a project: finding a lemma's record, and naming what has got worse since."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from hashlib import blake2b
from pathlib import Path

from ..errors import InputError
from ..judge.results import LemmaResult
from ..lock.codec import plain
from ..lock.files import SUFFIX, Entry, Record, lock_path, read_lock
from ..notation.printer import naming, show
from ..read.naming import names_in
from ..read.outline import Heading, Outline
from ..terms.term import BINDERS, Term, make, substitute, var
from .declaring import Sources
from .survey import why_skipped

_STRENGTH = {"proved": 3, "cited": 2, "tested": 1}


@cache
def _digest(*formulas: Term) -> str:
    """Of the formulas as written, apart from notation and the names of bound variables."""
    done: dict[Term, Term] = {}

    def nameless(term: Term) -> Term:
        if term.height and term not in done:
            args = term.args
            if term.op in BINDERS:
                renamed = {args[0]: var("#", args[0].data.integer, args[0].data.shape, term.height)}
                args = tuple(substitute(arg, renamed) for arg in args)
            done[term] = make(term.op, tuple(map(nameless, args)), term.data)
        return done.get(term, term)

    return blake2b(
        b"".join(nameless(plain(formula)).digest for formula in formulas), digest_size=6
    ).hexdigest()


def lock_of(lemma: Heading) -> Path:
    return lock_path(Path(lemma.file).resolve())


def guest_name(lemma: Heading) -> str:
    """Its name in the lock of a script that uses it. No function's name has a dot."""
    return f"{Path(lemma.file).stem}.{lemma.name}"


def record_of(outline: Outline, result: LemmaResult, entries: Sequence[Entry]) -> Record:
    links = (link.formula for chain in outline.conclusion for link in chain.links)
    hypotheses = sorted({_digest(h) for h in outline.hypotheses})
    return Record(
        result.name,
        result.label,
        result.verdict,
        _digest(*links),
        hypotheses,
        result.cites,
        sorted(set(entries)),
    )


class Store:
    """Reads a folder's locks when a lemma in it first asks. A lemma may have moved between its scripts."""

    def __init__(self) -> None:
        self.locks: dict[Path, list[Record]] = {}
        self._guests: dict[tuple[Path, str], list[Entry]] = {}
        self.errors: dict[Path, InputError] = {}
        self._folders: dict[Path, dict[str, list[tuple[Path, Record]]]] = {}

    def open(self, folder: Path) -> dict[str, list[tuple[Path, Record]]]:
        """The folder's records, by name and by label."""
        if folder not in self._folders:
            index: dict[str, list[tuple[Path, Record]]] = {}
            for path in sorted(folder.glob(f"*{SUFFIX}")):
                try:
                    records = read_lock(path)
                except InputError as error:
                    self.errors[path] = error
                    continue
                self.locks[path] = [record for record in records if "." not in record.name]
                for guest in (record for record in records if "." in record.name):
                    self._guests.setdefault((folder, guest.name), []).extend(guest.entries)
                for record in self.locks[path]:
                    for key in {record.name, record.label}:
                        index.setdefault(key, []).append((path, record))
            self._folders[folder] = index
        return self._folders[folder]

    def records(self, outline: Outline) -> list[Record]:
        """Those that may be this lemma's, the likeliest first."""
        return self._records_of(outline.lemma)

    def entries(self, outline: Outline, hosts: Iterable[Path] = ()) -> list[Entry]:
        """Its own, and those that the locks in these folders keep for it."""
        found = [entry for record in self.records(outline) for entry in record.entries]
        for folder in hosts:
            self.open(folder)
            found += self._guests.get((folder, guest_name(outline.lemma)), ())
        return found

    def _records_of(self, lemma: Heading) -> list[Record]:
        own = lock_of(lemma)
        index = self.open(own.parent)
        ranked = [
            ((record.name == lemma.name) + (record.label == lemma.label) + 1.5 * (path == own), record)
            for path, record in [*index.get(lemma.name, ()), *index.get(lemma.label, ())]
        ]
        ranked.sort(key=lambda pair: -pair[0])
        return list({id(record): record for rank, record in ranked if rank >= 2}.values())

    def regressions(self, outline: Outline, result: LemmaResult) -> Iterator[str]:
        for old in self.records(outline)[:1]:
            if not result.unfinished and _STRENGTH.get(result.verdict, 0) < _STRENGTH.get(old.verdict, 0):
                yield f"the verdict weakened from {old.verdict} to {result.verdict}"
            if not outline.is_read:
                return
            new = record_of(outline, result, ())
            if new.conclusion != old.conclusion:
                yield "the statement changed: its conclusion is not the one that was locked"
            elif set(old.hypotheses) - set(new.hypotheses):
                yield "the statement changed: a hypothesis that was locked is gone"
            for added in (h for h in outline.hypotheses if _digest(h) not in old.hypotheses):
                with naming(names_in(outline)):
                    text = show(added)
                yield f"a hypothesis was added: {text}"
            yield from (
                f"a cited result was added: {source}" for source in new.cites if source not in old.cites
            )

    def vanished(
        self, paths: Sequence[Path], lemmas: Sequence[Heading], sources: Sources
    ) -> Iterator[tuple[Path, Record]]:
        """The records in these locks that belong to none of the lemmas, nor to one that moved next door."""
        found = {id(record) for lemma in lemmas for record in self._records_of(lemma)[:1]}
        known = set(map(lock_of, lemmas))
        for path in paths:
            self.open(path.parent)
            for record in (record for record in self.locks.get(path, ()) if id(record) not in found):
                others = (s for s in path.parent.glob("*.py") if lock_path(s) not in (path, *known))
                if not any(self._has_moved(record, script, sources) for script in others):
                    yield path, record

    def _has_moved(self, record: Record, script: Path, sources: Sources) -> bool:
        return (
            not why_skipped(script)
            and any((d.name, d.label) == (record.name, record.label) for d in sources.declarations(script))
            and all(own.name != record.name for own in self.locks.get(lock_path(script), ()))
        )

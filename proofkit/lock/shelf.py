"""A worker's store of one lemma's certificates: it replays those that still fit, and notes what was used."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from ..errors import InternalError
from ..kernel.certificate import Found
from ..kernel.counterexample import Counterexample, refute
from ..kernel.definedness import POSSIBLE, conditions_in, defined, necessary
from ..kernel.normal import normal
from ..kernel.theorem import Theorem, certify, goal_of
from ..terms.term import Term, variables
from .codec import Table
from .files import Entry

T = TypeVar("T")


def _key(claim: Term) -> str:
    """Notation, the names of indices and the order of terms make no difference to it."""
    return goal_of(claim).digest.hex()


@cache
def _fact_key(fact: Term) -> str:
    return normal(necessary(fact)).digest[:6].hex()


def _condition_key(condition: Term) -> str:
    return "possible" if condition is POSSIBLE else normal(condition).digest[:6].hex()


class Shelf:
    def __init__(self, entries: Iterable[Entry] = (), locked: bool = False, keeping: bool = False) -> None:
        self.locked, self.keeping = locked, keeping  # no search; and whether the used entries are wanted
        self.entries: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in entries:
            self.entries[entry.kind, entry.key].append(entry)
        self._kinds = {kind for kind, _ in self.entries}  # a key takes work, and few lemmas have witnesses
        self.used: list[Entry] = []

    def _first(self, kind: str, claim: Term, revive: Callable[[Any], T | None]) -> T | None:
        for entry in self.entries.get((kind, _key(claim)), ()) if kind in self._kinds else ():
            with suppress(Exception):  # stale and malformed entries fail in every way that there is
                if (found := revive(entry.data)) is not None:
                    self.used.append(entry)
                    return found
        return None

    def _keep(self, kind: str, claim: Term, data: Callable[[], Any]) -> None:
        if self.keeping:
            self._add(Entry.of(kind, _key(claim), data()))

    def _add(self, entry: Entry) -> None:
        self.used.append(entry)
        self.entries[entry.kind, entry.key].insert(0, entry)
        self._kinds.add(entry.kind)

    # Proofs

    def theorem(self, facts: Sequence[Term], claim: Term) -> Theorem | None:
        return self._first("proof", claim, lambda data: _replay(data, facts, claim))

    def certify(self, found: Found, claim: Term) -> Theorem:
        """Have the kernel replay a new certificate; if it is to be stored, in the form that is stored."""
        if not self.keeping:
            return certify(found.used, claim, found.certificate, found.granted)
        used = sorted(found.used, key=_fact_key)
        granted = sorted(set(map(_condition_key, found.granted)))
        table = _table(used, claim, found.granted)
        entry = Entry.of(
            "proof",
            _key(claim),
            [[*map(_fact_key, used)], granted, table.write_certificate(found.certificate)],
        )
        try:
            theorem = _replay(entry.data, used, claim)
        except Exception as error:
            raise InternalError(f"a certificate does not replay as it is stored: {error!r}") from error
        self._add(entry)
        return theorem

    # Witnesses

    def counterexample(self, hypotheses: Sequence[Term], claim: Term) -> Counterexample | None:
        def revive(data: Any) -> Counterexample:
            table = Table()
            point = {table.read(variable): table.read_value(value) for variable, value in data}
            return refute(hypotheses, claim, point, self.theorem)

        return self._first("witness", claim, revive)

    def keep_counterexample(self, claim: Term, found: Counterexample) -> None:
        table = Table()
        self._keep(
            "witness",
            claim,
            lambda: [[table.write(v), table.write_value(found.point[v])] for v in variables(*found.point)],
        )

    # The constants and thresholds of asymptotic claims

    def number(self, claim: Term, accept: Callable[[Term], bool]) -> Term | None:
        return self._first(
            "number", claim, lambda data: guess if accept(guess := Table().read(data)) else None
        )

    def keep_number(self, claim: Term, guess: Term) -> None:
        self.used = [entry for entry in self.used if entry.kind != "number"]
        self._keep("number", claim, lambda: Table().write(guess))


def _table(used: Sequence[Term], claim: Term, granted: frozenset[Term]) -> Table:
    return Table([*(normal(necessary(fact)) for fact in used), goal_of(claim, granted)])


def _replay(data: Any, facts: Sequence[Term], claim: Term) -> Theorem:
    keys, granted_keys, certificate = data
    by_key = {_fact_key(fact): fact for fact in reversed(facts)}
    used = [by_key[key] for key in keys]
    granted = frozenset(
        c for c in (POSSIBLE, *conditions_in(defined(claim))) if _condition_key(c) in granted_keys
    )
    return certify(used, claim, _table(used, claim, granted).read_certificate(certificate), granted)

"""Refutes formulas by cases and Fourier-Motzkin elimination, reading each monomial as one unknown."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import count
from math import gcd, lcm
from typing import NamedTuple

from ..errors import TooLarge
from ..terms.term import FALSE, Term
from .logic import LITERALS, literal, negate, side
from .poly import Monomial

MAX_WORK = 40_000  # rows combined in one refutation

Core = frozenset[object]  # the facts and case assumptions that something follows from


class Row(NamedTuple):
    op: str  # gt, ge or eq
    terms: dict[int, int]  # no coefficient is 0
    offset: int
    core: Core


def contradiction(facts: Iterable[Term], work: int = MAX_WORK) -> Core | None:
    """Some of the facts that cannot hold together, if that shows without multiplying any."""
    return _contradiction(tuple(facts), work)


@lru_cache(maxsize=50_000)  # views, cases and steps ask the same small questions again
def _contradiction(facts: tuple[Term, ...], work: int) -> Core | None:
    try:
        return _Search(work).cases([(fact, frozenset({fact})) for fact in facts], [], {}, [])
    except TooLarge:
        return None


class _Search:
    def __init__(self, work: int) -> None:
        self.work = work

    def cases(
        self,
        new: list[tuple[Term, Core]],
        rows: list[Row],
        compound: dict[Term, Core],
        clauses: list[tuple[tuple[Term, ...], Core]],
        split: bool = True,
    ) -> Core | None:
        rows, compound, clauses = list(rows), dict(compound), list(clauses)
        for fact, core in new:
            if fact is FALSE:
                return core
            if fact.op not in LITERALS:
                if negate(fact) in compound:
                    return core | compound[negate(fact)]
                compound[fact] = core
            if fact.op == "and":
                new.extend((part, core) for part in fact.args)
            elif fact.op == "or":
                clauses.append((fact.args, core))
            elif fact.op == "ne":
                clauses.append(((literal("gt", side(fact)), literal("gt", -side(fact))), core))
            elif fact.op in LITERALS:
                rows.append(Row(fact.op, *_in_whole_numbers(fact), core))
        if (found := self.eliminate(rows)) is not None or not (clauses and split):
            return found

        # Split on the clause with the fewest cases left.
        best, fewest = clauses[0], None
        for clause in clauses if len(clauses) > 1 else ():
            left = sum(self.cases([(o, frozenset())], rows, compound, [], False) is None for o in clause[0])
            if fewest is None or left < fewest:
                best, fewest = clause, left
            if left <= 1:
                break
        clauses.remove(best)
        options, used = best
        for option in options:
            assumption = object()
            found = self.cases([(option, frozenset({assumption}))], rows, compound, clauses)
            if found is None or assumption not in found:
                return found
            used |= found - {assumption}
        return used

    def eliminate(self, rows: list[Row]) -> Core | None:
        while True:
            self.spend(len(rows))
            for op, terms, offset, core in rows:
                if not terms and not (offset > 0 and op != "eq" or offset == 0 and op != "gt"):
                    return core
            rows = [row for row in rows if row.terms]
            if not rows:
                return None
            if equations := [row for row in rows if row.op == "eq"]:
                unknown = next(iter(equations[0].terms))
                rows = [_cancel(row, equations[0], unknown) for row in rows if row is not equations[0]]
                continue
            signs: dict[int, list[int]] = {}  # in how many rows each unknown is negative, and positive
            for row in rows:
                for m, c in row.terms.items():
                    signs.setdefault(m, [0, 0])[c > 0] += 1
            pairs = {m: negative * positive for m, (negative, positive) in signs.items()}
            if loose := {m for m, count in pairs.items() if not count}:
                rows = [row for row in rows if loose.isdisjoint(row.terms)]
                continue
            unknown = min(pairs, key=pairs.__getitem__)
            self.spend(pairs[unknown])
            lower = [row for row in rows if row.terms.get(unknown, 0) > 0]
            upper = [row for row in rows if row.terms.get(unknown, 0) < 0]
            rows = [row for row in rows if unknown not in row.terms]
            rows += [_cancel(a, b, unknown) for a in lower for b in upper]

    def spend(self, work: int) -> None:
        self.work -= work + 1
        if self.work < 0:
            raise TooLarge


_UNKNOWNS: dict[Monomial, int] = {}
_NUMBERS = count()


@cache
def _in_whole_numbers(fact: Term) -> tuple[dict[int, int], int]:
    """A positive multiple of a literal's polynomial: the coefficient of each unknown, and the constant."""
    poly = side(fact)
    scale = lcm(*(int(c.q) for c in poly.terms.values()))
    terms = {_UNKNOWNS.setdefault(m, next(_NUMBERS)): int((c * scale).p) for m, c in poly.terms.items() if m}
    return terms, int((poly.offset * scale).p)


def _cancel(row: Row, other: Row, unknown: int) -> Row:
    """A positive multiple of `row`, plus any multiple of an equation or a positive one of an inequality."""
    if unknown not in row.terms:
        return row
    mine, theirs = row.terms[unknown], other.terms[unknown]
    own, added = abs(theirs), -mine if theirs > 0 else mine
    terms = {m: c * own for m, c in row.terms.items()}
    for m, c in other.terms.items():
        terms[m] = terms.get(m, 0) + c * added
    offset = row.offset * own + other.offset * added
    common = gcd(offset, *terms.values()) or 1
    terms = {m: c // common for m, c in terms.items() if c}
    return Row("gt" if other.op == "gt" else row.op, terms, offset // common, row.core | other.core)

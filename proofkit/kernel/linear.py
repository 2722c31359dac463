"""Refutes formulas by cases and Fourier-Motzkin elimination, reading each monomial as one unknown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..errors import TooLarge
from ..terms.term import FALSE, Term
from .logic import LITERALS, literal, negate, side
from .poly import Monomial, Poly

MAX_WORK = 40_000  # rows combined in one refutation

Core = frozenset[object]  # the facts and case assumptions that something follows from


class Row(NamedTuple):
    op: str  # gt, ge or eq
    poly: Poly
    core: Core


def contradiction(facts: Iterable[Term], work: int = MAX_WORK) -> Core | None:
    """Some of the facts that cannot hold together, if that shows without multiplying any."""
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
                rows.append(Row(fact.op, side(fact), core))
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
            for op, poly, core in rows:
                if poly.is_constant and not (
                    poly.offset > 0 and op != "eq" or poly.offset == 0 and op != "gt"
                ):
                    return core
            rows = [row for row in rows if not row.poly.is_constant]
            if not rows:
                return None
            equation = next((row for row in rows if row.op == "eq"), None)
            if equation is not None:
                unknown = next(m for m in equation.poly.terms if m)
                rows = [_cancel(row, equation, unknown) for row in rows if row is not equation]
                continue
            signs = Counter((m, c > 0) for row in rows for m, c in row.poly.terms.items() if m)
            loose = {m for m, positive in signs if (m, not positive) not in signs}
            if loose:
                rows = [row for row in rows if loose.isdisjoint(row.poly.terms)]
                continue
            unknown = min((m for m, _ in signs), key=lambda m: signs[m, True] * signs[m, False])
            self.spend(signs[unknown, True] * signs[unknown, False])
            lower = [row for row in rows if row.poly.terms.get(unknown, 0) > 0]
            upper = [row for row in rows if row.poly.terms.get(unknown, 0) < 0]
            rows = [row for row in rows if unknown not in row.poly.terms]
            rows += [_cancel(a, b, unknown) for a in lower for b in upper]

    def spend(self, work: int) -> None:
        self.work -= work + 1
        if self.work < 0:
            raise TooLarge


def _cancel(row: Row, other: Row, unknown: Monomial) -> Row:
    """Add a multiple of `other`: any multiple of an equation, a positive one of an inequality."""
    if unknown not in row.poly.terms:
        return row
    poly = row.poly + other.poly.scaled(-row.poly.terms[unknown] / other.poly.terms[unknown])
    return Row("gt" if other.op == "gt" else row.op, poly, row.core | other.core)

"""Asks the kernel about one link, within a small and fixed amount of work."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ..clock import cpu_time
from ..errors import Rejected, TooLarge
from ..kernel.theorem import certify, decided
from ..kernel.verdict import verdict
from ..search.rounds import Search
from ..terms.term import Term

EFFORT = 3
# The work of the attempts in turn, for a link and for all its edits.
LINK_WORK, EDIT_WORK = (5000, 2500, 1200), (3000, 1200, 600)


class Prover:
    def __init__(self, deadline: float, allowances: Sequence[int] = LINK_WORK) -> None:
        self.deadline = deadline
        self.tried: set[tuple[frozenset[Term], Term]] = set()
        self._allowances = list(allowances)

    @property
    def is_spent(self) -> bool:
        return not self._allowances

    def used(self, facts: Sequence[Term], claim: Term) -> frozenset[Term] | None:
        """Those of the facts from which the kernel proves the claim, wherever it is defined."""
        if self.is_spent or (frozenset(facts), claim) in self.tried:
            return None
        self.tried.add((frozenset(facts), claim))
        known = [*facts, decided(claim)]
        with suppress(TooLarge, Rejected):
            search = Search([known, known], claim, [], self.deadline - cpu_time())
            search.session.allowance, search.session.is_quick = self._allowances.pop(0), True
            if found := search.up_to(EFFORT):
                theorem = certify(found.used, claim, found.certificate, found.granted)
                if verdict(known, claim, theorem) == "proved":
                    return theorem.hypotheses - {decided(claim)}
        return None

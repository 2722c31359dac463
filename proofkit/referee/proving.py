"""Asks the kernel about one link, within a small and fixed amount of work."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ..clock import cpu_time
from ..errors import Rejected, TooLarge
from ..kernel.reduction import Problem, where_defined
from ..kernel.theorem import certify
from ..kernel.verdict import verdict
from ..search.rounds import Search
from ..terms.term import FALSE, Term
from .fitting import Fit, is_equation
from .narrowing import narrowed

EFFORT, GLANCE = 3, 300
# The work of the attempts in turn, for a link and for all its edits.
LINK_WORK, EDIT_WORK = (3000, 1000, 500), (2500, 1000, 500)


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
        whole = Problem({fact: frozenset({fact}) for fact in facts}, claim)
        if not is_equation(claim) and claim is not FALSE and not Fit((), facts, claim).withstands(claim):
            return None
        # An equation that holds in floats is nearly always true, and an inequality often is not.
        work = self._allowances.pop(0) * (3 if is_equation(claim) else 1)
        if (found := self._solve([whole], GLANCE)) is not None:
            return found
        if (parts := narrowed(whole)) != [whole]:
            if (found := self._solve(parts, work)) is not None:
                return found
            work //= 8 if is_equation(claim) else 2
        return self._solve([whole], work) if work > GLANCE else None

    def _solve(self, problems: Sequence[Problem], work: int) -> frozenset[Term] | None:
        used = frozenset[Term]()
        for problem in problems:
            granted = where_defined(problem.claim)
            if (found := self.hypotheses([*problem.facts, *granted], problem.claim, work)) is None:
                return None
            found = found.difference(granted)
            used = used.union(problem.used, *(problem.facts.get(fact, ()) for fact in found))
        return used

    def hypotheses(self, known: list[Term], claim: Term, work: int) -> frozenset[Term] | None:
        """Those from which the kernel proves that the claim is defined and true."""
        with suppress(TooLarge, Rejected):
            search = Search([known, known], claim, [], self.deadline - cpu_time())
            search.session.allowance, search.session.is_quick = work, True
            if found := search.up_to(EFFORT):
                theorem = certify(found.used, claim, found.certificate, found.granted)
                if verdict(known, claim, theorem) == "proved":
                    return theorem.hypotheses
        return None

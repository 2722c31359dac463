"""Asks the kernel about one link, with a small and fixed amount of work."""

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
WORK, EDIT_WORK = 1500, 800


def grounds(facts: Sequence[Term], claim: Term, deadline: float, work: int = WORK) -> frozenset[Term] | None:
    """Those of the facts from which the kernel proves the claim, wherever it is defined."""
    known = [*facts, decided(claim)]
    with suppress(TooLarge, Rejected):
        search = Search([known, known], claim, [], deadline - cpu_time())
        search.session.allowance, search.session.is_quick = work, True
        if found := search.up_to(EFFORT):
            theorem = certify(found.used, claim, found.certificate, found.granted)
            if verdict(known, claim, theorem) == "proved":
                return theorem.hypotheses - {decided(claim)}
    return None

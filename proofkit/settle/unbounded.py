"""Counterexamples where a formula is about all reals or arrays: a few values suggest, and proofs confirm."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from ..advice.shrink import shrink
from ..errors import Rejected, TooLarge
from ..kernel.counterexample import Counterexample, at, disprove
from ..kernel.theorem import Theorem
from ..kernel.witness import status
from ..numeric.monte_carlo import has_average
from ..numeric.quantifiers import at_trials, copies
from ..numeric.spot import hunt
from ..numeric.unroll import can_unroll
from ..terms.term import TRUE, Term, node

TRIES = (8, 16, 24)  # of each hunt; each gives at most one point to confirm
MAX_COPIES = 2000  # cases in the stand-ins


def refute_by_proof(
    hypotheses: Sequence[Term],
    claim: Term,
    declared: Sequence[Term],
    deadline: float,
    prove: Callable[[Term], Theorem | None],
) -> Counterexample | None:
    wanted = [*hypotheses, node("not", claim)]
    if not 0 < sum(map(copies, wanted)) <= MAX_COPIES or any(map(has_average, wanted)):
        return None
    *conditions, stand_in = map(at_trials, (*hypotheses, claim))
    for tries in TRIES if can_unroll(*conditions, stand_in) else ():
        if (found := hunt(conditions, stand_in, declared, [], tries, deadline)) is None:
            return None
        point, proofs = shrink(conditions, stand_in, found, deadline).point, []
        with suppress(Rejected, TooLarge):
            for formula in (f for f in wanted if status([f], TRUE, point) != "holds"):
                if (proof := prove(at(point, formula))) is None:
                    break
                proofs.append(proof)
            return disprove(hypotheses, claim, point, [], proofs)
    return None

"""A worker's jobs on claims that no evaluation settles, such as those about a probability or all reals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..advice.explain import explain
from ..clock import cpu_time
from ..errors import Rejected
from ..kernel.counterexample import at, disprove, opened, refute
from ..kernel.theorem import Theorem
from ..kernel.witness import status
from ..lock.shelf import Shelf
from ..numeric.models.search import needs_models
from ..numeric.monte_carlo import has_average, has_expectation, sample_check
from ..numeric.points import extend
from ..terms.evaluate import Point
from ..terms.term import TRUE, node, variables
from .claims import SAMPLES, Outcome, Question, derive, objection

DISPROVED = "the kernel proved its negation"


def by_sampling(question: Question) -> Iterator[tuple[int, str]]:
    """At how many points random draws confirm the claim, and what to say if they contradict it."""
    premises, matrix = opened(question.claim)
    points = extend(extend(question.points, (), question.claim, SAMPLES), premises, matrix, SAMPLES)
    held, point = sample_check(matrix, points, thorough=not question.fact_sets)
    if point is None:
        yield held, ""
    else:  # a guess must not overrule a proof; `settle` has said it of a claim that has none
        yield 0, "" if question.fact_sets and has_expectation(matrix) else objection(matrix, point)


def by_disproof(
    question: Question, facts: Sequence[Theorem], points: Sequence[Point], shelf: Shelf
) -> Iterator[Outcome]:
    """Prove the negation at a point. Earlier steps may help, also to show that it meets the hypotheses."""
    deadline, hypotheses, claim = cpu_time() + question.seconds, question.hypotheses, question.claim
    wanted = [*hypotheses, node("not", claim)]
    for point in points:
        statuses = {formula: status([formula], TRUE, point) for formula in wanted}
        is_beyond_spot_checks = has_average(claim) or needs_models(*wanted)
        if set(statuses.values()) == {"holds"} and is_beyond_spot_checks:
            found = refute(hypotheses, claim, point)
            yield Outcome(counterexample=found, failure=explain(claim, found))
            return
        if set(statuses.values()) - {"holds"} != {"unsure"}:
            continue
        met, proofs = {formula for formula in wanted if statuses[formula] == "holds"}, []
        with suppress(Rejected):
            for formula in (f for f in wanted if f not in met):
                usable = (f.claim for f in facts if f.hypotheses <= met)
                known = [at(point, f) for f in usable if point.keys() >= set(variables(f))]
                if not (proof := derive(known, at(point, formula), deadline - cpu_time(), shelf)):
                    break
                met.add(formula)
                proofs.append(proof)
            yield Outcome(counterexample=disprove(hypotheses, claim, point, facts, proofs), note=DISPROVED)
            return

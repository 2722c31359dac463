"""Spot checks, and the hunt for a counterexample. The kernel confirms every failure."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle, islice
from typing import NamedTuple

from ..clock import cpu_time
from ..errors import Rejected
from ..kernel.counterexample import Counterexample, refute
from ..kernel.definedness import defined
from ..kernel.witness import status
from ..terms.evaluate import Point, Undefined, Unsure
from ..terms.meter import Meter
from ..terms.term import Term, conjuncts, node
from .answers import answer_at
from .batch import MAX_TERMS
from .floats import Rough, Trial
from .layers import LayeredSampler
from .points import complexity, suffices
from .quadrature import has_integral
from .solve import Solver
from .unroll import can_unroll

QUADRATURES = 4  # points at which a claim with an integral is tried
BRIEF = 3  # times less work
HUNT_WORK = 400  # for each try
LONG_WORK = 1_500  # likewise


class Spots(NamedTuple):
    held: int  # at how many points the claim was seen to hold
    counterexample: Counterexample | None
    doubt: Point | None = None  # the claim is false there, by an integral, which the kernel does not evaluate


def spot_check(
    hypotheses: Sequence[Term], claim: Term, points: Sequence[Point], brief: bool = False
) -> Spots:
    held, found, meter = 0, None, Meter()
    # The work may run out first, so simple and wild points take turns.
    mixed = [*points[::3], *points[1::3], *points[2::3]]
    for point in points[:: 1 + len(points) // QUADRATURES] if has_integral(claim) else mixed:
        if suffices(held, meter.work * (BRIEF if brief else 1)) and (held or brief):
            break
        seen = answer_at(point, claim, meter)
        held += seen == "true"
        if seen == "false" or (seen == "undefined" and found is None):
            with suppress(Rejected):
                if (confirmed := refute(hypotheses, claim, point)).verdict == "refuted":
                    return Spots(held, confirmed)
                found = found or confirmed
                continue
            checked = status(hypotheses, claim, point, meter)
            held += checked == "holds"
            is_open = checked == "unsure" and seen == "false" and has_integral(claim) and not found
            if is_open and answer_at(point, claim, meter, certain=True) == "false":
                return Spots(0, None, point)
    return Spots(held, found)


def hunt(
    hypotheses: Sequence[Term],
    claim: Term,
    declared: Sequence[Term],
    points: Sequence[Point],
    tries: int,
    deadline: float,
) -> Counterexample | None:
    """Look for a point that meets the hypotheses and denies the claim, or one of its domain conditions."""
    if not can_unroll(claim):  # averages and integrals are slow to evaluate, if they can be at all
        tries = 1 + tries // 4
    meter = Meter()
    targets = [claim, *_conditions(claim)]
    samplers = [
        LayeredSampler([*hypotheses, node("not", t)], [claim, *declared], tries, meter) for t in targets
    ]
    # Half of the tries go to the claim itself.
    rota = cycle([s for other in samplers[1:] or samplers for s in (samplers[0], other)])
    for attempt, sampler in enumerate(islice(rota, tries)):
        if meter.work > tries * HUNT_WORK or cpu_time() > deadline:
            break
        start = sampler.inner.draws.pick(points) if points and attempt % 4 > 1 else {}
        point = sampler.complete(start, loose=True)
        if point is not None and status(hypotheses, claim, point, meter) in ("fails", "undefined"):
            return refute(hypotheses, claim, point)
    return None


def hunt_at_length(
    hypotheses: Sequence[Term], claim: Term, declared: Sequence[Term], tries: int, deadline: float
) -> Counterexample | None:
    """Some claims first fail for long arrays of a regular shape, or after many steps of a recurrence."""
    meter = Meter()
    sampler = LayeredSampler([*hypotheses, node("not", claim)], [claim, *declared], tries, meter)
    for attempt in range(tries if can_unroll(claim) else 0):
        if meter.work > tries * LONG_WORK or not sampler.inner.vectors or cpu_time() > deadline:
            break
        point = sampler.complete(sampler.inner.long_start(attempt))
        if point is not None and status(hypotheses, claim, point, meter) == "fails":
            return refute(hypotheses, claim, point)
    return None


class Pursuit:
    """The hunt's second means, for a counterexample that is rare: optimisation and solver models."""

    def __init__(
        self, hypotheses: Sequence[Term], claim: Term, declared: Sequence[Term], deadline: float
    ) -> None:
        self.hypotheses, self.claim = hypotheses, claim
        self.solver = Solver(hypotheses, [claim, *declared], deadline)

    def go_on(self, allowance: int) -> Counterexample | None:
        for point in self.solver.proposals(self._target, self._is_counterexample, allowance):
            return refute(self.hypotheses, self.claim, point)
        return None

    def _target(self, turn: int) -> Term:
        conditions = _conditions(self.claim)
        if conditions and turn % 5 == 4:
            return node("not", conditions[turn // 5 % len(conditions)])
        return node("not", self.claim)

    def _is_counterexample(self, hypotheses: Sequence[Term], point: Point) -> bool:
        try:
            if Trial(point, Rough, self.solver.meter, MAX_TERMS)(self.claim) and not _is_simple(point):
                return False
        except Unsure:
            return False
        except Undefined:
            pass
        return status(hypotheses, self.claim, point, self.solver.meter) in ("fails", "undefined")


def _is_simple(point: Point) -> bool:
    """At such a point a near-tie may be no accident, and is worth the kernel's precision."""
    return all(complexity(value) < (7 if v.data.integer else 24) for v, value in point.items())


def _conditions(claim: Term) -> list[Term]:
    return [part for part in conjuncts(defined(claim)) if part.free]

"""Looks for a true statement near a false one. Points rule candidates out; only the kernel rules one in."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count

from ..clock import cpu_time
from ..errors import TooLarge
from ..kernel.counterexample import Counterexample
from ..kernel.theorem import certify
from ..kernel.witness import status
from ..numeric.answers import answer
from ..numeric.blame import culprit
from ..numeric.floats import Rough, Trial
from ..numeric.spot import Pursuit
from ..search.rounds import Search
from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.meter import Meter
from ..terms.term import TRUE, Term
from . import nearby
from .nearby import Family, Nearby

MAX_POINTS = 40
MODELS = 8
POINT_WORK = 120_000
PURSUIT_WORK = 15_000  # for each candidate
MAX_PURSUITS = 16
FARTHEST = 4.5  # beyond this distance a statement no longer says what went wrong
# The effort of each round of proving, how many candidates get it, and the work that each may take.
ROUNDS = ((1, 4, 400), (3, 2, 1500))


def _holds(state: State, formula: Term) -> bool:
    return answer(state, formula) == "true"


def _breaks(state: State, formula: Term) -> bool:
    return answer(state, formula) in ("false", "undefined")


class Repairs:
    """`facts` are the hypotheses and what is proved from them, as sets for `Search`."""

    def __init__(
        self,
        hypotheses: Sequence[Term],
        facts: Sequence[Sequence[Term]],
        claim: Term,
        points: Sequence[Point],
        deadline: float,
    ) -> None:
        self.hypotheses, self.facts, self.claim, self.deadline = hypotheses, facts, claim, deadline
        self.pool: list[tuple[Point, State]] = []  # those at which the claim fails come first
        self.good: list[tuple[Point, State]] = []
        self.meter, self.limit = Meter(), POINT_WORK
        for point in points[:: 1 + len(points) // MAX_POINTS]:
            self._add(point)

    def _add(self, point: Point) -> None:
        with suppress(Undefined, Unsure):
            state = Trial(point, Rough, self.meter)
            seen = answer(state, self.claim)
            self.pool.insert(len(self.pool) if seen in ("true", "unsure") else 0, (point, state))
            self.good += [(point, state)] if seen == "true" else []

    def nearest(self, found: Counterexample) -> str | None:
        """In words, the first nearby statement that is proved."""
        self._add(found.point)
        waiting: list[tuple[Nearby, Search]] = []
        (effort, most, work), *later = ROUNDS
        with suppress(TooLarge):
            for candidate in self._survivors(found):
                waiting.append((candidate, self._search(candidate)))
                if self._proves(*waiting[-1], effort, work):
                    return candidate.words()
                if len(waiting) == most:
                    break
            for effort, most, work in later:
                for candidate, search in waiting[:most]:
                    if self._proves(candidate, search, effort, work):
                        return candidate.words()
        return None

    def _families(self, found: Counterexample) -> Iterator[Family]:
        with suppress(Undefined, Unsure):
            failed = (
                culprit(Trial(found.point, Rough, self.meter), self.claim)
                if found.verdict == "refuted"
                else None
            )
            yield from () if failed is None else nearby.edits(self.claim, failed)
        yield from nearby.conditions(
            self.hypotheses, self.claim, found.point, found.verdict == "undefined", self.meter
        )

    def _survivors(self, found: Counterexample) -> Iterator[Nearby]:
        """The candidates that no point rules out, nearest first."""
        heap: list[tuple[float, int, Nearby, Family, float, bool]] = []
        order, pursuits = count(), 0

        def advance(family: Family, penalty: float) -> None:
            if (candidate := next(family, None)) is not None:
                heapq.heappush(
                    heap, (candidate.distance + penalty, next(order), candidate, family, penalty, False)
                )

        for family in self._families(found):
            advance(family, 0)
        while heap and pursuits < MAX_PURSUITS and self.meter.work < self.limit:
            distance, _, candidate, family, penalty, is_weighed = heapq.heappop(heap)
            if distance > FARTHEST or cpu_time() > self.deadline:
                return
            if self._fails(candidate):
                advance(family, penalty)
            elif not is_weighed:
                if (loss := self._loss(candidate)) is not None:
                    heapq.heappush(
                        heap,
                        (distance + loss + candidate.oddness, next(order), candidate, family, penalty, True),
                    )
            else:
                pursuits, before = pursuits + 1, self.meter.work
                if self._withstands(candidate, list(found.point)):
                    yield candidate
                    penalty += 2  # a looser one of its family may be easier to prove
                self.limit += self.meter.work - before
                advance(family, penalty + 0.1)

    def _withstands(self, candidate: Nearby, declared: Sequence[Term]) -> bool:
        """Whether it has an instance, and a short hunt finds no counterexample."""
        conditions = [*self.hypotheses, candidate.condition]
        pursuit = Pursuit(conditions, candidate.claim, declared, self.deadline)
        if (counterexample := pursuit.go_on(PURSUIT_WORK)) is not None:
            self._add(counterexample.point)
            return False
        return any(status(conditions, TRUE, point) == "holds" for point in self._instances(candidate)[:4])

    def _fails(self, candidate: Nearby) -> bool:
        for _, state in self.pool:
            if _holds(state, candidate.condition) and _breaks(state, candidate.claim):
                return True
        if candidate.edge is None:
            return False
        variable, value = candidate.edge
        for point, _ in self.pool[:3]:
            if not any(variable in size.free for v in point for size in v.data.shape):
                state = Trial({**point, variable: value}, Rough, self.meter)
                if _breaks(state, self.claim) and all(_holds(state, h) for h in self.hypotheses):
                    return True
        return False

    def _instances(self, candidate: Nearby) -> list[Point]:
        pool = self.pool if candidate.condition is TRUE else self.good
        return [point for point, state in pool if _holds(state, candidate.condition)]

    def _loss(self, candidate: Nearby) -> float | None:
        """The share of the good points that a condition gives up. None if it leaves but one case."""
        if candidate.condition is TRUE:
            return 0
        kept = self._instances(candidate)
        filled = [point for point in kept if [] not in point.values()]
        cases = {repr([point[v] for v in sorted(candidate.condition.free)]) for point in filled}
        return 1.5 * (1 - len(kept) / len(self.good)) if len(cases) > 1 else None

    def _search(self, candidate: Nearby) -> Search:
        points = self._instances(candidate)
        facts = [[*some, candidate.condition] for some in self.facts]
        return Search(
            facts, candidate.claim, points[:: 1 + len(points) // MODELS], self.deadline - cpu_time()
        )

    def _proves(self, candidate: Nearby, search: Search, effort: int, work: int) -> bool:
        """The kernel is asked directly, so that nothing of this reaches a lock."""
        search.session.allowance = search.session.spent + work
        with suppress(TooLarge):
            if found := search.up_to(effort):
                theorem = certify(found.used, candidate.claim, found.certificate, found.granted)
                return theorem.hypotheses <= {*self.facts[-1], candidate.condition}
        return False

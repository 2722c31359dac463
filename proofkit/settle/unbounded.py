"""Points for statements about functions, random variables, limits or all reals.

Plans propose them. The kernel confirms one by evaluation where it can, and else by proofs at the point.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..clock import cpu_time
from ..errors import Rejected, TooLarge
from ..kernel.counterexample import Counterexample, Prove, refute
from ..kernel.definedness import defined
from ..kernel.theorem import Theorem
from ..kernel.witness import status
from ..numeric.answers import Answer, answer
from ..numeric.floats import Rough, Trial
from ..numeric.models.search import ModelSearch, existence, has_limits, needs_models
from ..numeric.points import distinct
from ..terms.evaluate import Point, Undefined, Unsure
from ..terms.kinds import KINDS
from ..terms.meter import Meter
from ..terms.term import FALSE, TRUE, Term, conjunction, node, subterms

MAX_TURNS, MAX_DOUBTFUL = 120, 5
_BEYOND_ALGEBRA = {
    "derivative",
    "cosh",
    "sinh",
    "tanh",
    "tan",
    *(op for op, kind in KINDS.items() if kind.arb),
}
INSTANCE_WORK = 400_000
PROOF_WORK = 60_000  # that is charged for one attempt at a point
# The search for instances ends once it has found so many and done so much work.
ENOUGH = ((8, 0), (4, 15_000), (1, 40_000))


def _is_transcendental(*parts: object) -> bool:
    """Or else a proof is unlikely to do what nlsat could not."""
    terms = [part for part in parts if isinstance(part, Term)]
    is_beyond = (
        t.op in _BEYOND_ALGEBRA or (t.op == "pow" and bool(t.args[1].free)) for t in subterms(*terms)
    )
    return any(map(has_limits, terms)) or any(is_beyond)


def _by_floats(formula: Term, point: Point, meter: Meter) -> Answer | None:
    """If they cannot tell, a proof still may, but hardly of a series, a limit or an integral."""
    with suppress(Undefined, Unsure):
        found = answer(Trial(point, Rough, meter), formula)
        return None if found == "unsure" and has_limits(formula) else found
    return None


def _seems_to_meet(hypotheses: Sequence[Term], point: Point, meter: Meter) -> bool:
    return all(_by_floats(h, point, meter) == "true" for h in hypotheses if has_limits(h))


class Refuter:
    """It goes on from where the last call stopped."""

    def __init__(
        self, hypotheses: Sequence[Term], claim: Term, declared: Sequence[Term], deadline: float, prove: Prove
    ) -> None:
        self.hypotheses, self.claim, self.deadline, self._prove = hypotheses, claim, deadline, prove
        self.applies = needs_models(*hypotheses, claim, *declared)
        self._others = [claim, *declared]
        self._search: ModelSearch | None = None
        self._turns: Iterator[tuple[int, Iterator[Point]]] = iter(())
        self._proofs: dict[tuple[Term, ...], Theorem | None] = {}
        self._waiting: list[Point] = []  # for proofs
        self._unread: list[Point] = []  # those at which not even floats can tell what the claim says

    def _rounds(self, search: ModelSearch) -> Iterator[tuple[int, Iterator[Point]]]:
        """The points of each plan: where the claim is false, where it is undefined, and with long tails."""
        false, exists = conjunction([node("not", self.claim), *existence(self.claim)]), defined(self.claim)
        may_diverge = any(t.op in ("expect", "has_mean") for t in subterms(self.claim))
        for turn in range(MAX_TURNS):
            yield turn, search.points(turn, false)
            if exists is not TRUE and (turn < 16 or turn % 4 == 1):
                yield turn, search.points(turn, node("not", exists), is_rare=True)
            if may_diverge and turn % 2:
                yield turn, search.points(turn // 2, is_wild=True)

    def _proof(self, facts: Sequence[Term], claim: Term) -> Theorem | None:
        if (key := (*facts, claim)) not in self._proofs:
            self._proofs[key] = self._prove(facts, claim)
        return self._proofs[key]

    def _at(self, point: Point, meter: Meter) -> Counterexample | None:
        if (alone := status((), self.claim, point, meter)) in ("holds", "outside"):
            return None
        guess = _by_floats(self.claim, point, meter) if alone == "unsure" else "false"
        if guess in (None, "true") or not _seems_to_meet(self.hypotheses, point, meter):
            return None
        seen = status(self.hypotheses, self.claim, point, meter)
        if seen == "unsure" and _is_transcendental(*self.hypotheses, self.claim, *point.values()):
            (self._unread if guess == "unsure" else self._waiting).append(point)
        return refute(self.hypotheses, self.claim, point) if seen in ("fails", "undefined") else None

    def _by_proof(self) -> Counterexample | None:
        point, *self._waiting = distinct(self._waiting)
        with suppress(Rejected, TooLarge):
            return refute(self.hypotheses, self.claim, point, self._proof)
        return None

    def go_on(self, allowance: int, blindly: bool = True) -> Counterexample | None:
        """Only `blindly` are proofs spent on points at which nothing speaks against the claim."""
        if not self.applies:
            return None
        if (search := self._search) is None:
            search = self._search = ModelSearch(self.hypotheses, self._others)
            self._turns = self._rounds(search)
        limit, proofs = search.work + allowance, 1 + allowance // PROOF_WORK
        while search.work < limit and cpu_time() < self.deadline and (latest := next(self._turns, None)):
            turn, points = latest
            for point in points:
                if found := self._at(point, search.meter):
                    return found
            if blindly:
                self._waiting, self._unread = [*self._waiting, *self._unread], []
            if self._waiting and proofs and (turn % 3 == 1 or search.work >= limit):
                proofs -= 1
                if found := self._by_proof():
                    return found
        return None


def instances(
    hypotheses: Sequence[Term], others: Sequence[Term], turns: range, deadline: float
) -> tuple[list[Point], list[Point]]:
    """Points that the kernel confirms, the simplest first, and some at which it would need proofs."""
    search, found, doubtful = ModelSearch(hypotheses, others), list[Point](), list[Point]()
    for turn in turns:
        if any(len(found) >= least and search.work > most for least, most in ENOUGH):
            break
        if len(doubtful) > MAX_DOUBTFUL and any(map(has_limits, hypotheses)):  # no point can do better
            break
        if search.work > INSTANCE_WORK or cpu_time() > deadline:
            break
        for point in search.points(turn, simplest=not found):
            is_likely = _seems_to_meet(hypotheses, point, search.meter)
            seen = status(hypotheses, TRUE, point, search.meter) if is_likely else "outside"
            (found if seen == "holds" else doubtful if seen == "unsure" else []).append(point)
    return distinct(found), distinct([p for p in doubtful if _is_transcendental(*hypotheses, *p.values())])


def meets_by_proof(hypotheses: Sequence[Term], point: Point, prove: Prove) -> bool:
    with suppress(Rejected, TooLarge):
        return refute(hypotheses, FALSE, point, prove).verdict == "refuted"
    return False

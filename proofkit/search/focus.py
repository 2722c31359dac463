"""Chooses the facts for a claim: by their form, and by what happens at points where the claim fails."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import cycle, islice

from ..kernel import linear
from ..kernel.certificate import Certificate, Choose, Have, Instance, conclusion
from ..kernel.counterexample import opened
from ..kernel.logic import negate
from ..kernel.normal import normal
from ..numeric.points import distinct
from ..numeric.relevance import bearing_on, mentioned, pieces
from ..numeric.sampler import Sampler
from ..numeric.unroll import can_unroll
from ..terms.evaluate import Point, State
from ..terms.meter import Meter
from ..terms.term import Term, conjuncts, node, subterms, var, variables
from .points import MAX_POINTS, models_at, truth, typical_first
from .scope import FEW_POINTS, Proof, Session
from .views import View

MIN_FACTS = 3  # that are not slight, below which there is nothing to choose
MAX_SLIGHT = 8  # nodes
PROBES = 3  # failing points that vote on the next fact
TRIES = 30  # to find them, for each level of effort
WORK = 15_000  # of all evaluations, for each level of effort

_INDEX = var("?piece", integer=True)


@cache
def taken_from(formula: Term) -> dict[Term, Have]:
    """The pieces of a formula, each with its proof from the whole. None, unless all have one."""
    found: dict[Term, Have] = {}
    for piece in pieces(formula) if len(pieces(formula)) > 1 else ():
        if normal(piece).op != "forall" or normal(formula).op != "forall":
            return {}
        steps = Choose(negate(normal(piece)), _INDEX), Instance(normal(formula), _INDEX)
        conflict = tuple(part for step in steps for part in conjuncts(conclusion(step)))
        if linear.contradiction(conflict) is None:
            return {}
        found[piece] = Have(normal(piece), Certificate(steps, conflict))
    return found


def reach_of(facts: Sequence[Term], anchors: frozenset[Term]) -> frozenset[Term]:
    """The variables of the facts that bear on these."""
    parts = list(dict.fromkeys(p for fact in facts for part in conjuncts(fact) for p in pieces(part)))
    return anchors.union(*map(mentioned, bearing_on(anchors, parts)))


def within(reach: frozenset[Term], formulas: Sequence[Term]) -> list[Term]:
    """What the formulas say of these variables alone."""
    found: list[Term] = []
    for formula in formulas:
        if formula.free <= reach:
            found.append(formula)
        elif kept := [piece for piece in pieces(formula) if piece.free <= reach]:
            found += kept if taken_from(formula) else [formula]
    return found


@cache
def _size(formula: Term) -> int:
    return sum(1 for _ in subterms(normal(formula)))


def _is_slight(formula: Term) -> bool:
    """A sign or a range. It does no harm, and its absence is easily missed."""
    return not formula.height and _size(formula) <= MAX_SLIGHT


class FocusedView(View):
    """Starts from no facts. While the claim can be made to fail, it adds one that rules the failure out."""

    def __init__(
        self,
        session: Session,
        formulas: Sequence[Term],
        claim: Term,
        models: list[State],
        points: list[Point],
    ) -> None:
        super().__init__(session, [], claim, models)
        self.points, self.effort = points, 0
        self.offered = list(dict.fromkeys(p for f in formulas for p in taken_from(f) or (f,)))
        self.chosen = [f for f in self.offered if _is_slight(f) or not can_unroll(f)]
        self.is_crowded = len(self.offered) - len(self.chosen) >= MIN_FACTS
        self.variables, self.meter = variables(claim, *formulas), Meter()

    def advance(self, effort: int) -> Proof | None:
        """Choosing costs more than a first try with all the facts, so it waits for the second."""
        return super().advance(effort) if effort > 1 else None

    def _attempt(self, effort: int) -> Proof | None:
        premises, matrix = opened(self.claim)
        if not (self.is_crowded and can_unroll(matrix)):
            return None
        while (fact := self._next([*premises, node("not", matrix)], effort)) is not None:
            self.chosen.append(fact)
        reach = self.claim.free.union(*(mentioned(f) for f in self.chosen if not _is_slight(f)))
        formulas = [f for f in self.offered if f in self.chosen and not (f.free and reach.isdisjoint(f.free))]
        if all(f in self.chosen for f in self.offered):
            return None
        if formulas != self.formulas:
            self.formulas, self._scope, self._cut_short = formulas, None, []
            if len(self.points) < FEW_POINTS:  # fewer facts are easier to meet
                sampler = Sampler(formulas, self.variables, effort, self.meter)
                drawn = distinct([*self.points, *self._draw(sampler, [{}] * MAX_POINTS, effort + 1)])
                self.models = models_at(typical_first(drawn))
        return super()._attempt(effort)

    def _draw(self, sampler: Sampler, starts: Iterable[Point], effort: int) -> Iterator[Point]:
        for start in starts:
            self.session.time_left()
            if self.meter.work < WORK * effort and (point := sampler.complete(start, loose=True)):
                yield point

    def _next(self, failure: list[Term], effort: int) -> Term | None:
        """Move points that meet every fact until the claim fails, and see which facts have broken."""
        sampler = Sampler([*self.chosen, *failure], self.variables, len(self.chosen) + effort, self.meter)
        rest = [f for f in self.offered if f not in self.chosen]
        starts = islice(
            cycle([start for point in self.points[:FEW_POINTS] or [{}] for start in (point, {})]),
            TRIES * effort if rest else 0,
        )
        failing = self._draw(sampler, starts, effort)
        votes = Counter(
            fact
            for model in models_at(islice(failing, PROBES), self.meter)
            for fact in rest
            if truth(model, fact) is False
        )
        known = self.claim.free.union(*(f.free for f in self.chosen if not _is_slight(f)))
        return min(votes, key=lambda f: (-votes[f], len(f.free - known), _size(f)), default=None)

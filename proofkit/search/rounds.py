"""The search for one claim: every view of it gets a turn at each level of effort."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..kernel.certificate import Certificate, Have
from ..kernel.definedness import defined, necessary
from ..kernel.logic import negate
from ..kernel.normal import normal
from ..kernel.theorem import goal_of
from ..numeric.floats import Rough
from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.term import TRUE, Term, conjuncts
from .prover import prove
from .scope import OutOfTime, Session
from .views import LogicalView, Proof, View, abstract_views, narrowed

MAX_EFFORT = 6


@dataclass(frozen=True)
class Found:
    certificate: Certificate
    used: tuple[Term, ...]  # the facts that it needs


class Search:
    """Proves that the claim is defined and then that it holds, part by part.

    The sets of facts are the main ones, all that are proved, and perhaps also those that are not.
    """

    def __init__(
        self,
        fact_sets: Sequence[Sequence[Term]],
        claim: Term,
        points: Sequence[Point],
        seconds: float,
        hints: tuple[Term, ...] = (),
    ) -> None:
        self.session, self.goal, self.fact_sets = Session(prove, seconds, hints), goal_of(claim), fact_sets
        self.models = []
        for point in points:
            with suppress(Undefined, Unsure):
                self.models.append(State(point, Rough))
        parts = {normal(part): part for part in (*conjuncts(defined(claim)), *conjuncts(claim))}
        self.parts = [part for goal, part in parts.items() if goal is not TRUE]
        self.proofs: dict[Term, Proof] = {}
        self.views: dict[Term, list[View]] = {}

    def up_to(self, effort: int) -> Found | None:
        """Go on from where the last call stopped."""
        with suppress(OutOfTime):
            if all(self._prove(part, effort) for part in self.parts):
                return self._found()
        return None

    def _prove(self, part: Term, most: int) -> bool:
        if part in self.proofs:
            return True
        if part not in self.views:
            few = View(self.session, narrowed(self._formulas(self.fact_sets[0]), part), part, self.models)
            if proof := few.advance(0):
                self.proofs[part] = proof
                return True
            self.views[part] = list(self._views(part, few))
        for effort in range(1, most + 1):
            for view in self.views[part]:
                if proof := view.advance(effort):
                    self.proofs[part] = proof
                    return True
        return False

    def _formulas(self, facts: Sequence[Term]) -> list[Term]:
        return list(
            dict.fromkeys([*(part for fact in facts for part in conjuncts(necessary(fact))), *self.proofs])
        )

    def _views(self, part: Term, few: View) -> Iterator[View]:
        main, proved, *gaps = (
            View(self.session, self._formulas(facts), part, self.models) for facts in self.fact_sets
        )
        yield from abstract_views(main)
        yield LogicalView(self.session, proved.formulas, part, self.models)
        yield few
        yield from [proved] * (proved.formulas != few.formulas)
        for view in gaps:
            yield from abstract_views(view)
            yield LogicalView(self.session, view.formulas, part, self.models)
            yield view

    def _found(self) -> Found:
        steps = tuple(Have(normal(part), proof.certificate) for part, proof in self.proofs.items())
        needed = frozenset().union(*(proof.used for proof in self.proofs.values()))
        origin = {
            part: fact
            for facts in reversed(self.fact_sets)
            for fact in reversed(facts)
            for part in conjuncts(necessary(fact))
        }
        used = tuple(sorted({origin[formula] for formula in needed if formula in origin}))
        return Found(Certificate(steps, (self.goal, negate(self.goal))), used)

"""The search for one claim: every view of it gets a turn at each level of effort."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from ..kernel.certificate import Certificate, Found, Have
from ..kernel.definedness import POSSIBLE, conditions_in, defined, necessary
from ..kernel.logic import negate
from ..kernel.normal import normal
from ..kernel.theorem import facts_of, goal_of
from ..numeric.relevance import mentioned, pieces
from ..terms.evaluate import Point
from ..terms.term import FALSE, RELATIONS, TRUE, Term, bare, conjuncts, subterms
from .algebra import is_range
from .arithmetic import ground
from .chance.frames import has_averages
from .chance.strategies import is_on_the_space
from .focus import FocusedView, reach_of, taken_from, within
from .lemmas import argument
from .matrices.facts import is_about_matrices
from .points import MAX_POINTS, models_at, truth, typical_first
from .prover import prove
from .scope import FEW_POINTS, OutOfTime, Proof, Session
from .views import ChanceView, LogicalView, MatrixView, View, abstract_views, linked_arrays, narrowed

MAX_EFFORT = 6

PROVED_PARTS: dict[Term, list[Proof]] = {}  # shared among the searches of one lemma


def forget() -> None:
    """Start on a lemma. Nothing that came before it may steer its search."""
    PROVED_PARTS.clear()
    ground.forget()
    argument.forget()


class Search:
    """Proves that the claim is defined and then that it holds, part by part.

    The sets of facts are the main ones, all that are proved, and perhaps also those that are not. The
    `grounds` are those that the author has named for this claim.
    """

    def __init__(
        self,
        fact_sets: Sequence[Sequence[Term]],
        claim: Term,
        points: Sequence[Point],
        seconds: float,
        hints: tuple[Term, ...] = (),
        proofs: dict[Term, list[Proof]] | None = None,
        grounds: Sequence[Term] = (),
    ) -> None:
        self.session, self.claim, self.fact_sets = (
            Session(prove, seconds, hints, {} if proofs is None else proofs),
            claim,
            fact_sets,
        )
        self.session.claim = claim
        self.goal, self.grounds = goal_of(claim), grounds
        self.granted: frozenset[Term] = frozenset()
        self.points = typical_first(points)[:MAX_POINTS]
        self.hinted = frozenset[Term]().union(*map(mentioned, hints))
        self.models = models_at(self.points)
        self.parts: list[Term] | None = None
        self.proofs: dict[Term, Proof] = {}
        self.views: dict[Term, list[tuple[float, View]]] = {}

    def up_to(self, effort: int) -> Found | None:
        """Go on from where the last call stopped."""
        with suppress(OutOfTime):
            if self.parts is None:
                self.parts = self._plan()
            if all(self._prove(part, effort) for part in self.parts):
                return self._found()
        return None

    @property
    def stuck_at(self) -> Term | None:
        """After a failure, the smallest subgoal left that is in the claim's terms and holds at the points."""
        part = next((part for part in self.parts or () if part not in self.proofs), None)
        if part is None:
            return None
        left = ((goal.size, scope.closure(goal)) for scope, goal in self.session.left if scope.models)
        own = [
            (size, formula)
            for size, formula in left
            if size < normal(part).size and not any(v.data.name.startswith("?") for v in formula.free)
        ]
        return min(own, key=lambda pair: (pair[0], pair[1].size))[1] if own else part

    def _plan(self) -> list[Term]:
        """A condition that stands under quantifiers and guards, but holds without them, is proved once."""
        required = conjuncts(defined(self.claim))
        buried = (
            c
            for part in required
            if part.op != "ne"
            for c in conditions_in(part)
            if c.free <= self.claim.free
        )
        for condition in dict.fromkeys(buried):
            if (
                condition not in required
                and not is_on_the_space(self.claim)
                and all(truth(model, condition) for model in self.models[:FEW_POINTS])
            ):
                view = View(
                    self.session,
                    narrowed(self._bearing(self.fact_sets[0], condition), condition),
                    condition,
                    self.models,
                )
                if proof := view.advance(1):
                    self.proofs[condition] = proof
        self.granted = frozenset(self.proofs).union(c for c in required if c.op in RELATIONS)
        meanings = set(map(normal, self.granted))  # a lock knows a condition by its meaning alone
        self.granted = frozenset(c for part in required for c in conditions_in(part) if normal(c) in meanings)
        # The conditions are simpler if they cover the outcomes that may be impossible too.
        sharp = conjuncts(defined(self.claim, self.granted | {POSSIBLE}))
        wider = (part for part in conjuncts(defined(self.claim, self.granted)) if part not in sharp)
        if not all(self._prove(part, 2) for part in wider):
            self.granted |= {POSSIBLE}
        self.goal = goal_of(self.claim, self.granted)
        parts = (
            *(c for c in required if c in self.granted),
            *conjuncts(defined(self.claim, self.granted)),
            *conjuncts(self.claim),
        )
        return [part for goal, part in {normal(part): part for part in parts}.items() if goal is not TRUE]

    def _prove(self, part: Term, most: int) -> bool:
        if part in self.proofs:
            return True
        if part not in self.views:
            self.session.left.clear()
        if part not in self.views and is_on_the_space(part):
            self.views[part] = list(self._chance_views(part))
            if proof := self.views[part][0][1].advance(0):
                self.proofs[part] = proof
                return True
        if part not in self.views:
            formulas = self._bearing(self.fact_sets[0], part)
            few = View(
                self.session, narrowed(formulas, part, linked_arrays(formulas, part)), part, self.models
            )
            if proof := few.advance(0) or self._by_matrices(formulas, part):
                self.proofs[part] = proof
                return True
            self.views[part] = list(self._views(part, few))
        for turn, attempt in sorted(self._turns(part), key=lambda entry: entry[0]):
            if turn[0] > most and most < MAX_EFFORT:
                break
            if proof := attempt():
                self.proofs[part] = proof
                return True
        return False

    def _turns(self, part: Term) -> Iterator[tuple[tuple[int, bool, float], Callable[[], Proof | None]]]:
        """Each round starts with a glance at the views that join in it."""
        for delay, view in self.views[part]:
            yield (max(math.floor(delay) + 1, 1), False, delay), view.glance
            for effort in range(1, MAX_EFFORT + 1):
                due = effort + delay
                yield (max(math.floor(due), 1), True, due), partial(view.advance, effort)

    def _by_matrices(self, formulas: Sequence[Term], part: Term) -> Proof | None:
        if not is_about_matrices(part, formulas):
            return None
        return MatrixView(self.session, formulas, part, self.models).advance(1)

    def _formulas(self, facts: Sequence[Term]) -> list[Term]:
        return list(
            dict.fromkeys([*(part for fact in facts for part in conjuncts(necessary(fact))), *self.proofs])
        )

    def _bearing(self, facts: Sequence[Term], part: Term) -> list[Term]:
        return within(
            reach_of(facts, mentioned(part) | mentioned(self.claim) | self.hinted), self._formulas(facts)
        )

    def _named(self) -> list[Term]:
        """The grounds, with the signs and ranges that go without saying."""
        named = set(self._formulas(self.grounds))
        offered = self._formulas([fact for facts in self.fact_sets for fact in facts])
        return [f for f in offered if f in named or is_range(normal(f)) or (len(f.free) < 2 and not f.height)]

    def _chance_views(self, part: Term) -> Iterator[tuple[float, View]]:
        """All the parts of a claim share one scope. The other strategies can only split it into cases."""
        for wait, facts in zip((0, 0.5), self.fact_sets[1:], strict=False):
            formulas = [formula for fact in facts for formula in conjuncts(necessary(fact))]
            yield wait, ChanceView(self.session, formulas, part, [])
            yield wait + 1.2, View(self.session, self._formulas(facts), part, self.models)

    def _views(self, part: Term, few: View) -> Iterator[tuple[float, View]]:
        """Each with how long it waits for its turn. Opening every name is slow, so that comes late."""
        main, proved, *gaps = (
            View(self.session, self._bearing(facts, part), part, self.models) for facts in self.fact_sets
        )
        if has_averages(part):  # under a named law, it comes after the older strategies have had a turn
            for wait, view in zip((1.25, 1.5), (proved, *gaps), strict=False):
                yield wait, ChanceView(self.session, view.formulas, part, [])
        is_logical = self.session.hints or bare(part).op not in (*RELATIONS, "implies") or not self.models
        is_logical = is_logical or any(term.op in ("ite", "floor") for term in subterms(part))
        if self.grounds and part in conjuncts(self.claim):
            chosen = View(self.session, self._named(), part, self.models)
            yield from ((-1.0, view) for view in (*abstract_views(chosen, self.proofs), chosen))
            yield -0.5, LogicalView(self.session, chosen.formulas, part, self.models)
        for wait, named, whole in [(0.0, main, proved), *((0.5, view, view) for view in gaps)]:
            is_quantified = any(formula.height for formula in (part, *whole.formulas))
            yield (
                wait + (0 if is_logical else 0.3 if is_quantified else 1.1),
                LogicalView(self.session, whole.formulas, part, self.models),
            )
            abstract = list(abstract_views(named, self.proofs))
            yield from ((wait, view) for view in abstract)
            if whole is proved:
                yield 0.1, few
            if whole.formulas != few.formulas:
                yield wait + 0.2 + bool(abstract), whole
            if whole is proved:
                yield (
                    0.22 + bool(abstract),
                    FocusedView(self.session, whole.formulas, part, self.models, self.points),
                )
        for wait, facts, near in zip((0, 0.5), self.fact_sets[1:], (proved, *gaps), strict=False):
            if (formulas := self._formulas(facts)) != near.formulas:
                # Without points the facts may conflict, and then any of them can matter.
                wait += 1.45 if self.models else 0.45
                yield wait, View(self.session, formulas, part, self.models)
                yield wait + (not is_logical), LogicalView(self.session, formulas, part, self.models)

    def _found(self) -> Found:
        origin = {
            part: fact
            for facts in reversed(self.fact_sets)
            for fact in reversed(facts)
            for part in conjuncts(necessary(fact))
        }
        needed = frozenset[Term]().union(*(proof.used for proof in self.proofs.values()))
        wholes = {
            piece: whole
            for whole in origin
            for piece in pieces(whole)
            if piece in needed and piece not in origin and taken_from(whole)
        }
        steps = [taken_from(whole)[piece] for piece, whole in wholes.items()]
        for part, proof in self.proofs.items():
            steps.append(Have(normal(part), proof.certificate))
            steps += (taken_from(part)[p] for p in pieces(part) if p in needed and taken_from(part))
        needed |= set(wholes.values())
        used = tuple(sorted({origin[formula] for formula in needed if formula in origin}))
        for fact in used:
            if FALSE in facts_of(fact):  # to the kernel, it has no other parts
                return Found(Certificate((), (FALSE,)), (fact,), self.granted)
        return Found(Certificate(tuple(steps), (self.goal, negate(self.goal))), used, self.granted)

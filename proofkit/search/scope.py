"""What is known at one place in a proof, why, and how to turn that into a certificate."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import filterfalse, islice
from typing import Any, NamedTuple

from ..caching import once
from ..clock import cpu_time
from ..kernel import linear
from ..kernel.certificate import Axiom, Certificate, Choose, Have, Step, conclusion, premises
from ..kernel.logic import LITERALS, conjoin, disjoin, negate, side
from ..kernel.poly import Monomial
from ..terms.evaluate import State
from ..terms.term import FALSE, TRUE, Term, conjuncts, implication, node, var
from .points import Pool, holds

FEW_POINTS = 8  # on which every subgoal is tried


class OutOfTime(Exception):
    pass


class OutOfBudget(Exception):
    """One way of looking at the claim has had its turn."""


class Exhausted(Exception):
    """A step that loses nothing has led nowhere, so the other strategies would only repeat it."""


class Proof(NamedTuple):
    certificate: Certificate  # against the negation of the claim
    used: frozenset[Term]  # the formulas that it needs


@dataclass(slots=True)
class Count:
    """What one strategy has done in a search."""

    calls: int = 0
    successes: int = 0
    work: int = 0  # less that of the strategies that ran on its subgoals


class Reason(NamedTuple):
    step: Step
    needs: tuple[Term, ...]


@lru_cache(maxsize=50_000)
def _conflict(facts: tuple[Term, ...], work: int) -> tuple[Term, ...] | None:
    facts = tuple(f for f in dict.fromkeys(facts) if f is not TRUE)
    core = linear.contradiction(facts, work)
    if core is None:
        return None
    fewer = tuple(f for f in facts if f in core)
    return facts if len(fewer) < len(facts) and linear.contradiction(fewer) is None else fewer


class Session:
    """What all the scopes of one search share."""

    def __init__(
        self,
        prove: Callable[[Scope, Term, int], bool],
        seconds: float,
        hints: tuple[Term, ...],
        proofs: dict[Term, list[Proof]],
    ) -> None:
        self.prove, self.hints = prove, hints
        self.claim = TRUE  # as it was written
        self.deadline = cpu_time() + seconds
        self.proofs = proofs  # of whole claims, shared with other searches
        self.rounds = 0
        self.round = 0  # failures are remembered within one round of deepening
        self.budget = 0  # counts work and not time, so that every machine finds the same proof
        self.spent, self.allowance = 0, math.inf  # over the whole search
        self.is_quick = False  # then the prover for regions, too, stops at the allowance
        self.counts: defaultdict[str, Count] = defaultdict(Count)  # by the strategy's name
        self.counted = 0  # the part of `spent` that is in `counts`
        self.saturating = 0
        self.has_lemmas = True  # false while a standard result is itself being proved
        self.regions: Session | None = None  # the prover for regions has its own budget and counts
        self.nesting = 0  # of the subgoals under way in a region
        self.generations: dict[Term, int] = {}  # how many instances deep each drawn fact lies
        self.notes: dict[object, Any] = {}  # read through a `Note`
        self.witnesses: dict[Term, Term] = {}  # those named after the fact that promises them
        self.left: list[tuple[Scope, Term]] = []  # the subgoals that resisted a serious attempt

    def spend(self, work: int) -> None:
        self.time_left()
        self.budget -= work
        self.spent += work
        if self.spent > self.allowance:
            raise OutOfTime
        if self.budget < 0 and not self.saturating:
            raise OutOfBudget

    def time_left(self) -> float:
        left = self.deadline - cpu_time()
        if left <= 0:
            raise OutOfTime
        return left


class Scope:
    """Facts under some assumptions, or about one more arbitrary variable, than the parent has.

    A known fact can be cited. An offered one is also put before the strategies.
    """

    def __init__(
        self, session: Session, parent: Scope | None, given: Term, variable: Term | None = None
    ) -> None:
        self.session, self.parent, self.given, self.variable = session, parent, given, variable
        self.chain: tuple[Scope, ...] = (self, *(parent.chain if parent else ()))
        self.reasons: dict[Term, Reason | None] = {}
        self.offered: dict[Term, None] = {}
        self.by_monomial: dict[Monomial, list[Term]] = defaultdict(list)
        self.retired: set[Term] = set()
        self.sums_are_numbers: bool = parent is not None and parent.sums_are_numbers
        self.is_induction = False  # whether the search set one up here
        self.is_prepared = False  # for the prover for regions
        self.notes: dict[object, Any] = {}  # read through a `Note`
        self.chores: set[object] = set()  # read through a `Chore`
        self._plausible: dict[tuple[Term, bool], bool] = {}
        self.witnesses: dict[Term, Term] = {}  # each with what is known of it
        self.children: dict[Term, Scope] = {}
        self.reasons.update(dict.fromkeys(conjuncts(given)))
        self.offer(given)

    def prove(self, goal: Term, effort: int) -> bool:
        """Try to make the goal known."""
        return self.session.prove(self, goal, effort)

    def knows(self, formula: Term) -> bool:
        for scope in self.chain:
            if formula in scope.reasons:
                return True
        return formula.op in ("and", "true") and all(map(self.knows, formula.args))

    def treat_sums_as_numbers(self) -> None:
        """From now on, look into no sum here or below."""
        self.sums_are_numbers = True
        for child in self.children.values():
            child.treat_sums_as_numbers()

    def offer(self, formula: Term) -> None:
        for fact in conjuncts(formula):
            for scope in self.chain:
                if fact in scope.offered:
                    break
            else:
                self.offered[fact] = None
                for monomial in side(fact).terms if fact.op in LITERALS else ():
                    self.by_monomial[monomial].append(fact)

    def retire(self, fact: Term) -> None:
        """Stop offering a fact that a simpler one has replaced."""
        self.retired.add(fact)

    def has_retired(self, fact: Term) -> bool:
        for scope in self.chain:  # noqa: SIM110 (a generator costs too much here)
            if fact in scope.retired:
                return True
        return False

    @property
    def version(self) -> int:
        count = 0
        for scope in self.chain:
            count += len(scope.offered)
        return count

    def facts(self) -> list[Term]:
        """The offered facts, innermost scope first."""
        facts: dict[Term, None] = {}
        retired: set[Term] = set()
        for scope in self.chain:
            facts |= scope.offered
            retired |= scope.retired
        return [*filterfalse(retired.__contains__, facts)]

    def literals_with(self, monomial: Monomial) -> list[Term]:
        found: list[Term] = []
        for scope in self.chain:
            if monomial in scope.by_monomial:
                found += scope.by_monomial[monomial]
        return found

    def mentions(self, monomials: frozenset[Monomial]) -> int:
        """How often the offered literals speak of these. It grows whenever more is known of them."""
        count = 0
        for scope in self.chain:
            for monomial in scope.by_monomial.keys() & monomials:
                count += len(scope.by_monomial[monomial])
        return count

    # Sample points, which rule out false subgoals cheaply.

    @once
    def pool(self) -> Pool:
        if self.parent is None:
            return Pool(())
        if self.parent.variable is not None and self.variable is None:  # most values are out of range
            assert self.parent.parent is not None
            extended = self.parent.parent.pool.with_values(self.parent.variable)
            return Pool(model for model in extended if self._holds(model, self.given))
        if self.variable is not None:
            return Pool(self.parent.pool.with_values(self.variable))
        return Pool(model for model in self.parent.pool if self._holds(model, self.given))

    def _holds(self, model: State, formula: Term) -> bool | None:
        return holds(model, formula, self.session.witnesses)

    @once
    def models(self) -> list[State]:
        return list(islice(self.pool, FEW_POINTS))

    def plausible(self, formula: Term, thoroughly: bool = False) -> bool:
        key = formula, thoroughly
        if key not in self._plausible:
            points = islice(self.pool, FEW_POINTS, None) if thoroughly else islice(self.pool, FEW_POINTS)
            self._plausible[key] = (not thoroughly or self.plausible(formula)) and not any(
                self._holds(model, formula) is False for model in points
            )
        return self._plausible[key]

    def closure(self, formula: Term) -> Term:
        """What the formula says here, under the assumptions and for all the variables of these scopes."""
        for scope in self.chain[:-1]:
            if scope.variable is None:
                formula = implication(scope.given, formula)
            elif scope.variable in formula.free:
                formula = node("forall", scope.variable, formula)
        return formula

    # Inference

    def derive(self, step: Step, needs: Iterable[Term] = ()) -> Term:
        fact, reason = conclusion(step), Reason(step, (*premises(step), *needs))
        if isinstance(step, Choose):
            self.witnesses[step.name] = fact
        for part in conjuncts(fact):
            if not self.knows(part):
                self.reasons[part] = reason
        return fact

    def axiom(self, name: str, *args: Term) -> Term:
        return self.derive(Axiom(name, args))

    def follows(self, goal: Term, *facts: Term, work: int = linear.MAX_WORK) -> bool:
        """Conclude the goal from known facts by linear arithmetic."""
        if self.knows(goal):
            return True
        denial = negate(goal)
        self.session.budget -= 1
        conflict = _conflict((denial, *facts), work)
        if conflict is None:
            return False
        needs = [fact for fact in conflict if fact is not denial]
        if not all(map(self.knows, needs)):  # a caller may have proved one in another form only
            return False
        self.derive(Have(goal, Certificate((), conflict)), needs)
        return True

    def assuming(self, *assumptions: Term) -> Scope:
        given = conjoin(assumptions)
        if given not in self.children:
            self.children[given] = Scope(self.session, self, given)
        return self.children[given]

    def arbitrary(self, like: Term) -> Scope:
        """A scope with a new variable of the same sort."""
        variable = var("?", like.data.integer, like.data.shape, len(self.chain))
        if variable not in self.children:
            self.session.time_left()  # a descent into binders may prove nothing on its way
            self.children[variable] = Scope(self.session, self, TRUE, variable)
        return self.children[variable]

    def certificate(self, goal: Term) -> tuple[Certificate, list[Term]]:
        """A certificate against the negation of a known goal, and the facts that it takes from outside."""
        steps: dict[int, Step] = {}
        outside: dict[Term, None] = {}
        seen: set[Term] = set()

        def visit(formula: Term) -> None:
            for fact in conjuncts(formula):
                if fact in seen:
                    continue
                seen.add(fact)
                reason = self.reasons.get(fact)
                if reason is None:
                    outside[fact] = None
                    continue
                # A witness has to be chosen before anything mentions it.
                chosen = (self.witnesses[v] for v in sorted(fact.free) if v in self.witnesses)
                for needed in (*(() if isinstance(reason.step, Choose) else chosen), *reason.needs):
                    visit(needed)
                steps.setdefault(id(reason), reason.step)

        visit(goal)
        ordered = tuple(steps.values())
        last = ordered[-1] if ordered else None
        if isinstance(last, Have) and last.formula is goal:
            proof = last.proof
            return Certificate(ordered[:-1] + proof.steps, proof.conflict, proof.needs_solver), list(outside)
        return Certificate(ordered, (goal, negate(goal))), list(outside)

    def discharge(self, goal: Term) -> Term:
        """Tell the parent that this scope's assumptions imply a goal that is known here."""
        assert self.parent is not None
        proof, outside = self.certificate(goal)
        needs = [fact for fact in outside if fact not in self.reasons]
        return self.parent.derive(Have(disjoin([negate(self.given), goal]), proof), needs)

    def generalize(self, goal: Term) -> bool:
        """Tell the parent a `forall` goal, whose instance at this scope's variable is known."""
        assert self.parent is not None and self.variable is not None
        choice = Choose(negate(goal), self.variable)
        proof, outside = self.certificate(negate(conclusion(choice)))
        self.parent.derive(
            Have(goal, Certificate((choice, *proof.steps), proof.conflict, proof.needs_solver)), outside
        )
        return True

    def by_cases(self, goal: Term, options: Iterable[Term], effort: int, exhaustive: Term = TRUE) -> bool:
        cases = []
        for option in options:
            case = self.assuming(option)
            if not case.prove(goal, effort):
                return False
            cases.append(case.discharge(goal))
        return self.follows(goal, exhaustive, *cases)

    def by_contradiction(self, goal: Term, steps: Iterable[Step], *facts: Term) -> bool:
        """Conclude the goal from facts and from steps that may use its negation."""
        denied = self.assuming(negate(goal))
        derived = [denied.derive(step) for step in steps]
        if not denied.follows(FALSE, negate(goal), *derived, *facts):
            return False
        denied.discharge(FALSE)
        return self.knows(goal)

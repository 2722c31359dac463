"""The search for one claim: every way of looking at it gets a turn at each level of effort."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from ..errors import TooLarge
from ..kernel.certificate import Certificate, General
from ..kernel.definedness import defined, necessary
from ..kernel.logic import conjoin
from ..kernel.normal import normal, polynomial
from ..kernel.theorem import goal_of
from ..numeric.floats import Rough
from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.term import (
    FALSE,
    ZERO,
    Term,
    bare,
    conjunction,
    conjuncts,
    implication,
    node,
    substitute,
    subterms,
)
from . import monotone, signs
from .abstraction import abstract
from .prover import prove
from .scope import OutOfBudget, OutOfTime, Scope, Session

MAX_EFFORT = 6
BUDGET = 500  # of work at effort 0, and three times as much at each level above


@dataclass(frozen=True)
class Found:
    certificate: Certificate
    used: tuple[Term, ...]  # the hypotheses that it needs


def _as_written(scope: Scope, claim: Term, effort: int, way: Callable[[Scope, Term, int], bool]) -> bool:
    """Assume the premises of an implication; the normal form would forget which side they were on."""
    written = bare(claim)
    if written.op != "implies" or (premise := normal(written.args[0])) is FALSE:
        return way(scope, claim, effort)
    cases = []
    for option in premise.args if premise.op == "or" else (premise,):
        inner = scope.assuming(option)
        if not _as_written(inner, written.args[1], effort, way):
            return False
        cases.append(inner.discharge(normal(written.args[1])))
    return scope.follows(normal(claim), *cases)


def _by_shape(scope: Scope, claim: Term, effort: int) -> bool:
    written = bare(claim)
    if written.op not in ("le", "ge"):
        return False
    small, large = written.args if written.op == "le" else written.args[::-1]
    return monotone.at_most(scope, small, large, effort, top=True) and scope.prove(normal(claim), 0)


def _directly(scope: Scope, claim: Term, effort: int) -> bool:
    for part in subterms(claim) if effort > 1 else ():
        if part.op == "sum" and part.free <= claim.free and (found := signs.sign(scope, polynomial(part), 1)):
            scope.offer(found.fact)
    return scope.prove(normal(claim), effort)


class _Abstraction(NamedTuple):
    attempt: _Attempt
    claim: Term
    values: dict[Term, Term]


class _Attempt:
    """Proving parts of a claim, one after another, from total formulas."""

    def __init__(self, session: Session, formulas: Sequence[Term], models: list[State]) -> None:
        self.formulas = formulas
        self.origin = {
            fact: n for n, f in reversed(list(enumerate(formulas))) for fact in conjuncts(normal(f))
        }
        self.scope = Scope(session, None, conjoin(self.origin))
        self.scope.models = models
        self.abstractions: dict[Term, list[_Abstraction]] = {}

    def result(self, goal: Term) -> tuple[Certificate, list[int]]:
        certificate, outside = self.scope.certificate(goal)
        return certificate, sorted({self.origin[fact] for fact in outside})

    def establish(self, claim: Term, effort: int, abstractly: bool = True) -> bool:
        scope, goal = self.scope, normal(claim)
        if scope.knows(goal) or (scope.knows(FALSE) and scope.follows(goal, FALSE)):
            return True
        ways = [partial(_as_written, scope, claim, effort, _by_shape)] if effort else []
        if effort not in (0, 2) and abstractly:
            ways.append(partial(self._abstractly, claim, effort))
        for way in [*ways, partial(_as_written, scope, claim, effort, _directly)]:
            scope.session.budget = BUDGET * 3**effort
            with suppress(TooLarge, OutOfBudget):
                if way():
                    return True
        return False

    def _abstractly(self, claim: Term, effort: int) -> bool:
        if claim not in self.abstractions:
            distinct = {
                tuple(a.values.values()): a for a in map(self._abstraction, [claim] * 2, (False, True)) if a
            }
            self.abstractions[claim] = list(distinct.values())
        for attempt, general, values in self.abstractions[claim]:
            if attempt.establish(general, max(effort, 2), abstractly=False):
                certificate, used = attempt.result(normal(general))
                premises = [attempt.formulas[n] for n in used]
                rule = General(
                    implication(conjunction(premises), general), certificate, tuple(values.items())
                )
                known = [fact for p in premises if self.scope.prove(fact := normal(substitute(p, values)), 0)]
                if self.scope.follows(normal(claim), self.scope.derive(rule), *known):
                    return True
        return False

    def _abstraction(self, claim: Term, keep_functions: bool) -> _Abstraction | None:
        parts = [part for formula in self.formulas for part in conjuncts(formula)]
        (general, *formulas), values = abstract([claim, *parts], keep_functions)
        if general.free.isdisjoint(values) or general.height:
            return None
        formulas = [f for f in formulas if not f.height]
        for name, term in values.items():
            if found := signs.sign(self.scope, polynomial(term)):
                formulas.append(node(found.op, name if found.direction > 0 else node("neg", name), ZERO))
        models = []
        for model in self.scope.models:
            with suppress(Undefined, Unsure):
                extended = copy(model)
                extended.values = model.values | {name: model(term) for name, term in values.items()}
                models.append(extended)
        return _Abstraction(_Attempt(self.scope.session, formulas, models), general, values)


class Search:
    """Tries each set of facts in turn, so that a proof from an earlier set is preferred."""

    def __init__(
        self,
        fact_sets: Sequence[Sequence[Term]],
        claim: Term,
        points: Sequence[Point],
        seconds: float,
        hints: tuple[Term, ...] = (),
    ) -> None:
        self.session, self.claim, self.effort = Session(prove, seconds, hints), claim, 0
        self.fact_sets = fact_sets
        self.models = []
        for point in points:
            with suppress(Undefined, Unsure):
                self.models.append(State(point, Rough))
        self.attempts: dict[int, _Attempt] = {}
        self.tried: dict[tuple[int, Term], int] = {}
        self.parts = [*conjuncts(defined(claim)), *conjuncts(claim)]
        goal_of(claim)  # too large a claim is reported at once

    def up_to(self, effort: int) -> Found | None:
        """Go on from where the last call stopped."""
        with suppress(OutOfTime):
            while self.effort <= effort:
                for number in range(len(self.fact_sets)):
                    if found := self._round(number):
                        return found
                self.effort += 1
        return None

    def _round(self, number: int) -> Found | None:
        facts = self.fact_sets[number]
        if number not in self.attempts:
            self.attempts[number] = _Attempt(self.session, [necessary(fact) for fact in facts], self.models)
        attempt = self.attempts[number]
        for part in self.parts:
            while not attempt.scope.knows(normal(part)):
                effort = self.tried.get((number, part), -1) + 1
                if effort > self.effort:
                    return None
                self.session.round += 1
                attempt.establish(part, effort)
                self.tried[number, part] = effort
            attempt.scope.offer(normal(part))
        certificate, used = attempt.result(goal_of(self.claim))
        return Found(certificate, tuple(facts[n] for n in used))

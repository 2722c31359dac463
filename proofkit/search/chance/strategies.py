"""This subject's strategies, for `search/order.py`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from ...errors import TooLarge
from ...kernel.axioms.averages import test_of
from ...kernel.normal import normal
from ...terms.kinds.chance import ON_THE_SPACE
from ...terms.term import AVERAGES, Term
from ..algebra import kinds_in
from ..notes import Note
from ..scope import Exhausted, OutOfBudget, Scope
from ..strategy import Strategy
from . import rules  # noqa: F401 (it fills the list of rules)
from .comparing import compare, contradict
from .facts import quiet, workshop
from .frames import TESTS, is_about_chance
from .premises import EFFORT, establish

BUDGET = 20_000
MOST_EFFORT = 3
_OF_THE_SPACE = frozenset({*ON_THE_SPACE, *TESTS[2:]})
_TRIED: Note[dict[Term, int]] = Note(dict)


def _quietly(scope: Scope, goal: Term, effort: int, way: Callable[[Scope], bool]) -> bool:
    """It has a budget of its own, since it is directed, and half of its work is of no use."""
    session, effort = scope.session, min(effort, MOST_EFFORT)
    if _TRIED.of(scope).get(goal, -1) >= effort:
        return False
    _TRIED.of(scope)[goal], EFFORT.of(session)[0] = effort, effort
    inner, budget, session.budget = quiet(scope), session.budget, BUDGET
    try:
        with suppress(OutOfBudget, TooLarge):
            way(inner)
    finally:
        session.budget = budget - (not inner.knows(goal)) * (BUDGET - session.budget)
    return inner.knows(goal) and scope.follows(goal, inner.discharge(goal))


def by_chance(scope: Scope, goal: Term, effort: int) -> bool:
    way = establish if is_about_chance(goal) else compare
    return _quietly(scope, goal, effort, lambda inner: way(inner, goal))


def is_on_the_space(term: Term) -> bool:
    return not _OF_THE_SPACE.isdisjoint(kinds_in(term))


def as_written(scope: Scope, claim: Term, effort: int) -> bool:
    """A way for a whole claim that is on the space. It draws no consequences of the facts beforehand."""
    return by_chance(scope, normal(claim), effort)


def _as_subgoal(scope: Scope, goal: Term, effort: int) -> bool:
    """The other strategies have split the claim into cases or terms, and can do no more with a test."""
    # At the root they mostly ask for signs.
    if by_chance(scope, goal, min(effort, 1) if scope.parent or effort > 1 else 0):
        return True
    if (test := test_of(goal)) is not None and test.op in TESTS:
        raise Exhausted
    return False


def _is_outside(scope: Scope, goal: Term, effort: int) -> bool:
    return workshop(scope) is None


def _is_named(scope: Scope, goal: Term, effort: int) -> bool:
    return not is_on_the_space(goal) and workshop(scope) is None


def _has_random_facts(scope: Scope, goal: Term, effort: int) -> bool:
    return any(is_on_the_space(s.given) for s in scope.chain) and _is_named(scope, goal, effort)


def _impossible(scope: Scope, goal: Term, effort: int) -> bool:
    return _quietly(scope, goal, 1, contradict)


FIRST = (Strategy("random variables", _as_subgoal, 0, tuple(sorted(_OF_THE_SPACE)), when=_is_outside),)
LATER = (
    Strategy("means of monomials", by_chance, 1, (*AVERAGES, "has_mean"), when=_is_named, cap=0),
    Strategy("facts about means", by_chance, 1, when=_has_random_facts),
)
FOR_FORMULAS = {"false": (Strategy("impossible means", _impossible, 1, when=_has_random_facts),)}

"""This subject's strategies, for `search/order.py`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...kernel.logic import literal, negate, side
from ...kernel.poly import UNIT, Poly
from ...terms.term import Term, node
from ..analysis.expressions import parts
from ..arithmetic.equations import Rewriting
from ..notes import Chore
from ..scope import Scope
from ..strategy import Strategy
from .comparisons import by_both_signs, by_comparing
from .derivatives import (
    derivative_value,
    fails_in_the_end,
    has_no_derivative,
    has_no_limit,
    holds_in_the_end,
    limit_value,
)
from .divergence import diverges
from .identities import equal
from .integrals import integral_value
from .pieces import BINDERS
from .reasoning import ATTEMPT, by_cases, exists, same
from .series import series_value
from .totals import existing

ALLOWANCE = 6000  # of work for finding closed forms, beyond that of the goal
MAX_CASES = 6  # one inside another

VALUE = {
    "integral": integral_value,
    "series": series_value,
    "limit": limit_value,
    "derivative": derivative_value,
}
TESTED = {
    "integrable": "integral",
    "summable": "series",
    "has_limit": "limit",
    "has_derivative": "derivative",
}
HAS_NONE: dict[str, Callable[[Scope, Term], bool | None]] = {
    "integral": diverges,
    "series": diverges,
    "limit": has_no_limit,
    "derivative": has_no_derivative,
}

_STATED_FORMS: Chore[int] = Chore()


@contextmanager
def _at(scope: Scope, effort: int) -> Iterator[None]:
    session, attempt = scope.session, ATTEMPT.of(scope.session)
    before, attempt.effort = attempt.effort, min(effort, 2)
    outer, attempt.closed_form = attempt.closed_form, closed_form
    budget = session.budget
    session.budget += ALLOWANCE * effort * (outer is None)
    try:
        yield
    finally:
        attempt.effort, attempt.closed_form = before, outer
        session.budget = min(session.budget, budget)


def closed_form(scope: Scope, binder: Term) -> Poly | None:
    return VALUE[binder.op](scope, binder)


def _in_cases(scope: Scope, goal: Term, effort: int) -> bool:
    """Split on a test that stood in the way of a closed form."""
    tests = (t for t in list(ATTEMPT.of(scope.session).cases) if t.free and t.free <= goal.free)
    test = next((t for t in tests if not (scope.prove(t, 0) or scope.prove(negate(t), 0))), None)
    if test is None or sum(s.given in ATTEMPT.of(scope.session).cases for s in scope.chain) >= MAX_CASES:
        return False
    return by_cases(scope, goal, test, lambda case: case.prove(goal, effort))


def by_existence(scope: Scope, goal: Term, effort: int) -> bool:
    """The goal is that something exists or holds in the end, or that it does not."""
    test = side(goal).atoms[0]
    claim = same(Poly.atom(test), UNIT)
    if test.op not in (*TESTED, "eventually") or goal not in (claim, negate(claim)):
        return False
    with _at(scope, effort):
        if test.op == "eventually":
            return (holds_in_the_end if goal is claim else fails_in_the_end)(scope, test)
        binder = node(TESTED[test.op], *test.args)
        if goal is not claim:
            return bool(HAS_NONE[binder.op](scope, binder))
        return closed_form(scope, binder) is not None or _in_cases(scope, goal, effort)


def _with_closed_forms(scope: Scope, poly: Poly) -> tuple[Rewriting, bool]:
    """And whether each binder in it has been seen to exist."""
    rewriting, seen, is_complete = Rewriting(scope, poly), set[Term](), True
    while binders := [a for a in parts(rewriting.poly.term) if a.op in BINDERS and a not in seen]:
        seen.add(binder := binders[0])
        value = closed_form(scope, binder)
        if value is not None and value.term is not binder:
            rewriting.put(binder, value)
        else:
            is_complete = False
    return rewriting, is_complete


def by_closed_forms(scope: Scope, goal: Term, effort: int) -> bool:
    with _at(scope, effort):
        rewriting, is_complete = _with_closed_forms(scope, side(goal))
        simpler = literal(goal.op, rewriting.poly)
        if simpler is not goal and goal.op in ("eq", "ge") and equal(scope, rewriting.poly):
            return scope.follows(goal, same(rewriting.poly), *rewriting.evidence)
    return rewriting.proves(goal, effort) or (not is_complete and _in_cases(scope, goal, effort))


def by_terms(scope: Scope, goal: Term, effort: int) -> bool:
    with _at(scope, effort):
        return by_both_signs(scope, goal, effort) or by_comparing(scope, goal, effort)


def by_divergence(scope: Scope, goal: Term, effort: int) -> bool:
    """The facts say that a total exists, and it does not."""
    for total in (*existing(scope, "series"), *existing(scope, "integral")):
        with _at(scope, effort):
            if diverges(scope, total):
                return scope.follows(goal, exists(total), negate(exists(total)))
    return False


FIRST: tuple[Strategy, ...] = (
    Strategy("existence", by_existence, 1, (*TESTED, "eventually")),
    Strategy("closed forms", by_closed_forms, 1, BINDERS),
    Strategy("term by term", by_terms, 1, ("integral", "series")),
)
LATER: tuple[Strategy, ...] = ()
FOR_FORMULAS: dict[str, tuple[Strategy, ...]] = {"false": (Strategy("divergence", by_divergence, 1),)}

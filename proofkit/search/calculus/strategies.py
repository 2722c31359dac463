"""This subject's strategies, for `search/order.py`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps

from ...kernel.axioms.improper import in_order
from ...kernel.balls import is_computed
from ...kernel.logic import literal, negate, side
from ...kernel.normal import normal
from ...kernel.poly import UNIT, Poly
from ...numeric.floats import Rough, Trial
from ...terms.evaluate import Undefined, Unsure
from ...terms.term import ARGUMENT, Term, node
from ..algebra import atoms, kinds_in
from ..analysis.expressions import linear_in, parts
from ..arithmetic.equations import Rewriting
from ..measure.integrals import by_calculus, by_integrands
from ..notes import Note
from ..scope import Exhausted, Scope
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
from .mean_values import by_mean_value, has_stated_slopes
from .pieces import BINDERS
from .reasoning import ATTEMPT, evaluate, exists, holds, same
from .series import series_value
from .stated import by_cauchy_schwarz, by_order_of_limits, by_stated_bounds, stated_bounds
from .totals import TOTALS

ALLOWANCE = 5  # times the work that is left, for finding closed forms; their many steps are small
MAX_CASES = 6  # one inside another

Run = Callable[[Scope, Term, int], bool]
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

_CASES: Note[set[Term]] = Note(set)  # that have been assumed


@contextmanager
def _at(scope: Scope, effort: int) -> Iterator[None]:
    session, attempt = scope.session, ATTEMPT.of(scope.session)
    before, attempt.effort = attempt.effort, min(effort, 3)
    outer, attempt.finders = attempt.finders, VALUE
    budget = session.budget
    session.budget *= ALLOWANCE if not outer and budget > 0 else 1
    try:
        yield
    finally:
        attempt.effort, attempt.finders = before, outer
        session.budget = min(session.budget, budget)


def _with_room(run: Run) -> Run:
    @wraps(run)
    def roomy(scope: Scope, goal: Term, effort: int) -> bool:
        with _at(scope, effort):
            return run(scope, goal, effort)

    return roomy


def _in_case(case: Scope, goal: Term, effort: int) -> bool:
    """An equation is first solved for a variable."""
    for atom in (a for a in side(case.given).atoms if a.op == "var" and case.given.op == "eq"):
        if (line := linear_in(side(case.given), atom)) and line[1].is_constant and not atom.data.integer:
            rewriting = Rewriting(case, side(goal))
            if rewriting.put(atom, line[0].scaled(-1 / line[1].offset), case.given):
                return rewriting.proves(goal, effort)
    return case.prove(goal, effort)


def in_cases(scope: Scope, goal: Term, effort: int) -> bool:
    """Split on a test that stood in the way of a closed form."""
    wished = ATTEMPT.of(scope.session).cases
    binders = (node(TESTED.get(a.op, a.op), *a.args) for a in parts(goal) if a.op in (*TESTED, *BINDERS))
    tests = dict.fromkeys(
        t for binder in binders for t in wished.get(binder, ()) if t.free and t.free <= goal.free
    )
    return _on_first_open(scope, goal, sorted(tests, key=lambda test: -len(test.free)), effort)


def on_empty_range(scope: Scope, goal: Term, effort: int) -> bool:
    """The theorems on integrals want the ends apart."""
    ranges = (a.args[1:3] for a in parts(goal) if a.op in ("integral", "integrable"))
    return _on_first_open(scope, goal, [normal(in_order("lt", *ends)) for ends in ranges], effort)


def _on_first_open(scope: Scope, goal: Term, tests: list[Term], effort: int) -> bool:
    test = next((t for t in tests if not (holds(scope, t) or holds(scope, negate(t)))), None)
    if test is None or sum(s.given in _CASES.of(scope.session) for s in scope.chain) >= MAX_CASES:
        return False
    cases = [scope.assuming(test), scope.assuming(negate(test))]
    _CASES.of(scope.session).update(case.given for case in cases)
    return all(_in_case(case, goal, effort) for case in cases) and scope.follows(
        goal, *(c.discharge(goal) for c in cases)
    )


def _seems_undefined(constant: Term) -> bool:
    try:
        Trial({}, Rough)(constant)
    except (Undefined, Unsure) as error:
        return isinstance(error, Undefined)
    return False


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
        if not binder.free and _seems_undefined(binder) and HAS_NONE[binder.op](scope, binder):
            raise Exhausted
        return evaluate(scope, binder) is not None


def by_closed_forms(scope: Scope, goal: Term, effort: int, avoiding: tuple[str, ...] = ()) -> bool:
    """To bound a closed form with one of the kinds that it is `avoiding` is harder than to compare terms."""
    rewriting, seen = Rewriting(scope, side(goal)), set[Term]()
    with _at(scope, effort):
        while binders := [a for a in parts(rewriting.poly.term) if a.op in BINDERS and a not in seen]:
            seen.add(binder := binders[0])
            if (value := evaluate(scope, binder)) is not None and value.term is not binder:
                rewriting.put(binder, value)
        if rewriting.evidence and equal(scope, rewriting.poly):
            if goal.op in ("ne", "gt"):  # a tie, which no other strategy would get past
                raise Exhausted
            return scope.follows(goal, same(rewriting.poly), *rewriting.evidence)
    simpler = literal(goal.op, rewriting.poly)
    if rewriting.evidence and not simpler.free and is_computed(negate(simpler)):
        raise Exhausted
    new = kinds_in(rewriting.poly.term) - kinds_in(goal)
    return (not goal.free or new.isdisjoint(avoiding)) and rewriting.proves(goal, effort)


def by_plain_closed_forms(scope: Scope, goal: Term, effort: int) -> bool:
    return by_closed_forms(scope, goal, effort, avoiding=("erf", "sum"))


def is_outermost(scope: Scope, goal: Term, effort: int) -> bool:
    return scope.parent is None


def has_suggestions(scope: Scope, goal: Term, effort: int) -> bool:
    return any(ARGUMENT in hint.free for hint in scope.session.hints)


def compares_two(scope: Scope, goal: Term, effort: int) -> bool:
    """Two integrals that are known to exist, over one range."""
    integrals = [atom for atom in side(goal).atoms if atom.op == "integral" and scope.knows(exists(atom))]
    return len(integrals) > 1 and len({integral.args[1:3] for integral in integrals}) == 1


def has_stated(scope: Scope, goal: Term, effort: int) -> bool:
    """Not under a binder of this package's own, where it would be tried on every side condition."""
    return not ATTEMPT.of(scope.session).finders and bool(stated_bounds(scope))


def by_divergence(scope: Scope, goal: Term, effort: int) -> bool:
    """The facts say that something exists or holds in the end, and it does not."""
    for test in (atom for atom in atoms(scope.given) if atom.op in (*TESTED, "eventually")):
        claim = same(Poly.atom(test), UNIT)
        if scope.knows(claim) and by_existence(scope, negate(claim), effort):
            return scope.follows(goal, claim, negate(claim))
    return False


FIRST: tuple[Strategy, ...] = (
    Strategy("suggested functions", by_calculus, 1, ("integral", "integrable"), when=has_suggestions),
    Strategy("integrands at once", by_integrands, 1, ("integral",), when=compares_two, cap=1),
    Strategy("split on empty integral", on_empty_range, 1, ("integral", "integrable")),
    Strategy("existence", by_existence, 1, (*TESTED, "eventually")),
    Strategy("plain closed forms", by_plain_closed_forms, 1, BINDERS),
    Strategy("both signs of a total", by_both_signs, 1, TOTALS),
    Strategy("term by term", _with_room(by_comparing), 1, TOTALS),
    Strategy("squares of terms", _with_room(by_cauchy_schwarz), 1, TOTALS),
    Strategy("order of limits", _with_room(by_order_of_limits), 1, ("limit",)),
    Strategy("stated totals", _with_room(by_stated_bounds), 1, when=has_stated),
    Strategy("closed forms", by_closed_forms, 1, TOTALS),
    Strategy("split for a closed form", in_cases, 1, (*TESTED, *BINDERS)),
)
LATER: tuple[Strategy, ...] = (
    Strategy("mean value", _with_room(by_mean_value), 1, ("apply",), when=has_stated_slopes),
)
FOR_FORMULAS: dict[str, tuple[Strategy, ...]] = {
    "false": (Strategy("divergence", by_divergence, 1, when=is_outermost),)
}

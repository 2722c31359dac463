"""Proves that a matrix is semidefinite, definite or invertible, from what the axioms say that this means."""

from __future__ import annotations

from ...kernel.logic import negate
from ...terms.term import FALSE, Term, along_axes, axes, conjuncts, entry
from ..algebra import kinds_in
from ..arithmetic.saturate import reads
from ..scope import Scope
from ..sums.induction import by_recurrence, recurrences
from .attempts import by_forms
from .facts import asserted, chosen, consequences, holds, is_regular
from .letters import COLUMN, ROW


def _is_absurd(denied: Scope, effort: int, *extra: Term) -> bool:
    if not by_forms(denied, FALSE, effort, extra):
        return False
    denied.discharge(FALSE)
    return True


def _has_no_null_vector(scope: Scope, array: Term, effort: int) -> bool:
    denied = scope.assuming(singular := negate(is_regular(array)))
    return _is_absurd(
        denied, effort, *chosen(denied, consequences(denied, denied.axiom("null_vector", array), singular))
    )


def _is_regular(scope: Scope, array: Term, effort: int) -> bool:
    goal, definite = is_regular(array), holds("pd", array)
    if scope.knows(definite) or _by_recurrence(scope, definite, effort):
        return scope.follows(goal, definite, scope.axiom("definite", array))
    flipped = along_axes("array", (ROW, COLUMN), axes(array), entry(array, (COLUMN, ROW)))
    return _has_no_null_vector(scope, array, effort) or (
        is_regular(flipped) is not goal
        and _has_no_null_vector(scope, flipped, effort)
        and scope.follows(goal, is_regular(flipped), scope.axiom("det_transposed", array))
    )


def _by_recurrence(scope: Scope, goal: Term, effort: int) -> bool:
    is_recurrent = not recurrences(scope).isdisjoint(slot for slot, at in reads(goal) if at.free <= goal.free)
    return is_recurrent and scope.plausible(goal, thoroughly=True) and by_recurrence(scope, goal, effort)


def by_meaning(scope: Scope, goal: Term, effort: int) -> bool:
    if asserted(negate(goal)) is not None:
        return _is_absurd(scope.assuming(negate(goal)), effort)
    if (atom := asserted(goal)) is None:
        return False
    if atom.op == "det":
        return _is_regular(scope, atom.args[0], effort)
    definite = holds("pd", *atom.args)
    if scope.knows(definite) or _by_recurrence(scope, definite, effort):
        return scope.follows(goal, definite, scope.axiom("definite", *atom.args))
    rule = scope.axiom("definite" if atom.op == "pd" else "semidefinite", *atom.args)
    if scope.knows(goal) or (goal is not definite and _by_recurrence(scope, goal, effort)):
        return True
    (clause,) = (part for part in conjuncts(rule) if goal in part.args)
    needed = sorted((negate(o) for o in clause.args if o is not goal), key=lambda part: part.op != "eq")
    effort += "expect" in kinds_in(goal)  # the search for means takes one level off
    return all(scope.prove(part, effort) for part in needed) and scope.follows(goal, clause, *needed)

"""Inequalities that hold as equations, and equations that hold as two inequalities."""

from __future__ import annotations

from ...kernel.logic import literal, side
from ...terms.term import Term
from ..arithmetic.signs import as_inequalities
from ..scope import Scope
from .algebraic import by_powering


def as_a_tie(scope: Scope, goal: Term, effort: int) -> bool:
    tie = literal("eq", side(goal))
    return goal.op == "ge" and scope.prove(tie, effort) and scope.follows(goal, tie)


def from_both_sides(scope: Scope, goal: Term, effort: int) -> bool:
    return as_inequalities(scope, goal, effort - 1) if goal.op == "eq" else by_powering(scope, goal, effort)

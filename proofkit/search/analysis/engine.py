"""The prover for regions. Sample points guide it, and its effort is the depth of the moves left to it."""

from __future__ import annotations

import math
from functools import partial

from ...errors import Rejected, TooLarge
from ...kernel.logic import LITERALS, literal, side
from ...terms.term import FALSE, Term
from ..arithmetic import denominators, logarithms, signs
from ..arithmetic.functions import by_computing
from ..scope import Scope, Strategy
from . import algebraic, bounds, boxes, derivatives, facts, identities, line, orderings, variables
from .expressions import is_algebraic
from .regions import borrow, end, region
from .samples import plausible

MAX_NESTING = 48
MAX_BITS = 1500  # of a coefficient
DEPTH = 12  # of moves in one variable


def _on_interval(scope: Scope, goal: Term, effort: int) -> bool:
    """A goal in one variable, from the constant limits on it alone."""
    if len(goal.free) != 1:
        return False
    (x,) = goal.free
    known = [limit.fact for direction in (1, -1) if (limit := end(scope, x, direction))]
    interval = region(scope.session, known)
    if interval is scope:
        return line.on_line(scope, goal, effort)
    if effort and len(scope.chain[-1].given.free) > 1:
        effort = DEPTH
    return interval.prove(goal, effort) and borrow(scope, interval, goal, {})


def _algebraic(strategy: Strategy) -> Strategy:
    """Without functions there is little to go astray in, so a move costs no effort."""
    return lambda scope, goal, effort: is_algebraic(goal) and strategy(scope, goal, effort + 1)


def _transcendental(strategy: Strategy) -> Strategy:
    return lambda scope, goal, effort: not is_algebraic(goal) and strategy(scope, goal, effort)


def _as_a_tie(scope: Scope, goal: Term, effort: int) -> bool:
    tie = literal("eq", side(goal))
    return goal.op == "ge" and scope.prove(tie, effort) and scope.follows(goal, tie)


def _from_both_sides(scope: Scope, goal: Term, effort: int) -> bool:
    if goal.op != "eq":
        return algebraic.by_powering(scope, goal, effort)
    weak = [literal("ge", side(goal)), literal("ge", -side(goal))]
    return all(scope.prove(half, effort - 1) for half in weak) and scope.follows(goal, *weak)


# Each with the least effort at which it is tried.
Moves = list[tuple[int, Strategy]]
FIRST: Moves = [(0, algebraic.by_sign_of_atom), (0, signs.by_monomials), (2, _as_a_tie), (0, _on_interval)]
AS_WRITTEN: Moves = [
    (0, boxes.at_a_glance),
    (2, variables.by_naming_an_argument),
    (2, algebraic.by_powering_once),
    (2, boxes.with_margin),
]
SIMPLIFIED: Moves = [
    (0, signs.by_factors),
    (1, algebraic.by_pieces),
    (1, identities.by_joining_logarithms),
    (2, variables.by_naming_a_function),
    (2, _transcendental(logarithms.by_logarithms)),
    (2, algebraic.on_zero_base),
    (0, denominators.by_clearing),
    (0, _algebraic(partial(bounds.by_bounds, rounds=range(1)))),
    (1, algebraic.by_powering),
    (2, lambda scope, goal, effort: orderings.by_ordering(scope, goal, 1)),
    (1, _transcendental(partial(bounds.by_bounds, rounds=range(2)))),
    (2, algebraic.by_nlsat),
    (2, derivatives.by_anchoring),
    (2, _algebraic(partial(bounds.by_bounds, rounds=range(1, 2)))),
    (3, boxes.by_bisection),
    (3, identities.by_other_forms),
    (3, partial(bounds.by_bounds, rounds=range(2, 3))),
]
FOR_TIES: Moves = [
    (0, denominators.by_clearing),
    (2, algebraic.by_pieces),
    (2, identities.by_joining_logarithms),
    (2, logarithms.by_logarithms),
    (2, identities.by_other_forms),
    (2, _from_both_sides),
]


def _try(moves: Moves, scope: Scope, goal: Term, effort: int) -> bool:
    return any(move(scope, goal, effort) for least, move in moves if effort >= least)


def _is_an_interval(scope: Scope) -> bool:
    facts = [fact for fact in scope.facts() if fact.op in LITERALS]
    return all(
        len(f.free) == 1 and f.op in ("gt", "ge") and len(side(f).terms) <= 2 and is_algebraic(f)
        for f in facts
    )


def _inequality(scope: Scope, goal: Term, effort: int) -> bool:
    if _try(FIRST, scope, goal, effort):
        return True
    if len(goal.free) == 1 and _is_an_interval(scope):
        return False
    if _try(AS_WRITTEN, scope, goal, effort):
        return True
    if literal(goal.op, (simpler := identities.simplified(scope, side(goal))).poly) is not goal:
        return simpler.proves(goal, effort)
    return _try(SIMPLIFIED, scope, goal, effort)


def _identity(scope: Scope, goal: Term, effort: int) -> bool:
    """An equation, or a tie between constants."""
    simpler = identities.simplified(scope, side(goal), identities.MERGED)
    if literal(goal.op, simpler.poly) is not goal:
        return simpler.proves(goal, effort)
    return _try(FOR_TIES, scope, goal, effort)


def _attempt(scope: Scope, goal: Term, effort: int) -> bool:
    if goal.op == "and":
        return all(scope.prove(part, effort) for part in goal.args)
    if goal.op == "or":
        return any(scope.prove(option, effort) and scope.follows(goal, option) for option in goal.args)
    if goal is FALSE:
        return scope.follows(goal, *scope.facts())
    if not goal.free:
        return by_computing(scope, goal) or (goal.op in ("ge", "eq") and _identity(scope, goal, effort))
    if facts.definition(scope, goal):
        return facts.by_substituting(scope, goal, effort)
    if effort > 1 and (by_cases := facts.on_alternatives(scope, goal, effort)) is not None:
        return by_cases
    if goal.op == "ne":
        found = signs.sign(scope, side(goal), effort, strict=True)
        return scope.follows(goal, found.fact) if found else signs.by_factors(scope, goal, effort)
    return (_identity if goal.op == "eq" else _inequality)(scope, goal, effort)


def prove(scope: Scope, goal: Term, effort: int) -> bool:
    if scope.knows(goal):
        return True
    effort, session = max(effort, 0), scope.session
    facts.prepare(scope)
    if scope.memo.get(("failed", goal), -1) >= effort or session.memo["nesting"] > MAX_NESTING:
        return False
    if scope.knows(FALSE) or signs.quickly(scope, goal):
        return scope.follows(goal, FALSE)
    if goal is not FALSE and not plausible(scope, goal):
        return False
    if goal.op in LITERALS and max(c.height_bits() for c in side(goal).terms.values()) > MAX_BITS:
        return False
    session.spend(2 + (len(side(goal).terms) // 2 if goal.op in LITERALS else 0))
    before = scope.memo.get(("failed", goal), -1)
    scope.memo["failed", goal] = math.inf  # so that it is no subgoal of itself
    session.memo["nesting"] += 1
    try:
        proved = _attempt(scope, goal, effort) and scope.knows(goal)
        before = effort
    except (Rejected, TooLarge):  # such as an axiom at a point where Arb has no value
        proved = False
    finally:
        scope.memo["failed", goal] = before
        session.memo["nesting"] -= 1
    return proved

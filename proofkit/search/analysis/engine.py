"""The prover for regions. Sample points guide it, and its effort is the depth of the moves left to it."""

from __future__ import annotations

from functools import partial

from ...errors import Rejected, TooLarge
from ...kernel.logic import LITERALS, literal, side
from ...terms.term import FALSE, Term
from .. import denominators, logarithms, signs
from ..functions import by_computing
from ..scope import Scope, Strategy
from . import algebraic, bounds, boxes, derivatives, facts, identities, line, orderings, variables
from .expressions import is_algebraic
from .regions import borrow, end, region
from .samples import plausible

MAX_NESTING = 48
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


# For inequalities, each with the least effort at which it is tried.
MOVES: list[tuple[int, Strategy]] = [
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


def _inequality(scope: Scope, goal: Term, effort: int) -> bool:
    if algebraic.by_sign_of_atom(scope, goal, effort) or signs.by_monomials(scope, goal, effort):
        return True
    if (
        goal.op == "ge"
        and effort > 1
        and plausible(scope, tie := literal("eq", side(goal)))
        and scope.prove(tie, effort)
    ):
        return scope.follows(goal, tie)
    if _on_interval(scope, goal, effort):
        return True
    if len(goal.free) == 1 and all(
        len(f.free) == 1 and len(side(f).terms) <= 2 and f.op in ("gt", "ge") and is_algebraic(f)
        for f in scope.facts()
        if f.op in LITERALS
    ):
        return False
    if boxes.at_a_glance(scope, goal, effort):
        return True
    if effort > 1 and any(
        move(scope, goal, effort)
        for move in (variables.by_naming_an_argument, algebraic.by_powering_once, boxes.with_margin)
    ):
        return True
    if literal(goal.op, (simpler := identities.simplified(scope, side(goal))).poly) is not goal:
        return simpler.proves(goal, effort)
    return any(move(scope, goal, effort) for least, move in MOVES if effort >= least)


def _identity(scope: Scope, goal: Term, effort: int) -> bool:
    """An equation, or a tie between constants."""
    simpler = identities.simplified(scope, side(goal), identities.MERGED)
    if literal(goal.op, simpler.poly) is not goal:
        return simpler.proves(goal, effort)
    weak = [literal("ge", side(goal)), literal("ge", -side(goal))]
    return (
        denominators.by_clearing(scope, goal, effort)
        or effort > 1
        and (
            algebraic.by_pieces(scope, goal, effort)
            or identities.by_joining_logarithms(scope, goal, effort)
            or logarithms.by_logarithms(scope, goal, effort)
            or identities.by_other_forms(scope, goal, effort)
            or (goal.op == "ge" and algebraic.by_powering(scope, goal, effort))
            or (
                goal.op == "eq"
                and all(scope.prove(w, effort - 1) for w in weak)
                and scope.follows(goal, *weak)
            )
        )
    )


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
    if not plausible(scope, goal) and goal is not FALSE:
        return False
    session.spend(2 + (len(side(goal).terms) // 2 if goal.op in LITERALS else 0))
    before, scope.memo["failed", goal] = (
        scope.memo.get(("failed", goal), -1),
        99,
    )  # so that it is no subgoal of itself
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

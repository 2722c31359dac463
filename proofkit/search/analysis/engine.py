"""The prover for regions. Sample points guide it, and its effort is the depth of the moves left to it."""

from __future__ import annotations

import math

from ...errors import Rejected, TooLarge
from ...kernel.logic import LITERALS, literal, side
from ...terms.term import FALSE, Term
from ..arithmetic import signs
from ..arithmetic.functions import by_computing
from ..notes import Note
from ..scope import Scope
from ..strategy import in_turn
from . import facts, identities
from .expressions import is_algebraic
from .moves import AS_WRITTEN, FIRST, FOR_TIES, SIMPLIFIED
from .samples import plausible

MAX_NESTING = 48
MAX_BITS = 1500  # of a coefficient

_FAILED: Note[dict[Term, float]] = Note(dict)  # at which effort


def _is_an_interval(scope: Scope) -> bool:
    facts = [fact for fact in scope.facts() if fact.op in LITERALS]
    return all(
        len(f.free) == 1 and f.op in ("gt", "ge") and len(side(f).terms) <= 2 and is_algebraic(f)
        for f in facts
    )


def _inequality(scope: Scope, goal: Term, effort: int) -> bool:
    if in_turn(FIRST, scope, goal, effort):
        return True
    if len(goal.free) == 1 and _is_an_interval(scope):
        return False
    if in_turn(AS_WRITTEN, scope, goal, effort):
        return True
    if literal(goal.op, (simpler := identities.simplified(scope, side(goal))).poly) is not goal:
        return simpler.proves(goal, effort)
    return in_turn(SIMPLIFIED, scope, goal, effort)


def _identity(scope: Scope, goal: Term, effort: int) -> bool:
    """An equation, or a tie between constants."""
    simpler = identities.simplified(scope, side(goal), identities.MERGED)
    if literal(goal.op, simpler.poly) is not goal:
        return simpler.proves(goal, effort)
    return in_turn(FOR_TIES, scope, goal, effort)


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
    effort, session, failed = max(effort, 0), scope.session, _FAILED.of(scope)
    facts.prepare(scope)
    if failed.get(goal, -1) >= effort or session.nesting > MAX_NESTING:
        return False
    if scope.knows(FALSE) or signs.quickly(scope, goal):
        return scope.follows(goal, FALSE)
    if goal is not FALSE and not plausible(scope, goal):
        return False
    if goal.op in LITERALS and max(c.height_bits() for c in side(goal).terms.values()) > MAX_BITS:
        return False
    session.spend(2 + (len(side(goal).terms) // 2 if goal.op in LITERALS else 0))
    before = failed.get(goal, -1)
    failed[goal] = math.inf  # so that it is no subgoal of itself
    session.nesting += 1
    try:
        proved = _attempt(scope, goal, effort) and scope.knows(goal)
        before = effort
    except (Rejected, TooLarge):  # such as an axiom at a point where Arb has no value
        proved = False
    finally:
        failed[goal] = before
        session.nesting -= 1
    return proved

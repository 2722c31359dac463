"""The driver: prepares one goal, and tries the strategies for its form."""

from __future__ import annotations

from ..errors import TooLarge
from ..kernel.logic import LITERALS, literal, negate, side
from ..terms.term import FALSE, Term, conjuncts
from .algebra import closed_parts
from .arithmetic import functions, signs
from .arithmetic.equations import simplify, tidy
from .arithmetic.saturate import notice
from .notes import Chore, Note
from .order import AS_IT_STANDS, FOR_FORMULAS, FOR_LITERALS
from .scope import Exhausted, Scope
from .strategy import in_turn

MAX_NESTING = 60

_FAILED: Note[dict[Term, tuple[int, int, int]]] = Note(dict)  # at which effort, round and version
_UNDER_WAY: Note[set[Term]] = Note(set)
_CHECKED_POSSIBLE: Chore[Term] = Chore()


def prove(scope: Scope, goal: Term, effort: int) -> bool:
    if scope.knows(goal):
        return True
    session, failed, under_way = scope.session, _FAILED.of(scope), _UNDER_WAY.of(scope)
    tried, round_, version = failed.get(goal, (-1, -1, -1))
    if tried >= effort and round_ == session.round and (effort > 0 or version == scope.version):
        return False
    if effort < 0 or len(scope.chain) > MAX_NESTING or not scope.plausible(goal):
        return False
    if goal in under_way:
        return False
    session.spend(2 + (len(side(goal).terms) // 2 if goal.op in LITERALS else 0))
    under_way.add(goal)
    try:
        proved = _attempt(scope, goal, effort) and scope.knows(goal)
    except (TooLarge, Exhausted):
        proved = False
    finally:
        under_way.remove(goal)
    if not proved and not session.saturating:
        failed[goal] = effort, session.round, scope.version
        session.left += [(scope, goal)] * (effort > 1 and goal.op in LITERALS)
    return proved


def _attempt(scope: Scope, goal: Term, effort: int) -> bool:
    if signs.quickly(scope, goal):
        return True
    if scope.parent and _CHECKED_POSSIBLE.first_time(scope, scope.given):
        for assumption in conjuncts(scope.given):
            if signs.quickly(scope.parent, negate(assumption)):
                scope.follows(FALSE, assumption, negate(assumption))
    if scope.knows(FALSE):
        return scope.follows(goal, FALSE)
    if scope.session.saturating:  # drawing consequences must stay cheap
        return goal.op in LITERALS and any(
            way(scope, goal, 0) for way in (signs.by_monomials, signs.by_factors)
        )
    if effort and not scope.plausible(goal, thoroughly=True):
        return False
    if goal.op in LITERALS and functions.from_outermost(scope, goal):
        return True
    if goal.op in LITERALS and any(
        part.op in ("indicator", "sum", "abs", "relu") for part in closed_parts(goal)
    ):
        tidier = tidy(scope, side(goal))
        if tidier.evidence and literal(goal.op, tidier.poly) is not goal:
            return tidier.proves(goal, effort)
    if not goal.free and goal.op in LITERALS and functions.by_computing(scope, goal):
        return True
    notice(scope, goal)
    if scope.knows(FALSE):
        return scope.follows(goal, FALSE)
    if goal.op not in LITERALS:
        strategies = FOR_FORMULAS[goal.op]
    elif signs.quickly(scope, goal):
        return True
    elif (simpler := simplify(scope, side(goal))).evidence and literal(goal.op, simpler.poly) is not goal:
        if simpler.proves(goal, effort):
            return True
        strategies = AS_IT_STANDS
    else:
        strategies = FOR_LITERALS
    if goal.op in LITERALS and (strategies is FOR_LITERALS or effort):
        notice(scope, goal, functions=True)
        if signs.quickly(scope, goal):
            return True
    return scope.knows(goal) or in_turn(strategies, scope, goal, effort)

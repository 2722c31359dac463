"""Tries the strategies in order, with more effort each round, until one works or time runs out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..errors import TooLarge
from ..kernel.certificate import Certificate
from ..kernel.definedness import defined
from ..kernel.logic import LITERALS, conjoin, literal, side
from ..kernel.normal import normal, polynomial
from ..kernel.theorem import facts_of, goal_of
from ..terms.evaluate import State
from ..terms.term import FALSE, Term, bare, conjuncts, subterms
from . import (
    cases,
    denominators,
    ground,
    hypotheses,
    induction,
    logarithms,
    monotone,
    signs,
    structure,
    sums,
    unfold,
)
from .equations import simplify
from .saturate import notice
from .scope import OutOfTime, Scope, Session

MAX_EFFORT = 6
MAX_NESTING = 60

Strategy = Callable[[Scope, Term, int], bool]


def _either_sign(scope: Scope, goal: Term, effort: int) -> bool:
    """An inequation from a strict sign, or an equation from two weak ones."""
    if goal.op == "ne" and (found := signs.sign(scope, side(goal), effort, strict=True)):
        scope.offer(found.fact)
        return scope.follows(goal, found.fact)
    both = [literal("ge", side(goal)), literal("ge", -side(goal))]
    return (
        goal.op == "eq"
        and effort > 2
        and all(scope.prove(b, effort - 1) for b in both)
        and scope.follows(goal, *both)
    )


def _with_conditions(scope: Scope, goal: Term, effort: int) -> bool:
    if not hypotheses.meet_conditions(scope, goal, max(effort - 1, 0)):
        return False
    notice(scope, goal)
    return signs.quickly(scope, goal) or (effort > 0 and ground.by_linear(scope, goal, effort))


def _with_signs_of_sums(scope: Scope, goal: Term, effort: int) -> bool:
    """Not a proof, but what later strategies may need: the sign of each sum in the goal."""
    for atom in side(goal).atoms if len(side(goal).terms) > 1 else ():
        if atom.op in ("sum", "maximum") and (found := signs.sign(scope, polynomial(atom))):
            scope.offer(found.fact)
    return False


# Each with the least effort at which it is tried.
FOR_LITERALS: list[tuple[int, Strategy]] = [
    (0, signs.by_monomials),
    (0, _either_sign),
    (0, signs.by_factors),
    (0, denominators.by_clearing),
    (0, _with_conditions),
    (1, cases.on_indicator),
    (1, _with_signs_of_sums),
    (1, ground.by_linear),
    (0, sums.termwise),
    (1, induction.by_peeling),
    (1, unfold.by_unfolding),
    (1, logarithms.by_expanding),
    (1, ground.by_nlsat),
    (2, logarithms.by_logarithms),
    (2, hypotheses.by_bounding),
    (2, cases.on_piece),
    (2, cases.on_clause),
    (3, cases.on_integer),
    (3, induction.by_induction),
]
FOR_FORMULAS: dict[str, list[tuple[int, Strategy]]] = {
    "and": [(0, structure.each_part), (1, ground.by_linear)],
    "or": [(0, structure.one_option), (1, ground.by_linear), (2, structure.by_contradiction)],
    "forall": [(0, structure.for_all)],
    "exists": [
        (0, structure.witness),
        (1, ground.by_linear),
        (2, structure.by_contradiction),
        (2, cases.on_clause),
    ],
    "false": [
        (1, ground.by_linear),
        (1, ground.by_nlsat),
        (2, structure.against_a_fact),
        (2, cases.on_clause),
    ],
}
# What is still tried on a goal whose simplified form has resisted.
AS_IT_STANDS: list[tuple[int, Strategy]] = [(1, ground.by_linear), (2, hypotheses.by_bounding)]


def prove(scope: Scope, goal: Term, effort: int) -> bool:
    if scope.knows(goal):
        return True
    session = scope.session
    session.time_left()
    tried, round_, version = scope.memo.get(("failed", goal), (-1, -1, -1))
    if tried >= effort and round_ == session.round and (effort > 0 or version == scope.version):
        return False
    if effort < 0 or len(scope.chain) > MAX_NESTING or not scope.plausible(goal):
        return False
    if scope.memo.get(("trying", goal)):
        return False
    scope.memo["trying", goal] = True
    try:
        proved = _attempt(scope, goal, effort) and scope.knows(goal)
    except TooLarge:
        proved = False
    finally:
        scope.memo["trying", goal] = False
    if not proved:
        scope.memo["failed", goal] = effort, session.round, scope.version
    return proved


def _attempt(scope: Scope, goal: Term, effort: int) -> bool:
    if signs.quickly(scope, goal):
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
    return any(
        scope.knows(goal) or strategy(scope, goal, effort)
        for least, strategy in strategies
        if effort >= least
    )


def _establish(scope: Scope, claim: Term, effort: int) -> bool:
    """Prove a claim, using the way in which it was written."""
    goal, written = normal(claim), bare(claim)
    if effort and written.op in ("le", "ge") and not scope.knows(goal):
        small, large = written.args if written.op == "le" else written.args[::-1]
        try:
            if monotone.at_most(scope, small, large, effort, top=True):
                return True
        except TooLarge:
            pass
    if effort > 1:
        for part in subterms(claim):
            if (
                part.op == "sum"
                and part.free <= claim.free
                and (found := signs.sign(scope, polynomial(part), 1))
            ):
                scope.offer(found.fact)
    return scope.prove(goal, effort)


@dataclass(frozen=True)
class Found:
    certificate: Certificate
    used: tuple[Term, ...]  # the hypotheses that it needs


def search(
    facts: Sequence[Term], claim: Term, models: Sequence[State], seconds: float, max_effort: int = MAX_EFFORT
) -> Found | None:
    origin = {fact: hypothesis for hypothesis in reversed(facts) for fact in facts_of(hypothesis)}
    session = Session(prove, seconds)
    given = conjoin(origin)
    scope = Scope(session, None, given)
    scope.models = list(models)
    try:
        for part in (*conjuncts(defined(claim)), *conjuncts(claim)):
            for effort in range(max_effort + 1):
                session.round += 1
                if (
                    scope.follows(normal(part), FALSE)
                    if scope.knows(FALSE)
                    else _establish(scope, part, effort)
                ):
                    break
            else:
                return None
            scope.offer(normal(part))
    except OutOfTime:
        return None
    goal = goal_of(claim)
    if not scope.knows(goal):
        return None
    certificate, outside = scope.certificate(goal)
    needed = {origin[fact] for fact in outside}
    return Found(certificate, tuple(h for h in dict.fromkeys(facts) if h in needed))

"""Hands a scalar goal to the prover for regions, with real variables for its leaves and only nearby facts."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import ctx

from ...kernel.certificate import Axiom
from ...kernel.logic import LITERALS, side
from ...terms.term import Term, var
from ..scope import OutOfBudget, Scope, Session
from . import engine
from .expressions import is_algebraic, leaves, parts, renamed
from .regions import borrow, region
from .samples import BITS, plausible, samples

MAX_LEAVES = 8
MAX_FACTS = 24
MAX_TERMS = 120
BUDGET = 1500  # at effort 1, and four times as much at each level above


def _is_hypothesis(scope: Scope, fact: Term) -> bool:
    """Not just something that the axioms say of a function, which the region can find for itself."""
    reasons = [s.reasons[fact] for s in scope.chain if fact in s.reasons]
    if not reasons or (reason := reasons[0]) is None:
        return fact.op in LITERALS or (
            fact.op == "or" and len(fact.args) == 2 and all(o.op in LITERALS for o in fact.args)
        )
    steps = [
        reason.step,
        *(r.step for need in reason.needs for s in scope.chain if (r := s.reasons.get(need))),
    ]
    names = [step.name for step in steps if isinstance(step, Axiom)]
    is_cleared = any(type(step).__name__ == "Product" for step in steps)
    return (
        fact.op in LITERALS
        and not is_cleared
        and all(n.startswith(("floor", "binomial", "sum")) for n in names)
    )


def _surroundings(scope: Scope, goal: Term) -> Iterator[list[Term]]:
    """Growing sets of facts: on the goal's own leaves, and then on the leaves that those facts bring in."""
    facts = [f for f in scope.facts() if f.op in (*LITERALS, "or") and leaves(f) and f.size < 400]
    reach, before = leaves(goal), None
    for _ in range(3):
        chosen = [f for f in facts if leaves(f) <= reach and _is_hypothesis(scope, f)]
        if chosen != before:
            yield (before := chosen)[:MAX_FACTS]
        near = sorted(
            (f for f in facts if leaves(f) & reach and _is_hypothesis(scope, f)),
            key=lambda f: len(leaves(f) - reach),
        )
        for fact in near:
            reach = reach | leaves(fact) if len(reach | leaves(fact)) <= MAX_LEAVES else reach


def _session(outer: Session) -> Session:
    if "analysis" not in outer.memo:
        outer.memo["analysis"] = Session(engine.prove, outer.time_left(), (), {})
        outer.memo["analysis"].memo["nesting"] = 0
    return outer.memo["analysis"]  # type: ignore[no-any-return]


def _on_region(scope: Scope, goal: Term, session: Session) -> bool:
    for facts in _surroundings(scope, goal):
        found = dict.fromkeys(p for f in (goal, *facts) for p in parts(f) if p in leaves(f))
        names = {leaf: var("?v", serial=n + 1) for n, leaf in enumerate(found)}
        source, lemma = region(session, (renamed(f, names) for f in facts)), renamed(goal, names)
        if 2 * source.memo.get(("spent", lemma), 0) > session.budget and not source.knows(lemma):
            return False
        if samples(source, lemma.free) and plausible(source, lemma):
            source.memo["spent", lemma] = session.budget
            depths = (2, 3, 4, 6, 9) if len(names) > 1 else (engine.DEPTH,)
            return any(source.prove(lemma, depth) for depth in depths) and borrow(
                scope, source, lemma, {name: leaf for leaf, name in names.items()}
            )
    return False


def _guarded(scope: Scope, goal: Term, effort: int) -> bool:
    """Failures draw on one budget for the whole round, so that a long proof is not held up by many."""
    if len(leaves(goal)) > MAX_LEAVES or len(side(goal).terms) > MAX_TERMS:
        return False
    session, key = _session(scope.session), ("wasted", scope.session.round)
    wasted, full = session.memo.get(key, 0), BUDGET * 4 ** (min(effort, 4) - 1)
    session.budget = budget = max(full - wasted, full // 8 if wasted < 2 * full else 0)
    with ctx.workprec(BITS), suppress(OutOfBudget):
        if budget and _on_region(scope, goal, session):
            return True
    session.memo[key] = wasted + budget - session.budget
    return False


def by_analysis(scope: Scope, goal: Term, effort: int) -> bool:
    return (not is_algebraic(goal) or not goal.free) and _guarded(scope, goal, effort)


def by_algebra(scope: Scope, goal: Term, effort: int) -> bool:
    return is_algebraic(goal) and _guarded(scope, goal, effort - 1)

"""Hands a scalar goal to the prover for regions, with real variables for its leaves and only nearby facts."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import ctx

from ...kernel.certificate import Axiom
from ...kernel.logic import LITERALS, negate, side
from ...terms.term import Term, conjuncts, var
from ..notes import Note
from ..scope import OutOfBudget, Scope, Session
from . import engine
from .expressions import PIECES, TRANSCENDENTAL, is_algebraic, leaves, parts, renamed
from .line import DEPTH
from .regions import borrow, region
from .samples import BITS, plausible, samples

MAX_LEAVES = 8
MAX_FACTS = 24
MAX_TERMS = 120
BUDGET = 1500  # at effort 1, and three times as much at each level above

_BUDGET_TRIED: Note[dict[Term, int]] = Note(dict)  # on each lemma of a region
_WASTED: Note[dict[int, int]] = Note(dict)  # in each round


def _leans_on_a_function(scope: Scope, fact: Term, depth: int) -> bool:
    reason = next((s.reasons[fact] for s in scope.chain if fact in s.reasons), None)
    if reason is None or not depth:
        return False
    if isinstance(reason.step, Axiom):
        return reason.step.name.partition(".")[0] in (*TRANSCENDENTAL, *PIECES, "root", "inverse")
    return any(_leans_on_a_function(scope, need, depth - 1) for need in reason.needs[:6])


def _is_hypothesis(scope: Scope, fact: Term) -> bool:
    """Not just something that the axioms say of a function, which the region can find for itself."""
    if fact.op == "or":
        is_simple = len(fact.args) == 2 and all(option.op in LITERALS for option in fact.args)
        return is_simple and any(fact in conjuncts(s.given) for s in scope.chain)
    is_plain = all(atom in leaves(fact) for atom in side(fact).atoms) and len(side(fact).terms) <= 2
    return is_plain or not _leans_on_a_function(scope, fact, 4)


def _surroundings(scope: Scope, goal: Term) -> Iterator[list[Term]]:
    """Growing sets of facts: on the goal's own leaves, and then on the leaves that those facts bring in."""
    facts = [f for f in scope.facts() if f.op in (*LITERALS, "or") and leaves(f) and f.size < 400]
    facts = [fact for fact in facts if fact is not negate(goal)]
    reach, before = leaves(goal), None
    for _ in range(3):
        chosen = [f for f in facts if leaves(f) <= reach and _is_hypothesis(scope, f)]
        if chosen != before:
            yield sorted(before := chosen, key=lambda f: f.size)[:MAX_FACTS]
        near = sorted(
            (f for f in facts if leaves(f) & reach and _is_hypothesis(scope, f)),
            key=lambda f: len(leaves(f) - reach),
        )
        for fact in near:
            reach = reach | leaves(fact) if len(reach | leaves(fact)) <= MAX_LEAVES else reach


def _session(outer: Session) -> Session:
    if outer.regions is None:
        outer.regions = Session(engine.prove, outer.time_left(), (), {})
    return outer.regions


def _on_region(scope: Scope, goal: Term, session: Session) -> bool:
    for facts in _surroundings(scope, goal):
        found = dict.fromkeys(p for f in (goal, *facts) for p in parts(f) if p in leaves(f))
        names = {leaf: var("?v", serial=n + 1) for n, leaf in enumerate(found)}
        source, lemma = region(session, (renamed(f, names) for f in facts)), renamed(goal, names)
        if 2 * _BUDGET_TRIED.of(source).get(lemma, 0) > session.budget and not source.knows(lemma):
            return False
        if samples(source, lemma.free) and plausible(source, lemma):
            _BUDGET_TRIED.of(source)[lemma] = session.budget
            depths = (2, 3, 4, 6, 9) if len(names) > 1 else (DEPTH,)
            return any(source.prove(lemma, depth) for depth in depths) and borrow(
                scope, source, lemma, {name: leaf for leaf, name in names.items()}
            )
    return False


def _guarded(scope: Scope, goal: Term, effort: int) -> bool:
    """Failures draw on one budget for the whole round, so that a long proof is not held up by many."""
    if len(leaves(goal)) > MAX_LEAVES or len(side(goal).terms) > MAX_TERMS:
        return False
    session, round_ = _session(scope.session), scope.session.round
    # Other strategies have more to say about sums and arrays, and little about plain variables.
    level = effort + all(leaf.op == "var" for leaf in leaves(goal))
    wasted, full = _WASTED.of(session).get(round_, 0), BUDGET * 3 ** (min(level, 5) - 1)
    budget = max(full - wasted, full // 8 if wasted < 2 * full else 0)
    if scope.session.is_quick:
        budget = int(min(budget, 2 * (scope.session.allowance - scope.session.spent + 1)))
    session.budget = budget
    proved = False
    with ctx.workprec(BITS), suppress(OutOfBudget):
        proved = budget > 0 and _on_region(scope, goal, session)
    scope.session.spent += (budget - session.budget) // 2
    _WASTED.of(session)[round_] = wasted + (0 if proved else budget - session.budget)
    return proved


def by_analysis(scope: Scope, goal: Term, effort: int) -> bool:
    return (not is_algebraic(goal) or not goal.free) and _guarded(scope, goal, effort)


def by_algebra(scope: Scope, goal: Term, effort: int) -> bool:
    return is_algebraic(goal) and _guarded(scope, goal, effort - 1)

"""Changes of variable: a new name for a term through which alone some variables enter the goal."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from ...kernel.logic import LITERALS, literal, side
from ...kernel.poly import Poly, decode
from ...terms.term import Term, fresh, var
from ..algebra import root_degree
from ..scope import Scope
from . import bounds
from .expressions import at, cancelled, is_transcendental, parts, renamed, zero_of
from .regions import beyond, borrow, region
from .samples import plausible


def _name(scope: Scope, goal: Term) -> Term:
    return fresh(var("?v"), goal.free.union(*(s.given.free for s in scope.chain)))


def by_naming_a_function(scope: Scope, goal: Term, effort: int) -> bool:
    """If δ occurs only in log δ, then that is the variable."""
    name = _name(scope, goal)
    for atom in parts(goal):
        if not (is_transcendental(atom) or root_degree(atom)) or atom.op in ("sin", "cos"):
            continue
        lemma = renamed(goal, {atom: name})
        if not (gone := goal.free - lemma.free):
            continue
        found = [fact for fact in scope.facts() if fact.op in LITERALS] + list(bounds.ranges(scope, atom))
        facts = [f for f in (renamed(fact, {atom: name}) for fact in found) if gone.isdisjoint(f.free)]
        source = region(scope.session, facts)
        if plausible(source, lemma):
            return source.prove(lemma, effort) and borrow(scope, source, lemma, {name: atom})
    return False


def _range(scope: Scope, name: Term, value: Poly) -> Iterator[Term]:
    """The best limits that seem to hold, among the numbers that the facts mention."""
    numbers = {fmpq(0), fmpq(1), fmpq(-1)}
    for fact in (f for f in scope.facts() if f.op in LITERALS):
        numbers |= {-side(fact).offset / c for monomial, c in side(fact).terms.items() if monomial}
    for direction in (1, -1):
        claims = (
            beyond(name, Poly.constant(number), direction, op)
            for number in sorted(numbers, reverse=direction > 0)
            for op in ("gt", "ge")
        )
        for claim in claims:
            if scope.prove(renamed(claim, {name: value.term}), 2):
                yield claim
                break


def by_naming_an_argument(scope: Scope, goal: Term, effort: int) -> bool:
    """A goal in λ and x that depends only on λ·x."""
    name = _name(scope, goal)
    arguments = [decode(a.args[0]) for a in parts(goal) if is_transcendental(a) and len(a.args[0].free) > 1]
    for inner in sorted(arguments, key=lambda p: p.term.size)[:2]:
        moving = inner - Poly.constant(inner.offset)
        moving = moving.scaled(1 / moving.leading)
        for x in (a for a in moving.atoms if a.op in ("var", "log")):
            if (value := zero_of(moving - Poly.atom(name), x)) is None or goal.size > 60:
                continue
            simpler = cancelled(at(side(goal), x, value))
            if simpler.term.free != {name}:
                continue
            source, lemma = region(scope.session, _range(scope, name, moving)), literal(goal.op, simpler)
            same = literal("eq", at(simpler, name, moving) - side(goal))
            return (
                source.prove(lemma, effort)
                and scope.prove(same, 2)
                and borrow(scope, source, lemma, {name: moving.term})
                and scope.follows(goal, same, renamed(lemma, {name: moving.term}))
            )
    return False

"""Uses one fact on the goal: to bound one of its atoms, or by meeting the fact's conditions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.certificate import Product
from ...kernel.logic import OPPOSITE, literal, negate, side
from ...kernel.poly import UNIT, Poly
from ...terms.term import Term
from ..algebra import atoms, coefficients, cofactor, deep_atoms, root_degree
from ..arithmetic.saturate import notice
from ..arithmetic.signs import Signed, quickly, sign
from ..notes import Chore, Note
from ..scope import Scope
from ..sums.sums import ranges_of

TRIES = 5  # for each level of effort
MAX_NESTING = 2  # conditions of conditions; each level would try all the clauses again

_MEETING: Note[list[Term]] = Note(list)
_CONDITIONS: Chore[tuple[frozenset[Term], int, int]] = Chore()


class Bound(NamedTuple):
    """The goal times `scale` is `weight` times the fact, plus `rest`."""

    fact: Term
    scale: Signed
    weight: Poly
    rest: Poly


def _bounds(scope: Scope, goal: Term) -> Iterator[Bound]:
    poly, ranges = side(goal), set(ranges_of(side(goal)))
    for fact in scope.facts():
        if fact.op not in (("eq",) if goal.op == "eq" else ("eq", "ge", "gt")):
            continue
        known = side(fact)
        if len(known.terms) == 1 and fact.op != "eq" and not known.atoms[0].height:
            continue
        for atom in known.atoms:
            parts = coefficients(known, atom)
            if len(parts) != 2 or atom not in poly.atoms:
                continue
            weight, slope = cofactor(poly, ((atom, 1),)), parts[1]
            if slope.is_constant:
                yield Bound(fact, Signed("gt", UNIT), w := weight.scaled(1 / slope.offset), poly - w * known)
            elif len(slope.terms) == 1 and (w := cofactor(weight, *slope.terms)).terms:
                w = w.scaled(1 / slope.leading)
                yield Bound(fact, Signed("gt", UNIT), w, poly - w * known)
            elif scale := sign(scope, slope, strict=True):
                w = weight if scale.direction > 0 else -weight
                yield Bound(fact, scale, w, poly * scale.poly - w * known)
        # A fact about another sum over the same range may be what the terms are compared with.
        if ranges.intersection(ranges_of(known)) and set(known.atoms).isdisjoint(
            a for a in poly.atoms if a.height
        ):
            for weight in (UNIT, -UNIT)[: 1 + (fact.op == "eq")]:
                yield Bound(fact, Signed("gt", UNIT), weight, poly - weight * known)


def _difficulty(poly: Poly) -> tuple[int, int]:
    return sum(atom.size for atom in poly.atoms if atom.op != "var"), len(poly.terms)


def by_bounding(scope: Scope, goal: Term, effort: int) -> bool:
    if goal.op == "ne":
        return False
    distinct = {(bound.fact, bound.rest.term): bound for bound in _bounds(scope, goal)}
    tries = 0
    for bound in sorted(distinct.values(), key=lambda b: _difficulty(b.rest)):
        fact, weight = bound.fact, bound.weight
        strict = goal.op == fact.op == "gt" and scope.plausible(literal("gt", weight))
        factor = Signed("gt" if strict else "ge", weight)
        rest = literal("ge" if strict else goal.op, bound.rest)
        if not scope.plausible(rest) or (
            fact.op != "eq" and not scope.prove(factor.fact, min(effort - 1, 1))
        ):
            continue
        if scope.prove(rest, effort - 1):
            used = Product((fact,), weight.term) if fact.op == "eq" else Product((fact, factor.factor))
            scaled = Product((Signed(OPPOSITE[goal.op], -side(goal)).factor, bound.scale.factor))
            if scope.by_contradiction(goal, [used, scaled], rest):
                return True
        if (tries := tries + 1) >= TRIES * max(effort - 1, 1):
            break
    return False


def _meet_conditions(scope: Scope, goal: Term, effort: int) -> bool:
    """Settle the clauses that conclude something about the goal's atoms. True if that told anything."""
    wanted = {atom for atom in deep_atoms(goal) if atom.op != "var"} or set(deep_atoms(goal))
    if not _CONDITIONS.first_time(scope, (frozenset(wanted), effort, scope.session.round)):
        return False
    before = scope.version
    for clause in scope.facts():
        if clause.op != "or" or wanted.isdisjoint(atoms(clause)):
            continue
        main = max(
            clause.args,
            key=lambda o: (
                o.op not in ("forall", "exists"),
                max((a.size for a in atoms(o) if a in wanted), default=0),
            ),
        )
        conditions = [negate(option) for option in clause.args if option is not main]
        # That a root of a sum is positive seldom matters to a long goal, and is slow to try.
        is_aside = effort == 1 and any(map(root_degree, atoms(clause))) and len(atoms(goal)) > 2
        if (not effort or is_aside) and any(c.height for c in conditions):
            continue
        met = all(map(scope.plausible, conditions)) and all(scope.prove(c, effort) for c in conditions)
        if met and scope.follows(main, clause, *conditions):
            scope.retire(clause)
            scope.offer(main)
    return scope.version != before


def by_conditions(scope: Scope, goal: Term, effort: int) -> bool:
    under_way = _MEETING.of(scope.session)
    if len(under_way) == MAX_NESTING:
        return False
    under_way.append(goal)
    try:
        if not _meet_conditions(scope, goal, 0 if scope.sums_are_numbers else max(effort - 1, 0)):
            return False
    finally:
        under_way.pop()
    notice(scope, goal)
    return quickly(scope, goal)

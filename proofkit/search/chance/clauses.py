"""The facts about chance as clauses: finding one that speaks of a term, and taking its instance."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from ...kernel.axioms.averages import test_of
from ...kernel.certificate import General, Instance, has_sort
from ...kernel.logic import LITERALS, conjoin, negate, side
from ...kernel.normal import normal
from ...kernel.poly import Poly
from ...terms.term import TRUE, Term, conjuncts, implication, node
from ..algebra import is_closed, is_range, literals
from ..arithmetic.signs import quickly
from ..notes import Note
from ..scope import Scope
from .frames import is_about_chance, stated
from .matching import Values, matches, put

LEARNT: Note[list[Term]] = Note(list)  # known facts that are read as clauses, beside those that are given
_PLAIN_PARTS: Note[dict[Term, list[Term]]] = Note(dict)


@dataclass(frozen=True)
class Clause:
    """The way from a fact down to one of its literals."""

    path: tuple[Term, ...]

    @cached_property
    def variables(self) -> tuple[Term, ...]:
        return tuple(part.args[0] for part in self.path if part.op == "forall")

    @cached_property
    def says(self) -> Term:
        return stated(self.path[-1])

    @cached_property
    def test(self) -> Term | None:
        return test_of(self.path[-1])

    @property
    def is_countable(self) -> bool:
        return all(v.data.integer and not v.data.shape for v in self.variables)


@cache
def clauses_of(fact: Term) -> tuple[Clause, ...]:
    if fact.op in LITERALS:
        return (Clause((fact,)),) if is_about_chance(fact) else ()
    parts = fact.args[1:] if fact.op == "forall" else fact.args if fact.op in ("and", "or") else ()
    return tuple(Clause((fact, *clause.path)) for part in parts for clause in clauses_of(part))


def _plain_clauses(fact: Term) -> Iterator[Clause]:
    if not is_about_chance(fact):
        yield from [Clause((fact,))] * (not is_range(fact))
    elif fact.op in ("forall", "and", "or"):
        for part in fact.args[1:] if fact.op == "forall" else fact.args:
            if fact.op != "or" or not any(is_about_chance(other) for other in fact.args if other is not part):
                yield from (Clause((fact, *clause.path)) for clause in _plain_clauses(part))


def plain_facts(scope: Scope) -> list[Term]:
    """What is given and not about chance, also where it is part of a fact that is."""
    found: list[Term] = []
    for outer in scope.chain:
        for fact in conjuncts(outer.given):
            if not is_about_chance(fact):
                found.append(fact)
            elif fact.op not in LITERALS:
                if fact not in (parts := _PLAIN_PARTS.of(outer)):
                    parts[fact] = []
                    parts[fact] = [
                        f for c in _plain_clauses(fact) for f in restated(outer, c, lambda _, f: [f])
                    ]
                found += parts[fact]
    return found


def own_clauses(scope: Scope) -> list[Clause]:
    return [c for fact in (*conjuncts(scope.given), *LEARNT.of(scope)) for c in clauses_of(fact)]


def clauses(scope: Scope) -> Iterator[Clause]:
    return (clause for outer in scope.chain for clause in own_clauses(outer))


def tests(scope: Scope, op: str) -> Iterator[tuple[Clause, Term]]:
    return ((c, c.test) for c in clauses(scope) if c.test is not None and c.test.op == op)


def without_chance(scope: Scope, goal: Term, effort: int = 1) -> bool:
    """Prove what is not about chance. Ranges are settled by the ranges alone."""
    if scope.knows(goal):
        return True
    if goal.op == "and":
        return all(without_chance(scope, part, effort) for part in goal.args)
    if goal.op == "false" or (not goal.height and all(map(is_range, literals(goal)))):
        ranges = (f for s in scope.chain for f in conjuncts(s.given) if is_range(f))
        return scope.follows(goal, *ranges) or quickly(scope, goal)
    return quickly(scope, goal) or scope.prove(goal, effort)


def _at(scope: Scope, general: Term, value: Term, wanted: Term) -> bool:
    parts = conjuncts(general)
    found = [
        scope.derive(Instance(p, value)) for p in parts if p.op == "forall" and has_sort(value, p.args[0])
    ]
    return scope.follows(wanted, *found, *(p for p in parts if p.op != "forall"))


def instance(scope: Scope, clause: Clause, values: Values) -> Term | None:
    """The clause's literal at these values, made known if its conditions plainly hold."""
    if not values.keys() >= set(clause.variables):
        return None
    if scope.knows(result := put(clause.path[-1], values)):
        return result
    so_far: Values = {}
    for outer, inner in zip(clause.path, clause.path[1:], strict=False):
        whole = put(outer, so_far)
        if outer.op == "forall":
            so_far[outer.args[0]] = values[outer.args[0]]
            if not _at(scope, whole, values[outer.args[0]], put(inner, so_far)):
                return None
        elif outer.op == "or":
            guards = [negate(put(option, so_far)) for option in outer.args if option is not inner]
            if not all(
                scope.knows(g) or (not is_about_chance(g) and without_chance(scope, g)) for g in guards
            ):
                return None
            if not scope.follows(put(inner, so_far), whole, *guards):
                return None
    return result if scope.knows(result) else None


def first_value(guard: Term, variable: Term) -> Term | None:
    """The least value that the conditions leave to a whole variable."""
    for limit in (part for part in conjuncts(guard) if part.op == "ge"):
        if side(limit).terms.get(((variable, 1),)) == 1:
            value = (Poly.atom(variable) - side(limit)).term
            if variable not in value.free and has_sort(value, variable):
                return value
    return None


def completed(clause: Clause, values: Values) -> Values:
    """The variables that have no value get their first."""
    found = dict(values)
    for outer, inner in zip(clause.path, clause.path[1:], strict=False):
        if outer.op == "forall" and outer.args[0] not in found:
            guard = negate(put(inner, found)) if inner.op == "or" else TRUE
            first = first_value(guard, outer.args[0])
            if not outer.args[0].data.shape:
                found[outer.args[0]] = first if first is not None and is_closed(first) else Poly({}).term
    return found


def look_up(scope: Scope, test: Term) -> bool:
    """Make it known that a test is 1, if a clause says so."""
    return any(
        instance(scope, clause, completed(clause, values)) is not None
        for clause, pattern in tests(scope, test.op)
        for values in matches(clause.variables, pattern, test)
    )


# Arbitrary values

Finder = Callable[[Scope, Term], Iterable[Term]]


def for_each(scope: Scope, like: Term, guard: Callable[[Term], Term], find: Finder) -> list[Term]:
    """What `find` makes known of an arbitrary value that meets the guard, made known of all."""
    arbitrary = scope.arbitrary(like)
    assert (variable := arbitrary.variable) is not None
    inside = arbitrary.assuming(normal(guard(variable)))
    found: list[Term] = []
    for fact in list(find(inside, variable)):
        clause = inside.discharge(fact)
        general = normal(node("forall", variable, clause))
        if all(
            part.op == "forall" or scope.knows(part) or _of_any(arbitrary, inside.given, clause, part)
            for part in conjuncts(general)
        ):
            found += (
                part for part in conjuncts(general) if scope.knows(part) or _of_all(arbitrary, clause, part)
            )
    return found


def _of_all(arbitrary: Scope, clause: Term, general: Term) -> bool:
    assert arbitrary.variable is not None
    one = put(general.args[1], {general.args[0]: arbitrary.variable})
    return arbitrary.follows(one, clause) and arbitrary.generalize(general)


def _of_any(arbitrary: Scope, guard: Term, clause: Term, goal: Term) -> bool:
    """The fact has lost the variable, so one value is enough."""
    assert arbitrary.variable is not None and arbitrary.parent is not None
    proof, outside = arbitrary.certificate(clause)
    first = first_value(guard, arbitrary.variable)
    values = ((arbitrary.variable, Poly({}).term if first is None else first),)
    found = arbitrary.parent.derive(General(implication(conjoin(outside), clause), proof, values))
    return arbitrary.parent.follows(goal, found, *outside)


def restated(scope: Scope, clause: Clause, find: Finder, values: Values | None = None) -> list[Term]:
    """What `find` makes of the clause's literal, made known under the clause's quantifiers and conditions."""

    def walk(here: Scope, depth: int, values: Values) -> list[Term]:
        if depth == len(clause.path) - 1:
            fact = instance(here, clause, values)
            return [] if fact is None else list(find(here, fact))
        outer, inner = clause.path[depth : depth + 2]
        if outer.op == "forall" and outer.args[0] not in values:
            bound = outer.args[0]
            guard = _guard(inner, clause.path[depth + 2]) if inner.op == "or" else TRUE
            return for_each(
                here,
                bound,
                lambda v: put(guard, values | {bound: v}),
                lambda inside, v: walk(inside, depth + 1, values | {bound: v}),
            )
        if outer.op == "or" and not _is_plain(here, guard := put(_guard(outer, inner), values)):
            inside = here.assuming(guard)
            return [inside.discharge(fact) for fact in walk(inside, depth + 1, values)]
        return walk(here, depth + 1, values)

    return [fact for fact in walk(scope, 0, values or {}) if fact is not TRUE]


def _is_plain(scope: Scope, goal: Term) -> bool:
    return scope.knows(goal) or (not is_about_chance(goal) and without_chance(scope, goal, 0))


def _guard(clause: Term, option: Term) -> Term:
    return conjoin(negate(other) for other in clause.args if other is not option)

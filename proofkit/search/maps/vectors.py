"""Vectors, each as its entry at INDEX, and the linear equations between them.

A number is a vector too, in the space `None`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from ...kernel.certificate import Instance
from ...kernel.logic import literal, negate
from ...kernel.normal import canonical, normal, polynomial
from ...kernel.poly import Monomial, Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import FALSE, TRUE, ZERO, Term, entry, in_range, node, substitute
from ..algebra import cofactor, quotient
from ..arithmetic.equations import Rewriting
from ..arithmetic.signs import quickly, square
from ..scope import Scope
from ..sums.sums import INDEX, Limits, each_term, for_each, openings, total_of

Space = Limits | None


def at(poly: Poly, index: Term) -> Poly:
    return polynomial(substitute(poly.term, {INDEX: index}))


def as_vector(point: Term) -> tuple[Space, Poly] | None:
    """A normal number or array of one axis."""
    if point.type == NUMBER:
        return None, decode(point)
    return (
        ((ZERO, point.args[1]), polynomial(entry(point, (INDEX,)))) if point.args[2].type == NUMBER else None
    )


def as_point(space: Space, vector: Poly) -> Term:
    return vector.term if space is None else canonical(node("array", INDEX, space[1], vector.term))


def total(space: Space, body: Poly) -> Poly:
    return body if space is None else polynomial(total_of(body, space))


def entries_in(monomial: Monomial) -> list[Term]:
    """The factors that vary with INDEX, each as often as it occurs."""
    return [atom for atom, power in monomial if INDEX in atom.free for _ in range(power)]


def is_linear(vector: Poly) -> bool:
    return all(len(entries_in(monomial)) == 1 for monomial in vector.terms)


@cache
def as_inner_product(atom: Term) -> tuple[tuple[Limits, Poly], ...]:
    """Each way to read a sum as that of the products of two vectors' entries. A square comes alone."""
    found = [(limits, body) for limits, body in openings(atom) if len(body.terms) == 1]
    found = [(limits, body) for limits, body in found if len(entries_in(*body.terms)) == 2]
    return tuple([way for way in found if len(set(entries_in(*way[1].terms))) == 1][:1] or found)


def for_each_index(
    scope: Scope, limits: Limits, formula: Term, prove: Callable[[Scope, Term, Term], bool]
) -> Term | None:
    """That a formula in INDEX holds over a range. `prove` gets the scope, the index and the formula at it."""
    each = for_each(formula, limits)
    if scope.knows(each):
        return each
    arbitrary = scope.arbitrary(INDEX)
    index = arbitrary.variable
    assert index is not None
    inside = arbitrary.assuming(normal(in_range(index, *limits)))
    instance = normal(substitute(formula, {INDEX: index}))
    if not (inside.knows(instance) or prove(inside, index, instance)):
        return None
    closed = inside.discharge(instance)
    if each.op == "forall" and normal(substitute(each.args[1], {each.args[0]: index})) is closed:
        arbitrary.generalize(each)
    return each if scope.prove(each, 0) else None


def summed_by(
    scope: Scope, limits: Limits, op: str, body: Poly, prove: Callable[[Scope, Term, Term], bool]
) -> Term | None:
    """That a sum is 0, or is at least 0, from a proof about its term."""
    fact = literal(op, total(limits, body))
    if scope.knows(fact):
        return fact
    each = for_each_index(scope, limits, node(op, body.term, ZERO), prove)
    rule = scope.axiom("sum_zero" if op == "eq" else "sum_sign", total_of(body, limits))
    return fact if each is not None and scope.follows(fact, each, rule) else None


def _is_square(scope: Scope, root: Poly, goal: Term) -> bool:
    return scope.follows(goal, scope.axiom("square", root.term))


def squared_norm(scope: Scope, space: Space, vector: Poly) -> Term | None:
    """The fact that it is at least 0."""
    if space is None:
        fact = literal("ge", vector * vector)
        return fact if _is_square(scope, vector, fact) else None
    return summed_by(
        scope, space, "ge", vector * vector, lambda s, i, goal: _is_square(s, at(vector, i), goal)
    )


def vanishing(scope: Scope, space: Space, vector: Poly) -> Term | None:
    """That a vector is 0, given the known fact that its squared norm is at most 0."""
    small, body = literal("ge", -total(space, vector * vector)), (vector * vector).term
    if space is None:
        fact = literal("eq", vector)
        return fact if scope.follows(fact, small, scope.axiom("square", vector.term)) else None
    signs = for_each_index(
        scope, space, node("ge", body, ZERO), lambda s, i, g: _is_square(s, at(vector, i), g)
    )
    some = normal(node("any", INDEX, *space, TRUE, node("gt", body, ZERO)))

    def is_zero(inside: Scope, index: Term, goal: Term) -> bool:
        denied = inside.assuming(negate(goal))
        if signs is None or (positive := square(denied, at(vector, index))) is None:
            return False
        denied.by_contradiction(some, [Instance(negate(some), index)], positive.fact, inside.given)
        rule = denied.axiom("sum_positive", total_of(decode(body), space))
        return (
            denied.knows(some)
            and denied.follows(FALSE, rule, some, signs, small)
            and inside.follows(goal, denied.discharge(FALSE))
        )

    return for_each_index(scope, space, node("eq", vector.term, ZERO), is_zero)


@cache
def equations_in(fact: Term) -> tuple[tuple[Limits, Poly], ...]:
    """The vectors that a formula about each index says are 0."""
    found = each_term(fact) if fact.op == "forall" else ()
    return tuple((limits, body) for limits, body, op in found if op == "eq" and is_linear(body))


class _Solved(NamedTuple):
    fact: Term
    stated: Poly
    reduced: Poly  # by the equations before it
    pivot: Term


def _lateness(atom: Term) -> tuple[bool, int]:
    """An equation is best solved for an iterate, and for the later one."""
    return atom.op not in ("grad", "derivative"), atom.size


class Equations:
    """Known equations, each solved for one vector."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.solved: dict[Space, list[_Solved]] = {}
        self._empty: dict[Space, Term | None] = {}

    def add(self, fact: Term, space: Space, zero: Poly, unknowns: Iterable[Term]) -> None:
        reduced = self.reduced(space, zero)
        pivots = [a for a in unknowns if a in reduced.atoms and cofactor(reduced, ((a, 1),)).is_constant]
        if pivots:
            self.solved.setdefault(space, []).append(_Solved(fact, zero, reduced, max(pivots, key=_lateness)))

    def add_vectors(self, fact: Term) -> None:
        for limits, zero in equations_in(fact):
            self.add(fact, limits, zero, (a for a in self.reduced(limits, zero).atoms if INDEX in a.free))

    def _emptiness(self, space: Space) -> Term | None:
        """The fact that the space has no dimensions, if that is known."""
        if space is not None and space not in self._empty:
            fact = normal(node("ge", *space))
            self._empty[space] = fact if quickly(self.scope, fact) else None
        return self._empty.get(space)

    def reduced(self, space: Space, poly: Poly) -> Poly:
        if self._emptiness(space) is not None:
            return Poly({})
        for _, _, zero, pivot in self.solved.get(space, ()):
            lead = ((pivot, 1),)
            while pivot in poly.atoms:
                poly -= cofactor(poly, lead).scaled(1 / zero.terms[lead]) * zero
        return poly

    def _rewritten(self, scope: Scope, space: Space, index: Term, poly: Poly, count: int) -> Rewriting:
        """The polynomial at this index, by the first few equations."""
        rewriting = Rewriting(scope, at(poly, index))
        for number, (fact, stated, reduced, pivot) in enumerate(self.solved.get(space, [])[:count]):
            atom, equation = at(Poly.atom(pivot), index).term, literal("eq", at(reduced, index))
            if atom in rewriting.poly.atoms and not scope.knows(equation):
                instance = fact if space is None else scope.derive(Instance(fact, index))
                evidence = self._rewritten(scope, space, index, stated, number).evidence
                scope.follows(equation, instance, *evidence, *([] if space is None else [scope.given]))
            while scope.knows(equation) and atom in rewriting.poly.atoms:
                rewriting.reduce(equation, ((atom, 1),))
        return rewriting

    def _is_zero(self, space: Space, poly: Poly) -> Callable[[Scope, Term, Term], bool]:
        def prove(scope: Scope, index: Term, goal: Term) -> bool:
            if (emptiness := self._emptiness(space)) is not None:
                return scope.follows(goal, emptiness, scope.given)
            rewriting = self._rewritten(scope, space, index, poly, len(self.solved.get(space, ())))
            rest = literal("eq", rewriting.poly)
            return scope.prove(rest, 0) and scope.follows(goal, rest, *rewriting.evidence)

        return prove

    def zero(self, space: Space, vector: Poly) -> Term | None:
        """The fact that a vector is 0, if the equations say so."""
        if space is None:
            fact = literal("eq", vector)
            return fact if self._is_zero(space, vector)(self.scope, INDEX, fact) else None
        return for_each_index(self.scope, space, node("eq", vector.term, ZERO), self._is_zero(space, vector))

    def zero_total(self, space: Space, body: Poly) -> Term | None:
        """The fact that a sum is 0, if the equations say so of its term."""
        if space is None:
            return self.zero(space, body)
        return summed_by(self.scope, space, "eq", body, self._is_zero(space, body))


def squared_vectors(polys: Iterable[Poly]) -> frozenset[Term]:
    ways = (as_inner_product(atom) for poly in polys for atom in poly.atoms if atom.op == "sum")
    return frozenset(vector for own in ways if len(own) == 1 for vector in own[0][1].atoms)


def opened(poly: Poly, familiar: frozenset[Term] | None = None) -> dict[Space, Poly]:
    """The term of one sum for each space's inner products, and under `None` all the rest.

    A sum with two readings takes that with more `familiar` vectors, by default those that are squared here.
    """
    known = squared_vectors([poly]) if familiar is None else familiar
    parts: dict[Space, list[Poly]] = {None: []}
    for monomial, c in poly.terms.items():
        products = [a for a, power in monomial if a.op == "sum" and as_inner_product(a) for _ in range(power)]
        if len(products) != 1:
            parts[None].append(Poly.monomial(monomial, c))
            continue
        ways = as_inner_product(products[0])
        limits, body = max(ways, key=lambda way: len(known.intersection(way[1].atoms)))
        rest = quotient(monomial, ((products[0], 1),)) or ()
        parts.setdefault(limits, []).append(body * Poly.monomial(rest, c))
    return {space: Poly.total(terms) for space, terms in parts.items()}

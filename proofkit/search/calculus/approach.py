"""A variable on its way to a target: what holds in the end, and the laws by which limits combine."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from ...kernel.axioms.limits import Way
from ...kernel.calculus import regular
from ...kernel.logic import conjoin
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    Term,
    conjunction,
    implication,
    node,
    substitute,
    var,
)
from ..arithmetic.signs import Signed, multiply
from ..scope import Scope
from .identities import tidied
from .reasoning import (
    NOTHING,
    REAL,
    at_least,
    by_axiom,
    decided_sign,
    exists,
    generalise,
    holds,
    positive,
    put_in,
    same,
    signed,
)


def hole(number: int) -> Poly:
    return Poly.atom(var("?part", serial=number + 1))


def growth(value: Term) -> int:
    """The sign of an infinite limit, and 0 for a finite one."""
    return (value is INFINITY) - (value is MINUS_INFINITY)


def infinite(direction: int) -> Term:
    return INFINITY if direction > 0 else MINUS_INFINITY


class Approach:
    """A limit is a normal term or an infinity. Whatever returns one has made it known in `scope`."""

    def __init__(self, scope: Scope, target: Term, side: Term) -> None:
        arbitrary = scope.arbitrary(REAL)
        assert arbitrary.variable is not None
        self.scope, self.x = scope, arbitrary.variable
        self.way = Way(self.x, target, side)
        self.here = arbitrary.assuming(normal(self.way.passes(self.x)))
        self._assumed: list[Term] = []  # by `here`; each holds in the end

    def limit(self, poly: Poly) -> Term:
        return node("limit", *self.way, poly.term)

    def tends(self, poly: Poly, value: Term) -> Term:
        return normal(self.way.tends(poly.term, value))

    def in_the_end(self, formula: Term) -> Term:
        return normal(self.way.eventually(formula))

    def assume(self, formula: Term) -> None:
        """Go on under a formula that is known to hold in the end."""
        if not self.here.knows(formula):
            self._assumed.append(formula)
            self.here = self.here.assuming(formula)

    def eventually(self, formula: Term) -> bool:
        """Tell the outer scope of a formula that is known here."""
        goal = normal(node("eq", wanted := node("eventually", *self.way, formula), ONE))
        if self.scope.knows(goal):
            return True
        premise = conjunction([self.way.passes(self.x), *self._assumed])
        return generalise(
            self.here, self.x, node("forall", self.x, implication(premise, formula)), formula
        ) and (
            by_axiom(
                self.scope,
                conjoin([goal, TRUE if self.x in formula.free else formula]),
                "eventually",
                wanted,
                *self._assumed,
            )
        )

    def conclude(self, poly: Poly, value: Term, name: str, *args: Term) -> Term | None:
        return value if by_axiom(self.scope, self.tends(poly, value), name, *args) else None

    def law(self, context: Poly, parts: Sequence[tuple[Poly, Term]]) -> Term | None:
        """The limit of a continuous function of the holes, with these terms and their limits in them."""
        holes = [hole(n).term for n in range(len(parts))]
        terms = {h: poly.term for h, (poly, _) in zip(holes, parts, strict=True)}
        values = {h: value for h, (_, value) in zip(holes, parts, strict=True)}
        continuous, smooth = regular(context, *holes)
        if not holds(self.scope, normal(substitute(continuous, values))):
            return None
        if not (continuous is TRUE or holds(self.scope, normal(substitute(smooth, values)))):
            on_the_way = normal(substitute(continuous, terms))
            if not (holds(self.here, on_the_way) and self.eventually(on_the_way)):
                return None
        poly, value = (_filled(context, filling) for filling in (terms, values))
        args = [part for h in holes for part in (h, terms[h], values[h])]
        if self.conclude(poly, value.term, "limit_law", self.limit(poly), context.term, *args) is None:
            return None
        short = tidied(self.scope, value)
        facts = self.tends(poly, value.term), same(value, short)
        return short.term if self.scope.follows(self.tends(poly, short.term), *facts) else None

    def squeezed(self, poly: Poly, first: Poly, second: Poly, value: Term, *facts: Term) -> Term | None:
        """The facts put it between two terms with this limit."""
        ends = first.term, second.term
        orders = (
            node("and", node("le", a, poly.term), node("le", poly.term, b)) for a, b in (ends, ends[::-1])
        )
        between = normal(node("or", *orders))
        if self.here.follows(between, *facts) and self.eventually(between):
            return self.conclude(poly, value, "squeeze", self.limit(poly), *ends, value)
        return None

    def negated(self, poly: Poly, value: Term, direction: int) -> tuple[Poly, Term]:
        """The term and its limit, both times the direction."""
        if direction < 0:
            value = infinite(-growth(value)) if growth(value) else self._opposite(poly, value)
        return signed(poly, direction), value

    def _opposite(self, poly: Poly, value: Term) -> Term:
        opposite = (-decode(value)).term
        args = (-hole(0)).term, hole(0).term, poly.term, value
        self.conclude(-poly, opposite, "limit_law", self.limit(-poly), *args)
        return opposite

    def above(self, poly: Poly, value: Term, bound: Poly) -> bool:
        """Assume that a term is above a number that is plainly below its limit."""
        fact = positive(poly - bound)
        if self.here.knows(fact):
            return True
        if value is INFINITY:
            is_known = not bound.terms or self._outgrows(poly - bound, poly, UNIT, -bound)
        else:
            known = self.tends(poly, value), positive(decode(value) - bound)
            is_known = self.scope.knows(conjoin(known)) and by_axiom(
                self.scope, self.in_the_end(fact), "limit_bound", self.limit(poly), bound.term, using=known
            )
        if is_known:
            self.assume(fact)
        return is_known

    def _outgrows(self, poly: Poly, smaller: Poly, factor: Poly, offset: Poly, *facts: Term) -> bool:
        above = at_least(poly, factor * smaller + offset)
        args = self.limit(poly), smaller.term, factor.term, offset.term
        return (
            self.here.follows(above, *facts)
            and self.eventually(above)
            and self.conclude(poly, INFINITY, "outgrows", *args) is not None
        )

    def plus(self, first: tuple[Poly, Term], second: tuple[Poly, Term]) -> Term | None:
        (large, value), other = sorted((first, second), key=lambda pair: not growth(pair[1]))
        if not (direction := growth(value)):
            return self.law(hole(0) + hole(1), [first, second])
        if growth(other[1]) == -direction:
            return None
        large, (rest, limit) = signed(large, direction), self.negated(*other, direction)
        if self.x not in rest.term.free:
            return value if self._outgrows(large + rest, large, UNIT, rest) else None
        bound = NOTHING if growth(limit) else decode(limit) - UNIT
        is_above = self.above(rest, limit, bound)
        return (
            value
            if is_above and self._outgrows(large + rest, large, UNIT, bound, positive(rest - bound))
            else None
        )

    def times(self, first: tuple[Poly, Term], second: tuple[Poly, Term]) -> Term | None:
        (large, value), other = sorted((first, second), key=lambda pair: not growth(pair[1]))
        if not (direction := growth(value)):
            return self.law(hole(0) * hole(1), [first, second])
        if other[1] is ZERO or not (turn := growth(other[1]) or decided_sign(self.scope, decode(other[1]))):
            return None
        large, (factor, limit) = signed(large, direction), self.negated(*other, turn)
        if self.x not in factor.term.free:
            is_large = self._outgrows(large * factor, large, factor, NOTHING)
        else:
            bound = UNIT if growth(limit) else decode(limit).scaled(fmpq(1, 2))
            if not (self.above(factor, limit, bound) and self.above(large, INFINITY, NOTHING)):
                return None
            product = multiply(self.here, [Signed("gt", large), Signed("gt", factor - bound)])
            is_large = self._outgrows(large * factor, large, bound, NOTHING, product.fact)
        return infinite(direction * turn) if is_large else None

    def has_none(self, poly: Poly, value: Term) -> bool:
        """Make it known that a term with this infinite limit has no finite one."""
        limit, direction = self.limit(poly), growth(value)
        denied = Approach(self.scope.assuming(exists(limit)), *self.way[1:])
        large = put_in(signed(poly, direction), self.x, Poly.atom(denied.x))
        finite = denied.negated(signed(large, direction), polynomial(limit).term, direction)[1]
        bound = decode(finite) + UNIT
        if not (
            denied.above(*denied.negated(large, finite, -1), -bound) and denied.above(large, INFINITY, bound)
        ):
            return False
        facts = positive(bound - large), positive(large - bound)
        if not (denied.here.follows(FALSE, *facts) and denied.eventually(FALSE)):
            return False
        return self.scope.knows(denied.scope.discharge(FALSE))


def _filled(context: Poly, filling: dict[Term, Term]) -> Poly:
    return polynomial(substitute(context.term, filling))

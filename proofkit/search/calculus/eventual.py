"""Remembers limits, and finds by them the signs that terms have in the end."""

from __future__ import annotations

from abc import ABC, abstractmethod

from ...kernel.logic import literal
from ...kernel.normal import polynomial
from ...kernel.poly import Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import ZERO, Term, substitute
from ..algebra import factors, kinds_in, literals
from ..analysis.expressions import call, parts
from ..arithmetic.signs import Signed, multiply
from ..scope import Scope
from .approach import Approach, growth
from .identities import equal
from .reasoning import (
    ATTEMPT,
    NOTHING,
    decided_sign,
    nonzero,
    positive,
    same,
    sign,
    signed,
)

MAX_DEPTH = 24
MAX_ORDER = 4  # to which a term may vanish, for its sign to be found


class Eventual(Approach, ABC):
    def __init__(self, scope: Scope, target: Term, side: Term) -> None:
        super().__init__(scope, target, side)
        self._values: dict[Term, Term] = {}
        self._failed: dict[Term, int] = {}
        self._depth = self._rules = 0

    def of(self, body: Term, variable: Term) -> Poly:
        """A term in another variable, in this one."""
        return polynomial(substitute(body, {variable: self.x}))

    def value(self, poly: Poly) -> Term | None:
        term, effort = poly.term, ATTEMPT.of(self.scope.session).effort
        if term in self._values or self._failed.get(term, 0) >= effort or self._depth > MAX_DEPTH:
            return self._values.get(term)
        self.scope.session.spend(2 + len(poly.terms))
        before, found = self._failed.get(term, 0), None
        self._failed[term] = effort
        self._depth += 1
        try:
            found = self._find(poly)
            before = effort
        finally:
            self._failed[term] = before
            self._depth -= 1
        if found is not None:
            self._values[term] = found
        return found

    def _moves(self, poly: Poly) -> bool:
        return self.x in poly.term.free

    @abstractmethod
    def _find(self, poly: Poly) -> Term | None: ...

    def _like(self, poly: Poly, other: Poly, value: Term | None = None) -> Term | None:
        """The limit of another form of it."""
        value = self.value(other) if value is None else value
        if value is None or poly.term is other.term:
            return value
        if not self.here.knows(same(poly, other)):
            self.prepare(poly - other)
        return (
            self.squeezed(poly, other, other, value, same(poly, other))
            if equal(self.here, poly, other)
            else None
        )

    def prepare(self, poly: Poly) -> None:
        """Assume what the laws of its functions need, where that holds in the end."""
        for atom in (a for a in parts(poly.term) if self.x in a.free):
            if atom.op == "inv":
                self.nonzero(decode(atom.args[0]))
            elif atom.op in ("log", "pow", "gamma"):
                self.sign(decode(atom.args[0]))

    def pass_thresholds(self) -> None:
        """Go beyond the numbers from which on the hypotheses speak of all reals."""
        self.sign(Poly.atom(self.x))
        for fact in (
            f for f in self.scope.facts() if f.op == "forall" and f.args[0].data[1:3] == (False, ())
        ):
            for test in (t for t in literals(fact.args[1]) if not t.height and "apply" not in kinds_in(t)):
                self.sign(self.of(test.args[0], fact.args[0]))

    def sign(self, poly: Poly) -> int:
        if not self._moves(poly):
            return decided_sign(self.scope, poly)
        if direction := sign(self.here, poly, 0):
            return direction
        found = factors(poly.term)[1]
        if len(found) > 1 or found[0][1] > 1:
            for part, count in found:
                (self.sign if count % 2 else self.nonzero)(part)
        elif len(poly.terms) == 1 and (atom := poly.atoms[0]).op in ("inv", "pow"):
            self.sign(decode(atom.args[0]))
        elif (value := self.value(poly)) is ZERO:
            self._compare_with_distance(poly)
        elif value is not None:
            self._sign_of_limit(poly, value)
        return sign(self.here, poly)

    def _sign_of_limit(self, poly: Poly, value: Term) -> int:
        direction = growth(value) or decided_sign(self.scope, decode(value))
        return direction if direction and self.above(*self.negated(poly, value, direction), NOTHING) else 0

    def nonzero(self, poly: Poly) -> bool:
        if nonzero(self.here, poly, 0):
            return True
        for part, _ in factors(poly.term)[1]:
            if not nonzero(self.here, part, 0):
                self.sign(part)
        return nonzero(self.here, poly)

    def _compare_with_distance(self, poly: Poly) -> None:
        """A term that vanishes like a power of the distance to the target has that power's sign."""
        x, target = Poly.atom(self.x), self.way.target
        distance = x - decode(target) if target.type == NUMBER else call("inv", x)
        for order in range(1, MAX_ORDER + 1):
            quotient = poly * call("inv", distance) ** order
            if (value := self.value(quotient)) is not ZERO:
                break
        if value is None or not (turn := self._sign_of_limit(quotient, value)) or not self.nonzero(distance):
            return
        power = distance**order
        side = sign(self.here, power, 0)
        factor = Signed("gt", signed(power, side)) if side else Signed("ne", power)
        if nonzero(self.here, power, 0) and equal(self.here, quotient * power, poly):
            product = multiply(self.here, [Signed("gt", signed(quotient, turn)), factor])
            fact = positive(poly, turn * side) if side else literal("ne", poly)
            self.here.follows(fact, product.fact, same(quotient * power, poly))

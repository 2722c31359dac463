"""Sums that telescope along a sequence.

A claim about N steps holds if it does on average over an arbitrary step t. Spare terms whose mean is 0 link
that step to the whole: N·a(t) − Σa for each sum, and N·(V(t + 1) − V(t)) − V(N) + V(0) for each potential V.
The search for weights chooses among them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from ...kernel.certificate import Product
from ...kernel.logic import literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import ONE, ZERO, Term, in_range, node, substitute
from ..algebra import closed_parts, cofactor
from ..arithmetic.signs import Signed
from ..scope import Scope
from ..sums import induction
from ..sums.ranges import telescoped
from ..sums.sums import INDEX, Limits, openings
from . import potentials
from .combination import Row
from .engine import BASIC, combined, gathered
from .forms import is_plain
from .sight import ground
from .vectors import at, summed_by, total

MAX_POTENTIALS = 24


class Average:
    def __init__(self, scope: Scope, goal: Term, limits: Limits, level: int) -> None:
        self.scope, self.goal, self.limits, self.level = scope, goal, limits, level
        self.count, self.slots = decode(limits[1]) - decode(limits[0]), induction.recurrences(scope)
        arbitrary = scope.arbitrary(INDEX)
        assert arbitrary.variable is not None
        self.t = arbitrary.variable
        self.inside = arbitrary.assuming(normal(in_range(self.t, *limits)))

    def _when(self, poly: Poly, index: Term) -> Poly:
        return polynomial(substitute(poly.term, {self.t: index}))

    def _rise(self, potential: Poly) -> Poly:
        step = self._when(potential, node("add", self.t, ONE)) - potential
        return (
            self.count * step - self._when(potential, self.limits[1]) + self._when(potential, self.limits[0])
        )

    def _terms(self, polys: Sequence[Poly]) -> Iterator[Poly]:
        parts = (
            tuple(f for f in monomial if not is_plain(f[0])) for poly in polys for monomial in poly.terms
        )
        for part in dict.fromkeys(parts):
            ways = (
                (atom, body) for atom, _ in part for limits, body in openings(atom) if limits == self.limits
            )
            for atom, body in islice(ways, 1):
                yield (self.count * at(body, self.t) - Poly.atom(atom)) * cofactor(
                    Poly.monomial(part), ((atom, 1),)
                )

    def _weighted(self) -> list[Poly]:
        """Where the goal weights the last member, its terms with that weight, as they are at t."""
        high, terms = self.limits[1], []
        for counter in (atom for atom in decode(high).atoms if atom.op == "var"):
            now = {counter: (Poly.atom(self.t) - decode(high) + Poly.atom(counter)).term}
            for weight, rest in potentials.growing(potentials.undivided(side(self.goal), counter), counter):
                moved = potentials.shifted(rest, self.slots, high, self.t)
                terms += [(polynomial(substitute(weight.term, now)), moved)] * (
                    counter not in moved.term.free
                )
        moving = {weight.term for weight, moved in terms if self.t in moved.term.free}
        return [weight * moved for weight, moved in terms if weight.term in moving]

    def prove(self) -> bool:
        stated, t = ground(self.scope, self.goal), self.t
        heights = list(potentials.at_ends(stated, self.slots, self.limits, t))
        seeds = [*self._terms([side(fact) for fact in stated]), *map(self._rise, heights)]
        seeds += (
            at(body, t)
            for fact in stated
            for part in closed_parts(fact)
            for body in _inside(part, self.limits)
        )
        formulas = [self.goal, *(node("ge", poly.term, ZERO) for poly in seeds)]
        sight, rows = gathered(self.inside, formulas, self.level, t)
        if self.level > BASIC or all(a.op != "sum" for poly in heights for a in poly.atoms):
            heights += potentials.products(sight, self.slots, t)
        heights += self._weighted()
        kept = [decode(h) for h in dict.fromkeys(poly.term for poly in heights) if t in h.free][
            :MAX_POTENTIALS
        ]
        rises = {Row(self._rise(height), None, 0.3): height for height in kept}
        terms = [Row(poly, None, 0.1) for poly in self._terms([side(self.goal), *(row.poly for row in rows)])]
        found = combined(sight, side(self.goal), [*rows, *terms, *rises], self.level, t)
        if found is None:
            return False
        height = Poly.total(multiple * rises[row] for row, multiple in found.spare if row in rises)
        return self._summed(self._when(found.rest, INDEX), self._when(height, INDEX) * self.count)

    def _summed(self, each: Poly, height: Poly) -> bool:
        scope, limits = self.scope, self.limits
        step = at(height, node("add", INDEX, ONE)) - height
        counted = literal("eq", total(limits, UNIT) - self.count)
        if not scope.follows(counted, scope.axiom("count", INDEX, *limits), literal("gt", self.count)):
            return False
        fixed = Poly({m: c for m, c in (each + step).terms.items() if not any(INDEX in a.free for a, _ in m)})
        facts = [
            summed_by(scope, limits, "ge", each, lambda *_: False),
            telescoped(scope, height, step, limits, 0),
            scope.derive(Product((Signed("eq", total(limits, UNIT) - self.count).factor,), fixed.term)),
        ]
        denial = Product((Signed("gt", -side(self.goal)).factor, Signed("gt", self.count).factor))
        return scope.by_contradiction(self.goal, [denial], *(fact for fact in facts if fact is not None))


def _inside(part: Term, limits: Limits) -> list[Poly]:
    """The term of a maximum over the range, or of a sum that stands inside a function."""
    if part.op == "maximum" and part.args[1:3] == limits:
        return [polynomial(substitute(part.args[4], {part.args[0]: INDEX}))]
    return [body for own, body in openings(part) if own == limits] if part.op == "sum" else []

"""Rates along a sequence: a sum that telescopes, or a potential that shrinks by a factor.

A claim about N steps holds if it does on average over an arbitrary step t. Spare terms whose mean is 0 link
that step to the whole: N·a(t) − Σa for each sum, and N·(V(t + 1) − V(t)) − V(N) + V(0) for each potential V.
The search for weights chooses among them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice, product

from ...kernel.certificate import Product
from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.normal import canonical, normal, polynomial
from ...kernel.poly import UNIT, Poly, decode, is_integer
from ...terms.kinds.row import FUNCTION
from ...terms.signatures import sizes_of
from ...terms.term import ONE, TRUE, ZERO, Term, in_range, node, substitute, subterms
from ..algebra import atoms, closed_parts, cofactor, is_closed, kinds_in
from ..arithmetic.roots import squared_fact
from ..arithmetic.saturate import reads
from ..arithmetic.signs import Signed, quickly
from ..logic.cases import split
from ..notes import Note
from ..scope import Scope
from ..sums import induction
from ..sums.ranges import telescoped
from ..sums.sums import INDEX, Limits, openings
from . import potentials
from .certify import MayVanish
from .combination import Row
from .engine import BASIC, RICH, combined, gathered
from .forms import is_plain
from .goals import by_combining
from .sight import hypotheses
from .vectors import at, summed_by, total

MAX_POTENTIALS = 24

_TRIED: Note[set[tuple[Term, Limits, int]]] = Note(set)


@cache
def _coordinates(formula: Term) -> frozenset[Limits]:
    """The ranges of the entries of its functions' vectors, and of its rows."""
    sizes = (
        size for v in formula.free for size in (sizes_of(v) if v.type == FUNCTION else v.data.shape[1:][-1:])
    )
    return frozenset((ZERO, canonical(size)) for size in sizes)


def _stated(scope: Scope, goal: Term) -> list[Term]:
    return [goal, *(fact for fact in hypotheses(scope) if fact.op in LITERALS)]


def _ranges(scope: Scope, goal: Term) -> list[Limits]:
    """Those of the steps: what the goal sums over, or from the start of a sequence to its member."""
    formulas = _stated(scope, goal)
    parts = (part for part in subterms(*formulas) if all(map(is_closed, part.args[1:3])))
    found = [
        limits for atom in parts if atom.op in ("sum", "maximum") for limits in [(atom.args[1], atom.args[2])]
    ]
    places = [
        i for f in formulas for slot, i in reads(f) if slot in induction.recurrences(scope) and is_closed(i)
    ]
    ends = [i for _, i in reads(goal) if i in places and i.op != "num"]
    found += ((start, end) for end in ends for start in places if start.op == "num")
    coordinates = frozenset[Limits]().union(
        *(_coordinates(f) for f in (goal, *(s.given for s in scope.chain)))
    )
    has_steps = coordinates or "apply" in kinds_in(goal)
    return [r for r in dict.fromkeys(found) if has_steps and r not in coordinates and all(map(is_integer, r))]


class _Average:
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

    def prove(self) -> bool:
        stated, t, (_, high) = _stated(self.scope, self.goal), self.t, self.limits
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
            heights += potentials.distances(sight, self.slots, t)
        growing = list(potentials.growing(side(self.goal), self.slots, high, t))
        moving = {weight.term for weight, rest in growing if t in rest.term.free}
        if self.level > BASIC:
            heights += [w * poly for w, _ in growing if w.term not in moving for poly in (UNIT, *heights)]
        heights += (weight * rest for weight, rest in growing if weight.term in moving)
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


def by_averaging(scope: Scope, goal: Term, effort: int) -> bool:
    tried = _TRIED.of(scope)
    for limits in _ranges(scope, goal)[:2] if goal.op == "ge" else ():
        count = decode(limits[1]) - decode(limits[0])
        if not quickly(scope, some := literal("gt", count)):
            none = literal("eq", count) if quickly(scope, sign := literal("ge", count)) else negate(some)
            if not quickly(scope, negate(some)) and split(
                scope, goal, [some, none], effort, sign if none.op == "eq" else TRUE
            ):
                return True
            continue
        for level in (BASIC, RICH):
            with suppress(MayVanish):
                if (goal, limits, level) not in tried and _Average(scope, goal, limits, level).prove():
                    return True
            tried.add((goal, limits, level))
    return False


def _shrinking(scope: Scope, goal: Term, factor: Term) -> Iterator[Term]:
    """That what the factor multiplies, or what a hypothesis bounds at the start, shrinks by it."""
    slots = induction.recurrences(scope)
    indices = dict.fromkeys(
        i for f in _stated(scope, goal) for slot, i in reads(f) if slot in slots and is_closed(i)
    )
    starts = [i for i in indices if i.free.isdisjoint(factor.args[-1].free)]
    bounded = (
        -Poly({m: c for m, c in side(fact).terms.items() if not all(is_plain(atom) for atom, _ in m)})
        for fact in (squared_fact(scope, f) for f in _stated(scope, goal)[1:] if f.op == "ge")
    )
    for size in (cofactor(side(goal), ((factor, 1),)), *bounded):
        for start, end in product(starts, (i for i in indices if i not in starts)):
            if (later := potentials.shifted(size, slots, start, end)).term is not size.term:
                yield literal("ge", Poly.atom(factor) * size - later)


def by_shrinking(scope: Scope, goal: Term, effort: int) -> bool:
    """A linear rate goes by induction, on the goal itself or on the potential that it starts from."""
    slots = induction.recurrences(scope)
    counters = frozenset[Term]().union(*(i.free for slot, i in reads(goal) if slot in slots and is_closed(i)))
    factors = [a for a in atoms(goal) if a.op in ("pow", "exp") and not counters.isdisjoint(a.args[-1].free)]
    if goal.op != "ge" or not factors or any(s.is_induction for s in scope.chain):
        return False
    for claim in list(_shrinking(scope, goal, factors[0]))[:2]:
        if set(atoms(claim)) <= set(atoms(goal)):
            break
        if induction.by_recurrence(scope, claim, effort):
            return by_combining(scope.assuming(claim), goal, effort) and scope.follows(
                goal, claim, scope.assuming(claim).discharge(goal)
            )
    return induction.by_recurrence(scope, goal, effort)

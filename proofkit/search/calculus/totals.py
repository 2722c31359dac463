"""What integrals and series have in common: a range, linearity, and comparison term by term."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from ...kernel.axioms.series import throughout
from ...kernel.certificate import Instance, has_sort
from ...kernel.logic import literal
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.kinds import KINDS
from ...terms.kinds.row import NUMBER
from ...terms.measurable import measurability
from ...terms.regions import region
from ...terms.term import ZERO, Term, conjuncts, node
from ..algebra import cancelled, closed_parts, cofactor, kinds_in
from ..analysis.expressions import at, call, parts
from ..arithmetic.signs import Signed, multiply
from ..notes import Chore
from ..scope import Scope
from .identities import LOGARITHMS, equal, rewritten, tidied
from .pieces import bounds, is_concrete, is_unknown, resolved
from .rational import scaled_zero
from .reasoning import (
    at_least,
    by_axiom,
    evaluate,
    exists,
    generalise,
    has,
    holds,
    moving_parts,
    put_in,
    same,
    signed,
    weak_sign,
)

TOTALS = ("integral", "series")
MAX_CHOICES = 4  # of bounds for the unknown parts of one term

_INSTANTIATED: Chore[Term] = Chore()


def canonical_total(term: Term) -> Term:
    return polynomial(term).term


def existing(scope: Scope, kind: str) -> list[Term]:
    """The integrals or series that are stated to exist."""
    kinds = kind, KINDS[kind].exists
    tests = (part for fact in scope.facts() for part in closed_parts(fact) if part.op in kinds)
    return [
        total for total in dict.fromkeys(node(kind, *t.args) for t in tests) if scope.knows(exists(total))
    ]


def weighted(*parts: tuple[int, Poly]) -> list[tuple[Poly, Poly]]:
    return [(Poly.constant(weight), part) for weight, part in parts if part.terms]


class Inside:
    """An arbitrary place `x` in the range of a total, where `here` holds what is known."""

    def __init__(self, scope: Scope, total: Term) -> None:
        arbitrary = scope.arbitrary(total.args[0])
        assert arbitrary.variable is not None
        self.scope, self.x, self.total = scope, arbitrary.variable, total
        self.body = self.term_of(total)
        self.here = arbitrary.assuming(normal(region(self.written(self.body), True)))
        if not is_concrete(self.body, self.x) and _INSTANTIATED.first_time(self.here, self.x):
            self._instantiate()

    def _instantiate(self) -> None:
        """What is stated of all places is wanted at this one, however many others are in sight.

        At the start of the range it shows what bounds imply of themselves, such as M ≥ 0 from |f| ≤ M.
        """
        start = self.total.args[1] if self.total.args[1].type == NUMBER else ZERO
        for fact in conjuncts(self.scope.chain[-1].given):
            if fact.op == "forall" and "apply" in kinds_in(fact):
                for scope, place in ((self.here, self.x), (self.scope, start)):
                    if has_sort(place, fact.args[0]):
                        scope.offer(scope.derive(Instance(fact, place)))

    def term_of(self, total: Term) -> Poly:
        return put_in(decode(total.args[-1]), total.args[0], Poly.atom(self.x))

    def written(self, poly: Poly) -> Term:
        """The total of another term over this range, with x for its variable."""
        return node(self.total.op, self.x, *self.total.args[1:-1], poly.term)

    def of(self, poly: Poly) -> Term:
        return canonical_total(self.written(poly))

    def plainer(self) -> Poly:
        """Its term with the pieces that apply, with logarithms expanded, and with factors cancelled."""
        poly = resolved(self.here, self.body, self.x)
        if any(atom.op == "log" and self.x in atom.free for atom in parts(poly.term)):
            poly = rewritten(self.here, poly, LOGARITHMS)
        is_new = moving_parts(cancelled(poly), self.x).keys() != moving_parts(poly, self.x).keys()
        return cancelled(poly) if is_new and poly.term is self.body.term else poly

    def everywhere(self, claim: Term) -> bool:
        """Tell the outer scope of a formula that is known here."""
        return generalise(self.here, self.x, throughout(self.written(self.body), claim), claim)

    def combine(self, poly: Poly, parts: Sequence[tuple[Poly, Poly]]) -> Poly | None:
        """The total of a term that is a weighted sum of others, whose totals are known to exist."""
        pointwise = Poly.total(weight * part for weight, part in parts)
        if not (equal(self.here, poly, pointwise) and self.everywhere(same(poly, pointwise))):
            return None
        value = Poly.total(weight * Poly.atom(self.of(part)) for weight, part in parts)
        args = (term for weight, part in parts for term in (weight.term, self.of(part)))
        return (
            value
            if by_axiom(self.scope, has(self.of(poly), value), "total_linearity", self.of(poly), *args)
            else None
        )

    def from_parts(
        self, parts: Sequence[tuple[Poly, Poly]], known: Mapping[Term, Poly] | None = None
    ) -> Poly | None:
        """The value of this total, from those of the parts."""
        values = []
        for _, part in parts:
            if (value := (known or {}).get(self.of(part)) or evaluate(self.scope, self.of(part))) is None:
                return None
            values.append(value)
        if (combined := self.combine(self.body, parts)) is None:
            return None
        facts = [same(Poly.atom(self.total), combined)]
        for (weight, part), value in zip(parts, values, strict=True):
            if (gap := Poly.atom(self.of(part)) - value).terms:
                facts.append(scaled_zero(self.scope, gap, weight))
        return self.settle(Poly.total(w * value for (w, _), value in zip(parts, values, strict=True)), *facts)

    def by_linearity(self) -> Poly | None:
        parts = [
            (weight, Poly.monomial(moving)) for moving, weight in moving_parts(self.body, self.x).items()
        ]
        is_plain = len(parts) == 1 and parts[0][0].term is UNIT.term
        return None if is_plain else self.from_parts(parts)

    def settle(self, value: Poly, *facts: Term) -> Poly | None:
        """The value that the facts give this total, in a short form."""
        short = tidied(self.scope, value)
        is_known = self.scope.follows(has(self.total, short), exists(self.total), same(value, short), *facts)
        return short if self.scope.knows(exists(self.total)) and is_known else None

    def has_sign(self, poly: Poly, op: str = "ge") -> bool:
        """Make known the sign of the total of a term, whose own sign is known here."""
        fact = literal(op, Poly.atom(self.of(poly)))
        if not self.everywhere(literal(op, poly)):
            return False
        if op == "gt" and not holds(
            self.scope, normal(node("exists", self.x, region(self.written(poly), True)))
        ):
            return False
        return by_axiom(self.scope, fact, "total_sign", self.of(poly))

    def keeps_sign(self, effort: int | None = None) -> bool:
        direction = weak_sign(self.here, self.body, effort)
        return bool(direction) and self.everywhere(at_least(signed(self.body, direction)))

    def dominated(self, small: Poly, large: Poly, *facts: Term) -> bool:
        """If the total of the larger term exists, so does the other. The facts compare their sizes."""
        claim = at_least(call("abs", large), call("abs", small))
        sizes = (self.here.axiom("abs.cases", poly.term) for poly in (small, large))
        if not (
            (self.here.follows(claim, *sizes, *facts) or holds(self.here, claim)) and self.everywhere(claim)
        ):
            return False
        if self.total.op == "integral" and not holds(
            self.scope, normal(measurability(small.term, frozenset({self.x})))
        ):
            return False
        return by_axiom(self.scope, exists(self.of(small)), "dominated", self.of(small), self.of(large))

    def bounded_atoms(self, poly: Poly) -> list[Term]:
        return [
            a
            for a in poly.atoms
            if self.x in a.free and (is_unknown(a) or a.op in ("sin", "cos", "floor", "indicator", "abs"))
        ]

    def _times(self, weight: Poly, direction: int, gap: Poly) -> Term:
        return multiply(self.here, [Signed("ge", signed(weight, direction)), Signed("ge", gap)]).fact

    def envelopes(self, poly: Poly) -> Iterator[tuple[Poly, Poly, tuple[Term, ...]]]:
        """Two terms between which a product lies, with bounds for one of its factors, and why."""
        for atom in self.bounded_atoms(poly):
            weight, own = cofactor(poly, ((atom, 1),)), Poly.atom(atom)
            if len(weight.terms) == len(poly.terms) and (direction := weak_sign(self.here, weight)):
                for low, high in islice(product(*(bounds(self.here, atom, d) for d in (1, -1))), MAX_CHOICES):
                    facts = (
                        self._times(weight, direction, own - low),
                        self._times(weight, direction, high - own),
                    )
                    yield weight * low, weight * high, facts

    def lower_bounds(self, poly: Poly) -> Iterator[Poly]:
        """Terms that are known to be no larger, with bounds in place of the unknown factors."""
        for atom in self.bounded_atoms(poly):
            weight = cofactor(poly, ((atom, 1),))
            if direction := weak_sign(self.here, weight):
                for bound in bounds(self.here, atom, direction)[:MAX_CHOICES]:
                    gap = signed(Poly.atom(atom) - bound, direction)
                    fact, smaller = (
                        self._times(weight, direction, gap),
                        poly - weight * (Poly.atom(atom) - bound),
                    )
                    if self.here.follows(at_least(poly, smaller), fact):
                        yield smaller

    def simpler_terms(self) -> Iterator[Poly]:
        """Terms that may bound this one: with one term of a denominator left, or one factor as at an end."""
        ends = [decode(end) for end in self.total.args[1:-1] if end.type == NUMBER]
        moving = [a for a in self.body.atoms if self.x in a.free and a is not self.x and not is_unknown(a)]
        for atom in sorted(moving, key=lambda a: (a.op != "inv", -a.size)):
            terms = moving_parts(decode(atom.args[0]), self.x) if atom.op == "inv" else {}
            values = [call("inv", Poly.monomial(m) * c) for m, c in terms.items() if len(terms) > 1]
            values += [put_in(Poly.atom(atom), self.x, end) for end in ends if len(moving) > 1]
            yield from (cancelled(at(self.body, atom, value)) for value in values)

    def by_simpler_term(self) -> bool:
        """Show that the total exists, since that of a simpler and larger term does."""
        for large in islice(self.simpler_terms(), MAX_CHOICES):
            facts = at_least(self.body), at_least(large, self.body)
            is_above = all(map(self.here.plausible, facts)) and all(holds(self.here, fact) for fact in facts)
            if is_above and evaluate(self.scope, self.of(large)) and self.dominated(self.body, large, *facts):
                return True
        return False

    def by_majorant(self) -> bool:
        """Show that the total exists, by bounds on a factor or by a total that is stated to exist."""
        for low, high, facts in self.envelopes(self.body):
            if all(evaluate(self.scope, self.of(end)) for end in (low, high) if end.terms):
                width, excess = high - low, self.body - low
                is_finite = self.combine(width, weighted((1, high), (-1, low))) and self.dominated(
                    excess, width, *facts
                )
                if is_finite and self.combine(self.body, weighted((1, excess), (1, low))):
                    return True
        others = [
            self.term_of(t)
            for t in existing(self.scope, self.total.op)
            if t.args[1:-1] == self.total.args[1:-1]
        ]
        if any(self.dominated(self.body, other) for other in others):
            return True
        sizes = [
            (signed(UNIT, d), other)
            for other in others
            if len(others) > 1 and (d := weak_sign(self.here, other))
        ]
        large = Poly.total(weight * other for weight, other in sizes)
        both = [at_least(large, signed(self.body, direction)) for direction in (1, -1)]
        is_below = len(sizes) > 1 and all(self.here.prove(half, 2) for half in both)
        return is_below and self.combine(large, sizes) is not None and self.dominated(self.body, large, *both)

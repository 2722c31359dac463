"""Finds a limit by the form of its term."""

from __future__ import annotations

from contextlib import suppress

from ...errors import Rejected
from ...kernel.axioms.limits import ASYMPTOTES, difference_quotient_of
from ...kernel.axioms.series import limit_of_sequence
from ...kernel.calculus import regular
from ...kernel.logic import literal
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.kinds import KINDS
from ...terms.kinds.row import NUMBER
from ...terms.term import FALSE, INFINITY, ONE, ZERO, Term, make, node, substitute
from ..algebra import cancelled, kinds_in, replace
from ..analysis.expressions import call, linear_in, parts
from ..arithmetic.signs import Signed, multiply, quickly
from ..notes import Note
from ..scope import Scope
from .approach import growth, hole, infinite
from .identities import PLAIN, rewritten
from .pieces import border, bounds, is_concrete, is_unknown, pieces, resolved
from .races import Races
from .rational import lowest, scaled_zero
from .reasoning import (
    NOTHING,
    by_axiom,
    exists,
    has,
    holds,
    moving_parts,
    positive,
    put_in,
    same,
    signed,
)
from .totals import Inside

_FINDERS: Note[dict[tuple[Term, Term], Finder]] = Note(dict)


def towards(scope: Scope, target: Term, side: Term) -> Finder:
    finders, key = _FINDERS.of(scope), (target, side)
    if key not in finders:
        finders[key] = Finder(scope, target, side)
    return finders[key]


class Finder(Races):
    def _find(self, poly: Poly) -> Term | None:
        if not self._moves(poly):
            return self.law(poly, [])
        if poly.term is self.x:
            return self.conclude(poly, self.way.target, "limit_of_variable", self.limit(poly))
        for way in (
            self._by_continuity,
            self._simplified,
            self._as_sequence,
            self._by_slopes,
            self._as_fraction,
            self._by_parts,
            self._by_bounds,
        ):
            with suppress(Rejected):  # the kernel has no rule for one of its functions
                if (found := way(poly)) is not None:
                    return found
        is_stated = not is_concrete(poly, self.x) and self.scope.knows(exists(self.limit(poly)))
        return polynomial(self.limit(poly)).term if is_stated else None

    def _is_elementary(self, poly: Poly) -> bool:
        """Arbitrary functions apart. To ask whether any other binder is continuous would lead back here."""
        return all(is_unknown(a) or not KINDS[a.op].opaque for a in parts(poly.term) if self.x in a.free)

    def _by_continuity(self, poly: Poly) -> Term | None:
        x, target = Poly.atom(self.x), self.way.target
        with suppress(Rejected):
            if (
                target.type == NUMBER
                and self._is_elementary(poly)
                and normal(substitute(regular(poly, self.x)[0], {self.x: target})) is not FALSE
            ):
                return (
                    None if self.value(x) is None else self.law(put_in(poly, self.x, hole(0)), [(x, target)])
                )
        return None

    def _as_sequence(self, poly: Poly) -> Term | None:
        """Where x is seen only through its floor, try the same term over all reals."""
        floor = call("floor", Poly.atom(self.x))
        context = replace(poly.term, floor.term, hole(0).term)
        if self.way.target is not INFINITY or self.x in context.free or poly.term is floor.term:
            return None
        if any(a.op == "sum" and hole(0).term in a.free for a in parts(context)):
            return None
        smooth = put_in(polynomial(context), hole(0).term, Poly.atom(self.x))
        if (value := self.value(smooth)) is None or self.value(floor) is None:
            return None
        return self.conclude(poly, value, "limit_composition", self.limit(floor), self.limit(smooth), value)

    def _simplified(self, poly: Poly) -> Term | None:
        for atom in pieces(poly, self.x):
            self.sign(resolved(self.here, border(atom), None))
        for atom in (a for a in parts(poly.term) if a.op == "integral" and self.x in a.free):
            if atom.args[1].type == atom.args[2].type == NUMBER:
                self.sign(decode(atom.args[2]) - decode(atom.args[1]))
        simpler = resolved(self.here, poly, None)
        if any(a.op in ("sin", "cos") and "floor" in kinds_in(a) for a in parts(simpler.term)):
            simpler = rewritten(self.here, simpler, PLAIN) if simpler.term is poly.term else simpler
        simpler = cancelled(poly) if simpler.term is poly.term else simpler
        return None if simpler.term is poly.term else self._like(poly, simpler)

    def _by_slopes(self, poly: Poly) -> Term | None:
        """Write f(u) as f(a) and u - a times a difference quotient, where u tends to a."""
        weights = {
            a: line[1]
            for a in poly.atoms
            if a.op == "apply" and self.x in a.free and (line := linear_in(poly, a))
        }
        if not any(self.x in a.free and a.op == "inv" for weight in weights.values() for a in weight.atoms):
            return None
        rest, products = poly, []
        for atom, weight in weights.items():
            inner, y = decode(atom.args[1]), hole(0).term
            if len(atom.args) != 2 or (point := self.value(inner)) is None or growth(point):
                return None
            derivative = node("derivative", y, point, node("apply", atom.args[0], y))
            outer, gap, slope = (
                difference_quotient_of(derivative),
                inner - decode(point),
                polynomial(derivative),
            )
            if not (
                holds(self.scope, exists(derivative))
                and self.nonzero(gap)
                and self.eventually(literal("ne", gap))
            ):
                return None
            quotient = polynomial(substitute(outer.args[3], {y: inner.term}))
            by_axiom(self.scope, has(outer, slope), "difference_quotient", derivative)
            if (
                self.conclude(quotient, slope.term, "limit_composition", self.limit(inner), outer, slope.term)
                is None
            ):
                return None
            products.append((lowest(weight * gap), quotient, slope.term))
            rest -= weight * (Poly.atom(atom) - polynomial(node("apply", atom.args[0], point)))
        products.append((lowest(rest), UNIT, ONE))
        known = []
        for factor, quotient, end in products:
            if (value := self.value(factor)) is None or growth(value) or self.value(UNIT) is None:
                return None
            known += [(factor, value), (quotient, end)]
        value = self.law(Poly.total(hole(2 * n) * hole(2 * n + 1) for n in range(len(products))), known)
        return None if value is None else self._like(poly, Poly.total(a * b for a, b, _ in products), value)

    def _by_parts(self, poly: Poly) -> Term | None:
        groups = moving_parts(poly, self.x)
        if len(groups) > 1:
            return self._of_sum(poly, groups)
        ((monomial, coefficient),) = groups.items()
        if quickly(self.scope, same(coefficient)):
            scaled_zero(self.here, coefficient, Poly.monomial(monomial))
            return self._like(poly, NOTHING)
        if coefficient.term is not UNIT.term:
            return self._of_product(coefficient, Poly.monomial(monomial))
        return self._of_atom(poly.term) if poly.term is monomial[0][0] else self._of_monomial(monomial)

    def _of_atom(self, atom: Term) -> Term | None:
        own = Poly.atom(atom)
        if atom.op == "sum":
            return self._of_partial_sums(atom)
        if atom.op == "floor":
            return self._of_floor(atom)
        positions = [n for n, arg in enumerate(atom.args) if self.x in arg.free]
        if (
            atom.op == "indicator"
            or not self._is_elementary(own)
            or any(atom.args[n].type != NUMBER for n in positions)
        ):
            return None
        values = [self.value(decode(atom.args[n])) for n in positions]
        inner, end = decode(atom.args[positions[0]]), values[0]
        if atom.op == "inv" and end is not None and growth(end):
            return self.negated(signed(own, growth(end)), ZERO, growth(end))[1]
        if atom.op == "inv" and end is ZERO:
            direction = self.sign(inner) and self.sign(own)
            self.negated(inner, ZERO, direction)
            return infinite(direction) if direction and self.eventually(positive(own, direction)) else None
        if end is not None and (atom.op, end) in ASYMPTOTES:
            if end is ZERO and not (self.sign(inner) > 0 and self.eventually(positive(inner))):
                return None
            value = ASYMPTOTES[atom.op, end]
            return self.conclude(
                own, value if growth(value) else polynomial(value).term, "asymptote", self.limit(own), end
            )
        finite = [
            (decode(atom.args[n]), v)
            for n, v in zip(positions, values, strict=True)
            if v is not None and not growth(v)
        ]
        if len(finite) == len(positions):
            self.prepare(own)
            args = (
                hole(positions.index(n)).term if n in positions else arg for n, arg in enumerate(atom.args)
            )
            if (found := self.law(polynomial(make(atom.op, tuple(args))), finite)) is not None:
                return found
        if atom.op == "pow" and self.sign(base := decode(atom.args[0])) > 0:
            return self._like(own, call("exp", decode(atom.args[1]) * call("log", base)))
        return None

    def _of_floor(self, atom: Term) -> Term | None:
        inner = decode(atom.args[0])
        if (end := self.value(inner)) is None or growth(end):
            return None
        nearest = call("floor", decode(end))
        if not (direction := self.sign(inner - nearest)):
            return None
        value = nearest if direction > 0 else nearest - UNIT
        facts = [
            positive(inner - nearest, direction),
            positive(inner - value),
            positive(value + UNIT - inner),
        ]
        if self.sign(inner - value) > 0 and self.sign(value + UNIT - inner) > 0:
            self.here.follows(
                same(Poly.atom(atom), value), self.here.axiom("floor.bounds", inner.term), *facts
            )
        return self._like(Poly.atom(atom), value)

    def _of_partial_sums(self, atom: Term) -> Term | None:
        """They tend to the series, which the prover for the outer scope then has to find."""
        k, start, high, _, body = atom.args
        if self.x in start.free | body.free or self.value(decode(high)) is not INFINITY:
            return None
        series = node("series", k, start, body)
        if not holds(self.scope, exists(series)):
            return None
        value, inside = polynomial(series).term, Inside(self.scope, polynomial(series).term)
        head, longer = (
            node("sum", k, start, end, *atom.args[3:]) for end in (inside.x, node("add", inside.x, ONE))
        )
        step, sums = (
            same(polynomial(longer) - polynomial(head), inside.body),
            limit_of_sequence(head, inside.x),
        )
        if not (
            by_axiom(inside.here, step, "last_term", longer)
            and inside.everywhere(step)
            and by_axiom(
                self.scope, has(sums, decode(value)), "telescoping", inside.written(inside.body), head
            )
        ):
            return None
        return self.conclude(
            Poly.atom(atom), value, "limit_composition", self.limit(decode(high)), sums, value
        )

    def _by_bounds(self, poly: Poly) -> Term | None:
        """Squeeze an atom that has no limit of its own, or none that is known."""
        for atom in poly.atoms:
            line = linear_in(poly, atom)
            if (
                line is None
                or self.x not in atom.free
                or (atom.op != "floor" and self.value(Poly.atom(atom)) is not None)
            ):
                continue
            rest, weight = line
            self.pass_thresholds()
            lows, highs = (bounds(self.here, atom, direction) for direction in (1, -1))
            for low, high in ((low, high) for low in lows for high in highs):
                first, second = rest + weight * low, rest + weight * high
                if (value := self.value(first)) is not None and self.value(second) is value:
                    gaps = [Signed("ge", Poly.atom(atom) - low), Signed("ge", high - Poly.atom(atom))]
                    return self.squeezed(poly, first, second, value, *self._either_way(weight, gaps))
        return None

    def _either_way(self, weight: Poly, gaps: list[Signed]) -> list[Term]:
        """The signs of the gaps times the weight, for either sign of the weight."""
        facts = []
        for factor in (Signed("ge", weight), Signed("ge", -weight)):
            if factor.fact is not FALSE:
                case = self.here.assuming(factor.fact)
                facts += [case.discharge(multiply(case, [factor, gap]).fact) for gap in gaps]
        return facts

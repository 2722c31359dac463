"""Finds limits: by continuity, by the term that outgrows the others, by logarithms, by l'Hôpital's rule."""

from __future__ import annotations

from contextlib import suppress

from ...errors import Rejected
from ...kernel.axioms.limits import ASYMPTOTES, difference_quotient_of, differentiated
from ...kernel.axioms.series import limit_of_sequence
from ...kernel.calculus import regular
from ...kernel.logic import literal
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Monomial, Poly, decode
from ...terms.kinds import KINDS
from ...terms.kinds.row import NUMBER
from ...terms.term import FALSE, INFINITY, ONE, ZERO, Term, conjunction, make, node, substitute
from ..algebra import cancelled, factors, kinds_in, literals, replace
from ..analysis.expressions import call, fraction, linear_in, parts
from ..arithmetic.signs import Signed, multiply, quickly
from ..notes import Note
from ..scope import Scope
from ..sums.sums import INDEX
from .approach import Approach, growth, hole, infinite
from .identities import PLAIN, equal, rewritten
from .pieces import border, bounds, is_concrete, is_unknown, pieces, resolved
from .powers import logarithm
from .rational import lowest, scaled_zero
from .reasoning import (
    ATTEMPT,
    NOTHING,
    by_axiom,
    decided_sign,
    exists,
    has,
    holds,
    moving_parts,
    nonzero,
    positive,
    put_in,
    same,
    sign,
    signed,
)

MAX_DEPTH = 24
MAX_ORDER = 4  # to which a term may vanish, for its sign to be found
MAX_RULES = 6  # uses of l'Hôpital's rule, one inside another

_FINDERS: Note[dict[tuple[Term, Term], Finder]] = Note(dict)


def towards(scope: Scope, target: Term, side: Term) -> Finder:
    finders, key = _FINDERS.of(scope), (target, side)
    if key not in finders:
        finders[key] = Finder(scope, target, side)
    return finders[key]


class Finder(Approach):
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

    def _is_elementary(self, poly: Poly) -> bool:
        """Arbitrary functions apart. To ask whether any other binder is continuous would lead back here."""
        return all(is_unknown(a) or not KINDS[a.op].opaque for a in parts(poly.term) if self.x in a.free)

    # Signs in the end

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

    # The ways to a limit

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

    def _as_fraction(self, poly: Poly) -> Term | None:
        """Near a finite target, the terms of a sum may each have a pole."""
        if self.way.target.type != NUMBER or not any(a.op == "inv" and self.x in a.free for a in poly.atoms):
            return None
        top, bottom = fraction(poly.term)
        if not self._moves(bottom):
            return self._like(poly, top * call("inv", bottom))
        if (below := self.value(bottom)) is None or growth(below) or (above := self.value(top)) is None:
            return None
        if below is not ZERO and not growth(above):
            value = self.law(hole(0) * call("inv", hole(1)), [(top, above), (bottom, below)])
        else:
            value = self._lhopital(top, bottom) if above is ZERO else None
        return None if value is None else self._like(poly, top * call("inv", bottom), value)

    def _lhopital(self, top: Poly, bottom: Poly) -> Term | None:
        """Both vanish, or the bottom tends to ∞."""
        (rise, smooth_top), (run, smooth_bottom) = (differentiated(p.term, self.x) for p in (top, bottom))
        if self._rules >= MAX_RULES or not self.nonzero(decode(run)):
            return None
        quotient = decode(rise) * call("inv", decode(run))
        self._rules += 1
        try:
            value = self._like(quotient, lowest(quotient))
        finally:
            self._rules -= 1
        self.prepare(top + bottom)
        fine = normal(conjunction([smooth_top, smooth_bottom, node("ne", run, ZERO)]))
        if value is None or not (holds(self.here, fine) and self.eventually(fine)):
            return None
        return self.conclude(
            top * call("inv", bottom), value, "lhopital", self.limit(top), bottom.term, value
        )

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

    def _of_product(self, first: Poly, second: Poly) -> Term | None:
        if (a := self.value(first)) is None or (b := self.value(second)) is None:
            return None
        return self.times((first, a), (second, b))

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
        value, sums = (
            polynomial(series).term,
            limit_of_sequence(node("sum", k, start, INDEX, *atom.args[3:]), INDEX),
        )
        if not by_axiom(self.scope, has(sums, decode(value)), "partial_sums", series):
            return None
        return self.conclude(
            Poly.atom(atom), value, "limit_composition", self.limit(decode(high)), sums, value
        )

    def _of_monomial(self, monomial: Monomial) -> Term | None:
        poly = Poly.monomial(monomial)
        growing = Poly.monomial(
            f for f in monomial if (f[0].args[0] if f[0].op == "inv" else f[0]).op == "exp"
        )
        if len(growing.atoms) > 1 and (log := logarithm(self.here, growing.term)) is not None:
            return self._like(poly, cancelled(poly * call("inv", growing)) * call("exp", log))
        for atom in (
            a
            for a, _ in monomial
            if a.op == "log" and "exp" in kinds_in(a) and self.way.target.type != NUMBER
        ):
            if (leading := self._by_leading_term(atom)) is not None:
                return self._like(poly, cancelled(polynomial(replace(poly.term, atom, leading.term))))
        values = [self.value(Poly.atom(atom)) for atom, _ in monomial]
        known = [value for value in values if value is not None]
        if len(known) < len(values):
            return None
        if not any(map(growth, known)):
            context = Poly.product(hole(n) ** power for n, (_, power) in enumerate(monomial))
            return self.law(context, [(Poly.atom(a), v) for (a, _), v in zip(monomial, known, strict=True)])
        small = Poly.monomial(f for f, value in zip(monomial, known, strict=True) if value is ZERO)
        large = Poly.monomial(f for f, value in zip(monomial, known, strict=True) if growth(value))
        steady = Poly.monomial(f for f, value in zip(monomial, known, strict=True) if _is_steady(value))
        if not steady.is_constant:
            return self._of_product(steady, small * large)
        if small.is_constant:
            (atom, power), *others = monomial
            return self._of_product(
                Poly.atom(atom), Poly.monomial([(atom, power - 1)] * (power > 1) + others)
            )
        for atom, _ in monomial:
            if (leading := self._by_leading_term(atom)) is not None:
                return self._like(poly, cancelled(polynomial(replace(poly.term, atom, leading.term))))
        is_power = any(
            (atom.args[0] if atom.op == "inv" else atom).op in ("exp", "pow") for atom in poly.atoms
        )
        if is_power and (direction := self.sign(poly)):
            log = logarithm(self.here, signed(poly, direction).term)
            if (
                log is not None
                and (found := self._like(poly, signed(call("exp", log), direction))) is not None
            ):
                return found
        return self._indeterminate(small, large)

    def _indeterminate(self, small: Poly, large: Poly) -> Term | None:
        """Of a product of a term that vanishes and one that grows. The simpler goes below the line."""
        for top, other in sorted([(small, large), (large, small)], key=lambda pair: _difficulty(pair[1])):
            bottom = call("inv", other)
            if (end := self.value(bottom)) is None or self.value(top) is None:
                continue
            turn = -1 if growth(end) < 0 else 1
            if (value := self._lhopital(signed(top, turn), signed(bottom, turn))) is not None:
                return self._like(small * large, top * call("inv", bottom), value)
        return None

    def _dominant(self, poly: Poly) -> Poly | None:
        """A product of atoms in it that none of its terms outgrows."""
        best, *others = (Poly.monomial(monomial) for monomial in moving_parts(poly, self.x))
        for other in others:
            if (value := self.value(cancelled(other * call("inv", best)))) is None:
                return None
            best = other if growth(value) else best
        return Poly.monomial(f for f in best.ordered[0][0] if not _is_steady(self.value(Poly.atom(f[0]))))

    def _by_leading_term(self, atom: Term) -> Poly | None:
        """A function of a sum, as that of its leading term and that of a factor that settles."""
        if atom.op == "inv" and atom.args[0].op in ("log", "pow"):
            inner = self._by_leading_term(atom.args[0])
            return None if inner is None else call("inv", inner)
        if (
            atom.op not in ("inv", "log", "pow")
            or len(moving_parts(total := decode(atom.args[0]), self.x)) < 2
        ):
            return None
        if _is_steady(self.value(total)) or (lead := self._dominant(total)) is None:
            return None
        lead = signed(lead, self.sign(lead) or 1)
        rest = cancelled(total * call("inv", lead))
        if (value := self.value(rest)) is None or value is ZERO or not self._moves(lead):
            return None
        first, second = (call(atom.op, part, *map(decode, atom.args[1:])) for part in (lead, rest))
        return first + second if atom.op == "log" else first * second

    def _of_sum(self, poly: Poly, groups: dict[Monomial, Poly]) -> Term | None:
        terms = [Poly.monomial(monomial) * coefficient for monomial, coefficient in groups.items()]
        found = [(term, value) for term in terms if (value := self.value(term)) is not None]
        if len(found) == len(terms):
            finite = [pair for pair in found if not growth(pair[1])]
            if len(finite) == len(found):
                return self.law(Poly.total(map(hole, range(len(found)))), found)
            if len({value for _, value in found if growth(value)}) == 1:
                large = next(pair for pair in found if growth(pair[1]))
                rest = self.value(poly - large[0])
                return None if rest is None else self.plus(large, (poly - large[0], rest))
            if finite:
                steady = Poly.total(term for term, _ in finite)
                first, second = self.value(steady), self.value(poly - steady)
                if first is not None and second is not None:
                    return self.plus((steady, first), (poly - steady, second))
            for atom in poly.atoms:
                if self.x in atom.free and (leading := self._by_leading_term(atom)) is not None:
                    return self._like(poly, cancelled(polynomial(replace(poly.term, atom, leading.term))))
        if (
            (lead := self._dominant(poly)) is None
            or not self._moves(lead)
            or (end := self.value(lead)) is None
        ):
            return None
        rest_terms = cancelled(poly * call("inv", lead))
        if (value := self.value(rest_terms)) is None:
            return None
        is_open = value is ZERO and growth(end)
        value = (
            self._indeterminate(rest_terms, lead) if is_open else self.times((rest_terms, value), (lead, end))
        )
        return None if value is None else self._like(poly, rest_terms * lead, value)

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


def _is_steady(value: Term | None) -> bool:
    return value is not None and value is not ZERO and not growth(value)


def _difficulty(poly: Poly) -> int:
    return len(poly.terms) + sum(atom.size for atom in parts(poly.term) if atom.args and atom.op != "inv")

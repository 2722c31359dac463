"""Limits of sums and products whose parts pull against each other."""

from __future__ import annotations

from ...kernel.axioms.limits import differentiated
from ...kernel.normal import normal, polynomial
from ...kernel.poly import Monomial, Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import ZERO, Term, conjunction, node
from ..algebra import cancelled, kinds_in, replace
from ..analysis.expressions import call, fraction, parts
from .approach import growth, hole
from .eventual import Eventual
from .powers import logarithm
from .rational import lowest
from .reasoning import (
    holds,
    moving_parts,
    signed,
)

MAX_RULES = 6  # uses of l'Hôpital's rule, one inside another


def _is_steady(value: Term | None) -> bool:
    return value is not None and value is not ZERO and not growth(value)


def _difficulty(poly: Poly) -> int:
    return len(poly.terms) + sum(atom.size for atom in parts(poly.term) if atom.args and atom.op != "inv")


class Races(Eventual):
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

    def _of_product(self, first: Poly, second: Poly) -> Term | None:
        if (a := self.value(first)) is None or (b := self.value(second)) is None:
            return None
        return self.times((first, a), (second, b))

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

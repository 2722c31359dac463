"""Writes powers, exponentials and logarithms by a few that no law relates, and proves that it may."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from flint import fmpq

from ...kernel.poly import UNIT, Poly, decode, is_integer
from ...terms.term import Term, node
from ..algebra import cancelled, factors, from_flint, to_flint
from ..analysis.expressions import call, fraction, power
from ..arithmetic.equations import HOLE
from ..arithmetic.logarithms import monotone
from ..arithmetic.signs import Signed, multiply
from ..scope import Scope
from .rational import lowest, ratio, scaled_zero, vanishes
from .reasoning import at_least, by_axiom, holds, remembered, same, sign, signed, weak_sign

MAX_MULTIPLE = 12  # of an exponent that is written as a power of another
MAX_FACTORED_BITS = 60


def _positive_factors(scope: Scope, poly: Poly) -> list[Poly]:
    """Factors of a positive polynomial. Those whose signs are not known stay together."""
    constant, parts = factors(poly.term)
    found, rest = [], UNIT
    for part, count in parts:
        if direction := sign(scope, part):
            found += [signed(part, direction)] * count
            constant *= direction**count
        else:
            rest *= part**count
    if not rest.is_constant:
        found.append(rest if constant > 0 else -rest)
    if (size := abs(constant)).height_bits() > MAX_FACTORED_BITS:
        return [*found, Poly.constant(size)]
    primes = [*((fmpq(p), n) for p, n in size.p.factor()), *((1 / fmpq(q), n) for q, n in size.q.factor())]
    return [*found, *(Poly.constant(prime) for prime, count in primes for _ in range(count))]


def _of_product(scope: Scope, parts: Sequence[Poly]) -> Poly | None:
    first, *others = parts
    total = logarithm(scope, first.term)
    for part in others:
        if total is None or (own := logarithm(scope, part.term)) is None:
            return None
        known = same(call("log", first), total), same(call("log", part), own)
        total += own
        if not by_axiom(
            scope, same(call("log", first * part), total), "log.product", first.term, part.term, using=known
        ):
            return None
        first = multiply(scope, [Signed("gt", first), Signed("gt", part)]).poly
    return total


@remembered
def logarithm(scope: Scope, term: Term) -> Poly | None:
    """The logarithm of a positive term, expanded as far as it goes, and made known to be that."""
    poly = decode(term)
    if sign(scope, poly) <= 0:
        return None
    log = call("log", poly)
    if term.op == "pow" and (inner := logarithm(scope, term.args[0])) is not None:
        base, exponent = map(decode, term.args)
        value, known = exponent * inner, (scaled_zero(scope, call("log", base) - inner, exponent),)
        return value if by_axiom(scope, same(log, value), "pow.log", *term.args, using=known) else None
    if "inv" in (term.op, (-poly).term.op) or (poly.is_constant and poly.offset.p == 1 != poly.offset):
        bottom = call("inv", poly)
        if (inner := logarithm(scope, bottom.term)) is None:
            return None
        known = (same(call("log", bottom), inner),)
        return -inner if by_axiom(scope, same(log, -inner), "log.inverse", bottom.term, using=known) else None
    if len(poly.terms) > 1 and any(atom.op == "inv" for atom in poly.atoms):
        top, bottom = fraction(term)
        direction = sign(scope, bottom)
        parts = [signed(top, direction), call("inv", signed(bottom, direction))]
        if not (direction and vanishes(scope, poly - (product := parts[0] * parts[1]))):
            return log
        _sign_of_numerator(scope, poly, parts[0], signed(bottom, direction))
        if (
            found := _of_product(scope, parts) if not bottom.is_constant else logarithm(scope, top.term)
        ) is None:
            return log
        args = HOLE, node("log", HOLE), term, product.term
        is_same = by_axiom(
            scope, same(log, found), "equals", *args, using=(same(call("log", product), found),)
        )
        return found if is_same else log
    parts = _positive_factors(scope, poly)
    return (_of_product(scope, parts) if len(parts) > 1 else None) or log


def _sign_of_numerator(scope: Scope, poly: Poly, top: Poly, bottom: Poly) -> None:
    product = multiply(scope, [Signed("gt", poly), Signed("gt", bottom)])
    if vanishes(scope, product.poly - top):
        scope.follows(Signed("gt", top).fact, product.fact, same(product.poly, top))


def _summands(exponent: Poly) -> dict[Term, fmpq]:
    """The exponent as a rational combination of terms that do not depend on how it is written."""
    found = Poly({})
    for logs, part in _by_logarithms(exponent):
        top, bottom = ratio(part.term)
        if len(bottom.terms) > 1:
            atoms = tuple(sorted({*top.atoms, *bottom.atoms}))
            whole, top = (from_flint(p, atoms) for p in divmod(to_flint(top, atoms), to_flint(bottom, atoms)))
            found += whole * logs
        found += top * call("inv", bottom) * logs
    return {Poly.monomial(monomial).term: c for monomial, c in cancelled(found).terms.items()}


def _by_logarithms(exponent: Poly) -> Iterator[tuple[Poly, Poly]]:
    groups: dict[Term, Poly] = {}
    for monomial, c in exponent.terms.items():
        logs = Poly.monomial(f for f in monomial if f[0].op == "log").term
        groups[logs] = groups.get(logs, Poly({})) + Poly.monomial(
            (f for f in monomial if f[0].op != "log"), c
        )
    return ((decode(logs), part) for logs, part in groups.items())


def _generated(summand: Term, c: fmpq, unit: fmpq) -> Poly:
    """exp(c·summand), by the one power that goes into all those in sight."""
    if summand.op == "log":
        base, degree, whole = decode(summand.args[0]), unit.q, c.floor()
        return power(base, fmpq(whole)) * power(base, 1 / fmpq(degree)) ** int(((c - whole) * degree).p)
    unit = unit if abs(c) <= MAX_MULTIPLE * unit else abs(c)
    return power(call("exp", decode(summand).scaled(unit)), c / unit)


def by_generators(scope: Scope, atom: Term, in_sight: Sequence[Term]) -> Poly | None:
    """A positive power or an exponential, as a product of such as no law relates."""
    own = logarithm(scope, atom)
    if own is None or (atom.op == "pow" and sign(scope, decode(atom.args[0])) <= 0):
        return None
    powers = (
        a for a in in_sight if a.op == "exp" or (a.op == "pow" and sign(scope, decode(a.args[0]), 0) > 0)
    )
    others = [_summands(log) for other in powers if (log := logarithm(scope, other)) is not None]
    value = UNIT
    for summand, c in _summands(own).items():
        unit = c
        for other in others:
            unit = unit.gcd(other.get(summand, fmpq(0)))
        value *= _generated(summand, c, abs(unit))
    if value.term is atom or (log := logarithm(scope, value.term)) is None or not vanishes(scope, own - log):
        return None
    old = Poly.atom(atom)
    facts = [Signed("gt", poly).fact for poly in (old, value)]
    facts += [same(own, log), same(call("log", old), own), same(call("log", value), log)]
    return value if scope.follows(same(old, value), *facts, *monotone(scope, old, value)) else None


def whole_power(scope: Scope, atom: Term, in_sight: Sequence[Term]) -> Poly | None:
    """One step towards simple bases and exponents, where the base may be 0 or negative."""
    base, exponent = map(decode, atom.args)
    parts = factors(base.term)[1]
    if not is_integer(exponent.term) or (
        sign(scope, base, 0) > 0 and all(sign(scope, p, 0) > 0 for p, _ in parts)
    ):
        return None
    if not base.terms or not holds(scope, at_least(exponent)):
        return None
    first = signed(parts[0][0], weak_sign(scope, parts[0][0]) or 1) if parts else -UNIT
    if (rest := lowest(base * call("inv", first))).term is not UNIT.term:
        value = call("pow", first, exponent) * call("pow", rest, exponent)
        args = first.term, rest.term, exponent.term
        return value if by_axiom(scope, same(Poly.atom(atom), value), "pow.product", *args) else None
    gaps = (exponent - decode(a.args[1]) for a in in_sight if a.op == "pow" and a.args[0] is atom.args[0])
    steps = [gap for gap in gaps if gap.is_constant and gap.offset > 0 and gap.offset.q == 1]
    steps += [Poly.constant(exponent.offset)] * (exponent.offset > 0)
    steps += [Poly.monomial(m) for m, c in exponent.ordered if m and c > 0 and exponent.offset == 0]
    for step in steps:
        rest = exponent - step
        if rest.terms and holds(scope, at_least(step)) and holds(scope, at_least(rest)):
            value = call("pow", base, step) * call("pow", base, rest)
            if by_axiom(scope, same(Poly.atom(atom), value), "pow.split", base.term, step.term, rest.term):
                return value
    return None

"""Recognises the series of the table, with any start, and with a polynomial in front."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from ...kernel.axioms import axiom
from ...kernel.axioms.series import MAX_DEGREE
from ...kernel.certificate import Axiom
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Monomial, Poly, decode, is_integer
from ...terms.term import TRUE, Term, num
from ...terms.text import template
from ..algebra import coefficients, factors
from ..analysis.expressions import call, power
from .primitives import in_powers, over, with_multipliers
from .reasoning import (
    NOTHING,
    by_axiom,
    has,
    holds,
    put_in,
    same,
)
from .tails import from_moved, series_in, shifted, tail
from .totals import Inside, canonical_total


def _geometric(kernel: Monomial, k: Term) -> tuple[Poly, Poly, Poly]:
    """A product as its geometric part at 0, that part's ratio, and the rest."""
    first, step, rest = UNIT, UNIT, UNIT
    for atom, count in kernel:
        own, times = (atom.args[0], -count) if atom.op == "inv" else (atom, count)
        line = in_powers(decode(own.args[-1]), k) if own.op in ("exp", "pow") else None
        if line is None or len(line) != 2 or any(k in base.free for base in own.args[:-1]):
            rest *= Poly.monomial([(atom, count)])
        else:
            start, rate = (power(call(own.op, *map(decode, own.args[:-1]), row), fmpq(times)) for row in line)
            first, step = first * start, step * rate
    return first, step, rest


def _taylor(function: str, x: Poly, degree: int = 0) -> Axiom:
    return Axiom("taylor_series", (template(function), x.term, num(degree)))


def _standards(multiplier: Poly, step: Poly, rest: Poly, k: Term) -> Iterator[tuple[Poly, Axiom]]:
    """Weights for series in the table."""
    own = Poly.atom(k)
    factorial = call("inv", call("gamma", own + UNIT)).term
    if rest.term in (UNIT.term, factorial) and len(coefficients(multiplier, k)) <= MAX_DEGREE:
        for degree in reversed(range(len(rows := coefficients(multiplier, k)))):
            weight = [*coefficients(multiplier, k), *[NOTHING] * len(rows)][degree]
            multiplier -= weight * Poly.product(own - Poly.constant(n) for n in range(degree))
            function = "exp(x)" if rest.term is factorial else "1/(1 - x)"
            yield from [(weight, _taylor(function, step, degree))] * bool(weight.terms)
    elif k not in multiplier.term.free:
        root = call("sqrt", step)
        constant, found = factors(step.term)
        if constant > 0 and all(count % 2 == 0 for _, count in found):
            root = call("sqrt", Poly.constant(constant)) * Poly.product(
                f ** (count // 2) for f, count in found
            )
        if rest.term is call("inv", own).term:
            yield multiplier, _taylor("-log(1 - x)", step)
        elif rest.term is (call("inv", own) ** 2).term and step.term is UNIT.term:
            yield multiplier, Axiom("basel_series", ())
        elif rest.term is call("inv", call("gamma", own + own + UNIT)).term:
            yield multiplier, _taylor("cosh(x)", root)
        elif rest.term is call("inv", call("gamma", own + own + UNIT + UNIT)).term:
            yield multiplier * call("inv", root), _taylor("sinh(x)", root)


def _offset(inside: Inside) -> Poly:
    """The shift after which the terms may be those of a series in the table."""
    for atom in (a for a in inside.body.atoms if a.op == "inv" and inside.x in a.free):
        is_gamma = atom.args[0].op == "gamma"
        line = in_powers(decode(atom.args[0].args[0] if is_gamma else atom.args[0]), inside.x)
        if line is not None and len(line) == 2 and line[1].is_constant:
            offset = -call("floor", over(line[0] - Poly.constant(int(is_gamma)), line[1]))
            return offset if is_integer(offset.term) else NOTHING
    return decode(inside.total.args[1])


def _from_table(inside: Inside, entry: Axiom) -> tuple[Term, Poly] | None:
    """A series of the table from this one's start on, with its value."""
    scope, rule = inside.scope, axiom(entry.name, entry.args)
    premise, claim = rule.args if rule.op == "implies" else (TRUE, rule)
    written, value = claim.args[1].args
    standard, closed, start = canonical_total(written), polynomial(value), decode(inside.total.args[1])
    if not (
        holds(scope, normal(premise)) and by_axiom(scope, has(standard, closed), entry.name, *entry.args)
    ):
        return None
    if (parts := tail(scope, standard, start)) is None:
        return None
    own = series_in(parts)
    closed_tail = closed - parts + Poly.atom(own)
    facts = has(standard, closed), same(Poly.atom(standard), parts)
    return (own, closed_tail) if scope.follows(same(Poly.atom(own), closed_tail), *facts) else None


def table_parts(poly: Poly, k: Term) -> list[tuple[Poly, Axiom]]:
    found = []
    for kernel, multiplier in with_multipliers(poly, k).items():
        first, step, rest = _geometric(kernel, k)
        if not (own := list(_standards(multiplier * first, step, rest, k))):
            return []
        found += own
    return found


def as_power_series(inside: Inside) -> Poly | None:
    k, offset = inside.x, _offset(inside)
    if not (standards := table_parts(put_in(inside.body, k, Poly.atom(k) + offset), k)):
        return None
    if offset.terms:
        return from_moved(inside, shifted(inside.scope, inside.total, offset))
    weighted, values = [], {}
    for weight, entry in standards:
        if (found := _from_table(inside, entry)) is None:
            return None
        values[found[0]] = found[1]
        weighted.append((weight, inside.term_of(found[0])))
    return inside.from_parts(weighted, values)

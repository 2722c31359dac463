"""Suggests antiderivatives. Nothing here is proved: the kernel differentiates what it is given."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from flint import fmpq

from ...errors import Rejected
from ...kernel.calculus import slope
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Monomial, Poly, decode
from ...terms.term import PI, Term, var
from ..algebra import coefficients, factors, replace, root_degree
from ..analysis.expressions import at, call, parts
from .rational import lowest, ratio
from .reasoning import NOTHING, moving_parts, put_in

MAX_DEPTH = 5  # of substitutions and integrations by parts
TWO = Poly.constant(2)


def over(top: Poly, bottom: Poly) -> Poly:
    return lowest(top * call("inv", bottom))


def in_powers(poly: Poly, x: Term) -> list[Poly] | None:
    """Its coefficients, if it is a polynomial in x."""
    rows = coefficients(poly, x)
    return None if any(x in row.term.free for row in rows) else rows


def with_multipliers(poly: Poly, x: Term) -> dict[Monomial, Poly]:
    """Each product of functions of x, with the polynomial in x that multiplies it."""
    groups: dict[Monomial, Poly] = {}
    for monomial, coefficient in moving_parts(poly, x).items():
        kernel = tuple(factor for factor in monomial if factor[0] is not x)
        groups[kernel] = groups.get(kernel, NOTHING) + coefficient * Poly.atom(x) ** dict(monomial).get(x, 0)
    return groups


@dataclass
class Shape:
    """A product, as exp(exponent) times powers whose exponents are fixed, times the other atoms."""

    exponent: Poly = NOTHING
    powers: dict[Term, Poly] = field(default_factory=dict)
    others: dict[Term, int] = field(default_factory=dict)

    @staticmethod
    def of(monomial: Monomial, x: Term) -> Shape:
        shape = Shape()
        for atom, count in monomial:
            if atom.op == "inv":
                atom, count = atom.args[0], -count
            times = Poly.constant(count)
            if atom.op == "exp":
                shape.exponent += decode(atom.args[0]) * times
            elif atom.op == "pow" and x not in atom.args[0].free:
                shape.exponent += decode(atom.args[1]) * call("log", decode(atom.args[0])) * times
            elif atom.op == "pow" and x not in atom.args[1].free:
                shape.powers[atom.args[0]] = (
                    shape.powers.get(atom.args[0], NOTHING) + decode(atom.args[1]) * times
                )
            elif atom is x or atom.op == "poly":
                shape.powers[atom] = shape.powers.get(atom, NOTHING) + times
            else:
                shape.others[atom] = count
        return shape


def _of_power(multiplier: Poly, base: Poly, exponent: Poly, x: Term) -> Poly | None:
    """Of a polynomial times a power of a linear term."""
    if (line := in_powers(base, x)) is None or len(line) != 2:
        return None
    moved = put_in(multiplier, x, (Poly.atom(x) - line[0]) * call("inv", line[1]))
    total = NOTHING
    for degree, row in enumerate(coefficients(moved, x)):
        raised = exponent + Poly.constant(degree + 1)
        term = (
            call("pow", base, raised) * call("inv", raised)
            if raised.terms
            else call("log", call("abs", base))
        )
        total += over(row, line[1]) * term
    return total


def _of_quadratic(top: Poly, bottom: Poly, count: int, x: Term) -> Poly:
    """Of a polynomial over a power of a quadratic that has no zero."""
    rows, (c, b, a), own = coefficients(top, x), coefficients(bottom, x), Poly.atom(x)
    if count == 0:
        return _of_power(top, own, NOTHING, x) or NOTHING
    if len(rows) > 2:
        lead = over(rows[-1], a) * own ** (len(rows) - 3)
        rest = Poly.total(lowest(row) * own**n for n, row in enumerate(coefficients(top - lead * bottom, x)))
        return _of_quadratic(lead, bottom, count - 1, x) + _of_quadratic(rest, bottom, count, x)
    rate, gap = slope(bottom, x), a * c * Poly.constant(4) - b * b
    share = over(rows[1], a + a) if len(rows) > 1 else NOTHING
    rest = lowest(rows[0] - share * b)
    if count == 1:
        scale = call("inv", call("sqrt", gap))
        return share * call("log", call("abs", bottom)) + rest * TWO * scale * call("atan", rate * scale)
    lower, step = call("inv", bottom) ** (count - 1), Poly.constant(count - 1)
    deeper = _of_quadratic(over(rest * a * Poly.constant(4 * count - 6), step * gap), bottom, count - 1, x)
    return lower * (over(rest, step * gap) * rate - over(share, step)) + deeper


def partial_fractions(poly: Poly, x: Term) -> tuple[list[tuple[Poly, Poly, int]], Poly]:
    """A coefficient, a linear term and its power below the line for each pole, and what is left."""
    poles = []
    for factor, count in factors(ratio(poly.term)[1].term)[1]:
        if (line := in_powers(factor, x)) is not None and len(line) == 2:
            for order in range(count, 0, -1):
                weight = lowest(put_in(lowest(poly * factor**order), x, -line[0] * call("inv", line[1])))
                poly = lowest(poly - weight * call("inv", factor) ** order)
                poles += [(weight, factor, order)] * bool(weight.terms)
    return poles, poly


def _of_rational(poly: Poly, x: Term) -> Poly | None:
    top, bottom = ratio(poly.term)
    if in_powers(top, x) is None or in_powers(bottom, x) is None:
        return None
    poles, rest = partial_fractions(poly, x)
    total = Poly.total(_of_power(c, line, Poly.constant(-order), x) or NOTHING for c, line, order in poles)
    top, bottom = ratio(rest.term)
    moving = [(factor, count) for factor, count in factors(bottom.term)[1] if x in factor.term.free]
    if not moving:
        return total + (_of_power(rest, Poly.atom(x), NOTHING, x) or NOTHING)
    (factor, count), *others = moving
    if others or len(coefficients(factor, x)) != 3:
        return None
    return total + _of_quadratic(top * over(factor**count, bottom), factor, count, x)


def _of_exponential(multiplier: Poly, kernel: Poly, exponent: Poly, x: Term) -> Poly | None:
    """Of a polynomial times the kernel, which is exp(exponent)."""
    if (shape := in_powers(exponent, x)) is None or len(shape) < 2:
        return None
    rate, found, own = slope(exponent, x), NOTHING, Poly.atom(x)
    lead, rows = coefficients(rate, x)[-1], coefficients(multiplier, x)
    while len(rows) >= len(shape) - 1:
        step = over(rows[-1], lead) * own ** (len(rows) - len(shape) + 1)
        found += step
        multiplier -= step * rate + slope(step, x)
        rows = [*coefficients(multiplier, x), *[NOTHING] * len(rows)][: len(rows) - 1]
    if not any(lowest(row).terms for row in rows):
        return found * kernel
    if len(shape) != 3:
        return None
    c, b, a = shape
    root, peak = call("sqrt", lowest(-a)), over(-b, a + a)
    height = call("exp", lowest(c + b * peak.scaled(fmpq(1, 2)))) * call("sqrt", Poly.atom(PI))
    return found * kernel + lowest(rows[0]) * height * call("inv", root + root) * call(
        "erf", root * (own - peak)
    )


def _of_wave(multiplier: Poly, wave: Term, exponent: Poly, x: Term) -> Poly | None:
    """Of a polynomial times exp(exponent) times a sine or a cosine."""
    a, b = slope(exponent, x), slope(angle := decode(wave.args[0]), x)
    if x in a.term.free | b.term.free:
        return None
    on_sin, on_cos = (multiplier, NOTHING) if wave.op == "sin" else (NOTHING, multiplier)
    scale, total = call("inv", a * a + b * b), NOTHING
    while on_sin.terms or on_cos.terms:
        on_sin, on_cos = (a * on_sin + b * on_cos) * scale, (a * on_cos - b * on_sin) * scale
        total += on_sin * call("sin", angle) + on_cos * call("cos", angle)
        on_sin, on_cos = -slope(on_sin, x), -slope(on_cos, x)
    return total * call("exp", exponent)


def _by_table(multiplier: Poly, kernel: Monomial, x: Term) -> Poly | None:
    shape, own = Shape.of(kernel, x), Poly.monomial(kernel)
    powers = {base: exponent for base, exponent in shape.powers.items() if exponent.terms}
    if shape.others:
        (wave, count), *others = shape.others.items()
        if others or powers or wave.op not in ("sin", "cos") or count not in (1, 2):
            return None
        if count == 1:
            return _of_wave(multiplier, wave, shape.exponent, x)
        double = call("cos", decode(wave.args[0]) * TWO).scaled(fmpq(1 if wave.op == "cos" else -1))
        return primitive(multiplier * call("exp", shape.exponent) * (UNIT + double).scaled(fmpq(1, 2)), x)
    if shape.exponent.terms:
        return None if powers else _of_exponential(multiplier, own, shape.exponent, x)
    if len(powers) <= 1:
        base, exponent = next(iter(powers.items()), (x, NOTHING))
        if (found := _of_power(multiplier, decode(base), exponent, x)) is not None:
            return found
    return _of_rational(multiplier * own, x)


def _by_parts(multiplier: Poly, kernel: Monomial, x: Term, depth: int) -> Poly | None:
    """A logarithm, or another function whose derivative is simpler, is differentiated."""
    for factor in (f for f in kernel if f[0].op in ("log", "atan", "asin", "erf")):
        own = Poly.monomial([factor])
        rest = primitive(multiplier * Poly.monomial(f for f in kernel if f is not factor), x, depth + 1)
        if rest is not None and factor[0] not in rest.atoms:
            other = primitive(lowest(rest * slope(own, x)), x, depth + 1)
            return None if other is None else rest * own - other
    return None


def _reduced(poly: Poly) -> Poly:
    """In lowest terms at every depth."""
    for atom in parts(poly.term):
        if atom.op in ("exp", "log", "pow", "sin", "cos", "atan", "erf"):
            poly = at(poly, atom, call(atom.op, *(lowest(decode(arg)) for arg in atom.args)))
    return lowest(poly)


def _substitutions(poly: Poly, x: Term, u: Poly) -> Iterator[tuple[Poly, Poly]]:
    """A function of x, and the integrand after that function has become u."""
    own = Poly.atom(x)
    for atom in (a for a in reversed(parts(poly.term)) if x in a.free and a is not x and a.op != "inv"):
        changed = over(poly, slope(Poly.atom(atom), x))
        line = in_powers(decode(atom.args[0]), x) if atom.op in ("log", "pow") else None
        for other in (a for a in parts(changed.term) if a.op == atom.op == "exp" and x in a.free):
            times = over(decode(other.args[0]), decode(atom.args[0]))
            if times.is_constant and times.offset.q == 1:
                changed = at(changed, other, call("pow", u, times))
        changed = polynomial(replace(changed.term, atom, u.term))
        if line is not None and len(line) == 2 and (atom.op == "log" or root_degree(atom)):
            inverse = call("exp", u) if atom.op == "log" else u ** (root_degree(atom) or 1)
            changed = put_in(changed, x, (inverse - line[0]) * call("inv", line[1]))
        yield Poly.atom(atom), lowest(changed)
    squared = _reduced(put_in(over(poly, own + own), x, call("sqrt", u)))
    if call("sqrt", u).term not in parts(squared.term):
        yield own * own, squared


def _by_substitution(poly: Poly, x: Term, depth: int) -> Poly | None:
    u = var("?new", serial=depth + 1)
    for function, changed in _substitutions(poly, x, Poly.atom(u)):
        if x not in changed.term.free and (found := primitive(changed, u, depth + 2)) is not None:
            return put_in(found, u, function)
    return None


def primitive(poly: Poly, x: Term, depth: int = 0) -> Poly | None:
    total, rest = NOTHING, NOTHING
    with suppress(Rejected):  # the kernel cannot differentiate one of its functions
        for kernel, multiplier in with_multipliers(poly, x).items() if depth <= MAX_DEPTH else ():
            own = multiplier * Poly.monomial(kernel)
            if (
                len(kernel) == 1 == kernel[0][1]
                and kernel[0][0].op == "derivative"
                and x not in multiplier.term.free
            ):
                found = _of_derivative(multiplier, kernel[0][0], x)
            else:
                found = _by_table(multiplier, kernel, x) or _by_parts(multiplier, kernel, x, depth)
            found = found or _by_substitution(own, x, depth)
            total, rest = (total, rest + own) if found is None else (total + found, rest)
        if depth <= MAX_DEPTH and (not rest.terms or len(with_multipliers(rest, x)) > 1):
            found = _by_substitution(rest, x, depth) if rest.terms else NOTHING
            return None if found is None else total + found
    return None


def _of_derivative(weight: Poly, derivative: Term, x: Term) -> Poly | None:
    u, point, body = derivative.args
    rate = slope(decode(point), x)
    return (
        None
        if x in rate.term.free | body.free
        else over(weight, rate) * put_in(decode(body), u, decode(point))
    )

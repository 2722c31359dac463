"""Recognises the Gamma and Beta integrals, under shifts, scalings and a few other changes of variable."""

from __future__ import annotations

from ...kernel.axioms import axiom
from ...kernel.calculus import slope
from ...kernel.poly import UNIT, Monomial, Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import INFINITY, ONE, ZERO, Term
from ..algebra import factors, kinds_in
from ..analysis.expressions import call, parts
from .intervals import (
    along,
    from_changed,
    with_new_variable,
)
from .primitives import Shape, over
from .rational import lowest, ratio
from .reasoning import (
    NOTHING,
    by_axiom,
    has,
    moving_parts,
    put_in,
    sign,
    signed,
)
from .totals import Inside, canonical_total


def by_inverting(inside: Inside) -> Poly | None:
    """On the half-line, 1/x may lead to the Gamma integral, and x/(1 - x) to the Beta integral."""
    x, own = inside.x, Poly.atom(inside.x)
    has_power = any(atom.op == "pow" and x in atom.args[0].free for atom in parts(inside.body.term))
    if inside.total.args[1:3] != (ZERO, INFINITY) or not has_power:
        return None
    for function, end, direction in (
        (call("inv", own), INFINITY, -1),
        (own * call("inv", UNIT - own), ONE, 1),
    ):
        changed = put_in(inside.body, x, function) * slope(function, x)
        forms = (_euler_form(monomial, x, end is ONE) for monomial in moving_parts(_merged(changed, x), x))
        is_euler = all(form and all(sign(inside.scope, arg) > 0 for arg in form[1]) for form in forms)
        if is_euler and (
            value := from_changed(inside, with_new_variable(inside, function, (ZERO, end), direction))
        ):
            return value
    return None


def _merged(poly: Poly, x: Term) -> Poly:
    """With the rational part of each product in lowest terms."""
    return lowest(poly) if any(a.op == "inv" and x in a.free for a in poly.atoms) else poly


def by_logarithm(inside: Inside) -> Poly | None:
    """A power of a logarithm, from 0 to where that vanishes, leads to the Gamma integral."""
    x, (low, high) = inside.x, inside.total.args[1:3]
    has_power = any(
        a.op == "pow" and "log" in kinds_in(a.args[0]) and x in a.free for a in parts(inside.body.term)
    )
    if not has_power or low is not ZERO or high.type != NUMBER:
        return None
    return from_changed(
        inside, with_new_variable(inside, decode(high) * call("exp", -Poly.atom(x)), (ZERO, INFINITY), -1)
    )


def _exponents(shape: Shape, x: Term) -> tuple[Poly, dict[Term, Poly]]:
    """The exponent of x, and that of each other factor of the bases."""
    found: dict[Term, Poly] = {}
    for base, exponent in shape.powers.items():
        for direction, part in zip((1, -1), ratio(base), strict=True):
            moving = [(f, n) for f, n in factors(part.term)[1] if x in f.term.free]
            if own := next((n for f, n in moving if f.term is x), 0):
                found[x] = found.get(x, NOTHING) + exponent * Poly.constant(direction * own)
            if rest := [(f, n) for f, n in moving if f.term is not x]:
                count = min(n for _, n in rest)
                other = Poly.product(f ** (n // count) for f, n in rest).term
                found[other] = found.get(other, NOTHING) + exponent * Poly.constant(direction * count)
    return found.pop(x, NOTHING), found


def _degree(poly: Poly, x: Term) -> tuple[Poly, Poly, Poly] | None:
    """c, b and q, if the polynomial is c - b·x**q."""
    groups = {m: c for m, part in moving_parts(poly, x).items() if (c := lowest(part)).terms}
    constant = groups.pop((), NOTHING)
    if len(groups) != 1:
        return None
    ((monomial, c),) = groups.items()
    degree, others = _exponents(shape := Shape.of(monomial, x), x)
    if others or shape.others or shape.exponent.terms:
        return None
    return constant, -c * put_in(Poly.monomial(monomial), x, UNIT), degree


def _euler_form(monomial: Monomial, x: Term, is_bounded: bool) -> tuple[Poly, tuple[Poly, ...]] | None:
    """The constant factor and the arguments, if a product is the integrand of the Beta or Gamma integral."""
    shape = Shape.of(monomial, x)
    a, others = _exponents(shape, x)
    if shape.others or len(others) > is_bounded or bool(shape.exponent.terms) == is_bounded:
        return None
    base, b = next(iter(others.items()), ((UNIT - Poly.atom(x)).term, NOTHING))
    if (found := _degree(decode(base) if is_bounded else shape.exponent, x)) is None:
        return None
    if is_bounded and lowest(found[0] - found[1]).terms:
        return None
    own, scale = Poly.atom(x), UNIT if is_bounded else call("exp", found[0])
    for base, exponent in shape.powers.items():
        degree, rest = _exponents(Shape(powers={base: UNIT}), x)
        standard = call("pow", own, degree) * Poly.product(
            call("pow", UNIT - call("pow", own, found[2]), n) for n in rest.values()
        )
        if (factor := over(decode(base), standard)).term is not ONE:
            scale *= call("pow", factor, exponent)
    return (
        None if x in scale.term.free else (scale, (a + UNIT, b + UNIT if is_bounded else found[1], found[2]))
    )


def by_euler(inside: Inside) -> Poly | None:
    scope, x, (low, high) = inside.scope, inside.x, inside.total.args[1:3]
    is_bounded = low.type == high.type == NUMBER
    groups = moving_parts(inside.body, x)
    if not any(atom.op == "pow" or not is_bounded for monomial in groups for atom, _ in monomial):
        return None
    if low.type != NUMBER and high.type != NUMBER:
        return None
    start = decode(low if low.type == NUMBER else high)
    rate = decode(high) - start if is_bounded else signed(UNIT, 1 if low.type == NUMBER else -1)
    moved = moving_parts(_merged(put_in(inside.body, x, start + rate * Poly.atom(x)), x), x)
    forms = [_euler_form(monomial, x, is_bounded) for monomial in moved]
    if None in forms or not all(sign(scope, form[1][2], 0) > 0 for form in forms if form):
        return None
    if (low, high) not in ((ZERO, ONE), (ZERO, INFINITY)):
        return from_changed(inside, along(inside, start, rate))
    name, standards, values = "beta_integral" if is_bounded else "gamma_integral", [], {}
    for weight, (scale, args) in zip(moved.values(), filter(None, forms), strict=True):
        terms = [arg.term for arg in args]
        standard, value = axiom(name, tuple(terms)).args[1].args[1].args
        standard = canonical_total(standard)
        values[standard] = decode(canonical_total(value))
        if not all(sign(scope, arg) > 0 for arg in args):
            return None
        by_axiom(scope, has(standard, values[standard]), name, *terms)
        standards.append((weight * scale, inside.term_of(standard)))
    return inside.from_parts(standards, values)

"""Integrals: that they exist, and their closed forms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from flint import fmpq

from ...errors import Rejected
from ...kernel.axioms import axiom
from ...kernel.axioms.improper import ends, in_order
from ...kernel.axioms.limits import differentiated
from ...kernel.calculus import regular, slope
from ...kernel.logic import conjoin, negate
from ...kernel.normal import normal
from ...kernel.poly import UNIT, Monomial, Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import FALSE, INFINITY, ONE, ZERO, Term, node, num, substitute
from ..algebra import factors, kinds_in
from ..analysis.expressions import call, parts, power
from ..scope import Scope
from .approach import growth, infinite
from .identities import equal
from .limits import Finder, towards
from .pieces import border, is_concrete, is_unknown, pieces, resolved, zeros
from .primitives import Shape, over, primitive
from .proposer import sympys_primitive
from .rational import lowest, ratio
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
    remembered,
    same,
    sign,
    signed,
    wish,
)
from .totals import Inside, canonical_total, existing


def integral_value(scope: Scope, integral: Term) -> Poly | None:
    """A closed form, or one in simpler integrals, or at least the integral itself if it exists."""
    return _simpler(scope, integral) or (Poly.atom(integral) if is_integrable(scope, integral) else None)


@remembered
def _simpler(scope: Scope, integral: Term) -> Poly | None:
    low, high = integral.args[1:3]
    if not holds(scope, proper := normal(in_order("lt", low, high))):
        if not holds(scope, negate(proper)):
            wish(scope, proper)
            return None
        return NOTHING if by_axiom(scope, has(integral, NOTHING), "empty_integral", integral) else None
    inside = Inside(scope, integral)
    simpler = inside.plainer()
    if simpler.term is not inside.body.term:
        return inside.from_parts([(UNIT, simpler)], integral_value)
    for way in (
        _across_kinks,
        _by_euler,
        _by_tables,
        _by_linearity,
        _by_parts,
        _by_logarithm,
        _by_inverting,
        _by_sympy,
    ):
        if (value := way(inside)) is not None or scope.knows(negate(exists(integral))):
            return value
    return None


def _by_linearity(inside: Inside) -> Poly | None:
    return inside.by_linearity(integral_value)


# Splitting


def is_between(scope: Scope, integral: Term, point: Poly) -> bool:
    """Strictly between its ends."""
    low, high = integral.args[1:3]
    tests = [normal(in_order("lt", *pair)) for pair in ((low, point.term), (point.term, high))]
    if any(scope.prove(negate(test), 0) for test in tests):
        return False
    for test in tests:
        if not holds(scope, test):
            if not holds(scope, negate(test)):
                wish(scope, test)
            return False
    return True


def split(scope: Scope, integral: Term, point: Poly) -> list[Term]:
    """The integrals on either side. If they or the whole exist then all do, and they add up."""
    x, low, high, body = integral.args
    pairs = (low, point.term), (point.term, high)
    halves = [canonical_total(node("integral", x, *pair, body)) for pair in pairs]
    if not all(holds(scope, normal(in_order("le", *pair))) for pair in pairs):
        return []
    if not scope.knows(exists(integral)) and any(integral_value(scope, half) is None for half in halves):
        return []
    goal = conjoin([*map(exists, halves), has(integral, Poly.total(map(Poly.atom, halves)))])
    return halves if by_axiom(scope, goal, "integral_split", integral, point.term) else []


def _from_halves(inside: Inside, point: Poly) -> Poly | None:
    halves = split(inside.scope, inside.total, point)
    values = [integral_value(inside.scope, half) or Poly.atom(half) for half in halves]
    facts = (same(Poly.atom(half), value) for half, value in zip(halves, values, strict=True))
    whole = same(Poly.atom(inside.total), Poly.total(map(Poly.atom, halves)))
    return inside.settle(Poly.total(values), whole, *facts) if halves else None


def _across_kinks(inside: Inside) -> Poly | None:
    for atom in pieces(inside.body, inside.x):
        for point in zeros(border(atom), inside.x):
            if is_between(inside.scope, inside.total, point):
                return _from_halves(inside, point)
    return None


# Changing the variable


def _changed(inside: Inside, function: Poly, images: Sequence[Term], direction: int) -> Term | None:
    """The same integral after a monotone change of variable. Either exists if the other does."""
    scope, x = inside.scope, inside.x
    new = node("integral", x, *images, function.term)
    for way, end in zip(ends(new), inside.total.args[1:3][::direction], strict=True):
        finder = towards(scope, *way[1:])
        if (value := finder.value(function)) is None:
            return None
        if (
            value is not end
            and not (growth(value) or growth(end))
            and equal(scope, decode(value), decode(end))
        ):
            facts = finder.tends(function, value), same(decode(value), decode(end))
            scope.follows(finder.tends(function, end), *facts)
    there, speed = Inside(scope, canonical_total(new)), signed(slope(function, x), direction)
    monotone = conjoin([normal(differentiated(function.term, x)[1]), positive(speed)])
    is_monotone = holds(there.here, monotone) and there.everywhere(monotone)
    if not (is_monotone and holds(scope, normal(in_order("lt", *images)))):
        return None
    changed = there.of(put_in(inside.body, x, function) * speed)
    if not scope.knows(exists(inside.total)) and integral_value(scope, changed) is None:
        return None
    goal = conjoin([exists(changed), has(inside.total, Poly.atom(changed))])
    return changed if by_axiom(scope, goal, "change_of_variable", inside.total, new, num(direction)) else None


def along(inside: Inside, start: Poly, rate: Poly) -> Term | None:
    """The same integral in y, where x is start + rate·y."""
    if not (direction := decided_sign(inside.scope, rate)):
        return None
    images = [
        over(decode(end) - start, rate).term if end.type == NUMBER else infinite(growth(end) * direction)
        for end in inside.total.args[1:3]
    ]
    return _changed(inside, start + rate * Poly.atom(inside.x), images[::direction], direction)


def _from_changed(inside: Inside, changed: Term | None) -> Poly | None:
    if changed is None or (value := integral_value(inside.scope, changed)) is None:
        return None
    return inside.settle(
        value, same(Poly.atom(inside.total), Poly.atom(changed)), same(Poly.atom(changed), value)
    )


def _by_inverting(inside: Inside) -> Poly | None:
    """On the half-line, 1/x may lead to the Gamma integral, and x/(1 - x) to the Beta integral."""
    x, own = inside.x, Poly.atom(inside.x)
    if inside.total.args[1:3] != (ZERO, INFINITY):
        return None
    for function, end, direction in (
        (call("inv", own), INFINITY, -1),
        (own * call("inv", UNIT - own), ONE, 1),
    ):
        changed = put_in(inside.body, x, function) * slope(function, x)
        is_euler = all(
            _euler_form(monomial, x, end is ONE) for monomial in moving_parts(_merged(changed, x), x)
        )
        if is_euler and (value := _from_changed(inside, _changed(inside, function, (ZERO, end), direction))):
            return value
    return None


def _merged(poly: Poly, x: Term) -> Poly:
    """With the rational part of each product in lowest terms."""
    return lowest(poly) if any(a.op == "inv" and x in a.free for a in poly.atoms) else poly


def _by_logarithm(inside: Inside) -> Poly | None:
    """A power of a logarithm, from 0 to where that vanishes, leads to the Gamma integral."""
    x, (low, high) = inside.x, inside.total.args[1:3]
    has_power = any(
        a.op == "pow" and "log" in kinds_in(a.args[0]) and x in a.free for a in parts(inside.body.term)
    )
    if not has_power or low is not ZERO or high.type != NUMBER:
        return None
    return _from_changed(
        inside, _changed(inside, decode(high) * call("exp", -Poly.atom(x)), (ZERO, INFINITY), -1)
    )


# The Gamma and Beta integrals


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


def _by_euler(inside: Inside) -> Poly | None:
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
        return _from_changed(inside, along(inside, start, rate))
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
    return inside.from_parts(standards, integral_value, values)


# Antiderivatives


def _finders(inside: Inside) -> list[Finder]:
    return [towards(inside.scope, *way[1:]) for way in ends(inside.total)]


def _is_primitive(inside: Inside, function: Poly) -> bool:
    """Make known that the integrand is its derivative throughout."""
    scope, x = inside.scope, inside.x
    for atom in (a for a in parts(function.term) if a.op == "inv" and x not in a.free):
        if not nonzero(scope, decode(atom.args[0])):
            wish(scope, same(decode(atom.args[0])))
            return False
    try:
        rate, smooth = differentiated(function.term, x)
    except Rejected:
        return False
    fine = conjoin([normal(smooth), same(decode(rate), inside.body)])
    return (
        holds(inside.here, normal(smooth))
        and equal(inside.here, decode(rate), inside.body)
        and inside.everywhere(fine)
    )


def suggested_primitive(inside: Inside) -> Poly | None:
    found = primitive(inside.body, inside.x)
    return found and resolved(inside.here, found, inside.x)


def by_primitive(inside: Inside, function: Poly | None) -> Poly | None:
    """Where the function is unbounded, this makes it known that the integral does not exist."""
    if function is None or not _is_primitive(inside, function):
        return None
    scope, facts, values = inside.scope, [], []
    args = inside.written(inside.body), function.term
    for finder in _finders(inside):
        if (value := finder.value(function)) is not None and not growth(value):
            facts.append(finder.tends(function, value))
            values.append(decode(value))
        elif value is not None and finder.has_none(function, value):
            by_axiom(scope, negate(exists(inside.total)), "fundamental_theorem", *args)
            return None
    if len(values) < 2 or not (
        scope.knows(exists(inside.total)) or inside.keeps_sign() or is_integrable(scope, inside.total)
    ):
        return None
    change = values[1] - values[0]
    if not by_axiom(scope, has(inside.total, change), "fundamental_theorem", *args, using=tuple(facts)):
        return None
    return inside.settle(change, has(inside.total, change))


def _by_tables(inside: Inside) -> Poly | None:
    return by_primitive(inside, suggested_primitive(inside))


def _by_sympy(inside: Inside) -> Poly | None:
    is_worth_it = ATTEMPT.of(inside.scope.session).effort > 2 and is_concrete(inside.body, inside.x)
    if not is_worth_it or pieces(inside.body, inside.x) or suggested_primitive(inside):
        return None
    return by_primitive(inside, sympys_primitive(inside.body, inside.x))


def _by_parts(inside: Inside) -> Poly | None:
    """Take the derivative off an arbitrary function that a known one multiplies."""
    x, body = inside.x, inside.body
    for atom in (a for a in body.atoms if a.op == "derivative" and len(body.terms) == 1):
        factor, function = over(body, Poly.atom(atom)), primitive(Poly.atom(atom), x)
        if function is not None and x in factor.term.free and is_concrete(factor, x):
            rest = slope(factor, x) * function
            whole = Inside(inside.scope, inside.of(body + rest))
            if (value := by_primitive(whole, factor * function)) is not None:
                return inside.from_parts(
                    [(UNIT, whole.body), (-UNIT, rest)], integral_value, {whole.total: value}
                )
    return None


# Existence


def _weights(inside: Inside) -> Iterator[Poly]:
    """Integrands that have integrals here, and that many others are a bounded multiple of."""
    x, (low, high) = Poly.atom(inside.x), inside.total.args[1:3]
    if unknown := [a for a in inside.body.atoms if is_unknown(a) and inside.x in a.free]:
        yield from (Poly.atom(atom) for atom in unknown if Poly.atom(atom).term is not inside.body.term)
    if low.type != NUMBER or high.type != NUMBER:
        yield call("inv", UNIT + x * x)
        return
    yield UNIT
    yield from (power(gap, fmpq(-1, 2)) for gap in (x - decode(low), decode(high) - x) if not unknown)


def by_bounded_factor(inside: Inside, weight: Poly) -> bool:
    factor = over(inside.body, weight)
    continuous, product = continuity(factor, inside.x), same(inside.body, factor * weight)
    if continuous is FALSE:
        return False
    if not (holds(inside.here, continuous) and equal(inside.here, inside.body, factor * weight)):
        return False
    if any((value := finder.value(factor)) is None or growth(value) for finder in _finders(inside)):
        return False
    args = inside.written(inside.body), inside.of(weight), factor.term
    return (
        (inside.scope.knows(exists(args[1])) or integral_value(inside.scope, args[1]) is not None)
        and inside.everywhere(conjoin([continuous, product]))
        and by_axiom(inside.scope, exists(inside.total), "bounded_factor", *args)
    )


def _is_monotone(inside: Inside) -> bool:
    try:
        trends = axiom("monotone_integrand", (inside.total,)).args[0].args
    except Rejected:
        return False
    effort = ATTEMPT.of(inside.scope.session).effort
    return any(inside.scope.prove(normal(trend), effort) for trend in trends) and by_axiom(
        inside.scope, exists(inside.total), "monotone_integrand", inside.total
    )


@remembered
def is_integrable(scope: Scope, integral: Term) -> bool | None:
    if scope.knows(exists(integral)) or scope.knows(negate(exists(integral))):
        return scope.knows(exists(integral)) or None
    inside = Inside(scope, integral)
    if inside.body.term is not ONE and any(by_bounded_factor(inside, weight) for weight in _weights(inside)):
        return True
    if len(moving_parts(inside.body, inside.x)) > 1 and _by_linearity(inside):
        return True
    is_rough = not is_concrete(inside.body, inside.x) or any(a.op == "floor" for a in parts(inside.body.term))
    if (is_rough and _is_monotone(inside)) or inside.by_majorant(integral_value):
        return True
    return _from_larger(inside) or _by_halves(inside) or inside.by_simpler_term(integral_value) or None


def _from_larger(inside: Inside) -> bool:
    """It is a part of an integral that is stated to exist, but for a bounded factor."""
    scope, total = inside.scope, inside.total
    for whole in (
        t for t in existing(scope, "integral") if _unknowns(inside.term_of(t)) == _unknowns(inside.body)
    ):
        for end, own in zip(total.args[1:3], (1, 0), strict=True):
            if (
                end.type == NUMBER
                and end not in whole.args[1:3]
                and (halves := split(scope, whole, decode(end)))
            ):
                whole = halves[own]
        if whole is total or (
            whole.args[1:3] == total.args[1:3] and by_bounded_factor(inside, inside.term_of(whole))
        ):
            return True
    return False


def _unknowns(poly: Poly) -> set[Term]:
    return set(filter(is_unknown, poly.atoms))


def _by_halves(inside: Inside) -> bool:
    """A pole at its one finite end is treated apart from the tail."""
    finite = [
        (decode(end), way)
        for end, way in zip(inside.total.args[1:3], (UNIT, -UNIT), strict=True)
        if end.type == NUMBER
    ]
    if len(finite) != 1:
        return False
    end, step = finite[0]
    continuous = continuity(inside.body, inside.x)
    has_pole = continuous is not FALSE and normal(substitute(continuous, {inside.x: end.term})) is FALSE
    return has_pole and bool(split(inside.scope, inside.total, end + step))


def continuity(poly: Poly, x: Term) -> Term:
    """Enough for the term to be continuous."""
    try:
        return normal(regular(poly, x)[0])
    except Rejected:
        return FALSE

"""The axiom schemas for integrals whose ends may be infinite or singular."""

from __future__ import annotations

from flint import arb, ctx

from ...errors import require
from ...terms.kinds.row import NUMBER
from ...terms.term import (
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Term,
    conjunction,
    fresh,
    implication,
    node,
    substitute,
    var,
)
from ...terms.text import fill, parse
from ..areas import area
from ..calculus import regular
from ..definedness import existence
from ..enclosure import BITS
from ..normal import polynomial
from .limits import BELOW, Way, alike, differentiated, has_value
from .series import keeps_sign, limit_of_sequence, term_of, throughout

_NAMES = {name: var(name) for name in "xabq"}


def _parts(integral: Term) -> tuple[Term, ...]:
    require(integral.op == "integral", "expected an integral")
    return integral.args


def in_order(op: str, low: Term, high: Term) -> Term:
    """For a lower and an upper end."""
    return node(op, low, high) if low.type == high.type == NUMBER else TRUE


def ends(integral: Term) -> tuple[Way, Way]:
    """The ways to its ends from inside."""
    x, low, high, _ = _parts(integral)
    return Way(x, low, ONE if low.type == NUMBER else ZERO), Way(
        x, high, BELOW if high.type == NUMBER else ZERO
    )


def integral_split(integral: Term, middle: Term) -> Term:
    x, low, high, body = _parts(integral)
    left, right = node("integral", x, low, middle, body), node("integral", x, middle, high, body)
    both = node("and", existence(left), existence(right))
    return implication(
        conjunction([in_order("le", low, middle), in_order("le", middle, high)]),
        node(
            "and",
            implication(existence(integral), both),
            implication(both, has_value(integral, node("add", left, right))),
        ),
    )


def fundamental_theorem(integral: Term, primitive: Term) -> Term:
    """The fundamental theorem of calculus, for a term in the integral's variable with limits at the ends."""
    x, low, high, body = _parts(integral)
    rate, smooth = differentiated(primitive, x)
    first, last = (node("limit", *way, primitive) for way in ends(integral))
    converges = node("and", existence(first), existence(last))
    change = node("eq", integral, node("sub", last, first))
    return implication(
        node(
            "and",
            in_order("lt", low, high),
            throughout(integral, node("and", smooth, node("eq", rate, body))),
        ),
        node(
            "and",
            implication(existence(integral), node("and", converges, change)),
            implication(node("and", converges, keeps_sign(integral)), existence(integral)),
        ),
    )


def accumulation(integral: Term, point: Term) -> Term:
    """The derivative of an integral by its upper end, at a point inside where the integrand is continuous."""
    x, low, high, body = _parts(integral)
    end, height = fresh(x, integral.free | point.free), substitute(body, {x: point})
    inside = [in_order("lt", low, point), in_order("lt", point, high)]
    premise = conjunction([existence(integral), *inside, Way(x, point, ZERO).tends(body, height)])
    so_far = node("integral", x, low, end, body)
    return implication(premise, has_value(node("derivative", end, point, so_far), height))


def change_of_variable(integral: Term, new: Term, sign: Term) -> Term:
    """The term under the integral `new` takes the variable's place. It rises if the sign is 1, or falls."""
    x, low, high, body = _parts(integral)
    y, start, stop, function = _parts(new)
    require(y not in integral.free and sign in (ONE, BELOW), "expected a new variable and a sign")
    rate, smooth = differentiated(function, y)
    speed = node("mul", sign, rate)
    images = zip(ends(new), (low, high) if sign is ONE else (high, low), strict=True)
    premises = [
        in_order("lt", start, stop),
        throughout(new, node("and", smooth, node("gt", speed, ZERO))),
        *(way.tends(function, end) for way, end in images),
    ]
    changed = node("integral", y, start, stop, node("mul", substitute(body, {x: function}), speed))
    return implication(conjunction(premises), alike(integral, changed))


def bounded_factor(total: Term, other: Term, factor: Term) -> Term:
    """A continuous factor that has a limit at each end keeps an integral finite, or a series."""
    require(total.op in ("integral", "series"), "expected an integral or a series")
    x, product = total.args[0], node("eq", total.args[-1], node("mul", factor, term_of(total, other)))
    if total.op == "series":
        continuous, limits = TRUE, [limit_of_sequence(factor, x)]
    else:
        continuous = regular(polynomial(factor), x)[0]
        limits = [node("limit", *way, factor) for way in ends(total)]
    premises = [*map(existence, (other, *limits)), throughout(total, conjunction([continuous, product]))]
    return implication(conjunction(premises), existence(total))


def monotone_integrand(integral: Term) -> Term:
    """An integrand that is monotone on the closed interval has an integral."""
    x, low, high, body = _parts(integral)
    y = fresh(x, integral.free)
    inside = conjunction([fill("x <= y <= z", low, x, y), node("le", y, high)])
    trends = (implication(inside, node(op, body, substitute(body, {x: y}))) for op in ("le", "ge"))
    premise = node("or", *(node("forall", x, node("forall", y, trend)) for trend in trends))
    return implication(premise, existence(integral))


def enclosed_integral(integral: Term, least: Term, most: Term) -> Term:
    """Two numbers between which Arb finds it."""
    _, low, high, _ = _parts(integral)
    require(least.op == most.op == "num", "expected two numbers")
    with ctx.workprec(BITS):
        require(arb(least.data) < area(integral) < arb(most.data), "Arb does not confirm the bounds")
    premise = node("and", existence(integral), node("le", low, high))
    return implication(premise, fill("y <= x <= z", integral, least, most))


def _euler(high: Term, body: str, value: str, *args: Term) -> Term:
    x, *names = _NAMES.values()
    rule = implication(
        conjunction(node("gt", name, ZERO) for name in names),
        has_value(node("integral", x, ZERO, high, parse(body, _NAMES)), parse(value, _NAMES)),
    )
    return substitute(rule, dict(zip(names, args, strict=True)))


def gamma_integral(a: Term, b: Term, q: Term) -> Term:
    return _euler(INFINITY, "x**(a - 1)*exp(-b*x**q)", "gamma(a/q)/(q*b**(a/q))", a, b, q)


def beta_integral(a: Term, b: Term, q: Term) -> Term:
    return _euler(ONE, "x**(a - 1)*(1 - x**q)**(b - 1)", "beta(a/q, b)/q", a, b, q)


SCHEMAS = (
    integral_split,
    fundamental_theorem,
    accumulation,
    change_of_variable,
    bounded_factor,
    monotone_integrand,
    enclosed_integral,
    gamma_integral,
    beta_integral,
)

"""The axiom schemas for series, and those that series share with integrals. A `total` is either."""

from __future__ import annotations

from ...errors import require
from ...terms.regions import region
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
    num,
    substitute,
    var,
    whole,
)
from ...terms.text import N, X, fill, template
from ..calculus import slope
from ..definedness import existence
from ..normal import polynomial
from .limits import alike, has_value

MAX_DEGREE = 12  # of the polynomial in a power series

# Where the Taylor series of a function converges, its first index, and its term.
TAYLOR = {
    template("1/(1 - x)"): ("-1 < x < 1", 0, "x**n"),
    template("-log(1 - x)"): ("-1 < x < 1", 1, "x**n/n"),
    template("exp(x)"): ("True", 0, "x**n/gamma(n + 1)"),
    template("cosh(x)"): ("True", 0, "(x**2)**n/gamma(2*n + 1)"),
    template("sinh(x)"): ("True", 0, "x*(x**2)**n/gamma(2*n + 2)"),
}


def throughout(total: Term, claim: Term) -> Term:
    require(total.op in ("integral", "series"), "expected an integral or a series")
    return node("forall", total.args[0], implication(region(total, True), claim))


def term_of(total: Term, other: Term) -> Term:
    """What stands under the other, in this total's variable."""
    is_like = other.op == total.op and other.args[1:-1] == total.args[1:-1]
    require(is_like and total.args[0] not in other.free, "expected two totals over one range")
    return substitute(other.args[-1], {other.args[0]: total.args[0]})


def total_linearity(total: Term, *others: Term) -> Term:
    """For weights and totals in turn: if its terms are this combination of theirs, then so is the total."""
    pointwise = combined = ZERO
    for weight, other in zip(others[::2], others[1::2], strict=True):
        pointwise = node("add", pointwise, node("mul", weight, term_of(total, other)))
        combined = node("add", combined, node("mul", weight, other))
    same = throughout(total, node("eq", total.args[-1], pointwise))
    require(total.args[0] not in combined.free, "a weight mentions the variable")
    return implication(conjunction([*map(existence, others[1::2]), same]), has_value(total, combined))


def total_sign(total: Term) -> Term:
    weak, strict = (throughout(total, node(op, total.args[-1], ZERO)) for op in ("ge", "gt"))
    somewhere = node("exists", total.args[0], region(total, True))
    return node(
        "and",
        implication(weak, node("ge", total, ZERO)),
        implication(node("and", existence(total), somewhere, strict), node("gt", total, ZERO)),
    )


def _parts(series: Term) -> tuple[Term, ...]:
    require(series.op == "series", "expected a series")
    return series.args


def limit_of_sequence(sequence: Term, k: Term) -> Term:
    x = fresh(var("x"), sequence.free)
    return node("limit", x, INFINITY, ZERO, substitute(sequence, {k: node("floor", x)}))


def series_tail(series: Term, middle: Term) -> Term:
    k, start, body = _parts(series)
    premise = conjunction([whole(start), whole(middle), node("le", start, middle)])
    tail, head = node("series", k, middle, body), node("sum", k, start, middle, TRUE, body)
    return implication(premise, alike(series, tail, head))


def series_shift(series: Term, offset: Term) -> Term:
    k, start, body = _parts(series)
    require(k not in offset.free, "the offset mentions the index")
    moved = node("series", k, node("sub", start, offset), substitute(body, {k: node("add", k, offset)}))
    return implication(whole(offset), alike(series, moved))


def telescoping(series: Term, height: Term) -> Term:
    """For terms that are the steps of `height`, a term in the index."""
    k, start, body = _parts(series)
    step = node("sub", substitute(height, {k: node("add", k, ONE)}), height)
    limit = limit_of_sequence(height, k)
    converges = has_value(limit, node("add", series, substitute(height, {k: start})))
    return implication(
        node("and", whole(start), throughout(series, node("eq", step, body))),
        node(
            "and",
            implication(existence(series), converges),
            implication(node("and", existence(limit), keeps_sign(series)), existence(series)),
        ),
    )


def keeps_sign(total: Term) -> Term:
    return node("or", *(throughout(total, node(op, total.args[-1], ZERO)) for op in ("ge", "le")))


def bounded_sums(series: Term, room: Term) -> Term:
    """Terms that are at least 0, and that use up no more than the room, a term in the index."""
    k, start, body = _parts(series)
    each = fill("0 <= x <= y - z and y >= 0", body, room, substitute(room, {k: node("add", k, ONE)}))
    bounded = node("and", existence(series), node("le", series, substitute(room, {k: start})))
    return implication(node("and", whole(start), throughout(series, each)), bounded)


def staircase(total: Term) -> Term:
    """A series or a finite sum is the integral of a step function."""
    require(total.op == "series" or (total.op == "sum" and total.args[3] is TRUE), "expected a plain sum")
    k, low, body = *total.args[:2], total.args[-1]
    x, high = fresh(var("x"), total.free), INFINITY if total.op == "series" else total.args[2]
    area = node("integral", x, low, high, substitute(body, {k: node("floor", x)}))
    if total.op == "series":
        return implication(whole(low), alike(total, area))
    return implication(node("and", whole(low), whole(high)), has_value(area, total))


def taylor_series(function: Term, x: Term, degree: Term) -> Term:
    """With a degree, it is differentiated so often term by term, and multiplied by that power of x."""
    require(function in TAYLOR and degree.op == "num", "expected a standard function and a degree")
    inside, start, body = TAYLOR[function]
    require(degree.data in range(MAX_DEGREE + 1 if "x**n" in body else 1), "expected a smaller degree")
    term, value = template(body), polynomial(function)
    for n in range(int(degree.data.p)):
        term, value = node("mul", node("sub", N, num(n)), term), slope(value, X)
    series = node("series", N, num(start), term)
    total = node("mul", node("pow", X, degree), value.term)
    return substitute(implication(template(inside), has_value(series, total)), {X: x})


def basel_series() -> Term:
    return has_value(node("series", N, ONE, template("1/n**2")), template("pi**2/6"))


SCHEMAS = (
    total_linearity,
    total_sign,
    series_tail,
    series_shift,
    telescoping,
    bounded_sums,
    staircase,
    taylor_series,
    basel_series,
)

"""The axiom schemas for what has a given law, and for the means under the named ones."""

from __future__ import annotations

from math import comb, factorial

from flint import fmpz

from ...errors import require
from ...terms.kinds.row import NUMBER
from ...terms.laws import chances, domain, stated
from ...terms.measurable import measurability
from ...terms.space import is_one
from ...terms.term import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    Term,
    along_axes,
    applied,
    axes,
    conjunction,
    entry,
    fresh,
    implication,
    is_formula,
    new_index,
    new_indices,
    node,
    num,
    substitute,
    subterms,
    var,
    whole,
)
from ...terms.text import fill
from .averages import frame_of

MAX_ORDER = 24

# For which z the mean of exp(z·outcome) exists, and what it is.
_GENERATING = {
    "gaussian": ("True", "exp(z*x + z**2*y**2/2)"),
    "exponential": ("z < x", "x/(x - z)"),
    "poisson": ("True", "exp(x*(exp(z) - 1))"),
    "uniform": ("True", "1 if z == 0 else (exp(z*y) - exp(z*x))/(z*(y - x))"),
}


# With respect to length, or for the Poisson law to counting.
_DENSITIES = {
    "gaussian": "exp(-(z - x)**2/(2*y**2))/(y*sqrt(2*pi))",
    "exponential": "x*exp(-x*z)",
    "uniform": "1/(y - x)",
    "poisson": "exp(-x)*x**z/factorial(z)",
}


def transfer(same_law: Term, u: Term, body: Term) -> Term:
    """Values with one law, with 0 beyond their sizes, agree in all that is said of them through u."""
    require(same_law.op == "same_law" and u.op == "var" and not u.data.integer, "expected two laws")
    function = node("lambda", u, node("indicator", body) if is_formula(body) else body)
    sides = []
    for law, variable in (same_law.args[:2], same_law.args[2:]):
        require(variable.op == "lambda" and law.op != "conditional", "expected a function of an outcome")
        frame = frame_of(fresh(variable.args[0], frozenset(subterms(same_law, function))), law)
        value = substitute(variable.args[1], {variable.args[0]: frame.x})
        require(not any(frame.x in size.free for size in axes(value)), "expected a fixed size")
        if is_formula(body):
            event = (
                node("eq", applied(function, [value]), ONE) if u.data.shape else substitute(body, {u: value})
            )
            sides.append([node("almost", frame.x, law, event)])
        else:
            value = applied(function, [value])
            sides.append([node("has_mean", frame.x, law, value), node("expect", frame.x, law, value)])
    premise = node("and", is_one(same_law), measurability(body, frozenset({u})))
    return node("implies", premise, conjunction(node("eq", a, b) for a, b in zip(*sides, strict=True)))


def finite_law(x: Term, law: Term, body: Term) -> Term:
    frame = frame_of(x, law)
    require(body.type == NUMBER and (law.op == "uniform_range" or chances(law)), "expected few outcomes")
    total = ZERO
    for value, chance in chances(law):
        total = node("add", total, node("mul", chance, substitute(body, {x: value})))
    if law.op == "uniform_range":
        i, (low, high) = new_index(body, law), law.args
        total = node("div", node("sum", i, low, high, TRUE, substitute(body, {x: i})), node("sub", high, low))
    return node("implies", domain(law), node("eq", frame.average(body), total))


def density(x: Term, law: Term, body: Term) -> Term:
    """A mean is an integral. Under the Poisson law it is the chance of one value that is given."""
    frame = frame_of(x, law)
    require(law.op in _DENSITIES and body.type == NUMBER, "expected a number under a law with a density")
    if law.op == "poisson":
        require(x not in body.free, "expected a value that is fixed")
        same = node("eq", frame.average(node("eq", x, body)), stated(law, _DENSITIES[law.op], body))
        return node("implies", conjunction([domain(law), whole(body), node("ge", body, ZERO)]), same)
    ends = {"gaussian": (MINUS_INFINITY, INFINITY), "exponential": (ZERO, INFINITY)}.get(law.op, law.args)
    parts = x, *ends, node("mul", body, stated(law, _DENSITIES[law.op], x))
    same = node("eq", frame.average(body), node("integral", *parts))
    premise = conjunction([domain(law), is_one(node("integrable", *parts))])
    return node("implies", premise, conjunction([frame.has_mean(body), same]))


def _without_row(x: Term, row: Term, term: Term, keep: bool) -> Term:
    """The term where that row of the outcome is 0, or else where all the others are."""
    indices = new_indices(len(x.data.shape), x, row)
    kept = node("ite", node("eq" if keep else "ne", indices[0], row), entry(x, indices), ZERO)
    return substitute(term, {x: along_axes("array", indices, x.data.shape, kept)})


def row_product(x: Term, law: Term, row: Term, first: Term, second: Term) -> Term:
    """The first factor depends on one of the independent rows, and the second on the others."""
    frame, product = frame_of(x, law), node("mul", first, second)
    require(law.op == "iid" and x not in row.free, "expected independent rows")
    own = (node("eq", t, _without_row(x, row, t, keep)) for t, keep in ((first, True), (second, False)))
    premise = conjunction(
        [frame.has_mean(first), frame.has_mean(second), *(node("forall", x, e) for e in own)]
    )
    same = node("eq", frame.average(product), node("mul", frame.mean(first), frame.mean(second)))
    return node("implies", premise, conjunction([frame.has_mean(product), same]))


def _moment(law: str, k: int) -> str:
    if law == "gaussian":
        even = (
            f"{comb(k, j) * factorial(j) // (factorial(j // 2) << j // 2)}*x**{k - j}*y**{j}"
            for j in range(0, k + 1, 2)
        )
        return " + ".join(even)
    if law == "poisson":
        return " + ".join(f"{fmpz.stirling_s2(k, j)}*x**{j}" for j in range(k + 1))
    if law == "uniform":
        return f"({' + '.join(f'x**{j}*y**{k - j}' for j in range(k + 1))})/{k + 1}"
    return f"{factorial(k)}/x**{k}"


def moment(law: Term, order: Term) -> Term:
    is_small = order.op == "num" and order.data in range(1, MAX_ORDER + 1)
    require(law.op in _GENERATING and is_small, "expected a named law and a small order")
    z, k = fresh(var("ω"), law.free), int(order.data.p)
    mean = node("expect", z, law, node("pow", z, num(k)))
    return node("implies", domain(law), node("eq", mean, stated(law, _moment(law.op, k))))


def generating_function(law: Term, rate: Term, *curve: Term) -> Term:
    """The mean of exp(rate·z), or for a Gaussian z also that of exp(rate·z + curve·z²)."""
    require(law.op in _GENERATING and len(curve) <= (law.op == "gaussian"), "expected a named law")
    frame = frame_of(fresh(var("ω"), law.free.union(rate.free, *(c.free for c in curve))), law)
    exponent = node("mul", rate, frame.x)
    exists, value = (stated(law, text, rate) for text in _GENERATING[law.op])
    for c in curve:
        exponent, room = (
            node("add", exponent, fill("x*y**2", c, frame.x)),
            fill("1 - 2*x*y**2", c, law.args[1]),
        )
        top = node("add", value.args[0], fill("x*y**2", c, law.args[0]))
        exists, value = node("gt", room, ZERO), fill("exp(x/y)/sqrt(y)", top, room)
    body = node("exp", exponent)
    same = node("eq", frame.average(body), value)
    return implication(conjunction([domain(law), exists]), conjunction([frame.has_mean(body), same]))


SCHEMAS = (transfer, finite_law, density, row_product, moment, generating_function)

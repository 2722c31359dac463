"""The axiom schemas for probabilities and expectations, which are both called averages here.

In the total reading a size is rounded up, a law with any other parameter outside its domain is the mass
at 0, and an expectation that does not exist is 0.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from ...errors import require
from ...terms.kinds.laws import LAWS
from ...terms.laws import domain, stated, support
from ...terms.measurable import is_measurable, measurability
from ...terms.term import (
    AVERAGES,
    ONE,
    TRUE,
    ZERO,
    Term,
    along_axes,
    conjunction,
    entry,
    fresh,
    implication,
    in_range,
    is_formula,
    is_position,
    layers,
    new_indices,
    node,
    num,
    shape_of,
    substitute,
    subterms,
    var,
    whole,
)
from ..definedness import existence
from ..poly import decode

# Where a law on the line is symmetric, and the mirror image of its outcome.
_MIRRORS = {
    "rademacher": ("True", "-z"),
    "bernoulli": ("x == 1/2", "1 - z"),
    "uniform": ("True", "x + y - z"),
    "gaussian": ("True", "2*x - z"),
}


def _opened(average: Term) -> tuple[Term, ...]:
    require(average.op in AVERAGES, "expected a probability or an expectation")
    require(is_measurable(average.args[2]), "expected a measurable term")
    return average.args


def _measured(average: Term) -> Term:
    """In place of `_opened`, where a Borel function will do."""
    require(average.op in AVERAGES, "expected a probability or an expectation")
    return measurability(average.args[2], frozenset(average.args[:1]))


def _outcome(law: Term, *terms: Term) -> Term:
    return fresh(var("ω", False, shape_of(law)), frozenset(subterms(law, *terms)))


def _surely(law: Term, x: Term, claim: Term) -> Term:
    return node("forall", x, implication(support(law, x), claim))


def _linear(total: Term, leaf: Callable[[Term], Term | None], fixed: frozenset[Term]) -> Term | None:
    """The term with one leaf replaced in each product, if it has any. No sum may bind a `fixed` variable."""
    if total.op == "sum":
        inner = None if total.args[0] in fixed else _linear(total.args[4], leaf, fixed)
        return None if inner is None else node("sum", *total.args[:4], inner)
    if total.op != "poly":
        return leaf(total)
    result, changed = ZERO, False
    for monomial, c in decode(total).terms.items():
        factors = [atom for atom, power in monomial for _ in range(power)]
        for position, factor in enumerate(factors):
            if (replaced := _linear(factor, leaf, fixed)) is not None:
                factors[position], changed = replaced, True
                break
        result = node("add", result, reduce(lambda a, b: node("mul", a, b), factors, num(c)))
    return result if changed else None


def _pointwise(total: Term, law: Term, x: Term, kept: tuple[Term, ...] = ()) -> Term:
    """An integrable term in x whose expectation is `total`, a combination of averages under the law."""

    def leaf(term: Term) -> Term | None:
        if term.op not in AVERAGES or term.args[1] is not law or term in kept:
            return None
        value = substitute(_opened(term)[2], {term.args[0]: x})
        if term.op == "prob":
            return node("indicator", value)
        return value if existence(term) is TRUE else node("mul", existence(term).args[0], value)

    found = _linear(total, leaf, law.free)
    return total if found is None else found


def expectation(total: Term, law: Term, *kept: Term) -> Term:
    """Expectation is linear and monotone. The `kept` averages count as constants."""
    x = _outcome(law, total)
    require((pointwise := _pointwise(total, law, x, kept)) is not total, "expected an average under this law")
    return implication(_surely(law, x, node("ge", pointwise, ZERO)), node("ge", total, ZERO))


def cover(denied: Term, *chances: Term) -> Term:
    """If one of the events must occur, their chances add up to 1 or more. The first few are `denied`."""
    require(denied.op == "num" and chances, "expected a number and some events")
    law = _opened(chances[0])[1]
    x, events, total = _outcome(law, *chances), [], ZERO
    for position, chance in enumerate(chances):
        require(chance.op == "prob" and _opened(chance)[1] is law, "expected events under one law")
        event, is_denied = substitute(chance.args[2], {chance.args[0]: x}), position < denied.data
        events.append(node("not", event) if is_denied else event)
        total = node("add", total, node("sub", ONE, chance) if is_denied else chance)
    return node("implies", _surely(law, x, node("or", *events)), node("ge", total, ONE))


def dominated_mean(mean: Term, total: Term) -> Term:
    old, law, body = _opened(mean)
    x = _outcome(law, mean, total)
    smaller = node("le", node("abs", substitute(body, {old: x})), node("abs", _pointwise(total, law, x)))
    return node("implies", _surely(law, x, smaller), node("eq", node("has_mean", *mean.args), ONE))


def _with_row(average: Term, row: Term, value: Term) -> Term:
    """The body, with one row of the outcome replaced."""
    x, law, body = _opened(average)
    require(law.op == "iid" and x not in row.free, "expected independent rows")
    indices = new_indices(len(x.data.shape), x, row, law)
    mixed = node("ite", node("eq", indices[0], row), entry(value, indices[1:]), entry(x, indices))
    return substitute(body, {x: along_axes("array", indices, shape_of(law), mixed)})


def _is_row(row: Term, law: Term) -> Term:
    return conjunction([whole(row), in_range(row, ZERO, law.args[0])])


def _given_other_rows(average: Term, row: Term) -> Term:
    require(_opened(average)[1].op == "iid", "expected independent rows")
    own = _outcome(of_row := average.args[1].args[1], average, row)
    return node(average.op, own, of_row, _with_row(average, row, own))


def conditioning(average: Term, row: Term, bound: Term, sign: Term) -> Term:
    """A bound on the average over one row, whatever the other rows are, bounds the whole average."""
    inner, (x, law, _) = _given_other_rows(average, row), average.args
    require(x not in bound.free | sign.free, "expected a bound that is not random")
    each, overall = (node("le", node("mul", sign, a), bound) for a in (inner, average))
    return implication(conjunction([_is_row(row, law), existence(average), _surely(law, x, each)]), overall)


def one_row(average: Term, row: Term) -> Term:
    """Fubini's theorem: average over one row first."""
    inner, (x, law, _) = _given_other_rows(average, row), average.args
    outer = node("expect", x, law, inner)
    return node(
        "implies",
        conjunction([_is_row(row, law), existence(average)]),
        conjunction([existence(outer), node("eq", average, outer)]),
    )


def marginal(average: Term, count: Term, row: Term) -> Term:
    """Each of `count` independent rows has the law of this average."""
    measured, (own, law, body) = _measured(average), average.args
    x = _outcome(rows := node("iid", count, law), average, row)
    other = node(average.op, x, rows, substitute(body, {own: _row_of(x, row)}))
    both = [node("eq", average, other)]
    if average.op == "expect":
        both.append(node("eq", *(node("has_mean", *a.args) for a in (average, other))))
    return node("implies", conjunction([domain(rows), _is_row(row, rows), measured]), conjunction(both))


def _row_of(x: Term, row: Term) -> Term:
    indices = new_indices(len(x.data.shape) - 1, x, row)
    return along_axes("array", indices, x.data.shape[1:], entry(x, (row, *indices)))


def independence(average: Term, count: Term, index: Term) -> Term:
    """With one such event or factor for each row, by its `index`, the averages multiply."""
    measured, (own, law, body) = _measured(average), average.args
    require(
        index.op == "var" and index.data[1:3] == (True, ()) and index not in law.free | count.free,
        "expected one law for all rows",
    )
    x = _outcome(rows := node("iid", count, law), average, index)
    each = substitute(body, {own: _row_of(x, index)})
    joint = node(
        average.op, x, rows, node("all" if is_formula(body) else "prod", index, ZERO, count, TRUE, each)
    )
    product = node("eq", joint, node("prod", index, ZERO, count, TRUE, average))
    premise = node(
        "and",
        domain(rows),
        node("all", index, ZERO, count, TRUE, conjunction([measured, existence(average)])),
    )
    return node("implies", premise, conjunction([existence(joint), product]))


def coin(average: Term, *row: Term) -> Term:
    """The two outcomes of a Bernoulli variable, or of one among independent ones."""
    x, law, body = _opened(average)
    toss = law.args[-1] if row else law
    require(toss.op == "bernoulli" and len(row) <= 1, "expected a Bernoulli variable")
    cases = [
        _with_row(average, row[0], value) if row else substitute(body, {x: value}) for value in (ONE, ZERO)
    ]
    heads, tails = (node(average.op, x, law, case) for case in cases)
    mixed = node("add", tails, node("mul", toss.args[0], node("sub", heads, tails)))
    premise = conjunction([domain(toss), *(_is_row(r, law) for r in row)])
    return node("implies", premise, node("eq", average, mixed))


def distribution(law: Term, point: Term) -> Term:
    text = LAWS[law.op].distribution if law.op in LAWS else None
    require(text, "expected a law with a continuous distribution function")
    x, value = _outcome(law, point), stated(law, text or "", point)
    both = (node("eq", node("prob", x, law, node(op, x, point)), value) for op in ("le", "lt"))
    return node("implies", domain(law), node("and", *both))


def antipodal(average: Term) -> Term:
    """A symmetric law is that of its mirror image."""
    x, law, body = _opened(average)
    indices, shape = new_indices(len(x.data.shape), x, law), shape_of(law)
    if law.op == "sphere":
        premise, opposite = TRUE, node("neg", entry(x, indices))
    else:
        *rows, line = layers(law)
        require(all(r.op == "iid" for r in rows) and line.op in _MIRRORS, "expected a symmetric law")
        premise, image = (stated(line, text, entry(x, indices)) for text in _MIRRORS[line.op])
        inside = conjunction(is_position(i, ZERO, size) for i, size in zip(indices, shape, strict=True))
        premise, opposite = conjunction([domain(line), premise]), node("ite", inside, image, ZERO)
    mirrored = substitute(body, {x: along_axes("array", indices, shape, opposite)})
    return implication(premise, node("eq", average, node(average.op, x, law, mirrored)))


def exchange(mean: Term) -> Term:
    """Fubini's theorem for an event in two independent variables."""
    x, first, chance = _opened(mean)
    y, second, event = _opened(chance)
    require(chance.op == "prob" and x not in second.free, "expected an event in two independent variables")
    z = _outcome(second, mean)
    return node("eq", mean, node("expect", z, second, node("prob", x, first, substitute(event, {y: z}))))


SCHEMAS = (
    expectation,
    cover,
    dominated_mean,
    conditioning,
    one_row,
    marginal,
    independence,
    coin,
    distribution,
    antipodal,
    exchange,
)

"""The axiom schemas for finite sums, products and maxima."""

from __future__ import annotations

from ...errors import require
from ...terms.term import (
    ONE,
    TRUE,
    ZERO,
    Term,
    conjunction,
    implication,
    node,
    substitute,
    whole,
)


def _over(binder: Term, quantifier: str, relation: str, bound: Term) -> Term:
    require(binder.args[0] not in bound.free, "the bound mentions the index")
    return node(quantifier, *binder.args[:4], node(relation, binder.args[4], bound))


def sum_sign(total: Term) -> Term:
    require(total.op == "sum", "expected a sum")
    return implication(_over(total, "all", "ge", ZERO), node("ge", total, ZERO))


def sum_positive(total: Term) -> Term:
    require(total.op == "sum", "expected a sum")
    premise = node("and", _over(total, "all", "ge", ZERO), _over(total, "any", "gt", ZERO))
    return implication(premise, node("gt", total, ZERO))


def sum_zero(total: Term) -> Term:
    require(total.op == "sum", "expected a sum")
    return implication(_over(total, "all", "eq", ZERO), node("eq", total, ZERO))


def count(index: Term, low: Term, high: Term) -> Term:
    total = node("sum", index, low, high, TRUE, ONE)
    premise = conjunction([whole(low), whole(high), node("le", low, high)])
    return implication(premise, node("eq", total, node("sub", high, low)))


def empty(fold: Term) -> Term:
    require(fold.op in ("sum", "prod"), "expected a sum or a product")
    return implication(
        node("le", fold.args[2], fold.args[1]), node("eq", fold, ZERO if fold.op == "sum" else ONE)
    )


def last_term(fold: Term) -> Term:
    require(fold.op in ("sum", "prod") and fold.args[3] is TRUE, "expected a sum or a product with no filter")
    index, low, high, _, body = fold.args
    last = node("sub", high, ONE)
    shorter = node(fold.op, index, low, last, TRUE, body)
    split = node("add" if fold.op == "sum" else "mul", shorter, substitute(body, {index: last}))
    return implication(node("and", whole(high), node("le", low, last)), node("eq", fold, split))


def split(fold: Term, middle: Term) -> Term:
    require(fold.op in ("sum", "prod"), "expected a sum or a product")
    index, low, high, test, body = fold.args
    require(index not in middle.free, "the limit mentions the index")
    parts = (node(fold.op, index, *limits, test, body) for limits in ((low, middle), (middle, high)))
    premise = conjunction([whole(middle), node("le", low, middle), node("le", middle, high)])
    return implication(premise, node("eq", fold, node("add" if fold.op == "sum" else "mul", *parts)))


def shift(fold: Term, offset: Term) -> Term:
    require(fold.op in ("sum", "prod"), "expected a sum or a product")
    index = fold.args[0]
    require(index not in offset.free, "the offset mentions the index")
    limits = (node("add", limit, offset) for limit in fold.args[1:3])
    inside = (substitute(part, {index: node("sub", index, offset)}) for part in fold.args[3:])
    return implication(whole(offset), node("eq", fold, node(fold.op, index, *limits, *inside)))


def product_order(product: Term, larger: Term) -> Term:
    """`larger` is a term in the product's index."""
    require(product.op == "prod", "expected a product")
    other = node("prod", *product.args[:4], larger)
    each = node("and", node("le", ZERO, product.args[4]), node("le", product.args[4], larger))
    ordered = node("and", node("le", ZERO, product), node("le", product, other))
    return implication(node("all", *product.args[:4], each), ordered)


def product_log(product: Term) -> Term:
    require(product.op == "prod", "expected a product")
    logarithms = node("sum", *product.args[:4], node("log", product.args[4]))
    return implication(_over(product, "all", "gt", ZERO), node("eq", product, node("exp", logarithms)))


def maximum(largest: Term) -> Term:
    require(largest.op == "maximum", "expected a maximum")
    attained = implication(node("any", *largest.args[:4], TRUE), _over(largest, "any", "eq", largest))
    return node("and", _over(largest, "all", "le", largest), attained)


SCHEMAS = (
    sum_sign,
    sum_positive,
    sum_zero,
    count,
    empty,
    last_term,
    split,
    shift,
    product_order,
    product_log,
    maximum,
)

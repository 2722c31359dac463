"""The axiom schemas. Each takes terms and returns a formula that is true in the total reading."""

from __future__ import annotations

from collections.abc import Callable

from ..errors import Rejected
from ..terms.functions import FUNCTIONS
from ..terms.term import ONE, TRUE, ZERO, Term, conjunction, implication, is_formula, node, substitute, whole
from ..terms.text import N, X, Y, Z, template
from . import calculus, measure
from .normal import polynomial
from .poly import is_integer
from .witness import status

# Formulas in x, y, z and a whole n.
FORMULAS = {
    "square": "x**2 >= 0 and (x == 0 or x**2 > 0)",
    "inverse": "x == 0 or x*(1/x) == 1",
    "inverse.sign": "implies(x > 0, 1/x > 0) and implies(x < 0, 1/x < 0)",
    "root": "implies(x >= 0 and n >= 1, x**(1/n) >= 0 and (x**(1/n))**n == x)",
}
for _name, _entry in FUNCTIONS.items():
    _rest = ", y" if _entry.arity == 2 else ""
    _at_x, _at_z = (f"({v}**y)" if _name == "pow" else f"{_name}({v}{_rest})" for v in "xz")
    FORMULAS |= {f"{_name}.{fact}": text for fact, text in _entry.facts.items()}
    for _trend, _where, _sign in (("rising", _entry.rising, "<"), ("falling", _entry.falling, ">")):
        if _where:
            _both = f"({_where}) and ({_where.replace('x', 'z')})"
            FORMULAS[f"{_name}.{_trend}"] = f"implies({_both} and x <= z, {_at_x} {_sign}= {_at_z})"
            FORMULAS[f"{_name}.{_trend}.strictly"] = f"implies({_both} and x < z, {_at_x} {_sign} {_at_z})"

SCHEMAS: dict[str, Callable[..., Term]] = {
    rule.__name__: rule for rule in (*measure.SCHEMAS, *calculus.SCHEMAS)
}


def _schema(function: Callable[..., Term]) -> Callable[..., Term]:
    SCHEMAS[function.__name__] = function
    return function


def _require(condition: object, message: str) -> None:
    if not condition:
        raise Rejected(message)


def parameters(name: str) -> list[Term]:
    return [v for v in (X, Y, Z, N) if v in template(FORMULAS[name]).free]


def axiom(name: str, args: tuple[Term, ...]) -> Term:
    if name in SCHEMAS:
        return SCHEMAS[name](*args)
    _require(name in FORMULAS and len(args) == len(parameters(name)), f"there is no axiom `{name}` like this")
    values = dict(zip(parameters(name), args, strict=True))
    _require(N not in values or is_integer(polynomial(values[N]).term), "n must be whole")
    return substitute(template(FORMULAS[name]), values)


def _over(binder: Term, quantifier: str, relation: str, bound: Term) -> Term:
    _require(binder.args[0] not in bound.free, "the bound mentions the index")
    return node(quantifier, *binder.args[:4], node(relation, binder.args[4], bound))


@_schema
def sum_sign(total: Term) -> Term:
    _require(total.op == "sum", "expected a sum")
    return implication(_over(total, "all", "ge", ZERO), node("ge", total, ZERO))


@_schema
def sum_positive(total: Term) -> Term:
    _require(total.op == "sum", "expected a sum")
    premise = node("and", _over(total, "all", "ge", ZERO), _over(total, "any", "gt", ZERO))
    return implication(premise, node("gt", total, ZERO))


@_schema
def sum_zero(total: Term) -> Term:
    _require(total.op == "sum", "expected a sum")
    return implication(_over(total, "all", "eq", ZERO), node("eq", total, ZERO))


@_schema
def count(index: Term, low: Term, high: Term) -> Term:
    total = node("sum", index, low, high, TRUE, ONE)
    premise = conjunction([whole(low), whole(high), node("le", low, high)])
    return implication(premise, node("eq", total, node("sub", high, low)))


@_schema
def empty(fold: Term) -> Term:
    _require(fold.op in ("sum", "prod"), "expected a sum or a product")
    return implication(
        node("le", fold.args[2], fold.args[1]), node("eq", fold, ZERO if fold.op == "sum" else ONE)
    )


@_schema
def last_term(fold: Term) -> Term:
    _require(
        fold.op in ("sum", "prod") and fold.args[3] is TRUE, "expected a sum or a product with no filter"
    )
    index, low, high, _, body = fold.args
    last = node("sub", high, ONE)
    shorter = node(fold.op, index, low, last, TRUE, body)
    split = node("add" if fold.op == "sum" else "mul", shorter, substitute(body, {index: last}))
    return implication(node("and", whole(high), node("le", low, last)), node("eq", fold, split))


@_schema
def split(fold: Term, middle: Term) -> Term:
    _require(fold.op in ("sum", "prod"), "expected a sum or a product")
    index, low, high, test, body = fold.args
    _require(index not in middle.free, "the limit mentions the index")
    parts = (node(fold.op, index, *limits, test, body) for limits in ((low, middle), (middle, high)))
    premise = conjunction([whole(middle), node("le", low, middle), node("le", middle, high)])
    return implication(premise, node("eq", fold, node("add" if fold.op == "sum" else "mul", *parts)))


@_schema
def shift(fold: Term, offset: Term) -> Term:
    _require(fold.op in ("sum", "prod"), "expected a sum or a product")
    index = fold.args[0]
    _require(index not in offset.free, "the offset mentions the index")
    limits = (node("add", limit, offset) for limit in fold.args[1:3])
    inside = (substitute(part, {index: node("sub", index, offset)}) for part in fold.args[3:])
    return implication(whole(offset), node("eq", fold, node(fold.op, index, *limits, *inside)))


@_schema
def product_order(product: Term, larger: Term) -> Term:
    """`larger` is a term in the product's index."""
    _require(product.op == "prod", "expected a product")
    other = node("prod", *product.args[:4], larger)
    each = node("and", node("le", ZERO, product.args[4]), node("le", product.args[4], larger))
    ordered = node("and", node("le", ZERO, product), node("le", product, other))
    return implication(node("all", *product.args[:4], each), ordered)


@_schema
def product_log(product: Term) -> Term:
    _require(product.op == "prod", "expected a product")
    logarithms = node("sum", *product.args[:4], node("log", product.args[4]))
    return implication(_over(product, "all", "gt", ZERO), node("eq", product, node("exp", logarithms)))


@_schema
def maximum(largest: Term) -> Term:
    _require(largest.op == "maximum", "expected a maximum")
    attained = implication(node("any", *largest.args[:4], TRUE), _over(largest, "any", "eq", largest))
    return node("and", _over(largest, "all", "le", largest), attained)


@_schema
def indicator(test: Term) -> Term:
    value = node("indicator", test)
    return node("ite", test, node("eq", value, ONE), node("eq", value, ZERO))


@_schema
def equals(hole: Term, context: Term, old: Term, new: Term) -> Term:
    """Equals may be put for equals."""
    _require(hole.op == "var" and not hole.data.shape, "expected a scalar variable")
    before, after = substitute(context, {hole: old}), substitute(context, {hole: new})
    return implication(node("eq", old, new), node("implies" if is_formula(context) else "eq", before, after))


@_schema
def induction(index: Term, start: Term, claim: Term) -> Term:
    _require(index.op == "var" and index.data.integer and not index.data.shape, "expected a whole variable")
    _require(index not in start.free, "the start mentions the variable")
    reached = node("ge", index, start)
    step = implication(node("and", reached, claim), substitute(claim, {index: node("add", index, ONE)}))
    premise = node("and", whole(start), substitute(claim, {index: start}), node("forall", index, step))
    return implication(premise, node("forall", index, implication(reached, claim)))


@_schema
def computed(formula: Term) -> Term:
    """A formula with no variables, which Arb confirms."""
    _require(is_formula(formula) and status((), formula, {}) == "holds", "Arb does not confirm the formula")
    return formula

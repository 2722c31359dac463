"""The axiom schemas for what holds almost surely, and for averages under any law or given any σ-algebra.

Each takes the outcome x and what it is drawn `under`, as a `Frame` does.
"""

from __future__ import annotations

from ...errors import require
from ...terms.kinds.chance import SIGMA
from ...terms.kinds.row import LAW, NUMBER
from ...terms.laws import support
from ...terms.space import SPACE, Frame, is_one
from ...terms.term import (
    TRUE,
    ZERO,
    Term,
    along_axes,
    applied,
    axes,
    conjunction,
    entry,
    implication,
    is_formula,
    make,
    new_index,
    new_indices,
    node,
    shape_of,
    substitute,
)
from ..logic import LITERALS, side
from ..normal import canonical, normal, polynomial
from ..poly import UNIT, Poly


def frame_of(x: Term, under: Term) -> Frame:
    frame = Frame(x, under)
    require(under.type in (LAW, SIGMA) and x not in under.free, "expected a law or a σ-algebra that is fixed")
    is_outcome = x.op == "var" and not x.data.integer and x.data.shape == shape_of(frame.law)
    require(is_outcome, "expected an outcome of the law")
    return frame


def test_of(fact: Term) -> Term | None:
    """The atom of which a normal formula says that it is 1."""
    if fact.op != "eq" or len(atoms := side(fact).atoms) != 1:
        return None
    return atoms[0] if side(fact).terms == (Poly.atom(atoms[0]) - UNIT).terms else None


def at_outcome(fact: Term, frame: Frame) -> Term:
    """What a normal formula without x says of almost every x. Only countably many null sets are joined."""
    if fact.op in ("and", "or"):
        return make(fact.op, tuple(at_outcome(part, frame) for part in fact.args))
    if fact.op == "forall":
        index = fact.args[0]
        is_countable = index.data.integer and not index.data.shape and index not in frame.law.free
        return node("forall", index, at_outcome(fact.args[1], frame)) if is_countable else fact
    test = test_of(fact)
    if test is None or test.op != "almost" or test.args[1] is not canonical(frame.law):
        return fact
    return substitute(test.args[2], {test.args[0]: frame.x})


def surely(x: Term, under: Term, facts: Term, claim: Term) -> Term:
    """What follows at each outcome from facts that hold almost surely, holds almost surely."""
    frame, facts = frame_of(x, under), normal(facts)
    require(x not in facts.free, "expected facts that are not random")
    each = implication(conjunction([support(frame.law, x), at_outcome(facts, frame)]), claim)
    return node("implies", node("and", facts, node("forall", x, each)), frame.almost(claim))


def spread(frame: Frame, body: Poly) -> tuple[Term, Term]:
    """The mean with fixed factors and finite sums moved outside, and that the means left inside exist."""
    x, total, conditions = frame.x, ZERO, []
    for monomial, c in body.terms.items():
        fixed = Poly.monomial((f for f in monomial if x not in f[0].free), c)
        random = Poly.monomial(f for f in monomial if x in f[0].free)
        sums = (a for a in random.atoms if a.op == "sum" and x not in a.args[1].free | a.args[2].free)
        if (found := next(sums, None)) is None:
            value, exists = frame.mean(random.term), frame.has_mean(random.term)
        else:
            own, low, high, test, summand = found.args
            i = new_index(random.term, frame.under, x)
            others = ((a, n - (a is found)) for a, n in monomial if x in a.free)
            term = substitute(node("ite", test, summand, ZERO), {own: i})
            value, exists = spread(frame, Poly.monomial(f for f in others if f[1]) * polynomial(term))
            value = node("sum", i, low, high, TRUE, value)
            exists = TRUE if exists is TRUE else node("all", i, low, high, TRUE, exists)
        total = node("add", total, node("mul", fixed.term, value))
        conditions.append(
            implication(conjunction(a.args[0] for a in fixed.atoms if a.op == "indicator"), exists)
        )
    return total, conjunction(conditions)


def linearity(x: Term, under: Term, body: Term) -> Term:
    """The chance of an event is the mean of its indicator. A sum is taken as written, lest it collapse."""
    frame = frame_of(x, under)
    number = node("indicator", body) if is_formula(body) else body
    value, exists = spread(frame, Poly.atom(number) if number.op == "sum" else polynomial(number))
    same = frame.almost(node("eq", frame.average(body), value))
    return node("implies", exists, conjunction([frame.has_mean(number), same]))


def positivity(x: Term, under: Term, sign: Term) -> Term:
    """A mean has the sign that its term has almost surely."""
    frame = frame_of(x, under)
    require(sign.op in LITERALS[:2] and sign.args[1] is ZERO, "expected a term compared with 0")
    premise = conjunction([frame.has_mean(sign.args[0]), frame.almost(sign)])
    return node("implies", premise, frame.almost(node(sign.op, frame.average(sign.args[0]), ZERO)))


def same_mean(x: Term, under: Term, first: Term, second: Term) -> Term:
    frame = frame_of(x, under)
    require(is_formula(first) == is_formula(second), "expected two numbers or two events")
    a, b = (node("indicator", t) if is_formula(t) else t for t in (first, second))
    exists = implication(frame.has_mean(a), frame.has_mean(b))
    same = frame.almost(node("eq", frame.average(first), frame.average(second)))
    return node("implies", frame.almost(node("eq", a, b)), conjunction([exists, same]))


def vanishing(x: Term, law: Term, body: Term) -> Term:
    frame = frame_of(x, law)
    require(not frame.is_conditional and body.type == NUMBER, "expected a number under a law")
    signs = frame.almost(node("ge", body, ZERO)), node("le", frame.average(body), ZERO)
    return node("implies", conjunction([frame.has_mean(body), *signs]), frame.almost(node("eq", body, ZERO)))


def domination(x: Term, under: Term, body: Term, bound: Term) -> Term:
    frame = frame_of(x, under)
    between = frame.almost(node("and", node("le", node("neg", bound), body), node("le", body, bound)))
    premise = conjunction([frame.measurable(body), frame.has_mean(bound), between])
    return node("implies", premise, frame.has_mean(body))


def mean_of_product(x: Term, under: Term, product: Term, first: Term, second: Term) -> Term:
    """The Cauchy-Schwarz inequality."""
    frame, terms = frame_of(x, under), (product, first, second)

    def bound(c: Term, a: Term, b: Term) -> Term:
        return node("le", node("mul", c, c), node("mul", a, b))

    each = node("ge", first, ZERO), node("ge", second, ZERO), bound(*terms)
    premise = conjunction([*map(frame.has_mean, terms), *map(frame.almost, each)])
    return node("implies", premise, frame.almost(bound(*map(frame.mean, terms))))


def jensen(x: Term, under: Term, function: Term, point: Term) -> Term:
    frame, shape = frame_of(x, under), axes(point)
    require(function.op == "lambda" and function.args[1].type == NUMBER, "expected a function with one value")
    require(
        x not in function.free.union(*(size.free for size in shape)), "expected a fixed function and size"
    )
    indices = new_indices(len(shape), point, under, x)
    item, value = entry(point, indices), applied(function, [point])
    exists = along_axes("all", indices, shape, frame.has_mean(item))
    at_mean = applied(function, [along_axes("array", indices, shape, frame.mean(item))])
    premise = conjunction([is_one(node("convex", function)), exists, frame.has_mean(value)])
    return node("implies", premise, frame.almost(node("le", at_mean, frame.mean(value))))


def tower(x: Term, under: Term, field: Term, body: Term) -> Term:
    outer, inner = frame_of(x, under), frame_of(x, field)
    require(inner.is_conditional and outer.law is SPACE and body.type == NUMBER, "expected a σ-algebra")
    is_finer = is_one(node("coarser", under, field)) if outer.is_conditional else TRUE
    first = inner.average(body)
    same = outer.almost(node("eq", outer.average(first), outer.average(body)))
    return node(
        "implies", conjunction([outer.has_mean(body), is_finer]), conjunction([outer.has_mean(first), same])
    )


def pull_out(x: Term, field: Term, factor: Term, rest: Term) -> Term:
    """What is known comes out of a conditional mean. By Tonelli, that also shows when the product has one."""
    frame = frame_of(x, field)
    require(frame.is_conditional and rest.type == NUMBER, "expected a σ-algebra and two numbers")
    product = node("mul", factor, rest)
    same = frame.almost(node("eq", frame.average(product), node("mul", factor, frame.mean(rest))))
    is_small = frame.almost(node("ge", rest, ZERO)), frame.has_mean(node("mul", factor, frame.mean(rest)))
    exists = implication(conjunction(is_small), frame.has_mean(product))
    return node(
        "implies", conjunction([frame.knows(factor), frame.has_mean(rest)]), conjunction([same, exists])
    )


SCHEMAS = (
    surely,
    linearity,
    positivity,
    same_mean,
    vanishing,
    domination,
    mean_of_product,
    jensen,
    tower,
    pull_out,
)

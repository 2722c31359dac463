"""Exponential moments: for an exponent u, a term v such that the mean of exp(u) is at most exp(v)."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...kernel.axioms import axiom
from ...kernel.certificate import Product
from ...kernel.logic import LITERALS, literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.space import OUTCOME, SPACE, Frame, is_one
from ...terms.term import TRUE, ZERO, Term, in_range, node, substitute
from ..algebra import atoms, coefficients, is_closed, kinds_in
from ..measure.averages import of_one_row
from ..scope import Scope
from .clauses import LEARNT, clauses, completed, for_each, instance, without_chance
from .factors import as_product, exponential, product_of_exponentials, splits
from .facts import pointwise
from .frames import PLAIN, closed, has_averages, opened, parted
from .hoeffding import by_hoeffding
from .independence import product_rule, rows_in
from .laws import under_law
from .matching import guesses, put
from .moments import Found, as_moment, bounded, concluded, dominated, logarithm, mean_sign, moment, shifted
from .outcomes import by_numbers, same
from .premises import establish, use
from .rewriting import in_normal_form, simplified


def exponent(scope: Scope, frame: Frame, u: Poly) -> Poly | None:
    """That the mean exists, and is bounded so, is made known."""
    fixed, random = parted(u, frame.x)
    if not random.terms:
        return fixed
    ways = (_stated, _named, _of_largest, _of_sum, _of_row, _of_parts, _of_its_law, by_hoeffding)
    for way in (by_hoeffding,) if frame.is_conditional else ways:
        if (found := way(scope, frame, random)) is not None:
            own, v = found
            return shifted(scope, frame, own, v, u - own)
    return None


def exponential_moment(scope: Scope, average: Term) -> Iterator[Term]:
    frame, body = opened(average)
    if body.op == "exp" and (v := exponent(scope, frame, u := decode(body.args[0]))) is not None:
        yield closed(bounded(frame, u, v))
        yield in_normal_form(scope, closed(bounded(frame, u, v)))


def _stated(scope: Scope, frame: Frame, u: Poly) -> Found:
    target = moment(frame, u).term
    stated = (c for c in clauses(scope) if c.says.op in LITERALS[:3] and c.test is None)
    for clause in sorted(
        stated, key=lambda c: (len(side(c.says).terms), all(a.op != "exp" for a in atoms(c.says)))
    ):
        for pattern in (a for a in side(clause.says).atoms if a.op == "expect" and a.args[2].op == "exp"):
            for values in guesses(clause.variables, pattern, target):
                own, body = opened(average := put(pattern, values := completed(clause, values)))
                if (
                    own != frame
                    or body.op != "exp"
                    or parted(decode(body.args[0]), frame.x)[1].term is not u.term
                ):
                    continue
                fact = instance(scope, clause, values)
                rest, *weight = (
                    coefficients(side(fact), average) if fact is not None and fact.op in LITERALS else [UNIT]
                )
                if (
                    len(weight) == 1
                    and weight[0].is_constant
                    and (weight[0].offset < 0 or clause.says.op == "eq")
                ):
                    return concluded(
                        scope,
                        frame,
                        decode(body.args[0]),
                        logarithm(rest.scaled(-1 / weight[0].offset)),
                        fact,
                    )
    return None


def _named(scope: Scope, frame: Frame, u: Poly) -> Found:
    if len(u.terms) > 1 or any(atom.height for atom in u.atoms):
        return None
    value = simplified(scope, moment(frame, u))
    if value.term.op != "exp" or has_averages(value.term):
        return None
    return concluded(scope, frame, u, decode(value.term.args[0]), same(PLAIN, moment(frame, u), value))


def _each(
    scope: Scope, fold: Term, find: Callable[[Scope, Term], tuple[Frame, Poly]]
) -> tuple[Term, Poly, list[Term]] | None:
    """An index, a bound at that index, and the facts that say so for all."""
    found = []

    def one(inside: Scope, i: Term) -> Iterator[Term]:
        frame, u = find(inside, i)
        if (v := exponent(inside, frame, u)) is not None:
            found.append((i, v))
            yield from (bounded(frame, u, v), normal(frame.has_mean(exponential(u).term)))
            sign = use(inside, "positivity", *frame, node("ge", exponential(u).term, ZERO))
            yield from () if sign is None else (sign,)

    facts = for_each(scope, fold.args[0], lambda i: in_range(i, *fold.args[1:3]), one)
    LEARNT.of(scope).extend(f for f in facts if "has_mean" in kinds_in(f))
    return (*found[0], facts) if found else None


def _of_largest(scope: Scope, frame: Frame, u: Poly) -> Found:
    """The exponential of a size or a maximum is at most the sum of those of its options."""
    random = [atom for atom in u.atoms if frame.x in atom.free]
    if (
        len(random) != 1
        or random[0].op not in ("abs", "maximum")
        or len(parts := coefficients(u, random[0])) != 2
    ):
        return None
    largest, weight = random[0], parts[1]
    if largest.op == "abs":
        options = [weight * decode(largest.args[0]), -weight * decode(largest.args[0])]
        v, other = (exponent(scope, frame, option) for option in options)
        if v is None or other is None or v.term is not other.term:
            return None
        count, larger, facts = (
            Poly.constant(2),
            Poly.total(map(exponential, options)),
            [bounded(frame, o, v) for o in options],
        )
    else:
        own, low, high, _, body = largest.args
        if (
            found := _each(scope, largest, lambda _, i: (frame, weight * decode(put(body, {own: i}))))
        ) is None or found[0] in found[1].term.free:
            return None
        _, v, facts = found
        count, larger = (
            decode(high) - decode(low),
            polynomial(node("sum", own, low, high, TRUE, node("exp", node("mul", weight.term, body)))),
        )
    if (
        not pointwise(scope, frame, literal("ge", larger - exponential(u)), 2)
        or (below := dominated(scope, frame, u, larger)) is None
    ):
        return None
    total = literal("ge", count * exponential(v) - moment(frame, u))
    if by_numbers(scope, PLAIN, total, [below, *facts], 2) is None or not without_chance(
        scope, literal("gt", count)
    ):
        return None
    size = use(scope, "log.exp", count.term)
    if size is None:
        return None
    links = (
        scope.axiom("exp.add", logarithm(count).term, v.term),
        scope.derive(Product((size,), exponential(v).term)),
    )
    return concluded(scope, frame, u, logarithm(count) + v, total, *links)


def _of_sum(scope: Scope, frame: Frame, u: Poly) -> Found:
    """The mean of a product of independent factors."""
    if (product := as_product(scope, frame, exponential(u).term)) is None:
        return None
    own, low, high, _, factor = product.args

    def member(_: Scope, i: Term) -> tuple[Frame, Poly]:
        at = substitute(factor, {own: i})
        row, body = (
            (frame, at) if frame.law is SPACE else opened(polynomial(of_one_row(frame.average(at), at)).term)
        )
        return row, polynomial(node("log", body))

    if frame.law.op not in ("space", "iid") or (found := _each(scope, product, member)) is None:
        return None
    i, v, facts = found
    each = moment(*member(scope, i)).term
    args = ("mutual_product", OUTCOME, product) if frame.law is SPACE else ("independence", each, high, i)
    link = use(scope, *args)
    means, roofs = (node("prod", i, low, high, TRUE, t) for t in (each, node("exp", v.term)))
    order = scope.axiom("product_order", means, roofs.args[4])
    premise, ordered = map(normal, axiom("product_order", (means, roofs.args[4])).args)
    if by_numbers(scope, PLAIN, premise, facts, 1) is None or not scope.follows(ordered, order, premise):
        return None
    total = polynomial(node("sum", i, low, high, TRUE, v.term))
    return concluded(
        scope,
        frame,
        u,
        total,
        link,
        as_moment(scope, frame, polynomial(product), u),
        ordered,
        *product_of_exponentials(scope, roofs),
    )


def _of_row(scope: Scope, frame: Frame, u: Poly) -> Found:
    """Under independent rows, of a term that reads only one."""
    if frame.law.op != "iid" or len(rows := rows_in(frame, u.term)) != 1 or not is_closed(rows[0]):
        return None
    single = polynomial(of_one_row(frame.average(exponential(u).term), exponential(u).term)).term
    row, body = opened(single)
    if (v := exponent(scope, row, own := logarithm(decode(body)))) is None:
        return None
    link = use(scope, "marginal", single, frame.law.args[0], rows[0])
    if link is not None and establish(scope, there := normal(is_one(node("has_mean", *single.args)))):
        scope.follows(normal(frame.has_mean(exponential(u).term)), link, there)
    return concluded(scope, frame, u, v, link, bounded(row, own, v))


def _of_its_law(scope: Scope, frame: Frame, u: Poly) -> Found:
    """For a term in one array that has a named law."""
    for other, link in under_law(scope, exponential(u).term) if frame.law is SPACE else ():
        there, body = opened(other)
        if there.x.data.shape and (v := exponent(scope, there, own := logarithm(decode(body)))) is not None:
            return concluded(scope, frame, u, v, link, bounded(there, own, v))
    return None


def _of_parts(scope: Scope, frame: Frame, u: Poly) -> Found:
    for first, second in splits(exponential(u)):
        if (rule := product_rule(scope, frame, first, second)) is not None:
            a, b = logarithm(first), logarithm(second)
            if (v := exponent(scope, frame, a)) is None or (w := exponent(scope, frame, b)) is None:
                return None
            gaps = [exponential(bound) - moment(frame, own) for own, bound in ((a, v), (b, w))]
            link, sign = (
                use(scope, *rule),
                mean_sign(scope, frame, second) if pointwise(scope, frame, literal("ge", second)) else None,
            )
            if sign is None:
                return None
            scope.axiom("exp.positive", v.term)
            pairs = (gaps[0], moment(frame, b), "ge"), (gaps[1], exponential(v), "gt")
            facts = [
                scope.derive(Product((node("ge", gap.term, ZERO), node(op, factor.term, ZERO))))
                for gap, factor, op in pairs
            ]
            same_mean = as_moment(scope, frame, first * second, u)
            return concluded(
                scope, frame, u, v + w, link, same_mean, *facts, scope.axiom("exp.add", v.term, w.term)
            )
    return None

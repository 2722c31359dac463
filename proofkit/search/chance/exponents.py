"""Exponential moments: for an exponent u, a term v such that the mean of exp(u) is at most exp(v)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice

from flint import fmpq

from ...kernel.axioms import axiom
from ...kernel.axioms.averages import spread
from ...kernel.certificate import Product
from ...kernel.logic import LITERALS, literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.space import OUTCOME, SPACE, Frame
from ...terms.term import TRUE, ZERO, Term, in_range, node, substitute, subterms
from ..algebra import atoms, coefficients, cofactor, is_closed, kinds_in
from ..measure.averages import of_one_row
from ..scope import Scope
from .clauses import LEARNT, clauses, completed, for_each, guesses, instance, plainly, put
from .existence import bounds, exists
from .factors import as_product, exponential, product_of_exponentials, splits, with_same_mean
from .facts import pointwise, sure_facts
from .frames import PLAIN, closed, has_averages, mean, opened, parted
from .hoeffding import below_line
from .knowledge import apart, field_of, is_independent_of_any
from .outcomes import by_numbers, same, surely
from .premises import use
from .rewriting import in_normal_form, simplified


def _moment(frame: Frame, u: Poly) -> Poly:
    return mean(frame, exponential(u))


def bounded(frame: Frame, u: Poly, v: Poly) -> Term:
    """Given a σ-algebra, it is about the outcome."""
    return literal("ge", exponential(v) - _moment(frame, u))


def exponent(scope: Scope, frame: Frame, u: Poly) -> Poly | None:
    """That the mean exists, and is bounded so, is made known."""
    fixed, random = parted(u, frame.x)
    if not random.terms:
        return fixed
    ways = (_stated, _named, _of_largest, _of_sum, _of_parts, _by_hoeffding)
    for way in (_by_hoeffding,) if frame.is_conditional else ways:
        if (found := way(scope, frame, random)) is not None:
            own, v = found
            return _shifted(scope, frame, own, v, u - own)
    return None


Found = tuple[Poly, Poly] | None  # an exponent with the same random part, and its bound


def _follows(scope: Scope, frame: Frame, u: Poly, v: Poly, *facts: Term | None) -> Found:
    known = [fact for fact in facts if fact is not None]
    goal = bounded(frame, u, v)
    is_shown = len(known) == len(facts) and (
        surely(scope, PLAIN, goal, known) or by_numbers(scope, PLAIN, goal, known, 1) is not None
    )
    return (u, v) if is_shown and exists(scope, frame, exponential(u)) else None


def _like(scope: Scope, frame: Frame, body: Poly, u: Poly) -> Term | None:
    """The fact that the mean of the body, which exists, is that of exp(u), which then exists too."""
    if not (exists(scope, frame, body) and with_same_mean(scope, frame, body, exponential(u))):
        return None
    if (
        body.term is not exponential(u).term
        and (link := use(scope, "same_mean", *frame, body.term, exponential(u).term)) is not None
    ):
        scope.follows(normal(frame.has_mean(exponential(u).term)), link, normal(frame.has_mean(body.term)))
    return same(PLAIN, mean(frame, body), _moment(frame, u))


def _shifted(scope: Scope, frame: Frame, u: Poly, v: Poly, shift: Poly) -> Poly | None:
    if shift.terms:
        body, gap = exponential(shift) * exponential(u), exponential(v) - _moment(frame, u)
        scaled = literal("ge", exponential(shift) * gap)

        def steps(inside: Scope) -> list[Term]:
            inside.axiom("exp.positive", shift.term)
            return [
                inside.derive(
                    Product((node("gt", exponential(shift).term, ZERO), node("ge", gap.term, ZERO)))
                )
            ]

        surely(scope, PLAIN, scaled, [closed(bounded(frame, u, v))], steps)
        facts = (
            use(scope, "linearity", *frame, body.term),
            _like(scope, frame, body, u + shift),
            closed(scaled),
        )
        if (
            _follows(scope, frame, u + shift, v + shift, *facts, scope.axiom("exp.add", shift.term, v.term))
            is None
        ):
            return None
    u, v = u + shift, v + shift
    simpler = simplified(scope, exponential(v))
    facts = closed(bounded(frame, u, v)), same(PLAIN, exponential(v), simpler)
    return _logarithm(simpler) if _follows(scope, frame, u, _logarithm(simpler), *facts) else v


def exponential_moment(scope: Scope, average: Term) -> Iterator[Term]:
    frame, body = opened(average)
    if body.op == "exp" and (v := exponent(scope, frame, u := decode(body.args[0]))) is not None:
        yield closed(bounded(frame, u, v))
        yield in_normal_form(scope, closed(bounded(frame, u, v)))


def _logarithm(bound: Poly) -> Poly:
    return polynomial(node("log", bound.term))


def _stated(scope: Scope, frame: Frame, u: Poly) -> Found:
    target = _moment(frame, u).term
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
                    return _follows(
                        scope,
                        frame,
                        decode(body.args[0]),
                        _logarithm(rest.scaled(-1 / weight[0].offset)),
                        fact,
                    )
    return None


def _named(scope: Scope, frame: Frame, u: Poly) -> Found:
    if len(u.terms) > 1 or any(atom.height for atom in u.atoms):
        return None
    value = simplified(scope, _moment(frame, u))
    if value.term.op != "exp" or has_averages(value.term):
        return None
    return _follows(scope, frame, u, decode(value.term.args[0]), same(PLAIN, _moment(frame, u), value))


def _below(scope: Scope, frame: Frame, u: Poly, larger: Poly) -> Term | None:
    """Where exp(u) is known to be at most this, the fact that compares their means."""
    if (
        not exists(scope, frame, exponential(u))
        and use(scope, "domination", *frame, exponential(u).term, larger.term) is None
    ):
        return None
    return mean_sign(scope, frame, larger - exponential(u))


def mean_sign(scope: Scope, frame: Frame, term: Poly) -> Term | None:
    """Of a term that is known not to be negative: that its mean is not, by linearity and no other rule."""
    links = (
        use(scope, "linearity", *frame, term.term),
        use(scope, "positivity", *frame, node("ge", term.term, ZERO)),
    )
    fact, known = (
        normal(node("ge", spread(frame, term)[0], ZERO)),
        [link for link in links if link is not None],
    )
    return closed(fact) if len(known) == len(links) and surely(scope, PLAIN, fact, known) else None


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
        or (below := _below(scope, frame, u, larger)) is None
    ):
        return None
    total = literal("ge", count * exponential(v) - _moment(frame, u))
    if by_numbers(scope, PLAIN, total, [below, *facts], 2) is None or not plainly(
        scope, literal("gt", count)
    ):
        return None
    size = use(scope, "log.exp", count.term)
    if size is None:
        return None
    links = (
        scope.axiom("exp.add", _logarithm(count).term, v.term),
        scope.derive(Product((size,), exponential(v).term)),
    )
    return _follows(scope, frame, u, _logarithm(count) + v, total, *links)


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
    each = _moment(*member(scope, i)).term
    args = ("mutual_product", OUTCOME, product) if frame.law is SPACE else ("independence", each, high, i)
    link = use(scope, *args)
    means, roofs = (node("prod", i, low, high, TRUE, t) for t in (each, node("exp", v.term)))
    order = scope.axiom("product_order", means, roofs.args[4])
    premise, ordered = map(normal, axiom("product_order", (means, roofs.args[4])).args)
    if by_numbers(scope, PLAIN, premise, facts, 1) is None or not scope.follows(ordered, order, premise):
        return None
    total = polynomial(node("sum", i, low, high, TRUE, v.term))
    return _follows(
        scope,
        frame,
        u,
        total,
        link,
        _like(scope, frame, polynomial(product), u),
        ordered,
        *product_of_exponentials(scope, roofs),
    )


def _of_parts(scope: Scope, frame: Frame, u: Poly) -> Found:
    for first, second in (
        splits(exponential(u)) if frame.law is SPACE and is_independent_of_any(scope) else ()
    ):
        if apart(scope, field_of(first.term), field_of(second.term)):
            a, b = _logarithm(first), _logarithm(second)
            if (v := exponent(scope, frame, a)) is None or (w := exponent(scope, frame, b)) is None:
                return None
            link = use(scope, "independent_product", OUTCOME, first.term, second.term)
            signs = (
                use(scope, "positivity", *frame, node("ge", part.term, ZERO)) for part in (first, second)
            )
            facts = bounded(frame, a, v), bounded(frame, b, w), scope.axiom("exp.add", v.term, w.term)
            return _follows(
                scope, frame, u, v + w, link, _like(scope, frame, first * second, u), *signs, *facts
            )
    return None


def _multiples(scope: Scope, frame: Frame, u: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Ways to write u as a fixed factor times a term that the facts bound, or a plain one."""
    said = (
        opened(t)[1]
        for f in sure_facts(scope)
        for t in subterms(f)
        if t.op == "almost" and is_closed(t) and opened(t)[0] == frame
    )
    stated = [parted(side(s), frame.x)[1] for s in said if s.op == "ge"]
    first, c = u.ordered[0]
    weight = tuple(f for f in first if frame.x not in f[0].free)
    for term in (*stated, cofactor(u, weight).scaled(1 / c)):
        if (
            term.terms
            and ((factor := cofactor(u, term.ordered[0][0]).scaled(1 / term.leading)) * term).term is u.term
        ):
            yield factor, term


def _by_hoeffding(scope: Scope, frame: Frame, u: Poly) -> Found:
    for factor, y in islice(_multiples(scope, frame, u), 3):
        ends = [
            next(
                (
                    b
                    for b in bounds(scope, frame, y, upper)
                    if pointwise(scope, frame, literal("ge", b - y if upper else y - b))
                ),
                None,
            )
            for upper in (False, True)
        ]
        low, high = ends
        if low is None or high is None or frame.x in factor.term.free:
            continue
        if not exists(scope, frame, y):
            use(
                scope,
                "domination",
                *frame,
                y.term,
                node("add", node("abs", low.term), node("abs", high.term)),
            )
        own = polynomial(spread(frame, y)[0])
        w = simplified(scope, own) if frame.is_conditional else own
        facts, link = [], same(PLAIN, own, w)
        for gap, inside in ((y - low, w - low), (high - y, high - w)):
            sign = mean_sign(scope, frame, gap)
            if (
                sign is None
                or OUTCOME in w.term.free
                or not surely(scope, PLAIN, literal("ge", inside), [sign, link])
            ):
                return None
            facts += [closed(literal("ge", gap), frame), literal("ge", inside)]
        values = {"x": factor.term, "y": y.term, "u": low.term, "v": high.term, "w": w.term}
        v, slope = (
            factor * w + (factor * (high - low)) ** 2 * Poly.constant(fmpq(1, 8)),
            exponential(factor * high) - exponential(factor * low),
        )
        line = exponential(v) + (y - w) * slope * polynomial(node("inv", (high - low).term))

        def steps(inside: Scope, values: dict[str, Term] = values) -> list[Term] | None:
            return None if (fact := below_line.use(inside, 0, **values)) is None else [fact]

        if surely(scope, frame, literal("ge", line - exponential(u)), facts, steps):
            return _follows(scope, frame, u, v, _below(scope, frame, u, line), link)
    return None

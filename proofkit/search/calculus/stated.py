"""Uses what the hypotheses say of integrals, series and limits of arbitrary functions."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from flint import fmpq

from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.poly import UNIT, Monomial, Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import FALSE, Term, conjuncts
from ..algebra import cofactor, factors, halves, kinds_in
from ..analysis.expressions import at
from ..arithmetic.ground import by_solver
from ..arithmetic.signs import Signed, multiply
from ..scope import Scope
from .alignment import totals_in
from .approach import growth, hole
from .comparisons import by_comparing
from .limits import Finder, towards
from .pieces import bounds, is_unknown
from .rational import scaled_zero
from .reasoning import NOTHING, at_least, evaluate, exists, holds, positive, same, sign
from .totals import Inside

SOLVER_EFFORT = 200_000
_KINDS = ("integral", "series", "limit")


def _binders(poly: Poly) -> set[Term]:
    return {atom for atom in poly.atoms if atom.op in _KINDS}


def stated_bounds(scope: Scope) -> list[Term]:
    givens = (s.given for s in scope.chain if not kinds_in(s.given).isdisjoint(_KINDS))
    return [
        f for given in givens for f in conjuncts(given) if f.op in ("ge", "gt", "eq") and _binders(side(f))
    ]


def _less(scope: Scope, goal: Term, facts: Sequence[Term], is_even: bool) -> tuple[Poly, list[Term]]:
    """The goal's polynomial, less multiples of facts that take plain terms out of it, and those."""
    poly, used = side(goal), []
    for number, fact in enumerate(facts):
        plain = [m for m, _ in side(fact).ordered if not _binders(Poly.monomial(m))]
        share = next((c for m in plain if (c := _share(poly, side(fact), m)).terms), NOTHING)
        share = share.scaled(fmpq(1, len(facts) - number)) if is_even else share
        if share.terms and (fact.op == "eq" or (goal.op != "eq" and holds(scope, at_least(share)))):
            poly -= side(fact) * share
            signs = [Signed(fact.op, side(fact)), Signed("ge", share)]
            used += [
                scaled_zero(scope, side(fact), share) if fact.op == "eq" else multiply(scope, signs).fact
            ]
            used += [fact] * share.is_constant
    return poly, used


def _share(poly: Poly, fact: Poly, monomial: Monomial) -> Poly:
    plain = Poly({m: c for m, c in poly.terms.items() if not _binders(Poly.monomial(m))})
    return cofactor(plain, monomial).scaled(1 / fact.terms[monomial])


def by_stated_bounds(scope: Scope, goal: Term, effort: int) -> bool:
    """Put integrals, series and limits in place of the numbers that are stated to bound or equal them."""
    facts = [fact for fact in stated_bounds(scope) if not _binders(side(fact)) <= set(side(goal).atoms)]
    for is_even in (False, True)[: len(facts)] if goal.op != "ne" else ():
        poly, used = _less(scope, goal, facts, is_even)
        easier = literal(goal.op, poly)
        if (
            used
            and easier.op in LITERALS
            and any(way(scope, easier, effort) for way in (by_comparing, by_order_of_limits))
        ):
            return scope.follows(goal, easier, *used)
    return False


def by_order_of_limits(scope: Scope, goal: Term, effort: int) -> bool:
    """A weak inequality between terms holds of their limits."""
    limits = [atom for atom in side(goal).atoms if atom.op == "limit" and scope.knows(exists(atom))]
    if limits and goal.op == "eq":
        both = halves(goal)
        return all(by_order_of_limits(scope, half, effort) for half in both) and scope.follows(goal, *both)
    if not limits or goal.op != "ge":
        return False
    denied = scope.assuming(negate(goal))
    finder, context = towards(denied, *limits[0].args[1:3]), -side(goal)
    own = [(finder.of(a.args[3], a.args[0]), a) for a in limits if a.args[1:3] == limits[0].args[1:3]]
    body = context
    for n, (term, atom) in enumerate(own):
        context, body = at(context, atom, hole(n)), at(body, atom, term)
    if (value := finder.law(context, own)) is None or sign(denied, decode(value)) <= 0:
        return False
    finder.prepare(body)
    finder.pass_thresholds()
    half = decode(value).scaled(fmpq(1, 2))
    if not (finder.above(body, value, half) and _stays_below(finder, body, half, effort)):
        return False
    is_absurd = finder.here.follows(FALSE, at_least(half, body), positive(body - half)) and finder.eventually(
        FALSE
    )
    return is_absurd and scope.knows(denied.discharge(FALSE))


def _stays_below(finder: Finder, body: Poly, bound: Poly, effort: int) -> bool:
    """Below a positive bound in the end, since it is at most 0 or below a term whose limit is."""
    if finder.here.prove(at_least(-body), effort):
        return finder.here.follows(at_least(bound, body), at_least(-body), positive(bound))
    for atom in filter(is_unknown, body.atoms):
        for larger in (at(body, atom, b) for d in (-1, 1) for b in bounds(finder.here, atom, d)):
            if not finder.here.prove(at_least(larger, body), 0) or (end := finder.value(-larger)) is None:
                continue
            if (
                not growth(end)
                and holds(finder.scope, positive(decode(end) + bound))
                and finder.above(-larger, end, -bound)
            ):
                return finder.here.follows(
                    at_least(bound, body), at_least(larger, body), positive(bound - larger)
                )
    return False


def by_cauchy_schwarz(scope: Scope, goal: Term, effort: int) -> bool:
    """For a product of totals. The square of any combination of two terms has a total of at least 0."""
    totals = totals_in(side(goal))
    if goal.op not in ("ge", "gt") or not any(
        sum(n for a, n in m if a in totals) > 1 for m in side(goal).terms
    ):
        return False
    inside = Inside(scope, totals[0])
    terms = [
        inside.term_of(t) for t in totals if t.op == totals[0].op and t.args[1:-1] == totals[0].args[1:-1]
    ]
    roots = [root for term in terms if (root := _root(term)) is not None]
    is_bounded = totals[0].op == "integral" and all(end.type == NUMBER for end in totals[0].args[1:3])
    facts = []
    for first, second in combinations([*roots, *[UNIT] * is_bounded], 2):
        products = first * first, first * second, second * second
        values = [evaluate(scope, inside.of(product)) for product in products]
        if None in values:
            continue
        a, c, b = (Poly.atom(inside.of(product)) for product in products)
        facts += [same(total, value) for total, value in zip((a, c, b), values, strict=True) if value]
        for p, q in ((UNIT, NOTHING), (NOTHING, UNIT), (b, c), (c, a + UNIT)):
            square, weights = (p * first - q * second) ** 2, (p * p, -(p + p) * q, q * q)
            inside.here.axiom("square", (p * first - q * second).term)
            total = inside.combine(
                square, [pair for pair in zip(weights, products, strict=True) if pair[0].terms]
            )
            if total is not None and inside.has_sign(square):
                own = Poly.atom(inside.of(square))
                if scope.follows(at_least(total), at_least(own), same(own, total)):
                    facts.append(at_least(total))
    near = [f for f in scope.facts() if f.op in LITERALS and set(side(f).atoms) <= set(side(goal).atoms)]
    return bool(facts) and by_solver(scope, goal, [*facts, *near], SOLVER_EFFORT)


def _root(poly: Poly) -> Poly | None:
    constant, found = factors(poly.term)
    is_square = constant == 1 and all(count % 2 == 0 for _, count in found)
    return Poly.product(factor ** (count // 2) for factor, count in found) if is_square else None

"""Cauchy-Schwarz: where a and b are at least 0 and c² ≤ a·b term by term, (Σc)² ≤ Σa·Σb."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations, product

from flint import fmpq

from ...kernel.certificate import Certificate, General, Instance, Product, has_sort
from ...kernel.logic import literal, negate, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    conjunction,
    conjuncts,
    in_range,
    node,
    num,
    substitute,
    var,
)
from ...terms.text import declare, parse
from ..algebra import deep_atoms, factors, root_degree
from ..arithmetic.saturate import reads
from ..lemmas.argument import BUDGET
from ..scope import Scope, Session
from .links import Link, as_numbers, subtract, sums_in
from .sums import INDEX, Limits, for_each, gathered, may_hold, openings, ranges_of, spread, summed, total_of

MAX_SQUARES = 6

_NAMES = declare({"l": "int", "h": "int", "a": "real[h]", "b": "real[h]", "c": "real[h]"})
_I, _J = var("i", True), var("j", True)


def _read(text: str) -> Term:
    term: Term = parse(text, _NAMES | {"i": _I, "j": _J})
    return term


def _each_pair(scope: Scope) -> Term:
    """a_i·b_j + a_j·b_i ≥ 2·c_i·c_j, by comparing squares."""

    def fact(text: str, *reasons: Term, where: Scope = scope) -> Term:
        known = normal(_read(text))
        assert where.follows(known, *reasons)
        return known

    def times(where: Scope, *texts: str) -> Term:
        return where.derive(Product(tuple(normal(_read(text)) for text in texts)))

    means, cross = "(a[i]*b[j] + a[j]*b[i])", "2*c[i]*c[j]"
    goal, gaps = normal(_read(f"{means} >= {cross}")), [f"a[{k}]*b[{k}] >= c[{k}]**2" for k in "ij"]
    squares = [
        scope.axiom("square", polynomial(_read(text)).term) for text in ("a[i]*b[j] - a[j]*b[i]", "c[j]")
    ]
    fact("c[j]**2 >= 0", squares[1])
    products = [times(scope, gaps[0], "c[j]**2 >= 0"), times(scope, gaps[1], "a[i] >= 0", "b[i] >= 0")]
    signs = [times(scope, "a[i] >= 0", "b[j] >= 0"), times(scope, "a[j] >= 0", "b[i] >= 0")]
    denied = scope.assuming(negate(goal))
    fact(f"{cross} + {means} > 0", negate(goal), *signs, where=denied)
    larger = times(denied, f"{cross} > {means}", f"{cross} + {means} > 0")
    assert denied.follows(FALSE, larger, squares[0], *products)
    denied.discharge(FALSE)
    return goal


@cache
def _lemma() -> tuple[Term, Certificate]:
    """Proved once, for arrays, as the sign of a double sum."""
    session = Session(lambda scope, goal, _: scope.knows(goal), math.inf, (), {})
    session.budget = BUDGET
    terms = "a[{0}] >= 0 and b[{0}] >= 0 and a[{0}]*b[{0}] >= c[{0}]**2"
    pair = "a[i]*b[j] + a[j]*b[i] - 2*c[i]*c[j]"
    scalar = _read(f"implies({terms.format('i')} and {terms.format('j')}, {pair} >= 0)")
    root = Scope(session, None, TRUE)
    inner = root.assuming(normal(scalar.args[0]))
    assert root.follows(normal(scalar), inner.discharge(_each_pair(inner)))
    step = General(scalar, root.certificate(normal(scalar))[0], ())
    over = "for i in range(l, h)"
    formula = _read(
        f"implies(all({terms.format('i')} {over}), sum(c[i] {over})**2 <= sum(a[i] {over})*sum(b[i] {over}))"
    )
    outer = root.assuming(normal(formula.args[0]))
    limits = _NAMES["l"], _NAMES["h"]

    def signed(scope: Scope, body: Term, indices: tuple[Term, ...], values: dict[Term, Term]) -> Term:
        if not indices:
            instance = scope.derive(General(scalar, step.proof, tuple(values.items())))
            premise, goal = (normal(substitute(part, values)) for part in scalar.args)
            ranges = [s.given for s in scope.chain[: scope.chain.index(outer)]]
            for fact, value in product(conjuncts(outer.given), values.values()):
                each = scope.derive(Instance(fact, value))
                for part in conjuncts(premise):
                    scope.follows(part, each, *ranges)
            assert scope.knows(premise) and scope.follows(goal, instance, premise)
            return goal
        index, rest = indices[0], body
        for other in indices[1:]:
            rest = node("sum", other, *limits, TRUE, rest)
        total = substitute(node("sum", index, *limits, TRUE, rest), values)
        each = normal(node("all", *total.args[:4], node("ge", total.args[4], ZERO)))
        arbitrary = scope.arbitrary(index)
        assert arbitrary.variable is not None
        inside = arbitrary.assuming(normal(in_range(arbitrary.variable, *limits)))
        inside.discharge(signed(inside, body, indices[1:], values | {index: arbitrary.variable}))
        arbitrary.generalize(each)
        goal = normal(node("ge", total, ZERO))
        assert scope.follows(goal, each, scope.axiom("sum_sign", total))
        return goal

    assert root.follows(normal(formula), outer.discharge(signed(outer, _read(pair), (_I, _J), {})))
    return formula, root.certificate(normal(formula))[0]


def _statement(limits: Limits, a: Poly, b: Poly, c: Poly) -> Term:
    first, second, cross = (polynomial(total_of(body, limits)) for body in (a, b, c))
    return literal("ge", first * second - cross * cross)


def inequality(scope: Scope, limits: Limits, a: Poly, b: Poly, c: Poly) -> Term | None:
    needed = for_each(conjunction(node("ge", poly.term, ZERO) for poly in (a, b, a * b - c * c)), limits)
    values = {_NAMES[name]: limit for name, limit in zip("lh", limits, strict=True)}
    if not (all(has_sort(limit, name) for name, limit in values.items()) and scope.prove(needed, 1)):
        return None
    for name, body in zip("abc", (a, b, c), strict=True):
        values[_NAMES[name]] = node("array", INDEX, limits[1], body.term)
    instance, fact = scope.derive(General(*_lemma(), tuple(values.items()))), _statement(limits, a, b, c)
    return fact if scope.follows(fact, instance, needed) else None


def root_factors(*polys: Poly) -> list[Poly] | None:
    """The factors of the square root of a product, if it has one once reciprocals cancel."""
    constant, powers = fmpq(1), Counter[Term]()
    for poly in polys:
        own, parts = factors(poly.term)
        constant *= own
        for part, power in parts:
            for base, n in factors(part.term.args[0])[1] if part.term.op == "inv" else ((part, -1),):
                powers[base.term] -= n * power
    powers.update({base: 1 for base, n in powers.items() if base.op == "indicator" and n % 2})
    if constant <= 0 or not (constant.p * constant.q).is_square() or any(n % 2 for n in powers.values()):
        return None
    roots = [polynomial(node("pow", base, num(n // 2))) for base, n in powers.items() if n]
    return [Poly.constant(fmpq(constant.p.isqrt(), constant.q.isqrt())), *roots]


def _as_sum(poly: Poly, limits: Limits) -> Poly | None:
    body, outside = gathered(poly, limits)
    shared, rest = spread(outside, limits)
    return None if rest.terms else body + shared


def _squares(scope: Scope, formulas: Sequence[Term]) -> dict[Limits, list[Poly]]:
    """The terms of the sums in sight that may be at least 0."""
    under_roots = [decode(a.args[0]) for f in formulas for a in deep_atoms(f) if root_degree(a) == 2]
    wholes = [*under_roots, *(side(f) for f in formulas[1:])]
    found = [(limits, gathered(poly, limits)[0]) for poly in wholes for limits in ranges_of(poly)]
    found += [opening for atom in sums_in(formulas) for opening in openings(atom)]
    squares: dict[Limits, dict[Term, None]] = {}
    for limits, signed in found:
        is_negated = all(c < 0 for m, c in signed.terms.items() if all(n % 2 == 0 for _, n in m))
        body = (
            signed.scaled(1 / signed.leading) if len(signed.terms) == 1 else -signed if is_negated else signed
        )
        if may_hold(scope, node("ge", body.term, ZERO), limits):
            squares.setdefault(limits, {})[body.term] = None
    return {limits: [*map(decode, list(bodies)[:MAX_SQUARES]), UNIT] for limits, bodies in squares.items()}


def _is_below(scope: Scope, a: Poly, b: Poly, c: Poly, limits: Limits) -> bool:
    """Whether c, which has a function that shrinks its argument, reads what a and b do and is within them."""
    own, first, second = ({slot for slot, _ in reads(poly.term)} for poly in (c, a, b))
    is_shrunk = any(atom.op in ("relu", "indicator", "sin", "atan") for atom in c.atoms)
    is_joint = own == first | second and own not in (first, second)
    return is_shrunk and is_joint and may_hold(scope, node("ge", (a * b).term, (c * c).term), limits)


def links(scope: Scope, formulas: Sequence[Term]) -> Iterator[Link]:
    """The first formula is the goal."""
    in_sight = [opening for atom in sums_in(formulas) for opening in openings(atom)]
    for limits, squares in _squares(scope, formulas).items():
        for a, b in combinations(squares, 2):
            crosses = [] if (roots := root_factors(a, b)) is None else [Poly.product(roots)]
            for own, c in in_sight if scope.models else ():
                is_root = own == limits and any(x.op == "abs" or root_degree(x) for x in c.atoms)
                is_exact = is_root and may_hold(scope, node("eq", (a * b).term, (c * c).term), limits)
                if is_exact or (own == limits and _is_below(scope, a, b, c, limits)):
                    crosses.append(c)
            for c in crosses:
                if c.term not in (a.term, b.term):
                    yield Link(_statement(limits, a, b, c), partial(inequality, scope, limits, a, b, c))


def _under_roots(scope: Scope, fact: Term, limits: Limits, a: Poly, b: Poly, c: Poly) -> Term | None:
    facts = [inequality(scope, limits, a, b, c), summed(scope, a, limits, 1), summed(scope, b, limits, 1)]
    known = [f for f in facts if f is not None]
    return fact if len(known) == len(facts) and as_numbers(scope, fact, known, 2) else None


def by_roots(scope: Scope, goal: Term, effort: int) -> bool:
    """Put Σ|f·g| in place of √Σf²·√Σg², where the goal needs that to be large."""
    if goal.op not in ("ge", "gt"):
        return False
    for monomial, coefficient in side(goal).terms.items():
        roots = [atom for atom, power in monomial if power == 1 and root_degree(atom) == 2]
        for pair in combinations(roots, 2) if coefficient > 0 else ():
            inside = [decode(root.args[0]) for root in pair]
            for limits in ranges_of(inside[0] + inside[1]):
                a, b = (_as_sum(poly, limits) for poly in inside)
                if a is None or b is None or (parts := root_factors(a, b)) is None:
                    continue
                c = Poly.product(polynomial(node("abs", part.term)) for part in parts)
                pivot = tuple((root, 1) for root in pair)
                fact = literal("ge", Poly.monomial(pivot) - polynomial(total_of(c, limits)))

                if subtract(
                    scope,
                    goal,
                    Link(fact, partial(_under_roots, scope, fact, limits, a, b, c)),
                    pivot,
                    effort,
                ):
                    return True
    return False

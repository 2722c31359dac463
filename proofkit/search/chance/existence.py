"""That a mean exists: by growth, by a bound, by the law of a variable, or factor by factor."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from flint import fmpq

from ...kernel.logic import LITERALS, conjoin, literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode, is_integer
from ...terms.space import OUTCOME, SPACE, Frame, is_one
from ...terms.term import INFINITY, ONE, TRUE, ZERO, Term, in_range, new_index, node, subterms
from ..algebra import ENTRIES, is_closed, replace
from ..scope import Scope
from .bounds import MAX_BOUNDS, bounds, stated_bounds
from .clauses import clauses, completed, instance, tests
from .definitions import solved, unfolded
from .factors import (
    as_product,
    exponential,
    factors,
    joined,
    last_terms_apart,
    over_rows,
    splits,
    tidied,
    with_same_mean,
)
from .facts import pointwise, sure_facts
from .frames import PLAIN, closed, is_leaf, mean, opened, parted, random_variables, stated
from .knowledge import apart, field_of, is_independent_of_any, knows
from .laws import generating_function, under_law
from .matching import guesses, matches, put
from .numbers import sizes_in
from .outcomes import by_numbers
from .premises import WAYS, establish, use


def exists(scope: Scope, frame: Frame, body: Poly) -> bool:
    return establish(scope, normal(frame.has_mean(body.term)))


def _like(scope: Scope, frame: Frame, body: Poly, other: Poly) -> None:
    """It has a mean if the other has, which it equals."""
    if (
        other.term is not body.term
        and exists(scope, frame, other)
        and with_same_mean(scope, frame, other, body)
    ):
        link = use(scope, "same_mean", *frame, other.term, body.term)
        scope.follows(
            normal(frame.has_mean(body.term)),
            TRUE if link is None else link,
            normal(frame.has_mean(other.term)),
        )


def _by_growth(scope: Scope, test: Term) -> None:
    frame, body = opened(test)
    if use(scope, "growth", *frame, body, ONE) is None and not factors(decode(body)):
        use(scope, "linearity", *frame, body)


def _by_bounds(scope: Scope, test: Term) -> None:
    frame, body = opened(test)
    use(scope, "growth", *frame, body, INFINITY)


def _by_form(scope: Scope, test: Term) -> None:
    frame, body = opened(test)[0], decode(opened(test)[1])
    _like(scope, frame, body, tidied(frame, body))
    _like(scope, frame, body, last_terms_apart(scope, frame, body))
    if body.term.op == "exp" and len((parts := parted(decode(body.term.args[0]), frame.x))[1].terms) == 1:
        _like(scope, frame, body, exponential(parts[0]) * exponential(parts[1]))


def _by_law(scope: Scope, test: Term) -> None:
    frame, body = opened(test)
    if frame.law is SPACE:
        for other, link in under_law(scope, body):
            there = normal(is_one(node("has_mean", *other.args)))
            if establish(scope, there) and scope.follows(normal(frame.has_mean(body)), link, there):
                return
    else:
        generating_function(scope, frame, body)


def conditions(scope: Scope, term: Term) -> Iterator[Term]:
    """The σ-algebras given which the facts speak of a part of the term."""
    seen = set()
    for clause in clauses(scope):
        for average in (
            t for t in subterms(clause.says) if t.op in ("expect", "prob") and t.args[1].op == "conditional"
        ):
            frame, body = opened(average)
            for values in (
                guesses(clause.variables, body, term)
                if random_variables(body) & random_variables(term)
                else ()
            ):
                if is_closed(field := put(frame.under, values)) and field not in seen:
                    seen.add(field)
                    yield field


def known_factors(scope: Scope, body: Poly) -> Iterator[tuple[Frame, Poly, Poly]]:
    """Given each σ-algebra in sight: the factors that are known, and the others."""
    for field in conditions(scope, body.term) if len(parts := factors(body)) > 1 else ():
        known = joined(p for p in parts if knows(scope, field, p.term))
        rest = joined(p for p in parts if not knows(scope, field, p.term))
        if not (known.is_constant or rest.is_constant):
            yield Frame(OUTCOME, field), known, rest


def stated_limits(scope: Scope, average: Term) -> Iterator[tuple[Term, Poly]]:
    """Each fact that compares it with a term, and that term."""
    for clause in list(clauses(scope)):
        for pattern in side(clause.says).atoms if clause.says.op in LITERALS else ():
            for values in matches(clause.variables, pattern, average):
                fact = instance(scope, clause, completed(clause, values))
                if (
                    fact is not None
                    and (limit := solved(literal("eq", side(stated(fact))), average)) is not None
                ):
                    yield fact, limit


def _by_factors(scope: Scope, test: Term) -> None:
    frame, body = opened(test)[0], decode(opened(test)[1])
    if (found := over_rows(scope, frame, body.term)) is not None:
        _like(scope, frame, body, polynomial(found[0]))
    if frame.law is not SPACE:
        return
    if is_independent_of_any(scope) and (whole := as_product(scope, frame, body.term)) is not None:
        use(scope, "mutual_product", OUTCOME, whole)
        _like(scope, frame, body, polynomial(whole))
    for first, second in splits(body) if is_independent_of_any(scope) else ():
        is_apart = apart(scope, field_of(first.term), field_of(second.term))
        if is_apart and use(scope, "independent_product", OUTCOME, first.term, second.term) is not None:
            return _like(scope, frame, body, first * second)
    for given, known, rest in known_factors(scope, body):
        if _given(scope, given, known, rest):
            return _like(scope, frame, body, known * rest)


def _given(scope: Scope, frame: Frame, known: Poly, rest: Poly) -> bool:
    """A factor that is known, times one that is not negative and has a bounded conditional mean."""
    link, inner = use(scope, "pull_out", *frame, known.term, rest.term), mean(frame, rest)
    sign = use(scope, "positivity", *frame, node("ge", rest.term, ZERO))
    size = known if pointwise(scope, PLAIN, literal("ge", known)) else polynomial(node("abs", known.term))
    if link is None or sign is None:
        return False
    for fact, limit in stated_limits(scope, inner.term):
        between = conjoin(literal("ge", size * limit + p) for p in (known * inner, -known * inner))
        if by_numbers(scope, PLAIN, between, [fact, sign, *sure_facts(scope)], 1) is not None:
            small = use(scope, "domination", *PLAIN, (known * inner).term, (size * limit).term)
            facts = (f for f in (link, small, closed(literal("ge", rest))) if f is not None)
            return scope.follows(normal(frame.has_mean((known * rest).term)), *facts)
    return False


def index_cases(scope: Scope, frame: Frame, body: Term) -> Iterator[Term]:
    """The body as a sum over the values that a random index in it may have. Its normal form collapses."""
    places = (at for item in subterms(body) if item.op in ENTRIES for at in item.args[1:])
    for index in dict.fromkeys(at for at in places if is_leaf(at) and is_closed(at) and is_integer(at)):
        ends = [bounds(scope, frame, Poly.atom(index), upper)[:1] for upper in (False, True)]
        sizes = (
            n
            for item in subterms(body)
            if item.op in ENTRIES
            for at, n in zip(item.args[1:], sizes_in(item), strict=False)
            if at is index
        )
        low, high = (ends[0][0].term, (ends[1][0] + UNIT).term) if all(ends) else (ZERO, next(sizes))
        i = new_index(body, frame.under, low, high, name="?value")
        cases = node("sum", i, low, high, node("eq", index, i), replace(body, index, i))
        inside = normal(in_range(index, low, high))
        if frame.x not in low.free | high.free and pointwise(scope, frame, inside):
            yield cases


def _by_index(scope: Scope, test: Term) -> None:
    frame, body = opened(test)
    for cases in index_cases(scope, frame, body):
        if use(scope, "linearity", *frame, cases) is not None:
            return _like(scope, frame, decode(body), polynomial(cases))


def _size(term: Poly) -> Poly:
    return polynomial(node("abs", term.term))


def _dominating(scope: Scope, frame: Frame, body: Poly) -> Iterator[Poly]:
    stated = [
        b
        for t, upper in ((body, True), (body, False), (_size(body), True))
        for b in stated_bounds(scope, t.term, upper, True)
    ]
    if stated:
        yield Poly.total(map(_size, stated))
    for first, second in (pair for split in splits(body) for pair in (split, split[::-1])):
        if all(ends := [bounds(scope, frame, first, upper)[:1] for upper in (True, False)]):
            yield Poly.total(_size(end) for (end,) in ends) * _size(second)
    others = []
    for clause, pattern in list(tests(scope, "has_mean")):
        own, term = opened(pattern)
        for values in islice(guesses(clause.variables, term, body.term), MAX_BOUNDS) if own == frame else ():
            if instance(scope, clause, values := completed(clause, values)) is not None:
                others.append(other := decode(put(term, values)))
                if factors(body) and (c := other.terms.get(next(iter(body.terms)))) and len(other.terms) > 1:
                    yield (_size(other) + _size(other - body.scaled(c))).scaled(1 / abs(c))
    if others:
        yield Poly.total([UNIT, *map(_size, others)]).scaled(fmpq(2))


def _by_domination(scope: Scope, test: Term) -> None:
    frame, body = opened(test)
    if is_leaf(body) and (value := unfolded(scope, body)) is not None:
        _like(scope, frame, decode(body), value)
    any(
        use(scope, "domination", *frame, body, b.term) is not None
        for b in _dominating(scope, frame, decode(body))
    )


WAYS["has_mean"] += [_by_growth, _by_law, _by_form, _by_bounds, _by_factors, _by_index, _by_domination]
WAYS["moments"].append(lambda scope, test: use(scope, "all_moments", test))

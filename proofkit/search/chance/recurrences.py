"""Means along a sequence: from each time to the next, and sums that telescope."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice

from ...kernel.logic import conjoin, literal, negate, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import Poly, decode
from ...terms.signatures import Signature
from ...terms.space import SPACE, is_one
from ...terms.term import ONE, ZERO, Term, conjunction, in_range, make, node, subterms
from ..algebra import cancelled, cofactor, is_closed, is_range, kinds_in
from ..scope import Scope
from .bounds import bounds
from .clauses import Clause, clauses, for_each
from .existence import known_factors, stated_limits
from .facts import pointwise, sure_facts
from .frames import (
    PLAIN,
    averages_in,
    has_averages,
    indices_of,
    integrand,
    is_leaf,
    mean,
    opened,
    random_variables,
    stated,
    unconditioned,
)
from .matching import put
from .outcomes import by_numbers, same
from .premises import WAYS, by_induction, establish
from .rewriting import simplified
from .tangents import by_tangent, integrated

Compare = Callable[[Scope, Term], bool]


def _times(term: Term) -> set[Term]:
    return {indices[0] for leaf in filter(is_leaf, subterms(term)) if (indices := indices_of(leaf))}


def _at_time(average: Term, time: Term) -> Poly:
    """For an average whose variables are all taken at one time."""

    @cache
    def visit(term: Term) -> Term:
        if is_leaf(term) and indices_of(term):
            place = 2 if Signature.of(term.args[0]).parameters[0].op == "outcomes" else 1
            return make("apply", (*term.args[:place], time, *term.args[place + 1 :]))
        return make(term.op, tuple(map(visit, term.args)), term.data) if term.args else term

    return polynomial(visit(average))


def _steps(scope: Scope, average: Term) -> Iterator[Clause]:
    """The clauses that link one of its variables at two times."""
    if len(times := _times(average)) == 1 and is_closed(*times) and average.args[1] is SPACE:
        for clause in list(clauses(scope)):
            is_ranged = clause.path[0].op == "forall" and clause.is_countable
            for variable in sorted(random_variables(average)) if is_ranged else ():
                own = (leaf for leaf in subterms(clause.says) if is_leaf(leaf) and leaf.args[0] is variable)
                if len({time for leaf in own for time in _times(leaf)}) > 1:
                    yield clause


def _time_range(clause: Clause) -> Callable[[Term], Term]:
    """The conditions on the first variable of a clause."""
    options = clause.path[1].args if clause.path[1].op == "or" else ()
    inside = conjoin(negate(option) for option in options if is_range(option))
    return lambda time: put(inside, {clause.variables[0]: time})


def along_time(scope: Scope, average: Term) -> Iterator[Term]:
    def find(inside: Scope, time: Term) -> Iterator[Term]:
        later = _at_time(average, node("add", time, ONE))
        yield same(PLAIN, later, simplified(inside, later))

    for clause in islice(_steps(scope, average), 1):
        yield from for_each(scope, clause.variables[0], _time_range(clause), find)


def by_telescoping(scope: Scope, goal: Term, compare: Compare) -> bool:
    """A sum of means is bounded by a mean at the start, if each term is by the fall of that mean."""
    poly = side(goal) if goal.op in ("ge", "gt") else Poly({})
    totals = [a for a in poly.atoms if a.op == "sum" and has_averages(a)]
    starts = [
        a
        for a in poly.atoms
        if a.op == "expect" and totals and _times(a) == {totals[0].args[1]} and any(_steps(scope, a))
    ]
    if not starts or any(total.args[1:3] != totals[0].args[1:3] for total in totals):
        return False
    own, low, high = totals[0].args[:3]
    length = decode(high) - decode(low)
    if any(
        atom.op == "inv" and atom.args[0] is length.term for atom in cofactor(poly, ((totals[0], 1),)).atoms
    ):
        poly = cancelled(poly * length)
    sums = [a for a in poly.atoms if a.op == "sum" and a.args[1:3] == (low, high)]
    fixed = Poly({m: c for m, c in poly.terms.items() if not any(a in sums or has_averages(a) for a, _ in m)})
    share = cofactor(fixed, ((high, 1),))

    def step(inside: Scope, time: Term) -> Iterator[Term]:
        terms = (cofactor(poly, ((a, 1),)) * decode(put(a.args[4], {a.args[0]: time})) for a in sums)
        falls = (
            cofactor(poly, ((a, 1),)) * (_at_time(a, time) - _at_time(a, node("add", time, ONE)))
            for a in starts
        )
        if compare(inside, claim := literal("ge", Poly.total([share, *terms, *falls]))):
            yield claim

    if not (facts := for_each(scope, own, lambda time: in_range(time, low, high), step)):
        return False
    for start in starts:
        last = _at_time(start, high)
        frame, body = opened(last.term)[0], integrand(last.term)
        for bound in (Poly({}), *bounds(scope, frame, body, upper=False)[:2]):
            if pointwise(scope, frame, literal("ge", body - bound)) and by_tangent(
                scope, above := literal("ge", last - bound), [], 1
            ):
                facts.append(above)
    written = [c.path[0] for c in clauses(scope) if len(c.path) == 1 and c.test is None]
    return by_numbers(scope, PLAIN, goal, [*facts, *written], 2) is not None


def _lengths(term: Term) -> list[Term]:
    """The variables at which a sum ends inside an exponential."""
    sums = (t for part in subterms(term) if part.op == "exp" for t in subterms(part) if t.op == "sum")
    return list(
        dict.fromkeys(
            t.args[2]
            for t in sums
            if random_variables(t)
            and t.args[2].op == "var"
            and is_closed(t.args[2])
            and not t.args[2].data.serial
        )
    )


def along_filtration(scope: Scope, goal: Term) -> bool:
    """By induction on the length of a sum, where the facts speak of its terms given the past."""
    if not any("conditional" in kinds_in(clause.says) and clause.variables for clause in clauses(scope)):
        return False
    for length in _lengths(goal)[:1]:

        def claim(k: Term, length: Term = length) -> Term:
            averages = (a for a in averages_in(goal) if length in a.free)
            exists = (unconditioned(opened(a)[0]).has_mean(integrand(a).term) for a in averages)
            return put(normal(conjunction([*exists, goal])), {length: k})

        return by_induction(
            scope, claim, ZERO, length, lambda inside, k: establish(inside, claim(node("add", k, ONE)))
        )
    return False


WAYS["has_mean"].append(lambda scope, test: along_filtration(scope, normal(is_one(test))))


def by_the_past(scope: Scope, average: Term) -> Iterator[Term]:
    """Multiply a stated bound on a conditional mean by the factors that are known, and take the mean."""
    for frame, known, rest in known_factors(scope, integrand(average)) if opened(average)[0] == PLAIN else ():
        for fact, _ in stated_limits(scope, mean(frame, rest).term):
            scaled = literal("ge", known * side(stated(fact)))
            if (
                stated(fact).op == "ge"
                and by_numbers(scope, PLAIN, scaled, [fact, *sure_facts(scope)], 1) is not None
            ):
                yield from integrated(scope, PLAIN, scaled)

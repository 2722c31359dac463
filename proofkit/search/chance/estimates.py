"""What is true of an average: its sign and bounds, and how it compares with others in sight."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, islice, product

from ...kernel.axioms.averages import test_of
from ...kernel.logic import LITERALS, literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.kinds.chance import ON_THE_SPACE
from ...terms.kinds.laws import LAWS
from ...terms.measurable import spelt_function
from ...terms.space import OUTCOME, SPACE, Frame
from ...terms.term import ARGUMENT, AVERAGES, ZERO, Term, conjuncts, in_range, node, subterms
from .. import algebra
from ..algebra import closed_parts, root_degree
from ..scope import Scope
from .bounds import bounds
from .clauses import clauses, clauses_of, completed, for_each, instance, restated
from .definitions import definitions, solved
from .factors import alike, cleaned, factors, tidied
from .facts import pointwise
from .frames import (
    PLAIN,
    averages_in,
    can_open,
    closed,
    has_averages,
    integrand,
    is_conditional,
    is_leaf,
    opened,
    parted,
    random_variables,
)
from .hypotheses import is_about_averages
from .matching import guesses, put
from .outcomes import citing, same, surely
from .premises import use
from .rewriting import in_normal_form, simplified
from .tangents import by_tangent, integrated, whole_sum

MAX_SIGHTED = 8
MAX_TRIPLES = 12

Estimate = Callable[[Scope, Term], Iterable[Term]]


def about_each(scope: Scope, term: Term, estimate: Estimate) -> Iterator[Term]:
    """What is found of each outermost average. Under a sum or the like, that is for all indices."""
    if term.op in AVERAGES:
        yield from estimate(scope, term) if can_open(term) else ()
    elif term.op in ("sum", "prod", "maximum", "array"):
        limits = (ZERO, term.args[1]) if term.op == "array" else term.args[1:3]
        if has_averages(term.args[-1]) and not any(OUTCOME in limit.free for limit in limits):
            yield from for_each(
                scope,
                term.args[0],
                lambda i: in_range(i, *limits),
                lambda inside, i: about_each(inside, put(term.args[-1], {term.args[0]: i}), estimate),
            )
    else:
        for part in filter(has_averages, term.args):
            yield from about_each(scope, part, estimate)


def _if_sure(scope: Scope, frame: Frame, claim: Term, effort: int = 0) -> list[Term]:
    return (
        integrated(scope, frame, claim)
        if claim.op in LITERALS and pointwise(scope, frame, claim, effort)
        else []
    )


def signs(scope: Scope, average: Term) -> Iterator[Term]:
    frame, body = opened(average)[0], integrand(average)
    yield from _if_sure(scope, frame, literal("gt", body)) or _if_sure(scope, frame, literal("ge", body))
    if average.op == "prob" or all(atom.op == "indicator" for atom in body.atoms):
        yield from _if_sure(scope, frame, literal("ge", UNIT - body), 1)
    if (value := simplified(scope, Poly.atom(average))).term is not average:
        yield same(PLAIN, Poly.atom(average), value)


def mirrored(scope: Scope, average: Term) -> Iterator[Term]:
    if average.args[1].op not in ON_THE_SPACE and (fact := use(scope, "antipodal", average)) is not None:
        yield fact


def as_integral(scope: Scope, average: Term) -> Iterator[Term]:
    """For what has no closed form among the moments of a named law."""
    frame, body = opened(average)
    if (
        frame.law.op == "poisson"
        and body.op == "indicator"
        and (value := solved(body.args[0], frame.x)) is not None
    ):
        body = value.term
    if frame.law.op in LAWS and (fact := use(scope, "density", *frame, body)) is not None:
        yield from (in_normal_form(scope, part) for part in conjuncts(fact) if test_of(part) is None)


def limits(scope: Scope, average: Term) -> Iterator[Term]:
    """From bounds on its term, or on both of its factors."""
    frame, body = opened(average)[0], integrand(average)

    def gaps(term: Poly) -> list[Poly]:
        below, above = (bounds(scope, frame, term, upper)[:1] for upper in (False, True))
        return [*(term - b for b in below), *(b - term for b in above)]

    found = [gap for gap in gaps(body) if gap.term is not body.term]
    atoms = [Poly.atom(a) for m in body.terms for a, n in m for _ in range(n)] if factors(body) else []
    if len(atoms) == 2:
        found += {(a * b).term: a * b for a, b in product(*map(gaps, atoms))}.values()
    if body.term.op == "abs" and len((inside := decode(body.term.args[0])).terms) > 1:
        found.append(
            Poly.total(polynomial(node("abs", Poly({m: c}).term)) for m, c in inside.terms.items()) - body
        )
    for gap in found:
        yield from _if_sure(scope, frame, literal("ge", gap), 1)


def instances(scope: Scope, average: Term) -> Iterator[Term]:
    """Of the facts about all real numbers, which the rest of the search is not shown."""
    for clause in [c for c in clauses(scope) if is_about_averages(c) and not c.is_countable]:
        for pattern in (t for t in subterms(clause.says) if t.op in AVERAGES):
            for values in islice(guesses(clause.variables, pattern, average), 3):
                if (fact := instance(scope, clause, completed(clause, values))) is not None:
                    yield cleaned(scope, in_normal_form(scope, fact))


def means_of_facts(
    scope: Scope, frame: Frame, facts: Iterable[Term], wanted: frozenset[Term]
) -> Iterator[Term]:
    """The mean of each almost sure fact that speaks of these random variables."""

    def find(here: Scope, fact: Term) -> Iterator[Term]:
        test = side(fact).atoms[0] if fact.op == "eq" else fact
        said = opened(test)[1] if test.op == "almost" and opened(test)[0].law is frame.law else fact
        for part in (said, *_companions(said, frame)):
            if part is said or pointwise(here, frame, part):
                yield from integrated(here, frame, part)

    unfolded = {clause.says for clause, _ in definitions(scope)}
    for clause in (clause for fact in facts for clause in clauses_of(fact)):
        is_near = frame.law is not SPACE or not wanted.isdisjoint(random_variables(clause.says))
        if clause.test is not None and clause.test.op == "almost" and is_near and clause.says not in unfolded:
            yield from restated(scope, clause, find)


def _companions(sure: Term, frame: Frame) -> Iterator[Term]:
    """A bound on a size is one on its square."""
    fixed, random = parted(side(sure), frame.x) if sure.op in ("ge", "gt") else (UNIT, UNIT)
    size = (-random).term
    if size.op == "abs" or root_degree(size) == 2:
        inside = decode(size.args[0])
        yield literal("ge", fixed * fixed - (inside * inside if size.op == "abs" else inside))


def sighted(scope: Scope, average: Term) -> list[Term]:
    """The averages of the facts in the same frame, at the indices of this one."""
    found: list[Term] = []
    for clause in filter(is_about_averages, clauses(scope)):
        for pattern in (t for t in subterms(clause.says) if t.op in AVERAGES):
            for values in islice(guesses(clause.variables, pattern, average), 2):
                found += (t for t in [put(pattern, values)] if t.op in AVERAGES and can_open(t))
    return [t for t in dict.fromkeys(found) if opened(t)[0] == opened(average)[0]][:MAX_SIGHTED]


def degree(term: Term, x: Term) -> Fraction | None:
    """How fast it grows with what is random."""
    if x not in term.free or term.op == "indicator":
        return Fraction(0)
    if term.op == "poly":
        rows = [[(degree(a, x), n) for a, n in m] for m in decode(term).terms]
        if any(d is None for row in rows for d, _ in row):
            return None
        return Fraction(max(sum((d or 0) * n for d, n in row) for row in rows))
    inner = (
        degree(term.args[-1 if term.op == "sum" else 0], x)
        if term.op in ("sum", "abs", "relu", "pow", "inv")
        else Fraction(1)
    )
    if term.op == "pow" and inner is not None:
        return (
            inner * Fraction(int(term.args[1].data.p), int(term.args[1].data.q))
            if term.args[1].op == "num"
            else None
        )
    return None if term.op in ("exp", "log") or inner is None else -inner if term.op == "inv" else inner


def _leaves(term: Poly, x: Term) -> frozenset[Term]:
    return random_variables(term.term) if x is OUTCOME else frozenset({x} & term.term.free)


def _halved(body: Poly) -> Poly | None:
    (monomial,) = body.terms if factors(body) else ((),)
    return (
        Poly.monomial((a, n // 2) for a, n in monomial)
        if monomial and all(n % 2 == 0 for _, n in monomial)
        else None
    )


def _root(body: Poly) -> Poly | None:
    """Of the square of a sum, such as the term of a variance."""
    scale, parts = algebra.factors(body.term) if len(body.terms) > 2 else (0, ())
    is_square = scale == 1 and all(n % 2 == 0 for _, n in parts)
    return Poly.product(part ** (n // 2) for part, n in parts) if is_square else None


def products(scope: Scope, average: Term, others: Iterable[Term], goal: Term) -> Iterator[Term]:
    """By the Cauchy-Schwarz inequality, among the terms in sight whose degrees fit."""
    frame, own = opened(average)[0], integrand(average)
    bodies = {b.term: b for b in (UNIT, own, *(integrand(o) for o in others if opened(o)[0] == frame))}
    sums = (whole_sum(frame, part) for part in closed_parts(goal) if part.op == "sum" and has_averages(part))
    bodies |= {total.term: total for total in sums if not has_averages(total.term)}
    triples = [(half, own, UNIT)] if (half := _halved(own)) is not None else []
    if any(atom.op == "abs" or root_degree(atom) for atom in own.atoms):
        triples.append((own, tidied(frame, own * own), UNIT))
    if (u := _root(own)) is not None:
        triples += (
            (u * v, own, b) for b in bodies.values() if own.term < b.term and (v := _root(b)) is not None
        )
    degrees = {key: degree(key, frame.x) for key in bodies}
    for c, (a, b) in product(bodies.values(), combinations_with_replacement(bodies.values(), 2)):
        low, middle, high = degrees[a.term], degrees[c.term], degrees[b.term]
        fits = low is not None and high is not None and middle is not None and low + high == 2 * middle
        is_new = c is not a and c is not b and a is not b and own.term in (a.term, b.term, c.term)
        if (
            fits
            and is_new
            and (c is UNIT or _leaves(c, frame.x) == _leaves(a, frame.x) | _leaves(b, frame.x))
        ):
            triples.append((c, a, b))
    for c, a, b in triples[:MAX_TRIPLES]:
        if (fact := cauchy_schwarz(scope, frame, c, a, b)) is not None:
            yield in_normal_form(scope, fact)
            yield from (sign for part in (a, b) for sign in integrated(scope, frame, literal("ge", part)))


def cauchy_schwarz(scope: Scope, frame: Frame, c: Poly, a: Poly, b: Poly) -> Term | None:
    each = literal("ge", a * b - c * c)
    if b is UNIT and a.term is tidied(frame, c * c).term and alike(scope, frame, a, c * c):
        surely(scope, frame, each, [same(frame, a, c * c)])
        surely(scope, frame, literal("ge", a), [same(frame, a, c * c)], citing("square", c.term))
    return (
        use(scope, "mean_of_product", *frame, c.term, a.term, b.term)
        if pointwise(scope, frame, each)
        else None
    )


def projections(scope: Scope, goal: Term) -> Iterator[Term]:
    """The mean square of the difference between two conditional means of one term."""
    means = (
        m
        for a in averages_in(goal)
        if not is_conditional(a)
        for m in averages_in(opened(a)[1])
        if is_conditional(m)
    )
    for first, second in combinations(dict.fromkeys(means), 2):
        if opened(first)[1] is opened(second)[1]:
            yield from _if_sure(scope, PLAIN, literal("ge", (Poly.atom(first) - Poly.atom(second)) ** 2), 1)


def comparisons(scope: Scope, average: Term, others: Iterable[Term]) -> Iterator[Term]:
    frame, own = opened(average)[0], integrand(average)
    for other in (integrand(o) for o in others if o is not average and opened(o)[0] == frame):
        yield from _if_sure(scope, frame, literal("ge", own - other), 1) or _if_sure(
            scope, frame, literal("ge", other - own), 1
        )


def convexity(scope: Scope, average: Term) -> Iterator[Term]:
    """Jensen's inequality, for the mean of a function of one term."""
    frame, body = opened(average)[0], integrand(average).term
    if body.op == "apply" and len(body.args) == 2 and not is_leaf(body):
        if (fact := use(scope, "jensen", *frame, spelt_function(body), body.args[1])) is not None:
            yield in_normal_form(scope, fact)
    elif body.op in ("exp", "log", "inv", "abs", "relu", "max", "pow"):
        means = [frame.mean(arg) for arg in body.args]
        gap = polynomial(node("sub", frame.mean(body), node(body.op, *means)))
        is_concave = body.op == "log" or root_degree(body) is not None
        claim = literal("ge", -gap if is_concave else gap)
        inner = (
            use(scope, "positivity", *frame, node("gt", body.args[0], ZERO))
            if body.op in ("log", "inv", "pow")
            else None
        )
        if frame.is_conditional and len(body.args) == 1 and not is_concave:
            explicit = node("lambda", ARGUMENT, node(body.op, ARGUMENT))
            if (fact := use(scope, "jensen", *frame, explicit, body.args[0])) is not None:
                yield in_normal_form(scope, fact)
        elif claim.op == "ge" and by_tangent(scope, claim, [] if inner is None else [inner], 1):
            yield in_normal_form(scope, closed(claim))
            yield from [] if inner is None else [in_normal_form(scope, inner)]

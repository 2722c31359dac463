"""Proves a literal about averages: by normal forms, outcome by outcome, or from estimates."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.logic import LITERALS, conjoin, disjoin, literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.space import OUTCOME, SPACE, Frame
from ...terms.term import FALSE, TRUE, ZERO, Term, conjuncts, node
from ..algebra import halves, kinds_in, root_degree
from ..scope import Scope
from . import estimates, tails
from .clauses import clauses, clauses_of, completed, instance
from .definitions import solved
from .descent import tangent_bounds
from .estimates import about_each
from .existence import conditions
from .exponents import exponential_moment
from .factors import tidied
from .facts import pointwise, sure_facts
from .frames import (
    PLAIN,
    averages_in,
    closed,
    has_averages,
    is_conditional,
    mean,
    opened,
    random_variables,
    stated,
)
from .hypotheses import is_about_averages, normal_facts, prepare
from .outcomes import by_numbers, surely
from .premises import EFFORT, WAYS, establish, use
from .recurrences import along_filtration, along_time, by_telescoping, by_the_past
from .rewriting import reworded
from .tangents import by_flat_tangent, by_tangent, frames_of, from_mean, tangent, with_stated_bounds


def _rounds(scope: Scope, goal: Term, simpler: Term, facts: list[Term]) -> Iterator[list[Term]]:
    """Further facts, the cheaper first."""
    both = node("and", goal, simpler)
    wanted = random_variables(both)
    sure = [*sure_facts(scope), *(fact for fact in facts if "almost" in kinds_in(fact))]
    yield [
        *about_each(scope, simpler, estimates.signs),
        *about_each(scope, both, estimates.instances),
        *(f for frame in frames_of(both) for f in estimates.means_of_facts(scope, frame, sure, wanted)),
        *(f for frame in frames_of(both) for f in tangent_bounds(scope, frame, goal)),
    ]
    exponential_first = not kinds_in(goal).isdisjoint(("exp", "log"))
    for is_exponential in (exponential_first, not exponential_first):
        yield list(
            about_each(scope, goal, partial(tails.bounds_on_chance, goal=goal, is_exponential=is_exponential))
        )
    yield [
        *about_each(scope, goal, tails.soft_maximum),
        *about_each(scope, goal, exponential_moment),
        *about_each(scope, simpler, along_time),
        *about_each(scope, simpler, by_the_past),
    ]

    def among(here: Scope, average: Term) -> Iterator[Term]:
        others = list(dict.fromkeys([*averages_in(both), *estimates.sighted(here, average)]))
        yield from estimates.products(here, average, others, goal)
        yield from estimates.comparisons(here, average, others)
        yield from estimates.convexity(here, average)

    yield [
        *about_each(scope, simpler, estimates.limits),
        *about_each(scope, goal, estimates.signs),
        *estimates.projections(scope, simpler),
        *about_each(scope, goal, among),
        *with_stated_bounds(scope, goal, facts),
    ]
    yield [
        *_by_second_moment(scope, goal),
        *by_flat_tangent(scope, goal, facts),
        *about_each(scope, simpler, estimates.as_integral),
    ]


def _by_second_moment(scope: Scope, goal: Term) -> Iterator[Term]:
    """The mean of a size is at most a number if that of its square is at most the square."""
    for average in (a for a in side(goal).atoms if a.op == "expect") if goal.op == "ge" else ():
        (frame, body), bound = opened(average), solved(literal("eq", side(goal)), average)
        is_size = body.op == "abs" or root_degree(body) == 2
        if is_size and bound is not None and side(goal).terms[((average, 1),)] < 0:
            square = tidied(frame, decode(body) ** 2)
            room = Poly.total(tidied(frame, Poly.monomial(m)).scaled(c) for m, c in (bound**2).terms.items())
            if compare(scope, claim := literal("ge", room - mean(frame, square))):
                link = estimates.cauchy_schwarz(scope, frame, decode(body), square, UNIT)
                if link is not None and by_numbers(scope, PLAIN, goal, [closed(claim), link], 2) is not None:
                    yield closed(goal)


def _given_more(scope: Scope, goal: Term) -> bool:
    """Condition on a σ-algebra of which the facts speak."""
    if frames_of(goal) != [PLAIN] or (term := tangent(PLAIN, goal)) is None:
        return False
    own = (opened(average)[0].under for average in averages_in(term.term) if is_conditional(average))
    for field in dict.fromkeys([*own, *conditions(scope, term.term)]):
        inner = polynomial(Frame(OUTCOME, field).average(term.term))
        tower = use(scope, "tower", *PLAIN, field, term.term)
        if tower is not None and compare(scope, literal(goal.op, inner)):
            sign = use(scope, "positivity", *PLAIN, node(goal.op, inner.term, ZERO))
            there = normal(node(goal.op, PLAIN.average(term.term), ZERO))
            if sign is not None and scope.follows(there, sign, tower) and from_mean(scope, PLAIN, goal, term):
                return True
    return False


def compare(scope: Scope, goal: Term) -> bool:
    """Make it known, almost surely if it is random."""
    effort = EFFORT.of(scope.session)[0]
    if scope.knows(closed(goal)):
        return True
    if not has_averages(goal):
        return pointwise(scope, PLAIN, goal, max(effort, 1)) or (
            bool(facts := normal_facts(scope))
            and by_numbers(scope, PLAIN, goal, [*facts, *sure_facts(scope)], 1) is not None
        )
    prepare(scope)
    simpler, link = reworded(scope, goal)
    if simpler is TRUE:
        return surely(scope, PLAIN, goal, [link])

    def concluded() -> bool:
        return scope.knows(closed(goal)) or surely(scope, PLAIN, goal, [link, closed(simpler)])

    facts = normal_facts(scope)

    def from_facts(level: int) -> bool:
        sure = sure_facts(scope) if OUTCOME in simpler.free else []
        return by_numbers(scope, PLAIN, simpler, [*facts, *sure], level) is not None

    if from_facts(int(not has_averages(simpler))):
        return concluded()
    if not effort:
        return False
    if goal.op == "eq" and surely(scope, PLAIN, goal, list(about_each(scope, goal, estimates.mirrored))):
        return True
    if by_telescoping(scope, goal, compare) or along_filtration(scope, goal):
        return True
    # The tangent knows nothing of what the facts say of means, so where they say something it waits.
    waits = any(not random_variables(fact).isdisjoint(random_variables(goal)) for fact in facts)
    if not waits and by_tangent(scope, goal, facts, 1):
        return True
    for more in _rounds(scope, goal, simpler, facts):
        new = [fact for fact in dict.fromkeys(more) if fact not in facts and fact is not TRUE]
        facts += new
        if scope.knows(closed(goal)):
            return True
        if (new and from_facts(1)) or (waits and by_tangent(scope, goal, facts, 1)):
            return concluded()
        waits = False
    if from_facts(effort) or any(
        by_tangent(scope, g, facts, effort) for g in dict.fromkeys([goal, simpler]) if g.op in LITERALS
    ):
        return concluded()
    if goal.op == "eq":
        return all(compare(scope, half) for half in halves(goal)) and surely(
            scope, PLAIN, goal, map(closed, halves(goal))
        )
    return goal.op in LITERALS and _given_more(scope, goal)


def contradict(scope: Scope) -> bool:
    """The facts cannot all hold."""
    facts = [*normal_facts(scope), *sure_facts(scope)]
    if by_numbers(scope, PLAIN, FALSE, facts, 1) is not None:
        return True
    literals = [c for fact in facts for c in clauses_of(fact) if has_averages(c.says)]
    firsts = [f for c in literals if (f := instance(scope, c, completed(c, {}))) is not None]
    written = (instance(scope, c, completed(c, {})) for c in list(clauses(scope)) if is_about_averages(c))
    every = node("and", *(stated(fact) for fact in written if fact is not None))
    for more in _rounds(scope, every, node("and", *map(stated, firsts)), facts) if firsts else ():
        facts += [fact for fact in dict.fromkeys([*firsts, *more]) if fact not in facts]
        if by_numbers(scope, PLAIN, FALSE, facts, 1) is not None:
            return True
    return False


def _wherever_reached(formula: Term, x: Term) -> Term:
    """That its means exist, whichever outcome x leads to them."""
    if "has_mean" not in kinds_in(formula) or formula.op in LITERALS:
        return formula if x not in formula.free else TRUE
    if formula.op == "forall":
        return normal(node("forall", formula.args[0], _wherever_reached(formula.args[1], x)))
    kept = (part for part in formula.args if x not in part.free or "has_mean" in kinds_in(part))
    return (disjoin if formula.op == "or" else conjoin)(_wherever_reached(part, x) for part in kept)


def _almost(scope: Scope, test: Term) -> None:
    frame, claim = opened(test)
    if "has_mean" in kinds_in(claim):
        if establish(scope, means := _wherever_reached(claim, frame.x)):
            by_numbers(scope, frame, claim, [*conjuncts(means), *sure_facts(scope)], 1)
    elif frame.law is not SPACE:
        pointwise(scope, frame, claim)
    elif claim.op == "and" and all(compare(scope, part) for part in claim.args):
        surely(scope, frame, claim, map(closed, claim.args))
    elif not compare(scope, claim) and claim.op == "eq":
        _vanishes(scope, claim)


def _vanishes(scope: Scope, claim: Term) -> None:
    """A term that is never negative, or else its square, has the mean 0."""
    for term in (side(claim), -side(claim), side(claim) * side(claim)):
        if (
            pointwise(scope, PLAIN, literal("ge", term), 0)
            and (fact := use(scope, "vanishing", *PLAIN, term.term)) is not None
        ):
            by_numbers(scope, PLAIN, claim, [fact], 1)
            return


WAYS["almost"].append(_almost)
WAYS["literal"].append(compare)

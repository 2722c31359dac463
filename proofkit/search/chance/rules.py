"""The rules by which an average gets a simpler value. Each makes known that it is the same."""

from __future__ import annotations

from ...kernel.axioms.averages import spread
from ...kernel.logic import literal
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.space import OUTCOME, SPACE, Frame
from ...terms.term import TRUE, Term, node, subterms
from ..algebra import cofactor
from ..measure import averages as named
from ..scope import Scope
from .clauses import clauses, clauses_of, completed, instance
from .definitions import solved
from .existence import conditions, index_cases
from .factors import factors, joined, last_terms_apart, tidied
from .facts import pointwise, sure_facts
from .frames import (
    PLAIN,
    closed,
    integrand,
    is_conditional,
    is_leaf,
    mean,
    opened,
    random_variables,
    stated,
)
from .hypotheses import leader
from .independence import by_cases, by_independence
from .knowledge import is_finer, knows
from .laws import named_value, under_law
from .matching import matches
from .outcomes import same, surely, times
from .premises import use
from .rewriting import RULES, SET_ASIDE, average_of, simplified, valued, with_body


def _linear(scope: Scope, average: Term) -> Poly | None:
    frame, body = opened(average)
    value = polynomial(spread(frame, integrand(average))[0])
    return (
        None
        if value.term is average
        else valued(scope, average, value, use(scope, "linearity", *frame, body))
    )


def _inside(scope: Scope, average: Term) -> Poly | None:
    frame, body = opened(average)[0], integrand(average)
    if average.op == "prob":
        return None
    simpler = simplified(scope, body, frame, unfolds=frame.law is SPACE)
    simpler = tidied(frame, body) if simpler.term is body.term else simpler
    simpler = last_terms_apart(scope, frame, body) if simpler.term is body.term else simpler
    return (
        None
        if simpler.term is body.term
        else valued(scope, average, average_of(frame, simpler), with_body(scope, average, simpler))
    )


def _two_valued(scope: Scope, average: Term) -> Poly | None:
    """A variable that is 0 or 1 is its own square, and one that is 1 or -1 has the square 1."""
    frame, body = opened(average)[0], integrand(average)
    if all(power == 1 for monomial in body.terms for _, power in monomial):
        return None
    options = (stated(c.path[-1]) for fact in sure_facts(scope) for c in clauses_of(fact))
    few = frozenset[Term]().union(*(random_variables(said) for said in options if said.op == "or"))
    for leaf in (a for a in body.atoms if is_leaf(a) and a.args[0] in few):
        if (rest := cofactor(body, ((leaf, 2),))).terms and factors(body):
            for square in (Poly.atom(leaf), UNIT):
                if pointwise(scope, frame, equation := literal("eq", Poly.atom(leaf) ** 2 - square)):
                    surely(
                        scope,
                        frame,
                        literal("eq", body - rest * square),
                        [closed(equation)],
                        times(equation, rest),
                    )
                    return valued(
                        scope,
                        average,
                        average_of(frame, rest * square),
                        with_body(scope, average, rest * square),
                    )
    return None


def _by_index(scope: Scope, average: Term) -> Poly | None:
    """By the value of a random index, unless that is all that is random."""
    frame, body = opened(average)
    for cases in index_cases(scope, frame, body) if average.op == "expect" else ():
        if (link := use(scope, "linearity", *frame, cases)) is not None:
            value = polynomial(spread(frame, Poly.atom(cases))[0])
            return valued(scope, average, value, link, with_body(scope, average, polynomial(cases)))
    return None


def _known(scope: Scope, average: Term) -> Poly | None:
    frame, parts = opened(average)[0], factors(integrand(average))
    if not frame.is_conditional or not any(flags := [knows(scope, frame.under, p.term) for p in parts]):
        return None
    known, rest = (
        joined(p for p, flag in zip(parts, flags, strict=True) if flag == side) for side in (True, False)
    )
    link = use(scope, "pull_out", *frame, known.term, rest.term)
    return valued(scope, average, known * mean(frame, rest), with_body(scope, average, known * rest), link)


def _stated(scope: Scope, average: Term) -> Poly | None:
    for clause in clauses(scope):
        if (pattern := leader(clause.says)) is not None and clause not in SET_ASIDE.of(scope.session):
            for values in matches(clause.variables, pattern, average):
                fact = instance(scope, clause, completed(clause, values))
                if fact is not None and (value := solved(stated(fact), average)) is not None:
                    return valued(scope, average, value, fact)
    return None


def _by_law(scope: Scope, average: Term) -> Poly | None:
    frame, body = opened(average)
    if average.op == "prob" or frame.is_conditional:
        return None
    if frame.law is SPACE:
        return next(
            (valued(scope, average, Poly.atom(other), link) for other, link in under_law(scope, body)), None
        )
    if (value := named_value(scope, average)) is not None:
        return value
    tests = [atom.args[0] for atom in decode(body).atoms if atom.op == "indicator"]
    if len(tests) == len(decode(body).atoms):
        chance = polynomial(frame.average(node("and", *tests))).term
        if chance.op == "prob" and (found := named.interval(scope, chance, 1)) is not None:
            link = use(scope, "linearity", *frame, opened(chance)[1])
            return valued(
                scope, average, polynomial(found), link, same(PLAIN, Poly.atom(chance), polynomial(found))
            )
    found = named.marginal(scope, average, 1)
    return None if found is None else polynomial(found)


def _unconditioned(scope: Scope, average: Term) -> Poly | None:
    """A conditional mean, times what its σ-algebra knows, stands for the term itself."""
    frame, body = opened(average)[0], integrand(average)
    for inner in filter(is_conditional, body.atoms if factors(body) and frame.law is SPACE else ()):
        given, term = opened(inner)[0], integrand(inner)
        known = cofactor(body, ((inner, 1),))
        if inner.op == "prob" or not knows(scope, given.under, known.term):
            continue
        whole = average_of(given, known * term)
        tower = use(scope, "tower", *frame, given.under, (known * term).term)
        if tower is not None and (
            known is UNIT
            or known.is_constant
            or use(scope, "pull_out", *given, known.term, term.term) is not None
        ):
            link = (
                use(scope, "same_mean", *frame, body.term, whole.term)
                if whole.term is not body.term
                else TRUE
            )
            return valued(scope, average, average_of(frame, known * term), tower, link)
    return None


def _conditioned(scope: Scope, average: Term) -> Poly | None:
    """The tower property, where the facts give the inner mean."""
    frame, body = opened(average)[0], integrand(average)
    for field in conditions(scope, body.term) if frame.law is SPACE and average.op == "expect" else ():
        if field is frame.under or (frame.is_conditional and not is_finer(scope, frame.under, field)):
            continue
        inner = average_of(Frame(OUTCOME, field), body)
        value = simplified(scope, inner)
        if value.term is not body.term and not any(
            is_conditional(t) and t.args[1].op == "conditional" and random_variables(field) <= t.args[1].free
            for t in subterms(value.term)
        ):
            tower = use(scope, "tower", *frame, field, body.term)
            return valued(
                scope,
                average,
                average_of(frame, value),
                tower,
                use(scope, "same_mean", *frame, inner.term, value.term),
            )
    return None


RULES += [
    _linear,
    _inside,
    _known,
    _stated,
    _by_law,
    _two_valued,
    _by_index,
    _unconditioned,
    by_independence,
    _conditioned,
    by_cases,
]

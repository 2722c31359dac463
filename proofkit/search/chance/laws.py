"""From a variable to another of its law, and the means under the named laws."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import product

from ...kernel.axioms import axiom
from ...kernel.axioms.averages import test_of
from ...kernel.logic import conjoin, literal, side
from ...kernel.normal import canonical, polynomial
from ...kernel.poly import Poly, decode
from ...terms.kinds.laws import LAWS
from ...terms.space import OUTCOME, SPACE, Frame
from ...terms.term import Term, axes, conjuncts, entry, make, num, substitute, var
from ..algebra import coefficients, is_closed
from ..arithmetic.equations import tidy
from ..scope import Scope
from .clauses import Clause, completed, instance, restated, tests
from .definitions import solved
from .frames import closed, indices_of, is_leaf, opened, random_variables, stated
from .matching import Values, guesses, put
from .premises import use


def _variable(same_law: Term, second: bool) -> Term:
    function = same_law.args[3 if second else 1]
    return canonical(substitute(function.args[1], {function.args[0]: OUTCOME}))


def _through(value: Term, body: Term) -> tuple[Term, Term] | None:
    """A new variable, and the body as a function of it, if the body sees the outcome only in the value."""
    u = var("?u", False, axes(value), 1)
    places = tuple(var("#", True, serial=-1 - n) for n in range(len(axes(value))))
    item = polynomial(entry(value, places)).term

    @cache
    def visit(term: Term) -> Term:
        if term is item:
            return u
        if places and is_leaf(item) and is_leaf(term) and term.args[0] is item.args[0]:
            pairs = dict(zip(indices_of(item), indices_of(term), strict=True))
            if all(own in places or own is at for own, at in pairs.items()) and set(places) <= pairs.keys():
                return entry(u, tuple(visit(pairs[place]) for place in places))
        return (
            make(term.op, tuple(map(visit, term.args)), term.data)
            if OUTCOME in term.free and term.args
            else term
        )

    return None if OUTCOME in (inner := visit(body)).free else (u, inner)


def _is_onwards(clause: Clause, source: Term, target: Term) -> bool:
    """Of two variables with one law, only one is put for the other."""
    if random_variables(source) == random_variables(target):
        return bool(clause.variables) or target < source
    return sorted(random_variables(target)) < sorted(random_variables(source))


def under_law(scope: Scope, body: Term) -> Iterator[tuple[Term, Term]]:
    """Another mean that is that of the body and exists if that does, with the known fact that says so."""
    named_first = sorted(tests(scope, "same_law"), key=lambda pair: pair[1].args[2] is SPACE)
    for clause, pattern in named_first:
        for second in (False, True)[: 1 + (pattern.args[2] is SPACE)]:
            source = _variable(pattern, second)
            if pattern.args[2] is SPACE and not _is_onwards(clause, source, _variable(pattern, not second)):
                continue
            for values in (
                guesses(clause.variables, source, body)
                if random_variables(source) <= random_variables(body)
                else ()
            ):
                yield from _transferred(scope, clause, completed(clause, values), second, body)


def _transferred(
    scope: Scope, clause: Clause, values: Values, second: bool, body: Term
) -> Iterator[tuple[Term, Term]]:
    assert clause.test is not None
    same_law = put(clause.test, values)
    if same_law.op != "same_law" or same_law.args[1] is same_law.args[3]:
        return
    if (found := _through(_variable(same_law, second), body)) is None or instance(
        scope, clause, values
    ) is None:
        return
    means = axiom("transfer", (same_law, *found)).args[1].args[-1].args
    if (link := use(scope, "transfer", same_law, *found)) is not None and is_closed(means[0]):
        other = polynomial(means[not second])
        if axes(found[0]):  # the axiom asks of each entry whether it is in range
            other, link = tidy(scope, other).poly, conjoin(_tidied(scope, part) for part in conjuncts(link))
        yield other.term, link


def of_its_copies(scope: Scope, fact: Term) -> Iterator[Term]:
    """What is known of one number almost surely, said of each that has its law."""
    said = stated(fact)
    for (clause, pattern), second in product(tests(scope, "same_law"), (False, True)):
        source, is_about_all_pairs = _variable(pattern, second), len(clause.variables) > 1
        is_its_own = not axes(source) and random_variables(source) == random_variables(said)
        if pattern.args[2] is not SPACE or not is_its_own or (second and is_about_all_pairs):
            continue

        def copied(here: Scope, known: Term, second: bool = second) -> Iterator[Term]:
            same_law = test_of(known)
            if same_law is not None and (found := _through(_variable(same_law, second), said)) is not None:
                copy = closed(substitute(found[1], {found[0]: _variable(same_law, not second)}))
                link = use(here, "transfer", same_law, *found)
                yield from [copy] * (link is not None and here.follows(copy, link, fact))

        for values in guesses(clause.variables, source, said):
            yield from restated(scope, clause, copied, values)


def _tidied(scope: Scope, fact: Term) -> Term:
    if fact.op != "eq":
        return fact
    rewriting = tidy(scope, side(fact))
    simpler = literal("eq", rewriting.poly)
    return simpler if scope.follows(simpler, fact, *rewriting.evidence) else fact


def generating_function(scope: Scope, frame: Frame, body: Term) -> Term | None:
    is_plain = frame.law.op in LAWS and body.op == "exp"
    _, *rates = coefficients(decode(body.args[0]), frame.x) if is_plain else [Poly({})]
    return (
        use(scope, "generating_function", frame.law, *(r.term for r in rates)) if 0 < len(rates) < 3 else None
    )


def named_value(scope: Scope, average: Term) -> Poly | None:
    """The value of a mean of one monomial under a named law, which is made known."""
    (frame, body), law = opened(average), average.args[1]
    fact = None
    if law.op in LAWS and (LAWS[law.op].outcomes or law.op == "uniform_range"):
        fact = use(scope, "finite_law", *frame, body)
    elif law.op in LAWS and decode(body).atoms == (frame.x,):
        fact = use(scope, "moment", law, num(len(coefficients(decode(body), frame.x)) - 1))
    else:
        fact = generating_function(scope, frame, body)
    parts_of_fact = () if fact is None else fact.args if fact.op == "and" else (fact,)
    return next((value for part in parts_of_fact if (value := solved(part, average)) is not None), None)

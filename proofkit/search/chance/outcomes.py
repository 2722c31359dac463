"""Reasoning at an arbitrary outcome, from what holds almost surely."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from ...kernel.axioms import axiom
from ...kernel.axioms.averages import at_outcome
from ...kernel.certificate import Product
from ...kernel.logic import conjoin, literal
from ...kernel.normal import normal, polynomial
from ...kernel.poly import Poly
from ...terms.laws import support
from ...terms.space import Frame
from ...terms.term import TRUE, Term, conjuncts, make, substitute, subterms, var
from ..algebra import kinds_in
from ..scope import Scope
from .clauses import plain_facts
from .frames import MEANS, TESTS, closed, is_leaf, unconditioned
from .matching import put
from .numbers import implied, pattern_of

Steps = Callable[[Scope], Iterable[Term] | None]


def surely(
    scope: Scope, frame: Frame, claim: Term, facts: Iterable[Term], steps: Steps | None = None
) -> bool:
    """Make known that the claim holds almost surely, by linear arithmetic from the facts and the steps."""
    frame, known = unconditioned(frame), conjoin(facts)
    if scope.knows(goal := closed(claim, frame)):
        return True
    here = normal(at_outcome(known, frame))
    if frame.x not in claim.free | here.free and not frame.x.data.shape and frame.law.op == "space":
        found = steps(scope) if steps else ()
        if found is not None and scope.follows(claim, *conjuncts(known), *found):
            return True
    arbitrary = Scope(scope.session, scope, TRUE, frame.x)
    inside = arbitrary.assuming(here, normal(support(frame.law, frame.x)))
    found = steps(inside) if steps else ()
    if found is None or not inside.follows(claim, *found, *conjuncts(inside.given)):
        return False
    clause, args = inside.discharge(claim), (*frame, known, claim)
    each = normal(axiom("surely", args).args[0].args[1])
    for part in conjuncts(each):
        is_general = part.op == "forall" and part.args[0].data[1:3] == frame.x.data[1:3]
        if is_general and arbitrary.follows(put(part.args[1], {part.args[0]: frame.x}), clause):
            arbitrary.generalize(part)
        elif arbitrary.follows(part, clause):
            arbitrary.discharge(part)
    return scope.knows(each) and scope.follows(goal, scope.axiom("surely", *args), known, each)


def citing(name: str, *args: Term) -> Steps:
    return lambda inside: [inside.axiom(name, *args)]


def times(equation: Term, factor: Poly) -> Steps:
    return lambda inside: [inside.derive(Product((equation,), factor.term))]


def same(frame: Frame, first: Poly, second: Poly) -> Term:
    return closed(literal("eq", first - second), frame)


def chained(scope: Scope, frame: Frame, *polys: Poly) -> bool:
    """The first is the last, as each is known to be the next."""
    links = [same(frame, a, b) for a, b in zip(polys, polys[1:], strict=False)]
    return all(map(scope.knows, links)) and surely(scope, frame, literal("eq", polys[0] - polys[-1]), links)


def replaced(scope: Scope, frame: Frame, term: Term, values: dict[Term, Poly]) -> Term | None:
    """With each of these parts replaced by its known value. That it is the same is made known."""
    holes = {old: var("?hole", serial=n + 1) for n, old in enumerate(values)}

    @cache
    def visit(part: Term) -> Term:
        if part in holes or not part.args:
            return holes.get(part, part)
        return make(part.op, tuple(map(visit, part.args)), part.data)

    context = visit(term)
    result = polynomial(substitute(context, {holes[old]: new.term for old, new in values.items()}))

    def steps(inside: Scope) -> Iterable[Term]:
        so_far = {hole: old for old, hole in holes.items()}
        for old, new in values.items():
            del so_far[holes[old]]
            yield inside.axiom("equals", holes[old], substitute(context, so_far), old, new.term)
            so_far[holes[old]] = new.term

    facts = [same(frame, polynomial(old), new) for old, new in values.items()]
    change = literal("eq", polynomial(term) - result)
    return (
        result.term if all(map(scope.knows, facts)) and surely(scope, frame, change, facts, steps) else None
    )


@cache
def subjects(formula: Term) -> frozenset[Term]:
    """The random variables and the arrays of averages that the rest of the search will see in it."""
    if formula.op in MEANS:
        return frozenset({pattern_of(formula).key})
    own = (
        {formula.args[0]}
        if is_leaf(formula)
        else {formula}
        if formula.op == "var" and formula.data.name == "?z"
        else set()
    )
    return frozenset(own).union(*map(subjects, formula.args))


def can_hide(formula: Term) -> bool:
    """An average becomes an entry of an array, so it can vary only with whole numbers."""
    if not kinds_in(formula).isdisjoint(TESTS[1:]):
        return False
    real = {
        t.args[0] for t in subterms(formula) if t.op in ("forall", "exists") and not t.args[0].data.integer
    }
    return not any(t.op in MEANS and not real.isdisjoint(t.free) for t in subterms(formula))


def by_numbers(
    scope: Scope, frame: Frame, claim: Term, facts: Sequence[Term], effort: int
) -> list[Term] | None:
    """Make known that the claim holds almost surely, and tell which facts that took.

    Those that are given and not about chance are always at hand, and of the others those linked to the claim.
    """
    frame = unconditioned(frame)
    said = {normal(at_outcome(fact, frame)): fact for fact in facts}
    waiting, reach = {f: subjects(f) for f in said if can_hide(f)}, set(subjects(claim))
    premises = plain_facts(scope)
    takes_all = not reach
    while near := [f for f, own in waiting.items() if takes_all or not own or not own.isdisjoint(reach)]:
        premises += near
        reach.update(*(waiting.pop(f) for f in near))
    supported = normal(support(frame.law, frame.x)) if frame.x in claim.free else TRUE
    found = (
        implied(scope.session, [*premises, *conjuncts(supported)], claim, effort) if can_hide(claim) else None
    )
    if found is None:
        return None
    step, used = found
    needed = [said.get(f, f) for f in used if f not in conjuncts(supported)]
    return needed if surely(scope, frame, claim, needed, lambda inside: [inside.derive(step)]) else None

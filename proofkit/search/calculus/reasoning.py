"""The small steps that all of this package takes: signs, axioms with known premises, and generalising."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import TypeVar

from flint import fmpq

from ...errors import Rejected
from ...kernel.certificate import Choose, conclusion
from ...kernel.definedness import existence
from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Monomial, Poly, decode
from ...terms.kinds import EXISTENCE_TESTS
from ...terms.term import FALSE, TRUE, Term, conjuncts, node, substitute, var
from ..algebra import factors
from ..arithmetic.signs import Signed, multiply, quickly, square
from ..notes import Note
from ..scope import Scope

MAX_BINDERS = 10  # whose values wait for one another
REAL = var("x")
NOTHING = Poly({})
T = TypeVar("T")


@dataclass(slots=True)
class Attempt:
    effort: int = 1  # for side conditions
    # For each kind of binder, while a strategy is under way. They lean on one another, in a cycle.
    finders: Mapping[str, Callable[[Scope, Term], Poly | None]] = field(default_factory=dict)
    binders: list[Term] = field(default_factory=list)  # whose closed forms are sought, one inside another
    cases: dict[Term, list[Term]] = field(default_factory=dict)  # tests that stood in the way of each


ATTEMPT = Note(Attempt)


def evaluate(scope: Scope, binder: Term) -> Poly | None:
    """A closed form, or one in simpler binders. A total that has neither but exists stands for itself."""
    attempt = ATTEMPT.of(scope.session)
    if len(attempt.binders) >= MAX_BINDERS:
        return None
    attempt.binders.append(binder)
    try:
        return attempt.finders[binder.op](scope, binder)
    finally:
        attempt.binders.pop()


def remembered(find: Callable[[Scope, Term], T | None]) -> Callable[[Scope, Term], T | None]:
    """An answer holds in the scopes below too. A failure holds until there is more effort."""
    answers: Note[dict[Term, T]] = Note(dict)
    failures: Note[dict[Term, int]] = Note(dict)

    @wraps(find)
    def recall(scope: Scope, term: Term) -> T | None:
        for outer in scope.chain:
            if term in answers.of(outer):
                return answers.of(outer)[term]
        failed, effort = failures.of(scope), ATTEMPT.of(scope.session).effort
        if (before := failed.get(term, 0)) >= effort:
            return None
        failed[term] = effort  # so that it is no subgoal of itself
        try:
            found = find(scope, term)
        except BaseException:
            failed[term] = before
            raise
        if found is not None:
            answers.of(scope)[term] = found
        return found

    return recall


def positive(poly: Poly, direction: int = 1) -> Term:
    return literal("gt", poly * Poly.constant(direction))


def at_least(larger: Poly, smaller: Poly = NOTHING) -> Term:
    return literal("ge", larger - smaller)


def same(first: Poly, second: Poly = NOTHING) -> Term:
    return literal("eq", first - second)


def signed(poly: Poly, direction: int) -> Poly:
    return poly if direction > 0 else -poly


def put_in(poly: Poly, x: Term, value: Poly) -> Poly:
    return polynomial(substitute(poly.term, {x: value.term}))


def exists(binder: Term) -> Term:
    return normal(existence(binder))


def has(binder: Term, value: Poly) -> Term:
    return normal(node("and", existence(binder), node("eq", binder, value.term)))


def moving_parts(poly: Poly, x: Term) -> dict[Monomial, Poly]:
    """Each product of atoms that mention x, with its coefficient."""
    groups: dict[Monomial, dict[Monomial, fmpq]] = {}
    for monomial, c in poly.ordered:
        moving = tuple(factor for factor in monomial if x in factor[0].free)
        groups.setdefault(moving, {})[tuple(f for f in monomial if f not in moving)] = c
    return {moving: Poly(terms) for moving, terms in groups.items()}


def _settled(scope: Scope, formula: Term) -> Iterator[Term]:
    """What is known of the parts of a formula."""
    if scope.knows(denial := negate(formula)):
        yield denial
    elif formula.op in ("and", "or"):
        for part in formula.args:
            yield from _settled(scope, part)
    elif formula.op == "eq":
        tests = (same(Poly.atom(atom), UNIT) for atom in side(formula).atoms if atom.op in EXISTENCE_TESTS)
        yield from (fact for test in tests for fact in (test, negate(test)) if scope.knows(fact))


def by_axiom(scope: Scope, goal: Term, name: str, *args: Term, using: tuple[Term, ...] = ()) -> bool:
    """Conclude the goal from an axiom whose premises are known, or follow from the facts in `using`."""
    if scope.knows(goal):
        return True
    try:
        rule = scope.axiom(name, *args)
    except Rejected:
        return False
    return scope.follows(goal, rule, *_settled(scope, rule), *using)


def generalise(here: Scope, x: Term, general: Term, *facts: Term) -> bool:
    """Make a formula about all x known outside, from facts known below the scope of the arbitrary x."""
    while here.variable is not x:
        assert here.parent is not None
        facts = tuple(here.discharge(fact) for fact in facts if fact is not TRUE)
        here = here.parent
    outside = here.parent
    assert outside is not None
    for part in conjuncts(normal(general)):
        if outside.knows(part):
            continue
        if part.op == "forall" and part.args[0].data[1:3] == x.data[1:3]:
            instance = negate(conclusion(Choose(negate(part), x)))
            if here.follows(instance, *facts) and here.generalize(part):
                continue
        if not holds(outside, part):
            return False
    return True


# Signs


def _sign_of_atom(scope: Scope, atom: Term, effort: int) -> int:
    poly = Poly.atom(atom)
    inner = sign(scope, decode(atom.args[0]), effort) if atom.op in ("inv", "pow", "gamma") else 0
    if atom.op == "inv":
        return inner if inner and by_axiom(scope, positive(poly, inner), "inverse.sign", *atom.args) else 0
    if atom.op == "exp" or inner > 0:
        return int(by_axiom(scope, positive(poly), f"{atom.op}.positive", *atom.args))
    return 0


def sign_of_product(scope: Scope, poly: Poly, sign_of: Callable[[Poly], int]) -> int:
    """From the signs of its factors, if it has several."""
    constant, parts = factors(poly.term)
    if sum(power for _, power in parts) < 2:
        return 0
    signs = []
    for part, power in parts:
        if direction := sign_of(part):
            signs += [Signed("gt", signed(part, direction), direction)] * power
        elif power % 2 == 0 and (even := square(scope, part)) and even.op == "gt":
            signs += [even] * (power // 2)
        else:
            return 0
    return multiply(scope, signs).direction * (1 if constant > 0 else -1)


def _sign_of_terms(scope: Scope, poly: Poly) -> int:
    """Where all its terms have one sign, and one of them strictly."""
    direction, facts = 1 if poly.leading > 0 else -1, []
    for monomial, c in poly.terms.items():
        term = Poly.monomial(monomial, c)
        if sign(scope, term, 0) == direction:
            facts.append(positive(term, direction))
        elif all(power % 2 == 0 for _, power in monomial):
            facts.append(scope.axiom("square", Poly.monomial((a, n // 2) for a, n in monomial).term))
        else:
            return 0
    return direction if scope.follows(positive(poly, direction), *facts) else 0


def sign(scope: Scope, poly: Poly, effort: int | None = None) -> int:
    """1 or -1 if that strict sign has been made known, and else 0."""
    effort = ATTEMPT.of(scope.session).effort if effort is None else effort
    if not poly.terms:
        return 0
    for direction in (1, -1):
        if scope.knows(positive(poly, direction)):
            return direction
    (monomial, c), *others = poly.ordered
    if not others and len(monomial) == 1 == monomial[0][1]:
        found = _sign_of_atom(scope, monomial[0][0], effort) * (1 if c > 0 else -1)
    else:
        found = 0
    found = found or next((d for d in (1, -1) if quickly(scope, positive(poly, d))), 0)
    found = found or (_sign_of_terms(scope, poly) if others else 0)
    found = found or sign_of_product(scope, poly, lambda part: sign(scope, part, effort))
    if found and scope.knows(positive(poly, found)):
        return found
    tries = ((level, direction) for level in range(effort + 1) for direction in (1, -1))
    return next((d for level, d in tries if scope.prove(positive(poly, d), level)), 0)


def weak_sign(scope: Scope, poly: Poly, effort: int | None = None) -> int:
    """1 if it has been made known to be at least 0, -1 if at most 0, and else 0."""
    if direction := sign(scope, poly, 0):
        return direction * scope.follows(at_least(signed(poly, direction)), positive(poly, direction))
    effort = ATTEMPT.of(scope.session).effort if effort is None else effort
    tries = ((level, direction) for level in range(effort + 1) for direction in (1, -1))
    return next((d for level, d in tries if scope.prove(at_least(signed(poly, d)), level)), 0)


def nonzero(scope: Scope, poly: Poly, effort: int | None = None) -> bool:
    goal = literal("ne", poly)
    if goal is FALSE or quickly(scope, goal):
        return goal is not FALSE
    parts = [part for part, power in factors(poly.term)[1] for _ in range(power)]
    if len(parts) > 1 and all(nonzero(scope, part, effort) for part in parts):
        multiply(scope, [Signed("ne", part) for part in parts])
        return scope.knows(goal)
    if direction := sign(scope, poly, effort):
        return scope.follows(goal, positive(poly, direction))
    return scope.prove(goal, ATTEMPT.of(scope.session).effort if effort is None else effort)


def wish(scope: Scope, test: Term) -> None:
    """Note that it would help to know whether the test holds."""
    attempt = ATTEMPT.of(scope.session)
    for binder in attempt.binders:
        attempt.cases.setdefault(binder, []).append(test)


def decided_sign(scope: Scope, poly: Poly) -> int:
    """As `sign`, for a number on whose sign a closed form depends."""
    if not (direction := sign(scope, poly)) and poly.terms:
        wish(scope, positive(poly) if nonzero(scope, poly, 0) else same(poly))
    return direction


def holds(scope: Scope, formula: Term) -> bool:
    """Try to make a side condition known."""
    if scope.knows(formula):
        return True
    if formula.op == "and":
        return all(holds(scope, part) for part in formula.args)
    if formula.op == "ne":
        return nonzero(scope, side(formula))
    for option in formula.args if formula.op == "or" else (formula,):
        if option.op in ("gt", "ge") and not _is_whole_test(option) and sign(scope, side(option), 0) > 0:
            return scope.follows(formula, positive(side(option)))
    levels = range(ATTEMPT.of(scope.session).effort + 1)
    if formula.op == "or":
        tries = ((level, option) for level in levels for option in formula.args)
        if any(scope.prove(option, level) and scope.follows(formula, option) for level, option in tries):
            return True
    return any(scope.prove(formula, level) for level in levels)


def _is_whole_test(test: Term) -> bool:
    """Its strict form says more by a whole unit, and so is seldom true."""
    return test.op in LITERALS and positive(side(test) + UNIT) is test

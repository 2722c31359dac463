"""Proving the premise of an axiom. Each kind of test has its ways, and the rest is not about chance."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from ...errors import Rejected
from ...kernel.axioms import axiom
from ...kernel.axioms.averages import test_of
from ...kernel.certificate import Instance
from ...kernel.logic import LITERALS, conjoin, negate
from ...kernel.normal import normal, polynomial
from ...terms.term import FALSE, ONE, TRUE, Term, conjuncts, in_range, node, subterms, var
from ..algebra import is_closed, kinds_in
from ..notes import Note
from ..scope import Scope
from .clauses import LEARNT, for_each, look_up, without_chance
from .frames import TESTS, is_about_chance
from .matching import put

MAX_DEPTH = 24

# Each tries to make it known that its test is 1, and `WITNESSES` suggest values for an `exists`.
WAYS: dict[str, list[Callable[[Scope, Term], object]]] = {op: [] for op in (*TESTS, "literal")}
WITNESSES: list[Callable[[Scope, Term], list[Term]]] = []

EFFORT: Note[list[int]] = Note(lambda: [1])  # of the strategy that is running
_UNDER_WAY: Note[set[Term]] = Note(set)
_FAILED: Note[set[tuple[object, ...]]] = Note(set)


def learnt(scope: Scope) -> int:
    """It changes when there are new clauses."""
    return sum(len(LEARNT.of(outer)) for outer in scope.chain)


def _is_hard(formula: Term) -> bool:
    return is_about_chance(formula) or "exists" in kinds_in(formula)


def establish(scope: Scope, goal: Term) -> bool:
    """Make a normal formula known."""
    if scope.knows(goal):
        return True
    if goal.op == "and":
        return all(establish(scope, part) for part in sorted(goal.args, key=lambda part: part.size))
    if not _is_hard(goal):
        return without_chance(scope, goal)
    under_way, key = _UNDER_WAY.of(scope.session), (goal, learnt(scope), *EFFORT.of(scope.session))
    if goal in under_way or key in _FAILED.of(scope) or len(under_way) > MAX_DEPTH:
        return False
    scope.session.spend(1)
    under_way.add(goal)
    try:
        _by_form(scope, goal)
    finally:
        under_way.remove(goal)
    if not scope.knows(goal):
        _FAILED.of(scope).add(key)
    return scope.knows(goal)


def _by_form(scope: Scope, goal: Term) -> None:
    if goal.op == "forall":
        _for_all(scope, goal)
    elif goal.op == "or":
        _one_option(scope, goal)
    elif goal.op == "exists":
        for value in (value for suggest in WITNESSES for value in suggest(scope, goal)):
            if establish(scope, found := put(goal.args[1], {goal.args[0]: value})):
                scope.by_contradiction(goal, [Instance(negate(goal), value)], found)
                return
    elif goal.op == "ne" and test_of(negate(goal)) is not None:
        return
    elif (test := test_of(goal)) is None or test.op not in TESTS:
        for way in WAYS["literal"]:
            way(scope, goal)
    elif not look_up(scope, test):
        for way in WAYS[test.op]:
            way(scope, test)
            if scope.knows(goal):
                return


def _for_all(scope: Scope, goal: Term) -> None:
    def one(inside: Scope, value: Term) -> list[Term]:
        wanted = put(goal.args[1], {goal.args[0]: value})
        return [wanted] if establish(inside, wanted) else []

    for_each(scope, goal.args[0], lambda _: TRUE, one)


def _one_option(scope: Scope, goal: Term) -> None:
    if known := [option for option in goal.args if scope.knows(option)]:
        scope.follows(goal, known[0])
        return
    # That a mean exists as it is comes last, since its parts are simpler.
    for option in [*sorted(filter(_is_hard, goal.args), key=_rank), FALSE]:
        guard = conjoin(negate(other) for other in goal.args if other is not option and _rank(other) > 1)
        inside = scope if guard is TRUE else scope.assuming(guard)
        if establish(inside, option):
            scope.follows(goal, option if inside is scope else inside.discharge(option))
            return


def _rank(option: Term) -> int:
    """Above 1, it is worth denying while another is proved."""
    if not _is_hard(option) or (option.op == "ne" and test_of(negate(option)) is not None):
        return 3
    test = test_of(option)
    return (
        int(option.op in LITERALS)
        if kinds_in(option) & {*TESTS, "exists"} and (test is None or test.op in TESTS)
        else 2
    )


def use(scope: Scope, name: str, *args: Term) -> Term | None:
    """The conclusion of an axiom, made known if its premise can be."""
    with suppress(Rejected):
        formula = axiom(name, args)
        if formula.op != "implies":
            return scope.axiom(name, *args)
        premise, conclusion = map(normal, formula.args)
        if scope.knows(conclusion) or (
            establish(scope, premise) and scope.follows(conclusion, scope.axiom(name, *args), premise)
        ):
            return conclusion
    return None


def by_induction(
    scope: Scope, claim: Callable[[Term], Term], start: Term, end: Term, step: Callable[[Scope, Term], object]
) -> bool:
    """Make it known at the end. `step` takes it from one whole number, where it is given, to the next."""
    k = var("?step", integer=True)
    if not (
        without_chance(scope, reached := normal(node("le", start, end))) and establish(scope, claim(start))
    ):
        return False

    def each(at: Term) -> Term:
        return node("implies", node("le", at, end), claim(at))

    arbitrary = scope.arbitrary(k)
    assert (at := arbitrary.variable) is not None
    inside = arbitrary.assuming(normal(in_range(at, start, end)), claim(at))
    step(inside, at)
    if not inside.knows(after := claim(polynomial(node("add", at, ONE)).term)):
        return False
    premise, general = map(normal, axiom("induction", (k, start, each(k))).args)
    for part in (part for part in conjuncts(premise) if part.op == "forall"):
        if arbitrary.follows(put(part.args[1], {part.args[0]: at}), inside.discharge(after)):
            arbitrary.generalize(part)
    known = claim(start), *(part for part in conjuncts(premise) if scope.knows(part))
    if not scope.follows(general, scope.axiom("induction", k, start, each(k)), *known):
        return False
    instances = (scope.derive(Instance(part, end)) for part in conjuncts(general) if part.op == "forall")
    return scope.follows(claim(end), reached, *instances)


def _constants(scope: Scope, goal: Term) -> list[Term]:
    """For a function to be Lipschitz or smooth with some constant: those that the facts give."""
    test = test_of(goal.args[1])
    found = (
        part
        for outer in scope.chain
        for part in subterms(outer.given)
        if test is not None and part.op == test.op
    )
    return [
        part.args[1]
        for part in found
        if test is not None and test.op in ("lipschitz", "smooth") and is_closed(part.args[1])
    ]


WITNESSES.append(_constants)

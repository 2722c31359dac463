"""Settles equations between words, also where they stand inside functions."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.logic import conjoin, literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import decode
from ...terms.kinds.functions import FUNCTIONS
from ...terms.term import ZERO, Term, node
from ..algebra import deep_atoms, kinds_in
from ..arithmetic.equations import HOLE, Rewriting
from ..scope import Scope
from .facts import asserted, is_regular
from .ratios import ONE
from .theory import Theory


def _one_sided_inverses(theory: Theory) -> Iterator[Term]:
    """That a square factor of a multiple of the identity is invertible, as in QᵀQ = I."""
    numbers = theory.numbers
    for equation, relation in theory.given.items():
        if "" in relation.terms and len(relation.terms) == 2 and "inverse" not in kinds_in(equation.fact):
            last = max(relation.terms)[-1]
            if (limits := numbers.rows(last)) == numbers.columns(last) and limits and limits[0] is ZERO:
                yield is_regular(numbers.array({last: ONE}, limits, limits))


def inside_functions(rewriting: Rewriting, effort: int) -> Rewriting:
    """With the simplest words and no common factors in the arguments, those that are equal look alike."""
    scope, formula = rewriting.scope, literal("eq", rewriting.poly)
    theory = Theory.of(scope, [formula])
    numbers = theory.numbers
    for atom in (atom for atom in deep_atoms(formula) if atom.op in FUNCTIONS and atom.height):
        old, *others = atom.args
        rest, uses = theory.values(effort).of(numbers.of(decode(old)))
        new = numbers.quotient(rest)
        if (uses or new.term.size < old.size) and (
            same := theory.equation(decode(old) - new, uses)
        ) is not None:
            rule = scope.axiom("equals", HOLE, node(atom.op, HOLE, *others), old, new.term)
            rewriting.put(atom, polynomial(node(atom.op, new.term, *others)), same, rule)
    return rewriting


def by_rewriting(scope: Scope, goal: Term, effort: int) -> bool:
    if goal.op != "eq" or asserted(goal) is not None:
        return False
    theory = Theory.of(scope, [goal])
    if theory.shows_zero(side(goal), effort) or (
        effort > 0 and inside_functions(Rewriting(scope, side(goal)), effort).proves(goal, effort)
    ):
        return True
    if any(letter.is_diagonal for letter in theory.numbers.letters.values()):  # then entries say more
        scope.offer(
            conjoin(fact for fact in theory.facts if fact.op == "forall" and "inverse" in kinds_in(fact))
        )
    wanted = (fact for fact in _one_sided_inverses(theory) if effort and fact not in scope.facts())
    regular = conjoin([fact for fact in wanted if scope.prove(fact, effort)])
    version = scope.version
    scope.offer(regular)
    return scope.version > version and by_rewriting(scope, goal, effort)

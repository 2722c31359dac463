"""Facts about whole sums, which are stated first and proved only if they turn out to be wanted."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...kernel.certificate import Product
from ...kernel.logic import LITERALS, literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import Monomial
from ...terms.term import Term
from ..algebra import atoms, coefficients, cofactor, deep_atoms, within
from ..arithmetic.signs import Signed, sign
from ..scope import Scope


class Link(NamedTuple):
    fact: Term
    prove: Callable[[], Term | None]  # makes the fact known, and returns it


def sums_in(formulas: Sequence[Term]) -> list[Term]:
    """Counts apart."""
    found = (atom for formula in formulas for atom in deep_atoms(formula))
    return list(dict.fromkeys(atom for atom in found if atom.op == "sum" and atom.args[4].op != "num"))


def has_loose_sum(scope: Scope, goal: Term) -> bool:
    """Whether the goal needs a bound on a sum, and no fact says more of that sum than its sign."""
    for atom in side(goal).atoms if goal.op in LITERALS else ():
        parts = coefficients(side(goal), atom)
        if atom.op == "sum" and atom.args[4].op != "num" and len(parts) == 2:
            facts = [fact for fact in scope.facts() if atom in deep_atoms(fact)]
            if all(
                fact.op in ("ge", "gt") and len(side(fact).terms) == 1 == len(atoms(fact)) for fact in facts
            ):
                helpful = (literal("ge", parts[1].scaled(side(fact).leading)) for fact in facts)
                if goal.op == "eq" or not any(map(scope.plausible, helpful)):
                    return True
    return False


def _has_loose_piece(scope: Scope, goal: Term) -> bool:
    """Whether the goal has a sum inside abs or relu, of which nothing is known but what the function says."""
    for atom in (atom for atom in atoms(goal) if atom.op in ("abs", "relu") and atom.height):
        own = set(within(atom))
        inner = {part for part in own if part.height}
        stated = (fact for fact in scope.facts() if fact.op in LITERALS and not inner.isdisjoint(atoms(fact)))
        if all(own.issuperset(atoms(fact)) and not side(fact).offset for fact in stated):
            return True
    return False


def are_bounded(scope: Scope, goal: Term, effort: int) -> bool:
    """Arithmetic can do without a bound on a sum only if the facts conflict, which is rare."""
    if effort <= 2 and scope.models and has_loose_sum(scope, goal):
        return False
    will_split = effort == 1 and not scope.sums_are_numbers and _has_loose_piece(scope, goal)
    return not will_split


def as_numbers(scope: Scope, goal: Term, facts: Sequence[Term], effort: int) -> bool:
    """Prove the goal with these known facts in view, and without looking into any sum."""
    inner = scope.assuming(*facts)
    inner.treat_sums_as_numbers()
    if not inner.prove(goal, effort):
        return False
    return scope.follows(goal, inner.discharge(goal), *facts)


def subtract(scope: Scope, goal: Term, link: Link, pivot: Monomial, effort: int) -> bool:
    """Take from the goal the multiple of an inequality that removes one monomial."""
    known = side(link.fact)
    weight = Signed("ge", cofactor(side(goal), pivot).scaled(1 / known.terms[pivot]))
    rest = literal(goal.op, side(goal) - weight.poly * known)
    if not (scope.plausible(rest, thoroughly=True) and scope.prove(weight.fact, min(effort, 1))):
        return False
    if link.prove() is None or not scope.prove(rest, effort):
        return False
    return scope.follows(goal, rest, scope.derive(Product((link.fact, weight.factor))))


def with_signs_of_sums(scope: Scope, goal: Term, effort: int) -> bool:
    """Not a proof, but what later strategies may need: the sign of each sum in the goal."""
    for atom in deep_atoms(goal):
        if len(side(goal).terms) == 1 and side(goal).atoms == (atom,):
            continue
        if atom.op in ("sum", "maximum") and (found := sign(scope, polynomial(atom))):
            scope.offer(found.fact)
    return False

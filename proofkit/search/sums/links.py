"""Facts about whole sums, which are stated first and proved only if they turn out to be wanted."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...kernel.logic import LITERALS, literal, side
from ...terms.term import Term
from ..algebra import atoms, coefficients, deep_atoms, within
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


def has_loose_piece(scope: Scope, goal: Term) -> bool:
    """Whether the goal has a sum inside abs or relu, of which nothing is known but what the function says."""
    for atom in (atom for atom in atoms(goal) if atom.op in ("abs", "relu") and atom.height):
        own = set(within(atom))
        inner = {part for part in own if part.height}
        stated = (fact for fact in scope.facts() if fact.op in LITERALS and not inner.isdisjoint(atoms(fact)))
        if all(own.issuperset(atoms(fact)) and not side(fact).offset for fact in stated):
            return True
    return False


def as_numbers(scope: Scope, goal: Term, facts: Sequence[Term], effort: int) -> bool:
    """Prove the goal with these known facts in view, and without looking into any sum."""
    inner = scope.assuming(*facts)
    inner.marks.add("numbers")
    if not inner.prove(goal, effort):
        return False
    return scope.follows(goal, inner.discharge(goal), *facts)

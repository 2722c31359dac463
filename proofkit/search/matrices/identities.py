"""Settles equations between words, also where they stand inside functions."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.logic import side
from ...kernel.poly import Poly, decode
from ...terms.kinds.functions import FUNCTIONS
from ...terms.term import ZERO, Term
from ..algebra import deep_atoms, kinds_in
from ..arithmetic.equations import Rewriting
from ..scope import Scope
from .facts import asserted, is_regular
from .lifting import Equation
from .ratios import ONE
from .theory import Theory


def _one_sided_inverses(theory: Theory) -> Iterator[Term]:
    """That a square factor of a multiple of the identity is invertible, as in QᵀQ = I."""
    numbers = theory.numbers
    for relation in theory.given:
        assert isinstance(relation.origin, Equation)
        if (
            "" in relation.terms
            and len(relation.terms) == 2
            and "inverse" not in kinds_in(relation.origin.fact)
        ):
            last = max(relation.terms)[-1]
            if (limits := numbers.rows(last)) == numbers.columns(last) and limits and limits[0] is ZERO:
                yield is_regular(numbers.array({last: ONE}, limits, limits))


def _inside_functions(theory: Theory, goal: Term, effort: int) -> bool:
    """With the simplest words in the arguments, those that are equal look alike."""
    scope, numbers = theory.scope, theory.numbers
    rewriting = Rewriting(scope, side(goal))
    functions = [atom for atom in deep_atoms(goal) if atom.op in FUNCTIONS and atom.height]
    for atom in dict.fromkeys(
        a for function in functions for part in function.args for a in decode(part).atoms
    ):
        rest, uses = theory.values(effort).of(numbers.of(Poly.atom(atom)))
        if uses and atom.op == "sum":
            value = numbers.quotient(rest)
            if (same := theory.equation(Poly.atom(atom) - value, uses)) is not None:
                rewriting.put(atom, value, same)
    return rewriting.proves(goal, effort)


def by_rewriting(scope: Scope, goal: Term, effort: int) -> bool:
    if goal.op != "eq" or asserted(goal) is not None:
        return False
    theory = Theory.of(scope, [goal])
    if theory.shows_zero(side(goal), effort) or (effort > 0 and _inside_functions(theory, goal, effort)):
        return True
    regular = [
        f for f in _one_sided_inverses(theory) if effort and f not in theory.facts and scope.prove(f, effort)
    ]
    return bool(regular) and Theory.of(scope, [goal], regular).shows_zero(side(goal), effort)

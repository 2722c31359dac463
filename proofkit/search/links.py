"""Facts about whole sums, which are stated first and proved only if they turn out to be wanted."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..terms.term import Term
from .algebra import deep_atoms
from .scope import Scope


class Link(NamedTuple):
    fact: Term
    prove: Callable[[], Term | None]  # makes the fact known, and returns it


def sums_in(formulas: Sequence[Term]) -> list[Term]:
    """Counts apart."""
    found = (atom for formula in formulas for atom in deep_atoms(formula))
    return list(dict.fromkeys(atom for atom in found if atom.op == "sum" and atom.args[4].op != "num"))


def as_numbers(scope: Scope, goal: Term, facts: Sequence[Term], effort: int) -> bool:
    """Prove the goal with these known facts in view, and without looking into any sum."""
    inner = scope.assuming(*facts)
    inner.marks.add("numbers")
    if not inner.prove(goal, effort):
        return False
    return scope.follows(goal, inner.discharge(goal), *facts)

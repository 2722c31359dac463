"""Applying an axiom schema that has a premise."""

from __future__ import annotations

from contextlib import suppress

from ..errors import Rejected
from ..kernel.axioms import axiom
from ..kernel.normal import normal
from ..terms.term import Term
from .scope import Scope


def use(scope: Scope, effort: int, name: str, *args: Term) -> Term | None:
    """The conclusion of an axiom, if its premise can be proved."""
    with suppress(Rejected):
        formula = axiom(name, args)
        if formula.op != "implies":
            return scope.axiom(name, *args)
        premise, conclusion = map(normal, formula.args)
        if scope.prove(premise, effort) and scope.follows(conclusion, scope.axiom(name, *args), premise):
            return conclusion
    return None

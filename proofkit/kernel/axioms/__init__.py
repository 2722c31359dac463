"""The axioms, a file a family. A schema takes terms, and returns a formula true in the total reading."""

from __future__ import annotations

from collections.abc import Callable

from ...errors import require
from ...terms.term import Term, substitute
from ...terms.text import N, X, Y, Z, template
from ..normal import polynomial
from ..poly import is_integer
from . import (
    analysis,
    averages,
    folds,
    growth,
    improper,
    integrals,
    limits,
    logic,
    maps,
    matrices,
    named_laws,
    probability,
    series,
    sigma_algebras,
)
from .functions import FORMULAS

__all__ = ["FORMULAS", "SCHEMAS", "axiom", "parameters"]

_RULES: tuple[Callable[..., Term], ...] = (
    *probability.SCHEMAS,
    *integrals.SCHEMAS,
    *improper.SCHEMAS,
    *analysis.SCHEMAS,
    *folds.SCHEMAS,
    *logic.SCHEMAS,
    *maps.SCHEMAS,
    *series.SCHEMAS,
    *limits.SCHEMAS,
    *averages.SCHEMAS,
    *growth.SCHEMAS,
    *sigma_algebras.SCHEMAS,
    *named_laws.SCHEMAS,
    *matrices.SCHEMAS,
)
SCHEMAS = {rule.__name__: rule for rule in _RULES}
assert len(SCHEMAS) == len(_RULES), "two axioms have one name"


def parameters(name: str) -> list[Term]:
    return [v for v in (X, Y, Z, N) if v in template(FORMULAS[name]).free]


def axiom(name: str, args: tuple[Term, ...]) -> Term:
    if name in SCHEMAS:
        return SCHEMAS[name](*args)
    require(name in FORMULAS and len(args) == len(parameters(name)), f"there is no axiom `{name}` like this")
    values = dict(zip(parameters(name), args, strict=True))
    require(N not in values or is_integer(polynomial(values[N]).term), "n must be whole")
    return substitute(template(FORMULAS[name]), values)

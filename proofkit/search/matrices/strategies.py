"""This subject's strategies, for `search/order.py`."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.logic import side
from ...terms.term import Term
from ..scope import Scope
from ..strategy import Strategy
from .determinants import by_determinants
from .facts import asserted, has_matrix_kind, speaks_of_matrices
from .properties import by_forms, by_meaning
from .spectra import by_eigenvalues, with_bounds, with_signs
from .theory import Theory

Run = Callable[[Scope, Term, int], bool]


def _has_matrices(scope: Scope, goal: Term, effort: int) -> bool:
    return has_matrix_kind(goal) or any(speaks_of_matrices(outer.given) for outer in scope.chain)


def by_rewriting(scope: Scope, goal: Term, effort: int) -> bool:
    return (
        goal.op == "eq" and asserted(goal) is None and Theory.of(scope, [goal]).shows_zero(side(goal), effort)
    )


def _compares_words(scope: Scope, goal: Term, effort: int) -> bool:
    return (
        asserted(goal) is None
        and (goal.height > 0 or goal.op == "false" or any(v.data.shape for v in goal.free))
        and _has_matrices(scope, goal, effort)
    )


DET = ("det",)
FORMS = Strategy("quadratic forms", by_forms, 1, when=_compares_words)
AT_ONCE = Strategy("definiteness", by_meaning, 1, ("psd", "pd", "det"))
FIRST: tuple[Strategy, ...] = (
    Strategy("matrix algebra", by_rewriting, 0, ("sum", "read", "inverse"), when=_has_matrices),
    Strategy("signs of determinants", with_signs, 1, DET),
    Strategy("determinants", by_determinants, 1, DET),
    Strategy("bounds on determinants", with_bounds, 1, DET),
    Strategy("eigenvalues", by_eigenvalues, 1, DET),
    FORMS,
)
LATER: tuple[Strategy, ...] = ()
FOR_FORMULAS: dict[str, tuple[Strategy, ...]] = {"false": (FORMS,)}

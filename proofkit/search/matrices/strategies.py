"""This subject's strategies, for `search/order.py`."""

from __future__ import annotations

from ...terms.term import FALSE, Term, conjuncts
from ..algebra import deep_atoms
from ..notes import Note
from ..scope import Scope
from ..strategy import Strategy
from .determinants import by_determinants
from .facts import has_matrix_kind, has_product, speaks_of_matrices
from .identities import by_rewriting
from .meanings import by_meaning
from .properties import by_forms
from .small import by_entries
from .spectra import by_eigenvalues, is_bound, with_bounds, with_signs

# The variables of the goals with a kind such as `det`. Their subgoals are about matrices too.
_IN_PLAY: Note[set[Term]] = Note(set)


def _in_play(scope: Scope, goal: Term) -> set[Term]:
    found = _IN_PLAY.of(scope.session)
    if has_matrix_kind(goal):
        found |= goal.free
    for outer in scope.chain:
        if speaks_of_matrices(outer.given):
            found.update(*(fact.free for fact in conjuncts(outer.given) if speaks_of_matrices(fact)))
    return found


def _has_matrices(scope: Scope, goal: Term, effort: int) -> bool:
    return bool(_in_play(scope, goal)) or has_matrix_kind(goal)


def _is_for_forms(scope: Scope, goal: Term, effort: int) -> bool:
    """A form says nothing of a determinant or a property. Entries with conditions are left to the sums."""
    in_play, kinds = _in_play(scope, goal), {atom.op for atom in deep_atoms(goal)}
    if goal is FALSE or not kinds.isdisjoint(("opnorm", "lambda_max")):
        return bool(in_play) or goal is not FALSE
    if not (in_play or (scope.parent is None and "sum" in kinds and has_product(goal))):
        return False
    arrays = {variable for variable in goal.free if variable.data.shape}
    if not in_play:
        return not any(f.op == "forall" and f.free & arrays for f in conjuncts(scope.given))
    return (
        kinds.isdisjoint(("det", "prod", "psd", "pd"))
        and (scope.parent is None or bool(arrays & in_play) or any(v.data.name == "?" for v in arrays))
        and bool(arrays)
    )


def _is_on_numbers(scope: Scope, goal: Term, effort: int) -> bool:
    """Such as an eigenvalue that a hypothesis names."""
    return scope.parent is None and not goal.height and not _in_play(scope, goal).isdisjoint(goal.free)


DET = ("det",)
FORMS = Strategy("quadratic forms", by_forms, 1, when=_is_for_forms)

AT_ONCE = Strategy("definiteness", by_meaning, 1, ("psd", "pd", "det"), when=_has_matrices)
FIRST = (
    Strategy("small matrices", by_entries, 1, when=_has_matrices),
    Strategy("matrix algebra", by_rewriting, 0, ("sum", "read", "inverse"), when=_has_matrices),
    Strategy("signs of determinants", with_signs, 1, DET),
    Strategy("determinants", by_determinants, 1, DET),
    Strategy("bounds on determinants", with_bounds, 1, DET, when=is_bound),
    FORMS,
)
LATER = (
    Strategy("eigenvalues", by_eigenvalues, 1, DET, when=is_bound),
    Strategy("forms for numbers", by_forms, 2, when=_is_on_numbers),
)
FOR_FORMULAS: dict[str, tuple[Strategy, ...]] = {"false": (FORMS,)}

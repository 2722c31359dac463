"""This subject's strategies, for `search/order.py`."""

from __future__ import annotations

from functools import cache, partial

from ...errors import Rejected
from ...kernel.logic import side
from ...terms.term import FALSE, Term, subterms
from ..algebra import deep_atoms
from ..lemmas.argument import Gap
from ..notes import Note
from ..scope import Scope
from ..strategy import Strategy
from .attempts import by_every_vector, by_forms, with_ranges
from .determinants import by_determinants
from .facts import has_matrix_kind, has_products_only, is_plain, speaks_of_entries, subjects_of
from .identities import by_rewriting
from .meanings import by_meaning
from .small import by_entries
from .spectra import by_eigenvalues, with_bounds, with_signs

# The variables of the goals with a kind such as `det`. Their subgoals are about matrices too.
_IN_PLAY: Note[set[Term]] = Note(set)


def _in_play(scope: Scope, goal: Term) -> set[Term]:
    found = _IN_PLAY.of(scope.session)
    if has_matrix_kind(goal):
        found |= goal.free | {goal}
    stated = [subjects_of(outer.given) for outer in scope.chain]
    if any(stated) and (
        found
        or has_matrix_kind(scope.chain[-1].given)
        or (is_plain(goal) and is_plain(scope.chain[-1].given))
    ):
        return found.union(*stated)
    return found


def _has_matrices(scope: Scope, goal: Term, effort: int) -> bool:
    return bool(_in_play(scope, goal))


def _is_for_forms(scope: Scope, goal: Term, effort: int) -> bool:
    """A form says nothing of a determinant or a property. Facts on entries are left to the sums."""
    if not (in_play := _in_play(scope, goal)):
        return (
            len(scope.chain) < 3
            and goal.height > 1
            and has_products_only(goal)
            and not speaks_of_entries(scope.chain[-1].given)
        )
    kinds, arrays = {atom.op for atom in deep_atoms(goal)}, {v for v in goal.free if v.data.shape}
    is_near = any(scope.parent is None or v in in_play or v.data.name == "?" for v in arrays)
    is_near |= goal is FALSE or not kinds.isdisjoint(("opnorm", "lambda_max"))
    return is_near and kinds.isdisjoint(("det", "prod", "psd", "pd"))


def _is_on_numbers(scope: Scope, goal: Term, effort: int) -> bool:
    """Such as an eigenvalue that a hypothesis names."""
    return scope.parent is None and not goal.height and not _in_play(scope, goal).isdisjoint(goal.free)


def _determinants_of(formula: Term) -> set[frozenset[Term]]:
    """The arrays in each."""
    atoms = (part for part in subterms(formula) if part.op == "det")
    return {frozenset(variable for variable in atom.free if variable.data.shape) for atom in atoms}


@cache
def _compared(given: Term) -> frozenset[frozenset[Term]]:
    facts = (f for f in subterms(given) if f.op in ("ge", "gt", "eq") and sum(map(bool, side(f).terms)) > 1)
    return frozenset[frozenset[Term]]().union(*map(_determinants_of, facts))


def _is_unexplained(scope: Scope, goal: Term, effort: int) -> bool:
    """Where the facts already bound its determinants, the other strategies go first on an inequality."""
    return effort > 1 or goal.op == "eq" or not _determinants_of(goal) <= _compared(scope.chain[-1].given)


def _is_new_bound(scope: Scope, goal: Term, effort: int) -> bool:
    """An inequality that asks for more than a sign."""
    is_more = goal.op in ("ge", "gt") and side(goal).term.op != "det"
    return is_more and _is_unexplained(scope, goal, effort)


# A step fails where a long sum has more than one normal form, or a size is not plainly whole.
_fallible = partial(Strategy, gives_up_on=(Gap, Rejected))
DET = ("det",)
FORMS = _fallible("quadratic forms", by_forms, 1, when=_is_for_forms)

AT_ONCE = _fallible("definiteness", by_meaning, 1, ("psd", "pd", "det"), when=_has_matrices)
FIRST = (
    _fallible("small matrices", by_entries, 1, when=_has_matrices),
    _fallible("matrix algebra", by_rewriting, 0, ("sum", "read", "inverse"), when=_has_matrices),
    _fallible("signs of determinants", with_signs, 1, DET),
    _fallible("determinants", by_determinants, 1, DET, when=_is_unexplained),
    _fallible("bounds on determinants", with_bounds, 1, DET, when=_is_new_bound),
    _fallible("eigenvalues", by_eigenvalues, 1, DET, when=_is_new_bound),
    FORMS,
    _fallible("ranges of words", with_ranges, 1, ("log", "exp"), when=_is_for_forms),
)
LATER = (
    _fallible("every vector", by_every_vector, 1, ("opnorm", "lambda_max")),
    _fallible("forms for numbers", by_forms, 2, when=_is_on_numbers),
)
FOR_FORMULAS: dict[str, tuple[Strategy, ...]] = {"false": (FORMS,)}

"""The strategies of the prover for regions, in the order in which they are tried."""

from __future__ import annotations

from ...terms.term import Term
from ..arithmetic import denominators, logarithms, signs
from ..scope import Scope
from ..strategy import Strategy
from . import algebraic, bounds, boxes, derivatives, identities, line, orderings, ties, variables
from .expressions import is_algebraic


def has_functions(scope: Scope, goal: Term, effort: int) -> bool:
    return not is_algebraic(goal)


CLEAR = Strategy("clear", denominators.by_clearing, 0, ("inv",))

FIRST = (
    Strategy("sign of atom", algebraic.by_sign_of_atom, 0),
    Strategy("monomials", signs.by_monomials, 0),
    Strategy("tie", ties.as_a_tie, 2),
    Strategy("interval", line.on_interval, 0),
)
AS_WRITTEN = (
    Strategy("one box", boxes.at_a_glance, 0),
    Strategy("name an argument", variables.by_naming_an_argument, 2),
    Strategy("power once", algebraic.by_powering_once, 2),
    Strategy("boxes with margin", boxes.with_margin, 2),
)
SIMPLIFIED = (
    Strategy("factors", signs.by_factors, 0),
    Strategy("pieces", algebraic.by_pieces, 1),
    Strategy("join logarithms", identities.by_joining_logarithms, 1),
    Strategy("name a function", variables.by_naming_a_function, 2),
    Strategy("take logarithms", logarithms.by_logarithms, 2, when=has_functions),
    Strategy("zero base", algebraic.on_zero_base, 2),
    CLEAR,
    Strategy("plain bounds", bounds.by_plain_bounds, 0),
    Strategy("power", algebraic.by_powering, 1),
    Strategy("ordering", orderings.by_ordering, 2, cap=1),
    Strategy("bounds on functions", bounds.by_bounds_on_functions, 1),
    Strategy("nlsat", algebraic.by_nlsat, 2),
    Strategy("anchor", derivatives.by_anchoring, 2),
    Strategy("further bounds", bounds.by_further_bounds, 2),
    Strategy("bisection", boxes.by_bisection, 3),
    Strategy("other forms", identities.by_other_forms, 3),
    Strategy("last bounds", bounds.by_last_bounds, 3),
)
FOR_TIES = (
    CLEAR,
    Strategy("pieces of a tie", algebraic.by_pieces, 2),
    Strategy("join logarithms of a tie", identities.by_joining_logarithms, 2),
    Strategy("take logarithms of a tie", logarithms.by_logarithms, 2),
    Strategy("other forms of a tie", identities.by_other_forms, 2),
    Strategy("both sides", ties.from_both_sides, 2),
)

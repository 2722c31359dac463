"""Compares two values of an arbitrary function by what is stated of its derivative."""

from __future__ import annotations

from itertools import permutations

from ...errors import Rejected
from ...kernel.axioms import axiom
from ...kernel.logic import side
from ...kernel.normal import normal
from ...kernel.poly import Poly, decode
from ...terms.term import ZERO, Term, conjuncts, fresh, node
from ..algebra import kinds_in
from ..analysis.expressions import call
from ..arithmetic.signs import Signed, multiply
from ..scope import Scope
from .comparisons import by_both_signs
from .identities import equal
from .minorants import is_so
from .reasoning import REAL, at_least, by_axiom, put_in, same, sign, signed, weak_sign


def has_stated_slopes(scope: Scope, goal: Term, effort: int) -> bool:
    given = scope.chain[-1].given
    is_wanted = goal.op == "ge" and "derivative" in kinds_in(given) and "derivative" not in kinds_in(goal)
    return is_wanted and any(f.op == "forall" and "derivative" in kinds_in(f) for f in conjuncts(given))


def _rises(scope: Scope, poly: Poly, v: Term, anchor: Poly, direction: int, effort: int) -> bool:
    """It is at least 0 with the anchor for the variable, and grows from there."""
    x, start = fresh(REAL, poly.term.free | anchor.term.free), put_in(poly, v, anchor)
    rate = node("ge", signed(put_in(poly, v, Poly.atom(x)), direction).term, ZERO)
    args = x, rate, *(anchor.term, v)[::direction]
    try:
        premise = normal(axiom("mean_value", args).args[0])
    except Rejected:
        return False
    return (
        is_so(scope, at_least(start), effort)
        and scope.prove(premise, effort)
        and by_axiom(scope, at_least(poly), "mean_value", *args, using=(at_least(start),))
    )


def _from_anchor(scope: Scope, goal: Term, v: Term, anchor: Poly, direction: int, effort: int) -> bool:
    """Dividing by an exponential in it first gives Grönwall's inequality."""
    poly = side(goal)
    if _rises(scope, poly, v, anchor, direction, effort):
        return True
    for growth in (Poly.atom(a) for a in poly.atoms if a.op == "exp" and v in a.free):
        scaled = poly * call("exp", -decode(growth.term.args[0]))
        if _rises(scope, scaled, v, anchor, direction, effort) and sign(scope, growth) > 0:
            product = multiply(scope, [Signed("ge", scaled), Signed("gt", growth)])
            return equal(scope, product.poly, poly) and scope.follows(
                goal, product.fact, same(product.poly, poly)
            )
    return False


def by_mean_value(scope: Scope, goal: Term, effort: int) -> bool:
    if by_both_signs(scope, goal, effort, lambda inner: "apply" in kinds_in(inner.term)):
        return True
    calls = [atom for atom in side(goal).atoms if atom.op == "apply" and len(atom.args) == 2]
    for first, second in permutations(calls, 2):
        v, anchor = first.args[1], decode(second.args[1])
        if (
            first.args[0] is second.args[0]
            and v.op == "var"
            and not v.data.integer
            and v not in anchor.term.free
        ):
            if direction := weak_sign(scope, Poly.atom(v) - anchor):
                return _from_anchor(scope, goal, v, anchor, direction, effort)
            cases = [scope.assuming(at_least(signed(Poly.atom(v) - anchor, d))) for d in (1, -1)]
            return all(c.prove(goal, effort) for c in cases) and scope.follows(
                goal, *(c.discharge(goal) for c in cases)
            )
    return False

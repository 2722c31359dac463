"""Integrals: compare what stands under them."""

from __future__ import annotations

from ...kernel.logic import literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import ARGUMENT, Term, node, substitute
from ..algebra import coefficients, deep_atoms
from ..arithmetic.signs import as_inequalities, quickly
from ..axioms import use
from ..scope import Scope
from ..sums.sums import spread


def _is_proper(atom: Term) -> bool:
    return atom.op in ("integral", "integrable") and atom.args[1].type == atom.args[2].type == NUMBER


def _integrals(formula: Term) -> list[Term]:
    return [node("integral", *atom.args) for atom in deep_atoms(formula) if _is_proper(atom)]


def by_integrands(scope: Scope, goal: Term, effort: int) -> bool:
    poly = side(goal)
    found = [atom for atom in poly.atoms if atom.op == "integral" and _is_proper(atom)]
    if found and goal.op == "eq":
        return as_inequalities(scope, goal, effort)
    for first in found[:1] if goal.op == "ge" else ():
        weighted: list[Term] = []
        for other in (a for a in found if a.args[1:3] == first.args[1:3]):
            poly, *weight = coefficients(poly, other)
            weighted += [(weight or [Poly({})])[0].term, other]
        length = decode(first.args[2]) - decode(first.args[1])
        shared, _ = spread(poly, (first.args[1], first.args[2]))
        for share in dict.fromkeys(p.term for p in (shared if shared.terms else poly, poly, Poly({}))):
            rest = literal("ge", poly - decode(share) * length)
            if not scope.prove(rest, effort):
                continue
            fact = use(scope, effort, "integral_sign", first, share, *weighted)
            if fact is not None and scope.follows(goal, fact, rest):
                return True
    return False


def by_calculus(scope: Scope, goal: Term, effort: int) -> bool:
    """Try suggested functions as antiderivatives or changes of variable, and show that integrals exist."""
    own = _integrals(goal)
    functions = [hint for hint in scope.session.hints if ARGUMENT in hint.free]
    in_sight = dict.fromkeys([*own, *(i for fact in scope.facts() for i in _integrals(fact))]) if own else {}
    facts: list[Term | None] = []
    for integral in own:
        limits = integral.args[1:3]
        for function in functions:
            images = tuple(polynomial(substitute(function, {ARGUMENT: end})).term for end in limits)
            sources = (other for other in in_sight if other is not integral and other.args[1:3] == images)
            facts += [use(scope, effort, "substitution", s, ARGUMENT, function, *limits) for s in sources]
            if not any(fact is not None for fact in facts):
                facts.append(use(scope, effort, "antiderivative", integral, ARGUMENT, function))
    known = [fact for fact in facts if fact is not None]
    for fact in known:
        scope.offer(fact)
    if known and quickly(scope, goal):
        return True
    for integral in own[:1]:
        if goal is literal("eq", polynomial(node("integrable", *integral.args)) - UNIT):
            others = [
                other for other in in_sight if other is not integral and other.args[1:3] == integral.args[1:3]
            ]
            rules = [*(("dominated", (integral, other)) for other in others), ("continuous", (integral,))]
            return any(use(scope, effort, name, *args) is not None for name, args in rules)
    return False

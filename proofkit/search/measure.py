"""Probabilities and integrals: compare what stands under them."""

from __future__ import annotations

from contextlib import suppress

from ..errors import Rejected
from ..kernel.axioms import axiom
from ..kernel.logic import literal, side
from ..kernel.normal import normal, polynomial
from ..kernel.poly import UNIT, Poly, decode
from ..terms.term import ARGUMENT, Term, node, substitute, subterms
from .algebra import coefficients, deep_atoms, is_closed
from .scope import Scope, Strategy
from .signs import quickly
from .sums import spread


def _use(scope: Scope, effort: int, name: str, *args: Term) -> Term | None:
    """The conclusion of an axiom, if its premise can be proved."""
    with suppress(Rejected):
        premise, conclusion = map(normal, axiom(name, args).args)
        if scope.prove(premise, effort) and scope.follows(conclusion, scope.axiom(name, *args), premise):
            return conclusion
    return None


def _as_inequalities(scope: Scope, goal: Term, effort: int) -> bool:
    both = [literal("ge", side(goal)), literal("ge", -side(goal))]
    return all(scope.prove(part, effort) for part in both) and scope.follows(goal, *both)


def by_indicators(scope: Scope, goal: Term, effort: int) -> bool:
    for law in dict.fromkeys(atom.args[1] for atom in side(goal).atoms if atom.op == "prob"):
        if goal.op == "eq":
            return _as_inequalities(scope, goal, effort)
        if goal.op == "ge" and (fact := _use(scope, effort, "expectation", side(goal).term, law)) is not None:
            return scope.follows(goal, fact)
    return False


def by_conditioning(scope: Scope, goal: Term, effort: int) -> bool:
    for chance in (
        a for a in side(goal).atoms if a.op == "prob" and a.args[1].op == "iid" and goal.op == "ge"
    ):
        bound, *weight = coefficients(side(goal), chance)
        rows = (r.args[1] for r in subterms(chance.args[2]) if r.op == "read" and r.args[0] is chance.args[0])
        for row in dict.fromkeys(filter(is_closed, rows)) if len(weight) == 1 else ():
            fact = _use(scope, effort, "conditioning", chance, row, bound.term, (-weight[0]).term)
            if fact is not None:
                return scope.follows(goal, fact)
    return False


def _integrals(formula: Term) -> list[Term]:
    return [node("integral", *a.args) for a in deep_atoms(formula) if a.op in ("integral", "integrable")]


def by_integrands(scope: Scope, goal: Term, effort: int) -> bool:
    poly = side(goal)
    found = [atom for atom in poly.atoms if atom.op == "integral"]
    if found and goal.op == "eq":
        return _as_inequalities(scope, goal, effort)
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
            fact = _use(scope, effort, "integral_sign", first, share, *weighted)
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
            facts += [_use(scope, effort, "substitution", s, ARGUMENT, function, *limits) for s in sources]
            if not any(fact is not None for fact in facts):
                facts.append(_use(scope, effort, "antiderivative", integral, ARGUMENT, function))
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
            return any(_use(scope, effort, name, *args) is not None for name, args in rules)
    return False


STRATEGIES: list[tuple[int, Strategy]] = [(1, by_integrands), (1, by_conditioning), (1, by_indicators)]

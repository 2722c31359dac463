"""Compares two sides of like shape part by part, as written, before anything is multiplied out."""

from __future__ import annotations

from ...kernel.logic import literal
from ...kernel.normal import normal, polynomial
from ...terms.kinds.functions import FUNCTIONS
from ...terms.term import ONE, Term, bare, node, num
from ..scope import Scope
from .signs import Signed, multiply


def _parts(term: Term) -> tuple[str, tuple[Term, ...]]:
    while (term := bare(term)).op == "given":
        term = term.args[1]
    op, args = term.op, term.args
    if op == "div" and args[0] is not ONE:
        return "mul", (args[0], node("div", ONE, args[1]))
    if op == "sub":
        return "add", (args[0], node("neg", args[1]))
    if op == "pow" and args[1].op == "num" and args[1].data.q == 1 and 2 <= args[1].data <= 8:
        return "mul", (args[0], args[0] if args[1].data == 2 else node("pow", args[0], num(args[1].data - 1)))
    return op, args


def at_most(scope: Scope, small: Term, large: Term, effort: int, top: bool = False) -> bool:
    goal = normal(node("le", small, large))
    if scope.knows(goal):
        return True
    if not scope.plausible(goal):
        return False
    return _by_parts(scope, goal, small, large, effort) or (not top and scope.prove(goal, effort))


def _by_parts(scope: Scope, goal: Term, small: Term, large: Term, effort: int) -> bool:
    (op, a), (other, b) = _parts(small), _parts(large)
    if op != other:
        return False
    if op == "neg":
        return at_most(scope, b[0], a[0], effort)
    if op in ("add", "mul"):
        if not all(at_most(scope, x, y, effort) for x, y in zip(a, b, strict=True)):
            return False
        steps = [Signed("ge", polynomial(y) - polynomial(x)) for x, y in zip(a, b, strict=True)]
        if op == "add":
            return scope.follows(goal, *(step.fact for step in steps))
        for weights in ((b[1], a[0]), (a[1], b[0])):
            pairs = [
                (s, Signed("ge", polynomial(w))) for s, w in zip(steps, weights, strict=True) if s.poly.terms
            ]
            if all(scope.prove(weight.fact, effort) for _, weight in pairs):
                return scope.follows(goal, *(multiply(scope, pair).fact for pair in pairs))
    elif op in FUNCTIONS and a[1:] == b[1:] and at_most(scope, a[0], b[0], effort):
        scope.offer(literal("ge", polynomial(b[0]) - polynomial(a[0])))
        return scope.prove(goal, effort)
    return False

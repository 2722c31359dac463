"""Sums and products whose length varies: taking the last term off, and induction on the length."""

from __future__ import annotations

from ..kernel.certificate import Instance
from ..kernel.logic import literal, side
from ..kernel.normal import normal, polynomial
from ..kernel.poly import UNIT, Poly, decode, is_integer
from ..terms.term import ONE, Term, conjuncts, implication, node, substitute, var
from .algebra import deep_atoms
from .equations import Rewriting
from .scope import Scope
from .signs import quickly


def _folds(formula: Term) -> list[Term]:
    return [atom for atom in deep_atoms(formula) if atom.op in ("sum", "prod") and is_integer(atom.args[2])]


def by_peeling(scope: Scope, goal: Term, effort: int) -> bool:
    """Shorten a sum towards a shorter one over the same start, or drop one that is empty."""
    in_sight = [a for formula in (goal, *scope.facts()) for a in _folds(formula)]
    rewriting = Rewriting(scope, side(goal))
    for atom in _folds(goal):
        index, low, high, test, body = atom.args
        length = decode(high) - decode(low)
        if quickly(scope, empty := literal("ge", -length)):
            rewriting.put(atom, Poly.constant(int(atom.op == "prod")), empty, scope.axiom("empty", atom))
            continue
        gaps = [decode(high) - decode(other.args[2]) for other in in_sight if other.args[1] is low]
        if any(g.is_constant and 0 < g.offset <= 3 for g in gaps) and quickly(
            scope, some := literal("gt", length)
        ):
            last = (decode(high) - UNIT).term
            parts = node(atom.op, index, low, last, test, body), substitute(body, {index: last})
            value = polynomial(node("add" if atom.op == "sum" else "mul", *parts))
            rewriting.put(atom, value, some, scope.axiom("last_term", atom))
    return rewriting.proves(goal, effort)


def by_induction(scope: Scope, goal: Term, effort: int) -> bool:
    """The hypotheses speak of the actual length n, so the claim is made for each length up to n."""
    if scope.marked("induction"):
        return False
    k = var("?k", integer=True)
    for atom in _folds(goal)[:2]:
        length = decode(atom.args[2]) - decode(atom.args[1])
        for n in decode(atom.args[2]).atoms:
            if n.op != "var" or length.terms.get(((n, 1),)) != 1:
                continue
            for terms in (0, 1):
                start = (Poly.atom(n) - length + Poly.constant(terms)).term
                if n in start.free or not quickly(scope, reached := normal(node("ge", n, start))):
                    continue
                claim = implication(node("le", k, n), substitute(goal, {n: k}))
                step = implication(
                    node("and", node("ge", k, start), claim), substitute(claim, {k: node("add", k, ONE)})
                )
                needed = [normal(substitute(claim, {k: start})), normal(node("forall", k, step))]
                inner = scope.assuming(reached)
                inner.marks.add("induction")
                if not all(inner.prove(part, effort - 1) for part in needed):
                    continue
                everywhere = normal(node("forall", k, implication(node("ge", k, start), claim)))
                if inner.follows(everywhere, inner.axiom("induction", k, start, claim), *needed):
                    instances = [
                        inner.derive(Instance(part, n))
                        for part in conjuncts(everywhere)
                        if part.op == "forall"
                    ]
                    if inner.follows(goal, reached, *instances):
                        return scope.follows(goal, reached, inner.discharge(goal))
    return False

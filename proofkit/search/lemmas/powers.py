"""Whole powers of a base that may be negative, of which the axioms give only the next."""

from __future__ import annotations

from ...kernel.logic import literal
from ...kernel.poly import decode, is_integer
from ...terms.term import ONE, Term, node
from ..algebra import deep_atoms
from ..scope import Scope
from .argument import Argument, lemma, plainly


@lemma("k >= 0", "-abs(x)**k <= x**k <= abs(x)**k and (x**k)**2 == (abs(x)**k)**2", base=plainly)
def size(here: Argument) -> None:
    steps = [here.axiom("pow.successor", base, "k") for base in ("x", "abs(x)")]
    here.have(
        size.conclusion.replace("k", "(k + 1)"),
        here.have(size.conclusion),
        here.axiom("abs.cases", "x"),
        *steps,
    )


def _first(here: Argument) -> None:
    here.scope.offer(here.axiom("abs.above", "x"))


@lemma("k >= 0 and -1 <= x <= 1", "-abs(x) <= x**(k + 1) <= abs(x)", base=_first)
def shrinks(here: Argument) -> None:
    facts = (
        here.have(shrinks.conclusion),
        here.axiom("abs.cases", "x"),
        here.axiom("pow.successor", "x", "k + 1"),
    )
    here.have("-abs(x) <= x**(k + 2) <= abs(x)", *facts)


def with_sizes(scope: Scope, goal: Term, effort: int) -> bool:
    """Not a proof: offers bounds on each such power in the goal."""
    for power in deep_atoms(goal):
        if power.op == "pow" and is_integer(power.args[1]) and goal.op != "eq":
            base, exponent = power.args
            if not scope.prove(literal("ge", decode(base)), 1):
                size.offer(scope, x=base, k=exponent)
                shrinks.offer(scope, x=base, k=node("sub", exponent, ONE))
    return False

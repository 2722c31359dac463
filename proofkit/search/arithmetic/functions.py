"""Brings in what the axioms say about the functions in sight."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from ...errors import Rejected
from ...kernel.axioms import FORMULAS, parameters
from ...kernel.logic import literal, side
from ...kernel.poly import Poly, decode, is_integer
from ...kernel.witness import Ball, at_point
from ...terms.evaluate import Undefined, Unsure
from ...terms.kinds.functions import FUNCTIONS
from ...terms.term import Term, node, num
from ..algebra import deep_atoms, is_closed, root_degree
from ..scope import Scope
from .signs import QUICK_WORK

# These bring in new atoms, so only a strategy that wants those asks for them.
ON_REQUEST = {"log", "exp", "add", "product", "inverse", "successor", "half", "whole"}
ON_REQUEST |= {"convex", "concave", "reflect", "values", "tail"}
ENCLOSURE_BITS = 40
DEEP = 10  # atoms inside those of a goal


def describe(scope: Scope, atom: Term) -> Iterator[Term]:
    """The basic facts about one atom."""
    op, args = atom.op, atom.args
    if not atom.free and op != "indicator":
        yield from enclose(scope, atom, ENCLOSURE_BITS)
    if op == "inv":
        yield scope.axiom("inverse", *args)
        yield scope.axiom("inverse.sign", *args)
    elif op == "indicator":
        yield scope.axiom("indicator", *args)
        yield scope.axiom("square", atom)
    elif op == "maximum":
        yield scope.axiom("maximum", atom)
    elif op in ("sum", "prod") and args[4].op == "num":
        yield scope.axiom("empty", atom)
        if op == "sum":
            yield scope.axiom("count", *args[:3])
    elif degree := root_degree(atom):
        yield scope.axiom("root", args[0], num(degree))
        yield scope.axiom("pow.positive", *args)
        yield scope.axiom("pow.zero", *args)
    elif op in FUNCTIONS:
        for name in sorted(FUNCTIONS[op].facts.keys() - ON_REQUEST):
            if len(parameters(f"{op}.{name}")) == len(args):
                yield scope.axiom(f"{op}.{name}", *args)
        if op == "binomial" and args[1].op == "num" and args[1].data.q == 1 and args[1].data <= 12:
            yield scope.axiom("binomial.product", *args)
        if op == "gamma" and args[0].op == "num" and args[0].data.q == 2 and 0 < args[0].data < 20:
            yield (
                scope.axiom("gamma.half")
                if args[0].data < 1
                else scope.axiom("gamma.successor", num(args[0].data - 1))
            )


def enclose(scope: Scope, constant: Term, bits: int) -> Iterator[Term]:
    """Rational bounds a little wider than Arb's, so that they stay short and replay anywhere."""
    try:
        mantissa, exponent = at_point({}, lambda state: Ball.of(state(constant)).ball.mid().man_exp())
        shift = max(0, mantissa.bit_length() - bits)
        if not mantissa or abs(exponent) > 2000:
            return
        low, high = (num(fmpq((mantissa >> shift) + n) * fmpq(2) ** int(exponent + shift)) for n in (-1, 2))
        if shift:
            yield scope.axiom("computed", node("and", node("lt", low, constant), node("lt", constant, high)))
    except (Rejected, Undefined, Unsure):
        return


def _trends(scope: Scope, atom: Term, low: Term, high: Term) -> Iterator[Term]:
    rest = atom.args[1:]
    for trend in ("rising", "falling"):
        name = f"{atom.op}.{trend}"
        if name in FORMULAS and (trend == "rising" or not root_degree(atom)):
            yield scope.axiom(name, low, *rest, high)
            yield scope.axiom(f"{name}.strictly", low, *rest, high)


def compare(scope: Scope, atom: Term, other: Term) -> Iterator[Term]:
    """What links two values of one function."""
    if atom.op != other.op or atom.op not in FUNCTIONS or not is_closed(other):
        return
    a, b = atom.args[0], other.args[0]
    if atom.op == "pow" and a is b:
        for first, second in ((atom, other), (other, atom)):
            if (decode(first.args[1]) - decode(second.args[1])).term is num(1):
                yield scope.axiom("pow.add", a, second.args[1], num(1))
                if is_integer(second.args[1]):
                    yield scope.axiom("pow.successor", a, second.args[1])
    if atom.args[1:] != other.args[1:]:
        return
    gap = decode(b) - decode(a)
    if atom.op == "gamma" and gap.is_constant and gap.offset.q == 1 and abs(gap.offset) <= 4:
        start = decode(a if gap.offset > 0 else b)
        for n in range(abs(int(gap.offset.p))):
            yield scope.axiom("gamma.successor", (start + Poly.constant(n)).term)
    orders = [(x, y) for x, y, d in ((a, b, gap), (b, a, -gap)) if scope.plausible(literal("ge", d))]
    for low, high in orders or [(a, b), (b, a)]:
        yield from _trends(scope, atom, low, high)


def at_bounds(scope: Scope, atom: Term) -> Iterator[Term]:
    """Compare a monotone function with its values at the known bounds on its argument."""
    if atom.op not in FUNCTIONS or any(a.free for a in atom.args[1:]) or not atom.free:
        return
    inner = decode(atom.args[0])
    lead = inner.ordered[0][0]
    for fact in list(scope.literals_with(lead)):
        slope = side(fact).terms[lead] / inner.terms[lead]
        bound = inner - side(fact).scaled(1 / slope)
        if fact.op != "ne" and len(bound.terms) <= 2 and bound.term.free.isdisjoint(atom.free):
            ends = (bound.term, inner.term) if slope > 0 else (inner.term, bound.term)
            yield from _trends(scope, atom, *ends)


def from_outermost(scope: Scope, goal: Term) -> bool:
    """Where functions nest deeply, try what is known of the outer ones before opening all the others."""
    outer = side(goal).atoms
    if len(deep_atoms(goal)) < len(outer) + DEEP:
        return False
    return scope.follows(goal, *(fact for atom in outer for fact in describe(scope, atom)), work=QUICK_WORK)


def by_computing(scope: Scope, goal: Term) -> bool:
    try:
        return scope.follows(goal, scope.axiom("computed", goal))
    except Rejected:
        return False

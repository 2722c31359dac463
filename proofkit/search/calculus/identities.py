"""Decides identities between closed forms, by bringing every function in them to one form."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from flint import fmpq

from ...kernel.axioms import axiom
from ...kernel.logic import side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode, is_integer
from ...terms.kinds import KINDS
from ...terms.kinds.row import NUMBER
from ...terms.term import PI, Term, conjuncts, make
from ..algebra import cofactor
from ..analysis.expressions import call, parts, zero_of
from ..analysis.identities import sum_of_angles
from ..arithmetic.equations import HOLE, Rewriting
from ..arithmetic.signs import quickly
from ..scope import Scope
from .powers import by_generators, logarithm, whole_power
from .rational import lowest, vanishes
from .reasoning import NOTHING, by_axiom, holds, positive, remembered, same, sign

MAX_STEPS = 60
MAX_SHIFT = 12  # between the arguments of two Gamma functions
_ODD = ("sin", "asin", "atan", "erf")

# Given an atom and all those in sight, another form of it, which it has been made known to equal.
Rule = Callable[[Scope, Term, Sequence[Term]], Poly | None]


def _with_argument(scope: Scope, atom: Term, position: int, new: Poly) -> Poly | None:
    """The atom with an argument that is known to be the same."""
    context, value = (
        make(atom.op, (*atom.args[:position], arg, *atom.args[position + 1 :])) for arg in (HOLE, new.term)
    )
    args = HOLE, context, atom.args[position], new.term
    return (
        polynomial(value)
        if by_axiom(scope, same(Poly.atom(atom), polynomial(value)), "equals", *args)
        else None
    )


def _positions(atom: Term) -> list[int]:
    binds = KINDS[atom.op].binds
    own = [n for n, arg in enumerate(atom.args) if arg.type == NUMBER and n not in binds and (n or not binds)]
    return [] if atom.op in ("inv", "read") else own


def _simpler_argument(scope: Scope, atom: Term, in_sight: Sequence[Term]) -> Poly | None:
    for position in _positions(atom):
        old = decode(atom.args[position])
        if (new := lowest(old)).term.size < old.term.size and vanishes(scope, old - new):
            return _with_argument(scope, atom, position, new)
    return None


def _special_value(scope: Scope, atom: Term, in_sight: Sequence[Term]) -> Poly | None:
    own = Poly.atom(atom)
    if atom.op == "pow" and atom.args[0] is UNIT.term:
        return UNIT if by_axiom(scope, same(own, UNIT), "pow.one", *atom.args) else None
    if atom.op == "pow" and quickly(scope, same(decode(atom.args[0]))):
        is_zero = holds(scope, positive(decode(atom.args[1]))) and by_axiom(
            scope, same(own), "pow.zero", *atom.args
        )
        return NOTHING if is_zero else None
    if atom.op in (*_ODD, "cos") and (inner := decode(atom.args[0])).leading < 0:
        value = call(atom.op, -inner) if atom.op == "cos" else -call(atom.op, -inner)
        return value if by_axiom(scope, same(own, value), f"{atom.op}.reflect", (-inner).term) else None
    if atom.op in ("sin", "cos", "asin", "atan") and not atom.free:
        for fact in conjuncts(scope.axiom(f"{atom.op}.values")):
            if (known := zero_of(side(fact), atom)) is not None:
                return known
    if atom.op in ("sin", "cos") and 1 <= 2 * inner.terms.get(((PI, 1),), fmpq(0)) <= MAX_SHIFT:
        return _add_angles(scope, atom, Poly.atom(PI).scaled(fmpq(1, 2)))
    return None


def _whole_turns(scope: Scope, atom: Term, in_sight: Sequence[Term]) -> Poly | None:
    if atom.op not in ("sin", "cos"):
        return None
    inner, turn = decode(atom.args[0]), Poly.atom(PI).scaled(fmpq(2))
    halves = cofactor(inner, ((PI, 1),))
    turns = Poly({m: c / 2 for m, c in halves.terms.items() if is_integer(Poly.monomial(m, c / 2).term)})
    value, args = call(atom.op, rest := inner - turn * turns), (rest.term, turns.term)
    return (
        value
        if turns.terms and by_axiom(scope, same(Poly.atom(atom), value), f"{atom.op}.period", *args)
        else None
    )


def _add_angles(scope: Scope, atom: Term, first: Poly) -> Poly | None:
    rest = decode(atom.args[0]) - first
    value = sum_of_angles(atom.op, first, rest)
    return (
        value
        if by_axiom(scope, same(Poly.atom(atom), value), f"{atom.op}.add", first.term, rest.term)
        else None
    )


def _multiple_angle(scope: Scope, atom: Term, in_sight: Sequence[Term]) -> Poly | None:
    """Take off an angle in sight of which this is a multiple."""
    for other in (decode(a.args[0]) for a in in_sight if {a.op, atom.op} <= {"sin", "cos"}):
        times = lowest(decode(atom.args[0]) * call("inv", other))
        if times.is_constant and times.offset.q == 1 and 1 < times.offset <= MAX_SHIFT:
            return _add_angles(scope, atom, other)
    return None


def _gamma(scope: Scope, atom: Term, in_sight: Sequence[Term]) -> Poly | None:
    """Step down towards another argument in sight, or towards 1/2."""
    if atom.op != "gamma":
        return None
    inner, half, own = decode(atom.args[0]), Poly.constant(fmpq(1, 2)), Poly.atom(atom)
    if inner.term is half.term:
        return (
            value if by_axiom(scope, same(own, value := call("sqrt", Poly.atom(PI))), "gamma.half") else None
        )
    gaps = (
        lowest(inner - other) for other in (half, *(decode(a.args[0]) for a in in_sight if a.op == "gamma"))
    )
    if any(gap.is_constant and gap.offset.q == 1 and 1 <= gap.offset <= MAX_SHIFT for gap in gaps):
        below = inner - UNIT
        value = below * call("gamma", below)
        if sign(scope, below) > 0 and by_axiom(scope, same(own, value), "gamma.successor", below.term):
            return value
    return None


def _duplication(scope: Scope, atom: Term, in_sight: Sequence[Term]) -> Poly | None:
    """Γ(2x), where Γ(x) and Γ(x + 1/2) are in sight, give or take whole steps."""
    half = decode(atom.args[0]).scaled(fmpq(1, 2)) if atom.op == "gamma" else NOTHING
    gaps = [decode(a.args[0]) - half for a in in_sight if a.op == "gamma" and a is not atom]
    if half.is_constant or not {1, 2} <= {int(gap.offset.q) for gap in gaps if gap.is_constant}:
        return None
    value = polynomial(axiom("gamma.product", (half.term,)).args[1].args[1])
    is_known = sign(scope, half) > 0 and by_axiom(
        scope, same(Poly.atom(atom), value), "gamma.product", half.term
    )
    return value if is_known else None


def _logarithm(scope: Scope, atom: Term, in_sight: Sequence[Term]) -> Poly | None:
    return logarithm(scope, atom.args[0]) if atom.op == "log" else None


def _power(scope: Scope, atom: Term, in_sight: Sequence[Term]) -> Poly | None:
    whole = whole_power(scope, atom, in_sight) if atom.op == "pow" else None
    return whole or (by_generators(scope, atom, in_sight) if atom.op in ("exp", "pow") else None)


def _twin(scope: Scope, atom: Term, in_sight: Sequence[Term]) -> Poly | None:
    """An earlier atom that differs only in how one argument is written."""
    for other in in_sight[: in_sight.index(atom)] if atom.op not in ("exp", "log") else ():
        if other.op == atom.op and len(other.args) == len(atom.args):
            differ = [n for n, (a, b) in enumerate(zip(atom.args, other.args, strict=True)) if a is not b]
            if len(differ) == 1 and differ[0] in _positions(atom):
                old, new = (decode(a.args[differ[0]]) for a in (atom, other))
                for candidate in (new, -new) if atom.op in _ODD else (new,):
                    if vanishes(scope, old - candidate) or quickly(scope, same(old, candidate)):
                        return _with_argument(scope, atom, differ[0], candidate)
    return None


PLAIN: tuple[Rule, ...] = (_simpler_argument, _whole_turns, _special_value)
CANONICAL: tuple[Rule, ...] = (*PLAIN, _logarithm, _power, _gamma, _duplication, _multiple_angle, _twin)
LOGARITHMS: tuple[Rule, ...] = (*PLAIN, _logarithm)


def rewritten(scope: Scope, poly: Poly, rules: Sequence[Rule]) -> Poly:
    """The polynomial after the rules, innermost atoms first. It has been made known to be the same."""
    rewriting, settled = Rewriting(scope, poly), set[Term]()
    for _ in range(MAX_STEPS):
        in_sight = [atom for atom in parts(rewriting.poly.term) if atom.args and atom.op != "inv"]
        for atom in (a for a in in_sight if a not in settled):
            found = (rule(scope, atom, in_sight) for rule in rules)
            value = next((v for v in found if v is not None and v.term is not atom), None)
            if value is not None and rewriting.put(atom, value):
                settled = {
                    a for a in settled if a.op in ("log", "read")
                }  # the others depend on what is in sight
                break
            settled.add(atom)
        else:
            break
        scope.session.spend(1 + len(rewriting.poly.terms) // 8)
    return rewriting.poly if scope.follows(same(poly, rewriting.poly), *rewriting.evidence) else poly


@remembered
def _is_zero(scope: Scope, term: Term) -> bool | None:
    poly = decode(term)
    if not scope.plausible(same(poly)):
        return None
    if vanishes(scope, poly) or quickly(scope, same(poly)):
        return True
    form = rewritten(scope, poly, CANONICAL)
    return (vanishes(scope, form) and scope.follows(same(poly), same(poly, form), same(form))) or None


def equal(scope: Scope, first: Poly, second: Poly = NOTHING) -> bool:
    return scope.knows(same(first, second)) or bool(_is_zero(scope, (first - second).term))


def tidied(scope: Scope, poly: Poly) -> Poly:
    """A form that is no longer, and has been made known to be the same."""
    plain = rewritten(scope, poly, PLAIN)
    if len(plain.terms) > 1 and equal(scope, plain):
        short = NOTHING
    elif (short := lowest(plain)).term.size >= plain.term.size or not vanishes(scope, plain - short):
        return plain
    return short if scope.follows(same(poly, short), same(poly, plain), same(plain, short)) else plain

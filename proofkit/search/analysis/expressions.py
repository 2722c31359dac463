"""Normal forms read as real functions of their leaves: the atoms that analysis does not look into."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from flint import fmpq

from ...kernel.logic import LITERALS
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import CONNECTIVES, Term, make, node, num
from ..algebra import coefficients, from_flint, root_degree, to_flint

PIECES = ("abs", "relu", "max")
TRANSCENDENTAL = ("exp", "log", "pow", "sin", "cos", "asin", "atan", "erf", "gamma")
_OPEN = frozenset({"poly", "inv", "num", "pi", *PIECES, *TRANSCENDENTAL, *LITERALS, *CONNECTIVES})


@cache
def parts(term: Term) -> tuple[Term, ...]:
    """The atoms of a normal term or formula at any depth, innermost first, down to its leaves."""
    inner = (part for arg in term.args for part in parts(arg)) if term.op in _OPEN else ()
    is_atom = term.op not in ("poly", "num", *LITERALS, *CONNECTIVES)
    return tuple(dict.fromkeys([*inner, *[term] * is_atom]))


@cache
def leaves(term: Term) -> frozenset[Term]:
    return frozenset(part for part in parts(term) if part.op not in _OPEN)


def branches(atom: Term) -> tuple[Poly, Poly]:
    """The two values of which abs, relu or max is the larger."""
    first = decode(atom.args[0])
    return first, {"abs": -first, "relu": Poly({}), "max": decode(atom.args[-1])}[atom.op]


def has_pieces(term: Term) -> bool:
    return any(part.op in PIECES for part in parts(term))


def is_transcendental(atom: Term) -> bool:
    return atom.op in TRANSCENDENTAL and not root_degree(atom)


@cache
def is_algebraic(term: Term) -> bool:
    """Constants apart."""
    return not any(is_transcendental(part) and part.free for part in parts(term))


def _replaced(term: Term, done: dict[Term, Term]) -> Term:
    if term not in done:
        is_open = term.op in _OPEN and term.args
        done[term] = (
            make(term.op, tuple(_replaced(a, done) for a in term.args), term.data) if is_open else term
        )
    return done[term]


def renamed(formula: Term, values: Mapping[Term, Term]) -> Term:
    """With other terms for some atoms, but not inside leaves."""
    return normal(_replaced(formula, dict(values)))


def at(poly: Poly, atom: Term, value: Poly) -> Poly:
    return polynomial(_replaced(poly.term, {atom: value.term}))


def call(op: str, *args: Poly) -> Poly:
    return polynomial(node(op, *(arg.term for arg in args)))


def power(base: Poly, exponent: fmpq) -> Poly:
    return polynomial(node("pow", base.term, num(exponent)))


def linear_in(poly: Poly, atom: Term) -> tuple[Poly, Poly] | None:
    """a and b, if the polynomial is a + b·atom and neither of them mentions the atom."""
    if atom not in poly.atoms or any(atom in parts(a) for a in poly.atoms if a is not atom):
        return None
    found = coefficients(poly, atom)
    return (found[0], found[1]) if len(found) == 2 else None


def zero_of(poly: Poly, atom: Term) -> Poly | None:
    """The value of the atom at which a polynomial that is linear in it vanishes."""
    line = linear_in(poly, atom)
    return None if line is None else -line[0] * call("inv", line[1])


def degree_of(poly: Poly) -> int:
    return max((sum(n for _, n in monomial) for monomial in poly.terms), default=0)


@cache
def fraction(term: Term) -> tuple[Poly, Poly]:
    """A numerator and a denominator in lowest terms, with no reciprocal outside a function."""
    top, bottom = decode(term), UNIT
    while reciprocals := [a for a in (*top.atoms, *bottom.atoms) if a.op == "inv"]:
        atom = max(reciprocals, key=lambda a: a.size)
        rows, divisor = [coefficients(p, atom) for p in (top, bottom)], decode(atom.args[0])
        degree = max(map(len, rows)) - 1
        top, bottom = (Poly.total(c * divisor ** (degree - n) for n, c in enumerate(row)) for row in rows)
    if bottom.is_constant or not top.terms:
        return top * call("inv", bottom), UNIT
    atoms = tuple(sorted({*top.atoms, *bottom.atoms}))
    above, below = to_flint(top, atoms), to_flint(bottom, atoms)
    common = above.gcd(below)
    return from_flint(above / common, atoms), from_flint(below / common, atoms)


def cancelled(poly: Poly) -> Poly:
    """In lowest terms at every depth. It is only a suggestion, since a denominator may vanish."""
    for atom in poly.atoms:
        if atom.args and atom.op != "inv":
            poly = at(poly, atom, call(atom.op, *(cancelled(decode(arg)) for arg in atom.args)))
    top, bottom = fraction(poly.term)
    return top * call("inv", bottom)

"""Looking into polynomials and formulas."""

from __future__ import annotations

from functools import cache

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from ..kernel.logic import LITERALS, literal, side
from ..kernel.poly import Monomial, Poly, decode
from ..terms.kinds.functions import FUNCTIONS
from ..terms.term import Term, make, subterms

PIECEWISE = ("abs", "relu", "max", "indicator")
ENTRIES = ("read", "apply", "grad")  # numbers of which nothing is known but what the facts say


@cache
def literals(formula: Term) -> tuple[Term, ...]:
    """The literals that stand under no quantifier."""
    if formula.op in ("and", "or"):
        return tuple(found for part in formula.args for found in literals(part))
    return (formula,) if formula.op in LITERALS else ()


@cache
def is_range(formula: Term) -> bool:
    return formula.op in LITERALS and all(a.op == "var" and a.data.integer for a in side(formula).atoms)


def halves(equation: Term) -> tuple[Term, Term]:
    """The two inequalities that together say what the equation does."""
    return literal("ge", side(equation)), literal("ge", -side(equation))


@cache
def atoms(formula: Term) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(atom for fact in literals(formula) for atom in side(fact).atoms))


@cache
def within(atom: Term) -> tuple[Term, ...]:
    """The atom and, outermost first, the atoms in its arguments. Sums and reads are not entered."""
    if atom.op == "indicator":
        inner = atoms(atom.args[0])
    elif atom.op in FUNCTIONS or atom.op == "inv":
        inner = tuple(a for arg in atom.args for a in decode(arg).atoms)
    else:
        inner = ()
    return tuple(dict.fromkeys([atom, *(b for a in inner for b in within(a))]))


@cache
def deep_atoms(formula: Term) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(b for a in atoms(formula) for b in within(a)))


@cache
def is_closed(term: Term) -> bool:
    """Whether it mentions no variable that a binder around it has bound."""
    return not any(v.data.name == "#" for v in term.free)


@cache
def closed_parts(term: Term) -> tuple[Term, ...]:
    return tuple(part for part in subterms(term) if is_closed(part))


@cache
def kinds_in(term: Term) -> frozenset[str]:
    return frozenset([term.op]).union(*map(kinds_in, term.args[:1] if term.op == "shown" else term.args))


def owner(entry: Term) -> str:
    """The name of the array, sequence or function that it is an entry of."""
    if entry.op == "grad":
        return "∇" + "".join(sorted(v.data.name for v in entry.args[0].free if v.data.shape))
    return str(entry.args[0].data.name)


def root_degree(atom: Term) -> int | None:
    is_root = atom.op == "pow" and atom.args[1].op == "num" and atom.args[1].data.p == 1
    return int(atom.args[1].data.q) if is_root else None


def replace(term: Term, old: Term, new: Term) -> Term:
    done = {old: new}

    def visit(t: Term) -> Term:
        if t.size <= old.size and t is not old:
            return t
        if t not in done:
            done[t] = make(t.op, tuple(map(visit, t.args)), t.data)
        return done[t]

    return visit(term)


def quotient(monomial: Monomial, divisor: Monomial) -> Monomial | None:
    powers = dict(monomial)
    for atom, power in divisor:
        if powers.get(atom, 0) < power:
            return None
        powers[atom] -= power
    return tuple((atom, power) for atom, power in powers.items() if power)


def cofactor(poly: Poly, divisor: Monomial) -> Poly:
    """The part of the polynomial that the monomial divides, divided by it."""
    return Poly({q: c for m, c in poly.terms.items() if (q := quotient(m, divisor)) is not None})


def coefficients(poly: Poly, atom: Term) -> list[Poly]:
    """The polynomial's coefficients as one in this atom, lowest power first."""
    rows: dict[int, dict[Monomial, fmpq]] = {}
    for monomial, c in poly.terms.items():
        rows.setdefault(dict(monomial).get(atom, 0), {})[tuple(f for f in monomial if f[0] is not atom)] = c
    return [Poly(rows.get(power, {})) for power in range(max(rows, default=0) + 1)]


def to_flint(poly: Poly, atoms: tuple[Term, ...]) -> fmpq_mpoly:
    rows = {tuple(dict(m).get(a, 0) for a in atoms): c for m, c in poly.terms.items()}
    return fmpq_mpoly_ctx.get(("x", len(atoms)), "lex").from_dict(rows)


def from_flint(poly: fmpq_mpoly, atoms: tuple[Term, ...]) -> Poly:
    """The atoms are in their sorted order."""
    return Poly({tuple((a, int(n)) for a, n in zip(atoms, e, strict=True) if n): c for e, c in poly.terms()})


@cache
def factors(term: Term) -> tuple[fmpq, tuple[tuple[Poly, int], ...]]:
    """A constant and irreducible factors with their powers."""
    poly = decode(term)
    if poly.is_constant:
        return poly.offset, ()
    constant, found = to_flint(poly, poly.atoms).factor()
    parts = [(from_flint(factor, poly.atoms), int(power)) for factor, power in found]
    return constant, tuple(sorted(parts, key=lambda part: (len(part[0].terms), part[0].term.order)))


def cancelled(poly: Poly) -> Poly:
    """With 1 for each x·(1/x). That is the same number only where x is not 0."""
    for atom in (a for a in poly.atoms if a.op == "inv" and a.args[0].op != "poly"):
        while (part := cofactor(poly, pair := tuple(sorted([(atom, 1), (atom.args[0], 1)])))).terms:
            poly = poly - part * Poly.monomial(pair) + part
    return poly

"""Writes out what is said of matrices of a small constant size, whose sums the normal form has unrolled."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.axioms import axiom
from ...kernel.axioms.matrices import MAX_EXPANDED
from ...kernel.certificate import Product
from ...kernel.logic import conjoin, literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import Poly
from ...terms.kinds.matrices import MATRICES
from ...terms.term import Term, along_axes, axes, conjuncts, entry, node, num
from ..arithmetic.equations import Rewriting
from ..notes import Chore
from ..scope import Scope
from .facts import atoms_of_kind, chosen, connected, consequences, holds, is_regular
from .letters import COLUMN, ROW

_WRITTEN_OUT: Chore[Term] = Chore()


def is_small(atom: Term) -> bool:
    return all(size.op == "num" and size.data <= MAX_EXPANDED for size in axes(atom.args[0]))


def _expanded(array: Term) -> Poly:
    return polynomial(axiom("det_expansion", (array,)).args[1])


def _adjugate(array: Term, row: Term, column: Term) -> Poly:
    """By Cramer's rule."""
    unit = node("indicator", node("eq", ROW, column))
    entries = node("ite", node("eq", COLUMN, row), unit, entry(array, (ROW, COLUMN)))
    return _expanded(along_axes("array", (ROW, COLUMN), axes(array), entries))


def _positions(array: Term) -> list[Term]:
    return [num(n) for n in range(int(axes(array)[0].data.p))]


def _value(scope: Scope, atom: Term, effort: int) -> tuple[Poly, Term] | None:
    """That of a determinant or of an entry of an inverse, with the fact that says so."""
    array, *place = atom.args
    expansion = scope.axiom("det_expansion", array)
    if atom.op == "det":
        return _expanded(array), expansion
    if not (set(place) <= set(_positions(array)) and scope.prove(is_regular(array), effort)):
        return None
    consequences(scope, scope.axiom("inverse_matrix", array), is_regular(array))
    products = []
    for k in _positions(array):
        terms = (
            node("mul", entry(array, (k, m)), node("inverse", array, m, place[1])) for m in _positions(array)
        )
        equation = literal("eq", Poly.total(map(polynomial, terms)) - Poly.constant(int(k is place[1])))
        if equation.op == "eq" and scope.knows(equation):
            products.append(scope.derive(Product((equation,), _adjugate(array, place[0], k).term)))
    bottom, top = _expanded(array), _adjugate(array, *place)
    cramer, nonzero = literal("eq", bottom * Poly.atom(atom) - top), literal("ne", bottom)
    if not (scope.follows(cramer, *products) and scope.follows(nonzero, expansion, is_regular(array))):
        return None
    scope.offer(conjoin([cramer, nonzero]))
    value = top * polynomial(node("inv", bottom.term))
    same = literal("eq", Poly.atom(atom) - value)
    return (value, same) if scope.prove(same, effort) else None


def _meaning(scope: Scope, atom: Term, effort: int) -> Iterator[Term]:
    """Facts on entries alone that say what the atom does."""
    (array, *_), op = atom.args, atom.op
    if op in ("det", "inverse"):
        if (found := _value(scope, atom, effort)) is not None:
            yield found[1]
    elif op in ("psd", "pd") and scope.knows(holds(op, array)):
        if op == "pd":
            yield from (
                f
                for f in consequences(scope, scope.axiom("definite", array), holds(op, array))
                if f.op != "exists"
            )
        yield from consequences(scope, scope.axiom("semidefinite", array), holds("psd", array))
        yield from chosen(scope, consequences(scope, scope.axiom("square_root", array), holds("psd", array)))
    elif op in ("opnorm", "lambda_max"):
        yield from conjuncts(scope.axiom("operator_norm" if op == "opnorm" else "largest_eigenvalue", array))


def by_entries(scope: Scope, goal: Term, effort: int) -> bool:
    rewriting = Rewriting(scope, side(goal))
    for atom in filter(is_small, atoms_of_kind([goal], "det", "inverse")):
        if (found := _value(scope, atom, effort)) is not None:
            rewriting.put(atom, *found)
    for atom in filter(is_small, atoms_of_kind([goal, *connected(scope.facts(), [goal])], *MATRICES)):
        if _WRITTEN_OUT.first_time(scope, atom):
            for fact in _meaning(scope, atom, effort):
                scope.offer(fact)
    return rewriting.proves(goal, effort)

"""Finds what a scope says of matrices, and draws from the axioms what their properties mean."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache

from ...errors import TooLarge
from ...kernel.certificate import Choose
from ...kernel.logic import LITERALS, conjoin, literal, negate, side
from ...kernel.normal import normal, polynomial, unnest
from ...kernel.poly import UNIT, Poly, decode
from ...terms.kinds.matrices import MATRICES
from ...terms.term import ZERO, Term, conjuncts, node, subterms, var
from ..algebra import closed_parts, deep_atoms, is_closed, is_range, kinds_in
from ..arithmetic.signs import quickly
from ..scope import Scope
from .letters import COLUMN, ROW
from .lifting import Equation, as_equation

# With one of these, and no kind such as `det`, entries are better left to the strategies for sums.
_ENTRYWISE = frozenset({"relu", "sign", "floor", "max", "maximum", "prob", "expect", "integral"})


def has_matrix_kind(formula: Term) -> bool:
    return not kinds_in(formula).isdisjoint(MATRICES)


@cache
def is_plain(formula: Term) -> bool:
    """It has no pieces and no averages, and no test but whether two indices agree."""
    tests = (part.args[0] for part in subterms(formula) if part.op == "indicator")
    return kinds_in(formula).isdisjoint(_ENTRYWISE) and all(map(is_range, tests))


def _is_product(total: Term) -> bool:
    """Whether each index of a multi-sum joins two entries."""
    ranges, inner = unnest(total)
    factors = [atom for monomial in decode(inner).terms for atom, power in monomial for _ in range(power)]
    uses = Counter(index for atom in factors for index in atom.args[1:])
    is_joined = all(uses[index] == 2 for index, _, _ in ranges) and uses[ROW] < 2 and uses[COLUMN] < 2
    return is_joined and all(atom.op == "read" for atom in factors)


@cache
def has_products_only(formula: Term) -> bool:
    """Its sums are products of vectors and matrices, and one has a matrix."""
    totals = [atom for atom in deep_atoms(formula) if atom.op == "sum"]
    reads = (part for part in subterms(*totals) if part.op == "read" and len(part.args) > 2)
    is_whole = any(all(index.op == "var" and not is_closed(index) for index in r.args[-2:]) for r in reads)
    return is_whole and all(map(_is_product, totals)) and is_plain(formula)


def _is_between_matrices(equation: Equation) -> bool:
    """Or between vectors, of which one is a product with a matrix."""
    totals = [atom for atom in equation.entry.atoms if atom.op == "sum"]
    has_matrix = any(
        part.op == "read" and len(part.args) > 2
        for part in (subterms(*totals) if totals else equation.entry.atoms)
    )
    if totals:
        return has_matrix and all(map(_is_product, totals))
    is_whole = equation.columns is not None and not sequences_in(equation.fact)
    return has_matrix and is_whole and len(equation.entry.terms) > 1


@cache
def speaks_of_matrices(fact: Term) -> bool:
    """It has a kind such as `det`, or is an equation between matrices, or the sign of a quadratic form."""
    if has_matrix_kind(fact) or fact.op != "forall":
        return has_matrix_kind(fact)
    if fact.args[0].data.shape:
        return has_products_only(fact.args[1])
    equations = filter(None, (as_equation(part) for part in subterms(fact) if part.op == "forall"))
    return is_plain(fact) and any(map(_is_between_matrices, equations))


@cache
def subjects_of(given: Term) -> frozenset[Term]:
    """The variables of those of these facts that speak of matrices."""
    if not (has_matrix_kind(given) or is_plain(given)):
        return frozenset()
    return frozenset[Term]().union(*(fact.free for fact in conjuncts(given) if speaks_of_matrices(fact)))


def is_about_matrices(claim: Term, formulas: Sequence[Term]) -> bool:
    """Of formulas as they are written. Those that plainly are not about matrices are not normalised."""
    every = (claim, *formulas)
    if any(map(has_matrix_kind, every)):
        return True
    if not (
        any(len(v.data.shape) > 1 for f in every for v in f.free)
        and all(kinds_in(f).isdisjoint(_ENTRYWISE) for f in every)
    ):
        return False
    with suppress(TooLarge):
        given = conjoin(map(normal, formulas))
        return is_plain(normal(claim)) and bool(
            subjects_of(given) or (has_products_only(normal(claim)) and not speaks_of_entries(given))
        )
    return False


def speaks_of_entries(given: Term) -> bool:
    return any(fact.op == "forall" for fact in conjuncts(given))


@cache
def sequences_in(formula: Term) -> frozenset[Term]:
    """The matrices whose rows follow one another, as in a recurrence."""
    reads = (part for part in subterms(formula) if part.op == "read" and len(part.args) == 3)
    return frozenset(read.args[0] for read in reads if read.args[1].op == "poly")


def _reals(formula: Term) -> frozenset[Term]:
    return frozenset(v for v in formula.free if v.data.shape or not v.data.integer)


def connected(facts: Sequence[Term], subjects: Iterable[Term]) -> list[Term]:
    """The facts that shared arrays and reals link to the subjects, and those on whole numbers alone."""
    reach = frozenset[Term]().union(*map(_reals, subjects))
    while reach != (wider := reach.union(*(own for own in map(_reals, facts) if own & reach))):
        reach = wider
    return [fact for fact in facts if not reach or _reals(fact) <= reach]


def holds(op: str, array: Term) -> Term:
    return literal("eq", polynomial(node(op, array)) - UNIT)


def is_regular(array: Term) -> Term:
    return normal(node("ne", node("det", array), ZERO))


def asserted(fact: Term) -> Term | None:
    """The atom `psd`, `pd` or `det`, if the fact says that it is 1, or for `det`, that it is not 0."""
    if fact.op not in LITERALS or len(side(fact).atoms) != 1:
        return None
    (atom,) = side(fact).atoms
    if atom.op in ("psd", "pd"):
        return atom if fact is holds(atom.op, atom.args[0]) else None
    return atom if atom.op == "det" and fact is is_regular(atom.args[0]) else None


def consequences(scope: Scope, rule: Term, premise: Term) -> tuple[Term, ...]:
    """What an instance of an axiom concludes from a known premise."""
    denials = set(negate(premise).args if premise.op == "and" else (negate(premise),))
    for clause in conjuncts(rule):
        rest = [option for option in clause.args if option not in denials]
        if clause.op == "or" and len(rest) == 1 and scope.follows(rest[0], clause, premise):
            return conjuncts(rest[0])
    return ()


def witness_for(scope: Scope, promise: Term) -> Term:
    _, integer, shape, _ = promise.args[0].data
    return var(f"?{promise.digest.hex()}", integer, shape, len(scope.chain))


def chosen(scope: Scope, facts: Iterable[Term]) -> Iterator[Term]:
    """The facts, with a witness for each that promises one."""
    for fact in facts:
        if fact.op == "exists":
            yield from conjuncts(scope.derive(Choose(fact, witness_for(scope, fact))))
        else:
            yield fact


def inverted_in(formulas: Iterable[Term]) -> list[Term]:
    parts = (
        part for f in formulas if "inverse" in kinds_in(f) for part in subterms(f) if part.op == "inverse"
    )
    arrays = (part.args[0] for part in parts)
    return [array for array in arrays if not any(v.data.name == "#" for v in array.free)]


def gathered(scope: Scope, subjects: Sequence[Term], extra: Sequence[Term]) -> tuple[Term, ...]:
    """The facts that bear on the subjects, and what they say by the axioms. `extra` are known too."""
    facts = [*extra, *connected(scope.facts(), [*subjects, *extra])]
    regular = []
    for fact in facts:
        if (atom := asserted(fact)) is not None and atom.op != "det":
            rule = scope.axiom("definite" if atom.op == "pd" else "semidefinite", *atom.args)
            facts += (f for f in consequences(scope, rule, fact) if f.op in ("forall", "eq"))
        elif atom is not None:
            regular.append(atom.args[0])
    for array in sorted({*inverted_in([*subjects, *facts]), *regular}, key=lambda array: (array.size, array)):
        if quickly(scope, premise := is_regular(array)):
            facts += consequences(scope, scope.axiom("inverse_matrix", array), premise)
    return tuple(dict.fromkeys(facts))


def atoms_of_kind(formulas: Iterable[Term], *kinds: str) -> list[Term]:
    return list(dict.fromkeys(part for f in formulas for part in closed_parts(f) if part.op in kinds))


def has_sign(formula: Term, atom: Term, sign: int) -> bool:
    """Whether the formula is an inequality in which the atom has only coefficients of this sign."""
    if formula.op not in ("ge", "gt"):
        return False
    own: Poly = side(formula)
    signs = [c * sign > 0 for m, c in own.terms.items() if atom in dict(m)]
    return bool(signs) and all(signs)

"""Bounds the determinant of a semidefinite matrix by its eigenvalues, and compares two such."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from ...kernel.certificate import Instance
from ...kernel.logic import literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import Poly
from ...terms.term import TRUE, ZERO, Term, along_axes, axes, conjuncts, entry, in_range, node
from ..algebra import coefficients
from ..arithmetic.equations import Rewriting, tidy
from ..arithmetic.signs import quickly
from ..axioms import use
from ..notes import Chore
from ..scope import Scope
from .determinants import constant_product
from .facts import atoms_of_kind, chosen, consequences, holds, is_regular, witness_for
from .forms import stated_forms
from .letters import COLUMN, ROW
from .properties import by_forms
from .theory import Theory

_BOUNDED: Chore[tuple[Term, int]] = Chore()
_COMPARED: Chore[tuple[Term, Term, int]] = Chore()


class Spectrum:
    """The eigenvalues of a matrix that is known to be semidefinite."""

    def __init__(self, scope: Scope, atom: Term, effort: int) -> None:
        self.scope, self.atom, self.effort = scope, atom, effort
        (array,), self.size = atom.args, atom.args[0].args[1]
        meaning = consequences(scope, scope.axiom("semidefinite", array), holds("psd", array))
        (clause,) = conjuncts(scope.axiom("eigenvalues", array))
        promise = next(o for o in (clause, *clause.args) if o.op == "exists" and o.args[0].data.shape)
        self.facts = [*chosen(scope, [promise])] if scope.follows(promise, clause, *meaning) else []
        self.value = node("read", witness_for(scope, promise), ROW)  # the one at ROW
        self.product = node("prod", ROW, ZERO, self.size, TRUE, self.value)

    def _each(self, relation: str, bound: Term) -> bool:
        """Offer that each eigenvalue is so related to the bound, if the form at a unit vector is."""
        goal = normal(node("all", ROW, ZERO, self.size, TRUE, node(relation, self.value, bound)))
        arbitrary = self.scope.arbitrary(ROW)
        assert (index := arbitrary.variable) is not None
        inside = arbitrary.assuming(normal(in_range(index, ZERO, self.size)))
        attained = [inside.derive(Instance(fact, index)) for fact in self.facts if fact.op == "forall"]
        vector = [*chosen(inside, (f for a in attained for f in consequences(inside, a, inside.given)))]
        one = normal(node(relation, node("read", self.value.args[0], index), bound))
        if not (self.scope.knows(goal) or by_forms(inside, one, self.effort, vector)):
            return False
        if not self.scope.knows(goal):
            inside.discharge(one)
            arbitrary.generalize(goal)
        self.scope.offer(goal)
        return True

    def _levels(self) -> Iterator[Term]:
        """The multiples of the identity with which the matrix, or a form, is written."""
        theory = Theory.of(self.scope, [self.atom])
        own = theory.rules.reduced(theory.numbers.matrix(*self.atom.args))[0].get("")
        for form in stated_forms(theory, theory.facts):
            if (level := form.matrix.get("")) is not None:
                yield from (theory.numbers.quotient(c).term for c in (level, -level))
        yield from [] if own is None else [theory.numbers.quotient(own).term]
        for atom in atoms_of_kind(self.scope.facts(), "opnorm", "lambda_max"):
            yield from (atom, (-Poly.atom(atom)).term)

    def _ordered(self, low: Term, high: Term) -> None:
        """Offer that the products of these two bounds, one of them the eigenvalue, are in order."""
        order = use(self.scope, self.effort, "product_order", node("prod", *self.product.args[:4], low), high)
        level = low if high is self.value else high
        power = constant_product(self.scope, level, self.size, self.effort) if level is not ZERO else None
        gap = Poly.atom(self.atom) - (power.poly if power else Poly({}))
        fact = literal("ge", gap if level is low else -gap)
        if order is not None and self.scope.follows(
            fact, order, *self.facts, *(power.facts if power else ())
        ):
            self.scope.offer(fact)

    def offer_bounds(self) -> None:
        scope = self.scope
        if not self._each("ge", ZERO):
            return
        self._ordered(ZERO, self.value)
        sign, regular = literal("ge", Poly.atom(self.atom)), is_regular(*self.atom.args)
        if scope.prove(regular, self.effort) and scope.follows(
            fact := literal("gt", side(sign)), sign, regular
        ):
            scope.offer(fact)

    def offer_levels(self) -> None:
        for level in dict.fromkeys(self._levels()):
            if self.scope.plausible(literal("ge", polynomial(level))):
                if self._each("ge", level):
                    self._ordered(level, self.value)
                elif self._each("le", level):
                    self._ordered(self.value, level)
        self._each("gt", ZERO)


def _spectra(scope: Scope, goal: Term, effort: int) -> Iterator[Spectrum]:
    for atom in atoms_of_kind([goal], "det"):
        if atom.args[0].args[1].op != "num" and scope.prove(holds("psd", *atom.args), effort):
            yield Spectrum(scope, atom, effort)


def _compare(scope: Scope, small: Term, large: Term, effort: int) -> None:
    """With a root R of the difference, Sylvester's identity gives the ratio as det(I + R A⁻¹ Rᵀ)."""
    goal, sizes = literal("ge", Poly.atom(large) - Poly.atom(small)), axes(*small.args)
    entries = (entry(*atom.args, (ROW, COLUMN)) for atom in (large, small))
    gap = along_axes("array", (ROW, COLUMN), sizes, node("sub", *entries))
    if sizes != axes(*large.args) or not (scope.plausible(goal) and scope.prove(holds("psd", gap), effort)):
        return
    case = scope.assuming(is_regular(*small.args))
    for fact in chosen(case, consequences(case, case.axiom("square_root", gap), holds("psd", gap))):
        case.offer(fact)
    sign = literal("ge", Poly.atom(large))
    if case.prove(goal, effort) and scope.knows(sign) and scope.follows(goal, case.discharge(goal), sign):
        scope.offer(goal)


def with_signs(scope: Scope, goal: Term, effort: int) -> bool:
    for spectrum in _spectra(scope, goal, effort):
        if _BOUNDED.first_time(scope, (spectrum.atom, 0)):
            spectrum.offer_bounds()
    return quickly(scope, goal)


def with_bounds(scope: Scope, goal: Term, effort: int) -> bool:
    spectra = [*_spectra(scope, goal, effort)]
    for spectrum in spectra:
        if _BOUNDED.first_time(scope, (spectrum.atom, effort)):
            spectrum.offer_levels()
    for first, second in permutations((spectrum.atom for spectrum in spectra), 2):
        if not quickly(scope, goal) and _COMPARED.first_time(scope, (first, second, effort)):
            _compare(scope, first, second, effort)
    return quickly(scope, goal)


def by_eigenvalues(scope: Scope, goal: Term, effort: int) -> bool:
    """With the product of the eigenvalues for the determinant, and their sum for the trace."""
    spectra = [*_spectra(scope, goal, effort)]
    if len(spectra) != 1:
        return False
    (spectrum,), rewriting = spectra, Rewriting(scope, side(goal))
    rewriting.put(spectrum.atom, polynomial(spectrum.product), *spectrum.facts)
    for fact in (
        fact for fact in spectrum.facts if fact.op == "eq" and spectrum.atom not in side(fact).atoms
    ):
        tidied = tidy(scope, side(fact))
        scope.follows(trace := literal("eq", tidied.poly), fact, *tidied.evidence)
        scope.offer(trace)
        for atom in side(trace).atoms:
            rest, slope = coefficients(side(trace), atom)[:2]
            if atom.op == "sum" and spectrum.value.args[0] not in atom.free and len(slope.terms) == 1:
                value = -rest * polynomial(node("inv", slope.term))
                same = literal("eq", Poly.atom(atom) - value)
                if scope.prove(same, 1) and rewriting.put(atom, value, same):
                    break
    return rewriting.proves(goal, effort)

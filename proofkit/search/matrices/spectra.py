"""Bounds the determinant of a semidefinite matrix by its eigenvalues, and compares two such."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from ...kernel.certificate import Instance
from ...kernel.logic import literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import Poly
from ...terms.term import ONE, TRUE, ZERO, Term, along_axes, axes, entry, in_range, node
from ..algebra import cancelled, coefficients, deep_atoms, kinds_in
from ..arithmetic.equations import HOLE, Rewriting, tidy
from ..arithmetic.signs import by_monomials, quickly
from ..axioms import use
from ..notes import Chore
from ..scope import Scope
from .attempts import by_forms
from .determinants import by_determinants, constant_product
from .facts import atoms_of_kind, chosen, consequences, has_sign, holds, is_regular, witness_for
from .forms import stated_forms
from .letters import COLUMN, ROW
from .meanings import by_meaning
from .small import is_small
from .theory import Theory

_SIGNED: Chore[tuple[Term, int]] = Chore()
_BOUNDED: Chore[tuple[Term, int]] = Chore()
_COMPARED: Chore[tuple[Term, Term, int]] = Chore()


class Spectrum:
    """The eigenvalues of a matrix that is known to be semidefinite."""

    def __init__(self, scope: Scope, atom: Term, effort: int) -> None:
        self.scope, self.atom, self.effort = scope, atom, effort
        (array,), self.size = atom.args, atom.args[0].args[1]
        meaning = consequences(scope, scope.axiom("semidefinite", array), holds("psd", array))
        rule = scope.axiom("eigenvalues", array)
        promise = next(o for o in (rule, *rule.args) if o.op == "exists" and o.args[0].data.shape)
        self.facts = [*chosen(scope, [promise])] if scope.follows(promise, rule, *meaning) else []
        self.value = node("read", witness_for(scope, promise), ROW)  # the one at ROW
        self.product = self._over("prod", self.value)
        self.total = polynomial(self._over("sum", self.value))
        trace = tidy(scope, polynomial(self._over("sum", entry(array, (ROW, ROW)))))
        self.trace, self.traced = trace.poly, literal("eq", trace.poly - self.total)
        scope.follows(self.traced, *self.facts, *trace.evidence)

    def _over(self, fold: str, body: Term) -> Term:
        return node(fold, ROW, ZERO, self.size, TRUE, body)

    def each(self, relation: str, bound: Term) -> bool:
        """Offer that each eigenvalue is so related to the bound, if the form at a unit vector is."""
        goal = normal(self._over("all", node(relation, self.value, bound)))
        if not self.scope.knows(goal):
            arbitrary = self.scope.arbitrary(ROW)
            assert (index := arbitrary.variable) is not None
            inside = arbitrary.assuming(normal(in_range(index, ZERO, self.size)))
            attained = [inside.derive(Instance(fact, index)) for fact in self.facts if fact.op == "forall"]
            vector = [*chosen(inside, (f for a in attained for f in consequences(inside, a, inside.given)))]
            one = normal(node(relation, node("read", self.value.args[0], index), bound))
            if not by_forms(inside, one, self.effort, vector):
                return False
            inside.discharge(one)
            arbitrary.generalize(goal)
        self.scope.offer(goal)
        return True

    def _levels(self) -> Iterator[Term]:
        """The multiples of the identity with which the matrix, or a form, is written."""
        theory = Theory.of(self.scope, [self.atom])
        own = theory.rules.reduced(theory.numbers.matrix(*self.atom.args))[0].get("")
        yield from [] if own is None else [theory.numbers.quotient(own).term]
        for form in stated_forms(theory, theory.facts):
            if (level := form.matrix.get("")) is not None:
                yield from (theory.numbers.quotient(c).term for c in (level, -level))

    def _ordered(self, low: Term, high: Term) -> None:
        """Offer that the products of these two, a level and the eigenvalue, are in order."""
        order = use(self.scope, self.effort, "product_order", self._over("prod", low), high)
        level = low if high is self.value else high
        power = constant_product(self.scope, level, self.size)
        gap = Poly.atom(self.atom) - power.poly
        fact = literal("ge", gap if level is low else -gap)
        if order is not None and self.scope.follows(fact, order, *self.facts, *power.facts):
            self.scope.offer(fact)

    def offer_levels(self, goal: Term) -> None:
        extremes = atoms_of_kind([goal], "opnorm", "lambda_max")
        for level in dict.fromkeys([*self._levels(), *extremes, *((-Poly.atom(a)).term for a in extremes)]):
            if self.scope.plausible(literal("ge", polynomial(level))):
                if self.each("ge", level):
                    self._ordered(level, self.value)
                elif self.each("le", level) and self.each("ge", ZERO):
                    self._ordered(self.value, level)

    def offer_mean(self) -> None:
        """AM-GM, with the trace for the sum."""
        scope, share = self.scope, polynomial(node("inv", self.size))
        own, mean = (self.total * share).term, cancelled(self.trace * share).term
        means = normal(node("le", self.product, node("pow", own, self.size)))
        if not (quickly(scope, normal(node("ge", self.size, ONE))) and self.each("ge", ZERO)):
            return
        scope.offer(self.traced)
        if scope.prove(means, self.effort) and scope.prove(same := normal(node("eq", own, mean)), 1):
            renamed = scope.axiom("equals", HOLE, node("pow", HOLE, self.size), own, mean)
            fact = normal(node("le", self.atom, node("pow", mean, self.size)))
            if scope.follows(fact, means, same, renamed, *self.facts):
                scope.offer(fact)

    def rewritten(self, poly: Poly) -> Rewriting:
        """With the eigenvalues in place of the determinant and of the trace."""
        scope, rewriting = self.scope, Rewriting(self.scope, poly)
        if "log" in kinds_in(poly.term) and self.each("gt", ZERO):
            logarithms = use(scope, 0, "product_log", self.product)
            value = polynomial(node("exp", self._over("sum", node("log", self.value))))
            rewriting.put(self.atom, value, *self.facts, TRUE if logarithms is None else logarithms)
        elif self.each("ge", ZERO):
            rewriting.put(self.atom, polynomial(self.product), *self.facts)
        scope.offer(self.traced)
        for atom in (atom for atom in self.trace.atoms if atom.op == "sum"):
            rest, slope = coefficients(self.trace, atom)[:2]
            value = cancelled((self.total - rest) * polynomial(node("inv", slope.term)))
            if scope.prove(same := literal("eq", Poly.atom(atom) - value), 1) and rewriting.put(
                atom, value, same
            ):
                break
        return rewriting


def _semidefinite(scope: Scope, goal: Term, effort: int) -> list[Term]:
    atoms = (atom for atom in atoms_of_kind([goal], "det") if not is_small(atom))
    return [atom for atom in atoms if scope.prove(holds("psd", *atom.args), effort)]


def _compare(scope: Scope, small: Term, large: Term, effort: int) -> None:
    """With a root R of the difference, Sylvester's identity gives the ratio as det(I + R A⁻¹ Rᵀ)."""
    goal, sizes = literal("ge", Poly.atom(large) - Poly.atom(small)), axes(*small.args)
    entries = (entry(atom.args[0], (ROW, COLUMN)) for atom in (large, small))
    gap = along_axes("array", (ROW, COLUMN), sizes, node("sub", *entries))
    if sizes != axes(*large.args) or not (scope.plausible(goal) and scope.prove(holds("psd", gap), effort)):
        return
    case = scope.assuming(is_regular(*small.args))
    for fact in chosen(case, consequences(case, case.axiom("square_root", gap), holds("psd", gap))):
        case.offer(fact)
    sign = literal("ge", Poly.atom(large))
    if (
        scope.knows(sign)
        and by_determinants(case, goal, effort)
        and scope.follows(goal, case.discharge(goal), sign)
    ):
        scope.offer(goal)


def with_signs(scope: Scope, goal: Term, effort: int) -> bool:
    for atom in _semidefinite(scope, goal, effort) if goal.op != "eq" or "log" in kinds_in(goal) else ():
        if _SIGNED.first_time(scope, (atom, effort)):
            sign, regular = literal("ge", Poly.atom(atom)), is_regular(*atom.args)
            consequences(scope, scope.axiom("semidefinite", *atom.args), holds("psd", *atom.args))
            if scope.knows(regular) or (
                scope.plausible(regular, True) and by_meaning(scope, regular, effort)
            ):
                scope.follows(sign := literal("gt", Poly.atom(atom)), literal("ge", Poly.atom(atom)), regular)
            if scope.knows(sign):
                scope.offer(sign)
    return quickly(scope, goal) or by_monomials(scope, goal, 0)


def _may_compare(goal: Term, atoms: list[Term]) -> bool:
    return all(sum(a in atoms for a, _ in monomial) < 2 for monomial in side(goal).terms)


def with_bounds(scope: Scope, goal: Term, effort: int) -> bool:
    atoms = _semidefinite(scope, goal, effort)
    for first, second in permutations(atoms, 2) if _may_compare(goal, atoms) else ():
        if _COMPARED.first_time(scope, (first, second, effort)):
            _compare(scope, first, second, effort)
    for atom in () if quickly(scope, goal) else sorted(atoms, key=lambda atom: -atom.size)[:effort]:
        if not has_sign(goal, atom, -1) and _BOUNDED.first_time(scope, (atom, effort)):
            Spectrum(scope, atom, effort).offer_levels(goal)
        if not (has_sign(goal, atom, 1) or quickly(scope, goal)) and _BOUNDED.first_time(
            scope, (atom, -effort)
        ):
            (spectrum := Spectrum(scope, atom, effort)).offer_mean()
            spectrum.offer_levels(goal)
    return quickly(scope, goal)


def by_eigenvalues(scope: Scope, goal: Term, effort: int) -> bool:
    """For a goal that sets a determinant against the trace."""
    atoms = _semidefinite(scope, goal, effort)
    if len(atoms) != 1 or not any(atom.op == "sum" for atom in deep_atoms(goal)):
        return False
    spectrum = Spectrum(scope, atoms[0], effort)
    has_trace = any(atom.op == "sum" and atom in deep_atoms(goal) for atom in spectrum.trace.atoms)
    return has_trace and spectrum.rewritten(side(goal)).proves(goal, effort)

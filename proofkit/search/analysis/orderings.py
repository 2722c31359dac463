"""Polynomial inequalities on a cone, by cases on the order of its coordinates.

Written in the least coordinate and the differences of the others, a polynomial that is tight only where
they are equal or 0 often has no negative coefficient. If it has, the differences are ordered in turn.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from ...kernel.certificate import Product
from ...kernel.enclosure import MAX_WORK
from ...kernel.logic import literal, side
from ...kernel.poly import UNIT, Monomial, Poly
from ...terms.term import FALSE, ZERO, Term, make, num
from ..algebra import to_flint
from ..arithmetic.signs import Signed
from ..lemmas import parts
from ..notes import Chore
from ..scope import Scope
from .boxes import on_box
from .expressions import degree_of
from .homogeneous import Level, classes, degree, in_ratios, levelled, period

MAX_ATOMS = 5
MAX_DEGREE = 30
MAX_ROUNDS = 3  # of ordering
WORK = 6_000  # terms of all the cases, at effort 1; four times as many at each level above

_TRIED: Chore[tuple[Term, int]] = Chore()


class Cone(NamedTuple):
    """The polynomial in coordinates that are at least 0. Each case has another of them as the least."""

    poly: fmpq_mpoly
    coordinates: tuple[Poly, ...]
    tests: tuple[Term, ...]
    cases: tuple[Cone, ...]


def _bases(atoms: Sequence[Term], forms: Sequence[Poly]) -> Iterator[tuple[tuple[Poly, ...], fmpq_mat]]:
    """Forms from which the others follow, with the atoms and 1 as combinations of them."""
    keys: list[Monomial] = [*(((atom, 1),) for atom in atoms), ()]

    def matrix(rows: Sequence[Poly]) -> fmpq_mat:
        return fmpq_mat([[row.terms.get(key, fmpq(0)) for key in keys] for row in rows])

    ranked = []
    for chosen in islice(combinations([*forms, UNIT], len(keys)), 60):
        if matrix(chosen).det():
            inverse = matrix(chosen).inv()
            ranked.append((sum(c < 0 for c in (matrix([*forms, UNIT]) * inverse).entries()), chosen, inverse))
    yield from (entry[1:] for entry in sorted(ranked, key=lambda entry: entry[0])[:1])


class _Search:
    def __init__(self, work: int) -> None:
        self.work = work

    def cone(
        self,
        poly: fmpq_mpoly,
        coordinates: tuple[Poly, ...],
        tests: tuple[Term, ...],
        left: list[int],
        rounds: int,
    ) -> Cone | None:
        self.work -= len(poly) + 20
        negative = [powers for powers, c in poly.terms() if c < 0]
        if not negative:
            return Cone(poly, coordinates, tests, ())
        if len(left) < 2:
            left, rounds = [n for n, degree in enumerate(poly.degrees()) if degree > 0], rounds - 1
        if self.work < 0 or rounds < 0 or any(sum(map(bool, powers)) < 2 for powers in negative):
            return None
        cases, names = [], poly.context().gens()
        for least in left:
            others = [n for n in left if n != least]
            shifted = poly.compose(*(x + names[least] if n in others else x for n, x in enumerate(names)))
            gaps = tuple(c - coordinates[least] if n in others else c for n, c in enumerate(coordinates))
            case = self.cone(shifted, gaps, tuple(literal("ge", gaps[n]) for n in others), others, rounds)
            if case is None:
                return None
            cases.append(case)
        return Cone(poly, coordinates, tests, tuple(cases))


def _horner(rows: dict[tuple[int, ...], fmpq], coordinates: Sequence[Poly]) -> Term:
    if not coordinates:
        return num(rows.get((), 0))
    result = ZERO
    for n in reversed(range(1 + max((powers[0] for powers in rows), default=-1))):
        row = _horner({powers[1:]: c for powers, c in rows.items() if powers[0] == n}, coordinates[1:])
        step = ((1, 1, ((0, 1), (1, 1))), (1, 1, ((2, 1),)))
        result = row if result is ZERO else make("poly", (coordinates[0].term, result, row), step)
    return result


def _certify(scope: Scope, goal: Term, cone: Cone, known: Sequence[Term]) -> bool:
    signs = [literal("ge", coordinate) for coordinate in cone.coordinates]
    if scope.follows(FALSE, *known):
        return scope.follows(goal, FALSE)
    if not all(scope.follows(sign, *known) for sign in signs):
        return False
    if not cone.cases:
        box = {c.term: (fmpq(0), None) for c in cone.coordinates if not c.is_constant}
        return on_box(scope, goal, _horner(dict(cone.poly.terms()), cone.coordinates), box, MAX_WORK)
    cases = [(scope.assuming(*case.tests), case) for case in cone.cases]
    return all(_certify(inner, goal, case, [*signs, *case.tests]) for inner, case in cases) and scope.follows(
        goal, *(inner.discharge(goal) for inner, _ in cases)
    )


def _on_cone(scope: Scope, poly: Poly, facts: Sequence[Term], work: int) -> bool:
    atoms, top = poly.atoms, degree_of(poly)
    facts = [f for f in facts if set(side(f).atoms) <= set(atoms)]
    if all(degree(m) == top for m in poly.terms):
        facts = [f for f in facts if not side(f).offset]
    for coordinates, inverse in _bases(atoms, list({side(f).term: side(f) for f in facts}.values())):
        ring = fmpq_mpoly_ctx.get(("x", len(coordinates)), "lex")
        values = [
            sum((c * x for c, x in zip(row, ring.gens(), strict=True)), ring.constant(0))
            for row in inverse.tolist()
        ]
        rows = {(*powers, top - sum(powers)): c for powers, c in to_flint(poly, atoms).terms()}
        start = ring.from_dict(rows).compose(*values)
        cone = _Search(work).cone(start, coordinates, (), [], MAX_ROUNDS)
        return cone is not None and _certify(scope, literal("ge", poly), cone, facts)
    return False


def _from_level(scope: Scope, goal: Term, level: Level, step: Product) -> bool:
    """The level form is known, and the step says what the constraint adds to it."""
    if not scope.prove(literal("gt", level.scale), 0):
        return False
    scaled = Product((Signed("gt", -side(goal)).factor, Signed("gt", level.scale).factor))
    return scope.by_contradiction(goal, [step, scaled], literal("ge", level.poly))


def _by_level(scope: Scope, goal: Term, constraint: Term, linear: Sequence[Term], work: int) -> bool:
    level = levelled(side(goal), constraint)
    step = Product((constraint,), level.cofactor.term)
    if constraint.op != "eq":
        weight = Signed("ge", -level.cofactor)
        step = Product((constraint, weight.factor))
        if not (weight.poly.terms and scope.plausible(weight.fact) and scope.prove(weight.fact, 1)):
            return False
    is_shown = not level.poly.terms or _on_cone(scope, level.poly, linear, work)
    return is_shown and _from_level(scope, goal, level, step)


def _by_ratios(scope: Scope, goal: Term, equation: Term, work: int) -> bool:
    for level, poly, coordinates in in_ratios(side(goal), equation):
        signs = [literal("ge", coordinate) for coordinate in coordinates]
        cone = all(scope.prove(s, 0) for s in signs) and _Search(work).cone(
            poly, coordinates, (), [], MAX_ROUNDS
        )
        if cone and _certify(scope, literal("ge", level.poly), cone, signs):
            return _from_level(scope, goal, level, Product((equation,), level.cofactor.term))
    return False


def _by_norm(scope: Scope, goal: Term, equation: Term, effort: int) -> bool:
    """Parts whose degrees the equation cannot level have squares, or cubes, that it can."""
    found = classes(side(goal), equation)
    if len(found) < 2 or period(equation) > 3 or degree_of(side(goal)) * period(equation) > MAX_DEGREE:
        return False
    lemma, names = (parts.of_two, "xy") if period(equation) == 2 else (parts.of_three, "xyu")
    for first in (part for part in found if scope.plausible(literal("ge", part))):
        terms = [first.term, *(part.term for part in found if part is not first), ZERO]
        if lemma.use(scope, effort, **dict(zip(names, terms, strict=False))) is not None:
            return True
    return False


def by_ordering(scope: Scope, goal: Term, effort: int) -> bool:
    poly = side(goal)
    if (
        goal.op != "ge"
        or not 2 <= len(poly.atoms) <= MAX_ATOMS
        or any(a.op not in ("var", "read") for a in poly.atoms)
    ):
        return False
    if not 2 <= degree_of(poly) <= MAX_DEGREE:
        return False
    facts = [f for f in scope.facts() if f.op in ("gt", "ge", "eq") and set(side(f).atoms) <= set(poly.atoms)]
    linear = [f for f in facts if f.op != "eq" and degree_of(side(f)) == 1][:12]
    work = WORK * 4 ** min(effort - 1, 2)
    if len(linear) < len(poly.atoms) or not _TRIED.first_time(scope, (goal, work)):
        return False
    scope.session.spend(10)
    equations = [f for f in facts if f.op == "eq"]
    for equation in (f for f in equations if len(classes(poly, f)) == 1):
        if _by_level(scope, goal, equation, linear, work):
            return True
    if _on_cone(scope, poly, linear, work):
        return True
    bounds = [f for f in facts if f.op != "eq" and len(side(f).atoms) > 1 and len(classes(poly, f)) == 1]
    return (
        any(_by_ratios(scope, goal, equation, work) for equation in equations)
        or any(_by_norm(scope, goal, equation, effort) for equation in equations)
        or any(_by_level(scope, goal, bound, linear, work) for bound in bounds[:2])
    )

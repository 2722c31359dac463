"""Puts an atom in which the goal is linear at the end of its range where the goal is worst."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from flint import fmpq

from ...kernel.certificate import Product
from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.poly import Poly
from ...terms.term import Term, subterms
from ..algebra import ENTRIES, coefficients, factors, within
from ..notes import Note
from ..scope import FEW_POINTS, Scope
from . import signs
from .signs import Signed

MAX_GOALS = 40  # in one attempt
MAX_LEFT = 3  # of these, how many may be handed to the other strategies
MAX_CHOICES = 3

_HANDED_OVER: Note[set[Term]] = Note(set)


class End(NamedTuple):
    """The known fact that `gap`, the distance of an atom from `value`, is positive or at least 0."""

    value: Poly
    gap: Signed


@cache
def _rank(atom: Term) -> int:
    """Sums are bounded by entries, and entries by numbers."""
    return 1 + atom.height if any(part.op in ENTRIES for part in subterms(atom)) else atom.height


def _ends(scope: Scope, atom: Term, poly: Poly, gone: frozenset[Term]) -> tuple[list[End], list[End]]:
    """The lower and the upper bounds, those that bring in least that is new first."""
    found: tuple[list[End], list[End]] = [], []
    for fact in scope.literals_with(((atom, 1),)):
        parts = coefficients(side(fact), atom)
        if fact.op == "ne" or len(parts) != 2 or not parts[1].is_constant or len(parts[0].terms) > 6:
            continue
        new = [a for a in parts[0].atoms if a not in poly.atoms]
        if not gone.isdisjoint(parts[0].atoms) or any(_rank(a) > _rank(atom) for a in new):
            continue
        signed = ((a, -parts[0].terms.get(((a, 1),), fmpq(0))) for a in new if _rank(a))
        if atom.op != "maximum" and not all(_is_held(scope, a, direction, atom) for a, direction in signed):
            continue
        value = parts[0].scaled(-1 / parts[1].offset)
        for upper, gap in enumerate((Poly.atom(atom) - value, value - Poly.atom(atom))):
            if fact.op == "eq" and scope.follows(literal("ge", gap), fact):
                found[upper].append(End(value, Signed("ge", gap)))
            elif fact.op != "eq" and upper == (parts[1].offset < 0):
                found[upper].append(End(value, Signed(fact.op, gap)))
    for ends in found:
        ends.sort(
            key=lambda end: (
                any(v.data.serial for v in end.value.term.free - poly.term.free),
                not set(end.value.atoms) <= set(poly.atoms),
                end.value.is_constant,
            )
        )
    return found


def _is_held(scope: Scope, atom: Term, direction: fmpq, other: Term) -> bool:
    """Whether a fact that is not about `other` bounds the atom in turn."""
    return any(
        other not in side(fact).atoms
        and (fact.op == "eq" or not direction or side(fact).terms[((atom, 1),)] * direction > 0)
        for fact in scope.literals_with(((atom, 1),))
    )


class _Descent:
    def __init__(self, scope: Scope, effort: int) -> None:
        self.scope, self.effort = scope, effort
        self.goals, self.left = MAX_GOALS, MAX_LEFT

    def prove(self, goal: Term, gone: frozenset[Term], hand_over: bool = True) -> bool:
        scope = self.scope
        if scope.knows(goal):
            return True
        self.goals -= 1
        if self.goals < 0 or goal.op not in LITERALS or not scope.plausible(goal, thoroughly=True):
            return False
        scope.session.spend(2)
        if signs.quickly(scope, goal) or signs.by_monomials(scope, goal, 0) or self.step(goal, gone):
            return True
        is_plain = not goal.height and not any(self.choices(side(goal), gone))
        is_attained = len(scope.models) == FEW_POINTS and all(atom.op == "maximum" for atom in gone)
        if not (hand_over and self.left and gone and (is_plain or is_attained)):
            return scope.prove(goal, 0)
        self.left -= 1
        _HANDED_OVER.of(scope).add(goal)
        return scope.prove(goal, self.effort)

    def step(self, goal: Term, gone: frozenset[Term]) -> bool:
        poly = side(goal)
        constant, parts = factors(poly.term)
        for part, power in parts if sum(power for _, power in parts) > 1 else ():
            known = signs.power_sign(self.scope, part, power)
            if known and (known.op == "gt" or goal.op == "ge"):
                others = Poly.product(p**n for p, n in parts if p is not part)
                rest = Signed(goal.op, others.scaled(constant * known.direction))
                return self.prove(rest.fact, gone) and self.scope.follows(
                    goal, signs.multiply(self.scope, [known, rest]).fact
                )
        for number, (atom, lows, highs) in enumerate(self.choices(poly, gone)):
            if number == 2:
                break
            if self.eliminate(goal, atom, lows, highs, gone | {atom}):
                return True
        return False

    def choices(self, poly: Poly, gone: frozenset[Term]) -> Iterator[tuple[Term, list[End], list[End]]]:
        top = max(map(_rank, poly.atoms))
        inner = {a for atom in poly.atoms if atom.op != "abs" for a in within(atom)[1:]}
        options = [
            (atom, *_ends(self.scope, atom, poly, gone))
            for atom in poly.atoms
            if _rank(atom) == top > 0 and atom not in inner and len(coefficients(poly, atom)) == 2
        ]
        options.sort(
            key=lambda o: (all(e.value.is_constant for e in o[1] + o[2]), not (o[1] and o[2]), -o[0].size)
        )
        return (option for option in options if option[1] or option[2])

    def eliminate(
        self, goal: Term, atom: Term, lows: list[End], highs: list[End], gone: frozenset[Term]
    ) -> bool:
        scope, (base, slope) = self.scope, coefficients(side(goal), atom)

        def at(ends: list[End], weight: Poly) -> tuple[Term, Product] | None:
            for end in ends[:MAX_CHOICES]:
                strict = goal.op == end.gap.op == "gt" and scope.prove(literal("gt", weight), 0)
                rest = literal("ge" if strict else goal.op, base + slope * end.value)
                if self.prove(rest, gone):
                    return rest, Product((end.gap.factor, Signed("gt" if strict else "ge", weight).factor))
            return None

        sides = ((lows, slope), (highs, -slope))
        for ends, weight in sides:
            test = literal("ge", weight)
            if (not (lows and highs) and ends and self.prove(test, gone, False)) or scope.prove(test, 0):
                found = at(ends, weight)
                return found is not None and scope.follows(goal, found[0], scope.derive(found[1]))
        cases = []
        for (ends, weight), test in zip(
            sides, (literal("ge", slope), negate(literal("ge", slope))), strict=True
        ):
            if not (lows and highs) or (found := at(ends, weight)) is None:
                return False
            case = scope.assuming(test)
            if not case.follows(literal("ge", weight), test):
                return False
            if not case.follows(goal, found[0], case.derive(found[1])):
                return False
            cases.append(case.discharge(goal))
        return scope.follows(goal, *cases)


def by_extremes(scope: Scope, goal: Term, effort: int) -> bool:
    if goal.op not in ("ge", "gt") or goal in _HANDED_OVER.of(scope):
        return False
    return any(map(_rank, side(goal).atoms)) and _Descent(scope, effort).step(goal, frozenset())

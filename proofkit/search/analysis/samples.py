"""Seeded points of a region, near its borders and at all scales. They rule out false subgoals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from random import Random

from flint import arb, fmpq

from ...errors import TooLarge
from ...kernel.logic import LITERALS, side
from ...kernel.poly import Poly, decode
from ...terms.term import ONE, Term, conjuncts
from ..algebra import coefficients
from ..notes import Note
from ..scope import Scope
from .expressions import call, fraction, leaves, linear_in, power

BITS = 192
WANTED = 48
MAX_EXPONENT = 2000
_TIE, _SMALL = arb(2) ** -120, arb(2) ** -10
_NAN = arb.nan()
_SCALES = [fmpq(1, 10**6), *(fmpq(3, 2) ** n for n in (-16, -10, -7, *range(-5, 6), 7, 10, 16)), fmpq(10**6)]


@cache
def _rows(term: Term) -> list[tuple[arb, tuple[tuple[int, int], ...]]]:
    return [(arb(fmpq(p, q)), powers) for p, q, powers in term.data]


class Sample(dict[Term, arb]):
    """The values of terms at a point, found on demand. What is undefined is not a number."""

    def __missing__(self, term: Term) -> arb:
        self[term] = value = self._value(term)
        return value

    def _value(self, term: Term) -> arb:
        if term in leaves(term):
            return _NAN
        op, args = term.op, [self[arg] for arg in term.args]
        match op:
            case "poly":
                total = arb(0)
                for value, powers in _rows(term):
                    for i, n in powers:
                        value = value * (args[i] if n == 1 else args[i] ** n)
                    total += value
                return total
            case "num":
                return arb(term.data)
            case "pi":
                return arb.pi()
            case "inv":
                return 1 / args[0]
            case "abs":
                return abs(args[0])
            case "relu" | "max":
                return args[0].max(args[1] if op == "max" else arb(0))
            case "pow":
                return args[0] if args[0] == 0 and args[1] > 0 else args[0] ** args[1]
        return getattr(args[0], op)()  # type: ignore[no-any-return]

    def is_ordinary(self) -> bool:
        """Whether no value is so large or small that a tie could be a loss of digits."""
        values = [abs(value) for term, value in self.items() if term.op in ("var", "exp", "pow")]
        return sum(term.op == "var" for term in self) > 1 and all(
            v == 0 or _SMALL < v < 1 / _SMALL for v in values
        )

    def fails(self, formula: Term) -> bool:
        """Whether the formula is false, with little doubt."""
        if formula.op not in LITERALS:
            return (any if formula.op in ("and", "true") else all)(map(self.fails, formula.args))
        value = self[formula.args[0]]
        if formula.op == "gt" and not value > 0 and value.rad() < _TIE and self.is_ordinary():
            return True
        if formula.op == "eq":
            return bool(value != 0)
        return bool(value == 0 if formula.op == "ne" else value < 0 if formula.op == "ge" else value <= 0)

    def meets(self, fact: Term) -> bool:
        if fact.op in ("gt", "ne"):
            return bool(self[fact.args[0]] > 0 if fact.op == "gt" else self[fact.args[0]] != 0)
        return not self.fails(fact) and (fact.op not in LITERALS or self[fact.args[0]].is_finite())


def value_of(constant: Poly) -> arb:
    return Sample()[constant.term]


def is_moderate(value: arb) -> bool:
    return bool(value.is_finite() and abs(value.mid().man_exp()[1]) < MAX_EXPONENT)


def exactly(value: arb) -> fmpq:
    if not is_moderate(value):
        raise TooLarge("a number is too large or too small to write out")
    mantissa, exponent = value.mid().man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


@cache
def _line(fact: Term, x: Term) -> tuple[Term, Term] | None:
    """a and b, where the fact is about a + b·x; an equation is first solved as far as that."""
    poly = (
        fraction(fact.args[0])[0] if fact.op == "eq" else side(fact) if fact.op in ("gt", "ge") else Poly({})
    )
    if (found := linear_in(poly, x)) is not None:
        return found[0].term, found[1].term
    rows = coefficients(poly, x)
    if (
        fact.op == "eq"
        and len(rows) > 2
        and all(x not in r.term.free for r in rows)
        and not any(r.terms for r in rows[1:-1])
    ):
        return (-power(-rows[0] * call("inv", rows[-1]), fmpq(1, len(rows) - 1))).term, ONE
    return None


def _draw(rng: Random, point: Sample, x: Term, facts: Sequence[Term]) -> arb:
    low = high = None
    for fact in facts:
        if (line := _line(fact, x)) and (end := -point[line[0]] / point[line[1]]).is_finite():
            if fact.op == "eq":
                return end
            if point[line[1]] > 0:
                low = end if low is None or end > low else low
            else:
                high = end if high is None or end < high else high
    gap, kind = rng.choice(_SCALES), rng.randrange(8)
    if kind == 0 and (others := [v for t, v in point.items() if t.op == "var"]):
        return rng.choice(others) * (1 + gap / 16 * rng.choice((-1, 1)))
    if low is not None and high is not None:
        share = (
            fmpq(rng.randrange(2))
            if kind < 3
            else gap / (1 + gap)
            if kind < 7
            else fmpq(rng.randrange(64), 64)
        )
        return high if share == 1 else low + (high - low) * share
    if low is None and high is None:
        return arb(gap * rng.choice((-1, 1)) if kind > 1 else 0)
    gap *= kind > 2
    return arb(gap) + low if low is not None else arb(-gap) + (0 if high is None else high)


def _attempt(rng: Random, plan: Sequence[tuple[Term, Sequence[Term]]]) -> Sample | None:
    point = Sample()
    for x, facts in plan:
        for _ in range(5):
            value = _draw(rng, point, x, facts)
            trial = Sample(point)
            trial[x] = value
            if all(map(trial.meets, facts)):
                point = trial
                break
        else:
            return None
    return point


def draw(variables: Iterable[Term], facts: Sequence[Term], wanted: int) -> list[Sample]:
    """Gives the variables values one by one, within the limits that those before have set."""
    rng, order, found = Random(0), sorted(variables), list[Sample]()
    plans: list[list[tuple[Term, list[Term]]]] = []
    for tries in range(4 * wanted):
        if len(found) >= wanted or (tries >= wanted and not found):
            break
        if len(plans) < 6 or tries % 8 == 0:
            rng.shuffle(order)
            plan = [
                (x, [f for f in facts if x in f.free and f.free.issubset(order[: n + 1])])
                for n, x in enumerate(order)
            ]
        else:
            plan = rng.choice(plans)
        if (point := _attempt(rng, plan)) is not None:
            found.append(point)
            plans.append(plan)
    return found


@dataclass(slots=True)
class _Drawn:
    variables: frozenset[Term] | None = None  # that the points have values for
    points: list[Sample] = field(default_factory=list)


_DRAWN = Note(_Drawn)
_LIKELY: Note[dict[Term, bool]] = Note(dict)


def samples(scope: Scope, variables: frozenset[Term] = frozenset()) -> list[Sample]:
    """Points that meet what the scope is given, with values for these variables too."""
    drawn = _DRAWN.of(scope)
    if drawn.variables is None or not variables <= drawn.variables:
        facts = [fact for s in scope.chain for fact in conjuncts(s.given)]
        known = variables.union(drawn.variables or (), *(fact.free for fact in facts))
        above = _DRAWN.of(scope.parent) if scope.parent else _Drawn()
        points = [
            p for p in above.points if known == above.variables and all(map(p.meets, conjuncts(scope.given)))
        ]
        wanted = WANTED if len(known) > 1 else WANTED // 3
        if len(points) < wanted * 2 // 3:
            scope.session.spend(wanted * len(known) // 3)
            points += draw(known, facts, wanted - len(points))
        drawn.variables, drawn.points = known, points
    return drawn.points


def plausible(scope: Scope, *formulas: Term) -> bool:
    likely = _LIKELY.of(scope)
    for formula in formulas:
        if formula not in likely:
            points = samples(scope, formula.free)
            against = next((n for n, point in enumerate(points) if point.fails(formula)), None)
            if against:  # a point that has refuted one subgoal tends to refute the next
                points.insert(0, points.pop(against))
            size = len(decode(formula.args[0]).terms) if formula.op in LITERALS else 4
            scope.session.spend(1 + size * (len(points) if against is None else against) // 64)
            likely[formula] = against is None and formula.op != "false"
        if not likely[formula]:
            return False
    return True

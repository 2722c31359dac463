"""Solves equations for some of their variables, so that any values of the others meet them exactly."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from flint import fmpq

from ..terms.evaluate import State, Undefined, Unsure
from ..terms.meter import Meter
from ..terms.term import ONE, ZERO, Term, conjuncts, node, num, var
from ..terms.text import fill
from .draws import Draws
from .floats import Rough
from .unroll import Unroller, folded, joined

BASE_TRIES = 30

# For each argument of an operation: its value, if the result is x and the other argument is y.
_INVERSES = {
    "add": ("x - y", "x - y"),
    "sub": ("x + y", "y - x"),
    "mul": ("x/y", "x/y"),
    "div": ("x*y", "y/x"),
    "pow": ("x**(1/y)", "log(x)/log(y)"),
    "neg": ("-x",),
    "abs": ("x",),
    "sqrt": ("x**2",),
    "exp": ("log(x)",),
    "log": ("exp(x)",),
}


@cache
def degree(term: Term, variable: Term | None = None) -> float:
    """As written, in one variable or else in all together. Infinite where it is no polynomial."""
    if not term.free or (variable is not None and variable not in term.free):
        return 0
    if term.op == "var":
        return 1
    first, *others = (degree(arg, variable) for arg in term.args)
    match term.op:
        case "add" | "sub" | "neg":
            return max([first, *others])
        case "mul":
            return first + others[0]
        case "div" if not others[0]:
            return first
        case "pow" if term.args[1].op == "num" and term.args[1].data.q == 1 and term.args[1].data > 0:
            return first * min(int(term.args[1].data.p), 1000)
    return math.inf


@cache
def has_equation(formula: Term) -> bool:
    return formula.op == "eq" or (formula.op in ("and", "or") and any(map(has_equation, formula.args)))


def branch(formula: Term, draws: Draws) -> Iterator[Term]:
    """Conjuncts that imply the formula. No descent lands on an equation, so among those one is chosen."""
    for part in conjuncts(formula):
        if part.op == "or" and has_equation(part):
            yield from branch(draws.pick(part.args), draws)
        else:
            yield part


class Elimination:
    def __init__(self, draws: Draws, meter: Meter) -> None:
        self.draws, self.meter = draws, meter
        self.solved: dict[Term, Term] = {}

    def remaining(self, constraints: Sequence[Term], only_definitions: bool = False) -> Term:
        """Solve the equations among the constraints, and give what is left of them."""
        equations = [c for c in constraints if c.op == "eq" and (_is_definition(c) or not only_definitions)]
        kept = [c for c in constraints if c not in equations]
        # Values come first, then quadrics while they still are quadrics, and definitions last.
        equations.sort(key=lambda c: (len(c.free) > 1, _is_definition(c), not _is_quadric(c)))
        may_pin = not only_definitions and self.draws.below(2)
        while equations:
            current = Unroller(self.solved).formula(equations.pop(0))
            if may_pin and current.op == "eq" and self._pin(current, equations):
                equations.sort(key=lambda c: len(c.free) > 1 and c.free.isdisjoint(current.free))
            elif current.op != "eq" or not self._solve(*current.args):
                kept.append(current)
        return joined("and", map(Unroller(self.solved).formula, kept))

    def _pin(self, equation: Term, pending: Sequence[Term]) -> bool:
        """Fix a simple point of a quadric, so that the equations tied to it become linear."""
        tied = (c for c in pending if not _is_definition(c) and not c.free.isdisjoint(equation.free))
        if not _is_quadric(equation) or next(tied, None) is None:
            return False
        point = self._rational_point(folded("sub", *equation.args), sorted(equation.free))
        self.solved |= point or {}
        return point is not None

    def _solve(self, left: Term, right: Term) -> bool:
        for a, b in ((left, right), (right, left)):
            if a.op == "var" and a not in b.free and (not a.data.integer or b.op in ("num", "floor", "ceil")):
                self.solved[a] = b
                return True
            if a.op == "sqrt":
                return self._solve(a.args[0], folded("mul", b, b))
        gap = folded("sub", left, right)
        options = [v for v in sorted(gap.free) if not v.data.integer] or sorted(gap.free)
        with suppress(Undefined):
            if linear := [v for v in options if degree(gap, v) == 1]:
                v = self.draws.pick(linear)
                start = _at(gap, {v: ZERO})
                self.solved[v] = folded("div", start, folded("sub", start, _at(gap, {v: ONE})))
                return True
            if len(options) == len(gap.free) > 1 and degree(gap) == 2 and self._by_chords(gap, options):
                return True
            if quadratic := [v for v in options if degree(gap, v) == 2]:
                self._by_formula(gap, self.draws.pick(quadratic))
                return True
            for v in options:
                if (value := _isolated(v, gap, ZERO)) is not None:
                    self.solved[v] = value
                    return True
        return False

    def _by_formula(self, gap: Term, v: Term) -> None:
        below, c, above = (_at(gap, {v: num(n)}) for n in (-1, 0, 1))
        twice_a = folded("sub", folded("add", above, below), folded("mul", num(2), c))
        centre = folded("div", folded("sub", below, above), folded("mul", num(2), twice_a))
        square = folded(
            "sub", folded("mul", centre, centre), folded("div", folded("mul", num(2), c), twice_a)
        )
        self.solved[v] = folded(self.draws.pick(("add", "sub")), centre, folded("sqrt", square))

    def _by_chords(self, gap: Term, unknowns: list[Term]) -> bool:
        """A line through one rational point of a quadric meets it in another. Its direction is left free."""
        base = self._rational_point(gap, unknowns)
        if base is None:
            return False
        direction = {v: var(f"{v.data.name}→", serial=v.data.serial) for v in unknowns}
        ahead, behind = (
            _at(gap, {v: folded(op, base[v], direction[v]) for v in unknowns}) for op in ("add", "sub")
        )
        length = node("div", folded("sub", behind, ahead), folded("add", behind, ahead))
        self.solved |= {v: folded("add", base[v], node("mul", length, direction[v])) for v in unknowns}
        return True

    def _rational_point(self, gap: Term, unknowns: list[Term]) -> dict[Term, Term] | None:
        count = len(unknowns)
        rows = [[1] * count, *([int(n == axis) for n in range(count)] for axis in range(min(count, 3)))]
        rows += [[self.draws.pick((0, 0, 1, 1, 2, 3)) for _ in unknowns] for _ in range(BASE_TRIES)]
        for row in filter(any, rows):
            point = dict(zip(unknowns, map(fmpq, row), strict=True))
            with suppress(Undefined, Unsure):
                if State(point, Rough, self.meter)(node("eq", gap, ZERO)):
                    return {v: num(value) for v, value in point.items()}
        return None


def _isolated(v: Term, side: Term, value: Term) -> Term | None:
    """A value of v at which `side` equals `value`, if v occurs once and each function can be undone."""
    while side is not v:
        inside = [n for n, arg in enumerate(side.args) if v in arg.free]
        undo = _INVERSES.get(side.op, ())
        if len(inside) != 1 or not undo:
            return None
        value = _at(fill(undo[inside[0]], value, side.args[-1 - inside[0]]), {})
        side = side.args[inside[0]]
    return value


def _is_quadric(equation: Term) -> bool:
    gap = node("sub", *equation.args)
    return degree(gap) == 2 and all(degree(gap, v) == 2 for v in gap.free)


def _is_definition(equation: Term) -> bool:
    return any(side.op == "var" for side in equation.args)


def _at(term: Term, values: dict[Term, Term]) -> Term:
    return Unroller(values).number(term)

"""Looks for points that random draws miss: fixes the sizes, unrolls, and then optimises or asks z3."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import count, islice

from flint import fmpq

from ..clock import cpu_time
from ..errors import TooLarge
from ..kernel.witness import Ball, at_point
from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.kinds.row import FUNCTION
from ..terms.meter import Meter
from ..terms.term import FALSE, Term, conjuncts, node, num, subterms, variables
from . import smt
from .descent import CLEAR, Descent, roundings
from .draws import Draws
from .equations import Elimination, branch, has_equation
from .layers import Layers
from .sampler import Sampler
from .unroll import Unroller, can_unroll, joined, structural

# Work is counted in short calls of numpy, about a million to the second.
DESCENT_WORK = 30_000
TURN_WORK = 10_000
NODE_WORK = 15
SOLVER_STEPS = 60_000
SOLVER_WORK = 30_000
LEVELS = (2, 1, 3, 2, 2, 4, 8, 32, 3, 1, 6, 12, 20, 5, 3)  # the least size, at each turn
SPREADS = (0.5, 2, 1, 8, 3, 30)
MAX_UNKNOWNS = 80
MAX_SOLVER_UNKNOWNS = 14
MAX_NUMERAL = 20_000  # bits
MAX_CONSTANT = 300  # nodes of an irrational value
_LINEAR = ("num", "var", "add", "sub", "neg", "lt", "le", "eq", "ne", "and", "or")

Accept = Callable[[Sequence[Term], Point], bool]  # given the hypotheses that the point is meant to meet


class Solver:
    """Proposes points that meet the hypotheses and a target."""

    def __init__(self, hypotheses: Sequence[Term], others: Sequence[Term], deadline: float) -> None:
        self.layers, self.deadline = Layers(hypotheses, others), deadline
        self.work = self.allowance = 0
        self.meter = Meter()  # of exact evaluations, which `work` includes
        self.turns = count()
        self.asked: set[Term] = set()  # of z3
        self.impossible: set[Term] = {FALSE}
        self._take_core()

    def _take_core(self) -> None:
        self.hypotheses = self.layers.core
        terms = [*self.hypotheses, *self.layers.others]
        self.variables = variables(*terms)
        self.structural = structural(terms, self.variables)
        self.draws = Draws(terms, seed=1)
        self.applies = can_unroll(*terms) and all(v.type != FUNCTION for v in self.variables)
        self.unrollers: dict[tuple[Term, ...], Unroller] = {}

    def proposals(self, target: Callable[[int], Term], accept: Accept, allowance: int) -> Iterator[Point]:
        """At most one accepted point for each turn's target. It goes on from where the last call stopped."""
        self.allowance, limit = allowance, self.work + allowance
        while self.applies and self.work < limit and cpu_time() < self.deadline:
            turn, before = next(self.turns), self.meter.work
            with suppress(Unsure, Undefined, TooLarge):
                yield from islice(self._accepted(self._turn(turn, target(turn)), accept), 1)
            self.work += TURN_WORK + 5 * (self.meter.work - before)
            if self.hypotheses is not self.layers.core:
                self._take_core()

    def _accepted(self, points: Iterable[Point], accept: Accept) -> Iterator[Point]:
        for point in (p for p in points if accept(self.hypotheses, p)):
            if len(self.hypotheses) == len(self.layers.hypotheses):
                yield point
            elif (whole := self.layers.extended(point, {})) and accept(self.layers.hypotheses, whole):
                yield whole

    def _sizes(self, turn: int) -> dict[Term, Term]:
        """Values for the structural variables, with sizes at or just above the turn's level."""
        scalar = [h for h in self.hypotheses if not any(v.data.shape for v in h.free)]
        sizes = [v for v in self.structural if v in self.draws.lengths]
        level = LEVELS[turn % len(LEVELS)]
        for attempt in range(4):
            # Unequal sizes matter too, and the hypotheses may cap some.
            lifted = [v for v in sizes if (turn < 3 and not attempt) or self.draws.below(3)]
            floors = [node("ge", v, num(level)) for v in lifted if attempt < 3]
            sampler = Sampler([*floors, *scalar], self.structural, 4 * turn + attempt, self.meter)
            start = {v: fmpq(level if v in lifted else 1 + self.draws.below(3)) for v in sizes}
            found = [p for _ in range(4) if (p := sampler.complete(start, loose=True)) is not None]
            found = [p for p in found if all(isinstance(p[v], fmpq) for v in self.structural)]
            if found:
                best = min(found, key=lambda p: sum(abs(p[v] - start[v]) for v in sizes))
                return {v: num(best[v]) for v in self.structural}
        raise Unsure

    def _turn(self, turn: int, target: Term) -> Iterator[Point]:
        sizes = self._sizes(turn) if self.structural else {}
        unroller = self.unrollers.setdefault(tuple(sizes.values()), Unroller(sizes))
        entries = 0
        for array in (v for v in self.variables if v.data.shape):
            rows, *columns = unroller.shape(array)
            for size in columns:
                rows *= max(size, 1)
            entries += rows
        if entries > MAX_UNKNOWNS:
            return
        done = len(unroller.done)
        try:
            constraints = joined("and", map(unroller.formula, self.hypotheses))
            target = unroller.formula(target)
        finally:
            self.work += NODE_WORK * (len(unroller.done) - done)
        if joined("and", [constraints, target]) in self.impossible:
            return
        unknowns = [u for v in self.variables for u in (unroller.entries(v) if v.data.shape else [v])]
        for values, solved in self._solutions(turn, constraints, target, unroller.arrays):
            with suppress(Unsure, Undefined):
                yield unroller.assembled(
                    self.variables, exact_values(unknowns, values, sizes | solved, self.meter)
                )

    def _solutions(
        self, turn: int, constraints: Term, target: Term, groups: dict[Term, Term]
    ) -> Iterator[tuple[Point, dict[Term, Term]]]:
        """Values for some unknowns, and terms for the others."""
        whole = joined("and", [constraints, target])
        if len(whole.free) > MAX_SOLVER_UNKNOWNS and _is_linear(whole):  # long for descent, but easy for z3
            if (values := self._model(whole)) is not None:
                yield values, {}
            if whole in self.impossible:
                return
        # Which of several equations holds is for z3 to find, unless it only picks one number's value.
        choices = [c for c in conjuncts(constraints) if c.op == "or" and has_equation(c) and len(c.free) > 1]
        staged = bool(choices) and turn % 4 != 3
        kept = joined("and", (c for c in conjuncts(constraints) if not (staged and c in choices)))
        aims = list(branch(target, self.draws))
        elimination = Elimination(self.draws, self.meter)
        rest = elimination.remaining([*branch(kept, self.draws), *(a for a in aims if a.op == "eq")])
        aim = joined("and", map(Unroller(elimination.solved).formula, (a for a in aims if a.op != "eq")))
        self.work += NODE_WORK * len(list(subterms(rest, aim))) * (2 if elimination.solved else 0)

        point = None
        if FALSE not in (rest, aim):
            descent = Descent(rest, aim, groups, self.draws)
            allowance = min(DESCENT_WORK, self.allowance // 2) * (1 + min(len(descent.unknowns), 16) // 4)
            point = descent.run(allowance, turn % 3 != 1, SPREADS[turn % len(SPREADS)])
            self.work += descent.work
            if descent.margin < -1000 * CLEAR and not staged:
                point = None
        if point is not None and not staged:
            yield from ((values, elimination.solved) for values in roundings(point))
        if point is not None and (staged or turn % 2):
            yield from self._around(whole, point, elimination.solved, groups)
        if turn and len(whole.free) <= MAX_SOLVER_UNKNOWNS and (values := self._model(whole)) is not None:
            yield values, {}

    def _around(
        self, whole: Term, point: Point, solved: dict[Term, Term], groups: dict[Term, Term]
    ) -> Iterator[tuple[Point, dict[Term, Term]]]:
        """Keep the optimiser's values where z3 would struggle, and let it find the others."""
        definitions = Elimination(self.draws, self.meter)
        rest = definitions.remaining(conjuncts(whole), only_definitions=True)
        hard = {groups.get(v, v) for v in _curved(rest)}
        fixed = [v for v in sorted(rest.free) if groups.get(v, v) in hard]
        if not 0 < len(rest.free) - len(fixed) <= 2 * MAX_SOLVER_UNKNOWNS:
            return
        for rounded in roundings(point, (4, 30, 1000)):
            with suppress(Unsure, Undefined):
                values = exact_values(fixed, rounded, solved, self.meter)
                numerals = {v: x if isinstance(x, Term) else num(x) for v, x in values.items()}
                if (left := Unroller(numerals).formula(rest)) is not FALSE:
                    self.work += NODE_WORK * len(list(subterms(rest)))
                    if (others := self._model(left)) is not None:
                        yield values | others, definitions.solved
                    return

    def _model(self, formula: Term) -> Point | None:
        if formula in self.asked or formula in self.impossible or smt.beyond_algebra(formula):
            return None
        self.asked.add(formula)
        values, impossible = smt.model(formula, SOLVER_STEPS, self.deadline)
        self.work += SOLVER_WORK * (1 if impossible or values is not None else 4)
        if impossible:
            self.impossible.add(formula)
        return values


def _is_linear(formula: Term) -> bool:
    return all(
        part.op in _LINEAR or (part.op == "mul" and not all(factor.free for factor in part.args))
        for part in subterms(formula)
    )


def _curved(formula: Term) -> set[Term]:
    """The variables that are multiplied by themselves, or stand inside a function that z3 lacks."""
    found = {v for part in smt.beyond_algebra(formula) for v in part.free}
    for part in subterms(formula):
        if part.op == "mul":
            left, right = map(_outside_tests, part.args)
            found |= left & right
        elif part.op in ("pow", "sqrt"):
            found |= part.free
    return found


@cache
def _outside_tests(term: Term) -> frozenset[Term]:
    parts = term.args[1:] if term.op == "ite" else term.args
    return frozenset().union(*map(_outside_tests, parts)) if parts else term.free


def exact_values(unknowns: Sequence[Term], values: Point, solved: dict[Term, Term], meter: Meter) -> Point:
    """The value of each unknown. One that nothing constrains is 1."""
    terms = dict(zip(unknowns, map(Unroller(solved).number, unknowns), strict=True))
    given = {v: values.get(v, fmpq(1)) for term in terms.values() for v in term.free}

    def values_in(state: State) -> Point:
        """The smallest first: each turn of a nonlinear recurrence multiplies the length of the numerals."""
        known: Point = {}
        for v in sorted(terms, key=lambda v: terms[v].size):
            known[v] = state(terms[v])
            if isinstance(known[v], fmpq) and known[v].height_bits() > MAX_NUMERAL:
                raise Unsure
        return {v: known[v] for v in terms}

    found = at_point(given, values_in, meter)
    if any(isinstance(x, Ball) and x.term.size > MAX_CONSTANT for x in found.values()):
        raise Unsure
    return {v: x.term if isinstance(x, Ball) else x for v, x in found.items()}

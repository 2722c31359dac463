"""Goes through the plans, and proposes the points that solve each. Only the kernel judges them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from flint import fmpq

from ...clock import cpu_time
from ...errors import TooLarge
from ...kernel.definedness import defined
from ...terms.evaluate import Point, Undefined, Unsure
from ...terms.kinds.row import FUNCTION
from ...terms.meter import Meter
from ...terms.term import AVERAGES, FALSE, TRUE, Term, conjuncts, subterms, variables
from ..descent import Descent, roundings
from ..equations import Elimination, branch
from ..solve import NODE_WORK, exact_values
from ..unroll import Unroller, joined
from .assembly import assembled
from .families import NOISES
from .lattice import Lattice
from .noise import NoiseUnroller
from .plans import Plan, Planner

TURN_WORK, LATTICE_WORK, DESCENT_WORK = 2_000, 25_000, 25_000
MAX_UNKNOWNS = 120
PER_PLAN = 3  # points

_UNBOUNDED = ("forall", "exists", "sup", "inf", "derivative")
_LIMITS = ("series", "limit", "integral", "summable", "has_limit", "integrable", "eventually")


def has_functions(*terms: Term) -> bool:
    return any(v.type == FUNCTION for v in variables(*terms))


def needs_models(*terms: Term) -> bool:
    """Whether the sampler cannot judge a point of these."""
    return (
        has_functions(*terms)
        or any(map(_has_unlisted_law, terms))
        or any(part.op in (*_UNBOUNDED, *_LIMITS) for part in subterms(*terms))
    )


def _has_unlisted_law(formula: Term) -> bool:
    laws = (part.args[1] for part in subterms(formula) if part.op in AVERAGES)
    return any(law.op == "iid" or law.op in NOISES for law in laws)


def has_limits(formula: Term) -> bool:
    return any(part.op in _LIMITS for part in subterms(formula))


def existence(formula: Term) -> list[Term]:
    """What no float notices of where it is defined."""
    has_extreme = any(part.op in ("sup", "inf") for part in subterms(formula))
    return (
        [c for c in conjuncts(defined(formula)) if c.op == "eq" and c.args[0].op == "has_sup"]
        if has_extreme
        else []
    )


class ModelSearch:
    def __init__(self, hypotheses: Sequence[Term], others: Sequence[Term], deadline: float) -> None:
        self.meter, self.deadline, self._work = Meter(), deadline, 0
        self.planner = Planner(hypotheses, others, self.meter)
        parts = [part for h in hypotheses for part in (*conjuncts(h), *existence(h))]
        # Laws are built on the factors that independence has given out.
        self.hypotheses = sorted(parts, key=lambda h: any(t.op == "same_law" for t in subterms(h)))
        self.is_partial = False  # whether something could not be unrolled under the latest plan

    @property
    def work(self) -> int:
        return self._work + 5 * self.meter.work

    def points(
        self, turn: int, target: Term = TRUE, simplest: bool = True, is_wild: bool = False
    ) -> Iterator[Point]:
        """A few that seem to meet the hypotheses and the target, under this turn's plan."""
        self._work += TURN_WORK
        with suppress(Unsure, Undefined, TooLarge):
            plan = self.planner.plan(turn, is_wild)
            unroller = NoiseUnroller(plan)
            try:
                formula = self._unrolled(unroller, target)
            finally:
                self._work += NODE_WORK * len(unroller.done)
            if formula is not FALSE and len(formula.free) <= MAX_UNKNOWNS:
                yield from self._solved(plan, formula, unroller, simplest)

    def _unrolled(self, unroller: NoiseUnroller, target: Term) -> Term:
        """A series or an integral is left for the points to meet by luck."""
        self.is_partial = bool(unroller.plan.noises)

        def unrolled(formula: Term) -> Term:
            if has_limits(formula) or _has_unlisted_law(formula):
                self.is_partial = True
                return TRUE
            return unroller.formula(formula)

        # With noise the averages are only approximate, so at times the target too is left to luck.
        aims = () if self.is_partial and unroller.plan.seed % 2 == 0 else conjuncts(target)
        parts = joined("and", map(unrolled, [*aims, *self.hypotheses]))
        return joined("and", [parts, unroller.positive])

    def _solved(self, plan: Plan, formula: Term, unroller: NoiseUnroller, simplest: bool) -> Iterator[Point]:
        draws = self.planner.draws
        elimination = Elimination(draws, self.meter)
        parts = [*branch(formula, draws)] if plan.seed % 2 else conjuncts(formula)
        rest = elimination.remaining(parts, only_definitions=plan.seed % 4 == 3)
        self._work += NODE_WORK * len([*subterms(rest)])
        if rest is FALSE:
            return
        solved = dict(
            zip(elimination.solved, map(Unroller(elimination.solved).number, elimination.solved), strict=True)
        )
        idle = sorted(
            formula.free.union(unroller.arrays, self._scalars(plan), *(t.free for t in solved.values()))
            - solved.keys()
            - rest.free
        )
        for values in self._values(rest, idle, unroller, simplest):
            with suppress(Unsure, Undefined):
                values |= exact_values([*solved], values, solved, self.meter)
                self._work += TURN_WORK
                yield assembled(plan, self.planner.variables, values)

    def _scalars(self, plan: Plan) -> list[Term]:
        return [v for v in self.planner.variables if not v.data.shape and v not in plan.sizes]

    def _values(
        self, formula: Term, idle: list[Term], unroller: NoiseUnroller, simplest: bool
    ) -> Iterator[Point]:
        draws = self.planner.draws
        lattice = Lattice(formula, draws, idle)
        found = lattice.solutions(LATTICE_WORK)
        self._work += lattice.work
        for n, column in enumerate(islice(found, PER_PLAN * (3 if self.is_partial else 1))):
            before, is_simplified = lattice.work, simplest and not (self.is_partial or n % 2)
            column = lattice.simplified(column) if is_simplified else column
            self._work += lattice.work - before
            yield lattice.point(column)
        if not found and unroller.plan.seed % 3 == 2 and cpu_time() < self.deadline:
            *constraints, aim = conjuncts(formula) or [TRUE]
            descent = Descent(joined("and", constraints), aim, unroller.arrays, draws)
            point = descent.run(DESCENT_WORK, True, 1)
            self._work += descent.work
            if point is not None and descent.margin > 0:
                yield from (
                    dict.fromkeys(idle, fmpq(1)) | values for values in islice(roundings(point), 1, 5)
                )

"""Goes through the plans, and proposes the points that solve each. Only the kernel judges them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice

from flint import fmpq

from ...errors import TooLarge
from ...kernel.definedness import defined
from ...kernel.linear import contradiction
from ...kernel.normal import normal
from ...terms.evaluate import Point, Undefined, Unsure
from ...terms.kinds.row import FUNCTION
from ...terms.meter import Meter
from ...terms.term import AVERAGES, FALSE, TRUE, Term, conjuncts, holds_any, kinds_in, subterms, variables
from ..descent import CLEAR, Descent, roundings
from ..equations import Elimination, branch
from ..solve import NODE_WORK, exact_values
from ..unroll import Unroller, joined
from .assembly import assembled, written_out
from .families import NOISES
from .lattice import Lattice
from .noise import NoiseUnroller
from .plans import Planner

TURN_WORK, LATTICE_WORK, DESCENT_WORK = 2_000, 25_000, 25_000
MAX_UNKNOWNS = 120
PER_PLAN, BY_LUCK = 2, 8  # points

_UNBOUNDED = ("forall", "exists", "sup", "inf", "derivative")
_LIMITS = ("series", "limit", "integral", "summable", "has_limit", "integrable", "eventually")


def has_functions(*terms: Term) -> bool:
    return any(v.type == FUNCTION for v in variables(*terms))


def needs_models(*terms: Term) -> bool:
    """Whether the sampler cannot judge a point of these."""
    return (
        has_functions(*terms)
        or any(map(_has_unlisted_law, terms))
        or holds_any((*_UNBOUNDED, *_LIMITS), *terms)
    )


@cache
def _has_unlisted_law(formula: Term) -> bool:
    laws = (part.args[1] for part in subterms(formula) if part.op in AVERAGES)
    return any(law.op == "iid" or law.op in NOISES for law in laws)


def has_limits(formula: Term) -> bool:
    return holds_any(_LIMITS, formula)


def existence(formula: Term) -> list[Term]:
    """What no float notices of where it is defined."""
    has_extreme = holds_any(("sup", "inf"), formula)
    return (
        [c for c in conjuncts(defined(formula)) if c.op == "eq" and c.args[0].op == "has_sup"]
        if has_extreme
        else []
    )


def _reachable(aim: Term, constraints: Term) -> Term:
    """Without the options about numbers alone that the constraints plainly rule out."""
    signs = [normal(c) for c in conjuncts(constraints) if c.size < 8]
    is_small = aim.op == "or" and len(aim.args) < 12
    return (
        joined("or", (o for o in aim.args if o.size > 8 or contradiction([*signs, normal(o)]) is None))
        if is_small
        else aim
    )


class ModelSearch:
    def __init__(self, hypotheses: Sequence[Term], others: Sequence[Term]) -> None:
        self.meter, self._work = Meter(), 0
        self.planner = Planner(hypotheses, others, self.meter)
        parts = [part for h in hypotheses for part in (*conjuncts(h), *existence(h))]
        # Laws are built on the factors that independence has given out.
        self.hypotheses = sorted(parts, key=lambda h: "same_law" in kinds_in(h))
        self._is_partial = False  # whether the latest plan left something for its points to meet by luck

    @property
    def work(self) -> int:
        return self._work + 5 * self.meter.work

    def points(
        self,
        turn: int,
        target: Term = TRUE,
        simplest: bool = True,
        is_wild: bool = False,
        is_rare: bool = False,
    ) -> Iterator[Point]:
        """A few that seem to meet the hypotheses and the target, under this turn's plan.

        A target that `is_rare` is first tried alone, as most cannot be met at all.
        """
        self._work += TURN_WORK
        with suppress(Unsure, Undefined, TooLarge):
            unroller = NoiseUnroller(plan := self.planner.plan(turn, is_wild))
            self._is_partial = bool(plan.noises)
            try:
                # With noise the averages are only approximate, so at times the target is left to luck.
                aim = TRUE if plan.noises and turn % 2 == 0 else self._unrolled(unroller, conjuncts(target))
                is_hopeless = aim is FALSE or (is_rare and not self._is_within_reach(unroller, aim))
                constraints = FALSE if is_hopeless else self._unrolled(unroller, self.hypotheses)
                if self._is_partial:  # so that what was left out has its unknowns too
                    written_out(unroller, self.planner.variables)
            finally:
                self._work += NODE_WORK * len(unroller.done)
            constraints = joined("and", [constraints, *unroller.requirements])
            if constraints is not FALSE and len(constraints.free | aim.free) <= MAX_UNKNOWNS:
                yield from self._solved(unroller, constraints, _reachable(aim, constraints), simplest)

    def _is_within_reach(self, unroller: NoiseUnroller, aim: Term) -> bool:
        signs = self._unrolled(unroller, [h for h in self.hypotheses if not h.height])
        lattice = Lattice(joined("and", [aim, signs]), self.planner.draws, [])
        found = lattice.solutions(LATTICE_WORK // 5)
        self._work += lattice.work
        return bool(found)

    def _unrolled(self, unroller: NoiseUnroller, formulas: Sequence[Term]) -> Term:
        kept = [f for f in formulas if not (has_limits(f) or _has_unlisted_law(f))]
        self._is_partial |= len(kept) < len(formulas)
        return joined("and", map(unroller.formula, kept))

    def _solved(
        self, unroller: NoiseUnroller, constraints: Term, aim: Term, simplest: bool
    ) -> Iterator[Point]:
        draws, plan = self.planner.draws, unroller.plan
        parts, aims = ([*branch(f, draws)] if plan.seed % 2 else conjuncts(f) for f in (constraints, aim))
        elimination = Elimination(draws, self.meter)
        equations = [*parts, *(a for a in aims if a.op == "eq")]
        rest = elimination.remaining(equations, only_definitions=plan.seed > 2 and not draws.below(5))
        solver = Unroller(elimination.solved)
        left = joined("and", (solver.formula(a) for a in aims if a.op != "eq"))
        self._work += NODE_WORK * len([*subterms(rest, left)])
        if FALSE in (rest, left):
            return
        solved = {v: solver.number(v) for v in elimination.solved}
        scalars = [v for v in self.planner.variables if not v.data.shape and v not in plan.sizes]
        named = constraints.free.union(aim.free, unroller.arrays, scalars, *(t.free for t in solved.values()))
        idle = sorted(named - solved.keys() - rest.free - left.free)
        found = self._on_lattice(joined("and", [rest, left]), idle, simplest)
        if not found and plan.seed > 1 and draws.below(2):
            found = [
                dict.fromkeys(idle, fmpq(0)) | values for values in self._by_descent(rest, left, unroller)
            ]
        for values in found:
            self._work += TURN_WORK
            with suppress(Unsure, Undefined):
                values |= exact_values([*solved], values, solved, self.meter)
                yield assembled(plan, self.planner.variables, values)

    def _on_lattice(self, formula: Term, idle: list[Term], simplest: bool) -> list[Point]:
        lattice = Lattice(formula, self.planner.draws, idle)
        columns = lattice.solutions(LATTICE_WORK)[: BY_LUCK if self._is_partial else PER_PLAN]
        if columns and simplest:
            columns.insert(0, lattice.simplified(columns[0]))
        self._work += lattice.work
        return [*map(lattice.point, columns)]

    def _by_descent(self, constraints: Term, aim: Term, unroller: NoiseUnroller) -> list[Point]:
        descent = Descent(constraints, aim, unroller.arrays, self.planner.draws)
        point = descent.run(DESCENT_WORK, True, 1)
        self._work += descent.work
        return [*islice(roundings(point), 1, 5)] if point is not None and descent.margin > CLEAR else []

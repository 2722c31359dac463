"""Finds points that meet hypotheses: draw at random, then mend one broken comparison at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from flint import fmpq

from ..errors import TooLarge
from ..kernel.witness import Ball, at_point
from ..terms.closures import numeral
from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.kinds import exact_value
from ..terms.kinds.row import FUNCTION
from ..terms.meter import Meter
from ..terms.term import BINDERS, RANGED, Term, bare, conjuncts, node, num, variables
from ..terms.well_formed import rank
from .blame import culprit
from .draws import Draws
from .floats import Rough, Trial, rational
from .runs import defined_by, run
from .structured import restructure

MAX_ENTRIES = 400  # in a drawn array
MAX_IDLE = 2_000
MAX_BITS = 600
MAX_WORK = 20_000  # after which a point is given up
MAX_MENDS, MAX_RESTRUCTURES = 8, 4  # of one hypothesis
REGULAR_TRIES = 4  # to find regular entries that meet what is said of their array
LENGTHS = (40, 16, 100, 40, 300)  # of a long array
STEPS = (6, 8, 7, 10, 20, 6, 50)  # of a long recurrence, whose numerals may double in length at each

Cell = tuple[Term, tuple[int, ...]]  # a scalar variable, or an array and a position in it


def _get(point: Point, cell: Cell) -> Any:
    value = point[cell[0]]
    for position in cell[1]:
        value = value[position]
    return value


def with_value(value: Any, path: tuple[int, ...], new: Any) -> Any:
    if not path:
        return new
    changed = [*value]
    changed[path[0]] = with_value(value[path[0]], path[1:], new)
    return changed


def holds(state: State, formula: Term) -> bool:
    try:
        return bool(state(formula))
    except Undefined:
        return False


def _untouched(state: State, changed: Term) -> dict[Any, Any]:
    """What the state knows that a change leaves alone. Its keys hold the values of the scalars."""
    if not changed.data.shape:
        return state.known
    return {key: value for key, value in state.known.items() if changed not in key[0].free}


def _varied(state: State, cell: Cell) -> Callable[[Any, Term], Any]:
    """Gives the value of a term, with another value in the cell."""
    (variable, path), trial = cell, Trial({}, Rough, state.meter)
    trial.values, known, whole = dict(state.values), _untouched(state, variable), state.values[variable]

    def at(value: Any, term: Term) -> Any:
        value = value if type(value) is fmpq and not variable.data.integer else trial.load(value)
        trial.known = dict(known) if path else known
        trial.values[variable] = with_value(whole, path, value) if path else value
        return trial(term)

    return at


class Sampler:
    def __init__(
        self, hypotheses: Sequence[Term], others: Sequence[Term], seed: int = 0, meter: Meter | None = None
    ) -> None:
        self.meter = meter or Meter()
        self.hypotheses = [part for h in hypotheses for part in conjuncts(h)]
        self.variables = variables(*hypotheses, *others)
        self.spoken = variables(*hypotheses)
        self.vectors = [v for v in self.spoken if rank(v) == 1]
        self.draws = Draws([*hypotheses, *others], seed)

    def complete(self, start: Point, trusted: bool = False, loose: bool = False) -> Point | None:
        """Give values to the variables that `start` lacks.

        If `trusted`, what the start alone decides is taken to hold. If `loose`, the start may be changed.
        """
        self.draws.restyle()
        point = {v: start[v] for v in self.variables if v in start}
        new = [v for v in self.variables if v not in start]
        if any(v.type == FUNCTION for v in new):
            return None
        open_ = {v for v in (self.variables if loose else new) if v.type != FUNCTION}
        if loose and any(v.data.shape for v in point):
            open_ -= self.draws.sizes
        wanted = [h for h in self.hypotheses if not (trusted and h.free.isdisjoint(open_))]
        try:
            point |= {v: self.draws.scalar(v) for v in new if not v.data.shape}
            early = [h for h in wanted if h.free <= point.keys()]
            if not self._mend(point, early, open_):
                return None
            if len(early) == len(wanted) and len(point) == len(self.variables):
                return point
            for v in new:
                if v.data.shape:
                    point[v] = self.draws.array(v.data.integer, _shape(point, v, self.meter))
            return point if self._mend(point, wanted, open_ - self.draws.sizes) else None
        except (Unsure, TooLarge):
            return None

    def long_start(self, turn: int) -> Point:
        """A long size for some vectors, and regular entries for those that no hypothesis defines."""
        defined = set(map(defined_by, self.hypotheses))
        lengths = STEPS if defined.intersection(self.vectors) else LENGTHS
        sizes = variables(*self.draws.pick(self.vectors).data.shape)
        start: Point = dict.fromkeys(sizes, fmpq(lengths[turn % len(lengths)]))
        for v in self.vectors:
            own = [h for h in self.hypotheses if v in h.free and h.free <= {v, *sizes}]
            is_free = v not in defined and not v.data.integer and v.data.shape[0].free <= set(sizes)
            with suppress(Unsure):
                for _ in range(REGULAR_TRIES if is_free else 0):
                    trial = start | {v: self.draws.regular(*_shape(start, v, self.meter))}
                    if all(map(partial(holds, Trial(trial, Rough, self.meter)), own)):
                        start = trial
                        break
        for v in self.variables:  # an array that nothing speaks of may be larger than one that is drawn
            if rank(v) and v not in self.spoken and all(size.free <= set(sizes) for size in v.data.shape):
                with suppress(Unsure):
                    start[v] = self.draws.array(True, _shape(start, v, self.meter, MAX_IDLE), "axis")
        return start

    def _mend(self, point: Point, hypotheses: Sequence[Term], open_: set[Term]) -> bool:
        settled: set[Term] = set()
        attempts: Counter[Term] = Counter()
        state, limit = Trial(point, Rough, self.meter), self.meter.work + MAX_WORK
        loaded = dict(state.values)  # without the indices that `culprit` leaves bound
        for _ in range(12 + 4 * min(len(hypotheses), 10)):
            for broken in hypotheses:
                if broken not in settled and not holds(state, broken):
                    break
                settled.add(broken)
            else:
                return True
            movable = sorted(broken.free & open_)
            attempts[broken] += 1
            if not movable or attempts[broken] > MAX_MENDS or self.meter.work > limit:
                return False
            changed = None
            if attempts[broken] < MAX_RESTRUCTURES:
                changed = restructure(point, broken, settled, open_, self.draws, self.meter)
            if (
                changed is None
                and attempts[broken] > 1
                and (array := defined_by(broken)) is not None
                and array in open_
                and self.draws.below(4)
            ):
                with suppress(Undefined):
                    point[array], changed = run(broken, point, self.meter), array
            with suppress(Undefined):
                if (
                    changed is None
                    and (comparison := culprit(state, broken, True, self.draws.pick)) is not None
                ):
                    changed = self._satisfy(point, state, comparison, open_)
            if changed is None:
                changed = self.draws.pick(movable)
                redrawn = (
                    self.draws.array(changed.data.integer, _shape(point, changed, self.meter))
                    if changed.data.shape
                    else None
                )
                point[changed] = self.draws.scalar(changed) if redrawn is None else redrawn
            settled = {h for h in settled if changed not in h.free}
            state.known = _untouched(state, changed)
            loaded[changed] = state.load(point[changed])
            state.values = dict(loaded)
        return False

    def _cell(self, state: State, term: Term, open_: set[Term]) -> Cell | None:
        """A value that the term depends on, by a random descent."""
        term = bare(term)
        if term.op == "var":
            return term, ()
        if term.op == "read" and term.args[0] in open_:
            state(term)
            return term.args[0], tuple(state.whole(state(i), term) for i in term.args[1:])
        parts = term.args[term.op == "given" :]
        if term.op in BINDERS - RANGED:  # its variable has no value to descend with
            parts = tuple(sorted(v for v in term.free if not v.data.shape))
        if term.op in RANGED:
            options = list(state.indices(term))
            parts = term.args[1:3]
            if options:
                state.values[term.args[0]] = numeral(self.draws.pick(options))
                parts = term.args[1:]
        parts = tuple(p for p in parts if not p.free.isdisjoint(open_))
        return self._cell(state, self.draws.pick(parts), open_) if parts else None

    def _satisfy(self, point: Point, state: State, comparison: Term, open_: set[Term]) -> Term | None:
        """Change one value so that the comparison holds, and say in which variable."""
        bound = dict(state.values)
        left, right = map(bare, comparison.args)
        for attempt in range(3):
            # A hypothesis of the form `x == ...` most likely defines x.
            defines = attempt == 0 and left.op in ("var", "read") and self.draws.below(4)
            cell = self._cell(state, left if defines and left.free & open_ else comparison, open_)
            state.values = dict(bound)
            if cell is None or cell[0] not in open_:
                continue
            (variable, path), at = cell, _varied(state, cell)
            for value in self._proposals(cell, rational(_get(bound, cell)), comparison, at):
                try:
                    is_met = value.height_bits() < MAX_BITS and at(value, comparison)
                except Undefined:
                    continue
                if is_met:
                    point[variable] = with_value(point[variable], path, value)
                    return variable
            if (
                comparison.op == "eq"
                and left is variable
                and not variable.data.integer
                and variable not in right.free
            ):
                indices = {v: value for v, value in bound.items() if v not in point}
                point[variable] = at_point(
                    point | indices, lambda exact: Ball.of(exact(right)).term, self.meter
                )
                return variable
            if (
                comparison.op == "eq"
                and comparison.free & open_ == {variable}
                and not (path or variable.data.integer)
            ):
                # Nothing else can move, so an irrational root is the only way to meet it.
                values = [at(fmpq(n), node("sub", left, right)) for n in (0, 1, 2)]
                root = _surd(self.draws.pick(("add", "sub")), *values)
                if root is not None and at(root, comparison):
                    point[variable] = root
                    return variable
        return None

    def _proposals(self, cell: Cell, now: fmpq, comparison: Term, at: Any) -> Iterator[fmpq]:
        draws, integer = self.draws, cell[0].data.integer
        difference = node("sub", *comparison.args)
        with suppress(Undefined):
            for root in _roots(now, *(rational(at(now + step, difference)) for step in (0, 1, 2))):
                away = 1 if root > now or (root == now and draws.below(2)) else -1
                if integer:
                    edge = fmpq(root.ceil() if away > 0 else root.floor())
                    yield from (
                        edge + away * n for n in (draws.pick((0, 0, 1, 2, draws.below(30))), 0, 1, -1)
                    )
                    continue
                margin = draws.pick(
                    (fmpq(0), fmpq(1, 1000), fmpq(1, 10), fmpq(1, 2), fmpq(1), abs(draws.number(False)))
                )
                margin *= abs(root) if root and draws.below(2) else 1
                yield from (
                    root + away * margin,
                    root,
                    root + away * fmpq(1, 100),
                    root - away * fmpq(1, 100),
                )
        yield from (draws.number(integer) if cell[1] else draws.scalar(cell[0]) for _ in range(3))
        yield from (-now, fmpq(0), fmpq(1), fmpq(-1), now * 100, *([] if integer else [now / 100]))


def _roots(start: fmpq, f0: fmpq, f1: fmpq, f2: fmpq) -> list[fmpq]:
    """Where the parabola through three values at start, start + 1 and start + 2 vanishes; else the secant."""
    a = (f2 - 2 * f1 + f0) / 2
    b = f1 - f0 - a
    root = exact_value("pow", b * b - 4 * a * f0, fmpq(1, 2)) if a else None
    if root is not None:
        return sorted((start + (-b + s * root) / (2 * a) for s in (1, -1)), key=lambda x: abs(x - start))
    return [start - f0 / (f1 - f0)] if f1 != f0 else []


def _surd(op: str, f0: Any, f1: Any, f2: Any) -> Term | None:
    """An irrational root of the parabola through three rational values at 0, 1 and 2."""
    if not all(isinstance(value, fmpq) for value in (f0, f1, f2)) or not (a := (f2 - 2 * f1 + f0) / 2):
        return None
    centre = (f0 + a - f1) / (2 * a)
    square = centre * centre - f0 / a
    if square <= 0 or exact_value("pow", square, fmpq(1, 2)) is not None:
        return None
    radius = node("pow", num(square), num(fmpq(1, 2)))
    if centre:
        return node(op, num(centre), radius)
    return radius if op == "add" else node("neg", radius)


def _shape(point: Point, array: Term, meter: Meter, most: int = MAX_ENTRIES) -> list[int]:
    state = State({v: point[v] for size in array.data.shape for v in size.free}, Rough, meter)
    shape, entries = [int(state(size).p) for size in array.data.shape], 1
    for size in shape:
        entries *= max(size, 1)
    if min(shape) < 0 or entries > most:
        raise Unsure
    return shape

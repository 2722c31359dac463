"""Bends a world until formulas hold in it, by solving each comparison for a value that nothing else needs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import compress

from ..terms.signatures import sizes_of
from ..terms.term import AVERAGES, ONE, RANGED, RELATIONS, ZERO, Term, bare, subterms, variables
from .world import Cell, NoValue, Style, Unknown, World

STYLES: tuple[Style, ...] = ("small", "large", "mixed", "signed")
TRIES = 5  # for a world of one style
EXTREMES = 24
MAX_EFFORT = 4_000  # after which a fit gets no more than one world of each style
VANISHING = 0.004
MAX_CELLS, MAX_STEPS = 3, 12  # that one comparison is solved for, and of the secant method


class Fit:
    """Worlds in which the claim has a value, and that meet the sorts and as many of the formulas as can be.

    The earliest formulas count most. A world is only made when it is asked for.
    """

    def __init__(
        self,
        sorts: Sequence[Term],
        formulas: Sequence[Term],
        claim: Term,
        lopsided: frozenset[str] = frozenset(),
    ) -> None:
        self._lopsided = lopsided
        self.sorts, self.formulas, self.claim = sorts, tuple(formulas), claim
        self._sizes = _sizes([*sorts, *formulas, claim])
        self._roots = frozenset[Term]().union(*map(_roots, (*sorts, *formulas)))
        self._styles: list[Style] = [*STYLES] * (
            1 if is_equation(claim) else 3
        )  # an inequality may hold by luck
        self._styles[3:3] = ["discrete"] * 2 if _has_tie(claim) else []
        self._made: list[World | None] = []

    def __iter__(self) -> Iterator[World]:
        for number, style in enumerate(self._styles):
            if number == len(self._made):
                self._made.append(self._world(number, style))
            if (world := self._made[number]) is not None:
                yield world

    @property
    def is_met(self) -> bool:
        return next(iter(self), None) is not None

    @property
    def is_rough(self) -> bool:
        return any(world.is_rough for world in self._made if world)

    @property
    def is_near_pole(self) -> bool:
        return any(world.is_near_pole for world in self._made if world)

    def holds(self, claim: Term) -> bool:
        truths = set()
        for world in self:
            truths.add(world.truth(claim))
            if False in truths or (truths == {None} and world.style == "mixed"):
                return False
        return True in truths

    def withstands(self, claim: Term) -> bool:
        """Whether it also holds at extreme values. To find that it does not is cheaper than to search."""
        effort = 0
        for number in range(EXTREMES):
            world = self._bent(number * 100, "wild", wide=number % 3 > 0, tight=number % 4 > 1)
            if world.truth(claim) is False and all(map(world.truth, (*self.sorts, *self.formulas))):
                return world.is_rough
            if (effort := effort + world.effort) > 2 * MAX_EFFORT:
                break
        return True

    def _bent(self, seed: int, style: Style, *, wide: bool, tight: bool) -> World:
        world = World(seed, style, self._sizes, wide=wide)
        world.roots, world.lopsided = self._roots, self._lopsided
        _bend(world, [*self.sorts, *self.formulas], tight=tight)
        return world

    def failures(self, claim: Term) -> Iterator[World]:
        """Among those whose numbers are positive, since a text seldom says so in a formula."""
        failing = (world for world in self if world.style != "signed" and world.truth(claim) is False)
        return (world for world in failing if not world.is_unsettled)

    def always_fails(self, claim: Term) -> bool:
        return all(world.truth(claim) is False for world in self if world.style != "signed")

    def _world(self, number: int, style: Style) -> World | None:
        is_first = not any(self._made)
        is_dear = sum(world.effort for world in self._made if world) > MAX_EFFORT
        if number > (4 if is_first else 3 if is_dear else len(self._styles)):
            return None
        best: tuple[list[bool], World] | None = None
        for attempt in range(TRIES + 3 * (not self.formulas)):
            world = self._bent(
                number * 100 + attempt, style, wide=attempt < 2, tight=style != "mixed" and attempt < 3
            )
            met = [bool(world.truth(formula)) for formula in self.formulas]
            if all(map(world.truth, self.sorts)) and world.truth(self.claim) is not None:
                best = (met, world) if best is None or met > best[0] else best
                if all(met) or (attempt > 1 and is_first):
                    break
        if best is None or not (all(best[0]) or is_first):
            return None
        self.formulas = tuple(compress(self.formulas, best[0]))
        return best[1]


@cache
def _roots(formula: Term) -> frozenset[Term]:
    """The R of R(A) R(A) = A, by which the reader says what the root of a matrix is."""
    product = core(core(formula).args[0]) if is_equation(formula) else formula
    if product.op != "sum" or (factors := core(product.args[4])).op != "mul":
        return frozenset()
    left, right = map(core, factors.args)
    is_square = left.op == right.op == "apply" and left.args[:2] == right.args[:2] and len(left.args) == 4
    return frozenset(left.args[:1] if is_square and left.args[0].data.name.startswith("atom") else ())


def _has_tie(claim: Term) -> bool:
    tests = (
        part.args[-1 if part.op == "prob" else 0] for part in subterms(claim) if part.op in ("prob", "ite")
    )
    return any(part.op == "eq" for part in subterms(*tests))


def is_bound(formula: Term) -> bool:
    """Whether it only says where a value lies, as η ≤ 1/L, or is about whole numbers alone."""
    parts = [part for part in subterms(formula) if part.op in RELATIONS and part.op != "eq"]
    if all(v.data.integer and not v.data.shape for v in formula.free):
        return True
    is_small = len(formula.free) <= 3 and sum(1 for _ in subterms(formula)) < 14
    is_small &= not any(part.op in AVERAGES for part in subterms(formula))
    return bool(parts) and is_small and core(formula).op != "eq"


def core(formula: Term) -> Term:
    """The comparison under its notation, its conditions and its quantifiers."""
    while True:
        if formula.op in ("shown", "given", "all", "implies", "forall"):
            formula = formula.args[0 if formula.op == "shown" else -1]
        elif formula.op == "eq" and bare(formula.args[0]).op == "almost":
            formula = bare(formula.args[0]).args[-1]
        else:
            return formula


def is_equation(formula: Term) -> bool:
    """Not the 1 that a property such as being semidefinite equals."""
    comparison = core(formula)
    return comparison.op == "eq" and core(comparison.args[0]).op not in ("psd", "pd")


def defined_by(formula: Term) -> Term | None:
    """The variable whose value stands alone on the left of an equation."""
    comparison = core(formula)
    left = core(comparison.args[0]) if comparison.op == "eq" else comparison
    return left if left.op == "var" else left.args[0] if left.op in ("read", "apply") else None


def _sizes(terms: Sequence[Term]) -> frozenset[Term]:
    ends = [part.args[2] for part in subterms(*terms) if part.op in RANGED]
    return frozenset(variables(*ends, *(size for v in variables(*terms) for size in sizes_of(v))))


def _bend(world: World, formulas: Sequence[Term], *, tight: bool) -> None:
    """If `tight`, inequalities hold with nothing to spare, so that what they do not imply is seen to fail."""
    bounds = [formula for formula in formulas if is_bound(formula)]
    for formula in reversed(bounds):  # the last has its way
        world.forget()
        _meet(world, formula, tight=False)
    world.forget()
    for formula in _definitions_first([formula for formula in formulas if formula not in bounds]):
        _meet(world, formula, tight=tight)


def _definitions_first(formulas: list[Term]) -> list[Term]:
    """Each after those of what it mentions, and a plain variable before a function's value."""
    first: dict[Term, Term] = {}
    for formula in formulas:
        if (name := defined_by(formula)) is not None:
            first.setdefault(name, formula)
    ordered: dict[Term, None] = {}
    started: set[Term] = set()

    def visit(name: Term) -> None:
        if name in first and name not in started:
            started.add(name)
            for other in variables(first[name]):
                visit(other)
            ordered[first[name]] = None

    for name in sorted(first, key=lambda name: name.type == "function"):
        visit(name)
    return [*ordered, *(formula for formula in formulas if formula not in ordered)]


def _meet(world: World, formula: Term, *, tight: bool) -> None:
    with suppress(NoValue, Unknown):
        for comparison in _comparisons(world, formula):
            _solve(world, comparison, tight=tight)
    world.bound = {}


def _comparisons(world: World, formula: Term) -> Iterator[Term]:
    """Each while the variables around it are bound."""
    op, args = formula.op, formula.args
    if op in ("shown", "given"):
        yield from _comparisons(world, args[op == "given"])
    elif op in ("and", "or"):
        for part in args if op == "and" else [args[world.seed % len(args)]]:
            yield from _comparisons(world, part)
    elif op == "implies":
        yield from _comparisons(world, args[1]) if world.value(args[0]) else ()
    elif op == "all" or (op == "eq" and args[1] is ONE and bare(args[0]).op == "almost"):
        index, *over, body = args if op == "all" else bare(args[0]).args
        values = world.span(*map(world.value, over[:2])) if op == "all" else world.outcomes(over[0])
        outer = world.bound
        for value in values:
            world.bound = {**outer, index: value}
            if op != "all" or world.value(over[2]):
                yield from _comparisons(world, body)
        world.bound = outer
    elif op in RELATIONS:
        yield formula


def _solve(world: World, comparison: Term, *, tight: bool) -> None:
    start = len(world.seen)
    if comparison.op == "eq" and _define(world, *comparison.args):
        return
    holds = world.value(comparison)
    is_exact = comparison.op == "eq" or (tight and comparison.op in ("le", "ge"))
    if holds and (comparison.op == "eq" or not is_exact):
        return
    fresh, lone = list(world.seen)[start:], world.cell_of(comparison.args[0])
    # A function's value goes first, since to move its argument would change the value too.
    fresh.sort(key=lambda cell: (cell[0].data.integer, cell != lone, cell[0].type != "function"))
    groups = [[cell] for cell in fresh[:MAX_CELLS]]
    owners = dict.fromkeys(variable for variable, _ in fresh if not variable.data.integer)
    whole = ([cell for cell in fresh if cell[0] is variable] for variable in owners)
    groups += [cells for cells in whole if len(cells) > 1][:MAX_CELLS]
    fallback: dict[Cell, float] = {}
    has_zero = ZERO in map(bare, comparison.args)
    for cells in groups:
        old = {cell: world.cells[cell] for cell in cells}
        is_whole = cells[0][0].data.integer
        for factor in _factors(world, old, comparison, is_exact=is_exact):
            # A false identity holds where something vanishes, and then too much follows from it.
            if not VANISHING < abs(factor) < 1 / VANISHING and not (is_whole or has_zero):
                continue
            world.update(new := {cell: _scaled(cell, value, factor) for cell, value in old.items()})
            if world.truth(comparison):
                if factor > 0:
                    return
                fallback = fallback or new
        world.update(old)
    world.update(fallback)


def _define(world: World, named: Term, value: Term) -> bool:
    cell = world.cell_of(named)
    if cell is None or cell in world.seen:
        return False
    found = world.value(value)
    if cell in world.seen or (cell[0].data.integer and found != int(found)):
        return False
    world.update({cell: found})
    world.read(cell)
    return True


def _scaled(cell: Cell, value: float, factor: float) -> float:
    return round(factor) if cell[0].data.integer else value * factor


def _factors(world: World, cells: dict[Cell, float], comparison: Term, *, is_exact: bool) -> Sequence[float]:
    """By which to scale the values, from the secant method. For a whole number, values to try."""
    if any(variable.data.integer for variable, _ in cells):
        return (2, 3, 1, 4, 5, 6, 8, 12, 0)

    def gap(factor: float) -> float:
        world.update({cell: value * factor for cell, value in cells.items()})
        return float(world.value(comparison.args[0]) - world.value(comparison.args[1]))

    with suppress(NoValue, Unknown):
        a, b, at_a = 1.0, 1.1, gap(1)
        for _ in range(MAX_STEPS):
            at_b = gap(b)
            if abs(at_b) < 1e-13 or at_a == at_b or abs(b) > 1e6:
                break
            a, at_a, b = b, at_b, b - at_b * (b - a) / (at_b - at_a)
        return (b,) if is_exact else (0.7 * b, 1.4 * b, b + 0.6, b - 0.6)
    return ()

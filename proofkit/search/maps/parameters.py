"""The numbers such as a step size that weights may depend on, and sample values that meet the facts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache, reduce
from operator import add, mul

import numpy as np
from flint import fmpq_mpoly, fmpq_mpoly_ctx

from ...kernel.logic import side
from ...kernel.poly import Monomial, Poly, decode, is_integer
from ...terms.term import Term
from ..algebra import from_flint
from .ratios import Floats, Ratio, powers_of, signs_at, terms_at, values_at, variables_of

MAX_WEIGHTS = 24  # that are unknown at once
MANY = 12  # a typical number of steps: with few, facts suffice that do not in general
DRAWS, SAMPLES, RETRIES = 160, 40, 5

Condition = tuple[str, Ratio]  # as in a literal


@cache
def bases(atom: Term) -> frozenset[Term]:
    """The atom, or those in it if it is a reciprocal."""
    return (
        frozenset().union(*map(bases, decode(atom.args[0]).atoms)) if atom.op == "inv" else frozenset({atom})
    )


def bases_of(poly: Poly) -> frozenset[Term]:
    return frozenset().union(*map(bases, poly.atoms))


def _meets(op: str, ratio: Ratio, points: Floats) -> Floats:
    signs = signs_at(ratio.top, points) * signs_at(ratio.bottom, points)
    return np.asarray({"gt": signs > 0, "ge": signs >= 0, "eq": signs == 0, "ne": signs != 0}[op])


def _solving_order(count: int, conditions: Sequence[Condition]) -> list[tuple[int, fmpq_mpoly | None]]:
    """The variables, and last those that an equation gives from the ones before."""
    tops = [ratio.top / ratio.top.leading_coefficient() for op, ratio in conditions if op == "eq"]
    left, solved = list({str(top): top for top in tops}.values()), list[tuple[int, fmpq_mpoly | None]]()
    while left:
        own = [
            (degree, n, variable)
            for n, top in enumerate(left)
            for variable, degree in enumerate(top.degrees())
            if 0 < degree <= 2 and sum(variable in variables_of(other) for other in left) == 1
        ]
        if own:
            solved.insert(0, (min(own)[2], left.pop(min(own)[1])))
        else:  # the longest may follow from the others
            left.pop(max(range(len(left)), key=lambda n: len(left[n])))
    return [*((v, None) for v in range(count) if v not in dict(solved)), *solved]


def _root(poly: fmpq_mpoly, variable: int, points: Floats, rng: np.random.Generator) -> Floats:
    c, b, *higher = (terms_at(part, points).sum(axis=1) for part in powers_of(poly, variable))
    if not higher:
        return np.asarray(-c / b, dtype=np.float64)
    roots: Floats = (rng.choice([-1, 1], len(points)) * np.sqrt(b * b - 4 * higher[0] * c) - b) / (
        2 * higher[0]
    )
    return roots


def _proposed(edges: Sequence[fmpq_mpoly], variable: int, points: Floats, rng: np.random.Generator) -> Floats:
    """Values of a modest size, and values near those at which a condition starts to fail."""
    count = len(points)
    options = [rng.choice([-1, 1, 1], count) * np.exp(rng.uniform(-1.5, 1.5, count))]
    roots = [_root(edge, variable, points, rng) for edge in edges]
    for root, before in zip(roots, np.roll(roots, 1, axis=0), strict=True):
        near = rng.choice([-1, 1], count) * np.exp(rng.uniform(-3, 1.5, count))
        gap = np.where(before == root, near, before - root)
        options += [root + near * np.where(root == 0, 1, root), root + rng.random(count) * gap]
    chosen: Floats = np.array(options)[rng.integers(len(options), size=count), np.arange(count)]
    return chosen


def _sampled(count: int, conditions: Sequence[Condition]) -> Floats:
    rng = np.random.default_rng(0)
    points, drawn = rng.uniform(0.5, 2, (DRAWS, count + MAX_WEIGHTS)), set[int]()
    for variable, equation in _solving_order(count, conditions):
        drawn.add(variable)
        due = [(op, r) for op, r in conditions if variable in r.variables and r.variables <= drawn]
        edges = [r.top for op, r in due if op in ("gt", "ge") and 0 < r.top.degrees()[variable] <= 2]
        is_met = np.zeros(len(points), dtype=bool)
        for _ in range(RETRIES):
            values = (
                _proposed(edges, variable, points, rng)
                if equation is None
                else _root(equation, variable, points, rng)
            )
            points[:, variable] = np.where(is_met, points[:, variable], values)
            is_met = np.isfinite(points[:, variable]) & np.all([_meets(*c, points) for c in due], axis=0)
        if not is_met.any():
            return points[:0]
        points = points[np.resize(np.flatnonzero(is_met), DRAWS)]
    return points[:SAMPLES]


class Parameters:
    """The variables of a `Ratio` are these atoms, and then the unknown weights."""

    def __init__(self, atoms: Iterable[Term], facts: Iterable[Term]) -> None:
        self.atoms = tuple(sorted(atoms))
        self.context = fmpq_mpoly_ctx.get(("x", len(self.atoms) + MAX_WEIGHTS), "lex")
        self.zero, self.one = (Ratio(self.context.constant(n)) for n in (0, 1))
        self._ratios = {atom: Ratio(self.context.gen(n)) for n, atom in enumerate(self.atoms)}
        stated = {(op, str(r.top), str(r.bottom)): (op, r) for op, r in self._conditions(facts)}
        self.has_equations = any(op == "eq" for op, _, _ in stated)
        usual = [MANY if is_integer(atom) else 1 for atom in self.atoms]
        with np.errstate(all="ignore"):
            points = _sampled(len(self.atoms), list(stated.values()))
            wildness = np.abs(np.log(np.abs(points[:, : len(self.atoms)]) / usual + 1e-3)).sum(axis=1)
            for _, ratio in (condition for condition in stated.values() if condition[0] in ("gt", "ge")):
                terms = terms_at(ratio.top, points)
                wildness -= np.log(np.abs(terms.sum(axis=1)) / np.abs(terms).sum(axis=1) + 1e-3)
        self.points = points[np.argsort(wildness, kind="stable")]
        self._values: dict[Monomial, Floats] = {}

    def _conditions(self, facts: Iterable[Term]) -> Iterable[Condition]:
        for fact in facts:
            with suppress(ZeroDivisionError):
                if (ratio := self.ratio(side(fact))).variables:
                    yield fact.op, ratio

    def _of_atom(self, atom: Term) -> Ratio:
        if atom not in self._ratios:
            self._ratios[atom] = self.one / self.ratio(decode(atom.args[0]))
        return self._ratios[atom]

    def ratio(self, poly: Poly) -> Ratio:
        products = (
            reduce(mul, (self._of_atom(a) for a, n in m for _ in range(n)), Ratio(self.context.constant(c)))
            for m, c in poly.terms.items()
        )
        return reduce(add, products, self.zero)

    def poly(self, poly: fmpq_mpoly) -> Poly:
        """One that has no unknown weight."""
        own = fmpq_mpoly_ctx.get(("x", len(self.atoms)), "lex")
        return from_flint(own.from_dict({m[: len(self.atoms)]: c for m, c in poly.terms()}), self.atoms)

    def weight(self, number: int) -> Ratio:
        return Ratio(self.context.gen(len(self.atoms) + number))

    def unknowns(self, poly: Ratio) -> set[int]:
        return {variable for variable in poly.variables if variable >= len(self.atoms)}

    def is_zero(self, poly: fmpq_mpoly) -> bool:
        """Given the equations between the parameters, as far as the samples can tell."""
        return poly.is_zero() or (self.has_equations and not signs_at(poly, self.points[:6]).any())

    def signs(self, ratio: Ratio) -> Floats:
        return signs_at(ratio.top, self.points) * signs_at(ratio.bottom, self.points)

    def value(self, poly: Poly, sample: int) -> float:
        for monomial in poly.terms.keys() - self._values.keys():
            self._values[monomial] = values_at(self.ratio(Poly.monomial(monomial)), self.points)
        return float(sum(float(c) * self._values[monomial][sample] for monomial, c in poly.terms.items()))


@lru_cache(maxsize=200)  # levels, views and steps ask for the same ones
def parameters_for(atoms: frozenset[Term], facts: frozenset[Term]) -> Parameters:
    return Parameters(atoms, sorted(facts))

"""Uses a constraint, such as a + b + c = 3 or abc = 1, to give all terms of a polynomial one degree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from ...kernel.logic import side
from ...kernel.poly import UNIT, Monomial, Poly
from ...terms.term import Term


class Level(NamedTuple):
    """`poly` is `scale` times the polynomial that was given, plus `cofactor` times the constraint's."""

    poly: Poly
    scale: Poly
    cofactor: Poly


def degree(monomial: Monomial) -> int:
    return sum(n for _, n in monomial)


def _grouped(poly: Poly, key: Callable[[int], int]) -> dict[int, Poly]:
    groups: dict[int, dict[Monomial, fmpq]] = defaultdict(dict)
    for monomial, c in poly.terms.items():
        groups[key(degree(monomial))][monomial] = c
    return {number: Poly(groups[number]) for number in sorted(groups)}


def classes(poly: Poly, constraint: Term) -> list[Poly]:
    """The parts that the constraint can level, each by itself. None, unless it has just two degrees."""
    degrees = list(_grouped(side(constraint), int))
    return list(_grouped(poly, lambda n: n % (degrees[1] - degrees[0])).values()) if len(degrees) == 2 else []


def period(constraint: Term) -> int:
    low, high = _grouped(side(constraint), int)
    return high - low


def levelled(poly: Poly, constraint: Term) -> Level:
    """For a polynomial of one class. Lower terms are multiplied by a ratio that the constraint makes 1."""
    below, above = _grouped(side(constraint), int).values()
    unit = -1 / below.leading
    low, high = below.scaled(-unit), above.scaled(unit)
    parts = _grouped(poly, int)
    level, scale, cofactor = parts[min(parts)], UNIT, Poly({})
    for n in range(min(parts), max(parts), step := period(constraint)):
        scale, cofactor = scale * low, cofactor * low + level.scaled(unit)
        level = level * high + parts.get(n + step, Poly({})) * scale
    return Level(level, scale, cofactor)


def in_ratios(poly: Poly, constraint: Term) -> Iterator[tuple[Level, fmpq_mpoly, tuple[Poly, ...]]]:
    """Where abc = 1, the polynomial in x, y and z for which a = y/x, b = z/y and c = x/z, with x = 1."""
    atoms = side(constraint).atoms
    whole = Poly.product(map(Poly.atom, atoms))
    if (
        constraint.op != "eq"
        or (whole - UNIT).term is not side(constraint).term
        or not set(poly.atoms) <= set(atoms)
    ):
        return
    coordinates = tuple(accumulate(map(Poly.atom, atoms[:-1]), mul, initial=UNIT))
    powers = {m: [dict(m).get(atom, 0) for atom in atoms] for m in poly.terms}
    shifted = {m: [own[n - 1] - own[n] for n in range(len(atoms))] for m, own in powers.items()}
    lift = [max(0, *(-row[n] for row in shifted.values())) for n in range(len(atoms))]
    rows: dict[tuple[int, ...], fmpq] = defaultdict(fmpq)
    level = cofactor = Poly({})
    for monomial, c in poly.terms.items():
        row = tuple(a + b for a, b in zip(shifted[monomial], lift, strict=True))
        rows[row] += c
        term = Poly.product(map(pow, coordinates, row)).scaled(c)
        level += term
        cofactor -= term * Poly.total(whole**n for n in range(powers[monomial][-1]))
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    scale = Poly.product(map(pow, coordinates, lift))
    yield Level(level, scale, cofactor), ring.from_dict(rows), coordinates

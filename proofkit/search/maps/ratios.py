"""Exact fractions of polynomials in numbered variables, and their values in floats."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

import numpy as np
from flint import fmpq_mpoly
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Ratio:
    """In lowest terms."""

    __slots__ = ("bottom", "top")

    def __init__(self, top: fmpq_mpoly, bottom: fmpq_mpoly | None = None) -> None:
        if bottom is None:
            bottom = top.context().constant(1)
        elif not bottom.is_one():
            common = top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
        self.top, self.bottom = top, bottom

    def __add__(self, other: Ratio) -> Ratio:
        if self.bottom == other.bottom:
            return Ratio(self.top + other.top, self.bottom)
        return Ratio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __neg__(self) -> Ratio:
        return Ratio(-self.top, self.bottom)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        return Ratio(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Ratio) -> Ratio:
        return Ratio(self.top * other.bottom, self.bottom * other.top)

    @property
    def size(self) -> int:
        return len(self.top) + len(self.bottom)

    @property
    def variables(self) -> set[int]:
        return variables_of(self.top) | variables_of(self.bottom)

    def slope_top(self, variable: int) -> fmpq_mpoly:
        """The numerator of its derivative."""
        return self.top.derivative(variable) * self.bottom - self.top * self.bottom.derivative(variable)

    def with_value(self, variable: int, value: Ratio) -> Ratio:
        """Raises `ZeroDivisionError` at a pole."""
        if variable not in self.variables:
            return self
        top, bottom = (
            reduce(lambda rest, c: rest * value + Ratio(c), highest_first, Ratio(self.top * 0))
            for highest_first in (reversed(powers_of(part, variable)) for part in (self.top, self.bottom))
        )
        if bottom.top.is_zero():
            raise ZeroDivisionError
        return top / bottom


def variables_of(poly: fmpq_mpoly) -> set[int]:
    return {variable for variable, degree in enumerate(poly.degrees()) if degree > 0}


def powers_of(poly: fmpq_mpoly, variable: int) -> list[fmpq_mpoly]:
    """Its coefficients as a polynomial in one variable, the lowest power first."""
    found = [poly.subs({variable: 0})]
    while not (poly := (poly - found[-1]) / poly.context().gen(variable)).is_zero():
        found.append(poly.subs({variable: 0}))
    return found


def common_bottom(one: fmpq_mpoly, ratios: Iterable[Ratio]) -> fmpq_mpoly:
    return reduce(lambda known, r: known * (r.bottom / known.gcd(r.bottom)), ratios, one)


def terms_at(poly: fmpq_mpoly, points: Floats) -> Floats:
    """A row for each point, which is a row of values, and a column for each term."""
    used = sorted(variables_of(poly))
    powers = np.array([[int(m[v]) for v in used] for m in poly.monoms()]).reshape(len(poly), len(used))
    values: Floats = np.prod(points[:, None, used] ** powers, axis=2) * [float(c) for c in poly.coeffs()]
    return values


def signs_at(poly: fmpq_mpoly, points: Floats) -> Floats:
    """1, -1, or 0 where the terms cancel as far as floats can tell."""
    terms = terms_at(poly, points)
    values = terms.sum(axis=1)
    return np.where(np.abs(values) <= 1e-9 * np.abs(terms).sum(axis=1), 0.0, np.sign(values))


def values_at(ratio: Ratio, points: Floats) -> Floats:
    with np.errstate(all="ignore"):
        values: Floats = terms_at(ratio.top, points).sum(axis=1) / terms_at(ratio.bottom, points).sum(axis=1)
    return values

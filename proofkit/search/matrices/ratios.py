"""Quotients of polynomials, in lowest terms. They are the coefficients of words."""

from __future__ import annotations

from dataclasses import dataclass

from flint import fmpq

from ...kernel.poly import UNIT, Poly
from ...terms.term import Term
from ..algebra import coefficients, from_flint, to_flint


@dataclass(frozen=True, slots=True, eq=False)
class Ratio:
    top: Poly
    bottom: Poly = UNIT

    @staticmethod
    def constant(value: int | fmpq) -> Ratio:
        return Ratio(Poly.constant(value))

    @staticmethod
    def lowest(top: Poly, bottom: Poly) -> Ratio:
        if bottom is UNIT or not top.terms:
            return Ratio(top)
        if not (top.is_constant or bottom.is_constant):
            atoms = tuple(sorted({*top.atoms, *bottom.atoms}))
            above, below = to_flint(top, atoms), to_flint(bottom, atoms)
            if not (common := above.gcd(below)).is_constant():
                top, bottom = from_flint(above / common, atoms), from_flint(below / common, atoms)
        scale = 1 / bottom.leading
        return Ratio(top.scaled(scale), UNIT if bottom.is_constant else bottom.scaled(scale))

    def __bool__(self) -> bool:
        return bool(self.top.terms)

    def __neg__(self) -> Ratio:
        return Ratio(-self.top, self.bottom)

    def __add__(self, other: Ratio) -> Ratio:
        if self.bottom.terms == other.bottom.terms:
            return Ratio.lowest(self.top + other.top, self.bottom)
        return Ratio.lowest(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        if self is ONE or other is ONE:
            return other if self is ONE else self
        if self.bottom is other.bottom is UNIT:
            return Ratio(self.top * other.top)
        return Ratio.lowest(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Ratio) -> Ratio:
        return Ratio.lowest(self.top * other.bottom, self.bottom * other.top)

    def put(self, atom: Term, value: Ratio) -> tuple[Ratio, Ratio]:
        """With the value for the atom in the top, and the multiple of atom - value that this takes away."""
        result = quotient = NOUGHT
        for part in reversed(coefficients(self.top, atom)):
            quotient = quotient * Ratio(Poly.atom(atom)) + result
            result = result * value + Ratio(part)
        scale = ONE if self.bottom is UNIT else Ratio(UNIT, self.bottom)
        return result * scale, quotient * scale


NOUGHT, ONE = Ratio.constant(0), Ratio(UNIT)

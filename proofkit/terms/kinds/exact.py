"""The rational values of functions at rational points, where there are any."""

from __future__ import annotations

from collections.abc import Callable

from flint import fmpq, fmpz

MAX_BITS = 200_000  # larger numbers are left to enclosures


def _root(n: fmpz, degree: int) -> fmpz | None:
    root = n.root(degree) if degree <= n.bit_length() else fmpz(1)
    return root if (root == 1 and n == 1) or (root > 1 and root**degree == n) else None


def power(base: fmpq, exponent: fmpq) -> fmpq | None:
    if base == 1 or exponent == 0:
        return fmpq(1)
    if base == 0:
        return base if exponent > 0 else None
    if exponent.q != 1:
        if base < 0:
            return None
        top, bottom = _root(base.p, int(exponent.q)), _root(base.q, int(exponent.q))
        return None if top is None or bottom is None else power(fmpq(top, bottom), fmpq(exponent.p))
    if base == -1:
        return base if exponent.p % 2 else fmpq(1)
    return base ** int(exponent.p) if abs(exponent.p) * base.height_bits() <= MAX_BITS else None


def binomial(x: fmpq, k: fmpq) -> fmpq | None:
    if x.q == k.q == 1 and 0 <= x <= 5000 and k >= 0:
        return fmpq(fmpz.bin_uiui(int(x.p), int(min(k.p, x.p + 1))))
    return None


def gamma(x: fmpq) -> fmpq | None:
    return fmpq(fmpz.fac_ui(x.p - 1)) if x.q == 1 and 1 <= x <= 2000 else None


def through(point: int, value: int) -> Callable[[fmpq], fmpq | None]:
    """For a function that is known to be rational at one point only."""
    return lambda x: fmpq(value) if x == point else None

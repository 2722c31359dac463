"""The rational values of functions at rational points, where there are any."""

from __future__ import annotations

from flint import fmpq, fmpz

MAX_BITS = 200_000  # larger numbers are left to enclosures

_THROUGH = {"exp": (0, 1), "log": (1, 0), "sin": (0, 0), "cos": (0, 1)} | dict.fromkeys(
    ("asin", "atan", "erf"), (0, 0)
)


def _root(n: fmpz, degree: int) -> fmpz | None:
    root = n.root(degree) if degree <= n.bit_length() else fmpz(1)
    return root if (root == 1 and n == 1) or (root > 1 and root**degree == n) else None


def _power(base: fmpq, exponent: fmpq) -> fmpq | None:
    if base == 1 or exponent == 0:
        return fmpq(1)
    if base == 0:
        return base if exponent > 0 else None
    if exponent.q != 1:
        if base < 0:
            return None
        top, bottom = _root(base.p, int(exponent.q)), _root(base.q, int(exponent.q))
        return None if top is None or bottom is None else _power(fmpq(top, bottom), fmpq(exponent.p))
    if base == -1:
        return base if exponent.p % 2 else fmpq(1)
    return base ** int(exponent.p) if abs(exponent.p) * base.height_bits() <= MAX_BITS else None


def exact_value(name: str, *args: fmpq) -> fmpq | None:
    x = args[0]
    match name:
        case "pow":
            return _power(*args)
        case "abs":
            return abs(x)
        case "relu":
            return max(x, fmpq(0))
        case "max":
            return max(args)
        case "binomial" if x.q == args[1].q == 1 and 0 <= x <= 5000 and args[1] >= 0:
            return fmpq(fmpz.bin_uiui(int(x.p), int(min(args[1].p, x.p + 1))))
        case "floor":
            return fmpq(x.floor())
        case "gamma" if x.q == 1 and 1 <= x <= 2000:
            return fmpq(fmpz.fac_ui(x.p - 1))
    return fmpq(_THROUGH[name][1]) if name in _THROUGH and x == _THROUGH[name][0] else None

"""The mean of zᵏ exp(a z + b z²) over an interval, for the named laws that have infinitely many values."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial, reduce
from math import factorial

from flint import fmpq, fmpz

from ..terms.evaluate import Unsure
from ..terms.term import ONE, PI, ZERO, Term, node, num

MAX_POWER, MAX_COUNT = 24, 60

_add, _sub, _mul, _div = (partial(node, op) for op in ("add", "sub", "mul", "div"))


class Divergent(Exception):
    """The integral of its absolute value is infinite."""


@dataclass
class Span:
    """The values between two constants; None is an infinite end. A count may take the ends too."""

    low: Term | None
    high: Term | None
    without: set[int] = field(default_factory=set)


def support(law: Term) -> Span:
    return (
        Span(law.args[0], law.args[1])
        if law.op == "uniform"
        else Span(None if law.op == "gaussian" else ZERO, None)
    )


def _exp(x: Term) -> Term:
    return node("exp", x)


def _power(x: Term, n: int) -> Term:
    return node("pow", x, num(n))


def _total(parts: list[Term]) -> Term:
    return reduce(_add, parts, ZERO)


def _of_count(rate: fmpq, span: Span, k: int, a: fmpq, b: fmpq) -> Term:
    """Poisson's law. The whole sum is given by Touchard's polynomial."""
    low, high = (None if end is None else int(end.data.p) for end in (span.low, span.high))
    if k < 0 or max(low or 0, high or 0, *span.without) > MAX_COUNT:
        raise Unsure

    def at(n: int) -> Term:
        return _mul(num(rate**n * n**k / factorial(n)), _exp(num(a * n + b * n * n - rate)))

    if high is not None:
        return _total([at(n) for n in range(low or 0, high + 1) if n not in span.without])
    if b:
        raise Divergent if b > 0 else Unsure
    tilted = _mul(num(rate), _exp(num(a)))
    touchard = _total([_mul(num(fmpq(fmpz.stirling_s2(k, j))), _power(tilted, j)) for j in range(k + 1)])
    left_out = {*range(low or 0), *(n for n in span.without if n >= 0)}
    return _sub(_mul(_exp(_sub(tilted, num(rate))), touchard), _total([*map(at, sorted(left_out))]))


def partial_mean(law: Term, span: Span, k: int, a: fmpq, b: fmpq) -> Term:
    """A constant term. The law has numerals in it, and the span is a part of its support, and not empty."""
    if abs(k) > MAX_POWER:
        raise Unsure
    first, last, c = law.args[0].data, law.args[-1].data, fmpq(0)
    if law.op == "poisson":
        return _of_count(first, span, k, a, b)
    if law.op == "gaussian":
        a, b, c = a + first / last**2, b - 1 / (2 * last**2), -(first**2) / (2 * last**2)
        scale = _div(ONE, _mul(num(last), node("sqrt", _mul(num(2), PI))))
    else:
        a, scale = (a - first, num(first)) if law.op == "exponential" else (a, num(1 / (last - first)))
    for end, sign in ((span.low, -1), (span.high, 1)):
        if end is None and (b > 0 or (b == 0 and (sign * a > 0 or (a == 0 and k >= -1)))):
            raise Divergent
    if k < 0 or b > 0:
        raise Unsure

    def across(power: int) -> Term:
        """The density times z to this power times the exponential, from end to end."""

        def at(z: Term | None) -> Term:
            if z is None:
                return ZERO
            exponent = _total([num(c), _mul(num(a), z), _mul(num(b), _power(z, 2))])
            return _mul(_power(z, power), _exp(exponent))

        return _mul(scale, _sub(at(span.high), at(span.low)))

    if not (a or b):
        return _div(across(k + 1), num(k + 1))
    if not b:  # by parts
        return reduce(lambda found, n: _div(_sub(across(n), _mul(num(n), found)), num(a)), range(k + 1), ZERO)

    def erf(z: Term | None, sign: int) -> Term:
        return num(sign) if z is None else node("erf", _mul(node("sqrt", num(-b)), _add(z, num(a / (2 * b)))))

    # The roots of π are cancelled by hand, so that a rational mean comes out as one.
    mass = _mul(scale, node("sqrt", _div(PI, num(-b))))
    mass = node("sqrt", num(-1 / (2 * b * last**2))) if law.op == "gaussian" else mass
    share = _div(_sub(erf(span.high, 1), erf(span.low, -1)), num(2))
    before, found = ZERO, _mul(_mul(mass, _exp(num(c - a * a / (4 * b)))), share)
    for n in range(k):
        rest = _add(_mul(num(n), before), _mul(num(a), found))
        before, found = found, _div(_sub(across(n), rest), num(2 * b))
    return found
